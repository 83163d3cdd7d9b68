/* Encodes object headers: the anchor, and one more chunk for the messages that do not fit in it.
 * Messages keep their order, since it is the native order of compact links and attributes. */
#include "format/header_layout.h"

#include <inttypes.h>

#include "format/checksum.h"

enum {
    /* Every chunk can hold a continuation message, so that any writer can extend it. */
    LEAST_ROOM = 24,
    /* Bounds on the room for messages in a new anchor. Larger anchors would need much padding to
     * keep them off page boundaries. */
    LEAST_NEW_ROOM = 96,
    MOST_NEW_ROOM = 1024,
    LONGEST_CONTINUATION = 16,
};

/* Consecutive messages, and the bytes that they take in a chunk. */
struct message_run {
    const struct message *messages;
    size_t count, size;
};

static size_t stored_size(const struct header *header, size_t body_size)
{
    return header_frame_size(header) +
           (header->version == 1 ? round_up(body_size, HEADER_V1_ALIGNMENT) : body_size);
}

static size_t continuation_size(const struct header *header, struct widths widths)
{
    return stored_size(header, (size_t)widths.offset + widths.length);
}

/* The first messages, as many as fit in `room`. */
static struct message_run leading_run(const struct header *header, size_t room)
{
    struct message_run run = {.messages = header->messages.items};
    while (run.count < header->messages.count) {
        size_t size = stored_size(header, run.messages[run.count].body.size);
        if (size > room - run.size)
            break;
        run.count++;
        run.size += size;
    }
    return run;
}

static bool has_own_limits(const struct header *header)
{
    return header->options.max_compact_attributes != DEFAULT_MAX_COMPACT ||
           header->options.min_dense_attributes != DEFAULT_MIN_DENSE;
}

/* The bytes of an anchor that are not messages, given how many are. */
static size_t anchor_overhead(const struct header *header, size_t room)
{
    if (header->version == 1)
        return HEADER_V1_PREFIX;
    size_t times = header->options.track_times ? 4 * sizeof(uint32_t) : 0;
    size_t limits = has_own_limits(header) ? 2 * sizeof(uint16_t) : 0;
    return SIGNATURE_BYTES + 2 + times + limits + (room > UINT8_MAX ? 2 : 1) + CHECKSUM_BYTES;
}

/* The room for messages in an anchor of at most `size` bytes. */
static size_t room_within(const struct header *header, size_t size)
{
    size_t room = size - min_u64(size, anchor_overhead(header, 0));
    if (header->version == 1)
        return room - room % HEADER_V1_ALIGNMENT;
    return room > UINT8_MAX ? room - 1 : room;
}

static size_t room_of_new_anchor(const struct header *header)
{
    return max_u64(leading_run(header, MOST_NEW_ROOM).size + LEAST_ROOM, LEAST_NEW_ROOM);
}

/* An anchor that crosses a page is cut back to its first page, so that one write switches it. That
 * cannot be done if the page ends within its first few bytes. */
static size_t room_of_old_anchor(const struct header *header, const struct medium *medium)
{
    struct stretch anchor = header->chunks.items[0];
    size_t room = room_within(header, anchor.size);
    size_t in_page = room_within(header, page_room(medium, anchor.address));
    return min_u64(room, in_page >= LEAST_ROOM ? in_page : MOST_NEW_ROOM);
}

static uint8_t *put_frame(uint8_t *at, const struct header *header, const struct message *message,
                          size_t size)
{
    at = header->version == 1 ? field_put(at, message->type, 2) : field_put(at, message->type, 1);
    at = field_put(at, size - header_frame_size(header), 2);
    at = field_put(at, message->flags, 1);
    if (header->version == 1)
        return field_put_zeros(at, 3);
    return header->options.track_attribute_order ? field_put(at, message->order, 2) : at;
}

static uint8_t *put_run(uint8_t *at, const struct header *header, struct message_run run)
{
    for (size_t i = 0; i < run.count; i++) {
        const struct message *message = &run.messages[i];
        size_t size = stored_size(header, message->body.size);
        uint8_t *end = at + size;
        at = put_frame(at, header, message, size);
        at = field_put_bytes(at, message->body.data, message->body.size);
        while (at < end)
            *at++ = 0;
    }
    return at;
}

/* Unused room is a nil message, unless it is too small for even that. */
static bool needs_nil(const struct header *header, size_t unused)
{
    return unused >= header_frame_size(header);
}

