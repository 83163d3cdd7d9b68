/* Runs a planned conversion over blocks of elements. */
#include <string.h>

#include "base/checked.h"
#include "type/steps.h"

enum {
    BLOCK_BYTES = 8 * 1024, /* Source and destination stay in the first cache for all steps. */
    CALLER_BLOCK_BYTES = 96 * 1024, /* Each call of a registered function has a cost. */
    LONG_REPEAT = 16,               /* From here on, it pays to convert along an element. */
    IN_PLACE_BYTES = 16 * 1024,
};

static status run_step(const struct step *step, struct strip elements, struct pass *pass)
{
    elements.to += step->to_offset;
    elements.from += step->from_offset;
    struct strip values = {elements.to, elements.from, step->to_size, step->from_size,
                           step->repeat};
    if (step->repeat * step->to_size == elements.to_stride &&
        step->repeat * step->from_size == elements.from_stride) {
        values.count *= elements.count;
        return step->convert(step, values, pass);
    }

    bool along = step->repeat >= LONG_REPEAT;
    struct strip outer = along ? elements : values;
    struct strip inner = along ? values : elements;
    for (size_t i = 0; i < outer.count; i++) {
        inner.to = outer.to + i * outer.to_stride;
        inner.from = outer.from + i * outer.from_stride;
        TRY(step->convert(step, inner, pass));
    }
    return OK;
}

status run_steps(const struct conversion *conversion, struct strip strip, struct pass *pass)
{
    size_t bytes = conversion->needs_caller ? CALLER_BLOCK_BYTES : BLOCK_BYTES;
    size_t block = divide_up(bytes, max_u64(strip.to_stride, strip.from_stride));
    for (size_t first = 0; first < strip.count; first += block) {
        struct strip part = strip_part(strip, first, min_u64(block, strip.count - first));
        for (size_t i = 0; i < conversion->steps.count; i++)
            TRY(run_step(&conversion->steps.items[i], part, pass));
    }
    return OK;
}

status run_whole(const struct conversion *conversion, struct strip strip,
                 const struct convert_context *context)
{
    struct pass pass = {.context = context};
    status result = run_steps(conversion, strip, &pass);
    if (result != OK)
        undo_allocations(&pass);
    VECTOR_FREE(&pass.allocations);
    return result;
}

status conversion_run(const struct conversion *conversion, void *to, const void *from, size_t count,
                      const struct convert_context *context)
{
    static const struct convert_context defaults;
    struct strip strip = {to, from, conversion->to->size, conversion->from->size, count};
    return run_whole(conversion, strip, context ? context : &defaults);
}

status conversion_run_in_place(const struct conversion *conversion, void *elements,
                               const void *background, size_t count,
                               const struct convert_context *context)
{
    size_t to_size = conversion->to->size;
    size_t from_size = conversion->from->size;
    size_t total;
    REQUIRE(checked_mul(&total, count, max_u64(to_size, from_size)), E_ARGUMENT,
            "%zu elements do not fit in memory", count);
    if (count == 0)
        return OK;
    const struct step *step = sole_step(conversion);
    if (step && step->repeat == 1 && step->registered && registered_is_plain(step->registered))
        return registered_run(step->registered, elements, count,
                              context ? context->list : H5P_DEFAULT);
    /* Allocations can be undone only within one pass. */
    size_t block =
        type_uses_heap(conversion->to)
            ? count
            : divide_up(conversion->needs_caller ? CALLER_BLOCK_BYTES : IN_PLACE_BYTES, to_size);
    AUTO_FREE uint8_t *result = malloc(min_u64(block, count) * to_size);
    REQUIRE_MEMORY(result);

    /* Growing elements go from the end, so that no result lands on a source still to be read. */
    for (size_t done = 0; done < count; done += block) {
        size_t length = min_u64(block, count - done);
        size_t first = to_size > from_size ? count - done - length : done;
        if (background && (conversion->keeps_destination ||
                           type_innermost(conversion->to)->class == H5T_COMPOUND))
            memcpy(result, (const uint8_t *)background + first * to_size, length * to_size);
        else if (conversion->needs_caller || type_contains(conversion->to, H5T_COMPOUND))
            memset(result, 0, length * to_size);
        TRY(conversion_run(conversion, result, (uint8_t *)elements + first * from_size, length,
                           context));
        memcpy((uint8_t *)elements + first * to_size, result, length * to_size);
    }
    return OK;
}
