/* The identifiers of file drivers and VOL connectors. Programs compare against those that stock
 * comes with, and register their own at start-up, whether or not they go on to use them. Choosing
 * one that Tutti lacks is what fails. */
#include "api/api.h"
#include "api/ids.h"
#include "api/startup.h"

#define BUILT_IN(X)                             \
    X(H5FD_SEC2_id_g, H5I_VFL, "sec2")          \
    X(H5FD_CORE_id_g, H5I_VFL, "core")          \
    X(H5FD_LOG_id_g, H5I_VFL, "log")            \
    X(H5FD_FAMILY_id_g, H5I_VFL, "family")      \
    X(H5FD_MULTI_id_g, H5I_VFL, "multi")        \
    X(H5FD_STDIO_id_g, H5I_VFL, "stdio")        \
    X(H5FD_SPLITTER_id_g, H5I_VFL, "splitter")  \
    X(H5FD_MPIO_id_g, H5I_VFL, "mpio")          \
    X(H5FD_DIRECT_id_g, H5I_VFL, "direct")      \
    X(H5FD_ROS3_id_g, H5I_VFL, "ros3")          \
    X(H5FD_ONION_id_g, H5I_VFL, "onion")        \
    X(H5VL_NATIVE_g, H5I_VOL, H5VL_NATIVE_NAME) \
    X(H5VL_PASSTHRU_g, H5I_VOL, H5VL_PASSTHRU_NAME)

#define AS_GLOBAL(global, ...) hid_t global = H5I_INVALID_HID;
BUILT_IN(AS_GLOBAL)

/* Stock's switch for MPI derived datatypes, which Tutti does not consult. */
bool H5FD_mpi_opt_types_g = true;

/* The object of a predefined one is its name, and of a registered one its H5FD_class_t. */
status drivers_start(void)
{
#define AS_REGISTRATION(global, kind, name) TRY(id_predefine(&global, kind, name));
    BUILT_IN(AS_REGISTRATION)
    return OK;
}

static status check_driver(const H5FD_class_t *driver)
{
    REQUIRE(driver, E_ARGUMENT, "the driver class is NULL");
    REQUIRE(driver->version == H5FD_CLASS_VERSION, E_ARGUMENT,
            "the driver class has version %u, not %d", driver->version, H5FD_CLASS_VERSION);
    REQUIRE(driver->open && driver->close && driver->read && driver->write && driver->get_eoa &&
                driver->set_eoa && driver->get_eof,
            E_ARGUMENT, "a driver needs open, close, read, write, get_eoa, set_eoa and get_eof");
    return OK;
}

static status close_driver(void *object)
{
    AUTO_FREE H5FD_class_t *driver = object;
    REQUIRE(!driver->terminate || driver->terminate() >= 0, E_CALLBACK,
            "the terminate callback of a file driver failed");
    return OK;
}

hid_t H5FDregister(const H5FD_class_t *driver)
{
    API_SCOPE;
    if (check_driver(driver) != OK)
        return H5I_INVALID_HID;
    H5FD_class_t *copy = malloc(sizeof *copy);
    if (!copy)
        return api_herr(FAIL(E_MEMORY, "out of memory"));
    *copy = *driver;
    return id_register(H5I_VFL, copy, close_driver);
}

herr_t H5FDunregister(hid_t driver_id)
{
    API_SCOPE;
    return api_herr(id_release(driver_id, H5I_VFL));
}

herr_t H5VLclose(hid_t connector_id)
{
    API_SCOPE;
    return api_herr(id_release(connector_id, H5I_VOL));
}
