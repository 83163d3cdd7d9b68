/* BloscLZ blocks, which c-blosc offers only inside its own frames.
 *
 * A token's top three bits are zero for 1 to 32 literals. Otherwise they are a match's length less
 * two, continued in further bytes if all are set; the low five bits and one more byte are the
 * distance less one, continued in two big-endian bytes if all are set. A block starts and ends with
 * literals, and the top bits of its first token mean nothing. */
#include "base/checked.h"
#include "filter/long_matches.h"
#include "filter/lz_block.h"

enum {
    MAX_LITERALS = 32,
    LENGTH_SHIFT = 5,
    LENGTH_BIAS = 2,
    LONG_LENGTH = 7,
    FAR_DISTANCE = 8191,
    MORE = 255, /* A length's byte that another follows. */
    STRIDE = 16,
};

enum {
    MAX_DISTANCE = FAR_DISTANCE + 65535,
    TABLE_BITS = 13,
    MIN_MATCH = 4,
    SKIP_SHIFT = 5, /* The step grows by one after 2^5 misses, to hurry over noise. */
    TAIL = 12,      /* No match starts this near the end, so that whole words can be read. */
};

struct match {
    size_t length, distance;
};

/* May write MAX_LITERALS bytes too many. */
static inline uint8_t *put_literals(uint8_t *out, const uint8_t *literals, size_t count,
                                    const uint8_t *input_end)
{
    for (; count > MAX_LITERALS; count -= MAX_LITERALS, literals += MAX_LITERALS) {
        *out++ = MAX_LITERALS - 1;
        memcpy(out, literals, MAX_LITERALS);
        out += MAX_LITERALS;
    }
    *out = (uint8_t)(count - 1);
    if (input_end - literals >= MAX_LITERALS)
        memcpy(out + 1, literals, MAX_LITERALS);
    else
        memcpy(out + 1, literals, count);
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

/* How many bytes from `next` on, short of `limit`, equal those `distance` earlier. */
static inline size_t common_length(const uint8_t *next, size_t distance, const uint8_t *limit)
{
    const uint8_t *start = next;
    for (; limit - next >= 16; next += 16) {
        uint64_t low = load_u64(next) ^ load_u64(next - distance);
        uint64_t high = load_u64(next + 8) ^ load_u64(next + 8 - distance);
        if (low | high)
            return (size_t)(next - start) + (low ? 0 : 8) +
                   (size_t)__builtin_ctzl(low ? low : high) / 8;
    }
    while (next < limit && *next == *(next - distance))
        next++;
    return (size_t)(next - start);
}

struct match_finder {
    struct bytes in;
    unsigned hashed_bytes, table_bits;
    uint32_t *latest; /* Where each hash was last seen. */
};

static inline uint32_t *slot_for(const struct match_finder *f, size_t position)
{
    uint64_t key = load_u64(f->in.data + position) << (64 - 8 * f->hashed_bytes);
    return &f->latest[key * 0x9e3779b97f4a7c15U >> (64 - f->table_bits)];
}

/* Advances *position to a match of at least MIN_MATCH bytes and returns its distance, or zero. */
static inline size_t find_match(const struct match_finder *f, size_t *position)
{
    size_t misses = 1U << SKIP_SHIFT;
    for (size_t at = *position; at + TAIL < f->in.size; at += misses++ >> SKIP_SHIFT) {
        const uint8_t *here = f->in.data + at;
        uint32_t *slot = slot_for(f, at);
        size_t source = *slot;
        *slot = (uint32_t)at;
        if (memcmp(here, f->in.data + source, MIN_MATCH) == 0 && at - source <= MAX_DISTANCE) {
            *position = at;
            return at - source;
        }
    }
    return 0;
}

static inline bool has_room(const uint8_t *out, struct room room, size_t literals, size_t length)
{
    size_t most = literals + literals / MAX_LITERALS + length / 128 + MAX_LITERALS + 8;
    return most <= room.size - (size_t)(out - room.data);
}

size_t blosclz_block_encode(struct room room, struct bytes in, bool thorough)
{
    uint32_t latest[1 << TABLE_BITS];
    unsigned size_bits = 64 - (unsigned)__builtin_clzl(in.size | 1);
    /* Hashing more than the shortest match finds fewer, longer matches, which is quicker. */
    struct match_finder finder = {in, thorough ? 5 : 6, (unsigned)min_u64(size_bits, TABLE_BITS),
                                  latest};
    memset(latest, 0, sizeof *latest << finder.table_bits);
    const uint8_t *end = in.data + in.size;
    uint8_t *out = room.data;
    size_t done = 0;
    for (size_t at = 1, distance; (distance = find_match(&finder, &at)) > 0; done = at) {
        size_t stop = at + MIN_MATCH;
        stop += common_length(in.data + stop, distance, end - 1);
        while (at > done && at > distance && in.data[at - 1] == in.data[at - 1 - distance])
            at--;
        if (!has_room(out, room, at - done, stop - at))
            return 0;
        out = put_literals(out, in.data + done, at - done, end);
        out = put_match(out, stop - at, distance);
        at = stop;
        if (at + TAIL < in.size)
            *slot_for(&finder, at - 1) = (uint32_t)at - 1;
    }
    if (!has_room(out, room, in.size - done, 0))
        return 0;
    return (size_t)(put_literals(out, in.data + done, in.size - done, end) - room.data);
}

size_t blosclz_block_encode_long(struct room room, struct bytes in)
{
    struct long_matcher matcher = {.in = in};
    struct long_match matches[LONG_MATCH_BATCH];
    const uint8_t *next = in.data, *end = in.data + in.size;
    uint8_t *out = room.data;
    for (size_t count; (count = long_matches_next(matches, &matcher)) > 0;) {
        for (const struct long_match *match = matches; match < matches + count; match++) {
            if (!has_room(out, room, match->literals, match->length))
                return 0;
            out = put_literals(out, next, match->literals, end);
            out = put_match(out, match->length, match->distance);
            next += match->literals + match->length;
        }
    }
    if (!has_room(out, room, in.size - matcher.done, 0))
        return 0;
    return (size_t)(put_literals(out, next, in.size - matcher.done, end) - room.data);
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
