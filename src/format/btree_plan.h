/* Works out, in memory, the tree that a batch of changes leaves: new nodes ("drafts") along the
 * paths that change, joined to the untouched subtrees of the last commit.
 *
 * Both B-tree versions are seen as one kind of tree, with every record in a leaf and every node
 * listed under its first key. A version 2 tree is such a tree whose nodes leave their first key to
 * an ancestor, and whose first leaf starts with a NULL key that sorts before all others. */
#pragma once

#include "base/pool.h"
#include "format/btree.h"

struct btree_entry {
    const uint8_t *key;      /* In a leaf, the whole record. */
    struct btree_node *node; /* NULL in a leaf. */
};

struct btree_span {
    struct btree_entry *entries;
    size_t count;
};

struct btree_node {
    struct btree_span draft; /* No entries for a node of the last commit. */
    uint64_t address;
    size_t records;       /* Version 2: in the node itself. */
    uint64_t total;       /* Version 2: in it and below it. */
    const uint8_t *bound; /* Version 1: the key that followed it in the last commit. */
};

/* The entries that a node other than the root may have; 2 * least <= most + 1. */
struct btree_fill {
    size_t least, most;
};

struct btree_plan {
    const void *tree;
    struct medium *medium;
    uint64_t node_size;
    struct btree_order order;
    struct btree_fill (*fill)(const void *tree, unsigned level);
    /* Lists a node of the last commit, with the help of btree_plan_span. */
    status (*read)(struct btree_span *out, struct btree_plan *plan, struct btree_entry entry,
                   unsigned level);

    /* The old tree before btree_plan_apply and the new one after. An empty one has no node. */
    struct btree_entry root;
    unsigned root_level;

    /* Entries that wait, at each level, to become nodes. Those of higher levels come first. */
    VECTOR(struct btree_entry) pending[BTREE_LEVELS_MAX + 1];
    struct pool pool;
};

void btree_plan_free(struct btree_plan *plan);

/* Room for the entries of a node; above the leaves, each comes with a zeroed node. */
MUST_CHECK status btree_plan_span(struct btree_span *out, struct btree_plan *plan, size_t count,
                                  unsigned level);

/* Releases the nodes that it replaces. */
MUST_CHECK status btree_plan_apply(struct btree_plan *plan, struct btree_change *changes,
                                   size_t count);

/* Turns a node of the last commit into a draft of the same entries, and releases it. */
MUST_CHECK status btree_plan_redraft(struct btree_plan *plan, struct btree_entry entry,
                                     unsigned level);
