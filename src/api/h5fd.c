/* H5FD: files at the level of a driver, for drivers that stack on others. */
#include <inttypes.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/driver.h"
#include "api/ids.h"
#include "base/checked.h"

status fd_result(const H5FD_t *file, bool succeeded, const char *action)
{
    REQUIRE(succeeded, E_IO, "unable to %s the file: the driver \"%s\" failed", action,
            file->cls->name ? file->cls->name : "");
    return OK;
}

status fd_open(H5FD_t **out, const char *path, unsigned flags, hid_t access, haddr_t max_address)
{
    static unsigned long serial_numbers;
    struct opening opening;
    REQUIRE(path && path[0], E_ARGUMENT, "invalid file name: it is empty");
    REQUIRE(max_address > 0, E_ARGUMENT, "the largest address is zero");
    TRY(opening_prepare(&opening, path, STORAGE_READ, access));
    const struct driver *driver = opening.fapl->driver;
    if (max_address == HADDR_UNDEF)
        max_address = driver->class.maxaddr > 0 ? driver->class.maxaddr : HADDR_MAX;
    H5FD_t *file = driver->class.open(
        path, flags, access == H5P_DEFAULT ? H5P_LST_FILE_ACCESS_ID_g : access, max_address);
    if (!file && error_latest()->code != OK)
        return error_latest()->code;
    REQUIRE(file, E_NO_FILE, "unable to open file '%s': its driver failed", path);
    *file = (H5FD_t){.driver_id = driver->id,
                     .cls = &driver->class,
                     .fileno = ++serial_numbers,
                     .access_flags = flags,
                     .feature_flags = driver->features,
                     .maxaddr = max_address,
                     .threshold = opening.fapl->alignment_threshold,
                     .alignment = opening.fapl->alignment};
    id_hold(driver->id);
    if (driver->class.query && driver->class.query(file, &file->feature_flags) < 0) {
        TRY(fd_close(file));
        return FAIL(E_CALLBACK, "the query callback of a file driver failed");
    }
    *out = file;
    return OK;
}

status fd_close(H5FD_t *file)
{
    const H5FD_t shell = *file;
    struct failure first = {OK};
    (void)error_keep(&first, fd_result(&shell, shell.cls->close(file) >= 0, "close"));
    (void)error_keep(&first, id_unhold(shell.driver_id));
    return error_restore(&first);
}

bool fd_usable(const H5FD_t *file, H5FD_mem_t kind, hid_t *transfer)
{
    if (transfer && *transfer == H5P_DEFAULT)
        *transfer = H5P_LST_DATASET_XFER_ID_g;
    return VALID(file && file->cls, "the driver's file is NULL") &&
           VALID((unsigned)kind < H5FD_MEM_NTYPES, "%d is not a kind of file space", kind) &&
           (!transfer || plist_dxpl(*transfer));
}

/* A built-in driver has recorded why it failed. */
herr_t fd_outcome(const H5FD_t *file, bool succeeded, const char *action)
{
    return !succeeded && error_latest()->code != OK ? -1
                                                    : api_herr(fd_result(file, succeeded, action));
}

H5FD_t *H5FDopen(const char *path, unsigned flags, hid_t access, haddr_t max_address)
{
    API_SCOPE;
    H5FD_t *file = NULL;
    return fd_open(&file, path, flags, access, max_address) == OK ? file : NULL;
}

herr_t H5FDclose(H5FD_t *file)
{
    API_SCOPE;
    return fd_usable(file, H5FD_MEM_DEFAULT, NULL) ? api_herr(fd_close(file)) : -1;
}

int H5FDcmp(const H5FD_t *a, const H5FD_t *b)
{
    API_SCOPE;
    const H5FD_class_t *x = a ? a->cls : NULL, *y = b ? b->cls : NULL;
    if (x != y || !x)
        return compare_u64((uintptr_t)x, (uintptr_t)y);
    return x->cmp ? x->cmp(a, b) : compare_u64((uintptr_t)a, (uintptr_t)b);
}

herr_t H5FDquery(const H5FD_t *file, unsigned long *features)
{
    API_SCOPE;
    if (!fd_usable(file, H5FD_MEM_DEFAULT, NULL) || !VALID_RESULT(features))
        return -1;
    *features = file->feature_flags;
    return file->cls->query ? fd_outcome(file, file->cls->query(file, features) >= 0, "query") : 0;
}

haddr_t H5FDget_eoa(H5FD_t *file, H5FD_mem_t kind)
{
    API_SCOPE;
    if (!fd_usable(file, kind, NULL))
        return HADDR_UNDEF;
    haddr_t end = file->cls->get_eoa(file, kind);
    return fd_outcome(file, end != HADDR_UNDEF, "find the end of") == 0 ? end : HADDR_UNDEF;
}

