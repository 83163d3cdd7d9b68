/* Filter 4: the chunk's size in four bytes, then a CCSDS 121 stream as the szip library writes it.
 * Pixels of 32 or 64 bits are split into byte planes, and each scan line is padded to whole blocks.
 */
#include <szlib.h>

#include "base/checked.h"
#include "filter/bit_stream.h"
#include "filter/shuffle.h"
#include "type/definition.h"

enum { HEADER_SIZE = 4, MAX_BLOCKS_PER_LINE = SZ_MAX_BLOCKS_PER_SCANLINE };

static bool is_planar(unsigned bits)
{
    return bits == 32 || bits == 64;
}

static size_t pixel_size(unsigned bits)
{
    return bits > 32 ? 8 : bits > 16 ? 4 : bits > 8 ? 2 : 1;
}

static status read_settings(SZ_com_t *out, const struct filter_step *step, status code)
{
    unsigned block = step_value(step, H5Z_SZIP_PARM_PPB, 0);
    unsigned bits = step_value(step, H5Z_SZIP_PARM_BPP, 0);
    unsigned line = step_value(step, H5Z_SZIP_PARM_PPS, 0);
    REQUIRE(block > 0 && block % 2 == 0 && block <= SZ_MAX_PIXELS_PER_BLOCK && line >= block &&
                line <= block * MAX_BLOCKS_PER_LINE && bits > 0 && (bits <= 32 || bits == 64),
            code, "szip cannot code %u-bit pixels in blocks of %u and lines of %u", bits, block,
            line);
    *out = (SZ_com_t){(int)(step->values[H5Z_SZIP_PARM_MASK] & UINT8_MAX), (int)bits, (int)block,
                      (int)line};
    return OK;
}

/* The library would silently drop a partial pixel, and any bit above a pixel's width. */
static bool codes_without_loss(struct bytes in, const SZ_com_t *settings)
{
    unsigned bits = (unsigned)settings->bits_per_pixel;
    size_t size = pixel_size(bits);
    if (in.size % size != 0)
        return false;
    uint64_t seen = 0;
    for (size_t at = 0; bits < 8 * size && at < in.size; at += size)
        seen |= load_number(in.data + at, size, settings->options_mask & SZ_MSB_OPTION_MASK);
    return seen <= low_bits(bits);
}

static status encode(struct buffer *out, struct bytes in, const struct codec_call *call)
{
    SZ_com_t settings;
    TRY(read_settings(&settings, call->step, E_FILTER));
    REQUIRE(in.size <= UINT32_MAX, E_FILTER, "szip takes chunks of less than 4 GiB");
    REQUIRE(codes_without_loss(in, &settings), E_FILTER,
            "the chunk is not made of %d-bit pixels, so szip would damage it",
            settings.bits_per_pixel);
    /* Noise is stored even though it grows. Padded lines can nearly double it. */
    size_t size = 2 * in.size + 64 * KIB;
    uint8_t *stored = buffer_reserve(out, HEADER_SIZE + size);
    REQUIRE_MEMORY(stored);
    store_le32(stored, in.size);
    int result = SZ_BufftoBuffCompress(stored + HEADER_SIZE, &size, in.data, in.size, &settings);
    REQUIRE_MEMORY(result != SZ_MEM_ERROR);
    REQUIRE(result == SZ_OK, E_FILTER, "szip failed with error %d", result);
    out->size += HEADER_SIZE + size;
    return OK;
}

