/* A fractal heap's huge objects. Each has a place of its own, and a record in a B-tree. Its ID
 * holds its address and size if they fit, and otherwise a number that is the record's key. */
#include "format/fractal_heap_parts.h"

#include "format/btree2.h"

enum { UNFILTERED_RECORD_MAX = 24, INDEX_HEADER_MAX = 38 };

/* With filters, an address and the sizes need more than HEAP_ID_MAX bytes. */
static bool ids_hold_addresses(const struct fractal_heap *heap)
{
    struct widths widths = heap->medium->widths;
    return !fractal_heap_is_filtered(heap) && 1U + widths.offset + widths.length <= heap->id_size;
}

static struct btree2_shape index_shape(const struct fractal_heap *heap)
{
    size_t length = heap->medium->widths.length, place = heap->medium->widths.offset + length;
    if (fractal_heap_is_filtered(heap))
        return btree2_usual_shape(BTREE2_HUGE_INDIRECT_FILTERED, place + 4 + 2 * length);
    return ids_hold_addresses(heap) ? btree2_usual_shape(BTREE2_HUGE_DIRECT, place)
                                    : btree2_usual_shape(BTREE2_HUGE_INDIRECT, place + length);
}

static status open_index(struct btree2 *out, const struct fractal_heap *heap)
{
    struct btree2_shape shape = index_shape(heap);
    uint64_t address = heap->state.huge_tree;
    *out = btree2_new(heap->medium, shape);
    return address == ADDR_UNDEF
               ? OK
               : btree2_open_sized(out, heap->medium, address, shape.type, shape.record_size);
}

static struct huge_object decode_record(const struct fractal_heap *heap, const uint8_t *record)
{
    struct widths widths = heap->medium->widths;
    struct cursor c = cursor_over(record, index_shape(heap).record_size);
    struct huge_object object = {0};
    object.stored.address = cursor_addr(&c, widths.offset);
    object.size = object.stored.size = cursor_uint(&c, widths.length);
    if (fractal_heap_is_filtered(heap)) {
        object.filter_mask = cursor_u32(&c);
        object.size = cursor_uint(&c, widths.length);
    }
    object.key = ids_hold_addresses(heap) ? object.stored.address : cursor_uint(&c, widths.length);
    return object;
}

static uint8_t *put_place(uint8_t *at, struct widths widths, struct stretch stored)
{
    return field_put(field_put(at, stored.address, widths.offset), stored.size, widths.length);
}

static status compare_key(int *order, const void *key, const uint8_t *stored, void *heap)
{
    *order = compare_u64(*(const uint64_t *)key, decode_record(heap, stored).key);
    return OK;
}

static struct btree_order key_order(const struct fractal_heap *heap)
{
    return (struct btree_order){compare_key, (void *)heap};
}

status huge_find(struct huge_object *out, const struct fractal_heap *heap, const uint8_t *id)
{
    const uint8_t *record = id + 1;
    if (!ids_hold_addresses(heap)) {
        uint64_t key = field_get(id + 1, heap->id_size - 1);
        struct btree2 index;
        TRY(open_index(&index, heap));
        TRY(btree2_find(&record, &index, &key, key_order(heap)));
        REQUIRE(record, E_CORRUPT,
                "fractal heap at address %" PRIu64 " has no huge object %" PRIu64, heap->address,
                key);
    }
    *out = decode_record(heap, record);
    return OK;
}

status huge_add(uint8_t *id, struct heap_update *update, struct bytes object)
{
    const struct fractal_heap *heap = update->heap;
    struct stretch stored = {.size = object.size};
    TRY(medium_allocate(&stored.address, heap->medium, stored.size, false));
    TRY(medium_write(heap->medium, stored.address, object.data, object.size));
    uint64_t key = stored.address;
    id[0] = ID_HUGE;
    if (ids_hold_addresses(heap)) {
        put_place(id + 1, heap->medium->widths, stored);
    } else {
        key = ++update->gained.last_huge_id;
        field_put(id + 1, key, heap->id_size - 1);
    }
    update->gained.huge_count++;
    update->gained.huge_size += object.size;
    return VECTOR_PUSH(&update->huge_added, (struct huge_object){key, stored, object.size, 0});
}

struct index_change {
    uint64_t key;
    bool remove;
    uint8_t record[UNFILTERED_RECORD_MAX];
};

static int by_key(const void *a, const void *b)
{
    return compare_u64(((const struct index_change *)a)->key,
                       ((const struct index_change *)b)->key);
}

