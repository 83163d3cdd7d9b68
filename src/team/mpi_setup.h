/* What the entry points and the MPI-IO back end may ask of MPI. */
#pragma once

#include <mpi.h>

#include "base/error.h"

struct team;

/* The team of these processes in this order. Collective the first time; it lasts until
 * MPI_Finalize, whatever happens to `comm`. */
MUST_CHECK status team_of_comm(struct team **out, MPI_Comm comm);

/* The team's private communicator, on which errors return. */
MPI_Comm team_comm(const struct team *team);

/* A duplicate for the caller to free. Collective. */
MUST_CHECK status team_comm_duplicate(MPI_Comm *out, const struct team *team);

/* Hints as "key\0value\0...key\0value\0\0" in malloc's memory, which needs no MPI call to copy or
 * free. MPI_INFO_NULL and NULL stand for each other. */
MUST_CHECK status team_hints_capture(char **out, MPI_Info info);
MUST_CHECK status team_hints_copy(char **out, const char *hints);
MUST_CHECK status team_hints_restore(MPI_Info *out, const char *hints);

/* OK for MPI_SUCCESS; otherwise E_MPI, with the call's name and MPI's own words. */
MUST_CHECK status mpi_check(int result, const char *call);
#define TRY_MPI(call, ...) TRY(mpi_check(call(__VA_ARGS__), #call))
