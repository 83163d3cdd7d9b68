/* A transfer on a virtual dataset, as one transfer on each source that it touches. */
#include "api/file_handle.h"
#include "api/h5d.h"
#include "api/virtual.h"
#include "base/checked.h"
#include "model/heap.h"
#include "space/pairing.h"
#include "space/sequences.h"
#include "transfer/spans.h"

/* A transfer, or one part of it, whose file selection is in row-major order. */
struct visit {
    const struct visit *outer; /* The virtual dataset that has this one as a source, or NULL. */
    unsigned depth;
    const struct transfer *transfer;
    struct location *location;
    const struct dapl *access;

    const struct space *file, *memory;
    uint8_t *buffer;
    struct slab box[MAX_RANK]; /* Around the file selection. */
    bool moving;               /* Otherwise it only notes what the sources cover. */
    struct space *covered;     /* Within the box. */
    bool complete;             /* One source has every element. */
};

static status run_visit(struct visit visit);

static unsigned rank_of(const struct space *space)
{
    return space_extent(space)->rank;
}

static status transfer_source(const struct visit *visit, struct location *source,
                              const struct space *file, const struct space *memory)
{
    struct transfer transfer = *visit->transfer;
    transfer.dataset = source->object;
    transfer.file_space = file;
    transfer.memory_space = memory;
    transfer.buffer = visit->buffer;
    transfer.collective = false;
    struct dataset *dataset;
    TRY(dataset_of(&dataset, source->object));
    if (dataset->layout.kind == H5D_VIRTUAL)
        return run_visit(
            (struct visit){visit, visit->depth + 1, &transfer, source, .access = visit->access});
    CLEANUP(buffer_free) struct buffer prefix = {0};
    TRY(dataset_apply_access(&transfer, &prefix, source, visit->access));
    return transfer_run(&transfer);
}

static status note_covered(struct visit *visit, const struct space *part)
{
    if (visit->covered && rank_of(part) > 0)
        return space_combine(visit->covered, H5S_SELECT_OR, part);
    return visit->covered ? OK : space_copy(&visit->covered, part);
}

/* The two selections pair off, and the second lies within the source. */
static status visit_pair(struct visit *visit, struct location *source, const struct space *virtual,
                         const struct space *selection)
{
    AUTO_SPACE struct space *part = NULL, *memory = NULL, *file = NULL;
    TRY(space_copy(&part, virtual));
    if (rank_of(part) > 0)
        TRY(space_select_hyperslab(part, H5S_SELECT_AND, visit->box));
    if (space_selected(part) == 0)
        return OK;
    TRY(space_set_extent(part, space_extent(visit->file)));
    TRY(space_project(&memory, visit->file, visit->memory, part));
    if (space_selected(memory) == 0)
        return OK;
    visit->complete |= space_selected(memory) == space_selected(visit->memory);
    if (!visit->complete)
        TRY(note_covered(visit, part));
    if (!visit->moving)
        return OK;
    TRY(space_project(&file, virtual, selection, visit->file));
    return transfer_source(visit, source, file, memory);
}

/* The source's selection, with the source's extent if it is "all". */
static status select_in_source(struct space **out, const struct space *selection,
                               const struct extent *extent, uint64_t end)
{
    if (space_selection_kind(selection) == H5S_SEL_ALL)
        return space_create(out, extent);
    REQUIRE(rank_of(selection) == extent->rank, E_ARGUMENT,
            "its selection has %u dimensions, but the dataset has %u", rank_of(selection),
            extent->rank);
    TRY(space_cut_copy(out, selection, end));
    return space_widen_extent(*out, extent);
}

/* Cuts two unlimited selections to the coordinates that both datasets have. */
static void find_ends(uint64_t *virtual_end, uint64_t *source_end, const struct mapping *mapping,
                      const struct extent *virtual, const struct extent *source)
{
    int v = space_endless_dimension(mapping->virtual), s = space_endless_dimension(mapping->source);
    *virtual_end = *source_end = 0;
    if (s < 0 || (unsigned)s >= source->rank)
        return;
    struct slab virtual_slab = space_regular(mapping->virtual)[v];
    struct slab source_slab = space_regular(mapping->source)[s];
    uint64_t count = min_u64(slab_count_before(virtual_slab, virtual->dims[v]),
                             slab_count_before(source_slab, source->dims[s]));
    if (count > 0) {
        *virtual_end = slab_coordinate(virtual_slab, count - 1) + 1;
        *source_end = slab_coordinate(source_slab, count - 1) + 1;
    }
}

