/* The kinds of identifier that programs define, as the other entry points see them. */
#pragma once

#include "api/ids.h"

static inline bool is_library_kind(H5I_type_t kind)
{
    return kind >= H5I_FILE && kind < H5I_NTYPES;
}

/* Runs the kind's free callback and destroys the identifier. Unless `force`, one whose callback
 * fails stays live. */
MUST_CHECK status user_id_close(hid_t id, H5I_type_t kind, bool force);
