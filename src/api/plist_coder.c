#include "api/plist_coder.h"

#include <inttypes.h>

uint64_t code_number(struct coder *coder, uint64_t value, size_t width, uint64_t most)
{
    if (coder->failure != OK)
        return 0;
    if (width == VARIABLE)
        width = code_number(coder, 1 + (size_t)(63 - __builtin_clzll(value | 1)) / 8, 1, 8);
    if (coder->decoding)
        value = cursor_uint(&coder->in, width);
    else
        buffer_put_uint(&coder->out, value, width);
    if (value > most)
        coder_keep(coder, FAIL(coder->decoding ? E_CORRUPT : E_LIMIT,
                               "the value %" PRIu64 " exceeds %" PRIu64, value, most));
    return coder->failure == OK ? value : 0;
}

void code_constant(struct coder *coder, uint8_t value)
{
    if (code_number(coder, value, 1, UINT8_MAX) != value && coder->failure == OK)
        coder->failure = FAIL(E_CORRUPT, "it was encoded with numbers of another size");
}

void code_bytes(struct coder *coder, void *bytes, size_t size)
{
    if (coder->failure != OK || size == 0 || !bytes)
        return;
    const uint8_t *field = coder->decoding ? cursor_take(&coder->in, size) : NULL;
    if (field)
        memcpy(bytes, field, size);
    else if (!coder->decoding)
        buffer_put(&coder->out, bytes, size);
}

void code_text(struct coder *coder, char **text, bool terminator)
{
    size_t size = code_number(coder, *text ? strlen(*text) + terminator : 0, VARIABLE, INT32_MAX);
    if (coder->decoding && size > 0) {
        free(*text);
        if (!(*text = calloc(1, size + 1)))
            coder_keep(coder, FAIL(E_MEMORY, "out of memory"));
    }
    code_bytes(coder, *text, size);
}

const char *code_string(struct coder *coder, const char *text)
{
    if (coder->failure != OK)
        return "";
    if (coder->decoding)
        return cursor_string(&coder->in);
    buffer_put_string(&coder->out, text);
    return text;
}
