/* Pieces of any two selections, found by walking both together. */
#include "base/checked.h"
#include "transfer/pieces.h"

enum { BLOCK_SPANS_MAX = 128 };

/* Chunks span the whole of each dimension after `split`, so a line along that one dimension, with
 * all those after it, is one stretch both of the dataset and of each chunk that it crosses. */
struct walk {
    struct cutter *cutter;
    unsigned split;
    uint64_t inner, line, chunk_line, chunks_in_line;
    struct table pieces; /* By chunk number. */

    /* The stretch of one chunk that was last located. */
    uint64_t start, end, in_chunk;
    struct piece *piece;
};

static void walk_free(struct walk *walk)
{
    table_free(&walk->pieces);
}

static void walk_begin(struct walk *walk)
{
    const struct grid *grid = &walk->cutter->grid;
    walk->inner = walk->line = walk->chunk_line = walk->chunks_in_line = 1;
    if (grid->rank > 0) {
        unsigned d = grid->rank - 1;
        for (; d > 0 && grid->chunk[d] == grid->dims[d]; d--)
            walk->inner *= grid->dims[d];
        walk->split = d;
        walk->line = walk->inner * grid->dims[d];
        walk->chunk_line = walk->inner * grid->chunk[d];
        walk->chunks_in_line = divide_up(grid->dims[d], grid->chunk[d]);
    }
}

/* Scattered blocks come here one by one, and a division takes longer than all the rest. */
static inline uint64_t quotient(uint64_t value, uint64_t divisor)
{
    if ((divisor & (divisor - 1)) == 0)
        return value >> __builtin_ctzll(divisor);
    return value < divisor ? 0 : value / divisor;
}

static status locate(struct walk *walk, uint64_t offset)
{
    struct cutter *cutter = walk->cutter;
    const struct grid *grid = &cutter->grid;
    uint64_t outer = quotient(offset, walk->line), in_line = offset - outer * walk->line;
    uint64_t number = quotient(in_line, walk->chunk_line);
    walk->start = offset - in_line + number * walk->chunk_line;
    walk->end = min_u64(walk->start + walk->chunk_line, offset - in_line + walk->line);
    walk->in_chunk = 0;
    uint64_t chunk_step = walk->chunk_line, number_step = walk->chunks_in_line;
    for (unsigned d = walk->split; d-- > 0; outer /= grid->dims[d]) {
        uint64_t coord = outer % grid->dims[d];
        walk->in_chunk += coord % grid->chunk[d] * chunk_step;
        number += coord / grid->chunk[d] * number_step;
        chunk_step *= grid->chunk[d];
        number_step *= divide_up(grid->dims[d], grid->chunk[d]);
    }

    if (walk->piece && walk->piece->number == number)
        return OK;
    return pieces_find(&walk->piece, cutter, &walk->pieces, number);
}

/* How many rows of `length` a reader has next at one step, within `room` elements of the first. */
static uint64_t rows_ahead(uint64_t *step, const struct run_reader *reader, uint64_t length,
                           uint64_t room)
{
    const struct run *run = &reader->runs[reader->at];
    *step = length;
    if (length < run->length)
        return min_u64(run->length - reader->used, room) / length;
    if (run->count == 1)
        return 1;
    *step = run->step;
    return min_u64(run->count, 1 + (room - length) / run->step);
}

/* Whether `span` carries on where `last` would have its next row. */
static bool extend(struct span *last, const struct span *span)
{
    if (span->length != last->length || span->in_chunk < last->in_chunk + last->length ||
        span->in_memory < last->in_memory + last->length)
        return false;
    uint64_t chunk_step = last->count > 1 ? last->chunk_step : span->in_chunk - last->in_chunk;
    uint64_t memory_step = last->count > 1 ? last->memory_step : span->in_memory - last->in_memory;
    if (span->in_chunk != last->in_chunk + last->count * chunk_step ||
        span->in_memory != last->in_memory + last->count * memory_step ||
        (span->count > 1 && (span->chunk_step != chunk_step || span->memory_step != memory_step)))
        return false;
    last->count += span->count;
    last->chunk_step = chunk_step;
    last->memory_step = memory_step;
    return true;
}

static status append(struct cutter *cutter, struct piece *piece, const struct span *span)
{
    piece->elements += span->length * span->count;
    if (piece->span_count > 0 && extend(&cutter->spans.items[piece->last_span].span, span))
        return OK;
    /* Room is taken in blocks, so that a piece's list can be followed without a miss at each step.
     */
    uint32_t index = piece->last_span + 1;
    if (piece->room == 0) {
        piece->room = (uint32_t)min_u64(piece->span_count / 2 + 1, BLOCK_SPANS_MAX);
        index = (uint32_t)cutter->spans.count;
        TRY(VECTOR_RESERVE(&cutter->spans, cutter->spans.count + piece->room));
        cutter->spans.count += piece->room;
    }
    piece->room--;
    cutter->spans.items[index].span = *span;
    if (piece->span_count++ > 0)
        cutter->spans.items[piece->last_span].next = index;
    else
        piece->first_span = index;
    piece->last_span = index;
    return OK;
}

static status cut_span(struct walk *walk)
{
    struct cutter *cutter = walk->cutter;
    const struct run *file = run_reader_peek(&cutter->file);
    const struct run *memory = run_reader_peek(&cutter->memory);
    uint64_t offset = file->offset + cutter->file.used;
    if (offset < walk->start || offset >= walk->end)
        TRY(locate(walk, offset));

    uint64_t room = walk->end - offset;
    struct span span = {.in_chunk = walk->in_chunk + offset - walk->start,
                        .in_memory = memory->offset + cutter->memory.used};
    span.length = min_u64(min_u64(file->length - cutter->file.used, room),
                          memory->length - cutter->memory.used);
    span.count = rows_ahead(&span.chunk_step, &cutter->file, span.length, room);
    span.memory_step = span.length;
    if (span.count > 1)
        span.count = min_u64(
            span.count, rows_ahead(&span.memory_step, &cutter->memory, span.length, UINT64_MAX));
    run_reader_skip(&cutter->file, span.length, span.count);
    run_reader_skip(&cutter->memory, span.length, span.count);
    cutter->left -= span.length * span.count;
    return append(cutter, walk->piece, &span);
}

status runs_cut(struct cutter *cutter)
{
    CLEANUP(walk_free) struct walk walk = {.cutter = cutter};
    walk_begin(&walk);
    TRY(pieces_reserve(cutter));
    while (cutter->left > 0 && cutter->pieces.count < PASS_PIECES_MAX &&
           cutter->spans.count < PASS_SPANS_MAX)
        TRY(cut_span(&walk));
    return pieces_order(cutter);
}
