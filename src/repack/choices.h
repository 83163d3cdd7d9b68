/* The wishes of the command line, sorted by the datasets of IN that they concern. */
#pragma once

#include "base/table.h"
#include "repack/options.h"

struct choice {
    const struct wish *layout; /* Or NULL. */
    const struct wish *filters[H5Z_MAX_NFILTERS];
    unsigned filter_count;
};

struct choices {
    struct choice general;
    struct table named; /* Of struct choice, by the dataset's address. */
    struct pool pool;
};

/* Fails if a name is not that of a dataset in the file, or if wishes contradict each other. */
MUST_CHECK status choices_gather(struct choices *out, const struct options *options, hid_t file);

/* What was asked for the dataset by any of its names, which may be nothing. */
const struct choice *choices_named(const struct choices *choices, haddr_t address);

/* Whether it has a filter other than NONE. */
bool choice_adds_filters(const struct choice *choice);

void choices_free(struct choices *choices);
