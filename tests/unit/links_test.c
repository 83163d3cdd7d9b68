/* Groups at scale, and groups that Tutti and stock change in turn. */
#include "object_listing.h"

#include <stdio.h>

#include "base/checked.h"
#include "format/checksum.h"
#include "storage/backend.h"

#define PATH "links.h5"

static const struct rig_style plain = {.widths = {8, 8}};
static const struct rig_style ordered = {
    .widths = {8, 8}, .track_order = true, .index_order = true};

static void add_links(struct rig *rig, int first, int count)
{
    for (int i = first; i < first + count; i++)
        rig_link(rig, rig_text(rig, "link %d", i), "/target");
}

static uint64_t count_links(struct rig *rig, enum link_storage expected)
{
    CLEANUP(header_free) struct header root;
    assert_done(header_read(&root, &rig->medium, rig->superblock.root));
    struct links_info info;
    assert_done(links_describe(&info, &rig->medium, &root));
    assert_int_equal(info.storage, expected);
    uint64_t count;
    assert_done(links_count(&count, &rig->medium, &root));
    return count;
}

static const struct backend *real_backend;
static uint64_t bytes_written;

static status transfer_and_count(struct storage *storage, enum io_direction direction,
                                 uint64_t offset, const struct io_part *parts, size_t count)
{
    for (size_t i = 0; direction == IO_WRITE && i < count; i++)
        bytes_written += parts[i].size;
    return real_backend->transfer(storage, direction, offset, parts, count);
}

static void one_link_in_a_large_group_writes_little(void **state)
{
    (void)state;
    enum { COUNT = 200000, ADDED = 100 };
    struct rig rig;
    rig_create(&rig, PATH, ordered);
    add_links(&rig, 0, COUNT);
    rig_change(&rig, rig.superblock.root);

    real_backend = rig.medium.storage->backend;
    struct backend counting = *real_backend;
    counting.transfer = transfer_and_count;
    rig.medium.storage->backend = &counting;
    for (int i = 0; i < ADDED; i++) {
        bytes_written = 0;
        add_links(&rig, COUNT + i, 1);
        rig_link(&rig, rig_text(&rig, "link %d", 1000 * i), NULL);
        rig_change(&rig, rig.superblock.root);
        /* This counts the spoiling of what was released too. */
        assert_in_range(bytes_written, 1, 64 * KIB);
    }
    assert_int_equal(count_links(&rig, LINKS_DENSE), COUNT);
    rig_close(&rig);
    run_stock_tool("h5mkgrp", PATH " /made");
    assert_stock_lists_alike(PATH);
}

static void many_commits_do_not_bloat_the_file(void **state)
{
    (void)state;
    enum { COUNT = 10000 };
    struct rig rig;
    rig_create(&rig, PATH, plain);
    add_links(&rig, 0, COUNT);
    rig_change(&rig, rig.superblock.root);
    uint64_t at_once = rig.medium.end;
    rig_close(&rig);

    rig_create(&rig, PATH, plain);
    for (int i = 0; i < COUNT; i++) {
        add_links(&rig, i, 1);
        rig_change(&rig, rig.superblock.root);
    }
    assert_in_range(rig.medium.end, 1, at_once + at_once / 3);
    rig_close(&rig);
    assert_stock_lists_alike(PATH);
}

static void replaced_links_do_not_pile_up(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, ordered);
    for (int round = 0; round < 1000; round++) {
        add_links(&rig, round % 5 * 4, 4);
        rig_change(&rig, rig.superblock.root);
    }
    assert_int_equal(count_links(&rig, LINKS_DENSE), 20);
    assert_in_range(rig.medium.end, 1, 24 * KIB);
    rig_close(&rig);
}

struct hashed {
    uint32_t hash;
    int number;
};

static int by_hash(const void *a, const void *b)
{
    return compare_u64(((const struct hashed *)a)->hash, ((const struct hashed *)b)->hash);
}

static void names_with_equal_hashes(void **state)
{
    (void)state;
    AUTO_FREE VECTOR(struct hashed) names = {0};
    for (int i = 0; i < 200000; i++) {
        char name[16];
        size_t length = (size_t)snprintf(name, sizeof name, "%d", i);
        assert_done(VECTOR_PUSH(&names, (struct hashed){checksum_of(name, length), i}));
    }
    VECTOR_SORT(&names, by_hash);
    struct rig rig;
    rig_create(&rig, PATH, plain);
    add_links(&rig, 0, 20);
    uint64_t count = 20;
    for (size_t i = 1; i < names.count; i++) {
        for (size_t k = 0; k < 2 && names.items[i - 1].hash == names.items[i].hash; k++) {
            int number = names.items[i - (k + i) % 2].number;
            rig_link(&rig, rig_text(&rig, "%d", number), "/");
            rig_change(&rig, rig.superblock.root);
            run_stock_tool("h5dump", "-l /%d " PATH " > /dev/null", number);
            count++;
        }
    }
    assert_true(count > 20);
    assert_int_equal(count_links(&rig, LINKS_DENSE), count);
    rig_close(&rig);
    assert_stock_lists_alike(PATH);
}

