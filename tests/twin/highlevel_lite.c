/* H5LT: datasets, attributes, paths and datatypes as text. */
#include <string.h>

#include "dump.h"

#define DATASET(T, suffix)                                                            \
    do {                                                                              \
        const T values[] = {1, -2, 3, 4, 5, 6};                                       \
        T back[6];                                                                    \
        double converted[6];                                                          \
        MUST(H5LTmake_dataset_##suffix(file, #suffix, 2, (hsize_t[]){2, 3}, values)); \
        MUST(H5LTread_dataset_##suffix(file, #suffix, back));                         \
        MUST(H5LTread_dataset(file, #suffix, H5T_NATIVE_DOUBLE, converted));          \
        printf("%g %g\n", (double)back[5], converted[1]);                             \
        dump_dataset(file, #suffix, 1);                                               \
    } while (0)

static void datasets(hid_t file)
{
    DATASET(char, char);
    DATASET(short, short);
    DATASET(int, int);
    DATASET(long, long);
    DATASET(float, float);
    DATASET(double, double);
    char text[16];
    MUST(H5LTmake_dataset_string(file, "text", "some words"));
    MUST(H5LTread_dataset_string(file, "text", text));
    printf("%s\n", text);
    dump_dataset(file, "text", 1);
    OBSERVE(H5LTmake_dataset(file, "unwritten", 0, NULL, H5T_STD_U16BE, NULL));
    dump_dataset(file, "unwritten", 1);
    OBSERVE(H5LTmake_dataset_int(file, "int", 0, NULL, &(int){0}));
    OBSERVE(H5LTread_dataset_string(file, "missing", text));

    int rank;
    hsize_t dims[2];
    H5T_class_t class;
    size_t size;
    MUST(H5LTget_dataset_ndims(file, "short", &rank));
    MUST(H5LTget_dataset_info(file, "short", dims, &class, &size));
    printf("%d %d %d %d %zu\n", rank, (int)dims[0], (int)dims[1], class, size);
}

#define ATTRIBUTE(T, suffix)                                                   \
    do {                                                                       \
        const T values[] = {7, 8, 9};                                          \
        T back[3];                                                             \
        MUST(H5LTset_attribute_##suffix(file, "int", #suffix, values + 1, 1)); \
        MUST(H5LTset_attribute_##suffix(file, "int", #suffix, values, 3));     \
        MUST(H5LTget_attribute_##suffix(file, "int", #suffix, back));          \
        printf("%g\n", (double)back[2]);                                       \
    } while (0)

static void attributes(hid_t file)
{
    ATTRIBUTE(char, char);
    ATTRIBUTE(unsigned char, uchar);
    ATTRIBUTE(short, short);
    ATTRIBUTE(unsigned short, ushort);
    ATTRIBUTE(int, int);
    ATTRIBUTE(unsigned, uint);
    ATTRIBUTE(long, long);
    ATTRIBUTE(unsigned long, ulong);
    ATTRIBUTE(long long, long_long);
    ATTRIBUTE(float, float);
    ATTRIBUTE(double, double);
    char text[16];
    OBSERVE(H5LTset_attribute_int(file, "int", "none", &(int){0}, 0));
    OBSERVE(H5LTset_attribute_string(file, "int", "empty", ""));
    OBSERVE(H5LTset_attribute_string(file, "int", "uint", "now a string"));
    OBSERVE(H5LTset_attribute_string(file, "/", "title", "root"));
    OBSERVE(H5LTset_attribute_string(file, "missing", "title", "root"));
    OBSERVE(H5LTget_attribute_string(file, "int", "missing", text));
    MUST(H5LTget_attribute_string(file, "int", "uint", text));
    printf("%s\n", text);
    dump_dataset(file, "int", 1);
    OBSERVE(H5LTfind_attribute(file, "title"));
    OBSERVE(H5LTfind_attribute(file, "titl"));

    int rank;
    hsize_t length;
    H5T_class_t class;
    size_t size;
    float converted[3];
    MUST(H5LTget_attribute_ndims(file, "int", "double", &rank));
    MUST(H5LTget_attribute_info(file, "int", "double", &length, &class, &size));
    MUST(H5LTget_attribute(file, "int", "short", H5T_NATIVE_FLOAT, converted));
    printf("%d %d %d %zu %g\n", rank, (int)length, class, size, converted[1]);
}

static void paths(hid_t file)
{
    MUST(H5Gclose(MUST(H5Gcreate2(file, "group", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))));
    MUST(H5Lcreate_soft("/group", file, "group/self", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Lcreate_soft("/nowhere", file, "dangling", H5P_DEFAULT, H5P_DEFAULT));
    const char *const names[] = {
        "/",           ".",        "int", "/int",    "./group",         "group/",
        "group//self", "dangling", "no",  "no/more", "group/self/self", "group/self/no"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        printf("%s: %d %d\n", names[i], H5LTpath_valid(file, names[i], 0),
               H5LTpath_valid(file, names[i], 1));
    OBSERVE(H5LTfind_dataset(file, "double"));
    OBSERVE(H5LTfind_dataset(file, "/double"));
    OBSERVE(H5LTfind_dataset(file, "absent"));
    OBSERVE(H5LTfind_dataset(H5I_INVALID_HID, "double"));
}

static void type_text(void)
{
    hid_t string = MUST(H5Tcopy(H5T_C_S1)), colour = MUST(H5Tenum_create(H5T_NATIVE_INT));
    MUST(H5Tset_size(string, H5T_VARIABLE) | H5Tset_cset(string, H5T_CSET_UTF8));
    MUST(H5Tenum_insert(colour, "red", &(int){-2}));
    MUST(H5Tenum_insert(colour, "a_rather_long_colour_name", &(int){5}));
    hid_t opaque = MUST(H5Tcreate(H5T_OPAQUE, 7));
    MUST(H5Tset_tag(opaque, "tag"));
    hid_t array = MUST(H5Tarray_create2(H5T_IEEE_F32BE, 2, (hsize_t[]){2, 3}));
    hid_t sequence = MUST(H5Tvlen_create(array));
    hid_t inner = MUST(H5Tcreate(H5T_COMPOUND, 64)), outer = MUST(H5Tcreate(H5T_COMPOUND, 128));
    MUST(H5Tinsert(inner, "string", 0, string));
    MUST(H5Tinsert(inner, "colour", 8, colour));
    MUST(H5Tinsert(outer, "inner", 0, inner));
    MUST(H5Tinsert(outer, "sequence", 64, sequence));
    MUST(H5Tinsert(outer, "opaque", 80, opaque));
    MUST(H5Tinsert(outer, "wide", 96, H5T_NATIVE_LDOUBLE));

    char text[2048];
    size_t length = 0;
    MUST(H5LTdtype_to_text(outer, NULL, H5LT_DDL, &length));
    MUST(H5LTdtype_to_text(outer, text, H5LT_DDL, &length));
    printf("%zu %zu %s\n", length, strlen(text), text);
    MUST(H5LTdtype_to_text(H5T_STD_I8LE, text, H5LT_DDL, &(size_t){5}));
    printf("%s\n", text);
    OBSERVE(H5LTdtype_to_text(outer, text, H5LT_C, &length));
    MUST(H5Tclose(string) | H5Tclose(colour) | H5Tclose(opaque) | H5Tclose(array) |
         H5Tclose(sequence) | H5Tclose(inner) | H5Tclose(outer));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    type_text();
    hid_t file = MUST(H5Fcreate("lite.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    datasets(file);
    attributes(file);
    paths(file);
    OBSERVE(H5Fget_obj_count(file, H5F_OBJ_ALL));
    return H5Fclose(file) < 0;
}
