/* szip, n-bit and scale-offset on damaged input, and on data that stock would spoil. The test
 * twin/filter_packing compares their bytes with stock's. */
#include <math.h>

#include "filter_samples.h"

enum { COUNT = 200, SIZE = COUNT * 4, CHOICES = 6, SZIP_NN_LSB = 169 };

static void add_choice(struct pipeline *pipeline, size_t choice)
{
    if (choice == 0)
        ADD_FILTER(pipeline, H5Z_FILTER_SZIP, 0, SZIP_NN_LSB, 8, 32, 10);
    else if (choice == 1)
        ADD_FILTER(pipeline, H5Z_FILTER_SZIP, 0, SZIP_NN_LSB, 16, 16, 64);
    else if (choice == 2)
        ADD_FILTER(pipeline, H5Z_FILTER_NBIT, 0, 8, 0, COUNT, 1, 4, 0, 21, 3);
    else if (choice == 3)
        ADD_FILTER(pipeline, H5Z_FILTER_NBIT, 0, 17, 0, COUNT / 2, 3, 8, 2, 4, 2, 4, 1, 2, 1, 9, 2,
                   0, 4, 3);
    else
        ADD_FILTER(pipeline, H5Z_FILTER_SCALEOFFSET, 0, choice == 4 ? H5Z_SO_INT : 0,
                   choice == 4 ? 0 : 2, COUNT, choice == 5, 4, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                   0, 0, 0);
}

static struct buffer encode_sample(const struct pipeline *pipeline, struct filter_scratch *scratch)
{
    AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_FIELD, SIZE, 4), stored = {0};
    uint32_t mask;
    assert_int_equal(pipeline_encode(&stored, &mask, pipeline, buffer_bytes(&chunk), scratch), OK);
    return sample_copy(buffer_bytes(&stored));
}

static status decode_copy(const struct pipeline *pipeline, struct bytes stored,
                          struct filter_scratch *scratch)
{
    AUTO_BUFFER struct buffer in = sample_copy(stored), out = sample_make(SAMPLE_ZEROS, SIZE, 1);
    status result = pipeline_decode(out.data, SIZE, pipeline, 0, buffer_bytes(&in), true, scratch);
    error_clear();
    return result;
}

static void damaged_chunks_are_caught_or_contained(void **state)
{
    for (size_t choice = 0; choice < CHOICES; choice++) {
        AUTO_PIPELINE struct pipeline pipeline = {0};
        add_choice(&pipeline, choice);
        AUTO_BUFFER struct buffer stored = encode_sample(&pipeline, *state);
        assert_int_equal(decode_copy(&pipeline, buffer_bytes(&stored), *state), OK);
        /* The last few bytes may be padding. */
        for (size_t size = 0; size + 32 < stored.size; size++)
            assert_int_equal(decode_copy(&pipeline, (struct bytes){stored.data, size}, *state),
                             E_CORRUPT);
        for (size_t at = 0; at < stored.size; at++) {
            uint8_t flip = (uint8_t)(1 + sample_random(255));
            stored.data[at] ^= flip;
            status result = decode_copy(&pipeline, buffer_bytes(&stored), *state);
            assert_true(result == OK || result == E_CORRUPT);
            stored.data[at] ^= flip;
        }
    }
}

static void damaged_client_values_are_caught_or_contained(void **state)
{
    static const unsigned odd[] = {0, 1, 2, 3, 4, 7, 8, 33, 64, 800, 1U << 31, UINT32_MAX};
    AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_NOISE, SIZE, 4);
    for (size_t round = 0; round < 3000; round++) {
        AUTO_PIPELINE struct pipeline pipeline = {0};
        add_choice(&pipeline, round % CHOICES);
        AUTO_BUFFER struct buffer stored = encode_sample(&pipeline, *state), again = {0};
        struct filter_step *step = pipeline.steps;
        for (size_t changes = 1 + sample_random(2); changes > 0; changes--)
            step->values[sample_random(step->value_count)] = odd[sample_random(COUNT_OF(odd))];
        if (sample_random(10) == 0)
            step->value_count = sample_random(step->value_count);
        status result = decode_copy(&pipeline, buffer_bytes(&stored), *state);
        assert_true(result == OK || result == E_CORRUPT || result == E_FILTER);
        uint32_t mask;
        result = pipeline_encode(&again, &mask, &pipeline, buffer_bytes(&chunk), *state);
        error_clear();
        assert_true(result == OK || result == E_FILTER);
        if (result == OK)
            assert_int_equal(decode_copy(&pipeline, buffer_bytes(&again), *state), OK);
    }
}

static void szip_stores_noise_but_skips_what_it_would_damage(void **state)
{
    AUTO_BUFFER struct buffer noise = sample_make(SAMPLE_NOISE, SIZE, 4);
    AUTO_PIPELINE struct pipeline whole = {0}, narrow = {0};
    ADD_FILTER(&whole, H5Z_FILTER_SZIP, H5Z_FLAG_OPTIONAL, SZIP_NN_LSB, 32, 32, 33);
    ADD_FILTER(&narrow, H5Z_FILTER_SZIP, H5Z_FLAG_OPTIONAL, SZIP_NN_LSB, 8, 24, 64);
    AUTO_BUFFER struct buffer grown = sample_encode(&whole, 0, buffer_bytes(&noise), *state);
    AUTO_BUFFER struct buffer ragged =
        sample_encode(&whole, 1, (struct bytes){noise.data, SIZE - 1}, *state);
    AUTO_BUFFER struct buffer wide = sample_encode(&narrow, 1, buffer_bytes(&noise), *state);
    assert_true(grown.size > SIZE && ragged.size == SIZE - 1 && wide.size == SIZE);
}

static void scale_offset_keeps_what_is_not_a_number(void **state)
{
    AUTO_PIPELINE struct pipeline pipeline = {0};
    add_choice(&pipeline, 5);
    float numbers[COUNT] = {1.25F, NAN, 3.5F};
    AUTO_BUFFER struct buffer stored =
        sample_encode(&pipeline, 0, (struct bytes){(uint8_t *)numbers, SIZE}, *state);
    assert_true(stored.size > SIZE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_chunks_are_caught_or_contained),
        cmocka_unit_test(damaged_client_values_are_caught_or_contained),
        cmocka_unit_test(szip_stores_noise_but_skips_what_it_would_damage),
        cmocka_unit_test(scale_offset_keeps_what_is_not_a_number),
    };
    return cmocka_run_group_tests(tests, sample_setup, sample_teardown);
}
