/* Decodes object headers (format specification IV.A.1). */
#include "format/header_layout.h"

#include <inttypes.h>
#include <time.h>

#include "base/table.h"
#include "format/checksum.h"

enum { LONGEST_PREFIX = 34 };

struct reader {
    struct header *header;
    struct medium *medium;
    struct table continued; /* The addresses of continuation chunks, to catch a loop. */
    uint64_t total_size;
    size_t count, stated_count; /* Of messages. Only version 1 states it. */
    bool is_strict;
};

static void reader_free(struct reader *reader)
{
    table_free(&reader->continued);
}

static status decode_prefix_v1(uint64_t *size, struct header *header, struct cursor *c)
{
    header->version = cursor_u8(c);
    REQUIRE(header->version == 1, E_CORRUPT, "wrong signature or version");
    cursor_take(c, 3); /* The message count is often wrong in old files, and is not needed. */
    header->link_count = cursor_u32(c);
    *size = cursor_u32(c);
    cursor_take(c, 4);
    return OK;
}

static status decode_prefix_v2(uint64_t *size, struct header *header, struct cursor *c)
{
    header->version = cursor_u8(c);
    uint8_t flags = cursor_u8(c);
    REQUIRE(header->version == 2, E_CORRUPT, "unknown version %u", header->version);
    REQUIRE(!(flags & ~HEADER_KNOWN_FLAGS), E_CORRUPT, "unknown flags 0x%x", flags);
    struct header_options *options = &header->options;
    options->track_times = flags & HEADER_HAS_TIMES;
    options->track_attribute_order = flags & HEADER_TRACKS_ORDER;
    options->index_attribute_order = flags & HEADER_INDEXES_ORDER;
    if (options->track_times) {
        header->access_time = cursor_u32(c);
        header->modify_time = cursor_u32(c);
        header->change_time = cursor_u32(c);
        header->birth_time = cursor_u32(c);
    }
    if (flags & HEADER_HAS_LIMITS) {
        options->max_compact_attributes = cursor_u16(c);
        options->min_dense_attributes = cursor_u16(c);
    }
    header->link_count = 1;
    *size = cursor_uint(c, (size_t)1 << (flags & HEADER_SIZE_WIDTH));
    return OK;
}

/* Notes the anchor, and gives the size of what precedes its messages. */
static status read_prefix(size_t *prefix_size, struct reader *reader)
{
    struct header *header = reader->header;
    struct medium *medium = reader->medium;
    REQUIRE(header->address < medium->end, E_CORRUPT, "past the end of the file");
    size_t available = min_u64(LONGEST_PREFIX, medium->end - header->address);
    const uint8_t *bytes;
    TRY(medium_read(&bytes, medium, header->address, available, "prefix"));
    struct cursor c = cursor_over(bytes, available);
    uint64_t size;
    if (cursor_match(&c, "OHDR")) {
        TRY(decode_prefix_v2(&size, header, &c));
    } else {
        c = cursor_over(bytes, available);
        TRY(decode_prefix_v1(&size, header, &c));
    }
    REQUIRE(!c.overrun && size < medium->end, E_CORRUPT, "passes the end of the file");
    reader->stated_count = field_get(bytes + 2, 2);
    *prefix_size = c.pos;
    reader->total_size = c.pos + size + (header->version == 1 ? 0 : CHECKSUM_BYTES);
    return VECTOR_PUSH(&header->chunks, (struct stretch){header->address, reader->total_size});
}

static status take_continuation(struct reader *reader, struct cursor c)
{
    struct medium *medium = reader->medium;
    struct stretch chunk;
    chunk.address = cursor_addr(&c, medium->widths.offset);
    chunk.size = cursor_uint(&c, medium->widths.length);
    REQUIRE(!c.overrun && chunk.size >= SIGNATURE_BYTES + CHECKSUM_BYTES, E_CORRUPT,
            "continuation message is damaged");
    uint64_t hash = hash_u64(chunk.address);
    REQUIRE(chunk.address != reader->header->address &&
                !table_find(&reader->continued, hash, NULL, NULL),
            E_CORRUPT, "continuation messages form a loop");
    REQUIRE(chunk.size <= medium->end - reader->total_size, E_CORRUPT,
            "its chunks are larger than the file");
    reader->total_size += chunk.size;
    TRY(table_add(&reader->continued, hash, reader));
    return VECTOR_PUSH(&reader->header->chunks, chunk);
}

