/* The back end for one host: a file descriptor and vectored, positioned transfers. */
#include "storage/backend.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/profile.h"
#include "team/gate.h"

/* Systems refuse or shorten a call that moves 2 GiB. */
#define CALL_BYTES_MAX GIB

#define TURN_BYTES         (512 * KIB)
#define LARGE_WRITE        (256 * KIB)
#define RESERVED_AHEAD_MAX (4 * MIB)

struct posix_file {
    struct storage storage;
    int descriptor;
    bool needs_locks;
    enum { SYSTEM_UNKNOWN, SYSTEM_EXT4, SYSTEM_OTHER } system;
    uint64_t run, run_end; /* Of the latest writes that each began where the last ended. */
    uint64_t reserved_end;
};

static int descriptor_of(const struct storage *storage)
{
    return ((const struct posix_file *)storage)->descriptor;
}

/* What a transfer has yet to move: the parts before `end`, less `done` bytes of the first. */
struct remainder {
    const struct io_part *part, *end;
    size_t done;
};

static void remainder_skip(struct remainder *left, size_t size)
{
    left->done += size;
    for (; left->part < left->end && left->done >= left->part->size; left->part++)
        left->done -= left->part->size;
}

static int remainder_list(struct iovec vectors[IOV_MAX], struct remainder left, size_t most)
{
    int count = 0;
    for (size_t room = most; left.part < left.end && count < IOV_MAX && room > 0;) {
        size_t size = min_u64(left.part->size - left.done, room);
        vectors[count++] = (struct iovec){(char *)left.part->bytes + left.done, size};
        room -= size;
        remainder_skip(&left, size);
    }
    return count;
}

static void remainder_zero(struct remainder left)
{
    while (left.part < left.end) {
        size_t size = left.part->size - left.done;
        memset((char *)left.part->bytes + left.done, 0, size);
        remainder_skip(&left, size);
    }
}

/* ext4 takes a large write a third faster if its blocks are there already. Other file systems gain
 * nothing, or lose. This is only a hint: the write itself reports any failure. */
static void reserve_blocks(struct posix_file *file, uint64_t offset, const struct io_part *parts,
                           size_t count)
{
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].size;
    file->run = offset == file->run_end ? file->run + size : size;
    file->run_end = offset + size;
    if (file->run == size)
        file->reserved_end = 0;
    /* A run of smaller writes has its blocks reserved ahead, by as much again as it has come. */
    uint64_t ahead = min_u64(file->run - size, RESERVED_AHEAD_MAX);
    uint64_t end =
        max_u64(file->run_end, min_u64(file->run_end + ahead, file->storage.expected_end));
    if (file->run_end <= file->reserved_end || end - offset < LARGE_WRITE)
        return;
    file->reserved_end = end;
    size = end - offset;
    struct statfs facts;
    if (file->system == SYSTEM_UNKNOWN)
        file->system = fstatfs(file->descriptor, &facts) == 0 && facts.f_type == EXT4_SUPER_MAGIC
                           ? SYSTEM_EXT4
                           : SYSTEM_OTHER;
    if (file->system == SYSTEM_EXT4 && fallocate(file->descriptor, 0, (off_t)offset, (off_t)size))
        file->system = SYSTEM_OTHER;
}

/* ext4 lets one rank write a file at a time. So ranks take short turns, and each brings its next
 * bytes into its own cache while it waits, which makes every turn a fifth shorter. */
static void warm(const struct iovec vectors[], int count)
{
    for (const struct iovec *vector = vectors; vector < vectors + count; vector++)
        for (size_t at = 0; at < vector->iov_len; at += CACHE_LINE)
            (void)((const volatile uint8_t *)vector->iov_base)[at];
}

static status posix_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                             const struct io_part *parts, size_t count)
{
    struct posix_file *file = (struct posix_file *)storage;
    if (direction == IO_WRITE)
        reserve_blocks(file, offset, parts, count);
    bool in_turns = direction == IO_WRITE && storage->gate && file->system == SYSTEM_EXT4 &&
                    parts->size >= 2 * TURN_BYTES;
    struct remainder left = {parts, parts + count, 0};
    for (remainder_skip(&left, 0); left.part < left.end;) {
        struct iovec vectors[IOV_MAX];
        int listed = remainder_list(vectors, left, in_turns ? TURN_BYTES : CALL_BYTES_MAX);
        if (in_turns && gate_is_crowded(storage->gate))
            warm(vectors, listed);
        ssize_t moved = direction == IO_READ
                            ? preadv(descriptor_of(storage), vectors, listed, (off_t)offset)
                            : pwritev(descriptor_of(storage), vectors, listed, (off_t)offset);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved < 0)
            return storage_system_failure(E_IO, direction == IO_READ ? "read" : "write",
                                          storage->path);
        if (moved == 0) {
            REQUIRE(direction == IO_READ, E_IO, "unable to write file '%s': it takes no more bytes",
                    storage->path);
            remainder_zero(left);
            break;
        }
        offset += (uint64_t)moved;
        remainder_skip(&left, (size_t)moved);
    }
    return OK;
}

static status posix_size(uint64_t *out, struct storage *storage)
{
    struct stat facts;
    if (fstat(descriptor_of(storage), &facts) != 0)
        return storage_system_failure(E_IO, "measure", storage->path);
    *out = (uint64_t)facts.st_size;
    return OK;
}

