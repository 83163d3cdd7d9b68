/* Bare LZ4 and BloscLZ blocks, as the LZ4 and Blosc filters frame them. An encoder returns the size
 * of its output, or zero if that does not fit in `room`; both sizes are below 2 GiB. A decoder says
 * whether its untrusted input filled `room` exactly. */
#pragma once

#include "filter/codec.h"

size_t lz4_block_encode(struct room room, struct bytes in, int acceleration);
bool lz4_block_decode(struct room room, struct bytes in);

/* The input is a block from lz4_block_encode, followed by BLOSCLZ_SLACK readable bytes. */
enum { BLOSCLZ_SLACK = 32 };
size_t blosclz_block_from_lz4(struct room room, struct bytes lz4);
bool blosclz_block_decode(struct room room, struct bytes in);
