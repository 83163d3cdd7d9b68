/* Object headers and the superblock, sound and damaged. */
#include "object_listing.h"

#include <stdio.h>

#include "base/checked.h"
#include "format/field.h"

#define PATH "header.h5"

enum { UNKNOWN_TYPE = 0xc8 };

static const struct rig_style plain = {.widths = {8, 8}};

static void link_from_root(struct rig *rig, const char *name, uint64_t address)
{
    assert_done(VECTOR_PUSH(&rig->links, (struct link_change){{name, .address = address}, false}));
}

static void fields_survive_in_a_reserved_anchor(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, plain);
    CLEANUP(header_free) struct header written;
    rig_new_group(&written, &rig, plain);
    written.options = (struct header_options){true, true, true, 20, 3};
    written.link_count = 2;
    written.access_time = 1, written.modify_time = 2, written.change_time = 3;
    written.birth_time = 4;
    assert_done(medium_allocate(&written.address, &rig.medium, HEADER_RESERVED_ANCHOR, true));
    for (int i = 0; i < 15; i++)
        rig_attribute(&rig, rig_text(&rig, "%d", i), 40, 0);
    rig_apply(&rig, &written);
    link_from_root(&rig, "one", written.address);
    link_from_root(&rig, "two", written.address);
    rig_change(&rig, rig.superblock.root);

    CLEANUP(header_free) struct header read;
    assert_done(header_read(&read, &rig.medium, written.address));
    assert_int_equal(read.chunks.items[0].size, HEADER_RESERVED_ANCHOR);
    assert_true(read.options.track_times && read.options.index_attribute_order);
    assert_int_equal(read.options.max_compact_attributes, 20);
    assert_int_equal(read.options.min_dense_attributes, 3);
    assert_int_equal(read.link_count, 2);
    assert_true(read.access_time == 1 && read.modify_time == 2 && read.change_time == 3 &&
                read.birth_time == 4);
    rig_close(&rig);
    assert_stock_lists_alike(PATH);
}

/* Stands in for an anchor that another writer placed `before_page` bytes before a page ends. */
static void add_group_in_anchor(struct rig *rig, unsigned version, size_t size, size_t before_page,
                                size_t comment_size)
{
    uint64_t address;
    assert_done(medium_allocate(&address, &rig->medium, MEDIUM_PAGE + size, false));
    address += (page_room(&rig->medium, address) + MEDIUM_PAGE - before_page) % MEDIUM_PAGE;
    CLEANUP(header_free) struct header header;
    rig_new_group(&header, rig, plain);
    header.version = version;
    header.address = address;
    assert_done(VECTOR_PUSH(&header.chunks, (struct stretch){address, size}));
    const char *comment = rig_text(rig, "%0*d", (int)comment_size, 0);
    assert_done(header_add(&header,
                           (struct message){.type = MESSAGE_COMMENT,
                                            .body = {(const uint8_t *)comment, comment_size + 1}}));
    assert_done(header_write(&header, &rig->medium));
    rig_commit(rig);

    CLEANUP(header_free) struct header read;
    assert_done(header_read(&read, &rig->medium, address));
    assert_int_equal(read.version, version);
    assert_string_equal(header_find(&read, MESSAGE_COMMENT)->body.data, comment);
    assert_in_range(read.chunks.items[0].size, 1, before_page < 40 ? size : before_page);
    link_from_root(rig, rig_text(rig, "g%zu", rig->links.count), address);
}

static void stock_extends_anchors_of_any_size_and_place(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, plain);
    for (size_t size = 33; size < 300; size++) {
        add_group_in_anchor(&rig, 2, size, MEDIUM_PAGE, 1 + size % 7);
        add_group_in_anchor(&rig, 2, 120, size - 30, 200);
        add_group_in_anchor(&rig, 1, size + 7, size % 2 ? MEDIUM_PAGE : size - 30, size);
    }
    add_group_in_anchor(&rig, 2, 70000, 3, 60000);
    size_t count = rig.links.count;
    rig_change(&rig, rig.superblock.root);
    rig_close(&rig);
    assert_stock_lists_alike(PATH);
    run_stock_tool("h5mkgrp", PATH " $(seq -f /g%%g/a_child_with_a_long_name 0 %zu)", count - 1);
    assert_stock_lists_alike(PATH);
}

