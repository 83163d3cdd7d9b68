/* Format specification IV.A.2.d, versions 1 to 5. */
#include "format/datatype_message.h"

#include "base/checked.h"
#include "type/edit.h"

enum {
    VERSION_FIRST = 1,
    VERSION_ARRAYS = 2,
    VERSION_COMPACT = 3, /* Drops padding, and adds VAX byte order. */
    VERSION_NEW_REFERENCES = 4,
    VERSION_COMPLEX = 5,
};

/* The class bit fields. */
enum {
    FLAG_BIG_ENDIAN = 0x01,
    FLAG_LOW_PAD = 0x02,
    FLAG_HIGH_PAD = 0x04,
    FLAG_SIGNED = 0x08,
    FLAG_INNER_PAD = 0x08,
    FLAG_VAX = 0x40,
    FLAG_VARIABLE_STRING = 0x01,
    FLAG_HOMOGENEOUS = 0x01,
    REFERENCE_ENCODING = 1,
};

enum {
    NAME_ALIGNMENT = 8,
    OLD_MEMBER_RANK = 4, /* Version 1 has room for this many dimensions in each member. */
    TAG_FIELD_MAX = 248,
    MESSAGE_ROOM = 60000, /* What surely fits in a header message, beside an attribute's name. */
};

/* The stored code of each normalization is its index here. */
static const H5T_norm_t norms[] = {H5T_NORM_NONE, H5T_NORM_MSBSET, H5T_NORM_IMPLIED};

/* The eight bytes that every datatype starts with. */
struct prefix {
    unsigned class, version, flags;
    size_t size;
};

static unsigned nibble(unsigned flags, unsigned index)
{
    return (flags >> (4 * index)) & 0xfU;
}

static size_t member_offset_width(unsigned version, size_t compound_size)
{
    if (version < VERSION_COMPACT)
        return sizeof(uint32_t);
    return (size_t)(63 - __builtin_clzll(compound_size)) / 8 + 1;
}

static size_t name_padding(unsigned version, const char *name)
{
    size_t size = strlen(name) + 1;
    return version < VERSION_COMPACT ? round_up(size, NAME_ALIGNMENT) - size : 0;
}

#define REQUIRE_WHOLE(c) REQUIRE(!(c)->overrun, E_CORRUPT, "datatype message is truncated")

static status decode_type(struct type **out, struct cursor *c, unsigned depth);

static status decode_float(struct atom *atom, struct cursor *c, struct prefix prefix)
{
    unsigned norm = nibble(prefix.flags, 1) & 3U;
    atom->fields.sign_at = (prefix.flags >> 8) & 0xffU;
    atom->fields.exponent_at = cursor_u8(c);
    atom->fields.exponent_bits = cursor_u8(c);
    atom->fields.mantissa_at = cursor_u8(c);
    atom->fields.mantissa_bits = cursor_u8(c);
    atom->bias = cursor_u32(c);
    REQUIRE_WHOLE(c);
    REQUIRE(norm < COUNT_OF(norms), E_CORRUPT, "float datatype has an unknown normalization");
    REQUIRE(float_fields_fit(atom->fields, 8 * prefix.size), E_CORRUPT,
            "float datatype has a field outside its size");
    atom->norm = norms[norm];
    atom->inner_pad = prefix.flags & FLAG_INNER_PAD ? H5T_PAD_ONE : H5T_PAD_ZERO;
    if (prefix.version >= VERSION_COMPACT && (prefix.flags & FLAG_VAX)) {
        REQUIRE(prefix.flags & FLAG_BIG_ENDIAN, E_CORRUPT, "float datatype has an unknown order");
        atom->order = H5T_ORDER_VAX;
    }
    return OK;
}

