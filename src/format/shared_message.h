/* Messages that are stored once for the whole file, in the shared message heaps. */
#pragma once

#include "format/header.h"

enum { SHARED_HEAP_ID_SIZE = 8 };

/* The bytes last as long as both `id` and what medium_read returns. */
MUST_CHECK status shared_heap_read(struct bytes *out, struct medium *medium, enum message_type type,
                                   const uint8_t id[SHARED_HEAP_ID_SIZE]);
