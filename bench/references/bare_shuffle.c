#include "bare_shuffle.h"

#include <blosc2.h>

#include "job.h"

void bare_shuffle(void *out, const void *in, size_t size, size_t width)
{
    MUST(blosc2_shuffle((int32_t)width, (int32_t)size, in, out));
}

void bare_unshuffle(void *out, const void *in, size_t size, size_t width)
{
    MUST(blosc2_unshuffle((int32_t)width, (int32_t)size, in, out));
}
