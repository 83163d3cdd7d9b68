#include "field.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "job.h"

static const float ghost_value = -1;

static hsize_t cut_before(int rank, hsize_t length)
{
    hsize_t cut = length * (hsize_t)rank / (hsize_t)job_size;
    return rank > 0 && cut < length ? cut | 1 : cut;
}

static size_t held_cells(const struct field *field)
{
    return field->held[0] * field->held[1] * field->held[2];
}

struct field field_create(const hsize_t shape[FIELD_AXES], int cut_axis)
{
    struct field field;
    for (int axis = 0; axis < FIELD_AXES; axis++) {
        hsize_t length = field.shape[axis] = shape[axis];
        hsize_t end = axis == cut_axis ? cut_before(job_rank + 1, length) : length;
        field.start[axis] = axis == cut_axis ? cut_before(job_rank, length) : 0;
        field.count[axis] = end - field.start[axis];
        field.held[axis] = field.count[axis] + 2 * FIELD_GHOSTS;
    }
    field.cells = job_allocate(held_cells(&field), sizeof *field.cells);
    field_erase(&field);
    return field;
}

void field_free(struct field *field)
{
    free(field->cells);
}

void field_erase(struct field *field)
{
    for (size_t i = 0, count = held_cells(field); i < count; i++)
        field->cells[i] = ghost_value;
}

/* Between 0 and 1, and unrelated from one cell to the next. */
static float noise(uint64_t cell)
{
    cell *= 0x9e3779b97f4a7c15;
    cell = (cell ^ cell >> 32) * 0xd6e8feb86659fd93;
    return (float)(uint32_t)(cell >> 40) / (1 << 24);
}

/* The part of the wave that varies along a row. The caller frees it. */
static float *row_profile(const struct field *field, int step)
{
    float *profile = job_allocate(field->count[2], sizeof *profile);
    for (size_t i = 0; i < field->count[2]; i++)
        profile[i] = sinf(0.02F * (float)(field->start[2] + i) - 0.3F * (float)step);
    return profile;
}

/* Works out one row of what this rank holds, ghost cells included. */
static void compute_row(float *out, const struct field *field, const float *profile, size_t row)
{
    for (size_t i = 0; i < field->held[2]; i++)
        out[i] = ghost_value;
    hsize_t z = row / field->held[1] - FIELD_GHOSTS, y = row % field->held[1] - FIELD_GHOSTS;
    if (z >= field->count[0] || y >= field->count[1])
        return;
    z += field->start[0];
    y += field->start[1];
    float mean = 300 + 10 * sinf(0.015F * (float)z), swing = 20 * cosf(0.017F * (float)y);
    uint64_t first = (z * field->shape[1] + y) * field->shape[2] + field->start[2];
    for (size_t i = 0; i < field->count[2]; i++)
        out[FIELD_GHOSTS + i] = mean + swing * profile[i] + 0.1F * noise(first + i);
}

void field_compute(struct field *field, int step)
{
    float *profile = row_profile(field, step);
    for (size_t row = 0; row < field->held[0] * field->held[1]; row++)
        compute_row(field->cells + row * field->held[2], field, profile, row);
    free(profile);
}

void field_check(const struct field *field, int step)
{
    float *profile = row_profile(field, step);
    float *wanted = job_allocate(field->held[2], sizeof *wanted);
    for (size_t row = 0; row < field->held[0] * field->held[1]; row++) {
        const float *found = field->cells + row * field->held[2];
        compute_row(wanted, field, profile, row);
        for (size_t i = 0; i < field->held[2]; i++)
            EXPECT(found[i] == wanted[i], "cell (%llu, %llu, %zu) of this rank is %.9g, not %.9g",
                   (unsigned long long)(row / field->held[1]),
                   (unsigned long long)(row % field->held[1]), i, found[i], wanted[i]);
    }
    free(wanted);
    free(profile);
}

double field_bytes(const struct field *field)
{
    return (double)(field->shape[0] * field->shape[1] * field->shape[2] * sizeof *field->cells);
}

/* Moves this rank's cells to or from the dataset, and closes it. */
static void transfer(const struct field *field, hid_t dataset, hid_t list, bool writing)
{
    const hsize_t past_ghosts[FIELD_AXES] = {FIELD_GHOSTS, FIELD_GHOSTS, FIELD_GHOSTS};
    hid_t in_memory = MUST(H5Screate_simple(FIELD_AXES, field->held, NULL));
    hid_t in_file = MUST(H5Dget_space(dataset));
    MUST(H5Sselect_hyperslab(in_memory, H5S_SELECT_SET, past_ghosts, NULL, field->count, NULL));
    MUST(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, field->start, NULL, field->count, NULL));
    if (writing)
        MUST(H5Dwrite(dataset, H5T_NATIVE_FLOAT, in_memory, in_file, list, field->cells));
    else
        MUST(H5Dread(dataset, H5T_NATIVE_FLOAT, in_memory, in_file, list, field->cells));
    MUST(H5Sclose(in_file));
    MUST(H5Sclose(in_memory));
    MUST(H5Dclose(dataset));
}

void field_write(const struct field *field, hid_t location, const char *name, hid_t creation,
                 hid_t list)
{
    hid_t space = MUST(H5Screate_simple(FIELD_AXES, field->shape, NULL));
    hid_t dataset = MUST(
        H5Dcreate2(location, name, H5T_NATIVE_FLOAT, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    MUST(H5Sclose(space));
    transfer(field, dataset, list, true);
}

void field_read(struct field *field, hid_t location, const char *name, hid_t list)
{
    transfer(field, MUST(H5Dopen2(location, name, H5P_DEFAULT)), list, false);
}
