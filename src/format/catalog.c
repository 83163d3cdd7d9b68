#include "format/catalog.h"

#include <assert.h>
#include <inttypes.h>

#include "format/field.h"
#include "format/shared_message.h"

enum { TRACKS_ORDER = 1, INDEXES_ORDER = 2, INFO_SIZE_MAX = 34 };

static const struct dense_addresses no_dense_storage = {ADDR_UNDEF, ADDR_UNDEF, ADDR_UNDEF};

status catalog_info_read(struct catalog_info *out, const struct message_family *family,
                         const struct header *header, struct widths widths)
{
    assert(widths.offset > 0);
    *out = (struct catalog_info){.dense = no_dense_storage};
    const struct message *message = header_find(header, family->info_type);
    if (!message)
        return OK;
    struct cursor c = cursor_over(message->body.data, message->body.size);
    uint8_t version = cursor_u8(&c);
    uint8_t flags = cursor_u8(&c);
    out->track_order = flags & TRACKS_ORDER;
    out->index_order = flags & INDEXES_ORDER;
    if (out->track_order)
        out->next_order = cursor_uint(&c, family->order_size);
    out->dense.heap = cursor_addr(&c, widths.offset);
    out->dense.by_name = cursor_addr(&c, widths.offset);
    if (out->index_order)
        out->dense.by_order = cursor_addr(&c, widths.offset);
    REQUIRE(!c.overrun && version == 0 && flags <= (TRACKS_ORDER | INDEXES_ORDER) &&
                out->next_order <= INT64_MAX,
            E_CORRUPT, "object header at address %" PRIu64 ": %s info message is damaged",
            header->address, family->noun);
    return OK;
}

status catalog_info_store(struct header *header, const struct message_family *family,
                          const struct catalog_info *info, struct widths widths)
{
    uint8_t body[INFO_SIZE_MAX];
    unsigned flags =
        (info->track_order ? TRACKS_ORDER : 0U) | (info->index_order ? INDEXES_ORDER : 0U);
    uint8_t *at = field_put(field_put(body, 0, 1), flags, 1);
    if (info->track_order)
        at = field_put(at, info->next_order, family->order_size);
    at = field_put(at, info->dense.heap, widths.offset);
    at = field_put(at, info->dense.by_name, widths.offset);
    if (info->index_order)
        at = field_put(at, info->dense.by_order, widths.offset);
    return header_set(header, (struct message){.type = family->info_type,
                                               .flags = family->info_flags,
                                               .body = {body, (size_t)(at - body)}});
}

status catalog_set_next_order(struct header *header, const struct message_family *family,
                              struct widths widths, uint64_t next_order)
{
    struct catalog_info info;
    TRY(catalog_info_read(&info, family, header, widths));
    info.next_order = next_order;
    return info.track_order ? catalog_info_store(header, family, &info, widths) : OK;
}

status catalog_open(struct catalog *out, const struct message_family *family, struct medium *medium,
                    const struct header *header)
{
    /* Most catalogs are compact, so the large `dense` is not cleared. */
    out->family = family;
    out->medium = medium;
    out->header = header;
    out->has_opened_dense = false;
    out->shared = (struct pool){0};
    TRY(catalog_info_read(&out->info, family, header, medium->widths));
    out->has_opened_dense = catalog_is_dense(&out->info);
    return out->has_opened_dense ? dense_open(&out->dense, medium, family, out->info.dense) : OK;
}

void catalog_close(struct catalog *catalog)
{
    if (catalog->has_opened_dense)
        dense_close(&catalog->dense);
    pool_free(&catalog->shared);
}

static size_t count_compact(const struct catalog *catalog)
{
    size_t count = 0;
    for (size_t i = 0; i < catalog->header->messages.count; i++)
        count += catalog->header->messages.items[i].type == catalog->family->type;
    return count;
}

