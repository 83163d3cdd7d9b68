/* File drivers and the connector, as a file access list chooses them. */
#include <string.h>

#include "api/plist_internal.h"
#include "base/checked.h"
#include "team/mpi_setup.h"

static const struct {
    const char *name;
    H5FD_class_value_t value;
    const hid_t *id;
} drivers[] = {
    [DRIVER_SEC2] = {"sec2", H5_VFD_SEC2, &H5FD_SEC2_id_g},
    [DRIVER_CORE] = {"core", H5_VFD_CORE, &H5FD_CORE_id_g},
    [DRIVER_MPIO] = {"mpio", H5_VFD_MPIO, &H5FD_MPIO_id_g},
};

/* Collective over `comm`. */
static status set_mpi(struct fapl *fapl, MPI_Comm comm, MPI_Info info)
{
    REQUIRE(comm != MPI_COMM_NULL, E_ARGUMENT, "the communicator is MPI_COMM_NULL");
    struct team *team;
    char *hints;
    TRY(team_of_comm(&team, comm));
    TRY(team_hints_capture(&hints, info));
    free(fapl->hints);
    fapl->hints = hints;
    fapl->team = team;
    return OK;
}

/* The caller frees both. */
static status get_mpi(MPI_Comm *comm, MPI_Info *info, const struct fapl *fapl)
{
    GIVE(comm, MPI_COMM_NULL);
    GIVE(info, MPI_INFO_NULL);
    if (comm && fapl->team)
        TRY(team_comm_duplicate(comm, fapl->team));
    return info ? team_hints_restore(info, fapl->hints) : OK;
}

static void set_core(struct plist *list, size_t increment, bool backing_store)
{
    list->fapl.driver = DRIVER_CORE;
    list->fapl.core_backing_store = backing_store;
    list->tuning.core_increment = increment;
}

static bool uses_driver(const struct plist *list, enum driver driver)
{
    return list && VALID(list->fapl.driver == driver, "the list's driver is %s, not %s",
                         drivers[list->fapl.driver].name, drivers[driver].name);
}

/* Chooses a driver with its default settings. */
static herr_t choose_driver(hid_t id, enum driver driver, bool configured)
{
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list || !SUPPORTED(!configured, "driver settings in this form; use H5Pset_fapl_*"))
        return -1;
    if (driver == DRIVER_MPIO && !list->fapl.team &&
        set_mpi(&list->fapl, MPI_COMM_WORLD, MPI_INFO_NULL) != OK)
        return -1;
    if (driver == DRIVER_CORE)
        set_core(list, MIB, true);
    list->fapl.driver = driver;
    return 0;
}

herr_t H5Pset_driver(hid_t id, hid_t driver_id, const void *settings)
{
    API_SCOPE;
    for (enum driver driver = 0; driver < COUNT_OF(drivers); driver++)
        if (*drivers[driver].id == driver_id)
            return choose_driver(id, driver, settings != NULL);
    if (id_object(driver_id, H5I_VFL))
        error_record(E_UNSUPPORTED,
                     "Tutti does not support file drivers other than sec2, core and mpio");
    return -1;
}

herr_t H5Pset_driver_by_name(hid_t id, const char *name, const char *settings)
{
    API_SCOPE;
    if (!VALID(name, "the driver's name is NULL"))
        return -1;
    for (enum driver driver = 0; driver < COUNT_OF(drivers); driver++)
        if (strcmp(drivers[driver].name, name) == 0)
            return choose_driver(id, driver, settings && *settings);
    return api_herr(FAIL(E_UNSUPPORTED, "Tutti does not support the file driver \"%s\"", name));
}

herr_t H5Pset_driver_by_value(hid_t id, H5FD_class_value_t value, const char *settings)
{
    API_SCOPE;
    for (enum driver driver = 0; driver < COUNT_OF(drivers); driver++)
        if (drivers[driver].value == value)
            return choose_driver(id, driver, settings && *settings);
    return api_herr(FAIL(E_UNSUPPORTED, "Tutti does not support file driver number %d", value));
}

hid_t H5Pget_driver(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    return list ? *drivers[list->fapl.driver].id : H5I_INVALID_HID;
}

/* The sec2 and mpio drivers have none. */
const void *H5Pget_driver_info(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    if (list)
        (void)SUPPORTED(list->fapl.driver != DRIVER_CORE,
                        "the core driver's private settings; use H5Pget_fapl_core");
    return NULL;
}

ssize_t H5Pget_driver_config_str(hid_t id, char *settings, size_t capacity)
{
    API_SCOPE;
    return plist_to_read(id, PART_FAPL) ? api_copy_text(settings, capacity, "") : -1;
}

herr_t H5Pset_fapl_sec2(hid_t id)
{
    API_SCOPE;
    return choose_driver(id, DRIVER_SEC2, false);
}

herr_t H5Pset_fapl_core(hid_t id, size_t increment, bool backing_store)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list)
        return -1;
    set_core(list, increment, backing_store);
    return 0;
}

herr_t H5Pget_fapl_core(hid_t id, size_t *increment, bool *backing_store)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    if (!uses_driver(list, DRIVER_CORE))
        return -1;
    GIVE(increment, list->tuning.core_increment);
    GIVE(backing_store, list->fapl.core_backing_store);
    return 0;
}

PLIST_SETTER2(H5Pset_core_write_tracking, PART_FAPL, bool, tuning.core_tracking, size_t,
              tuning.core_page_size,
              uses_driver(list, DRIVER_CORE) && VALID(b > 0, "the page size is zero"))

herr_t H5Pget_core_write_tracking(hid_t id, bool *enabled, size_t *page_size)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    if (!uses_driver(list, DRIVER_CORE))
        return -1;
    GIVE(enabled, list->tuning.core_tracking);
    GIVE(page_size, list->tuning.core_page_size);
    return 0;
}

herr_t H5Pset_fapl_mpio(hid_t id, MPI_Comm comm, MPI_Info info)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list || set_mpi(&list->fapl, comm, info) != OK)
        return -1;
    list->fapl.driver = DRIVER_MPIO;
    return 0;
}

herr_t H5Pget_fapl_mpio(hid_t id, MPI_Comm *comm, MPI_Info *info)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    return uses_driver(list, DRIVER_MPIO) ? api_herr(get_mpi(comm, info, &list->fapl)) : -1;
}

herr_t H5Pset_mpi_params(hid_t id, MPI_Comm comm, MPI_Info info)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    return list ? api_herr(set_mpi(&list->fapl, comm, info)) : -1;
}

herr_t H5Pget_mpi_params(hid_t id, MPI_Comm *comm, MPI_Info *info)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    return list ? api_herr(get_mpi(comm, info, &list->fapl)) : -1;
}

herr_t H5Pset_vol(hid_t id, hid_t connector_id, const void *settings)
{
    API_SCOPE;
    (void)settings; /* The native connector has none. */
    return plist_to_change(id, PART_FAPL) && SUPPORTED(connector_id == H5VL_NATIVE_g,
                                                       "VOL connectors other than the native one")
               ? 0
               : -1;
}

herr_t H5Pget_vol_id(hid_t id, hid_t *connector_id)
{
    API_SCOPE;
    if (!plist_or_default(id, PART_FAPL) || !VALID(connector_id, "vol_id is NULL") ||
        id_retain(H5VL_NATIVE_g) != OK)
        return -1;
    *connector_id = H5VL_NATIVE_g;
    return 0;
}

PLIST_GETTER(H5Pget_vol_info, PART_FAPL, void *, NULL)
