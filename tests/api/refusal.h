/* Asserting that a call failed with one message that has certain words. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <hdf5.h>

static inline herr_t find_words(unsigned index, const H5E_error2_t *error, void *words)
{
    (void)index;
    if (strstr(error->desc, *(const char **)words))
        *(const char **)words = NULL;
    return *(const char **)words ? 0 : 1;
}

static inline void assert_refused(int64_t result, const char *words)
{
    assert_true(result < 0);
    assert_int_equal(H5Eget_num(H5E_DEFAULT), 1);
    assert_true(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, find_words, &words) >= 0);
    assert_null(words);
}
