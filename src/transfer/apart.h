/* Conversions that are made apart from the moving of data, on a packed copy of the selection. The
 * heap, the caller's functions and members that must keep their values are not for worker threads
 * or other ranks. */
#pragma once

#include "transfer/pieces.h"
#include "transfer/transfer.h"

/* `conversion` may be NULL. */
bool converts_apart(const struct transfer *transfer, const struct conversion *conversion);

/* Converts `count` elements between the caller's selection and packed stored ones, whichever way
 * the transfer goes. */
MUST_CHECK status convert_apart(uint8_t *packed, const struct transfer *transfer,
                                const struct conversion *conversion, struct selection memory,
                                uint64_t count);

/* Whether such a read needs no copy: the stored elements can wait in the caller's buffer. */
bool converts_in_buffer(const struct transfer *transfer, const struct conversion *conversion);
MUST_CHECK status convert_in_buffer(const struct transfer *transfer,
                                    const struct conversion *conversion, uint64_t count);
