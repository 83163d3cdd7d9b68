/* Shuffle, Fletcher-32, Blosc, LZ4 and zstd, each against an independent reference. */
#include <blosc.h>
#include <lz4.h>
#include <zstd.h>

#include "filter/lz_block.h"
#include "filter/shuffle.h"
#include "filter_samples.h"

static struct buffer random_chunk(size_t round, size_t width)
{
    enum sample_kind kind = (enum sample_kind)sample_random(SAMPLE_KINDS);
    return sample_make(kind, round < 3 ? round : sample_size(), width);
}

static void check_shuffle(size_t size, size_t width)
{
    size_t count = size / width;
    AUTO_BUFFER struct buffer in = sample_make(SAMPLE_NOISE, size, 1);
    AUTO_BUFFER struct buffer expected = sample_copy(buffer_bytes(&in));
    for (size_t i = 0; i < count * width; i++)
        expected.data[i % width * count + i / width] = in.data[i];

    AUTO_BUFFER struct buffer out = sample_make(SAMPLE_ZEROS, size, 1);
    shuffle_bytes(out.data, in.data, size, width);
    assert_same_bytes(buffer_bytes(&out), buffer_bytes(&expected));
    unshuffle_bytes(out.data, expected.data, size, width);
    assert_same_bytes(buffer_bytes(&out), buffer_bytes(&in));

    transpose_portable((struct transposition){out.data, in.data, count, width, true, NULL}, 0);
    assert_same_bytes(buffer_bytes(&out), buffer_bytes(&expected));
    transpose_portable((struct transposition){out.data, expected.data, count, width, false, NULL},
                       0);
    assert_same_bytes(buffer_bytes(&out), buffer_bytes(&in));
}

static void vector_and_portable_shuffles_agree(void **state)
{
    (void)state;
    for (size_t width = 1; width <= 50; width++) {
        for (size_t count = 0; count <= 72; count++)
            check_shuffle(count * width + (count % 3 ? 0 : sample_random(width)), width);
        check_shuffle(20000 + sample_random(1000), width);
    }
}

static uint32_t plain_fletcher32(struct bytes in)
{
    uint32_t low = 0, high = 0;
    for (size_t i = 0; i < in.size; i += 2) {
        low += in.data[i] * 256U + (i + 1 < in.size ? in.data[i + 1] : 0U);
        low = low > 65535 ? low - 65535 : low;
        high += low;
        high = high > 65535 ? high - 65535 : high;
    }
    return high << 16 | low;
}

static void check_fletcher32(struct bytes chunk, uint32_t checksum, struct filter_scratch *scratch)
{
    AUTO_PIPELINE struct pipeline pipeline = {0};
    assert_int_equal(pipeline_append(&pipeline, H5Z_FILTER_FLETCHER32, 0, NULL, 0, NULL), OK);
    AUTO_BUFFER struct buffer expected = sample_copy(chunk);
    buffer_put_uint(&expected, checksum, 4);
    AUTO_BUFFER struct buffer stored = sample_encode(&pipeline, 0, chunk, scratch);
    assert_same_bytes(buffer_bytes(&stored), buffer_bytes(&expected));
}

static void fletcher32_matches_its_definition(void **state)
{
    /* As stock wrote them. */
    check_fletcher32((struct bytes){(const uint8_t *)"\1\2\3", 3}, 0x05040402, *state);
    check_fletcher32((struct bytes){(const uint8_t *)"\377\377", 2}, 0xffffffff, *state);
    check_fletcher32((struct bytes){(const uint8_t *)"\0\0\0", 4}, 0, *state);
    for (size_t round = 0; round < 100; round++) {
        AUTO_BUFFER struct buffer chunk = random_chunk(round, 2);
        if (round % 4 == 3)
            memset(chunk.data, 0xff, chunk.size);
        check_fletcher32(buffer_bytes(&chunk), plain_fletcher32(buffer_bytes(&chunk)), *state);
    }
}

