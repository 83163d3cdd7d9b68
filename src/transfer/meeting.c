#include "transfer/meeting.h"

#include "transfer/collective.h"
#include "transfer/flush.h"
#include "transfer/open.h"

/* In rising order of urgency: a rank that waits to flush or close serves transfers meanwhile. */
enum purpose { TO_LEAVE, TO_OPEN, TO_GATHER, TO_LINGER, TO_CLOSE, TO_FLUSH, TO_READ, TO_WRITE };

enum word {
    CHOICE,   /* The purpose, then the file, the oldest first. */
    FOLLOWED, /* The choice again, from a rank whose call has more transfers. */
    UNPUBLISHED,
    SYNC,
    FAILED,
    READ_NEEDS,
    WRITE_NEEDS = READ_NEEDS + READ_NEED_COUNT,
    WORDS = WRITE_NEEDS + NEED_COUNT,
};

struct visit {
    enum purpose purpose;
    struct file *file;
    struct failure failure; /* Of this rank's own checks. */
    struct job *job;
    const struct open_request *request;
    struct file **opened;
    bool sync;
    bool followed; /* By another transfer: at first of this rank, afterwards of any. */
};

static uint64_t choice_of(const struct visit *visit)
{
    return (uint64_t)visit->purpose << 32 | (visit->file ? UINT32_MAX - visit->file->number : 0);
}

/* A file stays open on every rank until all have closed it. */
static struct file *file_of(const struct team *team, uint64_t choice)
{
    struct file *file = file_first();
    while (file && (file->team != team || file->number != UINT32_MAX - (uint32_t)choice))
        file = file->next;
    return file;
}

static status serve_transfer(struct visit *visit, struct file *file, const uint64_t words[],
                             bool mine)
{
    bool writing = words[CHOICE] >> 32 == TO_WRITE;
    const uint64_t *needs = &words[writing ? WRITE_NEEDS : READ_NEEDS];
    if (mine && visit->job)
        return collective_run(visit->job, needs, words[FAILED], error_restore(&visit->failure));

    CLEANUP(job_end) struct job empty;
    status served = collective_serve(&empty, file, writing, needs, words[FAILED]);
    /* The ranks that came for it have the failure. If data may be missing, all must hear. */
    if (served != OK && empty.started)
        file_note_failure(file, served);
    return mine && writing ? served : OK;
}

static status serve_open(struct team *team, struct visit *visit, bool mine)
{
    status ready = mine ? error_restore(&visit->failure)
                        : FAIL(E_ARGUMENT, "it is in MPI_Finalize while others open a file");
    status agreed = team_agree(team, ready);
    if (!mine)
        return OK;
    TRY(agreed);
    return open_together(visit->opened, visit->request);
}

static status serve_commit(struct visit *visit, struct file *file, const uint64_t words[],
                           bool mine)
{
    bool closing = words[CHOICE] >> 32 == TO_CLOSE;
    file->released |= mine && closing;
    bool released = file->released;
    status committed = flush_together(file, !closing && words[SYNC]);
    if (mine)
        return committed;
    /* This rank is waiting for something else, and reports it when it next flushes or closes. */
    if (!released)
        (void)error_keep(&file->deferred, committed);
    else if (visit->purpose == TO_LINGER)
        (void)error_keep(&visit->failure, committed);
    return OK;
}

static status serve(struct team *team, struct visit *visit, const uint64_t words[], bool mine)
{
    enum purpose purpose = (enum purpose)(words[CHOICE] >> 32);
    if (words[UNPUBLISHED])
        TRY(claims_publish(team));
    if (purpose == TO_LEAVE || purpose == TO_LINGER)
        return OK;
    if (purpose == TO_GATHER)
        return team_agree(team, mine ? OK : FAIL(E_ARGUMENT, "it is in another collective call"));
    if (purpose == TO_OPEN)
        return serve_open(team, visit, mine);
    struct file *file = file_of(team, words[CHOICE]);
    REQUIRE(file, E_MPI, "other ranks are using a file that this rank does not have open");
    if (purpose == TO_READ || purpose == TO_WRITE)
        return serve_transfer(visit, file, words, mine);
    return serve_commit(visit, file, words, mine);
}

