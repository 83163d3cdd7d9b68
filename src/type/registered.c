/* The step that calls a function which the program registered. The function works in place, on
 * values laid out as in memory, so each block is gathered for it and scattered afterwards. */
#include <string.h>

#include "base/checked.h"
#include "type/steps.h"

struct type_services type_services;

void registered_free(struct registered *registered)
{
    if (!registered)
        return;
    type_services.converter_release(registered->converter);
    conversion_free(registered->load);
    conversion_free(registered->store);
    type_release(registered->to);
    type_release(registered->from);
    free(registered);
}

static status prepare(struct registered *registered, struct type *to, struct type *from)
{
    TRY(type_for_memory(&registered->to, to));
    TRY(type_for_memory(&registered->from, from));
    if (from->in_file)
        TRY(conversion_plan(&registered->load, registered->from, from));
    if (to->in_file)
        TRY(conversion_plan(&registered->store, to, registered->to));
    return OK;
}

status registered_find(struct registered **out, struct type *to, struct type *from)
{
    struct converter *converter = NULL;
    *out = NULL;
    if (type_services.converter_find)
        TRY(type_services.converter_find(&converter, to, from));
    if (!converter)
        return OK;
    struct registered *registered = calloc(1, sizeof *registered);
    if (!registered)
        type_services.converter_release(converter);
    REQUIRE_MEMORY(registered);
    registered->converter = converter;
    registered->background = type_services.converter_background(converter);
    status result = prepare(registered, to, from);
    if (result == OK)
        *out = registered;
    else
        registered_free(registered);
    return result;
}

/* Copies values of `size` bytes, or converts them if there is a conversion. What that allocates is
 * not for the caller's pass to undo: it goes to the function. */
static status move_values(const struct conversion *conversion, struct strip strip, size_t size,
                          const struct pass *pass)
{
    if (conversion)
        return run_whole(conversion, strip, pass->context);
    return step_copy(&(struct step){.to_size = size, .from_size = size}, strip, NULL);
}

bool registered_is_plain(const struct registered *registered)
{
    return !registered->load && !registered->store && registered->background == H5T_BKG_NO;
}

status registered_run(const struct registered *registered, uint8_t *values, size_t count,
                      hid_t list)
{
    struct converter_call call = {registered->to, registered->from, values, NULL, count, list};
    return type_services.converter_run(registered->converter, &call);
}

status step_registered(const struct step *step, struct strip strip, struct pass *pass)
{
    const struct registered *registered = step->registered;
    size_t to_size = registered->to->size;
    size_t from_size = registered->from->size;
    if (registered_is_plain(registered) && strip.to_stride == to_size && to_size >= from_size) {
        struct strip in = {strip.to, strip.from, from_size, strip.from_stride, strip.count};
        TRY(move_values(NULL, in, from_size, pass));
        status converted = registered_run(registered, strip.to, strip.count, pass->context->list);
        if (converted != OK) /* What is left there might be taken for pointers. */
            memset(strip.to, 0, strip.count * to_size);
        return converted;
    }
    AUTO_FREE uint8_t *values = calloc(strip.count, max_u64(to_size, from_size));
    REQUIRE_MEMORY(values);
    AUTO_FREE uint8_t *background = NULL;
    if (registered->background != H5T_BKG_NO) {
        background = calloc(strip.count, to_size);
        REQUIRE_MEMORY(background);
    }
    if (registered->background == H5T_BKG_YES && !registered->store) {
        struct strip old = {background, strip.to, to_size, strip.to_stride, strip.count};
        TRY(move_values(NULL, old, to_size, pass));
    }

    struct strip in = {values, strip.from, from_size, strip.from_stride, strip.count};
    TRY(move_values(registered->load, in, from_size, pass));
    struct converter_call call = {registered->to, registered->from, values,
                                  background,     strip.count,      pass->context->list};
    TRY(type_services.converter_run(registered->converter, &call));
    struct strip out = {strip.to, values, strip.to_stride, to_size, strip.count};
    status stored = move_values(registered->store, out, to_size, pass);
    if (registered->store)
        type_reclaim(registered->to, values, strip.count, pass->context);
    return stored;
}
