/* The bytes of a board, which any rank can lock, read and write by itself. They are in the team's
 * window on rank zero; or, where MPI offers no window, in a file that lasts until the board is
 * closed. They start as zeros. */
#pragma once

#include "team/team.h"

struct board {
    struct team *team;
    char *path;     /* Of the file; NULL with a window. */
    int descriptor; /* Negative until the file is first needed. */
};

/* Collective. Leaves the team without a window if MPI offers none. */
MUST_CHECK status board_window_open(struct team *team, size_t size);

/* For the HDF5 file at `beside`. Rank zero opens first, and closes when all have done with it. */
MUST_CHECK status board_open(struct board *out, struct team *team, const char *beside);
void board_close(struct board *board);

MUST_CHECK status board_enter(struct board *board);

/* Returns `result`, that of the work done inside, unless only the leaving failed. */
MUST_CHECK status board_leave(struct board *board, status result);

MUST_CHECK status board_read(struct board *board, size_t offset, void *bytes, size_t size);
MUST_CHECK status board_write(struct board *board, size_t offset, const void *bytes, size_t size);
