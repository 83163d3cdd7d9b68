/* Datatype identifiers, and the H5T calls that apply to every class. */
#include "api/h5t.h"

#include "api/api.h"
#include "api/ids.h"
#include "type/edit.h"
#include "type/services.h"

static status close_handle(void *object)
{
    AUTO_FREE struct type_handle *handle = object;
    type_release(handle->type);
    return handle->committed ? location_free(handle->committed) : OK;
}

struct type_handle *id_type_handle(hid_t id)
{
    return id_object(id, H5I_DATATYPE);
}

struct type *id_type(hid_t id)
{
    struct type_handle *handle = id_type_handle(id);
    return handle ? handle->type : NULL;
}

struct type **id_type_to_change(hid_t id)
{
    struct type_handle *handle = id_type_handle(id);
    if (!handle)
        return NULL;
    if (!handle->read_only && !handle->committed)
        return &handle->type;
    error_record(E_READ_ONLY, "datatype is read-only; change a copy made by H5Tcopy");
    return NULL;
}

static status handle_create(struct type_handle **out, struct type *type)
{
    AUTO_FREE struct type_handle *handle = calloc(1, sizeof *handle);
    REQUIRE_MEMORY(handle);
    TRY(type_for_memory(&handle->type, type));
    *out = TAKE(handle);
    return OK;
}

hid_t type_register(struct type *type)
{
    struct type_handle *handle;
    if (handle_create(&handle, type) != OK)
        return H5I_INVALID_HID;
    return id_register(H5I_DATATYPE, handle, close_handle);
}

hid_t type_register_built(status built, struct type **type)
{
    if (built != OK)
        return H5I_INVALID_HID;
    hid_t id = type_register(*type);
    type_release(TAKE(*type));
    return id;
}

static status create_enum(struct type **out, size_t size)
{
    REQUIRE(size == 1 || size == 2 || size == 4 || size == 8, E_ARGUMENT,
            "no native integer has %zu bytes", size);
    struct type model = integer_model(size, H5T_SGN_2, H5T_ORDER_LE);
    AUTO_TYPE struct type *base = NULL;
    TRY(type_create(&base, &model));
    return type_create(out, &(struct type){.class = H5T_ENUM, .base = base});
}

static status create_of_class(struct type **out, H5T_class_t class, size_t size)
{
    if (class == H5T_STRING)
        return type_create_string(out, size, H5T_STR_NULLTERM, H5T_CSET_ASCII);
    if (class == H5T_ENUM)
        return create_enum(out, size);
    REQUIRE(class == H5T_COMPOUND || class == H5T_OPAQUE, E_ARGUMENT,
            "H5Tcreate makes only compound, opaque, enumeration and string datatypes");
    return type_create(out, &(struct type){.class = class, .size = size});
}

hid_t H5Tcreate(H5T_class_t class, size_t size)
{
    API_SCOPE;
    struct type *type;
    return type_register_built(create_of_class(&type, class, size), &type);
}

hid_t H5Tcopy(hid_t id)
{
    API_SCOPE;
    struct type *type = id_kind(id) == H5I_DATASET ? dataset_id_type(id) : id_type(id);
    return type ? type_register(type) : H5I_INVALID_HID;
}

herr_t H5Tclose(hid_t type_id)
{
    API_SCOPE;
    const struct type_handle *handle = id_type_handle(type_id);
    if (!handle)
        return -1;
    return api_herr(handle->permanent
                        ? FAIL(E_ARGUMENT, "a predefined or locked datatype cannot be closed")
                        : id_release(type_id, H5I_DATATYPE));
}

herr_t H5Tlock(hid_t type_id)
{
    API_SCOPE;
    struct type_handle *handle = id_type_handle(type_id);
    if (!handle)
        return -1;
    if (handle->committed)
        return api_herr(FAIL(E_ARGUMENT, "a committed datatype cannot be locked"));
    handle->read_only = handle->permanent = true;
    return 0;
}

htri_t H5Tequal(hid_t first_id, hid_t second_id)
{
    API_SCOPE;
    const struct type *first = id_type(first_id);
    const struct type *second = first ? id_type(second_id) : NULL;
    return second ? type_equal(first, second) : -1;
}

H5T_class_t H5Tget_class(hid_t type_id)
{
    API_SCOPE;
    const struct type *type = id_type(type_id);
    return type ? type->class : H5T_NO_CLASS;
}

htri_t H5Tdetect_class(hid_t type_id, H5T_class_t class)
{
    API_SCOPE;
    const struct type *type = id_type(type_id);
    if (!type)
        return -1;
    if (class <= H5T_NO_CLASS || class >= H5T_NCLASSES)
        return api_herr(FAIL(E_ARGUMENT, "%d is not a datatype class", class));
    return type_contains(type, class);
}

htri_t H5Tis_variable_str(hid_t type_id)
{
    API_SCOPE;
    const struct type *type = id_type(type_id);
    return type ? type_is_variable_string(type) : -1;
}

size_t H5Tget_size(hid_t type_id)
{
    API_SCOPE;
    const struct type *type = id_type(type_id);
    return type ? type->size : 0;
}

herr_t H5Tset_size(hid_t type_id, size_t size)
{
    API_SCOPE;
    struct type **type = id_type_to_change(type_id);
    return type ? api_herr(type_set_size(type, size)) : -1;
}

hid_t H5Tget_super(hid_t type_id)
{
    API_SCOPE;
    const struct type *type = id_type(type_id);
    if (type && !type->base)
        error_record(E_ARGUMENT, "datatype is not derived from another");
    return type && type->base ? type_register(type->base) : H5I_INVALID_HID;
}

hid_t H5Tget_native_type(hid_t type_id, H5T_direction_t direction)
{
    API_SCOPE;
    struct type *type = id_type(type_id);
    if (!type)
        return H5I_INVALID_HID;
    /* C's types are told apart by size alone, so either direction finds the same one. */
    if ((unsigned)direction > H5T_DIR_DESCEND)
        return api_herr(FAIL(E_ARGUMENT, "%d is not a search direction", direction));
    struct type *native;
    return type_register_built(type_native(&native, type, type_services.half_is_native), &native);
}
