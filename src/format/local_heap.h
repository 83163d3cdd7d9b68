/* Local heaps (format specification III.D), which hold the names in symbol tables and in lists of
 * external files. */
#pragma once

#include "storage/medium.h"

enum { LOCAL_HEAP_NO_FREE_BLOCK = 1, LOCAL_HEAP_PREFIX_MAX = 32 };

/* It owns nothing. */
struct local_heap {
    struct medium *medium;
    uint64_t address;
    struct stretch data;
    uint64_t first_free;
};

size_t local_heap_prefix_size(struct widths widths);

MUST_CHECK status local_heap_open(struct local_heap *out, struct medium *medium, uint64_t address);

/* The same from a prefix that the caller has read, for a heap that may lie beyond medium->end. */
MUST_CHECK status local_heap_decode(struct local_heap *out, struct medium *medium, uint64_t address,
                                    const uint8_t *prefix, uint64_t file_size);

/* The string at `offset`. It lasts as long as what medium_read returns. */
MUST_CHECK status local_heap_string(const char **out, const struct local_heap *heap,
                                    uint64_t offset);

/* Checks the list of free blocks. */
MUST_CHECK status local_heap_verify(const struct local_heap *heap);

MUST_CHECK status local_heap_destroy(const struct local_heap *heap);
