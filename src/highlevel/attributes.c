#include "highlevel/attributes.h"

#include <stdio.h>
#include <string.h>

static herr_t put(struct scope *scope, hid_t object, const char *name, hid_t type, hid_t space,
                  const void *values)
{
    if (CHECK(H5Aexists(object, name)))
        CHECK(H5Adelete(object, name));
    hid_t attribute = HOLD(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    return values ? H5Awrite(attribute, type, values) : 0;
}

herr_t attribute_put(struct scope *scope, hid_t object, const char *name, hid_t type, hid_t space,
                     const void *values)
{
    return NESTED(put(scope, object, name, type, space, values));
}

/* A scalar if `count` is NULL. */
static herr_t put_shaped(struct scope *scope, hid_t object, const char *name, hid_t type,
                         const hsize_t *count, const void *values)
{
    DEMAND(values || (count && *count == 0), "the attribute's data is NULL");
    hid_t space = HOLD(count ? H5Screate_simple(1, count, NULL) : H5Screate(H5S_SCALAR));
    return put(scope, object, name, type, space, values);
}

herr_t attribute_put_vector(struct scope *scope, hid_t object, const char *name, hid_t type,
                            hsize_t count, const void *values)
{
    return NESTED(put_shaped(scope, object, name, type, &count, values));
}

herr_t attribute_put_scalar(struct scope *scope, hid_t object, const char *name, hid_t type,
                            const void *value)
{
    return NESTED(put_shaped(scope, object, name, type, NULL, value));
}

hid_t text_type(struct scope *scope, const char *text)
{
    DEMAND(text, "the string is NULL");
    hid_t type = HOLD(H5Tcopy(H5T_C_S1));
    CHECK(H5Tset_size(type, strlen(text) + 1));
    return type;
}

static herr_t put_text(struct scope *scope, hid_t object, const char *name, const char *text)
{
    return put_shaped(scope, object, name, CHECK(text_type(scope, text)), NULL, text);
}

herr_t attribute_put_text(struct scope *scope, hid_t object, const char *name, const char *text)
{
    return NESTED(put_text(scope, object, name, text));
}

herr_t attribute_load(struct scope *scope, struct attribute_values *out, hid_t object,
                      const char *name, hid_t type)
{
    *out = (struct attribute_values){.id = H5I_INVALID_HID};
    if (!CHECK(H5Aexists(object, name)))
        return 0;
    out->id = HOLD(H5Aopen(object, name, H5P_DEFAULT));
    out->type = type == H5I_INVALID_HID ? HOLD(H5Aget_type(out->id)) : type;
    out->space = HOLD(H5Aget_space(out->id));
    out->count = (size_t)CHECK(H5Sget_simple_extent_npoints(out->space));
    out->values = CHECK_POINTER(scope_elements(scope, out->type, out->space));
    return H5Aread(out->id, out->type, out->values);
}

static herr_t load_text(struct scope *scope, char **out, hid_t object, const char *name)
{
    struct attribute_values found;
    CHECK(attribute_load(scope, &found, object, name, H5I_INVALID_HID));
    if (found.count != 1 || CHECK(H5Tget_class(found.type)) != H5T_STRING)
        return 0;
    if (CHECK(H5Tis_variable_str(found.type))) {
        const char *text = *(char **)found.values;
        *out = strdup(text ? text : "");
    } else {
        *out = strndup(found.values, H5Tget_size(found.type));
    }
    return *out ? 0 : OUT_OF_MEMORY();
}

herr_t attribute_load_text(struct scope *scope, char **out, hid_t object, const char *name)
{
    *out = NULL;
    return NESTED(load_text(scope, out, object, name));
}

htri_t has_class_among(struct scope *scope, hid_t object, const char *const classes[])
{
    AUTO_FREE char *class = NULL;
    CHECK(attribute_load_text(scope, &class, object, "CLASS"));
    while (class && *classes && strcmp(class, *classes) != 0)
        classes++;
    return class && *classes;
}

ssize_t copy_text(char *out, size_t capacity, const char *text)
{
    return snprintf(out, out ? capacity : 0, "%s", text);
}
