/* A file handled at the level of object headers, for the tests of links and attributes. Every call
 * asserts its own success. */
#pragma once

#include "chunk_model.h"
#include "format/attributes.h"
#include "format/links.h"
#include "format/superblock.h"

struct rig {
    struct medium medium;
    struct superblock superblock;

    /* Changes to one object, gathered for rig_apply. */
    VECTOR(struct link_change) links;
    VECTOR(struct attribute_change) attributes;
    struct pool pool;
};

struct rig_style {
    struct widths widths;
    uint64_t user_block;
    bool track_order, index_order;
    unsigned chunk_node_k; /* Zero for the default. */
};

/* Makes a file with an empty root group. */
void rig_create(struct rig *rig, const char *path, struct rig_style style);
void rig_open(struct rig *rig, const char *path, enum storage_mode mode);
void rig_close(struct rig *rig);

/* Starts the header of an empty group with one link to it. */
void rig_new_group(struct header *out, struct rig *rig, struct rig_style style);

/* Formatted text that lasts until rig_apply. */
const char *rig_text(struct rig *rig, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A soft link, or with a NULL target its removal. */
void rig_link(struct rig *rig, const char *name, const char *target);

/* An array of bytes that count up from `first`, or with no `size` its removal. */
void rig_attribute(struct rig *rig, const char *name, size_t size, uint8_t first);

/* Applies the gathered changes and writes the header. Replaced attributes keep their order. */
void rig_apply(struct rig *rig, struct header *header);

/* Reads a header, applies the gathered changes and commits. */
void rig_change(struct rig *rig, uint64_t address);

/* Commits, and spoils and frees the released space. */
void rig_commit(struct rig *rig);

/* Releases an object's header, links and attributes. */
void rig_destroy(struct rig *rig, uint64_t address);
