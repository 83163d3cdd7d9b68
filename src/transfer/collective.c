#include "transfer/collective.h"

#include "base/checked.h"
#include "transfer/chunks.h"
#include "transfer/exchange.h"

/* On one host, ranks can work alone through shared claims. Choosing owners pays only for many
 * bytes in chunks, or for many short rows. */
enum { MANY_BYTES = 128 * KIB, MANY_ROWS = 16, SHORT_ROW = 32 * KIB, FEW_SIEVING_RANKS = 2 };

static bool is_contiguous(const struct job *job)
{
    return job->count > 0 && job->dataset->layout.kind == H5D_CONTIGUOUS;
}

static bool wants_owners(const struct job *job)
{
    const struct team *team = job->file->team;
    uint64_t bytes = job->count * job->stored_size, rows = job->cutter->file_rows;
    bool fine = rows > MANY_ROWS && bytes / rows < SHORT_ROW;
    if (job->writing)
        return is_contiguous(job)
                   ? fine
                   : !team->one_host || bytes >= MANY_BYTES || (fine && job->in_place);
    if (bytes < MANY_BYTES)
        return false;
    /* Without owners, every rank reads the gaps between its rows, which are the others' rows. */
    return !job->in_place || (fine && (!team->one_host || team->size > FEW_SIEVING_RANKS));
}

void collective_needs(uint64_t needs[], struct job *job)
{
    if (job->count == 0)
        return;
    needs[NEED_OWNERS] = wants_owners(job);
    if (job->writing && is_contiguous(job) && !job->file->team->one_host) {
        job->mode = TOGETHER;
        needs[NEED_STORAGE] = contiguous_locate(job) != OK || job->address == ADDR_UNDEF;
    }
}

static status move(struct job *job, const uint64_t needs[])
{
    status ready = is_contiguous(job) ? contiguous_locate(job) : OK;
    if (needs[NEED_STORAGE]) {
        TRY(team_agree(job->file->team, ready));
        TRY(team_agree(
            job->file->team,
            contiguous_claim_together(job, is_contiguous(job) && job->address == ADDR_UNDEF)));
    }
    if (needs[NEED_OWNERS])
        return job_run_together(job, ready);
    TRY(ready);
    return job->count > 0 ? job_run_alone(job) : OK;
}

/* As team_agree. The caller will name its own dataset, so ranks that came for others are told
 * which one failed. */
static status agree_on_failure(const struct job *job, struct failure *own)
{
    struct team *team = job->file->team;
    uint64_t mine = job->object ? job->object->key.low : 0;
    uint64_t words[] = {mine, job->object ? ~mine : 0};
    TRY(team_max(team, words, COUNT_OF(words)));
    status failed = error_restore(own);
    if (failed != OK && job->object && words[0] != ~words[1])
        error_prefix("dataset %s", object_path(job->object));
    status agreed = team_agree(team, failed);
    return failed != OK ? error_restore(own) : agreed;
}

/* When a write returns, all of its data is readable on every rank. */
static status finish(const struct job *job, status moved)
{
    struct team *team = job->file->team;
    struct failure failure;
    failure.code = OK;
    enum { FAILED, UNPUBLISHED, WORDS };
    uint64_t words[WORDS] = {
        [FAILED] = !error_keep(&failure, moved), [UNPUBLISHED] = claims_unpublished(team)};
    TRY(team_max(team, words, WORDS));
    if (words[UNPUBLISHED])
        TRY(claims_publish(team));
    return words[FAILED] ? agree_on_failure(job, &failure) : OK;
}

static status write_by_courier(struct job *job)
{
    bool delivers = job->file->team->rank == 0 && job->count > 0;
    TRY(finish(job, delivers ? courier_deliver(job) : OK));
    courier_return(job);
    return OK;
}

status collective_run(struct job *job, const uint64_t needs[], bool doubtful, status ready)
{
    struct team *team = job->file->team;
    if (job->writing && doubtful)
        TRY(team_agree(team, ready));
    /* A reader with bad arguments fails alone: the others do not depend on it. */
    struct failure refusal;
    refusal.code = OK;
    if (!error_keep(&refusal, ready) && job->work) {
        cutter_end(job->cutter);
        job->count = 0;
    }
    if (needs[NEED_OWNERS])
        TRY(team_agree(team, job->work ? OK : FAIL(E_MEMORY, "out of memory")));

    job->mode = team->one_host ? ALONE : TOGETHER;
    job->started = job->writing;
    if (job->writing && courier_is_agreed(&needs[NEED_COURIER]))
        return write_by_courier(job);
    status moved = move(job, needs);
    if (job->writing || needs[NEED_OWNERS]) {
        moved = finish(job, moved);
    } else if (job->file->writable) { /* No rank may change what another is still reading. */
        struct failure own = {0};
        (void)error_keep(&own, moved);
        TRY(finish(job, OK));
        moved = error_restore(&own);
    }
    return refusal.code != OK ? error_restore(&refusal) : moved;
}

status collective_serve(struct job *job, struct file *file, bool writing, const uint64_t needs[],
                        bool doubtful)
{
    if (job_begin(job, file, writing) != OK)
        error_clear(); /* Without a workspace it can still attend, and says so if it needs one. */
    return collective_run(job, needs, doubtful, OK);
}
