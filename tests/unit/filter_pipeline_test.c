/* Chains of filters, skipped filters, and chunks that were damaged in storage. */
#include "filter/registry.h"
#include "filter_samples.h"

enum { PADDER = 300, REFUSER = 301, ABSENT = 302, BUILTIN_CHOICES = 8 };

/* Adds a byte, in a buffer of its own. */
static size_t pad(unsigned flags, size_t count, const unsigned values[], size_t size,
                  size_t *capacity, void **data)
{
    assert_int_equal(count, 1);
    if (flags & H5Z_FLAG_REVERSE)
        return ((uint8_t *)*data)[size - 1] == values[0] ? size - 1 : 0;
    uint8_t *longer = realloc(*data, *capacity = size + 1);
    assert_non_null(longer);
    longer[size] = (uint8_t)values[0];
    *data = longer;
    return size + 1;
}

/* Spoils its input and then gives up. */
static size_t refuse(unsigned flags, size_t count, const unsigned values[], size_t size,
                     size_t *capacity, void **data)
{
    (void)flags, (void)count, (void)values, (void)capacity;
    memset(*data, 0xee, size);
    return 0;
}

static void add_builtin(struct pipeline *pipeline, size_t choice)
{
    static const struct {
        H5Z_filter_t id;
        size_t count;
        unsigned values[7];
    } steps[BUILTIN_CHOICES] = {{H5Z_FILTER_FLETCHER32, 0, {0}},
                                {H5Z_FILTER_DEFLATE, 1, {1}},
                                {H5Z_FILTER_SHUFFLE, 1, {4}},
                                {FILTER_LZ4, 1, {700}},
                                {FILTER_ZSTD, 0, {0}},
                                {FILTER_BLOSC, 4, {2, 2, 4}},
                                {FILTER_BLOSC, 7, {2, 2, 4, 0, 5, 1, 1}},
                                {FILTER_BLOSC, 7, {2, 2, 4, 0, 5, 2, 5}}};
    assert_int_equal(pipeline_append(pipeline, steps[choice].id, 0, NULL, steps[choice].count,
                                     steps[choice].values),
                     OK);
}

static void register_outside_filters(void)
{
    assert_int_equal(filter_register(&(H5Z_class1_t){.id = PADDER, .filter = pad}), OK);
    assert_int_equal(filter_register(&(H5Z_class1_t){.id = REFUSER, .filter = refuse}), OK);
}

/* A chain gives what its filters give one at a time, whatever the scratch did before. */
static void chains_equal_their_steps(void **state)
{
    register_outside_filters();
    for (int round = 0; round < 400; round++) {
        AUTO_PIPELINE struct pipeline pipeline = {0};
        AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_MIXED, 1 + sample_size() / 16, 4);
        AUTO_BUFFER struct buffer expected = sample_copy(buffer_bytes(&chunk));
        uint32_t mask = 0;
        for (size_t i = 0, count = sample_random(6); i < count; i++) {
            size_t choice = sample_random(BUILTIN_CHOICES + 4);
            if (choice == BUILTIN_CHOICES)
                ADD_FILTER(&pipeline, PADDER, 0, 77);
            else if (choice == BUILTIN_CHOICES + 1)
                ADD_FILTER(&pipeline, round % 2 ? REFUSER : ABSENT, H5Z_FLAG_OPTIONAL, 0);
            else
                add_builtin(&pipeline, choice < BUILTIN_CHOICES ? choice : 0);
            uint32_t skipped = choice == BUILTIN_CHOICES + 1;
            mask |= skipped << i;
            /* Deflate takes a hint from a shuffle before it, so those two go together. */
            bool hinted = choice == 1 && i > 0;
            struct pipeline part = hinted ? pipeline : (struct pipeline){1, &pipeline.steps[i]};
            struct buffer next = sample_encode(&part, hinted ? mask : skipped,
                                               buffer_bytes(hinted ? &chunk : &expected), *state);
            buffer_free(&expected);
            expected = next;
        }
        AUTO_BUFFER struct buffer stored =
            sample_encode(&pipeline, mask, buffer_bytes(&chunk), *state);
        assert_same_bytes(buffer_bytes(&stored), buffer_bytes(&expected));
    }
    assert_int_equal(error_latest()->code, OK);
    filters_stop();
}