/* Integers, floats, times and bitfields. */
static status decode_number(struct type **out, struct cursor *c, struct prefix prefix)
{
    struct type model = bits_model((H5T_class_t)prefix.class, prefix.size,
                                   prefix.flags & FLAG_BIG_ENDIAN ? H5T_ORDER_BE : H5T_ORDER_LE);
    struct atom *atom = &model.atom;
    if (model.class != H5T_TIME) {
        atom->offset = cursor_u16(c);
        atom->low_pad = prefix.flags & FLAG_LOW_PAD ? H5T_PAD_ONE : H5T_PAD_ZERO;
        atom->high_pad = prefix.flags & FLAG_HIGH_PAD ? H5T_PAD_ONE : H5T_PAD_ZERO;
    }
    atom->precision = cursor_u16(c);
    REQUIRE_WHOLE(c);
    REQUIRE(atom->precision > 0 && atom->offset + atom->precision <= 8 * prefix.size, E_CORRUPT,
            "datatype of %zu bytes has %zu bits at offset %zu", prefix.size, atom->precision,
            atom->offset);
    if (model.class == H5T_INTEGER && (prefix.flags & FLAG_SIGNED))
        atom->sign = H5T_SGN_2;
    if (model.class == H5T_FLOAT)
        TRY(decode_float(atom, c, prefix));
    return type_create(out, &model);
}

/* `flags` holds the padding and then the character set. */
static status decode_text_rules(struct atom *atom, unsigned flags)
{
    REQUIRE(nibble(flags, 0) < H5T_NSTR && nibble(flags, 1) < H5T_NCSET, E_CORRUPT,
            "string datatype has an unknown padding or character set");
    atom->string_pad = (H5T_str_t)nibble(flags, 0);
    atom->charset = (H5T_cset_t)nibble(flags, 1);
    return OK;
}

static status decode_string(struct type **out, struct prefix prefix)
{
    struct atom rules;
    TRY(decode_text_rules(&rules, prefix.flags));
    return type_create_string(out, prefix.size, rules.string_pad, rules.charset);
}

static status decode_opaque(struct type **out, struct cursor *c, struct prefix prefix)
{
    size_t length = prefix.flags & 0xffU;
    const uint8_t *stored = cursor_take(c, length);
    REQUIRE(stored, E_CORRUPT, "datatype message is truncated");
    char tag[H5T_OPAQUE_TAG_MAX] = "";
    memcpy(tag, stored, length);
    return type_create(out, &(struct type){.class = H5T_OPAQUE, .size = prefix.size, .tag = tag});
}

static status decode_reference(struct type **out, struct prefix prefix)
{
    unsigned kind = nibble(prefix.flags, 0);
    REQUIRE(kind <= H5R_ATTR, E_CORRUPT, "reference datatype has the unknown kind %u", kind);
    REQUIRE(kind < H5R_OBJECT2 || nibble(prefix.flags, 1) == REFERENCE_ENCODING, E_CORRUPT,
            "reference datatype has an unknown encoding");
    return type_create(out, &(struct type){.class = H5T_REFERENCE,
                                           .size = prefix.size,
                                           .atom.reference = (H5R_type_t)kind});
}

static const char *decode_name(struct cursor *c, unsigned version)
{
    const char *name = cursor_string(c);
    cursor_take(c, name_padding(version, name));
    return name;
}

/* A member of version 1, which may be an array without the array class. */
static status decode_old_member(struct type **out, struct cursor *c, unsigned depth)
{
    uint64_t dims[OLD_MEMBER_RANK];
    unsigned rank = cursor_u8(c);
    cursor_take(c, 3 + 2 * sizeof(uint32_t)); /* Reserved bytes and an unused permutation. */
    for (unsigned i = 0; i < OLD_MEMBER_RANK; i++)
        dims[i] = cursor_u32(c);
    REQUIRE(rank <= OLD_MEMBER_RANK, E_CORRUPT, "compound member has %u dimensions", rank);
    if (rank == 0)
        return decode_type(out, c, depth);
    AUTO_TYPE struct type *base = NULL;
    TRY(decode_type(&base, c, depth));
    return type_create(
        out, &(struct type){.class = H5T_ARRAY, .base = base, .rank = rank, .dims = dims});
}

