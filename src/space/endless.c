/* Hyperslabs with a count or a block of H5S_UNLIMITED, which virtual datasets are mapped with. */
#include "space/internal.h"

#include "base/checked.h"

int space_endless_dimension(const struct space *space)
{
    for (unsigned d = 0; space->form == FORM_ENDLESS && d < space->extent.rank; d++)
        if (slab_is_endless(space->slabs[d]))
            return (int)d;
    return -1;
}

uint64_t space_slice_size(const struct space *space)
{
    uint64_t size = 1;
    for (unsigned d = 0; d < space->extent.rank; d++)
        if (!slab_is_endless(space->slabs[d]))
            size *= space->slabs[d].count * space->slabs[d].block;
    return size;
}

uint64_t slab_count_before(struct slab slab, uint64_t coordinate)
{
    if (coordinate <= slab.start)
        return 0;
    uint64_t distance = coordinate - slab.start;
    if (slab.count == 1)
        return min_u64(distance, slab.block);
    if (distance / slab.stride >= slab.count)
        return slab.count * slab.block;
    return distance / slab.stride * slab.block + min_u64(distance % slab.stride, slab.block);
}

uint64_t slab_coordinate(struct slab slab, uint64_t index)
{
    uint64_t coordinate;
    bool fits = checked_mul(&coordinate, index / slab.block, slab.stride) &&
                checked_add(&coordinate, coordinate, index % slab.block) &&
                checked_add(&coordinate, coordinate, slab.start);
    return fits ? coordinate : UNLIMITED;
}

/* Selects the part of an unlimited hyperslab that lies before `end`. */
static status select_cut(struct space *space, const struct slab slabs[], uint64_t end)
{
    struct slab whole[MAX_RANK], rest[MAX_RANK];
    for (unsigned d = 0; d < space->extent.rank; d++) {
        struct slab slab = whole[d] = rest[d] = slabs[d];
        if (!slab_is_endless(slab))
            continue;
        uint64_t count = slab_count_before(slab, end);
        if (slab.count == 1 || slab.stride == slab.block) {
            whole[d] = (struct slab){slab.start, 1, 1, count};
            rest[d].count = 0;
        } else {
            whole[d].count = count / slab.block;
            rest[d] =
                (struct slab){slab.start + whole[d].count * slab.stride, 1, 1, count % slab.block};
        }
    }
    TRY(space_select_hyperslab(space, H5S_SELECT_SET, whole));
    TRY(space_select_hyperslab(space, H5S_SELECT_OR, rest));
    return space_settle(space);
}

status space_cut_copy(struct space **out, const struct space *space, uint64_t end)
{
    AUTO_SPACE struct space *copy = NULL;
    TRY(space_copy(&copy, space));
    if (space->form == FORM_ENDLESS)
        TRY(select_cut(copy, space->slabs, end));
    *out = TAKE(copy);
    return OK;
}

status space_combine_endless(struct space *space, H5S_seloper_t op, const struct slab slabs[],
                             int dimension)
{
    TRY(space_settle(space));
    bool is_own = space->form == FORM_ENDLESS;
    REQUIRE(!(is_own && dimension >= 0) && !operator_keeps(op, is_own, !is_own), E_ARGUMENT,
            "the result would be an unlimited selection that is not a regular hyperslab");
    AUTO_SPACE struct space *cut = NULL;
    if (is_own) {
        TRY(space_cut_copy(&cut, space, slab_end(slabs[space_endless_dimension(space)])));
        TRY(space_select_hyperslab(cut, op, slabs));
        return space_select_copy(space, cut);
    }
    TRY(space_create(&cut, &space->extent));
    TRY(select_cut(cut, slabs, space->bounds[dimension].last + 1));
    if (cut->selected == 0) {
        if (op == H5S_SELECT_AND)
            space_select_none(space);
        return OK;
    }
    if (space->form == FORM_ALL)
        space->form = FORM_REGULAR;
    return space_combine(space, op, cut);
}
