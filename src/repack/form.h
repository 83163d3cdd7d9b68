/* What a dataset looks like: its type, shape and storage. */
#pragma once

#include "base/buffer.h"
#include "base/checked.h"
#include "base/pool.h"
#include "repack/calls.h"

/* What elements hold that points into their file. */
enum { HOLDS_VARIABLE = 1, HOLDS_REFERENCES = 2 };

MUST_CHECK status type_holdings(unsigned *out, hid_t type);

struct form {
    hid_t dataset; /* Borrowed. */
    hid_t type, creation;
    unsigned holdings;
    size_t element_size;
    H5D_layout_t layout;
    unsigned filter_count, external_count;
    hsize_t chunk[H5S_MAX_RANK]; /* If it has chunks. */

    /* Asking for the shape of a virtual dataset opens its sources, so these wait for form_measure.
     */
    hid_t space;
    unsigned rank;
    hsize_t dims[H5S_MAX_RANK], max_dims[H5S_MAX_RANK];
    uint64_t count, bytes; /* Each stops at UINT64_MAX. */
};

/* *out starts as zeros. */
MUST_CHECK status form_read(struct form *out, hid_t dataset);
MUST_CHECK status form_measure(struct form *form);
void form_free(struct form *form);

#define AUTO_FORM CLEANUP(form_free)

static inline bool form_lies_elsewhere(const struct form *form)
{
    return form->layout == H5D_VIRTUAL || form->external_count > 0;
}

/* A filter of a creation list. */
struct step {
    H5Z_filter_t id;
    unsigned flags;
    size_t value_count;
    unsigned *values;
};

/* The values are in the pool. */
MUST_CHECK status step_read(struct step *out, struct pool *pool, hid_t creation, unsigned position);

/* The first of its filters that is neither built in nor in a plugin, or H5Z_FILTER_NONE. */
MUST_CHECK status form_missing_filter(H5Z_filter_t *out, const struct form *form);

/* Whether a stored chunk of the one is a stored chunk of the other. */
MUST_CHECK status forms_share_chunks(bool *out, const struct form *a, const struct form *b);

/* Appends the layout and the filters, as -l and -f spell them. */
MUST_CHECK status form_describe(struct buffer *out, const struct form *form);

/* UINT64_MAX if there are more. */
static inline uint64_t elements_of(const hsize_t sides[], unsigned rank)
{
    uint64_t count = 1;
    for (unsigned d = 0; d < rank; d++)
        if (!checked_mul(&count, count, sides[d]))
            return UINT64_MAX;
    return count;
}
