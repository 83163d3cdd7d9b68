/* What a datatype is made of, for the code that builds, edits, encodes and converts types.
 *
 * Every part of a type lies inside its parent, no two members overlap, and the significant bits of
 * a number lie inside its size. Only the holder of the sole reference may change a type. */
#pragma once

#include <stdint.h>

#include "base/digest.h"
#include "base/memory.h"
#include "base/table.h"
#include "type/type.h"

#define TYPE_SIZE_MAX UINT32_MAX

enum {
    TYPE_DEPTH_MAX = 64,
    TYPE_MEMBERS_MAX = 65535,
    TYPE_PARTS_MAX = 1 << 20, /* Counting a shared part each time that it is used. */
    TYPE_RANK_MAX = 32,
    LAYOUT_MEMORY = 0, /* In place of the width of a file's addresses. */
};

/* Bit positions count from the least significant bit of the whole element. */
struct float_fields {
    uint32_t sign_at, exponent_at, exponent_bits, mantissa_at, mantissa_bits;
};

/* The properties of the classes that have no parts. Those that a class lacks are zero, and there is
 * no padding, so atoms compare as bytes. */
struct atom {
    size_t precision, offset, bias;
    struct float_fields fields;
    H5T_order_t order;
    H5T_pad_t low_pad, high_pad, inner_pad;
    H5T_sign_t sign;
    H5T_norm_t norm;
    H5T_cset_t charset;
    H5T_str_t string_pad;
    H5R_type_t reference;
};

struct member {
    size_t index;
    size_t offset;        /* In a compound. */
    struct type *type;    /* In a compound. */
    const uint8_t *value; /* In an enumeration. */
    char name[];
};

struct type {
    H5T_class_t class; /* A variable-length string is an H5T_STRING with a base. */
    size_t size;
    struct atom atom;
    struct type *base; /* Of an enumeration, sequence, array, complex number or variable string. */
    unsigned rank;
    const uint64_t *dims;
    const char *tag;       /* Of an opaque type. */
    unsigned offset_width; /* Of a reference or variable-length type; or LAYOUT_MEMORY. */

    /* The rest follows from the fields above and from the members that are added. */
    size_t references;    /* Worker threads only borrow types. */
    struct digest digest; /* Equal for equal types, whatever the order of their members. */
    unsigned depth, parts;
    unsigned classes; /* One bit for each class found in the type. */
    bool uses_heap;
    bool has_new_reference;
    bool in_file; /* Some part has an offset width. */
    VECTOR(struct member *) members;
    struct table by_name, by_value;
    size_t members_start, members_end; /* The bytes that a compound's members span. */
};

static inline void type_release_pointee(struct type **type)
{
    type_release(*type);
}

#define AUTO_TYPE CLEANUP(type_release_pointee)

static inline bool type_contains(const struct type *type, H5T_class_t class)
{
    return (type->classes >> class) & 1U;
}

static inline bool type_is_variable_string(const struct type *type)
{
    return type->class == H5T_STRING && type->base;
}

/* A sequence or a variable-length string. */
static inline bool type_is_variable(const struct type *type)
{
    return type->class == H5T_VLEN || type_is_variable_string(type);
}

static inline bool type_is_new_reference(const struct type *type)
{
    return type->class == H5T_REFERENCE && type->atom.reference >= H5R_OBJECT2;
}

static inline bool type_is_number(const struct type *type)
{
    return type->class == H5T_INTEGER || type->class == H5T_FLOAT;
}

/* Whether any part is of variable length or a reference, and so points elsewhere. */
static inline bool type_holds_addresses(const struct type *type)
{
    return type->uses_heap || type_contains(type, H5T_REFERENCE);
}

/* Whether the type has a byte order, a precision and padding of its own. */
static inline bool type_is_atomic(const struct type *type)
{
    return !type->base && type->class != H5T_COMPOUND && type->class != H5T_OPAQUE &&
           type->class != H5T_REFERENCE;
}

/* The end of the chain of base types. */
const struct type *type_innermost(const struct type *type);

/* The first string in that chain, or NULL. */
const struct type *type_inner_string(const struct type *type);

/* H5T_ORDER_MIXED for a compound whose members differ. */
H5T_order_t type_order(const struct type *type);

/* A type with no members, from the fields of `model` down to `offset_width`. The size of an
 * enumeration, array or complex number is worked out from its base. */
MUST_CHECK status type_create(struct type **out, const struct type *model);

/* The same type around another base. An enumeration must have no members. */
MUST_CHECK status type_rebase(struct type **out, const struct type *type, struct type *base);

/* `size` may be H5T_VARIABLE. */
MUST_CHECK status type_create_string(struct type **out, size_t size, H5T_str_t pad,
                                     H5T_cset_t charset);

/* Models for type_create. */
struct type integer_model(size_t size, H5T_sign_t sign, H5T_order_t order);
struct type bits_model(H5T_class_t class, size_t size, H5T_order_t order);
struct type float_model(uint32_t exponent_bits, uint32_t mantissa_bits, H5T_order_t order);
struct type native_float_model(size_t size); /* The smallest C type of at least that size. */

/* The size of a reference or variable-length type in memory or in a file. */
size_t type_address_size(const struct type *type, unsigned offset_width);

/* Gives every reference and variable-length part its right size, moving members to suit. */
MUST_CHECK status type_lay_out(struct type **out, struct type *type, unsigned offset_width);

/* The type with no gaps between the members of any compound in it. */
MUST_CHECK status type_pack(struct type **out, struct type *type);

/* The C type that best holds the values; a 16-bit float counts as one if `has_half`. */
MUST_CHECK status type_native(struct type **out, struct type *type, bool has_half);

/* Accounts in `type` for a base or a member's type; changes nothing if a limit would be passed. */
MUST_CHECK status type_absorb(struct type *type, const struct type *part);

/* These add to a type that nobody else holds, and allow a repeated name or value, as files do. */
MUST_CHECK status type_add_member(struct type *compound, const char *name, size_t offset,
                                  struct type *member);
MUST_CHECK status type_add_value(struct type *enumeration, const char *name, const void *value);

/* NULL if there is none. */
const struct member *type_member_named(const struct type *type, const char *name);
const struct member *type_member_valued(const struct type *enumeration, const void *value);

/* A compound's members in the order of their offsets. The caller frees the array. */
MUST_CHECK status type_members_by_offset(const struct member ***out, const struct type *compound);

/* A copy, of another size, that nobody else holds. */
MUST_CHECK status type_copy(struct type **out, const struct type *type, size_t size);
