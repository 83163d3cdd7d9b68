/* The H5S calls that are newer than Debian's HDF5, or that it gets wrong. The expected values are
 * those of HDF5 2.2.0, except where a comment says otherwise. */
#include "refusal.h"

#define DIMS(...) ((const hsize_t[]){__VA_ARGS__})

/* Rows 1 to 4, and in each the columns 0 to 2 and 5 to 7. */
static hid_t make_stripes(void)
{
    hid_t space = H5Screate_simple(2, DIMS(10, 10), NULL);
    assert_int_equal(
        H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(1, 0), DIMS(2, 5), DIMS(2, 2), DIMS(2, 3)),
        0);
    return space;
}

static hid_t make_range(hsize_t size, hsize_t start, hsize_t count)
{
    hid_t space = H5Screate_simple(1, &size, NULL);
    assert_int_equal(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, NULL, DIMS(1), &count), 0);
    return space;
}

/* Closes the space. */
static void assert_blocks(hid_t space, hsize_t count, const hsize_t corners[])
{
    hsize_t list[16];
    assert_int_equal(H5Sget_select_hyper_nblocks(space), count);
    assert_int_equal(H5Sget_select_hyper_blocklist(space, 0, count, list), 0);
    assert_memory_equal(list, corners,
                        2 * count * (size_t)H5Sget_simple_extent_ndims(space) * sizeof *list);
    assert_int_equal(H5Sclose(space), 0);
}

/* `expected` has an offset and a length for each sequence. */
static void assert_next(hid_t iterator, size_t limit, size_t count, const hsize_t expected[])
{
    hsize_t offsets[3];
    size_t lengths[3], listed, elements;
    assert_int_equal(
        H5Ssel_iter_get_seq_list(iterator, 3, limit, &listed, &elements, offsets, lengths), 0);
    assert_int_equal(listed, count);
    for (size_t i = 0; i < count; elements -= lengths[i++] / 4) {
        assert_int_equal(offsets[i], expected[2 * i]);
        assert_int_equal(lengths[i], expected[2 * i + 1]);
    }
    assert_int_equal(elements, 0);
}

static void iterators_list_sequences(void **state)
{
    (void)state;
    hid_t space = make_stripes();
    assert_refused(H5Ssel_iter_create(space, 0, 0), "element size");
    assert_refused(H5Ssel_iter_create(space, 4, 8), "flags");
    hid_t iterator = H5Ssel_iter_create(space, 4, H5S_SEL_ITER_GET_SEQ_LIST_SORTED);
    assert_int_equal(H5Sselect_elements(space, H5S_SELECT_SET, 4, DIMS(0, 4, 0, 5, 0, 2, 0, 9)), 0);
    assert_next(iterator, 7, 3, DIMS(40, 12, 60, 12, 80, 4));
    assert_next(iterator, 99, 3, DIMS(84, 8, 100, 12, 120, 12));
    assert_int_equal(H5Ssel_iter_reset(iterator, space), 0);
    assert_int_equal(H5Sclose(space), 0);
    assert_next(iterator, 99, 1, DIMS(16, 8));
    assert_next(iterator, 99, 2, DIMS(8, 4, 36, 4));
    assert_next(iterator, 99, 0, DIMS(0));
    assert_int_equal(H5Ssel_iter_close(iterator), 0);
}

static void combining_leaves_the_operands_alone(void **state)
{
    (void)state;
    hid_t a = make_range(20, 1, 5);
    hid_t b = make_range(20, 3, 6);
    assert_blocks(H5Scombine_select(a, H5S_SELECT_XOR, b), 2, DIMS(1, 2, 6, 8));
    assert_blocks(H5Scombine_select(a, H5S_SELECT_NOTA, b), 1, DIMS(6, 8));
    assert_blocks(H5Scombine_hyperslab(a, H5S_SELECT_NOTB, DIMS(2), NULL, DIMS(1), NULL), 2,
                  DIMS(1, 1, 3, 5));
    assert_refused(H5Scombine_select(a, H5S_SELECT_SET, b), "operator");
    assert_int_equal(H5Smodify_select(b, H5S_SELECT_XOR, b), 0);
    assert_int_equal(H5Sget_select_type(b), H5S_SEL_NONE);
    assert_refused(H5Smodify_select(a, H5S_SELECT_OR, b), "only hyperslab");
    assert_int_equal(H5Sselect_copy(b, a), 0);
    assert_int_equal(H5Sselect_adjust(b, (hssize_t[]){1}), 0);
    assert_refused(H5Sselect_adjust(b, (hssize_t[]){1}), "dimension 0");
    assert_blocks(a, 1, DIMS(1, 5));
    assert_blocks(b, 1, DIMS(0, 4)); /* Stock moves the bounds, but lists the old block. */
}

