/* The C type that corresponds to a datatype. */
#include <string.h>

#include "base/checked.h"
#include "type/convert.h"
#include "type/definition.h"

/* What the compiler asks of a native type as a member of a structure. */
static size_t alignment_of(const struct type *type)
{
    if (type_is_variable(type))
        return _Alignof(void *);
    if (type->base)
        return alignment_of(type->base);
    if (type->class == H5T_STRING || type->class == H5T_OPAQUE)
        return 1;
    if (type->class == H5T_REFERENCE)
        return type->atom.reference == H5R_DATASET_REGION1 ? 1 : _Alignof(hobj_ref_t);
    if (type->class != H5T_COMPOUND)
        return type->size;
    size_t alignment = 1;
    for (size_t i = 0; i < type->members.count; i++)
        alignment = max_u64(alignment, alignment_of(type->members.items[i]->type));
    return alignment;
}

static status native_compound(struct type **out, const struct type *type, bool has_half)
{
    AUTO_TYPE struct type *roomy = NULL;
    TRY(type_create(&roomy, &(struct type){.class = H5T_COMPOUND, .size = TYPE_SIZE_MAX}));
    for (size_t i = 0; i < type->members.count; i++) {
        const struct member *member = type->members.items[i];
        AUTO_TYPE struct type *part = NULL;
        TRY(type_native(&part, member->type, has_half));
        size_t offset = round_up(roomy->members_end, alignment_of(part));
        TRY(type_add_member(roomy, member->name, offset, part));
    }
    return type_copy(out, roomy, round_up(roomy->members_end, alignment_of(roomy)));
}

static status native_values(struct type *native, const struct type *type)
{
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, native->base, type->base));
    for (size_t i = 0; i < type->members.count; i++) {
        const struct member *member = type->members.items[i];
        uint64_t value = 0;
        if (conversion)
            TRY(conversion_run(conversion, &value, member->value, 1, NULL));
        else
            memcpy(&value, member->value, native->size);
        TRY(type_add_value(native, member->name, &value));
    }
    return OK;
}

static status native_derived(struct type **out, const struct type *type, bool has_half)
{
    AUTO_TYPE struct type *base = NULL;
    AUTO_TYPE struct type *native = NULL;
    TRY(type_native(&base, type->base, has_half && type->class != H5T_COMPLEX));
    TRY(type_rebase(&native, type, base));
    TRY(type->class == H5T_ENUM ? native_values(native, type) : OK);
    *out = TAKE(native);
    return OK;
}

static struct type native_number_model(const struct type *type, bool has_half)
{
    if (type->class == H5T_FLOAT) {
        struct type half = float_model(5, 10, H5T_ORDER_LE);
        return has_half && type->size <= half.size ? half : native_float_model(type->size);
    }
    size_t size = 1;
    while (size < sizeof(uint64_t) && 8 * size < type->atom.precision)
        size *= 2;
    return type->class == H5T_INTEGER ? integer_model(size, type->atom.sign, H5T_ORDER_LE)
                                      : bits_model(H5T_BITFIELD, size, H5T_ORDER_LE);
}

status type_native(struct type **out, struct type *type, bool has_half)
{
    REQUIRE(type->class != H5T_TIME, E_UNSUPPORTED, "a time datatype has no native type");
    if (type->class == H5T_COMPOUND || type->class == H5T_ENUM)
        REQUIRE(type->members.count > 0, E_ARGUMENT,
                "a datatype with no members has no native type");
    switch (type->class) {
    case H5T_COMPOUND:
        return native_compound(out, type, has_half);
    case H5T_STRING:
    case H5T_OPAQUE:
    case H5T_REFERENCE:
        *out = type_retain(type);
        return OK;
    case H5T_INTEGER:
    case H5T_FLOAT:
    case H5T_BITFIELD: {
        struct type model = native_number_model(type, has_half);
        return type_create(out, &model);
    }
    default:
        return native_derived(out, type, has_half);
    }
}
