/* Conversions that H5Tconvert cannot reach, or on which stock is no oracle. */
#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "type/convert.h"
#include "type_samples.h"

enum { HEAP_ADDRESS = 0x1234, HEAP_OBJECTS = 64, OBJECT_BYTES = 256, STORED_BYTES = 512 };

/* A heap and an allocator, either of which can be made to fail. */
struct world {
    uint8_t objects[HEAP_OBJECTS][OBJECT_BYTES];
    size_t sizes[HEAP_OBJECTS];
    uint32_t count;
    uint8_t window[OBJECT_BYTES]; /* What heap_get gave, spoilt by the next call. */
    int live_blocks;
    int calls_until_failure; /* Zero means never. */
};

static bool must_fail(struct world *world)
{
    return world->calls_until_failure > 0 && --world->calls_until_failure == 0;
}

static status heap_get(struct bytes *out, void *heap, struct heap_id id)
{
    struct world *world = heap;
    REQUIRE(!must_fail(world), E_IO, "injected");
    assert_int_equal(id.address, HEAP_ADDRESS);
    assert_in_range(id.index, 1, world->count);
    memcpy(world->window, world->objects[id.index], OBJECT_BYTES);
    *out = (struct bytes){world->window, world->sizes[id.index]};
    return OK;
}

static status heap_put(struct heap_id *out, void *heap, struct bytes value)
{
    struct world *world = heap;
    REQUIRE(!must_fail(world), E_IO, "injected");
    memset(world->window, 0xee, OBJECT_BYTES);
    assert_true(++world->count < HEAP_OBJECTS && value.size <= OBJECT_BYTES);
    memcpy(world->objects[world->count], value.data, value.size);
    world->sizes[world->count] = value.size;
    *out = (struct heap_id){HEAP_ADDRESS, world->count};
    return OK;
}

static void *counted_allocate(size_t size, void *world)
{
    if (must_fail(world))
        return NULL;
    ((struct world *)world)->live_blocks++;
    return malloc(size);
}

static void counted_free(void *block, void *world)
{
    ((struct world *)world)->live_blocks--;
    free(block);
}

static struct convert_context context_of(struct world *world)
{
    return (struct convert_context){.heap = world,
                                    .heap_get = heap_get,
                                    .heap_put = heap_put,
                                    .allocate = counted_allocate,
                                    .allocate_info = world,
                                    .free = counted_free,
                                    .free_info = world};
}

static status convert(void *to, struct type *to_type, const void *from, struct type *from_type,
                      size_t count, struct world *world)
{
    struct convert_context context = context_of(world);
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, to_type, from_type));
    assert_non_null(conversion);
    return conversion_run(conversion, to, from, count, world ? &context : NULL);
}

struct record {
    int32_t number;
    const char *names[2];
    hvl_t rows; /* Of sequences of int32_t. */
    hobj_ref_t link;
};

static int32_t cells[] = {1, -2, 3};
static hvl_t rows[] = {{3, cells}, {0, NULL}, {1, cells + 1}};
static const struct record records[] = {{7, {"alpha", ""}, {3, rows}, 0x60},
                                        {-8, {NULL, "omega"}, {0, NULL}, 0x320}};

static struct type *record_type(size_t cell_size, H5T_order_t order)
{
    struct type *type = compound(sizeof(struct record));
    add(type, "link", offsetof(struct record, link), reference(H5R_OBJECT1));
    add(type, "number", offsetof(struct record, number), integer(4, order));
    add(type, "names", offsetof(struct record, names), array_of(string(H5T_VARIABLE), 2));
    add(type, "rows", offsetof(struct record, rows),
        sequence_of(sequence_of(integer(cell_size, order))));
    return type;
}

