/* Filter 32004. A header gives the total size (8 bytes) and the block size (4); each block follows
 * with its stored size (4), all big-endian. A block stored at its full size is not compressed.
 * Client value: the block size. */
#include <limits.h>
#include <lz4.h>

#include "base/checked.h"
#include "filter/long_matches.h"
#include "filter/lz_block.h"

enum { HEADER_SIZE = 12, PREFIX_SIZE = 4, DEFAULT_BLOCK_SIZE = 1 << 30 };

/* Of the LZ4 block format. */
enum { MIN_MATCH = 4, TOKEN_MAX = 15, MORE = 255 };

size_t lz4_block_encode(struct room room, struct bytes in, int acceleration)
{
    int size = LZ4_compress_fast((const char *)in.data, (char *)room.data, (int)in.size,
                                 (int)room.size, acceleration);
    return size > 0 ? (size_t)size : 0;
}

/* What a token's four bits cannot hold of a count. The common cases take no branch. */
static inline uint8_t *put_rest(uint8_t *out, size_t count)
{
    for (; count >= TOKEN_MAX + MORE; count -= MORE)
        *out++ = MORE;
    *out = (uint8_t)(count - TOKEN_MAX);
    return out + (count >= TOKEN_MAX);
}

static inline bool has_room(const uint8_t *out, struct room room, size_t literals, size_t length)
{
    size_t most = literals + (literals + length) / 128 + LONG_MATCH_SLACK + 8;
    return most <= room.size - (size_t)(out - room.data);
}

size_t lz4_block_encode_long(struct room room, struct bytes in)
{
    struct long_matcher matcher = {.in = in};
    struct long_match matches[LONG_MATCH_BATCH];
    uint8_t *out = room.data;
    const uint8_t *next = in.data;
    for (size_t count; (count = long_matches_next(matches, &matcher)) > 0;) {
        for (const struct long_match *match = matches; match < matches + count; match++) {
            size_t literals = match->literals, code = match->length - MIN_MATCH;
            if (!has_room(out, room, literals, code))
                return 0;
            *out = (uint8_t)(min_u64(literals, TOKEN_MAX) << 4 | min_u64(code, TOKEN_MAX));
            out = put_rest(out + 1, literals);
            memcpy(out, next, LONG_MATCH_SLACK);
            if (literals > LONG_MATCH_SLACK)
                memcpy(out, next, literals);
            out = put_rest(mempcpy(out + literals, &match->distance, 2), code);
            next += literals + match->length;
        }
    }
    size_t literals = in.size - matcher.done;
    if (!has_room(out, room, literals, 0))
        return 0;
    *out = (uint8_t)(min_u64(literals, TOKEN_MAX) << 4);
    return (size_t)((uint8_t *)mempcpy(put_rest(out + 1, literals), next, literals) - room.data);
}

bool lz4_block_decode(struct room room, struct bytes in)
{
    return room.size <= INT_MAX && in.size <= INT_MAX &&
           LZ4_decompress_safe((const char *)in.data, (char *)room.data, (int)in.size,
                               (int)room.size) == (int)room.size;
}

static size_t encode_block(uint8_t *out, const uint8_t *in, size_t size)
{
    size_t packed = lz4_block_encode((struct room){out, size - 1}, (struct bytes){in, size}, 1);
    if (packed == 0)
        memcpy(out, in, size);
    return packed > 0 ? packed : size;
}

static status encode(struct buffer *out, struct bytes in, const struct codec_call *call)
{
    size_t block_size = step_value(call->step, 0, 0);
    if (block_size == 0 || block_size > LZ4_MAX_INPUT_SIZE)
        block_size = DEFAULT_BLOCK_SIZE;
    size_t blocks = divide_up(in.size, block_size);
    uint8_t *next = buffer_reserve(out, HEADER_SIZE + blocks * PREFIX_SIZE + in.size);
    REQUIRE_MEMORY(next);
    store_be32(next, in.size >> 32);
    store_be32(next + 4, in.size);
    store_be32(next + 8, min_u64(block_size, in.size));
    next += HEADER_SIZE;
    for (size_t done = 0; done < in.size; done += block_size) {
        size_t size =
            encode_block(next + PREFIX_SIZE, in.data + done, min_u64(block_size, in.size - done));
        store_be32(next, size);
        next += PREFIX_SIZE + size;
    }
    out->size = (size_t)(next - out->data);
    return OK;
}

static status decode(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call)
{
    (void)call;
    struct cursor c = cursor_over(in.data, in.size);
    size_t total = __builtin_bswap64(cursor_u64(&c));
    size_t block_size = __builtin_bswap32(cursor_u32(&c));
    REQUIRE(!c.overrun && (block_size > 0 || total == 0), E_CORRUPT,
            "a chunk's LZ4 header is damaged");
    REQUIRE_ROOM(room, total);
    for (size_t done = 0; done < total; done += block_size) {
        struct room block = {room.data + done, min_u64(block_size, total - done)};
        size_t size = __builtin_bswap32(cursor_u32(&c));
        struct bytes stored = {cursor_take(&c, size), size};
        REQUIRE(stored.data, E_CORRUPT, "a chunk's LZ4 blocks are truncated");
        if (size == block.size)
            memcpy(block.data, stored.data, size);
        else
            REQUIRE(lz4_block_decode(block, stored), E_CORRUPT, "a chunk's LZ4 block is damaged");
    }
    *out = (struct bytes){room.data, total};
    return OK;
}

const struct codec lz4_codec = {
    .id = FILTER_LZ4,
    .name = "HDF5 lz4 filter; see http://www.hdfgroup.org/services/contributions.html",
    .encode = encode,
    .decode = decode,
    .compresses = true};
