/* Running a job: alone, or with the team, whose ranks send their pieces of a chunk to its owner. */
#pragma once

#include "transfer/job.h"

MUST_CHECK status job_run_alone(struct job *job);

/* Collective; the job may have nothing to move. A rank that fails, or that has failed already
 * (`mine`), still makes every step, and the others then stop early without a failure of their own.
 */
MUST_CHECK status job_run_together(struct job *job, status mine);

/* Reads or writes pieces with their shares, and may change the pieces. */
MUST_CHECK status move_pieces(const struct job *job, struct piece *pieces, size_t count);
