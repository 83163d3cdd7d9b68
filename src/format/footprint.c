/* A structure is as large as what destroying it would release, so that is tried and then undone. */
#include "format/footprint.h"

#include "base/checked.h"
#include "format/attributes.h"
#include "format/chunk_index.h"
#include "format/external_files.h"
#include "format/global_heap.h"
#include "format/links.h"
#include "format/local_heap.h"

struct trial {
    struct medium *medium;
    stretch_list released;
    struct free_space tails;
};

static struct trial trial_begin(struct medium *medium)
{
    struct trial trial = {medium, medium->released, medium->tails};
    medium->released = (stretch_list){0};
    medium->tails = (struct free_space){0};
    return trial;
}

/* What has been released since it was last asked. */
static uint64_t trial_take(const struct trial *trial)
{
    uint64_t total = 0;
    VECTOR_EACH (stretch, &trial->medium->released)
        total += stretch->size;
    trial->medium->released.count = 0;
    return total;
}

static void trial_end(const struct trial *trial)
{
    VECTOR_FREE(&trial->medium->released);
    trial->medium->released = trial->released;
    trial->medium->tails = trial->tails;
}

typedef status destroyer(const struct header *header, struct medium *medium);

static status measure(struct footprint *out, struct medium *medium, const struct header *header,
                      destroyer *destroy_all, destroyer *destroy_heap)
{
    *out = (struct footprint){0};
    if (header->chunks.count == 0)
        return OK;
    CLEANUP(trial_end) struct trial trial = trial_begin(medium);
    TRY(destroy_heap(header, medium));
    out->heap = trial_take(&trial);
    TRY(destroy_all(header, medium));
    out->index = trial_take(&trial) - out->heap;
    return OK;
}

static status destroy_external_names(const struct header *header, struct medium *medium)
{
    const struct message *message = header_find(header, MESSAGE_EXTERNAL_FILES);
    if (!message)
        return OK;
    struct local_heap heap;
    TRY(external_names_open(&heap, message->body, medium));
    return local_heap_destroy(&heap);
}

static status destroy_mappings(const struct layout *layout, struct medium *medium)
{
    const char *what = "global heap collection";
    struct bytes block = {.size = COLLECTION_PREFIX};
    TRY(medium_read(&block.data, medium, layout->address, block.size, what));
    TRY(collection_size(&block.size, block, medium->widths));
    TRY(medium_read(&block.data, medium, layout->address, block.size, what));
    AUTO_FREE collection_objects objects = {0};
    TRY(collection_decode(&objects, block, medium->widths));
    size_t size = layout->heap_index < objects.count ? objects.items[layout->heap_index].size : 0;
    return medium_release(medium, layout->address, size);
}

static status read_layout(struct layout *out, const struct header *header, struct widths widths)
{
    return layout_decode(out, header_find(header, MESSAGE_LAYOUT)->body, widths);
}

static status destroy_layout_heap(const struct header *header, struct medium *medium)
{
    struct layout layout;
    TRY(read_layout(&layout, header, medium->widths));
    if (layout.kind == H5D_VIRTUAL && layout.address != ADDR_UNDEF)
        return destroy_mappings(&layout, medium);
    return destroy_external_names(header, medium);
}

static status destroy_layout(const struct header *header, struct medium *medium)
{
    struct layout layout;
    TRY(read_layout(&layout, header, medium->widths));
    const struct message *space = header_find(header, MESSAGE_DATASPACE);
    if (layout.kind != H5D_CHUNKED || layout.index == H5D_CHUNK_IDX_NONE || !space)
        return destroy_layout_heap(header, medium);
    CLEANUP(pool_free) struct pool pool = {0};
    struct bytes body;
    uint64_t owner;
    struct extent extent;
    TRY(message_resolve(&body, &owner, medium, space, &pool));
    TRY(dataspace_decode(&extent, body, medium->widths));
    TRY(destroy_layout_heap(header, medium));
    return chunk_index_destroy_structure(
        &(struct chunk_index){.medium = medium,
                              .layout = &layout,
                              .extent = &extent,
                              .filtered = header_find(header, MESSAGE_PIPELINE)});
}

status footprint_of_object(struct footprint *out, struct medium *medium,
                           const struct header *header)
{
    TRY(header_find(header, MESSAGE_LAYOUT)
            ? measure(out, medium, header, destroy_layout, destroy_layout_heap)
            : measure(out, medium, header, links_destroy, links_destroy_heap));
    /* Stock pads a local heap's prefix. The format does not promise that, so it is not released. */
    size_t prefix = local_heap_prefix_size(medium->widths);
    if (out->heap > 0 &&
        (header_find(header, MESSAGE_SYMBOL_TABLE) || header_find(header, MESSAGE_EXTERNAL_FILES)))
        out->heap += round_up(prefix, 8) - prefix;
    return OK;
}

status footprint_of_attributes(struct footprint *out, struct medium *medium,
                               const struct header *header)
{
    return measure(out, medium, header, attributes_destroy, attributes_destroy_heap);
}
