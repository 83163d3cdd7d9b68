/* H5D: a dataset from its creation list, and the list from a dataset. */
#include "api/api.h"
#include "api/h5d.h"
#include "api/h5s.h"
#include "api/h5t.h"
#include "api/h5z.h"
#include "api/path.h"
#include "api/virtual.h"
#include "model/heap.h"
#include "type/definition.h"

struct creation {
    struct dataset_request request;
    const struct dcpl *dcpl;
    struct pipeline fitted;
    struct buffer fill, virtual_block;
    VECTOR(struct external_part) external;
};

static void creation_free(struct creation *creation)
{
    type_release(creation->request.type.type);
    pipeline_free(&creation->fitted);
    buffer_free(&creation->fill);
    buffer_free(&creation->virtual_block);
    VECTOR_FREE(&creation->external);
}

/* As in stock, optional filters are passed over where they could never have been of use. */
static bool filters_lapse(const struct dataset_request *request)
{
    if (request->layout == H5D_CHUNKED ||
        (request->extent->rank > 0 && !type_is_variable(request->type.type)))
        return false;
    for (size_t i = 0; i < request->pipeline->count; i++)
        if (!(request->pipeline->steps[i].flags & H5Z_FLAG_OPTIONAL))
            return false;
    return true;
}

static status read_lists(struct creation *creation, hid_t type_id, hid_t space_id, hid_t dcpl_id)
{
    struct type *type = id_type(type_id);
    const struct space *space = type ? id_space(space_id) : NULL;
    const struct dcpl *dcpl = creation->dcpl = space ? plist_dcpl(dcpl_id) : NULL;
    if (!dcpl)
        return E_IDENTIFIER;
    const struct ocpl *ocpl = plist_ocpl(dcpl_id);
    TRY(space_check_set(space));
    VECTOR_EACH (file, &dcpl->external)
        TRY(VECTOR_PUSH(&creation->external,
                        (struct external_part){file->name, file->offset, file->size}));
    creation->request = (struct dataset_request){
        .header = ocpl->header,
        .type = {type_retain(type), NULL},
        .extent = space_extent(space),
        .layout = dcpl->layout,
        .chunk_rank = dcpl->chunk_rank,
        .chunk_dims = dcpl->chunk_dims,
        .fill = {plist_alloc_time(dcpl), dcpl->fill_time, dcpl->fill_state, {0}},
        .pipeline = &ocpl->pipeline,
        .unfiltered_edges = dcpl->unfiltered_edges && dcpl->layout == H5D_CHUNKED,
        .external = {creation->external.items, creation->external.count}};
    if (filters_lapse(&creation->request))
        creation->request.pipeline = &creation->fitted;
    if (dcpl->layout == H5D_VIRTUAL)
        TRY(mappings_check_extent(dcpl->mappings, space_extent(space)));
    return dataset_check_request(&creation->request);
}

/* Filters see, and change, a private copy of the list. */
static status fit_filters(struct creation *creation, hid_t type_id, hid_t dcpl_id)
{
    struct dataset_request *request = &creation->request;
    if (request->pipeline->count == 0)
        return OK;
    struct extent extent = {.kind = H5S_SIMPLE, .rank = request->chunk_rank};
    memcpy(extent.dims, request->chunk_dims, sizeof extent.dims);
    memcpy(extent.max_dims, request->chunk_dims, sizeof extent.max_dims);
    AUTO_LOAN hid_t space_id = space_register_new(&extent);
    AUTO_LOAN hid_t list =
        space_id < 0 ? H5I_INVALID_HID : plist_copy(dcpl_id, H5P_CLS_DATASET_CREATE_ID_g);
    if (list < 0)
        return error_latest()->code;
    TRY(filters_localise(list, type_id, space_id));
    request->pipeline = &creation->fitted;
    return pipeline_copy(&creation->fitted, &plist_ocpl(list)->pipeline);
}

static status fit_to_file(struct creation *creation, hid_t type_id, struct file *file)
{
    struct dataset_request *request = &creation->request;
    struct fill *fill = &request->fill;
    type_release(TAKE(request->type.type));
    TRY(id_stored_type(&request->type, type_id, file));
    TRY(dataset_check_request(request));
    bool has_variable_length = request->type.type->uses_heap;
    if (has_variable_length) {
        REQUIRE(fill->fill_time != H5D_FILL_TIME_NEVER, E_ARGUMENT,
                "variable-length data cannot have a fill time of never");
        fill->fill_time = H5D_FILL_TIME_ALLOC;
    }
    REQUIRE(fill->state != H5D_FILL_VALUE_UNDEFINED || fill->fill_time != H5D_FILL_TIME_ALLOC ||
                has_variable_length,
            E_ARGUMENT, "the fill value is to be written, but it is undefined");
    REQUIRE(request->layout != H5D_COMPACT || fill->alloc_time == H5D_ALLOC_TIME_EARLY, E_ARGUMENT,
            "a compact dataset must have early allocation");
    /* Stock needs this to write the dataset in parallel later. */
    if (file->parallel && request->pipeline->count == 0 && request->layout == H5D_CONTIGUOUS)
        fill->alloc_time = H5D_ALLOC_TIME_EARLY;
    if (request->layout == H5D_VIRTUAL)
        TRY(virtual_block(&creation->virtual_block, creation->dcpl->mappings, file));
    request->virtual_block = buffer_bytes(&creation->virtual_block);
    if (fill->state != H5D_FILL_VALUE_USER_DEFINED)
        return OK;
    TRY_IN(stored_element(&creation->fill, file, request->type.type, creation->dcpl->fill_type,
                          creation->dcpl->fill_value),
           "the fill value");
    fill->value = buffer_bytes(&creation->fill);
    return OK;
}

