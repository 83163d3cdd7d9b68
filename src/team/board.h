/* The board: a table of claims in a window on rank zero, for ranks on different hosts that act
 * alone. It uses only lock, get, put and fetch-and-op, which every MPI gets right. Raising
 * team->board_epoch on every rank clears it. */
#pragma once

#include "team/claims.h"

/* Collective. Leaves the team without a board if MPI offers no window. */
MUST_CHECK status board_open(struct team *team);

/* Leaves *claim as it is if the board has none. */
MUST_CHECK status board_get(struct claim *claim, struct team *team, struct digest key);
MUST_CHECK status board_put(struct team *team, struct digest key, struct claim claim);

/* Takes `size` bytes from the counter under `key`, first raising it to `floor`. */
MUST_CHECK status board_extend(uint64_t *address, struct team *team, struct digest key,
                               uint64_t floor, uint64_t size, uint64_t alignment);

MUST_CHECK status board_lock(struct team *team, uint64_t hash);
MUST_CHECK status board_unlock(struct team *team, uint64_t hash);
