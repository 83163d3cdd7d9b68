/* Stopping a program that would otherwise run on something other than Tutti. */
#pragma once

#include <unistd.h>

#include "base/error.h"

enum { EXIT_REFUSED = 125 };

#define HAS_STATIC_HDF5 \
    "has HDF5 linked statically, which Tutti cannot replace; rebuild it on Tutti"

/* Runs no exit handlers: the dynamic loader may be half way through its work. */
#define REFUSE(...) (error_warn(__VA_ARGS__), _exit(EXIT_REFUSED))

/* Passes on the result of an allocation that succeeded. */
static inline void *allocated(void *memory)
{
    if (!memory)
        REFUSE("out of memory");
    return memory;
}
