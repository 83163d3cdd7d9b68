/* A time series: each step grows a dataset by one row of 128 doubles, shared among the ranks. It is
 * read back a row at a time too. */
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "workload.h"

enum { COLUMNS = 128, CHUNK_ROWS = 64 };

struct settings {
    hsize_t steps;
    bool compressed, flushed;
};

struct state {
    const struct settings *settings;
    hsize_t steps, first, width;
    double *values;
};

static double value_at(const struct state *state, hsize_t index)
{
    hsize_t step = index / state->width, column = state->first + index % state->width;
    return (double)column + (double)step / 64 +
           (double)(scramble(step * COLUMNS + column) % 256) / 4096;
}

static void *prepare(const void *settings)
{
    struct state *state = job_allocate(1, sizeof *state);
    state->settings = settings;
    state->steps = scaled(state->settings->steps);
    state->first = share_start(COLUMNS, job_rank);
    state->width = share_start(COLUMNS, job_rank + 1) - state->first;
    state->values = job_allocate(state->steps * state->width, sizeof *state->values);
    for (hsize_t i = 0; i < state->steps * state->width; i++)
        state->values[i] = value_at(state, i);
    return state;
}

/* Closes the dataset. */
static void move_rows(struct state *state, hid_t dataset, const struct setup *setup, bool writing)
{
    hid_t in_memory = MUST(H5Screate_simple(1, &state->width, NULL)), type = H5T_NATIVE_DOUBLE;
    for (hsize_t step = 0; step < state->steps; step++) {
        double *row = state->values + step * state->width;
        if (writing)
            MUST(H5Dset_extent(dataset, (hsize_t[]){step + 1, COLUMNS}));
        hid_t in_file = MUST(H5Dget_space(dataset));
        MUST(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, (hsize_t[]){step, state->first}, NULL,
                                 (hsize_t[]){1, state->width}, NULL));
        MUST(writing ? H5Dwrite(dataset, type, in_memory, in_file, setup->transfer, row)
                     : H5Dread(dataset, type, in_memory, in_file, setup->transfer, row));
        MUST(H5Sclose(in_file));
        if (writing && state->settings->flushed)
            MUST(H5Fflush(setup->file, H5F_SCOPE_LOCAL));
    }
    MUST(H5Sclose(in_memory));
    MUST(H5Dclose(dataset));
}

static void write_series(void *untyped, const struct setup *setup)
{
    struct state *state = untyped;
    MUST(H5Pset_chunk(setup->creation, 2, (hsize_t[]){CHUNK_ROWS, COLUMNS}));
    add_filters(setup->creation, state->settings->compressed ? DEFLATE : NO_CODEC, 4);
    hid_t space =
        MUST(H5Screate_simple(2, (hsize_t[]){0, COLUMNS}, (hsize_t[]){H5S_UNLIMITED, COLUMNS}));
    hid_t dataset = MUST(H5Dcreate2(setup->file, DATASET, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT,
                                    setup->creation, H5P_DEFAULT));
    MUST(H5Sclose(space));
    move_rows(state, dataset, setup, true);
}

static void erase(void *untyped)
{
    struct state *state = untyped;
    memset(state->values, -1, state->steps * state->width * sizeof *state->values);
}

static void read_series(void *state, const struct setup *setup)
{
    move_rows(state, MUST(H5Dopen2(setup->file, DATASET, H5P_DEFAULT)), setup, false);
}

static void check(const void *untyped)
{
    const struct state *state = untyped;
    for (hsize_t i = 0; i < state->steps * state->width; i++)
        EXPECT(state->values[i] == value_at(state, i), "value %llu of this rank is %g, not %g",
               (unsigned long long)i, state->values[i], value_at(state, i));
}

static void release(void *state)
{
    free(((struct state *)state)->values);
    free(state);
}

static struct plain describe(const void *untyped)
{
    const struct state *state = untyped;
    return (struct plain){.axes = 1,
                          .shape = {COLUMNS},
                          .start = {state->first},
                          .count = {state->width},
                          .held = {state->width},
                          .variables = 1,
                          .steps = state->steps,
                          .compressed = state->settings->compressed,
                          .values = state->values,
                          .stride = state->width};
}

static const struct work work = {prepare, write_series, erase,   read_series,
                                 check,   release,      describe};

const struct workload series_workloads[] = {
    ROW("append", COLLECTIVE, .steps = 20000),
    ROW("append-deflate", COLLECTIVE, .steps = 2000, .compressed = true),
    ROW("append-flush", COLLECTIVE, .steps = 200, .flushed = true),
    ROW("append-independent", INDEPENDENT, .steps = 20000),
    ROW("append-serial", SERIAL, .steps = 20000),
    ROW("append-deflate-serial", SERIAL, .steps = 20000, .compressed = true),
    ROW("append-flush-serial", SERIAL, .steps = 5000, .flushed = true),
    {0},
};