uint64_t catalog_count(const struct catalog *catalog)
{
    return catalog->has_opened_dense ? btree2_count(&catalog->dense.by_name)
                                     : count_compact(catalog);
}

static status load_compact(struct named_message *out, struct catalog *catalog,
                           const struct message *message)
{
    *out = (struct named_message){.body = message->body, .order = message->order};
    uint64_t owner;
    if (catalog->family->by_name.flags.size > 0)
        TRY(message_heap_id(&out->shared_id, message, catalog->medium->widths));
    if (message->flags & MESSAGE_SHARED)
        TRY(message_resolve(&out->body, &owner, catalog->medium, message, &catalog->shared));
    TRY_IN(catalog->family->identify(out, catalog->medium->widths),
           "object header at address %" PRIu64, catalog->header->address);
    return OK;
}

/* The next of the family's messages in the header, from *position on. */
static status next_compact(struct named_message *out, struct catalog *catalog, size_t *position)
{
    const struct header *header = catalog->header;
    while (*position < header->messages.count) {
        const struct message *message = &header->messages.items[(*position)++];
        if (message->type == catalog->family->type)
            return load_compact(out, catalog, message);
    }
    *out = (struct named_message){0};
    return OK;
}

status catalog_find(struct named_message *out, struct catalog *catalog, const char *name)
{
    struct bytes wanted = {(const uint8_t *)name, strlen(name)};
    if (catalog->has_opened_dense)
        return dense_find(out, &catalog->dense, wanted);
    size_t position = 0;
    do
        TRY(next_compact(out, catalog, &position));
    while (out->body.data && !bytes_equal(out->name, wanted));
    return OK;
}

/* Each message has its own place in the file, which bounds what a damaged index can list. */
static uint64_t size_limit(const struct catalog *catalog)
{
    const struct fractal_heap *heap = &catalog->dense.heap;
    bool is_filtered = catalog->has_opened_dense && fractal_heap_is_filtered(heap);
    return is_filtered ? heap->decoded_size + catalog->medium->end : catalog->medium->end;
}

status catalog_next(struct named_message *out, struct catalog_walk *walk)
{
    struct catalog *catalog = walk->catalog;
    if (catalog->has_opened_dense) {
        walk->index.tree = &catalog->dense.by_name;
        TRY(dense_next(out, &catalog->dense, &walk->index));
    } else {
        TRY(next_compact(out, catalog, &walk->next));
        if (!catalog->shared.blocks)
            return OK;
    }
    walk->size_seen += out->body.size;
    REQUIRE(walk->size_seen <= size_limit(catalog), E_CORRUPT,
            "object header at address %" PRIu64 " lists one %s many times",
            catalog->header->address, catalog->family->noun);
    return OK;
}

static struct message as_message(const struct catalog *catalog, const struct named_message *named)
{
    /* A link's order is in its body. */
    bool order_is_outside = catalog->family->by_name.order.size > 0;
    return (struct message){.type = catalog->family->type,
                            .flags = named->shared_id ? MESSAGE_SHARED : 0,
                            .order = order_is_outside ? (uint16_t)named->order : 0,
                            .body = named->body};
}

/* Moves every message from dense storage into the header's list. */
static status make_compact(struct catalog *catalog, struct header *header)
{
    struct catalog_walk walk = {.catalog = catalog};
    for (;;) {
        struct named_message named;
        TRY(catalog_next(&named, &walk));
        if (!named.body.data)
            break;
        if (named.shared_id)
            TRY(message_encode_heap_id(&named.body, named.shared_id, &header->pool));
        else
            named.body.data = pool_copy(&header->pool, named.body.data, named.body.size);
        REQUIRE_MEMORY(named.body.data);
        TRY(header_adopt(header, as_message(catalog, &named)));
    }
    catalog->info.dense = no_dense_storage;
    return dense_destroy(&catalog->dense);
}

