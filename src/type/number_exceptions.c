/* Which exceptions the conversion of a number raises, by stock's rules. */
#include "type/number_bits.h"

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
