/* What every datatype says about itself: predefined, built, changed, packed, native and decoded. */
#include "datatypes.h"

#if H5_VERS_MAJOR >= 2
#define DECODE H5Tdecode1
#else
#define DECODE H5Tdecode
#endif

static void print_and_free(char *text)
{
    printf(" \"%s\"", text ? text : "(none)");
    H5free_memory(text);
}

static void print_type(hid_t type);

static void print_part(hid_t part)
{
    if (part < 0)
        return;
    printf(" (");
    print_type(part);
    printf(")");
    MUST(H5Tclose(part));
}

static void print_members(hid_t type)
{
    for (int i = 0; i < H5Tget_nmembers(type); i++) {
        unsigned index = (unsigned)i;
        uint64_t value = 0;
        print_and_free(H5Tget_member_name(type, index));
        if (H5Tget_member_value(type, index, &value) >= 0) {
            printf("=%llx", (unsigned long long)value);
            continue;
        }
        printf("@%zu class %d", H5Tget_member_offset(type, index),
               H5Tget_member_class(type, index));
        print_part(H5Tget_member_type(type, index));
    }
}

static void print_number(hid_t type)
{
    H5T_pad_t low = H5T_PAD_ERROR;
    H5T_pad_t high = H5T_PAD_ERROR;
    size_t at[5];
    H5Tget_pad(type, &low, &high);
    printf(" bits %zu+%d pad %d,%d sign %d", H5Tget_precision(type), H5Tget_offset(type), low, high,
           H5Tget_sign(type));
    if (H5Tget_fields(type, &at[0], &at[1], &at[2], &at[3], &at[4]) >= 0)
        printf(" fields %zu,%zu,%zu,%zu,%zu bias %zu norm %d inner %d", at[0], at[1], at[2], at[3],
               at[4], H5Tget_ebias(type), H5Tget_norm(type), H5Tget_inpad(type));
}

static void print_type(hid_t type)
{
    H5T_class_t class = H5Tget_class(type);
    printf("class %d size %zu", class, H5Tget_size(type));
    /* Stock's versions differ on what a reference answers. */
    if (class == H5T_REFERENCE)
        return;
    printf(" order %d", H5Tget_order(type));
    print_number(type);
    printf(" text %d,%d,%d", H5Tget_cset(type), H5Tget_strpad(type), H5Tis_variable_str(type));
    print_and_free(H5Tget_tag(type));
    hsize_t dims[H5S_MAX_RANK];
    int rank = H5Tget_array_dims2(type, dims);
    for (int i = 0; i < rank; i++)
        printf(" [%llu]", (unsigned long long)dims[i]);
    print_members(type);
    print_part(H5Tget_super(type));
}

static void report(const char *name, hid_t type)
{
    printf("%s: ", name);
    print_type(type);
    printf("\n  holds ");
    for (int class = H5T_INTEGER; class <= H5T_ARRAY; class ++)
        printf("%d", H5Tdetect_class(type, (H5T_class_t) class));
    printf("\n  native");
    print_part(H5Tget_native_type(type, H5T_DIR_DEFAULT));

    uint8_t encoded[2048];
    size_t size = 0;
    MUST(H5Tencode(type, NULL, &size));
    MUST(size <= sizeof encoded ? H5Tencode(type, encoded, &size) : -1);
    printf("\n  encoded ");
    print_bytes(encoded, size);
    hid_t decoded = MUST(DECODE(encoded));
    printf("  decodes equal %d", H5Tequal(type, decoded));
    print_part(decoded);
    putchar('\n');
}

