#include "transfer/spans.h"

#include "base/checked.h"

enum { FILL_ROW_BYTES = 16 * KIB, WORD_BITS = 64 };

struct rows {
    uint8_t *at;
    size_t step;
};

/* A packed view moves on past the rows. */
static inline struct rows rows_of(struct view *view, const struct span *span)
{
    size_t size = view->element_size;
    if (view->kind == IN_CHUNK)
        return (struct rows){view->bytes + (span->in_chunk - view->first) * size,
                             span->chunk_step * size};
    if (view->kind == IN_MEMORY)
        return (struct rows){view->bytes + span->in_memory * size, span->memory_step * size};
    struct rows rows = {view->bytes, span->length * size};
    view->bytes += rows.step * span->count;
    return rows;
}

/* Inlined with a constant size, each row is a move or two and not a call. */
static inline __attribute__((always_inline)) void copy_sized(struct rows to, struct rows from,
                                                             size_t size, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        memcpy(to.at + i * to.step, from.at + i * from.step, size);
}

static void copy_rows(struct rows to, struct rows from, size_t size, uint64_t count)
{
    switch (size) {
    case 4:
        return copy_sized(to, from, 4, count);
    case 8:
        return copy_sized(to, from, 8, count);
    case 16:
        return copy_sized(to, from, 16, count);
    case 32:
        return copy_sized(to, from, 32, count);
    case 64:
        return copy_sized(to, from, 64, count);
    default:
        return copy_sized(to, from, size, count);
    }
}

/* The processor foresees neither where such a row starts nor that it goes on. */
static bool gains_by_prefetching(const struct view *memory, const struct span *span)
{
    size_t size = span->length * memory->element_size;
    return memory->kind == IN_MEMORY && size >= 2 * CACHE_LINE && size <= KIB &&
           span->memory_step > span->length && span[1].length == span->length &&
           span[1].count == span->count;
}

/* Asks for the next span's rows in the caller's buffer meanwhile. */
static void copy_prefetching(struct rows to, struct rows from, const struct span *span,
                             struct view memory)
{
    struct rows next = rows_of(&memory, span + 1);
    size_t size = span->length * memory.element_size;
    for (uint64_t i = 0; i < span->count; i++) {
        for (size_t at = 0; at < size + CACHE_LINE - 1; at += CACHE_LINE)
            __builtin_prefetch(next.at + i * next.step + min_u64(at, size - 1), 0, 2);
        memcpy(to.at + i * to.step, from.at + i * from.step, size);
    }
}

status spans_copy(struct view to, struct view from, struct spans spans,
                  const struct conversion *conversion, bool clear)
{
    if (spans.dots)
        return dots_copy(to, from, spans, conversion, clear);
    for (const struct span *span = spans.items; spans.count-- > 0; span++) {
        struct rows target = rows_of(&to, span), source = rows_of(&from, span);
        size_t size = span->length * to.element_size;
        const struct view *memory = to.kind == IN_MEMORY ? &to : &from;
        if (!conversion && spans.count > 0 && gains_by_prefetching(memory, span)) {
            copy_prefetching(target, source, span, *memory);
            continue;
        }
        if (!conversion) {
            copy_rows(target, source, size, span->count);
            continue;
        }
        for (uint64_t i = 0; i < span->count; i++) {
            if (clear)
                memset(target.at + i * target.step, 0, size);
            TRY(conversion_run(conversion, target.at + i * target.step, source.at + i * source.step,
                               span->length, NULL));
        }
    }
    return OK;
}

void repeat_value(uint8_t *bytes, size_t size, struct bytes value)
{
    if (value.size == 0 || size == 0) {
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, value.data, value.size);
    for (size_t done = value.size; done < size; done *= 2)
        memcpy(bytes + done, bytes, min_u64(done, size - done));
}

status spans_fill(struct view to, struct spans spans, struct bytes value, size_t value_size,
                  const struct conversion *conversion)
{
    uint64_t longest = 1;
    for (size_t i = 0; i < spans.count; i++)
        longest = max_u64(longest, spans_at(spans, i).length);
    longest = min_u64(longest, divide_up(FILL_ROW_BYTES, value_size));
    AUTO_FREE uint8_t *row = malloc(longest * value_size);
    REQUIRE_MEMORY(row);
    repeat_value(row, longest * value_size, value);

    for (size_t i = 0; i < spans.count; i++) {
        struct span span = spans_at(spans, i);
        struct rows target = rows_of(&to, &span);
        for (uint64_t done = 0; done < span.length; done += longest) {
            struct span part = {.length = min_u64(longest, span.length - done),
                                .count = span.count,
                                .memory_step = target.step / to.element_size};
            struct view into = {IN_MEMORY, target.at + done * to.element_size, to.element_size, 0};
            TRY(spans_copy(into, (struct view){IN_CHUNK, row, value_size, 0},
                           (struct spans){.items = &part, .count = 1}, conversion, false));
        }
    }
    return OK;
}

void footprint_add(struct footprint *footprint, struct spans spans)
{
    if (spans.dots)
        return dots_footprint_add(footprint, spans);
    for (const struct span *span = spans.items; spans.count-- > 0; span++) {
        uint64_t end = span->in_chunk + (span->count - 1) * span->chunk_step + span->length;
        footprint->first = min_u64(footprint->first, span->in_chunk);
        footprint->end = max_u64(footprint->end, end);
        footprint->rows += span->chunk_step == span->length ? 1 : span->count;
    }
}

static uint64_t mark_row(uint64_t bits[], uint64_t at, uint64_t length)
{
    uint64_t added = 0;
    while (length > 0) {
        uint64_t taken = min_u64(length, WORD_BITS - at % WORD_BITS);
        uint64_t mask = UINT64_MAX >> (WORD_BITS - taken) << at % WORD_BITS;
        uint64_t already = mask & bits[at / WORD_BITS];
        added += already ? taken - (uint64_t)__builtin_popcountll(already) : taken;
        bits[at / WORD_BITS] |= mask;
        at += taken;
        length -= taken;
    }
    return added;
}

uint64_t spans_mark(uint64_t bits[], uint64_t first, struct spans spans)
{
    if (spans.dots)
        return dots_mark(bits, first, spans);
    uint64_t added = 0;
    for (const struct span *span = spans.items; spans.count-- > 0; span++)
        for (uint64_t i = 0; i < span->count; i++)
            added += mark_row(bits, span->in_chunk + i * span->chunk_step - first, span->length);
    return added;
}
