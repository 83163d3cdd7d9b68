#include "base/profile.h"

#include <stdatomic.h>
#include <time.h>

#include "base/trace.h"

/* A token is the phase to go back to, and these. */
enum { TOKEN_PHASE = 0xff, TOKEN_TIMED = 0x100, TOKEN_TRACED = 0x200, TOKEN_WORKER = 0x400 };

bool profiling;

static struct tally own;                       /* Counted by the thread that is in the call. */
static atomic_uint_least64_t shared[COUNTERS]; /* Counted by workers. */
static atomic_bool workers_counted, codec_used;
static bool flushed;
static enum phase current;
static uint64_t since;

static _Thread_local unsigned call_depth;
static _Thread_local uint64_t worker_since;

void tally_add(struct tally *sum, const struct tally *more)
{
    for (size_t i = 0; i < COUNTERS; i++)
        sum->of[i] += more->of[i];
}

uint64_t tally_time(const struct tally *tally)
{
    uint64_t time = 0;
    for (size_t i = 0; i < PHASES; i++)
        time += tally->of[i];
    return time;
}

uint64_t tally_work(const struct tally *tally)
{
    return tally_time(tally) - tally->of[PHASE_WAITING];
}

const char *phase_name(enum phase phase)
{
    static const char *const names[PHASES] = {
        [PHASE_METADATA] = "metadata", [PHASE_WAITING] = "waiting", [PHASE_EXCHANGE] = "exchange",
        [PHASE_CODEC] = "codec",       [PHASE_STORAGE] = "storage", [PHASE_COPYING] = "copying",
    };
    return names[phase];
}

uint64_t profile_now(void)
{
    struct timespec time;
    if (clock_gettime(CLOCK_MONOTONIC, &time) != 0)
        return 0;
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

void profile_count(enum counter counter, uint64_t amount)
{
    if (call_depth > 0) {
        own.of[counter] += amount;
        flushed |= counter == COUNT_FLUSHES;
    } else {
        shared[counter] += amount;
        workers_counted = true;
    }
}

/* Charges the time so far, and gives the token that leads back. */
static unsigned switch_to(enum phase next)
{
    enum phase previous = current;
    uint64_t now = profile_now();
    if (call_depth > 0)
        own.of[previous] += now - since;
    since = now;
    current = next;
    return previous | TOKEN_TIMED;
}

unsigned phase_begin(enum phase phase)
{
    if (phase == PHASE_CODEC)
        atomic_store_explicit(&codec_used, true, memory_order_relaxed);
    if (call_depth == 0) {
        if (phase != PHASE_CODEC)
            return 0;
        worker_since = profile_now();
        return TOKEN_WORKER;
    }
    bool traced = phase != PHASE_PAUSE;
    if (phase == PHASE_PAUSE)
        phase = PHASE_WAITING;
    if (phase == PHASE_WORKERS)
        phase = codec_used ? PHASE_CODEC : PHASE_COPYING;
    if (phase == current)
        return 0;
    unsigned token = switch_to(phase);
    return traced && trace_begin(phase_name(phase), TRACE_PHASE, since) ? token | TOKEN_TRACED
                                                                        : token;
}

static void go_back(unsigned token, const char *failure)
{
    (void)switch_to((enum phase)(token & TOKEN_PHASE));
    if (token & TOKEN_TRACED)
        trace_end(since, failure);
}

void phase_end(unsigned token)
{
    if (token & TOKEN_WORKER)
        profile_count(COUNT_WORKER_CODEC, profile_now() - worker_since);
    else
        go_back(token, NULL);
}

unsigned profile_call_begin(const char *call)
{
    unsigned token = switch_to(PHASE_METADATA);
    call_depth++;
    return trace_begin(call, TRACE_CALL, since) ? token | TOKEN_TRACED : token;
}

void profile_call_end(unsigned token, const char *failure)
{
    go_back(token, failure);
    /* Programs often end abruptly after a failure or a close. */
    if (--call_depth == 0 && (failure || flushed)) {
        flushed = false;
        trace_flush();
    }
}

struct tally profile_take(void)
{
    if (call_depth > 0)
        (void)switch_to(current);
    struct tally taken = own;
    own = (struct tally){0};
    atomic_store_explicit(&codec_used, false, memory_order_relaxed);
    if (workers_counted) {
        workers_counted = false;
        for (size_t i = 0; i < COUNTERS; i++)
            taken.of[i] += atomic_exchange(&shared[i], 0);
    }
    return taken;
}
