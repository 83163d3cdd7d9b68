/* Data transforms: which expressions are taken, and their results in every native type. */
#include "../../twin/datatypes.h"

enum { COUNT = 1500, WIDEST = 16, X87_BYTES = 10 };

static const char *const expressions[] = {"x",
                                          "-x",
                                          "+x",

                                          "7",
                                          "-7",
                                          "2.75",
                                          "-(2.5)",
                                          "1/2",
                                          "300*300",
                                          "x+1",
                                          "1-x",
                                          "x*3",
                                          "x/3",
                                          "100/x",
                                          "x/2*2",
                                          "x*0.5",
                                          "(5/9)*(x-32)",
                                          "(5/9.0)*(x-32)",
                                          "(9/5.0)*c + 32",
                                          "x*x",
                                          "x*x*x-x",
                                          "x+y",
                                          "(x+x)/x",
                                          "x-(x-(x-(x+1)))",
                                          "x*1e3",
                                          "x*1.5E-2",
                                          "x*1e+12",
                                          ".5*x",
                                          "5.*x",
                                          "x*-2",
                                          "2*3+x*(4-1)/2",
                                          "x+1+2",
                                          "-x*2",
                                          " x\t+ 1 ",
                                          "x*1e30",
                                          "x/0.0",
                                          "7/2*x",
                                          "-7/2+x",
                                          "x+010",
                                          "x+4000000000",
                                          "(x)*1",
                                          "e*2"};

static const char *const mistakes[] = {"",       "x+",   "*x", "(x",      "x^2", "sin(x)",
                                       "temp+1", "1e+x", "2x", "x+1.2.3", "x%2", "()"};

static hid_t transform_list(const char *expression)
{
    hid_t dxpl = MUST(H5Pcreate(H5P_DATASET_XFER));
    return H5Pset_data_transform(dxpl, expression) < 0 ? H5I_INVALID_HID : dxpl;
}

static void show(const uint8_t *values, hid_t type)
{
    size_t size = H5Tget_size(type);
    unsigned long long sum = 0;
    for (size_t i = 0; i < COUNT; i++)
        sum = fingerprint(sum, values + i * size, size == WIDEST ? X87_BYTES : size);
    printf(" %016llx", sum);
}

/* No value is zero in any type, since stock dies of an integer division by it. */
static void make_values(uint8_t *values, hid_t type)
{
    for (size_t i = 0; i < COUNT; i++) {
        long long whole = (long long)next_random() >> (i % 60 + 3) | 1;
        whole = H5Tget_class(type) == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_NONE
                    ? llabs(whole)
                    : whole;
        long double value = (long double)whole * 1.1L;
        MUST(H5Tconvert(H5T_NATIVE_LDOUBLE, type, 1, &value, NULL, H5P_DEFAULT));
        memcpy(values + i * H5Tget_size(type), &value, H5Tget_size(type));
    }
}

static void try_type(hid_t file, struct named_type type)
{
    static _Alignas(WIDEST) uint8_t values[COUNT * WIDEST], result[COUNT * WIDEST];
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){COUNT}, NULL));
    hid_t dataset =
        MUST(H5Dcreate2(file, type.name, type.id, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    make_values(values, type.id);
    for (size_t i = 0; i < LENGTH(expressions); i++) {
        hid_t dxpl = MUST(transform_list(expressions[i]));
        printf("%s, %s:", type.name, expressions[i]);
        MUST(H5Dwrite(dataset, type.id, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
        if (H5Dread(dataset, type.id, H5S_ALL, H5S_ALL, dxpl, result) >= 0)
            show(result, type.id);
        if (H5Dwrite(dataset, type.id, H5S_ALL, H5S_ALL, dxpl, values) >= 0) {
            MUST(H5Dread(dataset, type.id, H5S_ALL, H5S_ALL, H5P_DEFAULT, result));
            show(result, type.id);
        }
        putchar('\n');
        MUST(H5Pclose(dxpl));
    }
    MUST(H5Dclose(dataset));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    for (size_t i = 0; i < LENGTH(mistakes); i++)
        printf("\"%s\" is %s\n", mistakes[i],
               transform_list(mistakes[i]) < 0 ? "refused" : "taken");
    const struct named_type types[] = {
        NAMED(H5T_NATIVE_SCHAR),  NAMED(H5T_NATIVE_UCHAR),   NAMED(H5T_NATIVE_SHORT),
        NAMED(H5T_NATIVE_USHORT), NAMED(H5T_NATIVE_INT),     NAMED(H5T_NATIVE_UINT),
        NAMED(H5T_NATIVE_LONG),   NAMED(H5T_NATIVE_ULONG),   NAMED(H5T_NATIVE_FLOAT),
        NAMED(H5T_NATIVE_DOUBLE), NAMED(H5T_NATIVE_LDOUBLE), NAMED(H5T_STD_I32BE),
        NAMED(H5T_IEEE_F16LE)};
    hid_t file = MUST(H5Fcreate("transforms.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    for (size_t i = 0; i < LENGTH(types); i++)
        try_type(file, types[i]);
    MUST(H5Fclose(file));
    return 0;
}
