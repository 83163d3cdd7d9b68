/* Several threads in the library at once. `make test SANITIZE=thread TESTS=api/threads` also looks
 * for races. */
#include <hdf5_hl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

#include "refusal.h"

enum { THREADS = 4, ROUNDS = 12, LENGTH = 200000, CHUNK = 40000 };

/* cmocka's assertions work only on the main thread, so a worker returns what failed. */
#define STEP(condition)        \
    do {                       \
        if (!(condition))      \
            return #condition; \
    } while (0)

struct worker {
    pthread_t thread;
    int number;
    hid_t shared_file;
    int written[LENGTH], read[LENGTH];
};

static char *write_and_read(struct worker *worker, hid_t file, const char *name)
{
    hid_t space = H5Screate_simple(1, &(hsize_t){LENGTH}, NULL);
    hid_t dcpl = H5Pcreate(H5P_DATASET_CREATE);
    STEP(H5Pset_chunk(dcpl, 1, &(hsize_t){CHUNK}) == 0);
    STEP(H5Pset_shuffle(dcpl) == 0 && H5Pset_deflate(dcpl, 1) == 0);
    hid_t dataset = H5Dcreate2(file, name, H5T_STD_I32BE, space, H5P_DEFAULT, dcpl, H5P_DEFAULT);
    STEP(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, worker->written) == 0);
    STEP(H5LTset_attribute_string(file, name, "name", name) == 0);
    STEP(H5Dclose(dataset) == 0 && H5Sclose(space) == 0 && H5Pclose(dcpl) == 0);
    STEP(H5Fflush(file, H5F_SCOPE_LOCAL) == 0);
    STEP(H5LTread_dataset_int(file, name, worker->read) == 0);
    STEP(memcmp(worker->read, worker->written, sizeof worker->read) == 0);
    return NULL;
}

/* Each thread has an error stack of its own. */
static char *fail_privately(hid_t file, const char *name)
{
    STEP(H5Gopen2(file, name, H5P_DEFAULT) < 0);
    STEP(H5Eget_num(H5E_DEFAULT) == 1);
    STEP(H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, find_words, &name) >= 0 && !name);
    return NULL;
}

static void *work(void *context)
{
    struct worker *worker = context;
    char name[32];
    STEP(H5Eset_auto2(H5E_DEFAULT, NULL, NULL) == 0);
    STEP(snprintf(name, sizeof name, "own_%d.h5", worker->number) > 0);
    hid_t own = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t log = H5PTcreate(own, "log", H5T_NATIVE_INT, 8, H5P_DEFAULT);
    char *failure = NULL;
    for (int round = 0; round < ROUNDS && !failure; round++) {
        for (int i = 0; i < LENGTH; i++)
            worker->written[i] = i * worker->number + round;
        STEP(snprintf(name, sizeof name, "data_%d_%d", worker->number, round) > 0);
        STEP(H5PTappend(log, 1, &round) == 0);
        hid_t file = round % 3 ? worker->shared_file : own;
        failure = fail_privately(file, name);
        failure = failure ? failure : write_and_read(worker, file, name);
    }
    STEP(H5PTclose(log) == 0 && H5Fclose(own) == 0);
    return failure;
}

static void join(pthread_t thread)
{
    void *failure;
    assert_int_equal(pthread_join(thread, &failure), 0);
    assert_string_equal(failure ? failure : "", "");
}

static void *use_a_predefined_type(void *context)
{
    (void)context;
    STEP(H5Tget_size(H5T_NATIVE_DOUBLE) == sizeof(double));
    return NULL;
}

static void threads_race_to_start_the_library(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, use_a_predefined_type, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        join(threads[i]);
}

static void threads_share_a_file_and_have_their_own(void **state)
{
    (void)state;
    static struct worker workers[THREADS];
    hid_t file = H5Fcreate("shared.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        workers[i].shared_file = file;
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        join(workers[i].thread);
    H5G_info_t info;
    assert_int_equal(H5Gget_info(file, &info), 0);
    assert_int_equal(info.nlinks, THREADS * ROUNDS * 2 / 3);
    assert_int_equal(H5Fclose(file), 0);
}

static void *try_the_lock(void *expected)
{
    bool acquired;
    unsigned count;
    STEP(H5TSmutex_acquire(1, &acquired) == 0 && acquired == *(bool *)expected);
    STEP(H5TSmutex_release(&count) == 0 && count == acquired);
    return NULL;
}

static void assert_lock_is_free(bool expected)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, try_the_lock, &expected), 0);
    join(thread);
}

static void a_program_can_hold_the_lock_across_calls(void **state)
{
    (void)state;
    bool acquired;
    unsigned before, after, count;
    assert_int_equal(H5TSmutex_get_attempt_count(&before), 0);
    assert_int_equal(H5TSmutex_acquire(2, &acquired), 0);
    assert_true(acquired);
    assert_int_equal(H5Sclose(H5Screate(H5S_SCALAR)), 0);
    assert_lock_is_free(false);
    assert_int_equal(H5TSmutex_release(&count), 0);
    assert_int_equal(count, 2);
    assert_lock_is_free(true);
    assert_int_equal(H5TSmutex_get_attempt_count(&after), 0);
    assert_int_equal(after - before, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_race_to_start_the_library),
        cmocka_unit_test(threads_share_a_file_and_have_their_own),
        cmocka_unit_test(a_program_can_hold_the_lock_across_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
