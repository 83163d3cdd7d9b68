/* Free space against a map with a flag for each byte. */
#include "seeded.h"

#include "storage/free_space.h"

enum { SPAN = 3000, STEPS = 20000 };

static bool is_free[SPAN + 1];

static uint64_t count_free(struct stretch stretch)
{
    uint64_t count = 0;
    for (uint64_t i = 0; i < stretch.size; i++)
        count += is_free[stretch.address + i];
    return count;
}

static void step_add(struct free_space *space)
{
    struct stretch stretch = {draw(SPAN - 12), 1 + draw(12)};
    assert_int_equal(free_space_holds(space, stretch), count_free(stretch) == stretch.size);
    if (count_free(stretch) > 0) {
        assert_fails(free_space_add(space, stretch), E_CORRUPT, "freed twice");
        return;
    }
    assert_ok(free_space_add(space, stretch));
    memset(is_free + stretch.address, true, stretch.size);
}

static void step_take(struct free_space *space)
{
    uint64_t size = 1 + draw(20);
    uint64_t end = 0;
    uint64_t length = 0;
    while (end < SPAN && length < size)
        length = is_free[end++] ? length + 1 : 0;
    struct stretch found;
    assert_int_equal(free_space_find(&found, space, size), length == size);
    if (length == size) {
        assert_int_equal(found.address, end - size);
        free_space_take_from(space, found, size);
        memset(is_free + found.address, false, size);
    }
}

static void step_trim(struct free_space *space)
{
    uint64_t end = draw(SPAN);
    uint64_t start = end;
    while (!is_free[end] && start > 0 && is_free[start - 1])
        is_free[--start] = false;
    assert_int_equal(free_space_trim(space, end), start);
}

static void compare(const struct free_space *space)
{
    AUTO_FREE stretch_list list = {0};
    assert_ok(free_space_list(&list, space));
    uint64_t total = 0;
    VECTOR_EACH (stretch, &list) {
        assert_int_equal(count_free(*stretch), stretch->size);
        assert_false(is_free[stretch->address + stretch->size]);
        assert_true(stretch == list.items || stretch[-1].address < stretch->address);
        total += stretch->size;
    }
    assert_int_equal(total, count_free((struct stretch){0, SPAN}));
    assert_int_equal(total, space->total);
}

static void follows_the_model(void **state)
{
    (void)state;
    void (*const steps[])(struct free_space *) = {step_add, step_add,  step_add,
                                                  step_add, step_take, step_trim};
    CLEANUP(free_space_free) struct free_space space = {0};
    for (int i = 0; i < STEPS; i++) {
        steps[draw(6)](&space);
        if (i % 50 == 0)
            compare(&space);
    }
}

static void joins_many_stretches_given_in_order(void **state)
{
    (void)state;
    enum { COUNT = 200000 };
    CLEANUP(free_space_free) struct free_space space = {0};
    for (uint64_t parity = 0; parity < 2; parity++)
        for (uint64_t i = parity; i < COUNT; i += 2)
            assert_ok(free_space_add(&space, (struct stretch){i, 1}));
    assert_int_equal(free_space_trim(&space, COUNT), 0);
    assert_int_equal(space.total, 0);
}

static void refuses_a_stretch_that_wraps(void **state)
{
    (void)state;
    struct free_space space = {0};
    assert_fails(free_space_add(&space, (struct stretch){UINT64_MAX - 3, 8}), E_CORRUPT, "outside");
    assert_int_equal(space.total, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_model),
        cmocka_unit_test(joins_many_stretches_given_in_order),
        cmocka_unit_test(refuses_a_stretch_that_wraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
