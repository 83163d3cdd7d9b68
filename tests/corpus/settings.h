/* The kinds of file that the tests make, each by a name. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>

struct setting {
    const char *name;
    H5F_libver_t low, high;
    size_t offset_width, length_width;
    hsize_t user_block, page_size;
    unsigned node_k;
    unsigned shared_types; /* Besides attributes, which have an index of their own. */
    unsigned longest_list;
    bool persist, cache_image;
};

/* It ends with one that has no name. */
extern const struct setting every_setting[];

/* The setting whose name, then a dot, begins a file's name; otherwise the widest bounds. */
const struct setting *setting_of(const char *file_name);

hid_t setting_creation_list(const struct setting *setting);
hid_t setting_access_list(const struct setting *setting);
