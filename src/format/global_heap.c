/* Format specification III.E. Both kinds of prefix are 8 bytes and a length, padded to 16. */
#include "format/global_heap.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/field.h"

enum { ALIGNMENT = 8, LENGTH_START = 8, OBJECT_PREFIX = 16, FREE_SPACE = 0 };

static uint64_t prefix_length(const uint8_t *prefix, struct widths widths)
{
    return field_get(prefix + LENGTH_START, widths.length);
}

status collection_size(uint64_t *out, struct bytes prefix, struct widths widths)
{
    struct cursor c = cursor_over(prefix.data, prefix.size);
    REQUIRE(prefix.size >= COLLECTION_PREFIX && cursor_match(&c, "GCOL"), E_CORRUPT,
            "global heap collection has the wrong signature");
    uint8_t version = cursor_u8(&c);
    REQUIRE(version == 1, E_UNSUPPORTED, "global heap collection version %d", version);
    uint64_t size = prefix_length(prefix.data, widths);
    REQUIRE(size >= COLLECTION_PREFIX, E_CORRUPT,
            "global heap collection cannot have %" PRIu64 " bytes", size);
    *out = size;
    return OK;
}

static status note_object(collection_objects *objects, size_t index, struct bytes value)
{
    while (objects->count <= index)
        TRY(VECTOR_PUSH(objects, (struct bytes){0}));
    REQUIRE(!objects->items[index].data, E_CORRUPT, "global heap collection has two objects %zu",
            index);
    objects->items[index] = value;
    return OK;
}

static status decode(collection_objects *out, struct bytes collection, struct widths widths,
                     bool is_strict)
{
    uint64_t size;
    out->count = 0;
    TRY(collection_size(&size, collection, widths));
    REQUIRE(size <= collection.size, E_CORRUPT, "global heap collection is truncated");
    struct cursor c = cursor_over(collection.data, size);
    cursor_take(&c, COLLECTION_PREFIX);
    while (cursor_left(&c) >= OBJECT_PREFIX) {
        const uint8_t *prefix = cursor_take(&c, OBJECT_PREFIX);
        uint16_t index = (uint16_t)field_get(prefix, sizeof index);
        struct bytes value = {.size = prefix_length(prefix, widths)};
        if (index == FREE_SPACE) {
            REQUIRE(!is_strict || value.size == OBJECT_PREFIX + cursor_left(&c), E_CORRUPT,
                    "global heap collection has free space of the wrong size");
            break;
        }
        value.data = cursor_take(&c, value.size);
        REQUIRE(value.data, E_CORRUPT, "global heap object %d passes the end of its collection",
                index);
        TRY(note_object(out, index, value));
        cursor_take(&c, round_up(value.size, ALIGNMENT) - value.size);
    }
    return OK;
}

status collection_decode(collection_objects *out, struct bytes collection, struct widths widths)
{
    return decode(out, collection, widths, false);
}

status collection_decode_strictly(collection_objects *out, struct bytes collection,
                                  struct widths widths)
{
    return decode(out, collection, widths, true);
}

static uint64_t object_size(size_t value_size)
{
    return OBJECT_PREFIX + round_up(value_size, ALIGNMENT);
}

uint64_t collection_size_for(size_t value_size)
{
    return max_u64(COLLECTION_SMALLEST, COLLECTION_PREFIX + object_size(value_size));
}

/* Lengths are known to fit their width, so writing 8 bytes writes the padding too. */
static void put_object_prefix(struct buffer *image, uint32_t index, uint64_t size)
{
    buffer_put_uint(image, index, LENGTH_START);
    buffer_put_uint(image, size, OBJECT_PREFIX - LENGTH_START);
}

static status end_with_free_space(struct collection_builder *builder)
{
    TRY(buffer_status(&builder->image));
    builder->used = builder->image.size;
    if (builder->size - builder->used >= OBJECT_PREFIX)
        put_object_prefix(&builder->image, FREE_SPACE, builder->size - builder->used);
    return buffer_status(&builder->image);
}

status collection_begin(struct collection_builder *builder, uint64_t size, struct widths widths)
{
    REQUIRE(field_holds(size, widths.length), E_LIMIT,
            "a file with %d-byte lengths cannot hold a global heap collection of %" PRIu64 " bytes",
            widths.length, size);
    TRY(buffer_reset(&builder->image, 0));
    builder->size = size;
    builder->count = 0;
    buffer_put(&builder->image, "GCOL", 4);
    buffer_put_uint(&builder->image, 1, 4);
    buffer_put_uint(&builder->image, size, COLLECTION_PREFIX - LENGTH_START);
    return end_with_free_space(builder);
}

status collection_add(uint32_t *index, struct collection_builder *builder, struct bytes value)
{
    *index = 0;
    uint64_t room = builder->size - builder->used;
    if (builder->count == COLLECTION_OBJECTS_MAX || value.size > room ||
        object_size(value.size) > room)
        return OK;
    /* The values already in the image are still to be written, so a failure must leave it whole. */
    builder->image.failed = false;
    REQUIRE_MEMORY(buffer_grow(&builder->image, object_size(value.size) + OBJECT_PREFIX));
    builder->image.size = builder->used;
    put_object_prefix(&builder->image, builder->count + 1, value.size);
    buffer_put(&builder->image, value.data, value.size);
    buffer_put_zeros(&builder->image, round_up(value.size, ALIGNMENT) - value.size);
    TRY(end_with_free_space(builder));
    *index = ++builder->count;
    return OK;
}
