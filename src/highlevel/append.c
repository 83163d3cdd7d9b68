/* H5DO: appending to a dataset, and the older names of the direct chunk calls. */
#include "base/checked.h"
#include "highlevel/scope.h"

/* Each ABI has only one of the two calls. */
#pragma weak H5Dread_chunk1
#undef H5Dread_chunk
__attribute__((weak)) H5_DLL __typeof__(H5Dread_chunk1) H5Dread_chunk;

herr_t H5DOread_chunk(hid_t dataset, hid_t dxpl, const hsize_t *offset, uint32_t *mask, void *data)
{
    return (H5Dread_chunk1 ? H5Dread_chunk1 : H5Dread_chunk)(dataset, dxpl, offset, mask, data);
}

herr_t H5DOwrite_chunk(hid_t dataset, hid_t dxpl, uint32_t mask, const hsize_t *offset, size_t size,
                       const void *data)
{
    return H5Dwrite_chunk(dataset, dxpl, mask, offset, size, data);
}

/* Does what H5Pset_append_flush asked, if the dataset has just grown past a boundary. */
static herr_t flush_at_boundary(struct scope *scope, hid_t dataset, unsigned axis, hsize_t before,
                                hsize_t dims[])
{
    hsize_t boundaries[H5S_MAX_RANK] = {0};
    H5D_append_cb_t callback;
    void *context;
    CHECK(H5Pget_append_flush(HOLD(H5Dget_access_plist(dataset)), axis + 1, boundaries, &callback,
                              &context));
    if (boundaries[axis] == 0 || before / boundaries[axis] == dims[axis] / boundaries[axis])
        return 0;
    if (callback && callback(dataset, dims, context) < 0)
        return REFUSE(H5E_DATASET, H5E_CALLBACK, "the append callback failed");
    return H5Dflush(dataset);
}

static herr_t append(struct scope *scope, hid_t dataset, hid_t dxpl, unsigned axis, hsize_t added,
                     hid_t type, const void *values)
{
    hsize_t old[H5S_MAX_RANK], dims[H5S_MAX_RANK], count[H5S_MAX_RANK], start[H5S_MAX_RANK] = {0};
    hid_t space = HOLD(H5Dget_space(dataset));
    int rank = CHECK(H5Sget_simple_extent_dims(space, old, NULL));
    DEMAND(axis < (unsigned)rank, "the dataset has rank %d, so no axis %u", rank, axis);
    for (int i = 0; i < rank; i++)
        dims[i] = count[i] = old[i];
    DEMAND(checked_add(&dims[axis], old[axis], added), "the dataset would be too long");
    start[axis] = old[axis];
    count[axis] = added;
    hid_t memory = HOLD(H5Screate_simple(rank, count, NULL));
    CHECK(H5Sset_extent_simple(space, rank, dims, NULL));
    CHECK(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL));
    CHECK(H5Dset_extent(dataset, dims));
    if (H5Dwrite(dataset, type, memory, space, dxpl, values) < 0)
        return UNDO(H5Dset_extent(dataset, old));
    return flush_at_boundary(scope, dataset, axis, old[axis], dims);
}

herr_t H5DOappend(hid_t dataset, hid_t dxpl, unsigned axis, size_t added, hid_t type,
                  const void *values)
{
    return SCOPED(append(scope, dataset, dxpl, axis, added, type, values));
}
