/* A row of the benchmark. To add a kind of work, write a table of rows and name it in main.c. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>

/* Only `write` and `read` are timed, together with opening and closing the file. */
struct work {
    void *(*prepare)(const void *settings); /* Returns the state, holding the data to write. */
    void (*write)(void *state, hid_t file, hid_t creation); /* It may add to the creation list. */
    void (*erase)(void *state);
    void (*read)(void *state, hid_t file);
    void (*check)(const void *state); /* Ends the job unless every value is back. */
    void (*release)(void *state);
};

/* A table of these ends with one that has no name. */
struct workload {
    const char *name;
    const struct work *work;
    const void *settings;
};

extern const struct workload field_workloads[];
