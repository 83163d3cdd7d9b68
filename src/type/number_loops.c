/* One loop for each pair of C's number formats, written so that the compiler can vectorise it. */

#include "type/loop.h"

#include "base/checked.h"

DEFINE_LOOP(swap_16, uint16_t, uint16_t, __builtin_bswap16)
DEFINE_LOOP(swap_32, uint32_t, uint32_t, __builtin_bswap32)
DEFINE_LOOP(swap_64, uint64_t, uint64_t, __builtin_bswap64)

void swap_bytes(const struct strip *strip, size_t size)
{
    if (size == sizeof(uint16_t))
        swap_16(strip);
    else if (size == sizeof(uint32_t))
        swap_32(strip);
    else if (size == sizeof(uint64_t))
        swap_64(strip);
    else
        for (size_t i = 0; i < strip->count; i++)
            for (size_t b = 0; b < size; b++)
                strip->to[i * strip->to_stride + b] =
                    strip->from[i * strip->from_stride + size - 1 - b];
}

/* The preprocessor cannot nest a list in itself, so sources and destinations are listed apart. */
#define EACH_INTEGER_DESTINATION(X, ...)               \
    X(i8, int8_t, INT8_MIN, INT8_MAX, __VA_ARGS__)     \
    X(u8, uint8_t, 0, UINT8_MAX, __VA_ARGS__)          \
    X(i16, int16_t, INT16_MIN, INT16_MAX, __VA_ARGS__) \
    X(u16, uint16_t, 0, UINT16_MAX, __VA_ARGS__)       \
    X(i32, int32_t, INT32_MIN, INT32_MAX, __VA_ARGS__) \
    X(u32, uint32_t, 0, UINT32_MAX, __VA_ARGS__)       \
    X(i64, int64_t, INT64_MIN, INT64_MAX, __VA_ARGS__) \
    X(u64, uint64_t, 0, UINT64_MAX, __VA_ARGS__)
#define EACH_FLOAT_DESTINATION(X, ...)             \
    X(f32, float, -FLT_MAX, FLT_MAX, __VA_ARGS__)  \
    X(f64, double, -DBL_MAX, DBL_MAX, __VA_ARGS__) \
    X(extended, long double, -LDBL_MAX, LDBL_MAX, __VA_ARGS__)
#define EACH_INTEGER_SOURCE(X) \
    X(i8, int8_t)              \
    X(u8, uint8_t)             \
    X(i16, int16_t)            \
    X(u16, uint16_t)           \
    X(i32, int32_t)            \
    X(u32, uint32_t)           \
    X(i64, int64_t)            \
    X(u64, uint64_t)
#define EACH_FLOAT_SOURCE(X) X(f32, float) X(f64, double) X(extended, long double)

#define AS_LIMITS(name, T, least, most, ...)   \
    static const int64_t least_##name = least; \
    static const uint64_t most_##name = most;
EACH_INTEGER_DESTINATION(AS_LIMITS, )

