#include "repack/tiles.h"

#include <assert.h>
#include <math.h>

#include "base/checked.h"

/* Storage without chunks is read and written well in runs of this size. */
#define RUN_BYTES (64 * KIB)

/* A tile grows beyond the usual size only for this much less work. */
#define WORTHWHILE_GAIN 1.1

/* The library keeps a record for each chunk of a transfer. */
enum { TILE_CHUNKS_MAX = 4096 };

/* The unit in which a dataset's storage is best moved. */
static void find_grain(hsize_t grain[], const struct form *form)
{
    uint64_t left = divide_up(RUN_BYTES, form->element_size);
    for (unsigned d = form->rank; d-- > 0; left = divide_up(left, grain[d]))
        grain[d] = min_u64(form->layout == H5D_CHUNKED ? form->chunk[d] : left, form->dims[d]);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* How often, on average, tiles of that side touch each grain along one dimension. */
static double touches(uint64_t side, uint64_t grain, uint64_t extent)
{
    if (side >= extent)
        return 1;
    double often = 1 + (double)(grain - common_divisor(side, grain)) / (double)side;
    double tiles = (double)divide_up(extent, side);
    return often < tiles ? often : tiles;
}

struct search {
    struct tiling *tiling;
    hsize_t grains[2][H5S_MAX_RANK];
};

static double work_along(const struct search *search, unsigned d, uint64_t side)
{
    uint64_t extent = search->tiling->dims[d];
    return touches(side, search->grains[0][d], extent) *
           touches(side, search->grains[1][d], extent);
}

/* Makes the change of one side that saves the most work for the memory that it adds. */
static bool grow_for_less_work(const struct search *search, uint64_t most_elements)
{
    struct tiling *tiling = search->tiling;
    uint64_t room = most_elements / elements_of(tiling->tile, tiling->rank), best_side = 0;
    unsigned best = 0;
    double best_worth = 0;
    for (unsigned d = tiling->rank; d-- > 0 && room > 1;) {
        uint64_t side = tiling->tile[d], grain = search->grains[0][d];
        uint64_t factors[] = {2, grain / common_divisor(side, grain),
                              divide_up(tiling->dims[d], side)};
        for (size_t i = 0; i < COUNT_OF(factors); i++) {
            uint64_t longer = min_u64(side * min_u64(factors[i], room), tiling->dims[d]);
            double gain = work_along(search, d, side) / work_along(search, d, longer);
            double worth =
                gain < WORTHWHILE_GAIN ? 0 : log(gain) / log((double)longer / (double)side);
            if (worth > best_worth) {
                best = d;
                best_side = longer;
                best_worth = worth;
            }
        }
    }
    if (best_side > 0)
        tiling->tile[best] = best_side;
    return best_side > 0;
}

static uint64_t elements_within(uint64_t bytes, const struct search *search, size_t element_size)
{
    unsigned rank = search->tiling->rank;
    uint64_t grain =
        min_u64(elements_of(search->grains[0], rank), elements_of(search->grains[1], rank));
    return min_u64(bytes / element_size, min_u64(grain, bytes) * TILE_CHUNKS_MAX);
}

void tiling_choose(struct tiling *out, const struct form *from, const struct form *to,
                   uint64_t usual_bytes, uint64_t most_bytes)
{
    *out = (struct tiling){.rank = from->rank, .dims = from->dims};
    struct search search = {.tiling = out};
    find_grain(search.grains[0], from);
    find_grain(search.grains[1], to);
    for (unsigned d = 0; d < out->rank; d++)
        out->tile[d] = out->step[d] = to->layout == H5D_CHUNKED ? search.grains[1][d] : 1;
    enum { MORE_CHUNKS_FOR_GAIN = 16 };
    uint64_t most = elements_within(most_bytes / MORE_CHUNKS_FOR_GAIN, &search, from->element_size);
    while (grow_for_less_work(&search, most * MORE_CHUNKS_FOR_GAIN))
        continue;
    uint64_t usual = elements_within(usual_bytes, &search, from->element_size);
    for (unsigned d = out->rank; d-- > 0;) {
        uint64_t room = max_u64(usual / elements_of(out->tile, out->rank), 1);
        out->tile[d] = min_u64(out->tile[d] * room, out->dims[d]);
    }
}

static void tile_place(struct box *tile, const struct tiling *tiling, unsigned d, hsize_t inside)
{
    tile->start[d] = inside - inside % tiling->tile[d];
    tile->count[d] = min_u64(tiling->tile[d], tiling->dims[d] - tile->start[d]);
}

void tile_first(struct box *tile, const struct tiling *tiling, const struct box *within)
{
    for (unsigned d = 0; d < tiling->rank; d++)
        tile_place(tile, tiling, d, within->start[d]);
}

bool tile_next(struct box *tile, const struct tiling *tiling, const struct box *within)
{
    for (unsigned d = tiling->rank; d-- > 0;) {
        hsize_t end = tile->start[d] + tile->count[d];
        bool more = end < within->start[d] + within->count[d];
        tile_place(tile, tiling, d, more ? end : within->start[d]);
        if (more)
            return true;
    }
    return false;
}

uint64_t box_elements(const struct box *box, unsigned rank)
{
    return elements_of(box->count, rank);
}

static int compare_rows(const void *a, const void *b, void *width)
{
    const hsize_t *first = a, *second = b;
    for (size_t i = 0; i < *(const size_t *)width; i++)
        if (first[i] != second[i])
            return compare_u64(first[i], second[i]);
    return 0;
}

/* Sorts the parts and drops those that repeat. */
static void parts_tidy(struct parts *parts, unsigned rank)
{
    size_t width = (size_t)3 * rank, kept = 0;
    hsize_t *rows = parts->numbers.items;
    if (!rows)
        return;
    qsort_r(rows, parts->count, width * sizeof *rows, compare_rows, &width);
    for (size_t i = 0; i < parts->count; i++)
        if (kept == 0 || compare_rows(rows + (kept - 1) * width, rows + i * width, &width) != 0)
            memmove(rows + kept++ * width, rows + i * width, width * sizeof *rows);
    parts->count = kept;
    parts->numbers.count = kept * width;
}

/* Adds what lies in both boxes. */
static status parts_add(struct parts *parts, unsigned rank, const struct box *tile,
                        const struct box *box)
{
    size_t used = parts->numbers.count, width = (size_t)3 * rank;
    TRY(VECTOR_RESERVE(&parts->numbers, used + width));
    hsize_t *tile_start = parts->numbers.items + used, *start = tile_start + rank;
    hsize_t *count = start + rank;
    for (unsigned d = 0; d < rank; d++) {
        tile_start[d] = tile->start[d];
        start[d] = max_u64(tile->start[d], box->start[d]);
        count[d] =
            min_u64(tile->start[d] + tile->count[d], box->start[d] + box->count[d]) - start[d];
    }
    parts->numbers.count += width;
    parts->count++;
    return OK;
}

status parts_find(struct parts *out, const struct tiling *tiling, const hsize_t chunk[],
                  const hsize_t offsets[], size_t chunk_count)
{
    unsigned rank = tiling->rank;
    AUTO_FREE struct parts widened = {0};
    struct box whole = {0}, box, tile;
    memcpy(whole.count, tiling->dims, rank * sizeof *whole.count);
    for (size_t i = 0; i < chunk_count; i++) {
        for (unsigned d = 0; d < rank; d++) {
            hsize_t offset = offsets[i * rank + d], before = offset % tiling->step[d];
            box.start[d] = offset - before;
            box.count[d] = min_u64(round_up(before + chunk[d], tiling->step[d]),
                                   tiling->dims[d] - box.start[d]);
        }
        TRY(parts_add(&widened, rank, &whole, &box));
    }
    parts_tidy(&widened, rank); /* Many small chunks may widen to one box of many tiles. */
    for (size_t i = 0; i < widened.count; i++) {
        (void)parts_get(&box, &widened, rank, i);
        tile_first(&tile, tiling, &box);
        do
            TRY(parts_add(out, rank, &tile, &box));
        while (tile_next(&tile, tiling, &box));
    }
    parts_tidy(out, rank);
    return OK;
}

bool parts_get(struct box *out, const struct parts *parts, unsigned rank, size_t position)
{
    size_t width = (size_t)3 * rank, size = rank * sizeof(hsize_t);
    assert(parts->numbers.items && position < parts->count);
    const hsize_t *row = parts->numbers.items + position * width;
    memcpy(out->start, row + rank, size);
    memcpy(out->count, row + width - rank, size);
    return position + 1 == parts->count || memcmp(row, row + width, size) != 0;
}
