/* H5LTtext_to_dtype: a datatype from the data description language. */
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/checked.h"
#include "highlevel/scope.h"

enum { MAX_DEPTH = 64 };

/* Each stands for the type H5T_<name>. libhdf5.so.310 lacks the newer ones. */
#define BOTH_ORDERS(X, name) X(name##LE) X(name##BE)
/* clang-format off */
#define OLDER_TYPES(X)                                                                           \
    BOTH_ORDERS(X, STD_I8) BOTH_ORDERS(X, STD_I16) BOTH_ORDERS(X, STD_I32)                       \
    BOTH_ORDERS(X, STD_I64) BOTH_ORDERS(X, STD_U8) BOTH_ORDERS(X, STD_U16)                       \
    BOTH_ORDERS(X, STD_U32) BOTH_ORDERS(X, STD_U64)                                              \
    BOTH_ORDERS(X, IEEE_F16) BOTH_ORDERS(X, IEEE_F32) BOTH_ORDERS(X, IEEE_F64)                   \
    X(NATIVE_SCHAR) X(NATIVE_UCHAR) X(NATIVE_SHORT) X(NATIVE_USHORT) X(NATIVE_INT)               \
    X(NATIVE_UINT) X(NATIVE_LONG) X(NATIVE_ULONG) X(NATIVE_LLONG) X(NATIVE_ULLONG)               \
    X(NATIVE_FLOAT16) X(NATIVE_FLOAT) X(NATIVE_DOUBLE) X(NATIVE_LDOUBLE)
#define NEWER_TYPES(X)                                                                           \
    BOTH_ORDERS(X, FLOAT_BFLOAT16) X(FLOAT_F8E4M3) X(FLOAT_F8E5M2) X(FLOAT_F6E2M3)               \
    X(FLOAT_F6E3M2) X(FLOAT_F4E2M1) BOTH_ORDERS(X, COMPLEX_IEEE_F16)                             \
    BOTH_ORDERS(X, COMPLEX_IEEE_F32) BOTH_ORDERS(X, COMPLEX_IEEE_F64)                            \
    X(NATIVE_FLOAT_COMPLEX) X(NATIVE_DOUBLE_COMPLEX) X(NATIVE_LDOUBLE_COMPLEX)
/* clang-format on */

#define AS_WEAK(name) extern hid_t H5T_##name##_g __attribute__((weak));
NEWER_TYPES(AS_WEAK)
#pragma weak H5Tcomplex_create

#define AS_ENTRY(name) {"H5T_" #name, &H5T_##name##_g},
static const struct {
    const char *name;
    const hid_t *id;
} predefined[] = {OLDER_TYPES(AS_ENTRY) NEWER_TYPES(AS_ENTRY)};

struct parser {
    const char *start, *next;
    unsigned depth;
};

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *skip_spaces(struct parser *p)
{
    return p->next += strspn(p->next, " \t\r\n");
}

/* Consumes a whole word, or a mark, if that comes next. */
static bool accept(struct parser *p, const char *token)
{
    size_t length = strlen(token);
    if (strncmp(skip_spaces(p), token, length) != 0 ||
        (is_word_character(*token) && is_word_character(p->next[length])))
        return false;
    p->next += length;
    return true;
}

static herr_t complain(struct scope *scope, struct parser *p, const char *expected)
{
    return REFUSE(H5E_ARGS, H5E_BADVALUE, "expected %s at offset %td of the datatype's text",
                  expected, skip_spaces(p) - p->start);
}

#define EXPECT(token) CHECK(accept(p, token) ? 0 : complain(scope, p, "'" token "'"))

/* A negative number wraps around. */
static herr_t parse_number(struct scope *scope, struct parser *p, unsigned long long *out,
                           bool may_be_negative)
{
    bool negative = *skip_spaces(p) == '-' && may_be_negative;
    char *end;
    errno = 0;
    *out = negative ? (unsigned long long)strtoll(p->next, &end, 10) : strtoull(p->next, &end, 10);
    if (!isdigit((unsigned char)p->next[negative]) || errno != 0)
        return complain(scope, p, "a number of at most 64 bits");
    p->next = end;
    return 0;
}