/* `selection` is the mapping's virtual one, or one block of that. */
static status visit_source(struct visit *visit, const struct mapping *mapping,
                           const struct space *selection, struct location *source)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, source->object));
    const struct extent extent = dataset->extent, *own = space_extent(visit->file);
    uint64_t virtual_end, source_end;
    find_ends(&virtual_end, &source_end, mapping, own, &extent);
    AUTO_SPACE struct space *virtual = NULL, *in_source = NULL;
    TRY(space_cut_copy(&virtual, selection, virtual_end));
    TRY(space_widen_extent(virtual, own));
    TRY(select_in_source(&in_source, mapping->source, &extent, source_end));
    REQUIRE(space_selected(virtual) == space_selected(in_source), E_ARGUMENT,
            "it gives %" PRIu64 " elements, but its mapping has %" PRIu64,
            space_selected(in_source), space_selected(virtual));
    TRY(spaces_keep_within(&in_source, &virtual, &extent));
    return visit_pair(visit, source, virtual, in_source);
}

static status is_touched(bool *out, const struct visit *visit, const struct space *virtual)
{
    *out = space_selection_kind(virtual) == H5S_SEL_ALL;
    if (space_selection_kind(virtual) != H5S_SEL_HYPERSLABS)
        return OK;
    uint64_t first[MAX_RANK], last[MAX_RANK];
    for (unsigned d = 0; d < rank_of(virtual); d++) {
        first[d] = visit->box[d].start;
        last[d] = first[d] + visit->box[d].block - 1;
    }
    return space_touches(out, virtual, first, last);
}

static status visit_block(struct visit *visit, const struct mapping *mapping,
                          const struct space *selection, uint64_t block)
{
    bool touched;
    struct location *source = NULL;
    TRY(is_touched(&touched, visit, selection));
    if (touched)
        TRY(virtual_source(&source, visit->location, visit->access, mapping, block));
    if (source)
        TRY_IN(visit_source(visit, mapping, selection, source), "source in %s", source->file->name);
    return OK;
}

static status visit_series(struct visit *visit, const struct mapping *mapping)
{
    int d = space_endless_dimension(mapping->virtual);
    struct slab slabs[MAX_RANK];
    memcpy(slabs, space_regular(mapping->virtual), rank_of(mapping->virtual) * sizeof *slabs);
    const struct slab all = slabs[d], box = visit->box[d];
    uint64_t end = divide_up(slab_count_before(all, box.start + box.block), all.block);
    AUTO_SPACE struct space *selection = NULL;
    TRY(space_create(&selection, space_extent(visit->file)));
    for (uint64_t block = slab_count_before(all, box.start) / all.block; block < end; block++) {
        slabs[d] = (struct slab){all.start + block * all.stride, 1, 1, all.block};
        TRY(space_select_hyperslab(selection, H5S_SELECT_SET, slabs));
        TRY(visit_block(visit, mapping, selection, block));
    }
    return OK;
}

/* Where mappings overlap, the later one has the last word. */
static status visit_mappings(struct visit *visit, bool moving)
{
    const struct mappings *mappings = visit->location->virtual->mappings;
    const struct box_tree *boxes = visit->location->virtual->boxes;
    visit->moving = moving;
    for (size_t i = 0; (i = box_tree_next(boxes, i, visit->box)) < mappings_count(mappings); i++) {
        const struct mapping *mapping = &mappings->list.items[i];
        TRY(mapping_is_series(mapping) ? visit_series(visit, mapping)
                                       : visit_block(visit, mapping, mapping->virtual, 0));
    }
    return OK;
}

/* The elements in memory that no source has. */
static status find_unmapped(struct space **out, const struct visit *visit)
{
    if (!visit->covered)
        return space_copy(out, visit->memory);
    AUTO_SPACE struct space *rest = NULL;
    TRY(space_create(&rest, space_extent(visit->file)));
    TRY(space_select_hyperslab(rest, H5S_SELECT_SET, visit->box));
    TRY(space_combine(rest, H5S_SELECT_NOTB, visit->covered));
    return space_project(out, visit->file, visit->memory, rest);
}

