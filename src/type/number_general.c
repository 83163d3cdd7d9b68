/* Integers, floats and bitfields of any precision, position and byte order, one value at a time. */

#include "base/checked.h"
#include "type/numbers.h"

typedef unsigned __int128 wide;

/* Inlined into the loop, the masks that depend only on the types are worked out once. */
#define INLINE static inline __attribute__((always_inline))

enum { WIDE_BITS = 128, EXPONENT_BITS_MAX = 32 };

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

/* Between native types, a value is out of range before it is rounded or truncated. */
static bool beyond_native_range(const struct type *to, const struct type *from,
                                struct number number)
{
    if (to->class == H5T_FLOAT)
        return passes_largest(&to->atom, number);
    if (from->class != H5T_FLOAT || number.kind != FINITE || number.digits == 0)
        return false;
    struct packed truncated = pack_integer(&to->atom, number);
    number.kind = INFINITE;
    return truncated.loss == LOST_DIGITS && truncated.bits == pack_integer(&to->atom, number).bits;
}

/* The distance from the highest set bit to the lowest, in two's complement. */
static int64_t bit_spread(wide bits)
{
    return bits ? top_bit(bits) - top_bit(bits & -bits) : 0;
}

static struct exceptions just(H5T_conv_except_t kind)
{
    return (struct exceptions){1, {kind}};
}

static struct exceptions out_of_range(struct number number)
{
    return just(number.negative ? H5T_CONV_EXCEPT_RANGE_LOW : H5T_CONV_EXCEPT_RANGE_HI);
}

static struct exceptions native_exceptions(const struct type *to, const struct type *from,
                                           const uint8_t *value)
{
    struct number number = unpack(from, value);
    enum loss loss = pack(to, from, number).loss;
    bool to_integer = to->class == H5T_INTEGER;
    if (to_integer && from->class == H5T_FLOAT && from->size == 2 &&
        to->atom.precision - (to->atom.sign == H5T_SGN_2) >= 16)
        return (struct exceptions){0}; /* No half is too high for it, so stock does not look. */
    if (from->class == H5T_INTEGER && !to_integer) {
        if (passes_largest(&to->atom, number))
            return out_of_range(number);
        bool too_spread = bit_spread(load(from, value)) > fraction_bits(&to->atom);
        return too_spread ? just(H5T_CONV_EXCEPT_PRECISION) : (struct exceptions){0};
    }
    if ((loss == LOST_RANGE || beyond_native_range(to, from, number)) &&
        (to_integer || to->size < from->size))
        return out_of_range(number);
    if (to_integer && (loss == LOST_DIGITS || number.kind == NOT_A_NUMBER))
        return just(H5T_CONV_EXCEPT_TRUNCATE);
    return (struct exceptions){0};
}

/* Stock goes by the size of the number, not by what is lost: a float counts as truncated if it has
 * room for a fraction, and is out of range once it reaches the least integer. Below one, only a
 * negative number above -0.5 counts, for an unsigned type. */
static struct exceptions float_to_integer_exceptions(const struct atom *to, const struct atom *from,
                                                     struct number number)
{
    int64_t top = number.digits ? top_bit(number.digits) + number.exponent : -1;
    bool is_signed = to->sign == H5T_SGN_2;
    bool from_half_to_one = top == -1 && number.digits >> fraction_bits(from);
    if (number.digits == 0 || from_half_to_one || (top < 0 && (is_signed || !number.negative)))
        return (struct exceptions){0};
    if (top >= (int64_t)to->precision - is_signed || (number.negative && !is_signed))
        return out_of_range(number);
    return number.exponent < 0 ? just(H5T_CONV_EXCEPT_TRUNCATE) : (struct exceptions){0};
}

static struct exceptions integer_to_float_exceptions(const struct atom *to, struct number number)
{
    struct exceptions found = {0};
    if (number.digits == 0)
        return found;
    if (top_bit(number.digits) > fraction_bits(to))
        found.kinds[found.count++] = H5T_CONV_EXCEPT_PRECISION;
    if ((wide)round_to_float(to, number, true).exponent > ones(to->fields.exponent_bits))
        found.kinds[found.count++] = H5T_CONV_EXCEPT_RANGE_HI;
    return found;
}

struct exceptions find_exceptions(const struct type *to, const struct type *from,
                                  const uint8_t *value, bool native)
{
    if (native)
        return native_exceptions(to, from, value);
    struct number number = unpack(from, value);
    if (number.kind == NOT_A_NUMBER)
        return just(H5T_CONV_EXCEPT_NAN);
    if (number.kind == INFINITE)
        return just(number.negative ? H5T_CONV_EXCEPT_NINF : H5T_CONV_EXCEPT_PINF);
    if (to->class == H5T_INTEGER && from->class == H5T_FLOAT)
        return float_to_integer_exceptions(&to->atom, &from->atom, number);
    if (to->class == H5T_FLOAT && from->class == H5T_INTEGER)
        return integer_to_float_exceptions(&to->atom, number);
    if (pack(to, from, number).loss != LOST_RANGE)
        return (struct exceptions){0};
    return to->class == H5T_FLOAT ? just(H5T_CONV_EXCEPT_RANGE_HI) : out_of_range(number);
}
