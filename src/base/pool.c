#include "base/pool.h"

#include <string.h>

#include "base/checked.h"
#include "base/slab.h"

enum { POOL_ALIGNMENT = 16, POOL_FIRST_BLOCK = 384, POOL_LARGEST_BLOCK = 256 * 1024 };

/* As slab_alloc places it, the bytes are aligned. */
struct pool_block {
    struct pool_block *next;
    unsigned char bytes[];
};

static status pool_add_block(struct pool *pool, size_t needed)
{
    REQUIRE_MEMORY(needed < SIZE_MAX / 2);
    size_t size = min_u64(max_u64(2 * pool->size, POOL_FIRST_BLOCK), POOL_LARGEST_BLOCK);
    size = max_u64(size, round_up(needed, POOL_ALIGNMENT));
    struct pool_block *block = slab_alloc(sizeof *block + size);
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
        slab_free(block);
    }
    *pool = (struct pool){0};
}
