/* H5FD: reads and writes. Vectors and selections become one call of the driver for each stretch. */
#include <inttypes.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/driver.h"
#include "api/h5s.h"
#include "base/checked.h"

struct request {
    H5FD_t *file;
    H5FD_mem_t kind;
    hid_t transfer;
    bool writing;
};

static herr_t move(struct request r, haddr_t address, size_t size, const void *bytes)
{
    if (!fd_usable(r.file, r.kind, &r.transfer) || !VALID(bytes, "the buffer is NULL"))
        return -1;
    const H5FD_class_t *class = r.file->cls;
    haddr_t end, allocated = class->get_eoa(r.file, r.kind);
    if (!EXPECT(checked_add(&end, address, size) &&
                    (end <= allocated || (r.file->access_flags & H5F_ACC_SWMR_READ)),
                E_RANGE, "%zu bytes at address %" PRIu64 " pass the end of allocation, %" PRIu64,
                size, address, allocated))
        return -1;
    if (size == 0)
        return 0;
    herr_t result = r.writing
                        ? class->write(r.file, r.kind, r.transfer, address, size, bytes)
                        : class->read(r.file, r.kind, r.transfer, address, size, (void *)bytes);
    return fd_outcome(r.file, result >= 0, r.writing ? "write" : "read");
}

herr_t H5FDread(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t size,
                void *bytes)
{
    API_SCOPE;
    return move((struct request){file, kind, transfer, false}, address, size, bytes);
}

herr_t H5FDwrite(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t size,
                 const void *bytes)
{
    API_SCOPE;
    return move((struct request){file, kind, transfer, true}, address, size, bytes);
}

/* A size of zero, or a kind of H5FD_MEM_NOLIST, repeats the one before it to the end. */
static herr_t move_vector(struct request r, uint32_t count, const H5FD_mem_t kinds[],
                          const haddr_t addresses[], const size_t sizes[],
                          const void *const buffers[])
{
    if (!fd_usable(r.file, H5FD_MEM_DEFAULT, &r.transfer) ||
        !VALID(count == 0 || (kinds && addresses && sizes && buffers), "an array is NULL") ||
        !VALID(count == 0 || (sizes[0] > 0 && kinds[0] != H5FD_MEM_NOLIST),
               "the first size or kind repeats nothing"))
        return -1;
    for (uint32_t i = 0, size = 0, kind = 0; i < count; i++) {
        size += size + 1 == i && sizes[i] > 0;
        kind += kind + 1 == i && kinds[i] != H5FD_MEM_NOLIST;
        r.kind = kinds[kind];
        if (move(r, addresses[i], sizes[size], buffers[i]) < 0)
            return -1;
    }
    return 0;
}

herr_t H5FDread_vector(H5FD_t *file, hid_t transfer, uint32_t count, H5FD_mem_t kinds[],
                       haddr_t addresses[], size_t sizes[], void *buffers[])
{
    API_SCOPE;
    return move_vector((struct request){.file = file, .transfer = transfer}, count, kinds,
                       addresses, sizes, (const void *const *)buffers);
}

herr_t H5FDwrite_vector(H5FD_t *file, hid_t transfer, uint32_t count, H5FD_mem_t kinds[],
                        haddr_t addresses[], size_t sizes[], const void *buffers[])
{
    API_SCOPE;
    return move_vector((struct request){.file = file, .transfer = transfer, .writing = true}, count,
                       kinds, addresses, sizes, buffers);
}

/* A selection as a sequence of stretches. */
struct stretches {
    struct run_walk *walk;
    struct run run;
    uint64_t offset, left; /* Of the present stretch, in elements. */
};

static void stretches_end(struct stretches *each)
{
    if (each->walk)
        run_walk_end(each->walk);
}

static status stretches_begin(struct stretches *out, const struct space *space)
{
    TRY(space_check_within(space, space_extent(space)));
    return run_walk_begin(&out->walk, space, space_extent(space));
}

static bool stretches_ready(struct stretches *each)
{
    if (each->left > 0)
        return true;
    if (each->run.count == 0 && run_walk_next(each->walk, &each->run, 1) == 0)
        return false;
    each->offset = each->run.offset;
    each->left = each->run.length;
    each->run.offset += each->run.step;
    each->run.count--;
    return true;
}

static herr_t move_selected(struct request r, hid_t memory_id, hid_t file_id, haddr_t base,
                            size_t size, const char *buffer)
{
    const struct space *memory = id_space(memory_id), *file = memory ? id_space(file_id) : NULL;
    CLEANUP(stretches_end) struct stretches here = {0};
    CLEANUP(stretches_end) struct stretches there = {0};
    haddr_t end;
    if (!file ||
        !VALID(space_selected(memory) == space_selected(file),
               "the two selections have different numbers of elements") ||
        !VALID(checked_mul(&end, extent_count(space_extent(file)), size) &&
                   checked_add(&end, end, base),
               "the selection passes the largest address") ||
        stretches_begin(&here, memory) != OK || stretches_begin(&there, file) != OK)
        return -1;
    while (stretches_ready(&here) && stretches_ready(&there)) {
        uint64_t count = min_u64(here.left, there.left);
        if (move(r, base + there.offset * size, count * size, buffer + here.offset * size) < 0)
            return -1;
        here.offset += count;
        here.left -= count;
        there.offset += count;
        there.left -= count;
    }
    return 0;
}

/* A size of zero, or a NULL buffer, repeats the one before it to the end. */
static herr_t move_selections(struct request r, uint32_t count, const hid_t memory_spaces[],
                              const hid_t file_spaces[], const haddr_t offsets[],
                              const size_t sizes[], const void *const buffers[])
{
    if (!fd_usable(r.file, r.kind, &r.transfer) ||
        !VALID(count == 0 || (memory_spaces && file_spaces && offsets && sizes && buffers),
               "an array is NULL") ||
        !VALID(count == 0 || (sizes[0] > 0 && buffers[0]),
               "the first size or buffer repeats nothing"))
        return -1;
    for (uint32_t i = 0, size = 0, buffer = 0; i < count; i++) {
        size += size + 1 == i && sizes[i] > 0;
        buffer += buffer + 1 == i && buffers[i];
        if (move_selected(r, memory_spaces[i], file_spaces[i], offsets[i], sizes[size],
                          buffers[buffer]) < 0)
            return -1;
    }
    return 0;
}

#define SELECTION_CALL(call, Buffer, writing)                                                  \
    herr_t call(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, uint32_t count,                 \
                hid_t memory_spaces[], hid_t file_spaces[], haddr_t offsets[], size_t sizes[], \
                Buffer *buffers[])                                                             \
    {                                                                                          \
        API_SCOPE;                                                                             \
        return move_selections((struct request){file, kind, transfer, writing}, count,         \
                               memory_spaces, file_spaces, offsets, sizes,                     \
                               (const void *const *)buffers);                                  \
    }

SELECTION_CALL(H5FDread_selection, void, false)
SELECTION_CALL(H5FDread_from_selection, void, false)
SELECTION_CALL(H5FDread_vector_from_selection, void, false)
SELECTION_CALL(H5FDwrite_selection, const void, true)
SELECTION_CALL(H5FDwrite_from_selection, const void, true)
SELECTION_CALL(H5FDwrite_vector_from_selection, const void, true)