static inline int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#define INTEGER_TO_INTEGER(to, To, least, most, from, From)       \
    static inline To from##_as_##to(From x)                       \
    {                                                             \
        const From low = (From)greater(least_##to, least_##from); \
        const From high = (From)min_u64(most_##to, most_##from);  \
        return (To)(x < low ? low : x > high ? high : x);         \
    }                                                             \
    DEFINE_LOOP(from##_to_##to, To, From, from##_as_##to)

#define INTEGER_TO_FLOAT(to, To, least, most, from, From) \
    DEFINE_LOOP(from##_to_##to, To, From, (To))

/* Where the largest integer has no exact float, `high` is the power of two above it. */
#define FLOAT_TO_INTEGER(to, To, least, most, from, From)                              \
    static inline To from##_saturated_##to(From x)                                     \
    {                                                                                  \
        const From low = (From)(least);                                                \
        const From high = (From)(most);                                                \
        From inside = ((x > low) & (x < high)) ? x : 0;                                \
        return x >= high ? (most) : x <= low ? (least) : (To)inside;                   \
    }                                                                                  \
    static inline To from##_as_##to(From x)                                            \
    {                                                                                  \
        To y = from##_saturated_##to(x);                                               \
        return isnan(x) ? (To)native_nan(sizeof(To), (least) != 0, FORMAT_##from) : y; \
    }                                                                                  \
    DEFINE_LOOP(from##_to_##to, To, From, from##_as_##to)                              \
    DEFINE_LOOP(from##_foreign_##to, To, From, from##_saturated_##to)

/* Anything beyond the largest finite value is infinite, even if it would round down. */
#define FLOAT_TO_FLOAT(to, To, least, most, from, From)             \
    static inline To from##_as_##to(From x)                         \
    {                                                               \
        const From high = sizeof(To) < sizeof x ? (From)(most) : 0; \
        if (sizeof(To) < sizeof x) {                                \
            x = x > high ? (From)INFINITY : x;                      \
            x = x < -high ? (From)-INFINITY : x;                    \
        }                                                           \
        return (To)x;                                               \
    }                                                               \
    DEFINE_LOOP(from##_to_##to, To, From, from##_as_##to)

#define FROM_INTEGER(from, From)                             \
    EACH_INTEGER_DESTINATION(INTEGER_TO_INTEGER, from, From) \
    EACH_FLOAT_DESTINATION(INTEGER_TO_FLOAT, from, From)
#define FROM_FLOAT(from, From)                             \
    EACH_INTEGER_DESTINATION(FLOAT_TO_INTEGER, from, From) \
    EACH_FLOAT_DESTINATION(FLOAT_TO_FLOAT, from, From)
EACH_INTEGER_SOURCE(FROM_INTEGER)
EACH_FLOAT_SOURCE(FROM_FLOAT)

static inline uint64_t widen_foreign(float x)
{
    union {
        double number;
        uint64_t bits;
    } y = {x};
    return isnan(x) ? y.bits | INT64_MAX : y.bits;
}

static inline uint32_t narrow_foreign(uint64_t bits)
{
    union {
        uint64_t bits;
        double number;
    } x = {bits & INT64_MAX};
    uint32_t sign = (uint32_t)(bits >> 63) << 31;
    if (isnan(x.number))
        return sign | INT32_MAX;
    float limit = x.number >= 0x1p128 ? INFINITY : FLT_MAX;
    x.bits |= 1; /* Breaks a tie upwards, and moves nothing else. */
    union {
        float number;
        uint32_t bits;
    } y = {x.number < FLT_MAX ? (float)x.number : limit};
    return sign | (y.bits - (y.bits == 2 && x.number < 0x1p-148)); /* See round_to_float. */
}

DEFINE_LOOP(f32_foreign_f64, uint64_t, float, widen_foreign)
DEFINE_LOOP(f64_foreign_f32, uint32_t, uint64_t, narrow_foreign)

#define AS_CELL(to, To, least, most, from, kind) [FORMAT_##from][FORMAT_##to] = from##kind##to,
#define AS_ROW(from, From) \
    EACH_INTEGER_DESTINATION(AS_CELL, from, _to_) EACH_FLOAT_DESTINATION(AS_CELL, from, _to_)
#define AS_FOREIGN_ROW(from, From) EACH_INTEGER_DESTINATION(AS_CELL, from, _foreign_)

static number_loop *const native_loops[FORMAT_OTHER][FORMAT_OTHER] = {
    EACH_INTEGER_SOURCE(AS_ROW) EACH_FLOAT_SOURCE(AS_ROW)};

/* From floats, when either side is big-endian. */
static number_loop *const foreign_loops[FORMAT_OTHER][FORMAT_OTHER] = {
    [FORMAT_f32][FORMAT_f64] = f32_foreign_f64,
    [FORMAT_f64][FORMAT_f32] = f64_foreign_f32,
    EACH_FLOAT_SOURCE(AS_FOREIGN_ROW)};

enum number_format number_format_of(const struct type *type)
{
    size_t size = type->size;
    if ((size & (size - 1)) != 0 || type->atom.order > H5T_ORDER_BE)
        return FORMAT_OTHER;
    unsigned power = (unsigned)__builtin_ctzll(size);
    struct type model;
    enum number_format format;
    if (type->class == H5T_INTEGER && size <= sizeof(int64_t)) {
        model = integer_model(size, type->atom.sign, H5T_ORDER_LE);
        format = FORMAT_i8 + 2 * power + (type->atom.sign == H5T_SGN_NONE);
    } else if (type->class == H5T_FLOAT) {
        model = native_float_model(size);
        format = FORMAT_f32 + power - 2;
    } else {
        return FORMAT_OTHER;
    }
    model.atom.order = type->atom.order;
    bool same = model.size == size && memcmp(&model.atom, &type->atom, sizeof model.atom) == 0;
    return same ? format : FORMAT_OTHER;
}

static bool is_native(const struct type *type)
{
    if (type->class != H5T_FLOAT || type->size != 2)
        return type->atom.order == H5T_ORDER_LE && number_format_of(type) != FORMAT_OTHER;
    return type_services.half_is_native && type->atom.order == H5T_ORDER_LE && is_half(type);
}

bool conversion_is_native(const struct type *to, const struct type *from)
{
    return is_native(real_part(to)) && is_native(real_part(from));
}

number_loop *number_loop_for(const struct type *to, const struct type *from)
{
    enum number_format source = number_format_of(from);
    enum number_format destination = number_format_of(to);
    if (source == FORMAT_OTHER || destination == FORMAT_OTHER)
        return half_loop_for(to, from);
    bool foreign = from->class == H5T_FLOAT && !conversion_is_native(to, from);
    return (foreign ? foreign_loops : native_loops)[source][destination];
}
