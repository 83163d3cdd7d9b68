/* Identifiers: counted handles on the library's objects. The kind is in the top byte, as in stock.
 */
#pragma once

#include <hdf5.h>

#include "base/memory.h"

/* Gives `object` an identifier with one reference; `close` runs when the last one goes, and the
 * identifier is gone whatever it returns. On failure, calls `close` and returns H5I_INVALID_HID. */
hid_t id_register(H5I_type_t kind, void *object, status (*close)(void *object));

/* The object, or NULL with E_IDENTIFIER recorded, naming what the identifier is and should be. */
void *id_object(hid_t id, H5I_type_t kind);

/* H5I_BADID, recording nothing, unless the identifier is live. */
H5I_type_t id_kind(hid_t id);

MUST_CHECK status id_retain(hid_t id);

/* Drops a reference, after checking the kind as id_object does. */
MUST_CHECK status id_release(hid_t id, H5I_type_t kind);

/* Drops every reference. */
MUST_CHECK status id_destroy(hid_t id);

typedef VECTOR(hid_t) id_list;

/* Appends the live identifiers of a kind, oldest first. */
MUST_CHECK status ids_of_kind(id_list *out, H5I_type_t kind);
