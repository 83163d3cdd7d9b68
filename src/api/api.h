/* What every public entry point does first and last. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

struct api {
    struct api_thread *thread;
    const char *outer_call; /* The entry point that this one is nested in, or NULL. */
    struct failure
        *outer_failure; /* What that one had recorded, set aside until this one leaves. */
    unsigned observed;  /* From observe_call_begin, or zero. */
};

/* Starts the library if need be, takes the recursive library lock and, if `clear`, clears the error
 * stack. A nested call, from a callback or a plugin, clears only what earlier nested calls left. */
struct api api_enter(const char *call, bool clear);

/* If a failure is recorded, moves it to the error stack as one entry, unlocks and runs the
 * automatic report; otherwise just unlocks. Code that recovers from a failure must therefore call
 * error_clear.
 */
void api_leave(struct api *api);

/* The lock stays held while callbacks and plugins run, so they must run on the calling thread. */
#define API_SCOPE_CLEARING(clear) \
    __attribute__((cleanup(api_leave), unused)) struct api api_ = api_enter(__func__, (clear))
#define API_SCOPE API_SCOPE_CLEARING(true)

/* How many entry points this thread is in. */
unsigned api_depth(void);

/* Gives a caller as much of `text` as fits in `size` bytes, terminated, unless `out` is NULL.
 * Returns the whole length. */
ssize_t api_copy_text(char *out, size_t size, const char *text);

/* The innermost entry point that this thread is in. */
const char *api_current_call(void);

static inline herr_t api_herr(status result)
{
    return result == OK ? 0 : -1;
}

/* What differs between libhdf5.so.310 and libhdf5.so.320. Each links its own definition. */
struct abi {
    unsigned major, minor, release;
    H5F_libver_t default_low_bound, latest_bound;
    bool superblock_limits_bounds; /* A file of the 1.10 format takes no earlier bounds. */
    size_t chunk_cache_slots, chunk_cache_bytes;
};

extern const struct abi abi;
