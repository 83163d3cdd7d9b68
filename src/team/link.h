/* A team's MPI objects. Only src/team sees these. */
#pragma once

#include "team/mpi_setup.h"
#include "team/team.h"

struct team_link {
    MPI_Comm comm;
    MPI_Win window; /* MPI_WIN_NULL on one host, or if MPI offers none. */
    uint64_t board_slots;
    unsigned exchanges;
};

/* Waits for a request without holding on to the core. */
MUST_CHECK status link_wait(struct team *team, MPI_Request *request);
