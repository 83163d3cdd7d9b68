#include "model/stored_type.h"

#include "format/datatype_message.h"
#include "model/heap.h"
#include "type/definition.h"

static status encode_known(struct buffer *out, struct file *file, struct type *type)
{
    struct encoded_type *known = &file->encoded_types[type->digest.low % ENCODED_TYPES];
    if (known->type != type || known->bound != file->high_bound) {
        type_release(TAKE(known->type));
        TRY(buffer_reset(&known->message, 0));
        TRY(datatype_encode(&known->message, type, file->high_bound));
        TRY(buffer_status(&known->message));
        known->type = type_retain(type);
        known->bound = file->high_bound;
    }
    buffer_put(out, known->message.data, known->message.size);
    return buffer_status(out);
}

status stored_type_encode(struct buffer *out, struct file *file, struct stored_type type)
{
    if (!type.owner)
        return encode_known(out, file, type.type);
    uint64_t address;
    TRY(object_edit(type.owner));
    TRY(object_address(&address, type.owner));
    message_encode_shared(out, file->medium.widths, address);
    return buffer_status(out);
}

void stored_type_note_use(struct stored_type type)
{
    if (type.owner)
        type.owner->added_links++;
}

status stored_type_define(struct header *out, struct file *file, struct header_options options,
                          struct type *type)
{
    header_init(out, options);
    TRY(type_check_storable(type));
    CLEANUP(buffer_free) struct buffer body = {0};
    TRY(stored_type_encode(&body, file, (struct stored_type){.type = type}));
    TRY(buffer_status(&body));
    return header_add(out, (struct message){.type = MESSAGE_DATATYPE,
                                            .flags = MESSAGE_CONSTANT | MESSAGE_UNSHAREABLE,
                                            .body = buffer_bytes(&body)});
}

/* A file has few datatypes, and uses each again and again. */
static status decode_known(struct type **out, struct file *file, struct bytes body)
{
    struct digest digest = digest_of(body.data, body.size);
    struct decoded_type *known = &file->known_types[digest.low % KNOWN_TYPES];
    if (!known->type || !digest_equal(known->digest, digest)) {
        type_release(TAKE(known->type));
        TRY(datatype_decode(out, body, file->medium.widths.offset));
        *known = (struct decoded_type){digest, *out};
    }
    *out = type_retain(known->type);
    return OK;
}

void stored_types_forget(struct file *file)
{
    for (size_t i = 0; i < KNOWN_TYPES; i++)
        type_release(TAKE(file->known_types[i].type));
    for (size_t i = 0; i < ENCODED_TYPES; i++) {
        type_release(TAKE(file->encoded_types[i].type));
        buffer_free(&file->encoded_types[i].message);
    }
}

status header_type(struct type **out, uint64_t *owner, struct file *file,
                   const struct message *message)
{
    uint64_t address;
    TRY(message_owner(&address, message, file->medium.widths));
    if (owner)
        *owner = address;
    /* A new owner is not in the file yet. */
    const struct object *unwritten = table_find(&file->reserved, hash_u64(address), NULL, NULL);
    if (unwritten) {
        REQUIRE(unwritten->kind == OBJECT_DATATYPE, E_CORRUPT, "a shared datatype is not one");
        message = header_find(&unwritten->header, MESSAGE_DATATYPE);
    }
    CLEANUP(pool_free) struct pool pool = {0};
    struct bytes body;
    TRY(message_resolve(&body, &address, &file->medium, message, &pool));
    return decode_known(out, file, body);
}

static status put_shared(struct heap_id *out, void *file, struct bytes value)
{
    return heap_put_shared(out, file, value);
}

status stored_element(struct buffer *out, struct file *file, struct type *type,
                      struct type *value_type, const void *value)
{
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, type, value_type));
    TRY(buffer_reset(out, type_size(type)));
    if (!conversion) {
        memcpy(out->data, value, out->size);
        return OK;
    }
    memset(out->data, 0, out->size);
    struct convert_context context = {.file = file, .heap = file, .heap_put = put_shared};
    return conversion_run(conversion, out->data, value, 1, &context);
}
