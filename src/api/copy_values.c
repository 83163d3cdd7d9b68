/* H5Ocopy: attributes and data. Elements that point into their file pass through memory; all others
 * are copied as they are stored, and chunks without being decoded. */
#include "api/copy.h"
#include "base/checked.h"
#include "model/attribute.h"
#include "model/heap.h"
#include "model/listing.h"
#include "space/select.h"
#include "transfer/transfer.h"
#include "type/definition.h"

#define PIECE_BYTES (16 * MIB)

/* Elements on their way. */
struct load {
    struct type *type;
    bool as_stored;
    uint8_t *elements;
    size_t count;
};

static void load_empty(struct load *load)
{
    if (load->elements && !load->as_stored)
        type_reclaim(load->type, load->elements, load->count, NULL);
    free(TAKE(load->elements));
}

static void load_free(struct load *load)
{
    load_empty(load);
    type_release(load->type);
}

#define AUTO_LOAD CLEANUP(load_free)

static status load_begin(struct load *load, const struct copying *copying, struct type *type,
                         const struct file *from)
{
    load->as_stored = !type_uses_heap(type) && !copy_changes_references(copying, type, from);
    if (!load->as_stored)
        return type_for_memory(&load->type, type);
    load->type = type_retain(type);
    return OK;
}

static status load_make_room(struct load *load, size_t count)
{
    load_empty(load);
    load->count = count;
    load->elements = calloc(max_u64(count, 1), type_size(load->type));
    REQUIRE_MEMORY(load->elements);
    return OK;
}

static status load_carry_over(struct load *load, struct copying *copying,
                              const struct location *source)
{
    return copy_changes_references(copying, load->type, source->object->file)
               ? copy_references(copying, source, load->type, load->elements, load->count)
               : OK;
}

/* A reference in it is not followed: the dataset that it may lead back to is not yet defined. */
status copy_fill_value(struct buffer *out, struct copying *copying, const struct location *source,
                       struct type *type)
{
    struct dataset *dataset;
    AUTO_LOAD struct load load = {0};
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(dataset_of(&dataset, source->object));
    struct bytes value = dataset->fill.value;
    if (value.size == 0)
        return OK;
    if (type_contains(type, H5T_REFERENCE) && dataset->file != copying->target.object->file) {
        buffer_put_zeros(out, type_size(type));
        return buffer_status(out);
    }
    TRY(load_begin(&load, copying, dataset->type, dataset->file));
    TRY(conversion_plan(&conversion, load.type, dataset->type));
    if (!conversion) {
        buffer_put(out, value.data, value.size);
        return buffer_status(out);
    }
    struct convert_context context = {0};
    TRY(heap_attach(&context, dataset->file));
    TRY(load_make_room(&load, 1));
    TRY(conversion_run(conversion, load.elements, value.data, 1, &context));
    return stored_element(out, copying->target.object->file, type, load.type, load.elements);
}

static status create_attribute(struct attribute **out, struct copying *copying,
                               const struct twin *twin, const struct attribute *attribute)
{
    const struct attribute_record *record = &attribute->record;
    struct file *file = twin->source.object->file;
    struct extent extent;
    struct stored_type type;
    uint64_t owner;
    TRY(attribute_extent(&extent, file, record));
    TRY(attribute_type_owner(&owner, file, record));
    TRY(copy_type(&type, copying, attribute->type, owner, &twin->source));
    status created =
        attribute_create(out, twin->copy, record->name, record->charset, type, &extent);
    type_release(type.type);
    return created;
}

static status copy_attribute(struct copying *copying, const struct twin *twin, const char *name)
{
    struct object *source = twin->source.object;
    AUTO_ATTRIBUTE struct attribute *attribute = NULL, *copy = NULL;
    AUTO_LOAD struct load load = {0};
    TRY(attribute_open(&attribute, source, name));
    TRY(create_attribute(&copy, copying, twin, attribute));
    TRY(load_begin(&load, copying, attribute->type, source->file));
    TRY(load_make_room(&load, attribute->count));
    TRY(attribute_read(load.elements, load.type, source, attribute));
    TRY(load_carry_over(&load, copying, &twin->source));
    return attribute_write(twin->copy, copy, load.type, load.elements);
}

status copy_attributes(struct copying *copying, const struct twin *twin)
{
    AUTO_LISTING struct listing *names = NULL;
    TRY(listing_of_attributes(&names, twin->source.object, BY_CREATION));
    VECTOR_EACH (entry, &names->entries)
        TRY_IN(copy_attribute(copying, twin, entry->link.name), "attribute \"%s\"",
               entry->link.name);
    return OK;
}

