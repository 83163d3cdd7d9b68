/* Chunks in either version of B-tree. Both sort by coordinates in row-major order, but version 1
 * counts them in elements and version 2 in chunks. */
#include "format/chunk_kinds.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/btree1.h"
#include "format/btree2.h"
#include "format/field.h"

enum { OLD_SIZE_WIDTH = 4 };

struct tree {
    const struct chunk_index *index;
    struct chunk_records records;
    struct btree1 old; /* One of the two is in use. */
    struct btree2 new;
};

static bool is_old(const struct chunk_index *index)
{
    return index->layout->index == H5D_CHUNK_IDX_BTREE;
}

static size_t coords_size(const struct chunk_index *index)
{
    return index->layout->rank * sizeof(uint64_t);
}

static enum btree2_type new_type(const struct chunk_index *index)
{
    return index->filtered ? BTREE2_CHUNK_FILTERED : BTREE2_CHUNK;
}

/* Stock derives the width of a filtered chunk's size from the layout, so we have no choice. */
static struct btree2 empty_tree(const struct chunk_index *index)
{
    const struct layout *layout = index->layout;
    struct widths widths = index->medium->widths;
    size_t record_size = widths.offset + coords_size(index);
    if (index->filtered && layout->version >= 5)
        record_size += (size_t)widths.length + CHUNK_MASK_BYTES;
    else if (index->filtered)
        record_size += min_u64(width_of(layout_chunk_bytes(layout)) + 1, 8) + CHUNK_MASK_BYTES;
    struct btree2_shape shape = {new_type(index), (uint16_t)record_size, layout->node_size,
                                 layout->split_percent, layout->merge_percent};
    return btree2_new(index->medium, shape);
}

static status tree_open(struct tree *tree, const struct chunk_index *index)
{
    const struct layout *layout = index->layout;
    *tree = (struct tree){.index = index, .records.chunk_bytes = layout_chunk_bytes(layout)};
    struct chunk_records *records = &tree->records;
    if (is_old(index)) {
        tree->old =
            btree1_of_chunks(index->medium, layout->address, layout->rank, layout->element_size);
        records->size = btree1_record_size(&tree->old);
        records->size_width = OLD_SIZE_WIDTH;
        records->coords_start = BTREE1_CHUNK_OFFSETS;
        return OK;
    }
    if (layout->address == ADDR_UNDEF)
        tree->new = empty_tree(index);
    else
        TRY(btree2_open(&tree->new, index->medium, layout->address, new_type(index)));
    records->size = tree->new.shape.record_size;
    records->coords_start = records->size - min_u64(records->size, coords_size(index));
    return chunk_size_width(&records->size_width, index, records->coords_start);
}

/* A key is the coordinates as the tree counts them. False if they are too large for it. */
static inline bool make_key(uint64_t key[], const struct chunk_index *index,
                            const uint64_t coords[])
{
    const struct layout *layout = index->layout;
    bool fits = true;
    for (unsigned d = 0; d < layout->rank; d++)
        fits &= checked_mul(&key[d], coords[d], is_old(index) ? layout->chunk_dims[d] : 1);
    return fits;
}

/* Where a record's key is. */
struct key_field {
    size_t start;
    unsigned rank;
};

static inline int compare_key(const void *key, const uint8_t *record, struct key_field field)
{
    return chunk_coords_compare(key, record + field.start, field.rank);
}

static status order_by_key(int *order, const void *key, const uint8_t *record, void *field)
{
    *order = compare_key(key, record, *(const struct key_field *)field);
    return OK;
}

static inline status decode_place(struct chunk_place *out, const struct chunk_index *index,
                                  const struct chunk_records *records, const uint8_t *record)
{
    size_t width = index->medium->widths.offset;
    if (is_old(index)) {
        struct cursor c = cursor_over(record, records->size);
        out->size = cursor_u32(&c);
        out->mask = cursor_u32(&c);
        c.pos = records->size - width;
        out->address = cursor_addr(&c, width);
    } else {
        *out = chunk_place_decode(record, width, records->size_width, records->chunk_bytes);
    }
    return chunk_place_check(*out, index, records->chunk_bytes);
}

