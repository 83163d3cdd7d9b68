/* Two selections whose elements pair off in transfer order, recast in forms that project well. */
#pragma once

#include "space/select.h"

/* Gives a space an extent that is at least `least`, and that its selection lies within. */
MUST_CHECK status space_widen_extent(struct space *space, const struct extent *least);

/* Gives *first the extent, dropping its elements that lie outside, and their partners in *second.
 * The two are hyperslabs or "all", and within their own extents. */
MUST_CHECK status spaces_keep_within(struct space **first, struct space **second,
                                     const struct extent *extent);

/* The memory selection counts from `skipped` elements into the buffer. */
typedef status pair_visitor(const struct space *file, const struct space *memory, uint64_t skipped,
                            void *context);

/* Checks a transfer's selections, either of which may be NULL as in struct transfer, and hands them
 * over in parts. The file selection of a part has `extent`, is not empty, is "all" only if it is
 * scalar, and is in row-major order with no element twice. */
MUST_CHECK status spaces_pair_in_order(const struct space *file, const struct space *memory,
                                       const struct extent *extent, pair_visitor *visit,
                                       void *context);
