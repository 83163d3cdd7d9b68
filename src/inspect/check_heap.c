/* The global heap, which holds variable-length values, some references and virtual mappings. */
#include <inttypes.h>

#include "format/global_heap.h"
#include "inspect/check.h"
#include "type/definition.h"

/* Where a collection's objects lie, so that it is read once however it is used. */
struct collection {
    status fault;
    const char *cause;
    size_t count;
    struct stretch objects[]; /* The address is zero for an unused number. */
};

static status read_collection(struct buffer *bytes, collection_objects *objects,
                              struct check *check, uint64_t address)
{
    struct medium *medium = check->medium;
    uint8_t prefix[COLLECTION_PREFIX];
    uint64_t size;
    REQUIRE(address < medium->end, E_CORRUPT, "it lies past the end of the file");
    TRY(medium_read_uncached(medium, address, prefix, sizeof prefix));
    TRY(collection_size(&size, (struct bytes){prefix, sizeof prefix}, medium->widths));
    REQUIRE(size <= medium->end - address, E_CORRUPT, "it passes the end of the file");
    TRY(check_spend(check, size));
    TRY(buffer_reset(bytes, size));
    TRY(medium_read_uncached(medium, address, bytes->data, size));
    TRY(collection_decode_strictly(objects, buffer_bytes(bytes), medium->widths));
    return check_hold(check, "the variable-length data", (struct stretch){address, size});
}

static status load_collection(struct collection **out, struct check *check, uint64_t address)
{
    CLEANUP(buffer_free) struct buffer bytes = {0};
    AUTO_FREE collection_objects objects = {0};
    status fault = read_collection(&bytes, &objects, check, address);
    const char *cause = fault == OK ? "" : error_latest()->text;
    size_t count = fault == OK ? objects.count : 0;
    struct pool *pool = &check->survey.pool;
    /* A small collection can have a high object number, which takes memory here. */
    TRY(check_spend(check, count / 8));
    struct collection *collection =
        pool_alloc(pool, sizeof *collection + count * sizeof *collection->objects);
    REQUIRE_MEMORY(collection);
    *collection = (struct collection){fault, pool_text(pool, cause, strlen(cause)), count};
    REQUIRE_MEMORY(collection->cause);
    for (size_t i = 0; i < count; i++) {
        struct bytes object = objects.items[i];
        collection->objects[i] = (struct stretch){
            object.data ? address + (uint64_t)(object.data - bytes.data) : 0, object.size};
    }
    *out = collection;
    return table_add(&check->collections, hash_u64(address), collection);
}

status check_heap_locate(struct stretch *out, struct check *check, uint64_t address, uint32_t index)
{
    struct collection *collection = table_find(&check->collections, hash_u64(address), NULL, NULL);
    if (!collection)
        TRY(load_collection(&collection, check, address));
    REQUIRE(collection->fault == OK, collection->fault, IN_COLLECTION ": %s", address,
            collection->cause);
    REQUIRE(index < collection->count && collection->objects[index].address != 0, E_CORRUPT,
            IN_COLLECTION " has no object %" PRIu32, address, index);
    *out = collection->objects[index];
    return OK;
}

static status fetch(struct buffer *out, struct check *check, struct stretch object)
{
    TRY(buffer_reset(out, object.size));
    return medium_read_uncached(check->medium, object.address, out->data, object.size);
}

status check_heap_object(struct buffer *out, struct check *check, uint64_t collection,
                         uint32_t index)
{
    struct stretch object;
    TRY(check_heap_locate(&object, check, collection, index));
    return fetch(out, check, object);
}

status check_heap_fetch_once(struct buffer *out, struct check *check, struct stretch object,
                             const struct type *type)
{
    uint64_t hash = hash_u64(object.address) ^ type->digest.low;
    if (table_find(&check->nested_values, hash, NULL, NULL))
        return OK;
    TRY(table_add(&check->nested_values, hash, check));
    TRY(check_spend(check, object.size));
    return fetch(out, check, object);
}
