/* What the files of the fractal heap share. */
#pragma once

#include <inttypes.h>

#include "base/checked.h"
#include "format/checked_block.h"
#include "format/checksum.h"
#include "format/field.h"
#include "format/fractal_heap.h"

enum { HEAP_HUGE_IDS_WRAPPED = 1, HEAP_CHECKSUMS_BLOCKS = 2 };

/* The first byte of an ID. A tiny object has its size less one in the low bits. */
enum { ID_MANAGED = 0x00, ID_HUGE = 0x10, ID_TINY = 0x20, ID_KIND = 0xf0 };

enum { HEAP_OFFSET_BITS_MAX = 62, HEAP_HEADER_MAX = 146 };

/* A new heap with this many bytes of managed objects has rows of 2^HEAP_WIDE_BITS blocks. */
enum { HEAP_WIDE_FROM = 32 * 1024, HEAP_WIDE_BITS = 6 };

/* fractal_heap.c: the header and IDs. */

size_t heap_header_size(const struct fractal_heap *heap);
MUST_CHECK status heap_header_encode(uint8_t image[HEAP_HEADER_MAX],
                                     const struct fractal_heap *heap,
                                     const struct heap_state *state);

static inline size_t heap_offset_width(const struct fractal_heap *heap)
{
    return divide_up(heap->offset_bits, 8);
}

static inline size_t heap_length_width(const struct fractal_heap *heap)
{
    return min_u64(divide_up(heap->direct_bits, 8), width_of(heap->max_managed));
}

/* The offset and size in the ID of a managed object. */
struct stretch heap_managed_place(const struct fractal_heap *heap, const uint8_t *id);

/* Runs stored bytes back through the heap's filters. The result lasts until the heap is closed. */
MUST_CHECK status heap_unfilter(const uint8_t **out, struct fractal_heap *heap,
                                struct stretch stored, uint64_t size, uint32_t mask);

/* fractal_heap_blocks.c: the doubling table. */

/* The offsets that the first `rows` rows of an indirect block cover. */
uint64_t heap_rows_span(const struct fractal_heap *heap, unsigned rows);

/* The room for objects under a root with this many rows. */
uint64_t heap_capacity(const struct fractal_heap *heap, unsigned root_rows);

/* The bytes of a direct block that precede its objects. */
size_t heap_block_prefix(const struct fractal_heap *heap);

/* The place for the direct block that covers an offset. It reads nothing, and gives no address. */
struct heap_block heap_block_around(const struct fractal_heap *heap, uint64_t offset);

/* The block that holds a range of offsets, with its checked contents. */
MUST_CHECK status heap_block_read(struct heap_block *block, const uint8_t **bytes,
                                  struct fractal_heap *heap, struct stretch range);

/* Fills in the prefix of a direct block whose objects are in place. */
void heap_block_seal(uint8_t *image, const struct heap_update *update, struct heap_block block);

/* Makes update->placed part of the table, copying the indirect blocks above them. */
MUST_CHECK status heap_blocks_link(struct heap_update *update);

MUST_CHECK status heap_blocks_verify(struct fractal_heap *heap);
MUST_CHECK status heap_blocks_destroy(const struct fractal_heap *heap);

/* fractal_heap_huge.c: huge objects and their index. */

MUST_CHECK status huge_find(struct huge_object *out, const struct fractal_heap *heap,
                            const uint8_t *id);
MUST_CHECK status huge_add(uint8_t *id, struct heap_update *update, struct bytes object);

/* Sets the index of update->gained, and of `final`, which is without the removed objects. */
MUST_CHECK status huge_finish(struct heap_state *final, struct heap_update *update);
MUST_CHECK status huge_verify(const struct fractal_heap *heap);
MUST_CHECK status huge_destroy(const struct fractal_heap *heap);

/* fractal_heap_space.c: the free-space manager. */

/* Appends the free ranges of offsets in the blocks that exist. */
MUST_CHECK status heap_space_sections(stretch_list *out, const struct fractal_heap *heap);

/* The largest free range of offsets in a block that exists; empty if there is none. */
MUST_CHECK status heap_space_largest(struct stretch *out, const struct fractal_heap *heap);

/* A manager with one section. */
struct heap_space_image {
    uint8_t bytes[128];
    size_t size; /* Zero unless it is still to be patched in. */
};

/* Replaces the manager by one that lists only update->room. If that can be done in place, it is
 * left in *patch, to be written after the heap's header. */
MUST_CHECK status heap_space_replace(struct heap_space_image *patch, struct heap_update *update);
MUST_CHECK status heap_space_destroy(const struct fractal_heap *heap);
