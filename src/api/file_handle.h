/* One opening of a file. Opening a file again gives another handle on the same view. */
#pragma once

#include "api/location.h"
#include "storage/storage.h"

struct file_handle {
    struct location root; /* Not counted among the holders. */
    struct file *file;
    struct file_handle *next; /* In order of opening. */
    hid_t id;                 /* H5I_INVALID_HID while it has none. */
    unsigned holders;         /* Locations, and the identifier. */
    bool open;
    H5F_close_degree_t degree; /* The default only for a parallel file. */
    hid_t access;              /* A held copy of the access list, or H5P_DEFAULT. */
    enum storage_locking locking;
    bool small_headers;  /* Stored for the call that returns it. */
    char *name;          /* As the program gave it. */
    char *folder;        /* The absolute path of the folder that it is in. */
    struct file *parent; /* The file whose link led here, or NULL. */
};

/* These give a handle with one holder. `flags` are H5F_ACC_*, with H5F_ACC_TRUNC or H5F_ACC_EXCL to
 * create the file. A failure of the caller's own checks (`ready`) fails every rank. */
MUST_CHECK status file_handle_open(struct file_handle **out, const char *name, unsigned flags,
                                   hid_t fcpl, hid_t fapl, status ready);
MUST_CHECK status file_handle_reopen(struct file_handle **out, const struct file_handle *handle);

/* Opens, for this rank alone, a file that `from` names. A relative name is looked for under each
 * folder in the environment variable `variable`, under `prefix` (which may be NULL), beside `from`,
 * and in the working folder. H5P_DEFAULT and H5F_ACC_DEFAULT mean the settings of `from`.
 * E_NOT_FOUND means that there is no such file. */
MUST_CHECK status file_handle_follow(struct file_handle **out, struct file_handle *from,
                                     const char *name, const char *variable, const char *prefix,
                                     hid_t fapl, unsigned flags);

/* Appends a folder that a list or a variable gives. A leading ${ORIGIN} stands for that of `near`.
 */
void file_handle_print_folder(struct buffer *out, const struct file_handle *near,
                              const char *folder, size_t length);

/* Whether a file of that name is open that is on no disk. */
bool file_in_memory(const char *name);

/* Starts single-writer, multiple-reader access. */
MUST_CHECK status file_handle_admit_readers(struct file_handle *handle);

/* Counts one holder fewer; with the last, closes the file. */
MUST_CHECK status file_handle_release(struct file_handle *handle);

/* The same for location_drop. */
void file_handle_drop(struct file_handle *handle);

/* A reference to the handle's identifier, which is made if there is none. */
hid_t file_handle_identify(struct file_handle *handle);

/* Whether the close degree lets the program give up a reference to the identifier. */
MUST_CHECK status file_handle_check_release(const struct file_handle *handle);

/* The oldest handle that is open. */
struct file_handle *file_handle_first(void);

struct file_handle *id_file(hid_t id);

/* The file of a file identifier if it can still be used and `out`, a place for a result, is not
 * NULL; otherwise NULL with the error recorded. */
struct file *file_to_ask(hid_t id, const void *out);
