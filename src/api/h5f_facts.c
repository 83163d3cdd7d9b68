/* H5F: the facts and settings of an open file. */
#include "api/api.h"
#include "api/driver.h"
#include "api/file_handle.h"
#include "api/h5f.h"
#include "api/h5g.h"
#include "api/plist_internal.h"
#include "base/checked.h"
#include "format/header.h"
#include "transfer/session.h"

static struct file *id_usable_file(hid_t id)
{
    const struct location *root = id_location_of(id, H5I_FILE);
    return root ? root->object->file : NULL;
}

struct file *file_to_ask(hid_t id, const void *out)
{
    struct file *file = id_usable_file(id);
    return file && VALID_RESULT(out) ? file : NULL;
}

static uint64_t end_of(const struct file *file)
{
    return file->superblock.base + (file->claims ? claims_end(file->claims) : file->superblock.end);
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
        *intent = file->writable ? H5F_ACC_RDWR | (file->has_readers ? H5F_ACC_SWMR_WRITE : 0)
                  : file->medium.follows_writer ? H5F_ACC_SWMR_READ
                                                : H5F_ACC_RDONLY;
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

/* Metadata takes no space until it is committed. One rank of several cannot commit by itself. */
static status commit_if_alone(struct file *file)
{
    return file->team->size == 1 ? session_flush(file, false) : OK;
}

herr_t H5Fget_filesize(hid_t id, hsize_t *size)
{
    API_SCOPE;
    struct file *file = file_to_ask(id, size);
    uint64_t stored;
    if (!file || commit_if_alone(file) != OK || storage_size(&stored, file->medium.storage) != OK)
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

/* Free space is of no kind, and counts as that of raw data. */
ssize_t H5Fget_free_sections(hid_t id, H5F_mem_t kind, size_t capacity, H5F_sect_info_t *sections)
{
    API_SCOPE;
    const struct file *file = id_usable_file(id);
    AUTO_FREE stretch_list free = {0};
    if (!file || !VALID(!sections || capacity > 0, "there is no room for any section") ||
        ((kind == H5FD_MEM_DEFAULT || kind == H5FD_MEM_DRAW) &&
         free_space_list(&free, &file->medium.free) != OK))
        return -1;
    for (size_t i = 0; sections && i < capacity && i < free.count; i++)
        sections[i] = (H5F_sect_info_t){free.items[i].address, free.items[i].size};
    return (ssize_t)free.count;
}

herr_t H5Fincrement_filesize(hid_t id, hsize_t increment)
{
    API_SCOPE;
    struct file *file = id_usable_file(id);
    uint64_t address;
    if (!file || file_check_writable(file) != OK)
        return -1;
    return file->team->rank == 0 && increment > 0
               ? api_herr(file_extend(&address, file, increment, 1))
               : 0;
}

static status describe(H5F_info2_t *out, hid_t id)
{
    const struct location *location = id_location(id);
    if (!location)
        return error_latest()->code;
    REQUIRE_RESULT(out);
    struct file *file = location->object->file;
    const struct superblock *superblock = &file->superblock;
    *out = (H5F_info2_t){.super = {superblock->version, superblock_size(superblock), 0},
                         .free.tot_space = file->medium.free.total};
    if (superblock->extension == ADDR_UNDEF)
        return OK;
    CLEANUP(header_free) struct header extension;
    TRY(header_read(&extension, &file->medium, superblock->extension));
    VECTOR_EACH (chunk, &extension.chunks)
        out->super.super_ext_size += chunk->size;
    return OK;
}

herr_t H5Fget_info2(hid_t id, H5F_info2_t *info)
{
    API_SCOPE;
    return api_herr(describe(info, id));
}

herr_t H5Fget_info1(hid_t id, H5F_info1_t *info)
{
    API_SCOPE;
    H5F_info2_t all = {0};
    if (describe(info ? &all : NULL, id) != OK)
        return -1;
    GIVE(info, ((H5F_info1_t){all.super.super_ext_size, {all.sohm.hdr_size, all.sohm.msgs_info}}));
    return 0;
}

static status read_image(uint64_t *size, void *buffer, size_t capacity,
                         const struct file_handle *handle)
{
    struct file *file = handle->file;
    REQUIRE(!plist_fapl(handle->access)->driver->first_path, E_UNSUPPORTED,
            "a file of the family or multi driver has no image");
    TRY(commit_if_alone(file));
    *size = file->writable ? file->medium.end : file->superblock.end;
    if (!buffer)
        return OK;
    REQUIRE(capacity >= *size, E_ARGUMENT, "the buffer has %zu bytes, but the image needs %zu",
            capacity, (size_t)*size);
    return storage_read(file->medium.storage, 0, buffer, *size);
}

ssize_t H5Fget_file_image(hid_t id, void *buffer, size_t capacity)
{
    API_SCOPE;
    uint64_t size;
    return id_usable_file(id) && read_image(&size, buffer, capacity, id_file(id)) == OK
               ? (ssize_t)size
               : -1;
}

herr_t H5Fget_vfd_handle(hid_t id, hid_t access, void **out)
{
    API_SCOPE;
    const struct file *file = file_to_ask(id, out);
    const struct fapl *fapl = file ? plist_fapl(access) : NULL;
    if (!fapl || !SUPPORTED(!file->parallel, "handing out the MPI_File of a parallel file") ||
        !SUPPORTED(plist_fapl(id_file(id)->access)->driver->kind != DRIVER_STDIO,
                   "handing out the FILE of the stdio driver"))
        return -1;
    return api_herr(storage_handle(out, file->medium.storage, fapl->member));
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
    if (!handle->file->parallel) {
        fapl->use_file_locking = handle->locking != LOCKING_OFF;
        if (fapl->use_file_locking)
            fapl->ignore_disabled_locks = handle->locking == LOCKING_IF_POSSIBLE;
    }
    plist_to_change(list, PART_FAPL)->tuning.page_buffer_size = page_buffer_size(handle);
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
    fcpl->space = superblock->space;
    fcpl->sharing = superblock->sharing;
    fcpl->superblock_version = superblock->version;
    return list;
}

static status set_bounds(hid_t id, H5F_libver_t low, H5F_libver_t high)
{
    struct file *file = id_usable_file(id);
    if (!file)
        return error_latest()->code;
    if (!version_bounds_usable(low, high))
        return E_ARGUMENT;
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
