#include "model/heap.h"

#include "base/checked.h"
#include "format/global_heap.h"
#include "model/object.h"

/* Values that many ranks wrote, or that are read across the grain, come from many collections in
 * turn. */
enum { CACHED_COLLECTIONS = 256, CACHED_BYTES = 32 * MIB, LARGEST_SHARED_COLLECTION = 256 * KIB };

struct collection {
    uint64_t address; /* Zero when empty. */
    struct buffer bytes;
    collection_objects objects;
};

struct heap {
    struct file *file;
    struct collection_builder builder;
    uint64_t address; /* Of the builder's collection; zero if there is none. */
    size_t written;   /* How much of its image is in the file and will not change. */
    bool unflushed;
    bool committed;       /* A commit has made the collection part of the file. */
    struct heap_id empty; /* Serves for every empty value, since stock never frees one. */
    uint64_t next_size;
    struct collection cache[CACHED_COLLECTIONS];
    size_t cached, latest; /* How many places have been used, and which was last. */
    size_t misses;
};

static void forget_collections(struct heap *heap)
{
    for (size_t i = 0; i < heap->cached; i++)
        heap->cache[i].address = 0;
}

static void collection_free(struct collection *collection)
{
    collection->address = 0;
    buffer_free(&collection->bytes);
    VECTOR_FREE(&collection->objects);
}

/* The first object that is added hides the rest until it takes the place of the free space. */
status heap_flush(struct file *file)
{
    struct heap *heap = file->heap;
    if (!heap || !heap->unflushed)
        return OK;
    const struct buffer *image = &heap->builder.image;
    struct storage *storage = file->medium.storage;
    size_t start = heap->written, last = heap->committed ? COLLECTION_PREFIX : 0;
    TRY(storage_write(storage, heap->address + start + last, image->data + start + last,
                      image->size - start - last));
    TRY(storage_write(storage, heap->address + start, image->data + start, last));
    heap->written = heap->builder.used;
    heap->unflushed = false;
    return OK;
}

/* Whether the write that adds to a committed collection is one that happens whole or not at all. */
static bool can_add(const struct heap *heap)
{
    const struct medium *medium = &heap->file->medium;
    uint64_t place = (medium->base + heap->address + heap->written) % MEDIUM_PAGE;
    return !heap->committed || (!medium->durable && place + COLLECTION_PREFIX <= MEDIUM_PAGE);
}

status heap_seal(struct file *file, bool may_resume)
{
    struct heap *heap = file->heap;
    TRY(heap_flush(file));
    if (!heap)
        return OK;
    forget_collections(heap); /* The commit may free what was read. */
    heap->committed = true;
    heap->next_size = COLLECTION_SMALLEST;
    if (!may_resume)
        heap->address = 0;
    return OK;
}

static status place_collection(uint64_t *address, struct file *file, uint64_t size)
{
    /* In a paged file, a structure that is smaller than a page must not cross one. */
    uint64_t page = file->medium.page_size;
    if (page > 0 || !file_reuse(address, file, size))
        return file_extend(address, file, size, page > size ? page : 1);
    AUTO_FREE void *zeros = calloc(1, size);
    REQUIRE_MEMORY(zeros);
    return storage_write(file->medium.storage, *address, zeros, size);
}

/* Collections double in size, so that neither a few values nor many waste much. */
static status begin_collection(struct heap *heap, size_t value_size)
{
    struct file *file = heap->file;
    TRY(heap_flush(file));
    heap->address = 0;
    uint64_t size = max_u64(heap->next_size, collection_size_for(value_size));
    TRY(collection_begin(&heap->builder, size, file->medium.widths));
    uint64_t address;
    TRY(place_collection(&address, file, size));
    heap->address = address;
    heap->committed = false;
    heap->written = 0;
    heap->next_size = min_u64(2 * heap->next_size, LARGEST_SHARED_COLLECTION);
    return OK;
}

static status put_value(struct heap_id *out, void *context, struct bytes value)
{
    struct heap *heap = context;
    *out = value.size == 0 ? heap->empty : (struct heap_id){0};
    if (out->index != 0)
        return OK;
    if (heap->address != 0 && can_add(heap))
        TRY(collection_add(&out->index, &heap->builder, value));
    if (out->index == 0) {
        TRY(begin_collection(heap, value.size));
        TRY(collection_add(&out->index, &heap->builder, value));
    }
    out->address = heap->address;
    heap->unflushed = true;
    if (value.size == 0)
        heap->empty = *out;
    return OK;
}

