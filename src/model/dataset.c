#include "model/dataset.h"

#include "base/checked.h"

enum { COMPACT_BYTES_MAX = MESSAGE_BODY_MAX - 4 };

static status check_chunk_shape(const uint64_t dims[], unsigned rank, size_t element_size)
{
    uint64_t size = element_size;
    for (unsigned d = 0; d < rank; d++) {
        REQUIRE(dims[d] > 0, E_ARGUMENT, "a chunk has no elements in dimension %u", d);
        REQUIRE(checked_mul(&size, size, dims[d]) && size <= UINT32_MAX, E_LIMIT,
                "a chunk must be smaller than 4 GiB");
    }
    return OK;
}

static status check_chunks(const struct dataset_request *request)
{
    const struct extent *extent = request->extent;
    REQUIRE(request->chunk_rank > 0, E_ARGUMENT, "a chunked layout needs H5Pset_chunk");
    REQUIRE(request->chunk_rank == extent->rank, E_ARGUMENT,
            "the chunks have %u dimensions, but the dataspace has %u", request->chunk_rank,
            extent->rank);
    for (unsigned d = 0; d < extent->rank; d++)
        REQUIRE(extent->dims[d] == 0 || request->chunk_dims[d] <= extent->max_dims[d], E_ARGUMENT,
                "chunk size must be <= maximum dimension size: %llu is above %llu in dimension %u",
                (unsigned long long)request->chunk_dims[d], (unsigned long long)extent->max_dims[d],
                d);
    return check_chunk_shape(request->chunk_dims, extent->rank, type_size(request->type.type));
}

static status whole_size(uint64_t *out, const struct extent *extent, const struct type *type)
{
    REQUIRE(checked_mul(out, extent_count(extent), type_size(type)) && *out <= INT64_MAX, E_LIMIT,
            "a dataset without chunks must be smaller than 8 EiB");
    return OK;
}

status dataset_check_request(const struct dataset_request *request)
{
    TRY(type_check_storable(request->type.type));
    if (request->layout == H5D_CHUNKED)
        return check_chunks(request);
    REQUIRE(request->layout != H5D_VIRTUAL, E_UNSUPPORTED, "virtual datasets are not supported");
    REQUIRE(request->pipeline->count == 0, E_ARGUMENT, "filters need a chunked layout");
    for (unsigned d = 0; d < request->extent->rank; d++)
        REQUIRE(request->extent->dims[d] == request->extent->max_dims[d], E_ARGUMENT,
                "a dataset that can grow needs a chunked layout");
    uint64_t size;
    TRY(whole_size(&size, request->extent, request->type.type));
    REQUIRE(request->layout != H5D_COMPACT || size <= COMPACT_BYTES_MAX, E_LIMIT,
            "a compact dataset holds at most %d bytes, not %llu", COMPACT_BYTES_MAX,
            (unsigned long long)size);
    return OK;
}

static status add_message(struct header *header, enum message_type type, uint8_t flags,
                          struct buffer *body)
{
    TRY(buffer_status(body));
    TRY(header_add(header, (struct message){type, flags, 0, buffer_bytes(body)}));
    body->size = 0;
    return OK;
}

static status encode_layout(struct buffer *out, const struct file *file,
                            const struct dataset_request *request)
{
    enum { LAYOUT_VERSION_1_8 = 3 };
    struct layout layout = {
        .kind = request->layout, .version = LAYOUT_VERSION_1_8, .address = ADDR_UNDEF};
    CLEANUP(buffer_free) struct buffer values = {0};
    if (request->layout == H5D_CHUNKED) {
        layout.rank = request->chunk_rank;
        layout.element_size = type_size(request->type.type);
        memcpy(layout.chunk_dims, request->chunk_dims, layout.rank * sizeof *layout.chunk_dims);
        chunk_index_choose(&layout, request->extent, request->pipeline->count > 0,
                           file->low_bound >= H5F_LIBVER_V110);
    } else {
        TRY(whole_size(&layout.size, request->extent, request->type.type));
    }
    if (request->layout == H5D_COMPACT) {
        struct bytes fill = request->fill.value;
        if (fill.size == 0 || request->fill.fill_time == H5D_FILL_TIME_NEVER)
            buffer_put_zeros(&values, layout.size);
        while (!values.failed && values.size < layout.size)
            buffer_put(&values, fill.data, fill.size);
        TRY(buffer_status(&values));
        layout.compact = buffer_bytes(&values);
    }
    return layout_encode(out, &layout, file->medium.widths);
}

