#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>

#include "base/checked.h"

enum { POOL_ALIGNMENT = 16, POOL_FIRST_BLOCK = 256, POOL_LARGEST_BLOCK = 256 * 1024 };

struct pool_block {
    struct pool_block *next;
    _Alignas(POOL_ALIGNMENT) unsigned char bytes[];
};

void *about_to_fill(void *block, size_t size)
{
    enum { HUGE_PAGE = 2 * 1024 * 1024 };
    size_t skipped = -(uintptr_t)block % HUGE_PAGE;
    /* It is only advice, and a kernel without huge pages refuses it. */
    if (block && size >= skipped + HUGE_PAGE)
        (void)madvise((uint8_t *)block + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE,
                      MADV_HUGEPAGE);
    return block;
}

status vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t count = max_u64(max_u64(wanted, 4), *capacity + *capacity / 2);
    size_t bytes;
    REQUIRE_MEMORY(checked_mul(&bytes, count, item_size));
    void *old;
    memcpy(&old, items, sizeof old);
    void *grown = realloc(old, bytes);
    REQUIRE_MEMORY(grown);
    memcpy(items, &grown, sizeof grown);
    *capacity = count;
    return OK;
}

static status pool_add_block(struct pool *pool, size_t needed)
{
    REQUIRE_MEMORY(needed < SIZE_MAX / 2);
    size_t size = min_u64(max_u64(2 * pool->size, POOL_FIRST_BLOCK), POOL_LARGEST_BLOCK);
    size = max_u64(size, round_up(needed, POOL_ALIGNMENT));
    struct pool_block *block = malloc(sizeof *block + size);
    REQUIRE_MEMORY(block);
    block->next = pool->blocks;
    *pool = (struct pool){.blocks = block, .size = size};
    return OK;
}

void *pool_alloc(struct pool *pool, size_t size)
{
    if ((!pool->blocks || size > pool->size - pool->used) && pool_add_block(pool, size) != OK)
        return NULL;
    void *bytes = pool->blocks->bytes + pool->used;
    pool->used += round_up(size, POOL_ALIGNMENT);
    return bytes;
}

void *pool_copy(struct pool *pool, const void *bytes, size_t size)
{
    void *copy = pool_alloc(pool, size);
    if (copy && size > 0)
        memcpy(copy, bytes, size);
    return copy;
}

char *pool_text(struct pool *pool, const char *text, size_t length)
{
    char *copy = pool_alloc(pool, length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void pool_free(struct pool *pool)
{
    for (struct pool_block *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *pool = (struct pool){0};
}
