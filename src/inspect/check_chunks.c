/* A dataset's chunk index, and where it puts the chunks. */
#include <inttypes.h>

#include "base/checked.h"
#include "format/btree1.h"
#include "inspect/check_decode.h"
#include "type/definition.h"

static status check_place(const struct chunk_job *job, size_t chunk)
{
    const struct dataset *dataset = job->dataset;
    const struct layout *layout = &dataset->layout;
    uint64_t size = job->chunks.places.items[chunk].size;
    REQUIRE(dataset->pipeline.count > 0 || size == dataset_unit_size(dataset), E_CORRUPT,
            "it has %" PRIu64 " bytes instead of %" PRIu64, size, dataset_unit_size(dataset));
    for (unsigned d = 0; d < layout->rank; d++)
        REQUIRE(coords_of(job, chunk)[d] <
                    divide_up(dataset->extent.max_dims[d], layout->chunk_dims[d]),
                E_CORRUPT, "it lies beyond the dataset's maximum extent");
    return OK;
}

static status check_index(struct check *check, const struct chunk_index *index)
{
    const struct layout *layout = index->layout;
    TRY(chunk_index_verify(index));
    if (layout->index != H5D_CHUNK_IDX_BTREE)
        return OK;
    struct btree1 tree =
        btree1_of_chunks(index->medium, layout->address, layout->rank, layout->element_size);
    bool siblings_agree;
    TRY(btree1_siblings_agree(&siblings_agree, &tree));
    if (!siblings_agree)
        check_find(check, SEVERITY_NOTE,
                   "B-tree at address %" PRIu64 " has a node that names a wrong neighbour, as a "
                   "killed job can leave; reading does not need it",
                   layout->address);
    return OK;
}

status check_chunks(struct check *check, struct dataset *taken)
{
    AUTO_DATASET struct dataset *dataset = taken;
    struct chunk_job *job;
    TRY(chunk_job_add(&job, check, &dataset));
    struct chunk_index index = dataset_index(job->dataset);
    /* The chunks that are listed before a fault in the index are still checked. */
    if (check_passes(check, chunk_index_list(&job->chunks, &index)) &&
        check_passes(check, check_hold_released(check, "the chunk index",
                                                chunk_index_destroy_structure(&index))))
        check_passes(check, check_index(check, &index));
    check->totals.chunks += job->chunks.places.count;
    for (size_t i = 0; i < job->chunks.places.count; i++) {
        struct chunk_place place = job->chunks.places.items[i];
        status result = check_place(job, i);
        if (result == OK)
            TRY(check_hold(check, "a chunk", (struct stretch){place.address, place.size}));
        else
            chunk_job_note_failure(job, i, result);
    }
    if (job->failures == 0 && (index.filtered || type_holds_addresses(job->dataset->type)))
        return chunk_job_decode(check, job);
    return OK;
}
