#include "base/checked.h"
#include "model/garbage.h"
#include "model/heap.h"
#include "transfer/chunks.h"

enum { BLOCK_BYTES = MIB };

struct copier {
    struct job job;
    struct conversion *conversion;
    struct convert_context context;
    struct buffer stored, elements;
};

static void copier_free(struct copier *copier)
{
    job_end(&copier->job);
    conversion_free(copier->conversion);
    buffer_free(&copier->stored);
    buffer_free(&copier->elements);
}

static status copy_fills(bool *changed, struct copier *copier, uint8_t *elements, size_t size)
{
    struct bytes fill = copier->job.dataset->fill.value;
    *changed = false;
    for (uint8_t *element = elements; element < elements + size; element += fill.size) {
        if (memcmp(element, fill.data, fill.size) != 0)
            continue;
        TRY(conversion_run(copier->conversion, element, fill.data, 1, &copier->context));
        *changed = true;
    }
    return OK;
}

/* No commit points to this storage yet, so it may change where it lies. */
static status unshare_unfiltered(struct copier *copier, const struct claim *claim)
{
    struct storage *storage = copier->job.storage;
    size_t block = round_up(BLOCK_BYTES, copier->job.stored_size);
    for (uint64_t done = 0; done < claim->size; done += block) {
        struct buffer *elements = &copier->elements;
        bool changed;
        TRY(buffer_reset(elements, min_u64(block, claim->size - done)));
        TRY(storage_read(storage, claim->address + done, elements->data, elements->size));
        TRY(copy_fills(&changed, copier, elements->data, elements->size));
        if (changed)
            TRY(storage_write(storage, claim->address + done, elements->data, elements->size));
    }
    return OK;
}

static status unshare_filtered(struct copier *copier, const struct claim *claim,
                               const uint64_t coords[])
{
    const struct job *job = &copier->job;
    struct bench *bench = &job->work->benches[0];
    struct buffer *stored = &copier->stored;
    bool changed;
    uint32_t mask;
    TRY(bench_ready(bench, job));
    TRY(buffer_reset(stored, claim->size));
    TRY(storage_read(job->storage, claim->address, stored->data, stored->size));
    TRY(job_decode(bench->chunk.data, job, coords, buffer_bytes(stored), claim->mask, bench));
    TRY(copy_fills(&changed, copier, bench->chunk.data, job->chunk_size));
    if (!changed)
        return OK;
    stored->size = 0;
    TRY(pipeline_encode(stored, &mask, &job->dataset->pipeline, buffer_bytes(&bench->chunk),
                        bench->filters));
    return store_encoded(job, coords, buffer_bytes(stored), mask);
}

static status unshare_claimed(struct copier *copier)
{
    const struct dataset *dataset = copier->job.dataset;
    struct claims *claims = dataset->file->claims;
    CLEANUP(claim_list_free) struct claim_list list = {0};
    TRY(claims_list(&list, claims, dataset->store));
    for (size_t i = 0; i < list.claims.count; i++) {
        const struct claim *claim = &list.claims.items[i];
        bool changed;
        if (claim->stage)
            TRY(copy_fills(&changed, copier, claims_stage_bytes(claims, claim->stage),
                           copier->job.chunk_size));
        else if (claim->address == ADDR_UNDEF)
            continue;
        else if (dataset->pipeline.count == 0 || claim->mask == MASK_UNFILTERED_EDGE)
            TRY(unshare_unfiltered(copier, claim));
        else
            TRY(unshare_filtered(copier, claim, list.coords.items + i * dataset->layout.rank));
    }
    return OK;
}

status fill_unshare(struct object *object)
{
    struct dataset *dataset = object->dataset;
    struct bytes fill = dataset_fill(dataset);
    AUTO_FREE heap_id_list contents = {0};
    if (fill.size == 0 || !type_uses_heap(dataset->type) || dataset->layout.kind == H5D_VIRTUAL)
        return OK;
    TRY(heap_ids_in(&contents, NULL, object->file, dataset->type, fill.data, 1));
    if (contents.count == 0)
        return OK;
    CLEANUP(copier_free) struct copier copier = {0};
    TRY(job_begin(&copier.job, object->file, true));
    TRY(job_aim(&copier.job, object, 0));
    copier.job.mode = TOGETHER;
    TRY(conversion_plan(&copier.conversion, dataset->type, dataset->type));
    TRY(heap_attach(&copier.context, object->file));
    return unshare_claimed(&copier);
}
