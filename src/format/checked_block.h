/* The frame that the newer structures share: a signature, version 0, fields, and a checksum. */
#pragma once

#include "storage/medium.h"

/* Reads and checks `size` bytes, checksum included. The cursor spans them all, and stands after the
 * version. `what` names the structure in messages. */
MUST_CHECK status checked_block_read(struct cursor *out, struct medium *medium, uint64_t address,
                                     size_t size, const char signature[static 4], const char *what);

/* The fewest bytes that hold a value. */
static inline unsigned width_of(uint64_t value)
{
    return (unsigned)(63 - __builtin_clzll(value | 1)) / 8 + 1;
}
