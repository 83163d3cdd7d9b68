/* A dataset's data as it is stored. Each call is this rank's alone. */
#pragma once

#include "model/dataset.h"

struct storage_facts {
    uint64_t size, chunks; /* What the dataset takes in the file. */
    uint64_t address;      /* ADDR_UNDEF unless it is contiguous and has storage. */
};

MUST_CHECK status transfer_storage(struct storage_facts *out, struct object *dataset);

/* The stored chunks within the extent, in row-major order. The list is borrowed, and lasts until
 * this is next called or the next commit. */
MUST_CHECK status stored_chunks(const struct chunk_list **out, struct object *dataset);

/* These take a chunk's grid coordinates. The address is ADDR_UNDEF for a chunk that is not stored.
 * The bytes are read only if `bytes` is not NULL and they fit in `capacity`. */
MUST_CHECK status stored_chunk_read(struct chunk_place *out, void *bytes, size_t capacity,
                                    struct object *dataset, const uint64_t coords[]);
MUST_CHECK status stored_chunk_write(struct object *dataset, const uint64_t coords[],
                                     struct bytes bytes, uint32_t mask);

/* Whether, in a team, stored chunks may not suit the extent until the next commit: they may hold
 * what a shrink cut off, or be filtered on an unfiltered edge. */
bool stored_chunks_lag(const struct dataset *dataset);