status dataset_define(struct header *out, struct file *file, const struct dataset_request *request)
{
    header_init(out, request->header);
    CLEANUP(buffer_free) struct buffer body = {0};
    TRY(dataspace_encode(&body, request->extent, file->medium.widths));
    TRY(add_message(out, MESSAGE_DATASPACE, 0, &body));
    TRY(stored_type_encode(&body, file, request->type));
    TRY(add_message(out, MESSAGE_DATATYPE,
                    MESSAGE_CONSTANT | (request->type.owner ? MESSAGE_SHARED : 0), &body));
    TRY(fill_encode(&body, &request->fill));
    TRY(add_message(out, MESSAGE_FILL, MESSAGE_CONSTANT, &body));
    if (request->pipeline->count > 0) {
        TRY(pipeline_message_encode(&body, request->pipeline));
        TRY(add_message(out, MESSAGE_PIPELINE, MESSAGE_CONSTANT, &body));
    }
    TRY(encode_layout(&body, file, request));
    return add_message(out, MESSAGE_LAYOUT, 0, &body);
}

/* The body is empty, with NULL for its data, if there is no such message. */
static status body_of(struct bytes *out, struct dataset *dataset, const struct header *header,
                      enum message_type type)
{
    const struct message *message = header_find(header, type);
    uint64_t owner;
    *out = (struct bytes){0};
    return message ? message_resolve(out, &owner, &dataset->file->medium, message, &dataset->pool)
                   : OK;
}

static status decode_fill(struct dataset *dataset, const struct header *header)
{
    static const H5D_alloc_time_t alloc_times[] = {[H5D_COMPACT] = H5D_ALLOC_TIME_EARLY,
                                                   [H5D_CONTIGUOUS] = H5D_ALLOC_TIME_LATE,
                                                   [H5D_CHUNKED] = H5D_ALLOC_TIME_INCR,
                                                   [H5D_VIRTUAL] = H5D_ALLOC_TIME_INCR};
    struct fill *fill = &dataset->fill;
    *fill = (struct fill){.alloc_time = alloc_times[dataset->layout.kind],
                          .fill_time = H5D_FILL_TIME_IFSET,
                          .state = H5D_FILL_VALUE_UNDEFINED};
    struct bytes body;
    bool old = !header_find(header, MESSAGE_FILL);
    TRY(body_of(&body, dataset, header, old ? MESSAGE_OLD_FILL : MESSAGE_FILL));
    if (body.data)
        TRY(fill_decode(fill, body, old));
    REQUIRE(fill->value.size == 0 || fill->value.size == type_size(dataset->type), E_CORRUPT,
            "the fill value has %zu bytes, but an element has %zu", fill->value.size,
            type_size(dataset->type));
    return OK;
}

static status check_layout(const struct dataset *dataset)
{
    const struct layout *layout = &dataset->layout;
    if (layout->kind == H5D_CHUNKED) {
        REQUIRE(layout->rank == dataset->extent.rank &&
                    layout->element_size == type_size(dataset->type),
                E_CORRUPT, "the layout does not match the dataspace and the datatype");
        return check_chunk_shape(layout->chunk_dims, layout->rank, type_size(dataset->type));
    }
    if (layout->kind == H5D_VIRTUAL || dataset->external)
        return OK;
    uint64_t size, end = dataset->file->medium.end;
    TRY(whole_size(&size, &dataset->extent, dataset->type));
    if (layout->kind == H5D_COMPACT)
        REQUIRE(layout->compact.size >= size, E_CORRUPT, "the compact data is too short");
    else
        REQUIRE(layout->address == ADDR_UNDEF || (size <= end && layout->address <= end - size),
                E_CORRUPT, "the data at %llu passes the end of the file",
                (unsigned long long)layout->address);
    return OK;
}

status dataset_decode(struct dataset **out, struct file *file, const struct header *header)
{
    AUTO_DATASET struct dataset *dataset = calloc(1, sizeof *dataset);
    REQUIRE_MEMORY(dataset);
    dataset->file = file;
    dataset->external = header_find(header, MESSAGE_EXTERNAL_FILES);
    TRY(header_type(&dataset->type, &dataset->type_owner, file,
                    header_find(header, MESSAGE_DATATYPE)));
    struct bytes body;
    TRY(body_of(&body, dataset, header, MESSAGE_DATASPACE));
    TRY(dataspace_decode(&dataset->extent, body, file->medium.widths));
    dataset->committed_extent = dataset->extent;
    TRY(body_of(&body, dataset, header, MESSAGE_LAYOUT));
    TRY(layout_decode(&dataset->layout, body, file->medium.widths));
    TRY(check_layout(dataset));
    TRY(decode_fill(dataset, header));
    TRY(body_of(&body, dataset, header, MESSAGE_PIPELINE));
    if (body.data && dataset->layout.kind == H5D_CHUNKED)
        TRY(pipeline_message_decode(&dataset->pipeline, body));
    *out = TAKE(dataset);
    return OK;
}

