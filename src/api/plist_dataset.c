/* The layout of datasets, and how they are accessed. */
#include "api/plist_internal.h"
#include "base/checked.h"

void layout_reset(struct dcpl *dcpl, H5D_layout_t layout)
{
    dcpl->layout = layout;
    dcpl->chunk_rank = 0;
    dcpl->unfiltered_edges = dcpl->implied_virtual = false;
    mappings_release(TAKE(dcpl->mappings));
}

herr_t H5Pset_layout(hid_t id, H5D_layout_t layout)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DCPL);
    if (!list || !VALID((unsigned)layout < H5D_NLAYOUTS, "%d is not a layout", layout))
        return -1;
    layout_reset(&list->dcpl, layout);
    return 0;
}

H5D_layout_t H5Pget_layout(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DCPL);
    return list ? list->dcpl.layout : H5D_LAYOUT_ERROR;
}

static status set_chunk(struct dcpl *dcpl, int rank, const hsize_t dims[])
{
    REQUIRE(rank > 0 && rank <= MAX_RANK, E_ARGUMENT,
            "the chunk's rank is %d, not between 1 and %d", rank, MAX_RANK);
    REQUIRE(dims, E_ARGUMENT, "the chunk's dimensions are NULL");
    uint32_t count = 1;
    for (int i = 0; i < rank; i++) {
        REQUIRE(dims[i] > 0, E_ARGUMENT,
                "all chunk dimensions must be positive, but dimension %d is zero", i);
        /* Version 2 leaves the size for the dataset's creation to judge. */
        REQUIRE(checked_mul(&count, count, dims[i]) || abi.major >= 2, E_ARGUMENT,
                "a chunk must have fewer than 2^32 elements");
    }
    layout_reset(dcpl, H5D_CHUNKED);
    dcpl->chunk_rank = (unsigned)rank;
    for (int i = 0; i < rank; i++)
        dcpl->chunk_dims[i] = dims[i];
    return OK;
}

herr_t H5Pset_chunk(hid_t id, int rank, const hsize_t dims[])
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DCPL);
    return list ? api_herr(set_chunk(&list->dcpl, rank, dims)) : -1;
}

static bool is_chunked(const struct plist *list)
{
    return list && VALID(list->dcpl.layout == H5D_CHUNKED, "the layout is not chunked");
}

int H5Pget_chunk(hid_t id, int capacity, hsize_t dims[])
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DCPL);
    if (!is_chunked(list))
        return -1;
    for (unsigned i = 0; dims && i < list->dcpl.chunk_rank && i < (unsigned)capacity; i++)
        dims[i] = list->dcpl.chunk_dims[i];
    return (int)list->dcpl.chunk_rank;
}

herr_t H5Pset_chunk_opts(hid_t id, unsigned options)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DCPL);
    if (!is_chunked(list) || !VALID((options & ~H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS) == 0,
                                    "%#x is not a set of chunk options", options))
        return -1;
    list->dcpl.unfiltered_edges = options != 0;
    return 0;
}

herr_t H5Pget_chunk_opts(hid_t id, unsigned *options)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DCPL);
    if (!is_chunked(list))
        return -1;
    GIVE(options, list->dcpl.unfiltered_edges ? H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS : 0);
    return 0;
}

H5D_alloc_time_t plist_alloc_time(const struct dcpl *dcpl)
{
    if (dcpl->alloc_time != H5D_ALLOC_TIME_DEFAULT)
        return dcpl->alloc_time;
    if (dcpl->layout == H5D_COMPACT)
        return H5D_ALLOC_TIME_EARLY;
    bool late =
        dcpl->layout == H5D_CONTIGUOUS || (dcpl->layout == H5D_VIRTUAL && dcpl->implied_virtual);
    return late ? H5D_ALLOC_TIME_LATE : H5D_ALLOC_TIME_INCR;
}

herr_t H5Pset_alloc_time(hid_t id, H5D_alloc_time_t time)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DCPL);
    if (!list ||
        !VALID((unsigned)time <= H5D_ALLOC_TIME_INCR, "%d is not an allocation time", time))
        return -1;
    list->dcpl.alloc_time = time;
    return 0;
}

PLIST_GETTER(H5Pget_alloc_time, PART_DCPL, H5D_alloc_time_t, plist_alloc_time(&list->dcpl))

PLIST_TEXT(H5Pset_virtual_prefix, H5Pget_virtual_prefix, PART_DAPL, dapl.virtual_prefix)
PLIST_TEXT(H5Pset_efile_prefix, H5Pget_efile_prefix, PART_DAPL, dapl.efile_prefix)

static status set_append_flush(struct dapl *dapl, unsigned rank, const hsize_t boundary[],
                               H5D_append_cb_t callback, void *data)
{
    REQUIRE(rank > 0 && rank <= MAX_RANK, E_ARGUMENT,
            "the boundary's rank is %u, not between 1 and %d", rank, MAX_RANK);
    REQUIRE(boundary, E_ARGUMENT, "the boundary is NULL");
    REQUIRE(callback || !data, E_ARGUMENT, "the callback is NULL, but its data is not");
    for (unsigned i = 0; i < rank; i++)
        REQUIRE(boundary[i] <= UINT32_MAX, E_ARGUMENT, "a boundary must be less than 2^32");
    for (unsigned i = 0; i < MAX_RANK; i++)
        dapl->append_boundary[i] = i < rank ? (uint32_t)boundary[i] : 0;
    dapl->append_rank = rank;
    dapl->on_append = callback;
    dapl->append_data = data;
    return OK;
}

herr_t H5Pset_append_flush(hid_t id, unsigned rank, const hsize_t boundary[],
                           H5D_append_cb_t callback, void *data)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DAPL);
    return list ? api_herr(set_append_flush(&list->dapl, rank, boundary, callback, data)) : -1;
}

herr_t H5Pget_append_flush(hid_t id, unsigned rank, hsize_t boundary[], H5D_append_cb_t *callback,
                           void **data)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DAPL);
    if (!list)
        return -1;
    for (unsigned i = 0; boundary && i < rank; i++)
        boundary[i] = i < list->dapl.append_rank ? list->dapl.append_boundary[i] : 0;
    GIVE(callback, list->dapl.on_append);
    GIVE(data, list->dapl.append_data);
    return 0;
}
