/* Filter 32015: one Zstandard frame that states its content size. Client value: the level. */
#include <zstd.h>
#include <zstd_errors.h>

#include "filter/codec.h"

static status check(size_t result, status code, const char *what)
{
    REQUIRE_MEMORY(ZSTD_getErrorCode(result) != ZSTD_error_memory_allocation);
    REQUIRE(!ZSTD_isError(result), code, "%s: %s", what, ZSTD_getErrorName(result));
    return OK;
}

static status encode(struct buffer *out, struct bytes in, const struct codec_call *call)
{
    struct filter_scratch *scratch = call->scratch;
    if (!scratch->zstd_encoder)
        scratch->zstd_encoder = ZSTD_createCCtx();
    size_t bound = ZSTD_compressBound(in.size);
    uint8_t *frame = buffer_reserve(out, bound);
    REQUIRE_MEMORY(scratch->zstd_encoder && frame);
    /* Fast levels are negative. The library clamps a level to its range. */
    int level = (int)step_value(call->step, 0, ZSTD_CLEVEL_DEFAULT);
    size_t size = ZSTD_compressCCtx(scratch->zstd_encoder, frame, bound, in.data, in.size, level);
    TRY(check(size, E_FILTER, "zstd failed"));
    out->size += size;
    return OK;
}

static status decode(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call)
{
    struct filter_scratch *scratch = call->scratch;
    if (!scratch->zstd_decoder)
        scratch->zstd_decoder = ZSTD_createDCtx();
    REQUIRE_MEMORY(scratch->zstd_decoder);
    size_t size =
        ZSTD_decompressDCtx(scratch->zstd_decoder, room.data, room.size, in.data, in.size);
    TRY(check(size, E_CORRUPT, "a chunk's zstd frame is damaged"));
    *out = (struct bytes){room.data, size};
    return OK;
}

const struct codec zstd_codec = {.id = FILTER_ZSTD,
                                 .name = "Zstandard compression: http://www.zstd.net",
                                 .encode = encode,
                                 .decode = decode,
                                 .compresses = true};
