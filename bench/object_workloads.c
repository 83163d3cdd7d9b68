/* Many small things. A record is a group with 4 attributes and a dataset of 1 KiB. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "workload.h"

enum { ATTRIBUTES = 4, VALUES = 128, RECORD = ATTRIBUTES + VALUES, NAME_SIZE = 4096 };

struct settings {
    hsize_t count;
    enum { GROUPS, FILES, STRINGS } kind; /* With FILES, each record has a file of its own. */
};

struct state {
    const struct settings *settings;
    hsize_t count, first, width;
    double *values;
    char **strings;
};

static double value_at(hsize_t index)
{
    return (double)(scramble(index) >> 40);
}

static char *string_at(hsize_t index)
{
    char *text;
    EXPECT(asprintf(&text, "string %llu%.*s", (unsigned long long)index,
                    (int)(scramble(index) % 26), "abcdefghijklmnopqrstuvwxyz") >= 0,
           "no memory");
    return text;
}

static void *prepare(const void *settings)
{
    struct state *state = job_allocate(1, sizeof *state);
    state->settings = settings;
    state->count = scaled(state->settings->count);
    state->first = (hsize_t)(VALUES * job_rank / job_size);
    state->width = (hsize_t)(VALUES * (job_rank + 1) / job_size) - state->first;
    if (state->settings->kind == STRINGS) {
        state->strings = job_allocate(state->count, sizeof *state->strings);
        for (hsize_t i = 0; i < state->count; i++)
            state->strings[i] = string_at(i);
        return state;
    }
    state->values = job_allocate(state->count * RECORD, sizeof *state->values);
    for (hsize_t i = 0; i < state->count * RECORD; i++)
        state->values[i] = value_at(i);
    return state;
}

/* The dataspaces that every record uses. */
struct shapes {
    hid_t scalar, share;
};

static const char *const attribute_names[ATTRIBUTES] = {"time", "step", "energy", "mass"};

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
    bool own_files = state->settings->kind == FILES;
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

static void move_strings(struct state *state, hid_t file, bool writing)
{
    hid_t type = MUST(H5Tcopy(H5T_C_S1)), space = MUST(H5Screate_simple(1, &state->count, NULL));
    MUST(H5Tset_size(type, H5T_VARIABLE));
    hid_t dataset = MUST(
        writing ? H5Dcreate2(file, "strings", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)
                : H5Dopen2(file, "strings", H5P_DEFAULT));
    MUST(writing ? H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, state->strings)
                 : H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, state->strings));
    MUST(H5Dclose(dataset));
    MUST(H5Sclose(space));
    MUST(H5Tclose(type));
}

static void write_all(void *untyped, const struct setup *setup)
{
    struct state *state = untyped;
    state->strings ? move_strings(state, setup->file, true) : move_records(state, setup, true);
}

static void read_all(void *untyped, const struct setup *setup)
{
    struct state *state = untyped;
    state->strings ? move_strings(state, setup->file, false) : move_records(state, setup, false);
}

static bool is_mine(const struct state *state, hsize_t index)
{
    return index % RECORD >= VALUES || index % RECORD - state->first < state->width;
}

static void erase(void *untyped)
{
    struct state *state = untyped;
    for (hsize_t i = 0; state->strings && i < state->count; i++) {
        free(state->strings[i]);
        state->strings[i] = NULL;
    }
    if (state->values)
        memset(state->values, -1, state->count * RECORD * sizeof *state->values);
}

static void check(const void *untyped)
{
    const struct state *state = untyped;
    for (hsize_t i = 0; state->strings && i < state->count; i++) {
        char *wanted = string_at(i);
        EXPECT(state->strings[i] && strcmp(state->strings[i], wanted) == 0, "%s is wrong", wanted);
        free(wanted);
    }
    for (hsize_t i = 0; state->values && i < state->count * RECORD; i++)
        EXPECT(!is_mine(state, i) || state->values[i] == value_at(i), "value %llu is wrong",
               (unsigned long long)i);
}

static void release(void *untyped)
{
    struct state *state = untyped;
    erase(state);
    free(state->strings);
    free(state->values);
    free(state);
}

static const struct work work = {prepare, write_all, erase, read_all, check, release};

const struct workload object_workloads[] = {
    ROW("groups", COLLECTIVE, .count = 5000),
    ROW("files", COLLECTIVE, .count = 200, .kind = FILES),
    ROW("groups-independent", INDEPENDENT, .count = 5000),
    ROW("groups-serial", SERIAL, .count = 5000),
    ROW("files-serial", SERIAL, .count = 1000, .kind = FILES),
    ROW("strings-serial", SERIAL, .count = 500000, .kind = STRINGS),
    {0},
};
