#include "repack/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/memory.h"
#include "repack/janitor.h"

enum { PERMISSIONS = 0777 };

static void close_pointee(const int *descriptor)
{
    if (*descriptor >= 0)
        (void)close(*descriptor); /* Only for what was read, or has been synced. */
}

/* A symbolic link is written through, as by any program that opens OUT. */
static status find_target(struct draft *draft, const char *out)
{
    struct stat link;
    draft->replaces = stat(out, &draft->replaced) == 0;
    REQUIRE(draft->replaces || errno == ENOENT, E_NO_FILE, "%m");
    REQUIRE(draft->replaces || lstat(out, &link) != 0, E_NO_FILE,
            "it is a symbolic link that leads nowhere");
    REQUIRE(!draft->replaces || S_ISREG(draft->replaced.st_mode), E_NO_FILE,
            "it is not a regular file");
    REQUIRE(!draft->replaces || access(out, W_OK) == 0, E_NO_FILE, "%m");
    draft->target = draft->replaces ? realpath(out, NULL) : strdup(out);
    REQUIRE(draft->target, E_NO_FILE, "%m");
    const char *slash = strrchr(draft->target, '/');
    AUTO_FREE char *folder =
        slash ? strndup(draft->target, (size_t)(slash - draft->target) + 1) : strdup(".");
    REQUIRE_MEMORY(folder);
    draft->folder = realpath(folder, NULL);
    REQUIRE(draft->folder, E_NO_FILE, "%m");
    return OK;
}

/* Fails quietly where the file system has no unnamed files. */
static status open_unnamed(struct draft *draft, mode_t mode)
{
    draft->descriptor = open(draft->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    if (draft->descriptor >= 0)
        REQUIRE_MEMORY(asprintf(&draft->path, "/proc/self/fd/%d", draft->descriptor) >= 0);
    return OK;
}

status draft_begin(struct draft *draft, const char *out, bool named)
{
    TRY(find_target(draft, out));
    uint64_t number;
    REQUIRE(getrandom(&number, sizeof number, 0) == sizeof number, E_IO,
            "cannot draw a random name: %m");
    REQUIRE_MEMORY(
        asprintf(&draft->temporary, "%s/.tutti-repack-%016" PRIx64, draft->folder, number) >= 0);
    TRY(janitor_watch(draft->temporary));
    /* What replaces a private file is private from the start. */
    mode_t mode = draft->replaces ? S_IRUSR | S_IWUSR : 0666;
    if (!named)
        TRY(open_unnamed(draft, mode));
    draft->named = draft->descriptor < 0;
    if (!draft->named)
        return OK;
    draft->descriptor = open(draft->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    REQUIRE(draft->descriptor >= 0, E_NO_FILE, "%m");
    draft->path = strdup(draft->temporary);
    REQUIRE_MEMORY(draft->path);
    return OK;
}

bool draft_replaces(const struct draft *draft, const char *path)
{
    struct stat other;
    return draft->replaces && stat(path, &other) == 0 && other.st_dev == draft->replaced.st_dev &&
           other.st_ino == draft->replaced.st_ino;
}

/* Only a hint. Without a wait it takes no error away from the final sync. */
void draft_write_behind(const struct draft *draft)
{
    if (draft->descriptor >= 0)
        (void)sync_file_range(draft->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

status draft_copy_head(const struct draft *draft, const char *from, uint64_t size)
{
    if (size == 0)
        return OK;
    CLEANUP(close_pointee) int source = open(from, O_RDONLY | O_CLOEXEC);
    REQUIRE(source >= 0, E_NO_FILE, "cannot open %s: %m", from);
    uint8_t piece[64 * KIB];
    for (off_t done = 0; (uint64_t)done < size;) {
        size_t wanted = min_u64(sizeof piece, size - (uint64_t)done);
        ssize_t got = TEMP_FAILURE_RETRY(pread(source, piece, wanted, done));
        REQUIRE(got != 0, E_TRUNCATED, "%s has shrunk", from);
        REQUIRE(got > 0, E_IO, "cannot read %s: %m", from);
        ssize_t put = TEMP_FAILURE_RETRY(pwrite(draft->descriptor, piece, (size_t)got, done));
        REQUIRE(put > 0, E_IO, "%m");
        done += put;
    }
    return OK;
}

/* Only root may give a file away, and some file systems have neither owners nor modes. A group
 * that cannot be kept does not pass its rights to another. */
static void inherit_permissions(const struct draft *draft)
{
    const struct stat *old = &draft->replaced;
    bool same_group = fchown(draft->descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(draft->descriptor, (uid_t)-1, old->st_gid) == 0;
    (void)fchmod(draft->descriptor, old->st_mode & (same_group ? PERMISSIONS : S_IRWXU | S_IRWXO));
}

static bool link_as(const struct draft *draft, const char *name)
{
    return linkat(AT_FDCWD, draft->path, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

static status take_name(const struct draft *draft)
{
    if (!draft->named && link_as(draft, draft->target))
        return OK;
    REQUIRE(draft->named || (errno == EEXIST && link_as(draft, draft->temporary)), E_IO, "%m");
    REQUIRE(rename(draft->temporary, draft->target) == 0, E_IO, "%m");
    return OK;
}

status draft_publish(struct draft *draft)
{
    if (draft->replaces)
        inherit_permissions(draft);
    REQUIRE(TEMP_FAILURE_RETRY(fsync(draft->descriptor)) == 0, E_IO, "%m");
    TRY(take_name(draft));
    /* OUT is whole by now. Some folders cannot be read, and some file systems cannot sync one. */
    CLEANUP(close_pointee) int folder = open(draft->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0 && TEMP_FAILURE_RETRY(fsync(folder)) != 0 && errno != EINVAL)
        error_warn("the new name may not survive a loss of power: cannot sync its folder: %m");
    return OK;
}

void draft_free(struct draft *draft)
{
    close_pointee(&draft->descriptor);
    free(draft->path);
    free(draft->temporary);
    free(draft->folder);
    free(draft->target);
}
