/* Copies, links and objects where stock is no oracle: it fails, crashes or leaves stray addresses.
 */
#include <hdf5_hl.h>
#include <stdbool.h>

#include "refusal.h"

#define DEFAULTS H5P_DEFAULT, H5P_DEFAULT

static hid_t ok(hid_t result)
{
    assert_true(result >= 0);
    return result;
}

static hid_t create_file(const char *name)
{
    return ok(H5Fcreate(name, H5F_ACC_TRUNC, DEFAULTS));
}

static void make_group(hid_t from, const char *name)
{
    ok(H5Gclose(ok(H5Gcreate2(from, name, H5P_DEFAULT, DEFAULTS))));
}

static void copy_with(unsigned flags, hid_t from, const char *name, hid_t to, const char *new_name)
{
    hid_t list = ok(H5Pcreate(H5P_OBJECT_COPY));
    ok(H5Pset_copy_object(list, flags));
    ok(H5Ocopy(from, name, to, new_name, list, H5P_DEFAULT));
    ok(H5Pclose(list));
}

/* Closes the object. */
static void assert_named(hid_t object, const char *expected)
{
    char name[64];
    ok(H5Iget_name(object, name, sizeof name));
    ok(H5Oclose(object));
    assert_string_equal(name, expected);
}

static void a_group_is_copied_into_itself_once(void **state)
{
    (void)state;
    hid_t file = create_file("itself.h5");
    make_group(file, "g");
    make_group(file, "g/h");
    copy_with(0, file, "g", file, "g/h/copy");
    ok(H5Fflush(file, H5F_SCOPE_LOCAL));
    assert_int_equal(H5Lexists(file, "g/h/copy/h", H5P_DEFAULT), 1);
    assert_int_equal(H5Lexists(file, "g/h/copy/h/copy", H5P_DEFAULT), 0);
    ok(H5Fclose(file));
}

static void a_deep_tree_is_copied(void **state)
{
    (void)state;
    enum { DEPTH = 3000 };
    static char path[2 * DEPTH + 1];
    for (int i = 0; i < DEPTH; i++)
        memcpy(path + 2 * i, "/g", 2);
    hid_t source = create_file("deep.h5"), target = create_file("copy.h5");
    hid_t list = ok(H5Pcreate(H5P_LINK_CREATE));
    ok(H5Pset_create_intermediate_group(list, 1));
    ok(H5Gclose(ok(H5Gcreate2(source, path, list, DEFAULTS))));
    copy_with(0, source, "g", target, "g");
    ok(H5Fflush(target, H5F_SCOPE_LOCAL));
    assert_int_equal(H5Oexists_by_name(target, path, H5P_DEFAULT), 1);
    ok(H5Pclose(list) | H5Fclose(source) | H5Fclose(target));
}

static herr_t note_scale(hid_t dataset, unsigned dimension, hid_t scale, void *out)
{
    (void)dataset;
    (void)dimension;
    *(hid_t *)out = scale;
    return H5Iinc_ref(scale);
}

/* Their references lie within sequences and compounds. */
static void dimension_scales_follow_their_datasets(void **state)
{
    (void)state;
    hid_t source = create_file("scales.h5"), target = create_file("copy.h5"), found = -1;
    make_group(source, "g");
    ok(H5LTmake_dataset_int(source, "g/data", 1, (hsize_t[]){1}, (int[]){1}));
    ok(H5LTmake_dataset_int(source, "g/scale", 1, (hsize_t[]){1}, (int[]){2}));
    hid_t data = ok(H5Oopen(source, "g/data", 0)), scale = ok(H5Oopen(source, "g/scale", 0));
    ok(H5DSattach_scale(data, scale, 0));
    ok(H5Oclose(data) | H5Oclose(scale));
    copy_with(H5O_COPY_EXPAND_REFERENCE_FLAG, source, "g", target, "expanded");
    copy_with(0, source, "g", target, "plain");
    ok(H5Fflush(target, H5F_SCOPE_LOCAL));

    data = ok(H5Oopen(target, "expanded/data", H5P_DEFAULT));
    ok(H5DSiterate_scales(data, 0, NULL, note_scale, &found));
    assert_int_equal(H5DSis_attached(data, found, 0), 1);
    assert_named(found, "/expanded/scale");
    hid_t list = ok(H5Aopen_by_name(target, "plain/data", "DIMENSION_LIST", DEFAULTS));
    hid_t type = ok(H5Aget_type(list));
    hvl_t scales;
    ok(H5Aread(list, type, &scales));
    assert_true(scales.len == 1 && *(hobj_ref_t *)scales.p == 0);
    ok(H5free_memory(scales.p));
    ok(H5Tclose(type) | H5Aclose(list) | H5Oclose(data));
    ok(H5Fclose(source) | H5Fclose(target));
}

