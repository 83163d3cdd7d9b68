/* Filter 1: a zlib stream (RFC 1950). Client value: the level. */
#include "filter/deflate.h"

#include <libdeflate.h>

enum { MAX_LEVEL = 9, HEADER_SIZE = 2, TRAILER_SIZE = 4 };

/* A 32 KiB window, a hint of the level, and check bits. */
static void put_header(uint8_t *header, unsigned level)
{
    static const uint8_t flags[MAX_LEVEL + 1] = {0x01, 0x01, 0x5e, 0x5e, 0x5e,
                                                 0x5e, 0x9c, 0xda, 0xda, 0xda};
    header[0] = 0x78;
    header[1] = flags[level];
}

static status encode(struct buffer *out, struct bytes in, const struct codec_call *call)
{
    REQUIRE(call->step->value_count == 1 && call->step->values[0] <= MAX_LEVEL, E_FILTER,
            "the deflate filter needs one client value, a level from 0 to %d", MAX_LEVEL);
    unsigned level = call->step->values[0];
    TRY(deflater_prepare(&call->scratch->deflater, level));
    struct deflater *deflater = call->scratch->deflater;
    struct deflate_plan plan;
    TRY(deflate_plan(&plan, in, call->planes, level, deflater));

    size_t bound = HEADER_SIZE + TRAILER_SIZE;
    for (size_t i = 0; i < plan.count; i++)
        bound += deflate_blocks_bound(plan.stretches[i].size);
    uint8_t *stream = buffer_reserve(out, bound);
    REQUIRE_MEMORY(stream);
    put_header(stream, level);
    size_t written = HEADER_SIZE, read = 0;
    for (size_t i = 0; i < plan.count; i++) {
        struct bytes stretch = {in.data + read, plan.stretches[i].size};
        size_t size;
        TRY(deflate_blocks(&size, stream + written, stretch, i + 1 == plan.count,
                           plan.stretches[i].method, deflater));
        written += size;
        read += stretch.size;
    }
    store_be32(stream + written, libdeflate_adler32(1, in.data, in.size));
    out->size += written + TRAILER_SIZE;
    return OK;
}

static status decode(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call)
{
    struct filter_scratch *scratch = call->scratch;
    if (!scratch->inflater)
        scratch->inflater = libdeflate_alloc_decompressor();
    REQUIRE_MEMORY(scratch->inflater);
    size_t size = 0;
    enum libdeflate_result result = libdeflate_zlib_decompress(scratch->inflater, in.data, in.size,
                                                               room.data, room.size, &size);
    REQUIRE_ROOM(room, result == LIBDEFLATE_INSUFFICIENT_SPACE ? SIZE_MAX : size);
    REQUIRE(result == LIBDEFLATE_SUCCESS, E_CORRUPT, "a chunk's deflate stream is damaged");
    *out = (struct bytes){room.data, size};
    return OK;
}

const struct codec deflate_codec = {.id = H5Z_FILTER_DEFLATE,
                                    .name = "deflate",
                                    .encode = encode,
                                    .decode = decode,
                                    .compresses = true};
