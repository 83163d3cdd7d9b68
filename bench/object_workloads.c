/* Many small things. A record is a group with 4 attributes and a dataset of 1 KiB. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "workload.h"

enum { VALUES = 128, RECORD = ATTRIBUTES + VALUES, NAME_SIZE = 4096 };

struct settings {
    hsize_t count;
    bool own_files; /* One for each record. */
};

struct state {
    const struct settings *settings;
    hsize_t count, first, width;
    double *values;
};

static double value_at(hsize_t index)
{
    return (double)(scramble(index) >> 40);
}

static void *prepare(const void *settings)
{
    struct state *state = job_allocate(1, sizeof *state);
    state->settings = settings;
    state->count = scaled(state->settings->count);
    state->first = share_start(VALUES, job_rank);
    state->width = share_start(VALUES, job_rank + 1) - state->first;
    state->values = job_allocate(state->count * RECORD, sizeof *state->values);
    for (hsize_t i = 0; i < state->count * RECORD; i++)
        state->values[i] = value_at(i);
    return state;
}

/* The dataspaces that every record uses. */
struct shapes {
    hid_t scalar, share;
};

static void write_record(hid_t file, const char *name, const double *record,
                         const struct setup *setup, struct shapes shapes)
{
    hid_t type = H5T_NATIVE_DOUBLE;
    hid_t group = MUST(H5Gcreate2(file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    for (int i = 0; i < ATTRIBUTES; i++) {
        hid_t attribute = MUST(
            H5Acreate2(group, attribute_names[i], type, shapes.scalar, H5P_DEFAULT, H5P_DEFAULT));
        MUST(H5Awrite(attribute, type, &record[VALUES + i]));
        MUST(H5Aclose(attribute));
    }
    hid_t dataset = MUST(
        H5Dcreate2(group, "values", type, shapes.share, H5P_DEFAULT, setup->creation, H5P_DEFAULT));
    MUST(H5Dwrite(dataset, type, shapes.share, shapes.share, setup->transfer, record));
    MUST(H5Dclose(dataset));
    MUST(H5Gclose(group));
}

static void read_record(hid_t file, const char *name, double *record, const struct setup *setup,
                        struct shapes shapes)
{
    hid_t type = H5T_NATIVE_DOUBLE;
    hid_t group = MUST(H5Gopen2(file, name, H5P_DEFAULT));
    for (int i = 0; i < ATTRIBUTES; i++) {
        hid_t attribute = MUST(H5Aopen(group, attribute_names[i], H5P_DEFAULT));
        MUST(H5Aread(attribute, type, &record[VALUES + i]));
        MUST(H5Aclose(attribute));
    }
    hid_t dataset = MUST(H5Dopen2(group, "values", H5P_DEFAULT));
    MUST(H5Dread(dataset, type, shapes.share, shapes.share, setup->transfer, record));
    MUST(H5Dclose(dataset));
    MUST(H5Gclose(group));
}

static hid_t open_own_file(const struct setup *setup, const char *record, bool writing)
{
    char path[NAME_SIZE];
    EXPECT(snprintf(path, sizeof path, "%s.%s", setup->path, record) < NAME_SIZE, "a long path");
    return MUST(writing ? H5Fcreate(path, H5F_ACC_EXCL, H5P_DEFAULT, setup->access)
                        : H5Fopen(path, H5F_ACC_RDONLY, setup->access));
}

static void move_records(struct state *state, const struct setup *setup, bool writing)
{
    struct shapes shapes = {MUST(H5Screate(H5S_SCALAR)),
                            MUST(H5Screate_simple(1, (hsize_t[]){VALUES}, NULL))};
    MUST(H5Sselect_hyperslab(shapes.share, H5S_SELECT_SET, &state->first, NULL, &state->width,
                             NULL));
    bool own_files = state->settings->own_files;
    for (hsize_t i = 0; i < state->count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "record%06llu", (unsigned long long)i);
        hid_t file = own_files ? open_own_file(setup, name, writing) : setup->file;
        if (writing)
            write_record(file, name, state->values + i * RECORD, setup, shapes);
        else
            read_record(file, name, state->values + i * RECORD, setup, shapes);
        if (own_files)
            MUST(H5Fclose(file));
    }
    MUST(H5Sclose(shapes.scalar));
    MUST(H5Sclose(shapes.share));
}

static void write_all(void *state, const struct setup *setup)
{
    move_records(state, setup, true);
}

static void read_all(void *state, const struct setup *setup)
{
    move_records(state, setup, false);
}

static bool is_mine(const struct state *state, hsize_t index)
{
    return index % RECORD >= VALUES || index % RECORD - state->first < state->width;
}

static void erase(void *untyped)
{
    struct state *state = untyped;
    memset(state->values, -1, state->count * RECORD * sizeof *state->values);
}

static void check(const void *untyped)
{
    const struct state *state = untyped;
    for (hsize_t i = 0; i < state->count * RECORD; i++)
        EXPECT(!is_mine(state, i) || state->values[i] == value_at(i), "value %llu is wrong",
               (unsigned long long)i);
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
                          .shape = {VALUES},
                          .start = {state->first},
                          .count = {state->width},
                          .held = {state->width},
                          .variables = state->count,
                          .values = state->values + state->first,
                          .attributes = state->values + VALUES,
                          .stride = RECORD};
}

static const struct work work = {prepare, write_all, erase, read_all, check, release, describe};

const struct workload object_workloads[] = {
    ROW("groups", COLLECTIVE, .count = 5000),
    ROW("files", COLLECTIVE, .count = 200, .own_files = true),
    ROW("groups-independent", INDEPENDENT, .count = 5000),
    ROW("groups-serial", SERIAL, .count = 5000),
    ROW("files-serial", SERIAL, .count = 1000, .own_files = true),
    {0},
};
