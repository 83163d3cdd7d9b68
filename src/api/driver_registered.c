/* The storage back end that calls a driver which the program has registered. */
#include "api/driver.h"
#include "base/checked.h"
#include "storage/backend.h"

/* The engine does not tell raw data from metadata. */
#define ANY_KIND H5FD_MEM_DEFAULT
#define TRANSFER H5P_LST_DATASET_XFER_ID_g

struct driven_file {
    struct storage storage;
    H5FD_t *file;
    uint64_t size;      /* A driver need not be able to read beyond it. */
    uint64_t allocated; /* The end of allocation that the driver knows. */
    bool failed;        /* The last transfer did, which may have left an exception pending. */

    /* A new file's first commit, which is its superblock and root group, is kept here and written
     * with whatever follows. So creating a file costs the driver nothing, as programs expect, and a
     * stream that cannot be read can still be filled. */
    enum { HEAD_WRITTEN, HEAD_GATHERING, HEAD_UNWRITTEN } head_state;
    size_t head_size;
    char head[4 * KIB];
};

static struct driven_file *driven(struct storage *storage)
{
    return (struct driven_file *)storage;
}

static status set_end(struct driven_file *own, uint64_t end)
{
    H5FD_t *file = own->file;
    REQUIRE(end <= file->maxaddr, E_LIMIT,
            "'%s' would pass the largest size that its driver allows", own->storage.path);
    TRY(fd_result(file, file->cls->set_eoa(file, ANY_KIND, end) >= 0, "set the end of"));
    own->allocated = end;
    return OK;
}

static status call_driver(struct driven_file *own, enum io_direction direction, uint64_t offset,
                          void *bytes, size_t size)
{
    H5FD_t *file = own->file;
    if (offset + size > own->allocated)
        TRY(set_end(own, max_u64(offset + size, own->size)));
    own->failed = (direction == IO_READ
                       ? file->cls->read(file, ANY_KIND, TRANSFER, offset, size, bytes)
                       : file->cls->write(file, ANY_KIND, TRANSFER, offset, size, bytes)) < 0;
    return fd_result(file, !own->failed, direction == IO_READ ? "read" : "write");
}

static status write_head(struct driven_file *own)
{
    if (own->head_state != HEAD_WRITTEN && own->head_size > 0)
        TRY(call_driver(own, IO_WRITE, 0, own->head, own->head_size));
    own->head_state = HEAD_WRITTEN;
    return OK;
}

static status read_bytes(struct driven_file *own, uint64_t offset, char *bytes, size_t size)
{
    size_t held = offset < own->size ? min_u64(size, own->size - offset) : 0;
    memset(bytes + held, 0, size - held);
    if (held > 0 && offset + held <= own->head_size)
        memcpy(bytes, own->head + offset, held);
    else if (held > 0)
        return call_driver(own, IO_READ, offset, bytes, held);
    return OK;
}

static status write_bytes(struct driven_file *own, uint64_t offset, char *bytes, size_t size)
{
    if (own->head_state == HEAD_GATHERING && offset + size <= sizeof own->head) {
        own->head_size = max_u64(own->head_size, offset + size);
    } else {
        TRY(write_head(own));
        TRY(call_driver(own, IO_WRITE, offset, bytes, size));
    }
    if (offset < own->head_size)
        memcpy(own->head + offset, bytes, min_u64(size, own->head_size - offset));
    own->size = max_u64(own->size, offset + size);
    return OK;
}

static status move(struct driven_file *own, enum io_direction direction, uint64_t offset,
                   void *bytes, size_t size)
{
    return (direction == IO_READ ? read_bytes : write_bytes)(own, offset, bytes, size);
}

