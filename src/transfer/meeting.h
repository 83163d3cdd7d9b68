/* The rendezvous, where every collective call begins.
 *
 * One reduction tells all ranks the most urgent thing that any came for. All then do that together,
 * those that came for something else with nothing to give. The ranks that came for it leave; the
 * rest meet again. So the steps of unlike calls are never matched with each other. */
#pragma once

#include "transfer/job.h"
#include "transfer/session.h"

/* `ready` is the outcome of this rank's own checks. With `followed` it will bring another transfer
 * at once, and the ranks that came for this one stay for that too. */
MUST_CHECK status meeting_transfer(struct job *job, bool followed, status ready);

MUST_CHECK status meeting_open(struct file **out, const struct open_request *request, status ready);
MUST_CHECK status meeting_gather(struct team *team);
MUST_CHECK status meeting_flush(struct file *file, bool sync);
MUST_CHECK status meeting_close(struct file *file);

/* Serves the other ranks until all have reached MPI_Finalize. */
MUST_CHECK status meeting_leave(struct team *team);
