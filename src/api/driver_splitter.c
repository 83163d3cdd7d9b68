/* The splitter driver: a file, and a second one that gets every write and is never read. */
#include <stdio.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/driver.h"
#include "api/ids.h"
#include "storage/backend.h"

struct mirrored_file {
    struct layer layer;
    struct storage *copy; /* NULL if it is only read, or if it failed and may. */
    H5FD_splitter_vfd_config_t settings;
};

static herr_t settings_free(void *owned)
{
    AUTO_FREE H5FD_splitter_vfd_config_t *settings = owned;
    status released = id_unhold(settings->rw_fapl_id);
    return id_unhold(settings->wo_fapl_id) == OK ? api_herr(released) : -1;
}

static void *settings_copy(const void *original)
{
    const H5FD_splitter_vfd_config_t *from = original;
    H5FD_splitter_vfd_config_t *copy = malloc(sizeof *copy);
    if (!EXPECT(copy, E_MEMORY, "out of memory"))
        return NULL;
    *copy = *from;
    copy->rw_fapl_id = copy->wo_fapl_id = H5P_DEFAULT;
    if (plist_hold_copy(&copy->rw_fapl_id, from->rw_fapl_id) != OK ||
        plist_hold_copy(&copy->wo_fapl_id, from->wo_fapl_id) != OK)
        (void)settings_free(TAKE(copy));
    return copy;
}

static const H5FD_splitter_vfd_config_t *settings_of(const struct opening *opening)
{
    static const H5FD_splitter_vfd_config_t defaults;
    return opening->fapl->driver_settings ? opening->fapl->driver_settings : &defaults;
}

/* Logs a failure of the copy, and overlooks it if the settings say so. */
static status judge(const struct mirrored_file *file, status result)
{
    if (result == OK)
        return OK;
    const char *path = file->settings.log_file_path;
    FILE *log = path[0] ? fopen(path, "ae") : NULL;
    bool logged = !path[0] || (log && fprintf(log, "%s\n", error_latest()->text) >= 0);
    logged &= !log || fclose(log) == 0;
    if (!logged || !file->settings.ignore_wo_errs)
        return result;
    error_clear();
    return OK;
}

#define ON_COPY(file, call) ((file)->copy ? judge(file, call) : OK)

static status splitter_transfer(struct storage *storage, enum io_direction direction,
                                uint64_t offset, const struct io_part *parts, size_t count)
{
    const struct mirrored_file *file = (struct mirrored_file *)storage;
    TRY(layer_transfer(storage, direction, offset, parts, count));
    return direction == IO_READ ? OK
                                : ON_COPY(file, file->copy->backend->transfer(
                                                    file->copy, direction, offset, parts, count));
}

static status splitter_resize(struct storage *storage, uint64_t size)
{
    const struct mirrored_file *file = (struct mirrored_file *)storage;
    TRY(storage_resize(file->layer.below, size));
    return ON_COPY(file, storage_resize(file->copy, size));
}

static status on_both(struct storage *storage, status (*step)(struct storage *storage))
{
    const struct mirrored_file *file = (struct mirrored_file *)storage;
    struct failure first = {OK};
    (void)error_keep(&first, step(file->layer.below));
    (void)error_keep(&first, ON_COPY(file, step(file->copy)));
    return error_restore(&first);
}

static status splitter_publish(struct storage *storage)
{
    return on_both(storage, storage_publish);
}

static status splitter_sync(struct storage *storage)
{
    return on_both(storage, storage_sync);
}

static status splitter_close(struct storage *storage)
{
    return on_both(storage, storage_close);
}

static const struct backend splitter_backend = {
    .transfer = splitter_transfer,
    .size = layer_size,
    .resize = splitter_resize,
    .publish = splitter_publish,
    .sync = splitter_sync,
    .close = splitter_close,
    .lock = layer_lock,
    .handle = layer_handle,
};

