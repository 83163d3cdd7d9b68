/* Resizing. A shrink takes effect in the file at the commit; but if the dataset grows again before
 * that, what was cut off must go first. */
#include "base/checked.h"
#include "filter/registry.h"
#include "model/extent.h"
#include "model/small_io.h"
#include "team/wait.h"
#include "transfer/chunks.h"
#include "transfer/session.h"
#include "transfer/transfer.h"

enum { CLEARED_CHUNKS_MAX = 1 << 20 };

/* The versions of the claim that makes one rank clear for all. */
enum { CLEARING = 1, CLEARED = 2 };

/* A box of chunks. */
struct region {
    uint64_t first[MAX_RANK], end[MAX_RANK];
};

/* The chunks that reach beyond the extent in one dimension. Returns their number. */
static uint64_t region_beyond(struct region *out, const struct dataset *dataset, unsigned cut)
{
    uint64_t count = dataset->uncleared >> cut & 1;
    for (unsigned d = 0; d < dataset->layout.rank; d++) {
        uint64_t side = dataset->layout.chunk_dims[d], size = dataset->extent.dims[d];
        out->first[d] = d == cut ? size / side : 0;
        out->end[d] = divide_up(max_u64(dataset->widest[d], size), side);
        if (!checked_mul(&count, count, out->end[d] - out->first[d]))
            count = UINT64_MAX;
    }
    return count;
}

/* Other ranks may be writing the rest of the chunk where it lies. */
static status clear_in_file(const struct job *job, void *address, size_t offset, size_t size)
{
    struct buffer *fill = &job->work->fetched[0];
    TRY(buffer_reset(fill, size));
    repeat_value(fill->data, size, dataset_fill(job->dataset));
    return storage_write(job->storage, *(uint64_t *)address + offset, fill->data, size);
}

static status clear_locked(const struct job *job, const uint64_t coords[])
{
    const struct dataset *dataset = job->dataset;
    struct chunk_index index = job_index(job);
    struct source source;
    TRY(job_locate(&source, job, &index, coords));
    enum chunk_position position =
        chunk_position(&dataset->layout, &dataset->extent, coords, dataset->shrunk);
    if (!source.raw && source.place.address == ADDR_UNDEF)
        return OK;
    if (position == CHUNK_OUTSIDE)
        return chunk_remove(job, coords);
    return job->in_place ? chunk_trim(job, coords, clear_in_file, &source.place.address)
                         : rebuild_chunks(job, &(struct piece){.coords = coords}, 1, true);
}

static status clear_region(const struct job *job, const struct region *region, uint64_t count)
{
    unsigned rank = job->dataset->layout.rank;
    uint64_t coords[MAX_RANK];
    memcpy(coords, region->first, rank * sizeof *coords);
    struct claim_key key = job_key(job, coords);
    while (count-- > 0) {
        TRY(claims_lock(job->file->claims, &key, ALONE));
        TRY(claims_unlock(job->file->claims, &key, ALONE, clear_locked(job, coords)));
        for (unsigned d = rank; d-- > 0 && ++coords[d] == region->end[d];)
            coords[d] = region->first[d];
    }
    return OK;
}

static status clear_all(struct object *object)
{
    CLEANUP(job_end) struct job job;
    TRY(job_begin(&job, object->file, true));
    TRY(job_aim(&job, object, 0));
    TRY(small_io_settle(object->file));
    job.trimming = true;
    for (unsigned d = 0; d < job.dataset->layout.rank; d++) {
        struct region region;
        TRY(clear_region(&job, &region, region_beyond(&region, job.dataset, d)));
    }
    return OK;
}

/* Its version counts the clearings that any rank has begun. */
static struct claim_key clearings_key(const struct dataset *dataset)
{
    return (struct claim_key){.store = key_derive(dataset->store, "cleared", strlen("cleared"))};
}

status resize_note_lone_write(struct dataset *dataset)
{
    struct claim_key key = clearings_key(dataset);
    struct claim clearings;
    TRY(claims_get(&clearings, dataset->file->claims, &key, ALONE));
    dataset->wrote_late |= clearings.version > dataset->regrowths;
    return OK;
}

static status count_clearing_locked(struct claims *claims, const struct claim_key *key)
{
    struct claim clearings;
    TRY(claims_get(&clearings, claims, key, ALONE));
    return claims_put(claims, key, clearings, ALONE);
}

