/* Spares small transfers of unfiltered data a system call each.
 *
 * Writes that lie near each other wait in a few windows that all ranks of the host share, so each
 * sees the others' at once. Reads that follow each other come from a window of this rank's own, if
 * no other rank can be writing. Both are for data alone: metadata never shares its bytes. */
#pragma once

#include "model/file.h"

enum { SMALL_TRANSFER = 8192 };

/* The storage for a transfer of at most SMALL_TRANSFER bytes. It only reads and writes. NULL
 * if there is no memory. */
struct storage *small_io_storage(struct file *file);

/* Call before data is moved through the file's own storage. */
MUST_CHECK status small_io_settle(struct file *file);

/* The same, and no write waits again until the next commit: the program knows where its data lies.
 */
MUST_CHECK status small_io_stop_waiting(struct file *file);

void small_io_free(struct small_io *small); /* NULL is allowed. */
