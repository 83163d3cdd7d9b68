#include "format/links.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/catalog.h"
#include "format/field.h"
#include "format/link_message.h"
#include "format/symbol_table.h"

enum { GROUP_HAS_LIMITS = 1, GROUP_HAS_ESTIMATES = 2 };

static const struct link_options default_options = {.max_compact = DEFAULT_MAX_COMPACT,
                                                    .min_dense = DEFAULT_MIN_DENSE,
                                                    .estimated_count = 4,
                                                    .estimated_length = 8};

static status identify(struct named_message *message, struct widths widths)
{
    struct link link;
    TRY(link_message_decode(&link, &message->name, message->body, widths));
    message->order = (uint64_t)link.order;
    return OK;
}

const struct message_family link_family = {
    .noun = "link",
    .type = MESSAGE_LINK,
    .info_type = MESSAGE_LINK_INFO,
    .order_size = 8,
    .heap_start_bits = 9,
    .by_name = {.type = BTREE2_LINK_NAME, .size = 11, .hash = {0, 4}, .id = {4, 7}},
    .by_order = {.type = BTREE2_LINK_ORDER, .size = 15, .order = {0, 8}, .id = {8, 7}},
    .identify = identify};

/* The group info message (format specification IV.A.2.k) has only what is not the default. */
static status add_group_info(struct header *header, struct link_options options)
{
    uint8_t body[10] = {0};
    uint8_t *at = body + 2;
    if (options.max_compact != default_options.max_compact ||
        options.min_dense != default_options.min_dense) {
        body[1] |= GROUP_HAS_LIMITS;
        at = field_put(field_put(at, options.max_compact, 2), options.min_dense, 2);
    }
    if (options.estimated_count != default_options.estimated_count ||
        options.estimated_length != default_options.estimated_length) {
        body[1] |= GROUP_HAS_ESTIMATES;
        at = field_put(field_put(at, options.estimated_count, 2), options.estimated_length, 2);
    }
    return header_set(header, (struct message){.type = MESSAGE_GROUP_INFO,
                                               .flags = MESSAGE_CONSTANT,
                                               .body = {body, (size_t)(at - body)}});
}

static status read_group_info(struct link_options *out, const struct header *header)
{
    *out = default_options;
    const struct message *message = header_find(header, MESSAGE_GROUP_INFO);
    if (!message)
        return OK;
    struct cursor c = cursor_over(message->body.data, message->body.size);
    uint8_t version = cursor_u8(&c);
    uint8_t flags = cursor_u8(&c);
    if (flags & GROUP_HAS_LIMITS) {
        out->max_compact = cursor_u16(&c);
        out->min_dense = cursor_u16(&c);
    }
    if (flags & GROUP_HAS_ESTIMATES) {
        out->estimated_count = cursor_u16(&c);
        out->estimated_length = cursor_u16(&c);
    }
    REQUIRE(!c.overrun && version == 0, E_CORRUPT,
            "object header at address %" PRIu64 ": group info message is damaged", header->address);
    return OK;
}

status links_init(struct header *header, struct widths widths, struct link_options options)
{
    struct catalog_info info = {.track_order = options.track_order,
                                .index_order = options.index_order,
                                .dense = {ADDR_UNDEF, ADDR_UNDEF, ADDR_UNDEF}};
    TRY(catalog_info_store(header, &link_family, &info, widths));
    return add_group_info(header, options);
}

const struct message *links_symbol_table(const struct header *header)
{
    return header_find(header, MESSAGE_LINK_INFO) ? NULL
                                                  : header_find(header, MESSAGE_SYMBOL_TABLE);
}

static status open_table(struct symbol_table *out, struct medium *medium,
                         const struct header *header)
{
    const struct message *message = links_symbol_table(header);
    REQUIRE(message, E_CORRUPT, "object header at address %" PRIu64 " is not a group's",
            header->address);
    TRY_IN(symbol_table_open(out, medium, message->body), "object header at address %" PRIu64,
           header->address);
    return OK;
}

/* Opens the symbol table if that is how the group keeps its links. */
static status open_if_old(bool *is_old, struct symbol_table *table, struct medium *medium,
                          const struct header *header)
{
    *is_old = !header_find(header, MESSAGE_LINK_INFO);
    return *is_old ? open_table(table, medium, header) : OK;
}

status links_describe(struct links_info *out, struct medium *medium, const struct header *header)
{
    struct catalog_info info;
    TRY(catalog_info_read(&info, &link_family, header, medium->widths));
    TRY(read_group_info(&out->options, header));
    out->options.track_order = info.track_order;
    out->options.index_order = info.index_order;
    out->next_order = (int64_t)info.next_order;
    if (!header_find(header, MESSAGE_LINK_INFO))
        out->storage = LINKS_SYMBOL_TABLE;
    else
        out->storage = catalog_is_dense(&info) ? LINKS_DENSE : LINKS_COMPACT;
    return OK;
}

status links_count(uint64_t *out, struct medium *medium, const struct header *header)
{
    bool is_old;
    struct symbol_table table;
    TRY(open_if_old(&is_old, &table, medium, header));
    if (is_old)
        return symbol_table_count(out, &table);
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &link_family, medium, header));
    *out = catalog_count(&catalog);
    return OK;
}

static struct bytes name_of(const struct link *link)
{
    return (struct bytes){(const uint8_t *)link->name, strlen(link->name)};
}

