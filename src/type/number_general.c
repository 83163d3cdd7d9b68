/* Converts integers, floats and bitfields that have no loop of their own, one value at a time. */
#include "type/number_bits.h"

enum { EXPONENT_BITS_MAX = 32 };

status check_general(const struct type *type)
{
    const struct atom *atom = &type->atom;
    REQUIRE(atom->offset + atom->precision <= WIDE_BITS, E_UNSUPPORTED,
            "converting numbers of more than %d bits is not supported", WIDE_BITS);
    REQUIRE(atom->order != H5T_ORDER_VAX || (type->class == H5T_FLOAT && type->size % 2 == 0),
            E_UNSUPPORTED, "VAX byte order is supported only for floats of whole 16-bit words");
    if (type->class != H5T_FLOAT)
        return OK;
    struct float_fields fields = atom->fields;
    REQUIRE(fields.exponent_bits > 0 && fields.exponent_bits <= EXPONENT_BITS_MAX &&
                atom->bias <= UINT32_MAX && fields.mantissa_bits > 0 &&
                fields.mantissa_bits <= WIDE_BITS - 2,
            E_UNSUPPORTED,
            "converting floats with %u exponent bits, %u mantissa bits and bias %zu is not "
            "supported",
            fields.exponent_bits, fields.mantissa_bits, atom->bias);
    return OK;
}

INLINE void store(const struct type *type, uint8_t *value, wide bits)
{
    const struct atom *atom = &type->atom;
    wide low = ones(atom->offset);
    wide high = ~ones(atom->offset + atom->precision);
    bits = atom->low_pad == H5T_PAD_ONE ? bits | low : bits & ~low;
    bits = atom->high_pad == H5T_PAD_ONE ? bits | high : bits & ~high;
    wide fill = atom->high_pad == H5T_PAD_ONE ? ~ones(WIDE_BITS - 8) : 0;
    for (size_t i = 0; i < type->size; i++, bits = bits >> 8 | fill)
        value[byte_position(type, i)] = (uint8_t)bits;
}

/* What the processor gives; needed only where one side is a native half. */
INLINE wide pack_natively(const struct type *to, struct number number)
{
    const struct atom *atom = &to->atom;
    if (to->class == H5T_INTEGER)
        return number.kind == NOT_A_NUMBER
                   ? native_nan(to->size, atom->sign == H5T_SGN_2, FORMAT_f32)
                   : pack_integer(atom, number).bits;
    if (passes_largest(atom, number))
        number.kind = INFINITE;
    if (number.kind != NOT_A_NUMBER)
        return pack_float(atom, number, true).bits;
    int64_t shift = number.exponent + fraction_bits(atom);
    wide payload = shift < 0 ? number.digits >> -shift : number.digits << shift;
    wide leading_and_quiet = (wide)3 << (fraction_bits(atom) - 1);
    return float_bits(atom, number.negative, ones(atom->fields.exponent_bits),
                      payload | leading_and_quiet);
}

void convert_general(const struct type *to, const struct type *from, struct strip strip)
{
    /* Local copies, which the stores cannot alias. */
    const struct type source = {.class = from->class, .size = from->size, .atom = from->atom};
    const struct type result = {.class = to->class, .size = to->size, .atom = to->atom};
    bool native = conversion_is_native(to, from);
    for (size_t i = 0; i < strip.count; i++) {
        struct number number = unpack(&source, strip.from + i * strip.from_stride);
        store(&result, strip.to + i * strip.to_stride,
              native ? pack_natively(&result, number) : pack(&result, &source, number).bits);
    }
}
