/* Makes a repack go wrong at a known moment, as $MISHAP says.
 *
 * As a plugin it is filter 311, which passes chunks through. With "fail" or "stall", the process
 * that meets a chunk whose first int is $MISHAP_VALUE does so; one that stalls writes its number to
 * the file `stalled`. Each process that encodes a chunk leaves a file `encoder.NUMBER`.
 * Preloaded, with "sync" it fails fsync, and with "named" it refuses files without a name. */
#include <H5PLextern.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MISHAP_FILTER = 311 };

static bool wanted(const char *mishap)
{
    const char *setting = getenv("MISHAP");
    return setting && strstr(setting, mishap);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int fsync(int descriptor)
{
    errno = EIO;
    return wanted("sync") ? -1 : (int)syscall(SYS_fsync, descriptor);
}

int open(const char *path, int flags, ...)
{
    bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = unnamed || flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    errno = EOPNOTSUPP;
    return unnamed && wanted("named") ? -1 : openat(AT_FDCWD, path, flags, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void leave_note(const char *name)
{
    FILE *note = fopen(name, "w");
    if (!note || fprintf(note, "%d\n", getpid()) < 0 || fclose(note) != 0)
        abort();
}

static size_t pass(unsigned flags, size_t count, const unsigned values[], size_t size,
                   size_t *capacity, void **data)
{
    (void)count, (void)values, (void)capacity;
    if (flags & H5Z_FLAG_REVERSE)
        return size;
    char name[32];
    (void)snprintf(name, sizeof name, "encoder.%d", getpid());
    leave_note(name);
    const char *value = getenv("MISHAP_VALUE");
    if (!value || *(const int *)*data != strtol(value, NULL, 10))
        return size;
    if (wanted("stall"))
        leave_note("stalled");
    while (wanted("stall"))
        pause();
    return 0;
}

H5PL_type_t H5PLget_plugin_type(void)
{
    return H5PL_TYPE_FILTER;
}

const void *H5PLget_plugin_info(void)
{
    static const H5Z_class2_t class = {H5Z_CLASS_T_VERS, MISHAP_FILTER, 1,    1,
                                       "mishap",         NULL,          NULL, pass};
    return &class;
}
