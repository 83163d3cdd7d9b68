/* H5G: groups. */
#include "api/h5g.h"

#include "api/api.h"
#include "api/arguments.h"
#include "api/h5o.h"
#include "api/mount.h"
#include "api/path.h"
#include "api/plist.h"

static status create(struct location *out, hid_t from, const char *name, hid_t lcpl, hid_t gcpl_id,
                     hid_t gapl)
{
    const struct gcpl *gcpl = plist_gcpl(gcpl_id);
    if (!gcpl)
        return E_IDENTIFIER;
    AUTO_SITE struct site site = {0};
    CLEANUP(header_free) struct header header = {0};
    TRY(path_creation_site(&site, from, name, lcpl, gapl));
    TRY(group_define(&header, site.group.object->file, plist_ocpl(gcpl_id)->header, gcpl->links));
    return site_create(out, &site, &header);
}

static hid_t create_named(hid_t from, const char *name, hid_t lcpl, hid_t gcpl, hid_t gapl)
{
    AUTO_LOCATION struct location group = {0};
    if (name_check(name, "name") != OK)
        return H5I_INVALID_HID;
    return location_register_as(create(&group, from, name, lcpl, gcpl, gapl), &group, OBJECT_GROUP);
}

hid_t H5Gcreate2(hid_t from, const char *name, hid_t lcpl, hid_t gcpl, hid_t gapl)
{
    API_SCOPE;
    return create_named(from, name, lcpl, gcpl, gapl);
}

hid_t H5Gcreate1(hid_t from, const char *name, size_t size_hint)
{
    API_SCOPE;
    if (size_hint > UINT32_MAX)
        return api_herr(FAIL(E_ARGUMENT, "the size hint must fit in 32 bits"));
    return create_named(from, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

hid_t H5Gcreate_anon(hid_t from, hid_t gcpl, hid_t gapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location group = {0};
    return location_register_as(create(&group, from, NULL, H5P_DEFAULT, gcpl, gapl), &group,
                                OBJECT_GROUP);
}

hid_t H5Gopen2(hid_t from, const char *name, hid_t gapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location group = {0};
    return location_register_as(path_open(&group, from, name, gapl), &group, OBJECT_GROUP);
}

hid_t H5Gopen1(hid_t from, const char *name)
{
    API_SCOPE;
    AUTO_LOCATION struct location group = {0};
    return location_register_as(path_open(&group, from, name, H5P_DEFAULT), &group, OBJECT_GROUP);
}

herr_t H5Gclose(hid_t id)
{
    API_SCOPE;
    return api_herr(id_release(id, H5I_GROUP));
}

herr_t H5Gflush(hid_t id)
{
    API_SCOPE;
    return flush_identifier(id, id_location_of(id, H5I_GROUP));
}

hid_t group_creation_list(struct object *group, hid_t class_id)
{
    struct links_info info;
    hid_t list = group_describe(&info, group) == OK ? plist_create(class_id) : H5I_INVALID_HID;
    if (list < 0)
        return H5I_INVALID_HID;
    plist_ocpl(list)->header = group->header.options;
    plist_gcpl(list)->links = info.options;
    return list;
}

hid_t H5Gget_create_plist(hid_t id)
{
    API_SCOPE;
    const struct location *group = id_location_of(id, H5I_GROUP);
    return group ? group_creation_list(group->object, H5P_CLS_GROUP_CREATE_ID_g) : H5I_INVALID_HID;
}

/* Links that await a commit count as stored where that will put them. */
static H5G_storage_type_t storage_type(const struct links_info *info, const struct object *group,
                                       uint64_t count)
{
    if (info->storage == LINKS_SYMBOL_TABLE && group->links.count == 0)
        return H5G_STORAGE_TYPE_SYMBOL_TABLE;
    bool dense = info->storage == LINKS_DENSE
                     ? group->links.count == 0 || count >= info->options.min_dense
                     : count > info->options.max_compact;
    return dense ? H5G_STORAGE_TYPE_DENSE : H5G_STORAGE_TYPE_COMPACT;
}

static status describe(H5G_info_t *out, struct object *group)
{
    REQUIRE_RESULT(out);
    struct links_info info;
    uint64_t count;
    TRY(group_describe(&info, group));
    TRY(group_count(&count, group));
    *out = (H5G_info_t){storage_type(&info, group, count), count, info.next_order,
                        mount_on(group) != NULL};
    return OK;
}

herr_t H5Gget_info(hid_t id, H5G_info_t *info)
{
    API_SCOPE;
    const struct location *group = id_group_location(id);
    return group ? api_herr(describe(info, group->object)) : -1;
}

herr_t H5Gget_info_by_name(hid_t from, const char *name, H5G_info_t *info, hid_t lapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location group = {0};
    return path_open(&group, from, name, lapl) == OK ? api_herr(describe(info, group.object)) : -1;
}

herr_t H5Gget_info_by_idx(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order,
                          hsize_t index, H5G_info_t *info, hid_t lapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location group = {0};
    if (path_open_nth(&group, from, name, index_by, order, index, lapl) != OK)
        return -1;
    return api_herr(describe(info, group.object));
}
