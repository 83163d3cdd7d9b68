/* H5D: chunks as they are stored. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/h5d.h"
#include "api/plist.h"
#include "transfer/stored.h"

/* A chunk that a call names by the offset of an element. */
struct named_chunk {
    struct object *object;
    uint64_t coords[MAX_RANK];
    bool outside;
};

static status name_chunk(struct named_chunk *out, hid_t id, const hsize_t offset[], bool exact)
{
    struct location *location;
    const struct dataset *dataset = id_dataset(&location, id);
    if (!dataset)
        return E_IDENTIFIER;
    REQUIRE(offset, E_ARGUMENT, "the offset is NULL");
    REQUIRE(dataset->layout.kind == H5D_CHUNKED, E_ARGUMENT, "%s is not a chunked dataset",
            object_path(location->object));
    *out = (struct named_chunk){.object = location->object};
    for (unsigned d = 0; d < dataset->layout.rank; d++) {
        uint64_t side = dataset->layout.chunk_dims[d];
        out->coords[d] = offset[d] / side;
        out->outside |= out->coords[d] * side >= dataset->extent.dims[d];
        REQUIRE(!exact || !out->outside, E_RANGE, "the offset exceeds the dataset in dimension %u",
                d);
        REQUIRE(!exact || offset[d] % side == 0, E_RANGE,
                "the offset is not on a chunk boundary in dimension %u", d);
    }
    return OK;
}

herr_t H5Dwrite_chunk(hid_t id, hid_t dxpl, uint32_t mask, const hsize_t *offset, size_t size,
                      const void *bytes)
{
    API_SCOPE;
    struct named_chunk chunk = {0};
    if (name_chunk(&chunk, id, offset, true) != OK || !plist_dxpl(dxpl))
        return -1;
    if (!bytes)
        return api_herr(FAIL(E_ARGUMENT, "the buffer is NULL"));
    return api_herr(
        stored_chunk_write(chunk.object, chunk.coords, (struct bytes){bytes, size}, mask));
}

static status read_chunk(hid_t id, hid_t dxpl, const hsize_t offset[], uint32_t *mask, void *bytes,
                         size_t *size)
{
    struct named_chunk chunk = {0};
    struct chunk_place place;
    TRY(name_chunk(&chunk, id, offset, true));
    if (!plist_dxpl(dxpl))
        return E_IDENTIFIER;
    REQUIRE(mask && size, E_ARGUMENT, "a pointer for a result is NULL");
    TRY(stored_chunk_read(&place, bytes, *size, chunk.object, chunk.coords));
    REQUIRE(place.address != ADDR_UNDEF, E_NOT_FOUND, "the chunk is not stored");
    *mask = place.mask;
    *size = place.size;
    return OK;
}

herr_t H5Dread_chunk1(hid_t id, hid_t dxpl, const hsize_t *offset, uint32_t *mask, void *bytes)
{
    API_SCOPE;
    return api_herr(bytes ? read_chunk(id, dxpl, offset, mask, bytes, &(size_t){SIZE_MAX})
                          : FAIL(E_ARGUMENT, "the buffer is NULL"));
}

herr_t H5Dread_chunk2(hid_t id, hid_t dxpl, const hsize_t *offset, uint32_t *mask, void *bytes,
                      size_t *size)
{
    API_SCOPE;
    return api_herr(read_chunk(id, dxpl, offset, mask, bytes, size));
}

herr_t H5Dget_chunk_storage_size(hid_t id, const hsize_t *offset, hsize_t *size)
{
    API_SCOPE;
    uint32_t mask;
    size_t found = 0;
    if (!VALID_RESULT(size))
        return -1;
    status read = read_chunk(id, H5P_DEFAULT, offset, &mask, NULL, &found);
    *size = found;
    return api_herr(read);
}

/* Addresses count from the start of the file, and so include the user block. */
static void give_place(struct chunk_place place, const struct file *file, unsigned *mask,
                       haddr_t *address, hsize_t *size)
{
    bool stored = place.address != ADDR_UNDEF;
    if (mask && stored)
        *mask = place.mask;
    GIVE(address, stored ? file->superblock.base + place.address : HADDR_UNDEF);
    GIVE(size, stored ? place.size : 0);
}

