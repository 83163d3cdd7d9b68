/* Dense storage for links or attributes: their messages in a fractal heap, a version 2 B-tree that
 * indexes them by the hash of their names, and perhaps another by creation order. */
#pragma once

#include "format/btree2.h"
#include "format/fractal_heap.h"
#include "format/header.h"

/* A link or attribute, undecoded. */
struct named_message {
    struct bytes name; /* With no terminator. */
    struct bytes body; /* Its data is NULL when the message is absent, or is to be removed. */
    uint64_t order;
    const uint8_t *shared_id; /* If it is stored in a shared message heap, where it then stays. */
};

/* Where a field lies in an index's records. One that is absent has no size. */
struct record_field {
    uint8_t position, size;
};

struct index_layout {
    enum btree2_type type;
    uint8_t size;
    struct record_field id, hash, flags, order;
};

/* How links and attributes differ in their storage. */
struct message_family {
    const char *noun;
    uint16_t type, info_type; /* As in struct message. */
    uint8_t info_flags;
    size_t order_size; /* In the info message. */
    unsigned heap_start_bits;
    struct index_layout by_name, by_order;

    /* Sets the name from the body, and the order too if the body has it. */
    status (*identify)(struct named_message *message, struct widths widths);
};

struct dense_addresses {
    uint64_t heap, by_name, by_order; /* Each may be ADDR_UNDEF. */
};

struct dense_storage {
    const struct message_family *family;
    struct dense_addresses addresses;
    struct fractal_heap heap;
    struct btree2 by_name;
};

/* It may be closed even after a failure. The messages that it gives last until then, and no longer
 * than what medium_read returns. */
MUST_CHECK status dense_open(struct dense_storage *out, struct medium *medium,
                             const struct message_family *family, struct dense_addresses addresses);
void dense_close(struct dense_storage *dense);

MUST_CHECK status dense_find(struct named_message *out, struct dense_storage *dense,
                             struct bytes name);

/* The next message of a walk over dense->by_name. */
MUST_CHECK status dense_next(struct named_message *out, struct dense_storage *dense,
                             struct btree2_walk *walk);

/* Checks the heap, the order of both indexes, and that they list the same messages. */
MUST_CHECK status dense_verify(struct dense_storage *dense);

enum dense_outcome {
    DENSE_UPDATED,
    /* With these two nothing has been done, and the caller moves the messages. */
    DENSE_NEEDS_REBUILDING,
    DENSE_TOO_FEW,
};

/* Applies changes with distinct names, and sets dense->addresses for the next commit. It declines
 * if removals leave fewer than `least` messages, all small enough for an object header. */
MUST_CHECK status dense_update(enum dense_outcome *outcome, struct dense_storage *dense,
                               const struct named_message *changes, size_t count, uint64_t least);

MUST_CHECK status dense_create(struct dense_addresses *out, struct medium *medium,
                               const struct message_family *family, bool index_order,
                               const struct named_message *messages, size_t count);

MUST_CHECK status dense_destroy(const struct dense_storage *dense);
