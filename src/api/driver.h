/* File drivers: each turns a name and a file access list into a storage back end. */
#pragma once

#include "api/plist.h"
#include "storage/storage.h"

/* The built-in drivers, in the order of their H5_VFD_* values where they have one. */
enum driver_kind {
    DRIVER_SEC2,
    DRIVER_CORE,
    DRIVER_LOG,
    DRIVER_FAMILY,
    DRIVER_MULTI,
    DRIVER_STDIO,
    DRIVER_SPLITTER,
    DRIVER_MPIO,
    DRIVER_DIRECT,
    DRIVER_ROS3,
    DRIVER_ONION,
    DRIVER_REGISTERED, /* By the program. */
};

struct opening {
    const char *path;
    enum storage_mode mode;
    enum storage_locking locking;
    hid_t access;
    const struct fapl *fapl; /* That of `access`. */
};

/* The object of an H5I_VFL identifier. */
struct driver {
    H5FD_class_t class; /* Its fapl_* members manage a list's `driver_settings`. */
    enum driver_kind kind;
    hid_t id;
    struct driver *next;    /* Among the registered ones. */
    unsigned long features; /* Of a built-in driver: H5FD_FEAT_*. */
    status (*open)(struct storage **out,
                   const struct opening *opening); /* NULL if Tutti lacks it. */
    status (*remove)(const struct opening *opening);

    /* Appends the path of the file that has the superblock. NULL if that is the path itself. */
    status (*first_path)(struct buffer *out, const struct opening *opening);
};

/* drivers.c */
const struct driver *driver_built_in(enum driver_kind kind);

/* Chooses sec2, whatever HDF5_DRIVER says. */
extern const struct fapl sec2_access;

/* These give NULL, recording nothing, if there is none. */
const struct driver *driver_named(const char *name);
const struct driver *driver_numbered(H5FD_class_value_t value);

MUST_CHECK status driver_features(unsigned long *out, const struct driver *driver);

/* Fails for the driver that stands for an unknown HDF5_DRIVER. */
MUST_CHECK status driver_check_known(const struct driver *driver);

/* Makes the default file access list what HDF5_DRIVER asks for. */
void driver_from_environment(struct fapl *defaults);

MUST_CHECK status plain_remove(const struct opening *opening);

/* driver_opening.c */

/* Fills in `fapl` and `locking`, and checks that the list can open files. */
MUST_CHECK status opening_prepare(struct opening *out, const char *path, enum storage_mode mode,
                                  hid_t access);

/* The opening of one of a composite driver's files. For H5P_DEFAULT its driver is sec2. */
MUST_CHECK status opening_of_member(struct opening *out, const struct opening *whole,
                                    const char *path, hid_t access);

MUST_CHECK status opening_first_path(struct buffer *out, const struct opening *opening);

/* Whether the file is there. A registered driver is asked by opening it. */
MUST_CHECK status opening_exists(bool *out, const struct opening *opening);

/* The mode that H5F_ACC_* flags ask for, as the file is now. */
MUST_CHECK status opening_mode(enum storage_mode *out, const struct opening *opening,
                               unsigned flags);

static inline status opening_run(struct storage **out, const struct opening *opening)
{
    return opening->fapl->driver->open(out, opening);
}

static inline status opening_remove(const struct opening *opening)
{
    return opening->fapl->driver->remove(opening);
}

/* plist_driver.c */

/* Gives a list a driver, with copies of its settings and its configuration string. Either may be
 * NULL. A failure leaves the list as it was. */
MUST_CHECK status driver_choose(struct fapl *fapl, const struct driver *driver,
                                const void *settings, const char *config);
MUST_CHECK status driver_forget(struct fapl *fapl);

/* The ranks that open files together with this list. Collective if it has yet to name them. */
MUST_CHECK status access_team(struct team **out, const struct fapl *fapl);

/* The direct driver works as sec2 does, so these are just stored. */
struct direct_settings {
    size_t boundary, block_size, copy_size;
};

/* What H5Pset_fapl_* does. */
herr_t driver_set(hid_t list, enum driver_kind kind, const void *settings);

/* The settings of a list that must have this driver, or `defaults` if it has none. NULL on failure.
 */
const void *driver_settings_of(hid_t list, enum driver_kind kind, const void *defaults);

/* A new list for the program, from one that a composite driver holds. */
hid_t member_access_copy(hid_t access);

/* driver_core.c */
struct core_settings {
    size_t increment, page_size;
    unsigned backing_store, tracking;
};

const struct core_settings *core_settings_of(const struct fapl *fapl);
MUST_CHECK status core_open(struct storage **out, const struct opening *opening);

/* Each of these is completed by drivers_start, and defined in the file of its name. */
extern const struct driver family_driver, multi_driver, log_driver, splitter_driver;

/* driver_multi_settings.c: the settings of HDF5_DRIVER=split. */
const void *split_default_settings(void);

/* h5fd_register.c */
const struct driver *registered_first(void);

/* driver_registered.c */
MUST_CHECK status registered_open(struct storage **out, const struct opening *opening);

/* h5fd.c: a file at the level of a driver's callbacks. */
MUST_CHECK status fd_open(H5FD_t **out, const char *path, unsigned flags, hid_t access,
                          haddr_t max_address);
MUST_CHECK status fd_close(H5FD_t *file);

/* Turns a callback's result into a status, naming the driver and what it failed to do. */
MUST_CHECK status fd_result(const H5FD_t *file, bool succeeded, const char *action);
herr_t fd_outcome(const H5FD_t *file, bool succeeded, const char *action);

/* Checks the usual arguments, and replaces a default transfer list. `transfer` may be NULL. */
bool fd_usable(const H5FD_t *file, H5FD_mem_t kind, hid_t *transfer);

/* h5fd_built_in.c: gives a built-in driver the callbacks that other drivers may stack on. */
void built_in_callbacks(H5FD_class_t *class);

/* driver_names.c */

/* The length of a path without the extension of its last part. */
int path_stem_length(const char *path);

/* Appends a member's name: `pattern` with "%%" as a percent sign and its one conversion replaced:
 * `%s` by `text` or, if that is NULL, an integer conversion such as `%05d` by `number`. */
MUST_CHECK status member_name(struct buffer *out, const char *pattern, const char *text,
                              uint64_t number);
