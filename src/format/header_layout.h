/* What the reader and the writer of object headers share (format specification IV.A.1). */
#pragma once

#include "base/checked.h"
#include "format/field.h"
#include "format/header.h"

enum { HEADER_V1_PREFIX = 16, HEADER_V1_ALIGNMENT = 8 };

enum header_flag {
    HEADER_SIZE_WIDTH = 0x03,
    HEADER_TRACKS_ORDER = 0x04,
    HEADER_INDEXES_ORDER = 0x08,
    HEADER_HAS_LIMITS = 0x10,
    HEADER_HAS_TIMES = 0x20,
    HEADER_KNOWN_FLAGS = 0x3f,
};

/* The bytes that stand before each message's body. */
static inline size_t header_frame_size(const struct header *header)
{
    if (header->version == 1)
        return 8;
    return header->options.track_attribute_order ? 6 : 4;
}

static inline uint32_t message_table_bit(const struct message *message)
{
    return (message->flags & MESSAGE_IN_TABLE) && message->type < 32 ? 1U << message->type : 0;
}

static inline bool message_is_known(const struct message *message)
{
    return message->type <= MESSAGE_CACHE_IMAGE && message->type != MESSAGE_BOGUS;
}
