#include "base/escape.h"

#include "base/checked.h"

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

void escape_for_terminal(struct buffer *out, struct bytes text)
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
        buffer_put(out, "\\", code == '\\');
        buffer_put(out, at, length);
        at += length;
    }
}

bool escape_for_json(struct buffer *out, struct bytes text)
{
    bool is_exact = true;
    const uint8_t *at = text.size > 0 ? text.data : (const uint8_t *)"", *end = at + text.size;
    buffer_put(out, "\"", 1);
    while ((at = put_plain_run(out, at, end)) < end) {
        uint32_t code;
        size_t length = take_character(&code, at, end);
        is_exact &= length > 0;
        if (length == 0 || is_control(code)) {
            buffer_print(out, "\\u%04x", length == 0 ? 0xfffd : code);
        } else {
            buffer_put(out, "\\", code == '\\' || code == '"');
            buffer_put(out, at, length);
        }
        at += max_u64(length, 1);
    }
    buffer_put(out, "\"", 1);
    return is_exact;
}
