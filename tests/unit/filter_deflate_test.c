/* The deflate filter against zlib. */
#include <zlib.h>

#include "filter/deflate.h"
#include "filter/shuffle.h"
#include "filter_samples.h"

static void assert_zlib_inflates(struct bytes stream, struct bytes expected, int window_bits)
{
    AUTO_BUFFER struct buffer out = sample_make(SAMPLE_ZEROS, expected.size + 1, 1);
    z_stream z = {.next_in = (Bytef *)stream.data,
                  .avail_in = (uInt)stream.size,
                  .next_out = out.data,
                  .avail_out = (uInt)out.size};
    assert_int_equal(inflateInit2(&z, window_bits), Z_OK);
    assert_int_equal(inflate(&z, Z_FINISH), Z_STREAM_END);
    assert_int_equal(z.avail_in, 0);
    assert_same_bytes((struct bytes){out.data, z.total_out}, expected);
    assert_int_equal(inflateEnd(&z), Z_OK);
}

struct sizes {
    size_t ours, zlibs;
};

/* Shuffles and deflates a sample both ways, and has each side read the other's stream. */
static struct sizes compare(enum sample_kind kind, size_t size, size_t width, unsigned level,
                            struct filter_scratch *scratch)
{
    AUTO_PIPELINE struct pipeline pipeline = {0};
    ADD_FILTER(&pipeline, H5Z_FILTER_SHUFFLE, 0, (unsigned)width);
    ADD_FILTER(&pipeline, H5Z_FILTER_DEFLATE, 0, level);
    AUTO_BUFFER struct buffer chunk = sample_make(kind, size, width);
    AUTO_BUFFER struct buffer planes = sample_copy(buffer_bytes(&chunk));
    shuffle_bytes(planes.data, chunk.data, size, width);

    AUTO_BUFFER struct buffer ours = sample_encode(&pipeline, 0, buffer_bytes(&chunk), scratch);
    assert_zlib_inflates(buffer_bytes(&ours), buffer_bytes(&planes), MAX_WBITS);

    AUTO_BUFFER struct buffer zlibs = sample_make(SAMPLE_ZEROS, compressBound(size), 1);
    assert_int_equal(compress2(zlibs.data, &zlibs.size, planes.data, size, (int)level), Z_OK);
    assert_decodes(&pipeline, 0, buffer_bytes(&zlibs), buffer_bytes(&chunk), scratch);
    return (struct sizes){ours.size, zlibs.size};
}

static void zlib_and_we_read_each_other(void **state)
{
    for (unsigned level = 0; level <= 9; level++) {
        compare(SAMPLE_NOISE, 0, 4, level, *state);
        compare(SAMPLE_NOISE, 1, 4, level, *state);
        for (int i = 0; i < 25; i++) {
            enum sample_kind kind = (enum sample_kind)sample_random(SAMPLE_KINDS);
            compare(kind, sample_size() / (level > 6 ? 4 : 1), sample_width(), level, *state);
        }
    }
}

static void streams_are_about_as_small_as_zlibs(void **state)
{
    static const unsigned levels[] = {1, 4, 6};
    for (enum sample_kind kind = 0; kind < SAMPLE_MIXED; kind++)
        for (size_t i = 0; i < COUNT_OF(levels); i++) {
            struct sizes sizes =
                compare(kind, 512 * KIB, kind == SAMPLE_WORDS ? 1 : 4, levels[i], *state);
            if (sizes.ours > sizes.zlibs + sizes.zlibs / 50 + 32)
                fail_msg("sample %d, level %u: %zu bytes against %zu", kind, levels[i], sizes.ours,
                         sizes.zlibs);
        }
}

static void append_blocks(struct buffer *stream, struct bytes in, bool last,
                          enum deflate_method method, struct deflater *deflater)
{
    AUTO_BUFFER struct buffer blocks = sample_make(SAMPLE_NOISE, deflate_blocks_bound(in.size), 1);
    size_t size;
    assert_int_equal(deflate_blocks(&size, blocks.data, in, last, method, deflater), OK);
    buffer_put(stream, blocks.data, size);
}

