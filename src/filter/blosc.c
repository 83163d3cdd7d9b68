/* Filter 32001: one Blosc 1 frame. c-blosc handles what blosc_frame.c does not. */
#include <blosc.h>

#include "filter/blosc_frame.h"

/* The client values. The first four are set when the dataset is created. */
enum { REVISION, FORMAT_VERSION, ITEM_SIZE, CHUNK_SIZE, LEVEL, SHUFFLE, COMPRESSOR };

enum { FILTER_REVISION = 2, DEFAULT_LEVEL = 5, MAX_LEVEL = 9 };

static size_t usable_item_size(size_t size)
{
    return size > 0 && size <= BLOSC_MAX_TYPESIZE ? size : 1;
}

static status read_settings(struct blosc_settings *out, const struct filter_step *step)
{
    *out = (struct blosc_settings){.item_size = usable_item_size(step_value(step, ITEM_SIZE, 1)),
                                   .level = step_value(step, LEVEL, DEFAULT_LEVEL),
                                   .shuffle = step_value(step, SHUFFLE, BLOSC_SHUFFLE),
                                   .compressor = step_value(step, COMPRESSOR, BLOSC_BLOSCLZ)};
    REQUIRE(out->level <= MAX_LEVEL, E_FILTER, "Blosc has no level %u", out->level);
    REQUIRE(out->shuffle <= BLOSC_BITSHUFFLE, E_FILTER, "Blosc has no shuffle %u", out->shuffle);
    return OK;
}

/* *size is zero if the frame does not fit. */
static status encode_with_library(size_t *size, struct room room, struct bytes in,
                                  const struct blosc_settings *settings)
{
    const char *compressor = NULL;
    REQUIRE(settings->compressor <= BLOSC_ZSTD &&
                blosc_compcode_to_compname((int)settings->compressor, &compressor) >= 0,
            E_FILTER, "Blosc has no compressor %u", settings->compressor);
    int result =
        blosc_compress_ctx((int)settings->level, (int)settings->shuffle, settings->item_size,
                           in.size, in.data, room.data, room.size, compressor, 0, 1);
    REQUIRE(result >= 0, E_FILTER, "Blosc failed with error %d", result);
    *size = (size_t)result;
    return OK;
}

static status encode(struct buffer *out, struct bytes in, const struct codec_call *call)
{
    struct blosc_settings settings;
    TRY(read_settings(&settings, call->step));
    REQUIRE(in.size <= BLOSC_MAX_BUFFERSIZE, E_FILTER, "Blosc takes chunks of less than 2 GiB");
    struct room room = {buffer_reserve(out, in.size + BLOSC_MAX_OVERHEAD),
                        in.size + BLOSC_MAX_OVERHEAD};
    REQUIRE_MEMORY(room.data);
    size_t size = 0;
    if (blosc_frame_can_encode(&settings, in.size))
        TRY(blosc_frame_encode(&size, room, in, &settings, call->scratch));
    else
        TRY(encode_with_library(&size, room, in, &settings));
    /* A chunk that does not shrink is framed as it is, at level zero. Were the filter skipped
     * instead, HDF5 2.2.0 could corrupt the chunk when it later rewrote it. */
    if (size == 0) {
        settings.level = 0;
        TRY(encode_with_library(&size, room, in, &settings));
        REQUIRE(size > 0, E_FILTER, "Blosc failed to frame a chunk");
    }
    out->size += size;
    return OK;
}

static status decode(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call)
{
    struct blosc_header header;
    TRY(blosc_header_decode(&header, in));
    REQUIRE_ROOM(room, header.content_size);
    *out = (struct bytes){room.data, header.content_size};
    if (blosc_frame_can_decode(&header))
        return blosc_frame_decode(room.data, &header, in.data, call->scratch);
    size_t size;
    REQUIRE(blosc_cbuffer_validate(in.data, header.frame_size, &size) == 0 &&
                blosc_decompress_ctx(in.data, room.data, out->size, 1) == (int)out->size,
            E_CORRUPT,
            "a chunk's Blosc frame is damaged, or needs a compressor that c-blosc lacks");
    return OK;
}

static status localise(struct filter_step *step, const struct chunk_traits *traits)
{
    if (step->value_count <= CHUNK_SIZE)
        TRY(step_resize_values(step, CHUNK_SIZE + 1));
    step->values[REVISION] = FILTER_REVISION;
    step->values[FORMAT_VERSION] = BLOSC_VERSION_FORMAT;
    step->values[ITEM_SIZE] = (unsigned)usable_item_size(traits->item_size);
    step->values[CHUNK_SIZE] = (unsigned)traits->chunk_size;
    return OK;
}

const struct codec blosc_codec = {.id = FILTER_BLOSC,
                                  .name = "blosc",
                                  .encode = encode,
                                  .decode = decode,
                                  .localise = localise,
                                  .compresses = true};
