/* Writing unfiltered pieces where they lie, and claiming the storage for them. */
#include "base/checked.h"
#include "team/ballot.h"
#include "team/gate.h"
#include "transfer/chunks.h"

enum { QUEUE_BYTES = 512 * KIB, QUEUE_PARTS = 4096, FILL_BYTES = MIB, LOOKUPS_PER_TRIM = 1024 };

static status queue_flush(const struct job *job)
{
    part_list *parts = &job->work->parts;
    size_t count = parts->count;
    parts->count = job->work->fetched[0].size = 0;
    return storage_write_parts(job->storage, parts->items, count);
}

/* Memory that lasts until the queue is next flushed. */
static status queue_memory(uint8_t **out, const struct job *job, size_t size)
{
    struct buffer *memory = &job->work->fetched[0];
    if (memory->size > 0 && memory->size + size > min_u64(memory->capacity, QUEUE_BYTES))
        TRY(queue_flush(job));
    if (memory->size == 0) /* It must not move while parts point into it. */
        REQUIRE_MEMORY(buffer_grow(memory, max_u64(size, QUEUE_BYTES)));
    *out = buffer_extend(memory, size);
    REQUIRE_MEMORY(*out);
    return OK;
}

static status write_rows(const struct job *job, const struct piece *piece, struct spans spans,
                         uint64_t address)
{
    part_list *parts = &job->work->parts;
    uint8_t *packed;
    TRY(queue_memory(&packed, job, piece->elements * job->stored_size));
    TRY(job_move(job, job_packed(job, packed), spans));
    TRY(job_list_rows(parts, job, address, job_packed(job, packed), spans));
    for (const struct share *share = piece->shares; share; share = share->next)
        TRY(job_list_rows(parts, job, address, job_packed(job, share->packed), share->spans));
    return OK;
}

/* Queues a piece's whole footprint, with the gaps as they are in the file. */
static status write_range(const struct job *job, const struct piece *piece, uint64_t address,
                          struct footprint footprint, bool has_gaps)
{
    struct io_part part = {address + footprint.first * job->stored_size,
                           (footprint.end - footprint.first) * job->stored_size, NULL};
    uint8_t *bytes;
    TRY(queue_memory(&bytes, job, part.size));
    if (has_gaps)
        TRY(storage_read(job->storage, part.offset, bytes, part.size));
    TRY(job_move_piece(job, job_chunk(job, bytes, footprint.first), piece, &job->work->benches[0]));
    part.bytes = bytes;
    return parts_add(&job->work->parts, part);
}

static status write_piece(const struct job *job, const struct piece *piece, uint64_t address)
{
    struct footprint footprint;
    struct spans spans;
    TRY(job_footprint(&footprint, &spans, job, piece));
    if (!piece->shares && job_rows_are_long(job, spans, piece->elements))
        return job_list_rows(&job->work->parts, job, address, job_memory(job), spans);

    uint64_t range = footprint.end - footprint.first, covered;
    TRY(job_coverage(&covered, job, piece, range));
    if (covered >= range)
        return write_range(job, piece, address, footprint, false);
    if (!job_gaps_are_short(job, footprint, covered))
        return write_rows(job, piece, spans, address);
    /* The gaps may be written back only while no other rank can be writing them. */
    if (job->exclusive)
        return write_range(job, piece, address, footprint, true);
    struct gate *gate = storage_gate(job->storage);
    if (!gate_hold(gate))
        return write_rows(job, piece, spans, address);
    status written = write_range(job, piece, address, footprint, true);
    if (written == OK)
        written = queue_flush(job);
    gate_release(gate);
    return written;
}

/* Its first contents must not wait among the small writes: another rank that finds the claim may
 * write straight to the file, and they would land on top. */
static struct storage *storage_for_new(const struct job *job)
{
    return job->file->team->size > 1 ? job->file->medium.storage : job->storage;
}

static status copy_committed(const struct job *job, struct stretch stretch)
{
    size_t size = min_u64(stretch.size, FILL_BYTES);
    AUTO_FREE uint8_t *block = malloc(size);
    REQUIRE_MEMORY(block);
    for (uint64_t done = 0; done < stretch.size; done += size) {
        size = min_u64(size, stretch.size - done);
        TRY(storage_read(job->storage, job->dataset->layout.address + done, block, size));
        TRY(storage_write(storage_for_new(job), stretch.address + done, block, size));
    }
    return OK;
}

