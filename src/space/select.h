/* Making selections and asking about them. Arrays have one entry for each dimension. A call that
 * fails leaves the selection as it was. */
#pragma once

#include "base/buffer.h"
#include "space/space.h"

/* One dimension of a regular hyperslab: `count` blocks of `block` elements, `stride` apart. */
struct slab {
    uint64_t start, stride, count, block;
};

static inline bool slab_is_endless(struct slab slab)
{
    return slab.count == UNLIMITED || slab.block == UNLIMITED;
}

/* How many of a slab's elements lie before a coordinate. The slab may be unlimited. */
uint64_t slab_count_before(struct slab slab, uint64_t coordinate);

/* Where its nth element lies, or UNLIMITED if that is too far. */
uint64_t slab_coordinate(struct slab slab, uint64_t index);

/* Refuses scalar and null spaces, saying that they cannot have `what`. */
MUST_CHECK status space_check_simple(const struct space *space, const char *what);

/* Refuses a simple space that has not been given an extent. */
MUST_CHECK status space_check_set(const struct space *space);

void space_select_all(struct space *space);
void space_select_none(struct space *space);
MUST_CHECK status space_select_hyperslab(struct space *space, H5S_seloper_t op,
                                         const struct slab slabs[]);
MUST_CHECK status space_select_points(struct space *space, H5S_seloper_t op, size_t count,
                                      const uint64_t coordinates[]);

/* Takes over the selection and the offset of `source`. */
MUST_CHECK status space_select_copy(struct space *space, const struct space *source);

/* Combines two hyperslab selections, without regard to their offsets. */
MUST_CHECK status space_combine(struct space *space, H5S_seloper_t op, const struct space *other);

const int64_t *space_offset(const struct space *space);

/* NULL is no offset. */
void space_set_offset(struct space *space, const int64_t offset[]);

/* Subtracts `amounts` from the selection's own coordinates. */
MUST_CHECK status space_move_back(struct space *space, const int64_t amounts[]);

/* The first and last coordinates, moved by the offset. */
MUST_CHECK status space_bounds(uint64_t first[], uint64_t last[], const struct space *space);

/* Whether the selection, moved by its offset, has an element in the box from `first` to `last`. */
MUST_CHECK status space_touches(bool *out, const struct space *space, const uint64_t first[],
                                const uint64_t last[]);

/* The elements of `target` that pair off, in transfer order, with those elements of `source` that
 * `mask` also selects. The three are settled, and their offsets count. */
MUST_CHECK status space_project(struct space **out, const struct space *source,
                                const struct space *target, const struct space *mask);

/* The "Dataspace Selection" of the format specification, in the oldest version that the bounds
 * and the selection allow. */
MUST_CHECK status selection_encode(struct buffer *out, const struct space *space, H5F_libver_t low,
                                   H5F_libver_t high);

/* After a failure the selection is unspecified. */
MUST_CHECK status selection_decode(struct space *space, struct cursor *c);

/* The same where no extent is known. The result's is just large enough for the selection; it has no
 * dimensions for "all" and "none", and no elements for an unlimited hyperslab. */
MUST_CHECK status selection_decode_alone(struct space **out, struct cursor *c);

/* The rest need a settled space, and leave out the offset. */

/* The hyperslab as it was spelt, or NULL if the selection is not a regular hyperslab. */
const struct slab *space_regular(const struct space *space);

/* The dimension in which a hyperslab is unlimited, or -1. Such a selection has UNLIMITED elements,
 * and is within no extent. */
int space_endless_dimension(const struct space *space);

/* The elements that an unlimited hyperslab has at one coordinate of that dimension. */
uint64_t space_slice_size(const struct space *space);

/* A copy in which an unlimited hyperslab stops before the coordinate `end`. */
MUST_CHECK status space_cut_copy(struct space **out, const struct space *space, uint64_t end);

/* The coordinates of a point selection in order, or NULL for any other. */
const uint64_t *space_points(const struct space *space);

/* The selection as a list of boxes; a point is a box. The boxes of a regular hyperslab are its
 * blocks as spelt, or with `joined` as few as can be. */
uint64_t space_block_count(const struct space *space, bool joined);
void space_block(uint64_t first[], uint64_t last[], const struct space *space, uint64_t index,
                 bool joined);

/* Whether one selection is the other, moved. Ranks are matched from the last dimension. */
bool space_same_shape(const struct space *a, const struct space *b);

static inline void space_free_pointee(struct space **space)
{
    space_free(*space);
}

#define AUTO_SPACE __attribute__((cleanup(space_free_pointee)))