static status begin_and_clear(struct object *object)
{
    struct claims *claims = object->file->claims;
    struct claim_key key = clearings_key(object->dataset);
    TRY(claims_lock(claims, &key, ALONE));
    TRY(claims_unlock(claims, &key, ALONE, count_clearing_locked(claims, &key)));
    return clear_all(object);
}

/* What this rank wrote after the clearing cannot be told from what quicker ranks wrote since. */
static void report_late_write(const struct object *object)
{
    struct file *file = object->file;
    status conflict =
        FAIL(E_CONFLICT,
             "%s: ranks disagree about dataset %s: rank %u wrote to a part of it that "
             "other ranks had already cut off and grown again, and those values may "
             "remain; put a barrier before H5Dset_extent",
             file->path, object_path(object), file->team->rank);
    error_warn("%s", error_latest()->text);
    file_note_failure(file, conflict);
    error_clear();
}

static status take_turn_locked(struct claim *out, struct claims *claims,
                               const struct claim_key *key)
{
    TRY(claims_get(out, claims, key, ALONE));
    return out->version == 0 ? claims_put(claims, key, *out, ALONE) : OK;
}

/* Of the ranks that make the same shrink, the first clears, and the others wait for it: a second
 * clearing would wipe what the first rank has written since. */
static status clear_once(struct object *object, const struct dataset *dataset)
{
    struct file *file = object->file;
    struct claim_key key = {
        key_derive(dataset->store, &dataset->regrowths, sizeof dataset->regrowths),
        dataset->layout.rank, dataset->extent.dims};
    struct claim claim;
    TRY(claims_lock(file->claims, &key, ALONE));
    TRY(claims_unlock(file->claims, &key, ALONE, take_turn_locked(&claim, file->claims, &key)));
    if (claim.version == 0) {
        struct failure first = {0};
        (void)error_keep(&first, begin_and_clear(object));
        claim.version = CLEARING;
        (void)error_keep(&first, claims_put(file->claims, &key, claim, ALONE));
        file_note_failure(file, error_restore(&first));
        return first.code;
    }
    if (dataset->wrote_late && dataset->cut_own_writes)
        report_late_write(object);
    for (struct wait wait = {0}; claim.version < CLEARED; wait_pause_progressing(&wait, file->team))
        TRY(claims_get(&claim, file->claims, &key, ALONE));
    return OK;
}

static status prepare_regrowth(struct object *object, struct dataset *dataset)
{
    bool small = true;
    for (unsigned d = 0; d < dataset->layout.rank; d++)
        small &= region_beyond(&(struct region){{0}, {0}}, dataset, d) <= CLEARED_CHUNKS_MAX;
    /* A commit costs what is stored, not what might be, and is safe against a kill. */
    if (object->file->team->size == 1 || !small)
        return session_flush(object->file, false);
    TRY(clear_once(object, dataset));
    dataset->regrowths++;
    dataset->uncleared = 0;
    dataset->wrote_late = dataset->cut_own_writes = false;
    return OK;
}

/* The commit will rewrite the chunks that a resize cuts, and cannot refuse. */
static status check_filters(const struct dataset *dataset, const uint64_t dims[])
{
    const struct pipeline *pipeline = &dataset->pipeline;
    bool decodes = dataset->layout.unfiltered_edges, thread_safe;
    for (unsigned d = 0; d < dataset->layout.rank; d++)
        decodes |=
            dims[d] < dataset->extent.dims[d] && dims[d] % dataset->layout.chunk_dims[d] != 0;
    if (decodes || dataset->fill.alloc_time == H5D_ALLOC_TIME_EARLY)
        TRY(pipeline_prepare(&thread_safe, pipeline, true));
    for (size_t i = 0; decodes && dataset->layout.address != ADDR_UNDEF && i < pipeline->count; i++)
        REQUIRE(filter_config(pipeline->steps[i].id) != 0, E_FILTER,
                "filter %d is not available to rewrite the chunks that the new size cuts",
                pipeline->steps[i].id);
    return OK;
}

status transfer_resize(struct object *object, const uint64_t dims[])
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    TRY_IN(dataset_check_resize(dataset, dims), "dataset %s", object_path(object));
    TRY_IN(check_filters(dataset, dims), "dataset %s", object_path(object));
    if (dataset_would_regrow(dataset, dims))
        TRY(prepare_regrowth(object, dataset));
    return dataset_resize(object, dims);
}
