/* Stock's side of the repack tests: it makes the files, and judges what h5diff cannot. */
#pragma once

#include <string.h>

#include "../corpus/must.h"

#define EXPECT(condition) must(#condition, (condition) ? 0 : -1)

hid_t create_file(const char *name);
hid_t open_file(const char *name);
hid_t line_of(hsize_t length);
hid_t chunked(int rank, const hsize_t chunk[]);

/* Leaves the dataset open, and unwritten if `values` is NULL. */
hid_t add_dataset(hid_t group, const char *name, hid_t type, hid_t space, hid_t creation,
                  const void *values);

void make_everything(const char *name);
void check_everything(const char *name);

void make_arrays(const char *name, unsigned seed, int count);
void check_arrays(const char *original, const char *copy);
