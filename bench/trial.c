#include "trial.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "job.h"

enum { DEFAULT_REPEATS = 5, OPEN_FOLDERS = 8 };

struct tally {
    int repeats;
    double seconds;
};

double trial_setting(const char *name, double otherwise)
{
    const char *text = getenv(name);
    if (!text)
        return otherwise;
    char *end;
    double number = strtod(text, &end);
    EXPECT(end != text && !*end && number >= 0, "%s must be a number, and not negative", name);
    return number;
}

char *trial_path(const char *folder)
{
    char *path;
    EXPECT(asprintf(&path, "%s/" TRIAL_FILE, folder) >= 0, "no memory");
    return path;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about;
    (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

static void announce(const char *before, const char *label, const char *name, const char *after)
{
    if (job_rank == 0)
        EXPECT(printf("%s%s%s%s\n", before, label, name, after) > 0 && fflush(stdout) == 0,
               "standard output: %m");
}

/* Every rank returns rank zero's time, so that all agree on whether to go on. */
static double time_call(const struct trial *trial, const char *name, void (*call)(void *context))
{
    announce("begin ", trial->label, name, "");
    (void)alarm(job_rank == 0 ? (unsigned)trial_setting("BENCH_LIMIT", 0) : 0);
    double started = job_clock();
    call(trial->context);
    double seconds = job_clock() - started;
    (void)alarm(0);

    char figure[32];
    (void)snprintf(figure, sizeof figure, " %.7f", seconds);
    announce("", trial->label, name, figure);
    MUST_MPI(MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD));
    return seconds;
}

static double time_write(const struct trial *trial)
{
    if (trial->folder && job_rank == 0)
        EXPECT(nftw(trial->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0, "%s: %m",
               trial->folder);
    return time_call(trial, "write", trial->write);
}

static double time_read(const struct trial *trial)
{
    trial->erase(trial->context);
    double seconds = time_call(trial, "read", trial->read);
    trial->check(trial->context);
    return seconds;
}

void trial_read_once(const struct trial *trial)
{
    (void)time_read(trial);
}

/* Long times vary little. The first repeat may pay for loading code, so it is allowed more. */
static bool wants_more(struct tally tally)
{
    double enough = fmax(1, trial_setting("BENCH_SCALE", 1));
    return tally.seconds < (tally.repeats == 1 ? 2 * enough : enough);
}

void trial_repeat(const struct trial *trial)
{
    struct tally writes = {0}, reads = {0};
    for (int left = (int)trial_setting("BENCH_REPEATS", DEFAULT_REPEATS); left > 0; left--) {
        if (wants_more(writes))
            writes = (struct tally){writes.repeats + 1, writes.seconds + time_write(trial)};
        if (wants_more(reads))
            reads = (struct tally){reads.repeats + 1, reads.seconds + time_read(trial)};
    }
}
