/* The command `tutti repack`. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "repack/console.h"
#include "repack/crew.h"
#include "repack/janitor.h"
#include "repack/job.h"

enum { EXIT_NOT_DONE = 2 };

/* A launcher is also a way to run unlike commands side by side, which would mix their files. */
static status check_same_arguments(int count, char **arguments)
{
    uint64_t digest = 0;
    for (int i = 1; i < count; i++)
        digest = hash_u64(digest ^ hash_bytes(arguments[i], strlen(arguments[i])));
    uint64_t mine = digest >> 1, greatest = mine;
    TRY(crew_max(&greatest));
    REQUIRE(mine == greatest, E_ARGUMENT,
            "the ranks of one launcher share one repack, but they were given different arguments");
    return OK;
}

static status answer(const char *text)
{
    REQUIRE(crew()->rank > 0 || (fputs(text, stdout) >= 0 && fflush(stdout) == 0), E_IO,
            "cannot write to standard output: %m");
    return OK;
}

/* A file that took the number of a closed standard stream would receive the messages. */
static status occupy_standard_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        REQUIRE(fcntl(stream, F_GETFD) >= 0 || open("/dev/null", O_RDWR) == stream, E_IO,
                "cannot open /dev/null: %m");
    return OK;
}

static status run_command(int count, char **arguments)
{
    /* A file that passes its size limit is then an error like a full disk. */
    REQUIRE(signal(SIGXFSZ, SIG_IGN) != SIG_ERR, E_IO, "cannot ignore a signal: %m");
    TRY(occupy_standard_streams());
    TRY(janitor_start());
    TRY(crew_start());
    TRY(crew_agree(check_same_arguments(count, arguments)));
    CLEANUP(options_free) struct options options = {0};
    TRY(crew_agree(options_parse(&options, count, arguments)));
    return options.answer ? answer(options.answer) : job_run(&options);
}

int main(int count, char **arguments)
{
    status ran = run_command(count, arguments);
    if (ran != OK && crew()->rank == 0)
        console_warn("%s", error_latest()->text);
    janitor_finish(); /* Before any rank exits, which may make the launcher kill the others. */
    if (crew_stop() != OK)
        console_warn("%s", error_latest()->text);
    return ran == OK ? EXIT_SUCCESS : EXIT_NOT_DONE;
}
