#include "api/path.h"

#include "api/file_handle.h"
#include "api/link_class.h"
#include "api/mount.h"
#include "api/observe.h"
#include "api/walk.h"

enum { NESTED_LINKS_MAX = 256 };

struct route {
    hid_t list;
    const struct lapl *access;
    size_t links_left;
    bool creating; /* Missing groups are made. */
};

static status follow(struct location *out, const struct location *from, const char *name,
                     struct route *route);

status name_check(const char *name, const char *what)
{
    PROFILE(observe_name(name));
    REQUIRE(name, E_ARGUMENT, "no %s: it is NULL", what);
    REQUIRE(name[0], E_ARGUMENT, "no %s: it is empty", what);
    return OK;
}

static status follow_external(struct location *out, const struct location *group,
                              const struct link *link, struct route *route)
{
    const char *path;
    struct file_handle *handle;
    TRY(external_link_open(&handle, &path, group, link, route->access));
    status followed = follow(out, &handle->root, path, route);
    file_handle_drop(handle);
    return followed;
}

/* An object, in whichever file of a tree of mounts, that is reached from `group` by a link. */
static status reach(struct location *out, const struct location *target,
                    const struct location *group, const char *name)
{
    struct location near = {.file = target->file, .path = group->path};
    TRY(object_ready(target->object));
    return location_make(out, target->object, &near, name);
}

/* The object keeps the name by which it was asked for. */
static status follow_soft(struct location *out, const struct location *group,
                          const struct link *link, struct route *route)
{
    AUTO_FREE char *path = strndup((const char *)link->value.data, link->value.size);
    REQUIRE_MEMORY(path);
    AUTO_LOCATION struct location target = {0};
    TRY(follow(&target, group, path, route));
    if (mount_top(target.file) == mount_top(group->file))
        return reach(out, &target, group, link->name);
    *out = location_take(&target);
    return OK;
}

static status follow_entry(struct location *out, const struct location *group,
                           const struct entry *entry, struct route *route)
{
    const struct link *link = &entry->link;
    if (link->type == LINK_HARD) {
        AUTO_OBJECT struct object *object = NULL;
        TRY_IN(entry_open(&object, group->object->file, entry), "object \"%s\"", link->name);
        const struct location *mounted = mount_on(object);
        return mounted ? reach(out, mounted, group, link->name)
                       : location_make(out, object, group, link->name);
    }
    REQUIRE(route->links_left > 0, E_LIMIT, "too many links on the way, at \"%s\"", link->name);
    route->links_left--;
    if (link->type != LINK_SOFT && !link_is_builtin_external(link->type))
        return link_class_follow(out, group, link, route->list, route->links_left);
    bool creating = route->creating;
    route->creating = false;
    TRY((link->type == LINK_SOFT ? follow_soft : follow_external)(out, group, link, route));
    route->creating = creating;
    return OK;
}

/* It keeps its links as its parent does. */
static status create_group(struct location *out, const struct location *parent, const char *name)
{
    struct links_info info;
    TRY(group_describe(&info, parent->object));
    CLEANUP(header_free) struct header header = {0};
    TRY(group_define(&header, parent->object->file, plist_ocpl(H5P_DEFAULT)->header, info.options));
    return site_create(out, &(struct site){*parent, name, H5T_CSET_ASCII, {0}}, &header);
}

static status step(struct location *out, const struct location *group, const char *name,
                   struct route *route, struct pool *pool)
{
    if (strcmp(name, ".") == 0)
        return location_copy(out, group);
    struct entry entry;
    TRY(object_ready(group->object));
    TRY(group_lookup(&entry, group->object, name, pool));
    if (entry.link.name)
        return follow_entry(out, group, &entry, route);
    REQUIRE(route->creating, E_NOT_FOUND, "object '%s' doesn't exist in %s", name,
            object_path(group->object));
    return create_group(out, group, name);
}

/* The next part of a path, and its length; zero at the end. */
static size_t next_part(const char **path)
{
    while (**path == '/')
        ++*path;
    return (size_t)(strchrnul(*path, '/') - *path);
}

/* Leaves site->group empty if the last link is in *from, which it may change. */
static status approach(struct site *site, const struct location **from, const char *path,
                       struct route *route)
{
    if (path[0] == '/')
        *from = &mount_top((*from)->file)->root;
    site->name = ".";
    for (size_t length; (length = next_part(&path)) > 0; path += length) {
        if (strcmp(site->name, ".") != 0) {
            struct location next;
            TRY(step(&next, *from, site->name, route, &site->pool));
            location_drop(&site->group);
            site->group = next;
            *from = &site->group;
        }
        site->name = path[length] ? pool_text(&site->pool, path, length) : path;
        REQUIRE_MEMORY(site->name);
    }
    return object_ready((*from)->object);
}