static void report_predefined(void)
{
    const struct named_type types[] = {NAMED(H5T_C_S1),
                                       NAMED(H5T_FORTRAN_S1),
                                       NAMED(H5T_IEEE_F32BE),
                                       NAMED(H5T_IEEE_F32LE),
                                       NAMED(H5T_IEEE_F64BE),
                                       NAMED(H5T_IEEE_F64LE),
                                       NAMED(H5T_NATIVE_B16),
                                       NAMED(H5T_NATIVE_B32),
                                       NAMED(H5T_NATIVE_B64),
                                       NAMED(H5T_NATIVE_B8),
                                       NAMED(H5T_NATIVE_DOUBLE),
                                       NAMED(H5T_NATIVE_HADDR),
                                       NAMED(H5T_NATIVE_HBOOL),
                                       NAMED(H5T_NATIVE_HERR),
                                       NAMED(H5T_NATIVE_HSIZE),
                                       NAMED(H5T_NATIVE_HSSIZE),
                                       NAMED(H5T_NATIVE_INT16),
                                       NAMED(H5T_NATIVE_INT32),
                                       NAMED(H5T_NATIVE_INT64),
                                       NAMED(H5T_NATIVE_INT8),
                                       NAMED(H5T_NATIVE_INT_FAST16),
                                       NAMED(H5T_NATIVE_INT_FAST32),
                                       NAMED(H5T_NATIVE_INT_FAST64),
                                       NAMED(H5T_NATIVE_INT_FAST8),
                                       NAMED(H5T_NATIVE_INT_LEAST16),
                                       NAMED(H5T_NATIVE_INT_LEAST32),
                                       NAMED(H5T_NATIVE_INT_LEAST64),
                                       NAMED(H5T_NATIVE_INT_LEAST8),
                                       NAMED(H5T_NATIVE_INT),
                                       NAMED(H5T_NATIVE_LDOUBLE),
                                       NAMED(H5T_NATIVE_LLONG),
                                       NAMED(H5T_NATIVE_LONG),
                                       NAMED(H5T_NATIVE_OPAQUE),
                                       NAMED(H5T_NATIVE_SCHAR),
                                       NAMED(H5T_NATIVE_SHORT),
                                       NAMED(H5T_NATIVE_UCHAR),
                                       NAMED(H5T_NATIVE_UINT16),
                                       NAMED(H5T_NATIVE_UINT32),
                                       NAMED(H5T_NATIVE_UINT64),
                                       NAMED(H5T_NATIVE_UINT8),
                                       NAMED(H5T_NATIVE_UINT_FAST16),
                                       NAMED(H5T_NATIVE_UINT_FAST32),
                                       NAMED(H5T_NATIVE_UINT_FAST64),
                                       NAMED(H5T_NATIVE_UINT_FAST8),
                                       NAMED(H5T_NATIVE_UINT_LEAST16),
                                       NAMED(H5T_NATIVE_UINT_LEAST32),
                                       NAMED(H5T_NATIVE_UINT_LEAST64),
                                       NAMED(H5T_NATIVE_UINT_LEAST8),
                                       NAMED(H5T_NATIVE_UINT),
                                       NAMED(H5T_NATIVE_ULLONG),
                                       NAMED(H5T_NATIVE_ULONG),
                                       NAMED(H5T_NATIVE_USHORT),
                                       NAMED(H5T_STD_B16BE),
                                       NAMED(H5T_STD_B16LE),
                                       NAMED(H5T_STD_B32BE),
                                       NAMED(H5T_STD_B32LE),
                                       NAMED(H5T_STD_B64BE),
                                       NAMED(H5T_STD_B64LE),
                                       NAMED(H5T_STD_B8BE),
                                       NAMED(H5T_STD_B8LE),
                                       NAMED(H5T_STD_I16BE),
                                       NAMED(H5T_STD_I16LE),
                                       NAMED(H5T_STD_I32BE),
                                       NAMED(H5T_STD_I32LE),
                                       NAMED(H5T_STD_I64BE),
                                       NAMED(H5T_STD_I64LE),
                                       NAMED(H5T_STD_I8BE),
                                       NAMED(H5T_STD_I8LE),
                                       NAMED(H5T_STD_REF_DSETREG),
                                       NAMED(H5T_STD_REF_OBJ),
                                       NAMED(H5T_STD_U16BE),
                                       NAMED(H5T_STD_U16LE),
                                       NAMED(H5T_STD_U32BE),
                                       NAMED(H5T_STD_U32LE),
                                       NAMED(H5T_STD_U64BE),
                                       NAMED(H5T_STD_U64LE),
                                       NAMED(H5T_STD_U8BE),
                                       NAMED(H5T_STD_U8LE),
                                       NAMED(H5T_UNIX_D32BE),
                                       NAMED(H5T_UNIX_D32LE),
                                       NAMED(H5T_UNIX_D64BE),
                                       NAMED(H5T_UNIX_D64LE),
                                       NAMED(H5T_VAX_F32),
                                       NAMED(H5T_VAX_F64)};
    for (size_t i = 0; i < LENGTH(types); i++) {
        report(types[i].name, types[i].id);
        printf("  change %d close %d equal ", H5Tset_order(types[i].id, H5T_ORDER_BE),
               H5Tclose(types[i].id));
        for (size_t j = 0; j < LENGTH(types); j++)
            printf("%d", H5Tequal(types[i].id, types[j].id));
        putchar('\n');
    }
}

