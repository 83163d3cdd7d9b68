#include "chunk_model.h"

#include "format/global_heap.h"

static const struct widths widths = {4, 4};

static struct bytes text(const char *string)
{
    return (struct bytes){(const uint8_t *)string, strlen(string)};
}

static void complete(struct buffer *whole, const struct collection_builder *builder)
{
    whole->size = 0;
    buffer_put(whole, builder->image.data, builder->image.size);
    buffer_put_zeros(whole, builder->size - builder->image.size);
    assert_done(buffer_status(whole));
}

static void the_bytes_are_those_that_stock_writes(void **state)
{
    (void)state;
    static const char expected[] = "GCOL\1\0\0\0\0\x10\0\0\0\0\0\0"
                                   "\1\0\0\0\0\0\0\0\5\0\0\0\0\0\0\0hello\0\0\0"
                                   "\2\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                                   "\3\0\0\0\0\0\0\0\x09\0\0\0\0\0\0\0abcdefghi\0\0\0\0\0\0\0"
                                   "\0\0\0\0\0\0\0\0\xa8\x0f\0\0\0\0\0\0";
    static const char *const values[] = {"hello", "", "abcdefghi"};
    struct collection_builder builder = {0};
    assert_done(collection_begin(&builder, collection_size_for(5), widths));
    for (uint32_t i = 0, index; i < 3; i++) {
        assert_done(collection_add(&index, &builder, text(values[i])));
        assert_int_equal(index, i + 1);
    }
    assert_int_equal(builder.image.size, sizeof expected - 1);
    assert_memory_equal(builder.image.data, expected, sizeof expected - 1);
    buffer_free(&builder.image);
}

static void collections_fill_up_and_read_back(void **state)
{
    (void)state;
    static uint8_t pattern[5000];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (uint8_t)(i * 7);
    struct collection_builder builder = {0};
    CLEANUP(buffer_free) struct buffer whole = {0};
    AUTO_FREE collection_objects objects = {0};
    for (size_t size = 0; size < sizeof pattern; size += size < 100 || size > 4030 ? 1 : 131) {
        struct bytes value = {pattern, size};
        uint32_t index;
        assert_done(collection_begin(&builder, collection_size_for(size), widths));
        do
            assert_done(collection_add(&index, &builder, value));
        while (index > 0);
        assert_int_equal(builder.count, (builder.size - 16) / (16 + (size + 7) / 8 * 8));
        assert_true(builder.count > 0);

        complete(&whole, &builder);
        assert_done(collection_decode(&objects, buffer_bytes(&whole), widths));
        assert_int_equal(objects.count, builder.count + 1);
        assert_null(objects.items[0].data);
        for (size_t i = 1; i < objects.count; i++)
            assert_true(objects.items[i].data && bytes_equal(objects.items[i], value));
    }
    buffer_free(&builder.image);
}

static void limits_are_kept(void **state)
{
    (void)state;
    struct collection_builder builder = {0};
    uint32_t index;
    assert_int_equal(collection_begin(&builder, 1 << 16, (struct widths){4, 2}), E_LIMIT);
    assert_done(collection_begin(&builder, 1 << 21, widths));
    assert_done(collection_add(&index, &builder, (struct bytes){NULL, SIZE_MAX}));
    assert_int_equal(index, 0);
    do
        assert_done(collection_add(&index, &builder, text("")));
    while (index > 0);
    assert_int_equal(builder.count, COLLECTION_OBJECTS_MAX);
    buffer_free(&builder.image);
}

static void damage_is_reported(void **state)
{
    (void)state;
    enum { SIGNATURE = 0, SIZE_HIGH = 9, FIRST_SIZE_HIGH = 25, SECOND_INDEX = 40 };
    static const struct {
        size_t at;
        uint8_t value;
    } damages[] = {{SIGNATURE, 'X'},
                   {SIZE_HIGH, 0},
                   {SIZE_HIGH, 0x11},
                   {FIRST_SIZE_HIGH, 0x10},
                   {SECOND_INDEX, 1}};
    struct collection_builder builder = {0};
    CLEANUP(buffer_free) struct buffer whole = {0};
    AUTO_FREE collection_objects objects = {0};
    uint32_t index;
    assert_done(collection_begin(&builder, COLLECTION_SMALLEST, widths));
    assert_done(collection_add(&index, &builder, text("one")));
    assert_done(collection_add(&index, &builder, text("two")));
    for (size_t i = 0; i < sizeof damages / sizeof *damages; i++) {
        complete(&whole, &builder);
        whole.data[damages[i].at] = damages[i].value;
        assert_int_equal(collection_decode(&objects, buffer_bytes(&whole), widths), E_CORRUPT);
    }
    buffer_free(&builder.image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_are_those_that_stock_writes),
        cmocka_unit_test(collections_fill_up_and_read_back),
        cmocka_unit_test(limits_are_kept),
        cmocka_unit_test(damage_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