static herr_t parse_quoted(struct scope *scope, struct parser *p, char **out)
{
    const char *end = *skip_spaces(p) == '"' ? strchr(p->next + 1, '"') : NULL;
    if (!end)
        return complain(scope, p, "text in double quotes");
    *out = strndup(p->next + 1, (size_t)(end - p->next - 1));
    p->next = end + 1;
    return *out ? 0 : OUT_OF_MEMORY();
}

/* "SETTING CHOICE;". Returns the index of the choice in a list that ends with NULL. */
static int parse_setting(struct scope *scope, struct parser *p, const char *setting,
                         const char *const choices[])
{
    if (!accept(p, setting))
        return complain(scope, p, setting);
    for (int i = 0; choices[i]; i++) {
        if (accept(p, choices[i])) {
            EXPECT(";");
            return i;
        }
    }
    return complain(scope, p, "a value of the string's setting");
}

/* Returns a type that the scope holds, as do those below, which read what is between its braces. */
static hid_t parse_type(struct scope *scope, struct parser *p);

static hid_t parse_string(struct scope *scope, struct parser *p)
{
    static const char *const pads[] = {"H5T_STR_NULLTERM", "H5T_STR_NULLPAD", "H5T_STR_SPACEPAD",
                                       NULL};
    static const char *const charsets[] = {"H5T_CSET_ASCII", "H5T_CSET_UTF8", NULL};
    static const char *const languages[] = {"H5T_C_S1", "H5T_FORTRAN_S1", NULL};
    unsigned long long size = H5T_VARIABLE;
    EXPECT("STRSIZE");
    if (!accept(p, "H5T_VARIABLE"))
        CHECK(parse_number(scope, p, &size, false));
    EXPECT(";");
    H5T_str_t pad = CHECK(parse_setting(scope, p, "STRPAD", pads));
    H5T_cset_t charset = CHECK(parse_setting(scope, p, "CSET", charsets));
    CHECK(parse_setting(scope, p, "CTYPE", languages)); /* They differ only in their padding. */
    hid_t type = HOLD(H5Tcopy(H5T_C_S1));
    CHECK(H5Tset_size(type, size));
    CHECK(H5Tset_strpad(type, pad));
    CHECK(H5Tset_cset(type, charset));
    return type;
}

static hid_t parse_opaque(struct scope *scope, struct parser *p)
{
    unsigned long long size;
    AUTO_FREE char *tag = NULL;
    EXPECT("OPQ_SIZE");
    CHECK(parse_number(scope, p, &size, false));
    EXPECT(";");
    EXPECT("OPQ_TAG");
    CHECK(parse_quoted(scope, p, &tag));
    EXPECT(";");
    hid_t type = HOLD(H5Tcreate(H5T_OPAQUE, size));
    CHECK(H5Tset_tag(type, tag));
    return type;
}

/* The base is a predefined integer, so it is no wider than the value. */
static hid_t parse_enum(struct scope *scope, struct parser *p)
{
    hid_t base = CHECK(parse_type(scope, p));
    hid_t type = HOLD(H5Tenum_create(base));
    EXPECT(";");
    while (*skip_spaces(p) == '"') {
        AUTO_FREE char *name = NULL;
        unsigned long long value;
        CHECK(parse_quoted(scope, p, &name));
        hid_t written = *skip_spaces(p) == '-' ? H5T_NATIVE_LLONG : H5T_NATIVE_ULLONG;
        CHECK(parse_number(scope, p, &value, true));
        EXPECT(";");
        unsigned long long stored = value;
        CHECK(H5Tconvert(written, base, 1, &stored, NULL, H5P_DEFAULT));
        unsigned long long back = stored;
        CHECK(H5Tconvert(base, written, 1, &back, NULL, H5P_DEFAULT));
        DEMAND(back == value, "the value of \"%s\" does not fit the enumeration's type", name);
        CHECK(H5Tenum_insert(type, name, &stored));
    }
    return type;
}

/* The bytes that a compound's members span so far. */
struct extent {
    size_t start, end;
};

