/* Guessing which word was meant. */
#pragma once

#include <stddef.h>

/* All zeros but `given` before the first candidate. */
struct guess {
    const char *given;
    size_t length;
    const char *best; /* NULL while no candidate is near enough to be a slip. */
    size_t distance;
};

/* Case is ignored. Of candidates that are equally near, the first is kept. */
void guess_consider(struct guess *guess, const char *candidate);
