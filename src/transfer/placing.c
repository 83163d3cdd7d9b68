/* Finding where unfiltered data is to lie, and claiming and filling new storage for it. */
#include "base/checked.h"
#include "team/ballot.h"
#include "transfer/chunks.h"

enum { FILL_BYTES = MIB, LOOKUPS_PER_TRIM = 1024 };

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

static status claim_locked(uint64_t *address, const struct job *job, const struct claim_key *key,
                           bool covered)
{
    struct claim claim;
    TRY(claims_get(&claim, job->file->claims, key, file_claim_mode(job->file)));
    if (claim.address == ADDR_UNDEF) {
        bool zeroed;
        claim.size = dataset_unit_size(job->dataset);
        TRY(file_allocate(&claim.address, &zeroed, job->file, claim.size));
        TRY(initialise(job, (struct stretch){claim.address, claim.size}, zeroed, covered));
        TRY(claims_put(job->file->claims, key, claim, file_claim_mode(job->file)));
    }
    *address = claim.address;
    return OK;
}

/* The first rank to ask allocates; the others find what it claimed. */
static status claim_alone(uint64_t *address, const struct job *job, const uint64_t coords[],
                          bool covered)
{
    struct claim_key key = job_key(job, coords);
    TRY(claims_lock(job->file->claims, &key, file_claim_mode(job->file)));
    return claims_unlock(job->file->claims, &key, file_claim_mode(job->file),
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

status pieces_place(uint64_t addresses[], const struct job *job, const struct piece *pieces,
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
