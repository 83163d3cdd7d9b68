/* H5D: opening, resizing and asking about datasets. */
#include "api/h5d.h"

#include "api/api.h"
#include "api/arguments.h"
#include "api/h5o.h"
#include "api/h5s.h"
#include "api/h5t.h"
#include "api/path.h"
#include "api/virtual.h"
#include "base/checked.h"
#include "transfer/transfer.h"

struct dataset *id_dataset(struct location **location, hid_t id)
{
    struct location *found = id_object(id, H5I_DATASET);
    struct dataset *dataset;
    GIVE(location, found);
    return found && dataset_of(&dataset, found->object) == OK ? dataset : NULL;
}

struct type *dataset_id_type(hid_t id)
{
    const struct dataset *dataset = id_dataset(NULL, id);
    return dataset ? dataset->type : NULL;
}

hid_t H5Dopen2(hid_t from, const char *name, hid_t dapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location dataset = {0};
    return dataset_register(path_open(&dataset, from, name, dapl), &dataset, dapl);
}

hid_t H5Dopen1(hid_t from, const char *name)
{
    API_SCOPE;
    AUTO_LOCATION struct location dataset = {0};
    return dataset_register(path_open(&dataset, from, name, H5P_DEFAULT), &dataset, H5P_DEFAULT);
}

herr_t H5Dclose(hid_t id)
{
    API_SCOPE;
    return api_herr(id_release(id, H5I_DATASET));
}

herr_t H5Dflush(hid_t id)
{
    API_SCOPE;
    return flush_identifier(id, id_location_of(id, H5I_DATASET));
}

static status resize_virtual(struct location *location, const uint64_t dims[])
{
    struct virtual *virtual;
    TRY(virtual_of(&virtual, location));
    struct extent extent = virtual->extent;
    memcpy(extent.dims, dims, extent.rank * sizeof *dims);
    TRY(mappings_check_extent(virtual->mappings, &extent));
    TRY(dataset_resize(location->object, dims));
    virtual->surveyed = false;
    return OK;
}

static herr_t resize(hid_t id, const hsize_t size[], bool may_shrink)
{
    struct location *location;
    const struct dataset *dataset = id_dataset(&location, id);
    if (!dataset)
        return -1;
    if (!size)
        return api_herr(FAIL(E_ARGUMENT, "the size is NULL"));
    uint64_t dims[MAX_RANK];
    for (unsigned d = 0; d < dataset->extent.rank; d++)
        dims[d] = max_u64(size[d], may_shrink ? 0 : dataset->extent.dims[d]);
    return api_herr(dataset->layout.kind == H5D_VIRTUAL ? resize_virtual(location, dims)
                                                        : transfer_resize(location->object, dims));
}

herr_t H5Dset_extent(hid_t id, const hsize_t size[])
{
    API_SCOPE;
    return resize(id, size, true);
}

herr_t H5Dextend(hid_t id, const hsize_t size[])
{
    API_SCOPE;
    return resize(id, size, false);
}

hid_t H5Dget_space(hid_t id)
{
    API_SCOPE;
    struct location *location;
    const struct dataset *dataset = id_dataset(&location, id);
    if (!dataset)
        return H5I_INVALID_HID;
    dataset_extent_seen(location->object);
    if (dataset->layout.kind != H5D_VIRTUAL)
        return space_register_new(&dataset->extent);

    struct extent surveyed;
    if (virtual_survey(&surveyed, location, plist_dapl(location->access)) != OK)
        return H5I_INVALID_HID;
    dataset_extent_seen(location->object); /* The survey may have resized it. */
    return space_register_new(&surveyed);
}

hid_t H5Dget_type(hid_t id)
{
    API_SCOPE;
    struct location *location;
    const struct dataset *dataset = id_dataset(&location, id);
    return dataset ? type_register_stored(dataset->type, dataset->type_owner, location)
                   : H5I_INVALID_HID;
}

