/* The life of a datatype, and the questions that any type answers. */
#include <float.h>
#include <string.h>

#include "base/checked.h"
#include "type/definition.h"

_Static_assert(sizeof(struct atom) == 3 * sizeof(size_t) + 14 * sizeof(uint32_t),
               "an atom has no padding");

struct type *type_retain(struct type *type)
{
    type->references++;
    return type;
}

void type_release(struct type *type)
{
    if (!type || --type->references > 0)
        return;
    for (size_t i = 0; i < type->members.count; i++) {
        struct member *member = type->members.items[i];
        type_release(member->type);
        free(member);
    }
    VECTOR_FREE(&type->members);
    table_free(&type->by_name);
    table_free(&type->by_value);
    type_release(type->base);
    free(type);
}

H5T_class_t type_class(const struct type *type)
{
    return type->class;
}

size_t type_size(const struct type *type)
{
    return type->size;
}

bool type_equal(const struct type *a, const struct type *b)
{
    return a->size == b->size && digest_equal(a->digest, b->digest);
}

bool type_uses_heap(const struct type *type)
{
    return type->uses_heap || type->has_new_reference;
}

const struct type *type_innermost(const struct type *type)
{
    while (type->base)
        type = type->base;
    return type;
}

const struct type *type_inner_string(const struct type *type)
{
    while (type && type->class != H5T_STRING)
        type = type->base;
    return type;
}

H5T_order_t type_order(const struct type *type)
{
    type = type_innermost(type);
    if (type_is_atomic(type))
        return type->atom.order;
    H5T_order_t common = H5T_ORDER_NONE;
    for (size_t i = 0; i < type->members.count; i++) {
        H5T_order_t order = type_order(type->members.items[i]->type);
        if (order != H5T_ORDER_NONE)
            common = common == H5T_ORDER_NONE || common == order ? order : H5T_ORDER_MIXED;
    }
    return common;
}

status type_check_storable(const struct type *type)
{
    if (type->class == H5T_COMPOUND || type->class == H5T_ENUM)
        REQUIRE(type->members.count > 0, E_ARGUMENT, "%s datatype has no members",
                type->class == H5T_ENUM ? "an enumeration" : "a compound");
    if (type->class != H5T_COMPOUND)
        return type->base ? type_check_storable(type->base) : OK;
    for (size_t i = 0; i < type->members.count; i++)
        TRY(type_check_storable(type->members.items[i]->type));
    return OK;
}

status type_absorb(struct type *type, const struct type *part)
{
    REQUIRE(part->depth < TYPE_DEPTH_MAX, E_LIMIT, "datatypes nest at most %d deep",
            TYPE_DEPTH_MAX);
    REQUIRE(type->parts + part->parts <= TYPE_PARTS_MAX, E_LIMIT, "a datatype has at most %d parts",
            TYPE_PARTS_MAX);
    type->depth = (unsigned)max_u64(type->depth, part->depth + 1);
    type->parts += part->parts;
    if (!type_is_variable_string(type))
        type->classes |= part->classes;
    type->uses_heap |= part->uses_heap;
    type->has_new_reference |= part->has_new_reference;
    type->in_file |= part->in_file;
    return OK;
}

static struct digest digest_without_members(const struct type *type)
{
    struct {
        uint64_t class, size, offset_width;
        struct digest base;
        struct atom atom;
    } key = {.class = (uint64_t)type->class, .size = type->size};
    if (type->base)
        key.base = type->base->digest;
    /* As in stock, variable-length strings are equal whatever their padding and character set. */
    if (type_is_variable(type))
        key.offset_width = type->offset_width;
    else
        key.atom = type->atom;

    struct digest digest = digest_of(&key, sizeof key);
    if (type->rank > 0)
        digest = digest_extend(digest, type->dims, type->rank * sizeof *type->dims);
    return type->tag[0] ? digest_extend(digest, type->tag, strlen(type->tag)) : digest;
}

static status size_from_model(size_t *out, const struct type *model)
{
    size_t size = model->size;
    if (model->class == H5T_ENUM || model->class == H5T_ARRAY)
        size = model->base->size;
    else if (model->class == H5T_COMPLEX)
        size = 2 * model->base->size;
    bool fits = true;
    for (unsigned i = 0; i < model->rank && fits; i++)
        fits = checked_mul(&size, size, model->dims[i]);
    REQUIRE(fits && size <= TYPE_SIZE_MAX, E_LIMIT, "a datatype must be smaller than 4 GiB");
    REQUIRE(size > 0, E_ARGUMENT, "a datatype's size must be positive");
    *out = size;
    return OK;
}

