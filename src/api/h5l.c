/* H5L: making, moving and removing links. */
#include "api/api.h"
#include "api/link_class.h"
#include "api/path.h"
#include "api/walk.h"

static status add_at(const struct site *site, struct entry entry)
{
    entry.link.name = site->name;
    entry.link.charset = (uint8_t)site->charset;
    REQUIRE(!entry.target || entry.target->file == site->group.object->file, E_ARGUMENT,
            "interfile hard links are not allowed");
    return group_link(site->group.object, &entry);
}

/* An object that was created anonymously has had none. It can do without. */
static void name_for_messages(struct object *object, const struct site *site)
{
    AUTO_LOCATION struct location named = {0};
    if (location_make(&named, object, &site->group, site->name) != OK)
        error_clear();
}

static status add(hid_t from, const char *name, struct entry entry, hid_t lcpl, hid_t lapl)
{
    AUTO_SITE struct site site = {0};
    TRY(path_new_site(&site, from, name, lcpl, lapl));
    TRY(add_at(&site, entry));
    entry.link.name = site.name;
    struct failure first = {0};
    if (!error_keep(&first, link_class_creating(&site.group, &entry.link, lcpl)))
        (void)error_keep(&first, group_unlink(site.group.object, site.name));
    else if (entry.target && !entry.target->path)
        name_for_messages(entry.target, &site);
    return error_restore(&first);
}

static status settle_pair(hid_t *source, hid_t *target)
{
    REQUIRE(*source != H5L_SAME_LOC || *target != H5L_SAME_LOC, E_ARGUMENT,
            "the two locations cannot both be H5L_SAME_LOC");
    if (*source == H5L_SAME_LOC)
        *source = *target;
    if (*target == H5L_SAME_LOC)
        *target = *source;
    return OK;
}

herr_t H5Lcreate_hard(hid_t source, const char *source_name, hid_t target, const char *name,
                      hid_t lcpl, hid_t lapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location object = {0};
    if (settle_pair(&source, &target) != OK || path_open(&object, source, source_name, lapl) != OK)
        return -1;
    return api_herr(add(target, name, (struct entry){.target = object.object}, lcpl, lapl));
}

herr_t H5Olink(hid_t id, hid_t from, const char *name, hid_t lcpl, hid_t lapl)
{
    API_SCOPE;
    const struct location *object = id_location(id);
    if (!object)
        return -1;
    return api_herr(add(from, name, (struct entry){.target = object->object}, lcpl, lapl));
}

/* Without repeated slashes or a final one, as stock stores it. */
static void put_tidy_path(struct buffer *out, const char *path)
{
    for (const char *c = path; *c; c++)
        if (*c != '/' || (c[1] != '/' && (c[1] || c == path + strspn(path, "/") - 1)))
            buffer_put(out, c, 1);
}

static status add_value(hid_t from, const char *name, uint8_t type, const struct buffer *value,
                        hid_t lcpl, hid_t lapl)
{
    TRY(buffer_status(value));
    struct entry entry = {.link = {.type = type, .value = buffer_bytes(value)}};
    return add(from, name, entry, lcpl, lapl);
}

herr_t H5Lcreate_soft(const char *path, hid_t from, const char *name, hid_t lcpl, hid_t lapl)
{
    API_SCOPE;
    CLEANUP(buffer_free) struct buffer value = {0};
    if (name_check(path, "target") != OK)
        return -1;
    put_tidy_path(&value, path);
    return api_herr(add_value(from, name, LINK_SOFT, &value, lcpl, lapl));
}

herr_t H5Lcreate_external(const char *file_name, const char *path, hid_t from, const char *name,
                          hid_t lcpl, hid_t lapl)
{
    API_SCOPE;
    CLEANUP(buffer_free) struct buffer value = {0};
    if (name_check(file_name, "file name") != OK || name_check(path, "object name") != OK)
        return -1;
    buffer_put_zeros(&value, 1);
    buffer_put_string(&value, file_name);
    put_tidy_path(&value, path);
    buffer_put_zeros(&value, 1);
    return api_herr(add_value(from, name, LINK_EXTERNAL, &value, lcpl, lapl));
}

