/* Virtual datasets where stock is no oracle: its wrong results, and Tutti's limits. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "refusal.h"

#define DIMS(...) ((const hsize_t[]){__VA_ARGS__})
#define DEFAULTS  H5P_DEFAULT, H5P_DEFAULT

enum { FILL = -1 };

static hid_t ok(hid_t result)
{
    assert_true(result >= 0);
    return result;
}

static hid_t range(hsize_t size, hsize_t start, hsize_t stride, hsize_t count)
{
    hid_t space = ok(H5Screate_simple(1, &size, NULL));
    ok(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, &stride, &count, NULL));
    return space;
}

static hid_t add_mapping(hid_t list, hid_t virtual, const char *file, const char *name,
                         hid_t source)
{
    if (list == H5P_DEFAULT)
        ok(H5Pset_fill_value(list = H5Pcreate(H5P_DATASET_CREATE), H5T_NATIVE_INT, &(int){FILL}));
    ok(H5Pset_virtual(list, virtual, file, name, source));
    ok(H5Sclose(virtual) | H5Sclose(source));
    return list;
}

/* Closes the list. */
static hid_t create(hid_t file, const char *name, hsize_t size, hid_t list)
{
    hid_t space = range(size, 0, 1, size);
    hid_t dataset =
        ok(H5Dcreate2(file, name, H5T_NATIVE_INT, space, H5P_DEFAULT, list, H5P_DEFAULT));
    ok(H5Sclose(space) | (list == H5P_DEFAULT ? 0 : H5Pclose(list)));
    return dataset;
}

static void store(hid_t file, const char *name, hsize_t size, const int values[])
{
    hid_t dataset = create(file, name, size, H5P_DEFAULT);
    ok(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    ok(H5Dclose(dataset));
}

static herr_t read_all(hid_t dataset, int values[])
{
    return H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
}

static void assert_holds(hid_t dataset, size_t count, const int expected[])
{
    int values[400];
    ok(read_all(dataset, values));
    assert_memory_equal(values, expected, count * sizeof *values);
}

static void points_keep_their_order_and_writes_convert(void **state)
{
    (void)state;
    hid_t file = ok(H5Fcreate("points.h5", H5F_ACC_TRUNC, DEFAULTS));
    store(file, "even", 3, (int[]){0, 2, 4});
    store(file, "odd", 2, (int[]){1, 3});
    hid_t list = add_mapping(H5P_DEFAULT, range(6, 0, 2, 3), ".", "even", range(3, 0, 1, 3));
    hid_t dataset =
        create(file, "v", 6, add_mapping(list, range(6, 1, 2, 2), ".", "odd", range(2, 0, 1, 2)));
    hid_t points = range(6, 0, 1, 6), memory = range(12, 1, 2, 6);
    int values[12] = {0};
    ok(H5Sselect_elements(points, H5S_SELECT_SET, 6, DIMS(4, 1, 5, 4, 0, 3)));
    ok(H5Dread(dataset, H5T_NATIVE_INT, memory, points, H5P_DEFAULT, values));
    assert_memory_equal(values, ((int[]){0, 4, 0, 1, 0, FILL, 0, 4, 0, 0, 0, 3}), sizeof values);

    const double reals[] = {10, 11, 12, 13, 14, 15};
    assert_refused(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, reals),
                   "1 elements have no source");
    assert_holds(dataset, 6, (int[]){0, 1, 2, 3, 4, FILL});
    ok(H5Sselect_elements(points, H5S_SELECT_SET, 4, DIMS(4, 1, 4, 0)));
    ok(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_BLOCK, points, H5P_DEFAULT, reals));
    assert_holds(dataset, 6, (int[]){13, 11, 2, 3, 12, FILL});
    ok(H5Sclose(points) | H5Sclose(memory) | H5Dclose(dataset) | H5Fclose(file));
}