static status create(struct location *out, hid_t from, const char *name, hid_t type, hid_t space,
                     hid_t lcpl, hid_t dcpl, hid_t dapl)
{
    CLEANUP(creation_free) struct creation creation = {0};
    AUTO_SITE struct site site = {0};
    CLEANUP(header_free) struct header header = {0};
    const struct dapl *access = plist_dapl(dapl);
    if (!access)
        return E_IDENTIFIER;
    TRY(read_lists(&creation, type, space, dcpl));
    TRY(dataset_check_append(access, creation.request.layout, creation.request.extent));
    TRY(fit_filters(&creation, type, dcpl));
    TRY(path_creation_site(&site, from, name, lcpl, dapl));
    struct file *file = site.group.object->file;
    TRY(fit_to_file(&creation, type, file));
    TRY(dataset_define(&header, file, &creation.request));
    TRY(site_create(out, &site, &header));
    stored_type_note_use(creation.request.type);
    return OK;
}

static hid_t create_registered(hid_t from, const char *name, hid_t type, hid_t space, hid_t lcpl,
                               hid_t dcpl, hid_t dapl)
{
    AUTO_LOCATION struct location dataset = {0};
    return dataset_register(create(&dataset, from, name, type, space, lcpl, dcpl, dapl), &dataset,
                            dapl);
}

hid_t H5Dcreate2(hid_t from, const char *name, hid_t type, hid_t space, hid_t lcpl, hid_t dcpl,
                 hid_t dapl)
{
    API_SCOPE;
    return create_registered(from, name ? name : "", type, space, lcpl, dcpl, dapl);
}

hid_t H5Dcreate1(hid_t from, const char *name, hid_t type, hid_t space, hid_t dcpl)
{
    API_SCOPE;
    return create_registered(from, name ? name : "", type, space, H5P_DEFAULT, dcpl, H5P_DEFAULT);
}

hid_t H5Dcreate_anon(hid_t from, hid_t type, hid_t space, hid_t dcpl, hid_t dapl)
{
    API_SCOPE;
    return create_registered(from, NULL, type, space, H5P_DEFAULT, dcpl, dapl);
}

static status recall_fill(struct dcpl *out, const struct dataset *dataset)
{
    out->alloc_time = dataset->fill.alloc_time;
    out->fill_time = dataset->fill.fill_time;
    out->fill_state = dataset->fill.state;
    if (dataset->fill.value.size == 0)
        return OK;
    AUTO_TYPE struct type *type = NULL;
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(type_for_memory(&type, dataset->type));
    TRY(conversion_plan(&conversion, type, dataset->type));
    if (!conversion)
        return plist_set_fill(out, type, dataset->fill.value.data);
    AUTO_FREE void *value = calloc(1, type_size(type));
    REQUIRE_MEMORY(value);
    struct convert_context context = {0};
    TRY(heap_attach(&context, dataset->file));
    TRY(conversion_run(conversion, value, dataset->fill.value.data, 1, &context));
    status set = plist_set_fill(out, type, value);
    type_reclaim(type, value, 1, NULL);
    return set;
}

static status recall(hid_t list, const struct object *object, const struct dataset *dataset)
{
    struct ocpl *ocpl = plist_ocpl(list);
    struct dcpl *dcpl = plist_dcpl(list);
    ocpl->header = object->header.options;
    dcpl->layout = dataset->layout.kind;
    dcpl->chunk_rank = dataset->layout.rank;
    memcpy(dcpl->chunk_dims, dataset->layout.chunk_dims, sizeof dcpl->chunk_dims);
    dcpl->unfiltered_edges = dataset->layout.unfiltered_edges;
    for (size_t i = 0; i < dataset->external.count; i++) {
        struct external_part part = dataset->external.items[i];
        TRY(plist_add_external(dcpl,
                               &(struct external_file){(char *)part.name, part.offset, part.size}));
    }
    if (dataset->layout.kind == H5D_VIRTUAL)
        TRY(virtual_mappings(&dcpl->mappings, dataset));
    TRY(pipeline_copy(&ocpl->pipeline, &dataset->pipeline));
    return recall_fill(dcpl, dataset);
}

hid_t H5Dget_create_plist(hid_t id)
{
    API_SCOPE;
    struct location *location;
    const struct dataset *dataset = id_dataset(&location, id);
    hid_t list = dataset ? plist_create(H5P_CLS_DATASET_CREATE_ID_g) : H5I_INVALID_HID;
    if (list >= 0 && recall(list, location->object, dataset) != OK)
        return id_abandon(list);
    return list;
}
