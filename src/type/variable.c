/* Values that own memory. In memory a sequence or a string is an hvl_t or a pointer to text; in a
 * file it is an element count and a heap identifier, whose address is zero for a null value. */
#include <string.h>

#include "base/buffer.h"
#include "base/checked.h"
#include "type/steps.h"

/* One value, wherever it came from. */
struct contents {
    const uint8_t *elements;
    size_t count;
    bool is_null;
};

static void *allocate(const struct convert_context *context, size_t size)
{
    return context->allocate ? context->allocate(size, context->allocate_info) : malloc(size);
}

static void release(const struct convert_context *context, void *block)
{
    if (context && context->free)
        context->free(block, context->free_info);
    else
        free(block);
}

/* A string's length is left at zero. */
static hvl_t load_pointer(const struct type *type, const uint8_t *value)
{
    hvl_t loaded = {0};
    if (type->class == H5T_STRING)
        memcpy(&loaded.p, value, sizeof loaded.p);
    else
        memcpy(&loaded, value, sizeof loaded);
    return loaded;
}

static struct contents read_memory(const struct type *type, const uint8_t *value)
{
    hvl_t loaded = load_pointer(type, value);
    if (!loaded.p)
        return (struct contents){.is_null = true};
    if (type->class == H5T_STRING)
        return (struct contents){loaded.p, strlen(loaded.p), false};
    return (struct contents){loaded.p, loaded.len, loaded.len == 0};
}

static status read_file(struct contents *out, const struct type *type, const uint8_t *value,
                        const struct convert_context *context)
{
    struct cursor c = cursor_over(value, type->size);
    struct heap_id id;
    size_t count = cursor_u32(&c);
    id.address = cursor_uint(&c, type->offset_width);
    id.index = cursor_u32(&c);
    *out = (struct contents){.is_null = id.address == 0};
    if (out->is_null || count == 0)
        return OK;

    REQUIRE(context->heap_get, E_ARGUMENT, "variable-length values need their file to be read");
    struct bytes stored;
    TRY(context->heap_get(&stored, context->heap, id));
    REQUIRE(count <= stored.size / type->base->size, E_CORRUPT,
            "a variable-length value of %zu elements has only %zu bytes in the heap", count,
            stored.size);
    *out = (struct contents){stored.data, count, false};
    return OK;
}

static status convert_elements(const struct step *step, uint8_t *to, struct contents source,
                               struct pass *pass)
{
    const struct type *element = step->to->base;
    if (source.count == 0)
        return OK;
    if (!step->inner) {
        memcpy(to, source.elements, source.count * element->size);
        return OK;
    }
    if (step->inner->needs_caller || type_contains(element, H5T_COMPOUND))
        memset(to, 0, source.count * element->size); /* For padding and unmatched members. */
    struct strip strip = {to, source.elements, element->size, step->from->base->size, source.count};
    return run_steps(step->inner, strip, pass);
}

static status write_memory(const struct step *step, uint8_t *value, struct contents source,
                           struct pass *pass)
{
    bool is_string = step->to->class == H5T_STRING;
    memset(value, 0, step->to_size);
    if (source.is_null || (source.count == 0 && !is_string))
        return OK;

    size_t size;
    REQUIRE_MEMORY(checked_mul(&size, source.count, step->to->base->size));
    TRY(VECTOR_RESERVE(&pass->allocations, pass->allocations.count + 1));
    uint8_t *block = allocate(pass->context, size + is_string);
    REQUIRE_MEMORY(block);
    pass->allocations.items[pass->allocations.count++] =
        (struct allocation){block, value, step->to_size};
    if (is_string) {
        block[size] = '\0';
        memcpy(value, &block, sizeof block);
    } else {
        memcpy(value, &(hvl_t){source.count, block}, sizeof(hvl_t));
    }
    return convert_elements(step, block, source, pass);
}

