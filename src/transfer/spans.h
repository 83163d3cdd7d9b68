/* Spans say which elements of a chunk go with which of the caller's buffer. */
#pragma once

#include "base/memory.h"
#include "type/convert.h"

/* `count` rows of `length` elements. All in elements; steps are positive. */
struct span {
    uint64_t length, count;
    uint64_t in_chunk, chunk_step;
    uint64_t in_memory, memory_step;
};

/* One element of a list of points. */
struct dot {
    uint32_t in_chunk, in_memory;
};

/* `count` spans or, if `dots` is set, that many dots. */
struct spans {
    const struct span *items;
    const struct dot *dots;
    size_t count;
};

/* The list as it travels between ranks. */
static inline struct bytes spans_bytes(struct spans spans)
{
    return spans.dots
               ? (struct bytes){(const void *)spans.dots, spans.count * sizeof *spans.dots}
               : (struct bytes){(const void *)spans.items, spans.count * sizeof *spans.items};
}

static inline struct span spans_at(struct spans spans, size_t index)
{
    if (!spans.dots)
        return spans.items[index];
    return (struct span){1, 1, spans.dots[index].in_chunk, 1, spans.dots[index].in_memory, 1};
}

typedef VECTOR(struct span) span_list;

/* One side of a copy. */
struct view {
    enum { IN_CHUNK, IN_MEMORY, PACKED } kind; /* PACKED rows follow each other with no gaps. */
    uint8_t *bytes;
    size_t element_size;
    uint64_t first; /* The element that `bytes` points at. */
};

/* `conversion` is NULL for a plain copy. With `clear`, each row is zeroed before it is converted
 * into, so that padding carries no stale bytes. */
MUST_CHECK status spans_copy(struct view to, struct view from, struct spans spans,
                             const struct conversion *conversion, bool clear);

/* Sets every element to `value`, which has the size of one of `to`'s before any conversion. */
MUST_CHECK status spans_fill(struct view to, struct spans spans, struct bytes value,
                             size_t value_size, const struct conversion *conversion);

/* Repeats `value` over `size` bytes; an empty value gives zeros. */
void repeat_value(uint8_t *bytes, size_t size, struct bytes value);

/* What some spans touch of a chunk. */
struct footprint {
    uint64_t first, end, rows;
};

#define NO_FOOTPRINT ((struct footprint){.first = UINT64_MAX})

void footprint_add(struct footprint *footprint, struct spans spans);

/* Sets a bit for each element, counting from `first`, and returns how many were not set before. */
uint64_t spans_mark(uint64_t bits[], uint64_t first, struct spans spans);

/* The parts of spans.c for dots. */
MUST_CHECK status dots_copy(struct view to, struct view from, struct spans spans,
                            const struct conversion *conversion, bool clear);
void dots_footprint_add(struct footprint *footprint, struct spans spans);
uint64_t dots_mark(uint64_t bits[], uint64_t first, struct spans spans);
