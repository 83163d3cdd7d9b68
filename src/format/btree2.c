#include "format/btree2.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/btree_plan.h"
#include "format/checked_block.h"
#include "format/field.h"

enum {
    NODE_PREFIX = 6,
    NODE_OVERHEAD = NODE_PREFIX + CHECKSUM_BYTES,
    NODE_SIZE_MAX = 1 << 20,
    HEADER_FIXED_SIZE = 22,
};

/* What follows from a tree's shape for the nodes of one level. */
struct level {
    size_t capacity;                               /* Records; zero if the level cannot exist. */
    size_t count_width, total_width, pointer_size; /* Of a reference to a child. */
};

struct node {
    const uint8_t *records, *children;
    size_t count;
};

static struct level level_of(const struct btree2 *tree, unsigned depth)
{
    size_t room = tree->shape.node_size - NODE_OVERHEAD;
    struct level level = {.capacity = room / tree->shape.record_size};
    level.count_width = width_of(level.capacity);
    uint64_t total = level.capacity;
    for (unsigned d = 1; d <= depth; d++) {
        level.total_width = d > 1 ? width_of(total) : 0;
        level.pointer_size = tree->medium->widths.offset + level.count_width + level.total_width;
        level.capacity = (room - min_u64(room, level.pointer_size)) /
                         (tree->shape.record_size + level.pointer_size);
        if (level.capacity == 0 || !checked_mul(&total, total, level.capacity + 1) ||
            !checked_add(&total, total, level.capacity))
            return (struct level){0};
    }
    return level;
}

static size_t header_size(const struct medium *medium)
{
    return (size_t)HEADER_FIXED_SIZE + medium->widths.offset + medium->widths.length;
}

static bool shape_is_sound(struct btree2_shape shape)
{
    return shape.record_size > 0 && shape.node_size >= (size_t)NODE_OVERHEAD + shape.record_size &&
           shape.node_size <= NODE_SIZE_MAX && shape.split_percent <= 100;
}

struct btree2 btree2_new(struct medium *medium, struct btree2_shape shape)
{
    return (struct btree2){
        .medium = medium, .address = ADDR_UNDEF, .shape = shape, .root.address = ADDR_UNDEF};
}

status btree2_open(struct btree2 *out, struct medium *medium, uint64_t address,
                   enum btree2_type type)
{
    struct cursor c;
    TRY(checked_block_read(&c, medium, address, header_size(medium), "BTHD", "B-tree header"));
    struct btree2 tree = {.medium = medium, .address = address};
    tree.shape.type = cursor_u8(&c);
    tree.shape.node_size = cursor_u32(&c);
    tree.shape.record_size = cursor_u16(&c);
    tree.depth = cursor_u16(&c);
    tree.shape.split_percent = cursor_u8(&c);
    tree.shape.merge_percent = cursor_u8(&c);
    tree.root.address = cursor_addr(&c, medium->widths.offset);
    tree.root.count = cursor_u16(&c);
    tree.root.total = cursor_uint(&c, medium->widths.length);

    REQUIRE(tree.shape.type == type, E_CORRUPT,
            "B-tree header at address %" PRIu64 " has type %d, not %d", address, tree.shape.type,
            type);
    REQUIRE(shape_is_sound(tree.shape) && tree.depth < BTREE_LEVELS_MAX, E_CORRUPT,
            "B-tree header at address %" PRIu64 " describes impossible nodes", address);
    /* With the sums that read_counted_node checks, this bounds every walk by the size of the file.
     */
    uint64_t most = tree.root.address == ADDR_UNDEF ? 0 : medium->end / tree.shape.record_size;
    REQUIRE(tree.root.total <= most, E_CORRUPT,
            "B-tree header at address %" PRIu64 " counts more records than there is room for",
            address);
    *out = tree;
    return OK;
}

status btree2_open_sized(struct btree2 *out, struct medium *medium, uint64_t address,
                         enum btree2_type type, size_t record_size)
{
    TRY(btree2_open(out, medium, address, type));
    REQUIRE(out->shape.record_size == record_size, E_CORRUPT,
            "B-tree at address %" PRIu64 " has records of the wrong size", address);
    return OK;
}

static struct btree2_child child_at(const struct btree2 *tree, const struct level *level,
                                    const uint8_t *children, size_t index)
{
    struct cursor c = cursor_over(children + index * level->pointer_size, level->pointer_size);
    struct btree2_child child;
    child.address = cursor_addr(&c, tree->medium->widths.offset);
    child.count = cursor_uint(&c, level->count_width);
    child.total = level->total_width > 0 ? cursor_uint(&c, level->total_width) : child.count;
    return child;
}

