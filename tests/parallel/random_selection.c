/* Random selections. The cells of each are worked out here, without the library's help. */
#include <stdlib.h>
#include <string.h>

#include "random_model.h"

/* How the ranks share the dataset. Where they overlap, they write the same values. */
enum sharing { SIDE_BY_SIDE, INTERLEAVED, OVERLAPPING };

static struct slab whole_box(const struct selection *selection, int axes)
{
    struct slab slab = {0};
    for (int axis = 0; axis < axes; axis++) {
        slab.start[axis] = selection->corner[axis];
        slab.count[axis] = selection->extent[axis];
        slab.stride[axis] = slab.block[axis] = 1;
    }
    return slab;
}

static struct slab draw_slab(const struct selection *selection, int axes, bool strided)
{
    struct slab slab = whole_box(selection, axes);
    for (int axis = 0; axis < axes; axis++) {
        if (one_in(3))
            continue;
        hsize_t skipped = draw(selection->extent[axis]);
        hsize_t length = draw_between(1, selection->extent[axis] - skipped);
        slab.start[axis] += skipped;
        if (strided) {
            slab.block[axis] = draw_between(1, length < 5 ? length : 5);
            slab.stride[axis] = slab.block[axis] + draw(5);
        }
        slab.count[axis] = 1 + (length - slab.block[axis]) / slab.stride[axis];
    }
    return slab;
}

static bool slab_holds(const struct slab *slab, int axes, const hsize_t at[])
{
    for (int axis = 0; axis < axes; axis++) {
        hsize_t past = at[axis] - slab->start[axis];
        if (at[axis] < slab->start[axis] || past / slab->stride[axis] >= slab->count[axis] ||
            past % slab->stride[axis] >= slab->block[axis])
            return false;
    }
    return true;
}

static void list_cells(struct selection *selection, const struct model *model)
{
    size_t in_box = cell_count(model->axes, selection->extent);
    selection->cells = job_allocate(in_box, sizeof *selection->cells);
    for (size_t i = 0; i < in_box; i++) {
        hsize_t at[MOST_AXES];
        cell_coordinates(at, model->axes, selection->extent, i);
        for (int axis = 0; axis < model->axes; axis++)
            at[axis] += selection->corner[axis];
        bool selected = false;
        for (size_t s = 0; s < selection->slab_count && !selected; s++)
            selected = slab_holds(&selection->slabs[s], model->axes, at);
        if (selected)
            selection->cells[selection->count++] = cell_at(model->axes, model->shape, at);
    }
}

/* Keeps some of the cells, in a random order. */
static void thin_to_points(struct selection *selection)
{
    size_t kept = draw_between(1, selection->count < MOST_POINTS ? selection->count : MOST_POINTS);
    for (size_t i = 0; i < kept; i++) {
        size_t other = draw_between(i, selection->count - 1), cell = selection->cells[other];
        selection->cells[other] = selection->cells[i];
        selection->cells[i] = cell;
    }
    selection->count = kept;
    selection->kind = SELECT_POINTS;
}

static void draw_within_box(struct selection *selection, const struct model *model)
{
    enum { WHOLE, ALSO_WHOLE, BOX, STRIDED, UNION, POINTS, STYLES } style = draw(STYLES);
    selection->slab_count = style == UNION ? draw_between(2, MOST_SLABS) : 1;
    for (size_t s = 0; s < selection->slab_count; s++) {
        bool strided = style == STRIDED || (style == UNION && one_in(3));
        selection->slabs[s] = style <= ALSO_WHOLE || style == POINTS
                                  ? whole_box(selection, model->axes)
                                  : draw_slab(selection, model->axes, strided);
    }
    list_cells(selection, model);
    if (style == POINTS)
        thin_to_points(selection);
    else if (selection->count == cell_count(model->axes, model->shape) && one_in(2))
        selection->kind = SELECT_ALL;
}

static void note_selection(const struct selection *selection, int axes, int rank)
{
    static const char *const kinds[] = {"none", "null", "all", "slabs", "points"};
    static const char *const layouts[] = {"packed", "ghost cells", "every third", "H5S_ALL",
                                          "backwards"};
    history("  rank %d: %s, %zu cells, in memory %s", rank, kinds[selection->kind],
            selection->count, layouts[selection->layout]);
    for (size_t s = 0; selection->kind == SELECT_SLABS && s < selection->slab_count; s++) {
        history_vector("| start", axes, selection->slabs[s].start);
        history_vector("stride", axes, selection->slabs[s].stride);
        history_vector("count", axes, selection->slabs[s].count);
        history_vector("block", axes, selection->slabs[s].block);
    }
    history("\n");
}

struct selection *selections_draw(const struct model *model, int ranks)
{
    struct selection *selections = job_allocate((size_t)ranks, sizeof *selections);
    enum sharing sharing = one_in(6) ? INTERLEAVED : one_in(5) ? OVERLAPPING : SIDE_BY_SIDE;
    size_t cut_axis = draw((hsize_t)model->axes);
    hsize_t length = model->shape[cut_axis], cut = 0, team = (hsize_t)ranks, turn = draw(team);
    bool some_idle = one_in(2);

    for (hsize_t i = 0; i < team; i++) {
        struct selection *selection = &selections[(i + turn) % team];
        *selection = (struct selection){.kind = SELECT_SLABS, .layout = draw(LAYOUTS)};
        memcpy(selection->extent, model->shape, sizeof selection->extent);
        if (sharing != OVERLAPPING) {
            hsize_t left = length - cut;
            hsize_t share = i + 1 == team ? left : draw(1 + 2 * left / (team - i));
            selection->corner[cut_axis] = cut;
            selection->extent[cut_axis] = sharing == INTERLEAVED ? left : share;
            cut += sharing == INTERLEAVED ? left > 0 : share;
        }
        if (cell_count(model->axes, selection->extent) == 0 || (some_idle && one_in(3))) {
            selection->kind = one_in(2) ? SELECT_NONE : SELECT_NULL;
        } else if (sharing == INTERLEAVED) {
            struct slab *slab = &selection->slabs[selection->slab_count++];
            *slab = whole_box(selection, model->axes);
            slab->stride[cut_axis] = team;
            slab->count[cut_axis] = (selection->extent[cut_axis] + team - 1) / team;
            list_cells(selection, model);
        } else {
            draw_within_box(selection, model);
        }
    }
    for (int rank = 0; rank < ranks; rank++)
        note_selection(&selections[rank], model->axes, rank);
    return selections;
}