/* Moves every message from the header's list into new dense storage. */
static status make_dense(struct catalog *catalog, struct header *header, size_t count)
{
    AUTO_FREE struct named_message *messages = calloc(count, sizeof *messages);
    REQUIRE_MEMORY(messages);
    size_t position = 0;
    for (size_t i = 0; i < count; i++)
        TRY(next_compact(&messages[i], catalog, &position));
    header_remove(header, catalog->family->type);
    return dense_create(&catalog->info.dense, catalog->medium, catalog->family,
                        catalog->info.index_order, messages, count);
}

static bool has_name(const void *change, const void *name)
{
    return bytes_equal(((const struct named_message *)change)->name, *(const struct bytes *)name);
}

static uint64_t hash_name(struct bytes name)
{
    return hash_bytes(name.data, name.size);
}

/* Replaces or drops the header's messages that have a change in `pending`, and takes those changes
 * out of it. A replacement keeps its place. */
static status change_existing(struct catalog *catalog, struct header *header, struct table *pending)
{
    VECTOR_EACH (message, &header->messages) {
        if (message->type != catalog->family->type)
            continue;
        struct named_message old;
        TRY(load_compact(&old, catalog, message));
        uint64_t hash = hash_name(old.name);
        const struct named_message *change = table_find(pending, hash, has_name, &old.name);
        if (!change)
            continue;
        table_remove(pending, hash, change);
        *message =
            change->body.data ? as_message(catalog, change) : (struct message){.type = MESSAGE_NIL};
    }
    header_remove(header, MESSAGE_NIL);
    return OK;
}

static status update_compact(struct catalog *catalog, struct header *header,
                             const struct named_message *changes, size_t count)
{
    const struct named_message *end = changes + count;
    bool is_first = !header_find(header, catalog->family->type);
    CLEANUP(table_free) struct table pending = {0};
    if (!is_first) {
        for (const struct named_message *change = changes; change < end; change++)
            TRY(table_add(&pending, hash_name(change->name), (void *)change));
        TRY(change_existing(catalog, header, &pending));
    }
    for (const struct named_message *change = changes; change < end; change++)
        if (change->body.data &&
            (is_first || table_find(&pending, hash_name(change->name), has_name, &change->name)))
            TRY(header_adopt(header, as_message(catalog, change)));
    return OK;
}

static bool has_oversized(const struct header *header)
{
    size_t limit = header_body_max(header);
    for (size_t i = 0; i < header->messages.count; i++)
        if (header->messages.items[i].body.size > limit)
            return true;
    return false;
}

status catalog_update(bool *is_empty, struct catalog *catalog, struct header *header,
                      struct catalog_limits limits, const struct named_message *changes,
                      size_t count)
{
    enum dense_outcome outcome = DENSE_TOO_FEW;
    *is_empty = false;
    if (catalog->has_opened_dense) {
        TRY(dense_update(&outcome, &catalog->dense, changes, count, limits.min_dense));
        catalog->info.dense = catalog->dense.addresses;
        if (outcome == DENSE_UPDATED)
            return OK;
        TRY(make_compact(catalog, header));
    }
    TRY(update_compact(catalog, header, changes, count));
    size_t left = count_compact(catalog);
    *is_empty = left == 0;
    if (*is_empty)
        catalog->info.next_order = 0;
    if (*is_empty || limits.always_compact)
        return OK;
    bool wants_dense =
        outcome == DENSE_NEEDS_REBUILDING || left > limits.max_compact || has_oversized(header);
    return wants_dense ? make_dense(catalog, header, left) : OK;
}

status catalog_destroy(const struct message_family *family, struct medium *medium,
                       const struct header *header)
{
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, family, medium, header));
    return catalog.has_opened_dense ? dense_destroy(&catalog.dense) : OK;
}

status catalog_destroy_heap(const struct message_family *family, struct medium *medium,
                            const struct header *header)
{
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, family, medium, header));
    return catalog.has_opened_dense ? fractal_heap_destroy(&catalog.dense.heap) : OK;
}
