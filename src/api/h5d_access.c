/* H5D: the settings that a dataset is accessed with, from its own list, its file's list and the
 * environment. */
#include "api/api.h"
#include "api/file_handle.h"
#include "api/h5d.h"
#include "api/plist_internal.h"

status dataset_check_append(const struct dapl *access, H5D_layout_t layout,
                            const struct extent *extent)
{
    if (access->append_rank == 0 || layout != H5D_CHUNKED)
        return OK;
    REQUIRE(access->append_rank == extent->rank, E_ARGUMENT,
            "the append boundary has %u dimensions, but the dataset has %u", access->append_rank,
            extent->rank);
    for (unsigned d = 0; d < extent->rank; d++)
        REQUIRE(access->append_boundary[d] == 0 || extent->dims[d] != extent->max_dims[d],
                E_ARGUMENT, "there is an append boundary in dimension %u, which cannot grow", d);
    return OK;
}

static status keep_access(struct location *location, hid_t dapl)
{
    const struct dapl *access = plist_dapl(dapl);
    struct dataset *dataset;
    if (!access)
        return E_IDENTIFIER;
    if (location->object->kind != OBJECT_DATASET)
        return OK;
    TRY(dataset_of(&dataset, location->object));
    if (dataset->file->writable)
        TRY(dataset_check_append(access, dataset->layout.kind, &dataset->extent));
    return plist_hold_copy(&location->access, dapl);
}

hid_t dataset_register(status found, struct location *location, hid_t dapl)
{
    if (found == OK && dapl != H5P_DEFAULT)
        found = keep_access(location, dapl);
    return location_register_as(found, location, OBJECT_DATASET);
}

hid_t referent_register(status found, struct location *location, hid_t lapl)
{
    const struct plist *list = found == OK ? plist_or_default(lapl, PART_LAPL) : NULL;
    if (!list)
        return H5I_INVALID_HID;
    bool for_dataset = lapl != H5P_DEFAULT && list->class->parts & PART_DAPL;
    return for_dataset && keep_access(location, lapl) != OK ? H5I_INVALID_HID
                                                            : location_register(location);
}

/* The variable overrules the list. *out stays empty if there is no prefix. */
static status find_prefix(struct buffer *out, const struct location *location, const char *variable,
                          const char *prefix)
{
    const char *overruling = getenv(variable);
    if (overruling && overruling[0])
        prefix = overruling;
    if (!prefix || !prefix[0] || strcmp(prefix, ".") == 0)
        return OK;
    file_handle_print_folder(out, location->file, prefix, strlen(prefix));
    return buffer_status(out);
}

static const struct tuning *tuning_of(hid_t list, unsigned part)
{
    return &plist_or_default(list, part)->tuning;
}

status dataset_apply_access(struct transfer *transfer, struct buffer *prefix,
                            const struct location *location, const struct dapl *access)
{
    size_t bytes = tuning_of(location->access, PART_DAPL)->cache_bytes;
    if (bytes == H5D_CHUNK_CACHE_NBYTES_DEFAULT)
        bytes = tuning_of(location->file->access, PART_FAPL)->cache_bytes;
    transfer->cache_bytes = bytes == H5D_CHUNK_CACHE_NBYTES_DEFAULT ? 0 : bytes;
    transfer->external_prefix = NULL;
    struct dataset *dataset;
    TRY(dataset_of(&dataset, location->object));
    if (dataset->external.count > 0)
        TRY(find_prefix(prefix, location, "HDF5_EXTFILE_PREFIX", access->efile_prefix));
    if (prefix->size > 0)
        transfer->external_prefix = buffer_text(prefix);
    return OK;
}

static status settle_prefix(char **prefix, const struct location *location, const char *variable)
{
    CLEANUP(buffer_free) struct buffer text = {0};
    TRY(find_prefix(&text, location, variable, *prefix));
    return plist_set_text(prefix, text.size > 0 ? buffer_text(&text) : NULL);
}

/* Replaces what a list leaves open by what is in force. */
static status settle(struct plist *list, const struct location *location)
{
    struct tuning *own = &list->tuning;
    const struct tuning *file = tuning_of(location->file->access, PART_FAPL);
    if (own->cache_slots == H5D_CHUNK_CACHE_NSLOTS_DEFAULT)
        own->cache_slots = file->cache_slots;
    if (own->cache_bytes == H5D_CHUNK_CACHE_NBYTES_DEFAULT)
        own->cache_bytes = file->cache_bytes;
    if (own->cache_preemption < 0)
        own->cache_preemption = file->cache_preemption;
    TRY(settle_prefix(&list->dapl.efile_prefix, location, "HDF5_EXTFILE_PREFIX"));
    return settle_prefix(&list->dapl.virtual_prefix, location, "HDF5_VDS_PREFIX");
}

hid_t H5Dget_access_plist(hid_t id)
{
    API_SCOPE;
    const struct location *location = id_location_of(id, H5I_DATASET);
    hid_t list =
        location ? plist_copy(location->access, H5P_CLS_DATASET_ACCESS_ID_g) : H5I_INVALID_HID;
    if (list >= 0 && settle(plist_to_change(list, PART_DAPL), location) != OK)
        return id_abandon(list);
    return list;
}
