/* Adds objects to a fractal heap and removes them. Managed objects fill the one free section, and
 * then new blocks at the end of the table. */
#include "format/fractal_heap_parts.h"

/* A new heap's blocks are at least about half full, so it is never wasteful itself. */
enum { WASTE_FACTOR = 3, WASTE_ALLOWED = 4096 };

/* Adding to a narrow heap copies ever larger blocks. Beyond this size that is the lesser cost. */
enum { WIDEN_BELOW = 512 * 1024 };

bool fractal_heap_can_update(const struct fractal_heap *heap)
{
    const struct heap_state *state = &heap->state;
    uint64_t largest_block = (uint64_t)1 << heap->direct_bits;
    return !fractal_heap_is_filtered(heap) && !(heap->flags & HEAP_HUGE_IDS_WRAPPED) &&
           field_holds(state->last_huge_id, 4) &&
           field_holds(largest_block, heap->medium->widths.length) &&
           heap->max_managed + heap_block_prefix(heap) <= largest_block &&
           heap->direct_bits < heap->offset_bits &&
           state->next_block <= heap_rows_span(heap, state->root_rows) &&
           heap_block_around(heap, state->next_block).offset == state->next_block &&
           heap_header_size(heap) <= page_room(heap->medium, heap->address);
}

struct heap_update heap_update_start(struct fractal_heap *heap)
{
    return (struct heap_update){.heap = heap, .address = heap->address, .gained = heap->state};
}

void heap_update_free(struct heap_update *update)
{
    VECTOR_FREE(&update->huge_added);
    VECTOR_FREE(&update->huge_removed);
    VECTOR_FREE(&update->placed);
    buffer_free(&update->image);
}

status heap_update_remove(struct heap_update *update, const uint8_t *id)
{
    struct heap_state *lost = &update->lost;
    unsigned kind = id[0] & ID_KIND;
    if (kind == ID_MANAGED) {
        lost->managed_count++;
        lost->free_size += heap_managed_place(update->heap, id).size;
        return OK;
    }
    if (kind == ID_TINY) {
        lost->tiny_count++;
        lost->tiny_size += id[0] - kind + 1;
        return OK;
    }
    struct huge_object object;
    TRY(huge_find(&object, update->heap, id));
    lost->huge_count++;
    lost->huge_size += object.size;
    return VECTOR_PUSH(&update->huge_removed, object);
}

/* The counts in a file are only statistics, and may be wrong. */
static uint64_t less(uint64_t total, uint64_t part)
{
    return total - min_u64(total, part);
}

static struct heap_state after_removals(struct heap_state state, const struct heap_state *lost)
{
    state.free_size += lost->free_size;
    state.managed_count = less(state.managed_count, lost->managed_count);
    state.huge_count = less(state.huge_count, lost->huge_count);
    state.huge_size = less(state.huge_size, lost->huge_size);
    state.tiny_count = less(state.tiny_count, lost->tiny_count);
    state.tiny_size = less(state.tiny_size, lost->tiny_size);
    return state;
}

bool fractal_heap_is_wasteful(const struct heap_update *update)
{
    struct heap_state state = after_removals(update->heap->state, &update->lost);
    uint64_t used = less(heap_capacity(update->heap, state.root_rows), state.free_size);
    bool is_outgrown = update->heap->width_bits < HEAP_WIDE_BITS && used >= HEAP_WIDE_FROM &&
                       used + state.huge_size < WIDEN_BELOW;
    return is_outgrown ||
           less(state.allocated_size, state.huge_size) > WASTE_FACTOR * used + WASTE_ALLOWED;
}

bool heap_update_keeps_larger(const struct heap_update *update, uint64_t size)
{
    struct heap_state state = after_removals(update->heap->state, &update->lost);
    return state.huge_count > 0 && state.huge_size / state.huge_count > size;
}

/* Blocks point back at the header, so a new heap needs its address first. */
static status ensure_address(struct heap_update *update)
{
    const struct fractal_heap *heap = update->heap;
    return update->address != ADDR_UNDEF
               ? OK
               : medium_allocate(&update->address, heap->medium, heap_header_size(heap), true);
}

/* An old block only gains objects, so it is patched if one write can do that. A block is kept
 * within a page if it is likely to be added to again: the last of a heap that grows by commits. */
static status close_block(struct heap_update *update, bool is_last)
{
    struct medium *medium = update->heap->medium;
    struct heap_block block = update->open;
    if (update->image.size == 0)
        return OK;
    update->image.size = 0;
    heap_block_seal(update->image.data, update, block);
    if (block.address != ADDR_UNDEF && block.size <= page_room(medium, block.address))
        return medium_patch(medium, PATCH_PREPARE, block.address, update->image.data, block.size);
    if (block.address != ADDR_UNDEF)
        TRY(medium_release(medium, block.address, block.size));
    bool patchable = is_last && update->heap->address != ADDR_UNDEF;
    TRY(medium_allocate(&block.address, medium, block.size, patchable));
    TRY(medium_write(medium, block.address, update->image.data, block.size));
    return VECTOR_PUSH(&update->placed, block);
}

