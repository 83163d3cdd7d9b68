/* What all back ends share: the base, range checks and the grouping of adjacent parts. */
#include "storage/backend.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/profile.h"
#include "team/gate.h"

void *storage_new(size_t size, const struct backend *backend, const char *path,
                  enum storage_mode mode)
{
    size_t path_size = strlen(path) + 1;
    struct storage *storage = calloc(1, size + path_size);
    if (!storage)
        return NULL;
    storage->backend = backend;
    storage->path = memcpy((char *)storage + size, path, path_size);
    storage->writable = mode != STORAGE_READ;
    return storage;
}

/* h5py finds "errno = N" in the message and chooses its exception by it. */
status storage_system_failure(status code, const char *action, const char *path)
{
    int number = errno;
    char reason[128];
    return FAIL(code, "unable to %s file '%s': %s (errno = %d)", action, path,
                strerror_r(number, reason, sizeof reason), number);
}

status storage_close(struct storage *storage)
{
    PHASE(PHASE_STORAGE);
    if (!storage)
        return OK;
    status result = storage->backend->close(storage);
    free(storage);
    return result;
}

status storage_hand_over(struct storage **out, struct storage *storage, status opened)
{
    if (opened == OK) {
        *out = storage;
        return OK;
    }
    struct failure first = {0};
    (void)error_keep(&first, opened);
    (void)error_keep(&first, storage_close(storage));
    return error_restore(&first);
}

bool storage_is_collective(const struct storage *storage)
{
    return storage->backend->collective;
}

void storage_set_base(struct storage *storage, uint64_t base)
{
    storage->base = base;
}

void storage_set_gate(struct storage *storage, struct gate *gate)
{
    storage->gate = gate;
}

struct gate *storage_gate(const struct storage *storage)
{
    return storage->gate;
}

void storage_set_witness(struct storage *storage, struct write_witness witness)
{
    storage->witness = witness;
}

void storage_expect_writes(struct storage *storage, uint64_t end)
{
    storage->expected_end = storage->base + end;
}

static status check_range(const struct storage *storage, uint64_t offset, uint64_t size)
{
    uint64_t end;
    REQUIRE(checked_add(&end, storage->base, offset) && checked_add(&end, end, size) &&
                (end <= INT64_MAX || storage->backend->wide),
            E_RANGE,
            "%" PRIu64 " bytes at address %" PRIu64 " of '%s' pass the largest possible file size",
            size, offset, storage->path);
    return OK;
}

static status check_writable(const struct storage *storage)
{
    REQUIRE(storage->writable, E_READ_ONLY, "file '%s' is open for reading only", storage->path);
    return OK;
}

static status transfer(struct storage *storage, enum io_direction direction,
                       const struct io_part *parts, size_t count)
{
    PHASE(PHASE_STORAGE);
    for (size_t i = 0; i < count; i++)
        if (parts[i].size > 0)
            TRY(check_range(storage, parts[i].offset, parts[i].size));
    for (size_t first = 0, next; first < count; first = next) {
        next = first + 1;
        if (parts[first].size == 0)
            continue;
        uint64_t end = parts[first].offset + parts[first].size;
        while (next < count && parts[next].offset == end)
            end += parts[next++].size;
        TRY(storage->backend->transfer(storage, direction, storage->base + parts[first].offset,
                                       parts + first, next - first));
    }
    return OK;
}

status storage_read_parts(struct storage *storage, const struct io_part *parts, size_t count)
{
    return transfer(storage, IO_READ, parts, count);
}

status storage_write_parts(struct storage *storage, const struct io_part *parts, size_t count)
{
    if (count == 0)
        return OK;
    TRY(check_writable(storage));
    gate_enter(storage->gate);
    status written = transfer(storage, IO_WRITE, parts, count);
    gate_leave(storage->gate);
    if (storage->witness.see)
        storage->witness.see(storage->witness.context, parts, count, written == OK);
    return written;
}

status storage_read(struct storage *storage, uint64_t offset, void *bytes, size_t size)
{
    return storage_read_parts(storage, &(struct io_part){offset, size, bytes}, 1);
}

status storage_write(struct storage *storage, uint64_t offset, const void *bytes, size_t size)
{
    return storage_write_parts(storage, &(struct io_part){offset, size, (void *)bytes}, 1);
}

status storage_size(uint64_t *out, struct storage *storage)
{
    uint64_t size;
    TRY(storage->backend->size(&size, storage));
    *out = size - min_u64(size, storage->base);
    return OK;
}

status storage_resize(struct storage *storage, uint64_t size)
{
    PHASE(PHASE_STORAGE);
    TRY(check_writable(storage));
    TRY(check_range(storage, 0, size));
    return storage->backend->resize(storage, storage->base + size);
}

status storage_publish(struct storage *storage)
{
    PHASE(PHASE_STORAGE);
    return storage->backend->publish ? storage->backend->publish(storage) : OK;
}

status storage_sync(struct storage *storage)
{
    PHASE(PHASE_STORAGE);
    return storage->writable ? storage->backend->sync(storage) : OK;
}

status storage_lock(struct storage *storage, enum lock_kind kind)
{
    return storage->backend->lock ? storage->backend->lock(storage, kind) : OK;
}

status storage_handle(void **out, struct storage *storage, struct member_choice member)
{
    REQUIRE(storage->backend->handle, E_UNSUPPORTED, "the driver of '%s' has no handle to give",
            storage->path);
    return storage->backend->handle(out, storage, member);
}

status storage_describe(char name[DRIVER_NAME_SIZE], struct buffer *data, struct storage *storage,
                        uint64_t end)
{
    const struct backend *backend = storage->backend;
    memset(name, 0, DRIVER_NAME_SIZE);
    if (!backend->describe)
        return OK;
    if (backend->record_name)
        memcpy(name, backend->record_name, DRIVER_NAME_SIZE);
    TRY(backend->describe(name, data, storage, end));
    return buffer_status(data);
}

status storage_recognise(struct storage *storage, const char *name, struct bytes data,
                         uint64_t *end)
{
    const struct backend *backend = storage->backend;
    if (backend->record_name && (!name[0] || strcmp(name, backend->record_name) == 0))
        return backend->recognise(storage, name, data, end);
    REQUIRE(strcmp(name, FAMILY_RECORD) != 0, E_NO_FILE,
            "'%s' is one of a family of files: the family driver should be used", storage->path);
    REQUIRE(strcmp(name, MULTI_RECORD) != 0, E_NO_FILE,
            "'%s' is part of a split file: the multi driver should be used", storage->path);
    return backend->recognise && !backend->record_name
               ? backend->recognise(storage, name, data, end)
               : OK;
}
