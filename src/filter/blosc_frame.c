/* After the 16-byte header comes the offset of each block. A block is shuffled on its own and then
 * stored as one stream, or as one for each byte plane. A stream is its stored size (4 bytes) and
 * its bytes, which are not compressed if that is their full size. */
#include "filter/blosc_frame.h"

#include <blosc.h>

#include "base/checked.h"
#include "filter/lz_block.h"
#include "filter/shuffle.h"

enum {
    HEADER_SIZE = BLOSC_MIN_HEADER_LENGTH,
    FIELD_SIZE = 4,
    FLAG_UNSPLIT = 0x10,
    FORMAT_SHIFT = 5,
    CODEC_VERSION = 1,
    /* c-blosc reads a block outside these limits as one stream, whatever the flag says. */
    MAX_STREAMS = 16,
    MIN_STREAM_SIZE = 128,
    LONG_STREAM = 8192,
};

static unsigned codec_format(const struct blosc_header *header)
{
    return header->flags >> FORMAT_SHIFT;
}

static bool is_shuffled(const struct blosc_header *header)
{
    return header->flags & BLOSC_DOSHUFFLE && header->item_size > 1;
}

static size_t stream_count(const struct blosc_header *header, size_t block_size)
{
    bool split = !(header->flags & FLAG_UNSPLIT) && block_size == header->block_size &&
                 header->item_size <= MAX_STREAMS &&
                 block_size / header->item_size >= MIN_STREAM_SIZE;
    return split ? header->item_size : 1;
}

bool blosc_frame_can_encode(const struct blosc_settings *settings, size_t size)
{
    return (settings->compressor == BLOSC_BLOSCLZ || settings->compressor == BLOSC_LZ4) &&
           settings->shuffle != BLOSC_BITSHUFFLE && settings->level > 0 &&
           size >= max_u64(MIN_STREAM_SIZE, settings->item_size);
}

struct encoder {
    struct blosc_header header;
    unsigned level;
    struct room left;
    size_t noise; /* The bytes of this block's planes so far that would not compress. */
    struct filter_scratch *scratch;
};

static struct blosc_header plan_header(const struct blosc_settings *settings, size_t size)
{
    /* About the sizes that c-blosc picks, so that each level compresses as it does there. */
    static const size_t stream_kib[] = {0, 16, 32, 64, 128, 128, 256, 256, 256, 256};
    size_t wanted = max_u64(stream_kib[settings->level] * settings->item_size, 64) * KIB;
    size_t block_size = min_u64(min_u64(wanted, MIB), size);
    unsigned format = settings->compressor == BLOSC_LZ4 ? BLOSC_LZ4_FORMAT : BLOSC_BLOSCLZ_FORMAT;
    struct blosc_header header = {
        .version = BLOSC_VERSION_FORMAT,
        .codec_version = CODEC_VERSION,
        .flags = (uint8_t)(format << FORMAT_SHIFT | (settings->shuffle ? BLOSC_DOSHUFFLE : 0U)),
        .item_size = settings->item_size,
        .content_size = size,
        .block_size = block_size - block_size % settings->item_size};
    if (stream_count(&header, header.block_size) != header.item_size)
        header.flags |= FLAG_UNSPLIT;
    return header;
}

static void put_header(uint8_t *frame, const struct blosc_header *header)
{
    frame[0] = header->version;
    frame[1] = header->codec_version;
    frame[2] = header->flags;
    frame[3] = (uint8_t)header->item_size;
    store_le32(frame + 4, header->content_size);
    store_le32(frame + 8, header->block_size);
    store_le32(frame + 12, header->frame_size);
}

static size_t compress_stream(const struct encoder *e, struct room room, struct bytes in)
{
    bool lz4 = codec_format(&e->header) == BLOSC_LZ4_FORMAT;
    /* Beside so much noise, what short matches might save of a small stream does not count. */
    struct room small = {room.data, min_u64(min_u64(room.size, in.size / 4), e->noise / 10)};
    size_t size = 0;
    if (e->noise > 0 && in.size >= LONG_STREAM)
        size = (lz4 ? lz4_block_encode_long : blosclz_block_encode_long)(small, in);
    if (size > 0)
        return size;
    if (lz4)
        return lz4_block_encode(room, in, 10 - (int)e->level);
    /* Byte planes have mostly long matches; text and the like need the short ones too. */
    return blosclz_block_encode(room, in, e->level > 5 || !is_shuffled(&e->header));
}

static bool put_stream(struct encoder *e, struct bytes in)
{
    if (e->left.size <= FIELD_SIZE)
        return false;
    struct room body = {e->left.data + FIELD_SIZE, e->left.size - FIELD_SIZE};
    size_t size = compress_stream(e, (struct room){body.data, min_u64(body.size, in.size - 1)}, in);
    if (size == 0) {
        if (in.size > body.size)
            return false;
        size = in.size;
        e->noise += size;
        memcpy(body.data, in.data, size);
    }
    store_le32(e->left.data, size);
    e->left = (struct room){body.data + size, body.size - size};
    return true;
}

