/* Elements on their way through memory, in the dataset's own type, so that no bit changes. */
#include "base/checked.h"
#include "repack/job.h"
#include "repack/tiles.h"

/* Variable-length contents have no size that is known beforehand. A read that passes this is given
 * up, and done in halves. */
#define CONTENTS_BYTES_MAX (64 * MIB)

struct contents {
    struct pool pool;
    uint64_t room;
    bool overflowed;
};

static void contents_free(struct contents *contents)
{
    pool_free(&contents->pool);
}

static void *contents_allocate(size_t size, void *context)
{
    struct contents *contents = context;
    contents->overflowed |= size > contents->room;
    if (contents->overflowed)
        return NULL;
    contents->room -= size;
    return pool_alloc(&contents->pool, max_u64(size, 1));
}

static void contents_release(void *block, void *context)
{
    (void)block, (void)context;
}

/* The same elements in the file and in memory. */
struct selection {
    hid_t file, memory;
    uint64_t count;
};

static status write_elements(const struct passage *passage, struct selection selection,
                             void *buffer)
{
    const struct form *from = passage->from;
    if (from->holdings & HOLDS_REFERENCES)
        TRY(references_carry(passage->job, from->type, buffer, selection.count));
    CALL(H5Dwrite(passage->to->dataset, from->type, selection.memory, selection.file,
                  passage->write_transfer, buffer));
    return OK;
}

static status pass(bool *overflowed, const struct passage *passage, struct selection selection)
{
    const struct form *from = passage->from;
    struct buffer *elements = &passage->job->elements;
    size_t size;
    REQUIRE_MEMORY(checked_mul(&size, selection.count, from->element_size));
    TRY(buffer_reset(elements, size));
    /* A read leaves what has no storage and no fill value, and the padding that it converts past.
     */
    if (from->holdings || passage->sparse)
        memset(elements->data, 0, size);
    CLEANUP(contents_free)
    struct contents contents = {.room = selection.count > 1 ? CONTENTS_BYTES_MAX : UINT64_MAX};
    AUTO_ID hid_t reading = from->holdings ? CALL(H5Pcreate(H5P_DATASET_XFER)) : H5P_DEFAULT;
    if (from->holdings)
        CALL(
            H5Pset_vlen_mem_manager(reading, contents_allocate, &contents, contents_release, NULL));
    if (H5Dread(from->dataset, from->type, selection.memory, selection.file, reading,
                elements->data) < 0) {
        *overflowed = contents.overflowed;
        return contents.overflowed ? OK : call_failure();
    }
    status written = write_elements(passage, selection, elements->data);
    if (from->holdings & HOLDS_REFERENCES &&
        H5Treclaim(from->type, selection.memory, reading, elements->data) < 0 && written == OK)
        return call_failure();
    return written;
}

/* Cuts between OUT's chunks where it can. */
static status copy_halves(const struct passage *passage, const struct box *box)
{
    unsigned rank = passage->from->rank, d = 0;
    const hsize_t *chunk = passage->to->chunk;
    while (d < rank && box->count[d] <= max_u64(chunk[d], 1))
        d++;
    hsize_t step = d < rank ? max_u64(chunk[d], 1) : 1;
    for (d = d < rank ? d : 0; box->count[d] == 1;)
        d++;
    struct box half = *box;
    half.count[d] = divide_up(box->count[d], step) / 2 * step;
    TRY(elements_copy_box(passage, &half));
    half.start[d] += half.count[d];
    half.count[d] = box->count[d] - half.count[d];
    return elements_copy_box(passage, &half);
}

status elements_copy_box(const struct passage *passage, const struct box *box)
{
    const struct form *from = passage->from;
    struct selection selection = {from->space, from->space, box_elements(box, from->rank)};
    bool is_part = selection.count < from->count, overflowed = false;
    AUTO_ID hid_t file = 0, memory = 0;
    if (is_part) {
        selection.file = file = CALL(H5Scopy(from->space));
        selection.memory = memory = CALL(H5Screate_simple((int)from->rank, box->count, NULL));
        CALL(H5Sselect_hyperslab(file, H5S_SELECT_SET, box->start, NULL, box->count, NULL));
    }
    TRY(pass(&overflowed, passage, selection));
    return overflowed ? copy_halves(passage, box) : OK;
}

status elements_copy_selection(const struct passage *passage, hid_t selection)
{
    hsize_t count = (hsize_t)CALL(H5Sget_select_npoints(selection));
    AUTO_ID hid_t memory = CALL(H5Screate_simple(1, &count, NULL));
    return pass(&(bool){false}, passage, (struct selection){selection, memory, count});
}