static status decode_and_keep(struct link *out, struct bytes body, struct widths widths,
                              struct pool *pool)
{
    struct bytes name;
    TRY(link_message_decode(out, &name, body, widths));
    return link_keep(out, name, pool);
}

status links_find(struct link *out, struct medium *medium, const struct header *header,
                  const char *name, struct pool *pool)
{
    *out = (struct link){0};
    bool is_old;
    struct symbol_table table;
    TRY(open_if_old(&is_old, &table, medium, header));
    if (is_old) {
        TRY(symbol_table_find(out, &table, name));
        return out->name ? link_keep(out, name_of(out), pool) : OK;
    }
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &link_family, medium, header));
    struct named_message found;
    TRY(catalog_find(&found, &catalog, name));
    return found.body.data ? decode_and_keep(out, found.body, medium->widths, pool) : OK;
}

static status list_old(link_list *out, const struct symbol_table *table, struct pool *pool)
{
    size_t first = out->count;
    TRY(symbol_table_list(out, table));
    for (size_t i = first; i < out->count; i++)
        TRY(link_keep(&out->items[i], name_of(&out->items[i]), pool));
    return OK;
}

status links_list(link_list *out, struct medium *medium, const struct header *header,
                  struct pool *pool)
{
    bool is_old;
    struct symbol_table table;
    TRY(open_if_old(&is_old, &table, medium, header));
    if (is_old)
        return list_old(out, &table, pool);
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &link_family, medium, header));
    struct catalog_walk walk = {.catalog = &catalog};
    for (;;) {
        struct named_message next;
        TRY(catalog_next(&next, &walk));
        if (!next.body.data)
            return OK;
        struct link link;
        TRY(decode_and_keep(&link, next.body, medium->widths, pool));
        TRY(VECTOR_PUSH(out, link));
    }
}

/* Puts the links in the header's list, however many they are. Its parent's entry for the group may
 * go on caching the table's addresses: readers go by the header, and stock leaves them too. */
static status upgrade(struct header *header, const struct symbol_table *table)
{
    struct widths widths = table->tree.medium->widths;
    AUTO_FREE link_list links = {0};
    TRY(symbol_table_list(&links, table));
    header_remove(header, MESSAGE_SYMBOL_TABLE);
    TRY(links_init(header, widths, default_options));
    VECTOR_EACH (link, &links) {
        struct message message = {.type = MESSAGE_LINK};
        TRY(link_message_encode(&message.body, link, widths, &header->pool));
        TRY(header_adopt(header, message));
    }
    return symbol_table_destroy(table);
}

static status raise_next_order(struct catalog_info *info, int64_t order)
{
    REQUIRE(order >= 0 && order < INT64_MAX, E_LIMIT, "a link's creation order is out of range");
    info->next_order = max_u64(info->next_order, (uint64_t)order + 1);
    return OK;
}

/* A link has a creation order just if its group tracks them. One that lacks it comes last. */
static status encode_changes(struct named_message *out, struct catalog *catalog,
                             struct header *header, const struct link_change *changes, size_t count)
{
    struct catalog_info *info = &catalog->info;
    for (size_t i = 0; info->track_order && i < count; i++)
        if (changes[i].link.has_order)
            TRY(raise_next_order(info, changes[i].link.order));
    for (size_t i = 0; i < count; i++) {
        struct link link = changes[i].link;
        out[i] = (struct named_message){.name = name_of(&link)};
        if (changes[i].remove)
            continue;
        if (info->track_order && !link.has_order) {
            link.order = (int64_t)info->next_order;
            TRY(raise_next_order(info, link.order));
        }
        link.has_order = info->track_order;
        out[i].order = (uint64_t)link.order;
        TRY(link_message_encode(&out[i].body, &link, catalog->medium->widths, &header->pool));
    }
    return OK;
}

status links_update(struct header *header, struct medium *medium, const struct link_change *changes,
                    size_t count)
{
    if (count == 0)
        return OK;
    bool is_old;
    struct symbol_table table;
    TRY(open_if_old(&is_old, &table, medium, header));
    if (is_old)
        TRY(upgrade(header, &table));
    struct link_options options;
    TRY(read_group_info(&options, header));
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &link_family, medium, header));
    AUTO_FREE VECTOR(struct named_message) encoded = {0};
    TRY(VECTOR_RESERVE(&encoded, count));
    TRY(encode_changes(encoded.items, &catalog, header, changes, count));
    struct catalog_limits limits = {.max_compact = options.max_compact,
                                    .min_dense = options.min_dense};
    bool is_empty;
    TRY(catalog_update(&is_empty, &catalog, header, limits, encoded.items, count));
    return catalog_info_store(header, &link_family, &catalog.info, medium->widths);
}

status links_set_next_order(struct header *header, struct medium *medium, uint64_t next_order)
{
    return catalog_set_next_order(header, &link_family, medium->widths, next_order);
}

status links_destroy(const struct header *header, struct medium *medium)
{
    if (!links_symbol_table(header))
        return catalog_destroy(&link_family, medium, header);
    struct symbol_table table;
    TRY(open_table(&table, medium, header));
    return symbol_table_destroy(&table);
}

status links_destroy_heap(const struct header *header, struct medium *medium)
{
    if (!links_symbol_table(header))
        return catalog_destroy_heap(&link_family, medium, header);
    struct symbol_table table;
    TRY(open_table(&table, medium, header));
    return local_heap_destroy(&table.names);
}