/* Writes a copy of the index with the new objects, and perhaps without the removed ones. */
static status write_index(uint64_t *address, const struct btree2 *index, struct heap_update *update,
                          bool with_removals)
{
    struct widths widths = index->medium->widths;
    AUTO_FREE VECTOR(struct index_change) wanted = {0};
    VECTOR_EACH (object, &update->huge_added) {
        struct index_change change = {.key = object->key};
        field_put(put_place(change.record, widths, object->stored), object->key, widths.length);
        TRY(VECTOR_PUSH(&wanted, change));
    }
    for (size_t i = 0; with_removals && i < update->huge_removed.count; i++)
        TRY(VECTOR_PUSH(&wanted, (struct index_change){.key = update->huge_removed.items[i].key,
                                                       .remove = true}));
    VECTOR_SORT(&wanted, by_key);
    AUTO_FREE VECTOR(struct btree_change) changes = {0};
    VECTOR_EACH (change, &wanted) {
        REQUIRE(change == wanted.items || change[-1].key != change->key, E_CORRUPT,
                "fractal heap at address %" PRIu64 " has two huge objects with one ID",
                update->address);
        TRY(VECTOR_PUSH(&changes,
                        (struct btree_change){.key = &change->key,
                                              .record = change->remove ? NULL : change->record}));
    }
    return btree2_update(address, index, changes.items, changes.count, key_order(update->heap));
}

/* Around the switch, the heap needs an index of both the old objects and the new. That one is of no
 * use after the commit, so it goes through a medium of its own into one stretch that is released at
 * once. The nodes that it replaces are released by the final index instead. */
static status write_passing_index(struct heap_update *update, struct btree2 index)
{
    struct medium *medium = index.medium;
    uint64_t records = update->huge_added.count * UNFILTERED_RECORD_MAX;
    struct stretch place = {.size = (index.depth + 1U) * index.shape.node_size + INDEX_HEADER_MAX +
                                    2 * records};
    TRY(medium_allocate(&place.address, medium, place.size, false));
    TRY(medium_release(medium, place.address, place.size));
    CLEANUP(medium_free)
    struct medium passing = {.storage = medium->storage,
                             .base = medium->base,
                             .widths = medium->widths,
                             .end = medium->end};
    TRY(free_space_add(&passing.free, place));
    index.medium = &passing;
    TRY(write_index(&update->gained.huge_tree, &index, update, false));
    TRY(medium_commit(&passing));
    /* Nodes that split may not have fitted. */
    struct stretch overflow = {medium->end, passing.end - medium->end};
    medium->end = passing.end;
    return medium_release(medium, overflow.address, overflow.size);
}

status huge_finish(struct heap_state *final, struct heap_update *update)
{
    bool adds = update->huge_added.count > 0, removes = update->huge_removed.count > 0;
    if (!adds && !removes)
        return OK;
    struct btree2 index;
    TRY(open_index(&index, update->heap));
    VECTOR_EACH (object, &update->huge_removed)
        TRY(medium_release(index.medium, object->stored.address, object->stored.size));
    if (!adds && update->huge_removed.count >= btree2_count(&index)) {
        final->huge_tree = ADDR_UNDEF;
        final->last_huge_id = 0;
        return btree2_destroy(&index);
    }
    TRY(write_index(&final->huge_tree, &index, update, true));
    if (!removes)
        update->gained.huge_tree = final->huge_tree;
    return adds && removes ? write_passing_index(update, index) : OK;
}

status huge_verify(const struct fractal_heap *heap)
{
    struct btree2 index;
    TRY(open_index(&index, heap));
    struct btree2_walk walk = {.tree = &index};
    for (const uint8_t *record, *previous = NULL;; previous = record) {
        TRY(btree2_walk_next(&record, &walk));
        if (!record)
            return OK;
        REQUIRE(!previous || decode_record(heap, previous).key < decode_record(heap, record).key,
                E_CORRUPT, "index of huge objects at address %" PRIu64 " is out of order",
                index.address);
    }
}

status huge_destroy(const struct fractal_heap *heap)
{
    if (heap->state.huge_tree == ADDR_UNDEF)
        return OK;
    struct btree2 index;
    TRY(open_index(&index, heap));
    struct btree2_walk walk = {.tree = &index};
    for (;;) {
        const uint8_t *record;
        TRY(btree2_walk_next(&record, &walk));
        if (!record)
            return btree2_destroy(&index);
        struct stretch stored = decode_record(heap, record).stored;
        TRY(medium_release(heap->medium, stored.address, stored.size));
    }
}
