/* A pipeline as a value. */
#include "filter/pipeline.h"

#include "base/checked.h"
#include "base/memory.h"
#include "filter/codec.h"

status step_resize_values(struct filter_step *step, size_t count)
{
    if (count > step->value_count) {
        unsigned *values = reallocarray(step->values, count, sizeof *values);
        REQUIRE_MEMORY(values);
        memset(values + step->value_count, 0, (count - step->value_count) * sizeof *values);
        step->values = values;
    }
    step->value_count = count;
    return OK;
}

status pipeline_append(struct pipeline *pipeline, H5Z_filter_t id, unsigned flags, const char *name,
                       size_t value_count, const unsigned values[])
{
    REQUIRE(pipeline->count < H5Z_MAX_NFILTERS, E_LIMIT, "a pipeline has at most %d filters",
            H5Z_MAX_NFILTERS);
    struct filter_step *steps = reallocarray(pipeline->steps, pipeline->count + 1, sizeof *steps);
    REQUIRE_MEMORY(steps);
    pipeline->steps = steps;
    AUTO_FREE char *name_copy = name ? strdup(name) : NULL;
    REQUIRE_MEMORY(name_copy || !name);
    struct filter_step step = {.id = id, .flags = flags};
    TRY(step_resize_values(&step, value_count));
    if (value_count > 0)
        memcpy(step.values, values, value_count * sizeof *values);
    step.name = TAKE(name_copy);
    steps[pipeline->count++] = step;
    return OK;
}

status pipeline_copy(struct pipeline *out, const struct pipeline *pipeline)
{
    CLEANUP(pipeline_free) struct pipeline copy = {0};
    for (size_t i = 0; i < pipeline->count; i++) {
        const struct filter_step *step = &pipeline->steps[i];
        TRY(pipeline_append(&copy, step->id, step->flags, step->name, step->value_count,
                            step->values));
    }
    *out = copy;
    copy = (struct pipeline){0};
    return OK;
}

void pipeline_free(struct pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->count; i++) {
        free(pipeline->steps[i].name);
        free(pipeline->steps[i].values);
    }
    free(pipeline->steps);
    *pipeline = (struct pipeline){0};
}

uint64_t pipeline_expansion(const struct pipeline *pipeline)
{
    /* Deflate's longest match is of 258 bytes, and takes at least two bits. */
    enum { DEFLATE_EXPANSION = 258 * 4 };
    uint64_t most = 1;
    for (size_t i = 0; i < pipeline->count; i++) {
        H5Z_filter_t id = pipeline->steps[i].id;
        if (id != H5Z_FILTER_SHUFFLE && id != H5Z_FILTER_FLETCHER32 &&
            (id != H5Z_FILTER_DEFLATE || !checked_mul(&most, most, DEFLATE_EXPANSION)))
            return 0;
    }
    return most;
}
