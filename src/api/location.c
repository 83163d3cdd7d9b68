#include "api/location.h"

#include "api/api.h"
#include "api/file_handle.h"
#include "api/h5t.h"
#include "api/mount.h"
#include "api/virtual.h"
#include "api/walk.h"
#include "base/checked.h"
#include "base/shared_text.h"
#include "base/slab.h"
#include "model/dataset.h"

/* Joins the parts of `name` to a path, leaving out "." and repeated slashes. */
static status path_join(char **out, const char *start, const char *name)
{
    if (name[0] == '/' || strcmp(start, "/") == 0)
        start = "";
    char *path = *out = shared_text_new(strlen(start) + strlen(name) + 2);
    REQUIRE_MEMORY(path);
    char *end = stpcpy(path, start);
    while (*name) {
        size_t length = (size_t)(strchrnul(name, '/') - name);
        if (length > 1 || (length == 1 && name[0] != '.')) {
            *end++ = '/';
            end = mempcpy(end, name, length);
        }
        name += length + (name[length] == '/');
    }
    if (end == path)
        *end++ = '/';
    *end = '\0';
    return OK;
}

const char *path_after(const char *path, const char *start)
{
    if (!path || !start)
        return NULL;
    size_t length = strcmp(start, "/") == 0 ? 0 : strlen(start);
    return strncmp(path, start, length) == 0 && (!path[length] || path[length] == '/')
               ? path + length
               : NULL;
}

status location_make(struct location *out, struct object *object, const struct location *near,
                     const char *name)
{
    AUTO_SHARED_TEXT char *path = NULL;
    if (name && !name[0])
        path = shared_text_retain(near->path);
    else if (name && (near->path || name[0] == '/'))
        TRY(path_join(&path, near->path ? near->path : "", name));
    if (!object->path && path)
        TRY(object_share_name(object, path));
    near->file->holders++;
    *out =
        (struct location){.object = object_retain(object), .file = near->file, .path = TAKE(path)};
    return OK;
}

status location_copy(struct location *out, const struct location *location)
{
    return location_make(out, location->object, location, "");
}

status location_at_address(struct location *out, const struct location *near, uint64_t address)
{
    AUTO_OBJECT struct object *object = NULL;
    REQUIRE(address != ADDR_UNDEF && address != 0, E_ARGUMENT,
            "the address or reference leads to no object");
    TRY(object_open(&object, near->object->file, address));
    REQUIRE(!object->edited || object->users > 0 || object_link_count(object) > 0, E_NOT_FOUND,
            "the object at address %" PRIu64 " has been deleted", address);
    return location_make(out, object, near, NULL);
}

/* Gives the handle, which still counts this holder. */
static struct file_handle *let_go(struct location *location)
{
    virtual_free(location->virtual);
    object_release(location->object);
    shared_text_drop(location->path);
    return location_take(location).file;
}

void location_drop(struct location *location)
{
    if (location->access != H5P_DEFAULT && id_unhold(location->access) != OK)
        error_warn("%s", error_latest()->text);
    if (location->object)
        file_handle_drop(let_go(location));
}

struct location *location_keep(struct location *location)
{
    struct location *kept = slab_alloc(sizeof *kept);
    if (!kept) {
        error_record(E_MEMORY, "out of memory");
        return NULL;
    }
    *kept = location_take(location);
    kept->object->users++;
    return kept;
}

status location_close(struct location *location)
{
    hid_t access = location->access;
    location->object->users--;
    status released = file_handle_release(let_go(location));
    status unheld = access == H5P_DEFAULT ? OK : id_unhold(access);
    return released != OK ? released : unheld;
}

status location_free(void *kept)
{
    AUTO_SLAB struct location *location = kept;
    return location_close(location);
}

/* An attribute's handle begins with the location of its owner. */
static struct location *location_in(void *handle, H5I_type_t kind)
{
    if (handle && kind == H5I_FILE)
        return &((struct file_handle *)handle)->root;
    return handle && kind == H5I_DATATYPE ? ((struct type_handle *)handle)->committed : handle;
}

static bool has_location(H5I_type_t kind)
{
    return kind == H5I_FILE || kind == H5I_GROUP || kind == H5I_DATASET || kind == H5I_DATATYPE ||
           kind == H5I_ATTR;
}

struct location *id_location_peek(hid_t id)
{
    H5I_type_t kind = id_kind(id);
    return has_location(kind) && !id_is_future(id) ? location_in(id_object(id, kind), kind) : NULL;
}

struct location *id_location_of(hid_t id, H5I_type_t kind)
{
    void *handle = id_object(id, kind);
    struct location *location = location_in(handle, kind);
    if (handle && !location)
        error_record(E_IDENTIFIER, "not a location: the datatype is not committed");
    return location && object_ready(location->object) == OK ? location : NULL;
}

