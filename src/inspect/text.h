/* The pieces of the output, for people and as JSON. */
#pragma once

#include "base/escape.h"

static inline struct bytes text_bytes(const char *text)
{
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}

/* Appends the program's own words. */
static inline void text_put(struct buffer *out, const char *words)
{
    buffer_put(out, words, strlen(words));
}

void text_put_number(struct buffer *out, uint64_t number);

/* "1 chunk", "2 chunks". */
void text_put_count(struct buffer *out, uint64_t count, const char *noun);

/* "512 B", "1.5 MiB". */
void text_put_size(struct buffer *out, uint64_t size);

/* "[2, 3]", with `endless` for UINT64_MAX. */
void text_put_list(struct buffer *out, const uint64_t numbers[], size_t count, const char *endless);

/* Appends `, "KEY": `, with no comma if it is the first of its object. */
void json_begin_field(struct buffer *out, const char *key);
void json_number_field(struct buffer *out, const char *key, uint64_t number);
void json_text_field(struct buffer *out, const char *key, struct bytes text);

/* As json_text_field, but a name that is not UTF-8 is also given exactly, as KEY_hex. */
void json_name_field(struct buffer *out, const char *key, struct bytes name);

/* Moves the buffer's contents to stdout. */
MUST_CHECK status text_emit(struct buffer *out);

/* Prints "tutti: SUBJECT: CAUSE" on stderr. */
void text_complain(const char *subject, const char *cause);
