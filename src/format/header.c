/* An object header's list of messages, in memory. */
#include "format/header.h"

#include "base/checked.h"
#include "format/header_layout.h"

/* Room for a dataset or a small group with a few attributes. */
enum { USUAL_MESSAGES = 8 };

void header_init(struct header *header, struct header_options options)
{
    *header = (struct header){.version = 2, .address = ADDR_UNDEF, .options = options};
}

void header_free(struct header *header)
{
    VECTOR_FREE(&header->chunks);
    pool_free(&header->pool);
    header->messages = (message_list){0};
}

const struct message *header_find(const struct header *header, enum message_type type)
{
    for (size_t i = 0; i < header->messages.count; i++)
        if (header->messages.items[i].type == type)
            return &header->messages.items[i];
    return NULL;
}

size_t header_body_max(const struct header *header)
{
    size_t alignment = header->version == 1 ? HEADER_V1_ALIGNMENT : 1;
    return MESSAGE_BODY_MAX - MESSAGE_BODY_MAX % alignment;
}

status header_adopt(struct header *header, struct message message)
{
    message_list *list = &header->messages;
    if (list->count == list->capacity) {
        size_t capacity = max_u64(2 * list->count, USUAL_MESSAGES);
        struct message *items = pool_alloc(&header->pool, capacity * sizeof *items);
        REQUIRE_MEMORY(items);
        if (list->count > 0)
            memcpy(items, list->items, list->count * sizeof *items);
        *list = (message_list){items, list->count, capacity};
    }
    list->items[list->count++] = message;
    return OK;
}

status header_check_size(const struct header *header, size_t size)
{
    REQUIRE(size <= header_body_max(header), E_LIMIT,
            "object header message is too large: %zu bytes, where the limit is %zu", size,
            header_body_max(header));
    return OK;
}

static status copy_body(struct header *header, struct message *message)
{
    TRY(header_check_size(header, message->body.size));
    message->body.data = pool_copy(&header->pool, message->body.data, message->body.size);
    REQUIRE_MEMORY(message->body.data);
    return OK;
}

status header_add(struct header *header, struct message message)
{
    TRY(copy_body(header, &message));
    return header_adopt(header, message);
}

status header_set(struct header *header, struct message message)
{
    const struct message *old = header_find(header, message.type);
    if (!old)
        return header_add(header, message);
    if (bytes_equal(old->body, message.body))
        message.body = old->body;
    else
        TRY(copy_body(header, &message));
    header->messages.items[old - header->messages.items] = message;
    return OK;
}

void header_remove(struct header *header, enum message_type type)
{
    size_t kept = 0;
    VECTOR_EACH (message, &header->messages)
        if (message->type != type)
            header->messages.items[kept++] = *message;
    header->messages.count = kept;
}
