/* Reads little-endian fields from untrusted bytes. After an overrun every read yields zero, so a
 * decoder tests `overrun` once, before it trusts any field. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Tutti needs a little-endian host");

#define ADDR_UNDEF UINT64_MAX

struct bytes {
    const uint8_t *data;
    size_t size;
};

static inline bool bytes_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

struct cursor {
    const uint8_t *base;
    size_t size, pos;
    bool overrun;
};

static inline struct cursor cursor_over(const void *base, size_t size)
{
    return (struct cursor){.base = base, .size = size};
}

static inline size_t cursor_left(const struct cursor *c)
{
    return c->overrun ? 0 : c->size - c->pos;
}

/* The next `size` bytes in place, or NULL on overrun. */
static inline const uint8_t *cursor_take(struct cursor *c, size_t size)
{
    c->overrun |= size > c->size - c->pos;
    if (c->overrun || !c->base)
        return NULL;
    c->pos += size;
    return c->base + c->pos - size;
}

/* width <= 8. */
static inline uint64_t cursor_uint(struct cursor *c, size_t width)
{
    const uint8_t *field = cursor_take(c, width);
    uint64_t value = 0;
    if (field && width == sizeof value)
        memcpy(&value, field, sizeof value);
    else if (field)
        for (size_t i = 0; i < width; i++)
            value |= (uint64_t)field[i] << (8 * i);
    return value;
}

static inline uint8_t cursor_u8(struct cursor *c)
{
    return (uint8_t)cursor_uint(c, 1);
}

static inline uint16_t cursor_u16(struct cursor *c)
{
    return (uint16_t)cursor_uint(c, 2);
}

static inline uint32_t cursor_u32(struct cursor *c)
{
    return (uint32_t)cursor_uint(c, 4);
}

static inline uint64_t cursor_u64(struct cursor *c)
{
    return cursor_uint(c, 8);
}

/* All ones, at any width from 1 to 8, is ADDR_UNDEF. */
static inline uint64_t cursor_addr(struct cursor *c, size_t width)
{
    uint64_t value = cursor_uint(c, width);
    return width > 0 && width <= 8 && value == UINT64_MAX >> (64 - 8 * width) ? ADDR_UNDEF : value;
}

/* Consumes strlen(signature) bytes and says whether they match. */
static inline bool cursor_match(struct cursor *c, const char *signature)
{
    const uint8_t *field = cursor_take(c, strlen(signature));
    return field && memcmp(field, signature, strlen(signature)) == 0;
}

/* A terminated string in place, or "" on overrun. */
static inline const char *cursor_string(struct cursor *c)
{
    size_t left = cursor_left(c);
    size_t length = left > 0 ? strnlen((const char *)c->base + c->pos, left) : 0;
    const uint8_t *text = cursor_take(c, length + 1);
    return text ? (const char *)text : "";
}

/* What buffer_put_sized wrote. */
static inline struct bytes cursor_sized(struct cursor *c)
{
    size_t size = cursor_u64(c);
    const uint8_t *data = cursor_take(c, size);
    return (struct bytes){data, data ? size : 0};
}
