/* The callbacks of the built-in drivers: an H5FD_t over a storage back end. A failure is left
 * recorded for the H5FD call that made it. */
#include "api/api.h"
#include "api/driver.h"
#include "base/checked.h"

struct stored_file {
    H5FD_t shell;
    struct storage *storage;
    struct file_identity identity;
    haddr_t allocated;
};

static struct stored_file *stored(const H5FD_t *file)
{
    return (struct stored_file *)file;
}

static status open_stored(struct stored_file *file, const char *path, unsigned flags, hid_t access)
{
    struct opening opening;
    TRY(opening_prepare(&opening, path, STORAGE_READ, access));
    REQUIRE(opening.fapl->driver->kind != DRIVER_MPIO, E_UNSUPPORTED,
            "Tutti does not support the mpio driver beneath another driver");
    TRY(opening_mode(&opening.mode, &opening, flags));
    opening.locking = LOCKING_OFF; /* H5FDlock is the caller's to call. */
    CLEANUP(buffer_free) struct buffer first = {0};
    TRY(opening_first_path(&first, &opening));
    TRY(opening_run(&file->storage, &opening));
    if (!storage_identify(&file->identity, buffer_text(&first)))
        file->identity.inode = (uintptr_t)file;
    return OK;
}

static H5FD_t *stored_open(const char *path, unsigned flags, hid_t access, haddr_t max_address)
{
    (void)max_address;
    AUTO_FREE struct stored_file *file = calloc(1, sizeof *file);
    if (!file)
        error_record(E_MEMORY, "out of memory");
    return file && open_stored(file, path, flags, access) == OK ? &TAKE(file)->shell : NULL;
}

static herr_t stored_close(H5FD_t *shell)
{
    AUTO_FREE struct stored_file *file = stored(shell);
    return api_herr(storage_close(file->storage));
}

static int stored_compare(const H5FD_t *a, const H5FD_t *b)
{
    struct file_identity x = stored(a)->identity, y = stored(b)->identity;
    return x.device != y.device ? compare_u64(x.device, y.device) : compare_u64(x.inode, y.inode);
}

static haddr_t stored_get_end(const H5FD_t *file, H5FD_mem_t kind)
{
    (void)kind;
    return stored(file)->allocated;
}

static herr_t stored_set_end(H5FD_t *file, H5FD_mem_t kind, haddr_t end)
{
    (void)kind;
    stored(file)->allocated = end;
    return 0;
}

static haddr_t stored_size(const H5FD_t *file, H5FD_mem_t kind)
{
    (void)kind;
    uint64_t size;
    return storage_size(&size, stored(file)->storage) == OK ? size : HADDR_UNDEF;
}

static herr_t stored_handle(H5FD_t *file, hid_t access, void **out)
{
    const struct fapl *fapl = plist_fapl(access);
    return fapl ? api_herr(storage_handle(out, stored(file)->storage, fapl->member)) : -1;
}

static herr_t stored_read(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address,
                          size_t size, void *bytes)
{
    (void)kind, (void)transfer;
    return api_herr(storage_read(stored(file)->storage, address, bytes, size));
}

static herr_t stored_write(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address,
                           size_t size, const void *bytes)
{
    (void)kind, (void)transfer;
    return api_herr(storage_write(stored(file)->storage, address, bytes, size));
}

static herr_t stored_flush(H5FD_t *file, hid_t transfer, bool closing)
{
    (void)transfer, (void)closing;
    return api_herr(storage_publish(stored(file)->storage));
}

static herr_t stored_truncate(H5FD_t *file, hid_t transfer, bool closing)
{
    (void)transfer, (void)closing;
    return api_herr(storage_resize(stored(file)->storage, stored(file)->allocated));
}

static herr_t stored_lock(H5FD_t *file, bool writable)
{
    return api_herr(
        storage_lock(stored(file)->storage, writable ? LOCK_KIND_EXCLUSIVE : LOCK_KIND_SHARED));
}

static herr_t stored_unlock(H5FD_t *file)
{
    return api_herr(storage_lock(stored(file)->storage, LOCK_KIND_NONE));
}

void built_in_callbacks(H5FD_class_t *class)
{
    class->version = H5FD_CLASS_VERSION;
    class->maxaddr = INT64_MAX;
    class->fc_degree = H5F_CLOSE_WEAK;
    class->open = stored_open;
    class->close = stored_close;
    class->cmp = stored_compare;
    class->get_eoa = stored_get_end;
    class->set_eoa = stored_set_end;
    class->get_eof = stored_size;
    class->get_handle = stored_handle;
    class->read = stored_read;
    class->write = stored_write;
    class->flush = stored_flush;
    class->truncate = stored_truncate;
    class->lock = stored_lock;
    class->unlock = stored_unlock;
}
