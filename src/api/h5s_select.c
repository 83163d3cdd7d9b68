/* H5S: making selections. These look a space up without settling it, so that a long series of
 * hyperslabs is combined once. */
#include "api/h5s.h"

#include "api/api.h"
#include "api/ids.h"

status space_select_arrays(struct space *space, H5S_seloper_t op, const hsize_t start[],
                           const hsize_t stride[], const hsize_t count[], const hsize_t block[])
{
    REQUIRE(start && count, E_ARGUMENT, "%s is NULL", start ? "count" : "start");
    struct slab slabs[MAX_RANK];
    for (unsigned d = 0, rank = space_extent(space)->rank; d < rank; d++)
        slabs[d] = (struct slab){start[d], stride ? stride[d] : 1, count[d], block ? block[d] : 1};
    return space_select_hyperslab(space, op, slabs);
}

herr_t H5Sselect_all(hid_t spaceid)
{
    API_SCOPE;
    struct space *space = id_object(spaceid, H5I_DATASPACE);
    if (!space)
        return -1;
    space_select_all(space);
    return 0;
}

herr_t H5Sselect_none(hid_t spaceid)
{
    API_SCOPE;
    struct space *space = id_object(spaceid, H5I_DATASPACE);
    if (!space)
        return -1;
    space_select_none(space);
    return 0;
}

herr_t H5Sselect_hyperslab(hid_t space_id, H5S_seloper_t op, const hsize_t start[],
                           const hsize_t stride[], const hsize_t count[], const hsize_t block[])
{
    API_SCOPE;
    struct space *space = id_object(space_id, H5I_DATASPACE);
    return space ? api_herr(space_select_arrays(space, op, start, stride, count, block)) : -1;
}

herr_t H5Sselect_elements(hid_t space_id, H5S_seloper_t op, size_t num_elem, const hsize_t *coord)
{
    API_SCOPE;
    struct space *space = id_object(space_id, H5I_DATASPACE);
    return space ? api_herr(space_select_points(space, op, num_elem, coord)) : -1;
}

herr_t H5Sselect_copy(hid_t dst_id, hid_t src_id)
{
    API_SCOPE;
    struct space *space = id_object(dst_id, H5I_DATASPACE);
    const struct space *source = space ? id_space(src_id) : NULL;
    return source ? api_herr(space_select_copy(space, source)) : -1;
}

hid_t H5Scombine_hyperslab(hid_t space_id, H5S_seloper_t op, const hsize_t start[],
                           const hsize_t stride[], const hsize_t count[], const hsize_t block[])
{
    API_SCOPE;
    const struct space *space = id_space(space_id);
    AUTO_SPACE struct space *result = NULL;
    if (!space || space_copy(&result, space) != OK ||
        space_select_arrays(result, op, start, stride, count, block) != OK)
        return H5I_INVALID_HID;
    return space_register(TAKE(result));
}

hid_t H5Scombine_select(hid_t space1_id, H5S_seloper_t op, hid_t space2_id)
{
    API_SCOPE;
    const struct space *a = id_space(space1_id);
    const struct space *b = a ? id_space(space2_id) : NULL;
    AUTO_SPACE struct space *result = NULL;
    if (!b || space_copy(&result, a) != OK || space_combine(result, op, b) != OK)
        return H5I_INVALID_HID;
    return space_register(TAKE(result));
}

herr_t H5Smodify_select(hid_t space1_id, H5S_seloper_t op, hid_t space2_id)
{
    API_SCOPE;
    struct space *space = id_object(space1_id, H5I_DATASPACE);
    const struct space *other = space ? id_space(space2_id) : NULL;
    return other ? api_herr(space_combine(space, op, other)) : -1;
}

herr_t H5Soffset_simple(hid_t space_id, const hssize_t *offset)
{
    API_SCOPE;
    struct space *space = id_object(space_id, H5I_DATASPACE);
    if (!space || space_check_simple(space, "an offset") != OK)
        return -1;
    space_set_offset(space, offset);
    return 0;
}

herr_t H5Sselect_adjust(hid_t spaceid, const hssize_t *offset)
{
    API_SCOPE;
    struct space *space = id_space(spaceid);
    if (!space)
        return -1;
    return api_herr(offset ? space_move_back(space, offset) : FAIL(E_ARGUMENT, "offset is NULL"));
}

hid_t H5Sselect_project_intersection(hid_t src_space_id, hid_t dst_space_id,
                                     hid_t src_intersect_space_id)
{
    API_SCOPE;
    const struct space *source = id_space(src_space_id);
    const struct space *target = source ? id_space(dst_space_id) : NULL;
    const struct space *mask = target ? id_space(src_intersect_space_id) : NULL;
    struct space *result;
    if (!mask || space_project(&result, source, target, mask) != OK)
        return H5I_INVALID_HID;
    return space_register(result);
}
