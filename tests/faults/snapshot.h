/* Everything that stock reads in a file, object by object. */
#pragma once

#include "calls.h"

struct object {
    char path[NAME_SIZE];
    unsigned long address;
    uint64_t link; /* A digest of the group and the name by which it was reached. */
    unsigned link_count;
    bool is_group, has_attributes;
    uint64_t form;   /* A digest of its kind, attributes, link names, type and extent. */
    uint64_t digest; /* And of its values too. */
    /* Of a dataset that is overwritten in place: each element, or its digest. */
    uint32_t *elements;
    size_t element_count;
};

/* An object appears once for each path to it. */
struct snapshot {
    struct object *objects;
    size_t count;
};

/* Whatever cannot be read is reported to call_failed. */
struct snapshot snapshot_of(hid_t file);
void snapshot_free(struct snapshot *snapshot);
const struct object *snapshot_find(const struct snapshot *snapshot, const char *path);
