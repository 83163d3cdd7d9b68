/* The table of messages that are stored once for the whole file (format specification III.I).
 *
 * Tutti adds no message to it and no reference to one, and lowers no reference count, so no count
 * is ever too low. It only removes the records that point into headers which it changes. */
#pragma once

#include "format/header.h"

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

/* As in stock, the last two indexes have no least size. */
#define SHARING_DEFAULT_POLICY                                                   \
    ((struct sharing_policy){                                                    \
        .indexes = {{0, 250}, {0, 250}, {0, 250}, {0, 250}, {0, 250}, {0, 250}}, \
        .max_list = 50,                                                          \
        .min_tree = 40})

struct shared_index {
    bool is_tree;
    uint16_t types, max_list, min_tree, count;
    uint32_t least_size;
    uint64_t address, heap; /* ADDR_UNDEF until the first message. */
};

/* It owns nothing. */
struct shared_table {
    uint64_t address;
    unsigned count;
    struct shared_index indexes[SHARED_INDEXES_MAX];
};

/* From the body of the message in the superblock extension. */
MUST_CHECK status shared_table_read(struct shared_table *out, struct medium *medium,
                                    struct bytes message);
struct sharing_policy shared_table_policy(const struct shared_table *table);

/* These write a table to the batch, and point the extension at it. The first makes an empty one.
 * The second copies the old one, without the records of medium->unshared, if it has any. */
MUST_CHECK status shared_table_create(struct header *extension, struct medium *medium,
                                      const struct sharing_policy *policy);
MUST_CHECK status shared_table_prune(bool *changed, struct header *extension,
                                     struct medium *medium);
