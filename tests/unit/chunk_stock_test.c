/* Chunk indexes in real files. Stock's h5dump reads those that Tutti writes, and its h5repack makes
 * the kinds that Tutti only reads and rebuilds. */
#include "chunk_model.h"

#include <stdio.h>
#include <zlib.h>

#include "base/checked.h"
#include "format/links.h"
#include "format/superblock.h"

struct file {
    struct chunk_model model;
    struct superblock superblock;
    uint64_t dataset;
};

struct setup {
    bool modern, filtered, early;
    uint64_t dims[2], max_dims[2]; /* Chunks are 1 by 2. */
};

enum { CHUNK_ELEMENTS = 2 };

static void set_message(struct header *header, enum message_type type, struct buffer *body)
{
    assert_done(header_set(header, (struct message){.type = type, .body = buffer_bytes(body)}));
    buffer_free(body);
}

static void write_dataset(struct file *file, struct header *header)
{
    struct medium *medium = &file->model.medium;
    struct buffer body = {0};
    assert_done(dataspace_encode(&body, &file->model.extent, medium->widths));
    set_message(header, MESSAGE_DATASPACE, &body);
    assert_done(layout_encode(&body, &file->model.layout, medium->widths));
    set_message(header, MESSAGE_LAYOUT, &body);
    assert_done(header_write(header, medium));
    file->dataset = header->address;
}

static void create_dataset(struct file *file, struct setup setup)
{
    static const uint8_t uint32_type[] = {0x10, 0, 0, 0, 4, 0, 0, 0, 0, 0, 32, 0};
    CLEANUP(header_free) struct header header;
    header_init(&header, HEADER_DEFAULT_OPTIONS);
    header.link_count = 1;
    struct buffer body = {0};
    buffer_put(&body, uint32_type, sizeof uint32_type);
    set_message(&header, MESSAGE_DATATYPE, &body);

    struct fill fill = {setup.early ? H5D_ALLOC_TIME_EARLY : H5D_ALLOC_TIME_INCR,
                        H5D_FILL_TIME_ALLOC, .state = H5D_FILL_VALUE_DEFAULT};
    assert_done(fill_encode(&body, &fill));
    set_message(&header, MESSAGE_FILL, &body);
    if (setup.filtered) {
        struct filter_step deflate = {H5Z_FILTER_DEFLATE, .value_count = 1, (unsigned[]){0}};
        assert_done(pipeline_message_encode(&body, &(struct pipeline){1, &deflate}));
        set_message(&header, MESSAGE_PIPELINE, &body);
    }
    write_dataset(file, &header);
}

static void create_root(struct file *file)
{
    struct medium *medium = &file->model.medium;
    CLEANUP(header_free) struct header header;
    header_init(&header, HEADER_DEFAULT_OPTIONS);
    header.link_count = 1;
    struct link_options options = {.max_compact = 8, .min_dense = 6};
    assert_done(links_init(&header, medium->widths, options));
    struct link_change link = {.link = {.name = "d", .address = file->dataset}};
    assert_done(links_update(&header, medium, &link, 1));
    assert_done(header_write(&header, medium));
    file->superblock.root = header.address;
}

static void finish_commit(struct file *file)
{
    assert_done(superblock_patch(&file->superblock, &file->model.medium));
    model_commit(&file->model.medium);
}

static void create(struct file *file, struct setup setup)
{
    *file = (struct file){.superblock = {.version = 2,
                                         .widths = {8, 8},
                                         .group_leaf_k = 4,
                                         .group_node_k = 16,
                                         .chunk_node_k = 3}};
    struct chunk_model *model = &file->model;
    model->filtered = setup.filtered;
    model->layout = (struct layout){H5D_CHUNKED, .rank = 2, .chunk_dims = {1, CHUNK_ELEMENTS},
                                    .element_size = 4};
    model->extent = (struct extent){.kind = H5S_SIMPLE, .rank = 2};
    memcpy(model->extent.dims, setup.dims, sizeof setup.dims);
    memcpy(model->extent.max_dims, setup.max_dims, sizeof setup.max_dims);
    chunk_index_choose(&model->layout, &model->extent, setup.filtered, setup.modern);
    model_begin(model);

    assert_done(storage_open_posix(&model->medium.storage, "ours.h5", STORAGE_REPLACE, false));
    assert_done(superblock_create(&file->superblock, &model->medium));
    create_dataset(file, setup);
    create_root(file);
    finish_commit(file);
}