static void what_a_source_lacks_is_fill_but_a_bad_source_is_an_error(void **state)
{
    (void)state;
    hid_t file = ok(H5Fcreate("short.h5", H5F_ACC_TRUNC, DEFAULTS));
    int values[4];
    store(file, "short", 3, (int[]){7, 8, 9});
    hid_t dataset =
        create(file, "v", 4, add_mapping(0, range(4, 0, 1, 4), ".", "short", range(5, 1, 1, 4)));
    assert_holds(dataset, 4, (int[]){8, 9, FILL, FILL});
    ok(H5Dclose(dataset));

    dataset =
        create(file, "w", 4, add_mapping(0, range(4, 0, 1, 4), "text", "d", range(4, 0, 1, 4)));
    assert_holds(dataset, 4, (int[]){FILL, FILL, FILL, FILL});
    FILE *text = fopen("text", "w");
    assert_true(text && fputs("not a file of datasets", text) >= 0 && fclose(text) == 0);
    assert_refused(read_all(dataset, values), "source d in text");
    ok(H5Dclose(dataset) | H5Fclose(file));
}

static void a_read_only_source_is_read(void **state)
{
    (void)state;
    hid_t source = ok(H5Fcreate("source.h5", H5F_ACC_TRUNC, DEFAULTS));
    store(source, "d", 1, (int[]){7});
    ok(H5Fclose(source));
    source = ok(H5Fopen("source.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t file = ok(H5Fcreate("writable.h5", H5F_ACC_TRUNC, DEFAULTS));
    hid_t dataset = create(file, "v", 1,
                           add_mapping(0, range(1, 0, 1, 1), "source.h5", "d", range(1, 0, 1, 1)));
    assert_holds(dataset, 1, (int[]){7});
    assert_refused(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, (int[]){8}),
                   "source.h5");
    ok(H5Dclose(dataset) | H5Fclose(file) | H5Fclose(source));
}

static void loops_and_deep_nests_are_refused(void **state)
{
    (void)state;
    hid_t file = ok(H5Fcreate("nests.h5", H5F_ACC_TRUNC, DEFAULTS));
    int value;
    store(file, "0", 1, (int[]){5});
    for (int depth = 1; depth <= 33; depth++) {
        char name[16], source[16];
        ok(snprintf(name, sizeof name, "%d", depth));
        ok(snprintf(source, sizeof source, "%d", depth - 1));
        hid_t dataset = create(file, name, 1,
                               add_mapping(0, range(1, 0, 1, 1), ".", source, range(1, 0, 1, 1)));
        if (depth <= 32)
            assert_holds(dataset, 1, (int[]){5});
        else
            assert_refused(read_all(dataset, &value), "dataset /33");
        ok(H5Dclose(dataset));
    }
    hid_t loop = create(file, "loop", 1,
                        add_mapping(0, range(1, 0, 1, 1), "nests.h5", "loop", range(1, 0, 1, 1)));
    assert_refused(read_all(loop, &value), "source of itself");
    ok(H5Dclose(loop) | H5Fclose(file));
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}

static void more_sources_than_stay_open_are_read_and_written(void **state)
{
    (void)state;
    enum { SOURCES = 150 };
    int values[SOURCES];
    hid_t list = H5P_DEFAULT;
    for (int i = 0; i < SOURCES; i++) {
        char name[32];
        ok(snprintf(name, sizeof name, "part%d.h5", i));
        hid_t part = ok(H5Fcreate(name, H5F_ACC_TRUNC, DEFAULTS));
        ok(H5Dclose(create(part, "d", 1, H5P_DEFAULT)));
        ok(H5Fclose(part));
        list = add_mapping(list, range(SOURCES, (hsize_t)i, 1, 1), name, "d", range(1, 0, 1, 1));
        values[i] = 3 * i;
    }
    hid_t file = ok(H5Fcreate("whole.h5", H5F_ACC_TRUNC, DEFAULTS));
    hid_t dataset = create(file, "v", SOURCES, list);
    ok(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    ok(H5Dclose(dataset) | H5Fclose(file));
    file = ok(H5Fopen("whole.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    assert_holds(dataset = ok(H5Dopen2(file, "v", H5P_DEFAULT)), SOURCES, values);
    ok(H5Dclose(dataset) | H5Fclose(file));
}

static void transfers_take_several_datasets_and_a_listed_selection(void **state)
{
    (void)state;
    hid_t file = ok(H5Fcreate("multi.h5", H5F_ACC_TRUNC, DEFAULTS)),
          list = H5Pcreate(H5P_DATASET_XFER);
    store(file, "d", 4, (int[]){1, 2, 3, 4});
    hid_t datasets[] = {
        create(file, "v", 4, add_mapping(0, range(4, 2, 1, 2), ".", "d", range(4, 0, 2, 2))),
        ok(H5Dopen2(file, "d", H5P_DEFAULT))};
    hid_t types[] = {H5T_NATIVE_INT, H5T_NATIVE_INT}, blocks[] = {H5S_BLOCK, H5S_BLOCK};
    int values[4];
    assert_refused(H5Dread(datasets[1], types[1], H5S_BLOCK, H5S_PLIST, list, values), "H5S_PLIST");
    ok(H5Pset_dataset_io_hyperslab_selection(list, 1, H5S_SELECT_SET, DIMS(1), DIMS(2), DIMS(2),
                                             NULL));
    ok(H5Dread_multi(2, datasets, types, blocks, (hid_t[]){H5S_PLIST, H5S_PLIST}, list,
                     (void *[]){values, values + 2}));
    assert_memory_equal(values, ((int[]){FILL, 3, 2, 4}), sizeof values);
    ok(H5Dclose(datasets[0]) | H5Dclose(datasets[1]) | H5Pclose(list) | H5Fclose(file));
}

enum { SIDE = 14 };

static hsize_t draw(hsize_t below)
{
    return (hsize_t)random() % below;
}

/* With `sizes`, it has that many elements in each dimension. */
static hid_t draw_slab(int rank, const hsize_t sizes[])
{
    hsize_t start[3], stride[3], count[3], block[3];
    for (int d = 0; d < rank; d++) {
        hsize_t size = sizes ? sizes[d] : 1 + draw(6);
        do
            block[d] = 1 + draw(size);
        while (size % block[d] != 0);
        count[d] = size / block[d];
        stride[d] = block[d] + draw(2);
        start[d] = draw(3);
    }
    hid_t space = ok(H5Screate_simple(rank, DIMS(SIDE, SIDE, SIDE), NULL));
    ok(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, stride, count, block));
    return space;
}

/* The row-major numbers of the selected elements, in order; returns how many. */
static size_t list_elements(size_t out[], hid_t space)
{
    hid_t walk = ok(H5Ssel_iter_create(space, 1, 0));
    size_t count = 0, sequences, bytes, length;
    for (hsize_t offset;
         ok(H5Ssel_iter_get_seq_list(walk, 1, 99, &sequences, &bytes, &offset, &length)),
         sequences > 0;)
        for (size_t i = 0; i < length; i++)
            out[count++] = offset + i;
    ok(H5Ssel_iter_close(walk));
    return count;
}

static void regular_projections_pair_off_element_by_element(void **state)
{
    (void)state;
    srandom(1);
    for (int round = 0; round < 2000; round++) {
        hsize_t rows = 1 + draw(6), columns = 1 + draw(6);
        hid_t source = draw_slab(2, DIMS(rows, columns)), mask = draw_slab(2, NULL);
        hid_t target = draw_slab(3, round % 2 ? DIMS(rows, 1, columns) : DIMS(1, columns, rows));
        hid_t result = ok(H5Sselect_project_intersection(source, target, mask));
        size_t from[36], to[36], masked[36], found[36], kept = 0;
        size_t count = list_elements(from, source), mask_count = list_elements(masked, mask);
        assert_int_equal(list_elements(to, target), count);
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < mask_count; j++)
                if (from[i] == masked[j])
                    to[kept++] = to[i];
        assert_int_equal(list_elements(found, result), kept);
        assert_memory_equal(found, to, kept * sizeof *to);
        ok(H5Sclose(source) | H5Sclose(mask) | H5Sclose(target) | H5Sclose(result));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_keep_their_order_and_writes_convert),
        cmocka_unit_test(what_a_source_lacks_is_fill_but_a_bad_source_is_an_error),
        cmocka_unit_test(a_read_only_source_is_read),
        cmocka_unit_test(loops_and_deep_nests_are_refused),
        cmocka_unit_test(more_sources_than_stay_open_are_read_and_written),
        cmocka_unit_test(transfers_take_several_datasets_and_a_listed_selection),
        cmocka_unit_test(regular_projections_pair_off_element_by_element),
    };
    return H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
