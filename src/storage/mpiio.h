/* What only the MPI-IO back end has. */
#pragma once

#include "storage/storage.h"

/* From now on this rank writes through a handle of its own, so its storage_sync is not collective.
 */
MUST_CHECK status mpiio_act_alone(struct storage *storage);

/* Collective: syncs what was written through the team's handle. */
MUST_CHECK status mpiio_sync_together(struct storage *storage);
