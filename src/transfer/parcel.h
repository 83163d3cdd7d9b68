/* A piece on its way to the rank that moves its chunk. */
#pragma once

#include "transfer/job.h"

/* Its spans follow and then, in a write, its elements, padded to 8 bytes. */
struct parcel {
    struct digest chunk;
    uint64_t elements, span_count; /* With no spans, it has a dot for each element. */
};

size_t parcel_size(const struct job *job, struct spans spans, uint64_t elements);
MUST_CHECK status parcel_pack(void *out, const struct job *job, const struct piece *piece,
                              struct spans spans);

/* Hangs a parcel on this rank's piece of the same chunk, and returns its size. */
size_t parcel_attach(struct share *share, struct piece *piece, const struct job *job,
                     struct parcel *parcel);
