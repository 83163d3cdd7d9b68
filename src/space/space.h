/* Dataspaces: an extent and a selection in it.
 *
 * Hyperslabs that are added one by one are combined when the space is next read, so a space is for
 * one thread at a time until space_settle, or any call that reads its selection, has succeeded. */
#pragma once

#include <hdf5.h>
#include <stdint.h>

#include "base/error.h"

#define MAX_RANK  H5S_MAX_RANK
#define UNLIMITED UINT64_MAX

struct extent {
    H5S_class_t kind;
    unsigned rank; /* Zero when scalar or null. */
    uint64_t dims[MAX_RANK], max_dims[MAX_RANK];
};

/* The product never overflows: extents are checked when they are made or decoded. */
uint64_t extent_count(const struct extent *extent);

/* Checks that the element count fits in 63 bits and that no dimension passes its maximum. */
MUST_CHECK status extent_check(const struct extent *extent);

bool extent_equal(const struct extent *a, const struct extent *b);

struct space;

/* With everything selected. */
MUST_CHECK status space_create(struct space **out, const struct extent *extent);
MUST_CHECK status space_copy(struct space **out, const struct space *space);
void space_free(struct space *space);

const struct extent *space_extent(const struct space *space);

/* Keeps the selection and the offset, unless the rank changes. */
MUST_CHECK status space_set_extent(struct space *space, const struct extent *extent);

/* Combines the hyperslabs that wait. Every call below does this by itself. One that returns no
 * status cannot report a failure: it sees UINT64_MAX elements, in no box. */
MUST_CHECK status space_settle(const struct space *space);

uint64_t space_selected(const struct space *space);
H5S_sel_type space_selection_kind(const struct space *space);

/* Checks that the selection, moved by its offset, lies within `extent`, which has the same rank.
 * The message names the dimension, the coordinate and the size. */
MUST_CHECK status space_check_within(const struct space *space, const struct extent *extent);

/* Whether the selection is one solid box walked in row-major order; if so, gives the box, moved by
 * the offset. A scalar is a box of rank zero; an empty selection is no box, nor is a list of
 * several points. */
bool space_as_box(uint64_t start[], uint64_t count[], const struct space *space);

/* `count` blocks of `length` elements, `step` apart. Offsets are row-major element numbers. */
struct run {
    uint64_t offset, length, count, step;
};

/* Walks a selection in transfer order. Offsets count in `extent`, which has passed
 * space_check_within. The space must not change or be freed during the walk. */
struct run_walk;
MUST_CHECK status run_walk_begin(struct run_walk **out, const struct space *space,
                                 const struct extent *extent);

/* Fills up to `capacity` runs, none empty, and returns how many; zero at the end. */
size_t run_walk_next(struct run_walk *walk, struct run *runs, size_t capacity);
void run_walk_end(struct run_walk *walk);
