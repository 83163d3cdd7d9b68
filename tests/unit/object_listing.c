#include "object_listing.h"

#include <stdio.h>

#include "base/table.h"
#include "format/checksum.h"

#define LISTING_FILE "listing.txt"

/* h5dump puts the kind of each entry in the first columns. */
enum { KIND_COLUMNS = 12 };

struct lister {
    struct medium *medium;
    struct buffer *out;
    bool values;
    struct table seen;
};

/* Links and attribute records both begin with their names. */
static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static status list_attributes(struct lister *lister, const struct header *header, const char *path)
{
    CLEANUP(pool_free) struct pool pool = {0};
    AUTO_FREE attribute_list list = {0};
    struct attributes_info info;
    TRY(attributes_list(&list, lister->medium, header, &pool));
    TRY(attributes_describe(&info, lister->medium, header));
    REQUIRE(info.count == list.count, E_CORRUPT, "%s: attributes are miscounted", path);
    VECTOR_SORT(&list, by_name);
    VECTOR_EACH (record, &list) {
        struct attribute_record found;
        TRY(attributes_find(&found, lister->medium, header, record->name, &pool));
        REQUIRE(found.name && bytes_equal(found.data, record->data), E_CORRUPT,
                "%s: attribute %s is listed but not found", path, record->name);
        buffer_print(lister->out, " attribute  %s/%s", path, record->name);
        if (lister->values)
            buffer_print(lister->out, " %x", checksum_of(found.data.data, found.data.size));
        buffer_print(lister->out, "\n");
    }
    return OK;
}

static status list_object(struct lister *lister, uint64_t address, const char *path);

static status list_links(struct lister *lister, const struct header *header, const char *path)
{
    CLEANUP(pool_free) struct pool pool = {0};
    AUTO_FREE link_list list = {0};
    uint64_t count;
    TRY(links_list(&list, lister->medium, header, &pool));
    TRY(links_count(&count, lister->medium, header));
    REQUIRE(count == list.count, E_CORRUPT, "%s: links are miscounted", path);
    VECTOR_SORT(&list, by_name);
    VECTOR_EACH (link, &list) {
        struct link found;
        TRY(links_find(&found, lister->medium, header, link->name, &pool));
        REQUIRE(found.name && found.address == link->address, E_CORRUPT,
                "%s: link %s is listed but not found", path, link->name);
        CLEANUP(buffer_free) struct buffer child = {0};
        buffer_print(&child, "%s/%s", path, link->name);
        if (link->type == LINK_SOFT)
            buffer_print(lister->out, " link       %s -> %.*s\n", buffer_text(&child),
                         (int)found.value.size, (const char *)found.value.data);
        else
            buffer_print(lister->out, "%s\n", buffer_text(&child));
        if (link->type == LINK_HARD)
            TRY(list_object(lister, link->address, buffer_text(&child)));
    }
    return OK;
}

static status list_object(struct lister *lister, uint64_t address, const char *path)
{
    CLEANUP(header_free) struct header header;
    TRY(header_read(&header, lister->medium, address));
    VECTOR_EACH (message, &header.messages) {
        struct bytes body;
        uint64_t owner;
        TRY(message_resolve(&body, &owner, lister->medium, message, &header.pool));
    }
    if (table_find(&lister->seen, hash_u64(address), NULL, NULL))
        return OK;
    TRY(table_add(&lister->seen, hash_u64(address), lister));
    TRY(list_attributes(lister, &header, path));
    bool is_group =
        header_find(&header, MESSAGE_LINK_INFO) || header_find(&header, MESSAGE_SYMBOL_TABLE);
    return is_group ? list_links(lister, &header, path) : OK;
}

status listing_of(struct buffer *out, struct rig *rig, bool values)
{
    struct lister lister = {.medium = &rig->medium, .out = out, .values = values};
    buffer_print(out, "/\n");
    status result = list_object(&lister, rig->superblock.root, "");
    table_free(&lister.seen);
    return result;
}

void run_stock_tool(const char *tool, const char *format, ...)
{
    const char *h5dump = getenv("STOCK_H5DUMP");
    const char *slash = h5dump ? strrchr(h5dump, '/') : NULL;
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *rest = NULL;
    assert_true(vasprintf(&rest, format, arguments) >= 0);
    va_end(arguments);
    CLEANUP(buffer_free) struct buffer command = {0};
    buffer_print(&command, "'%.*s%s' %s", slash ? (int)(slash + 1 - h5dump) : 0,
                 slash ? h5dump : "", tool, rest);
    if (system(buffer_text(&command)) != 0)
        fail_msg("failed: %s", buffer_text(&command));
}

/* Keeps the kind only of attributes and soft links, and drops committed types that have no name. */
static void add_stock_line(struct buffer *out, char *line)
{
    char *path = strchr(line, '/');
    if (line[0] != ' ' || !path || strncmp(line, " datatype   /#", KIND_COLUMNS + 2) == 0)
        return;
    if (strncmp(line, " attribute  ", KIND_COLUMNS) == 0 ||
        strncmp(line, " link       ", KIND_COLUMNS) == 0) {
        buffer_print(out, "%s", line);
        return;
    }
    const char *end = strstr(path, " -> ") ?: strchr(path, '\n');
    buffer_print(out, "%.*s\n", (int)(end - path), path);
}

void assert_stock_lists_alike(const char *path)
{
    run_stock_tool("h5dump", "-n 1 '%s' > " LISTING_FILE, path);
    CLEANUP(buffer_free) struct buffer stock = {0};
    FILE *file = fopen(LISTING_FILE, "r");
    assert_non_null(file);
    AUTO_FREE char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;)
        add_stock_line(&stock, line);
    assert_int_equal(fclose(file), 0);

    struct rig rig;
    rig_open(&rig, path, STORAGE_READ);
    CLEANUP(buffer_free) struct buffer ours = {0};
    assert_done(listing_of(&ours, &rig, false));
    rig_close(&rig);
    const char *a = buffer_text(&ours), *b = buffer_text(&stock);
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    if (a[same] != b[same])
        fail_msg("%s: Tutti lists \"%.80s\" where stock lists \"%.80s\"", path, a + same, b + same);
}