static status add_user_defined(hid_t from, const char *name, H5L_type_t type, struct bytes value,
                               hid_t lcpl, hid_t lapl)
{
    REQUIRE(type >= H5L_TYPE_UD_MIN && type <= H5L_TYPE_MAX, E_ARGUMENT,
            "%d is not a user-defined link type", type);
    REQUIRE(value.data || value.size == 0, E_ARGUMENT, "the link's value is NULL");
    return add(from, name, (struct entry){.link = {.type = (uint8_t)type, .value = value}}, lcpl,
               lapl);
}

herr_t H5Lcreate_ud(hid_t from, const char *name, H5L_type_t type, const void *value, size_t size,
                    hid_t lcpl, hid_t lapl)
{
    API_SCOPE;
    return api_herr(add_user_defined(from, name, type, (struct bytes){value, size}, lcpl, lapl));
}

static status remove_link(const struct location *group, const struct entry *entry)
{
    const char *name = entry->link.name;
    TRY(file_check_writable(group->object->file));
    TRY(link_class_deleting(group, entry));
    TRY(object_ready(group->object));
    TRY(group_unlink(group->object, name));
    return locations_rename(group, name, NULL, NULL);
}

herr_t H5Ldelete(hid_t from, const char *name, hid_t lapl)
{
    API_SCOPE;
    AUTO_SITE struct site site = {0};
    struct entry entry;
    if (path_site(&site, from, name, lapl) != OK || site_entry(&entry, &site) != OK)
        return -1;
    return api_herr(remove_link(&site.group, &entry));
}

herr_t H5Ldelete_by_idx(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order,
                        hsize_t index, hid_t lapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location group = {0};
    AUTO_SEQUENCE struct sequence links = {0};
    const struct entry *entry;
    if (path_open(&group, from, name, lapl) != OK ||
        sequence_of_links(&links, group.object, index_by, order) != OK ||
        sequence_at(&entry, &links, index) != OK)
        return -1;
    return api_herr(remove_link(&group, entry));
}

/* Inside itself, a group that had no other link would be lost with all that it holds. */
static status check_not_within(const struct site *from, const struct site *to,
                               const struct object *moved)
{
    if (!moved || moved->kind != OBJECT_GROUP || object_link_count(moved) > 1 ||
        from->group.object == to->group.object)
        return OK;
    const char *rest = path_after(to->group.path, from->group.path);
    bool within =
        to->group.object == moved || (rest && rest[0] && path_after(rest + 1, from->name));
    REQUIRE(!within, E_ARGUMENT, "group \"%s\" cannot be moved into itself", from->name);
    return OK;
}

static status relink(hid_t source, const char *source_name, hid_t target, const char *target_name,
                     hid_t lcpl, hid_t lapl, bool moving)
{
    AUTO_SITE struct site from = {0}, to = {0};
    AUTO_OBJECT struct object *object = NULL;
    struct entry entry;
    TRY(settle_pair(&source, &target));
    TRY(path_site(&from, source, source_name, lapl));
    TRY(site_entry(&entry, &from));
    if (entry.link.type == LINK_HARD)
        TRY(entry_open(&object, from.group.object->file, &entry));
    entry.target = object;
    if (moving)
        TRY(object_edit(from.group.object));
    TRY(path_new_site(&to, target, target_name, lcpl, lapl));
    if (moving)
        TRY(check_not_within(&from, &to, object));
    entry.link.name = to.name;
    TRY(link_class_copying(&to.group, &entry.link, moving));
    TRY(add_at(&to, entry));
    if (!moving)
        return OK;
    entry.link.name = from.name;
    if (!object)
        TRY(link_class_deleting(&from.group, &entry));
    TRY(group_unlink(from.group.object, from.name));
    return locations_rename(&from.group, from.name, &to.group, to.name);
}

herr_t H5Lmove(hid_t source, const char *source_name, hid_t target, const char *target_name,
               hid_t lcpl, hid_t lapl)
{
    API_SCOPE;
    return api_herr(relink(source, source_name, target, target_name, lcpl, lapl, true));
}

herr_t H5Lcopy(hid_t source, const char *source_name, hid_t target, const char *target_name,
               hid_t lcpl, hid_t lapl)
{
    API_SCOPE;
    return api_herr(relink(source, source_name, target, target_name, lcpl, lapl, false));
}
