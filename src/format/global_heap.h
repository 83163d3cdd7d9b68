/* Global heap collections, which hold variable-length values, as plain bytes. */
#pragma once

#include "base/buffer.h"
#include "storage/medium.h"

enum { COLLECTION_SMALLEST = 4096, COLLECTION_PREFIX = 16, COLLECTION_OBJECTS_MAX = 65535 };

/* A collection's whole size, from its first COLLECTION_PREFIX bytes. */
MUST_CHECK status collection_size(uint64_t *out, struct bytes prefix, struct widths widths);

/* Indexed by object number, pointing into the collection; `data` is NULL for an unused number. */
typedef VECTOR(struct bytes) collection_objects;

MUST_CHECK status collection_decode(collection_objects *out, struct bytes collection,
                                    struct widths widths);

/* The same, and checks that the free space takes up the rest. */
MUST_CHECK status collection_decode_strictly(collection_objects *out, struct bytes collection,
                                             struct widths widths);

/* The smallest collection that holds one value of this size. */
uint64_t collection_size_for(size_t value_size);

/* A collection being filled. `image` is always the valid start of it; the rest is zero. */
struct collection_builder {
    struct buffer image;
    uint64_t size;
    size_t used;
    uint32_t count;
};

/* Starts an empty collection of `size` bytes, a multiple of 8, reusing the builder's memory. Let
 * one over 1 MiB be no larger than its first value needs: stock, adding to it, could run out of
 * numbers. */
MUST_CHECK status collection_begin(struct collection_builder *builder, uint64_t size,
                                   struct widths widths);

/* *index is zero if the value does not fit. Bytes of the image before `used` do not change. */
MUST_CHECK status collection_add(uint32_t *index, struct collection_builder *builder,
                                 struct bytes value);
