/* The H5T calls for the properties of numbers, strings and opaque types. */
#include <string.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/h5t.h"
#include "type/edit.h"

/* The part of a type that holds the properties of a class, or NULL with the error recorded. */
static const struct type *id_holder(hid_t type_id, H5T_class_t class)
{
    const struct type *type = id_type(type_id);
    return type ? type_property_holder(type, class) : NULL;
}

#define DEFINE_GETTER(name, Result, class, field, on_failure)    \
    Result name(hid_t type_id)                                   \
    {                                                            \
        API_SCOPE;                                               \
        const struct type *holder = id_holder(type_id, class);   \
        return holder ? (Result)holder->atom.field : on_failure; \
    }

DEFINE_GETTER(H5Tget_precision, size_t, H5T_NO_CLASS, precision, 0)
DEFINE_GETTER(H5Tget_offset, int, H5T_NO_CLASS, offset, -1)
DEFINE_GETTER(H5Tget_sign, H5T_sign_t, H5T_INTEGER, sign, H5T_SGN_ERROR)
DEFINE_GETTER(H5Tget_ebias, size_t, H5T_FLOAT, bias, 0)
DEFINE_GETTER(H5Tget_norm, H5T_norm_t, H5T_FLOAT, norm, H5T_NORM_ERROR)
DEFINE_GETTER(H5Tget_inpad, H5T_pad_t, H5T_FLOAT, inner_pad, H5T_PAD_ERROR)
DEFINE_GETTER(H5Tget_cset, H5T_cset_t, H5T_STRING, charset, H5T_CSET_ERROR)
DEFINE_GETTER(H5Tget_strpad, H5T_str_t, H5T_STRING, string_pad, H5T_STR_ERROR)

#define DEFINE_SETTER(name, Value, set)                  \
    herr_t name(hid_t type_id, Value value)              \
    {                                                    \
        API_SCOPE;                                       \
        struct type **type = id_type_to_change(type_id); \
        return type ? api_herr(set(type, value)) : -1;   \
    }

DEFINE_SETTER(H5Tset_order, H5T_order_t, type_set_order)
DEFINE_SETTER(H5Tset_precision, size_t, type_set_precision)
DEFINE_SETTER(H5Tset_offset, size_t, type_set_offset)
DEFINE_SETTER(H5Tset_sign, H5T_sign_t, type_set_sign)
DEFINE_SETTER(H5Tset_ebias, size_t, type_set_bias)
DEFINE_SETTER(H5Tset_norm, H5T_norm_t, type_set_norm)
DEFINE_SETTER(H5Tset_inpad, H5T_pad_t, type_set_inner_pad)
DEFINE_SETTER(H5Tset_cset, H5T_cset_t, type_set_charset)
DEFINE_SETTER(H5Tset_strpad, H5T_str_t, type_set_string_pad)
DEFINE_SETTER(H5Tset_tag, const char *, type_set_tag)

H5T_order_t H5Tget_order(hid_t type_id)
{
    API_SCOPE;
    const struct type *type = id_type(type_id);
    return type ? type_order(type) : H5T_ORDER_ERROR;
}

herr_t H5Tget_pad(hid_t type_id, H5T_pad_t *low, H5T_pad_t *high)
{
    API_SCOPE;
    const struct type *holder = id_holder(type_id, H5T_NO_CLASS);
    if (!holder)
        return -1;
    GIVE(low, holder->atom.low_pad);
    GIVE(high, holder->atom.high_pad);
    return 0;
}

herr_t H5Tset_pad(hid_t type_id, H5T_pad_t low, H5T_pad_t high)
{
    API_SCOPE;
    struct type **type = id_type_to_change(type_id);
    return type ? api_herr(type_set_pad(type, low, high)) : -1;
}

herr_t H5Tget_fields(hid_t type_id, size_t *sign_at, size_t *exponent_at, size_t *exponent_bits,
                     size_t *mantissa_at, size_t *mantissa_bits)
{
    API_SCOPE;
    const struct type *holder = id_holder(type_id, H5T_FLOAT);
    if (!holder)
        return -1;
    GIVE(sign_at, holder->atom.fields.sign_at);
    GIVE(exponent_at, holder->atom.fields.exponent_at);
    GIVE(exponent_bits, holder->atom.fields.exponent_bits);
    GIVE(mantissa_at, holder->atom.fields.mantissa_at);
    GIVE(mantissa_bits, holder->atom.fields.mantissa_bits);
    return 0;
}

herr_t H5Tset_fields(hid_t type_id, size_t sign_at, size_t exponent_at, size_t exponent_bits,
                     size_t mantissa_at, size_t mantissa_bits)
{
    API_SCOPE;
    struct type **type = id_type_to_change(type_id);
    if (!type)
        return -1;
    if ((sign_at | exponent_at | exponent_bits | mantissa_at | mantissa_bits) > UINT32_MAX)
        return api_herr(FAIL(E_ARGUMENT, "a float's field is out of range"));
    struct float_fields fields = {(uint32_t)sign_at, (uint32_t)exponent_at, (uint32_t)exponent_bits,
                                  (uint32_t)mantissa_at, (uint32_t)mantissa_bits};
    return api_herr(type_set_fields(type, fields));
}

char *H5Tget_tag(hid_t type_id)
{
    API_SCOPE;
    const struct type *holder = id_holder(type_id, H5T_OPAQUE);
    char *tag = holder ? strdup(holder->tag) : NULL;
    if (holder && !tag)
        error_record(E_MEMORY, "out of memory");
    return tag;
}
