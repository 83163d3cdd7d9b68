/* Format specification VII.C. */
#include "format/chunk_array.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/checked_block.h"

enum { HEADER_FIXED_SIZE = 12 };

static size_t header_size(const struct medium *medium)
{
    return (size_t)HEADER_FIXED_SIZE + medium->widths.length + medium->widths.offset;
}

status fixed_array_open(struct chunk_array *out, struct medium *medium, uint64_t address)
{
    struct cursor c;
    TRY(checked_block_read(&c, medium, address, header_size(medium), "FAHD", "fixed array header"));
    struct chunk_array array = {.medium = medium, .address = address};
    array.client = cursor_u8(&c);
    array.element_size = cursor_u8(&c);
    array.page_bits = cursor_u8(&c);
    array.count = cursor_uint(&c, medium->widths.length);
    array.block = cursor_addr(&c, medium->widths.offset);
    REQUIRE(array.page_bits <= ARRAY_BITS_MAX && array.count >> ARRAY_BITS_MAX == 0, E_CORRUPT,
            "fixed array header at address %" PRIu64 " describes impossible blocks", address);
    *out = array;
    return OK;
}

static uint64_t bitmap_size(const struct chunk_array *array)
{
    return divide_up(array_page_count(array, array->count), 8);
}

status fixed_array_run(struct array_run *out, const struct chunk_array *array, uint64_t number)
{
    bool is_paged = bitmap_size(array) > 0;
    uint64_t size = is_paged ? bitmap_size(array) : array_elements_size(array, array->count);
    const uint8_t *contents;
    TRY(array_block_read(&contents, array, array->block, size, "FADB", "fixed array data block"));
    *out = (struct array_run){.count = array->count, .elements = contents};
    if (!is_paged)
        return OK;
    return array_page_read(out, array, number, array->block + array_block_size(array, size),
                           contents, 0);
}

status fixed_array_destroy(const struct chunk_array *array)
{
    uint64_t contents_size = bitmap_size(array) + array_elements_size(array, array->count);
    if (array->block != ADDR_UNDEF)
        TRY(medium_release(array->medium, array->block, array_block_size(array, contents_size)));
    return medium_release(array->medium, array->address, header_size(array->medium));
}
