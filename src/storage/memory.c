/* The back end that holds a whole file in memory, with or without a file behind it. */
#include "storage/backend.h"

#include <string.h>

#include "base/checked.h"
#include "storage/free_space.h"
#include "storage/image.h"

/* More changes than this are written back early, which bounds their list. */
enum { CHANGES_MAX = 1 << 16 };

struct memory_file {
    struct storage storage;
    struct file_image memory; /* Bytes past `size` are undefined. */
    size_t size, increment;
    struct storage *backing; /* NULL unless changes are written back. */
    stretch_list changes;    /* In the order made, which is the safe order for a commit. */
};

static char *bytes_at(const struct memory_file *file, uint64_t offset)
{
    return (char *)file->memory.bytes + offset;
}

static status memory_publish(struct storage *storage)
{
    struct memory_file *file = (struct memory_file *)storage;
    if (!file->backing)
        return OK;
    VECTOR_EACH (change, &file->changes)
        TRY(storage_write(file->backing, change->address, bytes_at(file, change->address),
                          change->size));
    file->changes.count = 0;
    return storage_resize(file->backing, file->size);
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

/* A program that manages the memory takes all of it for the file, so it gets no more than it asked
 * for, and no undefined bytes. */
static status make_room(struct memory_file *file, uint64_t size)
{
    size_t old = file->memory.size;
    bool managed = file->memory.callbacks.image_realloc;
    if (size <= old)
        return OK;
    size = managed ? round_up(size, file->increment) : max_u64(size, old + old / 2);
    TRY(image_resize(&file->memory, size));
    if (managed)
        memset(bytes_at(file, old), 0, size - old);
    return OK;
}

/* Makes the file `size` long, with zeros from its old end up to `filled`. */
static status lengthen(struct memory_file *file, uint64_t filled, uint64_t size)
{
    if (size <= file->size)
        return OK;
    TRY(make_room(file, size));
    if (filled > file->size)
        memset(bytes_at(file, file->size), 0, filled - file->size);
    file->size = size;
    return OK;
}

static status write_part(struct memory_file *file, uint64_t offset, const struct io_part *part)
{
    TRY(lengthen(file, offset, offset + part->size));
    memcpy(bytes_at(file, offset), part->bytes, part->size);
    return note_change(file, (struct stretch){offset, part->size});
}

static void read_part(const struct memory_file *file, uint64_t offset, const struct io_part *part)
{
    size_t held = offset < file->size ? min_u64(part->size, file->size - offset) : 0;
    if (held > 0)
        memcpy(part->bytes, bytes_at(file, offset), held);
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
    *out = ((struct memory_file *)storage)->size;
    return OK;
}

/* A cut goes to the file at once, or its old bytes would return if the image grew again. */
static status memory_resize(struct storage *storage, uint64_t size)
{
    struct memory_file *file = (struct memory_file *)storage;
    if (size >= file->size)
        return lengthen(file, size, size);
    TRY(memory_publish(storage));
    file->size = size;
    return memory_publish(storage);
}

static status memory_sync(struct storage *storage)
{
    struct memory_file *file = (struct memory_file *)storage;
    TRY(memory_publish(storage));
    return file->backing ? storage_sync(file->backing) : OK;
}

static status memory_close(struct storage *storage)
{
    struct memory_file *file = (struct memory_file *)storage;
    struct failure first = {0};
    (void)error_keep(&first, memory_publish(storage));
    (void)error_keep(&first, storage_close(file->backing));
    (void)error_keep(&first, image_free(&file->memory, H5FD_FILE_IMAGE_OP_FILE_CLOSE));
    VECTOR_FREE(&file->changes);
    return error_restore(&first);
}

static status memory_lock(struct storage *storage, enum lock_kind kind)
{
    struct memory_file *file = (struct memory_file *)storage;
    return file->backing ? storage_lock(file->backing, kind) : OK;
}

static status memory_handle(void **out, struct storage *storage, struct member_choice member)
{
    (void)member;
    *out = &((struct memory_file *)storage)->memory.bytes;
    return OK;
}

static const struct backend memory_backend = {
    .transfer = memory_transfer,
    .size = memory_size,
    .resize = memory_resize,
    .publish = memory_publish,
    .sync = memory_sync,
    .close = memory_close,
    .lock = memory_lock,
    .handle = memory_handle,
};

static status load(struct memory_file *file, struct storage *source)
{
    uint64_t size;
    TRY(storage_size(&size, source));
    TRY(image_allocate(&file->memory, size, H5FD_FILE_IMAGE_OP_FILE_OPEN));
    file->size = size;
    return storage_read(source, 0, file->memory.bytes, size);
}

/* The file behind is attached last, so that a failure writes nothing to it. */
static status start_from_file(struct memory_file *file, enum storage_mode mode, bool keeps_file,
                              enum storage_locking locking)
{
    struct storage *source;
    struct failure first = {0};
    TRY(storage_open_posix(&source, file->storage.path, keeps_file ? mode : STORAGE_READ, locking));
    if (error_keep(&first, load(file, source)) && keeps_file)
        file->backing = source;
    else
        (void)error_keep(&first, storage_close(source));
    return error_restore(&first);
}

static status start_from_image(struct memory_file *file, const struct file_image *image,
                               bool keeps_file, enum storage_locking locking)
{
    struct file_identity identity;
    const char *path = file->storage.path;
    REQUIRE(!storage_identify(&identity, path), E_EXISTS,
            "a file image needs a name of its own, but file '%s' already exists", path);
    TRY(image_fill(&file->memory, image->bytes, image->size, H5FD_FILE_IMAGE_OP_FILE_OPEN));
    file->size = image->size;
    if (keeps_file)
        TRY(storage_open_posix(&file->backing, path, STORAGE_CREATE_NEW, locking));
    return note_change(file, (struct stretch){0, file->size});
}

static status start(struct memory_file *file, enum storage_mode mode,
                    const struct memory_options *options)
{
    bool keeps_file = options->write_back && mode != STORAGE_READ;
    const struct file_image *image = options->image;
    file->increment = options->increment > 0 ? min_u64(options->increment, INT64_MAX) : 8 * KIB;
    if (image)
        TRY(image_adopt_callbacks(&file->memory, &image->callbacks));
    if (storage_mode_creates(mode))
        return keeps_file ? start_from_file(file, mode, true, options->locking) : OK;
    return image && image->bytes ? start_from_image(file, image, keeps_file, options->locking)
                                 : start_from_file(file, mode, keeps_file, options->locking);
}

status storage_open_image(struct storage **out, const char *path, enum storage_mode mode,
                          const struct memory_options *options)
{
    struct memory_file *file = storage_new(sizeof *file, &memory_backend, path, mode);
    REQUIRE_MEMORY(file);
    return storage_hand_over(out, &file->storage, start(file, mode, options));
}

status storage_open_memory(struct storage **out, const char *path, enum storage_mode mode,
                           bool write_back)
{
    return storage_open_image(out, path, mode, &(struct memory_options){.write_back = write_back});
}
