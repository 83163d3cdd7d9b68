/* What -f and -l ask for, in h5repack's spelling: [OBJECT,...:]NAME[=VALUE,...]. */
#pragma once

#include <hdf5.h>

#include "base/memory.h"
#include "base/pool.h"

enum { FILTER_BLOSC = 32001, FILTER_LZ4 = 32004, FILTER_ZSTD = 32015 };

struct filter_wish {
    H5Z_filter_t id; /* H5Z_FILTER_NONE adds nothing to the emptied pipeline. */
    unsigned flags;
    size_t value_count;
    const unsigned *values;
};

struct layout_wish {
    H5D_layout_t kind;
    unsigned rank;
    hsize_t chunk[H5S_MAX_RANK];
};

/* One option. */
struct wish {
    const char *text;    /* As it was given. */
    const char *objects; /* NULL for every dataset. */
    bool is_layout;
    struct filter_wish filter;
    struct layout_wish layout;
};

/* *out points into `text` and the pool. */
MUST_CHECK status wish_parse(struct wish *out, struct pool *pool, const char *text, bool is_layout);

MUST_CHECK status number_parse(int64_t *out, const char *text, int64_t least, int64_t most,
                               const char *what);

/* The position of `word` among `words`, which end with NULL, in any letter case; or -1. */
int word_position(const char *word, const char *const words[]);

/* Whether the library has the filter without a plugin. */
bool filter_is_built_in(H5Z_filter_t id);

/* As -f spells it, or NULL. */
const char *filter_spelling(H5Z_filter_t id);
