/* H5A: asking about attributes, and finding them by position. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/h5a.h"
#include "api/h5s.h"
#include "api/h5t.h"
#include "api/path.h"
#include "api/plist.h"
#include "api/walk.h"

static htri_t exists(hid_t from, const char *owner_name, const char *name, hid_t lapl)
{
    AUTO_LOCATION struct location owner = {0};
    AUTO_ATTRIBUTE struct attribute *attribute = NULL;
    if (name_check(name, "attribute name") != OK ||
        attribute_owner_open(&owner, from, owner_name, lapl) != OK ||
        attribute_find(&attribute, owner.object, name) != OK)
        return -1;
    return attribute != NULL;
}

htri_t H5Aexists(hid_t owner, const char *name)
{
    API_SCOPE;
    return exists(owner, ".", name, H5P_DEFAULT);
}

htri_t H5Aexists_by_name(hid_t from, const char *owner_name, const char *name, hid_t lapl)
{
    API_SCOPE;
    return exists(from, owner_name, name, lapl);
}

hid_t H5Aget_space(hid_t id)
{
    API_SCOPE;
    const struct attribute_handle *handle = id_attribute(id);
    struct extent extent;
    if (!handle ||
        attribute_extent(&extent, handle->owner.object->file, &handle->attribute->record) != OK)
        return H5I_INVALID_HID;
    return space_register_new(&extent);
}

hid_t H5Aget_type(hid_t id)
{
    API_SCOPE;
    const struct attribute_handle *handle = id_attribute(id);
    uint64_t owner;
    if (!handle ||
        attribute_type_owner(&owner, handle->owner.object->file, &handle->attribute->record) != OK)
        return H5I_INVALID_HID;
    return type_register_stored(handle->attribute->type, owner, &handle->owner);
}

hid_t H5Aget_create_plist(hid_t id)
{
    API_SCOPE;
    const struct attribute_handle *handle = id_attribute(id);
    hid_t list = handle ? plist_create(H5P_CLS_ATTRIBUTE_CREATE_ID_g) : H5I_INVALID_HID;
    if (list >= 0)
        plist_scpl(list)->charset = handle->attribute->record.charset;
    return list;
}

static ssize_t give_name(char *out, size_t size, const char *name)
{
    if (!out && size > 0)
        return api_herr(FAIL(E_ARGUMENT, "the buffer is NULL"));
    return api_copy_text(out, size, name);
}

ssize_t H5Aget_name(hid_t id, size_t size, char *name)
{
    API_SCOPE;
    const struct attribute_handle *handle = id_object(id, H5I_ATTR);
    return handle ? give_name(name, size, handle->attribute->record.name) : -1;
}

hsize_t H5Aget_storage_size(hid_t id)
{
    API_SCOPE;
    const struct attribute_handle *handle = id_attribute(id);
    return handle ? handle->attribute->record.data.size : 0;
}

int H5Aget_num_attrs(hid_t id)
{
    API_SCOPE;
    AUTO_LOCATION struct location owner = {0};
    uint64_t count;
    if (attribute_owner_open(&owner, id, ".", H5P_DEFAULT) != OK ||
        attribute_count(&count, owner.object) != OK)
        return -1;
    return (int)count;
}

static status describe(H5A_info_t *out, const struct object *owner,
                       const struct attribute *attribute)
{
    REQUIRE_RESULT(out);
    bool tracked = owner->header.options.track_attribute_order;
    const struct attribute_record *record = &attribute->record;
    *out = (H5A_info_t){tracked, tracked ? record->order : 0, record->charset, record->data.size};
    return OK;
}

static status describe_named(H5A_info_t *out, struct object *owner, const char *name)
{
    AUTO_ATTRIBUTE struct attribute *attribute = NULL;
    TRY(name_check(name, "attribute name"));
    TRY(object_ready(owner));
    TRY(attribute_open(&attribute, owner, name));
    return describe(out, owner, attribute);
}

herr_t H5Aget_info(hid_t id, H5A_info_t *info)
{
    API_SCOPE;
    const struct attribute_handle *handle = id_attribute(id);
    return handle ? api_herr(describe(info, handle->owner.object, handle->attribute)) : -1;
}

herr_t H5Aget_info_by_name(hid_t from, const char *owner_name, const char *name, H5A_info_t *info,
                           hid_t lapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location owner = {0};
    if (attribute_owner_open(&owner, from, owner_name, lapl) != OK)
        return -1;
    return api_herr(describe_named(info, owner.object, name));
}

/* An object's attributes in some order, and the name of one of them. */
struct found {
    struct location owner;
    struct sequence attributes;
    const char *name;
};

static void found_drop(struct found *found)
{
    sequence_end(&found->attributes);
    location_drop(&found->owner);
}

#define AUTO_FOUND CLEANUP(found_drop)

