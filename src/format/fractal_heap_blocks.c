/* A fractal heap's doubling table. An indirect block has rows of children: those of the first two
 * rows have the starting size, and each later row doubles it. A child too large to be a direct
 * block is an indirect block that spans as much. */
#include "format/fractal_heap_parts.h"

/* An indirect block, or the place for one. */
struct indirect {
    uint64_t offset, address;
    unsigned rows;
    const uint8_t *entries; /* NULL until it is read, and if it does not exist. */
};

static unsigned row_size_bits(const struct fractal_heap *heap, unsigned row)
{
    return heap->start_bits + (row > 0 ? row - 1 : 0);
}

static unsigned direct_rows(const struct fractal_heap *heap)
{
    return heap->direct_bits - heap->start_bits + 2;
}

/* The rows of each child in a row of indirect blocks. */
static unsigned child_rows(const struct fractal_heap *heap, unsigned row)
{
    return row - heap->width_bits;
}

uint64_t heap_rows_span(const struct fractal_heap *heap, unsigned rows)
{
    return rows == 0 ? 0 : (uint64_t)1 << (heap->width_bits + heap->start_bits + rows - 1);
}

/* The row that covers an offset from the start of an indirect block. */
static unsigned row_at(const struct fractal_heap *heap, uint64_t offset)
{
    uint64_t first_rows = offset >> (heap->width_bits + heap->start_bits);
    return first_rows == 0 ? 0 : log2_floor(first_rows) + 1;
}

/* The number of the child that covers an offset from the start of an indirect block. */
static size_t child_at(const struct fractal_heap *heap, uint64_t offset)
{
    unsigned row = row_at(heap, offset);
    return ((size_t)row << heap->width_bits) +
           ((offset - heap_rows_span(heap, row)) >> row_size_bits(heap, row));
}

static unsigned row_of_child(const struct fractal_heap *heap, size_t child)
{
    return (unsigned)(child >> heap->width_bits);
}

static bool is_direct_child(const struct fractal_heap *heap, size_t child)
{
    return row_of_child(heap, child) < direct_rows(heap);
}

static size_t common_prefix(const struct fractal_heap *heap)
{
    return SIGNATURE_BYTES + 1U + heap->medium->widths.offset + heap_offset_width(heap);
}

size_t heap_block_prefix(const struct fractal_heap *heap)
{
    return common_prefix(heap) + (heap->flags & HEAP_CHECKSUMS_BLOCKS ? CHECKSUM_BYTES : 0);
}

uint64_t heap_capacity(const struct fractal_heap *heap, unsigned root_rows)
{
    uint64_t of_rows[HEAP_OFFSET_BITS_MAX + 2] = {0};
    for (unsigned row = 0; row < root_rows; row++) {
        uint64_t child = row < direct_rows(heap)
                             ? ((uint64_t)1 << row_size_bits(heap, row)) - heap_block_prefix(heap)
                             : of_rows[child_rows(heap, row)];
        of_rows[row + 1] = of_rows[row] + (child << heap->width_bits);
    }
    return root_rows > 0 ? of_rows[root_rows]
                         : ((uint64_t)1 << heap->start_bits) - heap_block_prefix(heap);
}

/* Where a child's entry begins among the entries. */
static size_t entry_position(const struct fractal_heap *heap, size_t child)
{
    struct widths widths = heap->medium->widths;
    size_t direct = min_u64(child, (size_t)direct_rows(heap) << heap->width_bits);
    return child * widths.offset +
           (fractal_heap_is_filtered(heap) ? direct * (widths.length + 4U) : 0);
}

static size_t indirect_size(const struct fractal_heap *heap, unsigned rows)
{
    return common_prefix(heap) + entry_position(heap, (size_t)rows << heap->width_bits) +
           CHECKSUM_BYTES;
}

