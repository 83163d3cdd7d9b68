#include "base/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/memory.h"

#define OPENING "[{\"name\":\"tutti_trace\",\"ph\":\"M\",\"pid\":0,\"args\":{\"origin\":"

/* Viewers drop negative times, and another host's clock may be behind this one's. */
enum { CLOCK_MARGIN_SECONDS = 60, FIRST_LINE_MAX = 128, ROOM_INTERVAL = 8 * MIB };

/* The bytes that are locked. */
enum lock { WRITING, IN_USE };

/* Nothing has been written through it that a failure here could lose. */
static void close_pointee(const int *descriptor)
{
    if (*descriptor >= 0)
        (void)close(*descriptor);
}

#define AUTO_CLOSE CLEANUP(close_pointee)

static bool set_lock(int descriptor, int command, short type, enum lock lock)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = lock, .l_len = 1};
    return TEMP_FAILURE_RETRY(fcntl(descriptor, command, &range)) == 0;
}

static status unlock(const struct trace_file *file, status result)
{
    bool unlocked = file->unshared || set_lock(file->descriptor, F_OFD_SETLK, F_UNLCK, WRITING);
    return unlocked || result != OK ? result : FAIL(E_IO, "%m");
}

static status write_all(int descriptor, uint64_t position, struct bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t moved = TEMP_FAILURE_RETRY(
            pwrite(descriptor, bytes.data + done, bytes.size - done, (off_t)(position + done)));
        REQUIRE(moved > 0, E_IO, "%m");
        done += (size_t)moved;
    }
    return OK;
}

static status close_array(int descriptor, uint64_t position, uint64_t size)
{
    if (size > position + 1)
        REQUIRE(ftruncate(descriptor, (off_t)position) == 0, E_IO, "%m");
    return write_all(descriptor, position, (struct bytes){(const uint8_t *)"]", 1});
}

/* `size` is the file's. After a failure the file ends as it did, if the system allows. */
static status write_lines(int descriptor, uint64_t position, uint64_t size, struct bytes lines)
{
    struct rlimit limit; /* Passing it would raise a signal that ends the program. */
    REQUIRE(getrlimit(RLIMIT_FSIZE, &limit) == 0, E_IO, "%m");
    REQUIRE(position + lines.size < limit.rlim_cur, E_LIMIT,
            "it has reached the limit on file sizes");
    struct failure first;
    first.code = OK;
    if (error_keep(&first, write_all(descriptor, position, lines)) &&
        error_keep(&first, close_array(descriptor, position + lines.size, size)))
        return OK;
    if (ftruncate(descriptor, (off_t)position) == 0 && position > 0)
        (void)error_keep(&first, close_array(descriptor, position, position));
    return error_restore(&first);
}

static status find_end_of_lines(uint64_t *out, int descriptor, uint64_t size)
{
    char tail[256];
    for (uint64_t end = size; end > 0;) {
        size_t length = min_u64(end, sizeof tail);
        end -= length;
        ssize_t moved = TEMP_FAILURE_RETRY(pread(descriptor, tail, length, (off_t)end));
        REQUIRE(moved >= 0, E_IO, "%m");
        const char *newline = memrchr(tail, '\n', (size_t)moved);
        if (newline) {
            *out = end + (uint64_t)(newline - tail) + 1;
            return OK;
        }
    }
    return FAIL(E_IO, "another program has emptied it");
}

/* The program's own files matter more. Asking is slow on some file systems, so it is done seldom.
 */
static status check_room(int descriptor, uint64_t size, uint64_t added)
{
    struct statvfs system;
    if (size / ROOM_INTERVAL == (size + added) / ROOM_INTERVAL ||
        fstatvfs(descriptor, &system) != 0 || system.f_blocks == 0)
        return OK;
    REQUIRE((uint64_t)system.f_bavail * system.f_frsize > size, E_LIMIT,
            "it has taken half of the file system's free space");
    return OK;
}

