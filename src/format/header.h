/* Object headers, versions 1 and 2, as a list of undecoded messages.
 *
 * The anchor is a header's first chunk. It keeps its address for life, since links and references
 * point at it; a rewrite puts whatever does not fit into fresh chunks and then patches the anchor.
 */
#pragma once

#include "base/buffer.h"
#include "base/pool.h"
#include "storage/medium.h"

enum message_type {
    MESSAGE_NIL = 0x00,
    MESSAGE_DATASPACE = 0x01,
    MESSAGE_LINK_INFO = 0x02,
    MESSAGE_DATATYPE = 0x03,
    MESSAGE_OLD_FILL = 0x04,
    MESSAGE_FILL = 0x05,
    MESSAGE_LINK = 0x06,
    MESSAGE_EXTERNAL_FILES = 0x07,
    MESSAGE_LAYOUT = 0x08,
    MESSAGE_BOGUS = 0x09,
    MESSAGE_GROUP_INFO = 0x0a,
    MESSAGE_PIPELINE = 0x0b,
    MESSAGE_ATTRIBUTE = 0x0c,
    MESSAGE_COMMENT = 0x0d,
    MESSAGE_OLD_MODIFIED = 0x0e,
    MESSAGE_SHARED_TABLE = 0x0f,
    MESSAGE_CONTINUATION = 0x10,
    MESSAGE_SYMBOL_TABLE = 0x11,
    MESSAGE_MODIFIED = 0x12,
    MESSAGE_BTREE_K = 0x13,
    MESSAGE_DRIVER_INFO = 0x14,
    MESSAGE_ATTRIBUTE_INFO = 0x15,
    MESSAGE_LINK_COUNT = 0x16,
    MESSAGE_FILE_SPACE = 0x17,
    MESSAGE_CACHE_IMAGE = 0x18,
};

enum {
    MESSAGE_CONSTANT = 0x01,
    MESSAGE_SHARED = 0x02,
    MESSAGE_UNSHAREABLE = 0x04,
    /* These four tell a library that does not know the message's type what to do. */
    MESSAGE_NEEDED_TO_WRITE = 0x08,
    MESSAGE_MARK_IF_UNKNOWN = 0x10,
    MESSAGE_WAS_UNKNOWN = 0x20,
    MESSAGE_NEEDED_TO_READ = 0x80,
    /* The body is here, and the shared message table has a record of it. */
    MESSAGE_IN_TABLE = 0x40,

    MESSAGE_BODY_MAX = 65535,
};

struct message {
    uint16_t type;
    uint8_t flags;
    uint16_t order; /* Creation order, for attributes. */
    struct bytes body;
};

typedef VECTOR(struct message) message_list;

/* What an object creation property list says about a header. */
struct header_options {
    bool track_times, track_attribute_order, index_attribute_order;
    uint16_t max_compact_attributes, min_dense_attributes; /* 8 and 6 by default. */
};

/* For links and attributes alike. */
enum { DEFAULT_MAX_COMPACT = 8, DEFAULT_MIN_DENSE = 6 };

#define HEADER_DEFAULT_OPTIONS                                              \
    ((struct header_options){.max_compact_attributes = DEFAULT_MAX_COMPACT, \
                             .min_dense_attributes = DEFAULT_MIN_DENSE})

struct header {
    unsigned version;
    uint64_t address; /* ADDR_UNDEF until it has one. */
    struct header_options options;
    uint32_t link_count;
    /* Zero when not stored. Version 1 has only change_time, and stores the later of that and
     * modify_time. */
    uint32_t access_time, modify_time, change_time, birth_time;
    /* Without the nil, continuation, link count and modification time messages. */
    message_list messages;
    uint32_t types_in_table; /* A bit for each type that had MESSAGE_IN_TABLE when it was read. */
    stretch_list chunks;     /* Where it lies in the last commit, anchor first. Empty when new. */
    struct pool pool;        /* Owns the messages and their bodies. */
};

/* A version 2 header with no messages, no address and no links. Allocates nothing. */
void header_init(struct header *header, struct header_options options);

/* After a failure *out holds nothing, and header_free on it is harmless. */
MUST_CHECK status header_read(struct header *out, struct medium *medium, uint64_t address);
void header_free(struct header *header);

/* The same, but also refuses breaches of the format that do not hinder reading. */
MUST_CHECK status header_read_strictly(struct header *out, struct medium *medium, uint64_t address);

/* The first message of a type, or NULL. */
const struct message *header_find(const struct header *header, enum message_type type);

/* These copy the body; one over MESSAGE_BODY_MAX is E_LIMIT. header_set replaces the first message
 * of the type, or adds one. header_remove drops all of the type. */
MUST_CHECK status header_add(struct header *header, struct message message);
MUST_CHECK status header_set(struct header *header, struct message message);
void header_remove(struct header *header, enum message_type type);

/* As header_add for a body that is already in the header's pool. Its size is not checked until
 * header_write. */
MUST_CHECK status header_adopt(struct header *header, struct message message);

/* MESSAGE_BODY_MAX, or a little less in a version 1 header, which pads its messages. */
size_t header_body_max(const struct header *header);
MUST_CHECK status header_check_size(const struct header *header, size_t size);

/* Fails, as header_write would, if a message of an unknown type forbids changes. */
MUST_CHECK status header_check_writable(const struct header *header);

/* A message's real body, following it if it is shared. *owner is the committed object that holds
 * it, or ADDR_UNDEF. The bytes last as long as both the message and `pool`. */
MUST_CHECK status message_resolve(struct bytes *out, uint64_t *owner, struct medium *medium,
                                  const struct message *message, struct pool *pool);

/* The committed object that holds a message's real body, or ADDR_UNDEF. Reads nothing. */
MUST_CHECK status message_owner(uint64_t *out, const struct message *message, struct widths widths);

/* The body of a message that is shared from the committed object at `address`. */
void message_encode_shared(struct buffer *out, struct widths widths, uint64_t address);

/* The size of an anchor whose address is needed before its contents are known. */
enum { HEADER_RESERVED_ANCHOR = 256 };

/* Adds the header to the batch, after which it is fit only for header_free. With no address, it
 * allocates a patchable anchor and sets the address. With an address but no chunks, the address is
 * fresh, patchable space of HEADER_RESERVED_ANCHOR bytes. Otherwise the anchor is replaced by one
 * PATCH_SWITCH write, keeping its version, and the other old chunks are released, as is any part of
 * the anchor beyond its first page. */
MUST_CHECK status header_write(struct header *header, struct medium *medium);

/* Releases the header's own chunks. Both this and header_write note in medium->unshared what the
 * shared message table must forget. */
MUST_CHECK status header_destroy(const struct header *header, struct medium *medium);
