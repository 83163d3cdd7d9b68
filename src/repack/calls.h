/* Calling the public API from code that fails as src/base/error.h describes. */
#pragma once

#include <hdf5.h>

#include "base/memory.h"

/* Records the message that the library's last call left on the error stack. */
status call_failure(void);

/* Puts the path before the recorded message, unless the library has begun it with that. */
void failure_name_object(const char *path);

/* Yields the call's result, or returns from the function if that is negative. */
#define CALL(call)                    \
    ({                                \
        __auto_type called_ = (call); \
        if (called_ < 0)              \
            return call_failure();    \
        called_;                      \
    })

/* Closes *id unless it is zero or negative. A failure to write surfaces when the file closes. */
void id_close(const hid_t *id);

#define AUTO_ID CLEANUP(id_close)

static inline hid_t id_take(hid_t *id)
{
    hid_t taken = *id;
    *id = H5I_INVALID_HID;
    return taken;
}

MUST_CHECK status token_address(haddr_t *out, hid_t near, H5O_token_t token);
MUST_CHECK status address_of(haddr_t *out, hid_t object);
