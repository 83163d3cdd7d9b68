/* The indexes that number chunks in row-major order over the maximum extent. The extensible array
 * moves its one unlimited dimension to the front. */
#include "format/chunk_kinds.h"

#include <inttypes.h>

#include "base/checked.h"

static bool is_implicit(const struct chunk_index *index)
{
    return index->layout->index == H5D_CHUNK_IDX_NONE;
}

static bool is_fixed(const struct chunk_index *index)
{
    return index->layout->index == H5D_CHUNK_IDX_FARRAY;
}

/* *count is how many numbers there are, or how many for each step of an unlimited dimension. */
static status make_grid(struct chunk_grid *grid, uint64_t *count, const struct chunk_index *index)
{
    const struct layout *layout = index->layout;
    const struct extent *extent = index->extent;
    unsigned unlimited = 0;
    bool fits = extent->rank == layout->rank;
    *count = 1;
    *grid = (struct chunk_grid){.rank = layout->rank};
    for (unsigned d = 0; fits && d < layout->rank; d++) {
        if (extent->max_dims[d] == UNLIMITED) {
            grid->dims[d] = UNLIMITED;
            grid->slowest = d;
            unlimited++;
        } else {
            grid->dims[d] = divide_up(extent->max_dims[d], layout->chunk_dims[d]);
            fits = checked_mul(count, *count, grid->dims[d]);
        }
    }
    REQUIRE(fits && unlimited == (layout->index == H5D_CHUNK_IDX_EARRAY), E_CORRUPT,
            "chunk index at address %" PRIu64 " does not suit the dataset's maximum extent",
            layout->address);
    return OK;
}

static inline bool number_of(uint64_t *number, const struct chunk_grid *grid,
                             const uint64_t coords[])
{
    bool is_inside = true;
    *number = coords[grid->slowest];
    for (unsigned d = 0; d < grid->rank; d++) {
        is_inside &= coords[d] < grid->dims[d];
        if (d != grid->slowest)
            is_inside &= checked_mul(number, *number, grid->dims[d]) &&
                         checked_add(number, *number, coords[d]);
    }
    return is_inside;
}

static void coords_of(uint64_t coords[], const struct chunk_grid *grid, uint64_t number)
{
    for (unsigned d = grid->rank; d-- > 0;) {
        if (d != grid->slowest) {
            coords[d] = number % grid->dims[d];
            number /= grid->dims[d];
        }
    }
    coords[grid->slowest] = number;
}

/* Readies a finger. An implicit index is given an array of no blocks, for its count. */
static status open_index(struct chunk_finger *finger, const struct chunk_index *index)
{
    struct medium *medium = index->medium;
    uint64_t address = index->layout->address;
    struct chunk_array *array = &finger->array;
    uint64_t count;
    *finger = (struct chunk_finger){.records.chunk_bytes = layout_chunk_bytes(index->layout)};
    TRY(make_grid(&finger->grid, &count, index));
    bool suits;
    if (is_implicit(index)) {
        array->count = count;
        suits = !index->filtered && address <= medium->end &&
                count <= (medium->end - address) / finger->records.chunk_bytes;
    } else {
        TRY(is_fixed(index) ? fixed_array_open(array, medium, address)
                            : extensible_array_open(array, medium, address));
        TRY(chunk_size_width(&finger->records.size_width, index, array->element_size));
        suits = array->client == index->filtered &&
                (is_fixed(index) ? array->count == count : count > 0 || array->count == 0);
    }
    REQUIRE(suits, E_CORRUPT, "chunk index at address %" PRIu64 " does not suit its dataset",
            address);
    finger->set = true;
    return OK;
}

static status move_finger(struct chunk_finger *finger, const struct chunk_index *index,
                          uint64_t number)
{
    const struct chunk_array *array = &finger->array;
    struct array_run run = {.count = array->count};
    if (array->block != ADDR_UNDEF)
        TRY(is_fixed(index) ? fixed_array_run(&run, array, number)
                            : extensible_array_run(&run, array, number));
    finger->run = run;
    return OK;
}

/* The finger's run holds the number. */
static inline status place_in_run(struct chunk_place *out, const struct chunk_finger *finger,
                                  const struct chunk_index *index, uint64_t number)
{
    const struct chunk_records *records = &finger->records;
    *out = CHUNK_ABSENT;
    if (finger->run.elements)
        *out = chunk_place_decode(
            finger->run.elements + (number - finger->run.first) * finger->array.element_size,
            index->medium->widths.offset, records->size_width, records->chunk_bytes);
    return out->address == ADDR_UNDEF ? OK : chunk_place_check(*out, index, records->chunk_bytes);
}

static struct chunk_place implicit_place(const struct chunk_finger *finger,
                                         const struct chunk_index *index, uint64_t number)
{
    uint64_t size = finger->records.chunk_bytes;
    return (struct chunk_place){.address = index->layout->address + number * size, .size = size};
}

/* An implicit index has room for chunks beyond the extent, but nothing meaningful in it. */
static bool is_in_extent(const struct chunk_index *index, const uint64_t coords[])
{
    for (unsigned d = 0; d < index->layout->rank; d++)
        if (coords[d] * index->layout->chunk_dims[d] >= index->extent->dims[d])
            return false;
    return true;
}

