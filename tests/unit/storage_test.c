/* The POSIX and memory back ends. The system calls below stand in front of libc's, to count calls
 * and to fail in the ways that the system may. The parallel tests cover MPI-IO. */
#include "seeded.h"

#include <errno.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/memory.h"
#include "storage/storage.h"

static struct {
    bool stutters; /* Transfers are interrupted or cut short. */
    int transfer_error, lock_error;
    unsigned transfers, truncations;
} kernel;

static ssize_t transfer(long call, int file, const struct iovec *vectors, int count, off_t offset)
{
    kernel.transfers++;
    errno = kernel.stutters && draw(3) == 0 ? EINTR : kernel.transfer_error;
    if (errno != 0)
        return -1;
    struct iovec piece = {vectors->iov_base, 1 + draw(vectors->iov_len)};
    if (kernel.stutters && draw(2) == 0)
        return syscall(call, file, &piece, 1, offset, 0L);
    return syscall(call, file, vectors, kernel.stutters ? 1 + (int)draw((uint64_t)count) : count,
                   offset, 0L);
}

ssize_t preadv(int file, const struct iovec *vectors, int count, off_t offset)
{
    return transfer(SYS_preadv, file, vectors, count, offset);
}

ssize_t pwritev(int file, const struct iovec *vectors, int count, off_t offset)
{
    return transfer(SYS_pwritev, file, vectors, count, offset);
}

int ftruncate(int file, off_t size)
{
    kernel.truncations++;
    return (int)syscall(SYS_ftruncate, file, size);
}

int flock(int file, int operation)
{
    errno = kernel.lock_error;
    return errno != 0 ? -1 : (int)syscall(SYS_flock, file, operation);
}

static int reset(void **state)
{
    (void)state;
    memset(&kernel, 0, sizeof kernel);
    return (unlink("file") != 0 && errno != ENOENT) || unsetenv("HDF5_USE_FILE_LOCKING") != 0;
}

static struct storage *open_posix(enum storage_mode mode)
{
    struct storage *storage = NULL;
    assert_ok(storage_open_posix(&storage, "file", mode, true));
    return storage;
}

static uint64_t size_of(struct storage *storage)
{
    uint64_t size = 0;
    assert_ok(storage_size(&size, storage));
    return size;
}

enum { SPAN = 60000, PARTS = 2500, PART_SIZE = 8, BASE = 512 };

static struct {
    uint8_t bytes[SPAN];
    uint64_t size;
} model;

/* Some parts are empty, most touch the one before, and there may be more than IOV_MAX. */
static void transfer_at_random(struct storage *storage, bool writes)
{
    static struct io_part parts[PARTS];
    static uint8_t bytes[PARTS][PART_SIZE];
    size_t count = draw(PARTS);
    uint64_t jump_odds = draw(2) ? 20 : 5000;
    for (uint64_t i = 0, offset = draw(SPAN); i < count; offset += parts[i++].size) {
        if (offset + PART_SIZE > SPAN || draw(jump_odds) == 0)
            offset = draw(SPAN - PART_SIZE);
        parts[i] = (struct io_part){offset, draw(PART_SIZE), bytes[i]};
        draw_bytes(bytes[i], PART_SIZE);
    }
    assert_ok((writes ? storage_write_parts : storage_read_parts)(storage, parts, count));
    for (size_t i = 0; i < count; i++) {
        if (writes && parts[i].size > 0) {
            memcpy(model.bytes + parts[i].offset, bytes[i], parts[i].size);
            model.size = max_u64(model.size, parts[i].offset + parts[i].size);
        }
        if (!writes)
            assert_memory_equal(model.bytes + parts[i].offset, bytes[i], parts[i].size);
    }
}

static void exercise(struct storage *storage)
{
    memset(&model, 0, sizeof model);
    storage_set_base(storage, BASE);
    for (int step = 0; step < 200; step++) {
        transfer_at_random(storage, draw(2));
        if (draw(8) == 0) {
            model.size = draw(SPAN);
            memset(model.bytes + model.size, 0, SPAN - model.size);
            assert_ok(storage_resize(storage, model.size));
        }
        assert_int_equal(size_of(storage), model.size);
    }
}

static void assert_holds_model(struct storage *storage)
{
    static uint8_t bytes[SPAN];
    assert_int_equal(size_of(storage), BASE + model.size);
    assert_ok(storage_read(storage, BASE, bytes, SPAN));
    assert_memory_equal(bytes, model.bytes, SPAN);
    assert_fails(storage_write(storage, 0, "x", 1), E_READ_ONLY, "'file'");
    assert_ok(storage_close(storage));
}

static void posix_survives_short_and_interrupted_transfers(void **state)
{
    (void)state;
    kernel.stutters = true;
    struct storage *storage = open_posix(STORAGE_CREATE_NEW);
    exercise(storage);
    assert_ok(storage_sync(storage));
    assert_ok(storage_close(storage));
    assert_holds_model(open_posix(STORAGE_READ));
}

