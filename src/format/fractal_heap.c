/* A fractal heap's header, and reading its objects. */
#include "format/fractal_heap_parts.h"

#include "format/dataset_messages.h"

/* The shapes of new heaps. Blocks within a page are cheap to add to, so a heap that would have
 * larger ones in rows of four gets rows of 64. Stock sometimes fails to close a file after deleting
 * from a heap, its own too, and more often if blocks are small, skipped or nested. So the first
 * block is as large as in stock's heaps, every managed object fits in it, and nesting is no sooner.
 */
enum { NEW_LENGTH_WIDTH = 2, NARROW_WIDTH_BITS = 2, NARROW_DIRECT_BITS = 16 };

enum { DIRECT_BITS_MAX = 24, FILTER_SIZE_POSITION = 7 };

/* What filters are allowed to make of one stored byte, so that damage cannot exhaust memory. */
enum { FILTER_EXPANSION_MAX = 4096 };

void fractal_heap_init(struct fractal_heap *heap, struct medium *medium, size_t id_size,
                       unsigned start_bits, uint64_t managed_size)
{
    bool is_wide = managed_size >= HEAP_WIDE_FROM;
    bool can_store_narrow = field_holds(1U << NARROW_DIRECT_BITS, medium->widths.length);
    /* The least that leaves the smallest indirect block a whole row. */
    unsigned wide_direct_bits = HEAP_WIDE_BITS + start_bits - 1;
    *heap = (struct fractal_heap){
        .medium = medium,
        .address = ADDR_UNDEF,
        .id_size = id_size,
        .flags = HEAP_CHECKSUMS_BLOCKS,
        .width_bits = is_wide ? HEAP_WIDE_BITS : NARROW_WIDTH_BITS,
        .start_bits = start_bits,
        .direct_bits = is_wide || !can_store_narrow ? wide_direct_bits : NARROW_DIRECT_BITS,
        .offset_bits = 8 * (unsigned)(id_size - 1 - NEW_LENGTH_WIDTH),
        .start_rows = 1,
        .state = {.huge_tree = ADDR_UNDEF, .space_manager = ADDR_UNDEF, .root = ADDR_UNDEF}};
    heap->max_managed = (uint32_t)((1U << start_bits) - heap_block_prefix(heap));
}

void fractal_heap_close(struct fractal_heap *heap)
{
    if (!heap->pool.blocks)
        return;
    table_free(&heap->decoded);
    pool_free(&heap->pool);
}

size_t heap_header_size(const struct fractal_heap *heap)
{
    struct widths widths = heap->medium->widths;
    size_t filters = fractal_heap_is_filtered(heap) ? widths.length + 4 + heap->filters.size : 0;
    return 22 + 12 * (size_t)widths.length + 3 * (size_t)widths.offset + filters + CHECKSUM_BYTES;
}

/* Anything but a power of two gives an exponent that has_sound_shape refuses. */
static unsigned exponent_of(uint64_t size)
{
    return size > 0 && (size & (size - 1)) == 0 ? (unsigned)__builtin_ctzll(size) : UINT8_MAX;
}

static void decode_header(struct fractal_heap *heap, struct cursor *c)
{
    struct widths widths = heap->medium->widths;
    struct heap_state *state = &heap->state;
    heap->id_size = cursor_u16(c);
    cursor_take(c, 2);
    heap->flags = cursor_u8(c);
    heap->max_managed = cursor_u32(c);
    state->last_huge_id = cursor_uint(c, widths.length);
    state->huge_tree = cursor_addr(c, widths.offset);
    state->free_size = cursor_uint(c, widths.length);
    state->space_manager = cursor_addr(c, widths.offset);
    state->span = cursor_uint(c, widths.length);
    state->allocated_size = cursor_uint(c, widths.length);
    state->next_block = cursor_uint(c, widths.length);
    state->managed_count = cursor_uint(c, widths.length);
    state->huge_size = cursor_uint(c, widths.length);
    state->huge_count = cursor_uint(c, widths.length);
    state->tiny_size = cursor_uint(c, widths.length);
    state->tiny_count = cursor_uint(c, widths.length);
    heap->width_bits = exponent_of(cursor_u16(c));
    heap->start_bits = exponent_of(cursor_uint(c, widths.length));
    uint64_t max_direct = cursor_uint(c, widths.length);
    /* Stock's 65536 is cut to zero in a file with two-byte lengths. */
    heap->direct_bits = max_direct == 0 && widths.length == 2 ? 16 : exponent_of(max_direct);
    heap->offset_bits = cursor_u16(c);
    heap->start_rows = cursor_u16(c);
    state->root = cursor_addr(c, widths.offset);
    state->root_rows = cursor_u16(c);
    if (fractal_heap_is_filtered(heap)) {
        heap->root_stored_size = cursor_uint(c, widths.length);
        heap->root_filter_mask = cursor_u32(c);
        heap->filters.data = cursor_take(c, heap->filters.size);
    }
}

