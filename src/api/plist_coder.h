/* The encoded form of property lists. Each field is described once, by a call that appends it when
 * encoding and fills it in when decoding. After a failure every call does nothing. */
#pragma once

#include "api/plist_internal.h"

struct coder {
    bool decoding;
    struct buffer out;
    struct cursor in;
    status failure;
    hid_t access; /* Its version bounds apply to encoded dataspaces. */

    /* Two properties that may come in either order make the allocation time. */
    bool default_alloc_time;
};

/* Keeps the first failure, and says whether there has been none. */
static inline bool coder_keep(struct coder *coder, status result)
{
    if (coder->failure == OK)
        coder->failure = result;
    return coder->failure == OK;
}

enum { VARIABLE = 0 }; /* A width: one byte that counts the bytes of the value. */

/* Gives the value that was decoded, or `value` itself. Neither may exceed `most`. */
uint64_t code_number(struct coder *coder, uint64_t value, size_t width, uint64_t most);

/* A byte that has only one possible value, such as the size of what follows. */
void code_constant(struct coder *coder, uint8_t value);
void code_bytes(struct coder *coder, void *bytes, size_t size);

/* An owned string after its size. With `terminator`, that is counted and stored too. */
void code_text(struct coder *coder, char **text, bool terminator);

/* A terminated string. The result of decoding points into the input. */
const char *code_string(struct coder *coder, const char *text);

#define CODE_UP_TO(coder, member, width, most)                                 \
    do {                                                                       \
        uint64_t value_ = code_number(coder, (uint64_t)(member), width, most); \
        if ((coder)->decoding)                                                 \
            (member) = (__typeof__(member))value_;                             \
    } while (0)
#define CODE(coder, member, width) CODE_UP_TO(coder, member, width, UINT64_MAX)

/* plist_encode_parts.c: the properties with several fields. */
typedef void part_coder(struct coder *coder, struct plist *list);
part_coder code_pipeline, code_layout, code_external, code_fill, code_merge_paths,
    code_cache_config;
