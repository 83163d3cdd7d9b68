/* The medium, over a memory file whose transfers are recorded. */
#include "seeded.h"

#include "base/checked.h"
#include "storage/backend.h"
#include "storage/medium.h"

enum { BASE = 512, LOGGED_WRITES = 16 };

static struct medium medium;

static struct spy {
    struct backend backend;
    const struct backend *real;
    unsigned reads, writes, verifications;
    uint64_t write_addresses[LOGGED_WRITES];
    bool fails;
} spy;

static status record(struct storage *storage, enum io_direction direction, uint64_t offset,
                     const struct io_part *parts, size_t count)
{
    REQUIRE(!spy.fails, E_IO, "injected");
    if (direction == IO_READ)
        spy.reads++;
    else
        spy.write_addresses[spy.writes++ % LOGGED_WRITES] = offset - BASE;
    return spy.real->transfer(storage, direction, offset, parts, count);
}

static int set_up(void **state)
{
    (void)state;
    medium = (struct medium){.base = BASE, .widths = {8, 8}};
    if (storage_open_memory(&medium.storage, "file", STORAGE_REPLACE, false) != OK)
        return -1;
    storage_set_base(medium.storage, BASE);
    spy = (struct spy){.backend = *medium.storage->backend, .real = medium.storage->backend};
    spy.backend.transfer = record;
    medium.storage->backend = &spy.backend;
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    medium_free(&medium);
    return storage_close(medium.storage) != OK;
}

static uint64_t allocate(uint64_t size, bool patchable)
{
    uint64_t address = 0;
    assert_ok(medium_allocate(&address, &medium, size, patchable));
    if (patchable && size <= MEDIUM_PAGE)
        assert_true((BASE + address) % MEDIUM_PAGE + size <= MEDIUM_PAGE);
    return address;
}

static const uint8_t *read_at(uint64_t address, size_t size)
{
    const uint8_t *bytes = NULL;
    assert_ok(medium_read(&bytes, &medium, address, size, "block"));
    return bytes;
}

static void small_headers_take_few_transfers(void **state)
{
    (void)state;
    enum { COUNT = 10000, SIZE = 300 };
    static uint64_t addresses[COUNT];
    static uint8_t headers[COUNT][SIZE];
    draw_bytes(headers[0], sizeof headers);
    for (size_t i = 0; i < COUNT; i++)
        addresses[i] = allocate(SIZE, true);
    for (size_t i = COUNT; i-- > 0;)
        assert_ok(medium_write(&medium, addresses[i], headers[i], SIZE));
    assert_ok(medium_commit(&medium));
    assert_int_equal(spy.writes, 1);
    for (size_t i = 0; i < COUNT; i++)
        assert_memory_equal(read_at(addresses[i], SIZE), headers[i], SIZE);
    assert_in_range(spy.reads, 1, COUNT / 90);
}

struct block {
    struct stretch place;
    uint8_t value;
};

/* Some blocks go straight to the storage, as raw data does, and must survive the batch. */
static void rewrite(struct block *block)
{
    static uint8_t bytes[300 * KIB];
    assert_ok(medium_release(&medium, block->place.address, block->place.size));
    uint64_t size = 1 + draw(draw(100) == 0 ? sizeof bytes : draw(2) ? 5000 : 200);
    *block = (struct block){{allocate(size, draw(2)), size}, (uint8_t)(1 + draw(UINT8_MAX))};
    memset(bytes, block->value, size);
    assert_ok(draw(3) ? medium_write(&medium, block->place.address, bytes, size)
                      : storage_write(medium.storage, block->place.address, bytes, size));
}

static void blocks_survive_rewriting_and_no_space_is_lost(void **state)
{
    (void)state;
    static struct block blocks[3000];
    for (int commit = 0; commit < 12; commit++) {
        for (size_t i = 0; i < COUNT_OF(blocks); i++)
            if (commit == 0 || draw(3) == 0)
                rewrite(&blocks[i]);
        assert_ok(medium_commit(&medium));
        VECTOR_EACH (stretch, &medium.released)
            assert_ok(free_space_add(&medium.free, *stretch));
        medium.released.count = 0;
        uint64_t used = 0;
        for (size_t i = 0; i < COUNT_OF(blocks); used += blocks[i++].place.size) {
            const uint8_t *bytes = read_at(blocks[i].place.address, blocks[i].place.size);
            assert_int_equal(bytes[0], blocks[i].value);
            assert_int_equal(memcmp(bytes, bytes + 1, blocks[i].place.size - 1), 0);
        }
        assert_int_equal(used + medium.free.total, medium.end);
        assert_true(medium.end < 2 * used);
    }
}

