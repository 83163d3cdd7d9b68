#include "api/mount.h"

#include "api/api.h"
#include "api/file_handle.h"
#include "api/path.h"
#include "base/shared_text.h"
#include "transfer/session.h"

struct mount {
    struct mount *next; /* In order of mounting. */
    struct location *point;
    struct file_handle *child;
};

static struct mount *mounts;

static struct mount *mount_at(const struct object *group)
{
    struct mount *mount = mounts;
    while (mount && mount->point->object != group)
        mount = mount->next;
    return mount;
}

static struct mount *mount_of(const struct file_handle *child)
{
    struct mount *mount = mounts;
    while (mount && mount->child != child)
        mount = mount->next;
    return mount;
}

const struct location *mount_on(const struct object *group)
{
    const struct location *root = NULL;
    for (const struct mount *mount; (mount = mount_at(group)); group = root->object)
        root = &mount->child->root;
    return root;
}

struct file_handle *mount_top(struct file_handle *handle)
{
    for (const struct mount *mount; (mount = mount_of(handle));)
        handle = mount->point->file;
    return handle;
}

/* The paths of the objects that are open below a mount point lead elsewhere while it is in use.
 * Those that were opened through it cannot be named by way of it afterwards. */
static void update_paths(const struct mount *mount, const id_list *ids, bool mounting)
{
    VECTOR_EACH (id, ids) {
        struct location *location = id_location_peek(*id);
        const char *rest = location ? path_after(location->path, mount->point->path) : NULL;
        if (!rest)
            continue;
        if (location->object->file == mount->point->object->file)
            location->hidden = mounting && rest[0] && rest[1];
        else if (!mounting && mount_top(location->file) == mount->child)
            shared_text_drop(TAKE(location->path));
    }
}

unsigned mounts_holding(const struct file_handle *handle)
{
    unsigned count = 0;
    for (const struct mount *mount = mounts; mount; mount = mount->next)
        count += (unsigned)(mount->child == handle) + (mount->point->file == handle);
    return count;
}

static void detach(struct mount *mount)
{
    struct mount **link = &mounts;
    while (*link != mount)
        link = &(*link)->next;
    *link = mount->next;
    mount->next = NULL;
}

static status dispose(struct mount *mount)
{
    struct failure first = {0};
    (void)error_keep(&first, file_handle_release(mount->child));
    (void)error_keep(&first, location_free(mount->point));
    free(mount);
    return error_restore(&first);
}

static bool is_idle(const struct file_handle *handle)
{
    return handle->holders == mounts_holding(handle);
}

status mounts_reap(struct file_handle *handle)
{
    if (!mounts || !is_idle(handle))
        return OK;
    const struct file_handle *top = mount_top(handle);
    AUTO_FREE VECTOR(struct mount *) tree = {0};
    for (struct mount *mount = mounts; mount; mount = mount->next) {
        if (mount_top(mount->child) != top)
            continue;
        if (!is_idle(mount->child) || !is_idle(mount->point->file))
            return OK;
        TRY(VECTOR_PUSH(&tree, mount));
    }
    VECTOR_EACH (mount, &tree)
        detach(*mount);
    struct failure first = {0};
    VECTOR_EACH (mount, &tree)
        (void)error_keep(&first, dispose(*mount));
    return error_restore(&first);
}

status mounts_flush(struct file_handle *handle)
{
    struct file_handle *top = mount_top(handle);
    struct failure first = {0};
    (void)error_keep(&first, session_flush(top->file, top->file->parallel));
    for (const struct mount *mount = mounts; mount; mount = mount->next)
        if (mount_top(mount->child) == top)
            (void)error_keep(&first,
                             session_flush(mount->child->file, mount->child->file->parallel));
    return error_restore(&first);
}

/* Mounts are found by their groups, which all handles on a file share. */
static bool leads_to(const struct file *from, const struct file *to)
{
    for (const struct mount *mount = mounts; mount && from != to; mount = mount->next)
        if (mount->point->object->file == from && leads_to(mount->child->file, to))
            return true;
    return from == to;
}

static status check_mount(const struct location *point, const struct file_handle *child)
{
    const struct object *group = point->object;
    REQUIRE(group->kind == OBJECT_GROUP, E_ARGUMENT, "the mount point %s is not a group",
            object_path(group));
    REQUIRE(!mount_of(child), E_EXISTS, "%s is already mounted", child->name);
    REQUIRE(!mount_at(group), E_EXISTS, "a file is already mounted on %s", object_path(group));
    REQUIRE(!point->file->parent, E_ARGUMENT, "a mount point cannot lie beyond an external link");
    REQUIRE(!leads_to(child->file, group->file), E_ARGUMENT, "mounting %s there would make a loop",
            child->name);
    REQUIRE(child->degree == point->file->degree || child->file->parallel != group->file->parallel,
            E_ARGUMENT, "the two files have different close degrees");
    return OK;
}

static status find_point(struct location *out, hid_t from, const char *name)
{
    REQUIRE(id_kind(from) == H5I_FILE || id_kind(from) == H5I_GROUP, E_IDENTIFIER,
            "a mount point is found from a file or a group");
    return path_open(out, from, name, H5P_DEFAULT);
}

static status mount_file(hid_t from, const char *name, hid_t child_id)
{
    struct file_handle *child = id_file(child_id);
    if (!child)
        return E_IDENTIFIER;
    AUTO_LOCATION struct location point = {0};
    TRY(find_point(&point, from, name));
    TRY(check_mount(&point, child));
    AUTO_FREE id_list ids = {0};
    TRY(locations_list(&ids, H5F_OBJ_ALL));
    AUTO_FREE struct mount *mount = calloc(1, sizeof *mount);
    REQUIRE_MEMORY(mount && (mount->point = location_keep(&point)));
    mount->child = child;
    child->holders++;
    update_paths(mount, &ids, true);
    struct mount **last = &mounts;
    while (*last)
        last = &(*last)->next;
    *last = TAKE(mount);
    return OK;
}

herr_t H5Fmount(hid_t from, const char *name, hid_t child, hid_t list)
{
    API_SCOPE;
    if (list != H5P_DEFAULT && H5Pisa_class(list, H5P_CLS_FILE_MOUNT_ID_g) <= 0)
        return api_herr(FAIL(E_IDENTIFIER, "the property list is not a file mount list"));
    return api_herr(mount_file(from, name, child));
}

static status unmount_file(hid_t from, const char *name)
{
    AUTO_LOCATION struct location found = {0};
    TRY(find_point(&found, from, name));
    struct mount *mount = mount_at(found.object);
    if (!mount && found.object == found.file->root.object)
        mount = mount_of(found.file);
    REQUIRE(mount, E_NOT_FOUND, "\"%s\" is not a mount point", name);
    AUTO_FREE id_list ids = {0};
    TRY(locations_list(&ids, H5F_OBJ_ALL));
    location_drop(&found);
    detach(mount);
    update_paths(mount, &ids, false);
    return dispose(mount);
}

herr_t H5Funmount(hid_t from, const char *name)
{
    API_SCOPE;
    return api_herr(unmount_file(from, name));
}
