/* Encodes the datatype message. */
#include "format/datatype_fields.h"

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
