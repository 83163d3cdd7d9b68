/* What a failure leaves on the error stack and what is printed, where Tutti differs from stock. */
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <hdf5.h>

#include <cmocka.h>

static FILE *report;

static int capture_report(void **state)
{
    (void)state;
    report = tmpfile();
    return report ? H5Eset_auto2(H5E_DEFAULT, (H5E_auto2_t)H5Eprint2, report) : -1;
}

static int end_capture(void **state)
{
    (void)state;
    return H5Eset_auto2(H5E_DEFAULT, NULL, NULL) | H5Eclear2(H5E_DEFAULT) | fclose(report);
}

static const char *reported(void)
{
    static char text[1024];
    assert_int_equal(fflush(report), 0);
    ssize_t size = pread(fileno(report), text, sizeof text - 1, 0);
    assert_true(size >= 0);
    text[size] = '\0';
    return text;
}

static herr_t keep_entry(unsigned n, const H5E_error2_t *entry, void *out)
{
    (void)n;
    *(H5E_error2_t *)out = *entry;
    return 1;
}

static void assert_one_entry(hid_t major, hid_t minor)
{
    H5E_error2_t entry = {0};
    assert_int_equal(H5Eget_num(H5E_DEFAULT), 1);
    assert_int_equal(H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep_entry, &entry), 1);
    assert_int_equal(entry.maj_num, major);
    assert_int_equal(entry.min_num, minor);
    assert_memory_equal(entry.func_name, "H5", 2); /* h5py reads the strings after the walk. */
    assert_true(entry.desc && strlen(entry.desc) > 0);
}

/* Calls `callback` from inside the library. */
static herr_t call_nested(H5I_iterate_func_t callback)
{
    H5I_type_t kind = H5Iregister_type2(0, NULL);
    assert_true(H5Iregister(kind, &report) > 0);
    return H5Iiterate(kind, callback, NULL);
}

static void failure_is_one_entry_and_one_line(void **state)
{
    (void)state;
    assert_int_equal(H5Eclose_msg(42), -1);
    assert_one_entry(H5E_ARGS, H5E_BADTYPE);
    assert_string_equal(
        reported(), "tutti: H5Eclose_msg: not an error message: 42 is not a valid identifier\n");
    assert_int_equal(H5Iis_valid(42), 0);
    assert_int_equal(H5Eget_num(H5E_DEFAULT), 0);
}

static void message_tells_closed_from_wrong_kind(void **state)
{
    (void)state;
    hid_t stack = H5Ecreate_stack();
    assert_int_equal(H5Eclose_msg(stack), -1);
    assert_non_null(strstr(reported(), "is an error stack\n"));
    assert_int_equal(H5Eclose_stack(stack), 0);
    assert_int_equal(H5Eclose_stack(stack), -1);
    assert_non_null(strstr(reported(), "has been closed\n"));
}

static void codes_follow_the_call(void **state)
{
    (void)state;
    assert_true(H5Oopen(42, "x", H5P_DEFAULT) < 0);
    assert_one_entry(H5E_OHDR, H5E_CANTOPENOBJ);
    assert_true(H5Dwrite(42, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &(int){0}) < 0);
    assert_one_entry(H5E_DATASET, H5E_WRITEERROR);
    assert_true(H5Fopen("absent", H5F_ACC_RDONLY, H5P_DEFAULT) < 0);
    assert_one_entry(H5E_FILE, H5E_CANTOPENFILE);
}

static void lacking_call_names_its_feature(void **state)
{
    (void)state;
    assert_int_equal(H5VLregister_connector_by_name("other", H5P_DEFAULT), H5I_INVALID_HID);
    assert_one_entry(H5E_VOL, H5E_UNSUPPORTED);
    assert_non_null(strstr(reported(), "H5VLregister_connector_by_name"));
    assert_non_null(strstr(reported(), "VOL connectors"));
    assert_null(H5VLobject(42));
}

static void control_characters_are_escaped(void **state)
{
    (void)state;
    hid_t class = H5Eregister_class("Class", "lib\t", "1");
    hid_t major = H5Ecreate_msg(class, H5E_MAJOR, "major");
    hid_t minor = H5Ecreate_msg(class, H5E_MINOR, "minor");
    assert_int_equal(H5Epush2(H5E_DEFAULT, "f.c", "run", 7, class, major, minor, "%s", "a\n\033%n"),
                     0);
    assert_int_equal(H5Eprint2(H5E_DEFAULT, report), 0);
    assert_string_equal(reported(), "lib\\x09: run: a\\x0a\\x1b%n (major: minor; f.c:7)\n");
    assert_int_equal(H5Eunregister_class(class), 0);
}

static herr_t fail_inside(hid_t id, void *context)
{
    (void)id, (void)context;
    return H5Iinc_ref(42);
}

static void nested_failure_is_printed_once(void **state)
{
    (void)state;
    assert_int_equal(call_nested(fail_inside), -1);
    assert_int_equal(H5Eget_num(H5E_DEFAULT), 2);
    assert_string_equal(reported(), "tutti: H5Iinc_ref: 42 is not a valid identifier\n"
                                    "tutti: H5Iiterate: the iteration callback failed\n");
}

