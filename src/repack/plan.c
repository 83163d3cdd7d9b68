#include "repack/plan.h"

#include "base/checked.h"

/* A chosen chunk is about an eighth of its dataset, so that several threads can compress that. */
#define CHUNK_BYTES_LEAST (128 * KIB)
#define CHUNK_BYTES_MOST  MIB
enum { CHUNKS_WANTED = 8, COMPACT_BYTES_MAX = 65520 };

struct storage {
    H5D_layout_t layout;
    hsize_t chunk[H5S_MAX_RANK];
    bool new_filters;
    const struct filter_wish *filters[H5Z_MAX_NFILTERS];
    unsigned filter_count;
};

/* Halves the longest side until the chunk is small enough: near-cubes serve a slice along any axis.
 * The last side counts for a quarter, since long rows copy faster and compress better. */
static void choose_chunk(hsize_t chunk[], const struct form *source)
{
    enum { ROW_FAVOUR = 4 };
    uint64_t bytes = max_u64(source->bytes / CHUNKS_WANTED, CHUNK_BYTES_LEAST);
    uint64_t wanted = max_u64(min_u64(bytes, CHUNK_BYTES_MOST) / source->element_size, 1);
    unsigned last = source->rank - 1;
    for (unsigned d = 0; d <= last; d++)
        chunk[d] = max_u64(source->dims[d], 1);
    while (elements_of(chunk, source->rank) > wanted) {
        unsigned longest = last;
        uint64_t length = chunk[last] / ROW_FAVOUR;
        for (unsigned d = last; d-- > 0;)
            if (chunk[d] > 1 && chunk[d] >= length)
                length = chunk[longest = d];
        chunk[longest] = divide_up(chunk[longest], 2);
    }
}

static bool can_grow(const struct form *source)
{
    return memcmp(source->dims, source->max_dims, source->rank * sizeof *source->dims) != 0;
}

/* Why the dataset cannot have the layout, or NULL. */
static const char *layout_misfit(const struct layout_wish *wish, const struct form *source)
{
    /* A pointer to a string doubles on its way into the file. */
    uint64_t compact_bytes =
        source->holdings & HOLDS_VARIABLE ? COMPACT_BYTES_MAX / 2 : COMPACT_BYTES_MAX;
    if (wish->kind == H5D_COMPACT && source->bytes > compact_bytes)
        return "the dataset is too large to be compact";
    if (wish->kind == H5D_CHUNKED && wish->rank != source->rank)
        return "the dataset has another number of dimensions";
    return NULL;
}

static status plan_layout(struct storage *storage, struct plan *plan, const struct form *source,
                          const struct wish *wish)
{
    const struct layout_wish *layout = &wish->layout;
    const char *misfit = layout_misfit(layout, source);
    REQUIRE(!misfit || !wish->objects, E_ARGUMENT, "-l %s does not fit: %s", wish->text, misfit);
    plan->kept_growable =
        !misfit && !wish->objects && layout->kind != H5D_CHUNKED && can_grow(source);
    if (misfit || plan->kept_growable)
        return OK;
    storage->layout = layout->kind;
    memset(storage->chunk, 0, sizeof storage->chunk);
    for (unsigned d = 0; d < layout->rank; d++)
        storage->chunk[d] = max_u64(min_u64(layout->chunk[d], source->max_dims[d]), 1);
    return OK;
}

/* Sets *out to why the filter cannot serve the dataset, or leaves it. */
static status filter_misfit(const char **out, const struct filter_wish *filter,
                            const struct form *source, const hsize_t chunk[])
{
    H5T_class_t class = CALL(H5Tget_class(source->type));
    size_t size = source->element_size;
    bool is_number = (class == H5T_INTEGER || class == H5T_FLOAT) && size <= sizeof(uint64_t) &&
                     (size & (size - 1)) == 0 && CALL(H5Tget_order(source->type)) != H5T_ORDER_VAX;
    bool has_values = filter->value_count >= 2;
    if (source->rank == 0)
        *out = "a dataset with no dimensions cannot have chunks";
    else if (source->holdings & HOLDS_VARIABLE && !(filter->flags & H5Z_FLAG_OPTIONAL))
        *out = "HDF5 allows no mandatory filter on variable-length data";
    else if (filter->id == H5Z_FILTER_SZIP && !is_number && class != H5T_ENUM)
        *out = "szip takes only numbers";
    else if (filter->id == H5Z_FILTER_SZIP && has_values &&
             elements_of(chunk, source->rank) < filter->values[1])
        *out = "a chunk has fewer elements than a block";
    else if (filter->id != H5Z_FILTER_SCALEOFFSET || !has_values)
        return OK;
    else if (filter->values[0] == H5Z_SO_INT &&
             !(is_number && class == H5T_INTEGER && filter->values[1] <= 8 * size))
        *out = "it takes only integers of at least that many bits";
    else if (filter->values[0] != H5Z_SO_INT &&
             !(is_number && class == H5T_FLOAT && size >= sizeof(float)))
        *out = "it takes only floats of 4 or 8 bytes";
    return OK;
}

