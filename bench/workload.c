#include "workload.h"

#include <stdlib.h>

#include "job.h"

enum { BLOSC_FILTER = 32001, ZSTD_FILTER = 32015 };

void add_filters(hid_t creation, enum codec codec, unsigned level)
{
    /* The filter fills in the first four; then come the level, byte shuffling and the codec. */
    const unsigned blosc_lz4[] = {0, 0, 0, 0, level, 1, 1};
    if (codec == DEFLATE || codec == ZSTD)
        MUST(H5Pset_shuffle(creation));
    if (codec == DEFLATE)
        MUST(H5Pset_deflate(creation, level));
    if (codec == ZSTD)
        MUST(H5Pset_filter(creation, ZSTD_FILTER, H5Z_FLAG_MANDATORY, 1, &level));
    if (codec == BLOSC_DEFAULT || codec == BLOSC_LZ4) {
        /* Blosc must be optional, since it declines chunks that it cannot shrink. */
        EXPECT(MUST(H5Zfilter_avail(BLOSC_FILTER)), "the Blosc filter is missing");
        MUST(H5Pset_filter(creation, BLOSC_FILTER, H5Z_FLAG_OPTIONAL,
                           codec == BLOSC_LZ4 ? sizeof blosc_lz4 / sizeof *blosc_lz4 : 0,
                           blosc_lz4));
    }
}

hsize_t scaled(hsize_t count)
{
    const char *text = getenv("BENCH_SCALE");
    char *end = NULL;
    hsize_t scale = text ? strtoull(text, &end, 10) : 1;
    EXPECT(scale > 0 && (!end || !*end), "BENCH_SCALE must be a whole number above zero");
    return count * scale;
}
