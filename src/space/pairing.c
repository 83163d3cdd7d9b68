#include "space/pairing.h"

#include <inttypes.h>

#include "base/checked.h"
#include "space/internal.h"
#include "space/sequences.h"

/* A hyperslab keeps its elements when the extent changes, and has no offset unless it had one. */
static void pin_all(struct space *space)
{
    if (space->form != FORM_ALL || space->extent.rank == 0)
        return;
    space_set_offset(space, NULL);
    space->form = space->selected > 0 ? FORM_REGULAR : FORM_NONE;
}

status space_widen_extent(struct space *space, const struct extent *least)
{
    struct extent extent = *least;
    for (unsigned d = 0; d < extent.rank; d++) {
        if (space->form != FORM_ALL && space->form != FORM_NONE)
            extent.dims[d] = max_u64(extent.dims[d], space->bounds[d].last + 1);
        extent.max_dims[d] = extent.dims[d];
    }
    return space_set_extent(space, &extent);
}

status spaces_keep_within(struct space **first, struct space **second, const struct extent *extent)
{
    if (memcmp((*first)->extent.dims, extent->dims, extent->rank * sizeof *extent->dims) != 0) {
        AUTO_SPACE struct space *inside = NULL;
        struct space *kept;
        TRY(space_create(&inside, extent));
        pin_all(inside);
        TRY(space_project(&kept, *first, *second, inside));
        space_free(*second);
        *second = kept;
        TRY(space_select_hyperslab(*first, H5S_SELECT_AND, inside->slabs));
    }
    return space_set_extent(*first, extent);
}

struct pair {
    uint64_t repeat; /* How many earlier points are at the same place. */
    uint64_t in_file, index, in_memory;
};

typedef VECTOR(struct pair) pair_list;

static int compare_pairs(const void *first, const void *second)
{
    const struct pair *a = first, *b = second;
    if (a->repeat != b->repeat)
        return compare_u64(a->repeat, b->repeat);
    return a->in_file != b->in_file ? compare_u64(a->in_file, b->in_file)
                                    : compare_u64(a->index, b->index);
}

/* Sorts the points into rounds, each of which has a place at most once. */
static status list_pairs(pair_list *out, const struct space *file, const struct space *memory)
{
    CLEANUP(sequence_walk_end) struct sequence_walk from = {0}, to = {0};
    TRY(sequence_walk_begin(&from, file));
    TRY(sequence_walk_begin(&to, memory));
    for (uint64_t i = 0; i < file->selected; i++) {
        TRY(VECTOR_PUSH(
            out, (struct pair){0, sequence_peek(&from).offset, i, sequence_peek(&to).offset}));
        sequence_take(&from, 1);
        sequence_take(&to, 1);
    }
    VECTOR_SORT(out, compare_pairs);
    for (size_t i = 1; i < out->count; i++)
        if (out->items[i].in_file == out->items[i - 1].in_file)
            out->items[i].repeat = out->items[i - 1].repeat + 1;
    VECTOR_SORT(out, compare_pairs);
    return OK;
}

static status visit_points(const struct space *file, const struct space *memory,
                           pair_visitor *visit, void *context)
{
    AUTO_FREE pair_list pairs = {0};
    AUTO_SPACE struct space *in_file = NULL, *in_memory = NULL;
    uint64_t size = extent_count(&memory->extent);
    TRY(list_pairs(&pairs, file, memory));
    TRY(space_copy(&in_file, file));
    TRY(space_create(&in_memory, &(struct extent){H5S_SIMPLE, 1, {size}, {size}}));
    H5S_seloper_t op = H5S_SELECT_SET;
    VECTOR_EACH (pair, &pairs) {
        const uint64_t *point = space_points(file) + pair->index * file->extent.rank;
        TRY(space_select_points(in_file, op, 1, point));
        TRY(space_select_points(in_memory, op, 1, &pair->in_memory));
        op = H5S_SELECT_APPEND;
        if (pair + 1 == pairs.items + pairs.count || pair[1].repeat != pair->repeat) {
            TRY(visit(in_file, in_memory, 0, context));
            op = H5S_SELECT_SET;
        }
    }
    return OK;
}

/* Packed elements in the shape of a selection, if it has one. */
static status create_packed(struct space **out, const struct space *file)
{
    struct extent extent = {H5S_SIMPLE, 1, {file->selected}, {file->selected}};
    for (unsigned d = 0; file->form == FORM_REGULAR && d < file->extent.rank; d++) {
        extent.rank = d + 1;
        extent.dims[d] = extent.max_dims[d] = file->slabs[d].count * file->slabs[d].block;
    }
    return space_create(out, &extent);
}

/* Whether a selection is one unbroken sequence, and if so where that starts. */
static status find_packed(bool *is_packed, uint64_t *start, const struct space *memory)
{
    CLEANUP(sequence_walk_end) struct sequence_walk walk = {0};
    TRY_IN(sequence_walk_begin(&walk, memory), "memory selection");
    struct sequence first = sequence_peek(&walk);
    *is_packed = first.length == memory->selected;
    *start = *is_packed ? first.offset : 0;
    return OK;
}

status spaces_pair_in_order(const struct space *file, const struct space *memory,
                            const struct extent *extent, pair_visitor *visit, void *context)
{
    AUTO_SPACE struct space *own = NULL, *packed = NULL;
    TRY(file ? space_copy(&own, file) : space_create(&own, extent));
    REQUIRE(!memory || space_selected(memory) == own->selected, E_ARGUMENT,
            "the selections have different numbers of elements: %" PRIu64 " in memory and %" PRIu64
            " in the file",
            space_selected(memory), own->selected);
    if (own->selected == 0)
        return OK;
    pin_all(own);
    TRY_IN(space_check_within(own, extent), "file selection");
    TRY(space_set_extent(own, extent));
    if (own->form == FORM_POINTS && memory)
        return visit_points(own, memory, visit, context);
    bool is_packed = true;
    uint64_t skipped = 0;
    if (memory)
        TRY(find_packed(&is_packed, &skipped, memory));
    if (is_packed)
        TRY(create_packed(&packed, own));
    return own->form == FORM_POINTS ? visit_points(own, packed, visit, context)
                                    : visit(own, is_packed ? packed : memory, skipped, context);
}