static status decode_compound(struct type **out, struct cursor *c, struct prefix prefix,
                              unsigned depth)
{
    unsigned count = prefix.flags & 0xffffU;
    REQUIRE(count > 0, E_CORRUPT, "compound datatype has no members");
    AUTO_TYPE struct type *compound = NULL;
    TRY(type_create(&compound, &(struct type){.class = H5T_COMPOUND, .size = prefix.size}));
    for (unsigned i = 0; i < count; i++) {
        const char *name = decode_name(c, prefix.version);
        size_t offset = cursor_uint(c, member_offset_width(prefix.version, prefix.size));
        AUTO_TYPE struct type *member = NULL;
        TRY(prefix.version == VERSION_FIRST ? decode_old_member(&member, c, depth)
                                            : decode_type(&member, c, depth));
        TRY(type_add_member(compound, name, offset, member));
    }
    *out = TAKE(compound);
    return OK;
}

static status decode_values(struct type *enumeration, struct cursor *c, struct prefix prefix)
{
    H5T_class_t class = enumeration->base->class;
    REQUIRE(class == H5T_INTEGER || class == H5T_BITFIELD, E_CORRUPT,
            "enumeration datatype is not based on an integer");
    unsigned count = prefix.flags & 0xffffU;
    struct cursor names = *c;
    for (unsigned i = 0; i < count; i++)
        decode_name(c, prefix.version);
    for (unsigned i = 0; i < count; i++) {
        const uint8_t *value = cursor_take(c, enumeration->size);
        REQUIRE_WHOLE(c);
        TRY(type_add_value(enumeration, decode_name(&names, prefix.version), value));
    }
    return OK;
}

static status decode_shape(struct type *model, uint64_t *dims, struct cursor *c, unsigned version)
{
    model->rank = cursor_u8(c);
    model->dims = dims;
    REQUIRE_WHOLE(c);
    REQUIRE(model->rank > 0 && model->rank <= TYPE_RANK_MAX, E_CORRUPT,
            "array datatype has %u dimensions", model->rank);
    if (version < VERSION_COMPACT)
        cursor_take(c, 3);
    for (unsigned i = 0; i < model->rank; i++)
        dims[i] = cursor_u32(c);
    if (version < VERSION_COMPACT)
        cursor_take(c, model->rank * sizeof(uint32_t)); /* An unused permutation. */
    return OK;
}

/* What an array, a complex number or a variable-length type stores before its base. */
static status decode_before_base(struct type *model, uint64_t *dims, struct cursor *c,
                                 struct prefix prefix)
{
    if (model->class == H5T_ARRAY)
        return decode_shape(model, dims, c, prefix.version);
    if (model->class == H5T_COMPLEX)
        REQUIRE((prefix.flags & 7U) == FLAG_HOMOGENEOUS, E_UNSUPPORTED,
                "complex numbers in polar form or with unlike parts are not supported");
    if (model->class != H5T_VLEN || nibble(prefix.flags, 0) == 0)
        return OK;
    REQUIRE(nibble(prefix.flags, 0) == FLAG_VARIABLE_STRING, E_CORRUPT,
            "variable-length datatype has an unknown kind");
    model->class = H5T_STRING;
    return decode_text_rules(&model->atom, prefix.flags >> 4);
}

static status decode_derived(struct type **out, struct cursor *c, struct prefix prefix,
                             unsigned depth)
{
    uint64_t dims[TYPE_RANK_MAX];
    struct type model = {.class = (H5T_class_t)prefix.class, .size = prefix.size};
    TRY(decode_before_base(&model, dims, c, prefix));
    AUTO_TYPE struct type *base = NULL;
    TRY(decode_type(&base, c, depth));
    REQUIRE(model.class != H5T_COMPLEX || base->class == H5T_FLOAT, E_CORRUPT,
            "complex datatype is not based on a float");
    REQUIRE(model.class != H5T_STRING || type_is_atomic(base), E_CORRUPT,
            "variable-length string datatype is not based on a character");
    model.base = base;

    AUTO_TYPE struct type *type = NULL;
    TRY(type_create(&type, &model));
    REQUIRE(type->size == prefix.size, E_CORRUPT, "datatype states a size of %zu bytes but has %zu",
            prefix.size, type->size);
    if (type->class == H5T_ENUM)
        TRY(decode_values(type, c, prefix));
    *out = TAKE(type);
    return OK;
}

