#include "transfer/job.h"

#include "base/checked.h"
#include "report/usage.h"

enum {
    IMAGINARY_CHUNK = 512 * KIB,
    SMALLEST_THREADED = 256 * KIB,
    THREAD_MEMORY = 64 * MIB,
    CHUNKS_PER_THREAD = 8, /* Of memory: the chunk, the filters' scratch, and two batches. */
    KEPT_MEMORY = 32 * MIB,
    LONG_ROW = 4 * KIB,
    CALL_COST = 4 * KIB, /* A system call takes about as long as copying this much. */
};

static struct workspace *kept;

static void workspace_free(struct workspace *work)
{
    if (!work)
        return;
    cutter_free(&work->cutter);
    for (struct bench *bench = work->benches; bench < work->benches + WORKERS_MAX; bench++) {
        filter_scratch_free(bench->filters);
        buffer_free(&bench->chunk);
        VECTOR_FREE(&bench->spans);
        buffer_free(&bench->encoded[0]);
        buffer_free(&bench->encoded[1]);
    }
    for (size_t i = 0; i < COUNT_OF(work->fetched); i++) {
        buffer_free(&work->fetched[i]);
        buffer_free(&work->steps[i]);
    }
    buffer_free(&work->bitmap);
    VECTOR_FREE(&work->parts);
    VECTOR_FREE(&work->selected);
    mail_free(&work->outbox);
    mail_free(&work->inbox);
    free(work);
}

void jobs_stop(void)
{
    workspace_free(TAKE(kept));
}

status job_begin(struct job *job, struct file *file, bool writing)
{
    *job = (struct job){.file = file,
                        .storage = file->medium.storage,
                        .writing = writing,
                        .exclusive = file->team->size == 1,
                        .verify_checksums = true,
                        .threads = 1,
                        .address = ADDR_UNDEF,
                        .work = TAKE(kept)};
    if (!job->work) {
        job->work = aligned_alloc(_Alignof(struct workspace), sizeof *job->work);
        REQUIRE_MEMORY(job->work);
        memset(job->work, 0, sizeof *job->work);
    }
    job->cutter = &job->work->cutter;
    return OK;
}

void job_end(struct job *job)
{
    PROFILE(usage_end_job(job->file->usage, job->object));
    struct workspace *work = TAKE(job->work);
    if (!work)
        return;
    cutter_end(&work->cutter);
    size_t size = cutter_memory(&work->cutter) + mail_memory(&work->inbox) +
                  mail_memory(&work->outbox) + work->fetched[0].capacity +
                  work->fetched[1].capacity + job->threads * job->chunk_size;
    if (kept || size > KEPT_MEMORY)
        workspace_free(work);
    else
        kept = work;
}

/* Whole trailing dimensions, as many as fit, and part of the one before them. */
static void imagine_chunks(struct grid *grid, uint64_t elements)
{
    for (unsigned d = grid->rank; d-- > 0;) {
        grid->chunk[d] = max_u64(min_u64(grid->dims[d], elements), 1);
        elements = grid->chunk[d] == grid->dims[d] ? elements / grid->chunk[d] : 1;
    }
}

status job_measure(struct job *job, struct object *object)
{
    TRY(dataset_of(&job->dataset, object));
    const struct dataset *dataset = job->dataset;
    REQUIRE(dataset->layout.kind != H5D_VIRTUAL, E_ARGUMENT, "a virtual dataset stores no data");
    job->object = object;
    job->stored_size = type_size(dataset->type);
    job->in_place = dataset->layout.kind == H5D_CONTIGUOUS ||
                    (dataset->layout.kind == H5D_CHUNKED && dataset->pipeline.count == 0 &&
                     dataset_changes_in_place(object));

    struct grid *grid = &job->cutter->grid;
    grid->rank = dataset->extent.rank;
    memcpy(grid->dims, dataset->extent.dims, grid->rank * sizeof *grid->dims);
    if (dataset->layout.kind == H5D_CHUNKED)
        memcpy(grid->chunk, dataset->layout.chunk_dims, grid->rank * sizeof *grid->chunk);
    else
        imagine_chunks(grid, IMAGINARY_CHUNK / job->stored_size);
    grid->chunk_elements = 1;
    for (unsigned d = 0; d < grid->rank; d++)
        grid->chunk_elements *= grid->chunk[d];
    job->chunk_size = grid->chunk_elements * job->stored_size;
    return OK;
}

status job_aim(struct job *job, struct object *object, uint64_t bytes)
{
    TRY(job_measure(job, object));
    bool thread_safe = true;
    job->decodes = job->dataset->pipeline.count > 0;
    if (job->decodes)
        TRY(pipeline_prepare(&thread_safe, &job->dataset->pipeline, job->writing));
    uint64_t affordable = THREAD_MEMORY / CHUNKS_PER_THREAD / job->chunk_size;
    if (thread_safe && bytes >= SMALLEST_THREADED)
        job->threads = (unsigned)max_u64(min_u64(job->file->team->threads, affordable), 1);
    return OK;
}

status job_move(const struct job *job, struct view stored, struct spans spans)
{
    if (!job->writing)
        return spans_copy(job_memory(job), stored, spans, job->conversion, false);
    H5T_class_t class = type_class(job->dataset->type);
    return spans_copy(stored, job_memory(job), spans, job->conversion,
                      class == H5T_COMPOUND || class == H5T_ARRAY);
}