static status append_locked(uint64_t *position, int descriptor, struct bytes lines)
{
    struct stat about;
    REQUIRE(fstat(descriptor, &about) == 0, E_IO, "%m");
    TRY(check_room(descriptor, (uint64_t)about.st_size, lines.size));
    TRY(find_end_of_lines(position, descriptor, (uint64_t)about.st_size));
    return write_lines(descriptor, *position, (uint64_t)about.st_size, lines);
}

status trace_file_append(uint64_t *position, const struct trace_file *file, struct bytes lines)
{
    REQUIRE(file->unshared || set_lock(file->descriptor, F_OFD_SETLKW, F_WRLCK, WRITING), E_IO,
            "%m");
    return unlock(file, append_locked(position, file->descriptor, lines));
}

static status start_afresh(struct trace_file *file)
{
    char line[FIRST_LINE_MAX];
    file->origin = (uint64_t)time(NULL) - CLOCK_MARGIN_SECONDS;
    int length = snprintf(line, sizeof line, OPENING "%" PRIu64 "}}\n", file->origin);
    REQUIRE(length > 0 && ftruncate(file->descriptor, 0) == 0, E_IO, "%m");
    return write_lines(file->descriptor, 0, 0,
                       (struct bytes){(const uint8_t *)line, (size_t)length});
}

static status join_locked(struct trace_file *file)
{
    char line[FIRST_LINE_MAX] = {0};
    ssize_t length = TEMP_FAILURE_RETRY(pread(file->descriptor, line, sizeof line - 1, 0));
    REQUIRE(length >= 0, E_IO, "%m");
    REQUIRE(length == 0 || strncmp(line, OPENING, strlen(OPENING)) == 0, E_EXISTS,
            "it exists and is not a trace, so it is left as it is");
    if (file->unshared)
        return start_afresh(file);
    bool first = set_lock(file->descriptor, F_OFD_SETLK, F_WRLCK, IN_USE);
    REQUIRE(first || errno == EAGAIN || errno == EACCES, E_IO, "%m");
    REQUIRE(set_lock(file->descriptor, F_OFD_SETLK, F_RDLCK, IN_USE), E_IO, "%m");
    if (first || length == 0)
        return start_afresh(file);
    file->origin = strtoull(line + strlen(OPENING), NULL, 10);
    return OK;
}

static status open_regular(int *out, const char *path)
{
    struct stat about;
    REQUIRE(stat(path, &about) != 0 || S_ISREG(about.st_mode), E_ARGUMENT,
            "it is not a regular file");
    AUTO_CLOSE int opened = (int)TEMP_FAILURE_RETRY(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    REQUIRE(opened >= 0, E_IO, "%m");
    /* A program that was started with a standard stream closed must not print into the trace. */
    *out = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    REQUIRE(*out >= 0, E_IO, "%m");
    return OK;
}

static status open_unshared(int *out, const char *path)
{
    char host[HOST_NAME_MAX + 1] = {0};
    REQUIRE(gethostname(host, sizeof host - 1) == 0, E_IO, "%m");
    CLEANUP(buffer_free) struct buffer name = {0};
    buffer_print(&name, "%s.%s.%ld", path, host, (long)getpid());
    TRY(buffer_status(&name));
    return open_regular(out, buffer_text(&name));
}

status trace_file_open(struct trace_file *out, const char *path)
{
    AUTO_CLOSE int shared = -1, own = -1;
    TRY(open_regular(&shared, path));
    struct trace_file file = {.descriptor = shared};
    file.unshared = !set_lock(shared, F_OFD_SETLKW, F_WRLCK, WRITING);
    if (file.unshared) {
        TRY(open_unshared(&own, path));
        file.descriptor = own;
    }
    TRY(unlock(&file, join_locked(&file)));
    *(file.unshared ? &own : &shared) = -1;
    *out = file;
    return OK;
}

status trace_path_resolve(struct buffer *out, const char *path)
{
    AUTO_FREE char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
    REQUIRE(folder || path[0] == '/', E_IO, "cannot find the working folder: %m");
    buffer_print(out, "%s%s%s", folder ? folder : "", folder ? "/" : "", path);
    return buffer_status(out);
}
