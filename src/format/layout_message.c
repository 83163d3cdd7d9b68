/* Format specification IV.A.2.i. */
#include "format/dataset_messages.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/field.h"

enum {
    NEWEST_VERSION = 5,
    EARLY_RESERVED = 5, /* Bytes, in versions 1 and 2. */
    OLD_DIM_WIDTH = 4,  /* Before version 4. */
    UNFILTERED_EDGES = 1,
    SINGLE_FILTERED = 2,
};

uint64_t layout_chunk_bytes(const struct layout *layout)
{
    uint64_t bytes = layout->element_size;
    for (unsigned d = 0; d < layout->rank; d++)
        if (!checked_mul(&bytes, bytes, layout->chunk_dims[d]) || bytes > INT64_MAX)
            return 0;
    return bytes;
}

/* The element size is stored as one more dimension. */
static status take_chunk_shape(struct layout *layout, struct cursor *c, unsigned count,
                               unsigned width)
{
    REQUIRE(!c->overrun, E_CORRUPT, "layout message is truncated");
    REQUIRE(count >= 2 && count <= MAX_RANK + 1 && width >= 1 && width <= sizeof(uint64_t),
            E_CORRUPT, "layout message has %u dimensions of %u bytes", count, width);
    layout->rank = count - 1;
    for (unsigned d = 0; d < layout->rank; d++)
        layout->chunk_dims[d] = cursor_uint(c, width);
    layout->element_size = cursor_uint(c, width);
    REQUIRE(c->overrun || layout_chunk_bytes(layout) > 0, E_CORRUPT,
            "layout message describes empty or impossibly large chunks");
    return OK;
}

static void take_compact(struct layout *layout, struct cursor *c, size_t size_width)
{
    layout->compact.size = cursor_uint(c, size_width);
    layout->compact.data = cursor_take(c, layout->compact.size);
}

static status take_kind(struct layout *layout, struct cursor *c)
{
    uint8_t kind = cursor_u8(c);
    REQUIRE(kind <= (layout->version >= 4 ? H5D_VIRTUAL : H5D_CHUNKED), E_CORRUPT,
            "layout message has the unknown class %d", kind);
    layout->kind = (H5D_layout_t)kind;
    return OK;
}

static status take_version_1_or_2(struct layout *layout, struct cursor *c, struct widths widths)
{
    uint8_t dim_count = cursor_u8(c);
    TRY(take_kind(layout, c));
    cursor_take(c, EARLY_RESERVED);
    if (layout->kind != H5D_COMPACT)
        layout->address = cursor_addr(c, widths.offset);
    if (layout->kind == H5D_CHUNKED)
        return take_chunk_shape(layout, c, dim_count, OLD_DIM_WIDTH);
    cursor_take(c, (size_t)dim_count * OLD_DIM_WIDTH);
    if (layout->kind == H5D_COMPACT)
        take_compact(layout, c, 4);
    return OK;
}

static size_t array_settings_size(const struct layout *layout)
{
    if (layout->index == H5D_CHUNK_IDX_EARRAY)
        return sizeof layout->array_settings;
    return layout->index == H5D_CHUNK_IDX_FARRAY ? 1 : 0;
}

static status take_index(struct layout *layout, struct cursor *c, struct widths widths)
{
    uint8_t index = cursor_u8(c);
    REQUIRE(c->overrun || (index >= H5D_CHUNK_IDX_SINGLE && index <= H5D_CHUNK_IDX_BT2), E_CORRUPT,
            "layout message has the unknown chunk index %d", index);
    layout->index = (H5D_chunk_index_t)index;
    for (size_t i = 0; i < array_settings_size(layout); i++)
        layout->array_settings[i] = cursor_u8(c);
    if (index == H5D_CHUNK_IDX_SINGLE && layout->single_filtered) {
        layout->size = cursor_uint(c, widths.length);
        layout->single_mask = cursor_u32(c);
    } else if (index == H5D_CHUNK_IDX_BT2) {
        layout->node_size = cursor_u32(c);
        layout->split_percent = cursor_u8(c);
        layout->merge_percent = cursor_u8(c);
    }
    layout->address = cursor_addr(c, widths.offset);
    return OK;
}

static status take_chunked(struct layout *layout, struct cursor *c, struct widths widths)
{
    if (layout->version == 3) {
        uint8_t dim_count = cursor_u8(c);
        layout->address = cursor_addr(c, widths.offset);
        return take_chunk_shape(layout, c, dim_count, OLD_DIM_WIDTH);
    }
    uint8_t flags = cursor_u8(c);
    uint8_t dim_count = cursor_u8(c);
    uint8_t dim_width = cursor_u8(c);
    REQUIRE(flags <= (UNFILTERED_EDGES | SINGLE_FILTERED), E_CORRUPT,
            "layout message has the unknown flags %#x", flags);
    layout->unfiltered_edges = flags & UNFILTERED_EDGES;
    layout->single_filtered = flags & SINGLE_FILTERED;
    TRY(take_chunk_shape(layout, c, dim_count, dim_width));
    return take_index(layout, c, widths);
}

