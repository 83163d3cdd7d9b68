/* Files that are mounted on groups of other files. A mount counts among the holders of both files,
 * and a tree of mounted files stays open until nothing else holds any of them. */
#pragma once

#include "api/location.h"

/* The root of the file that is mounted on a group, or of one mounted on that in turn; or NULL. */
const struct location *mount_on(const struct object *group);

/* The file at the top of the tree that a file is in, which may be itself. */
struct file_handle *mount_top(struct file_handle *handle);

/* How many of a handle's holders are mounts. */
unsigned mounts_holding(const struct file_handle *handle);

/* After a handle has lost a holder: closes its tree if only mounts hold it. */
MUST_CHECK status mounts_reap(struct file_handle *handle);

/* Flushes every file in the tree. */
MUST_CHECK status mounts_flush(struct file_handle *handle);
