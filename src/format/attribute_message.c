#include "format/attribute_message.h"

#include "base/checked.h"
#include "format/field.h"

enum { SHARED_TYPE = 1, SHARED_SPACE = 2 };

/* Version 1 pads the name, the datatype and the dataspace. */
static size_t padded(size_t size, unsigned version)
{
    return version == 1 ? round_up(size, 8) : size;
}

status attribute_message_decode(struct attribute_record *out, struct bytes body)
{
    struct cursor c = cursor_over(body.data, body.size);
    uint8_t version = cursor_u8(&c);
    uint8_t flags = cursor_u8(&c);
    if (version == 1)
        flags = 0;
    *out = (struct attribute_record){.shared_type = flags & SHARED_TYPE,
                                     .shared_space = flags & SHARED_SPACE};
    size_t name_size = cursor_u16(&c);
    out->type.size = cursor_u16(&c);
    out->space.size = cursor_u16(&c);
    if (version == 3)
        out->charset = cursor_u8(&c);
    out->name = (const char *)cursor_take(&c, padded(name_size, version));
    out->type.data = cursor_take(&c, padded(out->type.size, version));
    out->space.data = cursor_take(&c, padded(out->space.size, version));
    out->data.size = cursor_left(&c);
    out->data.data = cursor_take(&c, out->data.size);
    REQUIRE(!c.overrun && out->name, E_CORRUPT, "attribute message is truncated");
    REQUIRE(version >= 1 && version <= 3 && flags <= (SHARED_TYPE | SHARED_SPACE), E_CORRUPT,
            "attribute message has an unknown version or flags");
    REQUIRE(strnlen(out->name, name_size) < name_size, E_CORRUPT,
            "attribute message has a name with no end");
    return OK;
}

/* An old header stays readable by old programs for as long as its contents allow. */
static unsigned version_for(const struct attribute_record *record, unsigned header_version)
{
    bool is_plain = !record->shared_type && !record->shared_space && record->charset == 0;
    return header_version == 1 && is_plain ? 1 : 3;
}

status attribute_message_measure(size_t *out, const struct attribute_record *record,
                                 unsigned header_version)
{
    size_t name_size = strlen(record->name) + 1;
    REQUIRE(name_size <= UINT16_MAX, E_LIMIT, "an attribute's name can have at most %d bytes",
            UINT16_MAX - 1);
    REQUIRE(record->type.size <= UINT16_MAX && record->space.size <= UINT16_MAX, E_LIMIT,
            "the datatype or dataspace of attribute \"%s\" takes more than %d bytes", record->name,
            UINT16_MAX);
    unsigned version = version_for(record, header_version);
    size_t head = (version == 3 ? 9 : 8) + padded(name_size, version) +
                  padded(record->type.size, version) + padded(record->space.size, version);
    REQUIRE_MEMORY(checked_add(out, head, record->data.size));
    return OK;
}

static uint8_t *put_part(uint8_t *at, const void *bytes, size_t size, unsigned version)
{
    at = field_put_bytes(at, bytes, size);
    return version == 1 ? field_put_zeros(at, padded(size, version) - size) : at;
}

status attribute_message_encode(struct bytes *out, const struct attribute_record *record,
                                unsigned header_version, struct pool *pool)
{
    TRY(attribute_message_measure(&out->size, record, header_version));
    uint8_t *at = pool_alloc(pool, out->size);
    REQUIRE_MEMORY(at);
    out->data = at;
    unsigned version = version_for(record, header_version);
    unsigned flags =
        (record->shared_type ? SHARED_TYPE : 0U) | (record->shared_space ? SHARED_SPACE : 0U);
    size_t name_size = strlen(record->name) + 1;
    at = field_put(field_put(at, version, 1), flags, 1);
    at = field_put(at, name_size, 2);
    at = field_put(at, record->type.size, 2);
    at = field_put(at, record->space.size, 2);
    if (version == 3)
        at = field_put(at, record->charset, 1);
    at = put_part(at, record->name, name_size, version);
    at = put_part(at, record->type.data, record->type.size, version);
    at = put_part(at, record->space.data, record->space.size, version);
    field_put_bytes(at, record->data.data, record->data.size);
    return OK;
}
