/* The chunk indexes that Tutti writes, against a model and against the rules that stock relies on
 * when it changes a tree. */
#include "chunk_model.h"

#include "base/checked.h"
#include "format/btree1.h"
#include "format/btree2.h"
#include "format/field.h"

struct setup {
    bool modern, filtered;
    struct widths widths;
    unsigned node_k;    /* Version 1. */
    uint32_t node_size; /* Version 2. */
    unsigned rank;
    uint64_t dims[3];
};

static void begin(struct chunk_model *model, struct setup setup)
{
    *model = (struct chunk_model){.medium = model_medium(setup.widths, setup.node_k),
                                  .layout = {.kind = H5D_CHUNKED, .element_size = 4},
                                  .extent.kind = H5S_SIMPLE,
                                  .filtered = setup.filtered};
    model->layout.rank = model->extent.rank = setup.rank;
    for (unsigned d = 0; d < setup.rank; d++) {
        model->layout.chunk_dims[d] = 2;
        model->extent.dims[d] = model->extent.max_dims[d] = 2 * setup.dims[d];
    }
    chunk_index_choose(&model->layout, &model->extent, setup.filtered, setup.modern);
    if (setup.node_size > 0)
        model->layout.node_size = setup.node_size;
    model_begin(model);
}

static struct cursor block_at(struct medium *medium, uint64_t address, size_t size)
{
    const uint8_t *bytes;
    assert_done(medium_read(&bytes, medium, address, size, "node"));
    return cursor_over(bytes, size);
}

struct audit1 {
    struct medium *medium;
    size_t key_size, node_size;
    uint64_t bytes;
    uint64_t previous[BTREE_LEVELS_MAX], promised[BTREE_LEVELS_MAX]; /* Nodes, by level. */
};

static void assert_same_offsets(const struct audit1 *audit, const uint8_t *a, const uint8_t *b)
{
    if (b)
        assert_memory_equal(a + BTREE1_CHUNK_OFFSETS, b + BTREE1_CHUNK_OFFSETS,
                            audit->key_size - BTREE1_CHUNK_OFFSETS);
}

static void assert_ascending(const struct audit1 *audit, const uint8_t *a, const uint8_t *b)
{
    struct cursor keys[] = {cursor_over(a, audit->key_size), cursor_over(b, audit->key_size)};
    keys[0].pos = keys[1].pos = BTREE1_CHUNK_OFFSETS;
    int order = 0;
    while (order == 0 && cursor_left(&keys[0]) > 0)
        order = compare_u64(cursor_u64(&keys[0]), cursor_u64(&keys[1]));
    assert_true(order < 0);
}

/* A node's outer keys must equal those around it in its parent, and its siblings must be right. */
static void audit_node1(struct audit1 *audit, uint64_t address, const uint8_t *left,
                        const uint8_t *right)
{
    size_t width = audit->medium->widths.offset;
    struct cursor c = block_at(audit->medium, address, audit->node_size);
    assert_true(cursor_match(&c, "TREE\1"));
    unsigned level = cursor_u8(&c);
    size_t count = cursor_u16(&c);
    assert_in_range(count, 1, 2 * audit->medium->chunk_node_k);
    assert_int_equal(cursor_addr(&c, width), audit->previous[level]);
    if (audit->previous[level] != ADDR_UNDEF)
        assert_int_equal(address, audit->promised[level]);
    audit->previous[level] = address;
    audit->promised[level] = cursor_addr(&c, width);
    audit->bytes += audit->node_size;

    const uint8_t *key = cursor_take(&c, audit->key_size);
    assert_same_offsets(audit, key, left);
    for (size_t i = 0; i < count; i++) {
        uint64_t child = cursor_addr(&c, width);
        const uint8_t *next = cursor_take(&c, audit->key_size);
        assert_ascending(audit, key, next);
        if (level > 0)
            audit_node1(audit, child, key, next);
        key = next;
    }
    assert_same_offsets(audit, key, right);
}

