/* The long matches of a stream lie inside it, and finding them reads nothing around it. */
#include "seeded.h"

#include <sys/mman.h>

#include "base/checked.h"
#include "filter/long_matches.h"
#include "filter/lz_block.h"

/* The guards are as wide as the furthest match. */
enum { GUARD = 64 * KIB, LONGEST = 3 * GUARD, SHORTEST = 8 * KIB, STREAMS = 1500 };

static size_t draw_from(const size_t choices[], size_t count)
{
    return choices[draw(count)];
}

/* Lengths and distances lie around those at which either format changes its encoding. */
static void draw_stream(uint8_t *bytes, size_t size)
{
    static const size_t literals[] = {0, 0, 1, 14, 15, 16, 31, 32, 33, 64, 65, 269, 270, 271};
    static const size_t lengths[] = {24, 25, 88, 89, 263, 264, 273, 274, 5000, 70000};
    static const size_t distances[] = {1, 2, 15, 16, 17, 300, 8191, 8192, 8193, 65535, 65536};
    size_t noise_from = size - draw(size / 8);
    for (size_t at = 0; at < size;) {
        size_t end = at + draw_from(literals, COUNT_OF(literals)) + (at == 0);
        while (at < size && (at < end || at >= noise_from))
            bytes[at++] = (uint8_t)draw(256);
        size_t distance = min_u64(draw_from(distances, COUNT_OF(distances)), at);
        end = min_u64(at + draw_from(lengths, COUNT_OF(lengths)), noise_from);
        for (; at < end; at++)
            bytes[at] = bytes[at - distance];
    }
}

static void check_matches(struct bytes in)
{
    struct long_matcher matcher = {.in = in};
    struct long_match matches[LONG_MATCH_BATCH];
    size_t at = 0;
    for (size_t count; (count = long_matches_next(matches, &matcher)) > 0;) {
        for (const struct long_match *match = matches; match < matches + count; match++) {
            at += match->literals;
            assert_in_range(match->distance, 1, min_u64(at, UINT16_MAX));
            assert_in_range(at + match->length, at + 1, in.size - LONG_MATCH_TAIL);
            assert_int_equal(memcmp(in.data + at, in.data + at - match->distance, match->length),
                             0);
            at += match->length;
        }
    }
    assert_int_equal(matcher.done, at);
}

static void check_round_trip(struct bytes in, size_t (*encode)(struct room, struct bytes),
                             bool (*decode)(struct room, struct bytes))
{
    static uint8_t encoded[2 * LONGEST], decoded[LONGEST];
    size_t size = encode((struct room){encoded, sizeof encoded}, in);
    assert_true(size > 0);
    memset(decoded, 0, in.size);
    assert_true(decode((struct room){decoded, in.size}, (struct bytes){encoded, size}));
    assert_int_equal(memcmp(decoded, in.data, in.size), 0);
}

static void stays_inside_the_stream(void **state)
{
    (void)state;
    size_t mapped = GUARD + LONGEST + GUARD;
    uint8_t *map = mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(map != MAP_FAILED);
    assert_int_equal(mprotect(map + GUARD, LONGEST, PROT_READ | PROT_WRITE), 0);
    for (int i = 0; i < STREAMS; i++) {
        size_t size = SHORTEST + draw(draw(4) ? SHORTEST : LONGEST - SHORTEST);
        uint8_t *bytes = map + GUARD + (draw(2) ? LONGEST - size : 0);
        draw_stream(bytes, size);
        struct bytes in = {bytes, size};
        check_matches(in);
        check_round_trip(in, lz4_block_encode_long, lz4_block_decode);
        check_round_trip(in, blosclz_block_encode_long, blosclz_block_decode);
    }
    assert_int_equal(munmap(map, mapped), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(stays_inside_the_stream)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
