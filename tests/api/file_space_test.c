/* The list of free space that a closed file carries. */
#include <hdf5.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#define PATH "space.h5"

enum { COUNT = 50000, BYTES = COUNT * sizeof(int) };

static void add_dataset(hid_t file, const char *name, int value)
{
    static int values[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        values[i] = value;
    hid_t space = H5Screate_simple(1, (hsize_t[]){COUNT}, NULL);
    hid_t dataset =
        H5Dcreate2(file, name, H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    assert_int_equal(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values), 0);
    assert_int_equal(H5Dclose(dataset) | H5Sclose(space), 0);
}

static void assert_stock_reads(const char *name, int value)
{
    char command[256];
    (void)snprintf(command, sizeof command,
                   "$STOCK_H5DUMP -y -w1 -d %s " PATH " | grep -cx ' *%d,\\?' | grep -qx %d", name,
                   value, COUNT);
    assert_int_equal(system(command), 0);
}

static off_t size_of_file(void)
{
    struct stat facts;
    assert_int_equal(stat(PATH, &facts), 0);
    return facts.st_size;
}

static hid_t reopen(void)
{
    return H5Fopen(PATH, H5F_ACC_RDWR, H5P_DEFAULT);
}

static void make_with_hole(H5F_fspace_strategy_t strategy, bool persist)
{
    hid_t fcpl = H5Pcreate(H5P_FILE_CREATE);
    assert_int_equal(H5Pset_file_space_strategy(fcpl, strategy, persist, 1), 0);
    hid_t file = H5Fcreate(PATH, H5F_ACC_TRUNC, fcpl, H5P_DEFAULT);
    add_dataset(file, "gone", 1);
    add_dataset(file, "kept", 2);
    assert_int_equal(H5Fflush(file, H5F_SCOPE_LOCAL) | H5Ldelete(file, "gone", H5P_DEFAULT), 0);
    assert_int_equal(H5Fclose(file) | H5Pclose(fcpl), 0);
}

/* The second writer would overwrite the first one's data if the hole were still listed. */
static void a_killed_writer_leaves_no_stale_list(void **state)
{
    (void)state;
    for (int kind = 0; kind < 4; kind++) {
        make_with_hole(kind & 1 ? H5F_FSPACE_STRATEGY_PAGE : H5F_FSPACE_STRATEGY_FSM_AGGR,
                       kind & 2);
        off_t before = size_of_file();
        pid_t child = fork();
        if (child == 0) {
            hid_t file = reopen();
            add_dataset(file, "first", 3);
            _exit(H5Fflush(file, H5F_SCOPE_LOCAL) != 0);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
        assert_true(size_of_file() < before + BYTES / 2);

        hid_t file = reopen();
        add_dataset(file, "second", 4);
        assert_int_equal(H5Fclose(file), 0);
        assert_stock_reads("kept", 2);
        assert_stock_reads("first", 3);
        assert_stock_reads("second", 4);
    }
}

static void free_space_outlasts_idle_opens(void **state)
{
    (void)state;
    for (int persist = 0; persist < 2; persist++) {
        make_with_hole(H5F_FSPACE_STRATEGY_FSM_AGGR, persist);
        off_t before = size_of_file();
        for (int i = 0; i < 20; i++) {
            hid_t file = reopen();
            assert_true(H5Fget_freespace(file) >= BYTES);
            assert_int_equal(H5Fclose(file), 0);
        }
        assert_true(size_of_file() < before + 1000);
        assert_stock_reads("kept", 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_killed_writer_leaves_no_stale_list),
        cmocka_unit_test(free_space_outlasts_idle_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
