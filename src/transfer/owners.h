/* Giving each chunk that ranks touch one owner among them, with no central rank.
 *
 * A chunk's digest picks the rank that decides it. That rank hears from every contributor and deals
 * its chunks out so that each contributor owns about as many bytes as it brings. */
#pragma once

#include "transfer/job.h"

/* The verdict on one piece. */
struct verdict {
    uint32_t owner;
    uint32_t position; /* Where the chunk comes among its owner's shared ones, in 2^32nds. */
    uint64_t traffic;  /* Bytes that this rank sends or receives for it; zero if it is unshared. */
};

typedef VECTOR(struct verdict) verdict_list;

/* Collective. Gives a verdict for each of the cutter's pieces. A failure is this rank's alone, and
 * leaves the others' verdicts unusable. */
MUST_CHECK status owners_choose(verdict_list *out, const struct job *job);
