/* Writes the version 1 B-tree that a plan describes. */
#include "format/btree1_node.h"

#include "base/buffer.h"
#include "base/checked.h"
#include "format/btree_plan.h"
#include "format/field.h"

enum side { LEFT, RIGHT };

static struct btree_fill plan_fill(const void *context, unsigned level)
{
    (void)level;
    size_t most = min_u64(((const struct btree1 *)context)->capacity, UINT16_MAX);
    return (struct btree_fill){min_u64(max_u64(most / 4, 2), most / 2), most};
}

static status plan_read(struct btree_span *out, struct btree_plan *plan, struct btree_entry entry,
                        unsigned level)
{
    const struct btree1 *tree = plan->tree;
    struct node node;
    TRY(btree1_read_node(&node, tree, entry.node->address, level));
    TRY(btree_plan_span(out, plan, node.count, level));
    for (size_t i = 0; i < node.count; i++) {
        out->entries[i].key = record_at(tree, &node, i);
        if (level > 0) {
            out->entries[i].node->address = btree1_child(tree, out->entries[i].key);
            out->entries[i].node->bound = record_at(tree, &node, i + 1);
        }
    }
    return OK;
}

/* One part of the new tree as seen from some level: a draft at that level, or a subtree of the last
 * commit that is at least so tall. */
struct piece {
    struct btree_entry entry;
    unsigned level;
};

/* The whole width of the new tree at one level. Nodes are written by rows, since each names its
 * neighbours. */
struct row {
    VECTOR(struct piece) pieces; /* First, for AUTO_FREE. */
    unsigned level;
};

struct writer {
    const struct btree1 *tree;
    struct btree_plan plan;
    const uint8_t *last_key;
    struct buffer image;
};

static void writer_free(struct writer *w)
{
    btree_plan_free(&w->plan);
    buffer_free(&w->image);
}

/* The key that closes the tree: an old subtree's own, or one element past the last chunk's start.
 */
static status choose_last_key(struct writer *w)
{
    struct btree_entry last = w->plan.root;
    while (last.node && last.node->draft.entries)
        last = last.node->draft.entries[last.node->draft.count - 1];
    if (last.node) {
        w->last_key = last.node->bound;
        return OK;
    }
    uint8_t *key = pool_copy(&w->plan.pool, last.key, w->tree->key_size);
    REQUIRE_MEMORY(key);
    memset(key, 0, BTREE1_CHUNK_OFFSETS);
    memcpy(key + w->tree->key_size - sizeof(uint64_t), &w->tree->element_size, sizeof(uint64_t));
    w->last_key = key;
    return OK;
}

static const uint8_t *key_after(const struct writer *w, const struct row *row, size_t index)
{
    return index + 1 < row->pieces.count ? row->pieces.items[index + 1].entry.key : w->last_key;
}

static bool is_draft(const struct piece *piece)
{
    return piece->entry.node->draft.entries;
}

/* Stock's insertion needs a node's last key to equal the first of the next node, so an untouched
 * node is copied too when its successor starts somewhere new. */
static status place_row(struct writer *w, const struct row *row)
{
    for (size_t i = 0; i < row->pieces.count; i++) {
        const struct piece *piece = &row->pieces.items[i];
        struct btree_node *node = piece->entry.node;
        if (!is_draft(piece) && piece->level == row->level &&
            memcmp(node->bound + BTREE1_CHUNK_OFFSETS, key_after(w, row, i) + BTREE1_CHUNK_OFFSETS,
                   w->tree->key_size - BTREE1_CHUNK_OFFSETS) != 0)
            TRY(btree_plan_redraft(&w->plan, piece->entry, row->level));
        if (is_draft(piece))
            TRY(medium_allocate(&node->address, w->tree->medium, node_size(w->tree), false));
    }
    return OK;
}

/* Finds a piece's outermost node at a level on one side, and has it point at `beyond`. */
static status meet(uint64_t *address, const struct btree1 *tree, const struct piece *piece,
                   unsigned level, enum side side, uint64_t beyond)
{
    *address = piece->entry.node->address;
    if (is_draft(piece))
        return OK;
    struct node node;
    TRY(btree1_read_node(&node, tree, *address, piece->level));
    while (node.level > level) {
        *address = btree1_child(tree, record_at(tree, &node, side == LEFT ? 0 : node.count - 1));
        TRY(btree1_read_node(&node, tree, *address, node.level - 1));
    }
    size_t width = tree->medium->widths.offset;
    size_t field = side == LEFT ? 0 : width;
    if (field_get_address(node.siblings + field, width) == beyond)
        return OK;
    return medium_patch(tree->medium, PATCH_TIDY, *address + NODE_PREFIX + field, &beyond, width);
}

