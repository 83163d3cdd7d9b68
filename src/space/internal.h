/* How a space holds its selection. For src/space only. */
#pragma once

#include "base/memory.h"
#include "space/bands.h"

/* FORM_ENDLESS is a regular hyperslab that is unlimited in one dimension. Its number of elements,
 * and its last coordinate there, are UNLIMITED. */
enum selection_form {
    FORM_NONE,
    FORM_ALL,
    FORM_REGULAR,
    FORM_IRREGULAR,
    FORM_POINTS,
    FORM_ENDLESS
};

/* The first and last coordinate in one dimension. */
struct bound {
    uint64_t first, last;
};

#define PER_DIMENSION(rank)        \
    struct {                       \
        struct slab slabs[rank];   \
        struct bound bounds[rank]; \
        int64_t offset[rank];      \
    }

/* Up to this rank a space is one allocation, small enough for malloc's quickest path. */
enum { INLINE_RANK = 6 };

/* Has room before its first point as well as after its last. Sizes count coordinates. */
struct point_list {
    uint64_t *memory;
    size_t first, capacity;
};

struct space {
    enum selection_form form;
    H5S_seloper_t waiting_op;
    VECTOR(struct slab) waiting; /* Hyperslabs yet to be applied, all with `waiting_op`. */
    uint64_t selected;
    struct bands *bands;      /* FORM_IRREGULAR. */
    struct point_list points; /* FORM_POINTS. */

    /* These point into `narrow` or `wide`. */
    struct slab *slabs;   /* FORM_ALL, FORM_REGULAR and FORM_ENDLESS. */
    struct bound *bounds; /* Every form but FORM_NONE. Without the offset. */
    int64_t *offset;

    PER_DIMENSION(MAX_RANK) * wide;
    PER_DIMENSION(INLINE_RANK) narrow;
    struct extent extent;
};

static inline bool has_slabs(const struct space *space)
{
    return space->form == FORM_ALL || space->form == FORM_REGULAR;
}

/* Selecting everything is not moved by the offset. */
static inline int64_t offset_of(const struct space *space, unsigned dimension)
{
    return space->form == FORM_ALL ? 0 : space->offset[dimension];
}

/* Makes a set the selection, held as a regular hyperslab if it is one. */
void space_select_bands(struct space *space, struct bands *bands);

/* The part of `slab` within the one block of `window`; false if that is not a slab. */
bool slab_clip(struct slab *out, struct slab slab, struct slab window);

/* Applies a hyperslab to a selection that is not empty, when either is unlimited. `dimension` is
 * that in which the hyperslab is, or -1. */
MUST_CHECK status space_combine_endless(struct space *space, H5S_seloper_t op,
                                        const struct slab slabs[], int dimension);
