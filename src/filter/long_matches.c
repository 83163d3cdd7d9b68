#include "filter/long_matches.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/checked.h"
#include "filter/codec.h"

enum {
    SHORTEST = 24,
    WIDE = 64,
    MARGIN = WIDE + LONG_MATCH_TAIL,
    SKIP_SHIFT = 5, /* The step grows by one after 2^5 misses, to hurry over noise. */
};

/* A bit for each of 16 bytes that equals the one `distance` before it. */
static inline uint64_t equal_16(const uint8_t *at, size_t distance)
{
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(
        _mm_loadu_si128((const void *)at), _mm_loadu_si128((const void *)(at - distance))));
#else
    uint64_t bits = 0;
    for (unsigned i = 0; i < 16; i++)
        bits |= (uint64_t)(at[i] == (at - distance)[i]) << i;
    return bits;
#endif
}

static inline uint64_t equal_64(const uint8_t *at, size_t distance)
{
    return equal_16(at, distance) | equal_16(at + 16, distance) << 16 |
           equal_16(at + 32, distance) << 32 | equal_16(at + 48, distance) << 48;
}

/* Advances *position to a match and returns its distance, or zero. */
static inline size_t find(struct long_matcher *matcher, const uint8_t *in, size_t *position,
                          size_t end)
{
    size_t misses = 1U << SKIP_SHIFT;
    for (size_t at = *position; at < end; at += misses++ >> SKIP_SHIFT) {
        uint64_t hash = (load_u64(in + at) + 3 * load_u64(in + at + 8)) * 0x9e3779b97f4a7c15U +
                        load_u64(in + at + 16) * 0xd6e8feb86659fd93U;
        uint16_t *slot = &matcher->latest[hash >> (64 - LONG_MATCH_TABLE_BITS)];
        size_t distance = (uint16_t)(at - *slot); /* No more than `at`, which only rises. */
        *slot = (uint16_t)at;
        if (distance > 0 &&
            (equal_16(in + at, distance) & equal_16(in + at + 8, distance)) == 0xffff) {
            *position = at;
            return distance;
        }
    }
    return 0;
}

size_t long_matches_next(struct long_match out[LONG_MATCH_BATCH], struct long_matcher *matcher)
{
    if (matcher->finished)
        return 0;
    const uint8_t *in = matcher->in.data;
    size_t end = matcher->in.size - min_u64(matcher->in.size, MARGIN + SHORTEST);
    size_t count = 0, done = matcher->done, at = done, distance;
    while (count < LONG_MATCH_BATCH && (distance = find(matcher, in, &at, end)) > 0) {
        size_t stop = at + SHORTEST;
        uint64_t differing;
        while ((differing = ~equal_64(in + stop, distance)) == 0 && stop + WIDE < end)
            stop += WIDE;
        stop += differing ? (size_t)__builtin_ctzll(differing) : 0;
        if (at >= distance + 16)
            at -= min_u64((size_t)__builtin_clzll(~(equal_16(in + at - 16, distance) << 48)),
                          at - done);
        out[count++] =
            (struct long_match){(uint32_t)(at - done), (uint32_t)(stop - at), (uint32_t)distance};
        done = at = stop;
    }
    matcher->done = done;
    matcher->finished = count < LONG_MATCH_BATCH;
    return count;
}
