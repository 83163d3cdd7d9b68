/* H5F: opening, flushing and closing files, and finding what is open in them. */
#include <unistd.h>

#include "api/api.h"
#include "api/file_handle.h"
#include "api/h5f.h"
#include "api/h5t.h"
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
    REQUIRE((flags & swmr) == 0, E_UNSUPPORTED,
            "a single writer with many readers (SWMR) is not supported");
    return OK;
}

hid_t H5Fcreate(const char *name, unsigned flags, hid_t fcpl, hid_t fapl)
{
    API_SCOPE;
    struct file_handle *handle;
    status opened = file_handle_open(&handle, name,
                                     flags & H5F_ACC_TRUNC ? STORAGE_REPLACE : STORAGE_CREATE_NEW,
                                     fcpl, fapl, check_flags(flags, H5F_ACC_TRUNC | H5F_ACC_EXCL));
    return opened == OK ? identify(handle) : H5I_INVALID_HID;
}

hid_t H5Fopen(const char *name, unsigned flags, hid_t fapl)
{
    API_SCOPE;
    struct file_handle *handle;
    status opened =
        file_handle_open(&handle, name, flags & H5F_ACC_RDWR ? STORAGE_UPDATE : STORAGE_READ,
                         H5P_DEFAULT, fapl, check_flags(flags, H5F_ACC_RDWR | H5F_ACC_CREAT));
    return opened == OK ? identify(handle) : H5I_INVALID_HID;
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
    if (!handle)
        return -1;
    if (handle->degree == H5F_CLOSE_SEMI && handle->holders > 1 && id_references(file_id) == 1)
        return api_herr(
            FAIL(E_EXISTS, "can't close file, there are objects still open in %s", handle->name));
    return api_herr(id_release(file_id, H5I_FILE));
}

herr_t H5Fflush(hid_t id, H5F_scope_t scope)
{
    API_SCOPE;
    (void)scope;
    /* A file that has failed still has to meet the other ranks. */
    const struct location *location = id_location_peek(id);
    if (!location && !(location = id_location(id)))
        return -1;
    struct file *file = location->object->file;
    return api_herr(session_flush(file, file->parallel));
}

herr_t flush_object(const struct location *location)
{
    return location ? api_herr(session_flush(location->object->file, false)) : -1;
}

static status has_signature(bool *found, const char *name, hid_t fapl)
{
    TRY(name_check(name, "file name"));
    if (!plist_fapl(fapl))
        return E_IDENTIFIER;
    struct file_identity identity;
    *found = false;
    if (!storage_identify(&identity, name)) /* It may be open in memory. */
        for (const struct file_handle *open = file_handle_first(); open; open = open->next)
            *found |= open->file->identity.inode == 0 && strcmp(open->name, name) == 0;
    if (*found)
        return OK;
    struct storage *storage;
    uint64_t base;
    struct failure first = {0};
    TRY(storage_open_posix(&storage, name, STORAGE_READ, false));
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
    return unlink(name) == 0 ? OK : FAIL(E_NO_FILE, "unable to delete file '%s': %m", name);
}

herr_t H5Fdelete(const char *name, hid_t fapl_id)
{
    API_SCOPE;
    const struct fapl *fapl = plist_fapl(fapl_id);
    if (!fapl)
        return -1;
    struct team *team = fapl->driver == DRIVER_MPIO ? fapl->team : team_alone();
    if (session_gather(team) != OK)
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

hid_t H5Iget_file_id(hid_t id)
{
    API_SCOPE;
    const struct location *location = id_location_peek(id);
    if (!location && !(location = id_location(id)))
        return H5I_INVALID_HID;
    return file_handle_identify(location->file);
}

ssize_t H5Iget_name(hid_t id, char *name, size_t size)
{
    API_SCOPE;
    const struct location *location = id_location(id);
    CLEANUP(buffer_free) struct buffer path = {0};
    if (!location || location_name(&path, location) != OK)
        return -1;
    return api_copy_text(name, size, buffer_text(&path));
}
