/* What each back end gives storage.c. Offsets and sizes here count from the start of the file. */
#pragma once

#include "storage/storage.h"

enum io_direction { IO_READ, IO_WRITE };

struct backend {
    bool collective;
    bool wide; /* Offsets may use all 64 bits. */

    /* Moves parts that lie end to end from `offset`, and end within 63 bits. Some may be empty. */
    status (*transfer)(struct storage *storage, enum io_direction direction, uint64_t offset,
                       const struct io_part *parts, size_t count);
    status (*size)(uint64_t *out, struct storage *storage);
    status (*resize)(struct storage *storage, uint64_t size);
    status (*publish)(struct storage *storage); /* NULL if writes are public at once. */
    status (*sync)(struct storage *storage);

    /* Releases what the back end holds, but not the handle. */
    status (*close)(struct storage *storage);

    /* Any of these may be NULL. */
    status (*lock)(struct storage *storage, enum lock_kind kind);
    status (*handle)(void **out, struct storage *storage, struct member_choice member);
    status (*describe)(char name[DRIVER_NAME_SIZE], struct buffer *data, struct storage *storage,
                       uint64_t end);
    status (*recognise)(struct storage *storage, const char *name, struct bytes data,
                        uint64_t *end);
    const char *record_name; /* That of the one record it knows, if it is a built-in driver's. */
};

#define FAMILY_RECORD "NCSAfami"
#define MULTI_RECORD  "NCSAmult"

/* The first member of each back end's handle. */
struct storage {
    const struct backend *backend;
    const char *path;
    uint64_t base, expected_end;
    bool writable;
    struct gate *gate;
    struct write_witness witness;
};

/* A zeroed handle of `size` bytes that one free() releases, or NULL. */
void *storage_new(size_t size, const struct backend *backend, const char *path,
                  enum storage_mode mode);

/* Records "unable to <action> file '<path>'" with the reason in errno, and returns `code`. */
status storage_system_failure(status code, const char *action, const char *path);

/* Gives a new handle if it was `opened`; otherwise closes it and keeps the first failure. */
MUST_CHECK status storage_hand_over(struct storage **out, struct storage *storage, status opened);

/* The first member of a back end that adds something to another. */
struct layer {
    struct storage storage;
    struct storage *below;
};

status layer_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                      const struct io_part *parts, size_t count);
status layer_size(uint64_t *out, struct storage *storage);
status layer_lock(struct storage *storage, enum lock_kind kind);
status layer_handle(void **out, struct storage *storage, struct member_choice member);
