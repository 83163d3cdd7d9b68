/* Entry points for the properties that programs define. The library's own have no names here.
 * A callback may change the very list it was called for, so each works on a clone. */
#include <string.h>

#include "api/plist_internal.h"

/* The properties of a list, or a class's own; NULL with the error recorded. */
static property_set *set_of(hid_t id, H5I_type_t kind)
{
    void *object = id_object(id, kind);
    if (!object)
        return NULL;
    return kind == H5I_GENPROP_CLS ? &((struct plist_class *)object)->properties
                                   : &((struct plist *)object)->properties;
}

static H5I_type_t list_or_class(hid_t id)
{
    return id_kind(id) == H5I_GENPROP_CLS ? H5I_GENPROP_CLS : H5I_GENPROP_LST;
}

/* As set_of, for a call that also takes a name. */
static property_set *set_for(hid_t id, H5I_type_t kind, const char *name)
{
    return VALID(name && *name, "the property needs a name") ? set_of(id, kind) : NULL;
}

static struct property *existing(hid_t id, H5I_type_t kind, const char *name)
{
    property_set *set = set_for(id, kind, name);
    if (!set)
        return NULL;
    struct property *property = properties_find(set, name);
    return EXPECT(property, E_NOT_FOUND, "property \"%s\" does not exist", name) ? property : NULL;
}

static herr_t define(hid_t id, H5I_type_t kind, const char *name, size_t size, const void *value,
                     struct property_callbacks callbacks)
{
    property_set *set = set_for(id, kind, name);
    AUTO_FREE struct property *property = NULL;
    if (!set || !VALID(value || size == 0, "property \"%s\" needs a value", name) ||
        property_create(&property, name, size, value, callbacks) != OK)
        return -1;
    return api_herr(properties_add(set, &property));
}

herr_t H5Pregister2(hid_t class_id, const char *name, size_t size, void *value,
                    H5P_prp_create_func_t create, H5P_prp_set_func_t set, H5P_prp_get_func_t get,
                    H5P_prp_delete_func_t discard, H5P_prp_copy_func_t copy,
                    H5P_prp_compare_func_t compare, H5P_prp_close_func_t close)
{
    API_SCOPE;
    return define(class_id, H5I_GENPROP_CLS, name, size, value,
                  (struct property_callbacks){create, set, get, discard, copy, compare, close});
}

herr_t H5Pregister1(hid_t class_id, const char *name, size_t size, void *value,
                    H5P_prp_create_func_t create, H5P_prp_set_func_t set, H5P_prp_get_func_t get,
                    H5P_prp_delete_func_t discard, H5P_prp_copy_func_t copy,
                    H5P_prp_close_func_t close)
{
    API_SCOPE;
    return define(class_id, H5I_GENPROP_CLS, name, size, value,
                  (struct property_callbacks){create, set, get, discard, copy, NULL, close});
}

herr_t H5Pinsert2(hid_t id, const char *name, size_t size, void *value, H5P_prp_set_func_t set,
                  H5P_prp_get_func_t get, H5P_prp_delete_func_t discard, H5P_prp_copy_func_t copy,
                  H5P_prp_compare_func_t compare, H5P_prp_close_func_t close)
{
    API_SCOPE;
    return define(id, H5I_GENPROP_LST, name, size, value,
                  (struct property_callbacks){NULL, set, get, discard, copy, compare, close});
}

herr_t H5Pinsert1(hid_t id, const char *name, size_t size, void *value, H5P_prp_set_func_t set,
                  H5P_prp_get_func_t get, H5P_prp_delete_func_t discard, H5P_prp_copy_func_t copy,
                  H5P_prp_close_func_t close)
{
    API_SCOPE;
    return define(id, H5I_GENPROP_LST, name, size, value,
                  (struct property_callbacks){NULL, set, get, discard, copy, NULL, close});
}

static status run(H5P_prp_cb2_t callback, const char *which, hid_t id, struct property *property)
{
    if (!callback)
        return OK;
    return callback_result(callback(id, property->name, property->size, property->value), which,
                           property->name);
}

/* Puts *incoming in the list in place of its namesake, whose value is then discarded. */
static status replace(hid_t id, struct property **incoming)
{
    property_set *set = set_of(id, H5I_GENPROP_LST);
    if (!set)
        return E_IDENTIFIER;
    AUTO_FREE struct property *old = properties_take(set, (*incoming)->name);
    TRY(properties_add(set, incoming));
    return old && !old->borrowed ? run(old->callbacks.discard, "delete", id, old) : OK;
}