/* Fills the rest of a chunk that begins at `start`, and returns its size. */
static size_t seal_chunk(uint8_t *start, uint8_t *at, const struct header *header, size_t unused)
{
    uint8_t *end = field_put_zeros(at, unused);
    if (needs_nil(header, unused))
        put_frame(at, header, &(struct message){.type = MESSAGE_NIL}, unused);
    if (header->version > 1)
        end = field_put(end, checksum_of(start, (size_t)(end - start)), CHECKSUM_BYTES);
    return (size_t)(end - start);
}

static uint8_t *put_prefix_v1(uint8_t *at, const struct header *header, size_t room, size_t count)
{
    at = field_put(at, 1, 2);
    at = field_put(at, count, 2);
    at = field_put(at, header->link_count, 4);
    at = field_put(at, room, 4);
    return field_put_zeros(at, 4);
}

static uint8_t *put_prefix_v2(uint8_t *at, const struct header *header, size_t room)
{
    const struct header_options *options = &header->options;
    unsigned flags = room > UINT8_MAX;
    flags |= options->track_attribute_order ? HEADER_TRACKS_ORDER : 0;
    flags |= options->index_attribute_order ? HEADER_INDEXES_ORDER : 0;
    flags |= has_own_limits(header) ? HEADER_HAS_LIMITS : 0;
    flags |= options->track_times ? HEADER_HAS_TIMES : 0;
    at = field_put_bytes(at, "OHDR\2", SIGNATURE_BYTES + 1);
    at = field_put(at, flags, 1);
    if (options->track_times) {
        at = field_put(at, header->access_time, 4);
        at = field_put(at, header->modify_time, 4);
        at = field_put(at, header->change_time, 4);
        at = field_put(at, header->birth_time, 4);
    }
    if (has_own_limits(header)) {
        at = field_put(at, options->max_compact_attributes, 2);
        at = field_put(at, options->min_dense_attributes, 2);
    }
    return room > UINT8_MAX ? field_put(at, room, 2) : field_put(at, room, 1);
}

/* How the messages are divided. */
struct plan {
    struct message_run inside, outside;
    size_t unused_inside, unused_outside;
    size_t stored_count; /* With the nil and continuation messages. */
};

static status make_plan(struct plan *plan, const struct header *header, struct widths widths,
                        size_t room)
{
    struct message_run all = leading_run(header, SIZE_MAX);
    *plan = (struct plan){.inside = all, .stored_count = all.count};
    if (all.size <= room) {
        plan->unused_inside = room - all.size;
    } else {
        size_t pointer = continuation_size(header, widths);
        REQUIRE(room >= pointer, E_UNSUPPORTED,
                "object header at address %" PRIu64 " has no room for a continuation message",
                header->address);
        struct message_run inside = leading_run(header, room - pointer);
        plan->inside = inside;
        plan->outside = (struct message_run){all.messages + inside.count, all.count - inside.count,
                                             all.size - inside.size};
        plan->unused_inside = room - pointer - inside.size;
        plan->unused_outside = LEAST_ROOM - min_u64(LEAST_ROOM, plan->outside.size);
        plan->stored_count += 1U + needs_nil(header, plan->unused_outside);
    }
    plan->stored_count += needs_nil(header, plan->unused_inside);
    REQUIRE(header->version > 1 || plan->stored_count <= UINT16_MAX, E_LIMIT,
            "a version 1 object header holds at most %d messages", UINT16_MAX);
    return OK;
}

/* Writes the second chunk, and gives the body of the message that points to it. */
static status write_continuation(uint8_t body[LONGEST_CONTINUATION], const struct header *header,
                                 struct medium *medium, const struct plan *plan)
{
    AUTO_FREE uint8_t *chunk =
        malloc(SIGNATURE_BYTES + plan->outside.size + plan->unused_outside + CHECKSUM_BYTES);
    REQUIRE_MEMORY(chunk);
    uint8_t *at = header->version == 1 ? chunk : field_put_bytes(chunk, "OCHK", SIGNATURE_BYTES);
    at = put_run(at, header, plan->outside);
    size_t size = seal_chunk(chunk, at, header, plan->unused_outside);
    REQUIRE(field_holds(size, medium->widths.length), E_LIMIT,
            "an object header of %zu bytes is too large for a file with %u-byte lengths", size,
            medium->widths.length);
    uint64_t address;
    TRY(medium_allocate(&address, medium, size, false));
    field_put(field_put(body, address, medium->widths.offset), size, medium->widths.length);
    return medium_write(medium, address, chunk, size);
}

