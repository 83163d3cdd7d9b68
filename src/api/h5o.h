/* Objects of any kind, as the other entry points see them. */
#pragma once

#include "api/location.h"

/* What H5Dflush and its kin do: a commit of the whole file, and then the call that its access list
 * asks for. `location` is that of the identifier; NULL is a failed lookup. */
herr_t flush_identifier(hid_t id, const struct location *location);
