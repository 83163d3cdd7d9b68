/* The named properties that programs add to a list or a class. */
#pragma once

#include <hdf5.h>

#include "base/memory.h"

struct property_callbacks {
    H5P_prp_create_func_t create;
    H5P_prp_set_func_t set;
    H5P_prp_get_func_t get;
    H5P_prp_delete_func_t discard;
    H5P_prp_copy_func_t copy;
    H5P_prp_compare_func_t compare;
    H5P_prp_close_func_t close;
};

/* One allocation, with the name after the value. */
struct property {
    const char *name;
    size_t size;
    struct property_callbacks callbacks;
    bool borrowed; /* The value is still the class's default, so a new one does not discard it. */
    _Alignas(max_align_t) unsigned char value[];
};

/* Sorted by name; all zeros is empty. */
typedef VECTOR(struct property *) property_set;

/* NULL, recording nothing, if there is none. */
struct property *properties_find(const property_set *set, const char *name);

/* These run no callbacks. A name that is added must be new, and one that is removed is taken out
 * for the caller to free. */
MUST_CHECK status property_create(struct property **out, const char *name, size_t size,
                                  const void *value, struct property_callbacks callbacks);
MUST_CHECK status property_clone(struct property **out, const struct property *property);
MUST_CHECK status properties_add(property_set *set, struct property **taken);
struct property *properties_take(property_set *set, const char *name);
MUST_CHECK status properties_clone(property_set *out, const property_set *set);
void properties_free(property_set *set);

/* Runs the create or copy callback, if it is not NULL, to give a clone a value of its own. */
MUST_CHECK status property_adopt(struct property *clone, H5P_prp_cb1_t callback);

/* Adds to a new list the properties of `from` whose names it lacks. `copying` tells a list that is
 * copied from a class whose defaults are taken. */
MUST_CHECK status properties_inherit(property_set *set, const property_set *from, bool copying);

/* Runs every close callback and frees the set. */
MUST_CHECK status properties_close(property_set *set);

bool properties_equal(const property_set *a, const property_set *b);

/* OK unless a callback's result is negative. */
MUST_CHECK status callback_result(herr_t result, const char *callback, const char *owner);
