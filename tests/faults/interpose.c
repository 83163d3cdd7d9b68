#include "interpose.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "calls.h"

/* tests.cmake finds the names to wrap by this macro. */
#define WRAP(type, name, parameters) \
    type __real_##name parameters;   \
    type __wrap_##name parameters

static struct {
    enum fault_kind kind;
    uint64_t index;
    atomic_uint_least64_t calls;
    bool suspended, interrupted;
    atomic_bool struck;
    const char *reason;
} fault;

static atomic_uint_least64_t allocations;
static uint64_t io_calls, bytes_written, epoch;
static int journal = -1;
static unsigned journal_rank;

void fault_arm(enum fault_kind kind, uint64_t index)
{
    fault.kind = kind;
    fault.index = index;
    fault.calls = 0;
    fault.struck = false;
    fault.reason = kind == FAULT_MEMORY ? "memory" : "filter";
}

void fault_suspend(bool suspended)
{
    fault.suspended = suspended;
}

uint64_t fault_calls(void)
{
    return fault.calls;
}

bool fault_struck(void)
{
    return fault.struck;
}

const char *fault_reason(void)
{
    return fault.reason;
}

struct costs costs_so_far(void)
{
    struct timespec time;
    NEED(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time) == 0);
    return (struct costs){io_calls, bytes_written, allocations,
                          (uint64_t)(time.tv_sec * 1000000000 + time.tv_nsec)};
}

static bool strikes(enum fault_kind kind)
{
    if (fault.kind != kind || fault.suspended)
        return false;
    uint64_t index = fault.calls++;
    bool lasting = kind == FAULT_DISK_FULL || kind == FAULT_SHORT;
    if (lasting ? index < fault.index : index != fault.index)
        return false;
    fault.struck = true;
    return true;
}

bool fault_in_filter(void)
{
    return strikes(FAULT_FILTER);
}

static bool memory_fails(void)
{
    allocations++;
    if (!strikes(FAULT_MEMORY))
        return false;
    errno = ENOMEM;
    return true;
}

/* Fresh memory is poisoned, up to a bound that spares the pages of large, barely used blocks. */
static void *poisoned(void *block, size_t from, size_t size)
{
    enum { POISONED_BYTES = 64 * 1024 };
    if (block && from < size)
        memset((char *)block + from, POISON,
               size - from < POISONED_BYTES ? size - from : POISONED_BYTES);
    return block;
}

WRAP(void *, malloc, (size_t size))
{
    return memory_fails() ? NULL : poisoned(__real_malloc(size), 0, size);
}

WRAP(void *, slab_alloc, (size_t size))
{
    return memory_fails() ? NULL : poisoned(__real_slab_alloc(size), 0, size);
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return memory_fails() ? NULL : __real_calloc(count, size);
}

WRAP(void *, realloc, (void *block, size_t size))
{
    size_t old = block ? malloc_usable_size(block) : 0;
    return memory_fails() ? NULL : poisoned(__real_realloc(block, size), old, size);
}

WRAP(void *, reallocarray, (void *block, size_t count, size_t size))
{
    return memory_fails() ? NULL : __real_reallocarray(block, count, size);
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return memory_fails() ? NULL : poisoned(__real_aligned_alloc(alignment, size), 0, size);
}

WRAP(char *, strdup, (const char *text))
{
    return memory_fails() ? NULL : __real_strdup(text);
}

WRAP(char *, strndup, (const char *text, size_t size))
{
    return memory_fails() ? NULL : __real_strndup(text, size);
}

WRAP(int, vasprintf, (char **out, const char *format, va_list arguments))
{
    return memory_fails() ? -1 : __real_vasprintf(out, format, arguments);
}

WRAP(int, asprintf, (char **out, const char *format, ...))
{
    va_list arguments;
    va_start(arguments, format);
    int length = __wrap_vasprintf(out, format, arguments);
    va_end(arguments);
    return length;
}

WRAP(int, shmget, (key_t key, size_t size, int flags))
{
    return memory_fails() ? -1 : __real_shmget(key, size, flags);
}

WRAP(void *, shmat, (int id, const void *address, int flags))
{
    /* An identifier that cannot exist yields the call's own value for failure. */
    bool fails = memory_fails();
    void *bytes = __real_shmat(fails ? -1 : id, address, flags);
    if (fails)
        errno = ENOMEM;
    return bytes;
}

void record_start(const char *path, unsigned rank)
{
    journal = open(path, O_WRONLY | O_APPEND | O_CREAT, 0666);
    NEED(journal >= 0);
    journal_rank = rank;
}

void record_stop(void)
{
    NEED(close(journal) == 0);
    journal = -1;
}

/* One appending write, so that the ranks' records never mix. */
static void record(enum event_kind kind, uint64_t offset, const struct iovec *parts, size_t size)
{
    bytes_written += size;
    if (journal < 0)
        return;
    struct event event = {kind, journal_rank, epoch, offset, size};
    char *bytes = __real_malloc(sizeof event + size);
    NEED(bytes);
    char *at = mempcpy(bytes, &event, sizeof event);
    for (size_t left = size; left > 0; parts++) {
        size_t part = parts->iov_len < left ? parts->iov_len : left;
        at = part > 0 ? mempcpy(at, parts->iov_base, part) : at;
        left -= part;
    }
    NEED(write(journal, bytes, sizeof event + size) == at - bytes);
    free(bytes);
}

void record_commit(unsigned commit)
{
    record(EVENT_COMMIT, commit, NULL, 0);
}

static bool fail_with(int number)
{
    fault.reason = strerror(number);
    errno = number;
    return true;
}

