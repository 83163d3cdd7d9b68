/* Numbers of 0 to 64 bits, packed without gaps, most significant bit first. */
#pragma once

#include "filter/codec.h"

static inline uint64_t low_bits(unsigned width)
{
    return width < 64 ? ((uint64_t)1 << width) - 1 : UINT64_MAX;
}

/* The filters that pack bits always store one byte after the last full one. */
static inline size_t packed_size(uint64_t bits)
{
    return bits / 8 + 1;
}

/* The destination must have BIT_WRITER_SLACK bytes beyond the packed size. */
enum { BIT_WRITER_SLACK = 8 };

struct bit_writer {
    uint8_t *next;
    uint64_t pending; /* Its lowest `count` bits are not yet stored. */
    unsigned count;
};

static inline void bits_put_short(struct bit_writer *w, uint64_t value, unsigned width)
{
    w->pending = w->pending << width | (value & low_bits(width));
    w->count += width;
    if (w->count >= 32) {
        w->count -= 32;
        store_be32(w->next, w->pending >> w->count);
        w->next += 4;
    }
}

/* Packs the lowest `width` bits of `value`. */
static inline void bits_put(struct bit_writer *w, uint64_t value, unsigned width)
{
    if (width > 32) {
        bits_put_short(w, value >> 32, width - 32);
        width = 32;
    }
    bits_put_short(w, value, width);
}

static inline void bits_finish(struct bit_writer *w)
{
    store_be32(w->next, w->pending << (32 - w->count));
}

/* Bits past the end read as zero. */
struct bit_reader {
    struct bytes bytes;
    uint64_t position;
};

static inline uint64_t bits_get_short(struct bit_reader *r, unsigned width)
{
    size_t at = r->position / 8;
    uint64_t window = 0;
    if (at + sizeof window <= r->bytes.size)
        window = load_u64(r->bytes.data + at);
    else if (at < r->bytes.size)
        memcpy(&window, r->bytes.data + at, r->bytes.size - at);
    window = __builtin_bswap64(window) << r->position % 8;
    r->position += width;
    return window >> 1 >> (63 - width);
}

static inline uint64_t bits_get(struct bit_reader *r, unsigned width)
{
    if (width <= 32)
        return bits_get_short(r, width);
    uint64_t high = bits_get_short(r, width - 32);
    return high << 32 | bits_get_short(r, 32);
}

/* An unsigned number of 1 to 8 bytes. The usual sizes are spelled out so that each is one move. */
static inline uint64_t load_number(const uint8_t *data, size_t size, bool big_endian)
{
    uint64_t value = 0;
    if (size == 1)
        return *data;
    if (size == 2)
        memcpy(&value, data, 2);
    else if (size == 4)
        memcpy(&value, data, 4);
    else if (size == 8)
        memcpy(&value, data, 8);
    else
        for (size_t i = 0; i < size; i++)
            value |= (uint64_t)data[i] << 8 * i;
    return big_endian ? __builtin_bswap64(value) >> ((64 - 8 * size) & 63) : value;
}

static inline void store_number(uint8_t *data, uint64_t value, size_t size, bool big_endian)
{
    if (big_endian)
        value = __builtin_bswap64(value << ((64 - 8 * size) & 63));
    if (size == 2)
        memcpy(data, &value, 2);
    else if (size == 4)
        memcpy(data, &value, 4);
    else if (size == 8)
        memcpy(data, &value, 8);
    else
        for (size_t i = 0; i < size; i++)
            data[i] = (uint8_t)(value >> 8 * i);
}
