/* A layer of chunks that outgrows the usual memory is still filtered only once or twice, when it is
 * written and read a plane at a time. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <hdf5.h>

enum { PLANES = 48, SIDE = 512, CHUNK_SIDE = 64, CHUNKS = 64, COUNTING = 305 };

static unsigned encoded, decoded;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is HDF5's. */
static size_t count(unsigned flags, size_t value_count, const unsigned values[], size_t size,
                    size_t *capacity, void **bytes)
{
    (void)value_count, (void)values, (void)capacity, (void)bytes;
    ++*(flags & H5Z_FLAG_REVERSE ? &decoded : &encoded);
    return size;
}

static void move_planes(hid_t dataset, hid_t space, int writing)
{
    static int plane[SIDE * SIDE];
    for (int z = 0; z < PLANES; z++) {
        for (int i = 0; i < SIDE * SIDE; i++)
            plane[i] = writing ? z + i : -1;
        assert_true(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){(hsize_t)z, 0, 0}, NULL,
                                        (hsize_t[]){1, SIDE, SIDE}, NULL) >= 0);
        assert_true(
            (writing
                 ? H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, H5P_DEFAULT, plane)
                 : H5Dread(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, H5P_DEFAULT, plane)) >= 0);
        for (int i = 0; i < SIDE * SIDE; i++)
            if (plane[i] != z + i)
                fail_msg("element %d of plane %d is %d", i, z, plane[i]);
    }
}

static void chunks_are_not_filtered_for_each_plane(void **state)
{
    (void)state;
    H5Z_class2_t class = {H5Z_CLASS_T_VERS, COUNTING, 1, 1, "counting", NULL, NULL, count};
    assert_true(H5Zregister(&class) >= 0);
    hid_t file = H5Fcreate("planes.data", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(3, (hsize_t[]){PLANES, SIDE, SIDE}, NULL);
    hid_t list = H5Pcreate(H5P_DATASET_CREATE);
    assert_true(H5Pset_chunk(list, 3, (hsize_t[]){PLANES, CHUNK_SIDE, CHUNK_SIDE}) >= 0);
    assert_true(H5Pset_filter(list, COUNTING, H5Z_FLAG_MANDATORY, 0, NULL) >= 0);
    hid_t dataset =
        H5Dcreate2(file, "field", H5T_NATIVE_INT, space, H5P_DEFAULT, list, H5P_DEFAULT);
    move_planes(dataset, space, 1);
    assert_true(H5Fflush(file, H5F_SCOPE_LOCAL) >= 0);
    assert_in_range(encoded, CHUNKS, 2 * CHUNKS);
    decoded = 0;
    move_planes(dataset, space, 0);
    assert_in_range(decoded, CHUNKS, 2 * CHUNKS);
    assert_true((H5Dclose(dataset) | H5Pclose(list) | H5Sclose(space) | H5Fclose(file)) >= 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(chunks_are_not_filtered_for_each_plane)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