/* What all the arithmetic on the doubling table relies on. */
static bool has_sound_shape(const struct fractal_heap *heap)
{
    unsigned first_row_bits = heap->width_bits + heap->start_bits;
    return heap->start_bits <= heap->direct_bits && heap->direct_bits <= DIRECT_BITS_MAX &&
           first_row_bits <= heap->direct_bits + 1 && first_row_bits <= heap->offset_bits &&
           heap->offset_bits <= HEAP_OFFSET_BITS_MAX &&
           heap->state.root_rows <= heap->offset_bits - first_row_bits + 1 &&
           heap_block_prefix(heap) < (size_t)1 << heap->start_bits &&
           1 + heap_offset_width(heap) + heap_length_width(heap) <= heap->id_size;
}

status fractal_heap_open(struct fractal_heap *out, struct medium *medium, uint64_t address,
                         size_t id_size)
{
    const char *what = "fractal heap";
    *out = (struct fractal_heap){.medium = medium, .address = address};
    const uint8_t *start;
    TRY(medium_read(&start, medium, address, FILTER_SIZE_POSITION + 2, what));
    out->filters.size = field_get(start + FILTER_SIZE_POSITION, 2);
    struct cursor c;
    TRY(checked_block_read(&c, medium, address, heap_header_size(out), "FRHP", what));
    decode_header(out, &c);
    REQUIRE(out->id_size == id_size && has_sound_shape(out), E_CORRUPT,
            "%s at address %" PRIu64 " has an impossible shape", what, address);
    return OK;
}

status heap_header_encode(uint8_t image[HEAP_HEADER_MAX], const struct fractal_heap *heap,
                          const struct heap_state *state)
{
    struct widths widths = heap->medium->widths;
    const uint64_t counts[] = {state->span,          state->allocated_size, state->next_block,
                               state->managed_count, state->huge_size,      state->huge_count,
                               state->tiny_size,     state->tiny_count};
    REQUIRE(field_holds(state->span | state->huge_size | state->last_huge_id, widths.length),
            E_LIMIT, "too many links or attributes for a file with %u-byte lengths", widths.length);
    uint8_t *at = field_put(field_put_bytes(image, "FRHP", SIGNATURE_BYTES), 0, 1);
    at = field_put(at, heap->id_size, 2);
    at = field_put(at, 0, 2);
    at = field_put(at, heap->flags, 1);
    at = field_put(at, heap->max_managed, 4);
    at = field_put(at, state->last_huge_id, widths.length);
    at = field_put(at, state->huge_tree, widths.offset);
    at = field_put(at, state->free_size, widths.length);
    at = field_put(at, state->space_manager, widths.offset);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        at = field_put(at, counts[i], widths.length);
    at = field_put(at, (uint64_t)1 << heap->width_bits, 2);
    at = field_put(at, (uint64_t)1 << heap->start_bits, widths.length);
    at = field_put(at, (uint64_t)1 << heap->direct_bits, widths.length);
    at = field_put(at, heap->offset_bits, 2);
    at = field_put(at, heap->start_rows, 2);
    at = field_put(at, state->root, widths.offset);
    at = field_put(at, state->root_rows, 2);
    field_put(at, checksum_of(image, (size_t)(at - image)), CHECKSUM_BYTES);
    return OK;
}