static void assert_copy_of_records(const struct record *copy)
{
    assert_true(copy[0].number == 7 && copy[1].number == -8);
    assert_true(copy[0].link == 0x60 && copy[1].link == 0x320);
    assert_ptr_not_equal(copy[0].names[0], records[0].names[0]);
    assert_string_equal(copy[0].names[0], "alpha");
    assert_string_equal(copy[0].names[1], "");
    assert_null(copy[1].names[0]);
    assert_string_equal(copy[1].names[1], "omega");
    assert_true(copy[1].rows.len == 0 && !copy[1].rows.p);
    assert_int_equal(copy[0].rows.len, COUNT_OF(rows));
    const hvl_t *copied_rows = copy[0].rows.p;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(copied_rows[i].len, rows[i].len);
        if (rows[i].p)
            assert_memory_equal(copied_rows[i].p, rows[i].p, rows[i].len * sizeof *cells);
        else
            assert_null(copied_rows[i].p);
    }
}

/* Fails each call in turn until the conversion gets through. */
static void check_read(struct type *memory, const void *from, struct type *from_type,
                       struct world *world)
{
    struct record copy[COUNT_OF(records)] = {0};
    struct convert_context context = context_of(world);
    int failures = 0;
    for (;; failures++) {
        world->calls_until_failure = failures + 1;
        if (convert(copy, memory, from, from_type, COUNT_OF(copy), world) == OK)
            break;
        assert_int_equal(world->live_blocks, 0);
        assert_true(!copy[0].names[0] && !copy[0].rows.p && !copy[1].names[1]);
    }
    world->calls_until_failure = 0;
    assert_true(failures >= 6);
    assert_copy_of_records(copy);
    type_reclaim(memory, copy, COUNT_OF(copy), &context);
    assert_int_equal(world->live_blocks, 0);
}

static void records_travel_in_every_direction(void **state)
{
    (void)state;
    AUTO_TYPE struct type *memory = record_type(4, H5T_ORDER_LE);
    AUTO_TYPE struct type *foreign = record_type(2, H5T_ORDER_BE);
    for (unsigned width = 2; width <= 8; width *= 2) {
        AUTO_FREE struct world *world = calloc(1, sizeof *world);
        assert_non_null(world);
        AUTO_TYPE struct type *first = in_file(foreign, width);
        AUTO_TYPE struct type *second = in_file(memory, 8);
        uint8_t stored[3][STORED_BYTES];
        check_read(memory, records, memory, world);
        assert_ok(convert(stored[0], first, records, memory, COUNT_OF(records), world));
        check_read(memory, stored[0], first, world);
        assert_ok(convert(stored[1], second, stored[0], first, COUNT_OF(records), world));
        assert_ok(convert(stored[2], second, stored[1], second, COUNT_OF(records), world));
        check_read(memory, stored[2], second, world);

        AUTO_TYPE struct type *back = NULL;
        assert_ok(type_for_memory(&back, first));
        assert_true(type_equal(back, foreign));
    }
}

static void null_and_empty_strings_are_stored_apart(void **state)
{
    (void)state;
    static struct world world;
    AUTO_TYPE struct type *memory = string(H5T_VARIABLE);
    AUTO_TYPE struct type *file = in_file(memory, 4);
    const char *texts[] = {NULL, "", "abc"};
    uint32_t stored[9];
    assert_ok(convert(stored, file, texts, memory, COUNT_OF(texts), &world));
    const uint32_t expected[] = {0, 0, 0, 0, HEAP_ADDRESS, 1, 3, HEAP_ADDRESS, 2};
    assert_memory_equal(stored, expected, sizeof expected);
    assert_true(world.sizes[1] == 0 && world.sizes[2] == 3);

    stored[6] = UINT32_MAX;
    assert_int_equal(convert(texts, memory, stored, file, COUNT_OF(texts), &world), E_CORRUPT);
    assert_int_equal(world.live_blocks, 0);
}