/* A child of either kind. */
static struct heap_block child_of(const struct fractal_heap *heap, const struct indirect *parent,
                                  size_t child)
{
    unsigned row = row_of_child(heap, child);
    size_t column = child - ((size_t)row << heap->width_bits);
    uint64_t size = (uint64_t)1 << row_size_bits(heap, row);
    struct heap_block block = {.offset = parent->offset + heap_rows_span(heap, row) + column * size,
                               .size = size,
                               .address = ADDR_UNDEF,
                               .stored_size = size};
    if (!parent->entries || row >= parent->rows)
        return block;
    size_t position = entry_position(heap, child);
    struct cursor c =
        cursor_over(parent->entries + position, entry_position(heap, child + 1) - position);
    block.address = cursor_addr(&c, heap->medium->widths.offset);
    if (cursor_left(&c) > 0) {
        block.stored_size = cursor_uint(&c, heap->medium->widths.length);
        block.filter_mask = cursor_u32(&c);
    }
    return block;
}

static struct indirect indirect_child_of(const struct fractal_heap *heap,
                                         const struct indirect *parent, size_t child)
{
    struct heap_block block = child_of(heap, parent, child);
    return (struct indirect){.offset = block.offset,
                             .address = block.address,
                             .rows = child_rows(heap, row_of_child(heap, child))};
}

static struct indirect indirect_root(const struct fractal_heap *heap)
{
    unsigned rows = heap->state.root_rows;
    return (struct indirect){.address = rows > 0 ? heap->state.root : ADDR_UNDEF, .rows = rows};
}

static struct heap_block direct_root(const struct fractal_heap *heap)
{
    uint64_t size = (uint64_t)1 << heap->start_bits;
    return (struct heap_block){.size = size,
                               .address = heap->state.root,
                               .stored_size =
                                   fractal_heap_is_filtered(heap) ? heap->root_stored_size : size,
                               .filter_mask = heap->root_filter_mask};
}

/* As each block names its own place, no block can be reached by two paths. */
static bool belongs_at(const struct fractal_heap *heap, struct cursor *c, uint64_t offset)
{
    return cursor_addr(c, heap->medium->widths.offset) == heap->address &&
           cursor_uint(c, heap_offset_width(heap)) == offset;
}

/* A block that does not exist is left without entries. */
static status read_indirect(struct indirect *block, const struct fractal_heap *heap)
{
    const char *what = "fractal heap indirect block";
    if (block->address == ADDR_UNDEF)
        return OK;
    struct cursor c;
    TRY(checked_block_read(&c, heap->medium, block->address, indirect_size(heap, block->rows),
                           "FHIB", what));
    REQUIRE(belongs_at(heap, &c, block->offset), E_CORRUPT,
            "%s at address %" PRIu64 " belongs elsewhere", what, block->address);
    block->entries = c.base + c.pos;
    return OK;
}

struct heap_block heap_block_around(const struct fractal_heap *heap, uint64_t offset)
{
    struct indirect block = {0};
    size_t child;
    while (!is_direct_child(heap, child = child_at(heap, offset - block.offset)))
        block = indirect_child_of(heap, &block, child);
    return child_of(heap, &block, child);
}

static status locate(struct heap_block *out, const struct fractal_heap *heap, uint64_t offset)
{
    if (heap->state.root_rows == 0) {
        *out = direct_root(heap);
        return OK;
    }
    struct indirect block = indirect_root(heap);
    for (;;) {
        TRY(read_indirect(&block, heap));
        size_t child = child_at(heap, offset - block.offset);
        if (is_direct_child(heap, child)) {
            *out = child_of(heap, &block, child);
            return OK;
        }
        block = indirect_child_of(heap, &block, child);
    }
}

struct direct_check {
    const struct fractal_heap *heap;
    struct buffer *copy;
};

/* The checksum is of the whole block with zeros in the checksum's own place. */
static bool is_intact_direct(struct bytes block, const void *context)
{
    const struct direct_check *check = context;
    if (!(check->heap->flags & HEAP_CHECKSUMS_BLOCKS))
        return true;
    size_t position = common_prefix(check->heap);
    buffer_put(check->copy, block.data, block.size);
    if (check->copy->failed)
        return false;
    field_put_zeros(check->copy->data + position, CHECKSUM_BYTES);
    return checksum_matches((uint32_t)field_get(block.data + position, CHECKSUM_BYTES),
                            check->copy->data, block.size);
}

