/* What the reader and the writer of version 1 B-trees share. */
#pragma once

#include <limits.h>

#include "format/btree1.h"

enum { NODE_PREFIX = 8, ANY_LEVEL = INT_MAX };

struct node {
    const uint8_t *siblings, *records;
    size_t count;
    unsigned level;
};

static inline size_t records_start(const struct btree1 *tree)
{
    return NODE_PREFIX + 2 * (size_t)tree->medium->widths.offset;
}

static inline size_t node_size(const struct btree1 *tree)
{
    return records_start(tree) + tree->capacity * btree1_record_size(tree) + tree->key_size;
}

static inline const uint8_t *record_at(const struct btree1 *tree, const struct node *node,
                                       size_t index)
{
    return node->records + index * btree1_record_size(tree);
}

/* `level` is the one that the node must have, or ANY_LEVEL for the root. */
MUST_CHECK status btree1_read_node(struct node *out, const struct btree1 *tree, uint64_t address,
                                   unsigned level);