/* Makes new storage read as the fill value. Zeros will do for what is about to be overwritten. */
static status initialise(const struct job *job, struct stretch stretch, bool zeroed, bool covered)
{
    const struct layout *layout = &job->dataset->layout;
    if (layout->kind == H5D_CONTIGUOUS && layout->address != ADDR_UNDEF)
        return copy_committed(job, stretch);
    struct bytes fill = dataset_fill(job->dataset);
    if (zeroed && (covered || fill.size == 0))
        return OK;
    size_t size = min_u64(stretch.size, round_up(FILL_BYTES, job->stored_size));
    AUTO_FREE uint8_t *block = malloc(size);
    REQUIRE_MEMORY(block);
    repeat_value(block, size, fill);
    for (uint64_t done = 0; done < stretch.size; done += size)
        TRY(storage_write(storage_for_new(job), stretch.address + done, block,
                          min_u64(size, stretch.size - done)));
    return OK;
}

static enum claim_mode mode_of(const struct job *job)
{
    return job->file->committing ? TOGETHER : ALONE;
}

static status claim_locked(uint64_t *address, const struct job *job, const struct claim_key *key,
                           bool covered)
{
    struct claim claim;
    TRY(claims_get(&claim, job->file->claims, key, mode_of(job)));
    if (claim.address == ADDR_UNDEF) {
        bool zeroed;
        claim.size = dataset_unit_size(job->dataset);
        TRY(file_allocate(&claim.address, &zeroed, job->file, claim.size));
        TRY(initialise(job, (struct stretch){claim.address, claim.size}, zeroed, covered));
        TRY(claims_put(job->file->claims, key, claim, mode_of(job)));
    }
    *address = claim.address;
    return OK;
}

/* The first rank to ask allocates; the others find what it claimed. */
static status claim_alone(uint64_t *address, const struct job *job, const uint64_t coords[],
                          bool covered)
{
    struct claim_key key = job_key(job, coords);
    TRY(claims_lock(job->file->claims, &key, mode_of(job)));
    return claims_unlock(job->file->claims, &key, mode_of(job),
                         claim_locked(address, job, &key, covered));
}

static status fill_locked(const struct job *job, const uint64_t coords[])
{
    struct chunk_index index = job_index(job);
    struct source source;
    TRY(job_locate(&source, job, &index, coords));
    if (source.raw || source.place.address != ADDR_UNDEF)
        return OK;
    struct claim_key key = job_key(job, coords);
    return job->in_place ? claim_locked(&source.place.address, job, &key, false)
                         : rebuild_chunks(job, &(struct piece){.coords = coords}, 1, true);
}

status chunk_allocate(const struct job *job, const uint64_t coords[])
{
    struct claim_key key = job_key(job, coords);
    TRY(claims_lock(job->file->claims, &key, job->mode));
    return claims_unlock(job->file->claims, &key, job->mode, fill_locked(job, coords));
}

static status is_covered(bool *out, const struct job *job, const struct piece *piece)
{
    uint64_t capacity = job_capacity(job, piece->coords), covered = 0;
    if (dataset_fill(job->dataset).size > 0)
        TRY(job_coverage(&covered, job, piece, capacity));
    *out = covered >= capacity;
    return OK;
}

/* Claims all the missing chunks, which are this rank's alone, with one allocation. */
static status claim_missing(uint64_t addresses[], const struct job *job, const struct piece *pieces,
                            size_t count, uint64_t missing)
{
    struct file *file = job->file;
    uint64_t alignment = file_alignment_for(file, job->chunk_size);
    uint64_t step = round_up(job->chunk_size, alignment), next = ADDR_UNDEF;
    for (size_t i = 0; i < count; i++) {
        if (addresses[i] != ADDR_UNDEF)
            continue;
        struct claim_key key = job_key(job, pieces[i].coords);
        struct claim claim; /* It has a version if the chunk was removed. */
        TRY(claims_get(&claim, file->claims, &key, job->mode));
        claim.size = job->chunk_size;
        bool zeroed = next != ADDR_UNDEF || !file_reuse(&claim.address, file, claim.size);
        if (zeroed && next == ADDR_UNDEF)
            TRY(job_extend(&next, job, missing * step,
                           alignment * file_alignment_for_speed(file, missing * step)));
        if (zeroed) {
            claim.address = next;
            next += step;
        }
        missing--;
        bool covered;
        TRY(is_covered(&covered, job, &pieces[i]));
        TRY(initialise(job, (struct stretch){claim.address, claim.size}, zeroed, covered));
        TRY(claims_put(file->claims, &key, claim, job->mode));
        addresses[i] = claim.address;
    }
    return OK;
}