static void commits_in_a_safe_order(void **state)
{
    (void)state;
    allocate(1000, false);
    assert_ok(medium_patch(&medium, PATCH_TIDY, 10, "t", 1));
    assert_ok(medium_patch(&medium, PATCH_SWITCH, 30, "s", 1));
    assert_ok(medium_patch(&medium, PATCH_SWITCH, 20, "s", 1));
    assert_ok(medium_patch(&medium, PATCH_PREPARE, 40, "p", 1));
    assert_ok(medium_patch(&medium, PATCH_END_MARK, 50, "e", 1));
    assert_ok(medium_write(&medium, 500, "f", 1));
    assert_int_equal(*read_at(500, 1), 0);
    assert_ok(medium_commit(&medium));
    const uint64_t order[] = {500, 999, 50, 40, 30, 20, 10};
    assert_int_equal(spy.writes, COUNT_OF(order));
    assert_memory_equal(spy.write_addresses, order, sizeof order);
    assert_int_equal(*read_at(500, 1), 'f');
}

static void a_failed_batch_leaves_no_patch(void **state)
{
    (void)state;
    allocate(100, false);
    assert_ok(medium_write(&medium, 50, "abcd", 4));
    assert_ok(medium_write(&medium, 52, "abcd", 4));
    assert_ok(medium_patch(&medium, PATCH_SWITCH, 0, "s", 1));
    assert_fails(medium_commit(&medium), E_CORRUPT, "address 52");
    assert_ok(medium_patch(&medium, PATCH_SWITCH, 0, "s", 1));
    medium_abandon(&medium);
    assert_ok(medium_commit(&medium));
    assert_int_equal(*read_at(0, 1), 0);
}

static bool starts_with_zero(struct bytes block, const void *context)
{
    assert_ptr_equal(context, &spy);
    spy.verifications++;
    return block.data[0] == 0;
}

static status read_verified(uint64_t address, size_t size)
{
    const uint8_t *bytes;
    return medium_read_verified(&bytes, &medium, address, size, "node", starts_with_zero, &spy);
}

static void verifies_a_sound_range_once(void **state)
{
    (void)state;
    medium.end = MIB;
    assert_ok(storage_write(medium.storage, 7, "x", 1));
    spy.fails = true;
    assert_fails(read_verified(0, 100), E_IO, "injected");
    assert_fails(read_verified(0, 100000), E_IO, "injected");
    spy.fails = false;
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(read_verified(0, 100));
        assert_ok(read_verified(0, 200));
        assert_ok(read_verified(0, 100000));
        assert_fails(read_verified(7, 100), E_CORRUPT, "node at address 7");
    }
    assert_int_equal(spy.verifications, 3 + 2);
}

static void trims_all_but_what_is_in_use(void **state)
{
    (void)state;
    medium.end = 100 * MIB;
    const uint8_t *heap = read_at(80 * MIB, 20 * MIB);
    for (uint64_t address = 0; address < 40 * MIB; address += 4 * KIB) {
        read_at(address, 100);
        medium_trim(&medium);
        assert_ptr_equal(read_at(80 * MIB, 20 * MIB), heap);
    }
    unsigned reads = spy.reads;
    read_at(40 * MIB - 100, 100);
    assert_int_equal(spy.reads, reads);
    read_at(20 * MIB, 100);
    assert_int_equal(spy.reads, reads + 1);
}

static void keeps_within_the_end_and_the_address_width(void **state)
{
    (void)state;
    const uint8_t *bytes;
    uint64_t address;
    medium.widths.offset = 2;
    allocate(100, false);
    const uint8_t *early = read_at(0, 100);
    assert_fails(medium_read(&bytes, &medium, 1, 100, "heap"), E_CORRUPT, "heap at address 1");
    assert_fails(medium_read(&bytes, &medium, 1, SIZE_MAX, "heap"), E_CORRUPT, "passes the end");
    assert_fails(medium_read(&bytes, &medium, ADDR_UNDEF, 0, "heap"), E_CORRUPT, "no address");
    assert_fails(medium_release(&medium, 99, 2), E_CORRUPT, "pass the end");
    assert_ok(storage_write(medium.storage, allocate(UINT16_MAX - 1 - BASE - 100, false), "x", 1));
    assert_int_equal(*read_at(100, 1), 'x');
    assert_ptr_equal(read_at(0, 100), early);
    assert_fails(medium_allocate(&address, &medium, 1, false), E_LIMIT, "2-byte addresses");
    assert_fails(medium_allocate(&address, &medium, UINT64_MAX, true), E_LIMIT, "cannot grow");
}

#define MEDIUM_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        MEDIUM_TEST(small_headers_take_few_transfers),
        MEDIUM_TEST(blocks_survive_rewriting_and_no_space_is_lost),
        MEDIUM_TEST(commits_in_a_safe_order),
        MEDIUM_TEST(a_failed_batch_leaves_no_patch),
        MEDIUM_TEST(verifies_a_sound_range_once),
        MEDIUM_TEST(trims_all_but_what_is_in_use),
        MEDIUM_TEST(keeps_within_the_end_and_the_address_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
