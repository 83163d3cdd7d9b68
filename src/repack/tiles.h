/* Cutting a dataset into tiles, each of which passes through memory once. A tile is a whole number
 * of OUT's chunks, so none is encoded twice, and is shaped so that few of IN's are decoded twice.
 */
#pragma once

#include "repack/form.h"

struct box {
    hsize_t start[H5S_MAX_RANK], count[H5S_MAX_RANK];
};

struct tiling {
    unsigned rank;
    const hsize_t *dims;
    hsize_t step[H5S_MAX_RANK]; /* OUT's chunk, or ones. */
    hsize_t tile[H5S_MAX_RANK];
};

/* A tile has about `usual_bytes`, and up to `most_bytes` where that spares decoding. It is never
 * less than a chunk of OUT. */
void tiling_choose(struct tiling *out, const struct form *from, const struct form *to,
                   uint64_t usual_bytes, uint64_t most_bytes);

/* Moves to the next tile in row-major order among those that `within` touches; false after the
 * last. tile_first starts the walk. */
void tile_first(struct box *tile, const struct tiling *tiling, const struct box *within);
bool tile_next(struct box *tile, const struct tiling *tiling, const struct box *within);

uint64_t box_elements(const struct box *box, unsigned rank);

/* The parts of a sparse dataset that OUT must store, in the order of their tiles. */
struct parts {
    VECTOR(hsize_t) numbers; /* For each part: its tile's start, its own start, and its count. */
    size_t count;
};

/* Widens each of IN's stored chunks to whole chunks of OUT, and cuts it at the tiles. */
MUST_CHECK status parts_find(struct parts *out, const struct tiling *tiling, const hsize_t chunk[],
                             const hsize_t offsets[], size_t chunk_count);

/* Gives a part. Returns whether it is the last of its tile. */
bool parts_get(struct box *out, const struct parts *parts, unsigned rank, size_t position);
