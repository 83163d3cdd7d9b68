/* Many small allocations that are freed together. Like slabs, pools are not for worker threads. */
#pragma once

#include "base/memory.h"

/* All zeros is empty. */
struct pool {
    struct pool_block *blocks;
    size_t used, size; /* Of the newest block. */
};

/* These return memory aligned to 16 bytes, or NULL with E_MEMORY recorded. */
void *pool_alloc(struct pool *pool, size_t size);
void *pool_copy(struct pool *pool, const void *bytes, size_t size);
char *pool_text(struct pool *pool, const char *text, size_t length); /* Adds the terminator. */

void pool_free(struct pool *pool);
