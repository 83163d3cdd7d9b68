/* What api_enter and api_leave do around an entry point, and what happens at exit. */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/api.h"

#include <cmocka.h>

enum { CLOSED_AT_EXIT = 42 };

static void exit_with_mark(void *context)
{
    (void)context;
    _exit(CLOSED_AT_EXIT);
}

static int exit_status_of_child(bool decline)
{
    assert_int_equal(fflush(NULL), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        exit((decline && H5dont_atexit() < 0) || H5atclose(exit_with_mark, NULL) < 0);
    int wait_status = 0;
    assert_int_equal(waitpid(child, &wait_status, 0), child);
    assert_true(WIFEXITED(wait_status));
    return WEXITSTATUS(wait_status);
}

static void exit_closes_the_library_unless_declined(void **state)
{
    (void)state;
    assert_int_equal(exit_status_of_child(false), CLOSED_AT_EXIT);
    assert_int_equal(exit_status_of_child(true), 0);
}

static herr_t fail_then_tidy(void)
{
    API_SCOPE;
    status result = FAIL(E_CORRUPT, "the first failure");
    assert_int_equal(H5Eclose_stack(H5Ecreate_stack()), 0);
    assert_int_equal(H5Eget_num(H5E_DEFAULT), 0);
    assert_int_equal(H5Iinc_ref(42), -1);
    assert_string_equal(api_current_call(), __func__);
    return api_herr(result);
}

static herr_t check_entry(unsigned n, const H5E_error2_t *entry, void *context)
{
    (void)context;
    assert_string_equal(entry->func_name, n == 0 ? "fail_then_tidy" : "H5Iinc_ref");
    assert_int_equal(strcmp(entry->desc, "the first failure") == 0, n == 0);
    return 0;
}

static void nested_calls_leave_a_recorded_failure_alone(void **state)
{
    (void)state;
    assert_int_equal(H5Eset_auto2(H5E_DEFAULT, NULL, NULL), 0);
    assert_int_equal(fail_then_tidy(), -1);
    assert_int_equal(H5Eget_num(H5E_DEFAULT), 2);
    assert_int_equal(H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, check_entry, NULL), 0);
    assert_null(api_current_call());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exit_closes_the_library_unless_declined),
        cmocka_unit_test(nested_calls_leave_a_recorded_failure_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
