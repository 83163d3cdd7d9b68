#include "storage/external.h"

#include "base/buffer.h"
#include "base/checked.h"
#include "base/memory.h"
#include "storage/backend.h"

/* The handle's path is the prefix. One file at a time is open. */
struct external {
    struct storage storage;
    struct external_files files;
    size_t current;
    uint64_t current_start; /* Where that file's part begins in the dataset. */
    struct storage *open;
};

uint64_t external_capacity(struct external_files files)
{
    uint64_t total = 0;
    for (size_t i = 0; i < files.count; i++)
        if (!checked_add(&total, total, files.items[i].size))
            return EXTERNAL_UNLIMITED;
    return total;
}

static status open_current(struct external *external)
{
    const char *name = external->files.items[external->current].name;
    const char *prefix = name[0] == '/' ? "" : external->storage.path;
    CLEANUP(buffer_free) struct buffer text = {0};
    buffer_print(&text, "%s%s%s", prefix, prefix[0] ? "/" : "", name);
    TRY(buffer_status(&text));
    const char *path = buffer_text(&text);
    bool writing = external->storage.writable;
    struct file_identity identity;
    if (writing && !storage_identify(&identity, path)) {
        status created = storage_open_posix(&external->open, path, STORAGE_CREATE_NEW, false);
        if (created == OK || !storage_identify(&identity, path))
            return created;
        error_clear(); /* Another rank was quicker. */
    }
    return storage_open_posix(&external->open, path, writing ? STORAGE_UPDATE : STORAGE_READ,
                              false);
}

static status seek(struct external *external, uint64_t offset)
{
    size_t index = offset < external->current_start ? 0 : external->current;
    uint64_t start = index == 0 ? 0 : external->current_start;
    for (; index < external->files.count && offset - start >= external->files.items[index].size;)
        start += external->files.items[index++].size;
    REQUIRE(index < external->files.count, E_RANGE,
            "the external files are too small for the data");
    if (index != external->current)
        TRY(storage_close(TAKE(external->open)));
    external->current = index;
    external->current_start = start;
    return external->open ? OK : open_current(external);
}

static status external_transfer(struct storage *storage, enum io_direction direction,
                                uint64_t offset, const struct io_part *parts, size_t count)
{
    struct external *external = (struct external *)storage;
    for (const struct io_part *part = parts; part < parts + count; part++) {
        for (size_t done = 0, size; done < part->size; done += size, offset += size) {
            TRY(seek(external, offset));
            const struct external_part *file = &external->files.items[external->current];
            uint64_t within = offset - external->current_start, place;
            REQUIRE(checked_add(&place, file->offset, within), E_RANGE,
                    "the offset in external file '%s' is too large", file->name);
            size = min_u64(part->size - done, file->size - within);
            char *bytes = (char *)part->bytes + done;
            TRY(direction == IO_READ ? storage_read(external->open, place, bytes, size)
                                     : storage_write(external->open, place, bytes, size));
        }
    }
    return OK;
}

static status external_close(struct storage *storage)
{
    return storage_close(((struct external *)storage)->open);
}

status storage_open_external(struct storage **out, struct external_files files, const char *prefix,
                             bool writing)
{
    static const struct backend backend = {.transfer = external_transfer, .close = external_close};
    struct external *external = storage_new(sizeof *external, &backend, prefix ? prefix : "",
                                            writing ? STORAGE_UPDATE : STORAGE_READ);
    REQUIRE_MEMORY(external);
    external->files = files;
    *out = &external->storage;
    return OK;
}
