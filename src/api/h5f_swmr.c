/* One writer and many readers. The writer's commits never overwrite what an earlier one needs, so a
 * reader sees the commit that it last refreshed to. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/file_handle.h"
#include "transfer/session.h"

herr_t H5Fstart_swmr_write(hid_t id)
{
    API_SCOPE;
    struct file_handle *handle = id_file(id);
    if (!handle || !VALID(!handle->file->has_readers, "file already in SWMR writing mode"))
        return -1;
    return api_herr(file_handle_admit_readers(handle));
}

/* Readers do not count how often they read again. */
herr_t H5Fget_metadata_read_retry_info(hid_t id, H5F_retry_info_t *info)
{
    API_SCOPE;
    if (!file_to_ask(id, info))
        return -1;
    *info = (H5F_retry_info_t){0};
    return 0;
}

/* The sources of a virtual dataset are files of their own. */
static herr_t refresh(const struct location *location)
{
    if (!location)
        return -1;
    struct file *file = location->object->file;
    for (const struct file_handle *linked = file_handle_first(); linked; linked = linked->next)
        if (linked->parent == file && linked->file != file && session_refresh(linked->file) != OK)
            return -1;
    if (!file->writable)
        object_unload(location->object);
    return api_herr(session_refresh(file));
}

herr_t H5Orefresh(hid_t id)
{
    API_SCOPE;
    return refresh(id_location(id));
}

herr_t H5Drefresh(hid_t id)
{
    API_SCOPE;
    return refresh(id_location_of(id, H5I_DATASET));
}

herr_t H5Grefresh(hid_t id)
{
    API_SCOPE;
    return refresh(id_location_of(id, H5I_GROUP));
}

herr_t H5Trefresh(hid_t id)
{
    API_SCOPE;
    return refresh(id_location_of(id, H5I_DATATYPE));
}