/* A property whose value can be copied to or from `value`. */
static const struct property *with_value(hid_t id, const char *name, const void *value)
{
    const struct property *property = existing(id, H5I_GENPROP_LST, name);
    if (!property || !VALID(value, "the value's address is NULL") ||
        !VALID(property->size > 0, "property \"%s\" has no value: its size is zero", name))
        return NULL;
    return property;
}

herr_t H5Pset(hid_t id, const char *name, const void *value)
{
    API_SCOPE;
    const struct property *old = with_value(id, name, value);
    AUTO_FREE struct property *incoming = NULL;
    if (!old || property_create(&incoming, name, old->size, value, old->callbacks) != OK ||
        run(incoming->callbacks.set, "set", id, incoming) != OK)
        return -1;
    return api_herr(replace(id, &incoming));
}

herr_t H5Pget(hid_t id, const char *name, void *value)
{
    API_SCOPE;
    const struct property *property = with_value(id, name, value);
    AUTO_FREE struct property *clone = NULL;
    if (!property || property_clone(&clone, property) != OK ||
        run(clone->callbacks.get, "get", id, clone) != OK)
        return -1;
    memcpy(value, clone->value, clone->size);
    return 0;
}

herr_t H5Premove(hid_t id, const char *name)
{
    API_SCOPE;
    if (!existing(id, H5I_GENPROP_LST, name))
        return -1;
    AUTO_FREE struct property *property = properties_take(set_of(id, H5I_GENPROP_LST), name);
    return api_herr(run(property->callbacks.discard, "delete", id, property));
}

herr_t H5Punregister(hid_t class_id, const char *name)
{
    API_SCOPE;
    if (!existing(class_id, H5I_GENPROP_CLS, name))
        return -1;
    free(properties_take(set_of(class_id, H5I_GENPROP_CLS), name));
    return 0;
}

herr_t H5Pcopy_prop(hid_t to_id, hid_t from_id, const char *name)
{
    API_SCOPE;
    H5I_type_t kind = list_or_class(from_id);
    const struct property *property = existing(from_id, kind, name);
    property_set *to = property ? set_of(to_id, kind) : NULL;
    AUTO_FREE struct property *clone = NULL;
    if (!to || property_clone(&clone, property) != OK)
        return -1;
    if (kind == H5I_GENPROP_CLS) {
        free(properties_take(to, name));
        return api_herr(properties_add(to, &clone));
    }
    bool replacing = properties_find(to, name);
    if (property_adopt(clone, replacing ? clone->callbacks.copy : clone->callbacks.create) != OK)
        return -1;
    return api_herr(replace(to_id, &clone));
}

htri_t H5Pexist(hid_t id, const char *name)
{
    API_SCOPE;
    H5I_type_t kind = list_or_class(id);
    const property_set *set = set_for(id, kind, name);
    if (!set)
        return -1;
    if (kind == H5I_GENPROP_LST)
        return properties_find(set, name) != NULL;
    const struct plist_class *class = id_object(id, kind);
    while (class && !properties_find(&class->properties, name))
        class = class->parent;
    return class != NULL;
}

herr_t H5Pget_size(hid_t id, const char *name, size_t *size)
{
    API_SCOPE;
    const struct property *property = existing(id, list_or_class(id), name);
    if (!property || !VALID_RESULT(size))
        return -1;
    *size = property->size;
    return 0;
}

herr_t H5Pget_nprops(hid_t id, size_t *count)
{
    API_SCOPE;
    const property_set *set = set_of(id, list_or_class(id));
    if (!set || !VALID_RESULT(count))
        return -1;
    *count = set->count;
    return 0;
}

/* A list's own values come before those that it leaves to its class. */
static int by_visiting_order(const void *a, const void *b)
{
    const struct property *x = *(struct property *const *)a, *y = *(struct property *const *)b;
    return x->borrowed != y->borrowed ? x->borrowed - y->borrowed : strcmp(x->name, y->name);
}

int H5Piterate(hid_t id, int *position, H5P_iterate_t visit, void *data)
{
    API_SCOPE;
    const property_set *set = set_of(id, list_or_class(id));
    CLEANUP(properties_free) property_set snapshot = {0};
    if (!set || !VALID(visit, "the callback is NULL") || properties_clone(&snapshot, set) != OK)
        return -1;
    VECTOR_SORT(&snapshot, by_visiting_order);
    size_t at = position && *position > 0 ? (size_t)*position : 0;
    int result = 0;
    while (at < snapshot.count && (result = visit(id, snapshot.items[at]->name, data)) == 0)
        at++;
    GIVE(position, (int)(at < snapshot.count ? at : snapshot.count));
    if (result < 0)
        error_record(E_CALLBACK, "the callback failed at property \"%s\"",
                     snapshot.items[at]->name);
    return result;
}
