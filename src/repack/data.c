/* A dataset's data, by the cheapest of three ways: chunks as they are stored, every tile, or the
 * parts of tiles that IN stores. */
#include "base/checked.h"
#include "repack/console.h"
#include "repack/crew.h"
#include "repack/job.h"
#include "repack/tiles.h"

#define TILE_BYTES_MAX     (256 * MIB)
#define WRITE_BEHIND_BYTES (8 * MIB)

/* Variable-length elements are small beside their contents. */
enum { VARIABLE_SHRINKAGE = 8, RUN_CHUNKS_MAX = 4096 };

/* The chunks that IN stores, in row-major order. */
struct stored {
    unsigned rank;
    VECTOR(hsize_t) offsets, sizes;
};

struct copy {
    struct passage passage;
    struct turns *turns;
    struct stored stored;
    uint64_t stored_bytes;
    struct tiling tiling;
};

static void copy_free(struct copy *copy)
{
    VECTOR_FREE(&copy->stored.offsets);
    VECTOR_FREE(&copy->stored.sizes);
}

void data_advance(struct job *job, uint64_t bytes)
{
    console_advance(bytes);
    job->unwritten_bytes += bytes;
    if (job->unwritten_bytes < WRITE_BEHIND_BYTES)
        return;
    job->unwritten_bytes = 0;
    draft_write_behind(&job->draft);
}

static status add_chunk(struct stored *stored, const hsize_t offset[], hsize_t size)
{
    for (unsigned d = 0; d < stored->rank; d++)
        TRY(VECTOR_PUSH(&stored->offsets, offset[d]));
    return VECTOR_PUSH(&stored->sizes, size);
}

static int visit_chunk(const hsize_t offset[], unsigned mask, haddr_t address, hsize_t size,
                       void *stored)
{
    (void)mask, (void)address;
    return add_chunk(stored, offset, size) == OK ? H5_ITER_CONT : H5_ITER_STOP;
}

static status take_turn(bool *mine, const struct copy *copy, uint64_t lone_chunks)
{
    *mine = true;
    return copy->turns ? turns_next(mine, copy->turns, lone_chunks) : OK;
}

static status copy_stored_chunk(const struct copy *copy, size_t position)
{
    const struct passage *passage = &copy->passage;
    const hsize_t *offset = copy->stored.offsets.items + position * copy->stored.rank;
    struct buffer *bytes = &passage->job->elements;
    size_t size = copy->stored.sizes.items[position];
    uint32_t mask;
    TRY(buffer_reset(bytes, size));
    CALL(H5Dread_chunk2(passage->from->dataset, H5P_DEFAULT, offset, &mask, bytes->data, &size));
    REQUIRE(size == bytes->size, E_CORRUPT, "its chunk index gives two sizes for one chunk");
    CALL(H5Dwrite_chunk(passage->to->dataset, H5P_DEFAULT, mask, offset, size, bytes->data));
    return OK;
}

static status copy_stored_chunks(const struct copy *copy)
{
    const hsize_t *sizes = copy->stored.sizes.items;
    struct job *job = copy->passage.job;
    for (size_t first = 0, end = 0; first < copy->stored.sizes.count; first = end) {
        uint64_t bytes = 0;
        while (end < min_u64(copy->stored.sizes.count, first + RUN_CHUNKS_MAX) &&
               bytes < job->tile_bytes)
            bytes += sizes[end++];
        bool mine;
        TRY(take_turn(&mine, copy, end - first));
        for (size_t i = first; mine && i < end; i++)
            TRY(copy_stored_chunk(copy, i));
        data_advance(job, bytes);
    }
    return OK;
}

static void advance_by_share(const struct copy *copy, uint64_t part, uint64_t whole)
{
    data_advance(copy->passage.job,
                 (uint64_t)((double)copy->stored_bytes * (double)part / (double)whole));
}

static status copy_every_tile(const struct copy *copy)
{
    const struct form *from = copy->passage.from;
    struct box whole = {0}, tile;
    memcpy(whole.count, from->dims, sizeof whole.count);
    tile_first(&tile, &copy->tiling, &whole);
    do {
        bool mine;
        TRY(take_turn(&mine, copy, 0));
        if (mine)
            TRY(elements_copy_box(&copy->passage, &tile));
        advance_by_share(copy, box_elements(&tile, from->rank), from->count);
    } while (tile_next(&tile, &copy->tiling, &whole));
    return OK;
}

