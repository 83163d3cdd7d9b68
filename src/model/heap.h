/* Variable-length values in the file. Each rank fills collections of its own, and none that a
 * commit has made part of the file. */
#pragma once

#include "model/file.h"
#include "type/convert.h"

/* Points a conversion at the file's heap. After one that writes, call heap_flush. */
MUST_CHECK status heap_attach(struct convert_context *context, struct file *file);
MUST_CHECK status heap_flush(struct file *file);

/* Stores a value once for all ranks, so that ranks which store the same get the same identifier. */
MUST_CHECK status heap_put_shared(struct heap_id *out, struct file *file, struct bytes value);

/* Flushes, and leaves the current collection for good. */
MUST_CHECK status heap_seal(struct file *file);

void heap_free(struct heap *heap); /* NULL is allowed. */
