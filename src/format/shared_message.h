/* Messages that are stored once for the whole file, in the shared message heaps. */
#pragma once

#include "base/pool.h"
#include "format/header.h"

enum { SHARED_HEAP_ID_SIZE = 8 };

/* The bytes last as long as both `id` and what medium_read returns. */
MUST_CHECK status shared_heap_read(struct bytes *out, struct medium *medium, enum message_type type,
                                   const uint8_t id[SHARED_HEAP_ID_SIZE]);

/* The message's ID in a shared message heap, or NULL if its body is not in one. */
MUST_CHECK status message_heap_id(const uint8_t **out, const struct message *message,
                                  struct widths widths);

/* The body of a message that stands for the one with this ID, allocated from `pool`. */
MUST_CHECK status message_encode_heap_id(struct bytes *out, const uint8_t id[SHARED_HEAP_ID_SIZE],
                                         struct pool *pool);
