/* Loops between the 16-bit floats and C's. They give the same bits as convert_general. */
#include "type/loop.h"

#define INLINE static inline __attribute__((always_inline))

enum { HALF_FRACTION = 10, BFLOAT_FRACTION = 7, FLOAT_FRACTION = 23, DOUBLE_FRACTION = 52 };

/* `Bits` is the unsigned integer of the size of `Real`, which has `wide` bits of fraction. The
 * short float has `fraction` of them. */
#define DEFINE_KERNELS(Real, Bits, wide, wide_bias)                                              \
    union Real##_view {                                                                          \
        Real number;                                                                             \
        Bits bits;                                                                               \
    };                                                                                           \
    INLINE Real Real##_of(Bits bits)                                                             \
    {                                                                                            \
        return (union Real##_view){.bits = bits}.number;                                         \
    }                                                                                            \
    INLINE Bits Real##_bits(Real number)                                                         \
    {                                                                                            \
        return (union Real##_view){number}.bits;                                                 \
    }                                                                                            \
    INLINE Bits Real##_widened(uint16_t x, unsigned fraction, bool native)                       \
    {                                                                                            \
        const Bits rebias = (Bits)((wide_bias) - (0x3fff >> fraction)) << (wide);                \
        const Bits top = 0x7fffU >> fraction << fraction, all = ~(Bits)0 >> 1;                   \
        Bits magnitude = x & 0x7fffU, moved = magnitude << ((wide)-fraction);                    \
        /* A subnormal is given a leading bit, which is then subtracted. */                      \
        Bits least = rebias + ((Bits)1 << (wide));                                               \
        Bits small = Real##_bits(Real##_of(least + moved) - Real##_of(least));                   \
        Bits infinity = Real##_bits(INFINITY);                                                   \
        Bits nan = native ? infinity | moved | (Bits)1 << ((wide)-1) : all;                      \
        Bits finite = magnitude >> fraction ? moved + rebias : small;                            \
        Bits y = magnitude < top ? finite : magnitude == top ? infinity : nan;                   \
        return y | (Bits)(x >> 15) << (8 * sizeof y - 1);                                        \
    }                                                                                            \
    INLINE uint16_t Real##_narrowed(Bits x, unsigned fraction, bool native)                      \
    {                                                                                            \
        const Bits rebias = (Bits)((wide_bias) - (0x3fff >> fraction)) << (wide);                \
        const Bits top = 0x7fffU >> fraction << fraction;                                        \
        const unsigned cut = (wide)-fraction;                                                    \
        Bits magnitude = x & ~(Bits)0 >> 1;                                                      \
        Bits odd = native ? magnitude >> cut & 1 : 1;                                            \
        Bits y = (magnitude - rebias + ((Bits)1 << (cut - 1)) - 1 + odd) >> cut;                 \
        /* Adding a number whose last bit is the least subnormal rounds to even, unless the last \
         * bit of the source is first set. */                                                    \
        Bits anchor = rebias + ((Bits)(cut + 1) << (wide));                                      \
        Bits small = Real##_bits(Real##_of(magnitude | !native) + Real##_of(anchor)) - anchor;   \
        y = magnitude < rebias + ((Bits)1 << (wide)) ? small : y;                                \
        y -= !native & (y == 2) &                                                                \
             (Real##_of(magnitude) + Real##_of(magnitude) <                                      \
              Real##_of(Real##_widened(4, fraction, true)));                                     \
        Bits beyond = native ? rebias + ((top - 1) << cut) + 1 : rebias + (top << cut);          \
        y = magnitude >= beyond ? top : y < top ? y : top - 1;                                   \
        Bits nan = native ? top | (magnitude >> cut & 0x7fffU) | 1U << (fraction - 1) : 0x7fffU; \
        y = magnitude > Real##_bits(INFINITY) ? nan : y;                                         \
        return (uint16_t)(y | x >> (8 * sizeof x - 1) << 15);                                    \
    }

DEFINE_KERNELS(float, uint32_t, FLOAT_FRACTION, 127)
DEFINE_KERNELS(double, uint64_t, DOUBLE_FRACTION, 1023)

#define DEFINE_PAIR(name, Real, Bits, fraction, native)             \
    INLINE Bits name##_as_##Real(uint16_t x)                        \
    {                                                               \
        return Real##_widened(x, fraction, native);                 \
    }                                                               \
    INLINE uint16_t Real##_as_##name(Bits x)                        \
    {                                                               \
        return Real##_narrowed(x, fraction, native);                \
    }                                                               \
    DEFINE_LOOP(name##_to_##Real, Bits, uint16_t, name##_as_##Real) \
    DEFINE_LOOP(Real##_to_##name, uint16_t, Bits, Real##_as_##name)

#define EACH_SHORT_FLOAT(X)             \
    X(native_half, HALF_FRACTION, true) \
    X(half, HALF_FRACTION, false) X(bfloat, BFLOAT_FRACTION, false)

#define AS_LOOPS(name, fraction, native)                 \
    DEFINE_PAIR(name, float, uint32_t, fraction, native) \
    DEFINE_PAIR(name, double, uint64_t, fraction, native)
EACH_SHORT_FLOAT(AS_LOOPS)

#define AS_KIND(name, ...) KIND_##name,
enum kind { EACH_SHORT_FLOAT(AS_KIND) KINDS };

/* By whether the loop narrows, and whether the other side is a double. */
#define AS_ROW(name, ...) \
    {{name##_to_float, name##_to_double}, {float_to_##name, double_to_##name}},
static number_loop *const loops[KINDS][2][2] = {EACH_SHORT_FLOAT(AS_ROW)};

static bool is_short_float(const struct type *type, uint32_t fraction)
{
    struct type model = float_model(15 - fraction, fraction, type->atom.order);
    return type->class == H5T_FLOAT && type->size == model.size &&
           type->atom.order <= H5T_ORDER_BE &&
           memcmp(&model.atom, &type->atom, sizeof model.atom) == 0;
}

bool is_half(const struct type *type)
{
    return is_short_float(type, HALF_FRACTION);
}

number_loop *half_loop_for(const struct type *to, const struct type *from)
{
    bool narrows = to->size < from->size;
    const struct type *shorter = narrows ? to : from;
    enum number_format other = number_format_of(narrows ? from : to);
    if (other != FORMAT_f32 && other != FORMAT_f64)
        return NULL;
    enum kind kind = conversion_is_native(to, from) ? KIND_native_half : KIND_half;
    if (is_short_float(shorter, BFLOAT_FRACTION))
        kind = KIND_bfloat;
    else if (!is_half(shorter))
        return NULL;
    return loops[kind][narrows][other == FORMAT_f64];
}