static void commit(struct file *file)
{
    CLEANUP(header_free) struct header header;
    assert_done(header_read(&header, &file->model.medium, file->dataset));
    model_update(&file->model);
    write_dataset(file, &header);
    finish_commit(file);
    model_check(&file->model);
}

static void assert_holds(const uint32_t values[CHUNK_ELEMENTS], struct model_chunk chunk)
{
    for (uint32_t i = 0; i < CHUNK_ELEMENTS; i++)
        assert_int_equal(values[i], chunk.stamp > 0 ? chunk.stamp + i : 0);
}

static void assert_stock_reads(const struct file *file, const char *path)
{
    assert_int_equal(setenv("DUMPED", path, 1), 0);
    assert_int_equal(system("\"$STOCK_H5DUMP\" -d /d -b LE -o values \"$DUMPED\" >/dev/null"), 0);
    FILE *dump = fopen("values", "rb");
    assert_non_null(dump);
    for (uint64_t number = 0; number < file->model.count; number++) {
        uint32_t values[CHUNK_ELEMENTS];
        assert_int_equal(fread(values, sizeof values, 1, dump), 1);
        assert_holds(values, file->model.chunks[number]);
    }
    assert_int_equal(fgetc(dump), EOF);
    assert_int_equal(fclose(dump), 0);
}

static void stock_reads_random_histories(void **state)
{
    (void)state;
    static const struct setup setups[] = {
        {false, false, false, {60, 40}, {60, 40}},
        {false, true, false, {60, 40}, {UNLIMITED, UNLIMITED}},
        {true, false, false, {150, 80}, {150, 80}},
        {true, true, false, {150, 80}, {200, UNLIMITED}},
        {true, false, false, {1, 2}, {1, 2}},
        {true, true, false, {1, 2}, {1, 2}},
    };
    for (size_t i = 0; i < COUNT_OF(setups); i++) {
        struct file file;
        create(&file, setups[i]);
        file.model.random = i << 32;
        for (int step = 0; step < 16; step++) {
            model_change_at_random(&file.model);
            commit(&file);
            if (step % 4 == 3)
                assert_stock_reads(&file, "ours.h5");
        }
        model_end(&file.model);
    }
}

static void open_repacked(struct file *file)
{
    struct medium *medium = &file->model.medium;
    medium_free(medium);
    assert_done(storage_close(medium->storage));
    assert_int_equal(system("\"${STOCK_H5DUMP%/*}/h5repack\" -L -l CHUNK=1x2 ours.h5 stock.h5"), 0);
    *medium = (struct medium){0};
    assert_done(storage_open_posix(&medium->storage, "stock.h5", STORAGE_UPDATE, false));
    assert_done(superblock_read(&file->superblock, medium));

    CLEANUP(pool_free) struct pool pool = {0};
    struct header header;
    struct link link;
    assert_done(header_read(&header, medium, file->superblock.root));
    assert_done(links_find(&link, medium, &header, "d", &pool));
    header_free(&header);
    file->dataset = link.address;
    assert_done(header_read(&header, medium, file->dataset));
    const struct message *layout = header_find(&header, MESSAGE_LAYOUT);
    assert_non_null(layout);
    assert_done(layout_decode(&file->model.layout, layout->body, medium->widths));
    header_free(&header);
}

/* Takes each chunk's place from the index, having checked the values there. */
static void adopt_places(struct chunk_model *model)
{
    struct chunk_index index = model_index(model);
    for (uint64_t number = 0; number < model->count; number++) {
        struct model_chunk *chunk = &model->chunks[number];
        uint64_t coords[2];
        const uint8_t *stored;
        uint32_t values[CHUNK_ELEMENTS];
        uLongf size = sizeof values;
        model_coords(coords, model, number);
        assert_done(chunk_index_find(&chunk->place, &index, coords));
        assert_done(
            medium_read(&stored, &model->medium, chunk->place.address, chunk->place.size, "chunk"));
        if (model->filtered)
            assert_int_equal(uncompress((Bytef *)values, &size, stored, chunk->place.size), Z_OK);
        else
            memcpy(values, stored, size);
        assert_holds(values, *chunk);
    }
}

