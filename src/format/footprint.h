/* The space that an object's indexes and heaps take in the last commit. */
#pragma once

#include "format/header.h"

struct footprint {
    uint64_t index, heap;
};

/* A group's links or a dataset's layout. Both give zeros for a header that is not yet written. */
MUST_CHECK status footprint_of_object(struct footprint *out, struct medium *medium,
                                      const struct header *header);
MUST_CHECK status footprint_of_attributes(struct footprint *out, struct medium *medium,
                                          const struct header *header);
