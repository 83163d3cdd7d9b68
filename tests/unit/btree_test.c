/* The B-trees as their other users see them: opaque records, comparisons that fail, group nodes. */
#include "chunk_model.h"

#include "base/checked.h"
#include "format/btree1.h"
#include "format/btree2.h"
#include "format/checksum.h"

enum { KEYS = 3000 };

struct record {
    uint32_t key, value;
};

/* `context` counts down the comparisons that may still succeed. */
static status by_key(int *order, const void *key, const uint8_t *stored, void *context)
{
    size_t *allowed = context;
    REQUIRE(!allowed || (*allowed)-- > 0, E_IO, "the comparison failed");
    struct cursor c = cursor_over(stored, sizeof(uint32_t));
    *order = compare_u64(*(const uint32_t *)key, cursor_u32(&c));
    return OK;
}

static const struct btree_order order = {by_key, NULL};

static struct btree2 new_tree(struct medium *medium)
{
    return btree2_new(medium, (struct btree2_shape){BTREE2_LINK_NAME, sizeof(struct record), 80,
                                                    BTREE2_SPLIT_PERCENT, BTREE2_MERGE_PERCENT});
}

static void update(struct btree2 *tree, struct btree_change *changes, size_t count)
{
    uint64_t address;
    assert_done(btree2_update(&address, tree, changes, count, order));
    assert_int_not_equal(address, tree->address);
    tree->address = address;
}

static void commit(struct btree2 *tree)
{
    model_commit(tree->medium);
    assert_done(btree2_open(tree, tree->medium, tree->address, BTREE2_LINK_NAME));
}

/* A value of zero is an absent record. */
static void assert_record(const uint8_t *found, struct record expected)
{
    assert_int_equal(found != NULL, expected.value != 0);
    if (found)
        assert_memory_equal(found, &expected, sizeof expected);
}

static void check(const struct btree2 *tree, const struct record *records)
{
    struct btree2_walk walk = {.tree = tree};
    const uint8_t *found;
    uint64_t count = 0;
    for (uint32_t key = 0; key < KEYS; key++) {
        assert_done(btree2_find(&found, tree, &key, order));
        assert_record(found, records[key]);
        if (!found)
            continue;
        assert_done(btree2_walk_next(&found, &walk));
        assert_record(found, records[key]);
        count++;
    }
    assert_done(btree2_walk_next(&found, &walk));
    assert_null(found);
    assert_int_equal(btree2_count(tree), count);
}

static void change_at_random(struct btree2 *tree, struct record *records, struct chunk_model *dice)
{
    static struct record wanted[KEYS];
    static struct btree_change changes[KEYS];
    size_t count = 0;
    uint64_t longest_step = 1 + ((uint64_t)KEYS >> model_random(dice, 14));
    uint64_t removals_in_4 = model_random(dice, 5);
    for (uint64_t key = 0; key < KEYS; key += 1 + model_random(dice, longest_step), count++) {
        bool removes = model_random(dice, 4) < removals_in_4;
        wanted[count] = (struct record){(uint32_t)key, removes ? 0 : (uint32_t)dice->random};
        changes[count] = (struct btree_change){.key = &wanted[count].key};
        changes[count].record = removes ? NULL : (const uint8_t *)&wanted[count];
    }
    update(tree, changes, count);
    for (size_t i = 0; i < count; i++) {
        assert_record(changes[i].previous, records[wanted[i].key]);
        records[wanted[i].key] = wanted[i];
    }
    commit(tree);
}

static void records_match_a_model(void **state)
{
    (void)state;
    static struct record records[KEYS];
    struct chunk_model model = {.medium = model_medium((struct widths){4, 4}, 1)};
    struct btree2 tree = new_tree(&model.medium);
    unsigned deepest = 0;
    check(&tree, records);
    for (int step = 0; step < 80; step++) {
        if (step % 20 == 0) {
            update(&tree, NULL, 0);
            commit(&tree);
        }
        change_at_random(&tree, records, &model);
        check(&tree, records);
        deepest = tree.depth > deepest ? tree.depth : deepest;
    }
    assert_true(deepest >= 4);
    assert_int_equal(btree2_open(&tree, &model.medium, tree.address, BTREE2_LINK_ORDER), E_CORRUPT);
    assert_done(btree2_destroy(&tree));
    model_commit(&model.medium);
    assert_int_equal(model_bytes_in_use(&model.medium), 0);
    model_end(&model);
}

