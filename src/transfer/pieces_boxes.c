/* Pieces of a box in the file, whose elements lie in memory at a fixed step in each dimension. */
#include "base/checked.h"
#include "transfer/pieces.h"

static bool file_box(struct cutter *cutter, struct selection file, uint64_t count)
{
    const struct grid *grid = &cutter->grid;
    if (!file.space) {
        uint64_t all = 1;
        for (unsigned d = 0; d < grid->rank; d++) {
            cutter->box.start[d] = 0;
            all *= cutter->box.count[d] = grid->dims[d];
        }
        return all == count;
    }
    return grid_has_shape(grid, file.extent) &&
           space_as_box(cutter->box.start, cutter->box.count, file.space);
}

/* Gives each dimension of the file's box a step in the memory's. Dimensions of one element match
 * anything, and a stretch of memory with no gaps may stand for several dimensions. */
static bool memory_box(struct cutter *cutter, struct selection memory, uint64_t total)
{
    uint64_t start[MAX_RANK], count[MAX_RANK];
    unsigned unread = memory.space ? memory.extent->rank : 0;
    if (memory.space && !space_as_box(start, count, memory.space))
        return false;
    cutter->box.memory_start = 0;
    for (unsigned m = 0; m < unread; m++)
        cutter->box.memory_start = cutter->box.memory_start * memory.extent->dims[m] + start[m];

    uint64_t available = memory.space ? 1 : total, step = 1, next_step = 1;
    for (unsigned d = cutter->grid.rank; d-- > 0;) {
        uint64_t wanted = cutter->box.count[d];
        while (available % wanted != 0) {
            if (unread == 0)
                return false;
            unread--;
            if (available == 1)
                step = next_step;
            else if (count[unread] > 1 && step * available != next_step)
                return false;
            available *= count[unread];
            next_step *= memory.extent->dims[unread];
        }
        cutter->box.memory_steps[d] = step;
        step *= wanted;
        available /= wanted;
    }
    return true;
}

bool boxes_match(struct cutter *cutter, struct selection file, struct selection memory,
                 uint64_t count)
{
    const struct grid *grid = &cutter->grid;
    if (!file_box(cutter, file, count))
        return false;
    for (unsigned d = grid->rank; d-- > 0;) {
        cutter->file_rows /= cutter->box.count[d];
        if (cutter->box.count[d] != grid->dims[d])
            break;
    }
    if (!memory_box(cutter, memory, count))
        return false;
    for (unsigned d = 0; d < grid->rank; d++) {
        cutter->box.next[d] = cutter->box.start[d] / grid->chunk[d];
        cutter->box.end[d] = cutter->box.start[d] + cutter->box.count[d];
    }
    return true;
}

/* The part of the box that lies in a chunk, along one dimension. */
static inline uint64_t overlap(uint64_t *first, const struct cutter *cutter, unsigned d,
                               uint64_t coord)
{
    uint64_t origin = coord * cutter->grid.chunk[d];
    *first = max_u64(origin, cutter->box.start[d]);
    return min_u64(origin + cutter->grid.chunk[d], cutter->box.end[d]) - *first;
}

bool boxes_sole_piece(struct piece *out, const struct cutter *cutter)
{
    *out = (struct piece){.coords = cutter->box.next, .elements = cutter->left};
    bool sole = cutter->kind == CUTS_BOXES;
    for (unsigned d = 0; sole && d < cutter->grid.rank; d++)
        sole = cutter->box.end[d] - cutter->box.next[d] * cutter->grid.chunk[d] <=
               cutter->grid.chunk[d];
    return sole;
}

status boxes_cut(struct cutter *cutter)
{
    const struct grid *grid = &cutter->grid;
    uint64_t *next = cutter->box.next;
    while (cutter->left > 0 && cutter->pieces.count < PASS_PIECES_MAX) {
        uint64_t elements = 1, first;
        TRY(VECTOR_RESERVE(&cutter->coords, cutter->coords.count + grid->rank));
        for (unsigned d = 0; d < grid->rank; d++) {
            elements *= overlap(&first, cutter, d, next[d]);
            cutter->coords.items[cutter->coords.count++] = next[d];
        }
        TRY(VECTOR_PUSH(&cutter->pieces, (struct piece){.elements = elements}));
        cutter->left -= elements;
        for (unsigned d = grid->rank; d-- > 0 && ++next[d] * grid->chunk[d] >= cutter->box.end[d];)
            next[d] = cutter->box.start[d] / grid->chunk[d];
    }
    return OK;
}

struct axis {
    uint64_t count, chunk_step, memory_step;
};

status boxes_spans(span_list *out, const struct cutter *cutter, const uint64_t coords[])
{
    /* Innermost first. The first axis is the row; one that continues the last is joined to it. */
    struct axis axes[MAX_RANK + 2];
    axes[0] = (struct axis){1, 1, 1};
    unsigned last = 0;
    struct span span = {.in_memory = cutter->box.memory_start};
    uint64_t chunk_step = 1;
    for (unsigned d = cutter->grid.rank; d-- > 0; chunk_step *= cutter->grid.chunk[d]) {
        uint64_t first, count = overlap(&first, cutter, d, coords[d]);
        struct axis axis = {count, chunk_step, cutter->box.memory_steps[d]};
        span.in_chunk += (first - coords[d] * cutter->grid.chunk[d]) * axis.chunk_step;
        span.in_memory += (first - cutter->box.start[d]) * axis.memory_step;
        if (axis.chunk_step == axes[last].count * axes[last].chunk_step &&
            axis.memory_step == axes[last].count * axes[last].memory_step)
            axes[last].count *= count;
        else if (count > 1)
            axes[++last] = axis;
    }
    if (last == 0)
        axes[++last] = (struct axis){1, axes[0].count, axes[0].count};
    span.length = axes[0].count;
    span.count = axes[1].count;
    span.chunk_step = axes[1].chunk_step;
    span.memory_step = axes[1].memory_step;

    /* Each further axis repeats all the spans so far. */
    TRY(VECTOR_PUSH(out, span));
    for (unsigned a = 2; a <= last; a++) {
        size_t inner = out->count;
        TRY(VECTOR_RESERVE(out, inner * axes[a].count));
        for (; out->count < inner * axes[a].count; out->count++) {
            span = out->items[out->count - inner];
            span.in_chunk += axes[a].chunk_step;
            span.in_memory += axes[a].memory_step;
            out->items[out->count] = span;
        }
    }
    return OK;
}
