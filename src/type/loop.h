/* Turns the conversion of one number into a number_loop. Include it first. */
#pragma once

/* GCC vectorises a choice between floats only if it may evaluate both sides, as Clang does. */
#ifndef __clang__
#pragma GCC optimize("no-trapping-math")
#endif

#include <float.h>
#include <math.h>
#include <string.h>

#include "type/numbers.h"

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) /* The choice runs before it starts. */
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

/* The loop is compiled twice: with constant strides, which vectorise, and with any. */
#define DEFINE_LOOP(name, To, From, convert)                                                      \
    static inline __attribute__((always_inline)) void name##_strided(                             \
        uint8_t *restrict to, const uint8_t *restrict from, size_t to_stride, size_t from_stride, \
        size_t count)                                                                             \
    {                                                                                             \
        for (size_t i = 0; i < count; i++, to += to_stride, from += from_stride) {                \
            From x;                                                                               \
            memcpy(&x, from, sizeof x);                                                           \
            To y = convert(x);                                                                    \
            memcpy(to, &y, STORED_BYTES(y));                                                      \
            memset(to + STORED_BYTES(y), 0, sizeof y - STORED_BYTES(y));                          \
        }                                                                                         \
    }                                                                                             \
    WITH_WIDE_VECTORS static void name(const struct strip *s)                                     \
    {                                                                                             \
        if (s->to_stride == sizeof(To) && s->from_stride == sizeof(From))                         \
            name##_strided(s->to, s->from, sizeof(To), sizeof(From), s->count);                   \
        else                                                                                      \
            name##_strided(s->to, s->from, s->to_stride, s->from_stride, s->count);               \
    }

/* The x87 format leaves six bytes unused. */
#define STORED_BYTES(y) \
    _Generic((y), long double : (LDBL_MANT_DIG == 64 ? 10 : sizeof(y)), default : sizeof(y))
