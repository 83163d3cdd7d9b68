#include "model/dataset.h"

#include "base/checked.h"
#include "base/slab.h"
#include "model/heap.h"
#include "type/definition.h"

status dataset_check_chunk_shape(const uint64_t dims[], unsigned rank, size_t element_size)
{
    uint64_t size = element_size;
    for (unsigned d = 0; d < rank; d++) {
        REQUIRE(dims[d] > 0, E_ARGUMENT, "a chunk has no elements in dimension %u", d);
        REQUIRE(checked_mul(&size, size, dims[d]) && size <= UINT32_MAX, E_LIMIT,
                "a chunk must be smaller than 4 GiB");
    }
    return OK;
}

status dataset_whole_size(uint64_t *out, const struct extent *extent, const struct type *type)
{
    REQUIRE(checked_mul(out, extent_count(extent), type_size(type)) && *out <= INT64_MAX, E_LIMIT,
            "a dataset without chunks must be smaller than 8 EiB");
    return OK;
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
        return dataset_check_chunk_shape(layout->chunk_dims, layout->rank,
                                         type_size(dataset->type));
    }
    if (layout->kind == H5D_VIRTUAL ||
        (layout->kind == H5D_CONTIGUOUS && layout->address == ADDR_UNDEF))
        return OK;
    uint64_t size, end = dataset->file->medium.end;
    TRY(dataset_whole_size(&size, &dataset->extent, dataset->type));
    if (layout->kind == H5D_COMPACT)
        REQUIRE(layout->compact.size >= size, E_CORRUPT, "the compact data is too short");
    else
        REQUIRE(size <= end && layout->address <= end - size, E_CORRUPT,
                "the data at %llu passes the end of the file", (unsigned long long)layout->address);
    return OK;
}

static status make_room_for_resizing(struct dataset *dataset)
{
    uint64_t **arrays[] = {&dataset->cut, &dataset->widest, &dataset->reach};
    size_t rank = dataset->extent.rank;
    size_t size = (1 + COUNT_OF(arrays)) * rank * sizeof *dataset->own;
    dataset->own = slab_alloc(size);
    REQUIRE_MEMORY(dataset->own);
    memset(dataset->own, 0, size);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = dataset->own + (i + 1) * rank;
    return OK;
}

status dataset_decode(struct dataset **out, struct file *file, const struct header *header)
{
    AUTO_DATASET struct dataset *dataset = slab_alloc(sizeof *dataset);
    REQUIRE_MEMORY(dataset);
    *dataset = (struct dataset){.file = file};
    TRY(header_type(&dataset->type, &dataset->type_owner, file,
                    header_find(header, MESSAGE_DATATYPE)));
    struct bytes body;
    TRY(body_of(&body, dataset, header, MESSAGE_DATASPACE));
    TRY(dataspace_decode(&dataset->extent, body, file->medium.widths));
    dataset->committed_extent = dataset->extent;
    if (file->writable)
        TRY(make_room_for_resizing(dataset));
    TRY(body_of(&body, dataset, header, MESSAGE_LAYOUT));
    TRY(layout_decode(&dataset->layout, body, file->medium.widths));
    TRY(body_of(&body, dataset, header, MESSAGE_EXTERNAL_FILES));
    if (body.data && dataset->layout.kind == H5D_CONTIGUOUS)
        TRY(external_files_decode(&dataset->external, body, &file->medium, &dataset->pool));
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
    slab_free(dataset->own);
    VECTOR_FREE(&dataset->shrinkers);
    VECTOR_FREE(&dataset->overreachers);
    chunk_list_free(&dataset->listed);
    pool_free(&dataset->pool);
    slab_free(dataset);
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

bool dataset_changes_in_place(const struct object *object)
{
    const struct type *type = object->dataset->type;
    return object_is_new(object) || !(type_uses_heap(type) || type_contains(type, H5T_REFERENCE));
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

status dataset_virtual_block(struct buffer *out, const struct dataset *dataset)
{
    const struct layout *layout = &dataset->layout;
    out->size = 0;
    if (layout->address == ADDR_UNDEF)
        return OK;
    struct convert_context context = {0};
    struct bytes block;
    TRY(heap_attach(&context, dataset->file));
    TRY(context.heap_get(&block, context.heap,
                         (struct heap_id){layout->address, layout->heap_index}));
    buffer_put(out, block.data, block.size);
    return buffer_status(out);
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