static status follow(struct location *out, const struct location *from, const char *name,
                     struct route *route)
{
    if (name[0] == '.' && !name[1]) { /* As for nearly every attribute. */
        TRY(object_ready(from->object));
        return location_copy(out, from);
    }
    AUTO_SITE struct site site = {0};
    TRY(approach(&site, &from, name, route));
    return step(out, from, site.name, route, &site.pool);
}

static status route_begin(struct route *route, const char *name, hid_t lapl)
{
    TRY(name_check(name, "name"));
    *route = (struct route){.list = lapl, .access = plist_lapl(lapl)};
    if (!route->access)
        return E_IDENTIFIER;
    size_t limit = route->access->max_links;
    route->links_left = limit < NESTED_LINKS_MAX ? limit : NESTED_LINKS_MAX;
    return OK;
}

status path_open_at(struct location *out, const struct location *from, const char *name, hid_t lapl)
{
    struct route route;
    TRY(route_begin(&route, name, lapl));
    return follow(out, from, name, &route);
}

/* A file that is mounted stands for the root of the whole tree. */
static const struct location *starting_point(hid_t id)
{
    const struct location *from = id_location(id);
    return from && from == &from->file->root ? &mount_top(from->file)->root : from;
}

status path_open(struct location *out, hid_t from_id, const char *name, hid_t lapl)
{
    const struct location *from = starting_point(from_id);
    return from ? path_open_at(out, from, name, lapl) : E_IDENTIFIER;
}

status path_open_nth(struct location *out, hid_t from, const char *name, H5_index_t index_by,
                     H5_iter_order_t order, hsize_t index, hid_t lapl)
{
    AUTO_LOCATION struct location group = {0};
    AUTO_SEQUENCE struct sequence links = {0};
    const struct entry *entry;
    struct route route;
    TRY(route_begin(&route, name, lapl));
    TRY(path_open(&group, from, name, lapl));
    TRY(sequence_of_links(&links, group.object, index_by, order));
    TRY(sequence_at(&entry, &links, index));
    return follow_entry(out, &group, entry, &route);
}

void site_drop(struct site *site)
{
    location_drop(&site->group);
    pool_free(&site->pool);
}

static status find_site(struct site *out, hid_t from_id, const char *name, struct route *route)
{
    const struct location *from = starting_point(from_id);
    if (!from)
        return E_IDENTIFIER;
    TRY(approach(out, &from, name, route));
    return out->group.object ? OK : location_copy(&out->group, from);
}

status path_site(struct site *out, hid_t from, const char *name, hid_t lapl)
{
    struct route route;
    TRY(route_begin(&route, name, lapl));
    return find_site(out, from, name, &route);
}

status path_new_site(struct site *out, hid_t from, const char *name, hid_t lcpl_id, hid_t lapl)
{
    struct route route;
    TRY(route_begin(&route, name, lapl));
    const struct lcpl *lcpl = plist_lcpl(lcpl_id);
    if (!lcpl)
        return E_IDENTIFIER;
    route.creating = lcpl->create_intermediate;
    out->charset = plist_scpl(lcpl_id)->charset;
    TRY(find_site(out, from, name, &route));
    REQUIRE(strcmp(out->name, ".") != 0, E_EXISTS, "name already exists: \"%s\"", name);
    return file_check_writable(out->group.object->file);
}

status path_creation_site(struct site *out, hid_t from, const char *name, hid_t lcpl, hid_t lapl)
{
    if (name)
        return path_new_site(out, from, name, lcpl, lapl);
    TRY(path_site(out, from, ".", lapl));
    out->name = NULL;
    return file_check_writable(out->group.object->file);
}

status site_entry(struct entry *out, struct site *site)
{
    TRY(group_lookup(out, site->group.object, site->name, &site->pool));
    REQUIRE(out->link.name, E_NOT_FOUND, "link '%s' doesn't exist in %s", site->name,
            object_path(site->group.object));
    return OK;
}

status site_create(struct location *out, const struct site *site, struct header *header)
{
    struct object *group = site->group.object;
    AUTO_OBJECT struct object *object = NULL;
    TRY(site->name ? group_create_member(&object, group, site->name, site->charset, header)
                   : object_create_anonymous(&object, group->file, header));
    return location_make(out, object, &site->group, site->name);
}
