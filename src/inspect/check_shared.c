/* The table of messages that are stored once for the whole file. */
#include <inttypes.h>

#include "format/field.h"
#include "format/fractal_heap.h"
#include "format/shared_message.h"
#include "inspect/check.h"

struct shared_use {
    struct subject first_user;
    unsigned index;
    uint64_t id, count, stored_count;
};

static bool same_message(const void *item, const void *key)
{
    const struct shared_use *a = item, *b = key;
    return a->index == b->index && a->id == b->id;
}

static struct shared_use *find_use(const struct check *check, const struct shared_use *key)
{
    return table_find(&check->shared_uses, hash_u64(key->id), same_message, key);
}

status check_shared_use(struct check *check, unsigned type, const uint8_t *id)
{
    const struct shared_index *index = shared_table_find(&check->shared_table, type);
    if (!index)
        return OK; /* Reading the message says so. */
    struct shared_use key = {.first_user = check->subject,
                             .index = (unsigned)(index - check->shared_table.indexes),
                             .id = field_get(id, SHARED_HEAP_ID_SIZE)};
    struct shared_use *use = find_use(check, &key);
    if (!use) {
        use = pool_copy(&check->survey.pool, &key, sizeof key);
        REQUIRE_MEMORY(use);
        TRY(table_add(&check->shared_uses, hash_u64(key.id), use));
    }
    use->count++;
    return OK;
}

static status check_index(struct check *check, unsigned number)
{
    const struct shared_index *index = &check->shared_table.indexes[number];
    AUTO_FREE shared_records records = {0};
    TRY(shared_index_list(&records, index, check->medium));
    if (index->heap == ADDR_UNDEF && records.count == 0)
        return OK;
    CLEANUP(fractal_heap_close) struct fractal_heap heap;
    TRY(fractal_heap_open(&heap, check->medium, index->heap, SHARED_HEAP_ID_SIZE));
    TRY(check_hold_released(check, "the shared messages", fractal_heap_destroy(&heap)));
    AUTO_FREE struct heap_usage usage = {0};
    VECTOR_EACH (record, &records) {
        if (!record->id)
            continue;
        struct bytes body;
        TRY(fractal_heap_read(&body, &heap, record->id));
        TRY(heap_usage_add(&usage, &heap, record->id));
        struct shared_use *use =
            find_use(check, &(struct shared_use){.index = number,
                                                 .id = field_get(record->id, SHARED_HEAP_ID_SIZE)});
        if (use)
            use->stored_count = record->uses;
    }
    return fractal_heap_verify(&heap, &usage);
}

/* Tutti never lowers a count, so only one that is too low is wrong. */
void check_shared_messages(struct check *check)
{
    const struct shared_table *table = &check->shared_table;
    if (table->count == 0)
        return;
    bool is_sound =
        check_passes(check, check_hold_released(check, "the shared message table",
                                                shared_table_destroy(table, check->medium)));
    for (unsigned i = 0; i < table->count; i++)
        is_sound &= check_passes(check, check_index(check, i));
    const struct shared_use *use;
    TABLE_EACH (use, &check->shared_uses) {
        check->subject = use->first_user;
        if (is_sound && use->stored_count < use->count)
            check_find(check, SEVERITY_DAMAGED,
                       "shared message index at address %" PRIu64 " counts %" PRIu64
                       " users of a message that has %" PRIu64,
                       table->indexes[use->index].address, use->stored_count, use->count);
    }
    check->subject = (struct subject){0};
}
