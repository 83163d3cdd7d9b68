/* The one file that all traced processes add their events to.
 *
 * It is a JSON array with one event to a line. A writer takes a lock, overwrites whatever follows
 * the last line (the closing bracket, or what a killed writer left), and closes the array again.
 * Every user also holds a shared lock for life. The first to come finds none, and empties the file;
 * so a run replaces the trace of the last, while children and concurrent jobs add to it. */
#pragma once

#include "base/buffer.h"

struct trace_file {
    int descriptor;
    bool unshared;   /* The file system has no locks, so this process has a file of its own. */
    uint64_t origin; /* Time zero, in seconds since 1970. */
};

/* Refuses to replace a file that is not a trace. The descriptor is closed on exec. */
MUST_CHECK status trace_file_open(struct trace_file *out, const char *path);

/* `lines` are whole, and each starts with a comma. *position is where they went. */
MUST_CHECK status trace_file_append(uint64_t *position, const struct trace_file *file,
                                    struct bytes lines);

/* Appends the path in a form that does not depend on the working folder. */
MUST_CHECK status trace_path_resolve(struct buffer *out, const char *path);
