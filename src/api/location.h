/* Locations: an object, the open file through which it was reached, and the path that led to it.
 * Group, dataset, committed datatype and attribute identifiers each hold one. */
#pragma once

#include "api/ids.h"
#include "model/object.h"

struct file_handle;
struct virtual;

/* All zeros is empty. It holds the object and keeps the file open. */
struct location {
    struct object *object;
    struct file_handle *file;
    char *path;   /* Shared text; NULL if it is not known. */
    bool hidden;  /* A file has since been mounted over the path. */
    bool corked;  /* H5Odisable_mdc_flushes was called with it. */
    hid_t access; /* A held copy of the list that a dataset was opened with, or H5P_DEFAULT. */
    struct virtual *virtual; /* Owned; NULL until a virtual dataset needs it. */
};

/* Makes a location in the same open file as `near`. It takes a reference of its own to the object.
 * The path is that of `near` followed by `name`, or unknown if `name` is NULL. */
MUST_CHECK status location_make(struct location *out, struct object *object,
                                const struct location *near, const char *name);
MUST_CHECK status location_copy(struct location *out, const struct location *location);
MUST_CHECK status location_at_address(struct location *out, const struct location *near,
                                      uint64_t address);

static inline struct location location_take(struct location *location)
{
    struct location taken = *location;
    *location = (struct location){0};
    return taken;
}

/* For a location that a call held in passing. If that alone kept open the file of an external link,
 * a failure to close it is reported by the next flush or close of the file that has the link. */
void location_drop(struct location *location);

#define AUTO_LOCATION CLEANUP(location_drop)

/* Moves a location to the heap, for an identifier; NULL on failure. */
struct location *location_keep(struct location *location);

/* For a location that an identifier held: closes the file if nothing else keeps it open. */
MUST_CHECK status location_close(struct location *location);
MUST_CHECK status location_free(void *kept);

/* The location of any identifier in a file, borrowed; that of a file is its root group. Its object
 * has passed object_ready. NULL with the error recorded. */
struct location *id_location(hid_t id);

/* The same for an identifier of one kind. */
struct location *id_location_of(hid_t id, H5I_type_t kind);

/* The same for a file or a group. */
struct location *id_group_location(hid_t id);

/* As id_location, but also for a file that has failed or an object that is gone. */
struct location *id_location_unchecked(hid_t id);

/* As id_location, but it records nothing, does not look at the object, and gives NULL for none. */
struct location *id_location_peek(hid_t id);

/* Takes over the location and gives it the kind of identifier that its object has. */
hid_t location_register(struct location *location);

/* As location_register, once `found` is OK and the object is of that kind. */
hid_t location_register_as(status found, struct location *location, enum object_kind kind);

/* An identifier for a callback to use, with a copy of the location. */
hid_t location_lend(const struct location *location);

/* Drops a reference to an identifier that a callback was lent or has made, if that is still live.
 * It keeps any failure that is recorded. */
void loan_end(const hid_t *id);

#define AUTO_LOAN CLEANUP(loan_end)

/* Appends the identifiers, other than of files, of the kinds in a set of H5F_OBJ_* bits. */
MUST_CHECK status locations_list(id_list *out, unsigned kinds);

/* What follows `start` in a path, from its slash on; NULL if the path does not go through `start`,
 * or either is not known. */
const char *path_after(const char *path, const char *start);

/* A path to the object, which is searched for if it is not known; empty if there is none. */
MUST_CHECK status location_name(struct buffer *out, const struct location *location);

/* After the link `name` in `group` has gone, or has moved to `new_name` in `new_group`: brings the
 * paths of open objects up to date. */
MUST_CHECK status locations_rename(const struct location *group, const char *name,
                                   const struct location *new_group, const char *new_name);

static inline H5O_token_t token_of_address(uint64_t address)
{
    H5O_token_t token = {{0}};
    memcpy(&token, &address, sizeof address);
    return token;
}

static inline uint64_t token_address(const H5O_token_t *token)
{
    uint64_t address;
    memcpy(&address, token, sizeof address);
    return address;
}
