/* Little-endian fields in memory that is known to be large enough. Each field_put returns the
 * position after its field. */
#pragma once

#include "storage/medium.h"

enum { SIGNATURE_BYTES = 4, CHECKSUM_BYTES = 4 };

static inline uint8_t *field_put_bytes(uint8_t *at, const void *bytes, size_t size)
{
    if (size > 0)
        memcpy(at, bytes, size);
    return at + size;
}

/* width <= 8. ADDR_UNDEF becomes all ones at any width. */
static inline uint8_t *field_put(uint8_t *at, uint64_t value, size_t width)
{
    return field_put_bytes(at, &value, width);
}

static inline uint8_t *field_put_zeros(uint8_t *at, size_t size)
{
    memset(at, 0, size);
    return at + size;
}

static inline uint64_t field_get(const uint8_t *at, size_t width)
{
    struct cursor c = cursor_over(at, width);
    return cursor_uint(&c, width);
}

/* All ones, at any width, is ADDR_UNDEF. */
static inline uint64_t field_get_address(const uint8_t *at, size_t width)
{
    struct cursor c = cursor_over(at, width);
    return cursor_addr(&c, width);
}

/* The value is not zero. */
static inline unsigned log2_floor(uint64_t value)
{
    return 63 - (unsigned)__builtin_clzll(value);
}

/* The fewest bytes that hold a value. */
static inline unsigned width_of(uint64_t value)
{
    return log2_floor(value | 1) / 8 + 1;
}

static inline bool field_holds(uint64_t value, size_t width)
{
    return width >= sizeof value || value >> (8 * width) == 0;
}

/* The bytes from `address` to the end of its page, which is as far as one patch may reach. */
static inline uint64_t page_room(const struct medium *medium, uint64_t address)
{
    return MEDIUM_PAGE - (medium->base + address) % MEDIUM_PAGE;
}
