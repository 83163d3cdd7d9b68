/* What spans.c does, for lists of single elements. */
#include "base/checked.h"
#include "transfer/spans.h"

enum { BLOCK_BYTES = 8 * KIB, WORD_BITS = 64 };

static inline uint8_t *element_of(struct view view, const struct dot *dots, size_t i, size_t size)
{
    size_t place = view.kind == PACKED     ? i
                   : view.kind == IN_CHUNK ? dots[i].in_chunk - view.first
                                           : dots[i].in_memory;
    return view.bytes + place * size;
}

/* Inlined with a constant size, each element is one move and not a call. */
static inline __attribute__((always_inline)) void copy_sized(struct view to, struct view from,
                                                             struct spans spans, size_t size)
{
    for (size_t i = 0; i < spans.count; i++)
        memcpy(element_of(to, spans.dots, i, size), element_of(from, spans.dots, i, size), size);
}

static void copy_plain(struct view to, struct view from, struct spans spans)
{
    switch (to.element_size) {
    case 4:
        return copy_sized(to, from, spans, 4);
    case 8:
        return copy_sized(to, from, spans, 8);
    case 16:
        return copy_sized(to, from, spans, 16);
    default:
        return copy_sized(to, from, spans, to.element_size);
    }
}

/* The view of the dots from the `skipped`th on. */
static struct view skipping(struct view view, size_t skipped)
{
    view.bytes += view.kind == PACKED ? skipped * view.element_size : 0;
    return view;
}

static status convert_singly(struct view to, struct view from, struct spans spans,
                             const struct conversion *conversion, bool clear)
{
    for (size_t i = 0; i < spans.count; i++) {
        uint8_t *target = element_of(to, spans.dots, i, to.element_size);
        if (clear)
            memset(target, 0, to.element_size);
        TRY(conversion_run(conversion, target, element_of(from, spans.dots, i, from.element_size),
                           1, NULL));
    }
    return OK;
}

/* Conversions are quick only on many packed elements. */
status dots_copy(struct view to, struct view from, struct spans spans,
                 const struct conversion *conversion, bool clear)
{
    if (!conversion) {
        copy_plain(to, from, spans);
        return OK;
    }
    size_t block = BLOCK_BYTES / max_u64(to.element_size, from.element_size);
    if (block == 0)
        return convert_singly(to, from, spans, conversion, clear);
    uint8_t before[BLOCK_BYTES], after[BLOCK_BYTES];
    struct view gathered = {PACKED, before, from.element_size, 0};
    struct view converted = {PACKED, after, to.element_size, 0};
    for (size_t done = 0; done < spans.count; done += block) {
        struct spans part = {.dots = spans.dots + done,
                             .count = min_u64(block, spans.count - done)};
        copy_plain(gathered, skipping(from, done), part);
        if (clear)
            memset(after, 0, part.count * to.element_size);
        else /* Padding, and members that the source lacks, keep what they hold. */
            copy_plain(converted, skipping(to, done), part);
        TRY(conversion_run(conversion, after, before, part.count, NULL));
        copy_plain(skipping(to, done), converted, part);
    }
    return OK;
}

void dots_footprint_add(struct footprint *footprint, struct spans spans)
{
    const struct dot *dots = spans.dots;
    uint32_t first = dots->in_chunk, last = first, rows = 1;
    for (size_t i = 1; i < spans.count; i++) {
        first = dots[i].in_chunk < first ? dots[i].in_chunk : first;
        last = dots[i].in_chunk > last ? dots[i].in_chunk : last;
        rows += dots[i].in_chunk != dots[i - 1].in_chunk + 1;
    }
    footprint->first = min_u64(footprint->first, first);
    footprint->end = max_u64(footprint->end, (uint64_t)last + 1);
    footprint->rows += rows;
}

uint64_t dots_mark(uint64_t bits[], uint64_t first, struct spans spans)
{
    uint64_t added = 0;
    for (size_t i = 0; i < spans.count; i++) {
        uint64_t at = spans.dots[i].in_chunk - first, word = bits[at / WORD_BITS];
        added += ~word >> at % WORD_BITS & 1;
        bits[at / WORD_BITS] = word | (uint64_t)1 << at % WORD_BITS;
    }
    return added;
}