static status write_file(const struct step *step, uint8_t *value, struct contents source,
                         struct buffer *converted, struct pass *pass)
{
    const struct convert_context *context = pass->context;
    if (source.is_null) {
        memset(value, 0, step->to_size);
        return OK;
    }
    REQUIRE(source.count <= UINT32_MAX, E_LIMIT,
            "a variable-length value must have fewer than 2^32 elements");
    REQUIRE(context->heap_put, E_ARGUMENT, "variable-length values need a file to be written to");
    struct bytes stored = {source.count ? source.elements : (const uint8_t *)"",
                           source.count * step->to->base->size};
    if (step->inner) {
        TRY(buffer_reset(converted, stored.size));
        TRY(convert_elements(step, converted->data, source, pass));
        stored = buffer_bytes(converted);
    }
    struct heap_id id;
    TRY(context->heap_put(&id, context->heap, stored));
    uint32_t count = (uint32_t)source.count;
    memcpy(value, &count, sizeof count);
    memcpy(value + sizeof count, &id.address, step->to->offset_width);
    memcpy(value + sizeof count + step->to->offset_width, &id.index, sizeof id.index);
    return OK;
}

status step_variable(const struct step *step, struct strip strip, struct pass *pass)
{
    CLEANUP(buffer_free) struct buffer fetched = {0};
    CLEANUP(buffer_free) struct buffer converted = {0};
    bool from_file = step->from->offset_width != LAYOUT_MEMORY;
    bool to_file = step->to->offset_width != LAYOUT_MEMORY;
    /* Bytes from the heap last only until it is next used. */
    bool must_copy =
        from_file &&
        (to_file || (step->from->base->uses_heap || conversion_needs_caller(step->inner)));

    for (size_t i = 0; i < strip.count; i++) {
        struct strip value = strip_part(strip, i, 1);
        struct contents source;
        if (from_file)
            TRY(read_file(&source, step->from, value.from, pass->context));
        else
            source = read_memory(step->from, value.from);
        if (must_copy && source.count > 0) {
            TRY(buffer_reset(&fetched, source.count * step->from->base->size));
            source.elements = memcpy(fetched.data, source.elements, fetched.size);
        }
        TRY(to_file ? write_file(step, value.to, source, &converted, pass)
                    : write_memory(step, value.to, source, pass));
    }
    return OK;
}

status step_reference(const struct step *step, struct strip strip, struct pass *pass)
{
    bool in_memory = !step->to->in_file;
    TRY(VECTOR_RESERVE(&pass->allocations,
                       pass->allocations.count + (in_memory ? strip.count : 0)));
    for (size_t i = 0; i < strip.count; i++) {
        struct strip value = strip_part(strip, i, 1);
        TRY(type_services.reference_convert(step->to, value.to, step->from, value.from,
                                            pass->context));
        if (in_memory)
            pass->allocations.items[pass->allocations.count++] =
                (struct allocation){NULL, value.to, step->to_size};
    }
    return OK;
}

/* If that closes its file and the close fails, the failure stays recorded. */
static void destroy_reference(uint8_t *value)
{
    (void)type_services.reference_destroy(value);
}

/* Newest first, since an inner value lies in the block of the one around it. */
void undo_allocations(const struct pass *pass)
{
    for (size_t i = pass->allocations.count; i-- > 0;) {
        const struct allocation *allocation = &pass->allocations.items[i];
        if (allocation->block)
            release(pass->context, allocation->block);
        else
            destroy_reference(allocation->value);
        memset(allocation->value, 0, allocation->value_size);
    }
}

static void reclaim_one(const struct type *type, uint8_t *value,
                        const struct convert_context *context)
{
    if (type->class == H5T_ARRAY) {
        type_reclaim(type->base, value, type->size / type->base->size, context);
    } else if (type->class == H5T_COMPOUND) {
        for (size_t i = 0; i < type->members.count; i++) {
            const struct member *member = type->members.items[i];
            type_reclaim(member->type, value + member->offset, 1, context);
        }
    } else if (type->class == H5T_REFERENCE) {
        destroy_reference(value);
    } else {
        /* An empty sequence owns nothing, whatever its pointer holds. */
        hvl_t loaded = load_pointer(type, value);
        if (loaded.p && (loaded.len > 0 || type->class == H5T_STRING)) {
            type_reclaim(type->base, loaded.p, loaded.len, context);
            release(context, loaded.p);
        }
        memset(value, 0, type->size);
    }
}

void type_reclaim(const struct type *type, void *elements, size_t count,
                  const struct convert_context *context)
{
    for (size_t i = 0; type_uses_heap(type) && i < count; i++)
        reclaim_one(type, (uint8_t *)elements + i * type->size, context);
}
