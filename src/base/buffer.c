#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"

enum { SMALLEST_CAPACITY = 64 };

bool buffer_grow(struct buffer *b, size_t extra)
{
    size_t wanted;
    b->failed |= !checked_add(&wanted, b->size, extra);
    if (b->failed)
        return false;
    if (b->data && wanted <= b->capacity)
        return true;
    size_t capacity = max_u64(max_u64(wanted, SMALLEST_CAPACITY), b->size + b->size / 2);
    uint8_t *data = realloc(b->data, capacity);
    b->failed = !data;
    if (data) {
        b->data = about_to_fill(data, wanted);
        b->capacity = capacity;
    }
    return !b->failed;
}

void buffer_free(struct buffer *b)
{
    free(b->data);
    *b = (struct buffer){0};
}

void buffer_print(struct buffer *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    b->failed |= length < 0;
    uint8_t *text = buffer_extend(b, (size_t)length + 1);
    if (!text)
        return;
    va_start(arguments, format);
    b->failed |= vsnprintf((char *)text, (size_t)length + 1, format, arguments) != length;
    va_end(arguments);
    b->size--;
}
