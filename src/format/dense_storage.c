#include "format/dense_storage.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/checksum.h"
#include "format/field.h"
#include "format/shared_message.h"

enum { RECORD_MAX = 17 };

static uint64_t record_get(const uint8_t *record, struct record_field field)
{
    return field_get(record + field.position, field.size);
}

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

/* The message that a record of the name index points to, which is absent if `record` is NULL. */
static status load(struct named_message *out, struct dense_storage *dense, const uint8_t *record)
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

struct name_key {
    uint32_t hash;
    const struct bytes *name;
};

static struct name_key key_of(const struct bytes *name)
{
    return (struct name_key){checksum_of(name->data, name->size), name};
}

static int compare_text(struct bytes a, struct bytes b)
{
    int order = memcmp(a.data, b.data, min_u64(a.size, b.size));
    return order != 0 ? order : compare_u64(a.size, b.size);
}

/* Names decide only between equal hashes. */
static status compare_name(int *order, const void *key, const uint8_t *stored, void *context)
{
    const struct name_key *wanted = key;
    struct dense_storage *dense = context;
    uint32_t hash;
    memcpy(&hash, stored + dense->family->by_name.hash.position, sizeof hash);
    *order = compare_u64(wanted->hash, hash);
    if (*order != 0)
        return OK;
    struct named_message other;
    TRY(load(&other, dense, stored));
    *order = compare_text(*wanted->name, other.name);
    return OK;
}

static status find_record(const uint8_t **record, struct dense_storage *dense,
                          const struct name_key *key)
{
    return btree2_find(record, &dense->by_name, key, (struct btree_order){compare_name, dense});
}

status dense_find(struct named_message *out, struct dense_storage *dense, struct bytes name)
{
    struct name_key key = key_of(&name);
    const uint8_t *record;
    TRY(find_record(&record, dense, &key));
    return load(out, dense, record);
}

status dense_next(struct named_message *out, struct dense_storage *dense, struct btree2_walk *walk)
{
    const uint8_t *record;
    TRY(btree2_walk_next(&record, walk));
    return load(out, dense, record);
}

/* One change, and what is learnt about it on the way. */
struct step {
    struct name_key key;
    const struct named_message *change;
    bool replaces;
    uint64_t old_order;
    uint8_t id[HEAP_ID_MAX];
};

struct edit {
    struct dense_storage *dense;
    struct heap_update heap;
    VECTOR(struct step) steps; /* Without removals of what is not there. */
    uint64_t added, removed;   /* A replacement counts as both. */
    size_t largest;

    /* What is handed to one index at a time. */
    VECTOR(struct btree_change) changes;
    uint8_t (*records)[RECORD_MAX];
};

static void edit_free(struct edit *edit)
{
    heap_update_free(&edit->heap);
    VECTOR_FREE(&edit->steps);
    VECTOR_FREE(&edit->changes);
    free(edit->records);
}

static status note_removal(struct edit *edit, struct step *step, const uint8_t *record)
{
    const struct index_layout *layout = &edit->dense->family->by_name;
    struct named_message old;
    TRY(load(&old, edit->dense, record));
    step->replaces = true;
    step->old_order = old.order;
    edit->removed++;
    return old.shared_id ? OK : heap_update_remove(&edit->heap, record + layout->id.position);
}

/* Finds what the changes displace. It adds nothing to the batch. */
static status plan(struct edit *edit, const struct named_message *changes, size_t count)
{
    TRY(VECTOR_RESERVE(&edit->steps, count));
    for (const struct named_message *change = changes; change < changes + count; change++) {
        struct step step = {.key = key_of(&change->name), .change = change};
        const uint8_t *record = NULL;
        if (btree2_count(&edit->dense->by_name) > 0)
            TRY(find_record(&record, edit->dense, &step.key));
        if (record)
            TRY(note_removal(edit, &step, record));
        if (change->body.data) {
            edit->added++;
            edit->largest = max_u64(edit->largest, change->body.size);
        }
        if (record || change->body.data)
            TRY(VECTOR_PUSH(&edit->steps, step));
    }
    return OK;
}