static void memory_writes_back_only_if_asked(void **state)
{
    (void)state;
    struct storage *storage = NULL;
    struct file_identity identity;
    assert_ok(storage_open_memory(&storage, "file", STORAGE_REPLACE, false));
    exercise(storage);
    assert_ok(storage_close(storage));
    assert_false(storage_identify(&identity, "file"));

    assert_ok(storage_open_memory(&storage, "file", STORAGE_REPLACE, true));
    exercise(storage);
    assert_ok(storage_publish(storage));
    struct storage *onlooker = NULL;
    assert_ok(storage_open_posix(&onlooker, "file", STORAGE_READ, false));
    assert_holds_model(onlooker);
    assert_ok(storage_close(storage));

    assert_ok(storage_open_memory(&storage, "file", STORAGE_UPDATE, false));
    assert_ok(storage_resize(storage, 1));
    assert_ok(storage_close(storage));
    assert_ok(storage_open_memory(&storage, "file", STORAGE_READ, true));
    assert_holds_model(storage);
}

static void adjacent_parts_share_a_call(void **state)
{
    (void)state;
    static struct io_part parts[2 * IOV_MAX];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = (struct io_part){i, 1, "x"};
    struct storage *storage = open_posix(STORAGE_REPLACE);
    assert_ok(storage_write_parts(storage, parts, COUNT_OF(parts)));
    assert_int_equal(kernel.transfers, 2);
    assert_ok(storage_close(storage));
}

/* Writing to the null device touches none of the pages. */
static void splits_a_transfer_of_5_gib(void **state)
{
    (void)state;
    void *bytes =
        mmap(NULL, 5 * GIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(bytes, MAP_FAILED);
    struct storage *storage = NULL;
    assert_ok(storage_open_posix(&storage, "/dev/null", STORAGE_UPDATE, false));
    assert_ok(storage_write(storage, 0, bytes, 5 * GIB));
    assert_int_equal(kernel.transfers, 5);
    assert_ok(storage_sync(storage));
    assert_ok(storage_close(storage));
    assert_int_equal(munmap(bytes, 5 * GIB), 0);
}

static void truncates_only_a_file_with_contents(void **state)
{
    (void)state;
    assert_ok(storage_close(open_posix(STORAGE_REPLACE)));
    struct storage *storage = open_posix(STORAGE_REPLACE);
    assert_int_equal(kernel.truncations, 0);
    assert_ok(storage_write(storage, 0, "abc", 3));
    assert_ok(storage_close(storage));
    storage = open_posix(STORAGE_REPLACE);
    assert_int_equal(size_of(storage), 0);
    assert_ok(storage_close(storage));
}

static void locks_keep_a_writer_alone(void **state)
{
    (void)state;
    struct storage *other = NULL;
    struct storage *first = open_posix(STORAGE_REPLACE);
    assert_ok(storage_write(first, 0, "abc", 3));
    assert_fails(storage_open_posix(&other, "file", STORAGE_READ, true), E_NO_FILE, "lock");
    assert_fails(storage_open_posix(&other, "file", STORAGE_REPLACE, true), E_NO_FILE, "lock");
    assert_int_equal(size_of(first), 3);
    assert_ok(storage_close(first));

    first = open_posix(STORAGE_READ);
    assert_ok(storage_close(open_posix(STORAGE_READ)));
    assert_fails(storage_open_posix(&other, "file", STORAGE_UPDATE, true), E_NO_FILE, "lock");
    kernel.lock_error = ENOSYS;
    assert_ok(storage_close(open_posix(STORAGE_UPDATE)));
    assert_fails(storage_open_posix(&other, "file", STORAGE_UPDATE, LOCKING_REQUIRED), E_NO_FILE,
                 "lock");
    kernel.lock_error = 0;
    assert_int_equal(setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1), 0);
    assert_int_equal(storage_locking_wanted(true, true), LOCKING_OFF);
    assert_int_equal(setenv("HDF5_USE_FILE_LOCKING", "TRUE", 1), 0);
    assert_int_equal(storage_locking_wanted(false, true), LOCKING_REQUIRED);
    assert_int_equal(setenv("HDF5_USE_FILE_LOCKING", "BEST_EFFORT", 1), 0);
    assert_int_equal(storage_locking_wanted(false, false), LOCKING_IF_POSSIBLE);
    assert_ok(storage_close(first));
}

static void failures_name_the_path_and_the_reason(void **state)
{
    (void)state;
    struct storage *storage = NULL;
    assert_fails(storage_open_posix(&storage, "file", STORAGE_READ, true), E_NO_FILE,
                 "'file': No such file or directory (errno = 2)");
    assert_fails(storage_open_memory(&storage, "file", STORAGE_UPDATE, false), E_NO_FILE,
                 "No such");
    assert_fails(storage_open_posix(&storage, ".", STORAGE_READ, true), E_NO_FILE,
                 "Is a directory");
    storage = open_posix(STORAGE_CREATE_NEW);
    struct storage *other = NULL;
    assert_fails(storage_open_posix(&other, "file", STORAGE_CREATE_NEW, true), E_NO_FILE, "exists");
    assert_fails(storage_write(storage, INT64_MAX, "x", 1), E_RANGE, "largest possible");
    kernel.transfer_error = ENOSPC;
    assert_fails(storage_write(storage, 0, "x", 1), E_IO, "'file': No space left");
    assert_ok(storage_close(storage));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(posix_survives_short_and_interrupted_transfers, reset),
        cmocka_unit_test_setup(memory_writes_back_only_if_asked, reset),
        cmocka_unit_test_setup(adjacent_parts_share_a_call, reset),
        cmocka_unit_test_setup(splits_a_transfer_of_5_gib, reset),
        cmocka_unit_test_setup(truncates_only_a_file_with_contents, reset),
        cmocka_unit_test_setup(locks_keep_a_writer_alone, reset),
        cmocka_unit_test_setup(failures_name_the_path_and_the_reason, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