static herr_t push_then_tidy(hid_t id, void *context)
{
    (void)context;
    H5Epush1("plugin.c", "filter", 3, H5E_PLINE, H5E_CALLBACK, "bad block");
    for (int i = 0; i < 100; i++) {
        H5E_BEGIN_TRY
        assert_int_equal(H5Iinc_ref(42), -1);
        H5E_END_TRY
    }
    assert_int_equal(H5Iis_valid(id), 1);
    return -1;
}

static void pushed_entry_outlives_nested_calls(void **state)
{
    (void)state;
    assert_int_equal(call_nested(push_then_tidy), -1);
    assert_int_equal(H5Eget_num(H5E_DEFAULT), 2);
    assert_string_equal(reported(),
                        "tutti: H5Iiterate: the iteration callback failed\n"
                        "tutti: filter: bad block (filters: a callback failed; plugin.c:3)\n");
}

static herr_t flood(hid_t id, void *context)
{
    (void)id, (void)context;
    for (int i = 0; i < 100; i++)
        H5Epush1("f", "g", 1, H5E_PLINE, H5E_CANTINIT, "");
    return -1;
}

static void failure_finds_room_on_a_full_stack(void **state)
{
    (void)state;
    H5E_error2_t newest = {0};
    assert_int_equal(call_nested(flood), -1);
    assert_int_equal(H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep_entry, &newest), 1);
    assert_int_equal(newest.min_num, H5E_CALLBACK);
}

static void paused_stack_takes_nothing(void **state)
{
    (void)state;
    bool paused = false;
    assert_int_equal(H5Epause_stack(H5E_DEFAULT) | H5Epause_stack(H5E_DEFAULT), 0);
    assert_int_equal(H5Eresume_stack(H5E_DEFAULT) | H5Eis_paused(H5E_DEFAULT, &paused), 0);
    assert_true(paused);
    assert_int_equal(H5Iinc_ref(42), -1);
    assert_int_equal(H5Eget_num(H5E_DEFAULT), 0);
    assert_string_equal(reported(), "");
    assert_int_equal(H5Eresume_stack(H5E_DEFAULT), 0);
    assert_int_equal(H5Eresume_stack(H5E_DEFAULT), -1);
}

static void stacks_append(void **state)
{
    (void)state;
    assert_int_equal(H5Iinc_ref(42), -1);
    hid_t first = H5Eget_current_stack(), second = H5Ecreate_stack();
    assert_int_equal(H5Eappend_stack(first, first, false), 0);
    assert_int_equal(H5Eappend_stack(second, first, true), 0);
    assert_int_equal(H5Eget_num(second), 2);
    assert_int_equal(H5Iis_valid(first), 0);
    assert_int_equal(H5Eclose_stack(second), 0);
}

static herr_t close_walked_stack(unsigned n, const H5E_error2_t *entry, void *stack)
{
    (void)n, (void)entry;
    return H5Eclose_stack(*(hid_t *)stack);
}

static void walk_notices_that_its_stack_closed(void **state)
{
    (void)state;
    assert_int_equal(call_nested(fail_inside), -1);
    hid_t stack = H5Eget_current_stack();
    assert_int_equal(H5Ewalk2(stack, H5E_WALK_UPWARD, close_walked_stack, &stack), -1);
    assert_one_entry(H5E_ARGS, H5E_BADTYPE);
}

static void *fail_on_thread(void *count)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5Iinc_ref(42);
    H5Epush1("f", "g", 1, H5E_ARGS, H5E_BADVALUE, "left when the thread ends");
    *(ssize_t *)count = H5Eget_num(H5E_DEFAULT);
    return NULL;
}

static herr_t jump_out(hid_t stack, void *target)
{
    (void)stack;
    longjmp(*(jmp_buf *)target, 1);
}

static void threads_have_their_own_stack_even_after_a_handler_jumps_out(void **state)
{
    (void)state;
    jmp_buf target;
    assert_int_equal(H5Eset_auto2(H5E_DEFAULT, jump_out, &target), 0);
    if (setjmp(target) == 0) {
        H5Eclose_msg(42);
        fail();
    }
    pthread_t thread; /* It would hang if the lock were still held. */
    ssize_t count = 0;
    assert_int_equal(pthread_create(&thread, NULL, fail_on_thread, &count), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(count, 2);
    assert_one_entry(H5E_ARGS, H5E_BADTYPE);
}

int main(void)
{
#define CAPTURING(test) cmocka_unit_test_setup_teardown(test, capture_report, end_capture)
    const struct CMUnitTest tests[] = {
        CAPTURING(failure_is_one_entry_and_one_line),
        CAPTURING(message_tells_closed_from_wrong_kind),
        CAPTURING(codes_follow_the_call),
        CAPTURING(lacking_call_names_its_feature),
        CAPTURING(control_characters_are_escaped),
        CAPTURING(nested_failure_is_printed_once),
        CAPTURING(pushed_entry_outlives_nested_calls),
        CAPTURING(failure_finds_room_on_a_full_stack),
        CAPTURING(paused_stack_takes_nothing),
        CAPTURING(stacks_append),
        CAPTURING(walk_notices_that_its_stack_closed),
        CAPTURING(threads_have_their_own_stack_even_after_a_handler_jumps_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
