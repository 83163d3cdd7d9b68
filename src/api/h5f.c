/* H5F: opening, flushing and closing files, and finding what is open in them. */
#include "api/api.h"
#include "api/driver.h"
#include "api/file_handle.h"
#include "api/h5t.h"
#include "api/mount.h"
#include "api/path.h"
#include "api/plist.h"
#include "transfer/session.h"

static hid_t identify(struct file_handle *handle)
{
    hid_t id = file_handle_identify(handle);
    file_handle_drop(handle);
    return id;
}

static status check_flags(unsigned flags, unsigned allowed)
{
    const unsigned swmr = H5F_ACC_SWMR_READ | H5F_ACC_SWMR_WRITE;
    REQUIRE((flags & ~(allowed | swmr)) == 0, E_ARGUMENT, "invalid flags %#x", flags);
    REQUIRE((~flags & (H5F_ACC_TRUNC | H5F_ACC_EXCL)) != 0, E_ARGUMENT,
            "H5F_ACC_TRUNC and H5F_ACC_EXCL exclude each other");
    return OK;
}

/* Closing takes every rank, so all must give the file up if one does. */
static hid_t identify_together(struct file_handle *handle, status ready)
{
    hid_t id = ready == OK ? file_handle_identify(handle) : H5I_INVALID_HID;
    struct failure first = {0};
    status mine = id < 0 ? error_latest()->code : OK;
    if (!error_keep(&first, team_agree(handle->file->team, mine)) && id >= 0)
        (void)error_keep(&first, id_release(id, H5I_FILE));
    file_handle_drop(handle);
    return error_restore(&first) == OK ? id : H5I_INVALID_HID;
}

hid_t H5Fcreate(const char *name, unsigned flags, hid_t fcpl, hid_t fapl)
{
    API_SCOPE;
    struct file_handle *handle;
    status opened =
        file_handle_open(&handle, name, flags & H5F_ACC_TRUNC ? flags : flags | H5F_ACC_EXCL, fcpl,
                         fapl, check_flags(flags, H5F_ACC_TRUNC | H5F_ACC_EXCL));
    return opened == OK ? identify_together(handle, OK) : H5I_INVALID_HID;
}

static status check_degree(const struct file_handle *handle)
{
    for (const struct file_handle *other = file_handle_first(); other; other = other->next)
        REQUIRE(other->file != handle->file || other->id == H5I_INVALID_HID || other->parent ||
                    other->degree == handle->degree,
                E_NO_FILE, "file close degree doesn't match: %s is already open with another",
                handle->name);
    return OK;
}

/* Holds the access list against what has been found: the file's format and its other openings. */
static status reconcile(const struct file_handle *handle)
{
    struct file *file = handle->file;
    if (!file->parallel)
        TRY(check_degree(handle));
    if (!abi.superblock_limits_bounds || file->superblock.version < 3)
        return OK;
    REQUIRE(file->high_bound >= H5F_LIBVER_V110, E_NO_FILE,
            "%s has the format of HDF5 1.10, which is above the high version bound", handle->name);
    if (file->low_bound < H5F_LIBVER_V110)
        file->low_bound = H5F_LIBVER_V110;
    return OK;
}

hid_t H5Fopen(const char *name, unsigned flags, hid_t fapl)
{
    API_SCOPE;
    struct file_handle *handle;
    status opened =
        file_handle_open(&handle, name, flags & H5F_ACC_RDWR ? flags : flags & ~H5F_ACC_CREAT,
                         H5P_DEFAULT, fapl, check_flags(flags, H5F_ACC_RDWR | H5F_ACC_CREAT));
    return opened == OK ? identify_together(handle, reconcile(handle)) : H5I_INVALID_HID;
}

hid_t H5Freopen(hid_t file_id)
{
    API_SCOPE;
    struct file_handle *original = id_file(file_id), *handle;
    return original && file_handle_reopen(&handle, original) == OK ? identify(handle)
                                                                   : H5I_INVALID_HID;
}

herr_t H5Fclose(hid_t file_id)
{
    API_SCOPE;
    const struct file_handle *handle = id_file(file_id);
    if (!handle || file_handle_check_release(handle) != OK)
        return -1;
    return api_herr(id_release(file_id, H5I_FILE));
}

