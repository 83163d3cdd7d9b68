#include "transfer/pieces.h"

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

status cutter_begin(struct cutter *cutter, struct selection file, struct selection memory,
                    uint64_t count)
{
    cutter->left = cutter->file_rows = count;
    cutter->distinct = !file.space || space_selection_kind(file.space) != H5S_SEL_POINTS;
    cutter->boxes = boxes_match(cutter, file, memory, count);
    if (cutter->boxes)
        return OK;
    TRY(run_reader_begin(&cutter->file, file, count));
    return run_reader_begin(&cutter->memory, memory, count);
}

status cutter_next(struct cutter *cutter)
{
    cutter->pieces.count = cutter->spans.count = cutter->coords.count = 0;
    if (cutter->left == 0)
        return OK;
    TRY(cutter->boxes ? boxes_cut(cutter) : runs_cut(cutter));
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
}

status piece_spans(struct spans *out, span_list *scratch, const struct cutter *cutter,
                   const struct piece *piece)
{
    scratch->count = 0;
    if (piece->elements > 0 && cutter->boxes) {
        TRY(boxes_spans(scratch, cutter, piece->coords));
    } else if (piece->elements > 0) {
        TRY(VECTOR_RESERVE(scratch, piece->span_count));
        for (uint32_t at = piece->first_span; scratch->count < piece->span_count;
             at = cutter->spans.items[at].next)
            scratch->items[scratch->count++] = cutter->spans.items[at].span;
    }
    *out = (struct spans){scratch->items, scratch->count};
    return OK;
}
