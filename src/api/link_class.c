#include "api/link_class.h"

#include "api/api.h"
#include "api/file_handle.h"
#include "api/walk.h"

enum { CLASS_COUNT = H5L_TYPE_MAX - H5L_TYPE_UD_MIN + 1, CALLBACK_DEPTH_MAX = 64 };

/* A class is registered if it has a traversal function. */
static H5L_class_t classes[CLASS_COUNT];
static bool external_removed;
static bool any_wants_deletions;

static const H5L_class_t *class_of(unsigned type)
{
    const H5L_class_t *class = type >= H5L_TYPE_UD_MIN ? &classes[type - H5L_TYPE_UD_MIN] : NULL;
    return class && class->trav_func ? class : NULL;
}

bool link_is_builtin_external(unsigned type)
{
    return type == LINK_EXTERNAL && !external_removed;
}

void link_classes_stop(void)
{
    memset(classes, 0, sizeof classes);
    external_removed = any_wants_deletions = false;
}

static status require_registered(unsigned type)
{
    REQUIRE(class_of(type) || link_is_builtin_external(type), E_NOT_FOUND,
            "link class %u is not registered", type);
    return OK;
}

static status check_type(H5L_type_t type, H5L_type_t least)
{
    REQUIRE(type >= least && type <= H5L_TYPE_MAX, E_ARGUMENT,
            "the link type is %d, but must be from %d to %d", type, least, H5L_TYPE_MAX);
    return OK;
}

static status register_class(const H5L_class_t *class)
{
    REQUIRE(class, E_ARGUMENT, "the link class is NULL");
    REQUIRE(class->version >= 0 && class->version <= H5L_LINK_CLASS_T_VERS, E_ARGUMENT,
            "%d is not a version of H5L_class_t", class->version);
    TRY(check_type(class->id, H5L_TYPE_UD_MIN));
    REQUIRE(class->trav_func, E_ARGUMENT, "a link class needs a traversal function");
    classes[class->id - H5L_TYPE_UD_MIN] = *class;
    external_removed |= class->id == H5L_TYPE_EXTERNAL;
    any_wants_deletions |= class->del_func != NULL;
    return OK;
}

herr_t H5Lregister(const H5L_class_t *class)
{
    API_SCOPE;
    return api_herr(register_class(class));
}

herr_t H5Lunregister(H5L_type_t type)
{
    API_SCOPE;
    if (check_type(type, H5L_TYPE_HARD) != OK || require_registered((unsigned)type) != OK)
        return -1;
    classes[type - H5L_TYPE_UD_MIN] = (H5L_class_t){0};
    external_removed |= type == H5L_TYPE_EXTERNAL;
    return 0;
}

htri_t H5Lis_registered(H5L_type_t type)
{
    API_SCOPE;
    if (check_type(type, H5L_TYPE_HARD) != OK)
        return -1;
    return class_of((unsigned)type) || link_is_builtin_external((unsigned)type);
}

static status verdict_of(int64_t verdict, const char *callback, const struct link *link)
{
    REQUIRE(verdict >= 0, E_CALLBACK, "the %s callback failed for link \"%s\"", callback,
            link->name);
    return OK;
}

status link_class_follow(struct location *out, const struct location *group,
                         const struct link *link, hid_t lapl, size_t links_left)
{
    TRY_IN(require_registered(link->type), "link \"%s\"", link->name);
    REQUIRE(api_depth() < CALLBACK_DEPTH_MAX, E_LIMIT, "too many links on the way, at \"%s\"",
            link->name);
    const H5L_class_t *class = class_of(link->type);
    AUTO_LOAN hid_t list = plist_copy(lapl, H5P_CLS_LINK_ACCESS_ID_g);
    AUTO_LOAN hid_t group_id = list < 0 ? H5I_INVALID_HID : location_lend(group);
    if (group_id < 0)
        return error_latest()->code;
    plist_lapl(list)->max_links = links_left;
    struct bytes value = link->value;
    AUTO_LOAN hid_t found = class->version == H5L_LINK_CLASS_T_VERS_0
                                ? ((H5L_traverse_0_func_t)(void (*)(void)) class->trav_func)(
                                      link->name, group_id, value.data, value.size, list)
                                : class->trav_func(link->name, group_id, value.data, value.size,
                                                   list, H5P_LST_DATASET_XFER_ID_g);
    TRY(verdict_of(found, "traversal", link));
    const struct location *target = id_location(found);
    return target ? location_make(out, target->object, target, NULL) : error_latest()->code;
}

status link_class_query(size_t *out, void *value, size_t size, const struct link *link)
{
    const H5L_class_t *class = class_of(link->type);
    *out = 0;
    if (link_is_builtin_external(link->type)) {
        *out = link->value.size;
        if (value)
            memcpy(value, link->value.data, size < *out ? size : *out);
    } else if (class && class->query_func) {
        ssize_t length =
            class->query_func(link->name, link->value.data, link->value.size, value, size);
        TRY(verdict_of(length, "query", link));
        *out = (size_t)length;
    } else if (value && size > 0) {
        *(char *)value = '\0';
    }
    return OK;
}

status link_class_creating(const struct location *group, const struct link *link, hid_t lcpl)
{
    if (link->type < H5L_TYPE_UD_MIN)
        return OK;
    TRY(require_registered(link->type));
    const H5L_class_t *class = class_of(link->type);
    if (!class || !class->create_func)
        return OK;
    AUTO_LOAN hid_t id = location_lend(group);
    if (id < 0)
        return error_latest()->code;
    return verdict_of(class->create_func(link->name, id, link->value.data, link->value.size,
                                         lcpl == H5P_DEFAULT ? H5P_LST_LINK_CREATE_ID_g : lcpl),
                      "creation", link);
}

status link_class_copying(const struct location *group, const struct link *link, bool moving)
{
    if (link->type < H5L_TYPE_UD_MIN)
        return OK;
    TRY(require_registered(link->type));
    const H5L_class_t *class = class_of(link->type);
    H5L_copy_func_t tell = !class ? NULL : moving ? class->move_func : class->copy_func;
    if (!tell)
        return OK;
    AUTO_LOAN hid_t id = location_lend(group);
    if (id < 0)
        return error_latest()->code;
    return verdict_of(tell(link->name, id, link->value.data, link->value.size),
                      moving ? "move" : "copy", link);
}

static status tell_of_deletion(struct file_handle *handle, const struct link *link)
{
    const H5L_class_t *class = class_of(link->type);
    if (!class || !class->del_func)
        return OK;
    AUTO_LOAN hid_t id = file_handle_identify(handle);
    if (id < 0)
        return error_latest()->code;
    return verdict_of(class->del_func(link->name, id, link->value.data, link->value.size),
                      "deletion", link);
}

static bool goes_with_link(const struct object *object)
{
    return object && object->kind == OBJECT_GROUP && object_link_count(object) == 1;
}

status link_class_deleting(const struct location *group, const struct entry *entry)
{
    if (!any_wants_deletions)
        return OK;
    if (entry->link.type != LINK_HARD)
        return tell_of_deletion(group->file, &entry->link);
    AUTO_OBJECT struct object *target = NULL;
    TRY(entry_open(&target, group->object->file, entry));
    CLEANUP(walk_end) struct walk walk;
    TRY(walk_begin(&walk, target, H5_INDEX_NAME, H5_ITER_INC));
    for (;;) {
        walk.first_visit &= goes_with_link(walk.object) && walk.object->file == target->file;
        TRY(walk_next(&entry, &walk));
        if (!entry)
            return OK;
        TRY(tell_of_deletion(group->file, &entry->link));
    }
}
