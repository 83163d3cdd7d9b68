/* H5S: questions about selections. */
#include "api/h5s.h"

#include "api/api.h"
#include "base/checked.h"

/* The space, or NULL with a failure recorded if its selection is not of this kind. */
static const struct space *id_selection(hid_t id, H5S_sel_type kind)
{
    const struct space *space = id_space(id);
    if (!space || space_selection_kind(space) == kind)
        return space;
    error_record(E_ARGUMENT, "the dataspace does not have a %s selection",
                 kind == H5S_SEL_POINTS ? "point" : "hyperslab");
    return NULL;
}

static const struct space *id_blocks(hid_t id)
{
    const struct space *space = id_selection(id, H5S_SEL_HYPERSLABS);
    if (!space || space_endless_dimension(space) < 0)
        return space;
    error_record(E_ARGUMENT, "the blocks of an unlimited selection cannot be listed");
    return NULL;
}

/* As in stock, a list ends early when more is asked for than there is. */
static uint64_t items_to_list(uint64_t total, uint64_t first, uint64_t wanted)
{
    return min_u64(wanted, total - min_u64(first, total));
}

H5S_sel_type H5Sget_select_type(hid_t spaceid)
{
    API_SCOPE;
    const struct space *space = id_space(spaceid);
    return space ? space_selection_kind(space) : H5S_SEL_ERROR;
}

hssize_t H5Sget_select_npoints(hid_t spaceid)
{
    API_SCOPE;
    const struct space *space = id_space(spaceid);
    return space ? (hssize_t)space_selected(space) : -1;
}

htri_t H5Sselect_valid(hid_t spaceid)
{
    API_SCOPE;
    const struct space *space = id_space(spaceid);
    if (!space)
        return -1;
    bool is_valid = space_check_within(space, space_extent(space)) == OK;
    error_clear();
    return is_valid;
}

herr_t H5Sget_select_bounds(hid_t spaceid, hsize_t start[], hsize_t end[])
{
    API_SCOPE;
    const struct space *space = id_space(spaceid);
    if (!space)
        return -1;
    return api_herr(start && end ? space_bounds(start, end, space)
                                 : FAIL(E_ARGUMENT, "start or end is NULL"));
}

hssize_t H5Sget_select_elem_npoints(hid_t spaceid)
{
    API_SCOPE;
    const struct space *space = id_selection(spaceid, H5S_SEL_POINTS);
    return space ? (hssize_t)space_selected(space) : -1;
}

herr_t H5Sget_select_elem_pointlist(hid_t spaceid, hsize_t startpoint, hsize_t numpoints,
                                    hsize_t buf[])
{
    API_SCOPE;
    const struct space *space = id_selection(spaceid, H5S_SEL_POINTS);
    if (!space)
        return -1;
    if (!buf)
        return api_herr(FAIL(E_ARGUMENT, "the buffer for the points is NULL"));
    size_t rank = space_extent(space)->rank;
    uint64_t count = items_to_list(space_selected(space), startpoint, numpoints);
    if (count > 0)
        memcpy(buf, space_points(space) + startpoint * rank, count * rank * sizeof *buf);
    return 0;
}

hssize_t H5Sget_select_hyper_nblocks(hid_t spaceid)
{
    API_SCOPE;
    const struct space *space = id_blocks(spaceid);
    return space ? (hssize_t)space_block_count(space, false) : -1;
}

herr_t H5Sget_select_hyper_blocklist(hid_t spaceid, hsize_t startblock, hsize_t numblocks,
                                     hsize_t buf[])
{
    API_SCOPE;
    const struct space *space = id_blocks(spaceid);
    if (!space)
        return -1;
    if (!buf)
        return api_herr(FAIL(E_ARGUMENT, "the buffer for the blocks is NULL"));
    size_t rank = space_extent(space)->rank;
    uint64_t count = items_to_list(space_block_count(space, false), startblock, numblocks);
    for (uint64_t i = 0; i < count; i++, buf += 2 * rank)
        space_block(buf, buf + rank, space, startblock + i, false);
    return 0;
}

htri_t H5Sis_regular_hyperslab(hid_t spaceid)
{
    API_SCOPE;
    const struct space *space = id_selection(spaceid, H5S_SEL_HYPERSLABS);
    return space ? space_regular(space) != NULL : -1;
}

htri_t H5Sget_regular_hyperslab(hid_t spaceid, hsize_t start[], hsize_t stride[], hsize_t count[],
                                hsize_t block[])
{
    API_SCOPE;
    const struct space *space = id_selection(spaceid, H5S_SEL_HYPERSLABS);
    if (!space)
        return -1;
    const struct slab *slabs = space_regular(space);
    if (!slabs)
        return api_herr(FAIL(E_ARGUMENT, "the hyperslab selection is not regular"));
    for (unsigned d = 0; d < space_extent(space)->rank; d++) {
        if (start)
            start[d] = slabs[d].start;
        if (stride)
            stride[d] = slabs[d].stride;
        if (count)
            count[d] = slabs[d].count;
        if (block)
            block[d] = slabs[d].block;
    }
    return 0;
}

htri_t H5Sselect_shape_same(hid_t space1_id, hid_t space2_id)
{
    API_SCOPE;
    const struct space *a = id_space(space1_id);
    const struct space *b = a ? id_space(space2_id) : NULL;
    return b ? space_same_shape(a, b) : -1;
}

htri_t H5Sselect_intersect_block(hid_t space_id, const hsize_t *start, const hsize_t *end)
{
    API_SCOPE;
    const struct space *space = id_space(space_id);
    if (!space)
        return -1;
    if (!start || !end)
        return api_herr(FAIL(E_ARGUMENT, "start or end is NULL"));
    bool touches;
    return space_touches(&touches, space, start, end) == OK ? touches : -1;
}
