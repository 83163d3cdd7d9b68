/* What strings_test writes. */
#pragma once

#include <stdio.h>

#define FILL_TEXT "not written"

enum { CONTIGUOUS, CHUNKED, COMPRESSED, COMPACT, LAYOUTS };
enum { STRINGS = 1000, ROUNDS = 30, TEXT_SIZE = 200 };

static const char *const string_files[LAYOUTS] = {"contiguous.h5", "chunked.h5", "compressed.h5",
                                                  "compact.h5"};

/* Every tenth is empty. */
static inline const char *text_of(char out[TEXT_SIZE], int index, int round)
{
    return index % 10 > 0 && snprintf(out, TEXT_SIZE, "%d in round %150d", index, round) > 0 ? out
                                                                                             : "";
}
