/* Checks the whole of dense storage. */
#include "format/dense_parts.h"

#include <inttypes.h>

static status verify_name_index(struct heap_usage *usage, struct dense_storage *dense)
{
    const struct index_layout *layout = &dense->family->by_name;
    struct btree2_walk walk = {.tree = &dense->by_name};
    for (const uint8_t *record, *previous = NULL;; previous = record) {
        TRY(btree2_walk_next(&record, &walk));
        if (!record)
            return OK;
        struct named_message message;
        TRY(dense_load(&message, dense, record));
        struct name_key key = key_of(&message.name);
        int order = 1;
        if (previous)
            TRY(dense_compare_name(&order, &key, previous, dense));
        REQUIRE(order > 0 && key.hash == record_get(record, layout->hash), E_CORRUPT,
                "B-tree at address %" PRIu64 " has a %s out of order or under a wrong hash",
                dense->by_name.address, dense->family->noun);
        if (!message.shared_id)
            TRY(heap_usage_add(usage, &dense->heap, record + layout->id.position));
    }
}

/* Whether the name index has the message that a record of the order index stands for. */
static status is_named(bool *out, struct dense_storage *dense, const uint8_t *record)
{
    const struct index_layout *by_order = &dense->family->by_order;
    const struct index_layout *by_name = &dense->family->by_name;
    uint8_t like[RECORD_MAX] = {0};
    field_put_bytes(like + by_name->id.position, record + by_order->id.position, by_name->id.size);
    field_put(like + by_name->flags.position, record_get(record, by_order->flags),
              by_name->flags.size);
    struct named_message ordered, named;
    TRY(dense_load(&ordered, dense, like));
    TRY(dense_find(&named, dense, ordered.name));
    *out = named.body.data && bytes_equal(named.body, ordered.body) &&
           named.order == record_get(record, by_order->order);
    return OK;
}

status dense_verify(struct dense_storage *dense)
{
    AUTO_FREE struct heap_usage usage = {0};
    TRY(verify_name_index(&usage, dense));
    TRY(fractal_heap_verify(&dense->heap, &usage));
    struct btree2 index;
    TRY(dense_open_order_index(&index, dense));
    if (!index.medium)
        return OK;
    struct record_field order = dense->family->by_order.order;
    struct btree2_walk walk = {.tree = &index};
    bool is_sound = btree2_count(&index) == btree2_count(&dense->by_name);
    for (const uint8_t *record, *previous = NULL; is_sound; previous = record) {
        TRY(btree2_walk_next(&record, &walk));
        if (!record)
            return OK;
        TRY(is_named(&is_sound, dense, record));
        is_sound &= !previous || record_get(previous, order) < record_get(record, order);
    }
    return FAIL(E_CORRUPT, "B-tree at address %" PRIu64 " does not list each %s in creation order",
                index.address, dense->family->noun);
}
