/* H5LTdtype_to_text: a datatype in the data description language, laid out as stock lays it out. */
#include <stdio.h>
#include <string.h>

#include "base/checked.h"
#include "highlevel/attributes.h"

enum { STEP = 3, ENUM_VALUE_COLUMN = 19 };

/* A failure to print stays set on the stream, which is tested once at the end. */
#define PRINT(...) ((void)fprintf(out, __VA_ARGS__))

static herr_t print_type(struct scope *scope, FILE *out, hid_t type, int indent);

/* "LE" or "BE" if the type is of that order and has no padding to speak of; otherwise NULL. */
static herr_t plain_order(const char **out, hid_t type)
{
    H5T_order_t order = CHECK(H5Tget_order(type));
    bool plain = CHECK(H5Tget_offset(type)) == 0 &&
                 divide_up(H5Tget_precision(type), 8) == H5Tget_size(type);
    *out = plain && order == H5T_ORDER_LE ? "LE" : plain && order == H5T_ORDER_BE ? "BE" : NULL;
    return 0;
}

static herr_t print_integer(FILE *out, hid_t type)
{
    const char *order;
    CHECK(plain_order(&order, type));
    size_t bits = H5Tget_precision(type);
    if (order && (bits == 8 || bits == 16 || bits == 32 || bits == 64))
        PRINT("H5T_STD_%c%zu%s", CHECK(H5Tget_sign(type)) == H5T_SGN_NONE ? 'U' : 'I', bits, order);
    else
        PRINT("undefined integer");
    return 0;
}

/* Known by their fields, because libhdf5.so.310 has no identifiers for most of them. */
static const struct {
    size_t exponent_bits, mantissa_bits;
    const char *name;
} floats[] = {
    {11, 52, "IEEE_F64"},     {8, 23, "IEEE_F32"},    {5, 10, "IEEE_F16"},
    {8, 7, "FLOAT_BFLOAT16"}, {4, 3, "FLOAT_F8E4M3"}, {5, 2, "FLOAT_F8E5M2"},
    {2, 3, "FLOAT_F6E2M3"},   {3, 2, "FLOAT_F6E3M2"}, {2, 1, "FLOAT_F4E2M1"},
};

static herr_t print_float(FILE *out, hid_t type)
{
    const char *order;
    size_t sign_at, exponent_at, exponent_bits, mantissa_at, mantissa_bits;
    CHECK(plain_order(&order, type));
    CHECK(
        H5Tget_fields(type, &sign_at, &exponent_at, &exponent_bits, &mantissa_at, &mantissa_bits));
    bool usual = order && mantissa_at == 0 && exponent_at == mantissa_bits &&
                 sign_at == exponent_at + exponent_bits && H5Tget_precision(type) == sign_at + 1;
    for (size_t i = 0; usual && i < COUNT_OF(floats); i++) {
        if (floats[i].exponent_bits == exponent_bits && floats[i].mantissa_bits == mantissa_bits &&
            H5Tget_ebias(type) == ((size_t)1 << (exponent_bits - 1)) - 1) {
            PRINT("H5T_%s%s", floats[i].name, sign_at < 8 ? "" : order);
            return 0;
        }
    }
    PRINT("%s",
          CHECK(H5Tequal(type, H5T_NATIVE_LDOUBLE)) ? "H5T_NATIVE_LDOUBLE" : "undefined float");
    return 0;
}

/* The rest print the lines between a type's braces. */

static herr_t print_string(FILE *out, hid_t type, int indent)
{
    if (CHECK(H5Tis_variable_str(type)))
        PRINT("%*sSTRSIZE H5T_VARIABLE;\n", indent, "");
    else
        PRINT("%*sSTRSIZE %zu;\n", indent, "", H5Tget_size(type));
    H5T_str_t pad = CHECK(H5Tget_strpad(type));
    PRINT("%*sSTRPAD H5T_STR_%s;\n", indent, "",
          pad == H5T_STR_NULLTERM  ? "NULLTERM"
          : pad == H5T_STR_NULLPAD ? "NULLPAD"
                                   : "SPACEPAD");
    PRINT("%*sCSET H5T_CSET_%s;\n", indent, "",
          CHECK(H5Tget_cset(type)) == H5T_CSET_UTF8 ? "UTF8" : "ASCII");
    PRINT("%*sCTYPE H5T_C_S1;\n", indent, "");
    return 0;
}

static herr_t print_opaque(FILE *out, hid_t type, int indent)
{
    AUTO_FREE char *tag = CHECK_POINTER(H5Tget_tag(type));
    PRINT("%*sOPQ_SIZE %zu;\n%*sOPQ_TAG \"%s\";\n", indent, "", H5Tget_size(type), indent, "", tag);
    return 0;
}

