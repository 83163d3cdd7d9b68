/* A selection as a series of unbroken sequences of elements, numbered in its own extent. */
#pragma once

#include "space/space.h"

struct sequence {
    uint64_t offset, length;
};

/* The space must not change or be freed meanwhile. */
struct sequence_walk {
    struct run_walk *runs;
    struct run run;
    uint64_t taken; /* From the first block of `run`. */
};

MUST_CHECK status sequence_walk_begin(struct sequence_walk *out, const struct space *space);
void sequence_walk_end(struct sequence_walk *walk);

/* What comes next, left in place. Its length is zero at the end. */
struct sequence sequence_peek(struct sequence_walk *walk);

/* Passes over at most as many elements as sequence_peek has just shown. */
void sequence_take(struct sequence_walk *walk, uint64_t length);
