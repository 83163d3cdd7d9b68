/* The two ways to convert numbers: loops for the formats of C, and a general one for the rest.
 *
 * Stock rounds and saturates in one way between native types, where the processor does the work,
 * and in another for every other pair. Both are followed here, so that values agree bit for bit:
 *
 *                           both native               any other pair
 *   float to float          ties to even              ties away from zero; NaN is all ones
 *   NaN to an integer       what x86-64 gives         zero
 *
 * Where stock gives a wrong number, the result here is the right one;
 * docs/datatypes.md lists those cases. */
#pragma once

#include "type/steps.h"

static inline const struct type *real_part(const struct type *type)
{
    return type->class == H5T_COMPLEX ? type->base : type;
}

enum number_format {
    FORMAT_i8,
    FORMAT_u8,
    FORMAT_i16,
    FORMAT_u16,
    FORMAT_i32,
    FORMAT_u32,
    FORMAT_i64,
    FORMAT_u64,
    FORMAT_f32,
    FORMAT_f64,
    FORMAT_extended,
    FORMAT_OTHER
};

/* For a NaN the processor gives the least integer of the width that it converts at; the cast then
 * cuts it. */
static inline uint64_t native_nan(size_t size, bool is_signed, enum number_format from)
{
    size_t narrowest = from == FORMAT_extended ? sizeof(int16_t) : sizeof(int32_t);
    bool whole = size == sizeof(int64_t) || (is_signed && size >= narrowest);
    return whole ? (uint64_t)1 << (8 * size - 1) : 0;
}

/* Which of C's formats the type has, in either byte order. */
enum number_format number_format_of(const struct type *type);

/* NULL if the pair has no loop. The loop takes and gives little-endian values. */
number_loop *number_loop_for(const struct type *to, const struct type *from);

/* The same between a float or a double and a half or a bfloat16. */
number_loop *half_loop_for(const struct type *to, const struct type *from);

bool is_half(const struct type *type); /* In either byte order. */

/* Reverses each value of `size` bytes. */
void swap_bytes(const struct strip *strip, size_t size);

/* Fails, naming the feature, if convert_general cannot read or write the type. */
MUST_CHECK status check_general(const struct type *type);

void convert_general(const struct type *to, const struct type *from, struct strip strip);

/* What the caller's callback hears of one value, in order, until it handles one. */
struct exceptions {
    size_t count;
    H5T_conv_except_t kinds[2];
};

struct exceptions find_exceptions(const struct type *to, const struct type *from,
                                  const uint8_t *value, bool native);
