/* The core driver: a file in memory, which may be written back. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/driver.h"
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
