/* One snapshot of a 320^3 float field (125 MiB) with ghost cells. */
#include <stdlib.h>

#include "field.h"
#include "job.h"
#include "workload.h"

enum { SIDE = 320, FASTEST_AXIS = 2, BLOSC_FILTER = 32001, ZSTD_FILTER = 32015 };
enum codec { NO_CODEC, DEFLATE, BLOSC_DEFAULT, BLOSC_LZ4, ZSTD };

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
    state->field = field_create((hsize_t[]){SIDE, SIDE, SIDE}, state->settings->cut_axis);
    field_compute(&state->field, 0);
    return state;
}

static void add_filters(hid_t creation, enum codec codec, unsigned level)
{
    /* The filter fills in the first four; then come the level, byte shuffling and the codec. */
    const unsigned blosc_lz4[] = {0, 0, 0, 0, level, 1, 1};
    if (codec == DEFLATE || codec == ZSTD)
        MUST(H5Pset_shuffle(creation));
    if (codec == DEFLATE)
        MUST(H5Pset_deflate(creation, level));
    if (codec == ZSTD)
        MUST(H5Pset_filter(creation, ZSTD_FILTER, H5Z_FLAG_MANDATORY, 1, &level));
    if (codec == BLOSC_DEFAULT || codec == BLOSC_LZ4) {
        /* Blosc must be optional, since it declines chunks that it cannot shrink. */
        EXPECT(MUST(H5Zfilter_avail(BLOSC_FILTER)), "the Blosc filter is missing");
        MUST(H5Pset_filter(creation, BLOSC_FILTER, H5Z_FLAG_OPTIONAL,
                           codec == BLOSC_LZ4 ? sizeof blosc_lz4 / sizeof *blosc_lz4 : 0,
                           blosc_lz4));
    }
}

static void write_field(void *untyped, hid_t file, hid_t creation)
{
    const struct state *state = untyped;
    hsize_t side = state->settings->chunk_side;
    const hsize_t chunk[] = {side, side, side};
    if (side > 0)
        MUST(H5Pset_chunk(creation, FIELD_AXES, chunk));
    add_filters(creation, state->settings->codec, state->settings->level);
    field_write(&state->field, file, "field", creation);
}

static void erase(void *state)
{
    field_erase(&((struct state *)state)->field);
}

static void read_field(void *state, hid_t file)
{
    field_read(&((struct state *)state)->field, file, "field");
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

static const struct work snapshot = {prepare, write_field, erase, read_field, check, release};

#define ROW(name, ...)                            \
    {                                             \
        name, &snapshot, &(const struct settings) \
        {                                         \
            __VA_ARGS__                           \
        }                                         \
    }

const struct workload field_workloads[] = {
    ROW("deflate-1", .chunk_side = 64, .codec = DEFLATE, .level = 1),
    ROW("deflate-4", .chunk_side = 64, .codec = DEFLATE, .level = 4),
    ROW("deflate-6", .chunk_side = 64, .codec = DEFLATE, .level = 6),
    ROW("blosc-lz4", .chunk_side = 64, .codec = BLOSC_LZ4, .level = 5),
    ROW("blosc-default", .chunk_side = 64, .codec = BLOSC_DEFAULT),
    ROW("blosc-small-chunks", .chunk_side = 8, .codec = BLOSC_LZ4, .level = 5),
    ROW("zstd-3", .chunk_side = 64, .codec = ZSTD, .level = 3),
    ROW("unfiltered-chunks", .chunk_side = 32, .cut_axis = FASTEST_AXIS),
    ROW("contiguous", .cut_axis = FASTEST_AXIS),
    {0},
};
