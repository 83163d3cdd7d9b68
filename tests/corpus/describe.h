/* Prints everything in a file through the public API, so that two libraries can be compared. What
 * cannot be read is printed as such, and the walk goes on. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct describer {
    FILE *out;
    bool physical;     /* Also addresses, times and sizes, which a modified copy need not share. */
    bool confined;     /* Opens no other file, and decodes no huge chunk. */
    size_t most_bytes; /* Of a larger dataset, only two opposite corners are read. */

    hid_t file;
    /* Stock then tracks every object's attribute order, and counts a datatype's users its own way.
     */
    bool shares_messages;
    void *by_token;
    struct found_object *first, **last;
};

void describe_file(struct describer *describer, const char *path);

/* The first path that leads to an open object. */
const char *describe_path_of(const struct describer *describer, hid_t object);

void describe_text(FILE *out, const char *text);
void describe_type(FILE *out, hid_t type);
void describe_space(FILE *out, hid_t space);
void describe_selection(FILE *out, hid_t space);

/* A digest of a dataset's or an attribute's values, in the stored type and in the native one. */
void describe_values(const struct describer *describer, hid_t source, hid_t type, hid_t space);
void describe_fill_value(const struct describer *describer, hid_t dcpl, hid_t type);
