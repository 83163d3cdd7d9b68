/* The log driver: a plain file, and a line of text for each read, write and truncation. */
#include <inttypes.h>
#include <stdio.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/driver.h"
#include "storage/backend.h"

struct log_settings {
    unsigned long long flags;
    char *path; /* Owned. NULL is the standard error stream. */
};

struct logged_file {
    struct layer layer;
    unsigned long long flags;
    FILE *log;
    uint64_t transfers[2], truncations; /* The first by direction. */
};

static void *settings_copy(const void *original)
{
    const struct log_settings *from = original;
    AUTO_FREE struct log_settings *copy = calloc(1, sizeof *copy);
    if (!EXPECT(copy, E_MEMORY, "out of memory") || plist_set_text(&copy->path, from->path) != OK)
        return NULL;
    copy->flags = from->flags;
    return TAKE(copy);
}

static herr_t settings_free(void *owned)
{
    AUTO_FREE struct log_settings *settings = owned;
    free(settings->path);
    return 0;
}

/* A failure to write a line shows in the stream's state at close. */
#define NOTE(file, flag, ...) \
    ((file)->flags & (flag) ? (void)fprintf((file)->log, __VA_ARGS__) : (void)0)

static status logged_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                              const struct io_part *parts, size_t count)
{
    struct logged_file *file = (struct logged_file *)storage;
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].size;
    file->transfers[direction]++;
    NOTE(file, direction == IO_READ ? H5FD_LOG_LOC_READ : H5FD_LOG_LOC_WRITE,
         "%s %" PRIu64 " bytes at %" PRIu64 "\n", direction == IO_READ ? "read" : "write", size,
         offset);
    return layer_transfer(storage, direction, offset, parts, count);
}

static status logged_resize(struct storage *storage, uint64_t size)
{
    struct logged_file *file = (struct logged_file *)storage;
    file->truncations++;
    NOTE(file, H5FD_LOG_TRUNCATE, "truncate to %" PRIu64 "\n", size);
    return storage_resize(file->layer.below, size);
}

static status logged_close(struct storage *storage)
{
    struct logged_file *file = (struct logged_file *)storage;
    bool written = true;
    if (file->log) {
        NOTE(file, H5FD_LOG_NUM_READ, "reads: %" PRIu64 "\n", file->transfers[IO_READ]);
        NOTE(file, H5FD_LOG_NUM_WRITE, "writes: %" PRIu64 "\n", file->transfers[IO_WRITE]);
        NOTE(file, H5FD_LOG_NUM_TRUNCATE, "truncations: %" PRIu64 "\n", file->truncations);
    }
    if (file->log && file->log != stderr) {
        written = !ferror(file->log);
        written &= fclose(file->log) == 0;
    }
    TRY(storage_close(file->layer.below));
    REQUIRE(written, E_IO, "unable to write the log of file '%s'", storage->path);
    return OK;
}

static status logged_sync(struct storage *storage)
{
    return storage_sync(((struct layer *)storage)->below);
}

static const struct backend logged_backend = {
    .transfer = logged_transfer,
    .size = layer_size,
    .resize = logged_resize,
    .sync = logged_sync,
    .close = logged_close,
    .lock = layer_lock,
    .handle = layer_handle,
};

static status start(struct logged_file *file, const struct opening *opening)
{
    const struct log_settings *settings = opening->fapl->driver_settings;
    if (settings && settings->flags != 0) {
        file->flags = settings->flags;
        file->log = settings->path ? fopen(settings->path, "we") : stderr;
        if (!file->log)
            return storage_system_failure(E_NO_FILE, "create", settings->path);
    }
    return storage_open_posix(&file->layer.below, opening->path, opening->mode, opening->locking);
}

static status logged_open(struct storage **out, const struct opening *opening)
{
    struct logged_file *file =
        storage_new(sizeof *file, &logged_backend, opening->path, opening->mode);
    REQUIRE_MEMORY(file);
    return storage_hand_over(out, &file->layer.storage, start(file, opening));
}

const struct driver log_driver = {
    .class = {.fapl_size = sizeof(struct log_settings),
              .fapl_copy = settings_copy,
              .fapl_free = settings_free},
    .open = logged_open,
    .remove = plain_remove,
};

herr_t H5Pset_fapl_log(hid_t id, const char *path, unsigned long long flags, size_t buffer_size)
{
    API_SCOPE;
    (void)buffer_size; /* No counts are kept for single bytes. */
    return driver_set(id, DRIVER_LOG, &(struct log_settings){flags, (char *)path});
}
