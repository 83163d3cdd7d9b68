/* Takes apart, and puts together, a number of any precision, position and byte order. */
#pragma once

#include "base/checked.h"
#include "type/numbers.h"

typedef unsigned __int128 wide;

/* Inlined into the loop, the masks that depend only on the types are worked out once. */
#define INLINE static inline __attribute__((always_inline))

enum { WIDE_BITS = 128 };

/* A finite number is digits * 2^exponent. For a NaN that is its payload, as a fraction. */
struct number {
    enum { FINITE, INFINITE, NOT_A_NUMBER } kind;
    bool negative;
    wide digits;
    int64_t exponent;
};

/* What had to be given up to store a number. */
enum loss { LOST_NOTHING, LOST_DIGITS, LOST_RANGE };

struct packed {
    wide bits;
    enum loss loss;
};

INLINE wide ones(size_t count)
{
    return count >= WIDE_BITS ? ~(wide)0 : ((wide)1 << count) - 1;
}

INLINE wide shift_down(wide bits, int64_t count)
{
    return count >= WIDE_BITS ? 0 : bits >> count;
}

INLINE wide field(wide bits, size_t at, size_t count)
{
    return (bits >> at) & ones(count);
}

/* The position of the highest bit that is set; `bits` is not zero. */
INLINE int64_t top_bit(wide bits)
{
    uint64_t high = (uint64_t)(bits >> 64);
    return high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)bits);
}

/* Where the byte of the given significance lies. VAX order is little-endian 16-bit words with the
 * most significant word first. */
INLINE size_t byte_position(const struct type *type, size_t significance)
{
    if (type->atom.order == H5T_ORDER_LE)
        return significance;
    size_t reversed = type->size - 1 - significance;
    return type->atom.order == H5T_ORDER_VAX ? reversed ^ 1 : reversed;
}

INLINE wide load(const struct type *type, const uint8_t *value)
{
    wide bits = 0;
    for (size_t i = min_u64(type->size, sizeof bits); i-- > 0;)
        bits = bits << 8 | value[byte_position(type, i)];
    return bits;
}

INLINE struct number unpack_integer(const struct atom *atom, wide bits)
{
    struct number number = {.digits = field(bits, atom->offset, atom->precision)};
    number.negative = atom->sign == H5T_SGN_2 && field(number.digits, atom->precision - 1, 1);
    if (number.negative)
        number.digits = -number.digits & ones(atom->precision);
    return number;
}

/* How many of the mantissa's bits follow the binary point. */
INLINE uint32_t fraction_bits(const struct atom *atom)
{
    return atom->fields.mantissa_bits - (atom->norm != H5T_NORM_IMPLIED);
}

INLINE struct number unpack_float(const struct atom *atom, wide bits)
{
    const struct float_fields *fields = &atom->fields;
    wide exponent = field(bits, fields->exponent_at, fields->exponent_bits);
    uint32_t fraction = fraction_bits(atom);
    struct number number = {.negative = field(bits, fields->sign_at, 1),
                            .digits = field(bits, fields->mantissa_at, fields->mantissa_bits)};
    if (exponent == ones(fields->exponent_bits)) {
        number.digits &= ones(fraction);
        number.kind = number.digits ? NOT_A_NUMBER : INFINITE;
        number.exponent = -(int64_t)fraction;
        return number;
    }
    if (exponent != 0 && atom->norm == H5T_NORM_IMPLIED)
        number.digits |= (wide)1 << fraction;
    number.exponent = (exponent ? (int64_t)exponent : 1) - (int64_t)atom->bias - fraction;
    return number;
}

INLINE struct number unpack(const struct type *type, const uint8_t *value)
{
    wide bits = load(type, value);
    return type->class == H5T_FLOAT ? unpack_float(&type->atom, bits)
                                    : unpack_integer(&type->atom, bits);
}

/* Truncates towards zero, and saturates. */
INLINE struct packed pack_integer(const struct atom *atom, struct number number)
{
    if (number.kind == NOT_A_NUMBER || (number.kind == FINITE && number.digits == 0))
        return (struct packed){0};
    bool is_signed = atom->sign == H5T_SGN_2;
    wide limit = ones(atom->precision - is_signed);
    if (number.negative)
        limit = is_signed ? limit + 1 : 0;

    struct packed out = {limit, LOST_RANGE};
    if (number.kind == FINITE && top_bit(number.digits) + number.exponent < WIDE_BITS) {
        int64_t dropped = number.exponent < 0 ? -number.exponent : 0;
        wide whole =
            dropped ? shift_down(number.digits, dropped) : number.digits << number.exponent;
        if (whole <= limit)
            out = (struct packed){whole, number.digits & ones((size_t)dropped) ? LOST_DIGITS
                                                                               : LOST_NOTHING};
    }
    out.bits = ((number.negative ? -out.bits : out.bits) & ones(atom->precision)) << atom->offset;
    return out;
}

