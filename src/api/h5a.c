/* H5A: creating, opening, reading, writing and removing attributes. */
#include "api/h5a.h"

#include "api/api.h"
#include "api/h5s.h"
#include "api/h5t.h"
#include "api/path.h"
#include "api/plist.h"
#include "base/slab.h"
#include "type/definition.h"

struct attribute_handle *id_attribute(hid_t id)
{
    struct attribute_handle *handle = id_object(id, H5I_ATTR);
    if (!handle || handle->deleted)
        return handle && object_ready(handle->owner.object) == OK ? handle : NULL;
    return attribute_refresh(&handle->attribute, handle->owner.object) == OK ? handle : NULL;
}

status attribute_owner_open(struct location *out, hid_t from, const char *name, hid_t lapl)
{
    REQUIRE(id_kind(from) != H5I_ATTR, E_IDENTIFIER, "an attribute cannot have attributes");
    return path_open(out, from, name, lapl);
}

static status close_handle(void *object)
{
    AUTO_SLAB struct attribute_handle *handle = object;
    attribute_release(handle->attribute);
    return location_close(&handle->owner);
}

/* Takes over both. */
static hid_t attribute_register(struct location *owner, struct attribute **attribute)
{
    struct attribute_handle *handle = slab_alloc(sizeof *handle);
    if (!handle)
        return api_herr(FAIL(E_MEMORY, "out of memory"));
    *handle = (struct attribute_handle){location_take(owner), TAKE(*attribute), false};
    handle->owner.object->users++;
    return id_register(H5I_ATTR, handle, close_handle);
}

hid_t attribute_register_named(struct location *owner, const char *name, hid_t aapl)
{
    AUTO_ATTRIBUTE struct attribute *attribute = NULL;
    if (name_check(name, "attribute name") != OK || !plist_lapl(aapl) ||
        attribute_open(&attribute, owner->object, name) != OK)
        return H5I_INVALID_HID;
    return attribute_register(owner, &attribute);
}

static hid_t create(hid_t from, const char *owner_name, const char *name, hid_t type_id,
                    hid_t space_id, hid_t acpl, hid_t aapl, hid_t lapl)
{
    AUTO_LOCATION struct location owner = {0};
    AUTO_ATTRIBUTE struct attribute *attribute = NULL;
    struct stored_type type;
    const struct scpl *scpl = plist_scpl(acpl);
    const struct space *space = scpl && plist_lapl(aapl) ? id_space(space_id) : NULL;
    if (!space || space_check_set(space) != OK || name_check(name, "attribute name") != OK ||
        attribute_owner_open(&owner, from, owner_name, lapl) != OK ||
        id_stored_type(&type, type_id, owner.object->file) != OK)
        return H5I_INVALID_HID;
    status created =
        attribute_create(&attribute, owner.object, name, scpl->charset, type, space_extent(space));
    type_release(type.type);
    return created == OK ? attribute_register(&owner, &attribute) : H5I_INVALID_HID;
}

hid_t H5Acreate1(hid_t owner, const char *name, hid_t type, hid_t space, hid_t acpl)
{
    API_SCOPE;
    return create(owner, ".", name, type, space, acpl, H5P_DEFAULT, H5P_DEFAULT);
}

hid_t H5Acreate2(hid_t owner, const char *name, hid_t type, hid_t space, hid_t acpl, hid_t aapl)
{
    API_SCOPE;
    return create(owner, ".", name, type, space, acpl, aapl, H5P_DEFAULT);
}

hid_t H5Acreate_by_name(hid_t from, const char *owner_name, const char *name, hid_t type,
                        hid_t space, hid_t acpl, hid_t aapl, hid_t lapl)
{
    API_SCOPE;
    return create(from, owner_name, name, type, space, acpl, aapl, lapl);
}

static hid_t open_named(hid_t from, const char *owner_name, const char *name, hid_t aapl,
                        hid_t lapl)
{
    AUTO_LOCATION struct location owner = {0};
    if (attribute_owner_open(&owner, from, owner_name, lapl) != OK)
        return H5I_INVALID_HID;
    return attribute_register_named(&owner, name, aapl);
}

hid_t H5Aopen(hid_t owner, const char *name, hid_t aapl)
{
    API_SCOPE;
    return open_named(owner, ".", name, aapl, H5P_DEFAULT);
}

hid_t H5Aopen_name(hid_t owner, const char *name)
{
    API_SCOPE;
    return open_named(owner, ".", name, H5P_DEFAULT, H5P_DEFAULT);
}