static void plain_copies_need_no_plan(void **state)
{
    (void)state;
    AUTO_TYPE struct type *link = reference(H5R_OBJECT1);
    AUTO_TYPE struct type *stored_link = in_file(link, 8);
    AUTO_TYPE struct type *byte = integer(1, H5T_ORDER_LE);
    AUTO_TYPE struct type *big_byte = integer(1, H5T_ORDER_BE);
    AUTO_TYPE struct type *stored_byte = in_file(byte, 8);
    AUTO_CONVERSION struct conversion *conversion = NULL;
    assert_ptr_equal(stored_byte, byte);
    assert_ok(conversion_plan(&conversion, link, stored_link));
    assert_null(conversion);
    assert_ok(conversion_plan(&conversion, byte, big_byte));
    assert_null(conversion);
}

static void unmatched_members_and_padding_are_kept(void **state)
{
    (void)state;
    AUTO_TYPE struct type *from = compound(2);
    add(from, "b", 0, integer(2, H5T_ORDER_LE));
    AUTO_TYPE struct type *to = compound(3);
    add(to, "a", 0, integer(1, H5T_ORDER_LE));
    add(to, "b", 2, integer(1, H5T_ORDER_LE));
    AUTO_TYPE struct type *from_pair = array_of(type_retain(from), 2);
    AUTO_TYPE struct type *to_pair = array_of(type_retain(to), 2);

    AUTO_CONVERSION struct conversion *growing = NULL;
    AUTO_CONVERSION struct conversion *shrinking = NULL;
    assert_ok(conversion_plan(&growing, to_pair, from_pair));
    assert_ok(conversion_plan(&shrinking, from_pair, to_pair));
    assert_true(conversion_keeps_destination(growing));
    assert_false(conversion_keeps_destination(shrinking));
    int8_t values[] = {1, 2, 3, 4, 5, 6};
    assert_ok(conversion_run(growing, values, (int16_t[]){-9, 300}, 1, NULL));
    assert_memory_equal(values, ((int8_t[]){1, 2, -9, 4, 5, 127}), sizeof values);
}

static void refusals_name_the_conversion(void **state)
{
    (void)state;
    struct conversion *conversion;
    AUTO_TYPE struct type *number = integer(4, H5T_ORDER_BE);
    AUTO_TYPE struct type *text = string(5);
    assert_int_equal(conversion_plan(&conversion, text, number), E_CONVERT);
    assert_string_equal(error_latest()->text,
                        "no conversion from 32-bit big-endian integer to 5-byte UTF-8 string");
    AUTO_TYPE struct type *links = array_of(reference(H5R_OBJECT2), 2);
    AUTO_TYPE struct type *old_links = array_of(reference(H5R_OBJECT1), 2);
    assert_int_equal(conversion_plan(&conversion, old_links, links), E_CONVERT);
    AUTO_TYPE struct type *huge = integer(32, H5T_ORDER_LE);
    assert_int_equal(conversion_plan(&conversion, number, huge), E_UNSUPPORTED);
    assert_non_null(strstr(error_latest()->text, "128 bits"));
}

static uint64_t converted_bits(struct type to_model, const void *from, struct type from_model)
{
    AUTO_TYPE struct type *to_type = made(to_model);
    AUTO_TYPE struct type *from_type = made(from_model);
    uint64_t bits = 0;
    assert_ok(convert(&bits, to_type, from, from_type, 1, NULL));
    return bits;
}