/* The parts from `first` to before `end`, which are those of one tile. */
static status copy_parts(const struct copy *copy, const struct parts *parts, size_t first,
                         size_t end)
{
    const struct form *from = copy->passage.from;
    bool one_by_one = end - first == 1 || from->holdings & HOLDS_VARIABLE;
    AUTO_ID hid_t selection = one_by_one ? 0 : CALL(H5Scopy(from->space));
    for (size_t i = first; i < end; i++) {
        struct box part;
        (void)parts_get(&part, parts, from->rank, i);
        if (one_by_one)
            TRY(elements_copy_box(&copy->passage, &part));
        else
            CALL(H5Sselect_hyperslab(selection, i == first ? H5S_SELECT_SET : H5S_SELECT_OR,
                                     part.start, NULL, part.count, NULL));
    }
    return one_by_one ? OK : elements_copy_selection(&copy->passage, selection);
}

static status copy_stored_parts(const struct copy *copy)
{
    const struct form *from = copy->passage.from;
    AUTO_FREE struct parts parts = {0};
    TRY(parts_find(&parts, &copy->tiling, from->chunk, copy->stored.offsets.items,
                   copy->stored.sizes.count));
    for (size_t first = 0, end = 0; first < parts.count; first = end) {
        struct box part;
        while (!parts_get(&part, &parts, from->rank, end++))
            continue;
        bool mine;
        TRY(take_turn(&mine, copy, 0));
        if (mine)
            TRY(copy_parts(copy, &parts, first, end));
        advance_by_share(copy, end - first, parts.count);
    }
    return OK;
}

static status survey_storage(struct copy *copy)
{
    const struct form *from = copy->passage.from;
    if (from->layout != H5D_CHUNKED) {
        H5D_space_status_t state;
        CALL(H5Dget_space_status(from->dataset, &state));
        copy->stored_bytes = state == H5D_SPACE_STATUS_NOT_ALLOCATED ? 0 : from->bytes;
        return OK;
    }
    copy->stored.rank = from->rank;
    if (CALL(H5Dchunk_iter(from->dataset, H5P_DEFAULT, visit_chunk, &copy->stored)))
        return error_latest()->code;
    VECTOR_EACH (size, &copy->stored.sizes)
        copy->stored_bytes += max_u64(*size, 1);
    struct box grid;
    for (unsigned d = 0; d < from->rank; d++)
        grid.count[d] = divide_up(from->dims[d], from->chunk[d]);
    copy->passage.sparse = copy->stored.sizes.count < box_elements(&grid, from->rank);
    return OK;
}

static void choose_tiles(struct copy *copy)
{
    const struct form *from = copy->passage.from;
    uint64_t usual = copy->passage.job->tile_bytes;
    if (from->holdings & HOLDS_VARIABLE)
        usual /= VARIABLE_SHRINKAGE;
    /* Larger tiles must not leave ranks without any. */
    uint64_t share = copy->turns ? divide_up(from->bytes, crew()->size) : UINT64_MAX;
    tiling_choose(&copy->tiling, from, copy->passage.to, usual,
                  max_u64(usual, min_u64(share, TILE_BYTES_MAX)));
}

status data_copy(struct job *job, struct turns *turns, struct form *from, hid_t to)
{
    AUTO_FORM struct form made = {0};
    CLEANUP(copy_free) struct copy copy = {.passage = {job, from, &made}, .turns = turns};
    TRY(form_measure(from));
    if (from->count == 0)
        return OK;
    TRY(survey_storage(&copy));
    if (copy.stored_bytes == 0)
        return OK;
    bool as_stored;
    TRY(form_read(&made, to));
    TRY(forms_share_chunks(&as_stored, from, &made));
    if (as_stored)
        return copy_stored_chunks(&copy);
    TRY(form_measure(&made));
    choose_tiles(&copy);
    AUTO_ID hid_t transfer = turns ? CALL(H5Pcreate(H5P_DATASET_XFER)) : H5P_DEFAULT;
    if (turns)
        CALL(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
    copy.passage.write_transfer = transfer;
    return copy.passage.sparse ? copy_stored_parts(&copy) : copy_every_tile(&copy);
}