/* Writes a header with a message that is given an unknown type and `flags` afterwards. */
static uint64_t write_unknown(struct rig *rig, uint8_t flags)
{
    CLEANUP(header_free) struct header header;
    header_init(&header, HEADER_DEFAULT_OPTIONS);
    header.version = 1;
    assert_done(header_add(&header, (struct message){.type = MESSAGE_COMMENT,
                                                     .flags = flags,
                                                     .body = {(const uint8_t *)"1234567", 8}}));
    rig_apply(rig, &header);
    rig_commit(rig);
    assert_done(
        storage_write(rig->medium.storage, header.address + 16, &(uint8_t){UNKNOWN_TYPE}, 1));
    return header.address;
}

static void unknown_messages_are_kept_as_their_flags_ask(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, plain);
    const uint8_t given[] = {0, MESSAGE_MARK_IF_UNKNOWN};
    const uint8_t kept[] = {0, MESSAGE_MARK_IF_UNKNOWN | MESSAGE_WAS_UNKNOWN};
    struct header header;
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        uint64_t address = write_unknown(&rig, given[i]);
        rig_attribute(&rig, "added", 500, 0);
        rig_change(&rig, address);
        assert_done(header_read(&header, &rig.medium, address));
        assert_int_equal(header.messages.items[0].type, UNKNOWN_TYPE);
        assert_int_equal(header.messages.items[0].flags, kept[i]);
        assert_string_equal(header.messages.items[0].body.data, "1234567");
        header_free(&header);
    }
    assert_done(header_read(&header, &rig.medium, write_unknown(&rig, MESSAGE_NEEDED_TO_WRITE)));
    assert_int_equal(header_write(&header, &rig.medium), E_UNSUPPORTED);
    header_free(&header);
    assert_int_equal(header_read(&header, &rig.medium, write_unknown(&rig, MESSAGE_NEEDED_TO_READ)),
                     E_UNSUPPORTED);
    rig_close(&rig);
}

static void a_shared_message_leads_to_its_owner(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, plain);
    CLEANUP(buffer_free) struct buffer pointer = {0};
    message_encode_shared(&pointer, rig.medium.widths, rig.superblock.root);
    struct message message = {MESSAGE_GROUP_INFO, MESSAGE_SHARED, .body = buffer_bytes(&pointer)};
    struct bytes body;
    uint64_t owner;
    assert_done(message_resolve(&body, &owner, &rig.medium, &message, &rig.pool));
    assert_int_equal(owner, rig.superblock.root);
    assert_int_equal(body.size, 2);
    message.type = MESSAGE_DATATYPE;
    assert_int_equal(message_resolve(&body, &owner, &rig.medium, &message, &rig.pool), E_CORRUPT);
    rig_close(&rig);
}

static void a_continuation_loop_is_caught(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, plain);
    uint64_t address;
    assert_done(medium_allocate(&address, &rig.medium, MIB, false));
    uint8_t image[40] = {1, 0, 1, 0, 1, 0, 0, 0, 24, [16] = MESSAGE_CONTINUATION, [18] = 16};
    field_put(field_put(image + 24, address + 16, 8), 24, 8);
    assert_done(medium_write(&rig.medium, address, image, sizeof image));
    rig_commit(&rig);
    struct header header;
    assert_int_equal(header_read(&header, &rig.medium, address), E_CORRUPT);
    assert_string_equal(error_latest()->text,
                        rig_text(&rig,
                                 "object header at address %ju: continuation messages form a loop",
                                 (uintmax_t)address));
    rig_close(&rig);
}

static status try_file(const char *path)
{
    struct rig rig = {0};
    assert_done(storage_open_posix(&rig.medium.storage, path, STORAGE_READ, false));
    CLEANUP(buffer_free) struct buffer listing = {0};
    status result = superblock_read(&rig.superblock, &rig.medium);
    if (result == OK)
        result = listing_of(&listing, &rig, true);
    rig_close(&rig);
    return result;
}

/* Flips each byte in turn, and returns how many of the flips were reported. */
static size_t count_reported_flips(struct storage *storage)
{
    uint64_t size;
    assert_done(storage_size(&size, storage));
    size_t reported = 0;
    for (uint64_t at = 0; at < size; at++) {
        uint8_t byte;
        assert_done(storage_read(storage, at, &byte, 1));
        assert_done(storage_write(storage, at, &(uint8_t){byte ^ (at % 2 ? 0xff : 0x10)}, 1));
        status result = try_file(PATH);
        assert_true(result == OK || result == E_CORRUPT || result == E_TRUNCATED ||
                    result == E_NOT_HDF5 || result == E_UNSUPPORTED);
        reported += result != OK;
        assert_done(storage_write(storage, at, &byte, 1));
    }
    return reported;
}

