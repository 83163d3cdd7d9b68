/* Properties of features that Tutti lacks. Each reads as its default, and can be set only to that:
 * storing another value would promise a result that is not delivered. */
#include "api/plist_internal.h"

/* Part, type, default, feature, setter, getter. */
#define ABSENT_SCALARS(X)                                                                         \
    X(PART_FCPL, hsize_t, 4096, "paged file space", H5Pset_file_space_page_size,                  \
      H5Pget_file_space_page_size)                                                                \
    X(PART_FCPL, unsigned, 0, "shared object header messages", H5Pset_shared_mesg_nindexes,       \
      H5Pget_shared_mesg_nindexes)                                                                \
    X(PART_FAPL, hsize_t, 0, "the family driver", H5Pset_family_offset, H5Pget_family_offset)     \
    X(PART_FAPL, H5FD_mem_t, H5FD_MEM_DEFAULT, "the multi driver", H5Pset_multi_type,             \
      H5Pget_multi_type)                                                                          \
    X(PART_FAPL, uint64_t, 0, "relaxed integrity checks", H5Pset_relax_file_integrity_checks,     \
      H5Pget_relax_file_integrity_checks)                                                         \
    X(PART_DCPL, unsigned, 0, "leaving partial chunks unfiltered", H5Pset_chunk_opts,             \
      H5Pget_chunk_opts)                                                                          \
    X(PART_DAPL, hsize_t, 0, "virtual datasets", H5Pset_virtual_printf_gap,                       \
      H5Pget_virtual_printf_gap)                                                                  \
    X(PART_DAPL, H5D_vds_view_t, H5D_VDS_LAST_AVAILABLE, "virtual datasets", H5Pset_virtual_view, \
      H5Pget_virtual_view)                                                                        \
    X(PART_LAPL, unsigned, H5F_ACC_DEFAULT, "access flags for external links",                    \
      H5Pset_elink_acc_flags, H5Pget_elink_acc_flags)

/* Part, type, feature, setter, getter. */
#define ABSENT_CALLBACKS(X)                                                                    \
    X(PART_FAPL, H5F_flush_cb_t, "object flush callbacks", H5Pset_object_flush_cb,             \
      H5Pget_object_flush_cb)                                                                  \
    X(PART_LAPL, H5L_elink_traverse_t, "external link callbacks", H5Pset_elink_cb,             \
      H5Pget_elink_cb)                                                                         \
    X(PART_OCPYPL, H5O_mcdt_search_cb_t, "merging committed datatypes", H5Pset_mcdt_search_cb, \
      H5Pget_mcdt_search_cb)

/* Feature, setter, getter. */
#define ABSENT_PREFIXES(X)                                          \
    X("external storage", H5Pset_efile_prefix, H5Pget_efile_prefix) \
    X("virtual datasets", H5Pset_virtual_prefix, H5Pget_virtual_prefix)

enum { SHARED_LIST_MAX = 50, SHARED_TREE_MIN = 40 };

static herr_t only_default(hid_t id, unsigned part, bool is_default, const char *feature)
{
    return plist_to_change(id, part) && SUPPORTED(is_default, feature) ? 0 : -1;
}

#define AS_SCALAR_ACCESSORS(part, T, initial, feature, set, get)    \
    herr_t set(hid_t id, T value)                                   \
    {                                                               \
        API_SCOPE;                                                  \
        return only_default(id, part, value == (initial), feature); \
    }                                                               \
    PLIST_GETTER(get, part, T, initial)

#define AS_CALLBACK_ACCESSORS(part, T, feature, set, get)           \
    herr_t set(hid_t id, T callback, void *data)                    \
    {                                                               \
        API_SCOPE;                                                  \
        return only_default(id, part, !callback && !data, feature); \
    }                                                               \
    PLIST_GETTER2(get, part, T, NULL, void *, NULL)

#define AS_PREFIX_ACCESSORS(feature, set, get)                                          \
    herr_t set(hid_t id, const char *prefix)                                            \
    {                                                                                   \
        API_SCOPE;                                                                      \
        return only_default(id, PART_DAPL, !prefix || !*prefix, feature);               \
    }                                                                                   \
    ssize_t get(hid_t id, char *prefix, size_t capacity)                                \
    {                                                                                   \
        API_SCOPE;                                                                      \
        return plist_to_read(id, PART_DAPL) ? api_copy_text(prefix, capacity, "") : -1; \
    }