haddr_t H5FDget_eof(H5FD_t *file, H5FD_mem_t kind)
{
    API_SCOPE;
    if (!fd_usable(file, kind, NULL))
        return HADDR_UNDEF;
    haddr_t size = file->cls->get_eof(file, kind);
    return fd_outcome(file, size != HADDR_UNDEF, "measure") == 0 ? size : HADDR_UNDEF;
}

static herr_t set_end(H5FD_t *file, H5FD_mem_t kind, haddr_t end)
{
    if (!EXPECT(end != HADDR_UNDEF && end <= file->maxaddr, E_RANGE,
                "%" PRIu64 " is beyond the driver's largest address", end))
        return -1;
    return fd_outcome(file, file->cls->set_eoa(file, kind, end) >= 0, "set the end of");
}

herr_t H5FDset_eoa(H5FD_t *file, H5FD_mem_t kind, haddr_t end)
{
    API_SCOPE;
    return fd_usable(file, kind, NULL) ? set_end(file, kind, end) : -1;
}

haddr_t H5FDalloc(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, hsize_t size)
{
    API_SCOPE;
    if (!fd_usable(file, kind, &transfer) || !VALID(size > 0, "the size is zero"))
        return HADDR_UNDEF;
    const H5FD_class_t *class = file->cls;
    haddr_t address =
        class->alloc ? class->alloc(file, kind, transfer, size) : class->get_eoa(file, kind);
    if (fd_outcome(file, address != HADDR_UNDEF, "allocate in") < 0 || class->alloc)
        return address;
    if (file->alignment > 1 && size >= file->threshold)
        address = round_up(address, file->alignment);
    haddr_t end;
    return set_end(file, kind, checked_add(&end, address, size) ? end : HADDR_UNDEF) == 0
               ? address
               : HADDR_UNDEF;
}

/* Without a callback, only space at the end can be given back. */
herr_t H5FDfree(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address, hsize_t size)
{
    API_SCOPE;
    haddr_t end;
    if (!fd_usable(file, kind, &transfer) ||
        !EXPECT(checked_add(&end, address, size) && end <= file->maxaddr, E_RANGE,
                "the space to free is beyond the driver's largest address"))
        return -1;
    if (file->cls->free)
        return fd_outcome(file, file->cls->free(file, kind, transfer, address, size) >= 0,
                          "free space in");
    return end == file->cls->get_eoa(file, kind) ? set_end(file, kind, address) : 0;
}

/* Runs a callback that a driver may leave out. */
#define OPTIONAL(callback, action, ...) \
    (file->cls->callback ? fd_outcome(file, file->cls->callback(__VA_ARGS__) >= 0, action) : 0)

herr_t H5FDflush(H5FD_t *file, hid_t transfer, bool closing)
{
    API_SCOPE;
    return fd_usable(file, H5FD_MEM_DEFAULT, &transfer)
               ? OPTIONAL(flush, "flush", file, transfer, closing)
               : -1;
}

herr_t H5FDtruncate(H5FD_t *file, hid_t transfer, bool closing)
{
    API_SCOPE;
    return fd_usable(file, H5FD_MEM_DEFAULT, &transfer)
               ? OPTIONAL(truncate, "truncate", file, transfer, closing)
               : -1;
}

herr_t H5FDlock(H5FD_t *file, bool writable)
{
    API_SCOPE;
    return fd_usable(file, H5FD_MEM_DEFAULT, NULL) ? OPTIONAL(lock, "lock", file, writable) : -1;
}

herr_t H5FDunlock(H5FD_t *file)
{
    API_SCOPE;
    return fd_usable(file, H5FD_MEM_DEFAULT, NULL) ? OPTIONAL(unlock, "unlock", file) : -1;
}

herr_t H5FDctl(H5FD_t *file, uint64_t request, uint64_t flags, const void *input, void **output)
{
    API_SCOPE;
    if (!fd_usable(file, H5FD_MEM_DEFAULT, NULL) ||
        !EXPECT(file->cls->ctl || !(flags & H5FD_CTL_FAIL_IF_UNKNOWN_FLAG), E_UNSUPPORTED,
                "the driver does not know request %" PRIu64, request))
        return -1;
    return OPTIONAL(ctl, "control", file, request, flags, input, output);
}

herr_t H5FDget_vfd_handle(H5FD_t *file, hid_t access, void **handle)
{
    API_SCOPE;
    if (!fd_usable(file, H5FD_MEM_DEFAULT, NULL) || !plist_fapl(access) || !VALID_RESULT(handle) ||
        !EXPECT(file->cls->get_handle, E_UNSUPPORTED, "the driver has no handle to give"))
        return -1;
    return OPTIONAL(get_handle, "give the handle of", file, access, handle);
}

herr_t H5FDdelete(const char *path, hid_t access)
{
    API_SCOPE;
    struct opening opening;
    if (!VALID(path && path[0], "invalid file name: it is empty") ||
        opening_prepare(&opening, path, STORAGE_UPDATE, access) != OK)
        return -1;
    return api_herr(opening_remove(&opening));
}
