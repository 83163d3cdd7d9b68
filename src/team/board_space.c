#include "team/board_space.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/profile.h"
#include "base/settings.h"
#include "team/link.h"

enum { HOLDER = 0 };

static status window_clear(struct team *team, void *memory, size_t size)
{
    MPI_Win window = team->link->window;
    TRY_MPI(MPI_Win_set_errhandler, window, MPI_ERRORS_RETURN);
    if (team->rank != HOLDER)
        return OK;
    TRY_MPI(MPI_Win_lock, MPI_LOCK_EXCLUSIVE, HOLDER, 0, window);
    memset(memory, 0, size);
    TRY_MPI(MPI_Win_unlock, HOLDER, window);
    return OK;
}

status board_window_open(struct team *team, size_t size)
{
    struct team_link *link = team->link;
    uint64_t lacking = !settings()->window;
    TRY(team_max(team, &lacking, 1));
    if (lacking)
        return OK;
    void *memory;
    lacking = MPI_Win_allocate(team->rank == HOLDER ? (MPI_Aint)size : 0, 1, MPI_INFO_NULL,
                               link->comm, &memory, &link->window) != MPI_SUCCESS;
    TRY(team_max(team, &lacking, 1));
    if (lacking) {
        link->window = MPI_WIN_NULL; /* One that only some ranks have cannot be freed. */
        return OK;
    }
    return team_agree(team, window_clear(team, memory, size));
}

static status file_failure(const struct board *board, const char *action)
{
    return FAIL(E_IO,
                "unable to %s '%s', through which ranks that act alone share out space when MPI "
                "offers no window: %m",
                action, board->path);
}

status board_open(struct board *out, struct team *team, const char *beside)
{
    *out = (struct board){.team = team, .descriptor = -1};
    if (team->one_host || team->link->window != MPI_WIN_NULL)
        return OK;
    AUTO_FREE char *real = realpath(beside, NULL);
    if (!real && strchr(beside, ':')) /* MPI-IO takes what is before it for a file system. */
        real = realpath(strchr(beside, ':') + 1, NULL);
    if (asprintf(&out->path, "%s.tutti-claims", real ? real : beside) < 0)
        out->path = NULL;
    REQUIRE_MEMORY(out->path);
    /* A killed job may have left one. */
    if (team->rank == HOLDER && unlink(out->path) != 0 && errno != ENOENT && errno != ENAMETOOLONG)
        return file_failure(out, "remove");
    return OK;
}

/* Nothing in the file is needed any more, so a failure loses nothing. */
void board_close(struct board *board)
{
    if (board->descriptor >= 0)
        (void)close(board->descriptor);
    if (board->path && board->team->rank == HOLDER)
        (void)unlink(board->path);
    free(TAKE(board->path));
}

/* Network file systems keep caches coherent under these locks. */
static status set_lock(struct board *board, short kind)
{
    struct flock whole = {.l_type = kind, .l_whence = SEEK_SET};
    if (TEMP_FAILURE_RETRY(fcntl(board->descriptor, F_SETLKW, &whole)) != 0)
        return file_failure(board, "lock");
    return OK;
}

status board_enter(struct board *board)
{
    PHASE(PHASE_EXCHANGE);
    if (!board->path) {
        TRY_MPI(MPI_Win_lock, MPI_LOCK_EXCLUSIVE, HOLDER, 0, board->team->link->window);
        return OK;
    }
    if (board->descriptor < 0)
        board->descriptor = (int)TEMP_FAILURE_RETRY(
            open(board->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
    return board->descriptor < 0 ? file_failure(board, "create") : set_lock(board, F_WRLCK);
}

status board_leave(struct board *board, status result)
{
    PHASE(PHASE_EXCHANGE);
    struct failure first = {0};
    (void)error_keep(&first, result);
    (void)error_keep(&first, board->path
                                 ? set_lock(board, F_UNLCK)
                                 : mpi_check(MPI_Win_unlock(HOLDER, board->team->link->window),
                                             "MPI_Win_unlock"));
    return error_restore(&first);
}

status board_read(struct board *board, size_t offset, void *bytes, size_t size)
{
    PHASE(PHASE_EXCHANGE);
    if (!board->path) {
        MPI_Win window = board->team->link->window;
        TRY_MPI(MPI_Get, bytes, (int)size, MPI_BYTE, HOLDER, (MPI_Aint)offset, (int)size, MPI_BYTE,
                window);
        TRY_MPI(MPI_Win_flush, HOLDER, window);
        return OK;
    }
    memset(bytes, 0, size);
    for (size_t done = 0; done < size;) {
        ssize_t moved = TEMP_FAILURE_RETRY(
            pread(board->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done)));
        if (moved <= 0)
            return moved < 0 ? file_failure(board, "read") : OK;
        done += (size_t)moved;
    }
    return OK;
}

status board_write(struct board *board, size_t offset, const void *bytes, size_t size)
{
    PHASE(PHASE_EXCHANGE);
    if (!board->path) {
        MPI_Win window = board->team->link->window;
        TRY_MPI(MPI_Put, bytes, (int)size, MPI_BYTE, HOLDER, (MPI_Aint)offset, (int)size, MPI_BYTE,
                window);
        TRY_MPI(MPI_Win_flush, HOLDER, window);
        return OK;
    }
    for (size_t done = 0; done < size;) {
        ssize_t moved = TEMP_FAILURE_RETRY(pwrite(board->descriptor, (const char *)bytes + done,
                                                  size - done, (off_t)(offset + done)));
        if (moved <= 0)
            return file_failure(board, "write");
        done += (size_t)moved;
    }
    return OK;
}