static void begin_with_stock_index(struct file *file, struct setup setup, H5D_chunk_index_t kind)
{
    create(file, setup);
    for (uint64_t number = 0; number < file->model.count; number++)
        model_store(&file->model, number);
    commit(file);
    open_repacked(file);
    assert_int_equal(file->model.layout.index, kind);
    adopt_places(&file->model);
    model_check(&file->model);
}

static void assert_destroy_leaves_only_headers(struct chunk_model *model)
{
    enum { HEADERS_MAX = 4096 };
    struct chunk_index index = model_index(model);
    assert_done(chunk_index_destroy(&index));
    model_commit(&model->medium);
    assert_true(model_bytes_in_use(&model->medium) <= HEADERS_MAX);
}

static void stock_indexes_are_read_and_changed(void **state)
{
    (void)state;
    static const struct {
        H5D_chunk_index_t kind;
        struct setup setup;
    } cases[] = {
        {H5D_CHUNK_IDX_SINGLE, {.filtered = true, .dims = {1, 2}, {1, 2}}},
        {H5D_CHUNK_IDX_NONE, {.early = true, .dims = {30, 20}, {50, 70}}},
        {H5D_CHUNK_IDX_FARRAY, {.filtered = true, .dims = {30, 20}, {40, 30}}},
        {H5D_CHUNK_IDX_FARRAY, {.dims = {100, 60}, {300, 70}}}, /* In pages, some unused. */
        {H5D_CHUNK_IDX_EARRAY, {.filtered = true, .dims = {30, 40}, {35, UNLIMITED}}},
        {H5D_CHUNK_IDX_EARRAY, {.dims = {300, 10}, {UNLIMITED, 3000}}}, /* Likewise. */
        {H5D_CHUNK_IDX_BT2, {.dims = {100, 120}, {UNLIMITED, UNLIMITED}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct file file;
        begin_with_stock_index(&file, cases[i].setup, cases[i].kind);
        commit(&file);
        assert_int_equal(file.model.layout.index, cases[i].kind);
        model_store(&file.model, 0);
        for (int step = 0; step < 3; step++) {
            commit(&file);
            model_change_at_random(&file.model);
        }
        commit(&file);
        assert_int_equal(file.model.layout.index, i == 0 ? cases[i].kind : H5D_CHUNK_IDX_BT2);
        assert_stock_reads(&file, "stock.h5");
        assert_destroy_leaves_only_headers(&file.model);
        model_end(&file.model);
    }
}

static void growth_does_not_uncover_the_spare_room_of_an_implicit_index(void **state)
{
    (void)state;
    struct file file;
    begin_with_stock_index(&file, (struct setup){.early = true, .dims = {3, 4}, {9, 8}},
                           H5D_CHUNK_IDX_NONE);
    struct chunk_index index = model_index(&file.model);
    struct extent grown = file.model.extent;
    grown.dims[0]++;
    assert_done(chunk_index_update(&index, &grown, &(struct chunk_list){0}));
    model_commit(&file.model.medium);
    file.model.extent = grown;
    model_check(&file.model);
    model_end(&file.model);
}

static void a_failed_rebuild_releases_nothing(void **state)
{
    (void)state;
    struct file file;
    begin_with_stock_index(&file, (struct setup){.filtered = true, .dims = {3, 4}, {3, 4}},
                           H5D_CHUNK_IDX_FARRAY);
    struct chunk_index index = model_index(&file.model);
    CLEANUP(chunk_list_free) struct chunk_list changes = {0};
    assert_done(chunk_list_add(&changes, (struct chunk_place){.size = MIB}, (uint64_t[]){1, 1}, 2));
    assert_int_equal(chunk_index_update(&index, &file.model.extent, &changes), E_LIMIT);
    model_commit(&file.model.medium);
    model_check(&file.model);
    assert_stock_reads(&file, "stock.h5");
    model_end(&file.model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stock_reads_random_histories),
        cmocka_unit_test(stock_indexes_are_read_and_changed),
        cmocka_unit_test(growth_does_not_uncover_the_spare_room_of_an_implicit_index),
        cmocka_unit_test(a_failed_rebuild_releases_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
