/* H5R_ref_t references to and from their form in a file, and from the older references.
 *
 * In a file a reference is its kind, its flags and a body: the object's token, the name of its file
 * if that is another, and its detail. A body that is a token alone lies in the element. Any other
 * lies in the heap, and the element has its size and its heap identifier. */
#include "api/file_handle.h"
#include "api/reference.h"
#include "space/select.h"
#include "type/definition.h"

enum { FLAG_EXTERNAL = 1, NAME_LENGTH_SIZE = 2, COUNT_SIZE = 4 };

/* A reference as a file has it. */
struct stored {
    H5R_type_t kind; /* Zero for a null reference. */
    uint8_t flags;
    struct bytes body;
};

static bool is_inline(const struct stored *stored)
{
    return stored->kind == H5R_OBJECT2 && !(stored->flags & FLAG_EXTERNAL);
}

/* As much as fits. */
static void copy_bytes(void *to, size_t room, struct bytes from)
{
    if (from.data)
        memcpy(to, from.data, from.size < room ? from.size : room);
}

static status fetch(struct bytes *out, struct cursor *c, unsigned width,
                    const struct convert_context *context)
{
    struct heap_id id;
    id.address = cursor_uint(c, width);
    id.index = cursor_u32(c);
    REQUIRE(context->heap_get, E_ARGUMENT, "references need their file to be read");
    return context->heap_get(out, context->heap, id);
}

/* The body lasts until the heap is next used. */
static status read_stored(struct stored *out, const struct type *type, const uint8_t *value,
                          const struct convert_context *context)
{
    struct cursor c = cursor_over(value, type->size);
    *out = (struct stored){.kind = cursor_u8(&c)};
    out->flags = cursor_u8(&c);
    if (out->kind == 0)
        return OK;
    REQUIRE(reference_kind_is_new(out->kind), E_CORRUPT, "a reference has the unknown kind %d",
            out->kind);
    if (is_inline(out)) {
        out->body = (struct bytes){value + c.pos, c.size - c.pos};
        return OK;
    }
    size_t size = cursor_u32(&c);
    TRY(fetch(&out->body, &c, type->offset_width, context));
    REQUIRE(size <= out->body.size, E_CORRUPT, "a reference of %zu bytes has only %zu in the heap",
            size, out->body.size);
    out->body.size = size;
    return OK;
}

static status write_stored(const struct type *type, uint8_t *value, const struct stored *stored,
                           const struct convert_context *context)
{
    memset(value, 0, type->size);
    if (stored->kind == 0)
        return OK;
    value[0] = (uint8_t)stored->kind;
    value[1] = stored->flags;
    if (is_inline(stored)) {
        copy_bytes(value + 2, type->size - 2, stored->body);
        return OK;
    }
    REQUIRE(context->heap_put, E_ARGUMENT, "references need a file to be written to");
    REQUIRE(stored->body.size <= UINT32_MAX, E_LIMIT, "a reference must be smaller than 4 GiB");
    struct heap_id id;
    TRY(context->heap_put(&id, context->heap, stored->body));
    uint32_t size = (uint32_t)stored->body.size;
    uint8_t *end = mempcpy(value + 2, &size, sizeof size);
    memcpy(mempcpy(end, &id.address, type->offset_width), &id.index, sizeof id.index);
    return OK;
}

static struct bytes take_counted(struct cursor *c, size_t count_size, size_t uncounted)
{
    size_t size = cursor_uint(c, count_size) + uncounted;
    return (struct bytes){cursor_take(c, size), size};
}

static status make_in_memory(uint8_t *result, const struct stored *stored,
                             const struct convert_context *context)
{
    memset(result, 0, sizeof(H5R_ref_t));
    if (stored->kind == 0)
        return OK;
    struct cursor c = cursor_over(stored->body.data, stored->body.size);
    struct reference model = {.kind = stored->kind};
    struct bytes token = take_counted(&c, 1, 0);
    struct bytes file_name = {0};
    if (stored->flags & FLAG_EXTERNAL)
        file_name = take_counted(&c, NAME_LENGTH_SIZE, 0);
    if (stored->kind == H5R_ATTR)
        model.detail = take_counted(&c, NAME_LENGTH_SIZE, 0);
    else if (stored->kind == H5R_DATASET_REGION2) /* The count leaves out the rank. */
        model.detail = take_counted(&c, COUNT_SIZE, sizeof(uint32_t));
    REQUIRE(!c.overrun && token.size > 0 && token.size <= H5O_MAX_TOKEN_SIZE, E_CORRUPT,
            "a reference is truncated or has no address");
    copy_bytes(&model.address, sizeof model.address, token);

    struct file_handle *home =
        context->file ? reference_open_file(context->file->serial_number) : NULL;
    REQUIRE(home, E_ARGUMENT, "references need their file to be read");
    model.read_only = home->file->parallel;
    return stored->flags & FLAG_EXTERNAL ? reference_make_named(result, model, file_name)
                                         : reference_make(result, model, home);
}

