/* Where the high-level calls refuse what stock accepts, or keep what stock loses. */
#include <hdf5_hl.h>
#include <stdlib.h>

#include "refusal.h"

static void bad_datatype_text_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "a datatype at offset 0"},
        {"H5T_STD_I8BEX", "a datatype"},
        {"H5T_STD_I8BE H5T_STD_I8BE", "the end at offset 13"},
        {"H5T_VLEN { H5T_STD_I32BE", "'}'"},
        {"H5T_ARRAY { [-2] H5T_STD_I32BE }", "a number"},
        {"H5T_ARRAY { [99999999999999999999] H5T_STD_I32BE }", "a number"},
        {"H5T_COMPOUND { H5T_STD_I16BE \"open; }", "double quotes"},
        {"H5T_COMPOUND {", "a datatype"},
        {"H5T_ENUM { H5T_STD_U8LE; \"big\" 256; }", "does not fit"},
        {"H5T_STRING { STRSIZE 1; STRPAD NONE; }", "string's setting"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(H5LTtext_to_dtype(cases[i][0], H5LT_DDL), cases[i][1]);
    char deep[2000] = "";
    for (char *end = deep; end < deep + 1000;)
        end = stpcpy(end, "H5T_VLEN {");
    assert_refused(H5LTtext_to_dtype(deep, H5LT_DDL), "64 deep");
}

static void datatypes_survive_a_trip_through_text(void **state)
{
    (void)state;
    hid_t record = H5Tcreate(H5T_COMPOUND, 32), signs = H5Tenum_create(H5T_NATIVE_SCHAR);
    assert_int_equal(H5Tenum_insert(signs, "minus", &(signed char){-1}), 0);
    assert_int_equal(H5Tinsert(record, "late", 16, H5T_COMPLEX_IEEE_F64BE), 0);
    assert_int_equal(H5Tinsert(record, "early", 0, H5T_FLOAT_BFLOAT16LE), 0);
    assert_int_equal(H5Tinsert(record, "sign", 5, signs), 0);
    char text[1000];
    assert_int_equal(H5LTdtype_to_text(record, text, H5LT_DDL, &(size_t){sizeof text}), 0);
    hid_t parsed = H5LTtext_to_dtype(text, H5LT_DDL);
    assert_int_equal(H5Tequal(parsed, record), 1);
    assert_int_equal(H5Tclose(parsed) | H5Tclose(record) | H5Tclose(signs), 0);
}

static void unlinking_a_palette_keeps_the_others(void **state)
{
    (void)state;
    unsigned char colours[3];
    hid_t file = H5Fcreate("palettes.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    assert_int_equal(H5IMmake_image_8bit(file, "image", 1, 1, (const unsigned char *)"i"), 0);
    for (const char *name = "aaa\0bbb\0"; *name; name += 4) {
        assert_int_equal(H5IMmake_palette(file, name, (hsize_t[]){1, 3}, (const uint8_t *)name), 0);
        assert_int_equal(H5IMlink_palette(file, "image", name), 0);
    }
    assert_int_equal(H5IMunlink_palette(file, "image", "aaa"), 0);
    assert_int_equal(H5IMget_palette(file, "image", 0, colours), 0);
    assert_memory_equal(colours, "bbb", 3);
    assert_refused(H5IMget_palette(file, "image", 1, colours), "none at index 1");
    assert_refused(H5PTopen(file, "image"), "one dimension");
    assert_int_equal(H5Fclose(file), 0);
}

static void two_identifiers_append_to_one_packet_table(void **state)
{
    (void)state;
    for (int run = 0; run < 2; run++) {
        hid_t file = H5Fcreate("packets.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        hid_t first = H5PTcreate(file, "table", H5T_NATIVE_INT, 4, H5P_DEFAULT);
        hid_t second = H5PTopen(file, "table");
        int back[2];
        assert_int_equal(H5PTappend(first, 1, &(int){7}), 0);
        assert_int_equal(H5PTappend(second, 1, &(int){8}), 0);
        assert_int_equal(H5PTget_next(first, 2, back), 0);
        assert_memory_equal(back, ((int[]){7, 8}), sizeof back);
        assert_int_equal(H5close(), 0); /* With the tables open; the next run starts afresh. */
        assert_int_equal(H5Eset_auto2(H5E_DEFAULT, NULL, NULL), 0);
    }
}

static herr_t note_length(hid_t dataset, hsize_t *dims, void *lengths)
{
    (void)dataset;
    *(hsize_t *)lengths = *(hsize_t *)lengths * 100 + dims[0];
    return 0;
}

static void appending_calls_back_at_each_boundary(void **state)
{
    (void)state;
    hsize_t lengths = 0;
    hid_t file = H5Fcreate("append.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, &(hsize_t){0}, &(hsize_t){H5S_UNLIMITED});
    hid_t dcpl = H5Pcreate(H5P_DATASET_CREATE), dapl = H5Pcreate(H5P_DATASET_ACCESS);
    assert_int_equal(H5Pset_chunk(dcpl, 1, &(hsize_t){4}), 0);
    assert_int_equal(H5Pset_append_flush(dapl, 1, &(hsize_t){5}, note_length, &lengths), 0);
    hid_t dataset = H5Dcreate2(file, "log", H5T_NATIVE_INT, space, H5P_DEFAULT, dcpl, dapl);
    for (int i = 0; i < 6; i++)
        assert_int_equal(H5DOappend(dataset, H5P_DEFAULT, 0, 2, H5T_NATIVE_INT, (int[]){i, i}), 0);
    assert_int_equal(lengths, 610);
    assert_int_equal(H5Dclose(dataset) | H5Pclose(dapl) | H5Pclose(dcpl) | H5Sclose(space), 0);
    assert_int_equal(H5Fclose(file), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_datatype_text_is_refused),
        cmocka_unit_test(datatypes_survive_a_trip_through_text),
        cmocka_unit_test(unlinking_a_palette_keeps_the_others),
        cmocka_unit_test(two_identifiers_append_to_one_packet_table),
        cmocka_unit_test(appending_calls_back_at_each_boundary),
    };
    return H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
