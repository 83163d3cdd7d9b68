/* The dataspaces and the buffer's layout for a random selection. */
#include <stdlib.h>
#include <string.h>

#include "random_model.h"

/* Selects in `space` the same pattern as in the file, with `shift` added to each coordinate. If
 * `positions` is not NULL, it gets the place of each cell in a buffer of that shape. */
static void select_shifted(hid_t space, const struct model *model,
                           const struct selection *selection, const hsize_t shift[],
                           size_t positions[])
{
    size_t axes = (size_t)model->axes;
    hsize_t shape[MOST_AXES], *points = job_allocate(selection->count * axes, sizeof *points);
    MUST(H5Sget_simple_extent_dims(space, shape, NULL));
    for (size_t i = 0; i < selection->count; i++) {
        hsize_t *at = points + i * axes;
        cell_coordinates(at, model->axes, model->shape, selection->cells[i]);
        for (size_t axis = 0; axis < axes; axis++)
            at[axis] += shift[axis];
        if (positions)
            positions[i] = cell_at(model->axes, shape, at);
    }
    if (selection->kind == SELECT_POINTS)
        MUST(H5Sselect_elements(space, H5S_SELECT_SET, selection->count, points));
    for (size_t s = 0; selection->kind != SELECT_POINTS && s < selection->slab_count; s++) {
        struct slab slab = selection->slabs[s];
        for (size_t axis = 0; axis < axes; axis++)
            slab.start[axis] += shift[axis];
        MUST(H5Sselect_hyperslab(space, s ? H5S_SELECT_OR : H5S_SELECT_SET, slab.start, slab.stride,
                                 slab.count, slab.block));
    }
    free(points);
}

static void lay_out_with_ghosts(struct spaces *spaces, const struct model *model,
                                const struct selection *selection)
{
    hsize_t held[MOST_AXES] = {0}, shift[MOST_AXES] = {0};
    for (int axis = 0; axis < model->axes; axis++) {
        hsize_t ghosts = 1 + (hsize_t)axis % 2;
        held[axis] = selection->extent[axis] + 2 * ghosts;
        shift[axis] = ghosts - selection->corner[axis]; /* Wraps round, and back when added. */
    }
    spaces->buffer_count = cell_count(model->axes, held);
    spaces->in_memory = MUST(H5Screate_simple(model->axes, held, NULL));
    select_shifted(spaces->in_memory, model, selection, shift, spaces->positions);
}

static void lay_out_in_a_row(struct spaces *spaces, enum layout layout, hsize_t count)
{
    hsize_t stride = layout == EVERY_THIRD ? 3 : 1, start = stride / 2, length = count * stride;
    bool backwards = layout == BACKWARDS && count <= MOST_POINTS;
    hsize_t *points = job_allocate(count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        spaces->positions[i] = points[i] = backwards ? count - 1 - i : start + i * stride;
    spaces->buffer_count = length;
    spaces->in_memory = MUST(H5Screate_simple(1, &length, NULL));
    if (backwards)
        MUST(H5Sselect_elements(spaces->in_memory, H5S_SELECT_SET, count, points));
    else if (layout != PACKED)
        MUST(H5Sselect_hyperslab(spaces->in_memory, H5S_SELECT_SET, &start, &stride, &count, NULL));
    free(points);
}

static struct spaces empty_spaces(const struct model *model, enum selection_kind kind)
{
    struct spaces spaces = {0};
    spaces.in_file = MUST(kind == SELECT_NULL ? H5Screate(H5S_NULL) : H5Dget_space(model->dataset));
    if (kind == SELECT_NONE)
        MUST(H5Sselect_none(spaces.in_file));
    spaces.in_memory = MUST(H5Scopy(spaces.in_file));
    return spaces;
}

struct spaces spaces_create(const struct model *model, const struct selection *selection)
{
    if (selection->count == 0)
        return empty_spaces(model, selection->kind);
    struct spaces spaces = {.in_file = H5S_ALL, .in_memory = H5S_ALL};
    spaces.positions = job_allocate(selection->count, sizeof *spaces.positions);
    if (selection->kind != SELECT_ALL) {
        spaces.in_file = MUST(H5Dget_space(model->dataset));
        select_shifted(spaces.in_file, model, selection, (hsize_t[MOST_AXES]){0}, NULL);
    }
    if (selection->layout == LIKE_FILE) {
        spaces.buffer_count = cell_count(model->axes, model->shape);
        memcpy(spaces.positions, selection->cells, selection->count * sizeof *spaces.positions);
    } else if (selection->layout == GHOST_CELLS) {
        lay_out_with_ghosts(&spaces, model, selection);
    } else {
        lay_out_in_a_row(&spaces, selection->layout, selection->count);
    }
    return spaces;
}

void spaces_free(struct spaces *spaces)
{
    if (spaces->in_file != H5S_ALL)
        MUST(H5Sclose(spaces->in_file));
    if (spaces->in_memory != H5S_ALL)
        MUST(H5Sclose(spaces->in_memory));
    free(spaces->positions);
}
