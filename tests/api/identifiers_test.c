/* Identifiers and the library's life, beyond what stock 1.10 can confirm. */
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

#include <hdf5.h>

#include <cmocka.h>

static int objects[4];

static void predefined_identifiers_need_no_call(void **state)
{
    (void)state;
    assert_false(H5_libinit_g);
    hid_t type = H5T_NATIVE_INT_g, class = H5P_CLS_FILE_ACCESS_ID_g, code = H5E_CALLBACK_g;
    for (int start = 0; start < 3; start++) {
        assert_int_equal(H5Tget_size(type), sizeof(int));
        assert_true(H5_libinit_g);
        assert_int_equal(H5Iget_type(class), H5I_GENPROP_CLS);
        assert_true(type == H5T_NATIVE_INT && class == H5P_FILE_ACCESS && code == H5E_CALLBACK);
        assert_int_equal(H5close(), 0);
        assert_false(H5_libinit_g);
    }
    assert_int_equal(H5Eset_auto2(H5E_DEFAULT, NULL, NULL), 0);
}

static void predefined_identifiers_cannot_be_dropped(void **state)
{
    (void)state;
    assert_int_equal(H5Iinc_ref(H5E_ARGS), 1);
    assert_int_equal(H5Idec_ref(H5E_ARGS), 0);
    assert_int_equal(H5Idec_ref(H5E_ARGS), 0);
    assert_int_equal(H5Eunregister_class(H5E_ERR_CLS), -1);
    assert_true(H5Eget_msg(H5E_ARGS, NULL, NULL, 0) > 0);
}

static void closed_identifier_stays_closed(void **state)
{
    (void)state;
    hid_t first = H5Ecreate_stack();
    assert_int_equal(H5close(), 0);
    for (int i = 0; i < 1000; i++) {
        hid_t id = H5Ecreate_stack();
        assert_true(id > first);
        assert_int_equal(H5Iis_valid(first), 0);
        assert_int_equal(H5Eclose_stack(id), 0);
    }
}

enum { SLOTS = 2000 };

/* Returns NULL if any answer was wrong. */
static void *churn(void *seed)
{
    H5I_type_t kind = H5Iregister_type2(0, NULL);
    hid_t ids[SLOTS] = {0};
    hsize_t live = 0, members = 0;
    bool right = true;
    for (int step = 0; step < 20 * SLOTS; step++) {
        hid_t *id = &ids[rand_r(seed) % SLOTS];
        if (*id == 0) {
            *id = H5Iregister(kind, id);
            live++;
        } else {
            right &= H5Iobject_verify(*id, kind) == id && H5Idec_ref(*id) == 0 && !H5Iis_valid(*id);
            *id = 0;
            live--;
        }
    }
    right &= H5Inmembers(kind, &members) == 0 && members == live && H5Idestroy_type(kind) == 0;
    return right ? seed : NULL;
}

static void threads_register_and_close_at_random(void **state)
{
    (void)state;
    unsigned seeds[] = {1, 2, 3};
    pthread_t threads[3];
    assert_int_equal(H5close(), 0); /* They also race to start the library. */
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, churn, &seeds[i]), 0);
    for (int i = 0; i < 3; i++) {
        void *result = NULL;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
}

static int is_key(void *object, hid_t id, void *key)
{
    (void)id;
    return object == key;
}

static herr_t close_this_and_next(hid_t id, void *visits)
{
    ++*(int *)visits;
    return H5Idec_ref(id) | H5Idec_ref(id + 1);
}

static void search_and_iterate(void **state)
{
    (void)state;
    H5I_type_t kind = H5Iregister_type2(0, NULL);
    for (int i = 0; i < 4; i++)
        assert_true(H5Iregister(kind, &objects[i]) > 0);
    assert_ptr_equal(H5Isearch(kind, is_key, &objects[3]), &objects[3]);
    int visits = 0;
    assert_int_equal(H5Iiterate(kind, close_this_and_next, &visits), 0);
    assert_int_equal(visits, 2);
    assert_int_equal(H5Iiterate(H5I_ERROR_MSG, close_this_and_next, &visits), 0);
    assert_int_equal(visits, 2);
}

