/* Lets the ranks of one host write a file side by side, or one of them alone. A rank that is alone
 * can read a stretch, change parts of it and write it all back. Nothing else is locked inside. */
#pragma once

#include <stdatomic.h>

#include "team/team.h"

/* In shared memory; all zeros is open. */
struct gate_state {
    atomic_uint lock, passing;
    bool bypassed;
};

struct gate {
    struct gate_state *state;
    struct team *team;
    bool held;
};

/* Around every write. With a NULL gate they do nothing. */
void gate_enter(struct gate *gate);
void gate_leave(struct gate *gate);

/* Whether another rank is writing too. */
static inline bool gate_is_crowded(const struct gate *gate)
{
    return gate->state->passing > 1;
}

/* Waits until no other rank is writing. False if there is no gate, or writes may go round it. */
bool gate_hold(struct gate *gate);
void gate_release(struct gate *gate);

/* Call before telling the program where its data lies: it may then write there itself. */
void gate_allow_bypass(struct gate *gate);
