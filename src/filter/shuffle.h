/* Byte shuffle: byte j of every element goes to plane j. Bytes after the last whole element stay at
 * the end. The input and the output must not overlap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void shuffle_bytes(uint8_t *out, const uint8_t *in, size_t size, size_t width);
void unshuffle_bytes(uint8_t *out, const uint8_t *in, size_t size, size_t width);

/* Unshuffles `count` elements from `width` planes, at least two, that lie anywhere. */
void unshuffle_planes(uint8_t *out, const uint8_t *const planes[], size_t count, size_t width);

/* `count` elements of `width` bytes, to move into planes or out of them. */
struct transposition {
    uint8_t *out;
    const uint8_t *in;
    size_t count, width;
    bool to_planes;
    const uint8_t *const *in_planes; /* If set, it stands for `in`. */
};

static inline const uint8_t *input_plane(struct transposition t, size_t plane)
{
    return t.in_planes ? t.in_planes[plane] : t.in + plane * t.count;
}

/* Moves the elements from `first` on. */
void transpose_portable(struct transposition t, size_t first);

/* Moves as many leading elements as suits this processor, perhaps none, and returns how many. */
size_t transpose_vector(struct transposition t);