#define TRY_SETTER(call) try_setter(#call, (copy = MUST(H5Tcopy(type)), call), &copy)

static void try_setter(const char *text, herr_t result, const hid_t *copy)
{
    printf("  %s = %d", text, result < 0 ? -1 : 0);
    print_part(*copy);
    putchar('\n');
}

static void try_setters(hid_t type)
{
    hid_t copy;
    H5T_class_t class = H5Tget_class(type);
    /* Stock's versions differ on resizing these. */
    if (class != H5T_VLEN && class != H5T_ARRAY && !H5Tis_variable_str(type)) {
        TRY_SETTER(H5Tset_size(copy, 0));
        TRY_SETTER(H5Tset_size(copy, 2));
        TRY_SETTER(H5Tset_size(copy, 100));
        TRY_SETTER(H5Tset_size(copy, H5T_VARIABLE));
    }
    if (class != H5T_COMPOUND)
        TRY_SETTER(H5Tset_order(copy, H5T_ORDER_BE));
    TRY_SETTER(H5Tset_order(copy, H5T_ORDER_MIXED));
    TRY_SETTER(H5Tset_pad(copy, H5T_PAD_ONE, H5T_PAD_BACKGROUND));
    TRY_SETTER(H5Tset_sign(copy, H5T_SGN_NONE));
    TRY_SETTER(H5Tset_fields(copy, 31, 23, 7, 0, 20));
    TRY_SETTER(H5Tset_fields(copy, 22, 23, 8, 0, 23));
    TRY_SETTER(H5Tset_fields(copy, 32, 23, 8, 0, 23));
    TRY_SETTER(H5Tset_ebias(copy, 7));
    TRY_SETTER(H5Tset_norm(copy, H5T_NORM_MSBSET));
    TRY_SETTER(H5Tset_inpad(copy, H5T_PAD_ONE));
    TRY_SETTER(H5Tset_cset(copy, H5T_CSET_UTF8));
    TRY_SETTER(H5Tset_cset(copy, H5T_CSET_RESERVED_2));
    TRY_SETTER(H5Tset_strpad(copy, H5T_STR_SPACEPAD));
    TRY_SETTER(H5Tset_tag(copy, "changed"));
    TRY_SETTER(H5Tpack(copy));
    if (class == H5T_OPAQUE || H5Tdetect_class(type, H5T_COMPOUND))
        return;
    TRY_SETTER(H5Tset_precision(copy, 0));
    TRY_SETTER(H5Tset_precision(copy, 7));
    TRY_SETTER(H5Tset_precision(copy, 48));
    TRY_SETTER(H5Tset_offset(copy, 4));
}

static void report_built(void)
{
    hid_t opaque = MUST(H5Tcreate(H5T_OPAQUE, 3));
    MUST(H5Tset_tag(opaque, "eight ch"));
    hid_t text = string_of(H5T_VARIABLE, H5T_STR_NULLPAD);
    hid_t pair = COMPOUND(16, {"b", 8, H5T_STD_I16BE}, {"a", 0, H5T_IEEE_F32LE});
    const struct named_type types[] = {
        NAMED(H5T_STD_I32LE),
        NAMED(H5T_IEEE_F32LE),
        NAMED(H5T_UNIX_D32BE),
        NAMED(H5T_STD_B16LE),
        NAMED(narrowed(H5T_STD_U32BE, 12, 19, H5T_PAD_ONE)),
        NAMED(string_of(5, H5T_STR_NULLPAD)),
        NAMED(text),
        NAMED(opaque),
        NAMED(pair),
        NAMED(enum_of(H5T_STD_I16BE, "abc", -1, 300)),
        NAMED(H5Tvlen_create(H5T_STD_I32BE)),
        NAMED(H5Tvlen_create(pair)),
        NAMED(array_of(H5T_STD_I32BE, 2, 3)),
        NAMED(array_of(pair, 1, 2)),
        {"mixed",
         COMPOUND(99, {"c", 30, H5T_STD_I8LE}, {"long", 0, H5T_NATIVE_LDOUBLE}, {"text", 16, text},
                  {"k", 31, H5T_STD_I8LE}, {"o", 40, opaque}, {"pair", 50, pair})},
    };
    for (size_t i = 0; i < LENGTH(types); i++) {
        report(types[i].name, types[i].id);
        try_setters(types[i].id);
    }
}

