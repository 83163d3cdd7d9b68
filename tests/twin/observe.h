/* Printing what a twin program observes. */
#pragma once

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>

/* Prints an expression and its value, with every negative one as -1. */
#define OBSERVE(expression) observe(#expression, (long long)(expression))

/* Stops the program unless a step that sets the scene succeeds. Yields its result. */
#define MUST(expression) must(#expression, (long long)(expression))

static inline void observe(const char *text, long long value)
{
    printf("%s = %lld\n", text, value < 0 ? -1 : value);
}

static inline hid_t must(const char *text, long long value)
{
    if (value < 0) {
        printf("%s failed\n", text);
        exit(EXIT_FAILURE);
    }
    return value;
}
