#include "transfer/pieces.h"

#include "base/checked.h"

status run_reader_begin(struct run_reader *reader, struct selection selection, uint64_t count)
{
    reader->walk = NULL;
    reader->at = reader->count = reader->used = 0;
    if (selection.space)
        return run_walk_begin(&reader->walk, selection.space, selection.extent);
    reader->runs[reader->count++] = (struct run){.length = count, .count = 1, .step = count};
    return OK;
}

void run_reader_end(struct run_reader *reader)
{
    if (reader->walk)
        run_walk_end(TAKE(reader->walk));
}

/* Whether coordinates in the extent are coordinates in the dataset. */
bool grid_has_shape(const struct grid *grid, const struct extent *extent)
{
    if (extent->rank != grid->rank)
        return false;
    for (unsigned d = 1; d < grid->rank; d++)
        if (extent->dims[d] != grid->dims[d])
            return false;
    return true;
}

status cutter_begin(struct cutter *cutter, struct selection file, struct selection memory,
                    uint64_t count)
{
    cutter->left = cutter->file_rows = count;
    cutter->distinct = !file.space || space_selection_kind(file.space) != H5S_SEL_POINTS;
    cutter->kind = boxes_match(cutter, file, memory, count)    ? CUTS_BOXES
                   : points_match(cutter, file, memory, count) ? CUTS_POINTS
                                                               : CUTS_RUNS;
    if (cutter->kind == CUTS_BOXES)
        return OK;
    if (cutter->kind == CUTS_RUNS)
        TRY(run_reader_begin(&cutter->file, file, count));
    return run_reader_begin(&cutter->memory, memory, count);
}

status cutter_next(struct cutter *cutter)
{
    cutter->pieces.count = cutter->spans.count = cutter->coords.count = 0;
    if (cutter->left == 0)
        return OK;
    TRY((cutter->kind == CUTS_BOXES    ? boxes_cut
         : cutter->kind == CUTS_POINTS ? points_cut
                                       : runs_cut)(cutter));
    for (size_t i = 0; i < cutter->pieces.count; i++)
        cutter->pieces.items[i].coords =
            cutter->grid.rank > 0 ? cutter->coords.items + i * cutter->grid.rank : NULL;
    return OK;
}

void cutter_end(struct cutter *cutter)
{
    run_reader_end(&cutter->file);
    run_reader_end(&cutter->memory);
    cutter->left = 0;
}

void cutter_free(struct cutter *cutter)
{
    VECTOR_FREE(&cutter->pieces);
    VECTOR_FREE(&cutter->spans);
    VECTOR_FREE(&cutter->coords);
    buffer_free(&cutter->points.dots);
    buffer_free(&cutter->points.unsorted);
    buffer_free(&cutter->points.homes);
}

size_t cutter_memory(const struct cutter *cutter)
{
    return cutter->spans.capacity * sizeof *cutter->spans.items +
           cutter->pieces.capacity * sizeof *cutter->pieces.items + cutter->points.dots.capacity +
           cutter->points.unsorted.capacity + cutter->points.homes.capacity;
}

status pieces_reserve(struct cutter *cutter)
{
    const struct grid *grid = &cutter->grid;
    uint64_t chunks = 1;
    for (unsigned d = 0; d < grid->rank; d++)
        chunks *= divide_up(grid->dims[d], grid->chunk[d]);
    return VECTOR_RESERVE(&cutter->pieces, min_u64(min_u64(chunks, cutter->left), PASS_PIECES_MAX));
}

status pieces_find(struct piece **out, struct cutter *cutter, struct table *table, uint64_t number)
{
    *out = table_find(table, hash_u64(number), NULL, NULL);
    if (*out)
        return OK;
    *out = &cutter->pieces.items[cutter->pieces.count++];
    **out = (struct piece){.number = number};
    return table_add(table, hash_u64(number), *out);
}

static int compare_pieces(const void *a, const void *b)
{
    return compare_u64(((const struct piece *)a)->number, ((const struct piece *)b)->number);
}

status pieces_order(struct cutter *cutter)
{
    VECTOR_SORT(&cutter->pieces, compare_pieces);

    const struct grid *grid = &cutter->grid;
    TRY(VECTOR_RESERVE(&cutter->coords, cutter->pieces.count * grid->rank));
    for (size_t i = 0; i < cutter->pieces.count; i++) {
        uint64_t number = cutter->pieces.items[i].number;
        for (unsigned d = grid->rank; d-- > 0;) {
            uint64_t chunks = divide_up(grid->dims[d], grid->chunk[d]);
            cutter->coords.items[i * grid->rank + d] = number % chunks;
            number /= chunks;
        }
    }
    return OK;
}

status piece_spans(struct spans *out, span_list *scratch, const struct cutter *cutter,
                   const struct piece *piece)
{
    if (piece->elements > 0 && cutter->kind == CUTS_POINTS) {
        const struct dot *dots = (const void *)cutter->points.dots.data;
        *out = (struct spans){.dots = dots + piece->first_span, .count = piece->elements};
        return OK;
    }
    scratch->count = 0;
    if (piece->elements > 0 && cutter->kind == CUTS_BOXES) {
        TRY(boxes_spans(scratch, cutter, piece->coords));
    } else if (piece->elements > 0) {
        TRY(VECTOR_RESERVE(scratch, piece->span_count));
        for (uint32_t at = piece->first_span; scratch->count < piece->span_count;
             at = cutter->spans.items[at].next)
            scratch->items[scratch->count++] = cutter->spans.items[at].span;
    }
    *out = (struct spans){.items = scratch->items, .count = scratch->count};
    return OK;
}
