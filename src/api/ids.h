/* Identifiers: counted handles on the library's objects. The kind is in the top byte, as in stock,
 * and the rest is a serial number, so a closed identifier is never valid again. Those registered
 * during start-up are predefined: they have the same values at every start, begin with no
 * references, and last until the library stops. */
#pragma once

#include <hdf5.h>

#include "base/memory.h"

enum { ID_KIND_LIMIT = 127 }; /* Kinds run from 1 to below this. */

/* Gives `object` an identifier with one reference; `close`, unless NULL, runs when the last one
 * goes, and the identifier is gone whatever it returns. During `close` the identifier still finds
 * its object but is not listed. On failure, calls `close` and returns H5I_INVALID_HID. */
hid_t id_register(H5I_type_t kind, void *object, status (*close)(void *object));

/* During start-up, registers an object that needs no closing and stores its identifier. */
MUST_CHECK status id_predefine(hid_t *global, H5I_type_t kind, void *object);

/* The object, or NULL with E_IDENTIFIER recorded, naming what the identifier is and should be. */
void *id_object(hid_t id, H5I_type_t kind);

/* H5I_BADID, recording nothing, unless the identifier is live. */
H5I_type_t id_kind(hid_t id);

/* E_IDENTIFIER, saying why, unless the identifier is live. */
MUST_CHECK status id_check_live(hid_t id);

MUST_CHECK status id_retain(hid_t id);

/* Drops a reference, after checking the kind as id_object does. */
MUST_CHECK status id_release(hid_t id, H5I_type_t kind);

/* Drops every reference. */
MUST_CHECK status id_destroy(hid_t id);

/* Destroys a new identifier whose object could not be finished, keeping the recorded failure. Gives
 * H5I_INVALID_HID. */
hid_t id_abandon(hid_t id);

typedef VECTOR(hid_t) id_list;

/* Appends the live identifiers of a kind, oldest first. */
MUST_CHECK status ids_of_kind(id_list *out, H5I_type_t kind);

size_t ids_count(H5I_type_t kind);

/* The references that the program has; zero if the identifier is not live. */
int id_references(hid_t id);

/* A hold keeps an identifier live for the library, unseen in its references. Both do nothing if the
 * identifier is not live. */
void id_hold(hid_t id);
MUST_CHECK status id_unhold(hid_t id);

/* An identifier whose object `realize` supplies when id_object first wants it. `discard` gets the
 * placeholder then, or when the identifier goes. */
hid_t id_register_future(H5I_type_t kind, void *placeholder, H5I_future_realize_func_t realize,
                         H5I_future_discard_func_t discard);
bool id_is_future(hid_t id);

/* Leaves the first `count` serial numbers to the program. */
void ids_skip_serials(unsigned count);

/* Identifiers registered between these two are predefined. */
void ids_begin_predefined(void);
void ids_end_predefined(void);

/* Destroys every identifier, users before what they use, and returns the first failure. */
MUST_CHECK status ids_stop(void);