static status decode_type(struct type **out, struct cursor *c, unsigned depth)
{
    REQUIRE(++depth <= TYPE_DEPTH_MAX, E_LIMIT, "datatypes nest at most %d deep", TYPE_DEPTH_MAX);
    struct prefix prefix;
    unsigned first = cursor_u8(c);
    prefix.class = nibble(first, 0);
    prefix.version = nibble(first, 1);
    prefix.flags = (unsigned)cursor_uint(c, 3);
    prefix.size = cursor_u32(c);
    REQUIRE_WHOLE(c);
    REQUIRE(prefix.version >= VERSION_FIRST && prefix.version <= VERSION_COMPLEX, E_CORRUPT,
            "datatype message has the unknown version %u", prefix.version);
    REQUIRE(prefix.class < H5T_NCLASSES, E_CORRUPT, "datatype has the unknown class %u",
            prefix.class);
    REQUIRE(prefix.size > 0, E_CORRUPT, "datatype has a size of zero");

    switch (prefix.class) {
    case H5T_INTEGER:
    case H5T_FLOAT:
    case H5T_TIME:
    case H5T_BITFIELD:
        return decode_number(out, c, prefix);
    case H5T_STRING:
        return decode_string(out, prefix);
    case H5T_OPAQUE:
        return decode_opaque(out, c, prefix);
    case H5T_COMPOUND:
        return decode_compound(out, c, prefix, depth);
    case H5T_REFERENCE:
        return decode_reference(out, prefix);
    default:
        return decode_derived(out, c, prefix, depth);
    }
}

status datatype_decode(struct type **out, struct bytes body, unsigned offset_width)
{
    struct cursor c = cursor_over(body.data, body.size);
    AUTO_TYPE struct type *stated = NULL;
    status result = decode_type(&stated, &c, 0);
    if (result == OK)
        result = type_lay_out(out, stated, offset_width);
    if (result != E_ARGUMENT && result != E_LIMIT)
        return result;
    /* What the builders refuse, such as a member outside its compound, is damage here. */
    struct failure refusal = *error_latest();
    return FAIL(E_CORRUPT, "datatype message is damaged: %s", refusal.text);
}

static bool has_possible_sizes(const struct type *type)
{
    VECTOR_EACH (member, &type->members)
        if ((*member)->type && !has_possible_sizes((*member)->type))
            return false;
    bool is_possible = type->class != H5T_REFERENCE && !type_is_variable(type);
    for (unsigned width = LAYOUT_MEMORY; width <= sizeof(haddr_t) && !is_possible; width += 2)
        is_possible = type->size == type_address_size(type, width);
    return is_possible && (!type->base || has_possible_sizes(type->base));
}

status datatype_verify(struct bytes body)
{
    struct cursor c = cursor_over(body.data, body.size);
    AUTO_TYPE struct type *stated = NULL;
    /* Any other fault is for datatype_decode to report. */
    REQUIRE(decode_type(&stated, &c, 0) != OK || has_possible_sizes(stated), E_CORRUPT,
            "datatype gives a reference or a variable-length part an impossible size");
    return OK;
}

/* The lowest version that holds the type, and no lower than `least` if it has members or a shape.
 */
static unsigned version_for(const struct type *type, unsigned least)
{
    if (type->class == H5T_COMPLEX)
        return VERSION_COMPLEX;
    if (type_is_new_reference(type))
        return VERSION_NEW_REFERENCES;
    if (type->class == H5T_FLOAT && type->atom.order == H5T_ORDER_VAX)
        return VERSION_COMPACT;
    uint64_t version = type->class == H5T_ARRAY ? VERSION_ARRAYS : VERSION_FIRST;
    if (type->class == H5T_ARRAY || type->class == H5T_COMPOUND || type->class == H5T_ENUM)
        version = max_u64(version, least);
    if (type->base)
        return (unsigned)max_u64(version, version_for(type->base, least));
    for (size_t i = 0; i < type->members.count; i++)
        version = max_u64(version, version_for(type->members.items[i]->type, least));
    return (unsigned)version;
}

