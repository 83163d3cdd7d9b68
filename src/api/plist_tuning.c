/* The calls for tuning properties that have several values. See plist_tuning.h. */
#include "api/plist_internal.h"
#include "base/checked.h"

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
