#include "chunk_model.h"

#include <zlib.h>

#include "base/checked.h"
#include "base/table.h"

enum { CHUNK_ELEMENTS_MAX = 64 };

void model_begin(struct chunk_model *model)
{
    model->count = 1;
    for (unsigned d = 0; d < model->extent.rank; d++) {
        model->grid[d] = divide_up(model->extent.dims[d], model->layout.chunk_dims[d]);
        model->count *= model->grid[d];
    }
    model->chunks = calloc(model->count, sizeof *model->chunks);
    assert_non_null(model->chunks);
    for (uint64_t i = 0; i < model->count; i++)
        model->chunks[i].place.address = ADDR_UNDEF;
}

void model_end(struct chunk_model *model)
{
    medium_free(&model->medium);
    assert_done(storage_close(model->medium.storage));
    chunk_list_free(&model->changes);
    free(model->chunks);
}

struct medium model_medium(struct widths widths, unsigned chunk_node_k)
{
    struct medium medium = {.widths = widths, .group_node_k = 2, .chunk_node_k = chunk_node_k};
    assert_done(storage_open_memory(&medium.storage, "model", STORAGE_REPLACE, false));
    return medium;
}

uint64_t model_random(struct chunk_model *model, uint64_t bound)
{
    return hash_u64(++model->random) % max_u64(bound, 1);
}

struct chunk_index model_index(struct chunk_model *model)
{
    return (struct chunk_index){.medium = &model->medium,
                                .layout = &model->layout,
                                .extent = &model->extent,
                                .filtered = model->filtered};
}

void model_coords(uint64_t coords[], const struct chunk_model *model, uint64_t number)
{
    for (unsigned d = model->layout.rank; d-- > 0; number /= model->grid[d])
        coords[d] = number % model->grid[d];
}

static void add_change(struct chunk_model *model, uint64_t number, struct model_chunk chunk)
{
    uint64_t coords[MAX_RANK];
    model_coords(coords, model, number);
    model->chunks[number] = chunk;
    assert_done(chunk_list_add(&model->changes, chunk.place, coords, model->layout.rank));
}

void model_store(struct chunk_model *model, uint64_t number)
{
    struct model_chunk chunk = {.place.size = layout_chunk_bytes(&model->layout),
                                .stamp = 1 + (uint32_t)model_random(model, INT32_MAX)};
    uint32_t values[CHUNK_ELEMENTS_MAX];
    uint8_t packed[2 * sizeof values];
    assert_true(chunk.place.size <= sizeof values);
    for (uint32_t i = 0; i < chunk.place.size / sizeof *values; i++)
        values[i] = chunk.stamp + i;

    /* Most chunks skip the filter, which is quicker and puts the mask to use. */
    bool is_packed = model->filtered && model_random(model, 64) == 0;
    chunk.place.mask = model->filtered && !is_packed;
    if (is_packed) {
        uLongf size = sizeof packed;
        assert_int_equal(compress(packed, &size, (const Bytef *)values, chunk.place.size), Z_OK);
        chunk.place.size = size;
    }
    assert_done(medium_allocate(&chunk.place.address, &model->medium, chunk.place.size, false));
    assert_done(medium_write(&model->medium, chunk.place.address,
                             is_packed ? packed : (const uint8_t *)values, chunk.place.size));
    add_change(model, number, chunk);
}

void model_remove(struct chunk_model *model, uint64_t number)
{
    add_change(model, number, (struct model_chunk){.place.address = ADDR_UNDEF});
}

void model_change_at_random(struct chunk_model *model)
{
    static const uint64_t removals_in_100[] = {0, 0, 0, 10, 50, 90, 100, 100};
    uint64_t removals = removals_in_100[model_random(model, COUNT_OF(removals_in_100))];
    uint64_t longest_run = 1 + (model->count >> model_random(model, 12));
    uint64_t longest_gap = 1 + (model->count >> model_random(model, 8));
    for (uint64_t next = model_random(model, 4) ? model_random(model, longest_gap) : 0;
         next < model->count; next += model_random(model, longest_gap)) {
        uint64_t end = min_u64(model->count, next + 1 + model_random(model, longest_run));
        for (; next < end; next++)
            (model_random(model, 100) < removals ? model_remove : model_store)(model, next);
    }
}

void model_update(struct chunk_model *model)
{
    struct chunk_index index = model_index(model);
    assert_done(chunk_index_update(&index, &model->extent, &model->changes));
    chunk_list_free(&model->changes);
}

void model_commit(struct medium *medium)
{
    assert_done(medium_commit(medium));
    VECTOR_EACH (stretch, &medium->released) {
        AUTO_FREE uint8_t *junk = malloc(stretch->size);
        assert_non_null(junk);
        memset(junk, 0xa5, stretch->size);
        assert_done(storage_write(medium->storage, stretch->address, junk, stretch->size));
        assert_done(free_space_add(&medium->free, *stretch));
    }
    medium->released.count = 0;
}

uint64_t model_bytes_in_use(const struct medium *medium)
{
    return medium->end - medium->free.total;
}

static void assert_same_place(struct chunk_place found, struct chunk_place expected)
{
    assert_int_equal(found.address, expected.address);
    assert_int_equal(found.size, expected.size);
    assert_int_equal(found.mask, expected.mask);
}

static void check_find(struct chunk_index *index, const struct chunk_model *model, uint64_t number)
{
    uint64_t coords[MAX_RANK];
    struct chunk_place found;
    model_coords(coords, model, number);
    assert_done(chunk_index_find(&found, index, coords));
    assert_same_place(found, model->chunks[number].place);
}

static void check_beyond(struct chunk_index *index, const struct chunk_model *model)
{
    for (unsigned d = 0; d < model->layout.rank; d++) {
        const uint64_t beyond[] = {model->grid[d], (uint64_t)1 << 63, UINT64_MAX};
        for (size_t i = 0; i < COUNT_OF(beyond); i++) {
            uint64_t coords[MAX_RANK] = {0};
            struct chunk_place found;
            coords[d] = beyond[i];
            assert_done(chunk_index_find(&found, index, coords));
            assert_int_equal(found.address, ADDR_UNDEF);
        }
    }
}

uint64_t model_check(struct chunk_model *model)
{
    struct chunk_index index = model_index(model);
    CLEANUP(chunk_list_free) struct chunk_list list = {0};
    assert_done(chunk_index_list(&list, &index));
    size_t listed = 0;
    uint64_t bytes = 0;
    for (uint64_t number = 0; number < model->count; number++) {
        check_find(&index, model, number);
        if (model->chunks[number].place.address == ADDR_UNDEF)
            continue;
        uint64_t coords[MAX_RANK];
        unsigned rank = model->layout.rank;
        model_coords(coords, model, number);
        assert_true(listed < list.places.count);
        assert_memory_equal(list.coords.items + listed * rank, coords, rank * sizeof *coords);
        assert_same_place(list.places.items[listed++], model->chunks[number].place);
        bytes += model->chunks[number].place.size;
    }
    assert_int_equal(listed, list.places.count);
    for (int i = 0; i < 50; i++)
        check_find(&index, model, model_random(model, model->count));
    check_beyond(&index, model);
    return bytes;
}