static bool io_fails(void)
{
    static const int numbers[] = {ENOSPC, EDQUOT, EIO};
    io_calls++;
    return strikes(FAULT_IO) && fail_with(numbers[fault.index % COUNT_OF(numbers)]);
}

/* Says whether a transfer fails. If not, it may have to be short. */
static bool transfer_fails(bool *is_short, bool writing)
{
    bool was_full = fault.struck;
    *is_short = writing && strikes(FAULT_DISK_FULL);
    if (*is_short)
        return was_full && fail_with(ENOSPC);
    *is_short = strikes(FAULT_SHORT);
    if (*is_short && (fault.interrupted = !fault.interrupted))
        return fail_with(EINTR);
    return io_fails();
}

/* A disk fills at a page boundary; a signal may cut a transfer anywhere. */
static size_t shortened(uint64_t offset, size_t size)
{
    size_t in_page = 4096 - offset % 4096;
    if (fault.kind == FAULT_DISK_FULL)
        return size < in_page ? size : in_page;
    return size > 16 ? size - size / 3 : size;
}

static ssize_t transfer(ssize_t (*real)(int, const struct iovec *, int, off_t), bool writing,
                        int descriptor, const struct iovec *parts, int count, off_t offset)
{
    bool is_short;
    if (transfer_fails(&is_short, writing))
        return -1;
    struct iovec first = {parts->iov_base, shortened((uint64_t)offset, parts->iov_len)};
    ssize_t moved =
        is_short ? real(descriptor, &first, 1, offset) : real(descriptor, parts, count, offset);
    if (moved > 0 && writing)
        record(EVENT_WRITE, (uint64_t)offset, parts, (size_t)moved);
    return moved;
}

WRAP(ssize_t, preadv, (int descriptor, const struct iovec *parts, int count, off_t offset))
{
    return transfer(__real_preadv, false, descriptor, parts, count, offset);
}

WRAP(ssize_t, pwritev, (int descriptor, const struct iovec *parts, int count, off_t offset))
{
    return transfer(__real_pwritev, true, descriptor, parts, count, offset);
}

WRAP(int, ftruncate, (int descriptor, off_t size))
{
    if (io_fails())
        return -1;
    record(EVENT_RESIZE, (uint64_t)size, NULL, 0);
    return __real_ftruncate(descriptor, size);
}

WRAP(int, fstat, (int descriptor, struct stat *facts))
{
    return io_fails() ? -1 : __real_fstat(descriptor, facts);
}

/* The journal is what gives a sync its effect here, so the disk is spared. */
WRAP(int, fdatasync, (int descriptor))
{
    (void)descriptor;
    if (io_fails())
        return -1;
    record(EVENT_SYNC, 0, NULL, 0);
    return 0;
}

WRAP(int, close, (int descriptor))
{
    int result = __real_close(descriptor);
    return io_fails() ? -1 : result;
}

WRAP(int, open, (const char *path, int flags, mode_t mode))
{
    return io_fails() ? -1 : __real_open(path, flags, mode);
}

static int mpi_failure(void)
{
    fault.reason = "MPI_File_";
    return errno == ENOSPC ? MPI_ERR_NO_SPACE : errno == EDQUOT ? MPI_ERR_QUOTA : MPI_ERR_IO;
}

/* MPI-IO hides interruptions, but its transfers may be short. */
static bool mpi_transfer_fails(int *size, MPI_Offset offset, bool writing)
{
    bool is_short;
    if (transfer_fails(&is_short, writing) && errno != EINTR)
        return true;
    if (is_short)
        *size = (int)shortened((uint64_t)offset, (size_t)*size);
    return false;
}

WRAP(int, MPI_File_read_at,
     (MPI_File file, MPI_Offset offset, void *bytes, int size, MPI_Datatype type, MPI_Status *out))
{
    if (mpi_transfer_fails(&size, offset, false))
        return mpi_failure();
    return __real_MPI_File_read_at(file, offset, bytes, size, type, out);
}

WRAP(int, MPI_File_write_at,
     (MPI_File file, MPI_Offset offset, void *bytes, int size, MPI_Datatype type, MPI_Status *out))
{
    if (mpi_transfer_fails(&size, offset, true))
        return mpi_failure();
    record(EVENT_WRITE, (uint64_t)offset, &(struct iovec){bytes, (size_t)size}, (size_t)size);
    return __real_MPI_File_write_at(file, offset, bytes, size, type, out);
}

WRAP(int, MPI_File_get_size, (MPI_File file, MPI_Offset *size))
{
    return io_fails() ? mpi_failure() : __real_MPI_File_get_size(file, size);
}

/* A collective call is made even if it is to fail, or the other ranks would wait in MPI. */
WRAP(int, MPI_File_set_size, (MPI_File file, MPI_Offset size))
{
    record(EVENT_RESIZE, (uint64_t)size, NULL, 0);
    int result = __real_MPI_File_set_size(file, size);
    return io_fails() ? mpi_failure() : result;
}

WRAP(int, MPI_File_sync, (MPI_File file))
{
    (void)file;
    return __wrap_fdatasync(-1) == 0 ? MPI_SUCCESS : mpi_failure();
}

/* The library's reductions go through one of these two. */
WRAP(void, hall_max, (void *team, uint64_t words[], size_t count))
{
    epoch++;
    __real_hall_max(team, words, count);
}

WRAP(int, MPI_Iallreduce,
     (const void *in, void *out, int count, MPI_Datatype type, MPI_Op operation, MPI_Comm comm,
      MPI_Request *request))
{
    epoch++;
    return __real_MPI_Iallreduce(in, out, count, type, operation, comm, request);
}