/* Queues a step for one index: its new record, or with no `step` the removal of the key. */
static status queue_change(struct edit *edit, const struct index_layout *layout, const void *key,
                           const struct step *step)
{
    uint8_t *record = NULL;
    if (step && step->change->body.data) {
        record = edit->records[step - edit->steps.items];
        field_put_bytes(record + layout->id.position, step->id, layout->id.size);
        field_put(record + layout->hash.position, step->key.hash, layout->hash.size);
        field_put(record + layout->flags.position, step->change->shared_id ? MESSAGE_SHARED : 0,
                  layout->flags.size);
        field_put(record + layout->order.position, step->change->order, layout->order.size);
    }
    return VECTOR_PUSH(&edit->changes, (struct btree_change){.key = key, .record = record});
}

/* A key and the step that it comes from. Sorting these moves less than sorting steps. */
struct sort_item {
    uint64_t key;
    const struct step *step;
};

typedef VECTOR(struct sort_item) sort_list;

static int by_hash_then_name(const void *a, const void *b)
{
    const struct sort_item *x = a, *y = b;
    return x->key != y->key ? compare_u64(x->key, y->key)
                            : compare_text(*x->step->key.name, *y->step->key.name);
}

static status update_name_index(struct edit *edit)
{
    struct dense_storage *dense = edit->dense;
    AUTO_FREE sort_list sorted = {0};
    TRY(VECTOR_RESERVE(&sorted, edit->steps.count));
    VECTOR_EACH (step, &edit->steps)
        TRY(VECTOR_PUSH(&sorted, (struct sort_item){step->key.hash, step}));
    VECTOR_SORT(&sorted, by_hash_then_name);
    edit->changes.count = 0;
    VECTOR_EACH (item, &sorted) {
        REQUIRE(item == sorted.items || by_hash_then_name(item - 1, item) != 0, E_ARGUMENT,
                "one %s is changed twice", dense->family->noun);
        TRY(queue_change(edit, &dense->family->by_name, &item->step->key, item->step));
    }
    return btree2_update(&dense->addresses.by_name, &dense->by_name, edit->changes.items,
                         edit->changes.count, (struct btree_order){compare_name, dense});
}

/* An order's removal, which has no step, comes before its addition. */
static int by_order_then_kind(const void *a, const void *b)
{
    const struct sort_item *x = a, *y = b;
    return x->key != y->key ? compare_u64(x->key, y->key) : (x->step != NULL) - (y->step != NULL);
}

static status compare_order(int *order, const void *key, const uint8_t *stored, void *context)
{
    const struct dense_storage *dense = context;
    *order = compare_u64(((const struct sort_item *)key)->key,
                         record_get(stored, dense->family->by_order.order));
    return OK;
}

static status sort_orders(sort_list *out, struct edit *edit)
{
    TRY(VECTOR_RESERVE(out, edit->added + edit->removed));
    VECTOR_EACH (step, &edit->steps) {
        if (step->replaces)
            TRY(VECTOR_PUSH(out, (struct sort_item){step->old_order, NULL}));
        if (step->change->body.data)
            TRY(VECTOR_PUSH(out, (struct sort_item){step->change->order, step}));
    }
    VECTOR_SORT(out, by_order_then_kind);
    return OK;
}

static status update_order_index(struct edit *edit, const struct btree2 *index)
{
    struct dense_storage *dense = edit->dense;
    AUTO_FREE sort_list sorted = {0};
    TRY(sort_orders(&sorted, edit));
    edit->changes.count = 0;
    bool is_distinct = true;
    VECTOR_EACH (item, &sorted) {
        if (item > sorted.items && item[-1].key == item->key) {
            is_distinct &= !item[-1].step;
            edit->changes.count--;
        }
        TRY(queue_change(edit, &dense->family->by_order, item, item->step));
    }
    TRY(btree2_update(&dense->addresses.by_order, index, edit->changes.items, edit->changes.count,
                      (struct btree_order){compare_order, dense}));
    VECTOR_EACH (change, &edit->changes) {
        const struct sort_item *item = change->key;
        bool was_freed = !item->step || (item > sorted.items && item[-1].key == item->key);
        is_distinct &= was_freed || !change->previous;
    }
    REQUIRE(is_distinct, E_ARGUMENT, "one creation order is given to more than one %s",
            dense->family->noun);
    return OK;
}

