/* How a dataset is to be stored in OUT. A wish for all datasets passes over those that it does not
 * fit; a wish that names one and does not fit it is an error. */
#pragma once

#include "repack/choices.h"
#include "repack/form.h"

struct plan {
    hid_t creation, space; /* Both zero if the dataset stays as it is. */
    bool kept_growable;    /* It kept its chunks, against a general wish, so that it can grow. */
    bool kept_encoded;     /* It stays as it is, against a general wish, for want of its filter. */
    bool lost_lossy; /* Its new chunks do without a filter that would have changed its values. */
};

/* *out starts as zeros. */
MUST_CHECK status plan_make(struct plan *out, struct form *source, const struct choice *named,
                            const struct choice *general, uint64_t minimum_bytes);
void plan_free(struct plan *plan);