/* Encodes the anchor into `image`, writing the second chunk if there is one. */
static status encode(uint8_t image[MEDIUM_PAGE], size_t *size, const struct header *header,
                     struct medium *medium, size_t room)
{
    struct plan plan;
    TRY(make_plan(&plan, header, medium->widths, room));
    uint8_t *at = header->version == 1 ? put_prefix_v1(image, header, room, plan.stored_count)
                                       : put_prefix_v2(image, header, room);
    at = put_run(at, header, plan.inside);
    if (plan.outside.count > 0) {
        uint8_t body[LONGEST_CONTINUATION];
        TRY(write_continuation(body, header, medium, &plan));
        struct message pointer = {
            .type = MESSAGE_CONTINUATION,
            .body = {body, (size_t)medium->widths.offset + medium->widths.length}};
        at = put_run(at, header, (struct message_run){.messages = &pointer, .count = 1});
    }
    *size = seal_chunk(image, at, header, plan.unused_inside);
    return OK;
}

/* Each version has one field that it must store as a message. */
static status add_field_message(struct header *header)
{
    uint8_t body[8] = {0};
    uint32_t time = (uint32_t)max_u64(header->change_time, header->modify_time);
    if (header->version == 1 && header->options.track_times) {
        field_put(field_put(body, 1, 4), time, 4);
        return header_add(header, (struct message){.type = MESSAGE_MODIFIED, .body = {body, 8}});
    }
    if (header->version == 1 || header->link_count <= 1)
        return OK;
    field_put(body + 1, header->link_count, 4);
    return header_add(header, (struct message){.type = MESSAGE_LINK_COUNT,
                                               .flags = MESSAGE_UNSHAREABLE,
                                               .body = {body, 5}});
}

status header_check_writable(const struct header *header)
{
    for (size_t i = 0; i < header->messages.count; i++) {
        const struct message *message = &header->messages.items[i];
        REQUIRE(message_is_known(message) || !(message->flags & MESSAGE_NEEDED_TO_WRITE),
                E_UNSUPPORTED,
                "object header at address %" PRIu64
                ": a message of unknown type %u is needed to change it",
                header->address, message->type);
    }
    return OK;
}

static status note_unshared(const struct header *header, struct medium *medium, uint32_t types)
{
    for (; types != 0; types &= types - 1)
        TRY(VECTOR_PUSH(&medium->unshared,
                        (struct message_place){header->address, (unsigned)__builtin_ctz(types)}));
    return OK;
}

static status prepare_messages(struct header *header, struct medium *medium)
{
    TRY(header_check_writable(header));
    uint32_t unshared = header->types_in_table;
    VECTOR_EACH (message, &header->messages) {
        /* The table knows nothing of a copy. */
        if (!(message_table_bit(message) & header->types_in_table))
            message->flags &= (uint8_t)~MESSAGE_IN_TABLE;
        unshared &= ~message_table_bit(message);
        TRY(header_check_size(header, message->body.size));
        if (!message_is_known(message) && (message->flags & MESSAGE_MARK_IF_UNKNOWN))
            message->flags |= MESSAGE_WAS_UNKNOWN;
    }
    TRY(note_unshared(header, medium, unshared));
    return add_field_message(header);
}

/* Releases every chunk but the first `kept` bytes of the anchor. */
static status release_chunks(const struct header *header, struct medium *medium, uint64_t kept)
{
    for (size_t i = 0; i < header->chunks.count; i++) {
        struct stretch chunk = header->chunks.items[i];
        TRY(medium_release(medium, chunk.address + kept, chunk.size - kept));
        kept = 0;
    }
    return OK;
}

status header_write(struct header *header, struct medium *medium)
{
    TRY(prepare_messages(header, medium));
    uint8_t image[MEDIUM_PAGE];
    size_t size;
    if (header->chunks.count > 0) {
        TRY(encode(image, &size, header, medium, room_of_old_anchor(header, medium)));
        TRY(release_chunks(header, medium, size));
        return medium_patch(medium, PATCH_SWITCH, header->address, image, size);
    }
    size_t room = room_within(header, HEADER_RESERVED_ANCHOR);
    if (header->address == ADDR_UNDEF) {
        room = room_of_new_anchor(header);
        TRY(medium_allocate(&header->address, medium, anchor_overhead(header, room) + room, true));
    }
    TRY(encode(image, &size, header, medium, room));
    return medium_write(medium, header->address, image, size);
}

status header_destroy(const struct header *header, struct medium *medium)
{
    TRY(note_unshared(header, medium, header->types_in_table));
    return release_chunks(header, medium, 0);
}
