/* A team's MPI objects. Only src/team sees these. */
#pragma once

#include "team/mpi_setup.h"
#include "team/team.h"

/* A rank can be at most one exchange ahead of another, so two tags take turns for those. */
enum { TAG_EXCHANGE = 0, TAG_SINGLE = 2, TAG_ROLL_CALL };

struct team_link {
    MPI_Comm comm;
    MPI_Win window; /* MPI_WIN_NULL on one host, or if MPI offers none. */
    uint64_t steps; /* How many reductions the team has begun. */
    struct roll_call *roll_call;
    unsigned exchanges;
};

/* Waits for a request without holding on to the core. */
MUST_CHECK status link_wait(struct team *team, MPI_Request *request);