static status encode_type(struct buffer *out, const struct type *type, unsigned least);

static void put_prefix(struct buffer *out, const struct type *type, unsigned version,
                       uint64_t flags)
{
    unsigned class = type_is_variable(type) ? H5T_VLEN : (unsigned)type->class;
    buffer_put_uint(out, class | version << 4, 1);
    buffer_put_uint(out, flags, 3);
    buffer_put_uint(out, type->size, 4);
}

static void put_name(struct buffer *out, const char *name, unsigned version)
{
    buffer_put_string(out, name);
    buffer_put_zeros(out, name_padding(version, name));
}

static status check_number(const struct type *type)
{
    const struct atom *atom = &type->atom;
    const struct float_fields *fields = &atom->fields;
    REQUIRE(atom->order != H5T_ORDER_VAX || type->class == H5T_FLOAT, E_UNSUPPORTED,
            "the file format has VAX byte order only for floats");
    REQUIRE(atom->low_pad != H5T_PAD_BACKGROUND && atom->high_pad != H5T_PAD_BACKGROUND &&
                atom->inner_pad != H5T_PAD_BACKGROUND,
            E_UNSUPPORTED, "the file format has no background padding");
    REQUIRE((atom->offset | atom->precision) <= UINT16_MAX && atom->bias <= UINT32_MAX &&
                (fields->sign_at | fields->exponent_at | fields->exponent_bits |
                 fields->mantissa_at | fields->mantissa_bits) <= UINT8_MAX,
            E_LIMIT, "a number of %zu bits is too wide for the file format", atom->precision);
    return OK;
}

static unsigned number_flags(const struct type *type)
{
    const struct atom *atom = &type->atom;
    unsigned flags = atom->order == H5T_ORDER_LE ? 0 : FLAG_BIG_ENDIAN;
    if (type->class == H5T_TIME)
        return flags;
    flags |= atom->low_pad == H5T_PAD_ONE ? FLAG_LOW_PAD : 0;
    flags |= atom->high_pad == H5T_PAD_ONE ? FLAG_HIGH_PAD : 0;
    flags |= atom->sign == H5T_SGN_2 ? FLAG_SIGNED : 0;
    if (type->class != H5T_FLOAT)
        return flags;
    flags |= atom->inner_pad == H5T_PAD_ONE ? FLAG_INNER_PAD : 0;
    flags |= atom->order == H5T_ORDER_VAX ? FLAG_VAX : 0;
    for (unsigned code = 0; code < COUNT_OF(norms); code++)
        flags |= norms[code] == atom->norm ? code << 4 : 0;
    return flags | atom->fields.sign_at << 8;
}

static status encode_number(struct buffer *out, const struct type *type, unsigned version)
{
    const struct atom *atom = &type->atom;
    TRY(check_number(type));
    put_prefix(out, type, version, number_flags(type));
    if (type->class != H5T_TIME)
        buffer_put_uint(out, atom->offset, 2);
    buffer_put_uint(out, atom->precision, 2);
    if (type->class == H5T_FLOAT) {
        buffer_put_uint(out, atom->fields.exponent_at, 1);
        buffer_put_uint(out, atom->fields.exponent_bits, 1);
        buffer_put_uint(out, atom->fields.mantissa_at, 1);
        buffer_put_uint(out, atom->fields.mantissa_bits, 1);
        buffer_put_uint(out, atom->bias, 4);
    }
    return OK;
}

static status encode_string(struct buffer *out, const struct type *type, unsigned version)
{
    unsigned rules = (unsigned)type->atom.string_pad | (unsigned)type->atom.charset << 4;
    put_prefix(out, type, version, type->base ? FLAG_VARIABLE_STRING | rules << 4 : rules);
    return type->base ? encode_type(out, type->base, VERSION_FIRST) : OK;
}