hid_t H5Aopen_by_name(hid_t from, const char *owner_name, const char *name, hid_t aapl, hid_t lapl)
{
    API_SCOPE;
    return open_named(from, owner_name, name, aapl, lapl);
}

herr_t H5Aclose(hid_t id)
{
    API_SCOPE;
    return api_herr(id_release(id, H5I_ATTR));
}

herr_t H5Aread(hid_t id, hid_t type_id, void *values)
{
    API_SCOPE;
    const struct attribute_handle *handle = id_attribute(id);
    struct type *type = handle ? id_type(type_id) : NULL;
    return type ? api_herr(attribute_read(values, type, handle->owner.object, handle->attribute))
                : -1;
}

herr_t H5Awrite(hid_t id, hid_t type_id, const void *values)
{
    API_SCOPE;
    const struct attribute_handle *handle = id_attribute(id);
    struct type *type = handle ? id_type(type_id) : NULL;
    if (type && handle->deleted)
        return api_herr(
            FAIL(E_NOT_FOUND, "attribute '%s' has been deleted", handle->attribute->record.name));
    return type ? api_herr(attribute_write(handle->owner.object, handle->attribute, type, values))
                : -1;
}

/* The identifier's handle, if it has this attribute open. */
static struct attribute_handle *handle_on(hid_t id, const struct object *owner, const char *name)
{
    struct attribute_handle *handle = (struct attribute_handle *)id_location_peek(id);
    bool is_on = handle && !handle->deleted && handle->owner.object == owner &&
                 strcmp(handle->attribute->record.name, name) == 0;
    return is_on ? handle : NULL;
}

status attribute_remove(struct object *owner, const char *name)
{
    AUTO_FREE id_list ids = {0};
    AUTO_ATTRIBUTE struct attribute *last = NULL;
    TRY(ids_of_kind(&ids, H5I_ATTR));
    if (ids.count > 0)
        TRY(attribute_find(&last, owner, name));
    TRY(attribute_delete(owner, name));
    VECTOR_EACH (id, &ids) {
        struct attribute_handle *handle = handle_on(*id, owner, name);
        if (handle && last) {
            last->references++;
            attribute_release(handle->attribute);
            handle->attribute = last;
            handle->deleted = true;
        }
    }
    return OK;
}

static herr_t delete_named(hid_t from, const char *owner_name, const char *name, hid_t lapl)
{
    AUTO_LOCATION struct location owner = {0};
    if (name_check(name, "attribute name") != OK ||
        attribute_owner_open(&owner, from, owner_name, lapl) != OK)
        return -1;
    return api_herr(attribute_remove(owner.object, name));
}

herr_t H5Adelete(hid_t owner, const char *name)
{
    API_SCOPE;
    return delete_named(owner, ".", name, H5P_DEFAULT);
}

herr_t H5Adelete_by_name(hid_t from, const char *owner_name, const char *name, hid_t lapl)
{
    API_SCOPE;
    return delete_named(from, owner_name, name, lapl);
}

/* Open identifiers follow the attribute to its new name. */
static status rename_attribute(hid_t from, const char *owner_name, const char *old_name,
                               const char *new_name, hid_t lapl)
{
    AUTO_LOCATION struct location owner = {0};
    AUTO_FREE id_list ids = {0};
    TRY(name_check(old_name, "old attribute name"));
    TRY(name_check(new_name, "new attribute name"));
    TRY(attribute_owner_open(&owner, from, owner_name, lapl));
    if (strcmp(old_name, new_name) == 0)
        return OK;
    TRY(ids_of_kind(&ids, H5I_ATTR));
    TRY(attribute_rename(owner.object, old_name, new_name));
    VECTOR_EACH (id, &ids) {
        struct attribute_handle *handle = handle_on(*id, owner.object, old_name);
        if (handle) {
            struct attribute *renamed;
            TRY(attribute_open(&renamed, owner.object, new_name));
            attribute_release(handle->attribute);
            handle->attribute = renamed;
        }
    }
    return OK;
}

herr_t H5Arename(hid_t owner, const char *old_name, const char *new_name)
{
    API_SCOPE;
    return api_herr(rename_attribute(owner, ".", old_name, new_name, H5P_DEFAULT));
}

herr_t H5Arename_by_name(hid_t from, const char *owner_name, const char *old_name,
                         const char *new_name, hid_t lapl)
{
    API_SCOPE;
    return api_herr(rename_attribute(from, owner_name, old_name, new_name, lapl));
}