static status read_direct(const uint8_t **out, struct fractal_heap *heap, struct heap_block block)
{
    const char *what = "fractal heap direct block";
    CLEANUP(buffer_free) struct buffer copy = {0};
    struct direct_check check = {heap, &copy};
    bool intact = true;
    status result = OK;
    if (fractal_heap_is_filtered(heap)) {
        size_t known = heap->decoded.count;
        TRY(heap_unfilter(out, heap, (struct stretch){block.address, block.stored_size}, block.size,
                          block.filter_mask));
        if (heap->decoded.count > known)
            intact = is_intact_direct((struct bytes){*out, block.size}, &check);
    } else {
        result = medium_read_verified(out, heap->medium, block.address, block.size, what,
                                      is_intact_direct, &check);
    }
    TRY(buffer_status(&copy));
    TRY(result);
    struct cursor c = cursor_over(*out, block.size);
    REQUIRE(intact && cursor_match(&c, "FHDB") && cursor_u8(&c) == 0 &&
                belongs_at(heap, &c, block.offset),
            E_CORRUPT, "%s at address %" PRIu64 " is damaged", what, block.address);
    return OK;
}

status heap_block_read(struct heap_block *block, const uint8_t **bytes, struct fractal_heap *heap,
                       struct stretch range)
{
    *block = (struct heap_block){.address = ADDR_UNDEF};
    if (range.address >> heap->offset_bits == 0)
        TRY(locate(block, heap, range.address));
    uint64_t start = range.address - block->offset;
    REQUIRE(block->address != ADDR_UNDEF && start >= heap_block_prefix(heap) &&
                start < block->size && range.size <= block->size - start,
            E_CORRUPT,
            "fractal heap at address %" PRIu64 " has no %" PRIu64 " bytes at offset %" PRIu64,
            heap->address, range.size, range.address);
    return read_direct(bytes, heap, *block);
}

static uint8_t *put_prefix(uint8_t *at, const char *signature, const struct heap_update *update,
                           uint64_t offset)
{
    at = field_put(field_put_bytes(at, signature, SIGNATURE_BYTES), 0, 1);
    at = field_put(at, update->address, update->heap->medium->widths.offset);
    return field_put(at, offset, heap_offset_width(update->heap));
}

void heap_block_seal(uint8_t *image, const struct heap_update *update, struct heap_block block)
{
    uint8_t *checksum = put_prefix(image, "FHDB", update, block.offset);
    if (update->heap->flags & HEAP_CHECKSUMS_BLOCKS) {
        field_put_zeros(checksum, CHECKSUM_BYTES);
        field_put(checksum, checksum_of(image, block.size), CHECKSUM_BYTES);
    }
}

/* Writes a copy of `old` with `rows` rows, taking from update->placed, at *next, the blocks that
 * lie under it. It recurses only into blocks with fewer rows. */
static status rewrite_indirect(uint64_t *address, struct heap_update *update, struct indirect old,
                               unsigned rows, size_t *next)
{
    const struct fractal_heap *heap = update->heap;
    struct medium *medium = heap->medium;
    TRY(read_indirect(&old, heap));
    size_t size = indirect_size(heap, rows);
    AUTO_FREE uint8_t *image = malloc(size);
    REQUIRE_MEMORY(image);
    uint8_t *at = put_prefix(image, "FHIB", update, old.offset);
    for (size_t child = 0; child < (size_t)rows << heap->width_bits; child++) {
        struct heap_block block = child_of(heap, &old, child);
        bool changes = *next < update->placed.count &&
                       update->placed.items[*next].offset < block.offset + block.size;
        if (changes && is_direct_child(heap, child)) {
            block.address = update->placed.items[(*next)++].address;
        } else if (changes) {
            struct indirect below = indirect_child_of(heap, &old, child);
            TRY(rewrite_indirect(&block.address, update, below, below.rows, next));
        }
        at = field_put(at, block.address, medium->widths.offset);
    }
    field_put(at, checksum_of(image, size - CHECKSUM_BYTES), CHECKSUM_BYTES);
    if (old.entries)
        TRY(medium_release(medium, old.address, indirect_size(heap, old.rows)));
    TRY(medium_allocate(address, medium, size, false));
    return medium_write(medium, *address, image, size);
}

