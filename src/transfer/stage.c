/* Writing parts of filtered chunks.
 *
 * A chunk that is only partly written waits, unfiltered, in a stage in the host's shared memory,
 * where any rank adds its part. It is encoded once: when it is full, when room runs short, or at
 * the commit. Without a stage it is decoded, changed and encoded again. */
#include "base/checked.h"
#include "transfer/chunks.h"

static const uint64_t UNSTAGED_BYTES_MAX = 64 * MIB;

static bool is_compact(const struct dataset *dataset)
{
    return dataset->layout.kind == H5D_COMPACT;
}

static status load(uint8_t *chunk, const struct job *job, const struct source *source,
                   const uint64_t coords[])
{
    if (source->raw) {
        memcpy(chunk, source->raw, job->chunk_size);
        return OK;
    }
    if (source->place.address == ADDR_UNDEF) {
        repeat_value(chunk, job->chunk_size, dataset_fill(job->dataset));
        return OK;
    }
    struct buffer *stored = &job->work->fetched[0];
    TRY(bench_ready(&job->work->benches[0], job));
    TRY(buffer_reset(stored, source->place.size));
    TRY(storage_read(job->file->medium.storage, source->place.address, stored->data, stored->size));
    return job_decode(chunk, job, coords, buffer_bytes(stored), source->place.mask,
                      &job->work->benches[0]);
}

/* Leaves the claim without a stage if there is no room. */
static status open_stage(struct source *source, const struct job *job, const uint64_t coords[])
{
    struct claims *claims = job->file->claims;
    uint64_t stage;
    enum stage_need need = is_compact(job->dataset)    ? STAGE_ALWAYS
                           : source->claim.version > 0 ? STAGE_AGAIN
                                                       : STAGE_FIRST;
    TRY(claims_stage_create(&stage, claims, job->chunk_size, need));
    if (!stage) {
        job->file->bytes_unstaged += job->chunk_size;
        return OK;
    }
    status loaded = load(claims_stage_bytes(claims, stage), job, source, coords);
    if (loaded != OK) {
        TRY(claims_stage_free(claims, stage, job->chunk_size));
        return loaded;
    }
    source->claim.stage = stage;
    source->claim.stager = job->file->team->rank;
    job->dataset->staged = true;
    return OK;
}

/* Empties the piece into the chunk's stage, if it can have one. *due says whether the chunk must
 * now be rebuilt, with whatever is left in the piece. */
static status stage_piece(bool *due, const struct job *job, struct piece *piece)
{
    struct chunk_index index = job_index(job);
    struct source source;
    TRY(job_locate(&source, job, &index, piece->coords));
    if (!source.claim.stage)
        TRY(open_stage(&source, job, piece->coords));
    *due = !source.claim.stage;
    if (*due)
        return OK;

    struct claims *claims = job->file->claims;
    struct view stage = job_chunk(job, claims_stage_bytes(claims, source.claim.stage), 0);
    struct claim_key key = job_key(job, piece->coords);
    TRY(job_move_piece(job, stage, piece, &job->work->benches[0]));
    source.claim.staged_elements += piece->elements + piece->shared_elements;
    TRY(claims_put(claims, &key, source.claim, job->mode));
    *piece = (struct piece){.coords = piece->coords};
    *due = !is_compact(job->dataset) &&
           source.claim.staged_elements >= job_capacity(job, piece->coords);
    return OK;
}

static status patch_locked(const struct job *job, struct piece *piece)
{
    bool due;
    TRY(stage_piece(&due, job, piece));
    return due ? rebuild_chunks(job, piece, 1, true) : OK;
}

status write_filtered(const struct job *job, struct piece *pieces, size_t count)
{
    size_t due_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct piece piece = pieces[i];
        uint64_t elements = piece.elements + piece.shared_elements;
        bool due = !is_compact(job->dataset) && elements >= job_capacity(job, piece.coords) &&
                   (job->exclusive || job->cutter->distinct);
        if (!due && job->exclusive) {
            TRY(stage_piece(&due, job, &piece));
        } else if (!due) {
            struct claim_key key = job_key(job, piece.coords);
            TRY(claims_lock(job->file->claims, &key, ALONE));
            TRY(claims_unlock(job->file->claims, &key, ALONE, patch_locked(job, &piece)));
        }
        if (due)
            pieces[due_count++] = piece;
    }
    return rebuild_chunks(job, pieces, due_count, false);
}

static bool is_mine(const struct claim *claim, const struct file *file)
{
    return claim->stage && claim->stager == file->team->rank;
}

status stage_store(const struct job *job, const uint64_t coords[])
{
    struct claim_key key = job_key(job, coords);
    struct claim claim;
    TRY(claims_get(&claim, job->file->claims, &key, ALONE));
    return claim.stage ? rebuild_chunks(job, &(struct piece){.coords = coords}, 1, true) : OK;
}

static status settle_dataset(struct object *object, enum claim_mode mode)
{
    struct file *file = object->file;
    CLEANUP(job_end) struct job job;
    TRY(job_begin(&job, file, true));
    TRY(job_aim(&job, object, UINT64_MAX));
    job.mode = mode;
    job.exclusive |= mode == TOGETHER;
    CLEANUP(claim_list_free) struct claim_list list = {0};
    TRY(claims_list(&list, file->claims, job.dataset->store));
    AUTO_FREE piece_list pieces = {0};
    for (size_t i = list.claims.count; i-- > 0;)
        if (is_mine(&list.claims.items[i], file))
            TRY(VECTOR_PUSH(&pieces, (struct piece){.coords = list.coords.items +
                                                              i * job.dataset->layout.rank}));
    if (job.exclusive)
        return rebuild_chunks(&job, pieces.items, pieces.count, false);
    VECTOR_EACH (piece, &pieces) {
        struct claim_key key = job_key(&job, piece->coords);
        TRY(claims_lock(file->claims, &key, ALONE));
        TRY(claims_unlock(file->claims, &key, ALONE, stage_store(&job, piece->coords)));
    }
    return OK;
}

/* Compact values stay in their stages, from where the commit takes them. */
status stages_settle(struct file *file, enum claim_mode mode)
{
    struct failure first = {0};
    file->bytes_unstaged = 0;
    for (size_t i = 0; i < file->edited.count; i++) {
        struct object *object = file->edited.items[i];
        if (!object->dataset || !object->dataset->staged || is_compact(object->dataset))
            continue;
        status settled = settle_dataset(object, mode);
        if (settled != OK)
            error_prefix("dataset %s", object_path(object));
        object->dataset->staged = !error_keep(&first, settled);
    }
    return error_restore(&first);
}

status stages_make_room(struct file *file)
{
    bool due = file->team->one_host && file->bytes_unstaged >= UNSTAGED_BYTES_MAX;
    return due ? stages_settle(file, ALONE) : OK;
}
