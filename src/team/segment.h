/* Memory that the ranks of one host can share. It starts on a cache line, and is zeroed if shared.
 *
 * System V segments are used because they can be attached after being marked for removal, so a
 * killed job leaves nothing behind, and because a small /dev/shm does not limit them. */
#pragma once

#include <stddef.h>

#include "base/error.h"

struct segment {
    void *bytes; /* NULL when not attached. */
    size_t size;
    int id; /* For segment_attach, while some process has it attached; negative when private. */
};

MUST_CHECK status segment_create(struct segment *out, size_t size, bool shared);
MUST_CHECK status segment_attach(struct segment *out, int id, size_t size);
void segment_detach(struct segment *segment);
