/* The datatype message: round trips, versions, limits and damage. */
#include <stdio.h>

#include "base/checked.h"
#include "format/datatype_message.h"
#include "type/convert.h"
#include "type_samples.h"

#define AUTO_BUFFER CLEANUP(buffer_free)

/* Every class; with `newest`, also those that raise the message to version 5. */
static struct type *sample(bool newest)
{
    struct type *colour = made((struct type){.class = H5T_ENUM, .base = integer(2, H5T_ORDER_BE)});
    assert_ok(type_add_value(colour, "red", &(int16_t){1}));
    assert_ok(type_add_value(colour, "ultraviolet", &(int16_t){2}));
    struct type *inner = compound(32);
    add(inner, "name", 0, string(H5T_VARIABLE));
    add(inner, "region", 12, reference(H5R_DATASET_REGION1));

    struct type *type = compound(300);
    add(type, "colour", 298, colour);
    add(type, "inner", 0, array_of(inner, 2));
    add(type, "time", 64, made(bits_model(H5T_TIME, 4, H5T_ORDER_BE)));
    add(type, "bits", 68, made(bits_model(H5T_BITFIELD, 1, H5T_ORDER_LE)));
    add(type, "text", 69, string(3));
    add(type, "blob", 72, made((struct type){.class = H5T_OPAQUE, .size = 5, .tag = "8 letter"}));
    add(type, "list", 80, sequence_of(made(native_float_model(sizeof(long double)))));
    if (newest) {
        add(type, "vax", 96, made(float_model(8, 23, H5T_ORDER_VAX)));
        add(type, "link", 100, reference(H5R_OBJECT2));
        add(type, "wave", 200,
            made((struct type){.class = H5T_COMPLEX, .base = made(native_float_model(4))}));
    }
    return type;
}

static unsigned round_trip(struct type *memory, unsigned width)
{
    AUTO_TYPE struct type *stored = in_file(memory, width);
    AUTO_BUFFER struct buffer message = {0};
    assert_ok(datatype_encode(&message, stored, H5F_LIBVER_V200));
    assert_true(message.size <= UINT16_MAX);
    AUTO_TYPE struct type *decoded = NULL;
    AUTO_TYPE struct type *back = NULL;
    assert_ok(datatype_decode(&decoded, buffer_bytes(&message), width));
    assert_true(type_equal(decoded, stored));
    assert_ok(type_for_memory(&back, decoded));
    assert_true(type_equal(back, memory));
    return message.data[0] >> 4U;
}

static void every_class_comes_back(void **state)
{
    (void)state;
    AUTO_TYPE struct type *old = sample(false);
    AUTO_TYPE struct type *newest = sample(true);
    for (unsigned width = 2; width <= 8; width *= 2) {
        assert_int_equal(round_trip(old, width), 2);
        assert_int_equal(round_trip(newest, width), 5);
    }
}

static void wide_compounds_use_the_compact_version(void **state)
{
    (void)state;
    AUTO_TYPE struct type *type = compound(2500);
    for (size_t i = 0; i < type->size; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "m%zu", i);
        add(type, name, i, integer(1, H5T_ORDER_LE));
        if (i == 10)
            assert_int_equal(round_trip(type, 8), 1);
    }
    assert_int_equal(round_trip(type, 8), 3);
}

static void version_bounds_are_kept(void **state)
{
    (void)state;
    AUTO_BUFFER struct buffer message = {0};
    AUTO_TYPE struct type *newest = sample(true);
    AUTO_TYPE struct type *link = reference(H5R_OBJECT2);
    assert_int_equal(datatype_encode(&message, newest, H5F_LIBVER_V114), E_ARGUMENT);
    assert_int_equal(datatype_encode(&message, link, H5F_LIBVER_V110), E_ARGUMENT);
    assert_int_equal(message.size, 0);
    assert_ok(datatype_encode(&message, link, H5F_LIBVER_V112));
}

static void first_version_members_may_be_arrays(void **state)
{
    (void)state;
    const uint32_t words[] = {0x116, 12, 'a', 0, 0, 1, 0, 0, 3, 0, 0, 0, 0x810, 4, 32U << 16};
    AUTO_TYPE struct type *decoded = NULL;
    assert_ok(datatype_decode(&decoded, (struct bytes){(const uint8_t *)words, sizeof words}, 8));
    AUTO_TYPE struct type *expected = compound(12);
    add(expected, "a", 0, array_of(integer(4, H5T_ORDER_LE), 3));
    assert_true(type_equal(decoded, expected));
}

