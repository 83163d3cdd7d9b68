#include "transfer/flush.h"

#include "base/checked.h"
#include "model/commit.h"
#include "model/free_share.h"
#include "model/garbage.h"
#include "model/heap.h"
#include "model/small_io.h"
#include "report/report.h"
#include "storage/mpiio.h"
#include "transfer/chunk_cache.h"
#include "transfer/chunks.h"

/* At the close, rank zero lists this much free space for the next writer. */
enum { WORTH_KEEPING = 64 * KIB };

/* What the ranks tell each other once their data is in the file. */
enum word {
    EDITS_LOW,
    NOT_EDITS_LOW,
    EDITS_HIGH,
    NOT_EDITS_HIGH,
    CHANGED,
    REMOVALS,
    STILL_OPEN,
    FAILED,
    UNSTORED,
    BROKEN,
    SYNC,
    DURABLE,
    SPARE_SPACE,
    GARBAGE,
    WORDS
};

static status summarise(uint64_t words[WORDS], struct file *file)
{
    struct digest digest = {0};
    if (file->team->size > 1)
        TRY(commit_digest(&digest, file));
    words[EDITS_LOW] = digest.low;
    words[NOT_EDITS_LOW] = ~digest.low;
    words[EDITS_HIGH] = digest.high;
    words[NOT_EDITS_HIGH] = ~digest.high;
    words[REMOVALS] = file->removals || file->orphans.count > 0;
    words[CHANGED] = words[REMOVALS] || file->edited.count > 0 || claims_any(file->claims) ||
                     claims_end(file->claims) != file->medium.end;
    return OK;
}

/* A chunk that cannot be decoded is reported, but does not hold back the rest of the file. */
static status fit_dataset(struct commit *commit, struct object *object)
{
    status fitted = storage_fit(object);
    if (fitted != OK)
        error_prefix("dataset %s", object_path(object));
    if (fitted != E_FILTER && fitted != E_CORRUPT)
        return fitted;
    (void)error_keep(&commit->conflict, fitted);
    error_clear();
    return OK;
}

static status write_view(struct commit *commit)
{
    struct file *file = commit->file;
    file->medium.end = claims_end(file->claims);
    TRY(commit_merge(commit));
    TRY(commit_find_written(commit));
    TRY(commit_sweep(commit));
    for (size_t i = 0; i < file->edited.count; i++) {
        struct object *object = file->edited.items[i];
        if (object->kind == OBJECT_DATASET && !object->fate.doomed)
            TRY(fit_dataset(commit, object));
    }
    TRY(commit_write(commit));
    return storage_publish(file->medium.storage);
}

static status lead(bool *excess, struct commit *commit)
{
    struct file *file = commit->file;
    file->committing = true;
    status written = write_view(commit);
    file->committing = false;
    if (written != OK)
        medium_abandon(&file->medium);
    TRY(written);
    *excess = commit->shortened;
    return OK;
}

/* A failure here leaves the ranks' views unusable. Conflicts go to *first. */
static status commit_changes(struct failure *first, struct file *file,
                             const uint64_t summary[WORDS])
{
    struct team *team = file->team;
    CLEANUP(commit_free) struct commit commit = {.file = file, .closing = !summary[STILL_OPEN]};
    commit.differ = summary[EDITS_LOW] != ~summary[NOT_EDITS_LOW] ||
                    summary[EDITS_HIGH] != ~summary[NOT_EDITS_HIGH];
    if (team->size > 1 && (commit.differ || summary[REMOVALS]))
        TRY(ballot_collect(&commit.ballot, team, commit_cast(&commit, summary[REMOVALS])));
    bool excess = false;
    if (commit.closing && team->rank != 0)
        objects_drop_all(file); /* It has nothing else to do meanwhile. */
    TRY(team_agree(team, team->rank == 0 ? lead(&excess, &commit) : OK));

    enum { END, EXCESS, CONFLICT, SHARE, RESULT_WORDS };
    uint64_t result[RESULT_WORDS] = {[END] = team->rank == 0 ? file->medium.end : 0,
                                     [EXCESS] = excess,
                                     [CONFLICT] = commit.conflict.code != OK,
                                     [SHARE] = free_share_due(file)};
    TRY(team_max(team, result, RESULT_WORDS));
    file->medium.end = result[END];
    if (result[CONFLICT])
        (void)error_keep(first, team_agree(team, error_restore(&commit.conflict)));
    if (result[EXCESS])
        TRY(team_agree(team, file_cut_to_end(file)));
    if (commit.closing)
        return OK;
    TRY(team_broadcast(team, &commit.outcome));
    TRY(team_agree(team, commit_adopt(&commit)));
    return result[SHARE] ? free_share(file, false) : OK;
}

