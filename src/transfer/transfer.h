/* Reading and writing datasets. */
#pragma once

#include "model/object.h"
#include "space/space.h"
#include "transfer/stored.h"
#include "type/convert.h"

struct transfer {
    struct object *dataset;
    struct type *memory_type;
    const struct space *file_space;   /* NULL selects the whole dataset. */
    const struct space *memory_space; /* NULL means that the elements are packed. */
    void *buffer;
    bool writing, collective, verify_checksums;
    bool followed;                  /* Set by transfer_run_many: the call has more to move. */
    const char *transform;          /* Applied to the elements in memory; may be NULL. */
    const char *external_prefix;    /* The folder of external files with relative names, or NULL. */
    uint64_t cache_bytes;           /* If it is more than usual, the room for decoded chunks. */
    struct convert_context convert; /* The caller's allocator and exception callback. */
};

/* Checks everything that can be checked beforehand, and changes nothing. */
MUST_CHECK status transfer_check(const struct transfer *transfer);

MUST_CHECK status transfer_run(const struct transfer *transfer);

/* Transfers in one file and one direction that have passed transfer_check. Ranks may differ in how
 * many they bring. */
MUST_CHECK status transfer_run_many(struct transfer transfers[], size_t count);

/* Attends a collective transfer for a rank whose arguments failed with `failure`, and returns that.
 * A write then changes nothing and fails on the other ranks too. */
MUST_CHECK status transfer_decline(struct file *file, bool writing, status failure);

MUST_CHECK status transfer_resize(struct object *dataset, const uint64_t dims[]);

/* Frees the memory that is kept between transfers. */
void transfers_stop(void);