static status write_draft(struct writer *w, const struct piece *piece, const uint64_t siblings[2],
                          const uint8_t *last_key)
{
    const struct btree1 *tree = w->tree;
    const struct btree_node *node = piece->entry.node;
    size_t width = tree->medium->widths.offset;
    struct buffer *image = &w->image;
    image->size = 0;
    buffer_put(image, "TREE", 4);
    buffer_put_uint(image, tree->type, 1);
    buffer_put_uint(image, piece->level, 1);
    buffer_put_uint(image, node->draft.count, 2);
    buffer_put_uint(image, siblings[LEFT], width);
    buffer_put_uint(image, siblings[RIGHT], width);
    for (size_t i = 0; i < node->draft.count; i++) {
        struct btree_entry entry = node->draft.entries[i];
        buffer_put(image, entry.key, entry.node ? tree->key_size : btree1_record_size(tree));
        if (entry.node)
            buffer_put_uint(image, entry.node->address, width);
    }
    buffer_put(image, last_key, tree->key_size);
    buffer_put_zeros(image, node_size(tree) - image->size);
    TRY(buffer_status(image));
    return medium_write(tree->medium, node->address, image->data, image->size);
}

static status write_row(struct writer *w, const struct row *row)
{
    const struct piece *pieces = row->pieces.items;
    size_t last = row->pieces.count - 1;
    for (size_t i = 0; i <= last; i++) {
        if (!is_draft(&pieces[i]))
            continue;
        uint64_t address = pieces[i].entry.node->address;
        uint64_t siblings[2] = {ADDR_UNDEF, ADDR_UNDEF};
        if (i > 0)
            TRY(meet(&siblings[LEFT], w->tree, &pieces[i - 1], row->level, RIGHT, address));
        if (i < last)
            TRY(meet(&siblings[RIGHT], w->tree, &pieces[i + 1], row->level, LEFT, address));
        TRY(write_draft(w, &pieces[i], siblings, key_after(w, row, i)));
    }
    uint64_t outermost;
    TRY(meet(&outermost, w->tree, &pieces[0], row->level, LEFT, ADDR_UNDEF));
    return meet(&outermost, w->tree, &pieces[last], row->level, RIGHT, ADDR_UNDEF);
}

static status make_row_below(struct row *below, const struct row *row)
{
    below->level = row->level - 1;
    for (size_t p = 0; p < row->pieces.count; p++) {
        const struct piece *piece = &row->pieces.items[p];
        struct btree_span span = piece->entry.node->draft;
        if (!is_draft(piece))
            TRY(VECTOR_PUSH(&below->pieces, *piece));
        for (size_t i = 0; i < span.count; i++)
            TRY(VECTOR_PUSH(&below->pieces, (struct piece){span.entries[i], below->level}));
    }
    return OK;
}

static status write_rows_from(struct writer *w, const struct row *row)
{
    TRY(place_row(w, row));
    if (row->level > 0) {
        AUTO_FREE struct row below = {0};
        TRY(make_row_below(&below, row));
        TRY(write_rows_from(w, &below));
    }
    return write_row(w, row);
}

static status write_plan(struct writer *w)
{
    struct piece root = {w->plan.root, w->plan.root_level};
    TRY(choose_last_key(w));
    return write_rows_from(w, &(struct row){{.items = &root, .count = 1}, root.level});
}

status btree1_update(uint64_t *address, const struct btree1 *tree, struct btree_change *changes,
                     size_t count, struct btree_order order)
{
    if (count == 0) {
        *address = tree->address;
        return OK;
    }
    CLEANUP(writer_free) struct writer w = {.tree = tree};
    w.plan = (struct btree_plan){.tree = tree,
                                 .medium = tree->medium,
                                 .node_size = node_size(tree),
                                 .order = order,
                                 .fill = plan_fill,
                                 .read = plan_read};
    struct btree_node old_root = {.address = tree->address};
    if (tree->address != ADDR_UNDEF) {
        struct node node;
        TRY(btree1_read_node(&node, tree, tree->address, ANY_LEVEL));
        w.plan.root.node = &old_root;
        w.plan.root_level = node.level;
    }
    TRY(btree_plan_apply(&w.plan, changes, count));
    if (w.plan.root.node)
        TRY(write_plan(&w));
    *address = w.plan.root.node ? w.plan.root.node->address : ADDR_UNDEF;
    return OK;
}
