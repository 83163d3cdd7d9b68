/* File drivers, as a file access list chooses them. */
#include "api/driver.h"
#include "api/plist_internal.h"
#include "team/mpi_setup.h"
#include "team/team.h"

static status copy_settings(void **out, const H5FD_class_t *class, const void *settings)
{
    if (!settings)
        return OK;
    if (class->fapl_copy) {
        *out = class->fapl_copy(settings);
        REQUIRE(*out, E_CALLBACK, "unable to copy the settings of a file driver");
    } else if (class->fapl_size > 0) {
        REQUIRE_MEMORY(*out = malloc(class->fapl_size));
        memcpy(*out, settings, class->fapl_size);
    }
    return OK;
}

status driver_forget(struct fapl *fapl)
{
    const struct driver *driver = TAKE(fapl->driver);
    void *settings = TAKE(fapl->driver_settings);
    bool freed = true;
    free(TAKE(fapl->driver_config));
    if (settings && driver->class.fapl_free)
        freed = driver->class.fapl_free(settings) >= 0;
    else
        free(settings);
    if (driver && driver->kind == DRIVER_REGISTERED)
        TRY(id_unhold(driver->id));
    REQUIRE(freed, E_CALLBACK, "unable to free the settings of a file driver");
    return OK;
}

status driver_choose(struct fapl *fapl, const struct driver *driver, const void *settings,
                     const char *config)
{
    AUTO_FREE char *text = NULL;
    void *copy = NULL;
    if (config)
        TRY(plist_set_text(&text, config));
    TRY(copy_settings(&copy, &driver->class, settings));
    if (driver->kind == DRIVER_REGISTERED)
        id_hold(driver->id);
    status forgotten = driver_forget(fapl);
    fapl->driver = driver;
    fapl->driver_settings = copy;
    fapl->driver_config = TAKE(text);
    return forgotten;
}

static herr_t choose(hid_t id, const struct driver *driver, const void *settings,
                     const char *config)
{
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list || !EXPECT(driver->open, E_UNSUPPORTED, "Tutti does not support the %s file driver",
                         driver->class.name))
        return -1;
    return api_herr(driver_choose(&list->fapl, driver, settings, config));
}

herr_t driver_set(hid_t id, enum driver_kind kind, const void *settings)
{
    return choose(id, driver_built_in(kind), settings, NULL);
}

const void *driver_settings_of(hid_t id, enum driver_kind kind, const void *defaults)
{
    const struct plist *list = plist_to_read(id, PART_FAPL);
    if (!list || !VALID(list->fapl.driver->kind == kind, "the list's driver is not %s",
                        driver_built_in(kind)->class.name))
        return NULL;
    return list->fapl.driver_settings ? list->fapl.driver_settings : defaults;
}

hid_t member_access_copy(hid_t access)
{
    hid_t copy = plist_copy(access, H5P_CLS_FILE_ACCESS_ID_g);
    if (copy >= 0 && access == H5P_DEFAULT && driver_set(copy, DRIVER_SEC2, NULL) < 0)
        return id_abandon(copy);
    return copy;
}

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

status access_team(struct team **out, const struct fapl *fapl)
{
    if (fapl->driver->kind == DRIVER_MPIO && !fapl->team)
        return team_of_comm(out, MPI_COMM_WORLD);
    *out = fapl->driver->kind == DRIVER_MPIO ? fapl->team : team_alone();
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

herr_t H5Pset_driver(hid_t id, hid_t driver_id, const void *settings)
{
    API_SCOPE;
    const struct driver *driver = id_object(driver_id, H5I_VFL);
    return driver ? choose(id, driver, settings, NULL) : -1;
}

herr_t H5Pset_driver_by_name(hid_t id, const char *name, const char *config)
{
    API_SCOPE;
    if (!VALID(name, "the driver's name is NULL"))
        return -1;
    const struct driver *driver = driver_named(name);
    return EXPECT(driver, E_UNSUPPORTED, "Tutti has no file driver called \"%s\"", name)
               ? choose(id, driver, NULL, config)
               : -1;
}

herr_t H5Pset_driver_by_value(hid_t id, H5FD_class_value_t value, const char *config)
{
    API_SCOPE;
    const struct driver *driver = driver_numbered(value);
    return EXPECT(driver, E_UNSUPPORTED, "Tutti has no file driver of number %d", value)
               ? choose(id, driver, NULL, config)
               : -1;
}

hid_t H5Pget_driver(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    return list && driver_check_known(list->fapl.driver) == OK ? list->fapl.driver->id
                                                               : H5I_INVALID_HID;
}

const void *H5Pget_driver_info(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    return list ? list->fapl.driver_settings : NULL;
}

ssize_t H5Pget_driver_config_str(hid_t id, char *config, size_t capacity)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    if (!list)
        return -1;
    return list->fapl.driver_config ? api_copy_text(config, capacity, list->fapl.driver_config) : 0;
}

herr_t H5Pset_fapl_sec2(hid_t id)
{
    API_SCOPE;
    return driver_set(id, DRIVER_SEC2, NULL);
}

herr_t H5Pset_fapl_stdio(hid_t id)
{
    API_SCOPE;
    return driver_set(id, DRIVER_STDIO, NULL);
}

static const struct direct_settings direct_defaults = {MBOUNDARY_DEF, FBSIZE_DEF,
                                                       (size_t)CBSIZE_DEF};

/* Zero asks for the default. */
herr_t H5Pset_fapl_direct(hid_t id, size_t boundary, size_t block_size, size_t copy_size)
{
    API_SCOPE;
    struct direct_settings settings = {boundary > 0 ? boundary : direct_defaults.boundary,
                                       block_size > 0 ? block_size : direct_defaults.block_size,
                                       copy_size > 0 ? copy_size : direct_defaults.copy_size};
    return VALID(settings.copy_size % settings.block_size == 0,
                 "the copy buffer's size must be a multiple of the block size")
               ? driver_set(id, DRIVER_DIRECT, &settings)
               : -1;
}

herr_t H5Pget_fapl_direct(hid_t id, size_t *boundary, size_t *block_size, size_t *copy_size)
{
    API_SCOPE;
    const struct direct_settings *settings =
        driver_settings_of(id, DRIVER_DIRECT, &direct_defaults);
    if (!settings)
        return -1;
    GIVE(boundary, settings->boundary);
    GIVE(block_size, settings->block_size);
    GIVE(copy_size, settings->copy_size);
    return 0;
}

herr_t H5Pset_fapl_mpio(hid_t id, MPI_Comm comm, MPI_Info info)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    return list && set_mpi(&list->fapl, comm, info) == OK ? driver_set(id, DRIVER_MPIO, NULL) : -1;
}

herr_t H5Pget_fapl_mpio(hid_t id, MPI_Comm *comm, MPI_Info *info)
{
    API_SCOPE;
    if (!driver_settings_of(id, DRIVER_MPIO, ""))
        return -1;
    struct fapl fapl = *plist_fapl(id);
    return access_team(&fapl.team, &fapl) == OK ? api_herr(get_mpi(comm, info, &fapl)) : -1;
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
