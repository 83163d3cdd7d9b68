/* Attribute identifiers. */
#pragma once

#include "api/location.h"
#include "model/attribute.h"

struct attribute_handle {
    struct location owner;
    struct attribute *attribute;
    bool deleted; /* It can still be read, as it was then. */
};

/* The handle, with its attribute up to date; or NULL with the error recorded. */
struct attribute_handle *id_attribute(hid_t id);

/* As path_open, for the owner of an attribute, which cannot be reached from another attribute. */
MUST_CHECK status attribute_owner_open(struct location *out, hid_t from, const char *name,
                                       hid_t lapl);

/* Takes over the location, and opens its attribute. */
hid_t attribute_register_named(struct location *owner, const char *name, hid_t aapl);

/* As attribute_delete, telling the identifiers that have it open. */
MUST_CHECK status attribute_remove(struct object *owner, const char *name);
