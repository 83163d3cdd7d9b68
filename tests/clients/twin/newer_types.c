/* The datatypes that came after HDF5 1.10: their properties, and what they convert to. */
#include "../../twin/datatypes.h"

static void describe(const char *name, hid_t type)
{
    uint8_t encoded[256];
    size_t size = sizeof encoded;
    hid_t native = H5Tget_native_type(type, H5T_DIR_DEFAULT);
    printf("%s: class %d, size %zu, order %d, precision %zu, offset %d, native size %zu\n", name,
           H5Tget_class(type), H5Tget_size(type), H5Tget_order(type), H5Tget_precision(type),
           H5Tget_offset(type), H5Tget_size(native));
    printf("  floats %d, compiled %d, encoded ", H5Tdetect_class(type, H5T_FLOAT),
           H5Tcompiler_conv(type, H5T_NATIVE_DOUBLE));
    MUST(H5Tencode(type, encoded, &size));
    size = 0;
    MUST(H5Tencode(type, NULL, &size));
    print_bytes(encoded, size);
}

#define DESCRIBE(type) describe(#type, type)

#if H5_VERS_MAJOR >= 2
static void convert_both_ways(const char *name, hid_t other)
{
    float values[8] = {1, 2, 3, 4}, background[8] = {0};
    hid_t number = H5T_NATIVE_FLOAT_COMPLEX;
    herr_t there = H5Tconvert(number, other, 2, values, background, H5P_DEFAULT);
    herr_t back = H5Tconvert(other, number, 2, values, background, H5P_DEFAULT);
    printf("%s: %d %d, %g %g %g %g\n", name, there, back, values[0], values[1], values[2],
           values[3]);
}

static void complex_numbers(void)
{
    static const char *const names[][2] = {
        {"r", "i"},     {"re", "im"},     {"real", "imag"}, {"real", "imaginary"},
        {"R", "I"},     {"Real", "Imag"}, {"rea", "ima"},   {"r", "imagi"},
        {"reals", "i"}, {"i", "r"},       {"x", "y"}};
    hid_t part = H5T_NATIVE_FLOAT;
    for (size_t i = 0; i < LENGTH(names); i++)
        convert_both_ways(names[i][0], COMPOUND(8, {names[i][0], 0, part}, {names[i][1], 4, part}));
    convert_both_ways("padded", COMPOUND(12, {"r", 0, part}, {"i", 4, part}));
    convert_both_ways("wider", COMPOUND(16, {"r", 0, H5T_IEEE_F64LE}, {"i", 8, H5T_IEEE_F64LE}));
    convert_both_ways("pair", MUST(H5Tarray_create2(part, 1, (hsize_t[]){2})));
    convert_both_ways("column", array_of(part, 2, 1));
    convert_both_ways("integers", array_of(H5T_NATIVE_INT, 2, 1));
    convert_both_ways("enumeration", enum_of(H5T_NATIVE_INT, "ab", 1, 2));
    OBSERVE(H5Tcomplex_create(H5T_NATIVE_INT));
    OBSERVE(H5Tequal(H5Tcomplex_create(H5T_IEEE_F32LE), H5T_COMPLEX_IEEE_F32LE));
    OBSERVE(H5Tcreate(H5T_COMPLEX, 8));
    hid_t copy = MUST(H5Tcopy(H5T_COMPLEX_IEEE_F32LE));
    OBSERVE(H5Tset_order(copy, H5T_ORDER_BE));
    OBSERVE(H5Tequal(copy, H5T_COMPLEX_IEEE_F32BE));
    OBSERVE(H5Tget_ebias(copy));
    OBSERVE(H5Tset_size(copy, 16));
    OBSERVE(H5Tget_size(copy));
    DESCRIBE(H5T_COMPLEX_IEEE_F16BE);
    DESCRIBE(H5T_COMPLEX_IEEE_F64LE);
    DESCRIBE(H5T_NATIVE_LDOUBLE_COMPLEX);
    DESCRIBE(H5T_FLOAT_BFLOAT16BE);
    DESCRIBE(H5T_FLOAT_F8E4M3);
    DESCRIBE(H5T_FLOAT_F6E3M2);
    DESCRIBE(H5T_FLOAT_F4E2M1);
}
#endif

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    DESCRIBE(H5T_IEEE_F16LE);
    DESCRIBE(H5T_IEEE_F16BE);
    DESCRIBE(H5T_STD_REF);
    DESCRIBE(H5T_STD_REF_OBJ);
    DESCRIBE(H5T_STD_REF_DSETREG);
    OBSERVE(H5Tequal(H5Tget_native_type(H5T_STD_REF, H5T_DIR_DEFAULT), H5T_STD_REF));
#if H5_VERS_MAJOR >= 2
    complex_numbers();
#endif
    return 0;
}
