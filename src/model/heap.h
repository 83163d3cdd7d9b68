/* Variable-length values in the file. Each rank fills collections of its own. */
#pragma once

#include "format/global_heap.h"
#include "model/file.h"
#include "type/convert.h"

/* Points a conversion at the file's heap. After one that writes, call heap_flush. */
MUST_CHECK status heap_attach(struct convert_context *context, struct file *file);
MUST_CHECK status heap_flush(struct file *file);

/* Stores a value once for all ranks, so that ranks which store the same get the same identifier. */
MUST_CHECK status heap_put_shared(struct heap_id *out, struct file *file, struct bytes value);

/* Flushes before a commit. Unless `may_resume`, leaves the current collection for good. */
MUST_CHECK status heap_seal(struct file *file, bool may_resume);

/* A collection's objects, which last until the heap is next used, and its size. */
MUST_CHECK status heap_survey(const collection_objects **objects, uint64_t *size, struct file *file,
                              uint64_t address);

void heap_free(struct heap *heap); /* NULL is allowed. */
