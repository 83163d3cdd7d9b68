#include "inspect/text.h"

#include <errno.h>
#include <stdio.h>

#include "base/checked.h"
#include "base/memory.h"

void text_put_number(struct buffer *out, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    buffer_put(out, digits + start, sizeof digits - start);
}

void text_put_count(struct buffer *out, uint64_t count, const char *noun)
{
    text_put_number(out, count);
    buffer_print(out, " %s%s", noun, count == 1 ? "" : "s");
}

void text_put_size(struct buffer *out, uint64_t size)
{
    if (size < KIB) {
        text_put_number(out, size);
        text_put(out, " B");
        return;
    }
    unsigned unit = (unsigned)(63 - __builtin_clzll(size)) / 10;
    buffer_print(out, "%.1f %ciB", (double)size / (double)((uint64_t)1 << 10 * unit),
                 " KMGTPE"[unit]);
}

void text_put_list(struct buffer *out, const uint64_t numbers[], size_t count, const char *endless)
{
    text_put(out, "[");
    for (size_t i = 0; i < count; i++) {
        text_put(out, i > 0 ? ", " : "");
        if (numbers[i] == UINT64_MAX)
            text_put(out, endless);
        else
            text_put_number(out, numbers[i]);
    }
    text_put(out, "]");
}

static void put_key_start(struct buffer *out, const char *key)
{
    text_put(out, out->size > 0 && out->data[out->size - 1] == '{' ? "\"" : ", \"");
    text_put(out, key);
}

void json_begin_field(struct buffer *out, const char *key)
{
    put_key_start(out, key);
    text_put(out, "\": ");
}

void json_number_field(struct buffer *out, const char *key, uint64_t number)
{
    json_begin_field(out, key);
    text_put_number(out, number);
}

void json_text_field(struct buffer *out, const char *key, struct bytes text)
{
    json_begin_field(out, key);
    escape_for_json(out, text);
}

void json_name_field(struct buffer *out, const char *key, struct bytes name)
{
    json_begin_field(out, key);
    if (escape_for_json(out, name))
        return;
    put_key_start(out, key);
    text_put(out, "_hex\": \"");
    for (size_t i = 0; i < name.size; i++)
        buffer_print(out, "%02x", name.data[i]);
    text_put(out, "\"");
}

status text_emit(struct buffer *out)
{
    TRY(buffer_status(out));
    size_t size = out->size;
    out->size = 0;
    REQUIRE(size == 0 || fwrite(out->data, 1, size, stdout) == size, E_IO,
            "cannot write the output: %s", strerror(errno));
    return OK;
}

void text_complain(const char *subject, const char *cause)
{
    CLEANUP(buffer_free) struct buffer line = {0};
    escape_for_terminal(&line, text_bytes(subject));
    text_put(&line, ": ");
    escape_for_terminal(&line, text_bytes(cause));
    buffer_put_zeros(&line, 1);
    /* There is nowhere left to report a failure to print. */
    (void)fprintf(stderr, "tutti: %s\n", line.failed ? "out of memory" : buffer_text(&line));
}
