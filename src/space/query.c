/* Questions about a selection. */
#include "space/internal.h"

#include <inttypes.h>

#include "base/checked.h"

uint64_t space_selected(const struct space *space)
{
    return space_settle(space) == OK ? space->selected : UINT64_MAX;
}

H5S_sel_type space_selection_kind(const struct space *space)
{
    static const H5S_sel_type kinds[] = {
        [FORM_NONE] = H5S_SEL_NONE,          [FORM_ALL] = H5S_SEL_ALL,
        [FORM_REGULAR] = H5S_SEL_HYPERSLABS, [FORM_IRREGULAR] = H5S_SEL_HYPERSLABS,
        [FORM_POINTS] = H5S_SEL_POINTS,      [FORM_ENDLESS] = H5S_SEL_HYPERSLABS,
    };
    return space_settle(space) == OK ? kinds[space->form] : H5S_SEL_HYPERSLABS;
}

const struct slab *space_regular(const struct space *space)
{
    return space->form == FORM_REGULAR || space->form == FORM_ENDLESS ? space->slabs : NULL;
}

static status moved_bound(struct bound *out, const struct space *space, unsigned d)
{
    int64_t offset = offset_of(space, d);
    bool is_endless = space->bounds[d].last == UNLIMITED;
    REQUIRE(checked_add(&out->first, space->bounds[d].first, offset) &&
                checked_add(&out->last, space->bounds[d].last, is_endless ? 0 : offset),
            E_RANGE, "an offset of %" PRId64 " moves the selection out of dimension %u", offset, d);
    return OK;
}

status space_bounds(uint64_t first[], uint64_t last[], const struct space *space)
{
    TRY(space_settle(space));
    REQUIRE(space->form != FORM_NONE, E_ARGUMENT, "an empty selection has no bounds");
    for (unsigned d = 0; d < space->extent.rank; d++) {
        struct bound bound;
        TRY(moved_bound(&bound, space, d));
        first[d] = bound.first;
        last[d] = bound.last;
    }
    return OK;
}

status space_check_within(const struct space *space, const struct extent *extent)
{
    TRY(space_settle(space));
    if (space->selected == 0)
        return OK;
    REQUIRE(space->form != FORM_ENDLESS, E_RANGE,
            "an unlimited selection is only for mapping a virtual dataset");
    REQUIRE(extent->rank == space->extent.rank, E_RANGE,
            "the selection has rank %u, but the extent has rank %u", space->extent.rank,
            extent->rank);
    REQUIRE(extent->rank > 0 || extent->kind == H5S_SCALAR, E_RANGE,
            "the selection has an element, but the extent has none");
    for (unsigned d = 0; d < extent->rank; d++) {
        struct bound bound;
        TRY(moved_bound(&bound, space, d));
        REQUIRE(bound.last < extent->dims[d], E_RANGE,
                "the selection is not within the extent: it reaches coordinate %" PRIu64
                " of dimension %u, whose size is %" PRIu64,
                bound.last, d, extent->dims[d]);
    }
    return OK;
}

bool space_as_box(uint64_t start[], uint64_t count[], const struct space *space)
{
    if (space_settle(space) != OK || space->selected == 0)
        return false;
    if (!has_slabs(space) && space->selected > 1)
        return false;
    for (unsigned d = 0; d < space->extent.rank; d++) {
        if (has_slabs(space) && slab_joined(space->slabs[d]).count > 1)
            return false;
        start[d] = space->bounds[d].first + (uint64_t)offset_of(space, d);
        count[d] = space->bounds[d].last - space->bounds[d].first + 1;
    }
    return true;
}

static struct slab slab_of(const struct space *space, unsigned d, bool joined)
{
    return joined ? slab_joined(space->slabs[d]) : space->slabs[d];
}

uint64_t space_block_count(const struct space *space, bool joined)
{
    if (!has_slabs(space) || space->selected == 0)
        return space->bands ? space->bands->blocks : space->selected;
    uint64_t count = 1;
    for (unsigned d = 0; d < space->extent.rank; d++)
        count *= slab_of(space, d, joined).count;
    return count;
}

void space_block(uint64_t first[], uint64_t last[], const struct space *space, uint64_t index,
                 bool joined)
{
    unsigned rank = space->extent.rank;
    const uint64_t *points = space_points(space);
    if (space->form == FORM_IRREGULAR) {
        bands_block(first, last, space->bands, index);
    } else if (points) {
        for (unsigned d = 0; d < rank; d++)
            first[d] = last[d] = points[index * rank + d];
    } else {
        for (unsigned d = rank; d-- > 0;) {
            struct slab slab = slab_of(space, d, joined);
            first[d] = slab.start + index % slab.count * slab.stride;
            last[d] = first[d] + slab.block - 1;
            index /= slab.count;
        }
    }
}

