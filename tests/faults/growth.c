/* Appends a row and flushes, 10,000 times. A late flush must cost at most twice an early one, and
 * the file must end at most 10% and 1 MiB larger than without flushes. The cost is what all ranks
 * ask of the system in a step, as the mean of the hundred steps around it.
 *
 * FAULTS_FULL=1 runs every trial under each version bound, and not just the first; FAULTS_ONLY
 * chooses by TRIAL/BOUND. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "interpose.h"
#include "rig.h"

enum { EARLY = 100, LATE = 10000, AROUND = 50, SLACK_BYTES = 1 << 20 };

bool call_failed(const char *call, bool again)
{
    (void)again;
    (void)H5Eprint2(H5E_DEFAULT, stderr);
    die("%s failed", call);
}

struct trial {
    const char *name;
    struct table table;
    hsize_t rows_a_step;
};

static const struct trial trials[] = {
    {"plain, a chunk a step", {"series", .chunk = {20, COLUMNS}, .unlimited = 1}, 20},
    {"plain", {"series", .chunk = {256, COLUMNS}, .unlimited = 1}, 20},
    {"deflate", {"series", .chunk = {256, COLUMNS}, .unlimited = 1, .filter = DEFLATE}, 20},
    {"plain, a larger chunk a step", {"series", .chunk = {64, COLUMNS}, .unlimited = 1}, 64},
    {"deflate, a chunk a step",
     {"series", .chunk = {20, COLUMNS}, .unlimited = 1, .filter = DEFLATE},
     20},
};

static struct costs append_until(struct run *run, const struct trial *trial, unsigned end,
                                 bool flushing)
{
    struct costs before = costs_so_far();
    for (; run->step < end; run->step++) {
        append_table(run, &trial->table, trial->rows_a_step);
        if (flushing)
            CALL(H5Fflush(run->file, H5F_SCOPE_GLOBAL));
    }
    struct costs after = costs_so_far();
    return (struct costs){rig_sum(after.io_calls - before.io_calls),
                          rig_sum(after.bytes_written - before.bytes_written),
                          rig_sum(after.allocations - before.allocations),
                          rig_sum(after.nanoseconds - before.nanoseconds)};
}

struct result {
    struct costs early, late;
    uint64_t file_bytes;
};

static struct result run_trial(const struct trial *trial, const struct origin *origin,
                               bool flushing)
{
    struct scenario scenario = {workload_named("append"), origin};
    struct run run = run_prepare(scenario);
    struct result result;
    run_open(&run, scenario);
    (void)append_until(&run, trial, EARLY - AROUND, flushing);
    result.early = append_until(&run, trial, EARLY + AROUND, flushing);
    (void)append_until(&run, trial, LATE - AROUND, flushing);
    result.late = append_until(&run, trial, LATE + AROUND, flushing);
    run_close(&run);
    run_release(&run);
    struct stat facts;
    NEED(stat(run.path, &facts) == 0);
    result.file_bytes = (uint64_t)facts.st_size;
    rig_barrier();
    return result;
}

static bool is_within_twice(const char *what, uint64_t early, uint64_t late)
{
    if (rig_rank == 0)
        printf("%s %.1f to %.1f, ", what, (double)early / (2 * AROUND),
               (double)late / (2 * AROUND));
    return late <= 2 * early;
}

static bool passes(const struct trial *trial, const struct origin *origin)
{
    struct result flushed = run_trial(trial, origin, true);
    uint64_t unflushed = run_trial(trial, origin, false).file_bytes;
    if (rig_rank == 0)
        printf("%s, %s: ", trial->name, origin->name);
    bool passed = is_within_twice("calls", flushed.early.io_calls, flushed.late.io_calls);
    passed &=
        is_within_twice("bytes written", flushed.early.bytes_written, flushed.late.bytes_written);
    passed &= is_within_twice("allocations", flushed.early.allocations, flushed.late.allocations);
    /* Time is reported, but is too unsteady to judge. */
    (void)is_within_twice("CPU microseconds", flushed.early.nanoseconds / 1000,
                          flushed.late.nanoseconds / 1000);
    passed &= flushed.file_bytes <= unflushed + unflushed / 10 + SLACK_BYTES;
    if (rig_rank == 0)
        printf("file %zu against %zu%s\n", (size_t)flushed.file_bytes, (size_t)unflushed,
               passed ? "" : ": FAILED");
    return passed;
}

int main(int count, char **arguments)
{
    rig_start(count, arguments);
    NEED(setvbuf(stdout, NULL, _IOLBF, 0) == 0);
    const char *pattern = getenv("FAULTS_ONLY");
    bool passed = true;
    for (size_t i = 0; i < COUNT_OF(trials) * ORIGINS; i++) {
        const struct trial *trial = &trials[i / ORIGINS];
        const struct origin *origin = &origins[i % ORIGINS];
        bool chosen = pattern ? fnmatch(pattern, NAME("%s/%s", trial->name, origin->name), 0) == 0
                              : rig_full || i == 0;
        if (chosen && !origin->stock)
            passed &= passes(trial, origin);
    }
    rig_finish();
    return !passed;
}