static status take_version_3_or_later(struct layout *layout, struct cursor *c, struct widths widths)
{
    TRY(take_kind(layout, c));
    if (layout->kind == H5D_CHUNKED)
        return take_chunked(layout, c, widths);
    if (layout->kind == H5D_COMPACT) {
        take_compact(layout, c, 2);
    } else if (layout->kind == H5D_CONTIGUOUS) {
        layout->address = cursor_addr(c, widths.offset);
        layout->size = cursor_uint(c, widths.length);
    } else {
        layout->address = cursor_addr(c, widths.offset);
        layout->heap_index = cursor_u32(c);
    }
    return OK;
}

status layout_decode(struct layout *out, struct bytes body, struct widths widths)
{
    struct cursor c = cursor_over(body.data, body.size);
    struct layout layout = {.address = ADDR_UNDEF, .index = H5D_CHUNK_IDX_BTREE};
    layout.version = cursor_u8(&c);
    REQUIRE(c.overrun || (layout.version >= 1 && layout.version <= NEWEST_VERSION), E_UNSUPPORTED,
            "layout message version %u", layout.version);
    if (layout.version < 3)
        TRY(take_version_1_or_2(&layout, &c, widths));
    else
        TRY(take_version_3_or_later(&layout, &c, widths));
    REQUIRE(!c.overrun, E_CORRUPT, "layout message is truncated");
    *out = layout;
    return OK;
}

static status put_length(struct buffer *out, uint64_t size, struct widths widths)
{
    REQUIRE(field_holds(size, widths.length), E_LIMIT,
            "a file with %d-byte lengths cannot hold a block of %" PRIu64 " bytes", widths.length,
            size);
    buffer_put_uint(out, size, widths.length);
    return OK;
}

static void put_chunk_shape(struct buffer *out, const struct layout *layout, size_t width)
{
    for (unsigned d = 0; d < layout->rank; d++)
        buffer_put_uint(out, layout->chunk_dims[d], width);
    buffer_put_uint(out, layout->element_size, width);
}

static status put_index(struct buffer *out, const struct layout *layout, struct widths widths)
{
    buffer_put_uint(out, layout->index, 1);
    buffer_put(out, layout->array_settings, array_settings_size(layout));
    if (layout->index == H5D_CHUNK_IDX_SINGLE && layout->single_filtered) {
        TRY(put_length(out, layout->size, widths));
        buffer_put_uint(out, layout->single_mask, 4);
    } else if (layout->index == H5D_CHUNK_IDX_BT2) {
        buffer_put_uint(out, layout->node_size, 4);
        buffer_put_uint(out, layout->split_percent, 1);
        buffer_put_uint(out, layout->merge_percent, 1);
    }
    buffer_put_uint(out, layout->address, widths.offset);
    return OK;
}

static status put_chunked(struct buffer *out, const struct layout *layout, unsigned version,
                          struct widths widths)
{
    uint64_t chunk_bytes = layout_chunk_bytes(layout);
    REQUIRE(chunk_bytes > 0 && (chunk_bytes <= UINT32_MAX || version >= 5), E_LIMIT,
            "chunks of 4 GiB or more need the file format of HDF5 2.0");
    if (version == 3) {
        buffer_put_uint(out, layout->rank + 1, 1);
        buffer_put_uint(out, layout->address, widths.offset);
        put_chunk_shape(out, layout, OLD_DIM_WIDTH);
        return OK;
    }
    uint64_t largest = layout->element_size;
    for (unsigned d = 0; d < layout->rank; d++)
        largest = max_u64(largest, layout->chunk_dims[d]);
    unsigned flags = (layout->unfiltered_edges ? UNFILTERED_EDGES : 0) |
                     (layout->single_filtered ? SINGLE_FILTERED : 0);
    buffer_put_uint(out, flags, 1);
    buffer_put_uint(out, layout->rank + 1, 1);
    buffer_put_uint(out, width_of(largest), 1);
    put_chunk_shape(out, layout, width_of(largest));
    return put_index(out, layout, widths);
}

status layout_encode(struct buffer *out, const struct layout *layout, struct widths widths)
{
    bool has_new_index = layout->kind == H5D_CHUNKED && layout->index != H5D_CHUNK_IDX_BTREE;
    unsigned version = has_new_index ? layout->version : layout->kind == H5D_VIRTUAL ? 4 : 3;
    buffer_put_uint(out, version, 1);
    buffer_put_uint(out, (uint64_t)layout->kind, 1);
    if (layout->kind == H5D_CHUNKED) {
        TRY(put_chunked(out, layout, version, widths));
    } else if (layout->kind == H5D_CONTIGUOUS) {
        buffer_put_uint(out, layout->address, widths.offset);
        TRY(put_length(out, layout->size, widths));
    } else if (layout->kind == H5D_VIRTUAL) {
        buffer_put_uint(out, layout->address, widths.offset);
        buffer_put_uint(out, layout->heap_index, 4);
    } else {
        REQUIRE(layout->compact.size <= UINT16_MAX, E_LIMIT,
                "a compact dataset cannot have %zu bytes", layout->compact.size);
        buffer_put_uint(out, layout->compact.size, 2);
        buffer_put(out, layout->compact.data, layout->compact.size);
    }
    return buffer_status(out);
}