/* A callback may cost a request or an interpreter's call, so small neighbours go as one. */
static status move_gathered(struct driven_file *own, enum io_direction direction, uint64_t offset,
                            const struct io_part *parts, size_t count, size_t total)
{
    AUTO_FREE char *block = malloc(total);
    REQUIRE_MEMORY(block);
    if (direction == IO_READ)
        TRY(move(own, direction, offset, block, total));
    for (size_t i = 0, at = 0; i < count; at += parts[i++].size)
        if (parts[i].size > 0)
            memcpy(direction == IO_READ ? parts[i].bytes : block + at,
                   direction == IO_READ ? block + at : parts[i].bytes, parts[i].size);
    return direction == IO_READ ? OK : move(own, direction, offset, block, total);
}

static status driven_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                              const struct io_part *parts, size_t count)
{
    for (size_t first = 0, next; first < count; first = next) {
        size_t total = parts[first].size;
        for (next = first + 1; next < count && total + parts[next].size <= MIB; next++)
            total += parts[next].size;
        if (total > parts[first].size)
            TRY(move_gathered(driven(storage), direction, offset, parts + first, next - first,
                              total));
        else if (total > 0)
            TRY(move(driven(storage), direction, offset, parts[first].bytes, total));
        offset += total;
    }
    return OK;
}

static status measure(uint64_t *out, const H5FD_t *file)
{
    *out = file->cls->get_eof(file, ANY_KIND);
    return fd_result(file, *out != HADDR_UNDEF, "measure");
}

/* Another process may lengthen a file that this one only reads. */
static status driven_size(uint64_t *out, struct storage *storage)
{
    if (!storage->writable)
        TRY(measure(&driven(storage)->size, driven(storage)->file));
    *out = driven(storage)->size;
    return OK;
}

/* What a driver cannot cut off is zeroed, since new space must read as zeros. */
static status driven_resize(struct storage *storage, uint64_t size)
{
    static const char zeros[16 * KIB];
    struct driven_file *own = driven(storage);
    H5FD_t *file = own->file;
    if (size >= own->size)
        return size > own->size ? move(own, IO_WRITE, size - 1, (void *)zeros, 1) : OK;
    TRY(write_head(own));
    own->head_size = min_u64(own->head_size, size);
    TRY(set_end(own, size));
    if (file->cls->truncate)
        TRY(fd_result(file, file->cls->truncate(file, TRANSFER, false) >= 0, "truncate"));
    uint64_t left;
    TRY(measure(&left, file));
    left = min_u64(left, own->size);
    for (uint64_t at = size; at < left; at += sizeof zeros)
        TRY(move(own, IO_WRITE, at, (void *)zeros, min_u64(sizeof zeros, left - at)));
    own->size = size;
    return set_end(own, size);
}

static status flush(struct driven_file *own, bool closing)
{
    H5FD_t *file = own->file;
    TRY(write_head(own));
    if (!own->storage.writable || !file->cls->flush)
        return OK;
    return fd_result(file, file->cls->flush(file, TRANSFER, closing) >= 0, "flush");
}

static status driven_publish(struct storage *storage)
{
    struct driven_file *own = driven(storage);
    if (own->head_state != HEAD_GATHERING)
        return flush(own, false);
    own->head_state = HEAD_UNWRITTEN;
    return OK;
}

static status driven_sync(struct storage *storage)
{
    return flush(driven(storage), false);
}

static status driven_lock(struct storage *storage, enum lock_kind kind)
{
    H5FD_t *file = driven(storage)->file;
    if (kind == LOCK_KIND_NONE)
        return !file->cls->unlock ? OK : fd_result(file, file->cls->unlock(file) >= 0, "unlock");
    return !file->cls->lock
               ? OK
               : fd_result(file, file->cls->lock(file, kind == LOCK_KIND_EXCLUSIVE) >= 0, "lock");
}

static status driven_close(struct storage *storage)
{
    struct failure first = {OK};
    if (!driven(storage)->failed || driven(storage)->head_state != HEAD_WRITTEN)
        (void)error_keep(&first, flush(driven(storage), true));
    (void)error_keep(&first, fd_close(driven(storage)->file));
    return error_restore(&first);
}

