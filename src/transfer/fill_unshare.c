#include "base/checked.h"
#include "model/garbage.h"
#include "model/heap.h"
#include "transfer/chunks.h"

enum { BLOCK_BYTES = MIB };

struct copier {
    struct job job;
    struct conversion *conversion;
    struct convert_context context;
    heap_id_list contents; /* Of the fill value. */
    struct buffer stored, elements, element;
};

static void copier_free(struct copier *copier)
{
    job_end(&copier->job);
    conversion_free(copier->conversion);
    buffer_free(&copier->stored);
    buffer_free(&copier->elements);
    buffer_free(&copier->element);
    VECTOR_FREE(&copier->contents);
}

/* A write of some members of a compound leaves the others as the fill value's. A chance match only
 * costs a copy. */
static bool shares_with_fill(const struct copier *copier, const uint8_t *element)
{
    size_t width = copier->job.file->medium.widths.offset;
    VECTOR_EACH (id, &copier->contents) {
        uint8_t stored[sizeof id->address + sizeof id->index];
        memcpy(mempcpy(stored, &id->address, width), &id->index, sizeof id->index);
        if (memmem(element, copier->job.stored_size, stored, width + sizeof id->index))
            return true;
    }
    return false;
}

static status copy_fills(bool *changed, struct copier *copier, uint8_t *elements, size_t size)
{
    struct buffer *old = &copier->element;
    TRY(buffer_reset(old, copier->job.stored_size));
    *changed = false;
    for (uint8_t *element = elements; element < elements + size; element += old->size) {
        if (!shares_with_fill(copier, element))
            continue;
        memcpy(old->data, element, old->size);
        TRY(conversion_run(copier->conversion, element, old->data, 1, &copier->context));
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
    if (list.claims.count > 0) /* Otherwise the filters may be missing. */
        TRY(job_aim(&copier->job, copier->job.object, 0));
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
    if (fill.size == 0 || !type_uses_heap(dataset->type) || dataset->layout.kind == H5D_VIRTUAL)
        return OK;
    CLEANUP(copier_free) struct copier copier = {0};
    TRY(heap_ids_in(&copier.contents, NULL, object->file, dataset->type, fill.data, 1));
    if (copier.contents.count == 0)
        return OK;
    TRY(job_begin(&copier.job, object->file, true));
    TRY(job_measure(&copier.job, object));
    copier.job.mode = TOGETHER;
    copier.job.exclusive = true;
    /* Compact values begin as repeats of the fill value. Writing nothing gives them a claim. */
    if (dataset->layout.kind == H5D_COMPACT && object_is_new(object) &&
        extent_count(&dataset->extent) > 0)
        TRY(write_filtered(&copier.job, &(struct piece){.coords = (uint64_t[MAX_RANK]){0}}, 1));
    TRY(conversion_plan(&copier.conversion, dataset->type, dataset->type));
    TRY(heap_attach(&copier.context, object->file));
    return unshare_claimed(&copier);
}
