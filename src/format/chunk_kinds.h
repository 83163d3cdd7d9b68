/* What chunk_index.c needs from each kind of index, and what the kinds share. The layout's address
 * is defined, except in chunk_btree_update. The destroy calls leave the chunks alone. */
#pragma once

#include "format/chunk_index.h"

enum { CHUNK_MASK_BYTES = 4 };

#define CHUNK_ABSENT ((struct chunk_place){.address = ADDR_UNDEF})

/* Either version of B-tree. */
MUST_CHECK status chunk_btree_find(struct chunk_place *out, struct chunk_index *index,
                                   const uint64_t coords[]);
MUST_CHECK status chunk_btree_list(struct chunk_list *out, const struct chunk_index *index);
MUST_CHECK status chunk_btree_verify(const struct chunk_index *index);
MUST_CHECK status chunk_btree_update(const struct chunk_index *index,
                                     const struct chunk_list *changes);
MUST_CHECK status chunk_btree_destroy(const struct chunk_index *index);

/* The indexes that give each chunk a number: implicit, fixed array and extensible array. */
MUST_CHECK status chunk_numbered_find(struct chunk_place *out, struct chunk_index *index,
                                      const uint64_t coords[]);
MUST_CHECK status chunk_numbered_list(struct chunk_list *out, const struct chunk_index *index);
MUST_CHECK status chunk_numbered_destroy(const struct chunk_index *index);

/* Row-major order of two sets of coordinates, which need not be aligned. */
static inline int chunk_coords_compare(const void *a, const void *b, unsigned rank)
{
    for (size_t d = 0; d < rank; d++) {
        uint64_t pair[2];
        memcpy(&pair[0], (const uint8_t *)a + d * sizeof *pair, sizeof *pair);
        memcpy(&pair[1], (const uint8_t *)b + d * sizeof *pair, sizeof *pair);
        if (pair[0] != pair[1])
            return pair[0] < pair[1] ? -1 : 1;
    }
    return 0;
}

/* The newer indexes store an address and, for a filtered chunk, a size and a mask. This works out
 * the width of the size from that of the three together. */
MUST_CHECK status chunk_size_width(size_t *out, const struct chunk_index *index, size_t place_size);

static inline struct chunk_place chunk_place_decode(const uint8_t *stored, size_t address_width,
                                                    size_t size_width, uint64_t chunk_bytes)
{
    struct cursor c = cursor_over(stored, SIZE_MAX);
    struct chunk_place place = {.address = cursor_addr(&c, address_width), .size = chunk_bytes};
    if (place.address == ADDR_UNDEF)
        return CHUNK_ABSENT;
    if (size_width > 0) {
        place.size = cursor_uint(&c, size_width);
        place.mask = cursor_u32(&c);
    }
    return place;
}

/* Whether a stored chunk lies within the file and is large enough. */
MUST_CHECK status chunk_place_check(struct chunk_place place, const struct chunk_index *index,
                                    uint64_t chunk_bytes);

/* Releases what `now` no longer uses of `before`. Either may be absent. */
MUST_CHECK status chunk_place_replace(struct medium *medium, struct chunk_place before,
                                      struct chunk_place now);
