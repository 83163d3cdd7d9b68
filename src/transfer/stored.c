#include "transfer/stored.h"

#include "base/checked.h"
#include "base/profile.h"
#include "model/small_io.h"
#include "transfer/chunks.h"

/* A job that runs no filter, so that it serves a dataset whose filters are missing. */
static status job_begin_raw(struct job *job, struct object *object, bool writing)
{
    TRY(job_begin(job, object->file, writing));
    TRY(job_measure(job, object));
    TRY(small_io_stop_waiting(object->file));
    TRY(small_io_settle(object->file));
    REQUIRE(job->dataset->layout.kind == H5D_CHUNKED, E_ARGUMENT, "%s is not a chunked dataset",
            object_path(object));
    return OK;
}

/* Steps to the next chunk of the extent in row-major order; false after the last. */
static bool next_chunk(uint64_t coords[], const struct grid *grid)
{
    for (unsigned d = grid->rank; d-- > 0; coords[d] = 0)
        if (++coords[d] < divide_up(grid->dims[d], grid->chunk[d]))
            return true;
    return false;
}

static uint64_t least_extent(const struct dataset *dataset, unsigned d)
{
    uint64_t committed = dataset->committed_extent.dims[d];
    return dataset->shrunk >> d & 1 ? min_u64(committed, dataset->cut[d]) : committed;
}

/* The chunks in the committed part of the slowest dimension have storage already, if only that
 * dimension grew, and as far as no shrink took them. */
static uint64_t first_unallocated_row(const struct dataset *dataset, bool is_new)
{
    for (unsigned d = 1; d < dataset->extent.rank; d++)
        if (dataset->extent.dims[d] > least_extent(dataset, d))
            return 0;
    return is_new ? 0 : least_extent(dataset, 0) / dataset->layout.chunk_dims[0];
}

/* Storage that was asked for early is claimed at the commit, or when someone looks for it. By then
 * most of it has been written, which spares writing the fill value first. */
static status allocate_early(struct object *object, const struct dataset *dataset)
{
    struct file *file = object->file;
    if (dataset->fill.alloc_time != H5D_ALLOC_TIME_EARLY || !file->writable ||
        !(object_is_new(object) || dataset->resized) || extent_count(&dataset->extent) == 0 ||
        (dataset->layout.kind != H5D_CONTIGUOUS && dataset->layout.kind != H5D_CHUNKED))
        return OK;
    CLEANUP(job_end) struct job job;
    TRY(job_begin(&job, file, true));
    TRY(job_aim(&job, object, 0));
    TRY(small_io_settle(file));
    job.mode = file_claim_mode(file);
    if (dataset->layout.kind == H5D_CONTIGUOUS)
        return contiguous_locate(&job);
    const struct grid *grid = &job.cutter->grid;
    uint64_t coords[MAX_RANK] = {first_unallocated_row(dataset, object_is_new(object))};
    for (bool more = coords[0] * grid->chunk[0] < grid->dims[0]; more;) {
        TRY(chunk_allocate(&job, coords));
        more = next_chunk(coords, grid);
    }
    return OK;
}

/* Whether a resize cut the chunk, or moved it on or off an unfiltered edge. */
static status needs_refit(bool *out, const struct job *job, const uint64_t coords[])
{
    const struct dataset *dataset = job->dataset;
    const struct layout *layout = &dataset->layout;
    enum chunk_position position = chunk_position(layout, &dataset->extent, coords, UINT32_MAX);
    *out = position == CHUNK_CUT &&
           chunk_position(layout, &dataset->extent, coords, dataset->shrunk) == CHUNK_CUT;
    if (*out || position == CHUNK_OUTSIDE || !layout->unfiltered_edges)
        return OK;
    struct chunk_index index = job_index(job);
    struct source source;
    TRY(job_locate(&source, job, &index, coords));
    *out = (source.place.mask == MASK_UNFILTERED_EDGE) !=
           chunk_skips_filters(dataset, &dataset->extent, coords);
    return OK;
}

