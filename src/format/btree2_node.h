/* What the reader and the writer of version 2 B-trees share. */
#pragma once

#include "base/checked.h"
#include "format/btree2.h"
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

static inline struct level level_of(const struct btree2 *tree, unsigned depth)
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

static inline size_t header_size(const struct medium *medium)
{
    return (size_t)HEADER_FIXED_SIZE + medium->widths.offset + medium->widths.length;
}

static inline bool shape_is_sound(struct btree2_shape shape)
{
    return shape.record_size > 0 && shape.node_size >= (size_t)NODE_OVERHEAD + shape.record_size &&
           shape.node_size <= NODE_SIZE_MAX && shape.split_percent <= 100;
}

static inline struct btree2_child child_at(const struct btree2 *tree, const struct level *level,
                                           const uint8_t *children, size_t index)
{
    struct cursor c = cursor_over(children + index * level->pointer_size, level->pointer_size);
    struct btree2_child child;
    child.address = cursor_addr(&c, tree->medium->widths.offset);
    child.count = cursor_uint(&c, level->count_width);
    child.total = level->total_width > 0 ? cursor_uint(&c, level->total_width) : child.count;
    return child;
}

static inline status release_header(const struct btree2 *tree)
{
    if (tree->address == ADDR_UNDEF)
        return OK;
    return medium_release(tree->medium, tree->address, header_size(tree->medium));
}

/* Reads a node and checks its children's totals, of which a search has no need. */
MUST_CHECK status btree2_read_counted_node(struct node *out, const struct btree2 *tree,
                                           const struct level *level, struct btree2_child self);
