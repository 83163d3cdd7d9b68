#include "format/shared_table.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/btree2.h"
#include "format/checked_block.h"
#include "format/field.h"

/* The bytes of an index header before its two addresses. */
enum { INDEX_FIXED_SIZE = 14 };

/* A record is of a message in the heap, or of one that is still in its only user's header. */
enum { RECORD_IN_HEADER = 1, RECORD_TYPE = 6, RECORD_ADDRESS = 9, HEAP_RECORD_SIZE = 17 };

static size_t table_size(unsigned count, struct widths widths)
{
    return SIGNATURE_BYTES + count * (INDEX_FIXED_SIZE + 2 * (size_t)widths.offset) +
           CHECKSUM_BYTES;
}

static size_t list_size(size_t count)
{
    return SIGNATURE_BYTES + count * HEAP_RECORD_SIZE + CHECKSUM_BYTES;
}

status shared_table_read(struct shared_table *out, struct medium *medium, struct bytes message)
{
    const char *what = "shared message table";
    struct widths widths = medium->widths;
    struct cursor c = cursor_over(message.data, message.size);
    uint8_t version = cursor_u8(&c);
    out->address = cursor_addr(&c, widths.offset);
    out->count = cursor_u8(&c);
    REQUIRE(!c.overrun && version == 0 && out->count <= SHARED_INDEXES_MAX, E_CORRUPT,
            "%s message is damaged", what);
    TRY(checked_block_read_unversioned(&c, medium, out->address, table_size(out->count, widths),
                                       "SMTB", what));
    for (struct shared_index *index = out->indexes; index < out->indexes + out->count; index++) {
        version = cursor_u8(&c);
        REQUIRE(version == 0, E_UNSUPPORTED, "%s at address %" PRIu64 " has the unknown version %u",
                what, out->address, version);
        index->is_tree = cursor_u8(&c);
        index->types = cursor_u16(&c);
        index->least_size = cursor_u32(&c);
        index->max_list = cursor_u16(&c);
        index->min_tree = cursor_u16(&c);
        index->count = cursor_u16(&c);
        index->address = cursor_addr(&c, widths.offset);
        index->heap = cursor_addr(&c, widths.offset);
    }
    return OK;
}

struct sharing_policy shared_table_policy(const struct shared_table *table)
{
    struct sharing_policy policy = {.index_count = table->count};
    for (unsigned i = 0; i < table->count; i++) {
        policy.indexes[i].types = table->indexes[i].types;
        policy.indexes[i].least_size = table->indexes[i].least_size;
        policy.max_list = table->indexes[i].max_list;
        policy.min_tree = table->indexes[i].min_tree;
    }
    return policy;
}

/* Files have one bit for each type number, not the consecutive bits of the specification. */
const struct shared_index *shared_table_find(const struct shared_table *table, unsigned type)
{
    unsigned bit = type == MESSAGE_OLD_FILL ? MESSAGE_FILL : type;
    for (size_t i = 0; bit < 16 && i < table->count; i++)
        if (table->indexes[i].types >> bit & 1)
            return &table->indexes[i];
    return NULL;
}

static status write_table(struct header *extension, struct medium *medium,
                          struct shared_table *table)
{
    size_t width = medium->widths.offset;
    CLEANUP(buffer_free) struct buffer image = {0};
    buffer_put(&image, "SMTB", SIGNATURE_BYTES);
    for (unsigned i = 0; i < table->count; i++) {
        const struct shared_index *index = &table->indexes[i];
        buffer_put_uint(&image, 0, 1);
        buffer_put_uint(&image, index->is_tree, 1);
        buffer_put_uint(&image, index->types, 2);
        buffer_put_uint(&image, index->least_size, 4);
        buffer_put_uint(&image, index->max_list, 2);
        buffer_put_uint(&image, index->min_tree, 2);
        buffer_put_uint(&image, index->count, 2);
        buffer_put_uint(&image, index->address, width);
        buffer_put_uint(&image, index->heap, width);
    }
    TRY(checked_block_write(&table->address, medium, &image,
                            table_size(table->count, medium->widths)));
    uint8_t body[2 + sizeof(uint64_t)] = {0};
    field_put(field_put(body + 1, table->address, width), table->count, 1);
    return header_set(extension, (struct message){.type = MESSAGE_SHARED_TABLE,
                                                  .flags = MESSAGE_CONSTANT | MESSAGE_UNSHAREABLE,
                                                  .body = {body, 2 + width}});
}

status shared_table_create(struct header *extension, struct medium *medium,
                           const struct sharing_policy *policy)
{
    struct shared_table table = {.count = policy->index_count};
    REQUIRE(table.count <= SHARED_INDEXES_MAX &&
                (policy->max_list | policy->min_tree) <= UINT16_MAX,
            E_ARGUMENT, "the settings for shared messages are out of range");
    unsigned taken = 0;
    for (unsigned i = 0; i < table.count; i++) {
        REQUIRE(!(taken & policy->indexes[i].types), E_ARGUMENT,
                "one type of message is given to more than one shared message index");
        taken |= policy->indexes[i].types;
        table.indexes[i] = (struct shared_index){.is_tree = policy->max_list == 0,
                                                 .types = (uint16_t)policy->indexes[i].types,
                                                 .max_list = (uint16_t)policy->max_list,
                                                 .min_tree = (uint16_t)policy->min_tree,
                                                 .least_size = policy->indexes[i].least_size,
                                                 .address = ADDR_UNDEF,
                                                 .heap = ADDR_UNDEF};
    }
    return write_table(extension, medium, &table);
}

typedef VECTOR(struct btree_change) record_list;

