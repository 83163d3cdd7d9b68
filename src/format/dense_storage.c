/* Reads and destroys dense storage. */
#include "format/dense_parts.h"

#include <inttypes.h>

#include "format/shared_message.h"

status dense_open(struct dense_storage *out, struct medium *medium,
                  const struct message_family *family, struct dense_addresses addresses)
{
    out->family = family;
    out->addresses = addresses;
    TRY(fractal_heap_open(&out->heap, medium, addresses.heap, family->by_name.id.size));
    return btree2_open_sized(&out->by_name, medium, addresses.by_name, family->by_name.type,
                             family->by_name.size);
}

void dense_close(struct dense_storage *dense)
{
    fractal_heap_close(&dense->heap);
}

static bool is_shared(const struct index_layout *layout, const uint8_t *record)
{
    return record_get(record, layout->flags) & MESSAGE_SHARED;
}

status dense_load(struct named_message *out, struct dense_storage *dense, const uint8_t *record)
{
    const struct message_family *family = dense->family;
    struct medium *medium = dense->heap.medium;
    *out = (struct named_message){0};
    if (!record)
        return OK;
    out->order = record_get(record, family->by_name.order);
    const uint8_t *id = record + family->by_name.id.position;
    out->shared_id = is_shared(&family->by_name, record) ? id : NULL;
    TRY(out->shared_id ? shared_heap_read(&out->body, medium, family->type, id)
                       : fractal_heap_read(&out->body, &dense->heap, id));
    TRY_IN(family->identify(out, medium->widths), "fractal heap at address %" PRIu64,
           dense->heap.address);
    return OK;
}

/* Names decide only between equal hashes. */
status dense_compare_name(int *order, const void *key, const uint8_t *stored, void *context)
{
    const struct name_key *wanted = key;
    struct dense_storage *dense = context;
    uint32_t hash;
    memcpy(&hash, stored + dense->family->by_name.hash.position, sizeof hash);
    *order = compare_u64(wanted->hash, hash);
    if (*order != 0)
        return OK;
    struct named_message other;
    TRY(dense_load(&other, dense, stored));
    *order = compare_text(*wanted->name, other.name);
    return OK;
}

status dense_find_record(const uint8_t **record, struct dense_storage *dense,
                         const struct name_key *key)
{
    return btree2_find(record, &dense->by_name, key,
                       (struct btree_order){dense_compare_name, dense});
}

status dense_find(struct named_message *out, struct dense_storage *dense, struct bytes name)
{
    struct name_key key = key_of(&name);
    const uint8_t *record;
    TRY(dense_find_record(&record, dense, &key));
    return dense_load(out, dense, record);
}

status dense_next(struct named_message *out, struct dense_storage *dense, struct btree2_walk *walk)
{
    const uint8_t *record;
    TRY(btree2_walk_next(&record, walk));
    return dense_load(out, dense, record);
}

status dense_open_order_index(struct btree2 *out, const struct dense_storage *dense)
{
    *out = (struct btree2){0};
    const struct index_layout *layout = &dense->family->by_order;
    uint64_t address = dense->addresses.by_order;
    return address == ADDR_UNDEF
               ? OK
               : btree2_open_sized(out, dense->heap.medium, address, layout->type, layout->size);
}

status dense_destroy(const struct dense_storage *dense)
{
    struct btree2 by_order;
    TRY(dense_open_order_index(&by_order, dense));
    if (by_order.medium)
        TRY(btree2_destroy(&by_order));
    TRY(btree2_destroy(&dense->by_name));
    return fractal_heap_destroy(&dense->heap);
}
