/* H5R: the references of HDF5 1.8, to objects and to regions of datasets. */
#include "api/api.h"
#include "api/h5d.h"
#include "api/h5s.h"
#include "api/path.h"
#include "api/reference.h"
#include "model/heap.h"

status old_region_load(uint64_t *address, struct cursor *selection, struct file *file,
                       const void *reference)
{
    struct cursor c = cursor_over(reference, H5R_DSET_REG_REF_BUF_SIZE);
    struct heap_id id = {.address = cursor_addr(&c, file->medium.widths.offset)};
    id.index = cursor_u32(&c);
    *address = 0;
    if (id.address == 0 || id.address == ADDR_UNDEF)
        return OK;

    struct convert_context context = {0};
    struct bytes region;
    TRY(heap_attach(&context, file));
    TRY(context.heap_get(&region, context.heap, id));
    *selection = cursor_over(region.data, region.size);
    *address = cursor_addr(selection, file->medium.widths.offset);
    REQUIRE(!selection->overrun, E_CORRUPT, "a region reference is truncated");
    return OK;
}

status old_region_store(void *reference, struct file *file, uint64_t address,
                        struct bytes selection)
{
    size_t width = file->medium.widths.offset;
    CLEANUP(buffer_free) struct buffer region = {0};
    buffer_put_uint(&region, address, width);
    buffer_put(&region, selection.data, selection.size);
    TRY(buffer_status(&region));

    struct heap_id id;
    TRY(heap_put_shared(&id, file, buffer_bytes(&region)));
    memset(reference, 0, H5R_DSET_REG_REF_BUF_SIZE);
    memcpy(mempcpy(reference, &id.address, width), &id.index, sizeof id.index);
    return OK;
}

static status create_region(void *reference, struct file *file, uint64_t address, hid_t space_id)
{
    const struct space *space = id_space(space_id);
    if (!space)
        return E_IDENTIFIER;
    TRY(file_check_writable(file));
    CLEANUP(buffer_free) struct buffer selection = {0};
    TRY(selection_encode(&selection, space, file->low_bound, file->high_bound));
    TRY(buffer_status(&selection));
    return old_region_store(reference, file, address, buffer_bytes(&selection));
}

static status check_arguments(const void *reference, H5R_type_t type)
{
    REQUIRE(reference, E_ARGUMENT, "the reference is NULL");
    REQUIRE(type == H5R_OBJECT1 || type == H5R_DATASET_REGION1, E_ARGUMENT,
            "%d is not a type of reference that this call takes", type);
    return OK;
}

herr_t H5Rcreate(void *reference, hid_t from, const char *name, H5R_type_t type, hid_t space)
{
    API_SCOPE;
    AUTO_LOCATION struct location target = {0};
    uint64_t address;
    if (check_arguments(reference, type) != OK ||
        path_open(&target, from, name, H5P_DEFAULT) != OK ||
        object_address(&address, target.object) != OK)
        return -1;
    if (type == H5R_DATASET_REGION1)
        return api_herr(create_region(reference, target.object->file, address, space));
    memcpy(reference, &address, sizeof address);
    return 0;
}

/* Leaves *rest at the selection of a region, which lasts until the heap is next used. */
static status resolve(struct location *out, struct cursor *rest, hid_t near_id, H5R_type_t type,
                      const void *reference)
{
    TRY(check_arguments(reference, type));
    const struct location *near = id_location(near_id);
    if (!near)
        return E_IDENTIFIER;
    struct file *file = near->object->file;
    uint64_t address;
    *rest = cursor_over(reference, sizeof(haddr_t));
    if (type == H5R_OBJECT1)
        address = cursor_addr(rest, file->medium.widths.offset);
    else
        TRY(old_region_load(&address, rest, file, reference));
    return location_at_address(out, near, address);
}

static hid_t dereference(hid_t near, hid_t oapl, H5R_type_t type, const void *reference)
{
    AUTO_LOCATION struct location target = {0};
    struct cursor rest;
    return referent_register(resolve(&target, &rest, near, type, reference), &target, oapl);
}

hid_t H5Rdereference1(hid_t near, H5R_type_t type, const void *reference)
{
    API_SCOPE;
    return dereference(near, H5P_DEFAULT, type, reference);
}

hid_t H5Rdereference2(hid_t near, hid_t oapl, H5R_type_t type, const void *reference)
{
    API_SCOPE;
    return dereference(near, oapl, type, reference);
}

hid_t H5Rget_region(hid_t near, H5R_type_t type, const void *reference)
{
    API_SCOPE;
    if (type != H5R_DATASET_REGION1)
        return api_herr(FAIL(E_ARGUMENT, "it is not a region reference"));
    AUTO_LOCATION struct location target = {0};
    AUTO_SPACE struct space *space = NULL;
    struct cursor selection;
    struct dataset *dataset;
    if (resolve(&target, &selection, near, type, reference) != OK ||
        dataset_of(&dataset, target.object) != OK || space_create(&space, &dataset->extent) != OK ||
        selection_decode(space, &selection) != OK)
        return H5I_INVALID_HID;
    return space_register(TAKE(space));
}

ssize_t H5Rget_name(hid_t near, H5R_type_t type, const void *reference, char *name, size_t size)
{
    API_SCOPE;
    AUTO_LOCATION struct location target = {0};
    CLEANUP(buffer_free) struct buffer path = {0};
    struct cursor rest;
    if (resolve(&target, &rest, near, type, reference) != OK || location_name(&path, &target) != OK)
        return -1;
    return api_copy_text(name, size, buffer_text(&path));
}

/* H5O_type_t and H5G_obj_t number the kinds as the model does; -1 is a failure in both. */
static int kind_of(hid_t near, H5R_type_t type, const void *reference)
{
    AUTO_LOCATION struct location target = {0};
    struct cursor rest;
    return resolve(&target, &rest, near, type, reference) == OK ? (int)target.object->kind : -1;
}

H5G_obj_t H5Rget_obj_type1(hid_t near, H5R_type_t type, const void *reference)
{
    API_SCOPE;
    return kind_of(near, type, reference);
}

herr_t H5Rget_obj_type2(hid_t near, H5R_type_t type, const void *reference, H5O_type_t *out)
{
    API_SCOPE;
    int kind = kind_of(near, type, reference);
    if (out && kind >= 0)
        *out = kind;
    return kind < 0 ? -1 : 0;
}