/* Through libaec's own interface, because its szip one does not say when a stream ends early. */
static status decode_samples(struct room room, struct bytes in, const SZ_com_t *settings)
{
    unsigned bits = (unsigned)settings->bits_per_pixel,
             block = (unsigned)settings->pixels_per_block;
    struct aec_stream stream = {
        .next_in = in.data,
        .avail_in = in.size,
        .next_out = room.data,
        .avail_out = room.size,
        .bits_per_sample = is_planar(bits) ? 8 : bits,
        .block_size = block,
        .rsi = (unsigned)divide_up((unsigned)settings->pixels_per_scanline, block),
        .flags = (settings->options_mask & SZ_MSB_OPTION_MASK ? AEC_DATA_MSB : 0U) |
                 (settings->options_mask & SZ_NN_OPTION_MASK ? AEC_DATA_PREPROCESS : 0U)};
    int result = aec_buffer_decode(&stream);
    REQUIRE_MEMORY(result != AEC_MEM_ERROR);
    REQUIRE(result == AEC_OK && stream.avail_out == 0, E_CORRUPT,
            "a chunk's szip stream is damaged");
    return OK;
}

static status decode(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call)
{
    SZ_com_t settings;
    TRY(read_settings(&settings, call->step, E_CORRUPT));
    unsigned bits = (unsigned)settings.bits_per_pixel;
    struct cursor c = cursor_over(in.data, in.size);
    size_t size = cursor_u32(&c), sample = is_planar(bits) ? 1 : pixel_size(bits);
    REQUIRE(!c.overrun && size > 0 && size % sample == 0, E_CORRUPT,
            "a chunk's szip header is damaged");
    REQUIRE_ROOM(room, size);

    size_t line = (size_t)settings.pixels_per_scanline * sample;
    size_t padded_line = round_up(line, (size_t)settings.pixels_per_block * sample);
    struct buffer *lines = &call->scratch->shuffled;
    TRY(buffer_reset(lines, size / line * padded_line + size % line));
    TRY(decode_samples((struct room){lines->data, lines->size},
                       (struct bytes){in.data + HEADER_SIZE, in.size - HEADER_SIZE}, &settings));
    for (size_t i = 1; padded_line > line && i * line < size; i++)
        memmove(lines->data + i * line, lines->data + i * padded_line,
                min_u64(line, size - i * line));
    unshuffle_bytes(room.data, lines->data, size, is_planar(bits) ? bits / 8 : 1);
    *out = (struct bytes){room.data, size};
    return OK;
}

static status localise(struct filter_step *step, const struct chunk_traits *traits)
{
    const struct type *number = type_innermost(traits->type);
    H5T_order_t order = type_order(traits->type);
    REQUIRE(type_is_atomic(number) && (order == H5T_ORDER_LE || order == H5T_ORDER_BE), E_ARGUMENT,
            "szip needs a datatype that has a precision and a byte order");
    size_t bits = number->atom.offset > 0 ? 8 * traits->element_size : number->atom.precision;
    bits = bits <= 24 || bits > 64 ? bits : bits <= 32 ? 32 : 64;
    REQUIRE(bits <= 64 || step->flags & H5Z_FLAG_OPTIONAL, E_FILTER,
            "szip cannot code numbers of %zu bits", bits);

    TRY(step_resize_values(step, H5Z_SZIP_TOTAL_NPARMS));
    uint64_t block = step->values[H5Z_SZIP_PARM_PPB];
    uint64_t line = traits->row_length < block ? traits->element_count : traits->row_length;
    REQUIRE(line >= block, E_ARGUMENT,
            "szip's pixels per block (%" PRIu64 ") exceed the %" PRIu64 " elements of a chunk",
            block, line);
    step->values[H5Z_SZIP_PARM_MASK] &= ~(unsigned)(SZ_LSB_OPTION_MASK | SZ_MSB_OPTION_MASK);
    step->values[H5Z_SZIP_PARM_MASK] |=
        order == H5T_ORDER_BE ? SZ_MSB_OPTION_MASK : SZ_LSB_OPTION_MASK;
    step->values[H5Z_SZIP_PARM_BPP] = (unsigned)bits;
    step->values[H5Z_SZIP_PARM_PPS] = (unsigned)min_u64(line, block * MAX_BLOCKS_PER_LINE);
    return OK;
}

const struct codec szip_codec = {.id = H5Z_FILTER_SZIP,
                                 .name = "szip",
                                 .encode = encode,
                                 .decode = decode,
                                 .localise = localise,
                                 .compresses = true};
