/* The Blosc 1 frame, read and written directly for LZ4 and BloscLZ with the byte shuffle or none.
 * That spares c-blosc's allocations for each call and uses faster codecs. */
#pragma once

#include "filter/codec.h"

struct blosc_settings {
    size_t item_size;
    unsigned level, shuffle, compressor; /* In c-blosc's numbering. */
};

bool blosc_frame_can_encode(const struct blosc_settings *settings, size_t size);

/* Writes a frame and sets *size, to zero if the frame does not fit in `room`. */
MUST_CHECK status blosc_frame_encode(size_t *size, struct room room, struct bytes in,
                                     const struct blosc_settings *settings,
                                     struct filter_scratch *scratch);

struct blosc_header {
    uint8_t version, codec_version, flags;
    size_t item_size, content_size, block_size, frame_size;
};

MUST_CHECK status blosc_header_decode(struct blosc_header *out, struct bytes frame);

bool blosc_frame_can_decode(const struct blosc_header *header);

/* Writes header->content_size bytes. */
MUST_CHECK status blosc_frame_decode(uint8_t *out, const struct blosc_header *header,
                                     const uint8_t *frame, struct filter_scratch *scratch);
