/* The names of a composite driver's files. A pattern is the user's text, so printf never sees it.
 */
#include <inttypes.h>

#include "api/driver.h"

enum { WIDTH_MAX = 255 };

struct conversion {
    bool left, zeros;
    unsigned width, digits;
    char letter;
};

int path_stem_length(const char *path)
{
    const char *dot = strrchr(path, '.');
    return (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
}

static const char *read_count(unsigned *out, const char *at)
{
    for (*out = 0; *at >= '0' && *at <= '9' && *out <= WIDTH_MAX; at++)
        *out = 10 * *out + (unsigned)(*at - '0');
    return at;
}

/* `at` follows the percent sign. Returns where the conversion's letter is. */
static const char *read_conversion(struct conversion *out, const char *at)
{
    *out = (struct conversion){0};
    for (; *at == '-' || *at == '0'; at++)
        *(*at == '-' ? &out->left : &out->zeros) = true;
    at = read_count(&out->width, at);
    if (*at == '.') {
        at = read_count(&out->digits, at + 1);
        out->zeros = false;
    }
    at += strspn(at, "hl");
    out->letter = *at;
    return at;
}

static void print_number(struct buffer *out, struct conversion how, uint64_t number)
{
    int digits = (int)(how.zeros && !how.left ? how.width : how.digits);
    int width = how.left ? -(int)how.width : (int)how.width;
    digits += digits == 0;
    if (how.letter == 'x')
        buffer_print(out, "%*.*" PRIx64, width, digits, number);
    else if (how.letter == 'X')
        buffer_print(out, "%*.*" PRIX64, width, digits, number);
    else if (how.letter == 'o')
        buffer_print(out, "%*.*" PRIo64, width, digits, number);
    else
        buffer_print(out, "%*.*" PRIu64, width, digits, number);
}

status member_name(struct buffer *out, const char *pattern, const char *text, uint64_t number)
{
    unsigned conversions = 0;
    const char *wanted = text ? "%s" : "a conversion such as %d or %05d";
    for (const char *at = pattern; *at; at++) {
        if (*at != '%' || *++at == '%') {
            buffer_print(out, "%c", *at);
            continue;
        }
        struct conversion how;
        const char *start = at;
        at = read_conversion(&how, at);
        bool known = text ? at == start && how.letter == 's'
                          : how.letter && strchr("diuxXo", how.letter) && how.width <= WIDTH_MAX &&
                                how.digits <= WIDTH_MAX;
        REQUIRE(known && ++conversions == 1, E_ARGUMENT,
                "in the name '%s', a percent sign may only start %%%% or, once, %s", pattern,
                wanted);
        if (text)
            buffer_print(out, "%s", text);
        else
            print_number(out, how, number);
    }
    REQUIRE(text || conversions == 1, E_ARGUMENT,
            "the name '%s' needs %s to make the names of a family's members unique", pattern,
            wanted);
    return buffer_status(out);
}