/* The root doubles its rows until they cover the offset. */
static unsigned root_rows_for(const struct fractal_heap *heap, uint64_t offset)
{
    unsigned most = heap->offset_bits - heap->width_bits - heap->start_bits + 1;
    unsigned rows = heap->state.root_rows;
    if (rows == 0 && offset > 0)
        rows = heap->start_rows > 0 ? heap->start_rows : most;
    while (rows > 0 && rows <= row_at(heap, offset))
        rows *= 2;
    return (unsigned)min_u64(rows, most);
}

status heap_blocks_link(struct heap_update *update)
{
    const struct fractal_heap *heap = update->heap;
    heap_block_list *placed = &update->placed;
    if (placed->count == 0)
        return OK;
    struct heap_state *state = &update->gained;
    unsigned rows = root_rows_for(heap, placed->items[placed->count - 1].offset);
    bool had_root = heap->state.root != ADDR_UNDEF;
    state->free_size +=
        heap_capacity(heap, rows) - (had_root ? heap_capacity(heap, state->root_rows) : 0);
    state->root_rows = rows;
    if (rows == 0) {
        state->root = placed->items[0].address;
        state->span = placed->items[0].size;
        return OK;
    }
    state->span = heap_rows_span(heap, rows);
    if (had_root && heap->state.root_rows == 0 && placed->items[0].offset > 0) {
        TRY(VECTOR_RESERVE(placed, placed->count + 1));
        memmove(placed->items + 1, placed->items, placed->count++ * sizeof *placed->items);
        placed->items[0] = direct_root(heap);
    }
    size_t next = 0;
    return rewrite_indirect(&state->root, update, indirect_root(heap), rows, &next);
}

static status verify_direct(struct fractal_heap *heap, struct heap_block block)
{
    const uint8_t *bytes;
    return block.address == ADDR_UNDEF ? OK : read_direct(&bytes, heap, block);
}

static status verify_indirect(struct fractal_heap *heap, struct indirect block)
{
    TRY(read_indirect(&block, heap));
    for (size_t child = 0; block.entries && child < (size_t)block.rows << heap->width_bits; child++)
        TRY(is_direct_child(heap, child)
                ? verify_direct(heap, child_of(heap, &block, child))
                : verify_indirect(heap, indirect_child_of(heap, &block, child)));
    return OK;
}

status heap_blocks_verify(struct fractal_heap *heap)
{
    return heap->state.root_rows == 0 ? verify_direct(heap, direct_root(heap))
                                      : verify_indirect(heap, indirect_root(heap));
}

static status release_direct(const struct fractal_heap *heap, struct heap_block block)
{
    return block.address == ADDR_UNDEF
               ? OK
               : medium_release(heap->medium, block.address, block.stored_size);
}

static status release_indirect(const struct fractal_heap *heap, struct indirect block)
{
    TRY(read_indirect(&block, heap));
    if (!block.entries)
        return OK;
    for (size_t child = 0; child < (size_t)block.rows << heap->width_bits; child++)
        TRY(is_direct_child(heap, child)
                ? release_direct(heap, child_of(heap, &block, child))
                : release_indirect(heap, indirect_child_of(heap, &block, child)));
    return medium_release(heap->medium, block.address, indirect_size(heap, block.rows));
}

status heap_blocks_destroy(const struct fractal_heap *heap)
{
    return heap->state.root_rows == 0 ? release_direct(heap, direct_root(heap))
                                      : release_indirect(heap, indirect_root(heap));
}