/* The dataset, as id_dataset gives it. */
static const struct dataset *find_storage(struct storage_facts *out, hid_t id)
{
    struct location *location;
    const struct dataset *dataset = id_dataset(&location, id);
    return dataset && transfer_storage(out, location->object) == OK ? dataset : NULL;
}

hsize_t H5Dget_storage_size(hid_t id)
{
    API_SCOPE;
    struct storage_facts facts;
    return find_storage(&facts, id) ? facts.size : 0;
}

haddr_t H5Dget_offset(hid_t id)
{
    API_SCOPE;
    struct storage_facts facts;
    const struct dataset *dataset = find_storage(&facts, id);
    if (!dataset || facts.address == ADDR_UNDEF)
        return HADDR_UNDEF;
    return dataset->file->superblock.base + facts.address;
}

herr_t H5Dget_space_status(hid_t id, H5D_space_status_t *out)
{
    API_SCOPE;
    struct storage_facts facts;
    const struct dataset *dataset = find_storage(&facts, id);
    if (!dataset || !VALID_RESULT(out))
        return -1;
    const struct layout *layout = &dataset->layout;
    uint64_t chunks = layout->kind == H5D_CHUNKED;
    for (unsigned d = 0; d < layout->rank; d++)
        chunks *= divide_up(dataset->extent.dims[d], layout->chunk_dims[d]);
    *out = facts.chunks < chunks ? H5D_SPACE_STATUS_PART_ALLOCATED : H5D_SPACE_STATUS_ALLOCATED;
    if (facts.size == 0 && layout->kind != H5D_COMPACT && layout->kind != H5D_VIRTUAL)
        *out = H5D_SPACE_STATUS_NOT_ALLOCATED;
    return 0;
}

/* It succeeds where there is nothing to convert. */
herr_t H5Dformat_convert(hid_t id)
{
    API_SCOPE;
    enum { LAYOUT_VERSION_1_8 = 3 };
    const struct dataset *dataset = id_dataset(NULL, id);
    if (dataset && dataset->layout.kind != H5D_VIRTUAL &&
        dataset->layout.version > LAYOUT_VERSION_1_8)
        return api_herr(FAIL(E_UNSUPPORTED,
                             "converting a dataset's layout to the format of HDF5 1.8 "
                             "is not supported; H5Ocopy it to a file with a low "
                             "version bound of 1.8"));
    return dataset ? 0 : -1;
}

static status print_storage(struct buffer *out, struct object *object, const struct layout *layout)
{
    const struct chunk_list *list;
    if (layout->kind == H5D_CONTIGUOUS) {
        struct storage_facts facts;
        TRY(transfer_storage(&facts, object));
        buffer_print(out, "address %" PRId64 "\n", (int64_t)facts.address);
    }
    if (layout->kind != H5D_CHUNKED)
        return buffer_status(out);
    TRY(stored_chunks(&list, object));
    const uint64_t *coords = list->coords.items;
    VECTOR_EACH (place, &list->places) {
        buffer_print(out, "address %" PRIu64 " bytes %" PRIu64 " mask %#x offset", place->address,
                     (uint64_t)place->size, place->mask);
        for (unsigned d = 0; d < layout->rank; d++)
            buffer_print(out, " %" PRIu64, *coords++ * layout->chunk_dims[d]);
        buffer_print(out, "\n");
    }
    return buffer_status(out);
}

herr_t H5Ddebug(hid_t id)
{
    API_SCOPE;
    struct location *location;
    CLEANUP(buffer_free) struct buffer text = {0};
    const struct dataset *dataset = id_dataset(&location, id);
    if (!dataset)
        return -1;
    const struct layout layout = dataset->layout;
    if (print_storage(&text, location->object, &layout) != OK)
        return -1;
    return api_herr(fputs(buffer_text(&text), stdout) < 0 ? FAIL(E_IO, "cannot write to stdout")
                                                          : OK);
}
