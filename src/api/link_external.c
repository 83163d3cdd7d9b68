/* External links: their value, and opening the file that one names. */
#include "api/file_handle.h"
#include "api/link_class.h"

status external_link_decode(const char **file, const char **path, struct bytes value)
{
    struct cursor c = cursor_over(value.data, value.size);
    uint8_t version_and_flags = cursor_u8(&c);
    *file = cursor_string(&c);
    *path = cursor_string(&c);
    REQUIRE(!c.overrun && version_and_flags == 0, E_CORRUPT, "it is not an external link's value");
    return OK;
}

/* The callback may change the flags, and the list, which is a copy. */
static status ask_about_external(unsigned *flags, hid_t list, const struct location *group,
                                 const struct link *link, const struct lapl *access)
{
    const char *file_name, *path;
    CLEANUP(buffer_free) struct buffer group_name = {0};
    TRY(external_link_decode(&file_name, &path, link->value));
    TRY(location_name(&group_name, group));
    if (*flags == H5F_ACC_DEFAULT)
        *flags = group->object->file->writable ? H5F_ACC_RDWR : H5F_ACC_RDONLY;
    REQUIRE(access->on_external_link(group->file->name, buffer_text(&group_name), file_name, path,
                                     flags, list, access->external_link_data) >= 0,
            E_CALLBACK, "the external link callback failed for link \"%s\"", link->name);
    REQUIRE(!(*flags & (H5F_ACC_TRUNC | H5F_ACC_EXCL)), E_ARGUMENT,
            "the external link callback chose flags that would create the file");
    return OK;
}

status external_link_open(struct file_handle **out, const char **path, const struct location *group,
                          const struct link *link, const struct lapl *access)
{
    const char *file_name;
    TRY(external_link_decode(&file_name, path, link->value));
    unsigned flags = access->external_flags;
    hid_t list = access->external_access;
    AUTO_LOAN hid_t copy = H5I_INVALID_HID;
    if (access->on_external_link) {
        bool inherits = list == H5P_DEFAULT && !group->object->file->parallel;
        list = copy = plist_copy(inherits ? group->file->access : list, H5P_CLS_FILE_ACCESS_ID_g);
        if (copy < 0)
            return error_latest()->code;
        TRY(ask_about_external(&flags, list, group, link, access));
    }
    TRY_IN(file_handle_follow(out, group->file, file_name, "HDF5_EXT_PREFIX",
                              access->external_prefix, list, flags),
           "unable to open external file of link \"%s\"", link->name);
    return OK;
}
