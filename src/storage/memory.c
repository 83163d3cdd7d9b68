/* The back end that holds a whole file in memory, with or without a file behind it. */
#include "storage/backend.h"

#include <string.h>

#include "base/buffer.h"
#include "base/checked.h"
#include "storage/free_space.h"

/* More changes than this are written back early, which bounds their list. */
enum { CHANGES_MAX = 1 << 16 };

struct memory_file {
    struct storage storage;
    struct buffer image;
    struct storage *backing; /* NULL unless changes are written back. */
    stretch_list changes;    /* In the order made, which is the safe order for a commit. */
};

static status memory_publish(struct storage *storage)
{
    struct memory_file *file = (struct memory_file *)storage;
    if (!file->backing)
        return OK;
    VECTOR_EACH (change, &file->changes)
        TRY(storage_write(file->backing, change->address, file->image.data + change->address,
                          change->size));
    file->changes.count = 0;
    return storage_resize(file->backing, file->image.size);
}

static status note_change(struct memory_file *file, struct stretch change)
{
    if (!file->backing)
        return OK;
    if (file->changes.count > 0) {
        struct stretch *last = &file->changes.items[file->changes.count - 1];
        if (last->address <= change.address && change.address <= last->address + last->size) {
            last->size = max_u64(last->size, change.address + change.size - last->address);
            return OK;
        }
    }
    if (file->changes.count >= CHANGES_MAX)
        TRY(memory_publish(&file->storage));
    return VECTOR_PUSH(&file->changes, change);
}

static status lengthen(struct memory_file *file, uint64_t size)
{
    if (size <= file->image.size)
        return OK;
    file->image.failed = false;
    buffer_put_zeros(&file->image, size - file->image.size);
    return buffer_status(&file->image);
}

static status write_part(struct memory_file *file, uint64_t offset, const struct io_part *part)
{
    TRY(lengthen(file, offset + part->size));
    TRY(note_change(file, (struct stretch){offset, part->size}));
    memcpy(file->image.data + offset, part->bytes, part->size);
    return OK;
}

static void read_part(const struct memory_file *file, uint64_t offset, const struct io_part *part)
{
    size_t held = offset < file->image.size ? min_u64(part->size, file->image.size - offset) : 0;
    if (held > 0)
        memcpy(part->bytes, file->image.data + offset, held);
    memset((char *)part->bytes + held, 0, part->size - held);
}

static status memory_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                              const struct io_part *parts, size_t count)
{
    struct memory_file *file = (struct memory_file *)storage;
    for (size_t i = 0; i < count; offset += parts[i++].size) {
        if (parts[i].size == 0)
            continue;
        if (direction == IO_READ)
            read_part(file, offset, &parts[i]);
        else
            TRY(write_part(file, offset, &parts[i]));
    }
    return OK;
}

static status memory_size(uint64_t *out, struct storage *storage)
{
    *out = ((struct memory_file *)storage)->image.size;
    return OK;
}

/* A cut goes to the file at once, or its old bytes would return if the image grew again. */
static status memory_resize(struct storage *storage, uint64_t size)
{
    struct memory_file *file = (struct memory_file *)storage;
    if (size >= file->image.size)
        return lengthen(file, size);
    TRY(memory_publish(storage));
    file->image.size = size;
    return memory_publish(storage);
}

static status memory_sync(struct storage *storage)
{
    struct memory_file *file = (struct memory_file *)storage;
    TRY(memory_publish(storage));
    return file->backing ? storage_sync(file->backing) : OK;
}

/* Closes the file behind the image. An earlier failure, `so_far`, outranks one here. */
static status detach(struct memory_file *file, status so_far)
{
    struct failure first = {OK};
    error_keep(&first, so_far);
    error_keep(&first, storage_close(TAKE(file->backing)));
    return error_restore(&first);
}

static status memory_close(struct storage *storage)
{
    struct memory_file *file = (struct memory_file *)storage;
    status result = detach(file, memory_publish(storage));
    buffer_free(&file->image);
    VECTOR_FREE(&file->changes);
    return result;
}

static const struct backend memory_backend = {
    .transfer = memory_transfer,
    .size = memory_size,
    .resize = memory_resize,
    .publish = memory_publish,
    .sync = memory_sync,
    .close = memory_close,
};

static status load(struct memory_file *file)
{
    uint64_t size;
    TRY(storage_size(&size, file->backing));
    TRY(buffer_reset(&file->image, size));
    return storage_read(file->backing, 0, file->image.data, size);
}

status storage_open_memory(struct storage **out, const char *path, enum storage_mode mode,
                           bool write_back)
{
    AUTO_FREE struct memory_file *file = storage_new(sizeof *file, &memory_backend, path, mode);
    REQUIRE_MEMORY(file);
    bool keeps_file = write_back && mode != STORAGE_READ;
    if (keeps_file || mode == STORAGE_READ || mode == STORAGE_UPDATE) {
        TRY(storage_open_posix(&file->backing, path, keeps_file ? mode : STORAGE_READ, true));
        status result = load(file);
        if (result != OK || !keeps_file)
            result = detach(file, result);
        if (result != OK) {
            buffer_free(&file->image);
            return result;
        }
    }
    *out = &TAKE(file)->storage;
    return OK;
}
