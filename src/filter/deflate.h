/* The parts of the deflate encoder. A chunk becomes one zlib stream, but each stretch of it is
 * written by the quickest method that keeps the whole about as small as zlib would make it. */
#pragma once

#include "filter/codec.h"

/* Quickest first. */
enum deflate_method {
    METHOD_STORED,
    METHOD_HUFFMAN, /* Literals only. */
    METHOD_ISAL_QUICK,
    METHOD_ISAL_THOROUGH,
    METHOD_LIBDEFLATE,
    METHOD_ZLIB,
    METHOD_COUNT
};

/* The state of every method, for one level. */
struct deflater;

/* Makes *deflater, which may be NULL, fit for a level from 0 to 9. */
MUST_CHECK status deflater_prepare(struct deflater **deflater, unsigned level);
void deflater_free(struct deflater *deflater); /* NULL is allowed. */

/* The room that deflate_blocks needs: below 64 KiB, at most DEFLATE_SMALL_OVERHEAD more. */
enum { DEFLATE_SMALL_OVERHEAD = 32 };
size_t deflate_blocks_bound(size_t size);

/* Writes deflate blocks that refer to nothing before `in` and end on a byte boundary, and sets
 * *size. They end the stream if `last`. What the method fails to shrink is stored. */
MUST_CHECK status deflate_blocks(size_t *size, uint8_t *out, struct bytes in, bool last,
                                 enum deflate_method method, struct deflater *deflater);

/* Only METHOD_STORED, and METHOD_LIBDEFLATE when `last`, take more than this. */
enum { DEFLATE_MAX_STRETCH = 1 << 30, DEFLATE_MAX_STRETCHES = 64 };

struct deflate_plan {
    size_t count;
    struct deflate_stretch {
        size_t size;
        enum deflate_method method;
    } stretches[DEFLATE_MAX_STRETCHES];
};

/* Divides `in`, which holds `planes` byte planes, into at least one stretch. */
MUST_CHECK status deflate_plan(struct deflate_plan *out, struct bytes in, size_t planes,
                               unsigned level, struct deflater *deflater);
