/* Reading pieces. This thread fetches one batch while the workers decode and scatter the last. */
#include "base/checked.h"
#include "transfer/chunk_cache.h"
#include "transfer/chunks.h"

enum { BATCH_BYTES_PER_THREAD = 512 * KIB, BATCH_PIECES_MAX = 1024, PARTS_MAX = 4096 };

/* What a worker does for one piece. */
struct step {
    const struct piece *piece;
    enum { FROM_FILL, FROM_STORED, FROM_CACHE, FROM_RANGE, FROM_ROWS } kind;
    uint32_t mask;
    struct cached_chunk *cached;
    size_t at, size;  /* In the batch's fetched bytes. */
    uint64_t first;   /* The first element of a range. */
    uint64_t address; /* Where the bytes are still to be fetched from, or ADDR_UNDEF. */
};

struct batch {
    const struct job *job;
    struct buffer *fetched, *steps;
    struct work work;
};

static status fill_piece(const struct job *job, const struct piece *piece, struct bench *bench)
{
    struct bytes fill = dataset_fill(job->dataset);
    struct spans spans;
    TRY(piece_spans(&spans, &bench->spans, job->cutter, piece));
    TRY(spans_fill(job_memory(job), spans, fill, job->stored_size, job->conversion));
    for (const struct share *share = piece->shares; share; share = share->next)
        TRY(spans_fill(job_packed(job, share->packed), share->spans, fill, job->stored_size, NULL));
    return OK;
}

static status decode_piece(const struct job *job, const struct step *step, struct bytes stored,
                           struct bench *bench)
{
    const struct piece *piece = step->piece;
    TRY(bench_ready(bench, job));
    if (step->cached) {
        TRY(job_decode(step->cached->bytes, job, piece->coords, stored, step->mask, bench));
        step->cached->ready = true;
        return job_move_piece(job, job_chunk(job, step->cached->bytes, 0), piece, bench);
    }
    uint8_t *whole;
    TRY(job_find_whole(&whole, job, piece, bench));
    if (whole)
        return job_decode(whole, job, piece->coords, stored, step->mask, bench);
    TRY(job_decode(bench->chunk.data, job, piece->coords, stored, step->mask, bench));
    return job_move_piece(job, job_chunk(job, bench->chunk.data, 0), piece, bench);
}

static status run_step(void *context, size_t index, unsigned worker)
{
    const struct batch *batch = context;
    const struct job *job = batch->job;
    const struct step *step = (const struct step *)(void *)batch->steps->data + index;
    struct bench *bench = &job->work->benches[worker];
    const uint8_t *bytes = batch->fetched->data + step->at;
    switch (step->kind) {
    case FROM_FILL:
        return fill_piece(job, step->piece, bench);
    case FROM_STORED:
        return decode_piece(job, step, (struct bytes){bytes, step->size}, bench);
    case FROM_CACHE:
        return job_move_piece(job, job_chunk(job, step->cached->bytes, 0), step->piece, bench);
    case FROM_RANGE:
        return job_move_piece(job, job_chunk(job, bytes, step->first), step->piece, bench);
    default:
        return job_move_piece(job, job_packed(job, bytes), step->piece, bench);
    }
}

static status fetch_parts(const struct job *job)
{
    part_list *parts = &job->work->parts;
    size_t count = parts->count;
    parts->count = 0;
    return storage_read_parts(job->storage, parts->items, count);
}

static status make_room(struct step *step, struct batch *batch, size_t size)
{
    step->at = batch->fetched->size;
    step->size = size;
    REQUIRE_MEMORY(buffer_extend(batch->fetched, size));
    return OK;
}

/* Leaves step->piece NULL if the rows go straight to the caller's buffer. */
static status plan_unfiltered(struct step *step, struct batch *batch, const struct source *source)
{
    const struct job *job = batch->job;
    const struct piece *piece = step->piece;
    part_list *parts = &job->work->parts;
    struct footprint footprint;
    struct spans spans;
    TRY(job_footprint(&footprint, &spans, job, piece));
    bool alone = !source->raw && !piece->shares;
    if (alone && job_rows_are_long(job, spans, piece->elements)) {
        step->piece = NULL;
        TRY(job_list_rows(parts, job, source->place.address, job_memory(job), spans));
        return parts->count >= PARTS_MAX ? fetch_parts(job) : OK;
    }
    if (alone && !job_gaps_are_short(job, footprint, piece->elements)) {
        step->kind = FROM_ROWS;
        TRY(make_room(step, batch, piece->elements * job->stored_size));
        TRY(job_list_rows(parts, job, source->place.address,
                          job_packed(job, batch->fetched->data + step->at), spans));
        return fetch_parts(job);
    }
    step->kind = FROM_RANGE;
    step->first = footprint.first;
    TRY(make_room(step, batch, (footprint.end - footprint.first) * job->stored_size));
    size_t skipped = footprint.first * job->stored_size;
    if (source->raw)
        memcpy(batch->fetched->data + step->at, source->raw + skipped, step->size);
    else
        step->address = source->place.address + skipped;
    return OK;
}