static status fill_rows(const struct visit *visit, const struct space *memory,
                        const struct dataset *dataset, const void *value)
{
    struct type *type = visit->transfer->memory_type;
    AUTO_CONVERSION struct conversion *conversion = NULL;
    struct convert_context context = visit->transfer->convert;
    TRY(conversion_plan(&conversion, type, dataset->type));
    TRY(heap_attach(&context, dataset->file));
    size_t size = type_size(type);
    /* Some elements own memory, or have members and gaps that are not the dataset's to fill. */
    bool one_by_one =
        conversion && type_class(type) != H5T_INTEGER && type_class(type) != H5T_FLOAT;
    CLEANUP(sequence_walk_end) struct sequence_walk walk;
    TRY(sequence_walk_begin(&walk, memory));
    for (struct sequence next; (next = sequence_peek(&walk)).length > 0;) {
        uint8_t *row = visit->buffer + next.offset * size;
        uint64_t count = one_by_one ? 1 : next.length;
        if (conversion)
            TRY(conversion_run(conversion, row, value, 1, &context));
        else
            memcpy(row, value, size);
        repeat_value(row + size, (count - 1) * size, (struct bytes){row, size});
        sequence_take(&walk, count);
    }
    return OK;
}

static status fill_unmapped(const struct visit *visit, const struct space *memory)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, visit->location->object));
    if (dataset->fill.state == H5D_FILL_VALUE_UNDEFINED)
        return OK;
    if (dataset->fill.value.size > 0)
        return fill_rows(visit, memory, dataset, dataset->fill.value.data);
    AUTO_FREE void *zeros = calloc(1, type_size(dataset->type));
    REQUIRE_MEMORY(zeros);
    return fill_rows(visit, memory, dataset, zeros);
}

static status visit_in_order(struct visit *visit)
{
    bool writing = visit->transfer->writing;
    AUTO_SPACE struct space *unmapped = NULL;
    TRY(visit_mappings(visit, !writing));
    if (!visit->complete)
        TRY(find_unmapped(&unmapped, visit));
    uint64_t missing = unmapped ? space_selected(unmapped) : 0;
    if (!writing)
        return missing > 0 ? fill_unmapped(visit, unmapped) : OK;
    REQUIRE(missing == 0, E_RANGE,
            "write requested to unmapped portion of virtual dataset: %" PRIu64
            " elements have no source",
            missing);
    visit->complete = true;
    return visit_mappings(visit, true);
}

static status visit_part(const struct space *file, const struct space *memory, uint64_t skipped,
                         void *context)
{
    struct visit visit = *(const struct visit *)context;
    visit.file = file;
    visit.memory = memory;
    visit.buffer = visit.transfer->buffer;
    visit.buffer += skipped * type_size(visit.transfer->memory_type);
    uint64_t first[MAX_RANK], last[MAX_RANK];
    TRY(space_bounds(first, last, file));
    for (unsigned d = 0; d < rank_of(file); d++)
        visit.box[d] = (struct slab){first[d], 1, 1, last[d] - first[d] + 1};
    status visited = visit_in_order(&visit);
    space_free(visit.covered);
    return visited;
}

static status check_nesting(const struct visit *visit)
{
    REQUIRE(visit->depth < VIRTUAL_DEPTH_MAX, E_LIMIT,
            "virtual datasets may be nested at most %d deep", VIRTUAL_DEPTH_MAX);
    for (const struct visit *outer = visit->outer; outer; outer = outer->outer)
        REQUIRE(outer->location->object != visit->location->object, E_LIMIT,
                "the virtual dataset %s is a source of itself",
                object_path(visit->location->object));
    return OK;
}

static status run_visit(struct visit visit)
{
    const struct transfer *transfer = visit.transfer;
    struct virtual *virtual;
    TRY(check_nesting(&visit));
    TRY(virtual_of(&virtual, visit.location));
    if (transfer->writing)
        TRY(file_check_writable(transfer->dataset->file));
    uint64_t count = transfer->file_space ? space_selected(transfer->file_space)
                                          : extent_count(&virtual->extent);
    REQUIRE(count == 0 || transfer->buffer, E_ARGUMENT,
            "the buffer is NULL, but %" PRIu64 " elements are selected", count);
    return spaces_pair_in_order(transfer->file_space, transfer->memory_space, &virtual->extent,
                                visit_part, &visit);
}

/* Ranks meet once the work is done, as they would in a collective call on any other dataset. */
status virtual_transfer(const struct transfer *transfer, struct location *location,
                        const struct dapl *access)
{
    status done =
        run_visit((struct visit){.transfer = transfer, .location = location, .access = access});
    if (done != OK)
        error_prefix("dataset %s", object_path(location->object));
    AUTO_SPACE struct space *nothing = NULL;
    if (done == OK)
        done = space_create(&nothing, &(struct extent){.kind = H5S_NULL});
    if (done != OK)
        return transfer->collective
                   ? transfer_decline(location->object->file, transfer->writing, done)
                   : done;
    struct transfer empty = *transfer;
    empty.file_space = empty.memory_space = nothing;
    return transfer->collective ? transfer_run(&empty) : OK;
}
