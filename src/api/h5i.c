/* H5I: the calls that take any identifier. */
#include "api/h5i.h"

#include "api/api.h"
#include "api/file_handle.h"

H5I_type_t H5Iget_type(hid_t id)
{
    API_SCOPE;
    return id_kind(id);
}

htri_t H5Iis_valid(hid_t id)
{
    API_SCOPE;
    return id_references(id) > 0;
}

int H5Iget_ref(hid_t id)
{
    API_SCOPE;
    return id_check_live(id) == OK ? id_references(id) : -1;
}

int H5Iinc_ref(hid_t id)
{
    API_SCOPE;
    return id_retain(id) == OK ? id_references(id) : -1;
}

int H5Idec_ref(hid_t id)
{
    API_SCOPE;
    if (id_check_live(id) != OK)
        return -1;
    H5I_type_t kind = id_kind(id);
    if (!is_library_kind(kind) && id_references(id) == 1)
        return api_herr(user_id_close(id, kind, false));
    if (kind == H5I_FILE && file_handle_check_release(id_file(id)) != OK)
        return -1;
    return id_release(id, kind) == OK ? id_references(id) : -1;
}

hid_t H5Iget_file_id(hid_t id)
{
    API_SCOPE;
    const struct location *location = id_location_unchecked(id);
    if (!location)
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
