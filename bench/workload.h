/* A row of the benchmark. To add a kind of work, write a table of rows and name it in main.c. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>

/* What a workload is run with. */
struct setup {
    hid_t file, access, transfer;
    hid_t creation; /* For datasets; a workload may add to it. */
    const char *path;
};

/* Only `write` and `read` are timed, together with opening and closing the file. */
struct work {
    void *(*prepare)(const void *settings); /* Returns the state, holding the data to write. */
    void (*write)(void *state, const struct setup *setup);
    void (*erase)(void *state);
    void (*read)(void *state, const struct setup *setup);
    void (*check)(const void *state); /* Ends the job unless every value is back. */
    void (*release)(void *state);
};

enum interface { COLLECTIVE, INDEPENDENT, SERIAL };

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

enum codec { NO_CODEC, DEFLATE, BLOSC_DEFAULT, BLOSC_LZ4, ZSTD };

void add_filters(hid_t creation, enum codec codec, unsigned level);

/* Multiplies the size of every workload: BENCH_SCALE, or 1. */
hsize_t scaled(hsize_t count);

/* Unrelated from one number to the next. */
static inline uint64_t scramble(uint64_t number)
{
    number = (number + 1) * 0x9e3779b97f4a7c15;
    number = (number ^ number >> 32) * 0xd6e8feb86659fd93;
    return number ^ number >> 32;
}

extern const struct workload field_workloads[], array_workloads[], series_workloads[],
    object_workloads[];