static bool put_block(struct encoder *e, const uint8_t *block, size_t size)
{
    if (is_shuffled(&e->header)) {
        shuffle_bytes(e->scratch->shuffled.data, block, size, e->header.item_size);
        block = e->scratch->shuffled.data;
    }
    size_t stream_size = size / stream_count(&e->header, size);
    e->noise = 0;
    for (size_t done = 0; done < size; done += stream_size)
        if (!put_stream(e, (struct bytes){block + done, stream_size}))
            return false;
    return true;
}

status blosc_frame_encode(size_t *size, struct room room, struct bytes in,
                          const struct blosc_settings *settings, struct filter_scratch *scratch)
{
    struct encoder e = {
        .header = plan_header(settings, in.size), .level = settings->level, .scratch = scratch};
    size_t block_size = e.header.block_size, blocks = divide_up(in.size, block_size);
    size_t body_start = HEADER_SIZE + blocks * FIELD_SIZE;
    *size = 0;
    if (body_start > room.size)
        return OK;
    TRY(buffer_reset(&scratch->shuffled, block_size));
    e.left = (struct room){room.data + body_start, room.size - body_start};
    for (size_t i = 0; i < blocks; i++) {
        store_le32(room.data + HEADER_SIZE + i * FIELD_SIZE, room.size - e.left.size);
        size_t start = i * block_size;
        if (!put_block(&e, in.data + start, min_u64(block_size, in.size - start)))
            return OK;
    }
    *size = e.header.frame_size = room.size - e.left.size;
    put_header(room.data, &e.header);
    return OK;
}

status blosc_header_decode(struct blosc_header *out, struct bytes frame)
{
    struct cursor c = cursor_over(frame.data, frame.size);
    struct blosc_header h;
    h.version = cursor_u8(&c);
    h.codec_version = cursor_u8(&c);
    h.flags = cursor_u8(&c);
    h.item_size = cursor_u8(&c);
    h.content_size = cursor_u32(&c);
    h.block_size = cursor_u32(&c);
    h.frame_size = cursor_u32(&c);
    REQUIRE(!c.overrun && h.frame_size <= frame.size, E_CORRUPT,
            "a chunk's Blosc frame is truncated");
    bool blocks_are_sound = h.block_size > 0 && h.block_size <= BLOSC_MAX_BLOCKSIZE;
    REQUIRE(h.frame_size >= HEADER_SIZE && h.item_size > 0 && blocks_are_sound &&
                h.frame_size <= INT_MAX && h.content_size <= BLOSC_MAX_BUFFERSIZE,
            E_CORRUPT, "a chunk's Blosc header is damaged");
    *out = h;
    return OK;
}

bool blosc_frame_can_decode(const struct blosc_header *header)
{
    unsigned known_flags = BLOSC_DOSHUFFLE | FLAG_UNSPLIT | BLOSC_LZ4_FORMAT << FORMAT_SHIFT;
    return header->version == BLOSC_VERSION_FORMAT && header->codec_version == CODEC_VERSION &&
           (header->flags & ~known_flags) == 0;
}

/* Returns the stream's bytes: in the frame if they are not compressed, and otherwise in `room`.
 * NULL means damage. */
static const uint8_t *take_stream(struct room room, struct cursor *c,
                                  const struct blosc_header *header)
{
    size_t size = cursor_u32(c);
    struct bytes stored = {cursor_take(c, size), size};
    if (!stored.data || size == room.size)
        return stored.data;
    bool sound = codec_format(header) == BLOSC_LZ4_FORMAT ? lz4_block_decode(room, stored)
                                                          : blosclz_block_decode(room, stored);
    return sound ? room.data : NULL;
}

static bool take_block(struct room block, struct cursor c, const struct blosc_header *header,
                       uint8_t *shuffled)
{
    size_t count = stream_count(header, block.size), stream_size = block.size / count;
    const uint8_t *streams[MAX_STREAMS] = {0};
    if (block.size % count != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        uint8_t *room = (is_shuffled(header) ? shuffled : block.data) + i * stream_size;
        streams[i] = take_stream((struct room){room, stream_size}, &c, header);
        if (!streams[i])
            return false;
        if (!is_shuffled(header) && streams[i] != room)
            memcpy(room, streams[i], stream_size);
    }
    if (count > 1 && is_shuffled(header))
        unshuffle_planes(block.data, streams, stream_size, count);
    else if (is_shuffled(header))
        unshuffle_bytes(block.data, streams[0], block.size, header->item_size);
    return true;
}

status blosc_frame_decode(uint8_t *out, const struct blosc_header *header, const uint8_t *frame,
                          struct filter_scratch *scratch)
{
    TRY(buffer_reset(&scratch->shuffled, min_u64(header->block_size, header->content_size)));
    struct cursor offsets = cursor_over(frame + HEADER_SIZE, header->frame_size - HEADER_SIZE);
    for (size_t done = 0; done < header->content_size; done += header->block_size) {
        struct room block = {out + done, min_u64(header->block_size, header->content_size - done)};
        struct cursor streams = cursor_over(frame, header->frame_size);
        cursor_take(&streams, cursor_u32(&offsets));
        REQUIRE(!offsets.overrun && take_block(block, streams, header, scratch->shuffled.data),
                E_CORRUPT, "a chunk's Blosc block is damaged");
    }
    return OK;
}
