/* One snapshot of a 320^3 float field (125 MiB) with ghost cells. */
#include <stdlib.h>

#include "field.h"
#include "job.h"
#include "workload.h"

enum { SIDE = 320, FASTEST_AXIS = 2 };

struct settings {
    hsize_t chunk[FIELD_AXES]; /* Zeros for a contiguous dataset. */
    enum codec codec;
    unsigned level;
    int cut_axis;
};

struct state {
    const struct settings *settings;
    struct field field;
};

static void *prepare(const void *settings)
{
    struct state *state = job_allocate(1, sizeof *state);
    state->settings = settings;
    state->field = field_create((hsize_t[]){scaled(SIDE), SIDE, SIDE}, state->settings->cut_axis);
    field_compute(&state->field, 0);
    return state;
}

static void write_field(void *untyped, const struct setup *setup)
{
    const struct state *state = untyped;
    if (state->settings->chunk[0] > 0)
        set_chunk(setup->creation, FIELD_AXES, state->settings->chunk, state->field.shape);
    add_filters(setup->creation, state->settings->codec, state->settings->level);
    field_write(&state->field, setup->file, DATASET, setup->creation, setup->transfer);
}

static void erase(void *state)
{
    field_erase(&((struct state *)state)->field);
}

static void read_field(void *state, const struct setup *setup)
{
    field_read(&((struct state *)state)->field, setup->file, DATASET, setup->transfer);
}

static void check(const void *state)
{
    field_check(&((const struct state *)state)->field, 0);
}

static void release(void *state)
{
    field_free(&((struct state *)state)->field);
    free(state);
}

static struct plain describe(const void *untyped)
{
    const struct state *state = untyped;
    const struct field *field = &state->field;
    struct plain plain = {.axes = FIELD_AXES, .variables = 1, .floats = true};
    plain.compressed = state->settings->codec != NO_CODEC;
    plain.values = field->cells;
    for (int axis = 0; axis < FIELD_AXES; axis++) {
        plain.shape[axis] = field->shape[axis];
        plain.start[axis] = field->start[axis];
        plain.count[axis] = field->count[axis];
        plain.held[axis] = field->held[axis];
        plain.skipped[axis] = FIELD_GHOSTS;
    }
    return plain;
}

static const struct work work = {prepare, write_field, erase, read_field, check, release, describe};

#define CUBES(side) .chunk = {side, side, side}
#define PLANES      .chunk = {1, SIDE, SIDE}
#define PENCILS     .chunk = {SIDE, 8, 8}

const struct workload field_workloads[] = {
    ROW("deflate-1", COLLECTIVE, CUBES(64), .codec = DEFLATE, .level = 1),
    ROW("deflate-4", COLLECTIVE, CUBES(64), .codec = DEFLATE, .level = 4),
    ROW("deflate-6", COLLECTIVE, CUBES(64), .codec = DEFLATE, .level = 6),
    ROW("blosc-lz4", COLLECTIVE, CUBES(64), .codec = BLOSC_WITH_LZ4, .level = 5),
    ROW("blosc-default", COLLECTIVE, CUBES(64), .codec = BLOSC_DEFAULT),
    ROW("blosc-small-chunks", COLLECTIVE, CUBES(8), .codec = BLOSC_WITH_LZ4, .level = 5),
    ROW("zstd-3", COLLECTIVE, CUBES(64), .codec = ZSTD, .level = 3),
    ROW("unfiltered-chunks", COLLECTIVE, CUBES(32), .cut_axis = FASTEST_AXIS),
    ROW("contiguous", COLLECTIVE, .cut_axis = FASTEST_AXIS),
    ROW("deflate-planes", COLLECTIVE, PLANES, .codec = DEFLATE, .level = 4),
    ROW("deflate-pencils", COLLECTIVE, PENCILS, .codec = DEFLATE, .level = 4),
    ROW("unfiltered-planes", COLLECTIVE, PLANES),
    ROW("unfiltered-pencils", COLLECTIVE, PENCILS),
    ROW("chunks-independent", INDEPENDENT, CUBES(32), .cut_axis = FASTEST_AXIS),
    ROW("contiguous-independent", INDEPENDENT, .cut_axis = FASTEST_AXIS),
    ROW("deflate-4-serial", SERIAL, CUBES(64), .codec = DEFLATE, .level = 4),
    ROW("blosc-lz4-serial", SERIAL, CUBES(64), .codec = BLOSC_WITH_LZ4, .level = 5),
    ROW("chunks-serial", SERIAL, CUBES(32)),
    ROW("contiguous-serial", SERIAL, .codec = NO_CODEC),
    {0},
};