static status locate_all(uint64_t addresses[], const struct job *job, const struct piece *pieces,
                         size_t count)
{
    struct chunk_index index;
    uint64_t missing = 0;
    for (size_t i = 0; i < count; i++) {
        if (i % LOOKUPS_PER_TRIM == 0)
            index = job_index(job);
        struct source source;
        TRY(job_locate(&source, job, &index, pieces[i].coords));
        addresses[i] = source.place.address;
        if (addresses[i] == ADDR_UNDEF && !job->exclusive) {
            bool covered;
            TRY(is_covered(&covered, job, &pieces[i]));
            TRY(claim_alone(&addresses[i], job, pieces[i].coords, covered));
        }
        missing += addresses[i] == ADDR_UNDEF;
    }
    return missing > 0 ? claim_missing(addresses, job, pieces, count, missing) : OK;
}

static status write_pieces(const struct job *job, const struct piece *pieces, size_t count)
{
    struct workspace *work = job->work;
    TRY(buffer_reset(&work->steps[0], count * sizeof(uint64_t)));
    uint64_t *addresses = (void *)work->steps[0].data;
    TRY(locate_all(addresses, job, pieces, count));
    work->parts.count = 0;
    TRY(buffer_reset(&work->fetched[0], 0));
    for (size_t i = 0; i < count; i++) {
        TRY(write_piece(job, &pieces[i], addresses[i]));
        if (work->parts.count >= QUEUE_PARTS)
            TRY(queue_flush(job));
    }
    return queue_flush(job);
}

status write_in_place(const struct job *job, const struct piece *pieces, size_t count)
{
    struct storage *storage = job->file->medium.storage;
    if (job->dataset->layout.kind == H5D_CONTIGUOUS && job->dataset->external.count == 0)
        storage_expect_writes(storage, job->address + dataset_unit_size(job->dataset));
    status written = write_pieces(job, pieces, count);
    storage_expect_writes(storage, 0);
    return written;
}

static bool covers_dataset(const struct job *job)
{
    return job->cutter->distinct && job->count == extent_count(&job->dataset->extent);
}

status contiguous_locate(struct job *job)
{
    const struct dataset *dataset = job->dataset;
    uint64_t size, committed = dataset->layout.address;
    job->address = dataset->external.count > 0 ? 0 : committed;
    if (dataset->external.count > 0 || !job->file->claims ||
        (committed != ADDR_UNDEF && dataset_changes_in_place(job->object)))
        return OK;
    struct claim_key key = job_key(job, NULL);
    struct claim claim;
    TRY(claims_get(&claim, job->file->claims, &key, TOGETHER)); /* It never changes once known. */
    if (claim.version == 0 && job->writing)
        TRY(dataset_whole_size(&size, &dataset->extent, dataset->type));
    if (claim.version == 0 && !job_extends_together(job)) {
        if (job->writing)
            return claim_alone(&job->address, job, NULL, covers_dataset(job));
        TRY(claims_get(&claim, job->file->claims, &key, ALONE));
    }
    if (claim.version > 0 || job->writing)
        job->address = claim.address;
    return OK;
}

static status claim_for_all(struct job *job)
{
    struct claim claim = {.size = dataset_unit_size(job->dataset)};
    struct claim_key key = job_key(job, NULL);
    bool zeroed = !file_reuse(&claim.address, job->file, claim.size);
    if (zeroed)
        TRY(job_extend(&claim.address, job, claim.size, 1));
    TRY(initialise(job, (struct stretch){claim.address, claim.size}, zeroed, covers_dataset(job)));
    return claims_put(job->file->claims, &key, claim, TOGETHER);
}

/* The lowest rank that wants each dataset's storage claims it. */
status contiguous_claim_together(struct job *job, bool wanted)
{
    struct team *team = job->file->team;
    CLEANUP(ballot_free) struct ballot ballot = {0};
    struct bytes store = {0};
    if (wanted)
        store = (struct bytes){(const uint8_t *)&job->dataset->store, sizeof job->dataset->store};
    TRY(ballot_share(&ballot, team, wanted ? ballot_cast(&ballot, team, store, store) : OK));
    struct failure first = {0};
    VECTOR_EACH (vote, &ballot.votes)
        if (wanted && bytes_equal((*vote)->body, store) &&
            (*vote)->ranks.items->first == team->rank)
            (void)error_keep(&first, claim_for_all(job));
    (void)error_keep(&first, job_finish_extending(job));
    TRY(team_agree(team, error_restore(&first)));
    TRY(claims_publish(team));
    return wanted ? contiguous_locate(job) : OK;
}
