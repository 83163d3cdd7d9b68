/* BloscLZ blocks. liblz4 finds matches much faster than c-blosc's own encoder, and every LZ4 match
 * can be spelt in BloscLZ, so the encoder here only rewrites LZ4's sequences.
 *
 * A token's top three bits are zero for 1 to 32 literals. Otherwise they are a match's length less
 * two, continued in further bytes if all are set; the low five bits and one more byte are the
 * distance less one, continued in two big-endian bytes if all are set. A block starts and ends with
 * literals, and the top bits of its first token mean nothing. */
#include "base/checked.h"
#include "filter/lz_block.h"

enum {
    MAX_LITERALS = 32,
    LENGTH_SHIFT = 5,
    LENGTH_BIAS = 2,
    LONG_LENGTH = 7,
    FAR_DISTANCE = 8191,
    MORE = 255, /* A length's byte that another follows. */
    LZ4_LONG_LENGTH = 15,
    LZ4_LENGTH_BIAS = 4,
    STRIDE = 16,
};

static inline size_t read_lz4_length(const uint8_t **next, size_t length)
{
    if (length == LZ4_LONG_LENGTH)
        do
            length += **next;
        while (*(*next)++ == MORE);
    return length;
}

/* Copies whole strides, and so may read and write MAX_LITERALS bytes too many. */
static inline uint8_t *put_literals(uint8_t *out, const uint8_t *literals, size_t count)
{
    for (; count > MAX_LITERALS; count -= MAX_LITERALS, literals += MAX_LITERALS) {
        *out++ = MAX_LITERALS - 1;
        out = mempcpy(out, literals, MAX_LITERALS);
    }
    *out = (uint8_t)(count - 1);
    memcpy(out + 1, literals, MAX_LITERALS);
    return out + count + (count > 0);
}

/* The common choices are made without branches, which would be unpredictable. */
static inline uint8_t *put_match(uint8_t *out, size_t length, size_t distance)
{
    size_t code = length - LENGTH_BIAS, near = min_u64(distance - 1, FAR_DISTANCE);
    *out++ = (uint8_t)(min_u64(code, LONG_LENGTH) << LENGTH_SHIFT | near >> 8);
    for (; code >= LONG_LENGTH + MORE; code -= MORE)
        *out++ = MORE;
    *out = (uint8_t)(code - LONG_LENGTH);
    out += code >= LONG_LENGTH;
    size_t beyond = distance - 1 - near;
    out[0] = (uint8_t)near;
    out[1] = (uint8_t)(beyond >> 8);
    out[2] = (uint8_t)beyond;
    return out + 1 + 2 * (size_t)(near == FAR_DISTANCE);
}

size_t blosclz_block_from_lz4(struct room room, struct bytes lz4)
{
    const uint8_t *next = lz4.data, *end = lz4.data + lz4.size;
    uint8_t *out = room.data;
    while (next < end) {
        size_t token = *next++;
        size_t count = read_lz4_length(&next, token >> 4), length = 0, distance = 0;
        const uint8_t *literals = next;
        next += count;
        if (next < end) {
            distance = next[0] | (size_t)next[1] << 8;
            next += 2;
            length = read_lz4_length(&next, token & LZ4_LONG_LENGTH) + LZ4_LENGTH_BIAS;
        }
        size_t most = count + count / MAX_LITERALS + length / 128 + MAX_LITERALS + 8;
        if (most > room.size - (size_t)(out - room.data))
            return 0;
        out = put_literals(out, literals, count);
        if (length > 0)
            out = put_match(out, length, distance);
    }
    return (size_t)(out - room.data);
}

/* `spare` bytes after the match may be overwritten. */
static inline void copy_match(uint8_t *out, size_t length, size_t distance, size_t spare)
{
    const uint8_t *source = out - distance;
    if (distance >= STRIDE && spare >= 2 * (size_t)STRIDE) {
        for (size_t i = 0; i < length; i += 2 * (size_t)STRIDE) {
            memcpy(out + i, source + i, STRIDE);
            memcpy(out + i + STRIDE, source + i + STRIDE, STRIDE);
        }
    } else if (distance == 1) {
        memset(out, *source, length);
    } else {
        /* Each copy doubles the stretch that holds the pattern. */
        for (size_t done = 0; done < length; done += distance + done)
            memcpy(out + done, source, min_u64(distance + done, length - done));
    }
}

struct match {
    size_t length, distance;
};

/* Returns what follows the match, or NULL if the input ends first. */
static inline const uint8_t *read_match(struct match *match, size_t token, const uint8_t *next,
                                        const uint8_t *end)
{
    size_t length = token >> LENGTH_SHIFT;
    if (end - next < 3) /* Too few for the distance and the literals that must follow. */
        return NULL;
    size_t extra = length == LONG_LENGTH ? *next : 0;
    next += length == LONG_LENGTH;
    for (length += extra; extra == MORE; length += extra) {
        if (end - next < 3)
            return NULL;
        extra = *next++;
    }
    size_t distance = (token % MAX_LITERALS) << 8 | *next++;
    if (distance == FAR_DISTANCE) {
        if (end - next < 2)
            return NULL;
        distance += (size_t)next[0] << 8 | next[1];
        next += 2;
    }
    *match = (struct match){length + LENGTH_BIAS, distance + 1};
    return next;
}

bool blosclz_block_decode(struct room room, struct bytes in)
{
    if (in.size == 0)
        return room.size == 0;
    const uint8_t *next = in.data, *end = in.data + in.size;
    size_t done = 0;
    for (size_t token = *next++ % MAX_LITERALS;; token = *next++) {
        size_t space = room.size - done;
        if (token < MAX_LITERALS) {
            size_t count = token + 1, available = min_u64(space, (size_t)(end - next));
            if (available >= MAX_LITERALS)
                memcpy(room.data + done, next, MAX_LITERALS);
            else if (available >= count)
                memcpy(room.data + done, next, count);
            else
                return false;
            next += count;
            done += count;
        } else {
            struct match match;
            next = read_match(&match, token, next, end);
            if (!next || match.length > space || match.distance > done)
                return false;
            copy_match(room.data + done, match.length, match.distance, space - match.length);
            done += match.length;
        }
        if (next == end)
            return done == room.size;
    }
}
