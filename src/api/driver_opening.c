/* Openings: a name and an access list, checked and ready for their driver. */
#include "api/driver.h"
#include "storage/backend.h"

static status check_usable(const struct fapl *fapl)
{
    TRY(driver_check_known(fapl->driver));
    unsigned long features;
    TRY(driver_features(&features, fapl->driver));
    REQUIRE(!fapl->image.bytes || (features & H5FD_FEAT_ALLOW_FILE_IMAGE), E_ARGUMENT,
            "the list has a file image, which needs the core driver");
    return OK;
}

status opening_prepare(struct opening *out, const char *path, enum storage_mode mode, hid_t access)
{
    const struct fapl *fapl = plist_fapl(access);
    if (!fapl)
        return E_IDENTIFIER;
    *out = (struct opening){
        path, mode, storage_locking_wanted(fapl->use_file_locking, fapl->ignore_disabled_locks),
        access, fapl};
    return check_usable(fapl);
}

status opening_of_member(struct opening *out, const struct opening *whole, const char *path,
                         hid_t access)
{
    const struct fapl *fapl = access == H5P_DEFAULT ? &sec2_access : plist_fapl(access);
    if (!fapl)
        return E_IDENTIFIER;
    REQUIRE(fapl->driver->kind != DRIVER_MPIO, E_UNSUPPORTED,
            "Tutti does not support the mpio driver beneath another driver");
    *out = (struct opening){path, whole->mode, whole->locking, access, fapl};
    return check_usable(fapl);
}

status opening_first_path(struct buffer *out, const struct opening *opening)
{
    if (opening->fapl->driver->first_path)
        TRY(opening->fapl->driver->first_path(out, opening));
    else
        buffer_print(out, "%s", opening->path);
    return buffer_status(out);
}

status opening_exists(bool *out, const struct opening *opening)
{
    if (opening->fapl->driver->kind == DRIVER_REGISTERED) {
        struct opening trial = *opening;
        struct storage *storage = NULL;
        trial.mode = STORAGE_READ;
        trial.locking = LOCKING_OFF;
        *out = opening_run(&storage, &trial) == OK;
        error_clear();
        return storage_close(storage);
    }
    CLEANUP(buffer_free) struct buffer path = {0};
    struct file_identity identity;
    TRY(opening_first_path(&path, opening));
    *out = storage_identify(&identity, buffer_text(&path));
    return OK;
}

status opening_mode(enum storage_mode *out, const struct opening *opening, unsigned flags)
{
    bool exists = true;
    if ((flags & (H5F_ACC_CREAT | H5F_ACC_EXCL | H5F_ACC_TRUNC)) == H5F_ACC_CREAT)
        TRY(opening_exists(&exists, opening));
    if (flags & H5F_ACC_EXCL || !exists)
        *out = STORAGE_CREATE_NEW;
    else if (flags & H5F_ACC_TRUNC)
        *out = STORAGE_REPLACE;
    else
        *out = flags & H5F_ACC_RDWR ? STORAGE_UPDATE : STORAGE_READ;
    return OK;
}
