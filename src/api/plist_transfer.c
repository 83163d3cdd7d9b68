/* The data transfer properties that have several values or own memory. */
#include "api/h5s.h"
#include "api/plist_internal.h"
#include "type/transform.h"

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

/* Transfers hand the storage lists of plain reads and writes, whatever H5Pset_selection_io asks. */
PLIST_GETTER(H5Pget_actual_selection_io_mode, PART_DXPL, uint32_t, H5D_SCALAR_IO)
PLIST_GETTER(H5Pget_no_selection_io_cause, PART_DXPL, uint32_t,
             list->tuning.selection_io == H5D_SELECTION_IO_MODE_OFF
                 ? H5D_SEL_IO_DISABLE_BY_API
                 : H5D_SEL_IO_NO_VECTOR_OR_SELECTION_IO_CB)

PLIST_GETTER2(H5Pget_mpio_no_collective_cause, PART_DXPL, uint32_t, list->dxpl.no_collective_cause,
              uint32_t, list->dxpl.no_collective_cause)

PLIST_SETTER2(H5Pset_filter_callback, PART_DXPL, H5Z_filter_func_t, dxpl.on_filter_failure, void *,
              dxpl.filter_failure_data, true)

herr_t H5Pset_data_transform(hid_t id, const char *expression)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DXPL);
    if (!list || !VALID(expression, "the expression is NULL") || transform_check(expression) != OK)
        return -1;
    return api_herr(plist_set_text(&list->dxpl.transform, expression));
}

ssize_t H5Pget_data_transform(hid_t id, char *expression, size_t capacity)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DXPL);
    if (!list || !EXPECT(list->dxpl.transform, E_NOT_FOUND, "no data transform has been set"))
        return -1;
    return api_copy_text(expression, capacity, list->dxpl.transform);
}

/* The dataset's extent is not known yet; a selection may lie outside its own until it is used. */
static status blank_selection(struct space **out, unsigned rank)
{
    struct extent extent = {.kind = H5S_SIMPLE, .rank = rank};
    for (unsigned i = 0; i < rank; i++)
        extent.dims[i] = extent.max_dims[i] = 1;
    return space_create(out, &extent);
}

herr_t H5Pset_dataset_io_hyperslab_selection(hid_t id, unsigned rank, H5S_seloper_t op,
                                             const hsize_t start[], const hsize_t stride[],
                                             const hsize_t count[], const hsize_t block[])
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DXPL);
    if (!list || !VALID(rank > 0 && rank <= MAX_RANK, "the rank is %u, not between 1 and %d", rank,
                        MAX_RANK))
        return -1;
    struct space *old = list->dxpl.selection;
    if (old && space_extent(old)->rank == rank)
        return api_herr(space_select_arrays(old, op, start, stride, count, block));
    AUTO_SPACE struct space *fresh = NULL;
    if (!VALID(!old || op == H5S_SELECT_SET, "the list's selection is of another rank") ||
        blank_selection(&fresh, rank) != OK ||
        space_select_arrays(fresh, op, start, stride, count, block) != OK)
        return -1;
    space_free(old);
    list->dxpl.selection = TAKE(fresh);
    return 0;
}
