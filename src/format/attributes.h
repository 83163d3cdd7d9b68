/* An object's attributes, wherever they are kept: the header, or a heap with indexes. Results are
 * allocated from the caller's pool. A header that is not yet written is read alike. */
#pragma once

#include "base/pool.h"
#include "format/header.h"

/* Creation orders are below this. */
enum { ATTRIBUTE_ORDERS = 65535 };

struct attribute_record {
    const char *name;
    uint8_t charset;
    uint32_t order; /* Meaningful when the header tracks it. */
    bool shared_type, shared_space;
    /* As read: it is in a shared message heap. All its owners then count as one link to a committed
     * datatype, which must not be taken away when one of them loses it. */
    bool is_in_table;
    struct bytes type, space; /* Message bodies; see message_resolve when shared. */
    struct bytes data;        /* May have padding after the last element. */
};

typedef VECTOR(struct attribute_record) attribute_list;

struct attributes_info {
    uint64_t count;
    uint32_t next_order;
};

MUST_CHECK status attributes_describe(struct attributes_info *out, struct medium *medium,
                                      const struct header *header);

/* Costs O(log n). out->name is NULL if there is no such attribute. */
MUST_CHECK status attributes_find(struct attribute_record *out, struct medium *medium,
                                  const struct header *header, const char *name, struct pool *pool);

/* Appends every attribute, in the order of storage. */
MUST_CHECK status attributes_list(attribute_list *out, struct medium *medium,
                                  const struct header *header, struct pool *pool);

/* Whether attributes_update could store it: its name, datatype and dataspace each take under 64
 * KiB, its order is in range, and a version 1 header holds none over 64 KiB. */
MUST_CHECK status attributes_check_fits(const struct header *header,
                                        const struct attribute_record *record);

/* Adds or replaces the attribute of this name, or removes it if it is there. */
struct attribute_change {
    struct attribute_record record;
    bool remove;
};

/* As links_update. */
MUST_CHECK status attributes_update(struct header *header, struct medium *medium,
                                    const struct attribute_change *changes, size_t count);

/* An update cannot tell which orders were used and given up since the last one. */
MUST_CHECK status attributes_set_next_order(struct header *header, struct medium *medium,
                                            uint64_t next_order);

/* Releases the storage outside the header, or only its heap. */
MUST_CHECK status attributes_destroy(const struct header *header, struct medium *medium);
MUST_CHECK status attributes_destroy_heap(const struct header *header, struct medium *medium);
