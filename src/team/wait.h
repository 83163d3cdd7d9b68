/* Waiting for other ranks: gives the core away, keeps MPI moving, and runs the watchdog. */
#pragma once

#include <stdatomic.h>

#include "team/team.h"

/* All zeros before the first pause. */
struct wait {
    unsigned pauses;
    bool unwatched;
    double began, last_report;
};

/* Call between two looks at whatever is awaited. */
void wait_pause(struct wait *wait, struct team *team);

/* As wait_pause, for a wait on shared memory, which makes no MPI call of its own. The program's
 * pending messages may be what the awaited rank is waiting for. */
void wait_pause_progressing(struct wait *wait, struct team *team);

/* A lock in shared memory; zero is unlocked. */
void spin_lock(atomic_uint *lock, struct team *team);
void spin_unlock(atomic_uint *lock);

/* Notes the public call that this process is in, for the watchdogs of other ranks. */
void wait_note_call(const char *call);