static void stock_extends_our_heaps_and_we_extend_them_again(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, ordered);
    rig_close(&rig);
    int ours = 0, stocks = 0;
    for (int step = 1; step < 3000; step *= 3) {
        rig_open(&rig, PATH, STORAGE_UPDATE);
        add_links(&rig, ours, step);
        ours += step;
        rig_change(&rig, rig.superblock.root);
        rig_close(&rig);
        run_stock_tool("h5mkgrp", PATH " $(seq -f /g%%g %d %d)", stocks, stocks + step - 1);
        stocks += step;
        assert_stock_lists_alike(PATH);
    }
    rig_open(&rig, PATH, STORAGE_READ);
    assert_int_equal(count_links(&rig, LINKS_DENSE), ours + stocks);
    rig_close(&rig);
}

static void upgrade_symbol_tables(int count, enum link_storage expected)
{
    (void)remove(PATH);
    run_stock_tool("h5mkgrp", "-p " PATH " /inner/old $(seq -f /g%%g %d)", count);
    assert_stock_lists_alike(PATH);
    struct rig rig;
    rig_open(&rig, PATH, STORAGE_UPDATE);
    assert_int_equal(count_links(&rig, LINKS_SYMBOL_TABLE), count + 1);
    CLEANUP(header_free) struct header root;
    assert_done(header_read(&root, &rig.medium, rig.superblock.root));
    struct link inner, absent;
    assert_done(links_find(&absent, &rig.medium, &root, "g", &root.pool));
    assert_null(absent.name);
    assert_done(links_find(&inner, &rig.medium, &root, "inner", &root.pool));

    /* The root's table still caches the addresses of the inner one, which are now spoilt. */
    add_links(&rig, 0, 1);
    rig_change(&rig, inner.address);
    run_stock_tool("h5mkgrp", PATH " /inner/new");
    assert_stock_lists_alike(PATH);
    rig_close(&rig);

    rig_open(&rig, PATH, STORAGE_UPDATE);
    add_links(&rig, 0, 2);
    rig_change(&rig, rig.superblock.root);
    assert_int_equal(count_links(&rig, expected), count + 3);
    rig_close(&rig);
    run_stock_tool("h5mkgrp", PATH " /last");
    assert_stock_lists_alike(PATH);
}

static void symbol_tables_become_newer_storage(void **state)
{
    (void)state;
    upgrade_symbol_tables(2, LINKS_COMPACT);
    upgrade_symbol_tables(1500, LINKS_DENSE);
}

static void options_and_link_kinds_survive(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, plain);
    CLEANUP(header_free) struct header header;
    header_init(&header, HEADER_DEFAULT_OPTIONS);
    struct link_options options = {true, false, 3, 2, 50, 20};
    assert_done(links_init(&header, rig.medium.widths, options));
    struct link_change change = {.link = {.name = rig_text(&rig, "%0300d", 1),
                                          .type = LINK_EXTERNAL,
                                          .charset = 1,
                                          .has_order = true,
                                          .order = 41,
                                          .value = {(const uint8_t *)"\0file\0/path", 12}}};
    assert_done(links_update(&header, &rig.medium, &change, 1));
    struct links_info info;
    assert_done(links_describe(&info, &rig.medium, &header));
    assert_memory_equal(&info.options, &options, sizeof options);
    assert_int_equal(info.next_order, 42);
    struct link link;
    assert_done(links_find(&link, &rig.medium, &header, change.link.name, &rig.pool));
    assert_true(link.type == LINK_EXTERNAL && link.charset == 1 && link.order == 41);
    assert_true(bytes_equal(link.value, change.link.value));

    change.link.value.size = LINK_VALUE_MAX + 1;
    assert_int_equal(links_update(&header, &rig.medium, &change, 1), E_LIMIT);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_link_in_a_large_group_writes_little),
        cmocka_unit_test(many_commits_do_not_bloat_the_file),
        cmocka_unit_test(replaced_links_do_not_pile_up),
        cmocka_unit_test(names_with_equal_hashes),
        cmocka_unit_test(stock_extends_our_heaps_and_we_extend_them_again),
        cmocka_unit_test(symbol_tables_become_newer_storage),
        cmocka_unit_test(options_and_link_kinds_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