static void references_keep_their_objects_within_a_file(void **state)
{
    (void)state;
    hid_t source = create_file("references.h5"), target = create_file("copy.h5");
    H5R_ref_t reference;
    make_group(source, "g");
    make_group(source, "g/referent");
    ok(H5Rcreate_object(source, "g/referent", H5P_DEFAULT, &reference));
    ok(H5LTmake_dataset(source, "g/d", 1, (hsize_t[]){1}, H5T_STD_REF, &reference));
    ok(H5Rdestroy(&reference));
    copy_with(0, source, "g", source, "same");
    copy_with(H5O_COPY_EXPAND_REFERENCE_FLAG, source, "g", target, "other");
    ok(H5Fflush(source, H5F_SCOPE_LOCAL));
    ok(H5Fflush(target, H5F_SCOPE_LOCAL));
    ok(H5LTread_dataset(source, "same/d", H5T_STD_REF, &reference));
    assert_named(ok(H5Ropen_object(&reference, DEFAULTS)), "/g/referent");
    ok(H5Rdestroy(&reference));
    ok(H5LTread_dataset(target, "other/d", H5T_STD_REF, &reference));
    assert_named(ok(H5Ropen_object(&reference, DEFAULTS)), "/other/referent");
    ok(H5Rdestroy(&reference));
    ok(H5Fclose(source) | H5Fclose(target));
}

static void a_failed_copy_leaves_nothing(void **state)
{
    (void)state;
    hid_t source = create_file("failing.h5"), target = create_file("copy.h5");
    hid_t list = ok(H5Pcreate(H5P_OBJECT_COPY));
    hobj_ref_t reference;
    make_group(source, "g");
    make_group(source, "deleted");
    ok(H5Rcreate(&reference, source, "deleted", H5R_OBJECT1, -1));
    ok(H5LTmake_dataset(source, "g/d", 1, (hsize_t[]){1}, H5T_STD_REF_OBJ, &reference));
    ok(H5Ldelete(source, "deleted", H5P_DEFAULT));
    ok(H5Pset_copy_object(list, H5O_COPY_EXPAND_REFERENCE_FLAG));
    assert_refused(H5Ocopy(source, "g", target, "g", list, H5P_DEFAULT), "has been deleted");
    H5G_info_t root;
    ok(H5Fflush(target, H5F_SCOPE_LOCAL));
    ok(H5Gget_info(target, &root));
    assert_int_equal(root.nlinks, 0);
    ok(H5Pclose(list) | H5Fclose(source) | H5Fclose(target));
}

static hid_t follow_own_name(const char *name, hid_t group, const void *value, size_t size,
                             hid_t access, hid_t transfer)
{
    (void)value;
    (void)size;
    (void)transfer;
    return H5Oopen(group, name, access);
}

static void a_loop_of_user_defined_links_ends(void **state)
{
    (void)state;
    hid_t file = create_file("loop.h5");
    H5L_class_t class = {.version = 1, .id = H5L_TYPE_MAX, .trav_func = follow_own_name};
    ok(H5Lregister(&class));
    ok(H5Lcreate_ud(file, "loop", class.id, NULL, 0, DEFAULTS));
    assert_true(H5Oopen(file, "loop", H5P_DEFAULT) < 0);
    assert_int_equal(H5Fget_obj_count(file, H5F_OBJ_ALL), 1);
    ok(H5Lunregister(class.id));
    ok(H5Fclose(file));
}

static void indexes_are_measured_but_not_converted(void **state)
{
    (void)state;
    hid_t access = ok(H5Pcreate(H5P_FILE_ACCESS)), list = ok(H5Pcreate(H5P_DATASET_CREATE));
    hid_t space = ok(H5Screate_simple(1, (hsize_t[]){2}, NULL));
    ok(H5Pset_chunk(list, 1, (hsize_t[]){1}));
    for (H5F_libver_t low = H5F_LIBVER_V18; low <= H5F_LIBVER_V110; low++) {
        ok(H5Pset_libver_bounds(access, low, H5F_LIBVER_LATEST));
        hid_t file = ok(H5Fcreate("index.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
        hid_t dataset = ok(H5Dcreate2(file, "d", H5T_NATIVE_INT, space, H5P_DEFAULT, list, 0));
        H5O_native_info_t info;
        ok(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, (int[]){1, 2}));
        ok(H5Dflush(dataset));
        ok(H5Oget_native_info(dataset, &info, H5O_NATIVE_INFO_ALL));
        assert_true(info.meta_size.obj.index_size > 0 && info.meta_size.attr.heap_size == 0);
        if (low == H5F_LIBVER_V18)
            ok(H5Dformat_convert(dataset));
        else
            assert_refused(H5Dformat_convert(dataset), "not supported");
        ok(H5Dclose(dataset) | H5Fclose(file));
    }
    ok(H5Sclose(space) | H5Pclose(list) | H5Pclose(access));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_is_copied_into_itself_once),
        cmocka_unit_test(a_deep_tree_is_copied),
        cmocka_unit_test(dimension_scales_follow_their_datasets),
        cmocka_unit_test(references_keep_their_objects_within_a_file),
        cmocka_unit_test(a_failed_copy_leaves_nothing),
        cmocka_unit_test(a_loop_of_user_defined_links_ends),
        cmocka_unit_test(indexes_are_measured_but_not_converted),
    };
    return H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