static uint64_t audit_tree1(struct chunk_model *model)
{
    struct medium *medium = &model->medium;
    struct audit1 audit = {.medium = medium, .key_size = 16 + 8 * (size_t)model->layout.rank};
    audit.node_size = 8 + (2 * (size_t)medium->chunk_node_k + 2) * medium->widths.offset +
                      (2 * (size_t)medium->chunk_node_k + 1) * audit.key_size;
    for (size_t level = 0; level < BTREE_LEVELS_MAX; level++)
        audit.previous[level] = audit.promised[level] = ADDR_UNDEF;
    audit_node1(&audit, model->layout.address, NULL, NULL);
    for (size_t level = 0; level < BTREE_LEVELS_MAX; level++)
        assert_int_equal(audit.promised[level], ADDR_UNDEF);
    return audit.bytes;
}

/* Every node but the root must lie between the merge and split limits. Returns the node count. */
static uint64_t audit_node2(const struct btree2 *tree, uint64_t address, size_t count,
                            unsigned depth)
{
    size_t room = tree->shape.node_size - 10;
    size_t width = tree->medium->widths.offset;
    size_t most = room / tree->shape.record_size;
    size_t count_width = width_of(most);
    size_t total_width = 0;
    for (uint64_t total = most, d = 1; d <= depth; d++) {
        total_width = d > 1 ? width_of(total) : 0;
        size_t pointer = width + count_width + total_width;
        most = (room - pointer) / (tree->shape.record_size + pointer);
        total = (most + 1) * total + most;
    }
    assert_in_range(count, depth == tree->depth ? 1 : max_u64(1, most * 40 / 100), most);
    struct cursor c = block_at(tree->medium, address, tree->shape.node_size);
    cursor_take(&c, 6 + count * tree->shape.record_size);
    uint64_t nodes = 1;
    for (size_t i = 0; depth > 0 && i <= count; i++) {
        uint64_t child = cursor_addr(&c, width);
        nodes += audit_node2(tree, child, cursor_uint(&c, count_width), depth - 1);
        cursor_take(&c, total_width);
    }
    return nodes;
}

/* Returns the bytes of the index. */
static uint64_t audit(struct chunk_model *model)
{
    if (model->layout.address == ADDR_UNDEF || model->layout.index == H5D_CHUNK_IDX_SINGLE)
        return 0;
    if (model->layout.index == H5D_CHUNK_IDX_BTREE)
        return audit_tree1(model);
    struct btree2 tree;
    assert_done(btree2_open(&tree, &model->medium, model->layout.address,
                            model->filtered ? BTREE2_CHUNK_FILTERED : BTREE2_CHUNK));
    uint64_t nodes = tree.root.address == ADDR_UNDEF
                         ? 0
                         : audit_node2(&tree, tree.root.address, tree.root.count, tree.depth);
    return nodes * tree.shape.node_size + 22 + model->medium.widths.offset +
           model->medium.widths.length;
}

static void commit_and_check(struct chunk_model *model)
{
    model_update(model);
    model_commit(&model->medium);
    assert_int_equal(model_check(model) + audit(model), model_bytes_in_use(&model->medium));
}

static void destroy_and_end(struct chunk_model *model)
{
    struct chunk_index index = model_index(model);
    assert_done(chunk_index_destroy(&index));
    model_commit(&model->medium);
    assert_int_equal(model_bytes_in_use(&model->medium), 0);
    model_end(model);
}