static status load(struct collection *out, struct file *file, uint64_t address)
{
    struct storage *storage = file->medium.storage;
    uint8_t prefix[COLLECTION_PREFIX];
    uint64_t size, end = file->medium.end;
    out->address = 0;
    /* Another rank's newest collection may lie beyond the end that this rank knows of. */
    if (file->writable) {
        TRY(storage_size(&end, storage));
        end = max_u64(end + LARGEST_SHARED_COLLECTION, claims_end(file->claims));
    }
    REQUIRE(address < end, E_CORRUPT, "it lies past the end of the file");
    TRY(medium_read_uncached(&file->medium, address, prefix, sizeof prefix));
    TRY(collection_size(&size, (struct bytes){prefix, sizeof prefix}, file->medium.widths));
    REQUIRE(size <= end - address, E_CORRUPT, "it passes the end of the file");
    TRY(buffer_reset(&out->bytes, size));
    TRY(medium_read_uncached(&file->medium, address, out->bytes.data, size));
    out->objects.count = 0;
    TRY(collection_decode(&out->objects, buffer_bytes(&out->bytes), file->medium.widths));
    out->address = address;
    return OK;
}

static bool holds(const struct collection *collection, struct heap_id id)
{
    return collection->address == id.address && id.index < collection->objects.count &&
           collection->objects.items[id.index].data;
}

/* Frees the places that were filled longest before `kept`, to keep the cache within its bound. */
static void make_room(struct heap *heap, size_t kept)
{
    size_t total = 0;
    for (size_t i = 0; i < heap->cached; i++) {
        struct collection *collection = &heap->cache[(kept + heap->cached - i) % heap->cached];
        total += collection->bytes.capacity +
                 collection->objects.capacity * sizeof *collection->objects.items;
        if (i > 0 && total > CACHED_BYTES)
            collection_free(collection);
    }
}

/* The collection's place in the cache, or a place for it. Values that are read in order need only
 * one, so the cache grows only while collections are asked for that lie before the last. */
static struct collection *place_for(struct heap *heap, uint64_t address)
{
    if (heap->cached > 0 && heap->cache[heap->latest].address == address)
        return &heap->cache[heap->latest];
    for (size_t i = 0; i < heap->cached; i++)
        if (heap->cache[i].address == address)
            return &heap->cache[heap->latest = i];
    if (heap->cached == 0 || address < heap->cache[heap->latest].address)
        heap->cached = min_u64(2 * heap->cached + 1, CACHED_COLLECTIONS);
    heap->latest = heap->misses++ % heap->cached;
    heap->cache[heap->latest].address = 0;
    make_room(heap, heap->latest);
    return &heap->cache[heap->latest];
}

static status get_value(struct bytes *out, void *context, struct heap_id id)
{
    struct heap *heap = context;
    struct collection *collection = place_for(heap, id.address);
    if (!holds(collection, id)) { /* It may have grown since it was read. */
        TRY(heap_flush(heap->file));
        TRY_IN(load(collection, heap->file, id.address), "global heap collection at %llu",
               (unsigned long long)id.address);
    }
    REQUIRE(holds(collection, id), E_CORRUPT, "the global heap collection at %llu has no object %u",
            (unsigned long long)id.address, id.index);
    *out = collection->objects.items[id.index];
    return OK;
}

status heap_survey(const collection_objects **objects, uint64_t *size, struct file *file,
                   uint64_t address)
{
    TRY(heap_attach(&(struct convert_context){0}, file));
    struct collection *collection = place_for(file->heap, address);
    TRY_IN(load(collection, file, address), "global heap collection at %llu",
           (unsigned long long)address);
    collection->address = 0;
    *objects = &collection->objects;
    *size = collection->bytes.size;
    return OK;
}

status heap_attach(struct convert_context *context, struct file *file)
{
    if (!file->heap) {
        file->heap = calloc(1, sizeof *file->heap);
        REQUIRE_MEMORY(file->heap);
        file->heap->file = file;
        file->heap->next_size = COLLECTION_SMALLEST;
    }
    /* An earlier call may have read a value that another rank was halfway through writing. */
    if (file->writable && file->team->size > 1)
        forget_collections(file->heap);
    context->file = file;
    context->heap = file->heap;
    context->heap_get = get_value;
    context->heap_put = put_value;
    return OK;
}

/* The claim has no size, so the commit frees nothing for it. */
static status put_claimed(struct heap_id *out, struct file *file, const struct claim_key *key,
                          struct bytes value)
{
    struct claim claim;
    TRY(claims_get(&claim, file->claims, key, ALONE));
    *out = (struct heap_id){claim.address, claim.mask};
    if (claim.version > 0)
        return OK;
    TRY(put_value(out, file->heap, value));
    TRY(heap_flush(file));
    return claims_put(file->claims, key,
                      (struct claim){.address = out->address, .mask = out->index}, ALONE);
}

status heap_put_shared(struct heap_id *out, struct file *file, struct bytes value)
{
    TRY(heap_attach(&(struct convert_context){0}, file));
    if (file->team->size == 1) {
        TRY(put_value(out, file->heap, value));
        return heap_flush(file);
    }
    struct claim_key key = {.store = key_derive((struct digest){0}, value.data, value.size)};
    TRY(claims_lock(file->claims, &key, ALONE));
    return claims_unlock(file->claims, &key, ALONE, put_claimed(out, file, &key, value));
}

void heap_free(struct heap *heap)
{
    if (!heap)
        return;
    for (size_t i = 0; i < heap->cached; i++)
        collection_free(&heap->cache[i]);
    buffer_free(&heap->builder.image);
    free(heap);
}