static status move_finger(struct chunk_index *index, const uint64_t key[])
{
    struct chunk_finger *finger = &index->finger;
    struct tree tree;
    finger->set = false;
    TRY(tree_open(&tree, index));
    struct key_field field = {tree.records.coords_start, index->layout->rank};
    struct btree_order order = {order_by_key, &field};
    if (is_old(index))
        TRY(btree1_find_chunk_leaf(&finger->leaf, &tree.old, key, order));
    else
        TRY(btree2_find_leaf(&finger->leaf, &tree.new, key, order));
    finger->records = tree.records;
    finger->position = 0;
    finger->set = true;
    return OK;
}

static bool finger_covers(const struct chunk_index *index, const uint64_t key[])
{
    const struct btree_leaf *leaf = &index->finger.leaf;
    struct key_field field = {index->finger.records.coords_start, index->layout->rank};
    return index->finger.set && (!leaf->lower || compare_key(key, leaf->lower, field) >= 0) &&
           (!leaf->upper || compare_key(key, leaf->upper, field) < 0);
}

/* Looks in the finger's leaf, first at the record after the last one found. */
static status search_leaf(const uint8_t **record, struct chunk_index *index, const uint64_t key[])
{
    struct chunk_finger *finger = &index->finger;
    const struct btree_leaf *leaf = &finger->leaf;
    struct key_field field = {finger->records.coords_start, index->layout->rank};
    size_t stride = finger->records.size;
    bool exact = finger->position < leaf->count &&
                 compare_key(key, leaf->records + finger->position * stride, field) == 0;
    if (exact)
        finger->position++;
    else
        TRY(btree_search(&finger->position, &exact, leaf->records, leaf->count, stride, key,
                         (struct btree_order){order_by_key, &field}));
    *record = exact ? leaf->records + (finger->position - 1) * stride : NULL;
    if (!exact && !is_old(index) && leaf->lower && compare_key(key, leaf->lower, field) == 0)
        *record = leaf->lower;
    return OK;
}

status chunk_btree_find(struct chunk_place *out, struct chunk_index *index, const uint64_t coords[])
{
    uint64_t key[MAX_RANK];
    const uint8_t *record;
    *out = CHUNK_ABSENT;
    if (!make_key(key, index, coords))
        return OK;
    if (!finger_covers(index, key))
        TRY(move_finger(index, key));
    TRY(search_leaf(&record, index, key));
    return record ? decode_place(out, index, &index->finger.records, record) : OK;
}

static status list_record(struct chunk_list *out, const struct tree *tree, const uint8_t *record,
                          const uint8_t *previous)
{
    const struct layout *layout = tree->index->layout;
    struct key_field field = {tree->records.coords_start, layout->rank};
    uint64_t coords[MAX_RANK];
    memcpy(coords, record + field.start, coords_size(tree->index));
    bool is_sound = !previous || compare_key(coords, previous, field) > 0;
    for (unsigned d = 0; is_old(tree->index) && d < layout->rank; d++) {
        is_sound &= coords[d] % layout->chunk_dims[d] == 0;
        coords[d] /= layout->chunk_dims[d];
    }
    REQUIRE(is_sound, E_CORRUPT,
            "chunk index at address %" PRIu64 " has a chunk out of order or off the grid",
            layout->address);
    struct chunk_place place;
    TRY(decode_place(&place, tree->index, &tree->records, record));
    return chunk_list_add(out, place, coords, layout->rank);
}

status chunk_btree_list(struct chunk_list *out, const struct chunk_index *index)
{
    struct tree tree;
    TRY(tree_open(&tree, index));
    struct btree1_walk old_walk = {.tree = &tree.old};
    struct btree2_walk new_walk = {.tree = &tree.new};
    for (const uint8_t *record, *previous = NULL;; previous = record) {
        TRY(is_old(index) ? btree1_walk_next(&record, &old_walk)
                          : btree2_walk_next(&record, &new_walk));
        if (!record)
            return OK;
        TRY(list_record(out, &tree, record, previous));
    }
}

static bool is_on_grid(const struct layout *layout, const uint8_t *key)
{
    struct cursor c = cursor_over(key + BTREE1_CHUNK_OFFSETS, SIZE_MAX);
    for (unsigned d = 0; d < layout->rank; d++)
        if (cursor_u64(&c) % layout->chunk_dims[d] != 0)
            return false;
    return cursor_u64(&c) % layout->element_size == 0;
}

