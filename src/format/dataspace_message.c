/* Format specification IV.A.2.b. */
#include "format/dataset_messages.h"

#include <inttypes.h>

#include "format/field.h"

enum { HAS_MAXIMUM = 1, VERSION_1_RESERVED = 4 };

status dataspace_decode(struct extent *out, struct bytes body, struct widths widths)
{
    struct cursor c = cursor_over(body.data, body.size);
    uint8_t version = cursor_u8(&c);
    uint8_t rank = cursor_u8(&c);
    uint8_t flags = cursor_u8(&c);
    uint8_t kind = cursor_u8(&c);
    REQUIRE(!c.overrun, E_CORRUPT, "dataspace message is truncated");
    REQUIRE(version == 1 || version == 2, E_UNSUPPORTED, "dataspace message version %d", version);
    if (version == 1) {
        kind = rank > 0 ? H5S_SIMPLE : H5S_SCALAR;
        cursor_take(&c, VERSION_1_RESERVED);
    }
    REQUIRE(kind <= H5S_NULL && rank <= (kind == H5S_SIMPLE ? MAX_RANK : 0), E_CORRUPT,
            "dataspace message has class %d and rank %d", kind, rank);

    struct extent extent = {.kind = kind == H5S_SIMPLE && rank == 0 ? H5S_SCALAR : kind,
                            .rank = rank};
    for (unsigned d = 0; d < rank; d++)
        extent.dims[d] = extent.max_dims[d] = cursor_uint(&c, widths.length);
    for (unsigned d = 0; d < rank && (flags & HAS_MAXIMUM); d++)
        extent.max_dims[d] = cursor_addr(&c, widths.length); /* All ones is unlimited. */
    REQUIRE(!c.overrun, E_CORRUPT, "dataspace message is truncated");
    if (extent_check(&extent) != OK) {
        struct failure cause = *error_latest();
        return FAIL(E_CORRUPT, "dataspace message: %s", cause.text);
    }
    *out = extent;
    return OK;
}

status dataspace_encode(struct buffer *out, const struct extent *extent, struct widths widths)
{
    for (unsigned d = 0; d < extent->rank; d++) {
        uint64_t largest = extent->max_dims[d] == UNLIMITED ? extent->dims[d] : extent->max_dims[d];
        REQUIRE(field_holds(largest + 1, widths.length), E_LIMIT,
                "a file with %d-byte lengths cannot hold a dimension of %" PRIu64, widths.length,
                largest);
    }
    buffer_put_uint(out, 2, 1);
    buffer_put_uint(out, extent->rank, 1);
    /* Even if it equals the size: stock would forget it when it shrinks the dataset. */
    buffer_put_uint(out, extent->rank > 0 ? HAS_MAXIMUM : 0, 1);
    buffer_put_uint(out, (uint64_t)extent->kind, 1);
    for (unsigned d = 0; d < extent->rank; d++)
        buffer_put_uint(out, extent->dims[d], widths.length);
    for (unsigned d = 0; d < extent->rank; d++)
        buffer_put_uint(out, extent->max_dims[d], widths.length);
    return buffer_status(out);
}