static void a_failed_comparison_is_passed_on(void **state)
{
    (void)state;
    static struct record records[KEYS];
    static struct btree_change changes[KEYS];
    struct chunk_model model = {.medium = model_medium((struct widths){8, 8}, 1)};
    struct btree2 tree = new_tree(&model.medium);
    for (uint32_t key = 0; key < KEYS; key++) {
        records[key] = (struct record){key, 1};
        changes[key] = (struct btree_change){&records[key], (const uint8_t *)&records[key], NULL};
    }
    update(&tree, changes, KEYS);
    commit(&tree);
    for (size_t i = 0; i < 5; i++) {
        size_t allowed = i;
        struct btree_order failing = {by_key, &allowed};
        const uint8_t *found;
        uint64_t address;
        assert_int_equal(btree2_find(&found, &tree, &records[1], failing), E_IO);
        allowed = i;
        assert_int_equal(btree2_update(&address, &tree, changes + 1, 1, failing), E_IO);
        medium_abandon(&model.medium);
    }
    check(&tree, records);
    model_end(&model);
}

/* A group node with 4-byte fields and room for four children; `fields` are its keys and children.
 */
static uint64_t put_group_node(struct medium *medium, uint8_t level, uint8_t count,
                               const uint32_t fields[9])
{
    uint8_t node[16 + 9 * sizeof *fields] = {'T', 'R', 'E', 'E', BTREE1_GROUP, level, count};
    uint64_t address;
    memcpy(node + 16, fields, 9 * sizeof *fields);
    assert_done(medium_allocate(&address, medium, sizeof node, false));
    assert_done(medium_write(medium, address, node, sizeof node));
    return address;
}

static void a_group_key_is_the_last_name_of_the_child_before_it(void **state)
{
    (void)state;
    struct chunk_model model = {.medium = model_medium((struct widths){4, 4}, 1)};
    struct medium *medium = &model.medium;
    uint32_t a = (uint32_t)put_group_node(medium, 0, 2, (uint32_t[9]){0, 100, 10, 101, 20});
    uint32_t b = (uint32_t)put_group_node(medium, 0, 2, (uint32_t[9]){20, 102, 30, 103, 40});
    uint64_t root = put_group_node(medium, 1, 2, (uint32_t[9]){0, a, 20, b, 40});
    model_commit(medium);

    struct btree1 tree = btree1_of_group(medium, root);
    for (uint32_t name = 1; name <= 40; name++) {
        uint64_t child;
        assert_done(btree1_find_group_node(&child, &tree, &name, order));
        assert_int_equal(child, 100 + (name - 1) / 10);
    }
    struct btree1_walk walk = {.tree = &tree};
    const uint8_t *record;
    for (uint64_t child = 100; child < 104; child++) {
        assert_done(btree1_walk_next(&record, &walk));
        assert_int_equal(btree1_child(&tree, record), child);
    }
    assert_done(btree1_walk_next(&record, &walk));
    assert_null(record);
    assert_done(btree1_destroy(&tree));
    model_commit(medium);
    assert_int_equal(model_bytes_in_use(medium), 0);
    model_end(&model);
}

static void loops_and_shared_nodes_end_a_walk(void **state)
{
    (void)state;
    struct chunk_model model = {.medium = model_medium((struct widths){4, 4}, 1)};
    struct medium *medium = &model.medium;
    uint64_t own_child = put_group_node(medium, 1, 1, (uint32_t[9]){0});
    uint32_t top = (uint32_t)put_group_node(medium, 0, 1, (uint32_t[9]){0});
    for (uint8_t level = 1; level < 40; level++)
        top = (uint32_t)put_group_node(medium, level, 3, (uint32_t[9]){0, top, 0, top, 0, top});
    model_commit(medium);

    const uint64_t roots[] = {own_child, top};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        struct btree1 tree = btree1_of_group(medium, roots[i]);
        assert_int_equal(btree1_destroy(&tree), E_CORRUPT);
    }
    model_end(&model);
}

/* The values that lookup3's author published for it. */
static void the_checksum_is_lookup3(void **state)
{
    (void)state;
    assert_int_equal(checksum_of("", 0), 0xdeadbeef);
    assert_int_equal(checksum_of("Four score and seven years ago", 30), 0x17770551);

    CLEANUP(buffer_free) struct buffer block = {0};
    buffer_put_string(&block, "not covered, covered");
    buffer_put_checksum(&block, 13);
    assert_true(checksum_ends_block((struct bytes){block.data + 13, block.size - 13}, NULL));
    assert_false(checksum_ends_block(buffer_bytes(&block), NULL));
    assert_false(checksum_ends_block((struct bytes){block.data, 3}, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_match_a_model),
        cmocka_unit_test(a_failed_comparison_is_passed_on),
        cmocka_unit_test(a_group_key_is_the_last_name_of_the_child_before_it),
        cmocka_unit_test(loops_and_shared_nodes_end_a_walk),
        cmocka_unit_test(the_checksum_is_lookup3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