static void check_blosc(struct bytes chunk, unsigned width, unsigned level, unsigned shuffle,
                        unsigned compressor, struct filter_scratch *scratch)
{
    AUTO_PIPELINE struct pipeline pipeline = {0};
    ADD_FILTER(&pipeline, FILTER_BLOSC, 0, 2, 2, width, 0, level, shuffle, compressor);
    AUTO_BUFFER struct buffer ours = sample_encode(&pipeline, 0, chunk, scratch);
    AUTO_BUFFER struct buffer out = sample_make(SAMPLE_ZEROS, chunk.size, 1);
    assert_int_equal(blosc_decompress_ctx(ours.data, out.data, out.size, 1), chunk.size);
    assert_same_bytes(buffer_bytes(&out), chunk);

    const char *name;
    assert_true(blosc_compcode_to_compname((int)compressor, &name) >= 0);
    AUTO_BUFFER struct buffer theirs = sample_make(SAMPLE_ZEROS, chunk.size + 16, 1);
    size_t block_size = sample_random(2) ? 0 : 128 + sample_random(5000);
    int size = blosc_compress_ctx((int)level, (int)shuffle, width, chunk.size, chunk.data,
                                  theirs.data, theirs.size, name, block_size, 1);
    assert_true(size > 0);
    assert_decodes(&pipeline, 0, (struct bytes){theirs.data, (size_t)size}, chunk, scratch);
}

static void c_blosc_and_we_read_each_other(void **state)
{
    for (size_t round = 0; round < 600; round++) {
        unsigned width = (unsigned)sample_width(), level = (unsigned)sample_random(10);
        AUTO_BUFFER struct buffer chunk = random_chunk(round, width);
        if (round % 10 == 9)
            check_blosc((struct bytes){chunk.data, chunk.size / 16}, width, level,
                        (unsigned)sample_random(3), (unsigned)sample_random(6), *state);
        else
            check_blosc(buffer_bytes(&chunk), width, level, sample_random(4) > 0,
                        round % 3 ? BLOSC_BLOSCLZ : BLOSC_LZ4, *state);
    }
}

static void blosclz_reaches_the_edges_of_its_distances(void **state)
{
    static const size_t distances[] = {1, 15, 16, 17, 8190, 8191, 8192, 8193, 73726, 73727, 73728};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_ZEROS, 100000, 1);
        for (size_t j = 0; j < 64; j++)
            chunk.data[j] = (uint8_t)(1 + sample_random(255));
        for (size_t j = 0; j < 64; j++)
            chunk.data[distances[i] + j] = chunk.data[j];
        check_blosc(buffer_bytes(&chunk), 1, 5, 0, BLOSC_BLOSCLZ, *state);
    }
}

/* Fresh bytes, and copies of every length from near and far, up to the very end. */
static struct buffer patchwork(size_t size)
{
    struct buffer plane = sample_make(SAMPLE_NOISE, size, 1);
    size_t longest = (size_t)32 << sample_random(8), fresh = (size_t)1 << sample_random(10);
    for (size_t at = 1; at < size; at += sample_random(fresh)) {
        size_t distance = 1 + sample_random(min_u64(at, (size_t)1 << sample_random(18)));
        for (size_t end = min_u64(size, at + sample_random(longest)); at < end; at++)
            plane.data[at] = plane.data[at - distance];
    }
    return plane;
}

static void long_matches_decode(void **state)
{
    (void)state;
    size_t total = 0, packed_total = 0;
    for (size_t round = 0; round < 600; round++) {
        AUTO_BUFFER struct buffer plane = patchwork(1 + sample_random(round % 2 ? 300 : 200000));
        size_t room = round % 5 ? 2 * plane.size + 200 : 1 + sample_random(plane.size);
        AUTO_BUFFER struct buffer packed = sample_make(SAMPLE_ZEROS, room, 1);
        for (int lz4 = 0; lz4 < 2; lz4++) {
            AUTO_BUFFER struct buffer out = sample_make(SAMPLE_ZEROS, plane.size, 1);
            size_t size = (lz4 ? lz4_block_encode_long : blosclz_block_encode_long)(
                (struct room){packed.data, room}, buffer_bytes(&plane));
            assert_true(size > 0 || room <= plane.size);
            if (size == 0)
                continue;
            assert_true((lz4 ? lz4_block_decode : blosclz_block_decode)(
                (struct room){out.data, out.size}, (struct bytes){packed.data, size}));
            assert_same_bytes(buffer_bytes(&out), buffer_bytes(&plane));
            total += plane.size;
            packed_total += size;
        }
    }
    assert_true(packed_total < total / 2);
}

static void c_blosc_reads_long_matches_beside_noise(void **state)
{
    for (unsigned round = 0; round < 40; round++) {
        AUTO_BUFFER struct buffer plane = patchwork(8192 + sample_random(200000));
        AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_NOISE, 4 * plane.size, 1);
        for (size_t i = 0; i < plane.size; i++)
            chunk.data[4 * i + 3] = plane.data[i];
        check_blosc(buffer_bytes(&chunk), 4, 5, 1, round % 2 ? BLOSC_BLOSCLZ : BLOSC_LZ4, *state);
    }
}

