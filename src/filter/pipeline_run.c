/* Running a chunk through a pipeline. Each step reads where the one before it wrote, and the last
 * writes straight to the destination. */
#include <libdeflate.h>
#include <zstd.h>

#include "base/checked.h"
#include "base/profile.h"
#include "filter/deflate.h"
#include "filter/outside.h"
#include "filter/registry.h"

/* The size of a step's input is unknown if a compressor comes before it. This limit bounds what a
 * damaged file can make us allocate. */
static size_t intermediate_limit(size_t chunk_size)
{
    return 2 * chunk_size + MIB;
}

status filter_scratch_create(struct filter_scratch **out)
{
    *out = calloc(1, sizeof **out);
    REQUIRE_MEMORY(*out);
    return OK;
}

void filter_scratch_free(struct filter_scratch *scratch)
{
    if (!scratch)
        return;
    buffer_free(&scratch->stages[0]);
    buffer_free(&scratch->stages[1]);
    buffer_free(&scratch->shuffled);
    deflater_free(scratch->deflater);
    libdeflate_free_decompressor(scratch->inflater);
    ZSTD_freeCCtx(scratch->zstd_encoder);
    ZSTD_freeDCtx(scratch->zstd_decoder);
    free(scratch);
}

status pipeline_prepare(bool *thread_safe, const struct pipeline *pipeline, bool writing)
{
    *thread_safe = true;
    for (size_t i = 0; i < pipeline->count; i++) {
        const struct filter_step *step = &pipeline->steps[i];
        struct filter filter;
        TRY(filter_for_step(&filter, step));
        if (!filter.outside)
            continue;
        *thread_safe = false;
        REQUIRE(!writing || filter.outside->encoder_present || step->flags & H5Z_FLAG_OPTIONAL,
                E_FILTER, "filter %d can decode but not encode", step->id);
    }
    return OK;
}

/* A chunk on its way to being stored. */
struct encoding {
    struct bytes data;
    struct buffer *holder; /* The buffer that ends with `data`, or NULL while it is the caller's. */
    size_t planes;
    struct filter_scratch *scratch;
};

static bool only_adds_trailer(const struct filter_step *step)
{
    const struct codec *codec = filter_lookup(step->id).builtin;
    return codec && codec->add_trailer;
}

/* The stage that does not hold the data, emptied. */
static struct buffer *free_stage(struct encoding *e)
{
    struct buffer *stage = &e->scratch->stages[e->holder == &e->scratch->stages[0]];
    stage->size = 0;
    stage->failed = false;
    return stage;
}

static status move_to(struct encoding *e, struct buffer *target)
{
    if (e->holder != target)
        buffer_put(target, e->data.data, e->data.size);
    return buffer_status(target);
}

static status run_encoder(struct encoding *e, struct buffer *target, const struct filter_step *step)
{
    struct filter filter = filter_lookup(step->id);
    struct codec_call call = {.step = step, .scratch = e->scratch, .planes = e->planes};
    if (filter.outside && filter.outside->encoder_present)
        return outside_encode(target, filter.outside, e->data, &call);
    if (!filter.builtin)
        return filter_missing(step);
    if (filter.builtin->encode)
        return filter.builtin->encode(target, e->data, &call);
    TRY(move_to(e, target));
    filter.builtin->add_trailer(target, target->size - e->data.size);
    return buffer_status(target);
}

/* On failure the data stays where it was. */
static status encode_step(struct encoding *e, struct buffer *target, const struct filter_step *step)
{
    size_t start = target->size - (e->holder == target ? e->data.size : 0);
    TRY(run_encoder(e, target, step));
    e->data = (struct bytes){target->data + start, target->size - start};
    e->holder = target;
    e->planes = step->id == H5Z_FILTER_SHUFFLE ? step->values[0] : 1;
    return OK;
}

static status encode_steps(struct buffer *out, uint32_t *mask, const struct pipeline *pipeline,
                           struct encoding *e)
{
    size_t limit = intermediate_limit(e->data.size);
    size_t last_rewriter = pipeline->count > 0 ? pipeline->count - 1 : 0;
    while (last_rewriter > 0 && only_adds_trailer(&pipeline->steps[last_rewriter]))
        last_rewriter--;
    for (size_t i = 0; i < pipeline->count; i++) {
        const struct filter_step *step = &pipeline->steps[i];
        REQUIRE(e->data.size <= limit, E_LIMIT,
                "a filter grew a chunk past %zu bytes, the most that another filter may be given",
                limit);
        status result = encode_step(e, i >= last_rewriter ? out : free_stage(e), step);
        if (result == E_FILTER && step->flags & H5Z_FLAG_OPTIONAL) {
            error_clear();
            *mask |= 1U << i;
        } else if (result != OK) {
            return result;
        }
    }
    return move_to(e, out);
}

status pipeline_encode(struct buffer *out, uint32_t *mask, const struct pipeline *pipeline,
                       struct bytes chunk, struct filter_scratch *scratch)
{
    PHASE(PHASE_CODEC);
    struct encoding encoding = {.data = chunk, .planes = 1, .scratch = scratch};
    size_t start = out->size;
    *mask = 0;
    status result = encode_steps(out, mask, pipeline, &encoding);
    if (result != OK)
        out->size = start;
    return result;
}

static bool was_applied(uint32_t mask, size_t index)
{
    return !(mask >> index & 1U);
}

/* The most that step `index` can have been given when the chunk was encoded. */
static size_t input_limit(const struct pipeline *pipeline, uint32_t mask, size_t index,
                          size_t chunk_size)
{
    size_t limit = chunk_size;
    for (size_t i = 0; i < index; i++) {
        if (!was_applied(mask, i))
            continue;
        const struct codec *codec = filter_lookup(pipeline->steps[i].id).builtin;
        if (!codec || codec->compresses)
            return intermediate_limit(chunk_size);
        limit += codec->trailer_size;
    }
    return limit;
}

static status decode_step(struct bytes *data, struct room room, const struct codec_call *call)
{
    struct filter filter = filter_lookup(call->step->id);
    if (filter.outside)
        return outside_decode(data, room, filter.outside, *data, call);
    if (filter.builtin)
        return filter.builtin->decode(data, room, *data, call);
    return filter_missing(call->step);
}

status pipeline_decode(void *chunk, size_t size, const struct pipeline *pipeline, uint32_t mask,
                       struct bytes stored, bool verify_checksums, struct filter_scratch *scratch)
{
    PHASE(PHASE_CODEC);
    size_t first = 0;
    while (first < pipeline->count && !was_applied(mask, first))
        first++;
    struct bytes data = stored;
    size_t stage = 0;
    for (size_t i = pipeline->count; i-- > first;) {
        if (!was_applied(mask, i))
            continue;
        struct codec_call call = {&pipeline->steps[i], scratch, 1, verify_checksums};
        struct room room = {chunk, size};
        if (i > first && !only_adds_trailer(call.step)) {
            struct buffer *between = &scratch->stages[stage++ % 2];
            TRY(buffer_reset(between, input_limit(pipeline, mask, i, size)));
            room = (struct room){between->data, between->size};
        }
        TRY(decode_step(&data, room, &call));
    }
    REQUIRE(data.size == size, E_CORRUPT, "a stored chunk holds %zu bytes instead of %zu",
            data.size, size);
    if (data.data != chunk && size > 0)
        memcpy(chunk, data.data, size);
    return OK;
}
