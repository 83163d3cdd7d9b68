/* Decodes the datatype message, versions 1 to 5. */
#include "format/datatype_fields.h"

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
