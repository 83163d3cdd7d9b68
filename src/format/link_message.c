#include "format/link_message.h"

#include "format/field.h"

enum link_flag {
    NAME_WIDTH = 0x03,
    HAS_ORDER = 0x04,
    HAS_TYPE = 0x08,
    HAS_CHARSET = 0x10,
    KNOWN_FLAGS = 0x1f,
};

status link_message_decode(struct link *out, struct bytes *name, struct bytes body,
                           struct widths widths)
{
    struct cursor c = cursor_over(body.data, body.size);
    uint8_t version = cursor_u8(&c);
    uint8_t flags = cursor_u8(&c);
    *out = (struct link){.has_order = flags & HAS_ORDER, .address = ADDR_UNDEF};
    if (flags & HAS_TYPE)
        out->type = cursor_u8(&c);
    if (flags & HAS_ORDER)
        out->order = (int64_t)cursor_u64(&c);
    if (flags & HAS_CHARSET)
        out->charset = cursor_u8(&c);
    name->size = cursor_uint(&c, (size_t)1 << (flags & NAME_WIDTH));
    name->data = cursor_take(&c, name->size);
    if (out->type == LINK_HARD) {
        out->address = cursor_addr(&c, widths.offset);
    } else {
        out->value.size = cursor_u16(&c);
        out->value.data = cursor_take(&c, out->value.size);
    }
    REQUIRE(!c.overrun, E_CORRUPT, "link message is truncated");
    REQUIRE(version == 1 && !(flags & ~KNOWN_FLAGS), E_CORRUPT,
            "link message has an unknown version or flags");
    REQUIRE(out->type <= LINK_SOFT || out->type >= LINK_EXTERNAL, E_CORRUPT,
            "link message has the reserved type %u", out->type);
    REQUIRE(name->size > 0 && !memchr(name->data, '\0', name->size), E_CORRUPT,
            "link message has a damaged name");
    return OK;
}

status link_message_encode(struct bytes *out, const struct link *link, struct widths widths,
                           struct pool *pool)
{
    bool is_hard = link->type == LINK_HARD;
    REQUIRE(is_hard || link->value.size <= LINK_VALUE_MAX, E_LIMIT,
            "the value of link \"%s\" has %zu bytes, where the limit is %d", link->name,
            link->value.size, LINK_VALUE_MAX);
    size_t length = strlen(link->name);
    REQUIRE(length > 0, E_ARGUMENT, "a link needs a name");
    unsigned flags = 0;
    while (!field_holds(length, (size_t)1 << flags))
        flags++;
    size_t name_width = (size_t)1 << flags;
    size_t size = 2 + name_width + length + (is_hard ? widths.offset : 3 + link->value.size) +
                  (link->has_order ? 8 : 0) + (link->charset != 0);
    flags |= (is_hard ? 0U : HAS_TYPE) | (link->has_order ? HAS_ORDER : 0U) |
             (link->charset != 0 ? HAS_CHARSET : 0U);

    uint8_t *at = pool_alloc(pool, size);
    REQUIRE_MEMORY(at);
    *out = (struct bytes){at, size};
    at = field_put(field_put(at, 1, 1), flags, 1);
    if (flags & HAS_TYPE)
        at = field_put(at, link->type, 1);
    if (flags & HAS_ORDER)
        at = field_put(at, (uint64_t)link->order, 8);
    if (flags & HAS_CHARSET)
        at = field_put(at, link->charset, 1);
    at = field_put_bytes(field_put(at, length, name_width), link->name, length);
    if (is_hard)
        field_put(at, link->address, widths.offset);
    else
        field_put_bytes(field_put(at, link->value.size, 2), link->value.data, link->value.size);
    return OK;
}

status link_keep(struct link *link, struct bytes name, struct pool *pool)
{
    link->name = pool_text(pool, (const char *)name.data, name.size);
    REQUIRE_MEMORY(link->name);
    if (link->type != LINK_HARD) {
        link->value.data =
            (const uint8_t *)pool_text(pool, (const char *)link->value.data, link->value.size);
        REQUIRE_MEMORY(link->value.data);
    }
    return OK;
}
