/* Format specification VII.D. After the few elements in the index block come tiers, each with twice
 * the elements of the one before: the size of its data blocks and their number double in turn. The
 * index block points to the data blocks of the first tiers, and to a secondary block for each of
 * the others. */
#include "format/chunk_array.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/checked_block.h"
#include "format/field.h"

enum { HEADER_FIXED_SIZE = 16, HEADER_LENGTHS = 6, LENGTHS_BEFORE_COUNT = 4 };

struct tier {
    uint64_t first, block_count, block_elements, block_pages;
    const uint8_t *blocks; /* Their addresses; NULL if the tier was never made. */
    const uint8_t *bitmap;
    struct stretch secondary; /* Empty if there is none. */
};

static bool is_power_of_two(uint64_t value)
{
    return __builtin_popcountll(value) == 1;
}

static unsigned tier_count(const struct chunk_array *array)
{
    return 1 + array->number_bits - log2_floor(array->least_elements);
}

static unsigned direct_tier_count(const struct chunk_array *array)
{
    return 2 * log2_floor(array->least_pointers);
}

static uint64_t blocks_before_tier(unsigned tier)
{
    return ((uint64_t)(2 + tier % 2) << tier / 2) - 2;
}

static uint64_t block_elements(const struct chunk_array *array, unsigned tier)
{
    return array->least_elements << (tier + 1) / 2;
}

/* Of the block offset that secondary and data blocks start with. */
static size_t number_width(const struct chunk_array *array)
{
    return divide_up(array->number_bits, 8);
}

static size_t header_size(const struct medium *medium)
{
    return HEADER_FIXED_SIZE + HEADER_LENGTHS * (size_t)medium->widths.length +
           medium->widths.offset;
}

static bool shape_is_sound(const struct chunk_array *array)
{
    if (!is_power_of_two(array->least_elements) || !is_power_of_two(array->least_pointers) ||
        array->number_bits > ARRAY_BITS_MAX || array->page_bits > ARRAY_BITS_MAX ||
        array->number_bits < log2_floor(array->least_elements))
        return false;
    /* Only a secondary block has room for a bitmap of pages. */
    unsigned direct = direct_tier_count(array);
    return direct > 0 && direct <= tier_count(array) &&
           array_page_count(array, block_elements(array, direct - 1)) == 0 &&
           array->count <= (uint64_t)1 << array->number_bits;
}

status extensible_array_open(struct chunk_array *out, struct medium *medium, uint64_t address)
{
    struct cursor c;
    TRY(checked_block_read(&c, medium, address, header_size(medium), "EAHD",
                           "extensible array header"));
    struct chunk_array array = {.medium = medium, .address = address};
    array.client = cursor_u8(&c);
    array.element_size = cursor_u8(&c);
    array.number_bits = cursor_u8(&c);
    array.direct_elements = cursor_u8(&c);
    array.least_elements = cursor_u8(&c);
    array.least_pointers = cursor_u8(&c);
    array.page_bits = cursor_u8(&c);
    cursor_take(&c, LENGTHS_BEFORE_COUNT * (size_t)medium->widths.length);
    array.count = cursor_uint(&c, medium->widths.length);
    cursor_take(&c, medium->widths.length);
    array.block = cursor_addr(&c, medium->widths.offset);
    REQUIRE(shape_is_sound(&array), E_CORRUPT,
            "extensible array header at address %" PRIu64 " describes impossible blocks", address);
    *out = array;
    return OK;
}

static uint64_t address_at(const struct chunk_array *array, const uint8_t *addresses,
                           uint64_t index)
{
    size_t width = array->medium->widths.offset;
    return field_get_address(addresses + index * width, width);
}

/* Where a tier's addresses start among those of the index block. */
static uint64_t slot_of_tier(const struct chunk_array *array, unsigned tier)
{
    unsigned direct = direct_tier_count(array);
    return tier < direct ? blocks_before_tier(tier) : blocks_before_tier(direct) + tier - direct;
}

