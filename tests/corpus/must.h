/* Steps that set the scene. */
#pragma once

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* Stops the program unless the step succeeds. Yields its result. */
#define MUST(expression) must(#expression, (hid_t)(expression))

static inline hid_t must(const char *text, hid_t value)
{
    if (value < 0) {
        H5Eprint2(H5E_DEFAULT, stdout);
        printf("%s failed\n", text);
        exit(EXIT_FAILURE);
    }
    return value;
}
