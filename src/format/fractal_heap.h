/* Fractal heaps (format specification III.G): objects found by an ID of fixed size. A tiny object
 * lies in its ID, a managed one in a direct block, and a huge one in a place of its own.
 *
 * The header keeps its address, since every block points back at it. An update patches it twice: it
 * gains the new objects before the switch to the new commit, and loses the old ones after it. The
 * place of a removed managed object is never used again, so the owner makes a new heap once
 * fractal_heap_is_wasteful says so. */
#pragma once

#include "base/buffer.h"
#include "base/pool.h"
#include "base/table.h"
#include "storage/medium.h"

enum { HEAP_ID_MAX = 8 };

/* The header's fields that change. */
struct heap_state {
    uint64_t last_huge_id, huge_tree;
    uint64_t free_size; /* In the root's span, counting the blocks that do not exist yet. */
    uint64_t space_manager;
    uint64_t span, allocated_size;
    uint64_t next_block; /* The offset at which the next direct block goes. */
    uint64_t managed_count, huge_size, huge_count, tiny_size, tiny_count;
    uint64_t root;
    unsigned root_rows; /* Zero when the root is a direct block. */
};

struct fractal_heap {
    struct medium *medium;
    uint64_t address; /* ADDR_UNDEF for a new heap. */
    size_t id_size;
    uint8_t flags;
    uint32_t max_managed;

    /* The doubling table. Sizes are powers of two, and are kept as exponents. */
    unsigned width_bits, start_bits, direct_bits, offset_bits;
    unsigned start_rows;

    struct heap_state state;

    struct bytes filters; /* A pipeline message, or empty. */
    uint64_t root_stored_size;
    uint32_t root_filter_mask;
    struct table decoded; /* Filtered blocks and huge objects, by address. */
    uint64_t decoded_size;
    struct pool pool;
};

/* An empty heap that is not in the file until heap_update_finish. Its smallest blocks have
 * 2^start_bits bytes, and an object that does not fit in one is huge. Its shape suits
 * `managed_size`, about the total of its first objects that are not. */
void fractal_heap_init(struct fractal_heap *heap, struct medium *medium, size_t id_size,
                       unsigned start_bits, uint64_t managed_size);

/* A heap with another size of ID is E_CORRUPT. It may be closed even after a failure. */
MUST_CHECK status fractal_heap_open(struct fractal_heap *out, struct medium *medium,
                                    uint64_t address, size_t id_size);
void fractal_heap_close(struct fractal_heap *heap);

static inline bool fractal_heap_is_filtered(const struct fractal_heap *heap)
{
    return heap->filters.size > 0;
}

/* The bytes last as long as all of `id`, the open heap, and what medium_read returns. */
MUST_CHECK status fractal_heap_read(struct bytes *out, struct fractal_heap *heap,
                                    const uint8_t *id);

/* The objects that a heap's owner knows of. `managed` comes first, for AUTO_FREE. */
struct heap_usage {
    stretch_list managed;
    uint64_t huge_count;
};

MUST_CHECK status heap_usage_add(struct heap_usage *usage, const struct fractal_heap *heap,
                                 const uint8_t *id);

/* Checks every block, the index of huge objects and the free-space manager, and that the objects
 * in use overlap neither each other nor free space. It spoils `usage`. */
MUST_CHECK status fractal_heap_verify(struct fractal_heap *heap, struct heap_usage *usage);

/* Releases every block and object. */
MUST_CHECK status fractal_heap_destroy(const struct fractal_heap *heap);

/* A direct block, or the place for one. */
struct heap_block {
    uint64_t offset, size; /* In the heap. */
    uint64_t address;      /* ADDR_UNDEF if it does not exist. */
    uint64_t stored_size;
    uint32_t filter_mask;
};

struct huge_object {
    uint64_t key; /* Its ID, or its address if IDs hold addresses. */
    struct stretch stored;
    uint64_t size;
    uint32_t filter_mask;
};

typedef VECTOR(struct huge_object) huge_list;
typedef VECTOR(struct heap_block) heap_block_list;

/* Changes to one heap in one batch. `heap` still shows the last commit. */
struct heap_update {
    struct fractal_heap *heap;
    uint64_t address;
    struct heap_state gained; /* With the new objects, and all of the old. */
    struct heap_state lost;   /* Only the counts and sizes of the removed objects. */
    huge_list huge_added, huge_removed;

    bool has_begun_managed;
    struct stretch room;    /* Free offsets of one block, where the next objects go. */
    struct heap_block open; /* The block being filled, if `image` is not empty. */
    struct buffer image;
    heap_block_list placed; /* Blocks with a new address, by offset. */
};

/* False if the heap is of a kind that cannot be changed safely, and must be made anew. */
bool fractal_heap_can_update(const struct fractal_heap *heap);

struct heap_update heap_update_start(struct fractal_heap *heap);
void heap_update_free(struct heap_update *update);

/* This only takes note, so an update that has added nothing can be dropped. */
MUST_CHECK status heap_update_remove(struct heap_update *update, const uint8_t *id);

/* Whether, after the removals, a new heap would save more than making it costs: the old one is
 * mostly unused, or has outgrown its shape. */
bool fractal_heap_is_wasteful(const struct heap_update *update);

/* Whether, after the removals, the counts prove that an object of more than `size` bytes is left.
 */
bool heap_update_keeps_larger(const struct heap_update *update, uint64_t size);

MUST_CHECK status heap_update_add(uint8_t id[HEAP_ID_MAX], struct heap_update *update,
                                  struct bytes object);

/* Adds the changes to the batch, and gives the header's address. */
MUST_CHECK status heap_update_finish(uint64_t *address, struct heap_update *update);
