#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>

#include "base/checked.h"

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
