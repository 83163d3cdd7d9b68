/* Variable-length strings. Stock cannot write them in parallel, so one rank writes them all; each
 * rank reads a share. The reads are independent, since stock hangs on collective ones. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "workload.h"

struct settings {
    hsize_t count;
};

struct state {
    hsize_t total, first, count;
    char **written; /* All of them. */
    char **found;   /* This rank's share. */
};

static void *prepare(const void *settings)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz";
    struct state *state = job_allocate(1, sizeof *state);
    state->total = scaled(((const struct settings *)settings)->count);
    state->first = share_start(state->total, job_rank);
    state->count = share_start(state->total, job_rank + 1) - state->first;
    state->written = job_allocate(state->total, sizeof *state->written);
    state->found = job_allocate(state->count, sizeof *state->found);
    for (hsize_t i = 0; i < state->total; i++)
        EXPECT(asprintf(&state->written[i], "string %llu%.*s", (unsigned long long)i,
                        (int)(scramble(i) % strlen(letters)), letters) >= 0,
               "no memory");
    return state;
}

static hid_t string_type(void)
{
    hid_t type = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(type, H5T_VARIABLE));
    return type;
}

static void write_strings(void *untyped, const struct setup *setup)
{
    const struct state *state = untyped;
    hid_t type = string_type(), space = MUST(H5Screate_simple(1, &state->total, NULL));
    /* Stock refuses to leave strings unfilled, so the tuned creation list is of no use. */
    hid_t dataset =
        MUST(H5Dcreate2(setup->file, DATASET, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, state->written));
    MUST(H5Dclose(dataset));
    MUST(H5Sclose(space));
    MUST(H5Tclose(type));
}

static void read_strings(void *untyped, const struct setup *setup)
{
    struct state *state = untyped;
    hid_t type = string_type(), in_memory = MUST(H5Screate_simple(1, &state->count, NULL));
    hid_t dataset = MUST(H5Dopen2(setup->file, DATASET, H5P_DEFAULT));
    hid_t in_file = MUST(H5Dget_space(dataset));
    MUST(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &state->first, NULL, &state->count, NULL));
    MUST(H5Dread(dataset, type, in_memory, in_file, setup->transfer, state->found));
    MUST(H5Sclose(in_file));
    MUST(H5Dclose(dataset));
    MUST(H5Sclose(in_memory));
    MUST(H5Tclose(type));
}

static void erase(void *untyped)
{
    struct state *state = untyped;
    for (hsize_t i = 0; i < state->count; i++) {
        MUST(H5free_memory(state->found[i]));
        state->found[i] = NULL;
    }
}

static void check(const void *untyped)
{
    const struct state *state = untyped;
    for (hsize_t i = 0; i < state->count; i++) {
        const char *wanted = state->written[state->first + i];
        EXPECT(state->found[i] && strcmp(state->found[i], wanted) == 0, "%s is wrong", wanted);
    }
}

static void release(void *untyped)
{
    struct state *state = untyped;
    erase(state);
    for (hsize_t i = 0; i < state->total; i++)
        free(state->written[i]);
    free(state->written);
    free(state->found);
    free(state);
}

static const struct work work = {prepare, write_strings, erase, read_strings, check, release, NULL};

const struct workload string_workloads[] = {
    ROW("strings-independent", ONE_WRITER, .count = 500000),
    ROW("strings-serial", SERIAL, .count = 500000),
    {0},
};
