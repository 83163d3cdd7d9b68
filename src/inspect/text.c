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

/* The length of the UTF-8 sequence at `at`, or zero if there is no valid one. */
static size_t take_character(uint32_t *code, const uint8_t *at, const uint8_t *end)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = at[0];
    if (at[0] < 0x80)
        return 1;
    size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    if (at[0] < 0xc0 || at[0] >= 0xf8 || length > (size_t)(end - at))
        return 0;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3fU);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= least[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* Line separators and the marks that reverse text count too. */
static bool is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e ||
           code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* Most names are nothing else, so these go out together. */
static const uint8_t *put_plain_run(struct buffer *out, const uint8_t *at, const uint8_t *end)
{
    const uint8_t *start = at;
    while (at < end && *at >= ' ' && *at < 0x7f && *at != '\\' && *at != '"')
        at++;
    buffer_put(out, start, (size_t)(at - start));
    return at;
}

void text_put_escaped(struct buffer *out, struct bytes text)
{
    if (text.size == 0)
        return;
    const uint8_t *at = text.data, *end = at + text.size;
    while ((at = put_plain_run(out, at, end)) < end) {
        uint32_t code;
        size_t length = take_character(&code, at, end);
        if (length == 0 || is_control(code)) {
            buffer_print(out, "\\x%02x", *at++);
            continue;
        }
        text_put(out, code == '\\' ? "\\" : "");
        buffer_put(out, at, length);
        at += length;
    }
}

bool json_put_string(struct buffer *out, struct bytes text)
{
    bool is_exact = true;
    const uint8_t *at = text.size > 0 ? text.data : (const uint8_t *)"", *end = at + text.size;
    text_put(out, "\"");
    while ((at = put_plain_run(out, at, end)) < end) {
        uint32_t code;
        size_t length = take_character(&code, at, end);
        is_exact &= length > 0;
        if (length == 0 || is_control(code)) {
            buffer_print(out, "\\u%04x", length == 0 ? 0xfffd : code);
        } else {
            text_put(out, code == '\\' || code == '"' ? "\\" : "");
            buffer_put(out, at, length);
        }
        at += max_u64(length, 1);
    }
    text_put(out, "\"");
    return is_exact;
}

static void put_key_start(struct buffer *out, const char *key)
{
    text_put(out, out->size > 0 && out->data[out->size - 1] == '{' ? "\"" : ", \"");
    text_put(out, key);
}

void json_put_key(struct buffer *out, const char *key)
{
    put_key_start(out, key);
    text_put(out, "\": ");
}

void json_put_number(struct buffer *out, const char *key, uint64_t number)
{
    json_put_key(out, key);
    text_put_number(out, number);
}

void json_put_text(struct buffer *out, const char *key, struct bytes text)
{
    json_put_key(out, key);
    json_put_string(out, text);
}

void json_put_name(struct buffer *out, const char *key, struct bytes name)
{
    json_put_key(out, key);
    if (json_put_string(out, name))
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
    text_put_escaped(&line, text_bytes(subject));
    text_put(&line, ": ");
    text_put_escaped(&line, text_bytes(cause));
    buffer_put_zeros(&line, 1);
    /* There is nowhere left to report a failure to print. */
    (void)fprintf(stderr, "tutti: %s\n", line.failed ? "out of memory" : buffer_text(&line));
}
