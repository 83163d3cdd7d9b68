/* The frame that the newer structures share: a signature, version 0, fields, and a checksum. */
#pragma once

#include "base/buffer.h"
#include "storage/medium.h"

/* Reads and checks `size` bytes, checksum included. The cursor spans them all, and stands after the
 * version. `what` names the structure in messages. */
MUST_CHECK status checked_block_read(struct cursor *out, struct medium *medium, uint64_t address,
                                     size_t size, const char signature[static 4], const char *what);

/* The same for a structure that has no version after its signature. */
MUST_CHECK status checked_block_read_unversioned(struct cursor *out, struct medium *medium,
                                                 uint64_t address, size_t size,
                                                 const char signature[static 4], const char *what);

/* Ends the image with its checksum, pads it to `size` bytes, and adds it to the batch at a fresh
 * *address. */
MUST_CHECK status checked_block_write(uint64_t *address, struct medium *medium,
                                      struct buffer *image, size_t size);
