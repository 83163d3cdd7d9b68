/* Size arithmetic that reports overflow, and small numeric helpers. */
#pragma once

#include <stdint.h>

/* Each stores the result and yields true if it fits in *out. */
#define checked_add(out, a, b) (!__builtin_add_overflow((a), (b), (out)))
#define checked_mul(out, a, b) (!__builtin_mul_overflow((a), (b), (out)))

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)
#define GIB ((uint64_t)1 << 30)

#define CACHE_LINE ((uint64_t)64)

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b != 0);
}

static inline uint64_t round_up(uint64_t a, uint64_t multiple)
{
    return divide_up(a, multiple) * multiple;
}

/* Negative, zero or positive, as qsort wants. */
static inline int compare_u64(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}
