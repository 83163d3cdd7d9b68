/* The back end for a dataset whose bytes are parts of other files. */
#pragma once

#include "storage/storage.h"

#define EXTERNAL_UNLIMITED UINT64_MAX

struct external_part {
    const char *name;
    uint64_t offset, size;
};

struct external_files {
    const struct external_part *items;
    size_t count;
};

/* EXTERNAL_UNLIMITED if there is no bound. */
uint64_t external_capacity(struct external_files files);

/* It only reads and writes, and borrows the list. Relative names are under `prefix`, which may be
 * NULL. With `writing`, a missing file is created when it is first needed. */
MUST_CHECK status storage_open_external(struct storage **out, struct external_files files,
                                        const char *prefix, bool writing);