static status find_all(struct found *out, hid_t from, const char *owner_name, H5_index_t index_by,
                       H5_iter_order_t order, hid_t lapl)
{
    TRY(attribute_owner_open(&out->owner, from, owner_name, lapl));
    return sequence_of_attributes(&out->attributes, out->owner.object, index_by, order);
}

static status find_nth(struct found *out, hid_t from, const char *owner_name, H5_index_t index_by,
                       H5_iter_order_t order, hsize_t index, hid_t lapl)
{
    const struct entry *entry;
    TRY(find_all(out, from, owner_name, index_by, order, lapl));
    TRY(sequence_at(&entry, &out->attributes, index));
    out->name = entry->link.name;
    return OK;
}

hid_t H5Aopen_by_idx(hid_t from, const char *owner_name, H5_index_t index_by, H5_iter_order_t order,
                     hsize_t index, hid_t aapl, hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_nth(&found, from, owner_name, index_by, order, index, lapl) != OK)
        return H5I_INVALID_HID;
    return attribute_register_named(&found.owner, found.name, aapl);
}

hid_t H5Aopen_idx(hid_t owner, unsigned index)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_nth(&found, owner, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, index, H5P_DEFAULT) != OK)
        return H5I_INVALID_HID;
    return attribute_register_named(&found.owner, found.name, H5P_DEFAULT);
}

herr_t H5Adelete_by_idx(hid_t from, const char *owner_name, H5_index_t index_by,
                        H5_iter_order_t order, hsize_t index, hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_nth(&found, from, owner_name, index_by, order, index, lapl) != OK)
        return -1;
    return api_herr(attribute_remove(found.owner.object, found.name));
}

herr_t H5Aget_info_by_idx(hid_t from, const char *owner_name, H5_index_t index_by,
                          H5_iter_order_t order, hsize_t index, H5A_info_t *info, hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_nth(&found, from, owner_name, index_by, order, index, lapl) != OK)
        return -1;
    return api_herr(describe_named(info, found.owner.object, found.name));
}

ssize_t H5Aget_name_by_idx(hid_t from, const char *owner_name, H5_index_t index_by,
                           H5_iter_order_t order, hsize_t index, char *name, size_t size,
                           hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_nth(&found, from, owner_name, index_by, order, index, lapl) != OK)
        return -1;
    return give_name(name, size, found.name);
}

/* One of the two callbacks is set. */
struct visitor {
    H5A_operator1_t old;
    H5A_operator2_t current;
    void *context;
    hid_t id;
    struct object *owner;
};

static herr_t call(const struct entry *entry, void *context)
{
    const struct visitor *visitor = context;
    const char *name = entry->link.name;
    if (visitor->old)
        return visitor->old(visitor->id, name, visitor->context);
    H5A_info_t info;
    status described = describe_named(&info, visitor->owner, name);
    if (described == E_NOT_FOUND) { /* An earlier callback removed it. */
        error_clear();
        return 0;
    }
    return described == OK ? visitor->current(visitor->id, name, &info, visitor->context) : -1;
}

/* Unless the visitor has an identifier, the owner gets one for the time being. */
static herr_t iterate(hid_t from, const char *owner_name, H5_index_t index_by,
                      H5_iter_order_t order, hsize_t *position, struct visitor visitor, hid_t lapl)
{
    if (!visitor.old && !visitor.current)
        return api_herr(FAIL(E_ARGUMENT, "the callback is NULL"));
    AUTO_FOUND struct found found = {0};
    AUTO_LOAN hid_t lent = H5I_INVALID_HID;
    if (find_all(&found, from, owner_name, index_by, order, lapl) != OK ||
        (visitor.id == H5I_INVALID_HID && (visitor.id = lent = location_lend(&found.owner)) < 0))
        return -1;
    visitor.owner = found.owner.object;
    return sequence_iterate(&found.attributes, position, call, &visitor);
}

herr_t H5Aiterate1(hid_t owner, unsigned *position, H5A_operator1_t visit, void *context)
{
    API_SCOPE;
    hsize_t next = position ? *position : 0;
    herr_t verdict = iterate(owner, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, &next,
                             (struct visitor){visit, NULL, context, owner, NULL}, H5P_DEFAULT);
    GIVE(position, (unsigned)next);
    return verdict;
}

herr_t H5Aiterate2(hid_t owner, H5_index_t index_by, H5_iter_order_t order, hsize_t *position,
                   H5A_operator2_t visit, void *context)
{
    API_SCOPE;
    return iterate(owner, ".", index_by, order, position,
                   (struct visitor){NULL, visit, context, owner, NULL}, H5P_DEFAULT);
}

herr_t H5Aiterate_by_name(hid_t from, const char *owner_name, H5_index_t index_by,
                          H5_iter_order_t order, hsize_t *position, H5A_operator2_t visit,
                          void *context, hid_t lapl)
{
    API_SCOPE;
    return iterate(from, owner_name, index_by, order, position,
                   (struct visitor){NULL, visit, context, H5I_INVALID_HID, NULL}, lapl);
}