/* Blocks too small for the object are skipped, and never made. */
static status open_new_block(struct heap_update *update, size_t object_size)
{
    const struct fractal_heap *heap = update->heap;
    size_t prefix = heap_block_prefix(heap);
    TRY(close_block(update, false));
    do {
        REQUIRE(update->gained.next_block >> heap->offset_bits == 0, E_LIMIT,
                "one object's links or attributes cannot take more than 2^%u bytes",
                heap->offset_bits);
        update->open = heap_block_around(heap, update->gained.next_block);
        update->gained.next_block += update->open.size;
    } while (update->open.size - prefix < object_size);
    update->gained.allocated_size += update->open.size;
    update->room = (struct stretch){update->open.offset + prefix, update->open.size - prefix};
    buffer_put_zeros(&update->image, update->open.size);
    return buffer_status(&update->image);
}

static status open_old_block(struct heap_update *update)
{
    const uint8_t *bytes;
    TRY(heap_block_read(&update->open, &bytes, update->heap, update->room));
    REQUIRE(update->open.offset < update->gained.next_block, E_CORRUPT,
            "fractal heap at address %" PRIu64 " has a block beyond its end", update->address);
    buffer_put(&update->image, bytes, update->open.size);
    return buffer_status(&update->image);
}

static status begin_managed(struct heap_update *update)
{
    const struct fractal_heap *heap = update->heap;
    update->has_begun_managed = true;
    /* A direct root is not counted in the stored offset. */
    if (heap->state.root_rows == 0 && heap->state.root != ADDR_UNDEF)
        update->gained.next_block = (uint64_t)1 << heap->start_bits;
    TRY(ensure_address(update));
    return heap_space_largest(&update->room, heap);
}

static status add_managed(uint8_t *id, struct heap_update *update, struct bytes object)
{
    const struct fractal_heap *heap = update->heap;
    if (!update->has_begun_managed)
        TRY(begin_managed(update));
    if (object.size > update->room.size)
        TRY(open_new_block(update, object.size));
    else if (update->image.size == 0)
        TRY(open_old_block(update));
    uint64_t offset = update->room.address;
    memcpy(update->image.data + (offset - update->open.offset), object.data, object.size);
    update->room = (struct stretch){offset + object.size, update->room.size - object.size};
    update->gained.managed_count++;
    /* This may wrap, until heap_blocks_link adds the room in new rows. */
    update->gained.free_size -= object.size;
    id[0] = ID_MANAGED;
    field_put(field_put(id + 1, offset, heap_offset_width(heap)), object.size,
              heap_length_width(heap));
    return OK;
}

status heap_update_add(uint8_t id[HEAP_ID_MAX], struct heap_update *update, struct bytes object)
{
    memset(id, 0, HEAP_ID_MAX);
    return object.size > update->heap->max_managed ? huge_add(id, update, object)
                                                   : add_managed(id, update, object);
}

static status write_header(const struct heap_update *update, const struct heap_state *state,
                           enum patch_phase phase)
{
    const struct fractal_heap *heap = update->heap;
    uint8_t image[HEAP_HEADER_MAX];
    TRY(heap_header_encode(image, heap, state));
    if (heap->address == ADDR_UNDEF)
        return medium_write(heap->medium, update->address, image, heap_header_size(heap));
    return medium_patch(heap->medium, phase, update->address, image, heap_header_size(heap));
}

status heap_update_finish(uint64_t *address, struct heap_update *update)
{
    TRY(ensure_address(update));
    *address = update->address;
    struct heap_space_image space = {.size = 0};
    if (update->has_begun_managed) {
        TRY(close_block(update, true));
        TRY(heap_blocks_link(update));
        TRY(heap_space_replace(&space, update));
        if (update->gained.root_rows == 0)
            update->gained.next_block = 0;
    }
    const struct heap_state *lost = &update->lost;
    struct heap_state final = after_removals(update->gained, lost);
    TRY(huge_finish(&final, update));
    TRY(write_header(update, &update->gained, PATCH_PREPARE));
    /* The new free section may lie in a block that only the new header reaches. */
    TRY(medium_patch(update->heap->medium, PATCH_OFFER, update->gained.space_manager, space.bytes,
                     space.size));
    bool loses = lost->managed_count + lost->huge_count + lost->tiny_count > 0;
    return loses ? write_header(update, &final, PATCH_TIDY) : OK;
}
