/* Where file drivers differ from stock's, or stock 1.10 cannot serve as the oracle. */
#include <stdlib.h>
#include <unistd.h>

#include "refusal.h"

static hid_t access_list(void)
{
    hid_t list = H5Pcreate(H5P_FILE_ACCESS);
    assert_true(list >= 0);
    return list;
}

static void make_file(const char *name, hid_t list)
{
    hid_t file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, list);
    assert_int_equal(H5Gclose(H5Gcreate2(file, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)), 0);
    assert_int_equal(H5Fclose(file), 0);
    file = H5Fopen(name, H5F_ACC_RDONLY, list);
    assert_int_equal(H5Lexists(file, "g", H5P_DEFAULT), 1);
    assert_int_equal(H5Fclose(file), 0);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static void a_family_name_is_text_with_one_number(void **state)
{
    (void)state;
    hid_t list = access_list();
    assert_int_equal(H5Pset_fapl_family(list, 100, H5P_DEFAULT), 0);
    const char *const refused[] = {"a%s", "a%n", "a%d%d", "a%", "a%99999999999d"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_refused(H5Fcreate(refused[i], H5F_ACC_TRUNC, H5P_DEFAULT, list), "percent sign");
    make_file("100%%-%03x", list);
    assert_true(exists("100%-000") && exists("100%-002"));
    assert_int_equal(H5Fdelete("100%%-%03x", list), 0);
    assert_false(exists("100%-000") || exists("100%-002"));
    assert_int_equal(H5Pclose(list), 0);
}

static void a_multi_file_that_stock_could_not_read_is_refused(void **state)
{
    (void)state;
    hid_t list = access_list();
    assert_int_equal(H5Pset_fapl_multi(list, NULL, NULL, NULL, NULL, true), 0);
    assert_refused(H5Fcreate("multi", H5F_ACC_TRUNC, H5P_DEFAULT, list), "object headers apart");
    assert_false(exists("multi-s.h5"));
    assert_int_equal(H5Pclose(list), 0);
}

static void restart_with_driver(const char *name)
{
    assert_int_equal(H5close(), 0);
    assert_int_equal(name ? setenv("HDF5_DRIVER", name, 1) : unsetenv("HDF5_DRIVER"), 0);
    assert_int_equal(H5Eset_auto2(H5E_DEFAULT, NULL, NULL), 0);
}

static void the_environment_chooses_the_default_driver(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"family", "e-000000.h5"},
                                    {"split", "e.h5.meta"},
                                    {"splitter", "e_wo.h5"},
                                    {"core_paged", "e.h5"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        restart_with_driver(cases[i][0]);
        hid_t list = access_list();
        make_file("e.h5", H5P_DEFAULT);
        assert_true(exists(cases[i][1]));
        assert_int_equal(H5Fdelete("e.h5", list), 0);
        assert_false(exists(cases[i][1]));
        assert_int_equal(H5Pclose(list), 0);
    }
    restart_with_driver("subfiling");
    assert_refused(H5Fcreate("e.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT), "\"subfiling\"");
    restart_with_driver(NULL);
}

static void two_images_of_one_name_stay_apart(void **state)
{
    (void)state;
    static char image[4096];
    hid_t list = access_list();
    assert_int_equal(H5Pset_fapl_core(list, 512, false), 0);
    hid_t first = H5Fcreate("image", H5F_ACC_EXCL, H5P_DEFAULT, list);
    ssize_t size = H5Fget_file_image(first, image, sizeof image);
    assert_int_equal(H5Pset_file_image(list, image, (size_t)size), 0);
    assert_int_equal(H5Gclose(H5Gcreate2(first, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)), 0);
    hid_t second = H5Fopen("image", H5F_ACC_RDONLY, list);
    assert_int_equal(H5Lexists(second, "g", H5P_DEFAULT), 0);
    assert_int_equal(H5Fclose(first) | H5Fclose(second) | H5Pclose(list), 0);
}

static void encoded_values_are_checked(void **state)
{
    (void)state;
    assert_refused(H5Pdecode("\0\77"), "not an encoded property list");
    assert_refused(H5Pdecode("\0\5layout\0\2\41\0"), "33 exceeds 32");
    assert_true(H5Pdecode("\0\3addr_byte_num\0\3\0") < 0);
    assert_refused(H5Pdecode("\0\5align\0\1\1\0"), "no property \"align\"");
    hid_t list = H5Pdecode("\0\5layout\0\2\1\7\0\0\0\0");
    hsize_t length = 0;
    assert_int_equal(H5Pget_chunk(list, 1, &length), 1);
    assert_int_equal(length, 7);
    assert_int_equal(H5Pclose(list), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_family_name_is_text_with_one_number),
        cmocka_unit_test(a_multi_file_that_stock_could_not_read_is_refused),
        cmocka_unit_test(two_images_of_one_name_stay_apart),
        cmocka_unit_test(encoded_values_are_checked),
        cmocka_unit_test(the_environment_chooses_the_default_driver),
    };
    if (H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
