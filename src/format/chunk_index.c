#include "format/chunk_index.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/btree2.h"
#include "format/chunk_kinds.h"

/* Nodes grow with the rank, to hold 20 records or more: stock corrupts a tree whose nodes hold
 * fewer than about 8 when it removes chunks. */
enum { CHUNK_NODE_SIZE = 2048, DIMENSIONS_PER_NODE_SIZE = 8 };

void chunk_list_free(struct chunk_list *list)
{
    VECTOR_FREE(&list->places);
    VECTOR_FREE(&list->coords);
}

status chunk_list_add(struct chunk_list *list, struct chunk_place place, const uint64_t coords[],
                      unsigned rank)
{
    TRY(VECTOR_RESERVE(&list->coords, list->coords.count + rank));
    TRY(VECTOR_PUSH(&list->places, place));
    for (unsigned d = 0; d < rank; d++)
        list->coords.items[list->coords.count++] = coords[d];
    return OK;
}

static void use_btree2(struct layout *layout)
{
    layout->index = H5D_CHUNK_IDX_BT2;
    layout->address = ADDR_UNDEF;
    layout->node_size =
        CHUNK_NODE_SIZE * (uint32_t)divide_up(layout->rank, DIMENSIONS_PER_NODE_SIZE);
    layout->split_percent = BTREE2_SPLIT_PERCENT;
    layout->merge_percent = BTREE2_MERGE_PERCENT;
}

void chunk_index_choose(struct layout *layout, const struct extent *extent, bool filtered,
                        bool modern)
{
    bool is_single = true;
    for (unsigned d = 0; d < layout->rank; d++)
        is_single &= extent->dims[d] == layout->chunk_dims[d] &&
                     extent->max_dims[d] == layout->chunk_dims[d];
    layout->address = ADDR_UNDEF;
    layout->single_filtered = false;
    if (!modern && !layout->unfiltered_edges) {
        layout->version = 3;
        layout->index = H5D_CHUNK_IDX_BTREE;
        return;
    }
    layout->version = 4;
    if (is_single) {
        layout->index = H5D_CHUNK_IDX_SINGLE;
        layout->single_filtered = filtered;
    } else {
        use_btree2(layout);
    }
}

static bool is_single(const struct chunk_index *index)
{
    return index->layout->index == H5D_CHUNK_IDX_SINGLE;
}

static bool is_btree(const struct chunk_index *index)
{
    return index->layout->index == H5D_CHUNK_IDX_BTREE || index->layout->index == H5D_CHUNK_IDX_BT2;
}

static const uint64_t origin[MAX_RANK];

static status single_find(struct chunk_place *out, const struct chunk_index *index,
                          const uint64_t coords[])
{
    const struct layout *layout = index->layout;
    *out = CHUNK_ABSENT;
    if (layout->address == ADDR_UNDEF || chunk_coords_compare(coords, origin, layout->rank) != 0)
        return OK;
    uint64_t chunk_bytes = layout_chunk_bytes(layout);
    *out = layout->single_filtered
               ? (struct chunk_place){layout->address, layout->size, layout->single_mask}
               : (struct chunk_place){layout->address, chunk_bytes, 0};
    return chunk_place_check(*out, index, chunk_bytes);
}

static status single_update(const struct chunk_index *index, const struct chunk_list *changes)
{
    struct layout *layout = index->layout;
    for (size_t i = 0; i < changes->places.count; i++) {
        struct chunk_place now = changes->places.items[i];
        if (chunk_coords_compare(changes->coords.items + i * layout->rank, origin, layout->rank)) {
            REQUIRE(now.address == ADDR_UNDEF, E_CORRUPT,
                    "the dataset's index has room for only one chunk");
            continue;
        }
        struct chunk_place before;
        TRY(single_find(&before, index, origin));
        TRY(chunk_place_replace(index->medium, before, now));
        if (now.address == ADDR_UNDEF)
            now = CHUNK_ABSENT;
        layout->address = now.address;
        layout->size = now.size;
        layout->single_mask = now.mask;
        layout->single_filtered = index->filtered;
    }
    return OK;
}

status chunk_index_find(struct chunk_place *out, struct chunk_index *index, const uint64_t coords[])
{
    *out = CHUNK_ABSENT;
    if (index->layout->address == ADDR_UNDEF)
        return OK;
    if (is_btree(index))
        return chunk_btree_find(out, index, coords);
    return is_single(index) ? single_find(out, index, coords)
                            : chunk_numbered_find(out, index, coords);
}

status chunk_index_list(struct chunk_list *out, const struct chunk_index *index)
{
    if (index->layout->address == ADDR_UNDEF)
        return OK;
    if (!is_single(index))
        return is_btree(index) ? chunk_btree_list(out, index) : chunk_numbered_list(out, index);
    struct chunk_place place;
    TRY(single_find(&place, index, origin));
    return chunk_list_add(out, place, origin, index->layout->rank);
}

