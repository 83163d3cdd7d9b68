/* Saying how two definitions of one object differ. */
#pragma once

#include "model/object.h"

enum { DIFFERENCE_TEXT_MAX = 200 };

struct difference {
    const char *aspect; /* Such as "shape"; NULL if they are alike. */
    char first[DIFFERENCE_TEXT_MAX], second[DIFFERENCE_TEXT_MAX];
};

/* With `may_have_grown`, the current size of a dimension that can change is not compared. */
MUST_CHECK status definitions_compare(struct difference *out, struct file *file,
                                      const struct header *first, const struct header *second,
                                      bool may_have_grown);

/* As "(3, 4)". */
void dims_print(struct buffer *text, const uint64_t dims[], unsigned rank);