/* After a truncation to zero, even of an empty file, ext4 writes everything out at close. */
static status posix_resize(struct storage *storage, uint64_t size)
{
    uint64_t present = 0;
    TRY(posix_size(&present, storage));
    if (present != size && TEMP_FAILURE_RETRY(ftruncate(descriptor_of(storage), (off_t)size)) != 0)
        return storage_system_failure(E_IO, "resize", storage->path);
    return OK;
}

/* EINVAL marks a special file, which has nothing to keep. */
static status posix_sync(struct storage *storage)
{
    if (TEMP_FAILURE_RETRY(fdatasync(descriptor_of(storage))) != 0 && errno != EINVAL)
        return storage_system_failure(E_IO, "sync", storage->path);
    return OK;
}

/* Linux releases the descriptor even when close is interrupted, so it is never tried again. */
static status posix_close(struct storage *storage)
{
    if (close(descriptor_of(storage)) != 0 && errno != EINTR)
        return storage_system_failure(E_IO, "close", storage->path);
    return OK;
}

static status posix_lock(struct storage *storage, enum lock_kind kind)
{
    enum { KERNEL_ENOTSUPP = 524 }; /* Some parallel file systems let this internal code out. */
    static const int operations[] = {
        [LOCK_KIND_NONE] = LOCK_UN, [LOCK_KIND_SHARED] = LOCK_SH, [LOCK_KIND_EXCLUSIVE] = LOCK_EX};
    if (TEMP_FAILURE_RETRY(flock(descriptor_of(storage), operations[kind] | LOCK_NB)) == 0)
        return OK;
    if (!((struct posix_file *)storage)->needs_locks &&
        (errno == ENOSYS || errno == EOPNOTSUPP || errno == ENOLCK || errno == KERNEL_ENOTSUPP))
        return OK;
    REQUIRE(errno != EWOULDBLOCK, E_NO_FILE,
            "unable to lock file '%s': it is open elsewhere (errno = %d)", storage->path,
            EWOULDBLOCK);
    return storage_system_failure(E_NO_FILE, "lock", storage->path);
}

static status posix_handle(void **out, struct storage *storage, struct member_choice member)
{
    (void)member;
    *out = &((struct posix_file *)storage)->descriptor;
    return OK;
}

static const struct backend posix_backend = {
    .transfer = posix_transfer,
    .size = posix_size,
    .resize = posix_resize,
    .sync = posix_sync,
    .close = posix_close,
    .lock = posix_lock,
    .handle = posix_handle,
};

bool storage_identify(struct file_identity *out, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    *out = (struct file_identity){.device = facts.st_dev, .inode = facts.st_ino};
    return true;
}

enum storage_locking storage_locking_wanted(bool use_locks, bool ignore_disabled)
{
    static const struct {
        const char *spelling;
        enum storage_locking locking;
    } settings[] = {{"FALSE", LOCKING_OFF},
                    {"0", LOCKING_OFF},
                    {"TRUE", LOCKING_REQUIRED},
                    {"1", LOCKING_REQUIRED},
                    {"BEST_EFFORT", LOCKING_IF_POSSIBLE}};
    const char *setting = getenv("HDF5_USE_FILE_LOCKING");
    for (size_t i = 0; setting && i < COUNT_OF(settings); i++)
        if (strcasecmp(setting, settings[i].spelling) == 0)
            return settings[i].locking;
    return !use_locks ? LOCKING_OFF : ignore_disabled ? LOCKING_IF_POSSIBLE : LOCKING_REQUIRED;
}

static status prepare(struct storage *storage, enum storage_mode mode, bool lock)
{
    struct stat facts;
    if (fstat(descriptor_of(storage), &facts) != 0)
        return storage_system_failure(E_NO_FILE, "open", storage->path);
    if (S_ISDIR(facts.st_mode)) {
        errno = EISDIR;
        return storage_system_failure(E_NO_FILE, "open", storage->path);
    }
    if (lock)
        TRY(posix_lock(storage, storage->writable ? LOCK_KIND_EXCLUSIVE : LOCK_KIND_SHARED));
    return mode == STORAGE_REPLACE ? posix_resize(storage, 0) : OK;
}

status storage_open_posix(struct storage **out, const char *path, enum storage_mode mode,
                          enum storage_locking locking)
{
    PHASE(PHASE_STORAGE);
    static const int flags[] = {
        [STORAGE_READ] = O_RDONLY,
        [STORAGE_UPDATE] = O_RDWR,
        [STORAGE_CREATE_NEW] = O_RDWR | O_CREAT | O_EXCL,
        [STORAGE_REPLACE] = O_RDWR | O_CREAT,
    };
    AUTO_FREE struct posix_file *file = storage_new(sizeof *file, &posix_backend, path, mode);
    REQUIRE_MEMORY(file);
    file->descriptor = (int)TEMP_FAILURE_RETRY(open(path, flags[mode] | O_CLOEXEC, 0666));
    if (file->descriptor < 0)
        return storage_system_failure(E_NO_FILE, flags[mode] & O_CREAT ? "create" : "open", path);
    file->needs_locks = locking == LOCKING_REQUIRED;
    status prepared = prepare(&file->storage, mode, locking != LOCKING_OFF);
    return storage_hand_over(out, &TAKE(file)->storage, prepared);
}