/* In these, `a` has `extra` more dimensions than `b`. */

static bool same_slabs(const struct space *a, const struct space *b, unsigned extra)
{
    for (unsigned d = 0; d < b->extent.rank; d++) {
        struct slab x = slab_joined(a->slabs[extra + d]);
        struct slab y = slab_joined(b->slabs[d]);
        if (x.stride != y.stride || x.count != y.count || x.block != y.block)
            return false;
    }
    return true;
}

static bool same_blocks(const struct space *a, const struct space *b, unsigned extra)
{
    uint64_t count = space_block_count(a, true);
    if (count != space_block_count(b, true))
        return false;
    uint64_t a_first[MAX_RANK] = {0}, a_last[MAX_RANK] = {0};
    uint64_t b_first[MAX_RANK] = {0}, b_last[MAX_RANK] = {0};
    for (uint64_t i = 0; i < count; i++) {
        space_block(a_first, a_last, a, i, true);
        space_block(b_first, b_last, b, i, true);
        for (unsigned d = 0; d < b->extent.rank; d++) {
            uint64_t shift = a->bounds[extra + d].first - b->bounds[d].first;
            if (a_first[extra + d] != b_first[d] + shift || a_last[extra + d] != b_last[d] + shift)
                return false;
        }
    }
    return true;
}

bool space_same_shape(const struct space *a, const struct space *b)
{
    if (a->extent.rank < b->extent.rank)
        return space_same_shape(b, a);
    if (a->selected != b->selected)
        return false;
    if (b->extent.rank == 0 || a->form == FORM_NONE || b->form == FORM_NONE)
        return true;
    unsigned extra = a->extent.rank - b->extent.rank;
    for (unsigned d = 0; d < extra; d++)
        if (a->bounds[d].first != a->bounds[d].last)
            return false;
    return (has_slabs(a) && has_slabs(b)) || a->form == FORM_ENDLESS ? same_slabs(a, b, extra)
                                                                     : same_blocks(a, b, extra);
}

/* `window` lies within the bounds of the slab. */
static bool slab_touches(struct slab slab, struct bound window)
{
    slab = slab_joined(slab);
    uint64_t phase = (window.first - slab.start) % slab.stride;
    return phase < slab.block || slab.stride - phase <= window.last - window.first;
}

static bool points_touch(const struct space *space, const struct bound box[])
{
    unsigned rank = space->extent.rank;
    const uint64_t *point = space_points(space);
    for (uint64_t i = 0; point && i < space->selected; i++, point += rank) {
        unsigned d = 0;
        while (d < rank && point[d] >= box[d].first && point[d] <= box[d].last)
            d++;
        if (d == rank)
            return true;
    }
    return false;
}

/* `box` lies within the selection's bounds, and is in its own coordinates. */
static bool touches_within(const struct space *space, const struct bound box[])
{
    if (space->form == FORM_POINTS)
        return points_touch(space, box);
    struct coord_range intervals[MAX_RANK];
    bool is_regular = space->form != FORM_IRREGULAR;
    for (unsigned d = 0; d < space->extent.rank; d++) {
        if (is_regular && !slab_touches(space->slabs[d], box[d]))
            return false;
        intervals[d] = (struct coord_range){box[d].first, box[d].last + 1};
    }
    return is_regular || bands_touch(space->bands, intervals);
}

status space_touches(bool *out, const struct space *space, const uint64_t first[],
                     const uint64_t last[])
{
    TRY(space_settle(space));
    struct bound box[MAX_RANK];
    bool overlaps = space->selected > 0;
    for (unsigned d = 0; d < space->extent.rank; d++) {
        REQUIRE(first[d] <= last[d], E_ARGUMENT,
                "in dimension %u the block starts at %" PRIu64 ", after its end at %" PRIu64, d,
                first[d], last[d]);
        if (space->selected == 0)
            continue;
        struct bound bound;
        uint64_t offset = (uint64_t)offset_of(space, d);
        TRY(moved_bound(&bound, space, d));
        overlaps &= first[d] <= bound.last && last[d] >= bound.first;
        box[d] = (struct bound){max_u64(first[d], bound.first) - offset,
                                min_u64(last[d], bound.last) - offset};
    }
    *out = overlaps && touches_within(space, box);
    return OK;
}