static void report_compound_rules(void)
{
    hid_t type = COMPOUND(16, {"a", 4, H5T_NATIVE_INT});
    hid_t earlier = MUST(H5Tcopy(type));
    hid_t outer = COMPOUND(16, {"inner", 0, type});
    OBSERVE(H5Tinsert(type, "a", 8, H5T_NATIVE_INT));
    OBSERVE(H5Tinsert(type, "b", 6, H5T_NATIVE_INT));
    OBSERVE(H5Tinsert(type, "b", 1, H5T_NATIVE_INT));
    OBSERVE(H5Tinsert(type, "b", 13, H5T_NATIVE_INT));
    OBSERVE(H5Tinsert(type, "", 0, H5T_NATIVE_INT));
    OBSERVE(H5Tinsert(type, "b", 0, type));
    OBSERVE(H5Tinsert(type, "b", 0, H5T_NATIVE_INT));
    OBSERVE(H5Tset_order(type, H5T_ORDER_BE));
    OBSERVE(H5Tget_member_index(type, "c"));
    OBSERVE(H5Tget_member_type(type, 2));
    printf("index of b %d\n", H5Tget_member_index(type, "b"));
    report("grown", type);
    report("its earlier copy", earlier);
    report("its earlier parent", outer);
    printf("equal in any order %d\n",
           H5Tequal(type, COMPOUND(16, {"b", 0, H5T_STD_I32BE}, {"a", 4, H5T_STD_I32BE})));
    printf("equal with names swapped %d\n",
           H5Tequal(type, COMPOUND(16, {"a", 0, H5T_STD_I32BE}, {"b", 4, H5T_STD_I32BE})));
    OBSERVE(H5Tlock(type));
    OBSERVE(H5Tinsert(type, "c", 8, H5T_NATIVE_INT));
    OBSERVE(H5Tclose(type));
    OBSERVE(H5Tclose(H5Tcopy(type)));
}

static void report_enum_rules(void)
{
    hid_t type = MUST(H5Tcreate(H5T_ENUM, sizeof(int)));
    int value = 0;
    char name[16] = "";
    OBSERVE(H5Tenum_insert(type, "seven", &(int){7}));
    OBSERVE(H5Tenum_insert(type, "seven", &(int){8}));
    OBSERVE(H5Tenum_insert(type, "again", &(int){7}));
    OBSERVE(H5Tenum_insert(type, "three", &(int){3}));
    OBSERVE(H5Tenum_valueof(type, "nine", &value));
    OBSERVE(H5Tenum_valueof(type, "three", &value));
    OBSERVE(H5Tenum_nameof(type, &(int){4}, name, sizeof name));
    OBSERVE(H5Tenum_nameof(type, &(int){7}, name, 5));
    OBSERVE(H5Tenum_nameof(type, &(int){7}, name, 6));
    printf("%d %s\n", value, name);
    OBSERVE(H5Tenum_create(H5T_NATIVE_FLOAT));
    OBSERVE(H5Tcreate(H5T_ENUM, 3));
    OBSERVE(H5Tcreate(H5T_COMPOUND, 0));
    OBSERVE(H5Tcreate(H5T_ARRAY, 4));
    OBSERVE(H5Tarray_create2(type, 0, (hsize_t[]){1}));
    OBSERVE(H5Tarray_create2(type, 2, (hsize_t[]){1, 0}));
    OBSERVE(H5Tget_class(H5I_INVALID_HID));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    report_predefined();
    report_built();
    report_compound_rules();
    report_enum_rules();
    return 0;
}
