/* Creates dense storage, and changes it. */
#include "format/dense_parts.h"

#include "format/shared_message.h"

/* One change, and what is learnt about it on the way. */
struct step {
    struct name_key key;
    const struct named_message *change;
    bool replaces;
    uint64_t old_order;
    uint8_t id[HEAP_ID_MAX];
};

struct dense_edit {
    struct dense_storage *dense;
    struct heap_update heap;
    VECTOR(struct step) steps; /* Without removals of what is not there. */
    uint64_t added, removed;   /* A replacement counts as both. */
    size_t largest;

    /* What is handed to one index at a time. */
    VECTOR(struct btree_change) changes;
    uint8_t (*records)[RECORD_MAX];
};

static void edit_free(struct dense_edit *edit)
{
    heap_update_free(&edit->heap);
    VECTOR_FREE(&edit->steps);
    VECTOR_FREE(&edit->changes);
    free(edit->records);
}

static status note_removal(struct dense_edit *edit, struct step *step, const uint8_t *record)
{
    const struct index_layout *layout = &edit->dense->family->by_name;
    struct named_message old;
    TRY(dense_load(&old, edit->dense, record));
    step->replaces = true;
    step->old_order = old.order;
    edit->removed++;
    return old.shared_id ? OK : heap_update_remove(&edit->heap, record + layout->id.position);
}

/* Finds what the changes displace. It adds nothing to the batch. */
static status plan(struct dense_edit *edit, const struct named_message *changes, size_t count)
{
    TRY(VECTOR_RESERVE(&edit->steps, count));
    for (const struct named_message *change = changes; change < changes + count; change++) {
        struct step step = {.key = key_of(&change->name), .change = change};
        const uint8_t *record = NULL;
        if (btree2_count(&edit->dense->by_name) > 0)
            TRY(dense_find_record(&record, edit->dense, &step.key));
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
static status queue_change(struct dense_edit *edit, const struct index_layout *layout,
                           const void *key, const struct step *step)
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

static status update_name_index(struct dense_edit *edit)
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
                         edit->changes.count, (struct btree_order){dense_compare_name, dense});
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

static status sort_orders(sort_list *out, struct dense_edit *edit)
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

static status update_order_index(struct dense_edit *edit, const struct btree2 *index)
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
static status apply(struct dense_edit *edit, const struct btree2 *by_order)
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

static enum dense_outcome decide(const struct dense_edit *edit, uint64_t least)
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

status dense_update(enum dense_outcome *outcome, struct dense_storage *dense,
                    const struct named_message *changes, size_t count, uint64_t least)
{
    CLEANUP(edit_free)
    struct dense_edit edit = {.dense = dense, .heap = heap_update_start(&dense->heap)};
    TRY(plan(&edit, changes, count));
    *outcome = decide(&edit, least);
    if (*outcome != DENSE_UPDATED)
        return OK;
    struct btree2 by_order;
    TRY(dense_open_order_index(&by_order, dense));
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
    CLEANUP(edit_free)
    struct dense_edit edit = {.dense = &dense, .heap = heap_update_start(&dense.heap)};
    TRY(plan(&edit, messages, count));
    TRY(apply(&edit, index_order ? &by_order : NULL));
    *out = dense.addresses;
    return OK;
}
