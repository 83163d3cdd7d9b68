/* Dataspace identifiers, for the other entry points. */
#pragma once

#include "space/select.h"

/* On failure, frees the space and returns H5I_INVALID_HID. */
hid_t space_register(struct space *owned);
hid_t space_register_new(const struct extent *extent);
hid_t space_register_copy(const struct space *space);

/* The space behind an identifier, settled; or NULL with the failure recorded. */
struct space *id_space(hid_t id);

/* Selects as H5Sselect_hyperslab does: `stride` and `block` may be NULL. */
MUST_CHECK status space_select_arrays(struct space *space, H5S_seloper_t op, const hsize_t start[],
                                      const hsize_t stride[], const hsize_t count[],
                                      const hsize_t block[]);
