/* Blocks from slabs and pools keep their bytes, whatever comes and goes around them. */
#include "base/pool.h"
#include "base/slab.h"
#include "seeded.h"

enum { BLOCKS = 20000, STEPS = 200000 };

static struct block {
    uint8_t *bytes;
    size_t size;
} blocks[BLOCKS];

static void drop(size_t index)
{
    struct block *block = &blocks[index];
    for (size_t i = 0; i < block->size; i++)
        if (block->bytes[i] != (uint8_t)index)
            fail_msg("byte %zu of a block of %zu has changed", i, block->size);
    slab_free(block->bytes);
    *block = (struct block){0};
}

static void blocks_never_overlap(void **state)
{
    (void)state;
    for (size_t step = 0; step < STEPS; step++) {
        size_t index = draw(BLOCKS), size = draw((size_t)8 << draw(10));
        drop(index);
        if (step % 1000 == 0)
            slabs_trim();
        if (step / 50000 % 2 == 1 && draw(20) > 0) /* Slabs empty, and then fill again. */
            continue;
        blocks[index] = (struct block){slab_alloc(size), size};
        assert_int_equal((uintptr_t)blocks[index].bytes % 16, 8);
        memset(blocks[index].bytes, (uint8_t)index, size);
    }
    for (size_t index = 0; index < BLOCKS; index++)
        drop(index);
    slabs_trim();
    assert_null(slab_alloc(SIZE_MAX));
}

static void pools_align_their_blocks(void **state)
{
    (void)state;
    CLEANUP(pool_free) struct pool pool = {0};
    for (size_t size = 1; size < 1000000; size += 1 + size / 8)
        assert_int_equal((uintptr_t)memset(pool_alloc(&pool, size), 1, size) % 16, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_never_overlap),
                                       cmocka_unit_test(pools_align_their_blocks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
