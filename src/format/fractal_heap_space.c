/* A fractal heap's free-space manager (format specification III.H). Tutti keeps one section in it:
 * the rest of the block that it is filling. Free space that is not listed is simply not used. */
#include "format/fractal_heap_parts.h"

enum section_type {
    SECTION_SINGLE,
    SECTION_FIRST_ROW,
    SECTION_ROW,
    SECTION_INDIRECT,
    SECTION_TYPES
};

/* When a reader that keeps the list in memory resizes it. */
enum { SHRINK_PERCENT = 80, EXPAND_PERCENT = 120 };

struct manager {
    uint64_t address;
    uint64_t total_size, section_count, largest_allowed;
    unsigned offset_bits;
    uint64_t list, list_size, list_allocated;
};

static size_t header_size(struct widths widths)
{
    return SIGNATURE_BYTES + 10 + 7 * (size_t)widths.length + widths.offset + CHECKSUM_BYTES;
}

static status read_manager(struct manager *out, const struct fractal_heap *heap)
{
    struct widths widths = heap->medium->widths;
    *out = (struct manager){.address = heap->state.space_manager, .list = ADDR_UNDEF};
    if (out->address == ADDR_UNDEF)
        return OK;
    struct cursor c;
    TRY(checked_block_read(&c, heap->medium, out->address, header_size(widths), "FSHD",
                           "free-space manager"));
    cursor_take(&c, 1);
    out->total_size = cursor_uint(&c, widths.length);
    cursor_take(&c, widths.length);
    out->section_count = cursor_uint(&c, widths.length);
    cursor_take(&c, widths.length + 6U);
    out->offset_bits = cursor_u16(&c);
    out->largest_allowed = cursor_uint(&c, widths.length);
    out->list = cursor_addr(&c, widths.offset);
    out->list_size = cursor_uint(&c, widths.length);
    out->list_allocated = cursor_uint(&c, widths.length);
    REQUIRE(out->offset_bits == heap->offset_bits, E_CORRUPT,
            "free-space manager at address %" PRIu64 " does not suit its heap", out->address);
    return OK;
}

status heap_space_largest(struct stretch *out, const struct fractal_heap *heap)
{
    *out = (struct stretch){0};
    struct manager manager;
    TRY(read_manager(&manager, heap));
    if (manager.list == ADDR_UNDEF || manager.section_count == 0)
        return OK;
    struct cursor c;
    TRY(checked_block_read(&c, heap->medium, manager.list, manager.list_size, "FSSE",
                           "free-space section list"));
    bool is_sound = cursor_addr(&c, heap->medium->widths.offset) == manager.address;
    size_t offset_width = heap_offset_width(heap);
    /* Sections come in sets of one size. */
    uint64_t left_in_set = 0, size = 0;
    for (uint64_t i = 0; is_sound && i < manager.section_count; i++, left_in_set--) {
        if (left_in_set == 0) {
            left_in_set = cursor_uint(&c, width_of(manager.section_count));
            size = cursor_uint(&c, width_of(manager.largest_allowed));
        }
        uint64_t offset = cursor_uint(&c, offset_width);
        uint8_t type = cursor_u8(&c);
        if (type == SECTION_SINGLE && size > out->size)
            *out = (struct stretch){offset, size};
        if (type == SECTION_FIRST_ROW || type == SECTION_INDIRECT)
            cursor_take(&c, offset_width + 6);
        is_sound = cursor_left(&c) >= CHECKSUM_BYTES && left_in_set > 0 && type < SECTION_TYPES &&
                   size <= min_u64(manager.total_size, manager.largest_allowed);
    }
    /* The first libraries to write these lists gave sizes fewer bytes. Such a list is not used. */
    if (!is_sound)
        *out = (struct stretch){0};
    return OK;
}

static size_t list_size(const struct fractal_heap *heap)
{
    size_t section = 1 + width_of((uint64_t)1 << heap->direct_bits) + heap_offset_width(heap) + 1;
    return SIGNATURE_BYTES + 1U + heap->medium->widths.offset + section + CHECKSUM_BYTES;
}

/* The header, and straight after it the list. */
static void encode(uint8_t *image, const struct fractal_heap *heap, uint64_t address,
                   struct stretch section)
{
    struct widths widths = heap->medium->widths;
    uint64_t largest_allowed = (uint64_t)1 << heap->direct_bits;
    uint8_t *at = field_put(field_put_bytes(image, "FSHD", SIGNATURE_BYTES), 0, 2);
    at = field_put(at, section.size, widths.length);
    at = field_put(at, 1, widths.length); /* All sections, */
    at = field_put(at, 1, widths.length); /* those in the list, */
    at = field_put(at, 0, widths.length); /* and those implied. */
    at = field_put(at, SECTION_TYPES, 2);
    at = field_put(at, SHRINK_PERCENT, 2);
    at = field_put(at, EXPAND_PERCENT, 2);
    at = field_put(at, heap->offset_bits, 2);
    at = field_put(at, largest_allowed, widths.length);
    at = field_put(at, address + header_size(widths), widths.offset);
    at = field_put(at, list_size(heap), widths.length);
    at = field_put(at, list_size(heap), widths.length);
    uint8_t *list = field_put(at, checksum_of(image, (size_t)(at - image)), CHECKSUM_BYTES);

    at = field_put(field_put_bytes(list, "FSSE", SIGNATURE_BYTES), 0, 1);
    at = field_put(at, address, widths.offset);
    at = field_put(at, 1, 1);
    at = field_put(at, section.size, width_of(largest_allowed));
    at = field_put(at, section.address, heap_offset_width(heap));
    at = field_put(at, SECTION_SINGLE, 1);
    field_put(at, checksum_of(list, (size_t)(at - list)), CHECKSUM_BYTES);
}

status heap_space_replace(struct heap_space_image *patch, struct heap_update *update)
{
    const struct fractal_heap *heap = update->heap;
    struct medium *medium = heap->medium;
    uint64_t *address = &update->gained.space_manager;
    size_t size = header_size(medium->widths) + list_size(heap);
    struct manager old;
    TRY(read_manager(&old, heap));
    bool fits_in_place =
        old.list != ADDR_UNDEF && old.list == old.address + header_size(medium->widths) &&
        old.list_allocated == list_size(heap) && size <= page_room(medium, old.address);
    if (fits_in_place && update->room.size > 0) {
        encode(patch->bytes, heap, *address, update->room);
        patch->size = size;
        return OK;
    }
    TRY(heap_space_destroy(heap));
    *address = ADDR_UNDEF;
    if (update->room.size == 0)
        return OK;
    TRY(medium_allocate(address, medium, size, true));
    encode(patch->bytes, heap, *address, update->room);
    return medium_write(medium, *address, patch->bytes, size);
}

status heap_space_destroy(const struct fractal_heap *heap)
{
    struct manager manager;
    TRY(read_manager(&manager, heap));
    if (manager.list != ADDR_UNDEF)
        TRY(medium_release(heap->medium, manager.list, manager.list_allocated));
    return manager.address == ADDR_UNDEF
               ? OK
               : medium_release(heap->medium, manager.address, header_size(heap->medium->widths));
}
