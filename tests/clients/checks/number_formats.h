/* What the bits of a number mean, worked out without the library's conversions. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "../../twin/datatypes.h"

typedef unsigned __int128 wide;

/* A complex number has two parts of this format. */
struct format {
    const char *name;
    hid_t id;
    size_t parts, size, offset, precision;
    bool is_float, is_signed, big_endian, implied;
    size_t sign_at, exponent_at, exponent_bits, mantissa_at, mantissa_bits;
    int bias;
};

static inline struct format format_of(struct named_type type)
{
    struct format f = {.name = type.name, .id = type.id, .parts = 1};
    hid_t part = type.id;
    if (H5Tget_class(part) != H5T_INTEGER && H5Tget_class(part) != H5T_FLOAT) {
        part = MUST(H5Tget_super(part));
        f.parts = 2;
    }
    f.size = H5Tget_size(part);
    f.offset = (size_t)H5Tget_offset(part);
    f.precision = H5Tget_precision(part);
    f.big_endian = H5Tget_order(part) == H5T_ORDER_BE;
    f.is_float = H5Tget_class(part) == H5T_FLOAT;
    f.is_signed = f.is_float || H5Tget_sign(part) == H5T_SGN_2;
    if (f.is_float) {
        MUST(H5Tget_fields(part, &f.sign_at, &f.exponent_at, &f.exponent_bits, &f.mantissa_at,
                           &f.mantissa_bits));
        f.bias = (int)H5Tget_ebias(part);
        f.implied = H5Tget_norm(part) == H5T_NORM_IMPLIED;
    }
    return f;
}

static inline wide ones(size_t count)
{
    return count >= 128 ? ~(wide)0 : ((wide)1 << count) - 1;
}

static inline wide load_bits(const struct format *f, const uint8_t *value)
{
    wide bits = 0;
    for (size_t i = 0; i < f->size; i++)
        bits = bits << 8 | value[f->big_endian ? i : f->size - 1 - i];
    if (!f->is_float)
        return bits;
    /* Stock leaves stale bits outside the fields. */
    return bits & ((wide)1 << f->sign_at | ones(f->exponent_bits) << f->exponent_at |
                   ones(f->mantissa_bits) << f->mantissa_at);
}

static inline void store_bits(const struct format *f, uint8_t *value, wide bits)
{
    for (size_t i = 0; i < f->size; i++, bits >>= 8)
        value[f->big_endian ? f->size - 1 - i : i] = (uint8_t)bits;
}

static inline int fraction_bits(const struct format *f)
{
    return (int)f->mantissa_bits - !f->implied;
}

static inline long double value_of(const struct format *f, wide bits)
{
    if (!f->is_float) {
        wide digits = bits >> f->offset & ones(f->precision);
        bool negative = f->is_signed && digits >> (f->precision - 1);
        return (long double)digits - (negative ? ldexpl(1, (int)f->precision) : 0);
    }
    long double sign = bits >> f->sign_at & 1 ? -1 : 1;
    wide exponent = bits >> f->exponent_at & ones(f->exponent_bits);
    wide digits = bits >> f->mantissa_at & ones(f->mantissa_bits);
    if (exponent == ones(f->exponent_bits))
        return digits & ones((size_t)fraction_bits(f)) ? NAN : sign * INFINITY;
    digits |= exponent > 0 && f->implied ? (wide)1 << f->mantissa_bits : 0;
    return sign *
           ldexpl((long double)digits, (exponent ? (int)exponent : 1) - f->bias - fraction_bits(f));
}

/* Whether `result` is a defensible answer for `exact`: truncated and saturated for an integer, and
 * either neighbour for a float, where infinity comes after the largest finite value and
 * nothing is rounded up from below half the least subnormal. */
static inline bool is_defensible(const struct format *f, long double result, long double exact)
{
    if (!f->is_float) {
        long double end = ldexpl(1, (int)f->precision - f->is_signed);
        return isnan(exact) ||
               result == fminl(fmaxl(truncl(exact), f->is_signed ? -end : 0), end - 1);
    }
    if (isnan(exact) || isnan(result))
        return isnan(exact) && isnan(result);
    if (isinf(exact) || exact == 0)
        return result == exact;
    int top = (int)ones(f->exponent_bits) - 2 - f->bias + 1;
    int exponent = ilogbl(exact) < 1 - f->bias ? 1 - f->bias : ilogbl(exact);
    if (!signbit(result) != !signbit(exact))
        return false;
    if (isinf(result))
        return fabsl(exact) > ldexpl(2 - ldexpl(1, -fraction_bits(f)), top);
    if (fabsl(exact) < ldexpl(1, -f->bias - fraction_bits(f)))
        return result == 0;
    return exponent <= top && fabsl(result - exact) < ldexpl(1, exponent - fraction_bits(f));
}