/* `by_order` is NULL if there is no such index. */
static status apply(struct edit *edit, const struct btree2 *by_order)
{
    if (edit->steps.count == 0)
        return OK;
    VECTOR_EACH (step, &edit->steps)
        if (step->change->shared_id)
            memcpy(step->id, step->change->shared_id, SHARED_HEAP_ID_SIZE);
        else if (step->change->body.data)
            TRY(heap_update_add(step->id, &edit->heap, step->change->body));
    TRY(heap_update_finish(&edit->dense->addresses.heap, &edit->heap));
    edit->records = calloc(edit->steps.count, sizeof *edit->records);
    REQUIRE_MEMORY(edit->records);
    TRY(VECTOR_RESERVE(&edit->changes, edit->steps.count));
    TRY(update_name_index(edit));
    return by_order ? update_order_index(edit, by_order) : OK;
}

static enum dense_outcome decide(const struct edit *edit, uint64_t least)
{
    uint64_t count = btree2_count(&edit->dense->by_name) + edit->added - edit->removed;
    if (count == 0 ||
        (edit->removed > edit->added && count < least && edit->largest <= MESSAGE_BODY_MAX &&
         !heap_update_keeps_larger(&edit->heap, MESSAGE_BODY_MAX)))
        return DENSE_TOO_FEW;
    bool is_usable =
        fractal_heap_can_update(&edit->dense->heap) && !fractal_heap_is_wasteful(&edit->heap);
    return is_usable || edit->steps.count == 0 ? DENSE_UPDATED : DENSE_NEEDS_REBUILDING;
}

/* out->medium is NULL if there is no such index. */
static status open_order_index(struct btree2 *out, const struct dense_storage *dense)
{
    *out = (struct btree2){0};
    const struct index_layout *layout = &dense->family->by_order;
    uint64_t address = dense->addresses.by_order;
    return address == ADDR_UNDEF
               ? OK
               : btree2_open_sized(out, dense->heap.medium, address, layout->type, layout->size);
}

static status verify_name_index(struct heap_usage *usage, struct dense_storage *dense)
{
    const struct index_layout *layout = &dense->family->by_name;
    struct btree2_walk walk = {.tree = &dense->by_name};
    for (const uint8_t *record, *previous = NULL;; previous = record) {
        TRY(btree2_walk_next(&record, &walk));
        if (!record)
            return OK;
        struct named_message message;
        TRY(load(&message, dense, record));
        struct name_key key = key_of(&message.name);
        int order = 1;
        if (previous)
            TRY(compare_name(&order, &key, previous, dense));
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
    TRY(load(&ordered, dense, like));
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
    TRY(open_order_index(&index, dense));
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

status dense_update(enum dense_outcome *outcome, struct dense_storage *dense,
                    const struct named_message *changes, size_t count, uint64_t least)
{
    CLEANUP(edit_free) struct edit edit = {.dense = dense, .heap = heap_update_start(&dense->heap)};
    TRY(plan(&edit, changes, count));
    *outcome = decide(&edit, least);
    if (*outcome != DENSE_UPDATED)
        return OK;
    struct btree2 by_order;
    TRY(open_order_index(&by_order, dense));
    return apply(&edit, by_order.medium ? &by_order : NULL);
}

static struct btree2 new_index(struct medium *medium, const struct index_layout *layout)
{
    return btree2_new(medium, btree2_usual_shape(layout->type, layout->size));
}

status dense_create(struct dense_addresses *out, struct medium *medium,
                    const struct message_family *family, bool index_order,
                    const struct named_message *messages, size_t count)
{
    struct dense_storage dense = {.family = family,
                                  .addresses = {ADDR_UNDEF, ADDR_UNDEF, ADDR_UNDEF},
                                  .by_name = new_index(medium, &family->by_name)};
    uint64_t managed_size = 0;
    for (size_t i = 0; i < count; i++)
        if (messages[i].body.size >> family->heap_start_bits == 0)
            managed_size += messages[i].body.size;
    fractal_heap_init(&dense.heap, medium, family->by_name.id.size, family->heap_start_bits,
                      managed_size);
    struct btree2 by_order = new_index(medium, &family->by_order);
    CLEANUP(edit_free) struct edit edit = {.dense = &dense, .heap = heap_update_start(&dense.heap)};
    TRY(plan(&edit, messages, count));
    TRY(apply(&edit, index_order ? &by_order : NULL));
    *out = dense.addresses;
    return OK;
}

status dense_destroy(const struct dense_storage *dense)
{
    struct btree2 by_order;
    TRY(open_order_index(&by_order, dense));
    if (by_order.medium)
        TRY(btree2_destroy(&by_order));
    TRY(btree2_destroy(&dense->by_name));
    return fractal_heap_destroy(&dense->heap);
}