static void kinds_run_out_and_are_reused(void **state)
{
    (void)state;
    assert_int_equal(H5close(), 0);
    int count = 0;
    while (H5Iregister_type2(0, NULL) != H5I_BADID)
        count++;
    assert_int_equal(count, 110);
    H5I_type_t kind = H5I_NTYPES + 5;
    hid_t old = H5Iregister(kind, objects);
    assert_int_equal(H5Idestroy_type(kind), 0);
    assert_int_equal(H5Iregister_type2(0, NULL), kind);
    assert_int_not_equal(H5Iregister(kind, objects), old);
    assert_int_equal(H5close(), 0);
}

static herr_t realize_stack(void *placeholder, hid_t *actual)
{
    *actual = H5Ecreate_stack();
    *(int *)placeholder += 1;
    return 0;
}

static herr_t discard(void *placeholder)
{
    *(int *)placeholder += 10;
    return H5Iis_valid(0);
}

static void future_is_realized_once_or_discarded(void **state)
{
    (void)state;
    int used = 0, unused = 0, wrong = 0;
    hid_t id = H5Iregister_future(H5I_ERROR_STACK, &used, realize_stack, discard);
    assert_int_equal(used, 0);
    assert_int_equal(H5Eget_num(id) | H5Eget_num(id) | H5Eclose_stack(id), 0);
    assert_int_equal(used, 11);

    assert_int_equal(H5Idec_ref(H5Iregister_future(H5I_VOL, &unused, realize_stack, discard)), 0);
    assert_int_equal(unused, 10);

    id = H5Iregister_future(H5I_ERROR_MSG, &wrong, realize_stack, discard);
    assert_int_equal(H5Eget_msg(id, NULL, NULL, 0), -1);
    assert_int_equal(H5Idec_ref(id), 0);
}

static void note_farewell(void *order)
{
    static int calls;
    bool terminating = false;
    assert_int_equal(H5is_library_terminating(&terminating) | H5close(), 0);
    assert_true(terminating);
    assert_int_equal(H5Eclose_stack(H5Ecreate_stack()), 0);
    *(int *)order = ++calls;
}

static herr_t close_library(hid_t id, void *context)
{
    (void)id, (void)context;
    return H5close();
}

static void closing_runs_callbacks_newest_first(void **state)
{
    (void)state;
    int older = 0, newer = 0;
    assert_int_equal(H5atclose(note_farewell, &older) | H5atclose(note_farewell, &newer), 0);
    assert_true(H5Ecreate_stack() > 0);
    assert_int_equal(H5Iiterate(H5I_ERROR_STACK, close_library, NULL), -1);
    assert_int_equal(older, 0);
    assert_int_equal(H5close() | H5open() | H5close(), 0);
    assert_true(newer == 1 && older == 2);
}

static int terminations;

static herr_t terminate(void)
{
    return terminations++;
}

static void driver_terminates_when_its_last_user_goes(void **state)
{
    (void)state;
    H5FD_class_t driver = {.version = H5FD_CLASS_VERSION, .name = "own", .terminate = terminate};
    assert_int_equal(H5FDregister(&driver), H5I_INVALID_HID);
#define NEVER_CALLED(member) driver.member = (__typeof__(driver.member))abort
    NEVER_CALLED(open), NEVER_CALLED(close), NEVER_CALLED(read), NEVER_CALLED(write);
    NEVER_CALLED(get_eoa), NEVER_CALLED(set_eoa), NEVER_CALLED(get_eof);
    hid_t id = H5FDregister(&driver), fapl = H5Pcreate(H5P_FILE_ACCESS);
    assert_int_equal(H5Iget_type(id), H5I_VFL);
    assert_int_equal(H5Pset_driver(fapl, id, NULL), 0);
    assert_int_equal(H5FDunregister(id), 0);
    assert_int_equal(terminations, 0);
    assert_int_equal(H5Pclose(fapl), 0);
    assert_int_equal(terminations, 1);
}

static void other_version_is_refused(void **state)
{
    (void)state;
    assert_int_equal(H5check_version(2, 0, 0), 0);
    assert_int_equal(H5check_version(1, 10, 8), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(predefined_identifiers_need_no_call),
        cmocka_unit_test(predefined_identifiers_cannot_be_dropped),
        cmocka_unit_test(closed_identifier_stays_closed),
        cmocka_unit_test(threads_register_and_close_at_random),
        cmocka_unit_test(search_and_iterate),
        cmocka_unit_test(kinds_run_out_and_are_reused),
        cmocka_unit_test(future_is_realized_once_or_discarded),
        cmocka_unit_test(closing_runs_callbacks_newest_first),
        cmocka_unit_test(driver_terminates_when_its_last_user_goes),
        cmocka_unit_test(other_version_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
