/* H5S: dataspaces and their extents. */
#include "api/h5s.h"

#include "api/api.h"
#include "api/ids.h"

static status close_space(void *space)
{
    space_free(space);
    return OK;
}

hid_t space_register(struct space *owned)
{
    return id_register(H5I_DATASPACE, owned, close_space);
}

struct space *id_space(hid_t id)
{
    struct space *space = id_object(id, H5I_DATASPACE);
    return space && space_settle(space) == OK ? space : NULL;
}

static const struct extent *id_extent(hid_t id)
{
    const struct space *space = id_object(id, H5I_DATASPACE);
    return space ? space_extent(space) : NULL;
}

hid_t space_register_new(const struct extent *extent)
{
    struct space *space;
    return space_create(&space, extent) == OK ? space_register(space) : H5I_INVALID_HID;
}

hid_t space_register_copy(const struct space *space)
{
    struct space *copy;
    return space_copy(&copy, space) == OK ? space_register(copy) : H5I_INVALID_HID;
}

/* Leaves the dimensions beyond the rank unset. */
static status extent_of_arrays(struct extent *out, int rank, const hsize_t dims[],
                               const hsize_t max_dims[])
{
    REQUIRE(rank >= 0 && rank <= MAX_RANK, E_ARGUMENT, "the rank is %d, but must be from 0 to %d",
            rank, MAX_RANK);
    REQUIRE(dims || rank == 0, E_ARGUMENT, "dims is NULL");
    out->kind = rank > 0 ? H5S_SIMPLE : H5S_SCALAR;
    out->rank = (unsigned)rank;
    for (int d = 0; d < rank; d++) {
        out->dims[d] = dims[d];
        out->max_dims[d] = max_dims ? max_dims[d] : dims[d];
    }
    return OK;
}

hid_t H5Screate(H5S_class_t type)
{
    API_SCOPE;
    if (type == H5S_SCALAR || type == H5S_SIMPLE || type == H5S_NULL)
        return space_register_new(&(struct extent){.kind = type});
    return api_herr(FAIL(E_ARGUMENT, "%d is not a class of dataspace", type));
}

hid_t H5Screate_simple(int rank, const hsize_t dims[], const hsize_t maxdims[])
{
    API_SCOPE;
    struct extent extent;
    if (extent_of_arrays(&extent, rank, dims, maxdims) != OK)
        return H5I_INVALID_HID;
    return space_register_new(&extent);
}

hid_t H5Scopy(hid_t space_id)
{
    API_SCOPE;
    const struct space *space = id_space(space_id);
    return space ? space_register_copy(space) : H5I_INVALID_HID;
}

herr_t H5Sclose(hid_t space_id)
{
    API_SCOPE;
    return api_herr(id_release(space_id, H5I_DATASPACE));
}

herr_t H5Sset_extent_simple(hid_t space_id, int rank, const hsize_t dims[], const hsize_t max[])
{
    API_SCOPE;
    struct space *space = id_object(space_id, H5I_DATASPACE);
    struct extent extent;
    if (!space || extent_of_arrays(&extent, rank, dims, max) != OK ||
        space_set_extent(space, &extent) != OK)
        return -1;
    space_set_offset(space, NULL);
    return 0;
}

herr_t H5Sset_extent_none(hid_t space_id)
{
    API_SCOPE;
    struct space *space = id_object(space_id, H5I_DATASPACE);
    return space ? api_herr(space_set_extent(space, &(struct extent){.kind = H5S_NULL})) : -1;
}

herr_t H5Sextent_copy(hid_t dst_id, hid_t src_id)
{
    API_SCOPE;
    struct space *space = id_object(dst_id, H5I_DATASPACE);
    const struct extent *extent = space ? id_extent(src_id) : NULL;
    return extent ? api_herr(space_set_extent(space, extent)) : -1;
}

htri_t H5Sextent_equal(hid_t space1_id, hid_t space2_id)
{
    API_SCOPE;
    const struct extent *a = id_extent(space1_id);
    const struct extent *b = a ? id_extent(space2_id) : NULL;
    return b ? extent_equal(a, b) : -1;
}

htri_t H5Sis_simple(hid_t space_id)
{
    API_SCOPE;
    const struct extent *extent = id_extent(space_id);
    return extent ? extent->kind != H5S_NULL : -1;
}

H5S_class_t H5Sget_simple_extent_type(hid_t space_id)
{
    API_SCOPE;
    const struct extent *extent = id_extent(space_id);
    return extent ? extent->kind : H5S_NO_CLASS;
}

int H5Sget_simple_extent_ndims(hid_t space_id)
{
    API_SCOPE;
    const struct extent *extent = id_extent(space_id);
    return extent ? (int)extent->rank : -1;
}

int H5Sget_simple_extent_dims(hid_t space_id, hsize_t dims[], hsize_t maxdims[])
{
    API_SCOPE;
    const struct extent *extent = id_extent(space_id);
    if (!extent)
        return -1;
    for (unsigned d = 0; d < extent->rank; d++) {
        if (dims)
            dims[d] = extent->dims[d];
        if (maxdims)
            maxdims[d] = extent->max_dims[d];
    }
    return (int)extent->rank;
}

hssize_t H5Sget_simple_extent_npoints(hid_t space_id)
{
    API_SCOPE;
    const struct extent *extent = id_extent(space_id);
    return extent ? (hssize_t)extent_count(extent) : -1;
}