static int by_place(const void *a, const void *b)
{
    const struct message_place *x = a, *y = b;
    return x->header != y->header ? compare_u64(x->header, y->header)
                                  : compare_u64(x->type, y->type);
}

static status read_list(record_list *out, const struct shared_index *index, struct medium *medium)
{
    const char *what = "shared message list";
    REQUIRE(index->count <= index->max_list, E_CORRUPT, "%s at address %" PRIu64 " is overfull",
            what, index->address);
    struct cursor c;
    TRY(checked_block_read_unversioned(&c, medium, index->address, list_size(index->count), "SMLI",
                                       what));
    for (size_t i = 0; i < index->count; i++)
        TRY(VECTOR_PUSH(out, (struct btree_change){.record = cursor_take(&c, HEAP_RECORD_SIZE)}));
    return OK;
}

/* *tree is set only if the index is one. */
static status read_records(record_list *out, struct btree2 *tree, const struct shared_index *index,
                           struct medium *medium)
{
    if (index->address == ADDR_UNDEF)
        return OK;
    if (!index->is_tree)
        return read_list(out, index, medium);
    TRY(btree2_open_sized(tree, medium, index->address, BTREE2_SHARED_MESSAGE, HEAP_RECORD_SIZE));
    struct btree2_walk walk = {.tree = tree};
    for (const uint8_t *record;;) {
        TRY(btree2_walk_next(&record, &walk));
        if (!record)
            return OK;
        TRY(VECTOR_PUSH(out, (struct btree_change){.record = record}));
    }
}

status shared_index_list(shared_records *out, const struct shared_index *index,
                         struct medium *medium)
{
    AUTO_FREE record_list stored = {0};
    struct btree2 tree;
    TRY(read_records(&stored, &tree, index, medium));
    bool is_sound = (uint16_t)stored.count == index->count;
    uint32_t previous = 0;
    VECTOR_EACH (entry, &stored) {
        struct cursor c = cursor_over(entry->record, HEAP_RECORD_SIZE);
        uint8_t place = cursor_u8(&c);
        struct shared_record record = {.hash = cursor_u32(&c), .uses = 1};
        if (place != RECORD_IN_HEADER) {
            record.uses = cursor_u32(&c);
            record.id = c.base + c.pos;
        }
        is_sound &= place <= RECORD_IN_HEADER && (!index->is_tree || record.hash >= previous);
        previous = record.hash;
        TRY(VECTOR_PUSH(out, record));
    }
    REQUIRE(is_sound, E_CORRUPT,
            "shared message index at address %" PRIu64 " has a wrong count, order or record",
            index->address);
    return OK;
}

static status release_index(const struct shared_index *index, struct medium *medium)
{
    if (index->address == ADDR_UNDEF)
        return OK;
    if (!index->is_tree)
        return medium_release(medium, index->address, list_size(index->max_list));
    struct btree2 tree;
    TRY(btree2_open(&tree, medium, index->address, BTREE2_SHARED_MESSAGE));
    return btree2_destroy(&tree);
}

status shared_table_destroy(const struct shared_table *table, struct medium *medium)
{
    for (unsigned i = 0; i < table->count; i++)
        TRY(release_index(&table->indexes[i], medium));
    return medium_release(medium, table->address, table_size(table->count, medium->widths));
}

static bool is_unshared(const struct medium *medium, const uint8_t *record)
{
    struct message_place place = {field_get(record + RECORD_ADDRESS, medium->widths.offset),
                                  record[RECORD_TYPE]};
    return record[0] == RECORD_IN_HEADER &&
           bsearch(&place, medium->unshared.items, medium->unshared.count, sizeof place, by_place);
}

/* Records with one hash sort by the messages themselves, so a tree is made anew in its order. */
static status prune_index(struct shared_index *index, struct medium *medium)
{
    AUTO_FREE record_list stored = {0}, kept = {0};
    struct btree2 tree = {0};
    TRY(read_records(&stored, &tree, index, medium));
    VECTOR_EACH (entry, &stored)
        if (!is_unshared(medium, entry->record))
            TRY(VECTOR_PUSH(&kept, *entry));
    if (kept.count == stored.count)
        return OK;
    index->count = (uint16_t)kept.count;
    TRY(release_index(index, medium));
    if (index->is_tree) {
        struct btree2 empty = btree2_new(medium, tree.shape);
        return btree2_update(&index->address, &empty, kept.items, kept.count,
                             (struct btree_order){0});
    }
    CLEANUP(buffer_free) struct buffer image = {0};
    buffer_put(&image, "SMLI", SIGNATURE_BYTES);
    VECTOR_EACH (change, &kept)
        buffer_put(&image, change->record, HEAP_RECORD_SIZE);
    return checked_block_write(&index->address, medium, &image, list_size(index->max_list));
}

status shared_table_prune(bool *changed, struct header *extension, struct medium *medium)
{
    const struct message *message = header_find(extension, MESSAGE_SHARED_TABLE);
    if (!message || medium->unshared.count == 0)
        return OK;
    struct shared_table table;
    TRY(shared_table_read(&table, medium, message->body));
    VECTOR_SORT(&medium->unshared, by_place);
    bool is_pruned = false;
    for (struct shared_index *index = table.indexes; index < table.indexes + table.count; index++) {
        uint64_t before = index->address;
        TRY(prune_index(index, medium));
        is_pruned |= index->address != before;
    }
    if (!is_pruned)
        return OK;
    *changed = true;
    TRY(medium_release(medium, table.address, table_size(table.count, medium->widths)));
    return write_table(extension, medium, &table);
}
