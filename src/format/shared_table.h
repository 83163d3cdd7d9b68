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

/* The index that holds a type of message, or NULL. */
const struct shared_index *shared_table_find(const struct shared_table *table, unsigned type);

/* A message in an index's heap, or in its only user's header if `id` is NULL. */
struct shared_record {
    uint32_t hash, uses;
    const uint8_t *id; /* It lasts as long as what medium_read returns. */
};

typedef VECTOR(struct shared_record) shared_records;

/* Appends an index's records, and checks their count and order. */
MUST_CHECK status shared_index_list(shared_records *out, const struct shared_index *index,
                                    struct medium *medium);

/* Releases the table and its indexes, but not their heaps. */
MUST_CHECK status shared_table_destroy(const struct shared_table *table, struct medium *medium);

/* These write a table to the batch, and point the extension at it. The first makes an empty one.
 * The second copies the old one, without the records of medium->unshared, if it has any. */
MUST_CHECK status shared_table_create(struct header *extension, struct medium *medium,
                                      const struct sharing_policy *policy);
MUST_CHECK status shared_table_prune(bool *changed, struct header *extension,
                                     struct medium *medium);
