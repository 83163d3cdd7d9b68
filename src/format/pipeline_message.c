/* Format specification IV.A.2.l. */
#include "format/dataset_messages.h"

#include "base/pool.h"

enum { VERSION_1_RESERVED = 6, VALUE_SIZE = 4 };

_Static_assert(sizeof(unsigned) == VALUE_SIZE, "client values are copied as they lie in memory");

static status take_step(struct pipeline *pipeline, struct cursor *c, unsigned version)
{
    uint16_t id = cursor_u16(c);
    size_t name_size = version == 1 || id >= H5Z_FILTER_RESERVED ? cursor_u16(c) : 0;
    uint16_t flags = cursor_u16(c);
    size_t value_count = cursor_u16(c);
    const uint8_t *stored_name = cursor_take(c, name_size);
    const uint8_t *stored_values = cursor_take(c, value_count * VALUE_SIZE);
    if (version == 1 && value_count % 2 != 0)
        cursor_take(c, VALUE_SIZE);
    REQUIRE(!c->overrun, E_CORRUPT, "filter pipeline message is truncated");

    /* The stored name need not be terminated, nor the values aligned. */
    CLEANUP(pool_free) struct pool pool = {0};
    const char *name = pool_text(&pool, (const char *)stored_name, name_size);
    const unsigned *values = pool_copy(&pool, stored_values, value_count * VALUE_SIZE);
    REQUIRE_MEMORY(name && values);
    return pipeline_append(pipeline, id, flags, name_size > 0 ? name : NULL, value_count, values);
}

status pipeline_message_decode(struct pipeline *out, struct bytes body)
{
    struct cursor c = cursor_over(body.data, body.size);
    uint8_t version = cursor_u8(&c);
    uint8_t count = cursor_u8(&c);
    if (version == 1)
        cursor_take(&c, VERSION_1_RESERVED);
    REQUIRE(!c.overrun, E_CORRUPT, "filter pipeline message is truncated");
    REQUIRE(version == 1 || version == 2, E_UNSUPPORTED, "filter pipeline message version %d",
            version);
    REQUIRE(count <= H5Z_MAX_NFILTERS, E_CORRUPT, "filter pipeline message has %d filters", count);

    CLEANUP(pipeline_free) struct pipeline pipeline = {0};
    for (unsigned i = 0; i < count; i++)
        TRY(take_step(&pipeline, &c, version));
    *out = pipeline;
    pipeline = (struct pipeline){0};
    return OK;
}

static status put_step(struct buffer *out, const struct filter_step *step)
{
    bool is_named = step->id >= H5Z_FILTER_RESERVED;
    size_t name_size = is_named && step->name ? strlen(step->name) + 1 : 0;
    REQUIRE(name_size <= UINT16_MAX && step->value_count <= UINT16_MAX, E_LIMIT,
            "the name or the values of filter %d are too long to store", step->id);
    buffer_put_uint(out, (uint64_t)step->id, 2);
    if (is_named)
        buffer_put_uint(out, name_size, 2);
    buffer_put_uint(out, step->flags, 2);
    buffer_put_uint(out, step->value_count, 2);
    buffer_put(out, step->name, name_size);
    buffer_put(out, step->values, step->value_count * VALUE_SIZE);
    return OK;
}

status pipeline_message_encode(struct buffer *out, const struct pipeline *pipeline)
{
    buffer_put_uint(out, 2, 1);
    buffer_put_uint(out, pipeline->count, 1);
    for (size_t i = 0; i < pipeline->count; i++)
        TRY(put_step(out, &pipeline->steps[i]));
    return buffer_status(out);
}