ABSENT_SCALARS(AS_SCALAR_ACCESSORS)
ABSENT_CALLBACKS(AS_CALLBACK_ACCESSORS)
ABSENT_PREFIXES(AS_PREFIX_ACCESSORS)

herr_t H5Pset_shared_mesg_phase_change(hid_t id, unsigned max_list, unsigned min_tree)
{
    API_SCOPE;
    return only_default(id, PART_FCPL, max_list == SHARED_LIST_MAX && min_tree == SHARED_TREE_MIN,
                        "shared object header messages");
}

PLIST_GETTER2(H5Pget_shared_mesg_phase_change, PART_FCPL, unsigned, SHARED_LIST_MAX, unsigned,
              SHARED_TREE_MIN)

herr_t H5Pset_file_image(hid_t id, void *image, size_t size)
{
    API_SCOPE;
    return only_default(id, PART_FAPL, !image && size == 0, "file images");
}

PLIST_GETTER2(H5Pget_file_image, PART_FAPL, void *, NULL, size_t, 0)

PLIST_GETTER(H5Pget_file_image_callbacks, PART_FAPL, H5FD_file_image_callbacks_t,
             (H5FD_file_image_callbacks_t){0})

herr_t H5Pset_mdc_log_options(hid_t id, bool enabled, const char *location, bool start_on_access)
{
    API_SCOPE;
    (void)location; /* Nothing goes there while logging is off. */
    return only_default(id, PART_FAPL, !enabled && !start_on_access, "metadata cache logs");
}

herr_t H5Pget_mdc_log_options(hid_t id, bool *enabled, char *location, size_t *location_size,
                              bool *start_on_access)
{
    API_SCOPE;
    api_copy_text(location, location_size ? *location_size : 0, "");
    GIVE(enabled, false);
    GIVE(location_size, 0);
    GIVE(start_on_access, false);
    return plist_to_read(id, PART_FAPL) ? 0 : -1;
}

static bool image_config_known(const H5AC_cache_image_config_t *config)
{
    return VALID(config && config->version == H5AC__CURR_CACHE_IMAGE_CONFIG_VERSION,
                 "the cache image configuration is NULL or of an unknown version");
}

herr_t H5Pset_mdc_image_config(hid_t id, H5AC_cache_image_config_t *config)
{
    API_SCOPE;
    if (!image_config_known(config))
        return -1;
    return only_default(id, PART_FAPL, !config->generate_image, "metadata cache images");
}

herr_t H5Pget_mdc_image_config(hid_t id, H5AC_cache_image_config_t *config)
{
    API_SCOPE;
    if (!plist_to_read(id, PART_FAPL) || !image_config_known(config))
        return -1;
    config->generate_image = config->save_resize_status = false;
    config->entry_ageout = H5AC__CACHE_IMAGE__ENTRY_AGEOUT__NONE;
    return 0;
}

int H5Pget_external_count(hid_t id)
{
    API_SCOPE;
    return plist_to_read(id, PART_DCPL) ? 0 : -1;
}

herr_t H5Pget_append_flush(hid_t id, unsigned rank, hsize_t boundary[], H5D_append_cb_t *callback,
                           void **data)
{
    API_SCOPE;
    for (unsigned i = 0; boundary && i < rank; i++)
        boundary[i] = 0;
    GIVE(callback, NULL);
    GIVE(data, NULL);
    return plist_to_read(id, PART_DAPL) ? 0 : -1;
}

herr_t H5Pset_filter_callback(hid_t id, H5Z_filter_func_t callback, void *data)
{
    API_SCOPE;
    return only_default(id, PART_DXPL, !callback && !data, "filter failure callbacks");
}

herr_t H5Pset_elink_fapl(hid_t id, hid_t access_id)
{
    API_SCOPE;
    return only_default(id, PART_LAPL, access_id == H5P_DEFAULT,
                        "a separate file access list for external links");
}

hid_t H5Pget_elink_fapl(hid_t id)
{
    API_SCOPE;
    return plist_to_read(id, PART_LAPL) ? H5P_DEFAULT : H5I_INVALID_HID;
}
