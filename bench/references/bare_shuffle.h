/* c-blosc2's vectorised byte shuffle. It sits apart because that library's header and c-blosc's
 * cannot share a source file. */
#pragma once

#include <stddef.h>

void bare_shuffle(void *out, const void *in, size_t size, size_t width);
void bare_unshuffle(void *out, const void *in, size_t size, size_t width);
