/* A group's links, damaged or not. */
#include "format/catalog.h"
#include "format/link_message.h"
#include "format/symbol_table.h"
#include "inspect/survey.h"
#include "inspect/text.h"

/* Each link in a damaged block fails by itself, at the cost of that block's checksum. */
enum { FAILURES_MAX = 4096 };

static status keep(link_list *out, struct link link, struct bytes name, struct pool *pool)
{
    TRY(link_keep(&link, name, pool));
    return VECTOR_PUSH(out, link);
}

static status salvage_catalog(link_list *out, struct medium *medium, const struct header *header,
                              struct pool *pool)
{
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &link_family, medium, header));
    struct catalog_walk walk = {.catalog = &catalog};
    for (unsigned failures = 0; failures < FAILURES_MAX;) {
        struct named_message next;
        if (catalog_next(&next, &walk) != OK) {
            failures = catalog.has_opened_dense && !walk.index.begun ? FAILURES_MAX : failures + 1;
            continue;
        }
        if (!next.body.data)
            break;
        struct link link;
        TRY(link_message_decode(&link, &next.name, next.body, medium->widths));
        TRY(keep(out, link, next.name, pool));
    }
    return OK;
}

static status salvage_table(link_list *out, struct medium *medium, struct bytes message,
                            struct pool *pool)
{
    struct symbol_table table;
    TRY(symbol_table_open(&table, medium, message));
    struct symbol_walk walk = symbol_table_walk(&table);
    AUTO_FREE link_list links = {0};
    for (unsigned failures = 0; !walk.has_ended && failures < FAILURES_MAX;)
        if (symbol_table_next(&links, &walk) != OK)
            failures = walk.nodes.height == 0 ? FAILURES_MAX : failures + 1;
    VECTOR_EACH (link, &links)
        TRY(keep(out, *link, text_bytes(link->name), pool));
    return OK;
}

status survey_links(link_list *out, struct medium *medium, const struct header *header,
                    struct pool *pool)
{
    struct failure first;
    first.code = OK;
    if (error_keep(&first, links_list(out, medium, header, pool)))
        return OK;
    out->count = 0;
    const struct message *table = links_symbol_table(header);
    (void)error_keep(&first, table ? salvage_table(out, medium, table->body, pool)
                                   : salvage_catalog(out, medium, header, pool));
    return error_restore(&first);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct link *)a)->name, ((const struct link *)b)->name);
}

void links_sort(link_list *links)
{
    VECTOR_SORT(links, by_name);
}

status external_link_parse(const char **file, const char **path, struct bytes value)
{
    struct cursor c = cursor_over(value.data, value.size);
    uint8_t version_and_flags = cursor_u8(&c);
    *file = cursor_string(&c);
    *path = cursor_string(&c);
    REQUIRE(!c.overrun && version_and_flags == 0, E_CORRUPT, "external link has a damaged value");
    return OK;
}
