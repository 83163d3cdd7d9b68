/* The filters of a dataset, and running a chunk through them. */
#pragma once

#include <hdf5.h>

#include "base/buffer.h"

struct filter_step {
    H5Z_filter_t id;
    unsigned flags;
    char *name; /* Owned; may be NULL. */
    size_t value_count;
    unsigned *values; /* Owned. */
};

/* All zeros is empty. */
struct pipeline {
    size_t count;
    struct filter_step *steps;
};

MUST_CHECK status pipeline_append(struct pipeline *pipeline, H5Z_filter_t id, unsigned flags,
                                  const char *name, size_t value_count, const unsigned values[]);
MUST_CHECK status pipeline_copy(struct pipeline *out, const struct pipeline *pipeline);
void pipeline_free(struct pipeline *pipeline);

/* The most bytes that the filters can make of one stored byte, or zero if none is known. */
uint64_t pipeline_expansion(const struct pipeline *pipeline);

/* Finds every filter, loading plugins if need be, before a transfer changes anything. E_FILTER
 * names a mandatory filter that is missing or, if `writing`, cannot encode. A missing optional one
 * is skipped by pipeline_encode, and fails pipeline_decode only for a chunk that went through it.
 * *thread_safe says whether chunks may then be encoded or decoded on several threads at once. */
MUST_CHECK status pipeline_prepare(bool *thread_safe, const struct pipeline *pipeline,
                                   bool writing);

/* One thread's codec state and scratch memory, kept from chunk to chunk. */
struct filter_scratch;
MUST_CHECK status filter_scratch_create(struct filter_scratch **out);
void filter_scratch_free(struct filter_scratch *scratch); /* NULL is allowed. */

/* Appends the stored form of `chunk` to `out`. *mask has a bit for each filter that was skipped. */
MUST_CHECK status pipeline_encode(struct buffer *out, uint32_t *mask,
                                  const struct pipeline *pipeline, struct bytes chunk,
                                  struct filter_scratch *scratch);

/* Decodes `stored` into exactly `size` bytes at `chunk`; any other length is E_CORRUPT. */
MUST_CHECK status pipeline_decode(void *chunk, size_t size, const struct pipeline *pipeline,
                                  uint32_t mask, struct bytes stored, bool verify_checksums,
                                  struct filter_scratch *scratch);