/* The opening borrows `name`. With no path given, the copy of "a.h5" is "a_wo.h5". */
static status copy_opening(struct opening *out, struct buffer *name, const struct opening *whole)
{
    const H5FD_splitter_vfd_config_t *settings = settings_of(whole);
    const char *path = whole->path;
    int stem = path_stem_length(path);
    if (settings->wo_path[0])
        buffer_print(name, "%s", settings->wo_path);
    else
        buffer_print(name, "%.*s_wo%s", stem, path, path + stem);
    TRY(buffer_status(name));
    return opening_of_member(out, whole, buffer_text(name), settings->wo_fapl_id);
}

static status open_both(struct mirrored_file *file, const struct opening *whole)
{
    struct opening opening;
    CLEANUP(buffer_free) struct buffer name = {0};
    TRY(opening_of_member(&opening, whole, whole->path, file->settings.rw_fapl_id));
    TRY(opening_run(&file->layer.below, &opening));
    if (whole->mode == STORAGE_READ)
        return OK;
    TRY(copy_opening(&opening, &name, whole));
    return judge(file, opening_run(&file->copy, &opening));
}

static status splitter_open(struct storage **out, const struct opening *opening)
{
    struct mirrored_file *file =
        storage_new(sizeof *file, &splitter_backend, opening->path, opening->mode);
    REQUIRE_MEMORY(file);
    file->settings = *settings_of(opening);
    return storage_hand_over(out, &file->layer.storage, open_both(file, opening));
}

static status splitter_remove(const struct opening *whole)
{
    struct opening opening;
    CLEANUP(buffer_free) struct buffer name = {0};
    TRY(opening_of_member(&opening, whole, whole->path, settings_of(whole)->rw_fapl_id));
    TRY(opening_remove(&opening));
    TRY(copy_opening(&opening, &name, whole));
    return opening_remove(&opening);
}

const struct driver splitter_driver = {
    .class = {.fapl_size = sizeof(H5FD_splitter_vfd_config_t),
              .fapl_copy = settings_copy,
              .fapl_free = settings_free},
    .open = splitter_open,
    .remove = splitter_remove,
};

static bool is_known(const H5FD_splitter_vfd_config_t *settings)
{
    return VALID(settings && settings->magic == H5FD_SPLITTER_MAGIC &&
                     settings->version == H5FD_CURR_SPLITTER_VFD_CONFIG_VERSION,
                 "the splitter's settings are NULL, or have the wrong magic number or version");
}

/* Neither file may keep a record of its driver in the superblock, which the two share. */
static bool holds_plain_file(hid_t access)
{
    const struct fapl *fapl = plist_fapl(access);
    return fapl && (access == H5P_DEFAULT ||
                    SUPPORTED(!fapl->driver->first_path && !fapl->driver->class.sb_size,
                              "a splitter over a driver that keeps a record in the superblock"));
}

herr_t H5Pset_fapl_splitter(hid_t id, H5FD_splitter_vfd_config_t *settings)
{
    API_SCOPE;
    if (!is_known(settings) || !holds_plain_file(settings->rw_fapl_id) ||
        !holds_plain_file(settings->wo_fapl_id) ||
        !VALID(memchr(settings->wo_path, 0, sizeof settings->wo_path) &&
                   memchr(settings->log_file_path, 0, sizeof settings->log_file_path),
               "a path in the splitter's settings is not terminated"))
        return -1;
    return driver_set(id, DRIVER_SPLITTER, settings);
}

herr_t H5Pget_fapl_splitter(hid_t id, H5FD_splitter_vfd_config_t *out)
{
    API_SCOPE;
    static const H5FD_splitter_vfd_config_t defaults = {
        .magic = H5FD_SPLITTER_MAGIC, .version = H5FD_CURR_SPLITTER_VFD_CONFIG_VERSION};
    const H5FD_splitter_vfd_config_t *settings = driver_settings_of(id, DRIVER_SPLITTER, &defaults);
    if (!settings || !is_known(out))
        return -1;
    *out = *settings;
    out->rw_fapl_id = member_access_copy(settings->rw_fapl_id);
    if (out->rw_fapl_id < 0)
        return -1;
    out->wo_fapl_id = member_access_copy(settings->wo_fapl_id);
    if (out->wo_fapl_id < 0)
        out->rw_fapl_id = id_abandon(out->rw_fapl_id);
    return out->wo_fapl_id < 0 ? -1 : 0;
}