INLINE wide float_bits(const struct atom *atom, bool negative, wide exponent, wide mantissa)
{
    const struct float_fields *fields = &atom->fields;
    return (wide)negative << fields->sign_at | exponent << fields->exponent_at |
           (mantissa & ones(fields->mantissa_bits)) << fields->mantissa_at;
}

/* The fields of a float, whose exponent may be too large for it. */
struct rounded {
    int64_t exponent;
    wide mantissa;
    bool inexact;
};

/* Rounds integers to even and floats away from zero. A float is never rounded up to infinity, nor
 * from the least subnormal. The number is finite and not zero. */
INLINE struct rounded round_to_float(const struct atom *atom, struct number number,
                                     bool from_integer)
{
    uint32_t fraction = fraction_bits(atom);
    wide leading = (wide)1 << fraction;
    int64_t top = top_bit(number.digits);
    int64_t exponent = top + number.exponent + (int64_t)atom->bias;
    int64_t dropped = top - fraction + (exponent < 1 ? 1 - exponent : 0);
    exponent = exponent < 1 ? 1 : exponent;
    wide mantissa = dropped > 0 ? shift_down(number.digits, dropped) : number.digits << -dropped;
    bool inexact = dropped > 0 && (number.digits & ones((size_t)dropped));
    if (inexact && (shift_down(number.digits, dropped - 1) & 1)) {
        bool tie = !(number.digits & ones((size_t)dropped - 1));
        bool largest =
            (wide)exponent + 1 == ones(atom->fields.exponent_bits) && mantissa + 1 == 2 * leading;
        mantissa += from_integer ? !tie || (mantissa & 1) : !largest && mantissa != 1;
    }
    if (mantissa == 2 * leading) {
        mantissa = leading;
        exponent++;
    }
    return (struct rounded){mantissa < leading ? 0 : exponent, mantissa, inexact};
}

/* The Open Compute formats with fewer than five exponent bits use the last exponent for numbers. */
INLINE bool has_numbers_at_top(const struct atom *atom)
{
    return atom->precision <= 8 && atom->fields.exponent_bits < 5;
}

INLINE struct packed pack_float(const struct atom *atom, struct number number, bool from_integer)
{
    wide top_exponent = ones(atom->fields.exponent_bits);
    wide leading = (wide)1 << fraction_bits(atom);
    struct packed infinity = {float_bits(atom, number.negative, top_exponent, leading), LOST_RANGE};
    if (number.kind == NOT_A_NUMBER)
        return (struct packed){float_bits(atom, number.negative, top_exponent, ~(wide)0), 0};
    if (number.kind == INFINITE)
        return infinity;
    if (number.digits == 0)
        return (struct packed){float_bits(atom, number.negative, 0, 0), LOST_NOTHING};
    struct rounded r = round_to_float(atom, number, from_integer);
    if ((wide)r.exponent >= top_exponent + (from_integer && has_numbers_at_top(atom)))
        return infinity;
    return (struct packed){float_bits(atom, number.negative, (wide)r.exponent, r.mantissa),
                           r.inexact ? LOST_DIGITS : LOST_NOTHING};
}

INLINE struct packed pack(const struct type *to, const struct type *from, struct number number)
{
    if (to->class == H5T_FLOAT)
        return pack_float(&to->atom, number, from->class == H5T_INTEGER);
    if (to->class == H5T_INTEGER)
        return pack_integer(&to->atom, number);
    return (struct packed){number.digits << to->atom.offset,
                           from->atom.precision > to->atom.precision ? LOST_RANGE : LOST_NOTHING};
}

/* Whether the magnitude passes the largest finite float, before any rounding. */
INLINE bool passes_largest(const struct atom *to, struct number number)
{
    if (number.kind != FINITE || number.digits == 0)
        return false;
    int64_t top = top_bit(number.digits);
    if (top + number.exponent != (int64_t)to->bias)
        return top + number.exponent > (int64_t)to->bias;
    return number.digits << (WIDE_BITS - 1 - top) > ~ones(WIDE_BITS - 1 - fraction_bits(to));
}
