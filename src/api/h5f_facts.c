/* H5F: the facts and settings of an open file. */
#include "api/api.h"
#include "api/file_handle.h"
#include "api/h5g.h"
#include "api/plist.h"
#include "base/checked.h"

static struct file *id_usable_file(hid_t id)
{
    const struct location *root = id_location_of(id, H5I_FILE);
    return root ? root->object->file : NULL;
}

/* The file, if there is also somewhere to put the result. */
static struct file *file_to_ask(hid_t id, const void *out)
{
    struct file *file = id_usable_file(id);
    if (file && !out)
        error_record(E_ARGUMENT, "the pointer for the result is NULL");
    return out ? file : NULL;
}

static uint64_t end_of(const struct file *file)
{
    return file->superblock.base + (file->claims ? claims_end(file->claims) : file->medium.end);
}

ssize_t H5Fget_name(hid_t id, char *name, size_t size)
{
    API_SCOPE;
    const struct location *location = id_location(id);
    return location ? api_copy_text(name, size, location->file->name) : -1;
}

herr_t H5Fget_intent(hid_t id, unsigned *intent)
{
    API_SCOPE;
    const struct file *file = id_usable_file(id);
    if (file && intent)
        *intent = file->writable ? H5F_ACC_RDWR : H5F_ACC_RDONLY;
    return file ? 0 : -1;
}

herr_t H5Fget_fileno(hid_t id, unsigned long *number)
{
    API_SCOPE;
    const struct file *file = id_usable_file(id);
    if (file && number)
        *number = file->serial_number;
    return file ? 0 : -1;
}

herr_t H5Fget_filesize(hid_t id, hsize_t *size)
{
    API_SCOPE;
    const struct file *file = file_to_ask(id, size);
    uint64_t stored;
    if (!file || storage_size(&stored, file->medium.storage) != OK)
        return -1;
    *size = max_u64(file->superblock.base + stored, end_of(file));
    return 0;
}

herr_t H5Fget_eoa(hid_t id, haddr_t *end)
{
    API_SCOPE;
    const struct file *file = id_usable_file(id);
    if (file && end)
        *end = end_of(file);
    return file ? 0 : -1;
}

hssize_t H5Fget_freespace(hid_t id)
{
    API_SCOPE;
    const struct file *file = id_usable_file(id);
    return file ? (hssize_t)file->medium.free.total : -1;
}

hid_t H5Fget_access_plist(hid_t id)
{
    API_SCOPE;
    const struct file_handle *handle = id_file(id);
    hid_t list = handle ? plist_copy(handle->access, H5P_CLS_FILE_ACCESS_ID_g) : H5I_INVALID_HID;
    if (list < 0)
        return H5I_INVALID_HID;
    struct fapl *fapl = plist_fapl(list);
    fapl->low_bound = handle->file->low_bound;
    fapl->high_bound = handle->file->high_bound;
    fapl->close_degree = handle->degree == H5F_CLOSE_DEFAULT ? H5F_CLOSE_SEMI : handle->degree;
    return list;
}

hid_t H5Fget_create_plist(hid_t id)
{
    API_SCOPE;
    const struct location *root = id_location_of(id, H5I_FILE);
    hid_t list = root ? group_creation_list(root->object, H5P_CLS_FILE_CREATE_ID_g) : -1;
    if (list < 0)
        return H5I_INVALID_HID;
    const struct superblock *superblock = &root->object->file->superblock;
    struct fcpl *fcpl = plist_fcpl(list);
    fcpl->user_block = superblock->base;
    fcpl->widths = superblock->widths;
    fcpl->group_leaf_k = superblock->group_leaf_k;
    fcpl->group_node_k = superblock->group_node_k;
    fcpl->chunk_node_k = superblock->chunk_node_k;
    if (superblock->space.page_size > 0) {
        fcpl->space = superblock->space;
        fcpl->sharing = superblock->sharing;
    }
    fcpl->superblock_version = superblock->version;
    return list;
}

static status set_bounds(hid_t id, H5F_libver_t low, H5F_libver_t high)
{
    struct file *file = id_usable_file(id);
    if (!file)
        return error_latest()->code;
    REQUIRE(low >= H5F_LIBVER_EARLIEST && low <= high && high > H5F_LIBVER_EARLIEST &&
                high <= abi.latest_bound,
            E_ARGUMENT, "%d to %d is not a range of library versions", low, high);
    file->low_bound = low;
    file->high_bound = high;
    return OK;
}

herr_t H5Fset_libver_bounds(hid_t id, H5F_libver_t low, H5F_libver_t high)
{
    API_SCOPE;
    return api_herr(set_bounds(id, low, high));
}

herr_t H5Fset_latest_format(hid_t id, bool latest)
{
    API_SCOPE;
    return api_herr(
        set_bounds(id, latest ? abi.latest_bound : H5F_LIBVER_EARLIEST, abi.latest_bound));
}
