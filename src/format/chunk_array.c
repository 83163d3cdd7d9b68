#include "format/chunk_array.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/checked_block.h"
#include "format/checksum.h"
#include "format/field.h"

enum { BLOCK_PREFIX = 6 };

uint64_t array_block_size(const struct chunk_array *array, uint64_t contents_size)
{
    return contents_size + BLOCK_PREFIX + array->medium->widths.offset + CHECKSUM_BYTES;
}

status array_block_read(const uint8_t **contents, const struct chunk_array *array, uint64_t address,
                        uint64_t contents_size, const char *signature, const char *what)
{
    struct cursor c;
    TRY(checked_block_read(&c, array->medium, address, array_block_size(array, contents_size),
                           signature, what));
    uint8_t client = cursor_u8(&c);
    uint64_t header = cursor_addr(&c, array->medium->widths.offset);
    REQUIRE(client == array->client && header == array->address, E_CORRUPT,
            "%s at address %" PRIu64 " belongs to another array", what, address);
    *contents = c.base + c.pos;
    return OK;
}

uint64_t array_page_count(const struct chunk_array *array, uint64_t element_count)
{
    uint64_t per_page = (uint64_t)1 << array->page_bits;
    return element_count > per_page ? divide_up(element_count, per_page) : 0;
}

uint64_t array_elements_size(const struct chunk_array *array, uint64_t element_count)
{
    return element_count * array->element_size +
           array_page_count(array, element_count) * CHECKSUM_BYTES;
}

status array_page_read(struct array_run *run, const struct chunk_array *array, uint64_t number,
                       uint64_t address, const uint8_t *bitmap, uint64_t first_bit)
{
    uint64_t page = (number - run->first) >> array->page_bits;
    uint64_t skipped = page << array->page_bits;
    run->first += skipped;
    run->count = min_u64(run->count - skipped, (uint64_t)1 << array->page_bits);
    run->elements = NULL;
    uint64_t bit = first_bit + page;
    if (!(bitmap[bit / 8] & (0x80 >> bit % 8)))
        return OK;
    return medium_read_verified(&run->elements, array->medium,
                                address + skipped * array->element_size + page * CHECKSUM_BYTES,
                                run->count * array->element_size + CHECKSUM_BYTES,
                                "chunk array page", checksum_ends_block, NULL);
}