status type_create(struct type **out, const struct type *model)
{
    size_t size;
    TRY(size_from_model(&size, model));
    const char *tag = model->tag ? model->tag : "";
    size_t dims_size = model->rank * sizeof *model->dims;
    size_t tag_size = strlen(tag) + 1;
    AUTO_FREE struct type *type = malloc(sizeof *type + dims_size + tag_size);
    REQUIRE_MEMORY(type);

    uint64_t *dims = (uint64_t *)(type + 1);
    if (model->rank > 0)
        memcpy(dims, model->dims, dims_size);
    *type = (struct type){.class = model->class,
                          .size = size,
                          .atom = model->atom,
                          .base = model->base,
                          .rank = model->rank,
                          .dims = dims,
                          .tag = memcpy(dims + model->rank, tag, tag_size),
                          .offset_width = model->offset_width,
                          .references = 1,
                          .depth = 1,
                          .parts = 1,
                          .classes = 1U << model->class,
                          .uses_heap = type_is_variable(model),
                          .has_new_reference = type_is_new_reference(model),
                          .in_file = model->offset_width != LAYOUT_MEMORY};
    if (type->base) {
        TRY(type_absorb(type, type->base));
        type_retain(type->base);
    }
    type->digest = digest_without_members(type);
    *out = TAKE(type);
    return OK;
}

status type_rebase(struct type **out, const struct type *type, struct type *base)
{
    struct type model = *type;
    model.base = base;
    return type_create(out, &model);
}

status type_create_string(struct type **out, size_t size, H5T_str_t pad, H5T_cset_t charset)
{
    struct type model = {.class = H5T_STRING, .atom = {.string_pad = pad, .charset = charset}};
    AUTO_TYPE struct type *character = NULL;
    if (size == H5T_VARIABLE) {
        struct type byte = integer_model(1, H5T_SGN_NONE, H5T_ORDER_LE);
        TRY(type_create(&character, &byte));
        model.base = character;
        model.size = type_address_size(&model, LAYOUT_MEMORY);
    } else {
        model.size = size;
        model.atom.precision = 8 * size;
        model.atom.order = H5T_ORDER_NONE;
    }
    return type_create(out, &model);
}

struct type bits_model(H5T_class_t class, size_t size, H5T_order_t order)
{
    return (struct type){
        .class = class, .size = size, .atom = {.precision = 8 * size, .order = order}};
}

struct type integer_model(size_t size, H5T_sign_t sign, H5T_order_t order)
{
    struct type model = bits_model(H5T_INTEGER, size, order);
    model.atom.sign = sign;
    return model;
}

struct type float_model(uint32_t exponent_bits, uint32_t mantissa_bits, H5T_order_t order)
{
    uint32_t sign_at = exponent_bits + mantissa_bits;
    struct type model = bits_model(H5T_FLOAT, sign_at / 8 + 1, order);
    model.atom.precision = sign_at + 1;
    model.atom.bias = ((size_t)1 << (exponent_bits - 1)) - 1;
    model.atom.norm = H5T_NORM_IMPLIED;
    model.atom.fields = (struct float_fields){.sign_at = sign_at,
                                              .exponent_at = mantissa_bits,
                                              .exponent_bits = exponent_bits,
                                              .mantissa_bits = mantissa_bits};
    return model;
}

struct type native_float_model(size_t size)
{
    if (size <= sizeof(float))
        return float_model(8, FLT_MANT_DIG - 1, H5T_ORDER_LE);
    if (size <= sizeof(double) || LDBL_MANT_DIG == DBL_MANT_DIG)
        return float_model(11, DBL_MANT_DIG - 1, H5T_ORDER_LE);
    if (LDBL_MANT_DIG != 64)
        return float_model(15, LDBL_MANT_DIG - 1, H5T_ORDER_LE);
    /* The x87 format stores its leading bit, and is padded. */
    struct type model = float_model(15, LDBL_MANT_DIG, H5T_ORDER_LE);
    model.size = sizeof(long double);
    model.atom.norm = H5T_NORM_NONE;
    return model;
}
