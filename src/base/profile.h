/* The stopwatch behind TUTTI_REPORT and TUTTI_TRACE.
 *
 * At every instant of a public call, the calling thread is in exactly one phase: that of the
 * innermost PHASE scope, or else metadata. So the phases add up to the time in the library. Worker
 * threads run beside that time, and only their codecs are timed, apart.
 *
 * While it is off, each hook costs one branch. Its state is guarded by the library's lock. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

enum phase {
    PHASE_METADATA,
    PHASE_WAITING,
    PHASE_EXCHANGE,
    PHASE_CODEC,
    PHASE_STORAGE,
    PHASE_COPYING,
    PHASES,
    PHASE_PAUSE = PHASES, /* Waiting, in slices too many to trace. */
    PHASE_WORKERS,        /* Waiting for worker threads: counts as what they are doing. */
};

/* The first counters are each phase's nanoseconds. */
enum counter {
    COUNT_WORKER_CODEC = PHASES, /* Nanoseconds, summed over the worker threads. */
    COUNT_TRANSFERS,
    COUNT_WRITTEN, /* These two are the program's bytes, in the dataset's type. */
    COUNT_READ,
    COUNT_SENT,      /* Bytes that go to or come from another rank, which owns their chunk. */
    COUNT_ENCODED,   /* Bytes of whole chunks that went through the filters, */
    COUNT_STORED,    /* and the bytes of the chunks that were then stored. */
    COUNT_DECODED,   /* Bytes of whole chunks that were decoded for reads, */
    COUNT_FETCHED,   /* and their bytes in the file. */
    COUNT_REWRITTEN, /* Stored chunks that were decoded to be changed. */
    COUNT_FLUSHES,   /* Closes too. */
    COUNTERS,
};

struct tally {
    uint64_t of[COUNTERS];
};

void tally_add(struct tally *sum, const struct tally *more);

/* Nanoseconds in all phases, and in all but waiting. */
uint64_t tally_time(const struct tally *tally);
uint64_t tally_work(const struct tally *tally);

const char *phase_name(enum phase phase);

/* Hidden, so that testing it needs no indirection. */
extern __attribute__((visibility("hidden"))) bool profiling;

#define PROFILE(call) (__builtin_expect(profiling, 0) ? (call) : (void)0)

/* Any thread may count. */
#define PROFILE_COUNT(counter, amount) PROFILE(profile_count((counter), (amount)))
void profile_count(enum counter counter, uint64_t amount) __attribute__((cold));

/* The result is for phase_end. Zero says that there is nothing to end. */
unsigned phase_begin(enum phase phase) __attribute__((cold));
void phase_end(unsigned token) __attribute__((cold));

static inline void phase_leave(const unsigned *token)
{
    if (__builtin_expect(*token != 0, 0))
        phase_end(*token);
}

/* The rest of the scope belongs to a phase. */
#define PHASE(phase)                          \
    CLEANUP(phase_leave)                      \
    __attribute__((unused)) unsigned phase_ = \
        __builtin_expect(profiling, 0) ? phase_begin(phase) : 0

/* Around a public call, which may be nested in another. `failure` is NULL after a success. */
unsigned profile_call_begin(const char *call);
void profile_call_end(unsigned token, const char *failure);

/* Watching must not disturb a call: at the end of the scope, what was recorded at its start is
 * again the latest failure. */
#define KEEP_FAILURE                                       \
    CLEANUP(profile_restore_failure) struct failure kept_; \
    kept_.code = OK;                                       \
    (void)error_keep(&kept_, error_latest()->code)

static inline void profile_restore_failure(const struct failure *kept)
{
    error_clear();
    (void)error_restore(kept);
}

/* Gives all that has been counted since the last time. The workers must be idle. */
struct tally profile_take(void);

/* Nanoseconds on the stopwatch's clock. */
uint64_t profile_now(void);
