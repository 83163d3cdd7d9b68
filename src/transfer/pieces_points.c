/* Pieces of a list of points: a counting sort by chunk, which keeps the order within each. */
#include "base/checked.h"
#include "space/select.h"
#include "transfer/pieces.h"

/* A pass over scattered points visits every chunk, so passes are long. */
enum { PASS_DOTS_MAX = 1 << 22, BLOCK = 256, RECENT = 1024 };

_Static_assert(PASS_PIECES_MAX - 1 <= UINT16_MAX, "a point's home is the index of its piece");

struct sorter {
    struct cutter *cutter;
    struct dot *dots;
    uint16_t *homes;
    size_t count, changes; /* How many points have a home, and how many not that of the last. */
    struct table pieces;
    uint16_t recent[RECENT]; /* A guess at a chunk's piece, by the low bits of its number. */
};

static void sorter_free(struct sorter *sorter)
{
    table_free(&sorter->pieces);
}

bool points_match(struct cutter *cutter, struct selection file, struct selection memory,
                  uint64_t count)
{
    uint64_t in_memory = memory.space ? extent_count(memory.extent) : count;
    if (cutter->distinct || !grid_has_shape(&cutter->grid, file.extent) ||
        max_u64(in_memory, cutter->grid.chunk_elements) > UINT32_MAX)
        return false;
    cutter->points.next = space_points(file.space);
    cutter->points.offset = space_offset(file.space);
    return true;
}

/* Gives the next points their chunks' numbers and their places there, a dimension at a time. */
static void locate(uint64_t numbers[], struct dot dots[], const struct cutter *cutter, size_t count)
{
    const struct grid *grid = &cutter->grid;
    memset(numbers, 0, count * sizeof *numbers);
    memset(dots, 0, count * sizeof *dots);
    for (size_t d = 0, rank = grid->rank; d < rank; d++) {
        uint64_t side = grid->chunk[d], chunks = divide_up(grid->dims[d], side);
        uint64_t offset = (uint64_t)cutter->points.offset[d];
        bool shifts = chunks == 1 || (side & (side - 1)) == 0;
        int shift = chunks == 1 ? 63 : __builtin_ctzll(side);
        const uint64_t *point = cutter->points.next + d;
        for (size_t i = 0; i < count; i++, point += rank) {
            uint64_t at = *point + offset, coord = shifts ? at >> shift : at / side;
            numbers[i] = numbers[i] * chunks + coord;
            dots[i].in_chunk = (uint32_t)(dots[i].in_chunk * side + at - coord * side);
        }
    }
}

/* Stops early when the pass has no room for another piece. */
static status house_block(struct sorter *sorter, size_t count)
{
    struct cutter *cutter = sorter->cutter;
    struct piece *pieces = cutter->pieces.items;
    uint64_t numbers[BLOCK];
    locate(numbers, sorter->dots + sorter->count, cutter, count);
    uint16_t *homes = sorter->homes + sorter->count;
    uint16_t last = sorter->count > 0 ? homes[-1] : 0;
    size_t i = 0, changes = 0;
    while (i < count) {
        uint16_t home = sorter->recent[numbers[i] % RECENT];
        if (pieces[home].number != numbers[i]) {
            struct piece *piece;
            TRY(pieces_find(&piece, cutter, &sorter->pieces, numbers[i]));
            home = sorter->recent[numbers[i] % RECENT] = (uint16_t)(piece - pieces);
            count = cutter->pieces.count < PASS_PIECES_MAX ? count : i + 1;
        }
        pieces[home].elements++;
        changes += home != last;
        homes[i++] = last = home;
    }
    sorter->count += count;
    sorter->changes += changes;
    cutter->points.next += count * cutter->grid.rank;
    return OK;
}

static void pair_with_memory(struct dot dots[], size_t count, struct run_reader *memory)
{
    while (count > 0) {
        const struct run *run = run_reader_peek(memory);
        size_t length = min_u64(run->length - memory->used, count);
        uint32_t first = (uint32_t)(run->offset + memory->used);
        for (size_t i = 0; i < length; i++)
            dots[i].in_memory = first + (uint32_t)i;
        run_reader_skip(memory, length, 1);
        dots += length;
        count -= length;
    }
}

static status group(const struct sorter *sorter)
{
    struct cutter *cutter = sorter->cutter;
    uint32_t first = 0;
    VECTOR_EACH (piece, &cutter->pieces) {
        piece->first_span = piece->last_span = first;
        first += (uint32_t)piece->elements;
    }
    if (sorter->changes < cutter->pieces.count) /* Each piece's points came together. */
        return OK;
    struct buffer sorted = cutter->points.unsorted;
    cutter->points.unsorted = cutter->points.dots;
    cutter->points.dots = sorted;
    TRY(buffer_reset(&cutter->points.dots, sorter->count * sizeof(struct dot)));
    struct dot *dots = (void *)cutter->points.dots.data;
    for (size_t i = 0; i < sorter->count; i++)
        dots[cutter->pieces.items[sorter->homes[i]].last_span++] = sorter->dots[i];
    return OK;
}

status points_cut(struct cutter *cutter)
{
    size_t most = min_u64(cutter->left, PASS_DOTS_MAX);
    TRY(pieces_reserve(cutter));
    TRY(buffer_reset(&cutter->points.dots, most * sizeof(struct dot)));
    TRY(buffer_reset(&cutter->points.homes, most * sizeof(uint16_t)));
    CLEANUP(sorter_free)
    struct sorter sorter = {.cutter = cutter,
                            .dots = (void *)cutter->points.dots.data,
                            .homes = (void *)cutter->points.homes.data};
    cutter->pieces.items[0].number = UINT64_MAX; /* So that no first guess is right. */
    while (sorter.count < most && cutter->pieces.count < PASS_PIECES_MAX)
        TRY(house_block(&sorter, min_u64(most - sorter.count, BLOCK)));
    pair_with_memory(sorter.dots, sorter.count, &cutter->memory);
    cutter->left -= sorter.count;
    TRY(group(&sorter));
    return pieces_order(cutter);
}