status job_move_piece(const struct job *job, struct view chunk, const struct piece *piece,
                      struct bench *bench)
{
    struct spans spans;
    TRY(piece_spans(&spans, &bench->spans, job->cutter, piece));
    TRY(job_move(job, chunk, spans));
    for (const struct share *share = piece->shares; share; share = share->next) {
        struct view packed = job_packed(job, share->packed);
        TRY(spans_copy(job->writing ? chunk : packed, job->writing ? packed : chunk, share->spans,
                       NULL, false));
    }
    return OK;
}

status job_find_whole(uint8_t **out, const struct job *job, const struct piece *piece,
                      struct bench *bench)
{
    uint64_t elements = job->cutter->grid.chunk_elements;
    *out = NULL;
    if (job->conversion || piece->shares || piece->elements != elements)
        return OK;
    struct spans spans;
    TRY(piece_spans(&spans, &bench->spans, job->cutter, piece));
    struct span first = spans_at(spans, 0);
    if (first.length == elements)
        *out = job->buffer + first.in_memory * job->memory_size;
    return OK;
}

status job_footprint(struct footprint *out, struct spans *spans, const struct job *job,
                     const struct piece *piece)
{
    TRY(piece_spans(spans, &job->work->benches[0].spans, job->cutter, piece));
    *out = NO_FOOTPRINT;
    footprint_add(out, *spans);
    for (const struct share *share = piece->shares; share; share = share->next)
        footprint_add(out, share->spans);
    return OK;
}

status job_coverage(uint64_t *out, const struct job *job, const struct piece *piece,
                    uint64_t wanted)
{
    *out = piece->elements + piece->shared_elements;
    if (*out < wanted || (!piece->shares && job->cutter->distinct))
        return OK;
    struct footprint footprint;
    struct spans spans;
    TRY(job_footprint(&footprint, &spans, job, piece));
    struct buffer *bitmap = &job->work->bitmap;
    TRY(buffer_reset(bitmap, divide_up(footprint.end - footprint.first, 64) * sizeof(uint64_t)));
    uint64_t *bits = memset(bitmap->data, 0, bitmap->size);
    *out = spans_mark(bits, footprint.first, spans);
    for (const struct share *share = piece->shares; share; share = share->next)
        *out += spans_mark(bits, footprint.first, share->spans);
    return OK;
}

uint64_t job_capacity(const struct job *job, const uint64_t coords[])
{
    const struct grid *grid = &job->cutter->grid;
    uint64_t elements = 1;
    for (unsigned d = 0; d < grid->rank; d++)
        elements *=
            min_u64(grid->chunk[d], job->dataset->extent.max_dims[d] - coords[d] * grid->chunk[d]);
    return elements;
}

bool job_rows_are_long(const struct job *job, struct spans spans, uint64_t elements)
{
    if (job->conversion || spans.dots)
        return false;
    uint64_t rows = 0;
    for (size_t i = 0; i < spans.count; i++)
        rows += spans.items[i].count;
    return rows == 1 || elements * job->stored_size >= rows * LONG_ROW;
}

bool job_gaps_are_short(const struct job *job, struct footprint footprint, uint64_t elements)
{
    uint64_t range = footprint.end - footprint.first;
    return range <= elements || (range - elements) * job->stored_size < footprint.rows * CALL_COST;
}

status parts_add(part_list *parts, struct io_part part)
{
    if (parts->count > 0) {
        struct io_part *last = &parts->items[parts->count - 1];
        if (last->offset + last->size == part.offset &&
            (uint8_t *)last->bytes + last->size == part.bytes) {
            last->size += part.size;
            return OK;
        }
    }
    return VECTOR_PUSH(parts, part);
}

status job_list_rows(part_list *out, const struct job *job, uint64_t address, struct view view,
                     struct spans spans)
{
    size_t size = job->stored_size;
    for (size_t index = 0; index < spans.count; index++) {
        struct span span = spans_at(spans, index);
        for (uint64_t i = 0; i < span.count; i++) {
            struct io_part part = {address + (span.in_chunk + i * span.chunk_step) * size,
                                   span.length * size, view.bytes};
            if (view.kind == PACKED)
                view.bytes += part.size;
            else
                part.bytes = view.bytes + (span.in_memory + i * span.memory_step) * size;
            TRY(parts_add(out, part));
        }
    }
    return OK;
}

struct digest piece_digest(const struct job *job, const struct piece *piece)
{
    return digest_extend(job->dataset->store, piece->coords,
                         job->cutter->grid.rank * sizeof *piece->coords);
}

bool job_extends_together(const struct job *job)
{
    return job->mode == TOGETHER && !job->file->team->one_host && !job->file->committing;
}

status job_extend(uint64_t *address, const struct job *job, uint64_t size, uint64_t alignment)
{
    struct file *file = job->file;
    if (!job_extends_together(job))
        return file_extend(address, file, size, alignment);
    bool more = true;
    TRY(claims_extend_together(address, &more, file->claims, size, max_u64(file->alignment, 1)));
    return file_check_end(file, *address + size);
}

status job_finish_extending(const struct job *job)
{
    struct file *file = job->file;
    for (bool more = job->writing && job_extends_together(job); more;) {
        uint64_t address;
        more = false;
        TRY(claims_extend_together(&address, &more, file->claims, 0, max_u64(file->alignment, 1)));
    }
    return OK;
}
