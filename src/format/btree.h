/* What the two B-tree versions share with their users. Pointers to stored keys and records lead
 * into the medium's cache, and last as long as what medium_read returns. */
#pragma once

#include "storage/medium.h"

/* All that a version 1 node's level can count. Stock's trees come close when K is 1. */
enum { BTREE_LEVELS_MAX = 256 };

/* Sets *order negative, zero or positive as the caller's `key` sorts before, with or after the
 * stored key or record. It may read the file, but not trim the cache. */
typedef status btree_compare(int *order, const void *key, const uint8_t *stored, void *context);

struct btree_order {
    btree_compare *compare;
    void *context;
};

/* Adds or replaces the record that matches `key`, or removes it if it is there. */
struct btree_change {
    const void *key;
    const uint8_t *record;   /* NULL to remove. */
    const uint8_t *previous; /* Set by the update: the record that matched, or NULL. */
};

/* The records of one leaf. Every key from `lower` up to but excluding `upper` is in this leaf or
 * absent, except that in a version 2 tree `lower` is itself a record. NULL is no bound. */
struct btree_leaf {
    const uint8_t *records;
    size_t count;
    const uint8_t *lower, *upper;
};

/* How many of `count` sorted keys, `stride` bytes apart, are at or before `key`. *exact says
 * whether the last of those equals it. */
MUST_CHECK status btree_search(size_t *before, bool *exact, const uint8_t *stored, size_t count,
                               size_t stride, const void *key, struct btree_order order);
