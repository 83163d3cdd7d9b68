/* H5F: the settings and statistics of an open file's caches, and its atomicity. */
#include "api/file_handle.h"
#include "api/h5f.h"
#include "api/plist_internal.h"
#include "base/checked.h"

static struct file_handle *handle_to_ask(hid_t id, const void *out)
{
    return file_to_ask(id, out) ? id_file(id) : NULL;
}

static struct file_handle *usable_handle(hid_t id)
{
    return handle_to_ask(id, "");
}

static const struct tuning *tuning_of(const struct file_handle *handle)
{
    return &plist_or_default(handle->access, PART_FAPL)->tuning;
}

herr_t H5Fget_mdc_config(hid_t id, H5AC_cache_config_t *config)
{
    API_SCOPE;
    const struct file_handle *handle = usable_handle(id);
    return handle ? metadata_cache_get(config, tuning_of(handle)) : -1;
}

herr_t H5Fset_mdc_config(hid_t id, const H5AC_cache_config_t *config)
{
    API_SCOPE;
    struct file_handle *handle = usable_handle(id);
    if (!handle || (handle->access == H5P_DEFAULT &&
                    plist_hold_copy(&handle->access, H5P_LST_FILE_ACCESS_ID_g) != OK))
        return -1;
    return metadata_cache_set(&plist_to_change(handle->access, PART_FAPL)->tuning, config);
}

/* These three speak of Tutti's own cache, which holds blocks of the file and nothing unwritten. */
herr_t H5Fget_mdc_size(hid_t id, size_t *bound, size_t *least_clean, size_t *bytes, int *entries)
{
    API_SCOPE;
    const struct file_handle *handle = usable_handle(id);
    if (!handle)
        return -1;
    struct medium_census census = medium_census(&handle->file->medium);
    GIVE(bound, census.bound);
    GIVE(least_clean, census.bound);
    GIVE(bytes, census.bytes);
    GIVE(entries, (int)min_u64(census.entries, INT32_MAX));
    return 0;
}

herr_t H5Fget_mdc_hit_rate(hid_t id, double *rate)
{
    API_SCOPE;
    const struct file *file = file_to_ask(id, rate);
    if (!file)
        return -1;
    uint64_t reads = file->medium.reads, hits = reads - min_u64(reads, file->medium.misses);
    *rate = reads > 0 ? (double)hits / (double)reads : 0;
    return 0;
}

herr_t H5Freset_mdc_hit_rate_stats(hid_t id)
{
    API_SCOPE;
    const struct file_handle *handle = usable_handle(id);
    if (handle)
        handle->file->medium.reads = handle->file->medium.misses = 0;
    return handle ? 0 : -1;
}

herr_t H5Fget_mdc_image_info(hid_t id, haddr_t *address, hsize_t *size)
{
    API_SCOPE;
    if (!usable_handle(id))
        return -1;
    GIVE(address, HADDR_UNDEF); /* Tutti writes none. */
    GIVE(size, 0);
    return 0;
}

herr_t H5Fget_mdc_logging_status(hid_t id, bool *enabled, bool *logging)
{
    API_SCOPE;
    const struct file_handle *handle = usable_handle(id);
    if (!handle)
        return -1;
    GIVE(enabled, tuning_of(handle)->log_enabled);
    GIVE(logging, false);
    return 0;
}

size_t page_buffer_size(const struct file_handle *handle)
{
    const struct space_policy *space = &handle->file->superblock.space;
    size_t asked = tuning_of(handle)->page_buffer_size;
    if (asked == 0 || space->strategy != H5F_FSPACE_STRATEGY_PAGE)
        return 0;
    return max_u64(asked / space->page_size, 1) * space->page_size;
}

static bool has_page_buffer(hid_t id)
{
    const struct file_handle *handle = usable_handle(id);
    return handle && VALID(page_buffer_size(handle) > 0, "the file has no page buffer");
}

/* No access goes through the page buffer. */
herr_t H5Fget_page_buffering_stats(hid_t id, unsigned accesses[2], unsigned hits[2],
                                   unsigned misses[2], unsigned evictions[2], unsigned bypasses[2])
{
    API_SCOPE;
    if (!has_page_buffer(id) ||
        !VALID(accesses && hits && misses && evictions && bypasses, "an array is NULL"))
        return -1;
    for (int i = 0; i < 2; i++)
        accesses[i] = hits[i] = misses[i] = evictions[i] = bypasses[i] = 0;
    return 0;
}

herr_t H5Freset_page_buffering_stats(hid_t id)
{
    API_SCOPE;
    return has_page_buffer(id) ? 0 : -1;
}

/* A linked file is closed as soon as nothing is open in it, so there is nothing to clear. */
herr_t H5Fclear_elink_file_cache(hid_t id)
{
    API_SCOPE;
    return usable_handle(id) ? 0 : -1;
}

herr_t H5Fset_dset_no_attrs_hint(hid_t id, bool minimize)
{
    API_SCOPE;
    const struct file_handle *handle = usable_handle(id);
    for (struct file_handle *each = file_handle_first(); handle && each; each = each->next)
        if (each->file == handle->file)
            each->small_headers = minimize;
    return handle ? 0 : -1;
}

herr_t H5Fget_dset_no_attrs_hint(hid_t id, bool *minimize)
{
    API_SCOPE;
    const struct file_handle *handle = handle_to_ask(id, minimize);
    if (handle)
        *minimize = handle->small_headers;
    return handle ? 0 : -1;
}

static bool is_parallel(const struct file_handle *handle)
{
    return handle && VALID(handle->file->parallel, "atomicity needs the mpio driver");
}

/* What one rank has written is readable on the others after a barrier, in either mode. */
herr_t H5Fset_mpi_atomicity(hid_t id, bool atomic)
{
    API_SCOPE;
    struct file_handle *handle = usable_handle(id);
    if (!is_parallel(handle))
        return -1;
    handle->file->atomic = atomic;
    return 0;
}

herr_t H5Fget_mpi_atomicity(hid_t id, bool *atomic)
{
    API_SCOPE;
    const struct file_handle *handle = handle_to_ask(id, atomic);
    if (!is_parallel(handle))
        return -1;
    *atomic = handle->file->atomic;
    return 0;
}
