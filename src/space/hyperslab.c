/* Hyperslab selections and their set operations. A regular hyperslab stays four numbers a
 * dimension. Operands wait in a list while the operator stays the same, and are then combined all
 * at once, since applying each to a growing set would take quadratic time. */
#include "space/internal.h"

#include <inttypes.h>

#include "base/checked.h"

static status check_slabs(bool *is_empty, int *endless, const struct slab slabs[], unsigned rank)
{
    for (unsigned d = 0; d < rank; d++)
        REQUIRE(slabs[d].stride > 0, E_ARGUMENT, "the stride in dimension %u is zero", d);
    for (unsigned d = 0; d < rank && !*is_empty; d++) {
        REQUIRE(slabs[d].count <= 1 || slabs[d].stride >= slabs[d].block, E_ARGUMENT,
                "hyperslab blocks overlap: in dimension %u the block is %" PRIu64
                " and the stride %" PRIu64,
                d, slabs[d].block, slabs[d].stride);
        *is_empty = slabs[d].count == 0 || slabs[d].block == 0;
    }
    int64_t elements = 1;
    for (unsigned d = 0; d < rank && !*is_empty; d++) {
        struct slab slab = slabs[d];
        uint64_t end;
        if (slab_is_endless(slab)) {
            REQUIRE(*endless < 0 && slab.count != slab.block, E_ARGUMENT,
                    "only one count or block of a hyperslab can be H5S_UNLIMITED");
            *endless = (int)d;
            continue;
        }
        REQUIRE(checked_mul(&end, slab.count - 1, slab.stride) &&
                    checked_add(&end, end, slab.block) && checked_add(&end, end, slab.start),
                E_RANGE, "in dimension %u the hyperslab passes the largest possible coordinate", d);
        REQUIRE(checked_mul(&elements, elements, slab.count * slab.block), E_LIMIT,
                "a selection cannot have 2^63 elements or more");
    }
    return OK;
}

static void select_regular(struct space *space, const struct slab slabs[])
{
    space_select_none(space);
    space->form = FORM_REGULAR;
    space->selected = 1;
    for (unsigned d = 0; d < space->extent.rank; d++) {
        space->slabs[d] = slabs[d];
        space->bounds[d] = (struct bound){slabs[d].start, slab_end(slabs[d]) - 1};
        space->selected *= slabs[d].count * slabs[d].block;
        if (slab_is_endless(slabs[d])) {
            space->form = FORM_ENDLESS;
            space->bounds[d].last = UNLIMITED;
        }
    }
    if (space->form == FORM_ENDLESS)
        space->selected = UNLIMITED;
}

void space_select_bands(struct space *space, struct bands *bands)
{
    struct slab slabs[MAX_RANK] = {0};
    if (bands && bands_as_slabs(slabs, bands)) {
        select_regular(space, slabs);
        return;
    }
    bands_retain(bands);
    space_select_none(space);
    if (!bands)
        return;
    space->form = FORM_IRREGULAR;
    space->selected = bands->elements;
    space->bands = bands;
    struct coord_range bounds[MAX_RANK];
    for (unsigned d = 0; d < space->extent.rank; d++)
        bounds[d] = (struct coord_range){UINT64_MAX, 0};
    bands_widen(bounds, bands);
    for (unsigned d = 0; d < space->extent.rank; d++)
        space->bounds[d] = (struct bound){bounds[d].start, bounds[d].end - 1};
}

/* Leaves out the hyperslabs that wait. */
static status bands_of_space(struct bands **out, const struct space *space)
{
    if (has_slabs(space))
        return bands_of_slabs(out, space->slabs, 1, space->extent.rank, H5S_SELECT_OR);
    *out = bands_retain(space->bands);
    return OK;
}

static status apply_bands(struct space *space, H5S_seloper_t op, struct bands *operand)
{
    AUTO_BANDS struct bands *own = NULL;
    AUTO_BANDS struct bands *result = NULL;
    TRY(bands_of_space(&own, space));
    TRY(bands_combine(&result, own, op, operand));
    space_select_bands(space, result);
    return OK;
}

/* Removing several hyperslabs in turn is removing their union. */
static status apply_slabs(struct space *space, H5S_seloper_t op, const struct slab slabs[],
                          size_t count)
{
    AUTO_BANDS struct bands *operand = NULL;
    TRY(bands_of_slabs(&operand, slabs, count, space->extent.rank,
                       op == H5S_SELECT_XOR ? op : H5S_SELECT_OR));
    return apply_bands(space, op, operand);
}

/* What is selected does not change, only how it is held; hence the const. */
status space_settle(const struct space *space)
{
    if (space->waiting.count == 0)
        return OK;
    return apply_slabs((struct space *)space, space->waiting_op, space->waiting.items,
                       space->waiting.count / space->extent.rank);
}

bool slab_clip(struct slab *out, struct slab slab, struct slab window)
{
    uint64_t start = max_u64(slab.start, window.start);
    uint64_t end = min_u64(slab_end(slab), slab_end(window));
    if (start >= end || slab.count == 1) {
        *out = (struct slab){start, 1, 1, end - min_u64(start, end)};
        return true;
    }
    uint64_t first = (start - slab.start) / slab.stride;
    uint64_t last = (end - 1 - slab.start) / slab.stride;
    first += (start - slab.start) % slab.stride >= slab.block;
    *out =
        (struct slab){slab.start + first * slab.stride, slab.stride, last + 1 - first, slab.block};
    if (out->count == 1)
        return slab_clip(out, slab_joined(*out), window);
    return out->count == 0 || (out->start >= start && slab_end(*out) <= end);
}

