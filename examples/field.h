/* One rank's part of a 3-D field of floats, held as a stencil code holds it: with ghost cells all
 * round. The values are a travelling wave with noise in the low bits, and depend only on the cell
 * and the step, so any rank can check any cell. */
#pragma once

#include <hdf5.h>

enum { FIELD_AXES = 3, FIELD_GHOSTS = 2 };

struct field {
    hsize_t shape[FIELD_AXES];                    /* Of the whole field. */
    hsize_t start[FIELD_AXES], count[FIELD_AXES]; /* This rank's cells. */
    hsize_t held[FIELD_AXES];                     /* Those and the ghost cells. */
    float *cells;
};

/* Cuts the field along one axis at odd places, and so through chunks. It starts out erased. */
struct field field_create(const hsize_t shape[FIELD_AXES], int cut_axis);
void field_free(struct field *field);

void field_compute(struct field *field, int step);

/* Sets every cell to the ghost cells' value, which the wave never takes. */
void field_erase(struct field *field);

/* Ends the job unless each cell holds its value at this step and each ghost cell is untouched. */
void field_check(const struct field *field, int step);

/* Of the whole field. */
double field_bytes(const struct field *field);

/* `creation` is a dataset creation property list, and `list` a transfer list. */
void field_write(const struct field *field, hid_t location, const char *name, hid_t creation,
                 hid_t list);
void field_read(struct field *field, hid_t location, const char *name, hid_t list);
