/* The format's checksum and name hash: Bob Jenkins's lookup3, with an initial value of zero. */
#pragma once

#include "base/buffer.h"

uint32_t checksum_of(const void *bytes, size_t size);
bool checksum_matches(uint32_t stored, const void *bytes, size_t size);

/* Reads a checksum and says whether it covers every byte of the cursor before it. */
bool cursor_checksum(struct cursor *c);

/* Appends the checksum of the buffer's bytes from `start` on. */
void buffer_put_checksum(struct buffer *b, size_t start);

/* For medium_read_verified: whether a block's last four bytes are the checksum of the rest. */
bool checksum_ends_block(struct bytes block, const void *unused);
