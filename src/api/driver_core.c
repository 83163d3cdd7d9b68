/* The core driver, and the file images that it can start from. */
#include "api/driver.h"
#include "api/plist_internal.h"
#include "base/checked.h"

enum { DEFAULT_PAGE = 512 * KIB };

static const struct core_settings defaults = {
    .increment = MIB, .page_size = DEFAULT_PAGE, .backing_store = true};

const struct core_settings *core_settings_of(const struct fapl *fapl)
{
    return fapl->driver_settings ? fapl->driver_settings : &defaults;
}

status core_open(struct storage **out, const struct opening *opening)
{
    const struct core_settings *settings = core_settings_of(opening->fapl);
    const struct memory_options options = {.write_back = settings->backing_store,
                                           .locking = opening->locking,
                                           .increment = settings->increment,
                                           .image = &opening->fapl->image};
    return storage_open_image(out, opening->path, opening->mode, &options);
}

herr_t H5Pset_fapl_core(hid_t id, size_t increment, bool backing_store)
{
    API_SCOPE;
    return driver_set(id, DRIVER_CORE,
                      &(struct core_settings){increment, DEFAULT_PAGE, backing_store, false});
}

herr_t H5Pget_fapl_core(hid_t id, size_t *increment, bool *backing_store)
{
    API_SCOPE;
    const struct core_settings *settings = driver_settings_of(id, DRIVER_CORE, &defaults);
    if (!settings)
        return -1;
    GIVE(increment, settings->increment);
    GIVE(backing_store, settings->backing_store);
    return 0;
}

/* Only what changed is ever written back, so this is just stored. */
herr_t H5Pset_core_write_tracking(hid_t id, bool enabled, size_t page_size)
{
    API_SCOPE;
    const struct core_settings *old = driver_settings_of(id, DRIVER_CORE, &defaults);
    if (!old || !VALID(page_size > 0, "the page size is zero"))
        return -1;
    return driver_set(
        id, DRIVER_CORE,
        &(struct core_settings){old->increment, page_size, old->backing_store, enabled});
}

herr_t H5Pget_core_write_tracking(hid_t id, bool *enabled, size_t *page_size)
{
    API_SCOPE;
    const struct core_settings *settings = driver_settings_of(id, DRIVER_CORE, &defaults);
    if (!settings)
        return -1;
    GIVE(enabled, settings->tracking);
    GIVE(page_size, settings->page_size);
    return 0;
}

herr_t H5Pset_file_image(hid_t id, void *bytes, size_t size)
{
    API_SCOPE;
    const H5FD_file_image_op_t why = H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list ||
        !VALID(!bytes == !size, "a file image needs both a buffer and a size, or neither") ||
        image_empty(&list->fapl.image, why) != OK)
        return -1;
    return api_herr(image_fill(&list->fapl.image, bytes, size, why));
}

herr_t H5Pget_file_image(hid_t id, void **bytes, size_t *size)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    if (!list)
        return -1;
    const struct file_image *image = &list->fapl.image;
    struct file_image copy = {.callbacks = image->callbacks};
    if (bytes &&
        image_fill(&copy, image->bytes, image->size, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_GET) != OK)
        return -1;
    GIVE(bytes, copy.bytes);
    GIVE(size, image->size);
    return 0;
}

herr_t H5Pset_file_image_callbacks(hid_t id, H5FD_file_image_callbacks_t *callbacks)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list || !VALID(callbacks, "the callbacks are NULL") ||
        !VALID(!list->fapl.image.bytes, "the callbacks must be set before the file image") ||
        !VALID(!callbacks->udata || (callbacks->udata_copy && callbacks->udata_free),
               "udata needs udata_copy and udata_free") ||
        image_free(&list->fapl.image, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET) != OK)
        return -1;
    return api_herr(image_adopt_callbacks(&list->fapl.image, callbacks));
}

herr_t H5Pget_file_image_callbacks(hid_t id, H5FD_file_image_callbacks_t *callbacks)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    struct file_image copy = {0};
    if (!list || !VALID_RESULT(callbacks) ||
        image_adopt_callbacks(&copy, &list->fapl.image.callbacks) != OK)
        return -1;
    *callbacks = copy.callbacks;
    return 0;
}