static status read_node(struct node *out, const struct btree2 *tree, const struct level *level,
                        struct btree2_child self)
{
    bool is_leaf = level->pointer_size == 0;
    REQUIRE(level->capacity > 0 && self.count <= level->capacity, E_CORRUPT,
            "B-tree node at address %" PRIu64 " cannot hold %zu records", self.address, self.count);
    size_t records_size = self.count * tree->shape.record_size;
    size_t size = NODE_OVERHEAD + records_size + (self.count + 1) * level->pointer_size;
    struct cursor c;
    TRY(checked_block_read(&c, tree->medium, self.address, size, is_leaf ? "BTLF" : "BTIN",
                           "B-tree node"));
    REQUIRE(cursor_u8(&c) == tree->shape.type, E_CORRUPT,
            "B-tree node at address %" PRIu64 " has the wrong type", self.address);
    const uint8_t *records = c.base + NODE_PREFIX;
    *out = (struct node){records, is_leaf ? NULL : records + records_size, self.count};
    return OK;
}

/* For those who visit every child: a search has no need of the totals. */
static status read_counted_node(struct node *out, const struct btree2 *tree,
                                const struct level *level, struct btree2_child self)
{
    TRY(read_node(out, tree, level, self));
    uint64_t total = out->count;
    bool fits = true;
    for (size_t i = 0; out->children && i <= out->count; i++)
        fits &= checked_add(&total, total, child_at(tree, level, out->children, i).total);
    REQUIRE(fits && total == self.total, E_CORRUPT,
            "B-tree node at address %" PRIu64 " does not hold the %" PRIu64 " records expected",
            self.address, self.total);
    return OK;
}

/* Follows a key down to its leaf, or only until it meets its record, if `match` is given. */
static status descend(struct btree_leaf *leaf, const uint8_t **match, const struct btree2 *tree,
                      const void *key, struct btree_order order)
{
    size_t stride = tree->shape.record_size;
    struct btree2_child next = tree->root;
    *leaf = (struct btree_leaf){0};
    if (next.address == ADDR_UNDEF)
        return OK;
    for (unsigned depth = tree->depth;; depth--) {
        struct level level = level_of(tree, depth);
        struct node node;
        TRY(read_node(&node, tree, &level, next));
        if (!node.children) {
            leaf->records = node.records;
            leaf->count = node.count;
            return OK;
        }
        size_t before;
        bool exact;
        TRY(btree_search(&before, &exact, node.records, node.count, stride, key, order));
        if (before > 0)
            leaf->lower = node.records + (before - 1) * stride;
        if (before < node.count)
            leaf->upper = node.records + before * stride;
        if (exact && match) {
            *match = leaf->lower;
            return OK;
        }
        next = child_at(tree, &level, node.children, before);
    }
}

status btree2_find_leaf(struct btree_leaf *out, const struct btree2 *tree, const void *key,
                        struct btree_order order)
{
    return descend(out, NULL, tree, key, order);
}

status btree2_find(const uint8_t **record, const struct btree2 *tree, const void *key,
                   struct btree_order order)
{
    struct btree_leaf leaf;
    size_t before;
    bool exact;
    *record = NULL;
    TRY(descend(&leaf, record, tree, key, order));
    TRY(btree_search(&before, &exact, leaf.records, leaf.count, tree->shape.record_size, key,
                     order));
    if (exact)
        *record = leaf.records + (before - 1) * tree->shape.record_size;
    return OK;
}

/* Extends the path to the first leaf under a node. */
static status walk_down(struct btree2_walk *walk, struct btree2_child next)
{
    const struct btree2 *tree = walk->tree;
    for (;;) {
        struct level level = level_of(tree, tree->depth - walk->height);
        struct node node;
        TRY(read_counted_node(&node, tree, &level, next));
        if (walk->releasing)
            TRY(medium_release(tree->medium, next.address, tree->shape.node_size));
        walk->path[walk->height++] = (struct btree2_step){
            .records = node.records, .children = node.children, .count = node.count};
        if (!node.children)
            return OK;
        next = child_at(tree, &level, node.children, 0);
    }
}

status btree2_walk_next(const uint8_t **record, struct btree2_walk *walk)
{
    const struct btree2 *tree = walk->tree;
    *record = NULL;
    if (!walk->begun && tree->root.address != ADDR_UNDEF)
        TRY(walk_down(walk, tree->root));
    walk->begun = true;
    for (; walk->height > 0; walk->height--) {
        struct btree2_step *step = &walk->path[walk->height - 1];
        if (step->next == step->count)
            continue;
        *record = step->records + step->next++ * tree->shape.record_size;
        if (!step->children)
            return OK;
        struct level level = level_of(tree, tree->depth + 1 - walk->height);
        return walk_down(walk, child_at(tree, &level, step->children, step->next));
    }
    return OK;
}

static status release_header(const struct btree2 *tree)
{
    if (tree->address == ADDR_UNDEF)
        return OK;
    return medium_release(tree->medium, tree->address, header_size(tree->medium));
}

status btree2_destroy(const struct btree2 *tree)
{
    struct btree2_walk walk = {.tree = tree, .releasing = true};
    const uint8_t *record;
    do
        TRY(btree2_walk_next(&record, &walk));
    while (record);
    return release_header(tree);
}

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
    TRY(read_counted_node(&node, tree, &level, self));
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