static status refit_chunks(struct object *object)
{
    CLEANUP(job_end) struct job job;
    TRY(job_begin(&job, object->file, true));
    TRY(job_measure(&job, object));
    TRY(small_io_settle(object->file));
    job.mode = file_claim_mode(object->file);
    job.exclusive = job.trimming = true;
    CLEANUP(chunk_list_free) struct chunk_list chunks = {0};
    TRY(dataset_chunks(&chunks, job.dataset));
    AUTO_FREE piece_list pieces = {0};
    for (size_t i = 0; i < chunks.places.count; i++) {
        struct piece piece = {.coords = chunks.coords.items + i * job.dataset->layout.rank};
        bool needed;
        TRY(needs_refit(&needed, &job, piece.coords));
        if (needed)
            TRY(VECTOR_PUSH(&pieces, piece));
    }
    if (pieces.count == 0) /* The filters may be missing. */
        return OK;
    TRY(job_aim(&job, object, UINT64_MAX));
    return rebuild_chunks(&job, pieces.items, pieces.count, false);
}

bool stored_chunks_lag(const struct dataset *dataset)
{
    return dataset->layout.kind == H5D_CHUNKED &&
           (dataset->shrunk || (dataset->resized && dataset->layout.unfiltered_edges));
}

/* In a team that waits for the commit, since the ranks may not agree on the extent. */
static bool refits_when_seen(const struct dataset *dataset)
{
    return dataset->file->team->size == 1 && stored_chunks_lag(dataset);
}

status storage_fit(struct object *object)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    if (stored_chunks_lag(dataset))
        TRY(refit_chunks(object));
    TRY(allocate_early(object, dataset));
    return fill_unshare(object);
}

static status list_chunks(struct dataset *dataset)
{
    CLEANUP(chunk_list_free) struct chunk_list all = {0};
    TRY(dataset_chunks(&all, dataset));
    unsigned rank = dataset->layout.rank;
    for (size_t i = 0; i < all.places.count; i++) {
        const uint64_t *coords = all.coords.items + i * rank;
        if (chunk_position(&dataset->layout, &dataset->extent, coords, UINT32_MAX) != CHUNK_OUTSIDE)
            TRY(chunk_list_add(&dataset->listed, all.places.items[i], coords, rank));
    }
    return OK;
}

status stored_chunks(const struct chunk_list **out, struct object *object)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    REQUIRE(dataset->layout.kind == H5D_CHUNKED, E_ARGUMENT, "%s is not a chunked dataset",
            object_path(object));
    struct file *file = object->file;
    *out = &dataset->listed;
    TRY(small_io_stop_waiting(file));
    uint64_t state = 1 + (file->claims ? claims_changes(file->claims) : 0);
    if (dataset->listed_state == state)
        return OK;
    bool refits = dataset->listed_state == 0 && refits_when_seen(dataset);
    dataset->listed_state = 0;
    chunk_list_free(&dataset->listed);
    TRY(allocate_early(object, dataset));
    if (dataset->staged)
        TRY(stages_settle(file, ALONE));
    if (refits)
        TRY(refit_chunks(object));
    state = 1 + (file->claims ? claims_changes(file->claims) : 0);
    TRY(list_chunks(dataset));
    dataset->listed_state = state;
    return OK;
}

static status locate_contiguous(uint64_t *address, struct object *object)
{
    TRY(small_io_stop_waiting(object->file));
    TRY(allocate_early(object, object->dataset));
    CLEANUP(job_end) struct job job;
    TRY(job_begin(&job, object->file, false));
    TRY(job_measure(&job, object));
    TRY(contiguous_locate(&job));
    *address = job.address;
    return OK;
}

status transfer_storage(struct storage_facts *out, struct object *object)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    *out = (struct storage_facts){.address = ADDR_UNDEF};
    bool external = dataset->external.count > 0;
    if (dataset->layout.kind == H5D_CONTIGUOUS && !external)
        TRY(locate_contiguous(&out->address, object));
    if (dataset->layout.kind == H5D_COMPACT || external || out->address != ADDR_UNDEF)
        out->size = dataset_unit_size(dataset);
    if (dataset->layout.kind != H5D_CHUNKED)
        return OK;
    const struct chunk_list *list;
    TRY(stored_chunks(&list, object));
    out->chunks = list->places.count;
    VECTOR_EACH (place, &list->places)
        out->size += place->size;
    return OK;
}

