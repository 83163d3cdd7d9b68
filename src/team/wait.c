#include "team/wait.h"

#include <sched.h>
#include <time.h>

#include "base/profile.h"
#include "base/settings.h"
#include "team/hall.h"
#include "team/link.h"
#include "team/roll_call.h"

enum { BUSY_PAUSES = 64, PAUSES_PER_PROGRESS = 8, NAP_NANOSECONDS = 50000 };

static const double YIELDING_SECONDS = 0.005, SECONDS_TO_SPEAK = 1;

static const char *current_call = "";

void wait_note_call(const char *call)
{
    if (call == current_call)
        return;
    current_call = call;
    for (struct team *team = team_first(); team; team = team->next)
        if (team->hall)
            hall_note_call(team, call);
}

static double now(void)
{
    struct timespec time;
    if (clock_gettime(CLOCK_MONOTONIC, &time) != 0)
        return 0;
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Where the missing ranks are known, the lowest that is present speaks for all. */
static bool report(struct team *team, double waited, const char *outcome, bool always)
{
    CLEANUP(buffer_free) struct buffer missing = {0};
    bool speaks = team->hall ? hall_describe_missing(&missing, team)
                             : roll_call_describe_missing(&missing, team);
    if (!speaks && !always)
        return false;
    error_warn("rank %u has waited %.0f s in %s for %s; %s", team->rank, waited, current_call,
               missing.size > 0 ? buffer_text(&missing) : "other ranks", outcome);
    return true;
}

static bool is_near(double waited, double limit)
{
    return limit > 0 && waited >= limit / 4;
}

static void watch(struct wait *wait, struct team *team, double time)
{
    const struct settings *limits = settings();
    double waited = time - wait->began;
    if (!team->hall && (is_near(waited, limits->watchdog) || is_near(waited, limits->timeout)))
        roll_call_answer(team);
    /* The rank that should speak may have come later, so the others give it only a little time. */
    if (limits->timeout > 0 && waited >= limits->timeout &&
        report(team, waited, "TUTTI_TIMEOUT ends the job, with each file as of its last flush",
               waited >= limits->timeout + SECONDS_TO_SPEAK)) {
        (void)MPI_Abort(team->link->comm, EXIT_FAILURE);
        _Exit(EXIT_FAILURE);
    }
    /* Each report comes after twice the wait of the one before, so a long wait fills no log. */
    if (limits->watchdog > 0 && waited >= limits->watchdog && waited >= 2 * wait->last_report) {
        wait->last_report = waited;
        (void)report(team, waited, "still waiting", false);
    }
}

void wait_pause(struct wait *wait, struct team *team)
{
    PHASE(PHASE_PAUSE);
    if (++wait->pauses <= BUSY_PAUSES) {
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
        return;
    }
    double time = now();
    if (wait->pauses == BUSY_PAUSES + 1)
        wait->began = time;
    /* Being woken early from either does no harm. */
    if (time - wait->began < YIELDING_SECONDS) {
        (void)sched_yield();
    } else {
        if (!wait->unwatched)
            watch(wait, team, time);
        (void)nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

void wait_pause_progressing(struct wait *wait, struct team *team)
{
    wait_pause(wait, team);
    if (wait->pauses > BUSY_PAUSES && wait->pauses % PAUSES_PER_PROGRESS == 0) {
        /* Only the side effect is wanted; a broken link shows in the next real call. */
        int arrived;
        (void)MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, team->link->comm, &arrived,
                         MPI_STATUS_IGNORE);
    }
}

void spin_lock(atomic_uint *lock, struct team *team)
{
    struct wait wait = {0};
    while (atomic_exchange_explicit(lock, 1, memory_order_acquire))
        while (atomic_load_explicit(lock, memory_order_relaxed))
            wait_pause_progressing(&wait, team);
}

void spin_unlock(atomic_uint *lock)
{
    atomic_store_explicit(lock, 0, memory_order_release);
}

status link_wait(struct team *team, MPI_Request *request)
{
    PHASE(PHASE_WAITING);
    for (struct wait wait = {0};; wait_pause(&wait, team)) {
        int done;
        TRY_MPI(MPI_Test, request, &done, MPI_STATUS_IGNORE);
        if (done)
            return OK;
    }
}
