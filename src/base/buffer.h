/* A growing byte string that encoders append little-endian fields to; all zeros is empty. After a
 * failed allocation every append does nothing, so an encoder calls buffer_status once. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"

struct buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
};

/* Makes room for `extra` more bytes; false if it could not. */
bool buffer_grow(struct buffer *b, size_t extra);
void buffer_free(struct buffer *b);

/* Appends `size` uninitialised bytes and returns them, or NULL. */
static inline uint8_t *buffer_extend(struct buffer *b, size_t size)
{
    if ((b->failed || !b->data || size > b->capacity - b->size) && !buffer_grow(b, size))
        return NULL;
    b->size += size;
    return b->data + b->size - size;
}

static inline void buffer_put(struct buffer *b, const void *bytes, size_t size)
{
    uint8_t *field = buffer_extend(b, size);
    if (field && size > 0)
        memcpy(field, bytes, size);
}

static inline void buffer_put_zeros(struct buffer *b, size_t size)
{
    uint8_t *field = buffer_extend(b, size);
    if (field)
        memset(field, 0, size);
}

/* width <= 8. ADDR_UNDEF becomes all ones at any width. */
static inline void buffer_put_uint(struct buffer *b, uint64_t value, size_t width)
{
    buffer_put(b, &value, width);
}

/* With its terminator. */
static inline void buffer_put_string(struct buffer *b, const char *text)
{
    buffer_put(b, text, strlen(text) + 1);
}

/* With its size before it. */
static inline void buffer_put_sized(struct buffer *b, struct bytes bytes)
{
    buffer_put_uint(b, bytes.size, 8);
    buffer_put(b, bytes.data, bytes.size);
}

/* Appends formatted text. A terminator follows it but is not counted in the size. */
void buffer_print(struct buffer *b, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* What buffer_print has gathered, or "" if nothing. */
static inline const char *buffer_text(const struct buffer *b)
{
    return b->data && !b->failed ? (const char *)b->data : "";
}

static inline struct bytes buffer_bytes(const struct buffer *b)
{
    return (struct bytes){b->data, b->size};
}

MUST_CHECK static inline status buffer_status(const struct buffer *b)
{
    REQUIRE_MEMORY(!b->failed);
    return OK;
}

/* Empties the buffer and makes it `size` uninitialised bytes long. */
MUST_CHECK static inline status buffer_reset(struct buffer *b, size_t size)
{
    b->size = 0;
    b->failed = false;
    REQUIRE_MEMORY(buffer_extend(b, size));
    return OK;
}