static status copy_selection(struct copying *copying, const struct twin *twin, struct load *load,
                             const struct space *selection)
{
    TRY(load_make_room(load, space_selected(selection)));
    struct transfer transfer = {.dataset = twin->source.object,
                                .memory_type = load->type,
                                .file_space = selection,
                                .buffer = load->elements,
                                .verify_checksums = true};
    TRY(transfer_run(&transfer));
    TRY(load_carry_over(load, copying, &twin->source));
    transfer.dataset = twin->copy;
    transfer.writing = true;
    return transfer_run(&transfer);
}

/* A dataset without chunks may be addressed as one row. */
static status copy_unchunked(struct copying *copying, const struct twin *twin, struct load *load,
                             uint64_t count)
{
    struct storage_facts facts;
    AUTO_SPACE struct space *row = NULL;
    TRY(transfer_storage(&facts, twin->source.object));
    if (facts.size == 0)
        return OK;
    TRY(space_create(&row, &(struct extent){H5S_SIMPLE, 1, {count}, {count}}));
    uint64_t step = divide_up(PIECE_BYTES, type_size(load->type));
    for (uint64_t start = 0; start < count; start += step) {
        struct slab piece = {start, 1, 1, min_u64(step, count - start)};
        TRY(space_select_hyperslab(row, H5S_SELECT_SET, &piece));
        TRY(copy_selection(copying, twin, load, row));
    }
    return OK;
}

static status copy_stored_chunk(const struct twin *twin, const uint64_t coords[],
                                struct buffer *bytes)
{
    struct chunk_place place;
    for (;;) {
        TRY(stored_chunk_read(&place, bytes->data, bytes->size, twin->source.object, coords));
        if (place.address == ADDR_UNDEF)
            return OK;
        if (place.size <= bytes->size)
            break;
        TRY(buffer_reset(bytes, place.size));
    }
    return stored_chunk_write(twin->copy, coords, (struct bytes){bytes->data, place.size},
                              place.mask);
}

static status copy_decoded_chunk(struct copying *copying, const struct twin *twin,
                                 struct load *load, const uint64_t coords[])
{
    struct dataset *dataset;
    AUTO_SPACE struct space *selection = NULL;
    TRY(dataset_of(&dataset, twin->source.object));
    struct slab box[MAX_RANK];
    for (unsigned d = 0; d < dataset->extent.rank; d++) {
        uint64_t side = dataset->layout.chunk_dims[d], start = coords[d] * side;
        box[d] = (struct slab){start, 1, 1, min_u64(side, dataset->extent.dims[d] - start)};
    }
    TRY(space_create(&selection, &dataset->extent));
    TRY(space_select_hyperslab(selection, H5S_SELECT_SET, box));
    return copy_selection(copying, twin, load, selection);
}

static status copy_chunks(struct copying *copying, const struct twin *twin, struct load *load,
                          unsigned rank)
{
    const struct chunk_list *list;
    TRY(stored_chunks(&list, twin->source.object));
    const struct dataset *dataset = twin->source.object->dataset;
    bool as_stored =
        load->as_stored && !(dataset->file->team->size > 1 && stored_chunks_lag(dataset));
    /* A write may commit, which ends the list. */
    CLEANUP(buffer_free) struct buffer coords = {0}, bytes = {0};
    size_t count = list->places.count;
    buffer_put(&coords, list->coords.items, count * rank * sizeof *list->coords.items);
    TRY(buffer_status(&coords));
    for (size_t i = 0; i < count; i++) {
        const uint64_t *chunk = (const uint64_t *)coords.data + i * rank;
        TRY(as_stored ? copy_stored_chunk(twin, chunk, &bytes)
                      : copy_decoded_chunk(copying, twin, load, chunk));
    }
    return OK;
}

/* The copy of a dataset whose data is elsewhere refers to the same data. */
status copy_data(struct copying *copying, const struct twin *twin)
{
    struct dataset *dataset;
    AUTO_LOAD struct load load = {0};
    TRY(dataset_of(&dataset, twin->source.object));
    if (dataset->layout.kind == H5D_VIRTUAL || dataset->external.count > 0)
        return OK;
    TRY(load_begin(&load, copying, dataset->type, dataset->file));
    return dataset->layout.kind == H5D_CHUNKED
               ? copy_chunks(copying, twin, &load, dataset->layout.rank)
               : copy_unchunked(copying, twin, &load, extent_count(&dataset->extent));
}
