/* The external data files message (format specification IV.A.2.h), and the local heap that has its
 * names. A dataset's bytes are the listed parts of the files, end to end. */
#pragma once

#include "base/buffer.h"
#include "base/pool.h"
#include "format/local_heap.h"
#include "storage/external.h"

/* Appends a local heap with the names, for the given address. */
void external_names_encode(struct buffer *out, struct external_files files, uint64_t address,
                           struct widths widths);
MUST_CHECK status external_files_encode(struct buffer *out, struct external_files files,
                                        uint64_t heap_address, struct widths widths);

/* The result is allocated from `pool`. The heap is read from the storage, since it may be newer
 * than the last commit. */
MUST_CHECK status external_files_decode(struct external_files *out, struct bytes body,
                                        struct medium *medium, struct pool *pool);

MUST_CHECK status external_names_open(struct local_heap *out, struct bytes body,
                                      struct medium *medium);