struct location *id_location(hid_t id)
{
    H5I_type_t kind = id_kind(id);
    if (has_location(kind))
        return id_location_of(id, kind);
    if (id_check_live(id) == OK)
        error_record(E_IDENTIFIER, "identifier %" PRId64 " is not of a file or an object", id);
    error_prefix("not a location");
    return NULL;
}

struct location *id_group_location(hid_t id)
{
    return id_location_of(id, id_kind(id) == H5I_FILE ? H5I_FILE : H5I_GROUP);
}

struct location *id_location_unchecked(hid_t id)
{
    struct location *location = id_location_peek(id);
    return location ? location : id_location(id);
}

hid_t location_register(struct location *location)
{
    enum object_kind kind = location->object->kind;
    if (kind == OBJECT_DATATYPE)
        return type_register_committed(location);
    struct dataset *dataset;
    if (kind == OBJECT_DATASET && dataset_of(&dataset, location->object) != OK)
        return H5I_INVALID_HID;
    struct location *kept = location_keep(location);
    if (!kept)
        return H5I_INVALID_HID;
    return id_register(kind == OBJECT_GROUP ? H5I_GROUP : H5I_DATASET, kept, location_free);
}

hid_t location_register_as(status found, struct location *location, enum object_kind kind)
{
    if (found != OK)
        return H5I_INVALID_HID;
    const struct object *object = location->object;
    if (object->kind == kind)
        return location_register(location);
    return api_herr(FAIL(E_ARGUMENT, "not a %s: %s is a %s", object_kind_name(kind),
                         object_path(object), object_kind_name(object->kind)));
}

hid_t location_lend(const struct location *location)
{
    AUTO_LOCATION struct location copy = {0};
    return location_copy(&copy, location) == OK ? location_register(&copy) : H5I_INVALID_HID;
}

void loan_end(const hid_t *id)
{
    if (*id < 0 || id_references(*id) == 0)
        return;
    /* Letting go of a location last makes it the one to deal with a failure to close the file. */
    const struct location *location = id_location_peek(*id);
    struct file_handle *handle = location ? location->file : NULL;
    struct failure earlier = *error_latest();
    if (handle)
        handle->holders++;
    if (id_release(*id, id_kind(*id)) != OK)
        error_warn("%s", error_latest()->text);
    error_clear();
    (void)error_restore(&earlier);
    if (handle)
        file_handle_drop(handle);
}

status locations_list(id_list *out, unsigned kinds)
{
    static const struct {
        unsigned bit;
        H5I_type_t kind;
    } order[] = {{H5F_OBJ_DATASET, H5I_DATASET},
                 {H5F_OBJ_GROUP, H5I_GROUP},
                 {H5F_OBJ_DATATYPE, H5I_DATATYPE},
                 {H5F_OBJ_ATTR, H5I_ATTR}};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (kinds & order[i].bit)
            TRY(ids_of_kind(out, order[i].kind));
    return OK;
}

status location_name(struct buffer *out, const struct location *location)
{
    const struct location *root = &mount_top(location->file)->root;
    if (location->hidden)
        return OK;
    if (location->path || location->object == root->object) {
        buffer_print(out, "%s", location->path ? location->path : "/");
        return buffer_status(out);
    }
    CLEANUP(walk_end) struct walk walk;
    TRY(walk_begin(&walk, root->object, H5_INDEX_NAME, H5_ITER_INC));
    for (;;) {
        const struct entry *entry;
        TRY(walk_next(&entry, &walk));
        if (!entry)
            return OK;
        if (walk.object == location->object) {
            buffer_print(out, "/%s", buffer_text(&walk.path));
            return buffer_status(out);
        }
    }
}

static status rename_location(struct location *location, const char *from, const char *to)
{
    const char *rest = path_after(location->path, from);
    if (!rest)
        return OK;
    AUTO_SHARED_TEXT __attribute__((unused)) char *old = TAKE(location->path); /* Holds `rest`. */
    return to ? path_join(&location->path, to, rest + (rest[0] == '/')) : OK;
}

status locations_rename(const struct location *group, const char *name,
                        const struct location *new_group, const char *new_name)
{
    AUTO_SHARED_TEXT char *from = NULL, *to = NULL;
    AUTO_FREE id_list ids = {0};
    if (!group->path)
        return OK;
    TRY(path_join(&from, group->path, name));
    if (new_group && new_group->path)
        TRY(path_join(&to, new_group->path, new_name));
    TRY(locations_list(&ids, H5F_OBJ_ALL));
    VECTOR_EACH (id, &ids) {
        struct location *location = id_location_peek(*id);
        if (location && (location->object->file == group->object->file ||
                         mount_top(location->file) == mount_top(group->file)))
            TRY(rename_location(location, from, to));
    }
    return OK;
}
