/* victim RANKS SEED: runs a workload until SIGKILL, which it has the kernel send at a random moment
 * to one rank or to all. With 0 ranks it does not use MPI. It builds on stock as well.
 *
 * Each rank keeps its last commit and the name of the workload in the file progress.RANK. */
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "workloads.h"

enum { LATEST_START = 24, MOST_STEPS = 200, NANOSECONDS = 1000000000, EXIT_SURVIVED = 3 };

bool call_failed(const char *call, bool again)
{
    (void)again;
    die("%s failed", call);
}

static const struct workload *draw_workload(void)
{
    for (;;) {
        const struct workload *workload = &workloads[(size_t)lrand48() % workload_count];
        if (workload->portable)
            return workload;
    }
}

static int64_t now(void)
{
    struct timespec time;
    NEED(clock_gettime(CLOCK_MONOTONIC, &time) == 0);
    return time.tv_sec * NANOSECONDS + time.tv_nsec;
}

static void kill_at(int64_t moment)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec when = {.it_value = {moment / NANOSECONDS, moment % NANOSECONDS}};
    timer_t timer;
    NEED(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    NEED(timer_settime(timer, TIMER_ABSTIME, &when, NULL) == 0);
}

static void join_ranks(struct run *run, const struct workload *workload)
{
    int rank, ranks;
    NEED(MPI_Init(NULL, NULL) == MPI_SUCCESS);
    NEED(MPI_Comm_rank(MPI_COMM_WORLD, &rank) == MPI_SUCCESS);
    NEED(MPI_Comm_size(MPI_COMM_WORLD, &ranks) == MPI_SUCCESS);
    run->rank = (unsigned)rank;
    run->ranks = (unsigned)ranks;
    CALL(H5Pset_fapl_mpio(run->access, MPI_COMM_WORLD, MPI_INFO_NULL));
    if (!workload->independent)
        CALL(H5Pset_dxpl_mpio(run->transfer, H5FD_MPIO_COLLECTIVE));
}

/* Within the time that two steps like the quickest so far would take. */
static void schedule_kill(const struct run *run, int64_t step_time)
{
    int64_t moment = now() + (int64_t)(2 * drand48() * (double)step_time);
    unsigned target = (unsigned)lrand48() % (2 * run->ranks);
    NEED(run->ranks == 1 || MPI_Bcast(&moment, 1, MPI_INT64_T, 0, MPI_COMM_WORLD) == MPI_SUCCESS);
    if (target == run->rank || target >= run->ranks)
        kill_at(moment);
}

int main(int count, char **arguments)
{
    NEED(count == 3);
    srand48(strtol(arguments[2], NULL, 10) * 2654435761);
    const struct workload *workload = draw_workload();
    struct run run = {"killed.h5", .access = CALL(H5Pcreate(H5P_FILE_ACCESS)),
                      .transfer = CALL(H5Pcreate(H5P_DATASET_XFER)), .ranks = 1};
    if (strcmp(arguments[1], "0") != 0)
        join_ranks(&run, workload);
    int progress = open(NAME("progress.%u", run.rank), O_WRONLY | O_CREAT | O_TRUNC, 0666);
    NEED(progress >= 0);
    run.file = CALL(H5Fcreate(run.path, H5F_ACC_TRUNC, H5P_DEFAULT, run.access));

    unsigned doomed_step = 2 + (unsigned)lrand48() % LATEST_START;
    for (int64_t quickest = INT64_MAX; run.step < MOST_STEPS;) {
        if (run.step == doomed_step)
            schedule_kill(&run, quickest);
        int64_t start = now();
        workload->step(&run);
        workload_commit(&run, workload);
        const char *line = NAME("%03u %s\n", ++run.step, workload->name);
        NEED(pwrite(progress, line, strlen(line), 0) == (ssize_t)strlen(line));
        int64_t taken = now() - start;
        quickest = taken < quickest ? taken : quickest;
    }
    _exit(EXIT_SURVIVED);
}