/* The filters replace the old ones, unless none of them fits. */
static status plan_filters(struct storage *storage, const struct form *source,
                           const struct choice *choice)
{
    struct storage filtered = *storage;
    if (filtered.layout != H5D_CHUNKED && source->rank > 0)
        choose_chunk(filtered.chunk, source);
    filtered.layout = H5D_CHUNKED;
    for (unsigned i = 0; i < choice->filter_count; i++) {
        const struct wish *wish = choice->filters[i];
        const char *misfit = NULL;
        if (wish->filter.id == H5Z_FILTER_NONE) {
            filtered.new_filters = storage->new_filters = true;
            continue;
        }
        TRY(filter_misfit(&misfit, &wish->filter, source, filtered.chunk));
        REQUIRE(!misfit || !wish->objects, E_ARGUMENT, "-f %s does not fit: %s", wish->text,
                misfit);
        if (!misfit)
            filtered.filters[filtered.filter_count++] = &wish->filter;
    }
    /* An empty dataset that cannot grow has nothing to compress. */
    if (filtered.filter_count > 0 && elements_of(source->max_dims, source->rank) > 0) {
        *storage = filtered;
        storage->new_filters = true;
    }
    return OK;
}

static status add_filter(hid_t creation, const struct filter_wish *filter)
{
    if (filter->id == H5Z_FILTER_SZIP && filter->value_count == 2)
        CALL(H5Pset_szip(creation, filter->values[0], filter->values[1]));
    else
        CALL(H5Pset_filter(creation, filter->id, filter->flags, filter->value_count,
                           filter->values));
    return OK;
}

/* Scale-offset keeps integers whole if it may choose their width. */
static bool is_lossy(const struct step *step)
{
    enum { ZFP = 32013, SZ = 32017, JPEG = 32019, SZ3 = 32024, SPERR = 32028 };
    if (step->id == H5Z_FILTER_SCALEOFFSET)
        return step->value_count < 2 || step->values[0] != H5Z_SO_INT ||
               step->values[1] != H5Z_SO_INT_MINBITS_DEFAULT;
    return step->id == ZFP || step->id == SZ || step->id == JPEG || step->id == SZ3 ||
           step->id == SPERR;
}

/* What such a filter keeps depends on a chunk's other values, so new chunks would lose more. */
static status remove_lossy_filters(struct plan *plan, const struct form *source)
{
    CLEANUP(pool_free) struct pool pool = {0};
    for (unsigned i = 0; i < source->filter_count; i++) {
        struct step step;
        TRY(step_read(&step, &pool, source->creation, i));
        if (!is_lossy(&step))
            continue;
        CALL(H5Premove_filter(plan->creation, step.id));
        plan->lost_lossy = true;
    }
    return OK;
}

static status write_lists(struct plan *plan, const struct storage *storage,
                          const struct form *source)
{
    hid_t creation = plan->creation = CALL(H5Pcopy(source->creation));
    bool chunked = storage->layout == H5D_CHUNKED;
    plan->space = chunked || !can_grow(source)
                      ? CALL(H5Scopy(source->space))
                      : CALL(H5Screate_simple((int)source->rank, source->dims, NULL));
    if (source->filter_count > 0 && (storage->new_filters || !chunked))
        CALL(H5Premove_filter(creation, H5Z_FILTER_ALL));
    else
        TRY(remove_lossy_filters(plan, source));
    if (!chunked)
        CALL(H5Pset_layout(creation, storage->layout));
    else if (memcmp(storage->chunk, source->chunk, sizeof storage->chunk) != 0)
        CALL(H5Pset_chunk(creation, (int)source->rank, storage->chunk));
    if (storage->layout != source->layout)
        CALL(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_DEFAULT));
    for (unsigned i = 0; i < storage->filter_count; i++)
        TRY(add_filter(creation, storage->filters[i]));
    return OK;
}

static bool asks_for_anything(const struct choice *choice)
{
    return choice->layout || choice->filter_count > 0;
}

status plan_make(struct plan *out, struct form *source, const struct choice *named,
                 const struct choice *general, uint64_t minimum_bytes)
{
    REQUIRE(!form_lies_elsewhere(source) || !asks_for_anything(named), E_ARGUMENT,
            "its data lies in other %s, so it has no layout or filters to change",
            source->layout == H5D_VIRTUAL ? "datasets" : "files");
    if (form_lies_elsewhere(source) || !(asks_for_anything(named) || asks_for_anything(general)))
        return OK;
    TRY(form_measure(source));
    if (source->bytes < minimum_bytes)
        return OK;

    /* What names the dataset wins where filters and a layout without chunks collide. */
    const struct wish *layout = named->layout ? named->layout : general->layout;
    const struct choice *filters = named->filter_count > 0 ? named : general;
    bool unchunks = layout && layout->layout.kind != H5D_CHUNKED;
    if (unchunks && choice_adds_filters(named))
        layout = NULL;
    struct storage storage = {.layout = source->layout};
    memcpy(storage.chunk, source->chunk, sizeof storage.chunk);
    if (layout)
        TRY(plan_layout(&storage, out, source, layout));
    if (!(unchunks && named->layout))
        TRY(plan_filters(&storage, source, filters));
    bool same = storage.layout == source->layout &&
                memcmp(storage.chunk, source->chunk, sizeof storage.chunk) == 0 &&
                (!storage.new_filters || storage.filter_count + source->filter_count == 0);
    if (same)
        return OK;
    H5Z_filter_t missing;
    TRY(form_missing_filter(&missing, source));
    out->kept_encoded = missing != H5Z_FILTER_NONE && !asks_for_anything(named);
    return out->kept_encoded ? OK : write_lists(out, &storage, source);
}

void plan_free(struct plan *plan)
{
    id_close(&plan->creation);
    id_close(&plan->space);
}
