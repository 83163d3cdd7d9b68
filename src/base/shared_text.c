#include "base/shared_text.h"

#include <string.h>

#include "base/slab.h"

struct shared_text {
    size_t holders;
    char text[];
};

static struct shared_text *whole_of(char *text)
{
    return (struct shared_text *)(void *)text - 1;
}

char *shared_text_new(size_t size)
{
    struct shared_text *shared = slab_alloc(sizeof *shared + size);
    if (!shared)
        return NULL;
    shared->holders = 1;
    return shared->text;
}

char *shared_text_copy(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = shared_text_new(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

char *shared_text_retain(char *text)
{
    if (text)
        whole_of(text)->holders++;
    return text;
}

void shared_text_drop(char *text)
{
    if (text && --whole_of(text)->holders == 0)
        slab_free(whole_of(text));
}
