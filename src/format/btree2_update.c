/* Writes the version 2 B-tree that a plan describes. */
#include "format/btree2_node.h"

#include <inttypes.h>

#include "format/btree_plan.h"
#include "format/checked_block.h"

/* Stock splits and merges a node when it is exactly at a limit, so none may be beyond one. */
static struct btree_fill plan_fill(const void *context, unsigned depth)
{
    const struct btree2 *tree = context;
    size_t capacity = min_u64(level_of(tree, depth).capacity, UINT16_MAX);
    size_t most = capacity * tree->shape.split_percent / 100;
    size_t least = min_u64(max_u64(capacity * tree->shape.merge_percent / 100, 1), most / 2);
    return least > 0 ? (struct btree_fill){least + 1, most + 1} : (struct btree_fill){0};
}

static struct btree_node plan_node(struct btree2_child child)
{
    return (struct btree_node){
        .address = child.address, .records = child.count, .total = child.total};
}

static status plan_read(struct btree_span *out, struct btree_plan *plan, struct btree_entry entry,
                        unsigned depth)
{
    const struct btree2 *tree = plan->tree;
    struct level level = level_of(tree, depth);
    struct btree2_child self = {entry.node->address, entry.node->records, entry.node->total};
    struct node node;
    TRY(btree2_read_counted_node(&node, tree, &level, self));
    TRY(btree_plan_span(out, plan, node.count + 1, depth));
    for (size_t i = 0; i <= node.count; i++) {
        out->entries[i].key = i > 0 ? node.records + (i - 1) * tree->shape.record_size : entry.key;
        if (node.children)
            *out->entries[i].node = plan_node(child_at(tree, &level, node.children, i));
    }
    return OK;
}

static void begin_block(struct buffer *image, const char *signature, const struct btree2 *tree)
{
    image->size = 0;
    buffer_put(image, signature, strlen(signature));
    buffer_put_uint(image, 0, 1);
    buffer_put_uint(image, tree->shape.type, 1);
}

/* Writes the drafts at and below a node, and fills in what their parents say of them. */
static status write_drafts(struct btree_node *node, const struct btree2 *tree, unsigned depth,
                           struct buffer *image)
{
    struct btree_span span = node->draft;
    if (!span.entries)
        return OK;
    node->total = node->records = span.count - 1;
    for (size_t i = 0; depth > 0 && i < span.count; i++) {
        TRY(write_drafts(span.entries[i].node, tree, depth - 1, image));
        node->total += span.entries[i].node->total;
    }

    struct level level = level_of(tree, depth);
    begin_block(image, depth > 0 ? "BTIN" : "BTLF", tree);
    for (size_t i = 1; i < span.count; i++)
        buffer_put(image, span.entries[i].key, tree->shape.record_size);
    for (size_t i = 0; depth > 0 && i < span.count; i++) {
        const struct btree_node *child = span.entries[i].node;
        buffer_put_uint(image, child->address, tree->medium->widths.offset);
        buffer_put_uint(image, child->records, level.count_width);
        buffer_put_uint(image, child->total, level.total_width);
    }
    return checked_block_write(&node->address, tree->medium, image, tree->shape.node_size);
}

static status write_header(uint64_t *address, const struct btree2 *tree,
                           const struct btree_node *root, unsigned depth, struct buffer *image)
{
    struct widths widths = tree->medium->widths;
    REQUIRE(field_holds(root->total, widths.length), E_LIMIT,
            "a file with %d-byte lengths cannot index %" PRIu64 " records", widths.length,
            root->total);
    begin_block(image, "BTHD", tree);
    buffer_put_uint(image, tree->shape.node_size, 4);
    buffer_put_uint(image, tree->shape.record_size, 2);
    buffer_put_uint(image, depth, 2);
    buffer_put_uint(image, tree->shape.split_percent, 1);
    buffer_put_uint(image, tree->shape.merge_percent, 1);
    buffer_put_uint(image, root->address, widths.offset);
    buffer_put_uint(image, root->records, 2);
    buffer_put_uint(image, root->total, widths.length);
    return checked_block_write(address, tree->medium, image, header_size(tree->medium));
}

status btree2_update(uint64_t *address, const struct btree2 *tree, struct btree_change *changes,
                     size_t count, struct btree_order order)
{
    REQUIRE(shape_is_sound(tree->shape), E_CORRUPT,
            "B-tree nodes of %" PRIu32 " bytes do not suit records of %d", tree->shape.node_size,
            tree->shape.record_size);
    struct btree_entry before_all = {0};
    struct btree_node old_root = plan_node(tree->root);
    if (old_root.address == ADDR_UNDEF)
        old_root = (struct btree_node){.draft = {&before_all, 1}, .address = ADDR_UNDEF};
    CLEANUP(btree_plan_free)
    struct btree_plan plan = {.tree = tree,
                              .medium = tree->medium,
                              .node_size = tree->shape.node_size,
                              .order = order,
                              .fill = plan_fill,
                              .read = plan_read,
                              .root.node = &old_root,
                              .root_level = old_root.draft.entries ? 0 : tree->depth};
    TRY(btree_plan_apply(&plan, changes, count));

    CLEANUP(buffer_free) struct buffer image = {0};
    bool is_empty = plan.root_level == 0 && plan.root.node->draft.count == 1;
    if (!is_empty)
        TRY(write_drafts(plan.root.node, tree, plan.root_level, &image));
    TRY(write_header(address, tree, plan.root.node, plan.root_level, &image));
    return release_header(tree);
}