static void put_token(struct buffer *body, uint64_t address, size_t width)
{
    buffer_put_uint(body, width, 1);
    buffer_put_uint(body, address, width);
}

static status put_name(struct buffer *body, const void *name, size_t size)
{
    REQUIRE(size <= REFERENCE_NAME_MAX, E_LIMIT, "a reference holds a name of at most %d bytes",
            REFERENCE_NAME_MAX);
    buffer_put_uint(body, size, NAME_LENGTH_SIZE);
    buffer_put(body, name, size);
    return OK;
}

static status encode_body(struct stored *out, struct buffer *body, struct reference reference,
                          unsigned width, const struct file *file)
{
    *out = (struct stored){.kind = reference.kind};
    if (reference.kind == 0)
        return OK;
    REQUIRE(reference_kind_is_new(reference.kind), E_ARGUMENT, "an element is not a reference");
    REQUIRE(file, E_ARGUMENT, "references need a file to be written to");
    bool external = reference.file_number != file->serial_number;
    const struct file_handle *other = external ? reference_open_file(reference.file_number) : NULL;
    if (external)
        width = other ? other->file->medium.widths.offset : sizeof reference.address;
    put_token(body, reference.address, width);
    if (external)
        TRY(put_name(body, reference.file_name, strlen(reference.file_name)));
    if (reference.kind == H5R_ATTR) {
        TRY(put_name(body, reference.detail.data, reference.detail.size));
    } else if (reference.kind == H5R_DATASET_REGION2) {
        buffer_put_uint(body, reference.detail.size - sizeof(uint32_t), COUNT_SIZE);
        buffer_put(body, reference.detail.data, reference.detail.size);
    }
    out->flags = external ? FLAG_EXTERNAL : 0;
    out->body = buffer_bytes(body);
    return buffer_status(body);
}

/* An old region is the dataset's address and the selection, in the heap. */
static status upgrade_region(struct buffer *body, struct cursor element, unsigned width,
                             const struct convert_context *context)
{
    struct bytes region;
    TRY(fetch(&region, &element, width, context));
    struct cursor c = cursor_over(region.data, region.size);
    put_token(body, cursor_uint(&c, width), width);
    size_t start = c.pos;
    AUTO_SPACE struct space *space = NULL;
    TRY(selection_decode_alone(&space, &c));
    buffer_put_uint(body, c.pos - start, COUNT_SIZE);
    buffer_put_uint(body, space_extent(space)->rank, sizeof(uint32_t));
    buffer_put(body, region.data + start, c.pos - start);
    return OK;
}

static status upgrade(struct stored *out, struct buffer *body, const struct type *type,
                      const uint8_t *value, const struct convert_context *context)
{
    struct cursor c = cursor_over(value, type->size);
    struct cursor element = c;
    uint64_t address = cursor_addr(&c, type->offset_width);
    *out = (struct stored){0};
    if (address == 0 || address == ADDR_UNDEF)
        return OK;
    out->kind = type->atom.reference == H5R_OBJECT1 ? H5R_OBJECT2 : H5R_DATASET_REGION2;
    if (out->kind == H5R_OBJECT2)
        put_token(body, address, type->offset_width);
    else
        TRY(upgrade_region(body, element, type->offset_width, context));
    out->body = buffer_bytes(body);
    return buffer_status(body);
}

status reference_convert(const struct type *to, uint8_t *result, const struct type *from,
                         const uint8_t *source, const struct convert_context *context)
{
    if (!to->in_file && !from->in_file)
        return reference_copy(result, reference_load(source));
    CLEANUP(buffer_free) struct buffer body = {0};
    struct stored stored;
    if (!from->in_file)
        TRY(encode_body(&stored, &body, reference_load(source), to->offset_width, context->file));
    else if (!type_is_new_reference(from))
        TRY(upgrade(&stored, &body, from, source, context));
    else
        TRY(read_stored(&stored, from, source, context));
    if (!to->in_file)
        return make_in_memory(result, &stored, context);
    if (stored.kind != 0 && stored.body.data != body.data) { /* It may lie in the heap. */
        buffer_put(&body, stored.body.data, stored.body.size);
        TRY(buffer_status(&body));
        stored.body = buffer_bytes(&body);
    }
    return write_stored(to, result, &stored, context);
}
