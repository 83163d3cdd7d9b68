/* The table of messages that are stored once for the whole file (format specification III.I). */
#pragma once

#include "storage/medium.h"

enum { SHARED_INDEXES_MAX = 8 };

/* What a file creation property list says about shared messages. */
struct sharing_policy {
    unsigned index_count;
    struct {
        unsigned types; /* H5O_SHMESG_*_FLAG. */
        unsigned least_size;
    } indexes[SHARED_INDEXES_MAX];
    unsigned max_list, min_tree;
};

#define SHARING_DEFAULT_POLICY                                                                \
    ((struct sharing_policy){                                                                 \
        .indexes =                                                                            \
            {{0, 250}, {0, 250}, {0, 250}, {0, 250}, {0, 250}, {0, 250}, {0, 250}, {0, 250}}, \
        .max_list = 50,                                                                       \
        .min_tree = 40})
