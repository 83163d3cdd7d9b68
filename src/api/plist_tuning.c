/* The calls for tuning properties that have several values. See plist_tuning.h. */
#include "api/plist_internal.h"
#include "base/checked.h"

static bool is_fraction(double value)
{
    return value >= 0 && value <= 1;
}

/* A dataset access list takes any negative preemption to mean the file's. */
static herr_t set_chunk_cache(hid_t id, unsigned part, size_t slots, size_t bytes,
                              double preemption)
{
    struct plist *list = plist_to_change(id, part);
    if (!list || !VALID(is_fraction(preemption) || (part == PART_DAPL && preemption < 0),
                        "the preemption policy is %g, not between 0 and 1", preemption))
        return -1;
    /* A file access list has one spelling for its defaults, so that lists compare equal. */
    bool of_file = part == PART_FAPL;
    list->tuning.cache_slots =
        of_file && slots == abi.chunk_cache_slots ? H5D_CHUNK_CACHE_NSLOTS_DEFAULT : slots;
    list->tuning.cache_bytes =
        of_file && bytes == abi.chunk_cache_bytes ? H5D_CHUNK_CACHE_NBYTES_DEFAULT : bytes;
    list->tuning.cache_preemption =
        of_file && preemption == DEFAULT_PREEMPTION ? H5D_CHUNK_CACHE_W0_DEFAULT : preemption;
    return 0;
}

static herr_t get_chunk_cache(hid_t id, unsigned part, size_t *slots, size_t *bytes,
                              double *preemption)
{
    const struct plist *list = plist_to_read(id, part);
    if (!list)
        return -1;
    const struct tuning *t = &list->tuning;
    GIVE(slots,
         t->cache_slots == H5D_CHUNK_CACHE_NSLOTS_DEFAULT ? abi.chunk_cache_slots : t->cache_slots);
    GIVE(bytes,
         t->cache_bytes == H5D_CHUNK_CACHE_NBYTES_DEFAULT ? abi.chunk_cache_bytes : t->cache_bytes);
    GIVE(preemption, t->cache_preemption < 0 ? DEFAULT_PREEMPTION : t->cache_preemption);
    return 0;
}

herr_t H5Pset_cache(hid_t id, int obsolete, size_t slots, size_t bytes, double preemption)
{
    API_SCOPE;
    (void)obsolete;
    return set_chunk_cache(id, PART_FAPL, slots, bytes, preemption);
}

herr_t H5Pget_cache(hid_t id, int *obsolete, size_t *slots, size_t *bytes, double *preemption)
{
    API_SCOPE;
    GIVE(obsolete, 0);
    return get_chunk_cache(id, PART_FAPL, slots, bytes, preemption);
}

herr_t H5Pset_chunk_cache(hid_t id, size_t slots, size_t bytes, double preemption)
{
    API_SCOPE;
    return set_chunk_cache(id, PART_DAPL, slots, bytes, preemption);
}

herr_t H5Pget_chunk_cache(hid_t id, size_t *slots, size_t *bytes, double *preemption)
{
    API_SCOPE;
    return get_chunk_cache(id, PART_DAPL, slots, bytes, preemption);
}

herr_t H5Pset_page_buffer_size(hid_t id, size_t size, unsigned metadata_percent,
                               unsigned raw_percent)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list || !VALID((uint64_t)metadata_percent + raw_percent <= 100,
                        "the shares of %u%% and %u%% add up to more than 100%%", metadata_percent,
                        raw_percent))
        return -1;
    list->tuning.page_buffer_size = size == SIZE_MAX ? 0 : size; /* That asks for the default. */
    list->tuning.page_metadata_percent = metadata_percent;
    list->tuning.page_raw_percent = raw_percent;
    return 0;
}

PLIST_GETTER3(H5Pget_page_buffer_size, PART_FAPL, size_t, list->tuning.page_buffer_size, unsigned,
              list->tuning.page_metadata_percent, unsigned, list->tuning.page_raw_percent)

herr_t H5Pset_metadata_read_attempts(hid_t id, unsigned attempts)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list || !VALID(attempts > 0, "the number of attempts is zero"))
        return -1;
    list->tuning.read_attempts = attempts;
    return 0;
}

PLIST_GETTER(H5Pget_metadata_read_attempts, PART_FAPL, unsigned,
             (unsigned)max_u64(list->tuning.read_attempts, 1))

herr_t H5Pset_buffer(hid_t id, size_t size, void *conversion, void *background)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DXPL);
    if (!list || !VALID(size > 0, "the buffer size is zero"))
        return -1;
    list->tuning.buffer_size = size;
    list->tuning.conversion_buffer = conversion;
    list->tuning.background_buffer = background;
    return 0;
}

size_t H5Pget_buffer(hid_t id, void **conversion, void **background)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DXPL);
    if (!list)
        return 0;
    GIVE(conversion, list->tuning.conversion_buffer);
    GIVE(background, list->tuning.background_buffer);
    return list->tuning.buffer_size;
}

herr_t H5Pset_btree_ratios(hid_t id, double left, double middle, double right)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DXPL);
    if (!list || !VALID(is_fraction(left) && is_fraction(middle) && is_fraction(right),
                        "the split ratios must lie between 0 and 1"))
        return -1;
    list->tuning.split_left = left;
    list->tuning.split_middle = middle;
    list->tuning.split_right = right;
    return 0;
}

PLIST_GETTER3(H5Pget_btree_ratios, PART_DXPL, double, list->tuning.split_left, double,
              list->tuning.split_middle, double, list->tuning.split_right)

herr_t H5Pset_preserve(hid_t id, bool preserve)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DXPL);
    if (!list)
        return -1;
    list->tuning.preserve = preserve;
    return 0;
}

int H5Pget_preserve(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DXPL);
    return list ? list->tuning.preserve : -1;
}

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
