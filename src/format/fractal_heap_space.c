/* A fractal heap's free-space manager. Tutti keeps one section in it: the rest of the block that it
 * is filling. Free space that is not listed is simply not used. */
#include "format/fractal_heap_parts.h"

#include "format/space_manager.h"

static status read_manager(struct space_manager *out, const struct fractal_heap *heap)
{
    TRY(space_manager_read(out, heap->medium, heap->state.space_manager));
    REQUIRE(out->address == ADDR_UNDEF ||
                (out->client == SPACE_OF_HEAP && out->offset_bits == heap->offset_bits),
            E_CORRUPT, "free-space manager at address %" PRIu64 " does not suit its heap",
            out->address);
    return OK;
}

status heap_space_sections(stretch_list *out, const struct fractal_heap *heap)
{
    struct space_manager manager;
    TRY(read_manager(&manager, heap));
    return space_manager_sections(out, &manager, heap->medium, SECTION_SINGLE);
}

status heap_space_largest(struct stretch *out, const struct fractal_heap *heap)
{
    *out = (struct stretch){0};
    AUTO_FREE stretch_list sections = {0};
    TRY(heap_space_sections(&sections, heap));
    VECTOR_EACH (section, &sections)
        if (section->size > out->size)
            *out = *section;
    return OK;
}

/* The header, and straight after it the list. */
static status encode(struct heap_space_image *out, struct space_manager manager,
                     struct stretch section, const struct medium *medium)
{
    struct widths widths = medium->widths;
    CLEANUP(buffer_free) struct buffer header = {0}, list = {0};
    manager.list = manager.address + space_manager_header_size(widths);
    space_manager_encode_list(&list, &manager, &(stretch_list){.items = &section, .count = 1},
                              SECTION_SINGLE, medium);
    space_manager_encode_header(&header, &manager, widths);
    REQUIRE_MEMORY(!header.failed && !list.failed);
    field_put_bytes(field_put_bytes(out->bytes, header.data, header.size), list.data, list.size);
    return OK;
}

status heap_space_replace(struct heap_space_image *patch, struct heap_update *update)
{
    const struct fractal_heap *heap = update->heap;
    struct medium *medium = heap->medium;
    struct space_manager old;
    TRY(read_manager(&old, heap));
    struct space_manager fresh = {.address = old.address,
                                  .client = SPACE_OF_HEAP,
                                  .largest_allowed = (uint64_t)1 << heap->direct_bits,
                                  .offset_bits = heap->offset_bits,
                                  .expand_percent = SPACE_EXPAND_PERCENT};
    fresh.list_allocated = space_manager_list_bound(&fresh, 1, medium->widths);
    size_t header_size = space_manager_header_size(medium->widths);
    size_t size = header_size + fresh.list_allocated;
    bool fits_in_place = old.list != ADDR_UNDEF && old.list == old.address + header_size &&
                         old.list_allocated == fresh.list_allocated &&
                         size <= page_room(medium, old.address);
    if (fits_in_place && update->room.size > 0) {
        patch->size = size;
        return encode(patch, fresh, update->room, medium);
    }
    TRY(space_manager_destroy(&old, medium));
    update->gained.space_manager = ADDR_UNDEF;
    if (update->room.size == 0)
        return OK;
    TRY(medium_allocate(&fresh.address, medium, size, true));
    update->gained.space_manager = fresh.address;
    TRY(encode(patch, fresh, update->room, medium));
    return medium_write(medium, fresh.address, patch->bytes, size);
}

status heap_space_destroy(const struct fractal_heap *heap)
{
    struct space_manager manager;
    TRY(read_manager(&manager, heap));
    return space_manager_destroy(&manager, heap->medium);
}
