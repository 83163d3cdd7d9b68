#include "model/dataset_commit.h"

#include "model/heap.h"

/* Chunks that a shrink left outside are removed from the index, or never enter it. */
static status drop_outside(struct chunk_list *changes, struct dataset *dataset)
{
    unsigned rank = dataset->layout.rank;
    const struct chunk_place nowhere = {.address = ADDR_UNDEF};
    for (size_t i = 0; i < changes->places.count; i++) {
        struct chunk_place *place = &changes->places.items[i];
        if (chunk_position(&dataset->layout, &dataset->extent, changes->coords.items + i * rank,
                           dataset->shrunk) == CHUNK_OUTSIDE) {
            TRY(file_free(dataset->file, place->address, place->size));
            *place = nowhere;
        }
    }
    CLEANUP(chunk_list_free) struct chunk_list committed = {0};
    struct chunk_index index = dataset_index(dataset);
    TRY(chunk_index_list(&committed, &index));
    for (size_t i = 0; i < committed.places.count; i++) {
        const uint64_t *coords = committed.coords.items + i * rank;
        if (chunk_position(&dataset->layout, &dataset->extent, coords, dataset->shrunk) ==
            CHUNK_OUTSIDE)
            TRY(chunk_list_add(changes, nowhere, coords, rank));
    }
    return chunk_list_order(changes, rank);
}

static status commit_chunks(bool *changed, struct dataset *dataset)
{
    CLEANUP(chunk_list_free) struct chunk_list changes = {0};
    TRY(dataset_claimed_chunks(&changes, dataset));
    if (dataset->shrunk)
        TRY(drop_outside(&changes, dataset));
    *changed = changes.places.count > 0 || dataset->resized;
    struct chunk_index index = dataset_index(dataset);
    return *changed ? chunk_index_update(&index, &dataset->extent, &changes) : OK;
}

/* Compact values lie in a stage, or across hosts in borrowed file space, until now. */
static status commit_whole(bool *changed, struct dataset *dataset)
{
    struct file *file = dataset->file;
    struct claim claim;
    TRY(claims_get(&claim, file->claims, &(struct claim_key){.store = dataset->store}, TOGETHER));
    *changed = claim.version > 0;
    if (dataset->external.count > 0)
        dataset->layout.size = dataset_unit_size(dataset);
    if (!*changed)
        return OK;
    size_t size = dataset_unit_size(dataset);
    if (dataset->layout.kind == H5D_CONTIGUOUS) {
        if (dataset->layout.address != ADDR_UNDEF)
            TRY(medium_release(&file->medium, dataset->layout.address, size));
        dataset->layout.address = claim.address;
        dataset->layout.size = size;
        return OK;
    }
    uint8_t *values = pool_alloc(&dataset->pool, size);
    REQUIRE_MEMORY(values);
    if (claim.stage)
        memcpy(values, claims_stage_bytes(file->claims, claim.stage), size);
    else
        TRY(storage_read(file->medium.storage, claim.address, values, size));
    dataset->layout.compact = (struct bytes){values, size};
    return file_free(file, claim.address, claim.size);
}

/* In a team, datasets that are mapped alike share one block until now. Stock frees the block with
 * the dataset, so each gets its own. */
static status commit_virtual(bool *changed, struct dataset *dataset, bool is_new)
{
    struct layout *layout = &dataset->layout;
    *changed = is_new && dataset->file->team->size > 1 && layout->address != ADDR_UNDEF;
    if (!*changed)
        return OK;
    CLEANUP(buffer_free) struct buffer block = {0};
    struct convert_context context = {0};
    struct heap_id id;
    TRY(dataset_virtual_block(&block, dataset));
    TRY(heap_attach(&context, dataset->file));
    TRY(context.heap_put(&id, context.heap, buffer_bytes(&block)));
    layout->address = id.address;
    layout->heap_index = id.index;
    return OK;
}

static status set_message(struct header *header, enum message_type type, const struct buffer *body)
{
    TRY(buffer_status(body));
    return header_set(header, (struct message){.type = (uint16_t)type, .body = buffer_bytes(body)});
}

status dataset_commit(bool *changed, struct object *object)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    if (dataset->layout.kind == H5D_VIRTUAL)
        TRY(commit_virtual(changed, dataset, object_is_new(object)));
    else
        TRY((dataset->layout.kind == H5D_CHUNKED ? commit_chunks : commit_whole)(changed, dataset));
    *changed |= dataset->resized;
    if (!*changed)
        return OK;
    struct widths widths = object->file->medium.widths;
    CLEANUP(buffer_free) struct buffer body = {0};
    TRY(layout_encode(&body, &dataset->layout, widths));
    TRY(set_message(&object->header, MESSAGE_LAYOUT, &body));
    if (!dataset->resized)
        return OK;
    body.size = 0;
    TRY(dataspace_encode(&body, &dataset->extent, widths));
    return set_message(&object->header, MESSAGE_DATASPACE, &body);
}

status dataset_destroy(struct object *object)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    struct chunk_index index = dataset_index(dataset);
    if (dataset->layout.kind == H5D_CHUNKED)
        return chunk_index_destroy(&index);
    if (dataset->layout.kind != H5D_CONTIGUOUS || dataset->layout.address == ADDR_UNDEF)
        return OK;
    return medium_release(&object->file->medium, dataset->layout.address,
                          dataset_unit_size(dataset));
}
