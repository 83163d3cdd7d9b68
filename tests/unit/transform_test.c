/* Data transforms where stock is no guide: their limits, their messages and division by zero. */
#include "type/transform.h"

#include <string.h>

#include "base/buffer.h"
#include "type_samples.h"

static status apply(const char *text, int32_t *value)
{
    AUTO_TYPE struct type *type = integer(sizeof *value, H5T_ORDER_LE);
    AUTO_TRANSFORM struct transform *transform = NULL;
    TRY(transform_plan(&transform, text, type));
    return transform_run(transform, value, 1);
}

static status apply_repeated(const char *before, const char *after, size_t times, int32_t *value)
{
    CLEANUP(buffer_free) struct buffer text = {0};
    for (size_t i = 0; i < times; i++)
        buffer_print(&text, "%s", before);
    buffer_print(&text, "x");
    for (size_t i = 0; i < times; i++)
        buffer_print(&text, "%s", after);
    return apply(buffer_text(&text), value);
}

static void nesting_is_limited_and_length_is_not(void **state)
{
    (void)state;
    int32_t value = 1;
    assert_ok(apply_repeated("x+(", ")", TRANSFORM_DEPTH_MAX, &value));
    assert_int_equal(value, TRANSFORM_DEPTH_MAX + 1);
    assert_int_equal(apply_repeated("x+(", ")", TRANSFORM_DEPTH_MAX + 1, &value), E_LIMIT);
    assert_int_equal(apply_repeated("-", "", 100000, &value), E_LIMIT);
    value = 2;
    assert_ok(apply_repeated("x+", "", 100000, &value));
    assert_int_equal(value, 200002);
}

static void integer_division_never_traps(void **state)
{
    (void)state;
    int32_t value = INT32_MIN;
    assert_ok(apply("x/(x-x-1)", &value));
    assert_true(value == INT32_MIN);
    assert_int_equal(apply("x/(x-x)", &value), E_ARGUMENT);
    assert_int_equal(transform_check("x+1/0"), E_ARGUMENT);
    assert_string_equal(error_latest()->text, "the data transform divides an integer by zero");
}

static void a_mistake_is_located(void **state)
{
    (void)state;
    assert_int_equal(transform_check("2*(x^3)"), E_ARGUMENT);
    assert_string_equal(error_latest()->text,
                        "the data transform needs an operator or a closing bracket at character 5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nesting_is_limited_and_length_is_not),
        cmocka_unit_test(integer_division_never_traps),
        cmocka_unit_test(a_mistake_is_located),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
