#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local struct failure latest;

void error_record(status code, const char *format, ...)
{
    char text[ERROR_TEXT_MAX]; /* An argument may point into the latest message. */
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(text, sizeof text, format, arguments) < 0)
        text[0] = '\0';
    va_end(arguments);
    memcpy(latest.text, text, strlen(text) + 1);
    latest.code = code;
}

void error_prefix(const char *format, ...)
{
    char prefix[ERROR_TEXT_MAX / 2]; /* A long name must not crowd out the cause. */
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    if (length >= 0)
        error_record(latest.code, "%s: %s", prefix, latest.text);
}

const struct failure *error_latest(void)
{
    return &latest;
}

void error_clear(void)
{
    latest.code = OK;
    latest.text[0] = '\0';
}

bool error_keep(struct failure *first, status code)
{
    if (code != OK && first->code == OK) {
        *first = latest;
        first->code = code;
    }
    return code == OK;
}

status error_restore(const struct failure *kept)
{
    if (kept->code != OK)
        latest = *kept;
    return kept->code;
}

void error_warn(const char *format, ...)
{
    char text[ERROR_TEXT_MAX];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;

    static const char hex[] = "0123456789abcdef";
    char line[4 * ERROR_TEXT_MAX];
    size_t used = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c >= ' ' && *c != 0x7f) {
            line[used++] = (char)*c;
        } else {
            const char escape[] = {'\\', 'x', hex[*c >> 4], hex[*c & 15]};
            memcpy(line + used, escape, sizeof escape);
            used += sizeof escape;
        }
    }
    /* There is nowhere left to report a failure to print. */
    (void)fprintf(stderr, "tutti: %.*s\n", (int)used, line);
}
