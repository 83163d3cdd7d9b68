/* Attributes: their values as stock reads them, their limits, and those that stock shares. */
#include "object_listing.h"

#include <stdio.h>

#include "base/checked.h"

#define PATH "attributes.h5"

static const struct rig_style ordered = {
    .widths = {8, 8}, .track_order = true, .index_order = true};

static void assert_stock_reads(const char *name, size_t size, uint8_t first)
{
    run_stock_tool("h5dump", "-a '/%s' -b LE -o values " PATH " > /dev/null", name);
    FILE *file = fopen("values", "rb");
    assert_non_null(file);
    for (size_t i = 0; i < size; i++)
        assert_int_equal(fgetc(file), (uint8_t)(first + i));
    assert_int_equal(fgetc(file), EOF);
    assert_int_equal(fclose(file), 0);
}

static void stock_reads_values_of_every_size(void **state)
{
    (void)state;
    const size_t sizes[] = {1, 900, 1100, 65400, 65536, 300000};
    struct rig rig;
    rig_create(&rig, PATH, ordered);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        rig_attribute(&rig, rig_text(&rig, "%zu", sizes[i]), sizes[i], (uint8_t)i);
        rig_change(&rig, rig.superblock.root);
        for (size_t k = 0; k <= i; k++)
            assert_stock_reads(rig_text(&rig, "%zu", sizes[k]), sizes[k], (uint8_t)k);
    }
    rig_close(&rig);
}

static void stock_follows_the_creation_order(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, ordered);
    for (int i = 500; i > 100; i--) {
        rig_attribute(&rig, rig_text(&rig, "%d", i), 1, 0);
        if (i % 50 == 1)
            rig_change(&rig, rig.superblock.root);
    }
    rig_attribute(&rig, "300", 2000, 0);
    rig_change(&rig, rig.superblock.root);
    rig_close(&rig);
    run_stock_tool("h5dump", "-H --sort_by=creation_order " PATH
                             " | sed -n 's/.*ATTRIBUTE \"\\(.*\\)\".*/\\1/p' > names"
                             " && seq 500 -1 101 | cmp - names");
}

static void an_overwritten_large_attribute_frees_its_space(void **state)
{
    (void)state;
    enum { SIZE = 100000 };
    struct rig rig;
    rig_create(&rig, PATH, ordered);
    for (int round = 0; round < 100; round++) {
        rig_attribute(&rig, "large", SIZE, (uint8_t)round);
        rig_attribute(&rig, "small", 10, (uint8_t)round);
        rig_change(&rig, rig.superblock.root);
        assert_in_range(model_bytes_in_use(&rig.medium), SIZE, SIZE + 16 * KIB);
    }
    assert_in_range(rig.medium.end, SIZE, 4 * SIZE);
    rig_close(&rig);
    assert_stock_reads("large", SIZE, 99);
}

static void a_version_1_header_keeps_them_all_inside(void **state)
{
    (void)state;
    (void)remove(PATH);
    run_stock_tool("h5mkgrp", PATH " /group");
    struct rig rig;
    rig_open(&rig, PATH, STORAGE_UPDATE);
    for (int i = 1; i <= 30; i++)
        rig_attribute(&rig, rig_text(&rig, "%d", i), 2001 * (size_t)i, (uint8_t)i);
    rig_change(&rig, rig.superblock.root);
    assert_stock_reads("29", 29 * 2001, 29);
    assert_stock_lists_alike(PATH);

    CLEANUP(header_free) struct header root;
    assert_done(header_read(&root, &rig.medium, rig.superblock.root));
    assert_int_equal(root.version, 1);
    assert_null(header_find(&root, MESSAGE_ATTRIBUTE_INFO));
    rig_attribute(&rig, "too large", 65500, 0);
    assert_int_equal(attributes_check_fits(&root, &rig.attributes.items[0].record), E_LIMIT);
    assert_int_equal(attributes_update(&root, &rig.medium, rig.attributes.items, 1), E_LIMIT);
    rig_close(&rig);
}

static void limits_are_refused(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, ordered);
    CLEANUP(header_free) struct header header;
    rig_new_group(&header, &rig, ordered);
    struct attribute_record record = {.name = "a", .order = ATTRIBUTE_ORDERS - 1};
    assert_done(attributes_check_fits(&header, &record));
    record.order++;
    assert_int_equal(attributes_check_fits(&header, &record), E_LIMIT);
    record = (struct attribute_record){.name = rig_text(&rig, "%065535d", 0)};
    assert_int_equal(attributes_check_fits(&header, &record), E_LIMIT);
    rig_close(&rig);
}

static void read_shared(int count)
{
    struct rig rig;
    rig_create(&rig, PATH, (struct rig_style){.widths = {8, 8}});
    for (int i = 0; i < count; i++)
        rig_attribute(&rig, rig_text(&rig, "%d", i), 1 + 500 * (size_t)i, (uint8_t)i);
    rig_change(&rig, rig.superblock.root);
    CLEANUP(buffer_free) struct buffer original = {0};
    assert_done(listing_of(&original, &rig, true));
    rig_close(&rig);

    run_stock_tool("h5repack", "-L --ssize=1:attr --ssize=1:dspace " PATH " shared.h5");
    rig_open(&rig, "shared.h5", STORAGE_READ);
    assert_int_equal(rig.superblock.sharing.index_count, 2);
    CLEANUP(buffer_free) struct buffer shared = {0};
    assert_done(listing_of(&shared, &rig, true));
    assert_string_equal(buffer_text(&shared), buffer_text(&original));
    rig_close(&rig);
}

static void attributes_in_the_shared_message_heap(void **state)
{
    (void)state;
    read_shared(3);
    read_shared(20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stock_reads_values_of_every_size),
        cmocka_unit_test(stock_follows_the_creation_order),
        cmocka_unit_test(an_overwritten_large_attribute_frees_its_space),
        cmocka_unit_test(a_version_1_header_keeps_them_all_inside),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(attributes_in_the_shared_message_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
