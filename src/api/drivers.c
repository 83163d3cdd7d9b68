/* Which file drivers exist. Programs compare identifiers against all those that
 * stock comes with, so those that Tutti lacks have one too. Choosing it is what fails. */
#include <unistd.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/driver.h"
#include "api/ids.h"
#include "api/startup.h"
#include "base/checked.h"
#include "storage/backend.h"

enum {
    ANY_FILE = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA | H5FD_FEAT_DATA_SIEVE |
               H5FD_FEAT_AGGREGATE_SMALLDATA,
    PLAIN_FILE = ANY_FILE | H5FD_FEAT_DEFAULT_VFD_COMPATIBLE,
    POSIX_FILE = PLAIN_FILE | H5FD_FEAT_POSIX_COMPAT_HANDLE | H5FD_FEAT_SUPPORTS_SWMR_IO,
    IMAGE = ANY_FILE | H5FD_FEAT_ALLOW_FILE_IMAGE | H5FD_FEAT_CAN_USE_FILE_IMAGE_CALLBACKS,
    UNBUFFERED = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA |
                 H5FD_FEAT_DEFAULT_VFD_COMPATIBLE,
    MEMBERS = H5FD_FEAT_DATA_SIEVE | H5FD_FEAT_AGGREGATE_SMALLDATA | H5FD_FEAT_USE_ALLOC_SIZE |
              H5FD_FEAT_PAGED_AGGR,
};

static status plain_open(struct storage **out, const struct opening *opening)
{
    return storage_open_posix(out, opening->path, opening->mode, opening->locking);
}

status plain_remove(const struct opening *opening)
{
    return unlink(opening->path) == 0 ? OK
                                      : storage_system_failure(E_NO_FILE, "delete", opening->path);
}

static status core_remove(const struct opening *opening)
{
    return core_settings_of(opening->fapl)->backing_store ? plain_remove(opening) : OK;
}

static const struct driver plain_driver = {.open = plain_open, .remove = plain_remove};
static const struct driver direct_driver = {
    .class.fapl_size = sizeof(struct direct_settings), .open = plain_open, .remove = plain_remove};
static const struct driver core_driver = {
    .class.fapl_size = sizeof(struct core_settings), .open = core_open, .remove = core_remove};
static const struct driver lacking_driver;

/* Kind, name, features, behaviour. */
#define BUILT_IN(X)                                               \
    X(SEC2, "sec2", POSIX_FILE, plain_driver)                     \
    X(CORE, "core", IMAGE, core_driver)                           \
    X(LOG, "log", POSIX_FILE, log_driver)                         \
    X(FAMILY, "family", ANY_FILE, family_driver)                  \
    X(MULTI, "multi", MEMBERS, multi_driver)                      \
    X(STDIO, "stdio", PLAIN_FILE, plain_driver)                   \
    X(SPLITTER, "splitter", 0, splitter_driver)                   \
    X(MPIO, "mpio", UNBUFFERED | H5FD_FEAT_HAS_MPI, plain_driver) \
    X(DIRECT, "direct", UNBUFFERED, direct_driver)                \
    X(ROS3, "ros3", 0, lacking_driver)                            \
    X(ONION, "onion", 0, lacking_driver)

#define AS_GLOBAL(kind, ...) hid_t H5FD_##kind##_id_g = H5I_INVALID_HID;
BUILT_IN(AS_GLOBAL)
/* Stock's switch for MPI derived datatypes, which Tutti does not consult. */
bool H5FD_mpi_opt_types_g = true;

static struct driver built_in[DRIVER_REGISTERED];

const struct fapl sec2_access = {.driver = &built_in[DRIVER_SEC2]};

/* Stands for whatever HDF5_DRIVER names, if that is not built in. */
static const struct driver unknown_driver = {.class.name = "unknown", .id = H5I_INVALID_HID};

status drivers_start(void)
{
#define AS_ROW(kind, name, features, behaviour) \
    [DRIVER_##kind] = {&H5FD_##kind##_id_g, H5_VFD_##kind, name, features, &behaviour},
    static const struct {
        hid_t *global;
        H5FD_class_value_t value;
        const char *name;
        unsigned long features;
        const struct driver *behaviour;
    } rows[] = {BUILT_IN(AS_ROW)};
    for (enum driver_kind kind = 0; kind < COUNT_OF(rows); kind++) {
        struct driver *driver = &built_in[kind];
        *driver = *rows[kind].behaviour;
        built_in_callbacks(&driver->class);
        driver->class.value = rows[kind].value;
        driver->class.name = rows[kind].name;
        driver->kind = kind;
        driver->features = rows[kind].features;
        TRY(id_predefine(rows[kind].global, H5I_VFL, driver));
        driver->id = *rows[kind].global;
    }
    return OK;
}

const struct driver *driver_built_in(enum driver_kind kind)
{
    return &built_in[kind];
}

static bool is_wanted(const struct driver *driver, const char *name, H5FD_class_value_t value)
{
    return driver->open && (name ? driver->class.name && strcmp(driver->class.name, name) == 0
                                 : driver->class.value == value);
}

static const struct driver *find(const char *name, H5FD_class_value_t value)
{
    for (enum driver_kind kind = 0; kind < DRIVER_REGISTERED; kind++)
        if (is_wanted(&built_in[kind], name, value))
            return &built_in[kind];
    for (const struct driver *driver = registered_first(); driver; driver = driver->next)
        if (is_wanted(driver, name, value))
            return driver;
    return NULL;
}

const struct driver *driver_named(const char *name)
{
    return find(name, H5_VFD_INVALID);
}

const struct driver *driver_numbered(H5FD_class_value_t value)
{
    return find(NULL, value);
}

status driver_features(unsigned long *out, const struct driver *driver)
{
    *out = driver->features;
    REQUIRE(driver->kind != DRIVER_REGISTERED || !driver->class.query ||
                driver->class.query(NULL, out) >= 0,
            E_CALLBACK, "the query callback of a file driver failed");
    return OK;
}

/* The shared defaults are never freed, so they may point at what they do not own. */
void driver_from_environment(struct fapl *defaults)
{
    const char *name = getenv("HDF5_DRIVER");
    defaults->driver = &built_in[DRIVER_SEC2];
    if (!name || !name[0])
        return;
    if (strcmp(name, "split") == 0) {
        defaults->driver_settings = (void *)split_default_settings();
        name = "multi";
    }
    const struct driver *driver = driver_named(strcmp(name, "core_paged") == 0 ? "core" : name);
    defaults->driver = driver ? driver : &unknown_driver;
}

status driver_check_known(const struct driver *driver)
{
    const char *asked = getenv("HDF5_DRIVER");
    REQUIRE(driver != &unknown_driver, E_UNSUPPORTED,
            "HDF5_DRIVER is \"%s\", but Tutti has no such file driver", asked ? asked : "");
    return OK;
}

htri_t H5FDis_driver_registered_by_name(const char *name)
{
    API_SCOPE;
    return VALID(name, "the driver's name is NULL") ? driver_named(name) != NULL : -1;
}

htri_t H5FDis_driver_registered_by_value(H5FD_class_value_t value)
{
    API_SCOPE;
    return driver_numbered(value) != NULL;
}

herr_t H5FDdriver_query(hid_t id, unsigned long *features)
{
    API_SCOPE;
    const struct driver *driver = id_object(id, H5I_VFL);
    return driver && VALID_RESULT(features) ? api_herr(driver_features(features, driver)) : -1;
}
