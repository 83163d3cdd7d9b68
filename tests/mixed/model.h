/* Datasets of two dimensions, and copies of them in memory. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE_MAX = 64, NAME_SIZE = 32, TEXT_SIZE = 256, FILL = 7 };

#define DEMAND(condition) demand((condition), #condition, __LINE__)
#define MUST(call)        must((long long)(call), #call, __LINE__)

/* An element of text is spelt from its number. */
struct model {
    char file[NAME_SIZE], name[NAME_SIZE];
    bool text;
    int fill;
    hsize_t dims[2];
    int values[SIDE_MAX][SIDE_MAX];
};

struct box {
    hsize_t start[2], count[2];
};

extern char context[TEXT_SIZE]; /* Printed with a failure. */

void demand(bool condition, const char *text, int line);
hid_t must(long long result, const char *text, int line);

hid_t text_type(void); /* Not to be closed. */
void spell(char out[TEXT_SIZE], int value);

/* Writes the model's values, or demands that the dataset has them. */
void write_box(hid_t dataset, const struct model *model, struct box box);
void compare_box(hid_t dataset, const struct model *model, struct box box);
void compare_all(hid_t dataset, const struct model *model);