static int take_digits(struct cursor *c, size_t count)
{
    int value = 0;
    while (count-- > 0)
        value = 10 * value + (cursor_u8(c) - '0');
    return value;
}

/* Digits from the year to the second, in UTC. */
static uint32_t decode_old_time(struct cursor *c)
{
    struct tm when = {0};
    when.tm_year = take_digits(c, 4) - 1900;
    when.tm_mon = take_digits(c, 2) - 1;
    when.tm_mday = take_digits(c, 2);
    when.tm_hour = take_digits(c, 2);
    when.tm_min = take_digits(c, 2);
    when.tm_sec = take_digits(c, 2);
    time_t seconds = timegm(&when);
    return seconds > 0 && seconds <= UINT32_MAX ? (uint32_t)seconds : 0;
}

/* A version 2 header keeps its times in the prefix. */
static void take_time(struct header *header, uint32_t seconds)
{
    if (header->version == 1) {
        header->options.track_times = true;
        header->change_time = seconds;
    }
}

static status take_message(struct reader *reader, struct message message)
{
    struct header *header = reader->header;
    struct cursor c = cursor_over(message.body.data, message.body.size);
    switch (message.type) {
    case MESSAGE_NIL:
        return OK;
    case MESSAGE_CONTINUATION:
        return take_continuation(reader, c);
    case MESSAGE_LINK_COUNT:
        REQUIRE(cursor_u8(&c) == 0, E_CORRUPT, "reference count message has an unknown version");
        header->link_count = cursor_u32(&c);
        break;
    case MESSAGE_MODIFIED:
        cursor_take(&c, 4);
        take_time(header, cursor_u32(&c));
        break;
    case MESSAGE_OLD_MODIFIED:
        take_time(header, decode_old_time(&c));
        break;
    default:
        REQUIRE(message_is_known(&message) || !(message.flags & MESSAGE_NEEDED_TO_READ),
                E_UNSUPPORTED, "a message of unknown type %u is needed to read it", message.type);
        header->types_in_table |= message_table_bit(&message);
        return header_adopt(header, message);
    }
    REQUIRE(!c.overrun, E_CORRUPT, "message of type %u is truncated", message.type);
    return OK;
}

static bool has_possible_flags(const struct message *message)
{
    unsigned shareable = 1U << MESSAGE_DATASPACE | 1U << MESSAGE_DATATYPE | 1U << MESSAGE_OLD_FILL |
                         1U << MESSAGE_FILL | 1U << MESSAGE_PIPELINE | 1U << MESSAGE_ATTRIBUTE;
    unsigned flags = message->flags;
    if ((flags & (MESSAGE_SHARED | MESSAGE_IN_TABLE)) && message_is_known(message) &&
        !(shareable >> message->type & 1))
        return false;
    if ((flags & MESSAGE_SHARED) && (flags & MESSAGE_UNSHAREABLE))
        return false;
    return !(flags & MESSAGE_WAS_UNKNOWN) ||
           ((flags & MESSAGE_MARK_IF_UNKNOWN) && !(flags & MESSAGE_NEEDED_TO_WRITE));
}