static herr_t print_enum(struct scope *scope, FILE *out, hid_t type, int indent)
{
    hid_t base = HOLD(H5Tget_super(type));
    bool is_signed = CHECK(H5Tget_sign(base)) != H5T_SGN_NONE;
    PRINT("%*s", indent, "");
    CHECK(print_integer(out, base));
    PRINT(";\n");
    AUTO_FREE long long *value = malloc(max_u64(H5Tget_size(base), sizeof *value));
    if (!value)
        return OUT_OF_MEMORY();
    unsigned count = (unsigned)CHECK(H5Tget_nmembers(type));
    DEMAND(count > 0, "the enumeration has no members");
    for (unsigned i = 0; i < count; i++) {
        AUTO_FREE char *name = CHECK_POINTER(H5Tget_member_name(type, i));
        CHECK(H5Tget_member_value(type, i, value));
        CHECK(H5Tconvert(base, is_signed ? H5T_NATIVE_LLONG : H5T_NATIVE_ULLONG, 1, value, NULL,
                         H5P_DEFAULT));
        int quoted = (int)strnlen(name, ENUM_VALUE_COLUMN - STEP - 2) + 2;
        PRINT("%*s\"%s\"%*s", indent, "", name, ENUM_VALUE_COLUMN - quoted, "");
        PRINT(is_signed ? "%lld;\n" : "%llu;\n", *value);
    }
    return 0;
}

static herr_t print_member(struct scope *scope, FILE *out, hid_t compound, unsigned index,
                           int indent)
{
    AUTO_FREE char *name = CHECK_POINTER(H5Tget_member_name(compound, index));
    hid_t type = HOLD(H5Tget_member_type(compound, index));
    PRINT("%*s", indent, "");
    CHECK(print_type(scope, out, type,
                     CHECK(H5Tget_class(type)) == H5T_COMPOUND ? indent + STEP : indent));
    PRINT(" \"%s\" : %zu;\n", name, H5Tget_member_offset(compound, index));
    return 0;
}

static herr_t print_compound(struct scope *scope, FILE *out, hid_t type, int indent)
{
    for (unsigned i = 0, count = (unsigned)CHECK(H5Tget_nmembers(type)); i < count; i++)
        CHECK(NESTED(print_member(scope, out, type, i, indent)));
    return 0;
}

/* An array, a sequence or a complex number. */
static herr_t print_container(struct scope *scope, FILE *out, hid_t type, H5T_class_t class,
                              int indent)
{
    PRINT("%*s", indent, "");
    hsize_t dims[H5S_MAX_RANK];
    int rank = class == H5T_ARRAY ? CHECK(H5Tget_array_dims2(type, dims)) : 0;
    for (int i = 0; i < rank; i++)
        PRINT("[%llu]%s", (unsigned long long)dims[i], i == rank - 1 ? " " : "");
    CHECK(print_type(scope, out, HOLD(H5Tget_super(type)), indent));
    PRINT("\n");
    return 0;
}

static herr_t print_contents(struct scope *scope, FILE *out, hid_t type, H5T_class_t class,
                             int indent)
{
    switch (class) {
    case H5T_STRING:
        return print_string(out, type, indent);
    case H5T_OPAQUE:
        return print_opaque(out, type, indent);
    case H5T_ENUM:
        return print_enum(scope, out, type, indent);
    case H5T_COMPOUND:
        return print_compound(scope, out, type, indent);
    default:
        return print_container(scope, out, type, class, indent);
    }
}

/* `indent` is that of the closing brace. */
static herr_t print_type(struct scope *scope, FILE *out, hid_t type, int indent)
{
    static const char *const keywords[H5T_NCLASSES] = {
        [H5T_STRING] = "H5T_STRING",   [H5T_OPAQUE] = "H5T_OPAQUE", [H5T_COMPOUND] = "H5T_COMPOUND",
        [H5T_ENUM] = "H5T_ENUM",       [H5T_VLEN] = "H5T_VLEN",     [H5T_ARRAY] = "H5T_ARRAY",
        [H5T_COMPLEX] = "H5T_COMPLEX",
    };
    H5T_class_t class = CHECK(H5Tget_class(type));
    if (class == H5T_INTEGER)
        return print_integer(out, type);
    if (class == H5T_FLOAT)
        return print_float(out, type);
    if (class == H5T_REFERENCE) {
        bool region = CHECK(H5Tequal(type, H5T_STD_REF_DSETREG));
        PRINT(" H5T_REFERENCE { H5T_STD_REF_%s }", region ? "DSETREG" : "OBJECT");
    } else if (keywords[class]) {
        PRINT("%s {\n", keywords[class]);
        CHECK(NESTED(print_contents(scope, out, type, class, indent + STEP)));
        PRINT("%*s}", indent, "");
    } else {
        PRINT("%s", class == H5T_TIME ? "H5T_TIME" : "undefined integer");
    }
    return 0;
}

static herr_t type_to_text(struct scope *scope, hid_t type, char *text, H5LT_lang_t language,
                           size_t *capacity)
{
    DEMAND(language == H5LT_DDL, "H5LT_DDL is the only language for datatypes");
    DEMAND(capacity, "len is NULL");
    AUTO_FREE char *printed = NULL;
    size_t length;
    FILE *out = open_memstream(&printed, &length);
    if (!out)
        return OUT_OF_MEMORY();
    herr_t result = print_type(scope, out, type, STEP);
    bool complete = !ferror(out);
    complete &= fclose(out) == 0;
    CHECK(result);
    if (!complete || copy_text(text, *capacity, printed) < 0)
        return OUT_OF_MEMORY();
    if (!text)
        *capacity = length + 1;
    return 0;
}

herr_t H5LTdtype_to_text(hid_t type, char *text, H5LT_lang_t language, size_t *capacity)
{
    return SCOPED(type_to_text(scope, type, text, language, capacity));
}
