/* Writing new versions of whole chunks. The workers encode one batch while this thread writes the
 * last. A version goes to fresh space, and is claimed only once it is all there. */
#include "base/checked.h"
#include "base/profile.h"
#include "transfer/chunks.h"

enum {
    BATCH_BYTES_PER_THREAD = MIB,
    BATCH_BYTES_TOGETHER = 16 * MIB, /* Each batch then costs a prefix sum. */
    BATCH_PIECES_MAX = 8192,
};

struct step {
    const struct piece *piece;
    enum { OVER_NOTHING, OVER_FILL, OVER_RAW, OVER_STORED } base;
    const uint8_t *raw;
    unsigned worker;
    /* The old version among the batch's fetched bytes, then the new among the worker's encoded. */
    size_t at, size;
    uint32_t mask;
    uint64_t address;
};

struct batch {
    const struct job *job;
    size_t turn;
    struct step *steps;
    struct work work;
};

static status clear_in_memory(const struct job *job, void *chunk, size_t offset, size_t size)
{
    repeat_value((uint8_t *)chunk + offset, size, dataset_fill(job->dataset));
    return OK;
}

status chunk_trim(const struct job *job, const uint64_t coords[], chunk_clearer clear,
                  void *context)
{
    const struct grid *grid = &job->cutter->grid;
    size_t block = job->chunk_size;
    for (unsigned d = 0; d < grid->rank; d++) {
        size_t slice = block / grid->chunk[d];
        uint64_t end = job->dataset->shrunk >> d & 1 ? grid->dims[d] : UINT64_MAX;
        size_t kept = min_u64(end - coords[d] * grid->chunk[d], grid->chunk[d]) * slice;
        for (size_t at = 0; kept < block && at < job->chunk_size; at += block)
            TRY(clear(job, context, at + kept, block - kept));
        block = slice;
    }
    return OK;
}

static status assemble(const uint8_t **out, const struct batch *batch, const struct step *step,
                       struct bench *bench)
{
    const struct job *job = batch->job;
    const struct piece *piece = step->piece;
    uint8_t *chunk = bench->chunk.data;
    *out = step->raw;
    if (step->raw && piece->elements == 0 && !job->trimming)
        return OK;
    uint8_t *whole = NULL;
    if (step->base == OVER_NOTHING)
        TRY(job_find_whole(&whole, job, piece, bench));
    *out = whole ? whole : chunk;
    if (whole)
        return OK;
    if (step->base == OVER_FILL)
        repeat_value(chunk, job->chunk_size, dataset_fill(job->dataset));
    if (step->raw)
        memcpy(chunk, step->raw, job->chunk_size);
    if (step->base == OVER_STORED) {
        struct bytes stored = {job->work->fetched[batch->turn].data + step->at, step->size};
        TRY(job_decode(chunk, job, piece->coords, stored, step->mask, bench));
    }
    if (job->trimming)
        TRY(chunk_trim(job, piece->coords, clear_in_memory, chunk));
    return job_move_piece(job, job_chunk(job, chunk, 0), piece, bench);
}

static status run_step(void *context, size_t index, unsigned worker)
{
    const struct batch *batch = context;
    const struct job *job = batch->job;
    struct step *step = &batch->steps[index];
    struct bench *bench = &job->work->benches[worker];
    const uint8_t *chunk;
    TRY(bench_ready(bench, job));
    TRY(assemble(&chunk, batch, step, bench));
    struct buffer *encoded = &bench->encoded[batch->turn];
    step->worker = worker;
    step->at = encoded->size;
    bool raw = chunk_skips_filters(job->dataset, &job->dataset->extent, step->piece->coords);
    TRY(pipeline_encode(encoded, &step->mask, raw ? &(struct pipeline){0} : &job->dataset->pipeline,
                        (struct bytes){chunk, job->chunk_size}, bench->filters));
    if (raw)
        step->mask = MASK_UNFILTERED_EDGE;
    step->size = encoded->size - step->at;
    PROFILE_COUNT(COUNT_ENCODED, job->chunk_size);
    REQUIRE(step->size <= UINT32_MAX, E_LIMIT, "the filters made a chunk of 4 GiB or more");
    return OK;
}

static status plan_step(struct step *step, struct batch *batch, struct chunk_index *index)
{
    const struct job *job = batch->job;
    uint64_t capacity = job_capacity(job, step->piece->coords), covered;
    TRY(job_coverage(&covered, job, step->piece, capacity));
    if (covered >= capacity) {
        step->base = capacity == job->cutter->grid.chunk_elements ? OVER_NOTHING : OVER_FILL;
        return OK;
    }
    struct source source;
    TRY(job_locate(&source, job, index, step->piece->coords));
    step->raw = source.raw;
    step->base = source.raw ? OVER_RAW : OVER_FILL;
    if (source.raw || source.place.address == ADDR_UNDEF)
        return OK;
    struct buffer *fetched = &job->work->fetched[batch->turn];
    *step = (struct step){step->piece, OVER_STORED, .at = fetched->size, .size = source.place.size,
                          .mask = source.place.mask};
    uint8_t *bytes = buffer_extend(fetched, step->size);
    REQUIRE_MEMORY(bytes);
    return storage_read(job->file->medium.storage, source.place.address, bytes, step->size);
}

