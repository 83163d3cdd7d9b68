/* Finding the newest version of a chunk, and decoding it. */
#include "base/checked.h"
#include "model/definition.h"
#include "report/usage.h"
#include "transfer/job.h"

struct chunk_index job_index(const struct job *job)
{
    medium_trim(&job->file->medium);
    return dataset_index(job->dataset);
}

/* As "chunk at (0, 64)". */
static void prefix_chunk(const struct job *job, const uint64_t coords[])
{
    const struct grid *grid = &job->cutter->grid;
    uint64_t origin[MAX_RANK];
    for (unsigned d = 0; d < grid->rank; d++)
        origin[d] = coords[d] * grid->chunk[d];
    CLEANUP(buffer_free) struct buffer text = {0};
    dims_print(&text, origin, grid->rank);
    error_prefix("chunk at %s", buffer_text(&text));
}

static status locate_committed(struct chunk_place *out, const struct job *job,
                               struct chunk_index *index, const uint64_t coords[])
{
    const struct dataset *dataset = job->dataset;
    TRY(chunk_index_find(out, index, coords));
    if (out->address == ADDR_UNDEF)
        return OK;
    uint64_t end = job->file->medium.end;
    if (dataset->pipeline.count == 0)
        out->size = job->chunk_size;
    REQUIRE(out->size <= end && out->address <= end - out->size, E_CORRUPT,
            "its data at %llu passes the end of the file", (unsigned long long)out->address);
    if (chunk_skips_filters(dataset, &dataset->committed_extent, coords))
        out->mask = MASK_UNFILTERED_EDGE;
    uint64_t expansion = job->decodes ? pipeline_expansion(&dataset->pipeline) : 0;
    REQUIRE(expansion == 0 || job->chunk_size / expansion <= out->size, E_CORRUPT,
            "its %llu bytes at address %llu cannot hold %zu", (unsigned long long)out->size,
            (unsigned long long)out->address, job->chunk_size);
    return OK;
}

static struct chunk_place locate_contiguous(const struct job *job, const uint64_t coords[])
{
    const struct grid *grid = &job->cutter->grid;
    uint64_t offset = 0;
    for (unsigned d = 0; d < grid->rank; d++)
        offset = offset * grid->dims[d] + coords[d] * grid->chunk[d];
    if (job->address == ADDR_UNDEF)
        return (struct chunk_place){.address = ADDR_UNDEF};
    return (struct chunk_place){.address = job->address + offset * job->stored_size};
}

status job_locate(struct source *out, const struct job *job, struct chunk_index *index,
                  const uint64_t coords[])
{
    const struct layout *layout = &job->dataset->layout;
    struct claims *claims = job->file->claims;
    *out = (struct source){.claim.address = ADDR_UNDEF};
    if (layout->kind == H5D_CONTIGUOUS) {
        out->place = locate_contiguous(job, coords);
        return OK;
    }
    struct claim_key key = job_key(job, coords);
    if (claims)
        TRY(claims_get(&out->claim, claims, &key, job->mode));
    out->place = (struct chunk_place){out->claim.address, out->claim.size, out->claim.mask};
    if (out->claim.stage)
        out->raw = claims_stage_bytes(claims, out->claim.stage);
    if (out->claim.version > 0)
        return OK;
    if (layout->kind == H5D_COMPACT) {
        out->raw = layout->compact.data;
        return OK;
    }
    status found = locate_committed(&out->place, job, index, coords);
    if (found != OK)
        prefix_chunk(job, coords);
    return found;
}

status bench_ready(struct bench *bench, const struct job *job)
{
    if (!bench->filters)
        TRY(filter_scratch_create(&bench->filters));
    return buffer_reset(&bench->chunk, job->chunk_size);
}

status job_decode(uint8_t *chunk, const struct job *job, const uint64_t coords[],
                  struct bytes stored, uint32_t mask, struct bench *bench)
{
    PROFILE(usage_note_decode(job->chunk_size, stored.size, job->writing));
    status decoded = pipeline_decode(chunk, job->chunk_size, &job->dataset->pipeline, mask, stored,
                                     job->verify_checksums, bench->filters);
    if (decoded != OK)
        prefix_chunk(job, coords);
    return decoded;
}
