/* Numbers that a test takes from its environment. */
#pragma once

#include <stdlib.h>

#include "job.h"

static inline unsigned long setting(const char *name, unsigned long otherwise)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return otherwise;
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    EXPECT(!*end, "%s is not a number", name);
    return value;
}