/* Whether this rank has closed all its files, but other ranks have not. */
static bool awaits_only_others(const struct team *team)
{
    bool any = false;
    for (const struct file *file = file_first(); file; file = file->next) {
        if (file->team == team && !file->released)
            return false;
        any |= file->team == team;
    }
    return any;
}

static status attend(struct team *team, struct visit *visit)
{
    REQUIRE(!team->finished, E_MPI, "MPI_Finalize has already been called");
    for (;;) {
        uint64_t words[WORDS] = {[CHOICE] = choice_of(visit),
                                 [FOLLOWED] = visit->followed ? choice_of(visit) : 0,
                                 [UNPUBLISHED] = claims_unpublished(team),
                                 [SYNC] = visit->sync,
                                 [FAILED] =
                                     visit->purpose == TO_WRITE && visit->failure.code != OK};
        struct job *job = visit->failure.code == OK ? visit->job : NULL;
        if (job)
            collective_needs(&words[job->writing ? WRITE_NEEDS : READ_NEEDS], job);
        courier_offer(&words[WRITE_NEEDS + NEED_COURIER], team, job && job->writing ? job : NULL);
        TRY(team_max(team, words, WORDS));
        bool mine = words[CHOICE] == choice_of(visit);
        if (mine)
            visit->followed = words[FOLLOWED] == words[CHOICE];
        TRY(serve(team, visit, words, mine));
        error_clear();
        if (mine || (visit->purpose == TO_LINGER && !awaits_only_others(team)))
            return OK;
    }
}

static void visit_begin(struct visit *visit, enum purpose purpose, struct file *file, status ready)
{
    /* Field by field, to leave the failure's text untouched. */
    visit->purpose = purpose;
    visit->file = file;
    visit->job = NULL;
    visit->sync = visit->followed = false;
    visit->failure.code = OK;
    (void)error_keep(&visit->failure, ready);
}

status meeting_transfer(struct job *job, bool followed, status ready)
{
    enum purpose purpose = job->writing ? TO_WRITE : TO_READ;
    struct visit visit;
    visit_begin(&visit, purpose, job->file, ready);
    visit.job = job;
    visit.followed = followed;
    status result = attend(job->file->team, &visit);
    if (followed || !visit.followed)
        return result;
    struct failure first = {0};
    (void)error_keep(&first, result);
    while (visit.followed) {
        visit_begin(&visit, purpose, job->file, OK);
        (void)error_keep(&first, attend(job->file->team, &visit));
    }
    return error_restore(&first);
}

status meeting_open(struct file **out, const struct open_request *request, status ready)
{
    struct visit visit;
    visit_begin(&visit, TO_OPEN, NULL, ready);
    visit.request = request;
    visit.opened = out;
    return attend(request->team, &visit);
}

status meeting_gather(struct team *team)
{
    struct visit visit;
    visit_begin(&visit, TO_GATHER, NULL, OK);
    return attend(team, &visit);
}

status meeting_flush(struct file *file, bool sync)
{
    struct visit visit;
    visit_begin(&visit, TO_FLUSH, file, OK);
    visit.sync = sync;
    return attend(file->team, &visit);
}

status meeting_close(struct file *file)
{
    struct visit visit;
    struct team *team = file->team;
    visit_begin(&visit, TO_CLOSE, file, OK);
    status closed = attend(team, &visit);
    if (!file->closed || !awaits_only_others(team))
        return closed;
    /* The others close their files in another order, and have one to go. */
    visit_begin(&visit, TO_LINGER, NULL, closed);
    TRY(attend(team, &visit));
    return error_restore(&visit.failure);
}

status meeting_leave(struct team *team)
{
    struct visit visit;
    visit_begin(&visit, TO_LEAVE, NULL, OK);
    return attend(team, &visit);
}
