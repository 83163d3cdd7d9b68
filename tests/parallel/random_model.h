/* The parts of the random test. Every rank draws the same numbers, so each knows what all the
 * others do and keeps the whole of each dataset in memory. */
#pragma once

#include <stdint.h>

#include "job.h"
#include "random_record.h"

void draw_seed(uint64_t seed, uint64_t case_number);
uint64_t draw_mix(uint64_t value);
hsize_t draw(hsize_t below);
hsize_t draw_between(hsize_t least, hsize_t most);
bool one_in(hsize_t chances);

/* Appends to context.txt, the current case's history. */
void history_restart(void);
void history(const char *format, ...) __attribute__((format(printf, 1, 2)));
void history_vector(const char *label, int axes, const hsize_t values[]);

struct number_type {
    const char *name;
    hid_t native, big_endian;
    size_t size;
    int exact_bits; /* Whole numbers of this many bits, less any sign, are held exactly. */
    bool is_signed;
    void (*store)(void *buffer, size_t position, int32_t value);
    double (*load)(const void *buffer, size_t position);
};

/* A dataset as it should be. Its values are whole numbers that every type drawn for it can hold. */
struct model {
    char name[8];
    int axes;
    hsize_t shape[MOST_AXES], largest[MOST_AXES];
    bool resizable, is_signed;
    int bits;
    int32_t fill, *values;
    hid_t dataset;
};

size_t cell_count(int axes, const hsize_t shape[]);
void cell_coordinates(hsize_t out[], int axes, const hsize_t shape[], size_t cell);
size_t cell_at(int axes, const hsize_t shape[], const hsize_t coordinates[]);

/* Draws a dataset, and creates it unless `file` is H5I_INVALID_HID. */
void model_create(struct model *out, int number, hid_t file);
void model_resize(struct model *model, const hsize_t shape[]);
struct number_type model_draw_type(const struct model *model);

/* What the write with this salt puts in a cell, whichever rank does it. */
int32_t model_value(const struct model *model, uint64_t salt, size_t cell);

enum { MOST_SLABS = 4, MOST_POINTS = 400 };

struct slab {
    hsize_t start[MOST_AXES], stride[MOST_AXES], count[MOST_AXES], block[MOST_AXES];
};

enum selection_kind { SELECT_NONE, SELECT_NULL, SELECT_ALL, SELECT_SLABS, SELECT_POINTS };

/* Of the buffer. */
enum layout { PACKED, GHOST_CELLS, EVERY_THIRD, LIKE_FILE, BACKWARDS, LAYOUTS };

/* One rank's part in a transfer. */
struct selection {
    enum selection_kind kind;
    hsize_t corner[MOST_AXES], extent[MOST_AXES]; /* A box that holds it. */
    size_t slab_count;
    struct slab slabs[MOST_SLABS];
    size_t count, *cells; /* In the order of transfer. */
    enum layout layout;
};

/* Draws one for each rank. The caller frees their cells and the array. */
struct selection *selections_draw(const struct model *model, int ranks);

/* The arguments of H5Dread or H5Dwrite for a selection. */
struct spaces {
    hid_t in_file, in_memory;
    size_t buffer_count; /* Elements in the buffer, selected or not. */
    size_t *positions;   /* Of each selected cell in the buffer. */
};

struct spaces spaces_create(const struct model *model, const struct selection *selection);
void spaces_free(struct spaces *spaces);
