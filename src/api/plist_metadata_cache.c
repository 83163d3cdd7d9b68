/* The configuration, log and image of stock's metadata cache. See plist_tuning.h. */
#include "api/plist_internal.h"
#include "base/checked.h"

/* The numeric members of H5AC_cache_config_t, with their defaults. */
#define CACHE_SETTINGS(X)                          \
    X(version, H5AC__CURR_CACHE_CONFIG_VERSION)    \
    X(rpt_fcn_enabled, false)                      \
    X(open_trace_file, false)                      \
    X(close_trace_file, false)                     \
    X(evictions_enabled, true)                     \
    X(set_initial_size, true)                      \
    X(initial_size, 2 * MIB)                       \
    X(min_clean_fraction, 0.3)                     \
    X(max_size, 32 * MIB)                          \
    X(min_size, MIB)                               \
    X(epoch_length, 50000)                         \
    X(incr_mode, H5C_incr__threshold)              \
    X(lower_hr_threshold, 0.9)                     \
    X(increment, 2)                                \
    X(apply_max_increment, true)                   \
    X(max_increment, 4 * MIB)                      \
    X(flash_incr_mode, H5C_flash_incr__add_space)  \
    X(flash_multiple, 1)                           \
    X(flash_threshold, 0.25)                       \
    X(decr_mode, H5C_decr__age_out_with_threshold) \
    X(upper_hr_threshold, 0.999)                   \
    X(decrement, 0.9)                              \
    X(apply_max_decrement, true)                   \
    X(max_decrement, MIB)                          \
    X(epochs_before_eviction, 3)                   \
    X(apply_empty_reserve, true)                   \
    X(empty_reserve, 0.1)                          \
    X(dirty_bytes_threshold, 256 * KIB)            \
    X(metadata_write_strategy, H5AC_METADATA_WRITE_STRATEGY__DISTRIBUTED)

static const H5AC_cache_config_t *metadata_cache(const struct tuning *tuning)
{
#define AS_DEFAULT(member, value) .member = (value),
    static const H5AC_cache_config_t initial = {CACHE_SETTINGS(AS_DEFAULT)};
    return tuning->metadata_cache ? tuning->metadata_cache : &initial;
}

bool metadata_cache_equal(const struct tuning *a, const struct tuning *b)
{
    const H5AC_cache_config_t *x = metadata_cache(a), *y = metadata_cache(b);
#define AND_EQUAL(member, value) &&x->member == y->member
    return true CACHE_SETTINGS(AND_EQUAL);
}

static bool cache_config_known(const H5AC_cache_config_t *config)
{
    return VALID(config && config->version == H5AC__CURR_CACHE_CONFIG_VERSION,
                 "the cache configuration is NULL or of an unknown version");
}

herr_t metadata_cache_set(struct tuning *tuning, const H5AC_cache_config_t *config)
{
    if (!cache_config_known(config) ||
        !VALID(config->min_size <= config->max_size, "min_size exceeds max_size") ||
        !VALID(!config->set_initial_size || (config->initial_size >= config->min_size &&
                                             config->initial_size <= config->max_size),
               "initial_size must lie between min_size and max_size") ||
        !VALID(is_fraction(config->min_clean_fraction),
               "min_clean_fraction must lie between 0 and 1") ||
        !SUPPORTED(!config->open_trace_file, "metadata cache trace files"))
        return -1;
    H5AC_cache_config_t **stored = &tuning->metadata_cache;
    if (!EXPECT(*stored || (*stored = malloc(sizeof **stored)), E_MEMORY, "out of memory"))
        return -1;
    **stored = *config;
    return 0;
}

herr_t metadata_cache_get(H5AC_cache_config_t *config, const struct tuning *tuning)
{
    if (!cache_config_known(config))
        return -1;
    *config = *metadata_cache(tuning);
    return 0;
}

herr_t H5Pset_mdc_config(hid_t id, H5AC_cache_config_t *config)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    return list ? metadata_cache_set(&list->tuning, config) : -1;
}

herr_t H5Pget_mdc_config(hid_t id, H5AC_cache_config_t *config)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    return list ? metadata_cache_get(config, &list->tuning) : -1;
}

herr_t H5Pset_mdc_log_options(hid_t id, bool enabled, const char *location, bool start_on_access)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list || !VALID(location, "the log's location is NULL") ||
        plist_set_text(&list->tuning.log_location, location) != OK)
        return -1;
    list->tuning.log_enabled = enabled;
    list->tuning.log_at_once = start_on_access;
    return 0;
}

herr_t H5Pget_mdc_log_options(hid_t id, bool *enabled, char *location, size_t *location_size,
                              bool *start_on_access)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    if (!list)
        return -1;
    const char *text = list->tuning.log_location;
    ssize_t length = text ? api_copy_text(location, location_size ? *location_size : 0, text) : -1;
    GIVE(enabled, list->tuning.log_enabled);
    GIVE(location_size, (size_t)(length + 1));
    GIVE(start_on_access, list->tuning.log_at_once);
    return 0;
}

static bool image_config_known(const H5AC_cache_image_config_t *config)
{
    return VALID(config && config->version == H5AC__CURR_CACHE_IMAGE_CONFIG_VERSION,
                 "the cache image configuration is NULL or of an unknown version");
}

herr_t H5Pset_mdc_image_config(hid_t id, H5AC_cache_image_config_t *config)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list || !image_config_known(config) ||
        !VALID(!config->save_resize_status, "save_resize_status must be false") ||
        !VALID(config->entry_ageout == H5AC__CACHE_IMAGE__ENTRY_AGEOUT__NONE,
               "entry_ageout must be H5AC__CACHE_IMAGE__ENTRY_AGEOUT__NONE"))
        return -1;
    list->tuning.cache_image = config->generate_image;
    return 0;
}

herr_t H5Pget_mdc_image_config(hid_t id, H5AC_cache_image_config_t *config)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    if (!list || !image_config_known(config))
        return -1;
    config->generate_image = list->tuning.cache_image;
    config->save_resize_status = false;
    config->entry_ageout = H5AC__CACHE_IMAGE__ENTRY_AGEOUT__NONE;
    return 0;
}