herr_t H5Fflush(hid_t id, H5F_scope_t scope)
{
    API_SCOPE;
    /* A file that has failed still has to meet the other ranks. */
    const struct location *location = id_location_unchecked(id);
    if (!location)
        return -1;
    struct file *file = location->object->file;
    struct failure first = {0};
    for (const struct file_handle *linked = file_handle_first(); linked; linked = linked->next)
        if (linked->parent == file && linked->file != file && linked->file->team->size == 1)
            (void)error_keep(&first, session_flush(linked->file, false));
    (void)error_keep(&first, scope == H5F_SCOPE_GLOBAL && mounts_holding(location->file) > 0
                                 ? mounts_flush(location->file)
                                 : session_flush(file, file->parallel));
    /* A commit with no changes publishes nothing, but a driver may still hold the file's head. */
    if (first.code == OK && file->writable)
        (void)error_keep(&first, storage_publish(file->medium.storage));
    return api_herr(error_restore(&first));
}

static status has_signature(bool *found, const char *name, hid_t fapl)
{
    struct opening opening;
    TRY(name_check(name, "file name"));
    TRY(opening_prepare(&opening, name, STORAGE_READ, fapl));
    enum driver_kind kind = opening.fapl->driver->kind;
    struct file_identity on_disk;
    *found = kind != DRIVER_REGISTERED && file_in_memory(name) && !storage_identify(&on_disk, name);
    if (*found)
        return OK;
    opening.locking = LOCKING_OFF;
    if ((kind == DRIVER_CORE && !opening.fapl->image.bytes) || kind == DRIVER_LOG)
        TRY(opening_of_member(&opening, &opening, name, H5P_DEFAULT)); /* A glance needs neither. */
    struct storage *storage;
    uint64_t base;
    struct failure first = {0};
    TRY(opening_run(&storage, &opening));
    (void)error_keep(&first, superblock_locate(found, &base, storage));
    (void)error_keep(&first, storage_close(storage));
    return error_restore(&first);
}

htri_t H5Fis_accessible(const char *name, hid_t fapl)
{
    API_SCOPE;
    bool found;
    return has_signature(&found, name, fapl) == OK ? found : -1;
}

htri_t H5Fis_hdf5(const char *name)
{
    API_SCOPE;
    bool found;
    return has_signature(&found, name, H5P_DEFAULT) == OK ? found : -1;
}

static status delete_file(const char *name, hid_t fapl)
{
    bool found;
    TRY(has_signature(&found, name, fapl));
    REQUIRE(found, E_NOT_HDF5, "%s is not an HDF5 file", name);
    struct opening opening;
    TRY(opening_prepare(&opening, name, STORAGE_UPDATE, fapl));
    return opening_remove(&opening);
}

herr_t H5Fdelete(const char *name, hid_t fapl_id)
{
    API_SCOPE;
    const struct fapl *fapl = plist_fapl(fapl_id);
    struct team *team;
    if (!fapl || access_team(&team, fapl) != OK || session_gather(team) != OK)
        return -1;
    return api_herr(team_agree(team, team->rank == 0 ? delete_file(name, fapl_id) : OK));
}

/* With no handle, any open identifier counts, transient datatypes among them. */
static bool is_counted(hid_t id, const struct file_handle *handle, bool local)
{
    const struct location *location = id_location_peek(id);
    if (id_references(id) == 0)
        return false;
    if (!handle)
        return location || id_kind(id) != H5I_DATATYPE || !id_type_handle(id)->permanent;
    return location && (local ? location->file == handle : location->file->file == handle->file);
}

static status list_open(id_list *out, hid_t file_id, unsigned kinds)
{
    REQUIRE(kinds & H5F_OBJ_ALL, E_ARGUMENT, "no kind of object is asked for");
    const struct file_handle *handle = NULL;
    if (file_id != H5F_OBJ_ALL && !(handle = id_file(file_id)))
        return E_IDENTIFIER;
    if (kinds & H5F_OBJ_FILE)
        TRY(ids_of_kind(out, H5I_FILE));
    TRY(locations_list(out, kinds));
    size_t count = 0;
    VECTOR_EACH (id, out)
        if (is_counted(*id, handle, kinds & H5F_OBJ_LOCAL))
            out->items[count++] = *id;
    out->count = count;
    return OK;
}

ssize_t H5Fget_obj_count(hid_t file_id, unsigned kinds)
{
    API_SCOPE;
    AUTO_FREE id_list ids = {0};
    return list_open(&ids, file_id, kinds) == OK ? (ssize_t)ids.count : -1;
}

ssize_t H5Fget_obj_ids(hid_t file_id, unsigned kinds, size_t capacity, hid_t *out)
{
    API_SCOPE;
    AUTO_FREE id_list ids = {0};
    if (!out)
        return api_herr(FAIL(E_ARGUMENT, "the list is NULL"));
    if (list_open(&ids, file_id, kinds) != OK)
        return -1;
    size_t count = 0;
    for (; count < ids.count && count < capacity; count++)
        out[count] = ids.items[count];
    return (ssize_t)count;
}