static void assert_sound(const struct type *type)
{
    assert_true(type->size > 0);
    assert_true(type->atom.offset + type->atom.precision <= 8 * type->size);
    if (type->base)
        assert_sound(type->base);
    for (size_t i = 0; type->class == H5T_COMPOUND && i < type->members.count; i++) {
        const struct member *member = type->members.items[i];
        assert_true(member->offset + member->type->size <= type->size);
        assert_sound(member->type);
    }
}

/* Whatever decodes must be safe to convert. Zeros hold only null variable-length values. */
static void try_converting(struct type *to, struct type *from)
{
    static const uint8_t zeros[4096];
    static uint8_t result[4096];
    AUTO_CONVERSION struct conversion *conversion = NULL;
    if (max_u64(to->size, from->size) <= sizeof zeros &&
        conversion_plan(&conversion, to, from) == OK && conversion)
        assert_ok(conversion_run(conversion, result, zeros, 1, NULL));
}

/* Decodes a copy of the exact size, so that a sanitizer sees any overrun. */
static status decode_damaged(struct type *memory, const uint8_t *bytes, size_t size)
{
    AUTO_FREE uint8_t *copy = malloc(max_u64(size, 1));
    assert_non_null(copy);
    memcpy(copy, bytes, size);
    AUTO_TYPE struct type *decoded = NULL;
    TRY(datatype_decode(&decoded, (struct bytes){copy, size}, 8));
    assert_sound(decoded);
    try_converting(memory, decoded);
    try_converting(decoded, memory);
    return OK;
}

static void damage_is_refused_or_harmless(void **state)
{
    (void)state;
    AUTO_TYPE struct type *memory = sample(false);
    for (int newest = 0; newest <= 1; newest++) {
        AUTO_TYPE struct type *original = sample(newest);
        AUTO_TYPE struct type *stored = in_file(original, 8);
        AUTO_BUFFER struct buffer message = {0};
        assert_ok(datatype_encode(&message, stored, H5F_LIBVER_V200));
        for (size_t at = 0; at < message.size; at++) {
            assert_int_equal(decode_damaged(memory, message.data, at), E_CORRUPT);
            uint8_t intact = message.data[at];
            for (unsigned change = 0; change < 24; change++) {
                message.data[at] =
                    (uint8_t)(change < 8 ? intact ^ 1U << change : 17 * (change - 8));
                status result = decode_damaged(memory, message.data, message.size);
                assert_true(result == OK || result == E_CORRUPT || result == E_UNSUPPORTED);
            }
            message.data[at] = intact;
        }
    }
}

static void nesting_is_limited(void **state)
{
    (void)state;
    AUTO_TYPE struct type *type = integer(1, H5T_ORDER_LE);
    for (int depth = 1; depth < TYPE_DEPTH_MAX; depth++)
        type = sequence_of(type);
    assert_int_equal(round_trip(type, 8), 1);
    struct type *deeper = NULL;
    assert_int_equal(type_rebase(&deeper, type, type), E_LIMIT);

    AUTO_BUFFER struct buffer endless = {0};
    for (int i = 0; i < 100000; i++)
        buffer_put(&endless, (uint32_t[]){0x19, 16}, 8);
    assert_int_equal(datatype_decode(&deeper, buffer_bytes(&endless), 8), E_CORRUPT);
    assert_non_null(strstr(error_latest()->text, "nest at most 64"));
}

/* A type that holds itself twice at each level is small to build but would be vast to walk. */
static void shared_parts_are_limited(void **state)
{
    (void)state;
    AUTO_TYPE struct type *type = integer(1, H5T_ORDER_LE);
    status result = OK;
    while (result == OK) {
        AUTO_TYPE struct type *half = sequence_of(type);
        type = compound(2 * sizeof(hvl_t));
        assert_ok(type_add_member(type, "left", 0, half));
        result = type_add_member(type, "right", sizeof(hvl_t), half);
    }
    assert_int_equal(result, E_LIMIT);
    assert_non_null(strstr(error_latest()->text, "parts"));
    assert_int_equal(type->members.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_class_comes_back),
        cmocka_unit_test(wide_compounds_use_the_compact_version),
        cmocka_unit_test(version_bounds_are_kept),
        cmocka_unit_test(first_version_members_may_be_arrays),
        cmocka_unit_test(damage_is_refused_or_harmless),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(shared_parts_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
