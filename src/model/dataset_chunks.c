/* Lists of a dataset's chunks, from the last commit and from the claims since. */
#include "base/checked.h"
#include "model/dataset.h"

struct chunk_index dataset_index(struct dataset *dataset)
{
    return (struct chunk_index){.medium = &dataset->file->medium,
                                .layout = &dataset->layout,
                                .extent = &dataset->committed_extent,
                                .filtered = dataset->pipeline.count > 0};
}

struct ordering {
    const uint64_t *coords;
    unsigned rank;
};

static int compare_coords(const struct ordering *by, size_t a, size_t b)
{
    for (unsigned d = 0; d < by->rank; d++) {
        int order = compare_u64(by->coords[a * by->rank + d], by->coords[b * by->rank + d]);
        if (order != 0)
            return order;
    }
    return 0;
}

static int compare_entries(const void *first, const void *second, void *by)
{
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    int order = compare_coords(by, a, b);
    return order != 0 ? order : compare_u64(a, b);
}

status chunk_list_order(struct chunk_list *list, unsigned rank)
{
    size_t count = list->places.count;
    if (count < 2)
        return OK;
    AUTO_FREE size_t *order = calloc(count, sizeof *order);
    REQUIRE_MEMORY(order);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    struct ordering by = {list->coords.items, rank};
    qsort_r(order, count, sizeof *order, compare_entries, &by);

    CLEANUP(chunk_list_free) struct chunk_list ordered = {0};
    TRY(VECTOR_RESERVE(&ordered.places, count));
    TRY(VECTOR_RESERVE(&ordered.coords, count * rank));
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || compare_coords(&by, order[i], order[i + 1]) != 0)
            TRY(chunk_list_add(&ordered, list->places.items[order[i]], by.coords + order[i] * rank,
                               rank));
    struct chunk_list unordered = *list;
    *list = ordered;
    ordered = unordered;
    return OK;
}

status dataset_claimed_chunks(struct chunk_list *out, struct dataset *dataset)
{
    unsigned rank = dataset->layout.rank;
    CLEANUP(claim_list_free) struct claim_list claimed = {0};
    if (dataset->file->claims)
        TRY(claims_list(&claimed, dataset->file->claims, dataset->store));
    for (size_t i = claimed.claims.count; i-- > 0;) { /* The newest are listed first. */
        const struct claim *claim = &claimed.claims.items[i];
        const uint64_t *coords = claimed.coords.items + i * rank;
        uint32_t mask = chunk_skips_filters(dataset, &dataset->extent, coords) ? 0 : claim->mask;
        if (claim->address != ADDR_UNDEF || !claim->stage)
            TRY(chunk_list_add(out, (struct chunk_place){claim->address, claim->size, mask}, coords,
                               rank));
    }
    return chunk_list_order(out, rank);
}

status dataset_chunks(struct chunk_list *out, struct dataset *dataset)
{
    struct chunk_index index = dataset_index(dataset);
    TRY(chunk_index_list(out, &index));
    TRY(dataset_claimed_chunks(out, dataset));
    size_t rank = dataset->layout.rank, kept = 0;
    for (size_t i = 0; i < out->places.count; i++) {
        if (out->places.items[i].address == ADDR_UNDEF)
            continue;
        memmove(out->coords.items + kept * rank, out->coords.items + i * rank,
                rank * sizeof *out->coords.items);
        out->places.items[kept++] = out->places.items[i];
    }
    out->places.count = kept;
    out->coords.count = kept * rank;
    return OK;
}

enum chunk_position chunk_position(const struct layout *layout, const struct extent *extent,
                                   const uint64_t coords[], uint32_t dimensions)
{
    enum chunk_position position = CHUNK_INSIDE;
    for (unsigned d = 0; d < layout->rank; d++) {
        if (!(dimensions >> d & 1))
            continue;
        if (coords[d] >= divide_up(extent->dims[d], layout->chunk_dims[d]))
            return CHUNK_OUTSIDE;
        if (coords[d] >= extent->dims[d] / layout->chunk_dims[d])
            position = CHUNK_CUT;
    }
    return position;
}

bool chunk_skips_filters(const struct dataset *dataset, const struct extent *extent,
                         const uint64_t coords[])
{
    return dataset->layout.unfiltered_edges && dataset->pipeline.count > 0 &&
           chunk_position(&dataset->layout, extent, coords, UINT32_MAX) == CHUNK_CUT;
}