status chunk_numbered_find(struct chunk_place *out, struct chunk_index *index,
                           const uint64_t coords[])
{
    struct chunk_finger *finger = &index->finger;
    uint64_t number;
    *out = CHUNK_ABSENT;
    if (!finger->set)
        TRY(open_index(finger, index));
    if (!number_of(&number, &finger->grid, coords) || number >= finger->array.count)
        return OK;
    if (is_implicit(index)) {
        if (is_in_extent(index, coords))
            *out = implicit_place(finger, index, number);
        return OK;
    }
    if (number - finger->run.first >= finger->run.count)
        TRY(move_finger(finger, index, number));
    return place_in_run(out, finger, index, number);
}

static status list_implicit(struct chunk_list *out, const struct chunk_finger *finger,
                            const struct chunk_index *index)
{
    struct chunk_grid used = {.rank = finger->grid.rank};
    uint64_t count = 1;
    for (unsigned d = 0; d < used.rank; d++) {
        used.dims[d] = divide_up(index->extent->dims[d], index->layout->chunk_dims[d]);
        count *= used.dims[d];
    }
    for (uint64_t i = 0; i < count; i++) {
        uint64_t coords[MAX_RANK];
        uint64_t number;
        coords_of(coords, &used, i);
        if (number_of(&number, &finger->grid, coords))
            TRY(chunk_list_add(out, implicit_place(finger, index, number), coords, used.rank));
    }
    return OK;
}

static status list_run(struct chunk_list *out, const struct chunk_finger *finger,
                       const struct chunk_index *index)
{
    uint64_t end = min_u64(finger->run.first + finger->run.count, finger->array.count);
    for (uint64_t number = finger->run.first; number < end; number++) {
        struct chunk_place place;
        TRY(place_in_run(&place, finger, index, number));
        if (place.address == ADDR_UNDEF)
            continue;
        uint64_t coords[MAX_RANK];
        coords_of(coords, &finger->grid, number);
        TRY(chunk_list_add(out, place, coords, finger->grid.rank));
    }
    return OK;
}

static status list_array(struct chunk_list *out, struct chunk_finger *finger,
                         const struct chunk_index *index)
{
    /* A damaged array could name one block many times over. */
    uint64_t budget = index->medium->end / finger->array.element_size;
    for (uint64_t number = 0; number < finger->array.count; number += finger->run.count) {
        TRY(move_finger(finger, index, number));
        if (!finger->run.elements)
            continue;
        REQUIRE(finger->run.count <= budget, E_CORRUPT,
                "chunk index at address %" PRIu64 " has more entries than there is room for",
                index->layout->address);
        budget -= finger->run.count;
        TRY(list_run(out, finger, index));
    }
    return OK;
}

struct sorting {
    const uint64_t *coords;
    unsigned rank;
};

static int by_coords(const void *a, const void *b, void *context)
{
    const struct sorting *s = context;
    return chunk_coords_compare(s->coords + *(const size_t *)a * s->rank,
                                s->coords + *(const size_t *)b * s->rank, s->rank);
}

static status add_sorted(struct chunk_list *out, const struct chunk_list *chunks, unsigned rank)
{
    size_t count = chunks->places.count;
    AUTO_FREE size_t *order = calloc(count + 1, sizeof *order);
    REQUIRE_MEMORY(order);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, by_coords, &(struct sorting){chunks->coords.items, rank});
    for (size_t i = 0; i < count; i++)
        TRY(chunk_list_add(out, chunks->places.items[order[i]],
                           chunks->coords.items + order[i] * rank, rank));
    return OK;
}

status chunk_numbered_list(struct chunk_list *out, const struct chunk_index *index)
{
    struct chunk_finger finger;
    TRY(open_index(&finger, index));
    if (is_implicit(index))
        return list_implicit(out, &finger, index);
    if (finger.grid.slowest == 0)
        return list_array(out, &finger, index);
    CLEANUP(chunk_list_free) struct chunk_list unsorted = {0};
    TRY(list_array(&unsorted, &finger, index));
    return add_sorted(out, &unsorted, finger.grid.rank);
}

/* All that an implicit index has besides its chunks is the room between them. */
static status release_spare_room(const struct chunk_finger *finger, const struct chunk_index *index)
{
    CLEANUP(chunk_list_free) struct chunk_list chunks = {0};
    TRY(list_implicit(&chunks, finger, index));
    uint64_t next = index->layout->address;
    VECTOR_EACH (place, &chunks.places) {
        TRY(medium_release(index->medium, next, place->address - next));
        next = place->address + place->size;
    }
    uint64_t end = implicit_place(finger, index, finger->array.count).address;
    return medium_release(index->medium, next, end - next);
}

status chunk_numbered_destroy(const struct chunk_index *index)
{
    struct chunk_finger finger;
    TRY(open_index(&finger, index));
    if (is_implicit(index))
        return release_spare_room(&finger, index);
    return is_fixed(index) ? fixed_array_destroy(&finger.array)
                           : extensible_array_destroy(&finger.array);
}
