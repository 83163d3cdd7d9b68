/* The life of a space, and the changes that apply to a selection of any form. */
#include "space/internal.h"

#include <inttypes.h>

#include "base/checked.h"

#define USE_DIMENSIONS(space, store)                                     \
    ((space)->slabs = (store)->slabs, (space)->bounds = (store)->bounds, \
     (space)->offset = (store)->offset)

/* May lose the selection's slabs, bounds and offset, but only if `rank` is new to the space. */
static status make_room_for_rank(struct space *space, unsigned rank)
{
    if (rank <= INLINE_RANK || space->wide)
        return OK;
    space->wide = calloc(1, sizeof *space->wide);
    REQUIRE_MEMORY(space->wide);
    USE_DIMENSIONS(space, space->wide);
    return OK;
}

/* Reads no dimension beyond the rank, and leaves zeros there. */
static void copy_extent(struct extent *to, const struct extent *from)
{
    if (to == from)
        return;
    *to = (struct extent){.kind = from->kind, .rank = from->rank};
    for (unsigned d = 0; d < from->rank; d++) {
        to->dims[d] = from->dims[d];
        to->max_dims[d] = from->max_dims[d];
    }
}

status space_create(struct space **out, const struct extent *extent)
{
    TRY(extent_check(extent));
    AUTO_FREE struct space *space = malloc(sizeof *space);
    REQUIRE_MEMORY(space);
    space->waiting = (__typeof__(space->waiting)){0};
    space->bands = NULL;
    space->points = (struct point_list){0};
    space->wide = NULL;
    USE_DIMENSIONS(space, &space->narrow);
    memset(space->narrow.offset, 0, sizeof space->narrow.offset);
    TRY(make_room_for_rank(space, extent->rank));
    copy_extent(&space->extent, extent);
    space_select_all(space);
    *out = TAKE(space);
    return OK;
}

status space_copy(struct space **out, const struct space *space)
{
    AUTO_SPACE struct space *copy = NULL;
    TRY(space_create(&copy, &space->extent));
    TRY(space_select_copy(copy, space));
    *out = TAKE(copy);
    return OK;
}

void space_free(struct space *space)
{
    if (!space)
        return;
    space_select_none(space);
    free(space->wide);
    free(space);
}

const struct extent *space_extent(const struct space *space)
{
    return &space->extent;
}

status space_set_extent(struct space *space, const struct extent *extent)
{
    TRY(extent_check(extent));
    bool changes_rank = extent->rank != space->extent.rank;
    TRY(make_room_for_rank(space, extent->rank));
    copy_extent(&space->extent, extent);
    if (changes_rank)
        space_set_offset(space, NULL);
    if (space->form == FORM_ALL || (changes_rank && space->form != FORM_NONE))
        space_select_all(space);
    return OK;
}

status space_check_simple(const struct space *space, const char *what)
{
    REQUIRE(space->extent.rank > 0, E_ARGUMENT, "a dataspace without dimensions cannot have %s",
            what);
    return OK;
}

status space_check_set(const struct space *space)
{
    REQUIRE(space->extent.kind == H5S_SCALAR || space->extent.kind == H5S_NULL ||
                space->extent.rank > 0,
            E_ARGUMENT, "the dataspace's extent has not been set");
    return OK;
}

void space_select_none(struct space *space)
{
    if (space->bands || space->points.memory || space->waiting.items) {
        bands_release(TAKE(space->bands));
        free(space->points.memory);
        space->points = (struct point_list){0};
        VECTOR_FREE(&space->waiting);
    }
    space->form = FORM_NONE;
    space->selected = 0;
}

/* In a dimension of size zero the last coordinate wraps round, as it does in stock. */
void space_select_all(struct space *space)
{
    space_select_none(space);
    space->form = FORM_ALL;
    space->selected = extent_count(&space->extent);
    for (unsigned d = 0; d < space->extent.rank; d++) {
        space->slabs[d] = (struct slab){0, 1, 1, space->extent.dims[d]};
        space->bounds[d] = (struct bound){0, space->extent.dims[d] - 1};
    }
}

const int64_t *space_offset(const struct space *space)
{
    return space->offset;
}

void space_set_offset(struct space *space, const int64_t offset[])
{
    for (unsigned d = 0; d < space->extent.rank; d++)
        space->offset[d] = offset ? offset[d] : 0;
}

static status copy_selection(struct space *space, const struct space *source)
{
    switch (source->form) {
    case FORM_NONE:
        space_select_none(space);
        return OK;
    case FORM_ALL:
        space_select_all(space);
        return OK;
    case FORM_REGULAR:
    case FORM_ENDLESS:
        return space_select_hyperslab(space, H5S_SELECT_SET, source->slabs);
    case FORM_POINTS:
        return space_select_points(space, H5S_SELECT_SET, source->selected, space_points(source));
    case FORM_IRREGULAR:
        break;
    }
    space_select_none(space);
    space->form = FORM_IRREGULAR;
    space->selected = source->selected;
    space->bands = bands_retain(source->bands);
    memcpy(space->bounds, source->bounds, source->extent.rank * sizeof *space->bounds);
    return OK;
}

status space_select_copy(struct space *space, const struct space *source)
{
    if (space == source)
        return OK;
    TRY(space_settle(source));
    bool same_rank = space->extent.rank == source->extent.rank;
    REQUIRE(same_rank || source->form == FORM_ALL || source->form == FORM_NONE, E_ARGUMENT,
            "a selection of rank %u does not fit a dataspace of rank %u", source->extent.rank,
            space->extent.rank);
    TRY(copy_selection(space, source));
    space_set_offset(space, same_rank ? source->offset : NULL);
    return OK;
}

static status check_move_back(const struct space *space, const int64_t amounts[])
{
    REQUIRE(space->form != FORM_NONE, E_ARGUMENT, "an empty selection cannot be moved");
    for (unsigned d = 0; d < space->extent.rank; d++) {
        uint64_t moved, last = space->bounds[d].last == UNLIMITED ? space->bounds[d].first
                                                                  : space->bounds[d].last;
        REQUIRE(checked_add(&moved, space->bounds[d].first, -(__int128)amounts[d]) &&
                    checked_add(&moved, last, -(__int128)amounts[d]) && moved < UINT64_MAX,
                E_RANGE, "moving back by %" PRId64 " takes the selection out of dimension %u",
                amounts[d], d);
    }
    return OK;
}

status space_move_back(struct space *space, const int64_t amounts[])
{
    unsigned rank = space->extent.rank;
    TRY(space_settle(space));
    TRY(check_move_back(space, amounts));
    if (space->form == FORM_ALL)
        return OK;
    if (space->form == FORM_IRREGULAR) {
        AUTO_BANDS struct bands *moved = NULL;
        TRY(bands_move_back(&moved, space->bands, amounts));
        space_select_bands(space, moved);
        return OK;
    }
    for (unsigned d = 0; d < rank; d++) {
        uint64_t amount = (uint64_t)amounts[d];
        space->bounds[d].first -= amount;
        space->bounds[d].last -= space->bounds[d].last == UNLIMITED ? 0 : amount;
        if (space->form != FORM_POINTS)
            space->slabs[d].start -= amount;
        else
            for (uint64_t i = 0; i < space->selected; i++)
                space->points.memory[space->points.first + i * rank + d] -= amount;
    }
    return OK;
}
