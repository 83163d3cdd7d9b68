/* Reading and writing an attribute's values. */
#include "base/checked.h"
#include "model/attribute.h"
#include "model/heap.h"

/* Stands in the heap identifier of a waiting value, whose index is its offset plus one. The
 * superblock is there, so no collection is. */
enum { WAITING_ADDRESS = 1 };

struct value_store {
    struct buffer *waiting;
    struct convert_context file;
};

static status get_value(struct bytes *out, void *context, struct heap_id id)
{
    const struct value_store *store = context;
    if (id.address != WAITING_ADDRESS)
        return store->file.heap_get(out, store->file.heap, id);
    struct cursor c = cursor_over(store->waiting->data, store->waiting->size);
    (void)cursor_take(&c, id.index - 1);
    *out = cursor_sized(&c);
    REQUIRE(!c.overrun, E_CORRUPT, "a variable-length value points into the superblock");
    return OK;
}

static status put_value(struct heap_id *out, void *context, struct bytes value)
{
    struct buffer *waiting = ((struct value_store *)context)->waiting;
    REQUIRE(waiting->size < 2 * GIB, E_LIMIT, "an attribute must be smaller than 2 GiB");
    *out = (struct heap_id){WAITING_ADDRESS, (uint32_t)waiting->size + 1};
    buffer_put_sized(waiting, value);
    return buffer_status(waiting);
}

static status run(const struct conversion *conversion, void *to, const void *from,
                  struct file *file, const struct attribute *attribute, struct buffer *waiting)
{
    struct value_store store = {.waiting = waiting};
    if (type_uses_heap(attribute->type) || conversion_needs_caller(conversion))
        TRY(heap_attach(&store.file, file));
    struct convert_context context = {
        .file = file, .heap = &store, .heap_get = get_value, .heap_put = put_value};
    return conversion_run(conversion, to, from, attribute->count, &context);
}

status attribute_read(void *values, struct type *type, struct object *owner,
                      const struct attribute *attribute)
{
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, type, attribute->type));
    if (attribute->count == 0)
        return OK;
    REQUIRE(values, E_ARGUMENT, "the buffer is NULL");
    struct bytes data = attribute->record.data;
    struct buffer waiting = attribute->waiting;
    if (conversion)
        return run(conversion, values, data.data, owner->file, attribute, &waiting);
    memcpy(values, data.data, data.size);
    return OK;
}

/* The bytes are the attribute's own; only the record's view of them is constant. */
static void replace_data(struct attribute *attribute, const void *data)
{
    memcpy(attribute + 1, data, attribute->record.data.size);
    attribute->written = true;
}

status attribute_write(struct object *owner, struct attribute *attribute, struct type *type,
                       const void *values)
{
    TRY(file_check_writable(owner->file));
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, attribute->type, type));
    if (attribute->count == 0)
        return OK;
    REQUIRE(values, E_ARGUMENT, "the buffer is NULL");

    /* Converted aside, so that a failure changes nothing. */
    CLEANUP(buffer_free) struct buffer data = {0}, waiting = {0};
    if (conversion) {
        if (conversion_keeps_destination(conversion)) {
            buffer_put(&data, attribute->record.data.data, attribute->record.data.size);
            buffer_put(&waiting, attribute->waiting.data, attribute->waiting.size);
        } else {
            buffer_put_zeros(&data, attribute->record.data.size);
        }
        REQUIRE_MEMORY(!data.failed && !waiting.failed);
        TRY(run(conversion, data.data, values, owner->file, attribute, &waiting));
    }
    TRY(attribute_install(owner, attribute));
    replace_data(attribute, conversion ? data.data : values);
    struct buffer old = attribute->waiting;
    attribute->waiting = waiting;
    waiting = old;
    owner->wrote = true;
    return OK;
}

static status put_in_file(struct heap_id *out, void *context, struct bytes value)
{
    const struct value_store *store = context;
    return store->file.heap_put(out, store->file.heap, value);
}

status attribute_store_waiting(struct object *owner, struct attribute *attribute)
{
    if (attribute->waiting.size == 0)
        return OK;
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, attribute->type, attribute->type));
    AUTO_FREE void *data = calloc(1, attribute->record.data.size);
    REQUIRE_MEMORY(data);
    struct value_store store = {.waiting = &attribute->waiting};
    TRY(heap_attach(&store.file, owner->file));
    struct convert_context context = {
        .file = owner->file, .heap = &store, .heap_get = get_value, .heap_put = put_in_file};
    TRY(conversion_run(conversion, data, attribute->record.data.data, attribute->count, &context));
    replace_data(attribute, data);
    buffer_free(&attribute->waiting);
    return OK;
}

status attribute_recall_values(struct object *owner, struct attribute *attribute)
{
    if (attribute->waiting.size > 0 || !attribute->written || attribute->count == 0 ||
        !type_uses_heap(attribute->type))
        return OK;
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, attribute->type, attribute->type));
    AUTO_FREE void *data = calloc(1, attribute->record.data.size);
    REQUIRE_MEMORY(data);
    TRY(run(conversion, data, attribute->record.data.data, owner->file, attribute,
            &attribute->waiting));
    replace_data(attribute, data);
    return OK;
}