static void blosc_is_about_as_small_as_c_blosc(void **state)
{
    for (unsigned i = 0; i < 2 * SAMPLE_MIXED; i++) {
        unsigned compressor = i % 2, width = i / 2 == SAMPLE_WORDS ? 1 : 4;
        AUTO_PIPELINE struct pipeline pipeline = {0};
        ADD_FILTER(&pipeline, FILTER_BLOSC, 0, 2, 2, width, 0, 5, 1, compressor);
        AUTO_BUFFER struct buffer chunk = sample_make(i / 2, MIB, width);
        AUTO_BUFFER struct buffer ours = sample_encode(&pipeline, 0, buffer_bytes(&chunk), *state);
        AUTO_BUFFER struct buffer theirs = sample_make(SAMPLE_ZEROS, MIB + 16, 1);
        int size = blosc_compress_ctx(5, 1, width, MIB, chunk.data, theirs.data, theirs.size,
                                      compressor ? "lz4" : "blosclz", 0, 1);
        if (ours.size > (size_t)size + (size_t)size / 50)
            fail_msg("sample %u, compressor %u: %zu bytes against %d", i / 2, compressor, ours.size,
                     size);
    }
}

/* The filter's format, written plainly on liblz4. */
static struct buffer plain_lz4(struct bytes chunk, size_t block_size)
{
    struct buffer out = {0};
    buffer_put_uint(&out, __builtin_bswap64(chunk.size), 8);
    buffer_put_uint(&out, __builtin_bswap32((uint32_t)block_size), 4);
    for (size_t done = 0; done < chunk.size; done += block_size) {
        const char *block = (const char *)chunk.data + done;
        int size = (int)min_u64(block_size, chunk.size - done), bound = LZ4_compressBound(size);
        AUTO_BUFFER struct buffer packed = sample_make(SAMPLE_ZEROS, (size_t)bound, 1);
        int stored = LZ4_compress_default(block, (char *)packed.data, size, bound);
        if (stored >= size)
            memcpy(packed.data, block, (size_t)(stored = size));
        buffer_put_uint(&out, __builtin_bswap32((uint32_t)stored), 4);
        buffer_put(&out, packed.data, (size_t)stored);
    }
    return out;
}

static void lz4_matches_liblz4(void **state)
{
    for (size_t round = 0; round < 100; round++) {
        unsigned block_size = round % 2 ? 0 : 100 + (unsigned)sample_random(50000);
        AUTO_PIPELINE struct pipeline pipeline = {0};
        ADD_FILTER(&pipeline, FILTER_LZ4, 0, block_size);
        AUTO_BUFFER struct buffer chunk = random_chunk(round, 4);
        AUTO_BUFFER struct buffer ours = sample_encode(&pipeline, 0, buffer_bytes(&chunk), *state);
        AUTO_BUFFER struct buffer theirs = plain_lz4(
            buffer_bytes(&chunk), block_size ? min_u64(block_size, chunk.size) : chunk.size);
        assert_same_bytes(buffer_bytes(&ours), buffer_bytes(&theirs));
    }
}

static void zstd_matches_libzstd(void **state)
{
    for (size_t round = 0; round < 60; round++) {
        int level = (int)sample_random(12) - 4;
        AUTO_PIPELINE struct pipeline pipeline = {0};
        ADD_FILTER(&pipeline, FILTER_ZSTD, 0, (unsigned)level);
        AUTO_BUFFER struct buffer chunk = random_chunk(round, 4);
        AUTO_BUFFER struct buffer ours = sample_encode(&pipeline, 0, buffer_bytes(&chunk), *state);
        AUTO_BUFFER struct buffer theirs =
            sample_make(SAMPLE_ZEROS, ZSTD_compressBound(chunk.size), 1);
        theirs.size = ZSTD_compress(theirs.data, theirs.size, chunk.data, chunk.size, level);
        assert_same_bytes(buffer_bytes(&ours), buffer_bytes(&theirs));
        assert_int_equal(ZSTD_getFrameContentSize(ours.data, ours.size), chunk.size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_and_portable_shuffles_agree),
        cmocka_unit_test(fletcher32_matches_its_definition),
        cmocka_unit_test(c_blosc_and_we_read_each_other),
        cmocka_unit_test(blosclz_reaches_the_edges_of_its_distances),
        cmocka_unit_test(long_matches_decode),
        cmocka_unit_test(c_blosc_reads_long_matches_beside_noise),
        cmocka_unit_test(blosc_is_about_as_small_as_c_blosc),
        cmocka_unit_test(lz4_matches_liblz4),
        cmocka_unit_test(zstd_matches_libzstd),
    };
    return cmocka_run_group_tests(tests, sample_setup, sample_teardown);
}
