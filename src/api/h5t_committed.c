/* H5T: datatypes that are objects in a file. */
#include "api/api.h"
#include "api/h5o.h"
#include "api/h5t.h"
#include "api/path.h"
#include "api/plist.h"
#include "type/definition.h"

status id_stored_type(struct stored_type *out, hid_t id, const struct file *file)
{
    const struct type_handle *handle = id_type_handle(id);
    if (!handle)
        return E_IDENTIFIER;
    struct object *owner = handle->committed ? handle->committed->object : NULL;
    out->owner = owner && owner->file == file ? owner : NULL;
    return type_for_file(&out->type, handle->type, file->medium.widths.offset);
}

static status attach(struct type_handle *handle, struct location *location)
{
    handle->committed = location_keep(location);
    return handle->committed ? OK : E_MEMORY;
}

static hid_t register_attached(struct type *type, struct location *location)
{
    hid_t id = type_register(type);
    if (id >= 0 && attach(id_type_handle(id), location) != OK)
        return id_abandon(id);
    return id;
}

hid_t type_register_committed(struct location *location)
{
    AUTO_TYPE struct type *type = NULL;
    struct object *object = location->object;
    if (header_type(&type, NULL, object->file, header_find(&object->header, MESSAGE_DATATYPE)) !=
        OK)
        return H5I_INVALID_HID;
    return register_attached(type, location);
}

hid_t type_register_stored(struct type *type, uint64_t owner, const struct location *user)
{
    AUTO_LOCATION struct location location = {0};
    if (owner != ADDR_UNDEF)
        return location_at_address(&location, user, owner) == OK
                   ? register_attached(type, &location)
                   : H5I_INVALID_HID;
    hid_t id = type_register(type);
    if (id >= 0)
        id_type_handle(id)->read_only = true;
    return id;
}

static status commit(hid_t from, const char *name, hid_t type_id, hid_t lcpl, hid_t tcpl,
                     hid_t tapl)
{
    struct type_handle *handle = id_type_handle(type_id);
    const struct ocpl *ocpl = handle ? plist_ocpl(tcpl) : NULL;
    if (!ocpl)
        return E_IDENTIFIER;
    REQUIRE(!handle->committed, E_ARGUMENT, "the datatype is already committed");
    REQUIRE(!handle->permanent, E_ARGUMENT,
            "a predefined or locked datatype cannot be committed; commit a copy made by H5Tcopy");
    TRY(type_check_storable(handle->type));
    AUTO_SITE struct site site = {0};
    AUTO_TYPE struct type *type = NULL;
    AUTO_LOCATION struct location location = {0};
    CLEANUP(header_free) struct header header = {0};
    TRY(path_creation_site(&site, from, name, lcpl, tapl));
    struct file *file = site.group.object->file;
    TRY(type_for_file(&type, handle->type, file->medium.widths.offset));
    TRY(stored_type_define(&header, file, ocpl->header, type));
    TRY(site_create(&location, &site, &header));
    return attach(handle, &location);
}

herr_t H5Tcommit2(hid_t from, const char *name, hid_t type, hid_t lcpl, hid_t tcpl, hid_t tapl)
{
    API_SCOPE;
    return api_herr(commit(from, name ? name : "", type, lcpl, tcpl, tapl));
}

herr_t H5Tcommit1(hid_t from, const char *name, hid_t type)
{
    API_SCOPE;
    return api_herr(commit(from, name ? name : "", type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

herr_t H5Tcommit_anon(hid_t from, hid_t type, hid_t tcpl, hid_t tapl)
{
    API_SCOPE;
    return api_herr(commit(from, NULL, type, H5P_DEFAULT, tcpl, tapl));
}

htri_t H5Tcommitted(hid_t id)
{
    API_SCOPE;
    const struct type_handle *handle = id_type_handle(id);
    return handle ? handle->committed != NULL : -1;
}

hid_t H5Topen2(hid_t from, const char *name, hid_t tapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location type = {0};
    return location_register_as(path_open(&type, from, name, tapl), &type, OBJECT_DATATYPE);
}

hid_t H5Topen1(hid_t from, const char *name)
{
    API_SCOPE;
    AUTO_LOCATION struct location type = {0};
    return location_register_as(path_open(&type, from, name, H5P_DEFAULT), &type, OBJECT_DATATYPE);
}

herr_t H5Tflush(hid_t id)
{
    API_SCOPE;
    return flush_identifier(id, id_location_of(id, H5I_DATATYPE));
}

hid_t H5Tget_create_plist(hid_t id)
{
    API_SCOPE;
    const struct type_handle *handle = id_type_handle(id);
    if (!handle || (handle->committed && !id_location(id)))
        return H5I_INVALID_HID;
    hid_t list = plist_create(H5P_CLS_DATATYPE_CREATE_ID_g);
    if (list >= 0 && handle->committed)
        plist_ocpl(list)->header = handle->committed->object->header.options;
    return list;
}
