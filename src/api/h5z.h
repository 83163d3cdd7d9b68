/* Filters, as the other entry points see them. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

MUST_CHECK status filter_number_check(H5Z_filter_t id);

/* Fits the filters of a creation list to a new dataset: runs each one's can-apply and set-local
 * steps, fills in names, and refuses a mandatory filter that is missing. The list is changed, so it
 * must be a private copy. The dataspace has the shape of a chunk. */
MUST_CHECK status filters_localise(hid_t dcpl_id, hid_t type_id, hid_t space_id);