static status read_locked(struct chunk_place *out, void *bytes, size_t capacity, struct job *job,
                          const uint64_t coords[])
{
    struct chunk_index index = job_index(job);
    struct source source;
    TRY(job_locate(&source, job, &index, coords));
    if (source.claim.stage) {
        job->writing = true;
        TRY(job_aim(job, job->object, 0));
        TRY(stage_store(job, coords));
        TRY(job_locate(&source, job, &index, coords));
    }
    *out = source.place;
    if (chunk_skips_filters(job->dataset, &job->dataset->extent, coords))
        out->mask = 0;
    bool wanted = bytes && out->address != ADDR_UNDEF && out->size <= capacity;
    PROFILE_COUNT(COUNT_READ, wanted ? job->chunk_size : 0);
    PROFILE_COUNT(COUNT_FETCHED, wanted ? out->size : 0);
    return wanted ? storage_read(job->storage, out->address, bytes, out->size) : OK;
}

status stored_chunk_read(struct chunk_place *out, void *bytes, size_t capacity,
                         struct object *object, const uint64_t coords[])
{
    const struct chunk_list *list;
    CLEANUP(job_end) struct job job;
    TRY(job_begin_raw(&job, object, false));
    if ((job.dataset->fill.alloc_time == H5D_ALLOC_TIME_EARLY || refits_when_seen(job.dataset)) &&
        !job.dataset->listed_state && object->edited)
        TRY(stored_chunks(&list, object));
    struct claims *claims = object->file->claims;
    if (!claims)
        return read_locked(out, bytes, capacity, &job, coords);
    struct claim_key key = job_key(&job, coords);
    TRY(claims_lock(claims, &key, ALONE));
    return claims_unlock(claims, &key, ALONE, read_locked(out, bytes, capacity, &job, coords));
}

status stored_chunk_write(struct object *object, const uint64_t coords[], struct bytes bytes,
                          uint32_t mask)
{
    CLEANUP(job_end) struct job job;
    TRY(job_begin_raw(&job, object, true));
    struct dataset *dataset = job.dataset;
    bool raw = chunk_skips_filters(dataset, &dataset->extent, coords);
    REQUIRE(bytes.size > 0 && bytes.size <= UINT32_MAX, E_ARGUMENT,
            "a stored chunk has from 1 byte to 4 GiB");
    REQUIRE(!(dataset->pipeline.count == 0 || raw) || bytes.size == job.chunk_size, E_ARGUMENT,
            "an unfiltered chunk has %zu bytes, not %zu", job.chunk_size, bytes.size);
    REQUIRE(dataset->layout.index == H5D_CHUNK_IDX_BTREE ||
                bytes.size <= max_u64(UINT16_MAX, (uint64_t)job.chunk_size << 7),
            E_LIMIT, "the chunk index cannot record a chunk that grew to %zu bytes", bytes.size);
    TRY(object_edit(object));
    object->wrote = true;
    PROFILE_COUNT(COUNT_WRITTEN, job.chunk_size);
    for (unsigned d = 0; d < dataset->layout.rank; d++) {
        uint64_t end = (coords[d] + 1) * dataset->layout.chunk_dims[d];
        dataset->reach[d] = max_u64(dataset->reach[d], min_u64(end, dataset->extent.dims[d]));
    }
    status stored = store_encoded(&job, coords, bytes,
                                  raw                            ? MASK_UNFILTERED_EDGE
                                  : dataset->pipeline.count == 0 ? 0
                                                                 : mask);
    if (stored == OK && object->file->team->size > 1)
        stored = resize_note_lone_write(dataset);
    file_note_failure(object->file, stored);
    return stored;
}
