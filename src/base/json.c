#include "base/json.h"

/* The length of the well-formed UTF-8 sequence of several bytes at `c`, or zero. */
static size_t sequence_length(const unsigned char *c)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (*c < 0xc0 || *c >= 0xf8)
        return 0;
    size_t length = 2 + (size_t)(*c >= 0xe0) + (size_t)(*c >= 0xf0);
    uint32_t point = *c & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (c[i] & 0x3fU);
    }
    bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return point >= least[length] && point <= 0x10ffff && !surrogate ? length : 0;
}

static bool is_plain(unsigned char c)
{
    return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
}

void json_put_text(struct buffer *out, const char *text)
{
    buffer_put(out, "\"", 1);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        size_t length = 0;
        while (is_plain(c[length]))
            length++;
        if (length == 0)
            length = sequence_length(c);
        if (length > 0)
            buffer_put(out, c, length);
        else if (*c == '"' || *c == '\\')
            buffer_print(out, "\\%c", *c);
        else
            buffer_print(out, "\\u%04x", *c < 0x80 ? *c : 0xfffdU);
        c += length > 0 ? length : 1;
    }
    buffer_put(out, "\"", 1);
}
