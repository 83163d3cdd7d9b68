/* How the random test tells stock what each file should hold. FILE.expected has, for each dataset,
 * one of these and then its values as int32_t. */
#pragma once

#include <hdf5.h>

enum { MOST_AXES = 4 };

struct record {
    char name[8];
    hsize_t axes, shape[MOST_AXES];
};