static void projection_pairs_elements_in_order(void **state)
{
    (void)state;
    hid_t source = make_stripes();
    hid_t target = make_range(40, 3, 24);
    hid_t mask = H5Scopy(source);
    assert_int_equal(H5Sselect_hyperslab(mask, H5S_SELECT_SET, DIMS(2, 1), NULL, DIMS(2, 5), NULL),
                     0);
    assert_blocks(H5Sselect_project_intersection(source, target, mask), 2, DIMS(10, 12, 16, 18));
    assert_refused(H5Sselect_project_intersection(source, mask, mask), "different numbers");
    assert_int_equal(H5Sclose(source) | H5Sclose(target) | H5Sclose(mask), 0);
}

/* The version of the selection in an encoded space of rank 1, or -1 if the space is refused. */
static int encoded_version(hid_t space, H5F_libver_t low, H5F_libver_t high)
{
    enum { VERSION_PLACE = 35 };
    uint8_t bytes[128];
    size_t size = sizeof bytes;
    hid_t fapl = H5Pcreate(H5P_FILE_ACCESS);
    assert_int_equal(H5Pset_libver_bounds(fapl, low, high), 0);
    herr_t result = H5Sencode2(space, bytes, &size, fapl);
    assert_int_equal(H5Pclose(fapl), 0);
    if (result < 0)
        return -1;
    hid_t decoded = H5Sdecode(bytes);
    assert_int_equal(H5Sextent_equal(space, decoded), 1);
    assert_int_equal(H5Sselect_shape_same(space, decoded), 1);
    assert_int_equal(H5Sclose(decoded), 0);
    return bytes[VERSION_PLACE];
}

static void encoding_follows_the_version_bounds(void **state)
{
    (void)state;
    const hsize_t far = (hsize_t)1 << 33;
    hid_t space = make_range(2 * far, 1, 2);
    assert_int_equal(encoded_version(space, H5F_LIBVER_V110, H5F_LIBVER_LATEST), 1);
    assert_int_equal(encoded_version(space, H5F_LIBVER_V112, H5F_LIBVER_LATEST), 3);
    assert_int_equal(H5Sselect_hyperslab(space, H5S_SELECT_OR, &far, NULL, DIMS(2), NULL), 0);
    assert_int_equal(encoded_version(space, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST), 2);
    assert_int_equal(encoded_version(space, H5F_LIBVER_EARLIEST, H5F_LIBVER_V18), -1);
    assert_int_equal(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(9), NULL, DIMS(1), NULL), 0);
    assert_int_equal(encoded_version(space, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST), 3);
    assert_int_equal(H5Sclose(space), 0);
    assert_refused(H5Sdecode("not a space"), "not an encoded dataspace");
}

/* Stock keeps coordinates that no longer mean anything. */
static void a_new_rank_selects_everything(void **state)
{
    (void)state;
    hid_t space = make_stripes();
    assert_int_equal(H5Sset_extent_simple(space, 8, DIMS(1, 2, 1, 2, 1, 2, 1, 2), NULL), 0);
    assert_int_equal(H5Sget_select_npoints(space), 16);
    assert_int_equal(H5Sset_extent_none(space), 0);
    assert_int_equal(H5Sget_simple_extent_type(space), H5S_NULL);
    assert_int_equal(H5Sget_select_npoints(space), 0);
    assert_int_equal(H5Sclose(space), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(iterators_list_sequences),
        cmocka_unit_test(combining_leaves_the_operands_alone),
        cmocka_unit_test(projection_pairs_elements_in_order),
        cmocka_unit_test(encoding_follows_the_version_bounds),
        cmocka_unit_test(a_new_rank_selects_everything),
    };
    return H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
