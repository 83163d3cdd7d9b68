/* H5LTtext_to_dtype. */
#include "dump.h"

#define STRING(size, pad, charset, language)                                                   \
    "H5T_STRING { STRSIZE " size "; STRPAD H5T_STR_" pad "; CSET H5T_CSET_" charset "; CTYPE " \
    "H5T_" language "_S1; }"

static const char *const texts[] = {
    "H5T_STD_I8BE",
    "  H5T_STD_U64LE\n",
    "H5T_NATIVE_CHAR",
    "H5T_NATIVE_ULLONG",
    "H5T_IEEE_F32BE",
    "H5T_NATIVE_DOUBLE",
    STRING("13", "NULLPAD", "ASCII", "C"),
    STRING("H5T_VARIABLE", "NULLTERM", "UTF8", "C"),
    STRING("4", "SPACEPAD", "ASCII", "FORTRAN"),
    "H5T_OPAQUE { OPQ_SIZE 19; OPQ_TAG \"a tag; with {marks}\"; }",
    "H5T_ENUM { H5T_STD_I16BE; \"RED\" 5; \"two words\" 300; }",
    "H5T_ENUM{H5T_NATIVE_UINT;\"A\"0;\"B\"1;}",
    "H5T_VLEN { H5T_VLEN { H5T_STD_I32BE } }",
    "H5T_ARRAY { [5][7] [2] H5T_ARRAY { [3] H5T_IEEE_F64LE } }",
    "H5T_COMPOUND { H5T_STD_I16BE \"a\"; H5T_IEEE_F64LE \"b\"; H5T_STD_U8LE \"c\"; }",
    "H5T_COMPOUND { H5T_STD_I16BE \"a\" : 2; H5T_STD_U8LE \"b\" : 6; H5T_STD_U8LE \"c\"; }",
    "H5T_COMPOUND { H5T_STD_I16BE \"a\" : 0; H5T_STD_U8LE \"b\" : 0; }",
    "H5T_COMPOUND { H5T_COMPOUND { H5T_ARRAY { [2] H5T_STD_I32LE } \"v\"; } \"inner\" : 4;"
    "               H5T_VLEN { H5T_STD_U8LE } \"tail\" : 16; }",
};

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    hid_t space = MUST(H5Screate(H5S_SCALAR));
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        hid_t type = MUST(H5LTtext_to_dtype(texts[i], H5LT_DDL));
        dump_shape(type, space);
        OBSERVE(H5Iget_ref(type));
        MUST(H5Tclose(type));
    }
    OBSERVE(H5LTtext_to_dtype("H5T_STD_I8BE", H5LT_C));
    return MUST(H5Sclose(space)) != 0;
}
