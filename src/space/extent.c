/* The shape of a dataspace. */
#include "space/space.h"

#include <inttypes.h>
#include <string.h>

#include "base/checked.h"

static bool has_no_elements(const struct extent *extent)
{
    return extent->kind != H5S_SCALAR && extent->rank == 0;
}

uint64_t extent_count(const struct extent *extent)
{
    uint64_t count = !has_no_elements(extent);
    for (unsigned d = 0; d < extent->rank; d++)
        count *= extent->dims[d];
    return count;
}

status extent_check(const struct extent *extent)
{
    REQUIRE(extent->rank <= MAX_RANK, E_LIMIT, "a dataspace has at most %d dimensions, not %u",
            MAX_RANK, extent->rank);
    int64_t count = 1;
    bool fits = true;
    bool is_empty = false;
    for (unsigned d = 0; d < extent->rank; d++) {
        uint64_t size = extent->dims[d];
        REQUIRE(size != UNLIMITED, E_ARGUMENT,
                "dimension %u has the size H5S_UNLIMITED, which only a maximum may have", d);
        REQUIRE(size <= extent->max_dims[d], E_RANGE,
                "dimension %u has size %" PRIu64 ", above its maximum of %" PRIu64, d, size,
                extent->max_dims[d]);
        fits &= checked_mul(&count, count, size);
        is_empty |= size == 0;
    }
    REQUIRE(fits || is_empty, E_LIMIT, "a dataspace cannot have 2^63 elements or more");
    return OK;
}

bool extent_equal(const struct extent *a, const struct extent *b)
{
    size_t size = a->rank * sizeof a->dims[0];
    return a->kind == b->kind && a->rank == b->rank && memcmp(a->dims, b->dims, size) == 0 &&
           memcmp(a->max_dims, b->max_dims, size) == 0;
}