static status run_filters(void *out, size_t size, const struct fractal_heap *heap,
                          struct bytes stored, uint32_t mask)
{
    CLEANUP(pipeline_free) struct pipeline pipeline = {0};
    TRY(pipeline_message_decode(&pipeline, heap->filters));
    bool thread_safe;
    TRY(pipeline_prepare(&thread_safe, &pipeline, false));
    struct filter_scratch *scratch;
    TRY(filter_scratch_create(&scratch));
    status result = pipeline_decode(out, size, &pipeline, mask, stored, true, scratch);
    filter_scratch_free(scratch);
    return result;
}

status heap_unfilter(const uint8_t **out, struct fractal_heap *heap, struct stretch stored,
                     uint64_t size, uint32_t mask)
{
    uint64_t hash = hash_u64(stored.address);
    struct bytes *decoded = table_find(&heap->decoded, hash, NULL, NULL);
    if (!decoded) {
        const uint8_t *bytes;
        TRY(medium_read(&bytes, heap->medium, stored.address, stored.size, "fractal heap block"));
        REQUIRE(size / FILTER_EXPANSION_MAX <= stored.size, E_CORRUPT,
                "fractal heap block at address %" PRIu64 " claims too large a size",
                stored.address);
        decoded = pool_alloc(&heap->pool, sizeof *decoded + size);
        REQUIRE_MEMORY(decoded);
        *decoded = (struct bytes){(const uint8_t *)(decoded + 1), size};
        TRY_IN(run_filters(decoded + 1, size, heap, (struct bytes){bytes, stored.size}, mask),
               "fractal heap block at address %" PRIu64, stored.address);
        TRY(table_add(&heap->decoded, hash, decoded));
        heap->decoded_size += size;
    }
    REQUIRE(decoded->size == size, E_CORRUPT,
            "fractal heap block at address %" PRIu64 " is given two sizes", stored.address);
    *out = decoded->data;
    return OK;
}

struct stretch heap_managed_place(const struct fractal_heap *heap, const uint8_t *id)
{
    size_t width = heap_offset_width(heap);
    return (struct stretch){field_get(id + 1, width),
                            field_get(id + 1 + width, heap_length_width(heap))};
}

static status read_managed(struct bytes *out, struct fractal_heap *heap, const uint8_t *id)
{
    struct stretch place = heap_managed_place(heap, id);
    struct heap_block block;
    const uint8_t *bytes;
    TRY(heap_block_read(&block, &bytes, heap, place));
    *out = (struct bytes){bytes + (place.address - block.offset), place.size};
    return OK;
}

static status read_huge(struct bytes *out, struct fractal_heap *heap, const uint8_t *id)
{
    struct huge_object object;
    TRY(huge_find(&object, heap, id));
    out->size = object.size;
    if (fractal_heap_is_filtered(heap))
        return heap_unfilter(&out->data, heap, object.stored, object.size, object.filter_mask);
    return medium_read(&out->data, heap->medium, object.stored.address, object.size,
                       "huge object of a fractal heap");
}

status fractal_heap_read(struct bytes *out, struct fractal_heap *heap, const uint8_t *id)
{
    unsigned kind = id[0] & ID_KIND;
    if (kind == ID_MANAGED)
        return read_managed(out, heap, id);
    if (kind == ID_HUGE)
        return read_huge(out, heap, id);
    *out = (struct bytes){id + 1, id[0] - kind + 1};
    REQUIRE(kind == ID_TINY && out->size < heap->id_size, E_CORRUPT,
            "an ID for the fractal heap at address %" PRIu64 " is damaged", heap->address);
    return OK;
}

status fractal_heap_destroy(const struct fractal_heap *heap)
{
    TRY(heap_blocks_destroy(heap));
    TRY(huge_destroy(heap));
    TRY(heap_space_destroy(heap));
    return medium_release(heap->medium, heap->address, heap_header_size(heap));
}
