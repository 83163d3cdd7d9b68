#include "team/roll_call.h"

#include "team/ballot.h"
#include "team/link.h"
#include "team/wait.h"

enum { CLERKS = 8 };

/* A note is the number of the step that its sender waits in. A failure anywhere here only makes
 * the report poorer, and shows again in the next real call. */
struct roll_call {
    uint64_t notes[CLERKS];
    MPI_Request sends[CLERKS];
    uint64_t *heard; /* For a clerk: each rank's latest note. */
};

static unsigned clerk_count(const struct team *team)
{
    return team->size < CLERKS ? team->size : CLERKS;
}

static unsigned clerk_rank(const struct team *team, unsigned clerk)
{
    return (unsigned)((uint64_t)clerk * (team->size - 1) / (clerk_count(team) - 1));
}

static struct roll_call *roll_call_of(struct team *team)
{
    struct roll_call **roll = &team->link->roll_call;
    if (*roll || !(*roll = calloc(1, sizeof **roll)))
        return *roll;
    for (unsigned clerk = 0; clerk < CLERKS; clerk++)
        (*roll)->sends[clerk] = MPI_REQUEST_NULL;
    return *roll;
}

static status take_notes(struct team *team, struct roll_call *roll)
{
    for (;;) {
        int arrived;
        uint64_t note;
        MPI_Message message;
        MPI_Status about;
        TRY_MPI(MPI_Improbe, MPI_ANY_SOURCE, TAG_ROLL_CALL, team->link->comm, &arrived, &message,
                &about);
        if (!arrived)
            return OK;
        TRY_MPI(MPI_Mrecv, &note, 1, MPI_UINT64_T, &message, MPI_STATUS_IGNORE);
        if (roll && !roll->heard)
            roll->heard = calloc(team->size, sizeof *roll->heard);
        if (roll && roll->heard)
            roll->heard[about.MPI_SOURCE] = note;
    }
}

/* A send ends only when its clerk has taken it, which shows that the clerk is waiting too. */
static status send_notes(struct team *team, struct roll_call *roll)
{
    for (unsigned clerk = 0; clerk < clerk_count(team); clerk++) {
        int done;
        TRY_MPI(MPI_Test, &roll->sends[clerk], &done, MPI_STATUS_IGNORE);
        if (!done || roll->notes[clerk] == team->link->steps)
            continue;
        roll->notes[clerk] = team->link->steps;
        TRY_MPI(MPI_Issend, &roll->notes[clerk], 1, MPI_UINT64_T, (int)clerk_rank(team, clerk),
                TAG_ROLL_CALL, team->link->comm, &roll->sends[clerk]);
    }
    return OK;
}

void roll_call_answer(struct team *team)
{
    struct failure earlier = *error_latest();
    struct roll_call *roll = roll_call_of(team);
    if (roll && (send_notes(team, roll) != OK || take_notes(team, roll) != OK)) {
        error_clear();
        (void)error_restore(&earlier);
    }
}

static bool list_missing(struct buffer *text, const struct team *team, const uint64_t heard[])
{
    AUTO_FREE rank_set missing = {0};
    for (uint32_t rank = 0; rank < team->size; rank++) {
        if (heard[rank] == team->link->steps)
            continue;
        if (missing.count > 0 && missing.items[missing.count - 1].last + 1 == rank)
            missing.items[missing.count - 1].last = rank;
        else if (VECTOR_PUSH(&missing, (struct rank_range){rank, rank}) != OK)
            return true;
    }
    if (missing.count > 0)
        buffer_print(text, "%s", ranks_text(&missing).text);
    return true;
}

bool roll_call_describe_missing(struct buffer *text, const struct team *team)
{
    const struct roll_call *roll = team->link->roll_call;
    for (unsigned clerk = 0; roll && clerk < clerk_count(team); clerk++) {
        if (clerk_rank(team, clerk) == team->rank)
            return !roll->heard || list_missing(text, team, roll->heard);
        if (roll->notes[clerk] == team->link->steps && roll->sends[clerk] == MPI_REQUEST_NULL)
            return false;
    }
    return true;
}

status roll_call_end(struct team *team)
{
    AUTO_FREE struct roll_call *roll = TAKE(team->link->roll_call);
    if (roll)
        free(TAKE(roll->heard));
    MPI_Request barrier = MPI_REQUEST_NULL;
    int sent = !roll;
    for (struct wait wait = {.unwatched = true};; wait_pause(&wait, team)) {
        int done = false;
        TRY(take_notes(team, NULL));
        if (!sent)
            TRY_MPI(MPI_Testall, CLERKS, roll->sends, &sent, (MPI_Status[CLERKS]){0});
        else if (barrier == MPI_REQUEST_NULL)
            TRY_MPI(MPI_Ibarrier, team->link->comm, &barrier);
        else
            TRY_MPI(MPI_Test, &barrier, &done, MPI_STATUS_IGNORE);
        if (done)
            return OK;
    }
}
