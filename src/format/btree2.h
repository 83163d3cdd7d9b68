/* Version 2 B-trees (format specification III.A.2) of records that only the caller understands. */
#pragma once

#include "format/btree.h"

enum btree2_type {
    BTREE2_HUGE_INDIRECT = 1,
    BTREE2_HUGE_INDIRECT_FILTERED = 2,
    BTREE2_HUGE_DIRECT = 3,
    BTREE2_LINK_NAME = 5,
    BTREE2_LINK_ORDER = 6,
    BTREE2_SHARED_MESSAGE = 7,
    BTREE2_ATTRIBUTE_NAME = 8,
    BTREE2_ATTRIBUTE_ORDER = 9,
    BTREE2_CHUNK = 10,
    BTREE2_CHUNK_FILTERED = 11,
};

/* What stock gives its trees. Its chunk indexes have larger nodes. */
enum { BTREE2_NODE_SIZE = 512, BTREE2_SPLIT_PERCENT = 100, BTREE2_MERGE_PERCENT = 40 };

struct btree2_shape {
    enum btree2_type type;
    uint16_t record_size;
    uint32_t node_size;
    uint8_t split_percent, merge_percent;
};

static inline struct btree2_shape btree2_usual_shape(enum btree2_type type, size_t record_size)
{
    return (struct btree2_shape){type, (uint16_t)record_size, BTREE2_NODE_SIZE,
                                 BTREE2_SPLIT_PERCENT, BTREE2_MERGE_PERCENT};
}

/* A reference to a node. */
struct btree2_child {
    uint64_t address;
    size_t count;   /* Records in the node itself. */
    uint64_t total; /* Records in it and below it. */
};

/* A decoded header. It owns nothing, and may be copied. */
struct btree2 {
    struct medium *medium;
    uint64_t address; /* Of the header; ADDR_UNDEF for a new tree. */
    struct btree2_shape shape;
    unsigned depth;
    struct btree2_child root;
};

/* An empty tree that is not in the file until btree2_update. */
struct btree2 btree2_new(struct medium *medium, struct btree2_shape shape);

/* A tree of another type is E_CORRUPT. The caller checks that shape.record_size suits the type. */
MUST_CHECK status btree2_open(struct btree2 *out, struct medium *medium, uint64_t address,
                              enum btree2_type type);

/* The same, and checks that its records have the size. */
MUST_CHECK status btree2_open_sized(struct btree2 *out, struct medium *medium, uint64_t address,
                                    enum btree2_type type, size_t record_size);

static inline uint64_t btree2_count(const struct btree2 *tree)
{
    return tree->root.total;
}

/* *record is NULL if none matches. */
MUST_CHECK status btree2_find(const uint8_t **record, const struct btree2 *tree, const void *key,
                              struct btree_order order);

MUST_CHECK status btree2_find_leaf(struct btree_leaf *out, const struct btree2 *tree,
                                   const void *key, struct btree_order order);

/* A position in a tree. Start from {.tree = tree}; there is nothing to free. */
struct btree2_walk {
    const struct btree2 *tree;
    bool begun, releasing;
    unsigned height; /* Of the path. */
    struct btree2_step {
        const uint8_t *records, *children;
        size_t count, next;
    } path[BTREE_LEVELS_MAX];
};

/* The next record in order, or NULL at the end. */
MUST_CHECK status btree2_walk_next(const uint8_t **record, struct btree2_walk *walk);

/* Applies changes whose keys are distinct and ascending, copying only the nodes that they touch.
 * Adds a header at a fresh *address to the batch, even if the tree is left empty, and releases the
 * old header and the replaced nodes. Keys are compared only with records of the last commit. `tree`
 * still shows the last commit, so a tree can be updated once in a batch. */
MUST_CHECK status btree2_update(uint64_t *address, const struct btree2 *tree,
                                struct btree_change *changes, size_t count,
                                struct btree_order order);

/* Releases the header and the nodes, but nothing that the records point to. */
MUST_CHECK status btree2_destroy(const struct btree2 *tree);
