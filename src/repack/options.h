/* The command line. */
#pragma once

#include "repack/wishes.h"

/* A number that no option gave. */
enum { UNSET = -1 };

struct options {
    const char *in, *out;
    const char *answer; /* What to print in place of any work: the help or the version. */
    VECTOR(struct wish) wishes;
    bool verbose, latest;
    int64_t minimum_bytes, low, high, alignment, threshold;
    int64_t space_strategy, space_persists, space_threshold, page_size;
    struct pool pool;
};

MUST_CHECK status options_parse(struct options *out, int count, char **arguments);
void options_free(struct options *options);
