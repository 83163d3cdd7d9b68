/* Searches, walks and destroys version 2 B-trees. */
#include "format/btree2_node.h"

#include <inttypes.h>

#include "format/checked_block.h"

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
    /* With the sums that btree2_read_counted_node checks, this bounds every walk by the size of the
     * file.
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

status btree2_read_counted_node(struct node *out, const struct btree2 *tree,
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
        TRY(btree2_read_counted_node(&node, tree, &level, next));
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

status btree2_destroy(const struct btree2 *tree)
{
    struct btree2_walk walk = {.tree = tree, .releasing = true};
    const uint8_t *record;
    do
        TRY(btree2_walk_next(&record, &walk));
    while (record);
    return release_header(tree);
}