/* A commit syncs rank zero's handle, which on one host covers every rank's data. */
static status sync_data(struct file *file, bool commit_follows)
{
    struct storage *storage = file->medium.storage;
    struct failure first = {0};
    if (storage_is_collective(storage))
        (void)error_keep(&first, mpiio_sync_together(storage));
    if (error_keep(&first, file_make_durable(file)) && file->team->rank == 0 && !commit_follows)
        (void)error_keep(&first, storage_sync(storage));
    return team_agree(file->team, error_restore(&first));
}

static status commit_if_changed(struct failure *first, struct file *file,
                                const uint64_t summary[WORDS])
{
    if (summary[SYNC] || (summary[DURABLE] && summary[CHANGED]))
        TRY(sync_data(file, summary[CHANGED]));
    if (summary[GARBAGE] && !summary[FAILED] && file->team->size > 1)
        TRY(garbage_gather(file));
    if (summary[SPARE_SPACE] && !summary[STILL_OPEN])
        TRY(free_share(file, true));
    return summary[CHANGED] ? commit_changes(first, file, summary) : OK;
}

/* Writes that have succeeded must all be in the commit. While any cannot be stored, there is none,
 * and the next flush tries again. */
static void finish_writes(uint64_t words[WORDS], struct file *file)
{
    if (file->writable && file->broken.code == OK) {
        words[UNSTORED] = !error_keep(&file->unreported, stages_settle(file, TOGETHER));
        if (error_keep(&file->broken, small_io_settle(file)) &&
            error_keep(&file->broken, heap_seal(file, file->team->size == 1)))
            (void)error_keep(&file->broken, summarise(words, file));
    }
    words[SPARE_SPACE] = file->team->rank > 0 && file->medium.free.total >= WORTH_KEEPING;
    words[GARBAGE] = garbage_is_pending(file);
    words[STILL_OPEN] = !file->released;
    words[FAILED] = file->unreported.code != OK;
    words[BROKEN] = file->broken.code != OK;
}

status flush_together(struct file *file, bool sync)
{
    PHASE(PHASE_METADATA);
    PROFILE_COUNT(COUNT_FLUSHES, 1);
    struct team *team = file->team;
    struct failure first = {0};
    uint64_t words[WORDS] = {0};
    finish_writes(words, file);
    words[SYNC] = sync;
    words[DURABLE] = file->medium.durable;
    TRY(team_max(team, words, WORDS));
    if (words[FAILED]) {
        (void)error_keep(&first, team_agree(team, error_restore(&file->unreported)));
        file->unreported.code = OK;
        garbage_forget(file); /* The old values may be all that there is. */
    }
    if (words[BROKEN])
        (void)error_keep(&file->broken, team_agree(team, error_restore(&file->broken)));
    else if (!words[UNSTORED])
        (void)error_keep(&file->broken, commit_if_changed(&first, file, words));

    if (file->broken.code != OK)
        first = file->broken;
    if (!words[STILL_OPEN]) {
        chunk_cache_drop(file);
        struct usage *usage = TAKE(file->usage);
        (void)error_keep(&first, team_agree(team, file_dispose(file)));
        if (usage)
            report_close(usage, team);
    }
    return error_restore(&first);
}
