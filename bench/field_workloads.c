/* One snapshot of a 320^3 float field (125 MiB) with ghost cells. */
#include <stdlib.h>

#include "field.h"
#include "job.h"
#include "workload.h"

enum { SIDE = 320, FASTEST_AXIS = 2 };

struct settings {
    hsize_t chunk_side; /* Zero for a contiguous dataset. */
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
    hsize_t side = state->settings->chunk_side;
    const hsize_t chunk[] = {side, side, side};
    if (side > 0)
        MUST(H5Pset_chunk(setup->creation, FIELD_AXES, chunk));
    add_filters(setup->creation, state->settings->codec, state->settings->level);
    field_write(&state->field, setup->file, "field", setup->creation, setup->transfer);
}

static void erase(void *state)
{
    field_erase(&((struct state *)state)->field);
}

static void read_field(void *state, const struct setup *setup)
{
    field_read(&((struct state *)state)->field, setup->file, "field", setup->transfer);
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

static const struct work work = {prepare, write_field, erase, read_field, check, release};

const struct workload field_workloads[] = {
    ROW("deflate-1", COLLECTIVE, .chunk_side = 64, .codec = DEFLATE, .level = 1),
    ROW("deflate-4", COLLECTIVE, .chunk_side = 64, .codec = DEFLATE, .level = 4),
    ROW("deflate-6", COLLECTIVE, .chunk_side = 64, .codec = DEFLATE, .level = 6),
    ROW("blosc-lz4", COLLECTIVE, .chunk_side = 64, .codec = BLOSC_LZ4, .level = 5),
    ROW("blosc-default", COLLECTIVE, .chunk_side = 64, .codec = BLOSC_DEFAULT),
    ROW("blosc-small-chunks", COLLECTIVE, .chunk_side = 8, .codec = BLOSC_LZ4, .level = 5),
    ROW("zstd-3", COLLECTIVE, .chunk_side = 64, .codec = ZSTD, .level = 3),
    ROW("unfiltered-chunks", COLLECTIVE, .chunk_side = 32, .cut_axis = FASTEST_AXIS),
    ROW("contiguous", COLLECTIVE, .cut_axis = FASTEST_AXIS),
    ROW("chunks-independent", INDEPENDENT, .chunk_side = 32, .cut_axis = FASTEST_AXIS),
    ROW("contiguous-independent", INDEPENDENT, .cut_axis = FASTEST_AXIS),
    ROW("deflate-4-serial", SERIAL, .chunk_side = 64, .codec = DEFLATE, .level = 4),
    ROW("blosc-lz4-serial", SERIAL, .chunk_side = 64, .codec = BLOSC_LZ4, .level = 5),
    ROW("chunks-serial", SERIAL, .chunk_side = 32),
    ROW("contiguous-serial", SERIAL, .chunk_side = 0),
    {0},
};
