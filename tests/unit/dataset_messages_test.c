/* Each message is decoded from bytes laid out as the specification says, then encoded again. */
#include "chunk_model.h"

#include "base/checked.h"

#define BYTES(literal) ((struct bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

static const struct widths widths = {4, 2};

/* Decodes a body and encodes the result. */
typedef status recoder(struct buffer *out, struct bytes body);

static status recode_space(struct buffer *out, struct bytes body)
{
    struct extent extent;
    TRY(dataspace_decode(&extent, body, widths));
    return dataspace_encode(out, &extent, widths);
}

static status recode_any_fill(struct buffer *out, struct bytes body, bool old)
{
    struct fill fill = {.alloc_time = H5D_ALLOC_TIME_LATE, .fill_time = H5D_FILL_TIME_IFSET};
    TRY(fill_decode(&fill, body, old));
    return fill_encode(out, &fill);
}

static status recode_fill(struct buffer *out, struct bytes body)
{
    return recode_any_fill(out, body, false);
}

static status recode_old_fill(struct buffer *out, struct bytes body)
{
    return recode_any_fill(out, body, true);
}

static status recode_pipeline(struct buffer *out, struct bytes body)
{
    CLEANUP(pipeline_free) struct pipeline pipeline = {0};
    TRY(pipeline_message_decode(&pipeline, body));
    return pipeline_message_encode(out, &pipeline);
}

static status recode_layout(struct buffer *out, struct bytes body)
{
    struct layout layout;
    TRY(layout_decode(&layout, body, widths));
    return layout_encode(out, &layout, widths);
}

/* Also checks that every shorter body is refused, and that padding is ignored. */
static void assert_becomes(recoder *recode, struct bytes body, struct bytes expected)
{
    for (size_t size = 0; size <= body.size + 3; size++) {
        AUTO_FREE uint8_t *exact = calloc(max_u64(size, 1), 1);
        assert_non_null(exact);
        memcpy(exact, body.data, min_u64(size, body.size));
        CLEANUP(buffer_free) struct buffer out = {0};
        status result = recode(&out, (struct bytes){exact, size});
        assert_int_equal(result, size < body.size ? E_CORRUPT : OK);
        assert_true(result != OK || bytes_equal(buffer_bytes(&out), expected));
    }
}

static void assert_kept(recoder *recode, struct bytes body)
{
    assert_becomes(recode, body, body);
}

static void assert_refused(recoder *recode, struct bytes body, status expected)
{
    CLEANUP(buffer_free) struct buffer out = {0};
    assert_int_equal(recode(&out, body), expected);
}

static void dataspaces(void **state)
{
    (void)state;
    struct bytes growing = BYTES("\2\2\1\1\3\0\4\0\xff\xff\5\0");
    struct extent extent;
    assert_done(dataspace_decode(&extent, growing, widths));
    assert_int_equal(extent.kind, H5S_SIMPLE);
    assert_memory_equal(extent.dims, ((uint64_t[]){3, 4}), 16);
    assert_memory_equal(extent.max_dims, ((uint64_t[]){UNLIMITED, 5}), 16);

    assert_kept(recode_space, growing);
    assert_kept(recode_space, BYTES("\2\0\0\2"));
    assert_becomes(recode_space, BYTES("\1\0\0\0\0\0\0\0"), BYTES("\2\0\0\0"));
    assert_becomes(recode_space, BYTES("\1\1\0\0\0\0\0\0\7\0"), BYTES("\2\1\1\1\7\0\7\0"));
    assert_refused(recode_space, BYTES("\2\1\1\1\7\0\6\0"), E_CORRUPT);
    assert_refused(recode_space, BYTES("\2\x21\0\1"), E_CORRUPT);
    assert_refused(recode_space, BYTES("\2\0\0\3"), E_CORRUPT);
    assert_refused(recode_space, BYTES("\3\0\0\0"), E_UNSUPPORTED);

    CLEANUP(buffer_free) struct buffer out = {0};
    extent.dims[0] = 1 << 16;
    assert_int_equal(dataspace_encode(&out, &extent, widths), E_LIMIT);
}

