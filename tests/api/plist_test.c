/* Where property lists differ from stock's, or stock 1.10 cannot serve as the oracle. */
#include "refusal.h"

static void absent_features_are_refused_by_name(void **state)
{
    (void)state;
    hid_t list = H5Pcreate(H5P_FILE_CREATE);
    assert_refused(H5Pset_sizes(list, 4, 16), "16-byte");
    assert_int_equal(H5Pset_shared_mesg_nindexes(list, 0), 0);
    assert_int_equal(H5Pequal(list, H5P_FILE_CREATE_DEFAULT), 1);
    assert_int_equal(H5Pclose(list), 0);

    list = H5Pcreate(H5P_DATASET_CREATE);
    assert_refused(H5Pmodify_filter(list, H5Z_FILTER_DEFLATE, 0, 0, NULL), "not in the pipeline");
    assert_refused(H5Pset_sieve_buf_size(list, 1), "file access");
    assert_int_equal(H5Pequal(list, H5P_DATASET_CREATE_DEFAULT), 1);
    assert_int_equal(H5Pclose(list), 0);

    list = H5Pcreate(H5P_FILE_ACCESS);
    assert_refused(H5Pset_driver_by_name(list, "hdfs", NULL), "\"hdfs\"");
    assert_refused(H5Pset_driver(list, H5FD_ONION, NULL), "onion");
    assert_int_equal(H5Pequal(list, H5P_FILE_ACCESS_DEFAULT), 1);
    assert_int_equal(H5Pset_driver_by_value(list, H5_VFD_CORE, NULL), 0);
    assert_int_equal(H5Pget_driver(list), H5FD_CORE);
    assert_int_equal(H5Pclose(list), 0);
}

static void default_lists_stay_as_they_are(void **state)
{
    (void)state;
    assert_refused(H5Pset_alignment(H5P_DEFAULT, 1, 8), "default");
    assert_refused(H5Pset_alignment(H5P_FILE_ACCESS_DEFAULT, 1, 8), "default");
    assert_int_equal(H5Pclose(H5P_FILE_ACCESS_DEFAULT), 0);
    assert_int_equal(H5Pclose_class(H5P_FILE_ACCESS), 0);
    hid_t copy = H5Pcopy(H5P_FILE_ACCESS_DEFAULT);
    assert_int_equal(H5Pset_alignment(copy, 1, 8), 0);
    assert_int_equal(H5Pclose(copy), 0);
}

static void defaults_are_those_of_version_2_after_a_restart(void **state)
{
    (void)state;
    assert_true(H5Pcreate(H5P_DATASET_ACCESS) >= 0);
    assert_int_equal(H5close(), 0);
    H5F_libver_t low, high;
    size_t slots, bytes;
    assert_int_equal(H5Pget_libver_bounds(H5P_FILE_ACCESS_DEFAULT, &low, &high), 0);
    assert_int_equal(H5Pget_chunk_cache(H5P_DATASET_ACCESS_DEFAULT, &slots, &bytes, NULL), 0);
    assert_int_equal(low, H5F_LIBVER_V18);
    assert_int_equal(high, H5F_LIBVER_V200);
    assert_int_equal(slots, 8191);
    assert_int_equal(bytes, 8 << 20);
}

static void variable_length_fill_values_compare_by_content(void **state)
{
    (void)state;
    hid_t string = H5Tcopy(H5T_C_S1), list = H5Pcreate(H5P_DATASET_CREATE);
    assert_int_equal(H5Tset_size(string, H5T_VARIABLE), 0);
    assert_int_equal(H5Pset_fill_value(list, string, &(const char *){"first"}), 0);
    hid_t copy = H5Pcopy(list);
    assert_int_equal(H5Pequal(list, copy), 1);
    assert_int_equal(H5Pset_fill_value(list, string, &(const char *){"other"}), 0);
    assert_int_equal(H5Pequal(list, copy), 0);
    assert_int_equal(H5Pclose(list) | H5Pclose(copy) | H5Tclose(string), 0);
}

static int live_values;

static herr_t make_value(const char *name, size_t size, void *value)
{
    (void)size, (void)value;
    return strcmp(name, "b fails") == 0 ? -1 : (live_values++, 0);
}

static herr_t close_value(const char *name, size_t size, void *value)
{
    (void)name, (void)size, (void)value;
    live_values--;
    return 0;
}

static void a_failing_callback_leaves_no_value_behind(void **state)
{
    (void)state;
    hid_t class = H5Pcreate_class(H5P_ROOT, "mine", NULL, NULL, NULL, NULL, NULL, NULL);
    const char *names[] = {"a works", "b fails", "c works"};
    for (int i = 0; i < 3; i++)
        assert_int_equal(H5Pregister2(class, names[i], sizeof i, &i, make_value, NULL, NULL, NULL,
                                      NULL, NULL, close_value),
                         0);
    assert_refused(H5Pcreate(class), "b fails");
    assert_int_equal(live_values, 0);
    assert_int_equal(H5Pclose_class(class), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absent_features_are_refused_by_name),
        cmocka_unit_test(default_lists_stay_as_they_are),
        cmocka_unit_test(variable_length_fill_values_compare_by_content),
        cmocka_unit_test(a_failing_callback_leaves_no_value_behind),
        cmocka_unit_test(defaults_are_those_of_version_2_after_a_restart),
    };
    return H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