static status verify_message(const struct header *header, const struct message *message)
{
    enum { OLD_TIME_DIGITS = 14 };
    struct bytes body = message->body;
    REQUIRE(has_possible_flags(message), E_CORRUPT,
            "message of type %u has the impossible flags %#x", message->type, message->flags);
    REQUIRE(header->version > 1 ||
                (body.size % HEADER_V1_ALIGNMENT == 0 && message->type != MESSAGE_LINK_COUNT),
            E_CORRUPT, "message of type %u does not suit a version 1 header", message->type);
    bool is_time = message->type != MESSAGE_MODIFIED || (body.size > 0 && body.data[0] == 1);
    for (size_t i = 0; message->type == MESSAGE_OLD_MODIFIED && i < OLD_TIME_DIGITS; i++)
        is_time &= i < body.size && body.data[i] >= '0' && body.data[i] <= '9';
    REQUIRE(is_time, E_CORRUPT, "modification time message is damaged");
    return OK;
}

static status take_messages(struct reader *reader, const uint8_t *stored, size_t size)
{
    struct header *header = reader->header;
    const uint8_t *copy = pool_copy(&header->pool, stored, size);
    REQUIRE_MEMORY(copy);
    struct cursor c = cursor_over(copy, size);
    size_t frame_size = header_frame_size(header);
    while (cursor_left(&c) >= frame_size) {
        struct message message = {0};
        message.type = header->version == 1 ? cursor_u16(&c) : cursor_u8(&c);
        message.body.size = cursor_u16(&c);
        message.flags = cursor_u8(&c);
        if (header->version == 1)
            cursor_take(&c, 3);
        else if (header->options.track_attribute_order)
            message.order = cursor_u16(&c);
        message.body.data = cursor_take(&c, message.body.size);
        REQUIRE(!c.overrun, E_CORRUPT, "message of type %u passes the end of its chunk",
                message.type);
        reader->count++;
        if (reader->is_strict)
            TRY(verify_message(header, &message));
        TRY(take_message(reader, message));
    }
    REQUIRE(!reader->is_strict || header->version > 1 || cursor_left(&c) == 0, E_CORRUPT,
            "a chunk ends in part of a message");
    return OK;
}

static status read_chunk(struct reader *reader, size_t index, size_t anchor_prefix)
{
    struct stretch chunk = reader->header->chunks.items[index];
    const char *what = index == 0 ? "first chunk" : "continuation chunk";
    size_t skip = index == 0 ? anchor_prefix : 0;
    const uint8_t *bytes;
    if (reader->header->version == 1) {
        TRY(medium_read(&bytes, reader->medium, chunk.address, chunk.size, what));
        TRY(take_messages(reader, bytes + skip, chunk.size - skip));
        REQUIRE(!reader->is_strict || index > 0 || reader->count <= reader->stated_count, E_CORRUPT,
                "counts fewer messages than its first chunk has");
        return OK;
    }
    TRY(medium_read_verified(&bytes, reader->medium, chunk.address, chunk.size, what,
                             checksum_ends_block, NULL));
    if (index > 0) {
        REQUIRE(memcmp(bytes, "OCHK", SIGNATURE_BYTES) == 0, E_CORRUPT,
                "%s at address %" PRIu64 " has a wrong signature", what, chunk.address);
        skip = SIGNATURE_BYTES;
    }
    return take_messages(reader, bytes + skip, chunk.size - skip - CHECKSUM_BYTES);
}

static status read_chunks(struct reader *reader)
{
    size_t prefix_size;
    TRY(read_prefix(&prefix_size, reader));
    for (size_t i = 0; i < reader->header->chunks.count; i++)
        TRY(read_chunk(reader, i, prefix_size));
    return OK;
}

static status read_header(struct header *out, struct medium *medium, uint64_t address,
                          bool is_strict)
{
    header_init(out, HEADER_DEFAULT_OPTIONS);
    out->address = address;
    CLEANUP(reader_free)
    struct reader reader = {.header = out, .medium = medium, .is_strict = is_strict};
    status result = read_chunks(&reader);
    if (result != OK) {
        header_free(out);
        error_prefix("object header at address %" PRIu64, address);
    }
    return result;
}

status header_read(struct header *out, struct medium *medium, uint64_t address)
{
    return read_header(out, medium, address, false);
}

status header_read_strictly(struct header *out, struct medium *medium, uint64_t address)
{
    return read_header(out, medium, address, true);
}
