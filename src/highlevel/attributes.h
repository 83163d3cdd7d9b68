/* Whole attributes of an open object, for H5LT, H5TB and H5DS alike. */
#pragma once

#include "highlevel/scope.h"

/* Each replaces any attribute of that name, and leaves nothing in the scope. */
herr_t attribute_put(struct scope *scope, hid_t object, const char *name, hid_t type, hid_t space,
                     const void *values);
herr_t attribute_put_vector(struct scope *scope, hid_t object, const char *name, hid_t type,
                            hsize_t count, const void *values);
herr_t attribute_put_scalar(struct scope *scope, hid_t object, const char *name, hid_t type,
                            const void *value);
herr_t attribute_put_text(struct scope *scope, hid_t object, const char *name, const char *text);

/* A terminated string type that just holds `text`, held by the scope. */
hid_t text_type(struct scope *scope, const char *text);

struct attribute_values {
    hid_t id; /* Negative if there is no such attribute. */
    hid_t type, space;
    size_t count;
    void *values;
};

/* Opens and reads an attribute, if it exists, into memory of the scope. H5I_INVALID_HID as `type`
 * means the attribute's own. */
herr_t attribute_load(struct scope *scope, struct attribute_values *out, hid_t object,
                      const char *name, hid_t type);

/* The text of a string attribute, fixed or variable, for the caller to free; NULL if the attribute
 * is missing or is not one string. */
herr_t attribute_load_text(struct scope *scope, char **out, hid_t object, const char *name);

/* Whether the CLASS attribute is one of a list that ends with NULL. */
htri_t has_class_among(struct scope *scope, hid_t object, const char *const classes[]);

/* Copies as much as fits, with a terminator, unless `out` is NULL. Returns the whole length. */
ssize_t copy_text(char *out, size_t capacity, const char *text);