static void damage_gives_errors(void **state)
{
    (void)state;
    (void)remove(PATH);
    run_stock_tool("h5mkgrp", "-p " PATH " /a/b");
    struct rig rig;
    rig_open(&rig, PATH, STORAGE_UPDATE);
    assert_true(count_reported_flips(rig.medium.storage) > 200);
    rig_close(&rig);

    rig_create(&rig, PATH, plain);
    for (int i = 0; i < 30; i++) {
        rig_link(&rig, rig_text(&rig, "link number %d", i), "/");
        rig_attribute(&rig, rig_text(&rig, "%d", i), i == 0 ? 1100 : 1, 0);
    }
    rig_change(&rig, rig.superblock.root);
    assert_true(count_reported_flips(rig.medium.storage) > 3000);
    assert_done(try_file(PATH));
    assert_done(storage_resize(rig.medium.storage, rig.medium.end - 1));
    assert_int_equal(try_file(PATH), E_TRUNCATED);
    assert_done(storage_resize(rig.medium.storage, 20));
    assert_int_equal(try_file(PATH), E_TRUNCATED);
    assert_done(storage_resize(rig.medium.storage, 0));
    assert_int_equal(try_file(PATH), E_NOT_HDF5);
    rig_close(&rig);
}

static void a_user_block_may_be_added_later(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, "bare.h5", (struct rig_style){.widths = {4, 8}, .chunk_node_k = 77});
    rig_close(&rig);
    run_stock_tool("h5dump", "-B bare.h5 | grep -q 'ISTORE_K 77'");
    assert_int_equal(system("head -c 2048 /dev/zero | cat - bare.h5 > " PATH), 0);
    rig_open(&rig, PATH, STORAGE_UPDATE);
    assert_int_equal(rig.superblock.base, 2048);
    assert_int_equal(rig.medium.chunk_node_k, 77);
    assert_null(rig.superblock.unwritable);
    rig_attribute(&rig, "added", 3000, 0);
    rig_change(&rig, rig.superblock.root);
    rig_close(&rig);
    run_stock_tool("h5mkgrp", PATH " /made");
    assert_stock_lists_alike(PATH);
}

static void the_space_policy_is_read(void **state)
{
    (void)state;
    struct rig rig;
    rig_create(&rig, PATH, plain);
    rig_close(&rig);
    run_stock_tool("h5repack", "-S PAGE -P 1 -T 7 -G 8192 " PATH " repacked.h5");
    rig_open(&rig, "repacked.h5", STORAGE_READ);
    assert_int_equal(rig.superblock.space.strategy, H5F_FSPACE_STRATEGY_PAGE);
    assert_true(rig.superblock.space.persist);
    assert_int_equal(rig.superblock.space.threshold, 7);
    assert_int_equal(rig.medium.page_size, 8192);
    rig_close(&rig);
}

static status read_marked(uint8_t marks, bool follows_writer)
{
    struct rig rig;
    run_stock_tool("h5mkgrp", "-l marked%u%d.h5 /g", marks, follows_writer);
    char path[32];
    (void)snprintf(path, sizeof path, "marked%u%d.h5", marks, follows_writer);
    rig_open(&rig, path, STORAGE_UPDATE);
    rig.superblock.open_flags = marks;
    rig_commit(&rig);
    rig.medium.follows_writer = follows_writer;
    status result = superblock_read(&rig.superblock, &rig.medium);
    rig_close(&rig);
    return result;
}

static void a_writers_mark_keeps_others_out(void **state)
{
    (void)state;
    uint8_t swmr = SUPERBLOCK_WRITER | SUPERBLOCK_SWMR_WRITER;
    assert_int_equal(read_marked(SUPERBLOCK_WRITER, false), E_NO_FILE);
    assert_int_equal(read_marked(SUPERBLOCK_WRITER, true), E_NO_FILE);
    assert_int_equal(read_marked(swmr, false), E_NO_FILE);
    assert_int_equal(read_marked(swmr, true), OK);
    assert_int_equal(read_marked(0, true), OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_survive_in_a_reserved_anchor),
        cmocka_unit_test(stock_extends_anchors_of_any_size_and_place),
        cmocka_unit_test(unknown_messages_are_kept_as_their_flags_ask),
        cmocka_unit_test(a_shared_message_leads_to_its_owner),
        cmocka_unit_test(a_continuation_loop_is_caught),
        cmocka_unit_test(damage_gives_errors),
        cmocka_unit_test(a_user_block_may_be_added_later),
        cmocka_unit_test(the_space_policy_is_read),
        cmocka_unit_test(a_writers_mark_keeps_others_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
