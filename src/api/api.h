/* What every public entry point does first and last. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

struct api {
    const char *outer_call; /* The entry point that this one is nested in, or NULL. */
};

/* Starts the library if need be, takes the recursive library lock and clears the error stack. */
struct api api_enter(const char *call);

/* If a failure is recorded, moves it to the error stack as one entry, runs the automatic report and
 * clears it; then unlocks. Code that recovers from a failure must therefore call error_clear. */
void api_leave(struct api *api);

#define API_SCOPE __attribute__((cleanup(api_leave), unused)) struct api api_ = api_enter(__func__)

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
    size_t chunk_cache_slots, chunk_cache_bytes;
};

extern const struct abi abi;