static status plan_batch(struct batch *batch, const struct piece *pieces, size_t count)
{
    const struct job *job = batch->job;
    struct workspace *work = job->work;
    TRY(buffer_reset(&work->fetched[batch->turn], 0));
    for (unsigned i = 0; i < job->threads; i++)
        TRY(buffer_reset(&work->benches[i].encoded[batch->turn], 0));
    TRY(buffer_reset(&work->steps[batch->turn], count * sizeof *batch->steps));
    batch->steps = (void *)work->steps[batch->turn].data;
    struct chunk_index index = job_index(job);
    for (size_t i = 0; i < count; i++) {
        batch->steps[i] = (struct step){.piece = &pieces[i]};
        TRY(plan_step(&batch->steps[i], batch, &index));
    }
    batch->work.run = run_step;
    batch->work.context = batch;
    batch->work.count = count;
    batch->work.threads = job->threads;
    return OK;
}

static status allocate_batch(struct batch *batch)
{
    struct file *file = batch->job->file;
    struct step *end = batch->steps + batch->work.count;
    uint64_t total = 0, alignment = 1, base = 0;
    for (struct step *step = batch->steps; step < end; step++) {
        if (file_reuse(&step->address, file, step->size))
            continue;
        step->address = ADDR_UNDEF;
        alignment = max_u64(alignment, file_alignment_for(file, step->size));
        total = round_up(total, file_alignment_for(file, step->size)) + step->size;
    }
    if (total > 0)
        TRY(job_extend(&base, batch->job, total, alignment));
    for (struct step *step = batch->steps; step < end; step++) {
        if (step->address == ADDR_UNDEF) {
            step->address = round_up(base, file_alignment_for(file, step->size));
            base = step->address + step->size;
        }
    }
    return OK;
}

static status replace_claim(const struct job *job, const struct claim_key *key,
                            const struct step *step)
{
    PROFILE_COUNT(COUNT_STORED, step->size);
    struct file *file = job->file;
    struct claim old;
    TRY(claims_get(&old, file->claims, key, job->mode));
    struct claim claim = {
        .address = step->address, .size = step->size, .mask = step->mask, .version = old.version};
    TRY(claims_put(file->claims, key, claim, job->mode));
    if (old.stage)
        TRY(claims_stage_free(file->claims, old.stage, job->chunk_size));
    return file_free(file, old.address, old.size);
}

static status write_batch(struct batch *batch, bool locked)
{
    const struct job *job = batch->job;
    part_list *parts = &job->work->parts;
    const struct step *end = batch->steps + batch->work.count;
    TRY(allocate_batch(batch));
    parts->count = 0;
    for (const struct step *step = batch->steps; step < end; step++) {
        uint8_t *bytes = job->work->benches[step->worker].encoded[batch->turn].data + step->at;
        TRY(parts_add(parts, (struct io_part){step->address, step->size, bytes}));
    }
    TRY(storage_write_parts(job->file->medium.storage, parts->items, parts->count));

    enum claim_mode lock = locked ? TOGETHER : job->mode;
    for (const struct step *step = batch->steps; step < end; step++) {
        struct claim_key key = job_key(job, step->piece->coords);
        TRY(claims_lock(job->file->claims, &key, lock));
        TRY(claims_unlock(job->file->claims, &key, lock, replace_claim(job, &key, step)));
    }
    return OK;
}

static size_t batch_length(const struct job *job)
{
    uint64_t bytes = max_u64(BATCH_BYTES_PER_THREAD, job->chunk_size);
    if (job->threads > 1)
        bytes *= 2 * (uint64_t)job->threads;
    if (job_extends_together(job))
        bytes = max_u64(bytes, BATCH_BYTES_TOGETHER);
    return min_u64(bytes / job->chunk_size, BATCH_PIECES_MAX);
}

status rebuild_chunks(const struct job *job, const struct piece *pieces, size_t count, bool locked)
{
    struct batch batches[2], *unwritten = NULL;
    size_t length = batch_length(job);
    for (size_t done = 0, turn = 0; done < count; done += length) {
        struct batch *batch = &batches[turn];
        batch->job = job;
        batch->turn = turn;
        TRY(plan_batch(batch, pieces + done, min_u64(length, count - done)));
        work_start(&batch->work);
        status written = unwritten ? write_batch(unwritten, locked) : OK;
        TRY(work_finish(&batch->work));
        TRY(written);
        if (job->threads == 1) {
            TRY(write_batch(batch, locked));
        } else {
            unwritten = batch;
            turn ^= 1;
        }
    }
    return unwritten ? write_batch(unwritten, locked) : OK;
}

status chunk_remove(const struct job *job, const uint64_t coords[])
{
    struct claim_key key = job_key(job, coords);
    return replace_claim(job, &key, &(struct step){.address = ADDR_UNDEF});
}

status store_encoded(const struct job *job, const uint64_t coords[], struct bytes bytes,
                     uint32_t mask)
{
    struct step step = {.size = bytes.size, .mask = mask};
    bool zeroed;
    TRY(file_allocate(&step.address, &zeroed, job->file, bytes.size));
    TRY(storage_write(job->storage, step.address, bytes.data, bytes.size));
    struct claim_key key = job_key(job, coords);
    TRY(claims_lock(job->file->claims, &key, job->mode));
    return claims_unlock(job->file->claims, &key, job->mode, replace_claim(job, &key, &step));
}
