/* A dataset's definition, and its data unless that is in chunks. */
#include <inttypes.h>

#include "base/checked.h"
#include "format/mappings.h"
#include "inspect/check.h"
#include "type/definition.h"

/* The library reads only the newer message when there are both, but older ones need the other. */
static status check_old_fill(struct check *check, const struct header *header)
{
    const struct message *message = header_find(header, MESSAGE_OLD_FILL);
    if (!message)
        return OK;
    CLEANUP(pool_free) struct pool pool = {0};
    struct bytes body;
    uint64_t owner;
    struct fill fill = {0};
    TRY(message_resolve(&body, &owner, check->medium, message, &pool));
    return fill_decode(&fill, body, true);
}

/* The decoders take any value for these, but other libraries refuse a wrong one. */
static bool has_possible_settings(const struct filter_step *step)
{
    enum { DEFLATE_LEVEL_MAX = 9, IS_FLOAT = 3, IS_SIGNED = 5, IS_BIG_ENDIAN = 6 };
    const unsigned *values = step->values;
    if (step->id == H5Z_FILTER_DEFLATE)
        return step->value_count == 1 && values[0] <= DEFLATE_LEVEL_MAX;
    if (step->id == H5Z_FILTER_SCALEOFFSET && step->value_count > IS_BIG_ENDIAN)
        return (values[IS_FLOAT] | values[IS_SIGNED] | values[IS_BIG_ENDIAN]) <= 1;
    return true;
}

static status check_definition(struct dataset **out, struct check *check, struct header *header)
{
    REQUIRE(header_find(header, MESSAGE_LAYOUT), E_CORRUPT, "the dataset has no layout message");
    TRY(survey_dataset(out, &check->survey, header));
    const struct dataset *dataset = *out;
    const struct layout *layout = &dataset->layout;
    TRY(check_old_fill(check, header));
    if (dataset->fill.value.size > 0)
        TRY_IN(check_values(check, dataset->type, dataset->fill.value.data, 1), "fill value");
    REQUIRE(layout->kind == H5D_CHUNKED || !header_find(header, MESSAGE_PIPELINE), E_CORRUPT,
            "the dataset has filters but no chunks");
    REQUIRE(layout->kind != H5D_COMPACT || layout->compact.size == dataset_unit_size(dataset),
            E_CORRUPT, "the compact data is too long");
    for (size_t i = 0; i < dataset->pipeline.count; i++)
        REQUIRE(has_possible_settings(&dataset->pipeline.steps[i]), E_CORRUPT,
                "filter %d has impossible settings", dataset->pipeline.steps[i].id);
    return OK;
}

static status check_contiguous(struct check *check, const struct dataset *dataset)
{
    struct stretch data = {dataset->layout.address, dataset_unit_size(dataset)};
    if (data.address == ADDR_UNDEF)
        return OK;
    TRY(check_hold(check, "the data", data));
    /* HDF5 1.10 gave references their size in memory, even in a file with narrow addresses. */
    uint64_t stored = dataset->layout.version < 3 ? data.size : dataset->layout.size;
    if (stored > data.size && type_contains(dataset->type, H5T_REFERENCE) &&
        check->medium->widths.offset < sizeof(haddr_t)) {
        check_find(check, SEVERITY_NOTE,
                   "its references have a size that only HDF5 1.10 and earlier read, and were not "
                   "checked");
        return OK;
    }
    REQUIRE(stored == data.size, E_CORRUPT,
            "the data at address %" PRIu64 " has %" PRIu64 " bytes instead of %" PRIu64,
            data.address, stored, data.size);
    if (!type_holds_addresses(dataset->type))
        return OK;
    uint64_t element = type_size(dataset->type), step = round_up(MIB, element);
    CLEANUP(buffer_free) struct buffer block = {0};
    for (uint64_t done = 0; done < data.size; done += step) {
        TRY(buffer_reset(&block, min_u64(step, data.size - done)));
        TRY(storage_read(check->medium->storage, data.address + done, block.data, block.size));
        TRY_IN(check_values(check, dataset->type, block.data, block.size / element),
               "data at address %" PRIu64, data.address);
    }
    return OK;
}

static status check_external(struct check *check, const struct dataset *dataset,
                             const struct header *header)
{
    REQUIRE(extent_count(&dataset->extent) <=
                external_capacity(dataset->external) / dataset->type->size,
            E_CORRUPT,
            "object header at address %" PRIu64 " lists too little room in external files",
            header->address);
    struct local_heap names;
    TRY(external_names_open(&names, header_find(header, MESSAGE_EXTERNAL_FILES)->body,
                            check->medium));
    TRY(local_heap_verify(&names));
    check_find(check, SEVERITY_NOTE, "its data lies in external files, which were not read");
    /* Datasets that name the same files may share one heap. */
    uint64_t hash = hash_u64(names.address);
    if (table_find(&check->external_names, hash, NULL, NULL))
        return OK;
    TRY(table_add(&check->external_names, hash, check));
    return check_hold_released(check, "the names of external files", local_heap_destroy(&names));
}

static status check_virtual(struct check *check, const struct dataset *dataset)
{
    const struct layout *layout = &dataset->layout;
    if (layout->address == ADDR_UNDEF)
        return OK;
    CLEANUP(buffer_free) struct buffer block = {0};
    AUTO_MAPPINGS struct mappings *mappings = NULL;
    TRY(check_heap_object(&block, check, layout->address, layout->heap_index));
    TRY_IN(
        mappings_decode(&mappings, buffer_bytes(&block), check->medium->widths, &dataset->extent),
        "global heap collection at address %" PRIu64, layout->address);
    return OK;
}

status check_dataset(struct check *check, struct header *header)
{
    AUTO_DATASET struct dataset *dataset = NULL;
    TRY_IN(check_definition(&dataset, check, header), "object header at address %" PRIu64,
           header->address);
    switch (dataset->layout.kind) {
    case H5D_CHUNKED:
        return check_chunks(check, TAKE(dataset));
    case H5D_VIRTUAL:
        return check_virtual(check, dataset);
    case H5D_COMPACT:
        return check_values(check, dataset->type, dataset->layout.compact.data,
                            extent_count(&dataset->extent));
    default:
        return dataset->external.count > 0 ? check_external(check, dataset, header)
                                           : check_contiguous(check, dataset);
    }
}
