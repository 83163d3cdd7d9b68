/* What only the MPI-IO back end has. */
#pragma once

#include "storage/storage.h"

/* Until this is undone, writes and syncs go through a handle of this rank's own, so that a sync is
 * not collective. The storage must be collective, and synced. */
MUST_CHECK status storage_act_alone(struct storage *storage, bool alone);
