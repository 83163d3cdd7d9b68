#include "format/attributes.h"

#include "base/checked.h"
#include "format/attribute_message.h"
#include "format/catalog.h"
#include "format/shared_message.h"

static status identify(struct named_message *message, struct widths widths)
{
    (void)widths;
    struct attribute_record record;
    TRY(attribute_message_decode(&record, message->body));
    message->name = (struct bytes){(const uint8_t *)record.name, strlen(record.name)};
    return OK;
}

const struct message_family attribute_family = {
    .noun = "attribute",
    .type = MESSAGE_ATTRIBUTE,
    .info_type = MESSAGE_ATTRIBUTE_INFO,
    .info_flags = MESSAGE_UNSHAREABLE,
    .order_size = 2,
    .heap_start_bits = 10,
    .by_name = {BTREE2_ATTRIBUTE_NAME, 17, .id = {0, 8}, .flags = {8, 1}, .order = {9, 4},
                .hash = {13, 4}},
    .by_order = {BTREE2_ATTRIBUTE_ORDER, 13, .id = {0, 8}, .flags = {8, 1}, .order = {9, 4}},
    .identify = identify};

status attributes_describe(struct attributes_info *out, struct medium *medium,
                           const struct header *header)
{
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &attribute_family, medium, header));
    *out = (struct attributes_info){catalog_count(&catalog), (uint32_t)catalog.info.next_order};
    return OK;
}

static status keep(struct attribute_record *out, const struct named_message *message,
                   struct pool *pool)
{
    struct bytes copy = {pool_copy(pool, message->body.data, message->body.size),
                         message->body.size};
    REQUIRE_MEMORY(copy.data);
    TRY(attribute_message_decode(out, copy));
    out->order = (uint32_t)message->order;
    out->is_in_table = message->shared_id;
    return OK;
}

status attributes_find(struct attribute_record *out, struct medium *medium,
                       const struct header *header, const char *name, struct pool *pool)
{
    *out = (struct attribute_record){0};
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &attribute_family, medium, header));
    struct named_message found;
    TRY(catalog_find(&found, &catalog, name));
    return found.body.data ? keep(out, &found, pool) : OK;
}

status attributes_list(attribute_list *out, struct medium *medium, const struct header *header,
                       struct pool *pool)
{
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &attribute_family, medium, header));
    struct catalog_walk walk = {.catalog = &catalog};
    for (;;) {
        struct named_message next;
        TRY(catalog_next(&next, &walk));
        if (!next.body.data)
            return OK;
        struct attribute_record record;
        TRY(keep(&record, &next, pool));
        TRY(VECTOR_PUSH(out, record));
    }
}

status attributes_check_fits(const struct header *header, const struct attribute_record *record)
{
    REQUIRE(!header->options.track_attribute_order || record->order < ATTRIBUTE_ORDERS, E_LIMIT,
            "an object that tracks their order can be given at most %d attributes",
            ATTRIBUTE_ORDERS);
    size_t size;
    TRY(attribute_message_measure(&size, record, header->version));
    if (header->version == 1)
        TRY_IN(header_check_size(header, size), "attribute \"%s\"", record->name);
    return OK;
}

/* A new reference into a shared message heap would go uncounted, so the part itself is stored. */
static status unshare(struct bytes *part, bool *is_shared, uint16_t type, struct medium *medium,
                      struct pool *pool)
{
    struct message message = {
        .type = type, .flags = *is_shared ? MESSAGE_SHARED : 0, .body = *part};
    const uint8_t *id;
    uint64_t owner;
    TRY(message_heap_id(&id, &message, medium->widths));
    *is_shared &= !id;
    return id ? message_resolve(part, &owner, medium, &message, pool) : OK;
}

static status encode_change(struct named_message *out, struct catalog *catalog,
                            struct header *header, struct attribute_change change)
{
    struct attribute_record *record = &change.record;
    struct catalog_info *info = &catalog->info;
    /* An index record has an order even if none is tracked. */
    *out = (struct named_message){.name = {(const uint8_t *)record->name, strlen(record->name)},
                                  .order = info->track_order ? record->order : ATTRIBUTE_ORDERS};
    if (out->order < ATTRIBUTE_ORDERS)
        info->next_order = max_u64(info->next_order, out->order + 1);
    if (change.remove)
        return OK;
    TRY(unshare(&record->type, &record->shared_type, MESSAGE_DATATYPE, catalog->medium,
                &header->pool));
    TRY(unshare(&record->space, &record->shared_space, MESSAGE_DATASPACE, catalog->medium,
                &header->pool));
    TRY(attributes_check_fits(header, record));
    return attribute_message_encode(&out->body, record, header->version, &header->pool);
}

status attributes_update(struct header *header, struct medium *medium,
                         const struct attribute_change *changes, size_t count)
{
    if (count == 0)
        return OK;
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &attribute_family, medium, header));
    catalog.info.track_order = header->options.track_attribute_order;
    catalog.info.index_order = header->options.index_attribute_order;
    AUTO_FREE VECTOR(struct named_message) encoded = {0};
    TRY(VECTOR_RESERVE(&encoded, count));
    for (size_t i = 0; i < count; i++)
        TRY(encode_change(&encoded.items[i], &catalog, header, changes[i]));
    struct catalog_limits limits = {.max_compact = header->options.max_compact_attributes,
                                    .min_dense = header->options.min_dense_attributes,
                                    .always_compact = header->version == 1};
    bool is_empty;
    TRY(catalog_update(&is_empty, &catalog, header, limits, encoded.items, count));
    /* Readers of a version 2 header look for attributes only if it has an info message. */
    if (!is_empty && header->version > 1)
        return catalog_info_store(header, &attribute_family, &catalog.info, medium->widths);
    header_remove(header, MESSAGE_ATTRIBUTE_INFO);
    return OK;
}

status attributes_set_next_order(struct header *header, struct medium *medium, uint64_t next_order)
{
    return catalog_set_next_order(header, &attribute_family, medium->widths, next_order);
}

status attributes_destroy(const struct header *header, struct medium *medium)
{
    return catalog_destroy(&attribute_family, medium, header);
}

status attributes_destroy_heap(const struct header *header, struct medium *medium)
{
    return catalog_destroy_heap(&attribute_family, medium, header);
}
