/* The dataspace, fill value, filter pipeline and layout messages. Decoders take every version, and
 * their results may point into the body. Encoders append, in a version that HDF5 1.8 reads unless
 * the contents need a newer one. */
#pragma once

#include "filter/pipeline.h"
#include "space/space.h"
#include "storage/medium.h"

MUST_CHECK status dataspace_decode(struct extent *out, struct bytes body, struct widths widths);
MUST_CHECK status dataspace_encode(struct buffer *out, const struct extent *extent,
                                   struct widths widths);

struct fill {
    H5D_alloc_time_t alloc_time; /* Never the default in a file. */
    H5D_fill_time_t fill_time;
    H5D_fill_value_t state;
    struct bytes value; /* In the dataset's type; empty unless user-defined. */
};

/* `old` is for the body of MESSAGE_OLD_FILL. A time that the message does not give is left as it
 * was in *out. */
MUST_CHECK status fill_decode(struct fill *out, struct bytes body, bool old);
MUST_CHECK status fill_encode(struct buffer *out, const struct fill *fill);

MUST_CHECK status pipeline_message_decode(struct pipeline *out, struct bytes body);
MUST_CHECK status pipeline_message_encode(struct buffer *out, const struct pipeline *pipeline);

struct layout {
    H5D_layout_t kind;
    unsigned version;
    uint64_t address; /* Of the contiguous data, the chunk index or the single chunk. */
    uint64_t size;    /* Of the contiguous data (zero if the version omits it) or single chunk. */
    struct bytes compact;
    uint32_t heap_index; /* With the address, where the mappings of a virtual dataset are. */

    unsigned rank;
    uint64_t chunk_dims[MAX_RANK];
    uint64_t element_size;
    H5D_chunk_index_t index;
    bool unfiltered_edges; /* Chunks that reach past the extent skip the filters. */
    bool single_filtered;
    uint32_t single_mask;
    uint8_t array_settings[5]; /* Kept only to be written back: an array's header repeats them. */
    uint32_t node_size;        /* These three are for the version 2 B-tree. */
    uint8_t split_percent, merge_percent;
};

/* The size of an unfiltered chunk, or zero if that passes 63 bits. */
uint64_t layout_chunk_bytes(const struct layout *layout);

MUST_CHECK status layout_decode(struct layout *out, struct bytes body, struct widths widths);
MUST_CHECK status layout_encode(struct buffer *out, const struct layout *layout,
                                struct widths widths);
