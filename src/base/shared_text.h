/* Strings with several holders, who each drop theirs. A holder must not change a shared one. */
#pragma once

#include <stddef.h>

/* These give NULL, with nothing recorded, if there is no memory. `size` counts the terminator. */
char *shared_text_new(size_t size);
char *shared_text_copy(const char *text);

/* NULL is allowed. */
char *shared_text_retain(char *text);
void shared_text_drop(char *text);

static inline void shared_text_drop_pointee(char **text)
{
    shared_text_drop(*text);
}

#define AUTO_SHARED_TEXT __attribute__((cleanup(shared_text_drop_pointee)))
