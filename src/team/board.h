/* The board: a table of claims for ranks on different hosts that act alone. It uses only lock, get
 * and put, which every MPI gets right. Raising team->board_epoch on every rank clears it. */
#pragma once

#include "team/board_space.h"
#include "team/claims.h"

/* Collective. */
MUST_CHECK status boards_start(struct team *team);

/* Leaves *claim as it is if the board has none. */
MUST_CHECK status board_get(struct claim *claim, struct board *board, struct digest key);
MUST_CHECK status board_put(struct board *board, struct digest key, struct claim claim);

/* Takes `size` bytes from the counter under `key`, first raising it to `floor`. */
MUST_CHECK status board_extend(uint64_t *address, struct board *board, struct digest key,
                               uint64_t floor, uint64_t size, uint64_t alignment);

MUST_CHECK status board_lock(struct board *board, uint64_t hash);
MUST_CHECK status board_unlock(struct board *board, uint64_t hash);
