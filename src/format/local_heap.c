#include "format/local_heap.h"

#include <inttypes.h>

#include "base/checked.h"

/* A heap can be large, so a string is read alone, in a guess at its length that then grows. */
enum { FIRST_GUESS = 64, GUESS_GROWTH = 8 };

size_t local_heap_prefix_size(struct widths widths)
{
    return 8 + 2 * (size_t)widths.length + widths.offset;
}

status local_heap_decode(struct local_heap *out, struct medium *medium, uint64_t address,
                         const uint8_t *prefix, uint64_t file_size)
{
    struct widths widths = medium->widths;
    struct cursor c = cursor_over(prefix, local_heap_prefix_size(widths));
    bool is_heap = cursor_match(&c, "HEAP") && cursor_u8(&c) == 0;
    cursor_take(&c, 3);
    struct stretch data;
    data.size = cursor_uint(&c, widths.length);
    uint64_t first_free = cursor_addr(&c, widths.length);
    data.address = cursor_addr(&c, widths.offset);

    REQUIRE(is_heap, E_CORRUPT, "local heap at address %" PRIu64 " has a wrong signature", address);
    REQUIRE(data.size == 0 || (data.address <= file_size && data.size <= file_size - data.address),
            E_CORRUPT, "local heap at address %" PRIu64 " passes the end of the file", address);
    *out = (struct local_heap){medium, address, data, first_free};
    return OK;
}

status local_heap_open(struct local_heap *out, struct medium *medium, uint64_t address)
{
    const uint8_t *prefix;
    TRY(medium_read(&prefix, medium, address, local_heap_prefix_size(medium->widths),
                    "local heap"));
    return local_heap_decode(out, medium, address, prefix, medium->end);
}

status local_heap_string(const char **out, const struct local_heap *heap, uint64_t offset)
{
    uint64_t left = heap->data.size - min_u64(offset, heap->data.size);
    for (uint64_t size = 0; size < left;) {
        size = min_u64(max_u64(FIRST_GUESS, GUESS_GROWTH * size), left);
        const uint8_t *bytes;
        TRY(medium_read(&bytes, heap->medium, heap->data.address + offset, size, "local heap"));
        *out = (const char *)bytes;
        if (memchr(bytes, '\0', size))
            return OK;
    }
    return FAIL(E_CORRUPT, "local heap at address %" PRIu64 " has no string at offset %" PRIu64,
                heap->address, offset);
}

status local_heap_verify(const struct local_heap *heap)
{
    size_t width = heap->medium->widths.length;
    uint64_t size = heap->data.size, unlisted = size;
    for (uint64_t offset = heap->first_free; offset != LOCAL_HEAP_NO_FREE_BLOCK;) {
        const uint8_t *bytes = NULL;
        if (offset < size && size - offset >= 2 * width)
            TRY(medium_read(&bytes, heap->medium, heap->data.address + offset, 2 * width,
                            "local heap"));
        struct cursor c = cursor_over(bytes, 2 * width);
        uint64_t next = cursor_uint(&c, width), block = cursor_uint(&c, width);
        REQUIRE(block >= 2 * width && block <= min_u64(size - offset, unlisted), E_CORRUPT,
                "local heap at address %" PRIu64 " has a damaged list of free blocks",
                heap->address);
        unlisted -= block;
        offset = next;
    }
    return OK;
}

status local_heap_destroy(const struct local_heap *heap)
{
    TRY(medium_release(heap->medium, heap->address, local_heap_prefix_size(heap->medium->widths)));
    return medium_release(heap->medium, heap->data.address, heap->data.size);
}
