/* The header of a new dataset, from what a creation call asks for. */
#include "base/checked.h"
#include "model/dataset.h"
#include "model/heap.h"

enum { COMPACT_BYTES_MAX = MESSAGE_BODY_MAX - 4 };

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
    return dataset_check_chunk_shape(request->chunk_dims, extent->rank,
                                     type_size(request->type.type));
}

/* Only the first dimension can grow, since the elements keep their places. */
static status check_external(const struct dataset_request *request)
{
    const struct extent *extent = request->extent;
    uint64_t capacity = external_capacity(request->external), size = type_size(request->type.type);
    for (unsigned d = 0; d < extent->rank; d++) {
        REQUIRE(d == 0 || extent->dims[d] == extent->max_dims[d], E_ARGUMENT,
                "with external files, only the first dimension can grow");
        if (!checked_mul(&size, size, extent->max_dims[d]))
            size = EXTERNAL_UNLIMITED;
    }
    REQUIRE(size <= capacity || extent->kind == H5S_NULL, E_ARGUMENT,
            "the external files are too small for the dataset's maximum size");
    return dataset_whole_size(&size, extent, request->type.type);
}

status dataset_check_request(const struct dataset_request *request)
{
    TRY(type_check_storable(request->type.type));
    REQUIRE(request->external.count == 0 || request->layout == H5D_CONTIGUOUS, E_ARGUMENT,
            "external files need a contiguous layout");
    if (request->layout == H5D_CHUNKED)
        return check_chunks(request);
    REQUIRE(request->pipeline->count == 0, E_ARGUMENT, "filters need a chunked layout");
    if (request->layout == H5D_VIRTUAL)
        return OK;
    if (request->external.count > 0)
        return check_external(request);
    for (unsigned d = 0; d < request->extent->rank; d++)
        REQUIRE(request->extent->dims[d] == request->extent->max_dims[d], E_ARGUMENT,
                "a dataset that can grow needs a chunked layout");
    uint64_t size;
    TRY(dataset_whole_size(&size, request->extent, request->type.type));
    REQUIRE(request->layout != H5D_COMPACT || size <= COMPACT_BYTES_MAX, E_LIMIT,
            "a compact dataset holds at most %d bytes, not %llu", COMPACT_BYTES_MAX,
            (unsigned long long)size);
    return OK;
}

static status add_message(struct header *header, enum message_type type, uint8_t flags,
                          struct buffer *body)
{
    TRY(buffer_status(body));
    TRY(header_add(header, (struct message){(uint16_t)type, flags, 0, buffer_bytes(body)}));
    body->size = 0;
    return OK;
}

static status encode_external(struct buffer *out, struct file *file, struct external_files files)
{
    struct widths widths = file->medium.widths;
    CLEANUP(buffer_free) struct buffer heap = {0};
    external_names_encode(&heap, files, 0, widths);
    TRY(buffer_status(&heap));
    uint64_t address;
    TRY(file_reserve(&address, file, key_derive((struct digest){1, 0}, heap.data, heap.size),
                     heap.size));
    heap.size = 0;
    external_names_encode(&heap, files, address, widths);
    TRY(storage_write(file->medium.storage, address, heap.data, heap.size));
    return external_files_encode(out, files, address, widths);
}

static status encode_layout(struct buffer *out, struct file *file,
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
        layout.unfiltered_edges = request->unfiltered_edges;
        chunk_index_choose(&layout, request->extent, request->pipeline->count > 0,
                           file->low_bound >= H5F_LIBVER_V110);
    } else if (request->layout == H5D_VIRTUAL) {
        struct heap_id block = {ADDR_UNDEF, 0};
        if (request->virtual_block.size > 0)
            TRY(heap_put_shared(&block, file, request->virtual_block));
        layout.address = block.address;
        layout.heap_index = block.index;
    } else {
        TRY(dataset_whole_size(&layout.size, request->extent, request->type.type));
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
    REQUIRE(file->high_bound >= H5F_LIBVER_V110 ||
                !(request->layout == H5D_VIRTUAL || request->unfiltered_edges),
            E_ARGUMENT, "this layout needs the format of HDF5 1.10, which the bounds exclude");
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
    if (request->external.count > 0) {
        TRY(encode_external(&body, file, request->external));
        TRY(add_message(out, MESSAGE_EXTERNAL_FILES, MESSAGE_CONSTANT, &body));
    }
    TRY(encode_layout(&body, file, request));
    return add_message(out, MESSAGE_LAYOUT, 0, &body);
}
