/* What the files of dense storage share. */
#pragma once

#include "base/checked.h"
#include "format/checksum.h"
#include "format/dense_storage.h"
#include "format/field.h"

enum { RECORD_MAX = 17 };

static inline uint64_t record_get(const uint8_t *record, struct record_field field)
{
    return field_get(record + field.position, field.size);
}

struct name_key {
    uint32_t hash;
    const struct bytes *name;
};

static inline struct name_key key_of(const struct bytes *name)
{
    return (struct name_key){checksum_of(name->data, name->size), name};
}

static inline int compare_text(struct bytes a, struct bytes b)
{
    int order = memcmp(a.data, b.data, min_u64(a.size, b.size));
    return order != 0 ? order : compare_u64(a.size, b.size);
}

/* The message that a record of the name index points to, which is absent if `record` is NULL. */
MUST_CHECK status dense_load(struct named_message *out, struct dense_storage *dense,
                             const uint8_t *record);

/* Orders a name_key against a record of the name index. The context is the storage. */
btree_compare dense_compare_name;

/* *record is NULL if the name index has none for the key. */
MUST_CHECK status dense_find_record(const uint8_t **record, struct dense_storage *dense,
                                    const struct name_key *key);

/* out->medium is NULL if there is no such index. */
MUST_CHECK status dense_open_order_index(struct btree2 *out, const struct dense_storage *dense);
