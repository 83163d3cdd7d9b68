/* Version 1 B-trees (format specification III.A.1), which index symbol table nodes and chunks.
 * A record is a key followed by the address of a child. Sibling pointers are never followed: they
 * are mended after the switch to a new commit, so a killed job may leave them stale. */
#pragma once

#include "format/btree.h"

enum btree1_type { BTREE1_GROUP = 0, BTREE1_CHUNK = 1 };

/* A chunk's key is its size (4 bytes) and filter mask (4), then rank + 1 offsets of 8 bytes. */
enum { BTREE1_CHUNK_OFFSETS = 8 };

/* It owns nothing, and may be copied. */
struct btree1 {
    struct medium *medium;
    uint64_t address; /* Of the root; ADDR_UNDEF when there is none. */
    enum btree1_type type;
    size_t key_size;
    size_t capacity;       /* Children to a node. */
    uint64_t element_size; /* Of a chunk tree's dataset. */
};

/* A key is the offset of a name in the group's local heap, of widths.length bytes. */
struct btree1 btree1_of_group(struct medium *medium, uint64_t address);
struct btree1 btree1_of_chunks(struct medium *medium, uint64_t address, unsigned rank,
                               uint64_t element_size);

size_t btree1_record_size(const struct btree1 *tree);

/* The symbol table node or chunk that a record points to. */
uint64_t btree1_child(const struct btree1 *tree, const uint8_t *record);

/* The one symbol table node that could hold a name, or ADDR_UNDEF. */
MUST_CHECK status btree1_find_group_node(uint64_t *address, const struct btree1 *tree,
                                         const void *key, struct btree_order order);

MUST_CHECK status btree1_find_chunk_leaf(struct btree_leaf *out, const struct btree1 *tree,
                                         const void *key, struct btree_order order);

/* A position in a tree. Start from {.tree = tree}; there is nothing to free. */
struct btree1_walk {
    const struct btree1 *tree;
    bool releasing;
    uint64_t visited; /* Nodes, so that a damaged tree cannot be walked for ever. */
    unsigned height;  /* Of the path. */
    struct btree1_step {
        const uint8_t *records;
        size_t count, next;
        unsigned level;
    } path[BTREE_LEVELS_MAX];
};

/* The next record of the leaves in order, or NULL at the end. */
MUST_CHECK status btree1_walk_next(const uint8_t **record, struct btree1_walk *walk);

/* The keys on either side of the walk's path, in the node at `height` below the root. */
struct btree1_bounds {
    const uint8_t *left, *right;
};

struct btree1_bounds btree1_walk_bounds(const struct btree1_walk *walk, unsigned height);

/* Whether every node names its true neighbours. */
MUST_CHECK status btree1_siblings_agree(bool *out, const struct btree1 *tree);

/* As btree2_update, for a chunk tree. *address is the new root, or ADDR_UNDEF if nothing is left.
 */
MUST_CHECK status btree1_update(uint64_t *address, const struct btree1 *tree,
                                struct btree_change *changes, size_t count,
                                struct btree_order order);

/* Releases the tree's nodes, but not the symbol table nodes or chunks. */
MUST_CHECK status btree1_destroy(const struct btree1 *tree);
