/* Opening, flushing and closing files. Each is collective over the file's team. */
#pragma once

#include "model/file.h"

struct open_request {
    const char *path;
    struct team *team;
    enum storage_mode mode;
    bool parallel;
    bool follows_writer; /* H5F_ACC_SWMR_READ */

    /* Opens the storage, unless that goes through MPI-IO. */
    status (*open_storage)(struct storage **out, const void *context, enum storage_mode mode);
    const void *context;

    /* What makes two opens one file: the same `reading`, and the same file at `disk_path`. If that
     * is NULL or missing, then with `known_by_name` the same path. */
    const char *disk_path;
    uint64_t reading;
    bool known_by_name;

    const char *hints;
    H5F_libver_t low_bound, high_bound;
    uint64_t alignment, alignment_threshold;
    struct file_blueprint blueprint; /* For a new file, or an empty one that may be written. */
};

/* Gives a reference to the file, and counts one more user of it: a file that is already open is
 * shared. `ready` is the outcome of this rank's own checks; a failure fails every rank. */
MUST_CHECK status session_open(struct file **out, const struct open_request *request, status ready);

/* Brings the team together for a step that concerns no open file. */
MUST_CHECK status session_gather(struct team *team);

/* For a reader: moves to the latest commit. Each rank does this by itself. */
MUST_CHECK status session_refresh(struct file *file);

/* With `sync`, waits for stable storage. */
MUST_CHECK status session_flush(struct file *file, bool sync);

/* Counts one user fewer, and commits. The file is closed, whatever the result, when it has none
 * left on any rank. The caller keeps its reference. */
MUST_CHECK status session_close(struct file *file);

/* After this rank has closed its files, at MPI_Finalize: serves the others until all have. */
MUST_CHECK status session_leave(struct team *team);