static status driven_handle(void **out, struct storage *storage, struct member_choice member)
{
    (void)member;
    H5FD_t *file = driven(storage)->file;
    REQUIRE(file->cls->get_handle, E_UNSUPPORTED, "the driver of '%s' has no handle to give",
            storage->path);
    return fd_result(file, file->cls->get_handle(file, H5P_LST_FILE_ACCESS_ID_g, out) >= 0,
                     "give the handle of");
}

static status driven_describe(char name[DRIVER_NAME_SIZE], struct buffer *data,
                              struct storage *storage, uint64_t end)
{
    (void)end;
    H5FD_t *file = driven(storage)->file;
    hsize_t size = file->cls->sb_size && file->cls->sb_encode ? file->cls->sb_size(file) : 0;
    if (size == 0)
        return OK;
    REQUIRE(size <= UINT16_MAX, E_LIMIT, "a driver's record may have at most %d bytes", UINT16_MAX);
    size_t start = data->size;
    buffer_put_zeros(data, size);
    TRY(buffer_status(data));
    return fd_result(file, file->cls->sb_encode(file, name, data->data + start) >= 0, "describe");
}

/* The callback is not told the size, so it gets as many bytes as any record can have. */
static status driven_recognise(struct storage *storage, const char *name, struct bytes data,
                               uint64_t *end)
{
    (void)end;
    H5FD_t *file = driven(storage)->file;
    if (!file->cls->sb_decode || !name[0])
        return OK;
    AUTO_FREE unsigned char *padded = calloc(1, max_u64(data.size, UINT16_MAX));
    REQUIRE_MEMORY(padded);
    if (data.size > 0)
        memcpy(padded, data.data, data.size);
    return fd_result(file, file->cls->sb_decode(file, name, padded) >= 0, "recognise");
}

static const struct backend driven_backend = {
    .transfer = driven_transfer,
    .size = driven_size,
    .resize = driven_resize,
    .publish = driven_publish,
    .sync = driven_sync,
    .close = driven_close,
    .lock = driven_lock,
    .handle = driven_handle,
    .describe = driven_describe,
    .recognise = driven_recognise,
};

/* Not every driver heeds the flags that it is opened with. */
static status settle(struct driven_file *own, const struct opening *opening)
{
    if (opening->locking != LOCKING_OFF)
        TRY(driven_lock(&own->storage,
                        own->storage.writable ? LOCK_KIND_EXCLUSIVE : LOCK_KIND_SHARED));
    TRY(measure(&own->size, own->file));
    REQUIRE(opening->mode != STORAGE_CREATE_NEW || own->size == 0, E_EXISTS, "file exists: %s",
            opening->path);
    if (opening->mode == STORAGE_REPLACE)
        TRY(driven_resize(&own->storage, 0));
    if (own->storage.writable && own->size == 0)
        own->head_state = HEAD_GATHERING;
    return OK;
}

status registered_open(struct storage **out, const struct opening *opening)
{
    static const unsigned flags[] = {
        [STORAGE_READ] = H5F_ACC_RDONLY,
        [STORAGE_UPDATE] = H5F_ACC_RDWR,
        [STORAGE_CREATE_NEW] = H5F_ACC_RDWR | H5F_ACC_CREAT | H5F_ACC_EXCL,
        [STORAGE_REPLACE] = H5F_ACC_RDWR | H5F_ACC_CREAT | H5F_ACC_TRUNC,
    };
    AUTO_FREE struct driven_file *own =
        storage_new(sizeof *own, &driven_backend, opening->path, opening->mode);
    REQUIRE_MEMORY(own);
    TRY(fd_open(&own->file, opening->path, flags[opening->mode], opening->access, HADDR_UNDEF));
    status settled = settle(own, opening);
    own->failed = settled != OK;
    return storage_hand_over(out, &TAKE(own)->storage, settled);
}