static void any_method_can_follow_any_other(void **state)
{
    (void)state;
    struct deflater *deflater = NULL;
    assert_int_equal(deflater_prepare(&deflater, 4), OK);
    for (unsigned pair = 0; pair < 6 * METHOD_COUNT * METHOD_COUNT; pair++) {
        size_t first = sample_size() / 4, second = sample_size() / 16;
        AUTO_BUFFER struct buffer in = sample_make(pair % SAMPLE_KINDS, first + second, 1);
        AUTO_BUFFER struct buffer stream = {0};
        append_blocks(&stream, (struct bytes){in.data, first}, false, pair % METHOD_COUNT,
                      deflater);
        append_blocks(&stream, (struct bytes){in.data + first, second}, true,
                      pair / METHOD_COUNT % METHOD_COUNT, deflater);
        assert_zlib_inflates(buffer_bytes(&stream), buffer_bytes(&in), -MAX_WBITS);
    }
    deflater_free(deflater);
}

/* Frequencies that halve from one value to the next ask for codes longer than deflate allows. */
static void huffman_codes_survive_skewed_bytes(void **state)
{
    (void)state;
    struct deflater *deflater = NULL;
    assert_int_equal(deflater_prepare(&deflater, 1), OK);
    AUTO_BUFFER struct buffer in = sample_make(SAMPLE_ZEROS, 100000, 1), stream = {0};
    for (size_t i = 0; i < in.size; i++)
        in.data[i] = (uint8_t)(i % 32768 < 256 ? i : (size_t)__builtin_ctzl(i));
    append_blocks(&stream, buffer_bytes(&in), true, METHOD_HUFFMAN, deflater);
    assert_zlib_inflates(buffer_bytes(&stream), buffer_bytes(&in), -MAX_WBITS);
    assert_true(stream.size < in.size / 3);
    deflater_free(deflater);
}

static void noise_planes_are_stored(void **state)
{
    (void)state;
    struct deflater *deflater = NULL;
    assert_int_equal(deflater_prepare(&deflater, 6), OK);
    for (size_t plane = 512; plane <= 256 * KIB; plane *= 8) {
        AUTO_BUFFER struct buffer in = sample_make(SAMPLE_NOISE, 4 * plane, 1);
        memset(in.data + 2 * plane, 7, 2 * plane);
        struct deflate_plan plan;
        assert_int_equal(deflate_plan(&plan, buffer_bytes(&in), 4, 6, deflater), OK);
        assert_int_equal(plan.count, 2);
        assert_int_equal(plan.stretches[0].method, METHOD_STORED);
        assert_int_equal(plan.stretches[0].size, 2 * plane);
    }
    deflater_free(deflater);
}

static void noise_that_another_plane_repeats_is_compressed(void **state)
{
    AUTO_PIPELINE struct pipeline pipeline = {0};
    ADD_FILTER(&pipeline, H5Z_FILTER_SHUFFLE, 0, 2);
    ADD_FILTER(&pipeline, H5Z_FILTER_DEFLATE, 0, 4);
    AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_NOISE, 8192, 1);
    for (size_t i = 0; i < chunk.size; i += 2)
        chunk.data[i + 1] = chunk.data[i];
    AUTO_BUFFER struct buffer stored = sample_encode(&pipeline, 0, buffer_bytes(&chunk), *state);
    assert_true(stored.size < chunk.size * 6 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zlib_and_we_read_each_other),
        cmocka_unit_test(streams_are_about_as_small_as_zlibs),
        cmocka_unit_test(any_method_can_follow_any_other),
        cmocka_unit_test(huffman_codes_survive_skewed_bytes),
        cmocka_unit_test(noise_planes_are_stored),
        cmocka_unit_test(noise_that_another_plane_repeats_is_compressed),
    };
    return cmocka_run_group_tests(tests, sample_setup, sample_teardown);
}