/* A key has one more offset, within the element. It is zero but in a key that closes a node. */
status chunk_btree_verify(const struct chunk_index *index)
{
    const struct layout *layout = index->layout;
    struct tree tree;
    TRY(tree_open(&tree, index));
    struct btree1_walk walk = {.tree = &tree.old};
    struct key_field field = {BTREE1_CHUNK_OFFSETS, layout->rank + 1};
    for (const uint8_t *record;;) {
        TRY(btree1_walk_next(&record, &walk));
        if (!record)
            return OK;
        const uint8_t *key = record + field.start;
        bool is_sound = field_get(key + coords_size(index), sizeof(uint64_t)) == 0;
        for (unsigned height = 0; height < walk.height; height++) {
            struct btree1_bounds bounds = btree1_walk_bounds(&walk, height);
            is_sound &= compare_key(key, bounds.left, field) >= 0 &&
                        compare_key(key, bounds.right, field) < 0 &&
                        is_on_grid(layout, bounds.left) && is_on_grid(layout, bounds.right);
        }
        REQUIRE(is_sound, E_CORRUPT,
                "chunk index at address %" PRIu64
                " has keys that do not lead to the chunk at address %" PRIu64,
                layout->address, btree1_child(&tree.old, record));
    }
}

static status put_record(struct buffer *out, const struct tree *tree, struct chunk_place place,
                         const uint64_t coords[])
{
    const struct chunk_index *index = tree->index;
    size_t address_width = index->medium->widths.offset;
    size_t size_width = tree->records.size_width;
    uint64_t key[MAX_RANK];
    REQUIRE(make_key(key, index, coords), E_RANGE, "a chunk lies beyond any possible extent");
    REQUIRE(place.address == ADDR_UNDEF || size_width == 0 || field_holds(place.size, size_width),
            E_LIMIT,
            "the filters made %" PRIu64 " bytes of a chunk, more than its index can record",
            place.size);
    if (!is_old(index))
        buffer_put_uint(out, place.address, address_width);
    if (size_width > 0) {
        buffer_put_uint(out, place.size, size_width);
        buffer_put_uint(out, place.mask, CHUNK_MASK_BYTES);
    }
    buffer_put(out, key, coords_size(index));
    if (is_old(index)) {
        buffer_put_uint(out, 0, sizeof(uint64_t));
        buffer_put_uint(out, place.address, address_width);
    }
    return OK;
}

/* Each edit points into `records`. */
static status make_edits(struct btree_change *edits, struct buffer *records,
                         const struct tree *tree, const struct chunk_list *changes)
{
    size_t count = changes->places.count;
    REQUIRE_MEMORY(buffer_grow(records, count * tree->records.size));
    for (size_t i = 0; i < count; i++)
        TRY(put_record(records, tree, changes->places.items[i],
                       changes->coords.items + i * tree->index->layout->rank));
    TRY(buffer_status(records));
    for (size_t i = 0; i < count; i++) {
        const uint8_t *record = records->data + i * tree->records.size;
        edits[i].key = record + tree->records.coords_start;
        edits[i].record = changes->places.items[i].address == ADDR_UNDEF ? NULL : record;
    }
    return OK;
}

status chunk_btree_update(const struct chunk_index *index, const struct chunk_list *changes)
{
    size_t count = changes->places.count;
    if (count == 0)
        return OK;
    struct tree tree;
    TRY(tree_open(&tree, index));
    CLEANUP(buffer_free) struct buffer records = {0};
    AUTO_FREE struct btree_change *edits = calloc(count, sizeof *edits);
    REQUIRE_MEMORY(edits);
    TRY(make_edits(edits, &records, &tree, changes));

    struct key_field field = {tree.records.coords_start, index->layout->rank};
    struct btree_order order = {order_by_key, &field};
    uint64_t address;
    TRY(is_old(index) ? btree1_update(&address, &tree.old, edits, count, order)
                      : btree2_update(&address, &tree.new, edits, count, order));
    for (size_t i = 0; i < count; i++) {
        struct chunk_place before = CHUNK_ABSENT;
        if (edits[i].previous)
            TRY(decode_place(&before, index, &tree.records, edits[i].previous));
        TRY(chunk_place_replace(index->medium, before, changes->places.items[i]));
    }
    index->layout->address = address;
    return OK;
}

status chunk_btree_destroy(const struct chunk_index *index)
{
    struct tree tree;
    TRY(tree_open(&tree, index));
    return is_old(index) ? btree1_destroy(&tree.old) : btree2_destroy(&tree.new);
}
