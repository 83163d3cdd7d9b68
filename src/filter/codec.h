/* What the built-in filters have in common. Each is a pair of buffer-to-buffer functions. */
#pragma once

#include "filter/pipeline.h"

enum { FILTER_BLOSC = 32001, FILTER_LZ4 = 32004, FILTER_ZSTD = 32015 };

/* The codecs make their parts on first use. No output depends on what a part held before. */
struct filter_scratch {
    struct buffer stages[2]; /* What passes between the steps of a pipeline. */
    struct buffer shuffled;  /* One Blosc block, or szip's scan lines. */
    struct deflater *deflater;
    struct libdeflate_decompressor *inflater;
    struct ZSTD_CCtx_s *zstd_encoder;
    struct ZSTD_DCtx_s *zstd_decoder;
};

struct codec_call {
    const struct filter_step *step;
    struct filter_scratch *scratch;
    size_t planes; /* Encoding: how many byte planes a shuffle has just made of the input, or 1. */
    bool verify_checksums;
};

/* Memory that a function may fill. */
struct room {
    uint8_t *data;
    size_t size;
};

/* What a filter may learn about its dataset. Sizes are in bytes, as in the file. */
struct chunk_traits {
    size_t element_size;
    size_t item_size; /* Of an array's items; for other types, the element size. */
    uint64_t chunk_size, element_count;
    uint64_t row_length; /* The chunk's last dimension. */
    const struct type *type;
    const uint8_t *fill; /* For a number, its fill value, unless that is undefined; or NULL. */
};

struct codec {
    H5Z_filter_t id;
    const char *name; /* As stored in files. */

    /* Appends to `out`. E_FILTER means that this chunk or these client values do not suit it. */
    status (*encode)(struct buffer *out, struct bytes in, const struct codec_call *call);

    /* In place of `encode`, for a filter that only adds a trailer to the bytes from `start` on. */
    void (*add_trailer)(struct buffer *data, size_t start);

    /* *out becomes the start of `room`, or a part of `in`. The input is untrusted. */
    status (*decode)(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call);

    /* Completes the client values when a dataset is created. May be NULL. */
    status (*localise)(struct filter_step *step, const struct chunk_traits *traits);

    bool compresses;     /* Otherwise the output is the input's size, */
    size_t trailer_size; /* plus this. */
};

extern const struct codec deflate_codec, shuffle_codec, fletcher32_codec, szip_codec, nbit_codec,
    scale_offset_codec, blosc_codec, lz4_codec, zstd_codec;

static inline unsigned step_value(const struct filter_step *step, size_t index, unsigned fallback)
{
    return index < step->value_count ? step->values[index] : fallback;
}

/* Keeps the first `count` client values, adding zeros if there are fewer. */
MUST_CHECK status step_resize_values(struct filter_step *step, size_t count);

/* Room for `size` bytes after the end of a buffer, whose size the caller then raises; or NULL. */
static inline uint8_t *buffer_reserve(struct buffer *b, size_t size)
{
    return buffer_grow(b, size) ? b->data + b->size : NULL;
}

static inline uint64_t load_u64(const uint8_t *data)
{
    uint64_t word;
    memcpy(&word, data, sizeof word);
    return word;
}

static inline void store_le32(uint8_t *field, size_t value)
{
    memcpy(field, &value, sizeof(uint32_t));
}

static inline void store_be32(uint8_t *field, size_t value)
{
    store_le32(field, __builtin_bswap32((uint32_t)value));
}

#define REQUIRE_ROOM(room, needed)                                                               \
    REQUIRE((needed) <= (room).size, E_CORRUPT, "a stored chunk expands to more than %zu bytes", \
            (room).size)

/* Copies bytes that need no more decoding. */
MUST_CHECK static inline status decode_plain(struct bytes *out, struct room room, struct bytes in)
{
    REQUIRE_ROOM(room, in.size);
    if (in.size > 0)
        memcpy(room.data, in.data, in.size);
    *out = (struct bytes){room.data, in.size};
    return OK;
}
