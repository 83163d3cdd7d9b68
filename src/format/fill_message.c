/* Format specification IV.A.2.e and IV.A.2.f. */
#include "format/dataset_messages.h"

enum {
    TIME_MASK = 3,
    FILL_TIME_SHIFT = 2,
    IS_UNDEFINED = 0x10,
    HAS_VALUE = 0x20,
    RESERVED_FLAGS = 0xc0,
};

static void take_value(struct fill *fill, struct cursor *c, H5D_fill_value_t state_if_empty)
{
    uint32_t size = cursor_u32(c);
    if (size == UINT32_MAX) {
        fill->state = H5D_FILL_VALUE_UNDEFINED;
    } else if (size == 0) {
        fill->state = state_if_empty;
    } else {
        fill->state = H5D_FILL_VALUE_USER_DEFINED;
        fill->value = (struct bytes){cursor_take(c, size), size};
    }
}

static status take_times_and_value(struct fill *fill, struct cursor *c)
{
    uint8_t version = cursor_u8(c);
    REQUIRE(c->overrun || (version >= 1 && version <= 3), E_UNSUPPORTED,
            "fill value message version %d", version);
    unsigned alloc_time;
    unsigned fill_time;
    unsigned flags;
    if (version < 3) {
        alloc_time = cursor_u8(c);
        fill_time = cursor_u8(c);
        flags = cursor_u8(c) ? HAS_VALUE : IS_UNDEFINED;
    } else {
        flags = cursor_u8(c);
        alloc_time = flags & TIME_MASK;
        fill_time = (flags >> FILL_TIME_SHIFT) & TIME_MASK;
    }
    REQUIRE(alloc_time <= H5D_ALLOC_TIME_INCR && fill_time <= H5D_FILL_TIME_IFSET &&
                !(flags & RESERVED_FLAGS) && !((flags & HAS_VALUE) && (flags & IS_UNDEFINED)),
            E_CORRUPT, "fill value message has impossible settings");
    if (alloc_time != H5D_ALLOC_TIME_DEFAULT)
        fill->alloc_time = (H5D_alloc_time_t)alloc_time;
    fill->fill_time = (H5D_fill_time_t)fill_time;
    fill->state = flags & IS_UNDEFINED ? H5D_FILL_VALUE_UNDEFINED : H5D_FILL_VALUE_DEFAULT;
    if (flags & HAS_VALUE)
        take_value(fill, c, H5D_FILL_VALUE_DEFAULT);
    return OK;
}

status fill_decode(struct fill *out, struct bytes body, bool old)
{
    struct cursor c = cursor_over(body.data, body.size);
    struct fill fill = {.alloc_time = out->alloc_time, .fill_time = out->fill_time};
    if (old)
        take_value(&fill, &c, H5D_FILL_VALUE_UNDEFINED);
    else
        TRY(take_times_and_value(&fill, &c));
    REQUIRE(!c.overrun, E_CORRUPT, "fill value message is truncated");
    *out = fill;
    return OK;
}

status fill_encode(struct buffer *out, const struct fill *fill)
{
    bool has_value = fill->state == H5D_FILL_VALUE_USER_DEFINED;
    REQUIRE(fill->value.size <= INT32_MAX, E_LIMIT, "a fill value cannot have %zu bytes",
            fill->value.size);
    unsigned flags = (unsigned)fill->alloc_time | (unsigned)fill->fill_time << FILL_TIME_SHIFT;
    if (has_value)
        flags |= HAS_VALUE;
    if (fill->state == H5D_FILL_VALUE_UNDEFINED)
        flags |= IS_UNDEFINED;
    buffer_put_uint(out, 3, 1);
    buffer_put_uint(out, flags, 1);
    if (has_value) {
        buffer_put_uint(out, fill->value.size, 4);
        buffer_put(out, fill->value.data, fill->value.size);
    }
    return buffer_status(out);
}
