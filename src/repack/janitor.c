#include "repack/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/checked.h"

static const int farewells[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};

static char watched[PATH_MAX];
static atomic_bool watching;
static int to_child = -1;
static pid_t child;

/* The pipe ends when the parent does. Failures here have nobody to go to. */
static _Noreturn void outlive(int from_parent)
{
    (void)setsid(); /* Signals to the parent's whole group then pass this process by. */
    for (size_t i = 0; i < COUNT_OF(farewells); i++)
        (void)signal(farewells[i], SIG_IGN);
    size_t length = 0;
    for (ssize_t got = 1; got > 0; length += got > 0 ? (size_t)got : 0)
        got = TEMP_FAILURE_RETRY(read(from_parent, watched + length, sizeof watched - length));
    if (length > 0 && watched[length - 1] == '\0')
        (void)unlink(watched);
    _exit(EXIT_SUCCESS);
}

status janitor_start(void)
{
    int ends[2];
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0, E_IO, "cannot make a pipe: %m");
    child = fork();
    REQUIRE(child >= 0, E_IO, "cannot start a process: %m");
    (void)close(ends[child == 0 ? 1 : 0]);
    if (child == 0)
        outlive(ends[0]);
    to_child = ends[1];
    return OK;
}

static void remove_and_die(int number)
{
    if (atomic_load(&watching))
        (void)unlink(watched);
    (void)raise(number); /* SA_RESETHAND has brought back the default action. */
}

status janitor_watch(const char *path)
{
    size_t size = strlen(path) + 1;
    REQUIRE(size < sizeof watched, E_LIMIT, "its path is too long");
    memcpy(watched, path, size);
    atomic_store(&watching, true);
    for (size_t i = 0; i < COUNT_OF(farewells); i++) {
        struct sigaction old, new = {.sa_handler = remove_and_die, .sa_flags = (int)SA_RESETHAND};
        REQUIRE(sigaction(farewells[i], NULL, &old) == 0 &&
                    (old.sa_handler != SIG_DFL || sigaction(farewells[i], &new, NULL) == 0),
                E_IO, "cannot handle a signal: %m");
    }
    /* PATH_MAX is PIPE_BUF, so the write is whole. */
    REQUIRE(TEMP_FAILURE_RETRY(write(to_child, watched, size)) == (ssize_t)size, E_IO,
            "cannot write to a pipe: %m");
    return OK;
}

void janitor_finish(void)
{
    if (atomic_load(&watching) && unlink(watched) != 0 && errno != ENOENT)
        error_warn("cannot remove %s: %m", watched);
    if (to_child < 0)
        return;
    (void)close(to_child);
    (void)TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
}