herr_t H5Dget_chunk_info_by_coord(hid_t id, const hsize_t *offset, unsigned *mask, haddr_t *address,
                                  hsize_t *size)
{
    API_SCOPE;
    struct named_chunk chunk = {0};
    struct chunk_place place = {.address = ADDR_UNDEF};
    if (!mask && !address && !size)
        return api_herr(FAIL(E_ARGUMENT, "every pointer for a result is NULL"));
    if (name_chunk(&chunk, id, offset, false) != OK ||
        (!chunk.outside && stored_chunk_read(&place, NULL, 0, chunk.object, chunk.coords) != OK))
        return -1;
    give_place(place, chunk.object->file, mask, address, size);
    return 0;
}

/* The dataset, or NULL with the error recorded. */
static const struct dataset *list_chunks(const struct chunk_list **out, hid_t id)
{
    struct location *location;
    const struct dataset *dataset = id_dataset(&location, id);
    return dataset && stored_chunks(out, location->object) == OK ? dataset : NULL;
}

static void give_offset(hsize_t offset[], const struct layout *layout,
                        const struct chunk_list *list, size_t index)
{
    for (unsigned d = 0; offset && d < layout->rank; d++)
        offset[d] = list->coords.items[index * layout->rank + d] * layout->chunk_dims[d];
}

/* As in stock, the selection is not heeded. */
herr_t H5Dget_num_chunks(hid_t id, hid_t space, hsize_t *count)
{
    API_SCOPE;
    (void)space;
    const struct chunk_list *list;
    if (!VALID_RESULT(count))
        return -1;
    if (!list_chunks(&list, id))
        return -1;
    *count = list->places.count;
    return 0;
}

herr_t H5Dget_chunk_info(hid_t id, hid_t space, hsize_t index, hsize_t *offset, unsigned *mask,
                         haddr_t *address, hsize_t *size)
{
    API_SCOPE;
    (void)space;
    const struct chunk_list *list;
    if (!offset && !mask && !address && !size)
        return api_herr(FAIL(E_ARGUMENT, "every pointer for a result is NULL"));
    const struct dataset *dataset = list_chunks(&list, id);
    if (!dataset)
        return -1;
    size_t count = list->places.count;
    if (index >= count && count > 0)
        return api_herr(FAIL(E_RANGE, "chunk index is out of range: there are %zu", count));
    struct chunk_place place = {.address = ADDR_UNDEF};
    if (count > 0) {
        place = list->places.items[index];
        give_offset(offset, &dataset->layout, list, index);
    }
    give_place(place, dataset->file, mask, address, size);
    return 0;
}

/* The callback may change the dataset, so it goes by copies. */
herr_t H5Dchunk_iter(hid_t id, hid_t dxpl, H5D_chunk_iter_op_t visit, void *context)
{
    API_SCOPE;
    const struct chunk_list *list;
    if (!visit)
        return api_herr(FAIL(E_ARGUMENT, "the callback is NULL"));
    const struct dataset *dataset = plist_dxpl(dxpl) ? list_chunks(&list, id) : NULL;
    if (!dataset)
        return -1;
    struct layout layout = dataset->layout;
    uint64_t base = dataset->file->superblock.base;
    CLEANUP(chunk_list_free) struct chunk_list copy = {0};
    for (size_t i = 0; i < list->places.count; i++)
        if (chunk_list_add(&copy, list->places.items[i], list->coords.items + i * layout.rank,
                           layout.rank) != OK)
            return -1;
    int verdict = 0;
    for (size_t i = 0; i < copy.places.count && verdict == 0; i++) {
        hsize_t offset[MAX_RANK];
        struct chunk_place place = copy.places.items[i];
        give_offset(offset, &layout, &copy, i);
        verdict = visit(offset, place.mask, base + place.address, place.size, context);
    }
    return verdict < 0 ? api_herr(FAIL(E_CALLBACK, "the iteration callback failed")) : 0;
}

herr_t H5Dget_chunk_index_type(hid_t id, H5D_chunk_index_t *kind)
{
    API_SCOPE;
    const struct dataset *dataset = id_dataset(NULL, id);
    if (!dataset)
        return -1;
    if (!kind || dataset->layout.kind != H5D_CHUNKED)
        return api_herr(FAIL(E_ARGUMENT, "the dataset has no chunks, or the pointer is NULL"));
    *kind = dataset->layout.index;
    return 0;
}
