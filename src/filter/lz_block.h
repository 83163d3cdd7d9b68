/* Bare LZ4 and BloscLZ blocks, as the LZ4 and Blosc filters frame them. An encoder returns the size
 * of its output, or zero if that does not fit in `room`; both sizes are below 2 GiB. A decoder says
 * whether its untrusted input filled `room` exactly. */
#pragma once

#include "filter/codec.h"

size_t lz4_block_encode(struct room room, struct bytes in, int acceleration);
bool lz4_block_decode(struct room room, struct bytes in);

size_t blosclz_block_encode(struct room room, struct bytes in, bool thorough);
bool blosclz_block_decode(struct room room, struct bytes in);

/* The same with only the matches of long_matches.h. */
size_t lz4_block_encode_long(struct room room, struct bytes in);
size_t blosclz_block_encode_long(struct room room, struct bytes in);