static void fill_values(void **state)
{
    (void)state;
    struct bytes given = BYTES("\3\x27\2\0\0\0xy");
    struct fill fill = {0};
    assert_done(fill_decode(&fill, given, false));
    assert_int_equal(fill.alloc_time, H5D_ALLOC_TIME_INCR);
    assert_int_equal(fill.fill_time, H5D_FILL_TIME_NEVER);
    assert_int_equal(fill.state, H5D_FILL_VALUE_USER_DEFINED);
    assert_true(bytes_equal(fill.value, BYTES("xy")));

    assert_kept(recode_fill, given);
    assert_becomes(recode_fill, BYTES("\1\3\1\1\2\0\0\0xy"), given);
    assert_becomes(recode_fill, BYTES("\2\2\2\1\0\0\0\0"), BYTES("\3\x0a"));
    assert_becomes(recode_fill, BYTES("\2\1\0\0"), BYTES("\3\x11"));
    assert_becomes(recode_old_fill, BYTES("\1\0\0\0x"), BYTES("\3\x2a\1\0\0\0x"));
    assert_becomes(recode_old_fill, BYTES("\0\0\0\0"), BYTES("\3\x1a"));
    assert_refused(recode_fill, BYTES("\3\x31\0\0\0\0"), E_CORRUPT);
    assert_refused(recode_fill, BYTES("\3\x0d"), E_CORRUPT);
    assert_refused(recode_fill, BYTES("\4\0"), E_UNSUPPORTED);
}

static void pipelines(void **state)
{
    (void)state;
    struct bytes newer = BYTES("\2\2"
                               "\1\0\1\0\1\0\6\0\0\0"
                               "\x0f\x7d\x09\0\0\0\0\0unending\0");
    assert_kept(recode_pipeline, newer);
    assert_becomes(recode_pipeline,
                   BYTES("\1\2\0\0\0\0\0\0"
                         "\1\0\x08\0\1\0\1\0deflate\0\6\0\0\0\0\0\0\0"
                         "\x0f\x7d\x08\0\0\0\0\0unending"),
                   newer);
    assert_refused(recode_pipeline, BYTES("\2\x21"), E_CORRUPT);
    assert_refused(recode_pipeline, BYTES("\3\0"), E_UNSUPPORTED);
}

static void layouts(void **state)
{
    (void)state;
    struct bytes chunked = BYTES("\3\2\2ADDR\5\0\0\0\4\0\0\0");
    assert_kept(recode_layout, chunked);
    assert_becomes(recode_layout, BYTES("\1\2\2\0\0\0\0\0ADDR\5\0\0\0\4\0\0\0"), chunked);
    assert_becomes(recode_layout, BYTES("\2\1\1\0\0\0\0\0ADDR\5\0\0\0"), BYTES("\3\1ADDR\0\0"));
    assert_becomes(recode_layout, BYTES("\2\1\0\0\0\0\0\0\2\0\0\0\2\0\0\0xy"), BYTES("\3\0\2\0xy"));
    assert_becomes(recode_layout, BYTES("\5\1\xff\xff\xff\xffSZ"), BYTES("\3\1\xff\xff\xff\xffSZ"));
    assert_kept(recode_layout, BYTES("\4\2\2\2\1\5\4\1SZMASKADDR"));
    assert_kept(recode_layout, BYTES("\4\2\0\2\2\0\1\4\0\2ADDR"));
    assert_kept(recode_layout, BYTES("\4\2\1\2\1\5\4\3\x0a"
                                     "ADDR"));
    assert_kept(recode_layout, BYTES("\5\2\0\2\1\5\4\4\x20\4\4\x10\nADDR"));
    assert_kept(recode_layout, BYTES("\4\2\0\3\1\5\6\4\5\0\x08\0\0\x64(ADDR"));

    assert_refused(recode_layout, BYTES("\3\2\2ADDR\0\0\0\0\4\0\0\0"), E_CORRUPT);
    assert_refused(recode_layout, BYTES("\3\2\2ADDR\0\0\0\x40\4\0\0\0"), E_LIMIT);
    assert_refused(recode_layout, BYTES("\4\2\0\2\x09"), E_CORRUPT);
    assert_refused(recode_layout, BYTES("\4\2\0\2\1\5\4\6ADDR"), E_CORRUPT);
    assert_refused(recode_layout, BYTES("\3\3"), E_CORRUPT);
    assert_refused(recode_layout, BYTES("\6\1"), E_UNSUPPORTED);

    struct layout layout;
    assert_done(layout_decode(&layout, BYTES("\4\3ADDR\1\0\0\0"), widths));
    assert_int_equal(layout.kind, H5D_VIRTUAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dataspaces),
        cmocka_unit_test(fill_values),
        cmocka_unit_test(pipelines),
        cmocka_unit_test(layouts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