/* A tag that fills its field has no terminator. */
static status encode_opaque(struct buffer *out, const struct type *type, unsigned version)
{
    size_t length = strlen(type->tag);
    REQUIRE(length <= TAG_FIELD_MAX, E_LIMIT, "the file format holds tags of at most %d characters",
            TAG_FIELD_MAX);
    size_t padded = round_up(length, NAME_ALIGNMENT);
    put_prefix(out, type, version, padded);
    buffer_put(out, type->tag, length);
    buffer_put_zeros(out, padded - length);
    return OK;
}

static status encode_compound(struct buffer *out, const struct type *type, unsigned version)
{
    put_prefix(out, type, version, type->members.count);
    for (size_t i = 0; i < type->members.count; i++) {
        const struct member *member = type->members.items[i];
        put_name(out, member->name, version);
        buffer_put_uint(out, member->offset, member_offset_width(version, type->size));
        if (version == VERSION_FIRST)
            buffer_put_zeros(out, (3 + OLD_MEMBER_RANK) * sizeof(uint32_t));
        TRY(encode_type(out, member->type, version < VERSION_COMPACT ? VERSION_FIRST : version));
    }
    return OK;
}

static status encode_enum(struct buffer *out, const struct type *type, unsigned version)
{
    put_prefix(out, type, version, type->members.count);
    TRY(encode_type(out, type->base, VERSION_FIRST));
    for (size_t i = 0; i < type->members.count; i++)
        put_name(out, type->members.items[i]->name, version);
    for (size_t i = 0; i < type->members.count; i++)
        buffer_put(out, type->members.items[i]->value, type->size);
    return OK;
}

static void put_shape(struct buffer *out, const struct type *type, unsigned version)
{
    buffer_put_uint(out, type->rank, version < VERSION_COMPACT ? 4 : 1);
    for (unsigned i = 0; i < type->rank; i++)
        buffer_put_uint(out, type->dims[i], 4);
    for (unsigned i = 0; version < VERSION_COMPACT && i < type->rank; i++)
        buffer_put_uint(out, i, 4);
}

static status encode_type(struct buffer *out, const struct type *type, unsigned least)
{
    unsigned version = version_for(type, least);
    switch (type->class) {
    case H5T_STRING:
        return encode_string(out, type, version);
    case H5T_OPAQUE:
        return encode_opaque(out, type, version);
    case H5T_COMPOUND:
        return encode_compound(out, type, version);
    case H5T_ENUM:
        return encode_enum(out, type, version);
    case H5T_REFERENCE:
        put_prefix(out, type, version,
                   (unsigned)type->atom.reference |
                       (type_is_new_reference(type) ? REFERENCE_ENCODING << 4 : 0));
        return OK;
    case H5T_ARRAY:
    case H5T_VLEN:
    case H5T_COMPLEX:
        put_prefix(out, type, version, type->class == H5T_COMPLEX ? FLAG_HOMOGENEOUS : 0);
        if (type->class == H5T_ARRAY)
            put_shape(out, type, version);
        return encode_type(out, type->base, least);
    default:
        return encode_number(out, type, version);
    }
}

status datatype_encode(struct buffer *out, const struct type *type, H5F_libver_t newest)
{
    unsigned needed = version_for(type, VERSION_FIRST);
    REQUIRE(needed < VERSION_COMPLEX || newest >= H5F_LIBVER_V200, E_ARGUMENT,
            "complex numbers need the 2.0 format, which the file's version bounds rule out");
    REQUIRE(needed < VERSION_NEW_REFERENCES || newest >= H5F_LIBVER_V112, E_ARGUMENT,
            "H5R_ref_t references need the 1.12 format, which the file's version bounds rule out");
    size_t start = out->size;
    status result = encode_type(out, type, VERSION_FIRST);
    if (result == OK && out->size - start > MESSAGE_ROOM && newest >= H5F_LIBVER_V18) {
        out->size = start;
        result = encode_type(out, type, VERSION_COMPACT);
    }
    if (result != OK)
        out->size = start;
    return result == OK ? buffer_status(out) : result;
}