/* A member follows the others if it has no offset, or an offset of zero that is taken. */
static herr_t parse_member(struct scope *scope, struct parser *p, hid_t compound,
                           struct extent *used)
{
    AUTO_FREE char *name = NULL;
    hid_t type = CHECK(parse_type(scope, p));
    CHECK(parse_quoted(scope, p, &name));
    unsigned long long offset = used->end;
    if (accept(p, ":"))
        CHECK(parse_number(scope, p, &offset, false));
    EXPECT(";");
    size_t size = H5Tget_size(type), end;
    if (offset == 0 && used->start < size)
        offset = used->end;
    DEMAND(checked_add(&end, offset, size), "the offset of \"%s\" is too large", name);
    *used = (struct extent){min_u64(used->start, offset), max_u64(used->end, end)};
    CHECK(H5Tset_size(compound, used->end));
    return H5Tinsert(compound, name, offset, type);
}

static hid_t parse_compound(struct scope *scope, struct parser *p)
{
    hid_t type = HOLD(H5Tcreate(H5T_COMPOUND, 1));
    struct extent used = {SIZE_MAX, 0};
    while (*skip_spaces(p) != '}')
        CHECK(NESTED(parse_member(scope, p, type, &used)));
    return type;
}

static hid_t parse_array(struct scope *scope, struct parser *p)
{
    hsize_t dims[H5S_MAX_RANK];
    unsigned rank = 0;
    while (rank < H5S_MAX_RANK && accept(p, "[")) {
        unsigned long long length;
        CHECK(parse_number(scope, p, &length, false));
        dims[rank++] = length;
        EXPECT("]");
    }
    return scope_hold(scope, H5Tarray_create2(CHECK(parse_type(scope, p)), rank, dims));
}

static hid_t parse_sequence(struct scope *scope, struct parser *p)
{
    return scope_hold(scope, H5Tvlen_create(CHECK(parse_type(scope, p))));
}

static hid_t parse_complex(struct scope *scope, struct parser *p)
{
    DEMAND(H5Tcomplex_create, "HDF5 1.14 has no complex numbers");
    return scope_hold(scope, H5Tcomplex_create(CHECK(parse_type(scope, p))));
}

typedef hid_t body_parser(struct scope *scope, struct parser *p);

/* Returns a reference that outlives the scope. */
static hid_t parse_braced(struct scope *scope, struct parser *p, body_parser *parse_body)
{
    DEMAND(++p->depth <= MAX_DEPTH, "the datatype is nested more than %d deep", MAX_DEPTH);
    EXPECT("{");
    hid_t type = CHECK(parse_body(scope, p));
    EXPECT("}");
    p->depth--;
    return H5Iinc_ref(type) < 0 ? H5I_INVALID_HID : type;
}

static hid_t parse_type(struct scope *scope, struct parser *p)
{
    static const struct {
        const char *keyword;
        body_parser *parse_body;
    } classes[] = {{"H5T_STRING", parse_string},  {"H5T_OPAQUE", parse_opaque},
                   {"H5T_ENUM", parse_enum},      {"H5T_COMPOUND", parse_compound},
                   {"H5T_ARRAY", parse_array},    {"H5T_VLEN", parse_sequence},
                   {"H5T_COMPLEX", parse_complex}};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (accept(p, classes[i].keyword))
            return scope_hold(scope, NESTED(parse_braced(scope, p, classes[i].parse_body)));
    if (accept(p, "H5T_NATIVE_CHAR"))
        return scope_hold(scope, H5Tcopy(H5T_NATIVE_CHAR));
    for (size_t i = 0; i < COUNT_OF(predefined); i++)
        if (predefined[i].id && accept(p, predefined[i].name))
            return scope_hold(scope, H5Tcopy(*predefined[i].id));
    return complain(scope, p, "a datatype");
}

static hid_t text_to_type(struct scope *scope, const char *text, H5LT_lang_t language)
{
    DEMAND(language == H5LT_DDL, "H5LT_DDL is the only language for datatypes");
    DEMAND(text, "the text is NULL");
    struct parser parser = {text, text, 0};
    hid_t type = CHECK(parse_type(scope, &parser));
    if (*skip_spaces(&parser))
        return complain(scope, &parser, "the end");
    return H5Iinc_ref(type) < 0 ? H5I_INVALID_HID : type;
}

hid_t H5LTtext_to_dtype(const char *text, H5LT_lang_t language)
{
    return SCOPED(text_to_type(scope, text, language));
}
