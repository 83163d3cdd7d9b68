/* cmocka, with repeatable random numbers and assertions on statuses. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/table.h"

#define assert_ok(call) assert_int_equal((call), OK)

#define assert_fails(call, code, words)                         \
    do {                                                        \
        assert_int_equal((call), (code));                       \
        assert_non_null(strstr(error_latest()->text, (words))); \
        error_clear();                                          \
    } while (0)

/* A number below `bound`, from the same series in every run. */
static inline uint64_t draw(uint64_t bound)
{
    static uint64_t drawn;
    return bound > 0 ? hash_u64(++drawn) % bound : 0;
}

static inline void draw_bytes(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(1 + draw(UINT8_MAX));
}