static void output_does_not_depend_on_earlier_chunks(void **state)
{
    for (size_t round = 0; round < 3 * BUILTIN_CHOICES; round++) {
        AUTO_PIPELINE struct pipeline pipeline = {0};
        add_builtin(&pipeline, 2);
        add_builtin(&pipeline, round < BUILTIN_CHOICES ? round : 1);
        AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_MIXED, 300000, 4);
        struct filter_scratch *fresh;
        assert_int_equal(filter_scratch_create(&fresh), OK);
        AUTO_BUFFER struct buffer a = sample_encode(&pipeline, 0, buffer_bytes(&chunk), fresh);
        AUTO_BUFFER struct buffer b = sample_encode(&pipeline, 0, buffer_bytes(&chunk), *state);
        filter_scratch_free(fresh);
        assert_same_bytes(buffer_bytes(&a), buffer_bytes(&b));
    }
}

static void assert_fails(status result, status code, const char *words)
{
    assert_int_equal(result, code);
    if (!strstr(error_latest()->text, words))
        fail_msg("\"%s\" lacks \"%s\"", error_latest()->text, words);
    error_clear();
}

static void unfit_filters_are_skipped_only_if_optional(void **state)
{
    static const struct {
        H5Z_filter_t id;
        size_t count;
        unsigned values[7];
        const char *words;
    } cases[] = {{H5Z_FILTER_DEFLATE, 1, {10}, "level from 0 to 9"},
                 {H5Z_FILTER_DEFLATE, 0, {0}, "one client value"},
                 {H5Z_FILTER_SHUFFLE, 1, {0}, "element size"},
                 {FILTER_BLOSC, 5, {2, 2, 4, 0, 10}, "no level 10"},
                 {FILTER_BLOSC, 6, {2, 2, 4, 0, 5, 3}, "no shuffle 3"},
                 {FILTER_BLOSC, 7, {2, 2, 4, 0, 5, 1, 9}, "no compressor 9"},
                 {REFUSER, 0, {0}, "filter 301 (some name) failed"},
                 {ABSENT, 0, {0}, "filter 302 (some name) is not registered"}};
    register_outside_filters();
    AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_FIELD, 4000, 4);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_PIPELINE struct pipeline pipeline = {0};
        assert_int_equal(pipeline_append(&pipeline, cases[i].id, 0, "some name", cases[i].count,
                                         cases[i].values),
                         OK);
        AUTO_BUFFER struct buffer out = {0};
        uint32_t mask;
        assert_fails(pipeline_encode(&out, &mask, &pipeline, buffer_bytes(&chunk), *state),
                     E_FILTER, cases[i].words);
        assert_int_equal(out.size, 0);
        pipeline.steps[0].flags = H5Z_FLAG_OPTIONAL;
        AUTO_BUFFER struct buffer same = sample_encode(&pipeline, 1, buffer_bytes(&chunk), *state);
        assert_same_bytes(buffer_bytes(&same), buffer_bytes(&chunk));
    }
    filters_stop();
}

/* LZ4 in one-byte blocks makes a chunk five times as large. */
static void what_could_not_be_read_back_is_not_written(void **state)
{
    AUTO_PIPELINE struct pipeline pipeline = {0};
    ADD_FILTER(&pipeline, FILTER_LZ4, 0, 1);
    ADD_FILTER(&pipeline, H5Z_FILTER_DEFLATE, H5Z_FLAG_OPTIONAL, 1);
    AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_ZEROS, 360000, 1), out = {0};
    uint32_t mask;
    assert_fails(pipeline_encode(&out, &mask, &pipeline, buffer_bytes(&chunk), *state), E_LIMIT,
                 "grew a chunk");
    AUTO_BUFFER struct buffer stored =
        sample_encode(&pipeline, 0, (struct bytes){chunk.data, 1000}, *state);
}

static void optional_blosc_frames_noise(void **state)
{
    AUTO_PIPELINE struct pipeline pipeline = {0};
    ADD_FILTER(&pipeline, FILTER_BLOSC, H5Z_FLAG_OPTIONAL, 2, 2, 4, 0);
    AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_NOISE, 4000, 4);
    AUTO_BUFFER struct buffer stored = sample_encode(&pipeline, 0, buffer_bytes(&chunk), *state);
    assert_int_equal(stored.size, chunk.size + 16);
}

static void preparing_finds_what_is_missing(void **state)
{
    register_outside_filters();
    AUTO_PIPELINE struct pipeline pipeline = {0};
    bool thread_safe = false;
    add_builtin(&pipeline, 5);
    ADD_FILTER(&pipeline, ABSENT, H5Z_FLAG_OPTIONAL, 0);
    assert_int_equal(pipeline_prepare(&thread_safe, &pipeline, false), OK);
    assert_true(thread_safe);
    uint8_t byte = 0;
    assert_fails(pipeline_decode(&byte, 1, &pipeline, 0, (struct bytes){&byte, 1}, true, *state),
                 E_FILTER, "302 is not registered");
    pipeline.steps[1].id = PADDER;
    assert_int_equal(pipeline_prepare(&thread_safe, &pipeline, true), OK);
    assert_false(thread_safe);
    pipeline.steps[1].id = ABSENT;
    pipeline.steps[1].flags = 0;
    assert_fails(pipeline_prepare(&thread_safe, &pipeline, true), E_FILTER, "302");
    filters_stop();
}