/* Intersects two regular hyperslabs without spelling them out, where the result is plainly one. */
static bool try_clipping(struct space *space, const struct slab slabs[])
{
    struct slab clipped[MAX_RANK] = {0};
    for (unsigned d = 0; d < space->extent.rank; d++) {
        struct slab a = slab_joined(space->slabs[d]);
        struct slab b = slab_joined(slabs[d]);
        if (!(b.count == 1 ? slab_clip(&clipped[d], a, b)
                           : a.count == 1 && slab_clip(&clipped[d], b, a)))
            return false;
        if (clipped[d].count == 0 || clipped[d].block == 0) {
            space_select_none(space);
            return true;
        }
    }
    select_regular(space, clipped);
    return true;
}

static status combine_with_slabs(struct space *space, H5S_seloper_t op, const struct slab slabs[])
{
    unsigned rank = space->extent.rank;
    if (op == H5S_SELECT_AND && space->form == FORM_REGULAR && try_clipping(space, slabs))
        return OK;
    if (op == H5S_SELECT_AND || op == H5S_SELECT_NOTA || space->form == FORM_ALL)
        return apply_slabs(space, op, slabs, 1);
    TRY(bands_check_slabs(slabs, rank));
    if (space->form == FORM_REGULAR)
        TRY(bands_check_slabs(space->slabs, rank));
    TRY(VECTOR_RESERVE(&space->waiting, space->waiting.count + rank));
    memcpy(space->waiting.items + space->waiting.count, slabs, rank * sizeof *slabs);
    space->waiting.count += rank;
    space->waiting_op = op;
    return OK;
}

/* As in stock, "all" is taken to contain any hyperslab, even one that passes the extent. */
static status select_by_operator(struct space *space, H5S_seloper_t op, const struct slab slabs[],
                                 int endless)
{
    REQUIRE(space->form != FORM_POINTS, E_ARGUMENT,
            "a hyperslab cannot be combined with a point selection");
    if (space->waiting.count > 0 && (op != space->waiting_op || endless >= 0))
        TRY(space_settle(space));
    bool is_all = space->form == FORM_ALL;
    if (is_all && op == H5S_SELECT_OR)
        return OK;
    if (is_all && op == H5S_SELECT_NOTA)
        space_select_none(space);
    else if ((is_all && op == H5S_SELECT_AND) ||
             (space->selected == 0 && operator_keeps(op, false, true)))
        select_regular(space, slabs);
    else if (space->selected > 0 && (endless >= 0 || space->form == FORM_ENDLESS))
        return space_combine_endless(space, op, slabs, endless);
    else if (space->selected > 0)
        return combine_with_slabs(space, op, slabs);
    return OK;
}

status space_select_hyperslab(struct space *space, H5S_seloper_t op, const struct slab slabs[])
{
    bool is_empty = false;
    int endless = -1;
    TRY(space_check_simple(space, "a hyperslab selection"));
    REQUIRE(op >= H5S_SELECT_SET && op <= H5S_SELECT_NOTA, E_ARGUMENT,
            "%d is not an operator on hyperslabs", op);
    TRY(check_slabs(&is_empty, &endless, slabs, space->extent.rank));
    if (is_empty && !operator_keeps(op, true, false))
        space_select_none(space);
    else if (!is_empty && op == H5S_SELECT_SET)
        select_regular(space, slabs);
    else if (!is_empty)
        return select_by_operator(space, op, slabs, endless);
    return OK;
}

status space_combine(struct space *space, H5S_seloper_t op, const struct space *other)
{
    REQUIRE(op >= H5S_SELECT_OR && op <= H5S_SELECT_NOTA, E_ARGUMENT,
            "%d is not an operator that combines selections", op);
    REQUIRE(space->extent.rank == other->extent.rank, E_ARGUMENT,
            "selections of rank %u and %u cannot be combined", space->extent.rank,
            other->extent.rank);
    TRY(space_settle(other));
    /* A union never becomes empty, so it may go on waiting. */
    bool is_growing = space->waiting.count > 0 && space->waiting_op == H5S_SELECT_OR;
    if (!is_growing)
        TRY(space_settle(space));
    REQUIRE(space->form != FORM_ENDLESS && other->form != FORM_ENDLESS, E_ARGUMENT,
            "unlimited selections cannot be combined");
    REQUIRE((space->form == FORM_REGULAR || space->form == FORM_IRREGULAR) &&
                space_selection_kind(other) == H5S_SEL_HYPERSLABS,
            E_ARGUMENT, "only hyperslab selections can be combined");
    if (other->form == FORM_REGULAR && other != space)
        return select_by_operator(space, op, other->slabs, -1);
    AUTO_BANDS struct bands *operand = NULL;
    TRY(space_settle(space));
    TRY(bands_of_space(&operand, other));
    return apply_bands(space, op, operand);
}