static status plan_from(struct step *step, struct batch *batch, const struct source *source)
{
    if (!source->raw && source->place.address == ADDR_UNDEF) {
        step->kind = FROM_FILL;
        return OK;
    }
    if (source->raw || batch->job->dataset->pipeline.count == 0)
        return plan_unfiltered(step, batch, source);
    step->cached = chunk_cache_place(batch->job, step->piece, source);
    step->kind = step->cached && step->cached->ready ? FROM_CACHE : FROM_STORED;
    if (step->kind == FROM_CACHE)
        return OK;
    step->mask = source->place.mask;
    step->address = source->place.address;
    return make_room(step, batch, source->place.size);
}

static status plan_locked(struct step *step, struct batch *batch, struct chunk_index *index)
{
    const struct job *job = batch->job;
    struct source source;
    TRY(job_locate(&source, job, index, step->piece->coords));
    TRY(plan_from(step, batch, &source));
    uint64_t address = step->address;
    step->address = ADDR_UNDEF;
    if (address != ADDR_UNDEF)
        TRY(storage_read(job->storage, address, batch->fetched->data + step->at, step->size));
    return fetch_parts(job);
}

static status plan_step(struct step *step, struct batch *batch, struct chunk_index *index)
{
    const struct job *job = batch->job;
    struct source source;
    TRY(job_locate(&source, job, index, step->piece->coords));
    if (job->exclusive || job->in_place || job->mode == TOGETHER || source.claim.version == 0)
        return plan_from(step, batch, &source);
    /* Another rank may replace this version, and reuse its space, at any moment. */
    struct claim_key key = job_key(job, step->piece->coords);
    TRY(claims_lock(job->file->claims, &key, ALONE));
    return claims_unlock(job->file->claims, &key, ALONE, plan_locked(step, batch, index));
}

/* Takes pieces from *next on. */
static status fetch_batch(struct batch *batch, const struct piece **next, const struct piece *end)
{
    const struct job *job = batch->job;
    struct chunk_index index = job_index(job);
    TRY(buffer_reset(batch->fetched, 0));
    TRY(buffer_reset(batch->steps, 0));
    size_t count = 0, weight = 0, budget = BATCH_BYTES_PER_THREAD;
    if (job->threads > 1)
        budget = 2 * (size_t)job->threads * max_u64(budget, job->chunk_size);
    for (size_t taken = 0; *next < end && weight < budget && taken < BATCH_PIECES_MAX; taken++) {
        struct step step = {.piece = (*next)++, .address = ADDR_UNDEF};
        TRY(plan_step(&step, batch, &index));
        if (step.piece) {
            buffer_put(batch->steps, &step, sizeof step);
            weight += step.kind == FROM_STORED ? max_u64(job->chunk_size, step.size) : step.size;
            count++;
        }
    }
    TRY(buffer_status(batch->steps));

    const struct step *steps = (const void *)batch->steps->data;
    for (const struct step *step = steps; step < steps + count; step++)
        if (step->address != ADDR_UNDEF)
            TRY(parts_add(&job->work->parts, (struct io_part){step->address, step->size,
                                                              batch->fetched->data + step->at}));
    batch->work.run = run_step;
    batch->work.context = batch;
    batch->work.count = count;
    batch->work.threads = job->threads;
    return fetch_parts(job);
}

status read_pieces(const struct job *job, const struct piece *pieces, size_t count)
{
    /* With other threads at work, this one plans on the first bench, which is its own. */
    struct batch batches[2];
    for (size_t i = 0; i < COUNT_OF(batches); i++) {
        batches[i].job = job;
        batches[i].fetched = &job->work->fetched[i];
        batches[i].steps = &job->work->steps[i];
    }
    job->work->parts.count = 0;
    chunk_cache_begin();
    const struct piece *next = pieces, *end = pieces + count;
    TRY(fetch_batch(&batches[0], &next, end));
    for (size_t turn = 0;;) {
        struct work *work = &batches[turn].work;
        bool more = next < end, ahead = more && job->threads > 1;
        work_start(work);
        status fetched = ahead ? fetch_batch(&batches[turn ^= 1], &next, end) : OK;
        TRY(work_finish(work));
        TRY(fetched);
        if (!more)
            return OK;
        if (!ahead)
            TRY(fetch_batch(&batches[turn], &next, end));
    }
}