void dataset_free(struct dataset *dataset)
{
    if (!dataset)
        return;
    type_release(dataset->type);
    pipeline_free(&dataset->pipeline);
    pool_free(&dataset->pool);
    free(dataset);
}

struct digest dataset_store(const struct object *object)
{
    if (!object_is_new(object))
        return object->key;
    return key_derive(object->key, &object->definition, sizeof object->definition);
}

status dataset_of(struct dataset **out, struct object *object)
{
    TRY(object_ready(object));
    REQUIRE(object->kind == OBJECT_DATASET, E_ARGUMENT, "%s is a %s, not a dataset",
            object_path(object), object_kind_name(object->kind));
    if (!object->dataset) {
        TRY_IN(dataset_decode(&object->dataset, object->file, &object->header), "dataset %s",
               object_path(object));
        object->dataset->store = dataset_store(object);
    }
    *out = object->dataset;
    return OK;
}

struct bytes dataset_fill(const struct dataset *dataset)
{
    struct bytes value = dataset->fill.value;
    if (dataset->fill.fill_time != H5D_FILL_TIME_NEVER)
        for (size_t i = 0; i < value.size; i++)
            if (value.data[i] != 0)
                return value;
    return (struct bytes){0};
}

status dataset_check_supported(const struct dataset *dataset, bool writing)
{
    REQUIRE(dataset->layout.kind != H5D_VIRTUAL, E_UNSUPPORTED,
            "virtual datasets are not supported");
    REQUIRE(!dataset->external, E_UNSUPPORTED, "data stored in external files is not supported");
    REQUIRE(!writing || !dataset->layout.unfiltered_edges || dataset->pipeline.count == 0,
            E_UNSUPPORTED, "changing a dataset with unfiltered edge chunks is not supported");
    return OK;
}

uint64_t dataset_unit_size(const struct dataset *dataset)
{
    uint64_t size = type_size(dataset->type);
    if (dataset->layout.kind != H5D_CHUNKED)
        return size * extent_count(&dataset->extent);
    for (unsigned d = 0; d < dataset->layout.rank; d++)
        size *= dataset->layout.chunk_dims[d];
    return size;
}

bool dataset_would_regrow(const struct dataset *dataset, const uint64_t dims[])
{
    for (unsigned d = 0; d < dataset->extent.rank; d++)
        if ((dataset->shrunk >> d & 1) && dims[d] > dataset->extent.dims[d])
            return true;
    return false;
}

status dataset_check_resize(const struct dataset *dataset, const uint64_t dims[])
{
    TRY(file_check_writable(dataset->file));
    TRY(dataset_check_supported(dataset, true));
    REQUIRE(dataset->layout.kind == H5D_CHUNKED, E_ARGUMENT,
            "only a chunked dataset can be resized");
    uint64_t count = 1;
    for (unsigned d = 0; d < dataset->extent.rank; d++) {
        REQUIRE(dims[d] <= dataset->extent.max_dims[d], E_RANGE,
                "dimension cannot exceed the existing maximal size: %llu is above %llu in "
                "dimension %u",
                (unsigned long long)dims[d], (unsigned long long)dataset->extent.max_dims[d], d);
        REQUIRE(checked_mul(&count, count, max_u64(dims[d], 1)) && count <= INT64_MAX, E_LIMIT,
                "a dataset holds fewer than 2^63 elements");
        unsigned width = dataset->file->medium.widths.length;
        REQUIRE(width >= sizeof *dims || dims[d] < ((uint64_t)1 << (8 * width)) - 1, E_LIMIT,
                "the file's lengths have only %u bytes", width);
    }
    return OK;
}

status dataset_resize(struct object *object, const uint64_t dims[])
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    TRY(dataset_check_resize(dataset, dims));
    TRY(object_edit(object));
    for (unsigned d = 0; d < dataset->extent.rank; d++) {
        if (dims[d] < dataset->extent.dims[d]) {
            dataset->shrunk |= 1U << d;
            dataset->reach[d] = min_u64(dataset->reach[d], dims[d]);
            object->file->removals = true;
        }
        dataset->resized |= dims[d] != dataset->extent.dims[d];
        dataset->extent.dims[d] = dims[d];
    }
    return OK;
}