static status decode_copy(const struct pipeline *pipeline, struct bytes stored, size_t size,
                          bool verify, struct filter_scratch *scratch)
{
    AUTO_BUFFER struct buffer in = sample_copy(stored), out = sample_make(SAMPLE_ZEROS, size, 1);
    status result =
        pipeline_decode(out.data, size, pipeline, 0, buffer_bytes(&in), verify, scratch);
    error_clear();
    return result;
}

static void wrong_lengths_are_corrupt(void **state)
{
    AUTO_BUFFER struct buffer chunk = sample_make(SAMPLE_FIELD, 1500, 4);
    for (size_t choice = 0; choice < BUILTIN_CHOICES; choice++) {
        AUTO_PIPELINE struct pipeline pipeline = {0};
        add_builtin(&pipeline, choice);
        AUTO_BUFFER struct buffer stored =
            sample_encode(&pipeline, 0, buffer_bytes(&chunk), *state);
        for (size_t size = 0; size < stored.size; size++)
            assert_int_equal(
                decode_copy(&pipeline, (struct bytes){stored.data, size}, chunk.size, true, *state),
                E_CORRUPT);
        for (size_t size = chunk.size - 1; size <= chunk.size + 1; size += 2)
            assert_int_equal(decode_copy(&pipeline, buffer_bytes(&stored), size, true, *state),
                             E_CORRUPT);
    }
}

/* Formats without a checksum may decode to other bytes, but must stay within their buffers. */
static void damage_is_caught_or_contained(void **state)
{
    for (size_t round = 0; round < 3 * BUILTIN_CHOICES; round++) {
        AUTO_PIPELINE struct pipeline pipeline = {0};
        add_builtin(&pipeline, round % BUILTIN_CHOICES);
        bool has_checksum = round % BUILTIN_CHOICES == 0;
        AUTO_BUFFER struct buffer chunk =
            sample_make(round < BUILTIN_CHOICES ? SAMPLE_SPARSE : SAMPLE_FIELD, 3000, 4);
        AUTO_BUFFER struct buffer stored =
            sample_encode(&pipeline, 0, buffer_bytes(&chunk), *state);
        for (size_t at = 0; at < stored.size; at++) {
            uint8_t flip = (uint8_t)(1 + sample_random(255));
            stored.data[at] ^= flip;
            status result = decode_copy(&pipeline, buffer_bytes(&stored), chunk.size, true, *state);
            assert_true(result == E_CORRUPT || (result == OK && !has_checksum));
            if (has_checksum)
                assert_int_equal(
                    decode_copy(&pipeline, buffer_bytes(&stored), chunk.size, false, *state), OK);
            stored.data[at] ^= flip;
        }
    }
}

static void a_pipeline_is_copied_and_bounded(void **state)
{
    (void)state;
    AUTO_PIPELINE struct pipeline pipeline = {0}, copy = {0};
    for (unsigned i = 0; i < H5Z_MAX_NFILTERS; i++)
        assert_int_equal(pipeline_append(&pipeline, PADDER, 1, "pad", 1, &i), OK);
    assert_fails(pipeline_append(&pipeline, PADDER, 0, NULL, 0, NULL), E_LIMIT, "32 filters");
    assert_int_equal(pipeline_copy(&copy, &pipeline), OK);
    pipeline_free(&pipeline);
    assert_int_equal(copy.count, H5Z_MAX_NFILTERS);
    assert_string_equal(copy.steps[31].name, "pad");
    assert_int_equal(copy.steps[31].values[0], 31);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chains_equal_their_steps),
        cmocka_unit_test(output_does_not_depend_on_earlier_chunks),
        cmocka_unit_test(unfit_filters_are_skipped_only_if_optional),
        cmocka_unit_test(what_could_not_be_read_back_is_not_written),
        cmocka_unit_test(optional_blosc_frames_noise),
        cmocka_unit_test(preparing_finds_what_is_missing),
        cmocka_unit_test(wrong_lengths_are_corrupt),
        cmocka_unit_test(damage_is_caught_or_contained),
        cmocka_unit_test(a_pipeline_is_copied_and_bounded),
    };
    return cmocka_run_group_tests(tests, sample_setup, sample_teardown);
}
