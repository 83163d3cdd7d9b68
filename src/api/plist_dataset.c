/* The layout of datasets, and the transfer properties that have several values. */
#include "api/plist_internal.h"
#include "base/checked.h"

herr_t H5Pset_layout(hid_t id, H5D_layout_t layout)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DCPL);
    if (!list || !VALID((unsigned)layout < H5D_NLAYOUTS, "%d is not a layout", layout) ||
        !SUPPORTED(layout != H5D_VIRTUAL, "virtual datasets"))
        return -1;
    list->dcpl.layout = layout;
    list->dcpl.chunk_rank = 0;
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
    dcpl->layout = H5D_CHUNKED;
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

int H5Pget_chunk(hid_t id, int capacity, hsize_t dims[])
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DCPL);
    if (!list || !VALID(list->dcpl.layout == H5D_CHUNKED, "the layout is not chunked"))
        return -1;
    for (unsigned i = 0; dims && i < list->dcpl.chunk_rank && i < (unsigned)capacity; i++)
        dims[i] = list->dcpl.chunk_dims[i];
    return (int)list->dcpl.chunk_rank;
}

H5D_alloc_time_t plist_alloc_time(const struct dcpl *dcpl)
{
    if (dcpl->alloc_time != H5D_ALLOC_TIME_DEFAULT)
        return dcpl->alloc_time;
    if (dcpl->layout == H5D_COMPACT)
        return H5D_ALLOC_TIME_EARLY;
    return dcpl->layout == H5D_CONTIGUOUS ? H5D_ALLOC_TIME_LATE : H5D_ALLOC_TIME_INCR;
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

herr_t H5Pset_edc_check(hid_t id, H5Z_EDC_t check)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DXPL);
    if (!list || !VALID(check == H5Z_ENABLE_EDC || check == H5Z_DISABLE_EDC,
                        "%d is neither H5Z_ENABLE_EDC nor H5Z_DISABLE_EDC", check))
        return -1;
    list->dxpl.edc_check = check;
    return 0;
}

H5Z_EDC_t H5Pget_edc_check(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DXPL);
    return list ? list->dxpl.edc_check : H5Z_ERROR_EDC;
}

PLIST_PAIR(H5Pset_type_conv_cb, H5Pget_type_conv_cb, PART_DXPL, H5T_conv_except_func_t,
           dxpl.convert.on_exception, void *, dxpl.convert.exception_info, true)

herr_t H5Pset_vlen_mem_manager(hid_t id, H5MM_allocate_t allocate, void *allocate_info,
                               H5MM_free_t release, void *release_info)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DXPL);
    if (!list)
        return -1;
    list->dxpl.convert.allocate = allocate;
    list->dxpl.convert.allocate_info = allocate_info;
    list->dxpl.convert.free = release;
    list->dxpl.convert.free_info = release_info;
    return 0;
}

herr_t H5Pget_vlen_mem_manager(hid_t id, H5MM_allocate_t *allocate, void **allocate_info,
                               H5MM_free_t *release, void **release_info)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DXPL);
    if (!list)
        return -1;
    GIVE(allocate, list->dxpl.convert.allocate);
    GIVE(allocate_info, list->dxpl.convert.allocate_info);
    GIVE(release, list->dxpl.convert.free);
    GIVE(release_info, list->dxpl.convert.free_info);
    return 0;
}

PLIST_GETTER(H5Pget_mpio_actual_io_mode, PART_DXPL, H5D_mpio_actual_io_mode_t,
             list->dxpl.actual_io_mode)

/* Transfers use neither of the two strategies that this call can name. */
PLIST_GETTER(H5Pget_mpio_actual_chunk_opt_mode, PART_DXPL, H5D_mpio_actual_chunk_opt_mode_t,
             H5D_MPIO_NO_CHUNK_OPTIMIZATION)

PLIST_GETTER2(H5Pget_mpio_no_collective_cause, PART_DXPL, uint32_t, list->dxpl.no_collective_cause,
              uint32_t, list->dxpl.no_collective_cause)
