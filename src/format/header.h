/* Object headers, versions 1 and 2, as a list of undecoded messages.
 *
 * The anchor is a header's first chunk. It keeps its address for life, since links and references
 * point at it; a rewrite puts whatever does not fit into fresh chunks and then patches the anchor.
 */
#pragma once

#include "base/buffer.h"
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
};

enum { MESSAGE_CONSTANT = 1, MESSAGE_SHARED = 2, MESSAGE_BODY_MAX = 65535 };

struct message {
    uint16_t type;
    uint8_t flags;
    uint16_t order; /* Creation order, for attributes. */
    struct bytes body;
};

/* What an object creation property list says about a header. */
struct header_options {
    bool track_times, track_attribute_order, index_attribute_order;
    uint16_t max_compact_attributes, min_dense_attributes; /* 8 and 6 by default. */
};

struct header {
    unsigned version;
    uint64_t address; /* ADDR_UNDEF until it has one. */
    struct header_options options;
    uint32_t link_count;
    uint32_t access_time, modify_time, change_time, birth_time; /* Zero when not stored. */
    /* Without the nil, continuation, link count and modification time messages. */
    VECTOR(struct message) messages;
    stretch_list chunks; /* Where it lies in the last commit, anchor first. Empty when new. */
    struct pool pool;    /* Owns the message bodies. */
};

/* A version 2 header with no messages, no address and no links. Allocates nothing. */
void header_init(struct header *header, struct header_options options);
MUST_CHECK status header_read(struct header *out, struct medium *medium, uint64_t address);
void header_free(struct header *header);

/* The first message of a type, or NULL. */
const struct message *header_find(const struct header *header, enum message_type type);

/* These copy the body; one over MESSAGE_BODY_MAX is E_LIMIT. header_set replaces the first message
 * of the type, or adds one. header_remove drops all of the type. */
MUST_CHECK status header_add(struct header *header, struct message message);
MUST_CHECK status header_set(struct header *header, struct message message);
void header_remove(struct header *header, enum message_type type);

/* A message's real body, following it if it is shared. *owner is the committed object that holds
 * it, or ADDR_UNDEF. The bytes last as long as both the message and `pool`. */
MUST_CHECK status message_resolve(struct bytes *out, uint64_t *owner, struct medium *medium,
                                  const struct message *message, struct pool *pool);

/* The body of a message that is shared from the committed object at `address`. */
void message_encode_shared(struct buffer *out, struct widths widths, uint64_t address);

/* The size of an anchor whose address is needed before its contents are known. */
enum { HEADER_RESERVED_ANCHOR = 256 };

/* Adds the header to the batch, after which it is fit only for header_free. With no address, it
 * allocates a patchable anchor and sets the address. With an address but no chunks, the address is
 * fresh, patchable space of HEADER_RESERVED_ANCHOR bytes. Otherwise the anchor is replaced by one
 * PATCH_SWITCH write, keeping its version, and the other old chunks are released. */
MUST_CHECK status header_write(struct header *header, struct medium *medium);

/* Releases the header's own chunks. */
MUST_CHECK status header_destroy(const struct header *header, struct medium *medium);
