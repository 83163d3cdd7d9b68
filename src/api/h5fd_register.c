/* H5FD: the drivers that programs register. */
#include "api/api.h"
#include "api/driver.h"
#include "api/ids.h"

static struct driver *registered;

const struct driver *registered_first(void)
{
    return registered;
}

static status registered_remove(const struct opening *opening)
{
    const H5FD_class_t *class = &opening->fapl->driver->class;
    REQUIRE(class->del, E_UNSUPPORTED, "the driver of '%s' cannot delete files", opening->path);
    REQUIRE(class->del(opening->path, opening->access) >= 0, E_CALLBACK,
            "unable to delete file '%s': its driver failed", opening->path);
    return OK;
}

static status check_class(const H5FD_class_t *class)
{
    REQUIRE(class, E_ARGUMENT, "the driver class is NULL");
    REQUIRE(class->version == H5FD_CLASS_VERSION, E_ARGUMENT,
            "the driver class has version %u, not %d", class->version, H5FD_CLASS_VERSION);
    REQUIRE(class->open && class->close && class->read && class->write && class->get_eoa &&
                class->set_eoa && class->get_eof,
            E_ARGUMENT, "a driver needs open, close, read, write, get_eoa, set_eoa and get_eof");
    return OK;
}

static status unregister(void *object)
{
    AUTO_FREE struct driver *driver = object;
    struct driver **link = &registered;
    while (*link != driver)
        link = &(*link)->next;
    *link = driver->next;
    REQUIRE(!driver->class.terminate || driver->class.terminate() >= 0, E_CALLBACK,
            "the terminate callback of a file driver failed");
    return OK;
}

hid_t H5FDregister(const H5FD_class_t *class)
{
    API_SCOPE;
    if (check_class(class) != OK)
        return H5I_INVALID_HID;
    struct driver *driver = malloc(sizeof *driver);
    if (!driver)
        return api_herr(FAIL(E_MEMORY, "out of memory"));
    *driver = (struct driver){.class = *class,
                              .kind = DRIVER_REGISTERED,
                              .next = registered,
                              .open = registered_open,
                              .remove = registered_remove};
    registered = driver;
    hid_t id = id_register(H5I_VFL, driver, unregister);
    if (id != H5I_INVALID_HID)
        driver->id = id;
    return id;
}

herr_t H5FDunregister(hid_t id)
{
    API_SCOPE;
    return api_herr(id_release(id, H5I_VFL));
}
