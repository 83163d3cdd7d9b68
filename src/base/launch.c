#include "base/launch.h"

#include <limits.h>
#include <stdlib.h>

/* The number in the first of these variables that has one of at least `least`. */
static bool read_first(unsigned *out, const char *const names[], long least)
{
    for (; *names; names++) {
        const char *text = getenv(*names);
        char *end = NULL;
        long value = text ? strtol(text, &end, 10) : -1;
        if (value >= least && value <= INT_MAX && end != text) {
            *out = (unsigned)value;
            return true;
        }
    }
    return false;
}

struct launch launch_facts(void)
{
    /* Slurm's come last: an mpirun inside an allocation passes those of its helper to its ranks. */
    static const char *const ranks[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK",     "PMIX_RANK",
                                        "PALS_RANKID",          "SLURM_PROCID", NULL};
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS",
                                        NULL};
    static const char *const host_ranks[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                             "PALS_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE", NULL};
    struct launch launch = {.host_ranks = 1};
    launch.ranked = read_first(&launch.rank, ranks, 0);
    if (!read_first(&launch.size, sizes, (long)launch.rank + 1))
        launch.size = launch.rank + 1;
    (void)read_first(&launch.host_ranks, host_ranks, 1);
    return launch;
}
