/* What mpirun, srun and their like tell a process about its job. None of this calls MPI. */
#pragma once

#include <stdbool.h>

struct launch {
    bool ranked; /* Otherwise the process is a job of its own. */
    unsigned rank, size, host_ranks;
};

struct launch launch_facts(void);