static void random_histories_match_the_model(void **state)
{
    (void)state;
    static const struct setup setups[] = {
        {false, false, {8, 8}, .node_k = 1, .rank = 1, .dims = {200}},
        {false, true, {4, 4}, .node_k = 2, .rank = 2, .dims = {30, 20}},
        {false, false, {8, 4}, .node_k = 5, .rank = 3, .dims = {10, 11, 12}},
        {false, true, {8, 8}, .node_k = 32, .rank = 1, .dims = {1000}},
        {true, false, {8, 8}, .node_size = 96, .rank = 1, .dims = {700}},
        {true, true, {4, 2}, .node_size = 256, .rank = 2, .dims = {40, 30}},
        {true, true, {8, 8}, .rank = 3, .dims = {10, 11, 12}},
        {true, false, {8, 8}, .rank = 1, .dims = {1}},
        {true, true, {8, 8}, .rank = 2, .dims = {1, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(setups); i++) {
        struct chunk_model model;
        begin(&model, setups[i]);
        model.random = i << 32;
        for (int step = 0; step < 150; step++) {
            model_change_at_random(&model);
            commit_and_check(&model);
        }
        destroy_and_end(&model);
    }
}

static void appends_write_one_path_and_fill_nodes(void **state)
{
    (void)state;
    enum { LOADED = 20000, COUNT = 30000, NODES_A_COMMIT = 7, NODE_MAX = 2096 };
    for (int modern = 0; modern <= 1; modern++) {
        struct chunk_model model;
        begin(&model, (struct setup){modern, false, {8, 8}, 32, .rank = 1, .dims = {COUNT}});
        for (uint64_t number = 0; number < LOADED; number++)
            model_store(&model, number);
        commit_and_check(&model);
        uint64_t loaded_bytes = audit(&model);
        assert_true(loaded_bytes < (modern ? 16 : 32) * LOADED * 106 / 100);

        for (uint64_t next = LOADED; next < COUNT;) {
            uint64_t end = min_u64(COUNT, next + 1 + model_random(&model, 20));
            while (next < end)
                model_store(&model, next++);
            uint64_t before = model_bytes_in_use(&model.medium);
            model_update(&model);
            assert_true(model_bytes_in_use(&model.medium) - before <= NODES_A_COMMIT * NODE_MAX);
            model_commit(&model.medium);
        }
        commit_and_check(&model);
        assert_true(audit(&model) * LOADED < loaded_bytes * COUNT * 102 / 100);
        destroy_and_end(&model);
    }
}

static void the_narrowest_tree_stays_shallow(void **state)
{
    (void)state;
    enum { COUNT = 600 };
    for (int descending = 0; descending <= 1; descending++) {
        struct chunk_model model;
        begin(&model, (struct setup){false, false, {8, 8}, 1, .rank = 1, .dims = {COUNT}});
        model_store(&model, COUNT - 1);
        for (uint64_t i = 0; i < COUNT - 1; i++) {
            model_update(&model);
            model_commit(&model.medium);
            model_store(&model, descending ? COUNT - 2 - i : i);
        }
        commit_and_check(&model);
        assert_in_range(block_at(&model.medium, model.layout.address, 8).base[5], 9, 12);
        destroy_and_end(&model);
    }
}

/* A job killed before its PATCH_TIDY writes leaves such pointers. */
static void sibling_pointers_are_not_trusted(void **state)
{
    (void)state;
    struct chunk_model model;
    begin(&model, (struct setup){false, false, {8, 8}, 2, .rank = 1, .dims = {300}});
    for (int step = 0; step < 20; step++) {
        model_change_at_random(&model);
        model_update(&model);
        model_commit(&model.medium);
        struct cursor file = block_at(&model.medium, 0, model.medium.end);
        for (size_t at = 0; at + 24 <= file.size; at++)
            if (memcmp(file.base + at, "TREE\1", 5) == 0)
                assert_done(storage_write(model.medium.storage, at + 8, (uint64_t[]){at, 1}, 16));
        medium_forget(&model.medium);
        model_check(&model);
    }
    destroy_and_end(&model);
}

/* Stock crashes when it shrinks a dataset whose tree has much narrower nodes. */
static void nodes_hold_twenty_records_at_every_rank(void **state)
{
    (void)state;
    enum { OVERHEAD = 10, LONGEST_PLACE = 20, LONGEST_POINTER = 14 };
    for (unsigned rank = 1; rank <= MAX_RANK; rank++) {
        struct layout layout = {.rank = rank, .element_size = 1};
        for (unsigned d = 0; d < rank; d++)
            layout.chunk_dims[d] = 1;
        chunk_index_choose(&layout, &(struct extent){.rank = rank}, true, true);
        assert_true(layout.node_size >=
                    OVERHEAD + 20 * (LONGEST_PLACE + 8 * rank) + 21 * LONGEST_POINTER);
    }
}

static status update_one(struct chunk_model *model, struct chunk_place place, uint64_t number)
{
    struct chunk_index index = model_index(model);
    assert_done(chunk_list_add(&model->changes, place, &number, 1));
    status result = chunk_index_update(&index, &model->extent, &model->changes);
    chunk_list_free(&model->changes);
    return result;
}

static void changes_that_cannot_be_stored_are_refused(void **state)
{
    (void)state;
    for (int modern = 0; modern <= 1; modern++) {
        struct chunk_model model;
        begin(&model, (struct setup){modern, true, {8, 8}, 32, .rank = 1, .dims = {9}});
        uint64_t too_large = (uint64_t)1 << (modern ? 16 : 32);
        assert_int_equal(update_one(&model, (struct chunk_place){0, too_large, 0}, 0), E_LIMIT);
        assert_int_equal(update_one(&model, (struct chunk_place){0, 0, 0}, 0), E_ARGUMENT);
        model_remove(&model, 5);
        assert_int_equal(update_one(&model, (struct chunk_place){0, 8, 0}, 5), E_ARGUMENT);
        assert_int_equal(model.layout.address, ADDR_UNDEF);
        destroy_and_end(&model);
    }
}

static void a_chunk_rewritten_in_place_releases_only_its_tail(void **state)
{
    (void)state;
    struct chunk_model model;
    begin(&model, (struct setup){false, true, {8, 8}, 32, .rank = 1, .dims = {9}});
    model_store(&model, 3);
    commit_and_check(&model);
    model.chunks[3].place.size -= 3;
    assert_done(update_one(&model, model.chunks[3].place, 3));
    commit_and_check(&model);
    destroy_and_end(&model);
}

static void assert_sound_or_reported(status result, size_t *reported)
{
    if (result == OK)
        return;
    assert_int_equal(result, E_CORRUPT);
    assert_non_null(strstr(error_latest()->text, "address"));
    ++*reported;
}

static void use_damaged_index(struct chunk_model *model, size_t *reported)
{
    struct layout layout = model->layout;
    struct chunk_index index = model_index(model);
    index.layout = &layout;
    for (uint64_t number = 0; number < model->count; number += 3) {
        struct chunk_place place;
        assert_sound_or_reported(chunk_index_find(&place, &index, &number), reported);
    }
    assert_sound_or_reported(chunk_index_destroy(&index), reported);
    assert_sound_or_reported(chunk_index_update(&index, &model->extent, &model->changes), reported);
    medium_abandon(&model->medium);
}

static void every_damaged_byte_is_harmless_or_reported(void **state)
{
    (void)state;
    for (int modern = 0; modern <= 1; modern++) {
        struct chunk_model model;
        begin(&model, (struct setup){modern, true, {8, 8}, 2, 128, .rank = 1, .dims = {40}});
        for (uint64_t number = 0; number < model.count; number++)
            model_store(&model, number);
        commit_and_check(&model);
        for (uint64_t number = 0; number < model.count; number += 7)
            model_remove(&model, number);
        size_t reported = 0;
        uint64_t end = model.medium.end;
        for (uint64_t at = 0; at < end; at++) {
            uint8_t original = block_at(&model.medium, at, 1).base[0];
            uint8_t damaged = original ^ (uint8_t)(1 << model_random(&model, 8));
            assert_done(storage_write(model.medium.storage, at, &damaged, 1));
            medium_forget(&model.medium);
            use_damaged_index(&model, &reported);
            model.medium.end = end;
            assert_done(storage_write(model.medium.storage, at, &original, 1));
            medium_forget(&model.medium);
        }
        assert_true(reported > end / 4);
        model_end(&model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_histories_match_the_model),
        cmocka_unit_test(appends_write_one_path_and_fill_nodes),
        cmocka_unit_test(the_narrowest_tree_stays_shallow),
        cmocka_unit_test(sibling_pointers_are_not_trusted),
        cmocka_unit_test(nodes_hold_twenty_records_at_every_rank),
        cmocka_unit_test(changes_that_cannot_be_stored_are_refused),
        cmocka_unit_test(a_chunk_rewritten_in_place_releases_only_its_tail),
        cmocka_unit_test(every_damaged_byte_is_harmless_or_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
