/* The processes that share one run: the ranks of an MPI launcher, or this process alone, which
 * never starts MPI. Every process makes the calls that return a status, in the same order. */
#pragma once

#include <hdf5.h>

#include "base/buffer.h"

struct crew {
    unsigned rank, size;
};

const struct crew *crew(void);

MUST_CHECK status crew_start(void);
MUST_CHECK status crew_stop(void);

/* Gives everyone the failure of the lowest rank that has one. */
MUST_CHECK status crew_agree(status mine);

MUST_CHECK status crew_max(uint64_t *value);

/* Gives everyone rank 0's bytes. */
MUST_CHECK status crew_share(struct buffer *bytes);

/* Makes a file access list open its file on all ranks together. */
MUST_CHECK status crew_set_driver(hid_t access);