static uint64_t index_contents_size(const struct chunk_array *array)
{
    return array->direct_elements * array->element_size +
           slot_of_tier(array, tier_count(array)) * array->medium->widths.offset;
}

static status read_index_block(const uint8_t **contents, const struct chunk_array *array)
{
    return array_block_read(contents, array, array->block, index_contents_size(array), "EAIB",
                            "extensible array index block");
}

static status read_tier(struct tier *out, const struct chunk_array *array, unsigned number)
{
    const uint8_t *contents;
    TRY(read_index_block(&contents, array));
    size_t width = array->medium->widths.offset;
    const uint8_t *slot = contents + array->direct_elements * array->element_size +
                          slot_of_tier(array, number) * width;
    *out = (struct tier){.first = array->direct_elements +
                                  array->least_elements * (((uint64_t)1 << number) - 1),
                         .block_count = (uint64_t)1 << number / 2,
                         .block_elements = block_elements(array, number),
                         .block_pages = array_page_count(array, block_elements(array, number))};
    if (number < direct_tier_count(array)) {
        out->blocks = slot;
        return OK;
    }
    uint64_t address = address_at(array, slot, 0);
    if (address == ADDR_UNDEF)
        return OK;
    uint64_t bitmap_size = out->block_count * divide_up(out->block_pages, 8);
    uint64_t size = number_width(array) + bitmap_size + out->block_count * width;
    TRY(array_block_read(&contents, array, address, size, "EASB",
                         "extensible array secondary block"));
    out->bitmap = contents + number_width(array);
    out->blocks = out->bitmap + bitmap_size;
    out->secondary = (struct stretch){address, array_block_size(array, size)};
    return OK;
}

static status run_in_tier(struct array_run *out, const struct chunk_array *array,
                          const struct tier *tier, uint64_t number)
{
    uint64_t block = (number - tier->first) / tier->block_elements;
    uint64_t address = address_at(array, tier->blocks, block);
    *out = (struct array_run){.first = tier->first + block * tier->block_elements,
                              .count = tier->block_elements};
    if (address == ADDR_UNDEF)
        return OK;
    uint64_t size = number_width(array);
    if (tier->block_pages == 0)
        size += array_elements_size(array, tier->block_elements);
    const uint8_t *contents;
    TRY(array_block_read(&contents, array, address, size, "EADB", "extensible array data block"));
    if (tier->block_pages > 0)
        return array_page_read(out, array, number, address + array_block_size(array, size),
                               tier->bitmap, block * tier->block_pages);
    out->elements = contents + number_width(array);
    return OK;
}

status extensible_array_run(struct array_run *out, const struct chunk_array *array, uint64_t number)
{
    if (number < array->direct_elements) {
        *out = (struct array_run){.count = array->direct_elements};
        return read_index_block(&out->elements, array);
    }
    struct tier tier;
    TRY(read_tier(&tier, array,
                  log2_floor((number - array->direct_elements) / array->least_elements + 1)));
    if (tier.blocks)
        return run_in_tier(out, array, &tier, number);
    *out = (struct array_run){.first = tier.first, .count = tier.block_count * tier.block_elements};
    return OK;
}

static status release_tier(const struct chunk_array *array, unsigned number)
{
    struct tier tier;
    TRY(read_tier(&tier, array, number));
    uint64_t size = array_block_size(array, number_width(array) +
                                                array_elements_size(array, tier.block_elements));
    for (uint64_t i = 0; tier.blocks && i < tier.block_count; i++) {
        uint64_t address = address_at(array, tier.blocks, i);
        if (address != ADDR_UNDEF)
            TRY(medium_release(array->medium, address, size));
    }
    return medium_release(array->medium, tier.secondary.address, tier.secondary.size);
}

status extensible_array_destroy(const struct chunk_array *array)
{
    if (array->block != ADDR_UNDEF) {
        for (unsigned tier = 0; tier < tier_count(array); tier++)
            TRY(release_tier(array, tier));
        TRY(medium_release(array->medium, array->block,
                           array_block_size(array, index_contents_size(array))));
    }
    return medium_release(array->medium, array->address, header_size(array->medium));
}