static void numbers_are_right_where_stock_errs(void **state)
{
    (void)state;
    struct type real = native_float_model(sizeof(double));
    struct type half = float_model(5, 10, H5T_ORDER_LE);
    struct type whole = integer_model(4, H5T_SGN_2, H5T_ORDER_LE);
    struct type vax = float_model(8, 23, H5T_ORDER_VAX);
    vax.atom.bias = 129;
    struct type shifted = integer_model(2, H5T_SGN_2, H5T_ORDER_LE);
    shifted.atom.precision = 12;
    struct type twelve_bits = shifted;
    shifted.atom.offset = 3;

    assert_int_equal(
        converted_bits(integer_model(4, H5T_SGN_2, H5T_ORDER_BE), &(double){-0.25}, real), 0);
    assert_int_equal(converted_bits(shifted, &(double){-0.25}, real), 0);
    assert_int_equal(converted_bits(shifted, &(double){-INFINITY}, real), 0x4000);
    assert_int_equal(converted_bits(half, &(double){0x3.cp-24}, real), 4);
    assert_int_equal(converted_bits(half, &(double){0x0.ffffp-14}, real), 0x0400);
    assert_int_equal(converted_bits(float_model(8, 23, H5T_ORDER_BE), &(double){0x3.8p-149}, real),
                     0x04000000);
    assert_int_equal(converted_bits(half, &(int32_t){70000}, whole), 0x7c00);
    assert_int_equal(converted_bits(vax, &(double){1.5}, real), 0x40c0);
    assert_int_equal(
        converted_bits(integer_model(2, H5T_SGN_2, H5T_ORDER_BE), &(uint16_t){0x0ffe}, twelve_bits),
        0xfeff);
}

/* Every finite half is a float, so the way there and back loses nothing. */
static void halves_survive_a_round_trip(void **state)
{
    (void)state;
    enum { FINITE_HALVES = 0x7c00 };
    static uint16_t halves[FINITE_HALVES];
    static uint16_t back[FINITE_HALVES];
    static float floats[FINITE_HALVES];
    for (size_t i = 0; i < FINITE_HALVES; i++)
        halves[i] = (uint16_t)i;
    AUTO_TYPE struct type *half = made(float_model(5, 10, H5T_ORDER_LE));
    AUTO_TYPE struct type *single = made(native_float_model(sizeof(float)));
    assert_ok(convert(floats, single, halves, half, FINITE_HALVES, NULL));
    assert_true(floats[1] == 0x1p-24F && floats[0x3c00] == 1 && floats[FINITE_HALVES - 1] == 65504);
    assert_ok(convert(back, half, floats, single, FINITE_HALVES, NULL));
    assert_memory_equal(back, halves, sizeof halves);
}

static struct type *complex_of(size_t part_size)
{
    return made((struct type){.class = H5T_COMPLEX, .base = made(native_float_model(part_size))});
}

static void complex_numbers_convert_by_parts(void **state)
{
    (void)state;
    AUTO_TYPE struct type *narrow = complex_of(sizeof(float));
    AUTO_TYPE struct type *broad = complex_of(sizeof(double));
    AUTO_TYPE struct type *whole = integer(4, H5T_ORDER_LE);
    float floats[4];
    int32_t integers[2];
    assert_ok(convert(floats, narrow, (double[]){1.5, -2, 3, 1e300}, broad, 2, NULL));
    assert_memory_equal(floats, ((float[]){1.5F, -2, 3, INFINITY}), sizeof floats);
    assert_ok(convert(integers, whole, floats, narrow, 2, NULL));
    assert_ok(convert(floats, narrow, integers, whole, 2, NULL));
    assert_memory_equal(floats, ((float[]){1, 0, 3, 0}), sizeof floats);

    AUTO_TYPE struct type *pair = compound(2 * sizeof(float));
    add(pair, "im", sizeof(float), type_retain(narrow->base));
    add(pair, "re", 0, type_retain(narrow->base));
    AUTO_CONVERSION struct conversion *conversion = NULL;
    assert_ok(conversion_plan(&conversion, narrow, pair));
    assert_null(conversion);
    assert_int_equal(conversion_plan(&conversion, broad, pair), E_CONVERT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_travel_in_every_direction),
        cmocka_unit_test(null_and_empty_strings_are_stored_apart),
        cmocka_unit_test(plain_copies_need_no_plan),
        cmocka_unit_test(unmatched_members_and_padding_are_kept),
        cmocka_unit_test(refusals_name_the_conversion),
        cmocka_unit_test(numbers_are_right_where_stock_errs),
        cmocka_unit_test(halves_survive_a_round_trip),
        cmocka_unit_test(complex_numbers_convert_by_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
