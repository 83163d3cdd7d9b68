/* Datatype identifiers, as the other entry points see them. */
#pragma once

#include "api/location.h"
#include "model/stored_type.h"

/* What a datatype identifier holds. */
struct type_handle {
    struct type *type; /* Owned, and laid out as in memory. */
    bool read_only;    /* The setters refuse it. */
    bool permanent;    /* Predefined or locked: H5Tclose refuses it too. */
    /* The stored object that a committed datatype stands for, or NULL. Owned. */
    struct location *committed;
};

/* Each gives a borrowed pointer, or NULL with the error recorded. */
struct type_handle *id_type_handle(hid_t id);
struct type *id_type(hid_t id);

/* A new identifier, or H5I_INVALID_HID with the error recorded. It takes a reference of its own to
 * `type`, which may be laid out as in a file or as in memory. A setter on the identifier copies a
 * shared type first, so a type that anyone else retains never changes. */
hid_t type_register(struct type *type);

/* As type_register for the outcome of a builder: consumes *type, which is set if `built` is OK. */
hid_t type_register_built(status built, struct type **type);

/* The reference that a setter may replace, or NULL with the error recorded. */
struct type **id_type_to_change(hid_t id);

/* The type of a dataset, borrowed and laid out as in the file, or NULL with the error recorded.
 * Defined with the dataset entry points. */
struct type *dataset_id_type(hid_t id);

/* A type to store in `file`; the caller releases out->type. A datatype that is committed in that
 * file is shared. */
MUST_CHECK status id_stored_type(struct stored_type *out, hid_t id, const struct file *file);

/* A read-only identifier for the type of a dataset or attribute at `user`. `owner` is the address
 * of the committed datatype that it shares, or ADDR_UNDEF. */
hid_t type_register_stored(struct type *type, uint64_t owner, const struct location *user);

/* Takes over the location, which is of a committed datatype. */
hid_t type_register_committed(struct location *location);
