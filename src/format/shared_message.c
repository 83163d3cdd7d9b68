/* Messages that stand for one stored elsewhere (format specification IV.A.2 and III.I). */
#include "format/shared_message.h"

#include <inttypes.h>

#include "format/fractal_heap.h"
#include "format/superblock.h"

enum { SHARED_IN_HEAP = 1, SHARED_COMMITTED = 2 };

struct place {
    const uint8_t *heap_id; /* NULL for a committed message. */
    uint64_t owner;
};

static status find_heap(uint64_t *heap, struct medium *medium, enum message_type type)
{
    uint64_t extension;
    TRY(superblock_find_extension(&extension, medium));
    CLEANUP(header_free) struct header header = {0};
    if (extension != ADDR_UNDEF)
        TRY(header_read(&header, medium, extension));
    const struct message *message = header_find(&header, MESSAGE_SHARED_TABLE);
    REQUIRE(message, E_CORRUPT, "a message is shared, but the file has no shared message table");
    struct shared_table table;
    TRY(shared_table_read(&table, medium, message->body));
    const struct shared_index *index = shared_table_find(&table, type);
    REQUIRE(index, E_CORRUPT,
            "shared message table at address %" PRIu64 " has no messages of type %u", table.address,
            type);
    *heap = index->heap;
    return OK;
}

status shared_heap_read(struct bytes *out, struct medium *medium, enum message_type type,
                        const uint8_t id[SHARED_HEAP_ID_SIZE])
{
    uint64_t address;
    TRY(find_heap(&address, medium, type));
    CLEANUP(fractal_heap_close) struct fractal_heap heap;
    TRY(fractal_heap_open(&heap, medium, address, SHARED_HEAP_ID_SIZE));
    REQUIRE(!fractal_heap_is_filtered(&heap), E_UNSUPPORTED,
            "a filtered heap of shared messages is not supported");
    return fractal_heap_read(out, &heap, id);
}

static status decode_place(struct place *out, struct bytes body, struct widths widths)
{
    struct cursor c = cursor_over(body.data, body.size);
    uint8_t version = cursor_u8(&c);
    uint8_t kind = cursor_u8(&c);
    *out = (struct place){.owner = ADDR_UNDEF};
    if (version == 1) /* It holds a symbol table entry, which begins with a name's offset. */
        cursor_take(&c, 6U + widths.length);
    if (version == 3 && kind == SHARED_IN_HEAP)
        out->heap_id = cursor_take(&c, SHARED_HEAP_ID_SIZE);
    else
        out->owner = cursor_addr(&c, widths.offset);
    REQUIRE(!c.overrun && version >= 1 && version <= 3, E_CORRUPT, "shared message is damaged");
    return OK;
}

static status keep(struct bytes *out, struct bytes body, struct pool *pool)
{
    *out = (struct bytes){pool_copy(pool, body.data, body.size), body.size};
    REQUIRE_MEMORY(out->data);
    return OK;
}

status message_resolve(struct bytes *out, uint64_t *owner, struct medium *medium,
                       const struct message *message, struct pool *pool)
{
    *out = message->body;
    *owner = ADDR_UNDEF;
    if (!(message->flags & MESSAGE_SHARED))
        return OK;
    struct place place;
    TRY(decode_place(&place, message->body, medium->widths));
    CLEANUP(header_free) struct header header = {0};
    if (!place.heap_id) {
        *owner = place.owner;
        TRY(header_read(&header, medium, *owner));
        const struct message *real = header_find(&header, message->type);
        if (real && !(real->flags & MESSAGE_SHARED))
            return keep(out, real->body, pool);
        if (real)
            TRY(decode_place(&place, real->body, medium->widths));
        REQUIRE(place.heap_id, E_CORRUPT,
                "object header at address %" PRIu64 " lacks the message shared from it", *owner);
    }
    struct bytes body;
    TRY(shared_heap_read(&body, medium, message->type, place.heap_id));
    return keep(out, body, pool);
}

status message_owner(uint64_t *out, const struct message *message, struct widths widths)
{
    *out = ADDR_UNDEF;
    if (!(message->flags & MESSAGE_SHARED))
        return OK;
    struct place place;
    TRY(decode_place(&place, message->body, widths));
    if (!place.heap_id)
        *out = place.owner;
    return OK;
}

status message_heap_id(const uint8_t **out, const struct message *message, struct widths widths)
{
    struct place place = {0};
    if (message->flags & MESSAGE_SHARED)
        TRY(decode_place(&place, message->body, widths));
    *out = place.heap_id;
    return OK;
}

status message_encode_heap_id(struct bytes *out, const uint8_t id[SHARED_HEAP_ID_SIZE],
                              struct pool *pool)
{
    uint8_t body[2 + SHARED_HEAP_ID_SIZE] = {3, SHARED_IN_HEAP};
    memcpy(body + 2, id, SHARED_HEAP_ID_SIZE);
    return keep(out, (struct bytes){body, sizeof body}, pool);
}

void message_encode_shared(struct buffer *out, struct widths widths, uint64_t address)
{
    buffer_put_uint(out, 2, 1);
    buffer_put_uint(out, SHARED_COMMITTED, 1);
    buffer_put_uint(out, address, widths.offset);
}
