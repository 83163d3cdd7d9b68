/* Selections that are lists of points. */
#include "space/internal.h"

#include "base/checked.h"

/* Points are copied in batches, so that their bounds are found while they are in the cache. */
enum { BATCH_POINTS = 512 };

const uint64_t *space_points(const struct space *space)
{
    return space->form == FORM_POINTS ? space->points.memory + space->points.first : NULL;
}

static void copy_in(struct space *space, uint64_t *to, const uint64_t *from, size_t count)
{
    size_t rank = space->extent.rank;
    for (size_t done = 0; done < count; done += BATCH_POINTS) {
        size_t size = min_u64(BATCH_POINTS, count - done) * rank;
        const uint64_t *batch = memcpy(to + done * rank, from + done * rank, size * sizeof *to);
        for (size_t d = 0; d < rank; d++) {
            struct bound bound = space->bounds[d];
            for (size_t i = d; i < size; i += rank)
                bound =
                    (struct bound){min_u64(bound.first, batch[i]), max_u64(bound.last, batch[i])};
            space->bounds[d] = bound;
        }
    }
    space->selected += count;
}

/* Leaves spare room at both ends, so that any mix of appending and prepending takes linear time. */
static status make_room(struct point_list *list, size_t used, size_t before, size_t after)
{
    if (before <= list->first && after <= list->capacity - list->first - used)
        return OK;
    size_t capacity = before + 2 * used + after;
    uint64_t *memory = reallocarray(NULL, capacity, sizeof *memory);
    REQUIRE_MEMORY(memory);
    size_t first = before + used / 2;
    memcpy(memory + first, list->memory + list->first, used * sizeof *memory);
    free(list->memory);
    *list = (struct point_list){memory, first, capacity};
    return OK;
}

static status start_list(struct space *space, size_t size)
{
    uint64_t *memory = about_to_fill(malloc(size * sizeof *memory), size * sizeof *memory);
    REQUIRE_MEMORY(memory);
    space_select_none(space);
    space->form = FORM_POINTS;
    space->points = (struct point_list){memory, 0, size};
    for (unsigned d = 0; d < space->extent.rank; d++)
        space->bounds[d] = (struct bound){UINT64_MAX, 0};
    return OK;
}

status space_select_points(struct space *space, H5S_seloper_t op, size_t count,
                           const uint64_t coordinates[])
{
    TRY(space_check_simple(space, "a point selection"));
    REQUIRE(count > 0 && coordinates, E_ARGUMENT, "no points were given");
    REQUIRE(op == H5S_SELECT_SET || op == H5S_SELECT_APPEND || op == H5S_SELECT_PREPEND, E_ARGUMENT,
            "points can be set, appended or prepended, but the operator is %d", op);
    size_t size;
    REQUIRE(checked_mul(&size, count, space->extent.rank) && size <= SIZE_MAX / sizeof(uint64_t),
            E_LIMIT, "%zu points are more than memory can hold", count);
    struct point_list *list = &space->points;
    size_t used = space->selected * space->extent.rank;
    size_t position = 0;
    if (op == H5S_SELECT_SET || space->form != FORM_POINTS) {
        TRY(start_list(space, size));
    } else if (op == H5S_SELECT_APPEND) {
        TRY(make_room(list, used, 0, size));
        position = list->first + used;
    } else {
        TRY(make_room(list, used, size, 0));
        position = list->first -= size;
    }
    copy_in(space, list->memory + position, coordinates, count);
    return OK;
}