/* In the other indexes, the order of the list proves it. */
status chunk_index_verify(const struct chunk_index *index)
{
    return index->layout->index == H5D_CHUNK_IDX_BTREE ? chunk_btree_verify(index) : OK;
}

status chunk_index_destroy_structure(const struct chunk_index *index)
{
    if (index->layout->address == ADDR_UNDEF || is_single(index))
        return OK;
    return is_btree(index) ? chunk_btree_destroy(index) : chunk_numbered_destroy(index);
}

/* Lists the chunks that are left after the changes, and releases the others. */
static status merge(struct chunk_list *out, const struct chunk_index *index,
                    const struct chunk_list *changes)
{
    CLEANUP(chunk_list_free) struct chunk_list stored = {0};
    TRY(chunk_index_list(&stored, index));
    unsigned rank = index->layout->rank;
    size_t s = 0;
    for (size_t c = 0; c <= changes->places.count; c++) {
        const uint64_t *next = c < changes->places.count ? changes->coords.items + c * rank : NULL;
        for (; s < stored.places.count; s++) {
            const uint64_t *coords = stored.coords.items + s * rank;
            int side = next ? chunk_coords_compare(coords, next, rank) : -1;
            if (side > 0)
                break;
            TRY(side < 0 ? chunk_list_add(out, stored.places.items[s], coords, rank)
                         : chunk_place_replace(index->medium, stored.places.items[s],
                                               changes->places.items[c]));
        }
        if (next && changes->places.items[c].address != ADDR_UNDEF)
            TRY(chunk_list_add(out, changes->places.items[c], next, rank));
    }
    return OK;
}

/* The layout keeps its version, and with it the width of a filtered chunk's size. */
static status rebuild(const struct chunk_index *index, const struct chunk_list *changes)
{
    CLEANUP(chunk_list_free) struct chunk_list chunks = {0};
    TRY(merge(&chunks, index, changes));
    TRY(chunk_index_destroy_structure(index));
    use_btree2(index->layout);
    return chunk_btree_update(index, &chunks);
}

static status check_changes(const struct chunk_index *index, const struct chunk_list *changes)
{
    unsigned rank = index->layout->rank;
    uint64_t chunk_bytes = layout_chunk_bytes(index->layout);
    for (size_t i = 0; i < changes->places.count; i++) {
        struct chunk_place place = changes->places.items[i];
        const uint64_t *coords = changes->coords.items + i * rank;
        REQUIRE(i == 0 || chunk_coords_compare(coords - rank, coords, rank) < 0, E_ARGUMENT,
                "changes to a chunk index are out of order");
        REQUIRE(place.address == ADDR_UNDEF ||
                    (index->filtered ? place.size > 0 : place.size == chunk_bytes),
                E_ARGUMENT, "a chunk of %" PRIu64 " bytes cannot be stored in %" PRIu64,
                chunk_bytes, place.size);
    }
    return OK;
}

/* Growth would turn an implicit index's spare room, whatever is in it, into chunks. */
static bool uncovers_spare_room(const struct chunk_index *index, const struct extent *extent)
{
    const struct layout *layout = index->layout;
    for (unsigned d = 0; layout->index == H5D_CHUNK_IDX_NONE && d < layout->rank; d++)
        if (divide_up(extent->dims[d], layout->chunk_dims[d]) >
            divide_up(index->extent->dims[d], layout->chunk_dims[d]))
            return true;
    return false;
}

static status update(const struct chunk_index *index, const struct extent *extent,
                     const struct chunk_list *changes)
{
    TRY(check_changes(index, changes));
    if (is_btree(index))
        return chunk_btree_update(index, changes);
    if (is_single(index))
        return single_update(index, changes);
    if (changes->places.count == 0 && !uncovers_spare_room(index, extent))
        return OK;
    return rebuild(index, changes);
}

status chunk_index_update(const struct chunk_index *index, const struct extent *extent,
                          const struct chunk_list *changes)
{
    struct layout layout = *index->layout;
    size_t released = index->medium->released.count;
    status result = update(index, extent, changes);
    if (result != OK) {
        *index->layout = layout;
        index->medium->released.count = released;
    }
    return result;
}

status chunk_index_destroy(const struct chunk_index *index)
{
    CLEANUP(chunk_list_free) struct chunk_list chunks = {0};
    TRY(chunk_index_list(&chunks, index));
    VECTOR_EACH (place, &chunks.places)
        TRY(medium_release(index->medium, place->address, place->size));
    return chunk_index_destroy_structure(index);
}
