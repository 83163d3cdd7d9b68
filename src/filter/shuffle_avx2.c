/* The byte shuffle in AVX2. Each 128-bit lane transposes 16 elements on its own.
 *
 * Number the bytes of a lane across n vectors. Interleaving the first half of the vectors with the
 * second rotates the bits of that number left by one. An element's byte has the number (element,
 * plane), so four rounds make it (plane, element), and log2(n) more bring it back. */
#include "filter/shuffle.h"

#ifdef __x86_64__

#include <immintrin.h>

#include "base/checked.h"

#define AVX2   __attribute__((target("avx2")))
#define KERNEL static inline __attribute__((always_inline)) AVX2
#define UNROLL _Pragma("GCC unroll 16")

enum { LANE = 16, LANE_BITS = 4, GROUP = 2 * LANE };

KERNEL void interleave(__m256i v[], size_t n, int rounds)
{
    UNROLL
    for (int round = 0; round < rounds; round++) {
        __m256i next[LANE];
        UNROLL
        for (size_t i = 0; i < n / 2; i++) {
            next[2 * i] = _mm256_unpacklo_epi8(v[i], v[i + n / 2]);
            next[2 * i + 1] = _mm256_unpackhi_epi8(v[i], v[i + n / 2]);
        }
        UNROLL
        for (size_t i = 0; i < n; i++)
            v[i] = next[i];
    }
}

/* Where a group's bytes are. On the element side, vector i starts at `elements + i * step`. */
struct tile {
    size_t elements, step;
    size_t first_plane, plane_count, in_plane;
};

KERNEL void tile_to_planes(struct transposition t, struct tile tile, size_t n)
{
    __m256i v[LANE];
    UNROLL
    for (size_t i = 0; i < n; i++) {
        const uint8_t *low = t.in + tile.elements + i * tile.step;
        v[i] = _mm256_loadu2_m128i((const void *)(low + LANE * t.width), (const void *)low);
    }
    interleave(v, n, LANE_BITS);
    UNROLL
    for (size_t i = 0; i < n; i++)
        if (i < tile.plane_count)
            _mm256_storeu_si256((void *)(t.out + (tile.first_plane + i) * t.count + tile.in_plane),
                                v[i]);
}

/* Stores go in rising order, since that of a narrow element spills into the next. */
KERNEL void tile_to_elements(struct transposition t, struct tile tile, size_t n)
{
    __m256i v[LANE];
    UNROLL
    for (size_t i = 0; i < n; i++)
        v[i] = i < tile.plane_count
                   ? _mm256_loadu_si256(
                         (const void *)(input_plane(t, tile.first_plane + i) + tile.in_plane))
                   : _mm256_setzero_si256();
    interleave(v, n, __builtin_ctzl(n));
    uint8_t *low = t.out + tile.elements, *high = low + LANE * t.width;
    UNROLL
    for (size_t i = 0; i < n; i++)
        _mm_storeu_si128((void *)(low + i * tile.step), _mm256_castsi256_si128(v[i]));
    UNROLL
    for (size_t i = 0; i < n; i++)
        _mm_storeu_si128((void *)(high + i * tile.step), _mm256_extracti128_si256(v[i], 1));
}

KERNEL void move_tile(struct transposition t, struct tile tile, size_t n)
{
    if (t.to_planes)
        tile_to_planes(t, tile, n);
    else
        tile_to_elements(t, tile, n);
}

/* Whole elements fill a lane. */
KERNEL size_t transpose_packed(struct transposition t, size_t width)
{
    size_t done = 0;
    t.width = width;
    for (; done + GROUP <= t.count; done += GROUP)
        move_tile(t, (struct tile){done * width, LANE, 0, width, done}, width);
    return done;
}

/* A lane takes 16 bytes of one element, or a narrow element and what follows it. */
KERNEL size_t transpose_any(struct transposition t)
{
    size_t plane_count = min_u64(t.width, LANE);
    size_t spill = divide_up(LANE - plane_count, t.width);
    size_t done = 0;
    for (; done + GROUP + spill <= t.count; done += GROUP)
        for (size_t next = 0; next < t.width; next += LANE) {
            size_t plane = min_u64(next, t.width - plane_count);
            struct tile tile = {done * t.width + plane, t.width, plane, plane_count, done};
            move_tile(t, tile, LANE);
        }
    return done;
}

static AVX2 size_t transpose_avx2(struct transposition t)
{
    switch (t.width) {
    case 2:
        return transpose_packed(t, 2);
    case 4:
        return transpose_packed(t, 4);
    case 8:
        return transpose_packed(t, 8);
    default:
        return transpose_any(t);
    }
}

size_t transpose_vector(struct transposition t)
{
    return t.count >= GROUP && __builtin_cpu_supports("avx2") ? transpose_avx2(t) : 0;
}

#else

size_t transpose_vector(struct transposition t)
{
    (void)t;
    return 0;
}

#endif
