/* A row of the benchmark. To add a kind of work, write a table of rows and name it in
 * workload.c. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>

/* The name of a workload's main dataset, where the program that finds its limit looks for it. */
#define DATASET "values"

enum { PLAIN_AXES = 3, ATTRIBUTES = 4 };

/* What a workload is run with. */
struct setup {
    hid_t file, access, transfer;
    hid_t creation; /* For datasets; a workload may add to it. */
    const char *path;
};

/* A workload's data as plain arrays, for libraries other than HDF5. There are several variables, or
 * several steps of one, or just one piece. */
struct plain {
    int axes;
    hsize_t shape[PLAIN_AXES];                     /* Of a whole piece. */
    hsize_t start[PLAIN_AXES], count[PLAIN_AXES];  /* This rank's part of it. */
    hsize_t held[PLAIN_AXES], skipped[PLAIN_AXES]; /* The array in memory, and the part's place. */
    size_t variables, steps;
    bool floats, compressed;
    void *values;
    double *attributes; /* NULL, or the first variable's. */
    size_t stride;      /* Doubles from one piece's values, and attributes, to the next's. */
};

/* Only `write` and `read` are timed, together with opening and closing the file. */
struct work {
    void *(*prepare)(const void *settings); /* Returns the state, holding the data to write. */
    void (*write)(void *state, const struct setup *setup);
    void (*erase)(void *state);
    void (*read)(void *state, const struct setup *setup);
    void (*check)(const void *state); /* Ends the job unless every value is back. */
    void (*release)(void *state);
    struct plain (*describe)(const void *state); /* NULL if the data has no plain form. */
};

/* With ONE_WRITER, rank zero writes a serial file and all ranks read it independently. */
enum interface { COLLECTIVE, INDEPENDENT, SERIAL, ONE_WRITER };

/* A table of these ends with one that has no name. */
struct workload {
    const char *name;
    enum interface interface;
    const struct work *work;
    const void *settings;
};

/* A row in a file that has a `struct settings` and a `work`. */
#define ROW(name, interface, ...)                        \
    {                                                    \
        name, interface, &work, &(const struct settings) \
        {                                                \
            __VA_ARGS__                                  \
        }                                                \
    }

void workloads_list(void);

/* Ends the job if there is none. */
const struct workload *workload_named(const char *name);

enum { BLOSC_FILTER = 32001, ZSTD_FILTER = 32015 };

enum codec { NO_CODEC, DEFLATE, BLOSC_DEFAULT, BLOSC_WITH_LZ4, ZSTD };

void add_filters(hid_t creation, enum codec codec, unsigned level);

/* Chunks of that shape, cut down where the dataset is smaller. */
void set_chunk(hid_t creation, int axes, const hsize_t chunk[], const hsize_t shape[]);

/* The count times BENCH_SCALE, which may be a fraction, and at least 1. */
hsize_t scaled(hsize_t count);

/* Where a rank's even share of `count` things begins. */
hsize_t share_start(hsize_t count, int rank);

extern const char *const attribute_names[ATTRIBUTES];

/* Unrelated from one number to the next. */
static inline uint64_t scramble(uint64_t number)
{
    number = (number + 1) * 0x9e3779b97f4a7c15;
    number = (number ^ number >> 32) * 0xd6e8feb86659fd93;
    return number ^ number >> 32;
}

extern const struct workload field_workloads[], array_workloads[], series_workloads[],
    object_workloads[], string_workloads[];
