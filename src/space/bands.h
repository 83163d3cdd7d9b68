/* Irregular sets of elements. A node lists a set's bands: the intervals that it has in one
 * dimension, each with the node for the dimensions after it. NULL is the empty set.
 *
 * Nodes never change and are shared. Intervals are in order, and two that touch have different
 * sets below them, so a set has one form only. */
#pragma once

#include "space/select.h"

/* The most intervals that one operation may make, which take 4 GiB. */
#define BANDS_MAX ((uint64_t)1 << 27)

/* From `start` up to but not including `end`. */
struct coord_range {
    uint64_t start, end;
};

struct band {
    uint64_t start, end;
    uint64_t blocks_before; /* Below the earlier bands of this node. */
    struct bands *below;
};

struct bands {
    size_t references;
    size_t count; /* Zero only in the node below the last dimension, which is one element. */
    uint64_t elements, blocks;
    struct band items[];
};

static inline uint64_t slab_end(struct slab slab)
{
    return slab.start + (slab.count - 1) * slab.stride + slab.block;
}

/* With blocks that touch made one, and a stride of 1 if one block is left. */
static inline struct slab slab_joined(struct slab slab)
{
    if ((slab.count > 1 && slab.stride != slab.block) || slab.count == UNLIMITED)
        return slab;
    return (struct slab){slab.start, 1, 1, slab.count * slab.block};
}

/* Whether `op` keeps an element, given which of its operands have it. */
static inline bool operator_keeps(H5S_seloper_t op, bool in_first, bool in_second)
{
    if (in_first && in_second)
        return op == H5S_SELECT_SET || op == H5S_SELECT_OR || op == H5S_SELECT_AND;
    if (op == H5S_SELECT_OR || op == H5S_SELECT_XOR)
        return in_first || in_second;
    return op == H5S_SELECT_NOTB ? in_first : op != H5S_SELECT_AND && in_second;
}

struct bands *bands_retain(struct bands *bands);
void bands_release(struct bands *bands);

static inline void bands_release_pointee(struct bands **bands)
{
    bands_release(*bands);
}

#define AUTO_BANDS __attribute__((cleanup(bands_release_pointee)))

/* E_LIMIT if a regular hyperslab is too large to be spelt out. */
MUST_CHECK status bands_check_slabs(const struct slab slabs[], unsigned rank);

/* Folds `count` regular hyperslabs, none empty, with H5S_SELECT_OR or H5S_SELECT_XOR. */
MUST_CHECK status bands_of_slabs(struct bands **out, const struct slab slabs[], size_t count,
                                 unsigned rank, H5S_seloper_t op);

MUST_CHECK status bands_combine(struct bands **out, struct bands *a, H5S_seloper_t op,
                                struct bands *b);

/* A copy with `amounts` subtracted from its coordinates, which must stay in range. */
MUST_CHECK status bands_move_back(struct bands **out, struct bands *bands, const int64_t amounts[]);

/* These take a set that is not empty. */

/* Whether the set is a regular hyperslab. `slabs` may be overwritten even if it is not. */
bool bands_as_slabs(struct slab slabs[], const struct bands *bands);

/* Widens `bounds` to take in the set. */
void bands_widen(struct coord_range bounds[], const struct bands *bands);

bool bands_touch(const struct bands *bands, const struct coord_range box[]);
void bands_block(uint64_t first[], uint64_t last[], const struct bands *bands, uint64_t index);
