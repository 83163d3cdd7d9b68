/* A group's links, wherever they are kept: a symbol table, the header, or a heap with indexes.
 * Results are allocated from the caller's pool. A header that is not yet written is read alike. */
#pragma once

#include "base/pool.h"
#include "format/header.h"

enum { LINK_HARD = 0, LINK_SOFT = 1, LINK_EXTERNAL = 64 };

enum { LINK_VALUE_MAX = 65535 };

struct link {
    const char *name;
    uint8_t type, charset;
    bool has_order;
    int64_t order;
    uint64_t address;   /* Of a hard link's object. */
    struct bytes value; /* As stored for other links: a soft link's path has no terminator. */
};

typedef VECTOR(struct link) link_list;

/* What a group creation property list says about links. */
struct link_options {
    bool track_order, index_order;
    uint16_t max_compact, min_dense;            /* 8 and 6 by default. */
    uint16_t estimated_count, estimated_length; /* 4 and 8 by default. */
};

enum link_storage { LINKS_SYMBOL_TABLE, LINKS_COMPACT, LINKS_DENSE };

struct links_info {
    struct link_options options;
    enum link_storage storage;
    int64_t next_order;
};

/* Adds the messages that make a new header an empty group. */
MUST_CHECK status links_init(struct header *header, struct widths widths,
                             struct link_options options);

MUST_CHECK status links_describe(struct links_info *out, struct medium *medium,
                                 const struct header *header);
MUST_CHECK status links_count(uint64_t *out, struct medium *medium, const struct header *header);

/* The symbol table message, if that is how the header keeps links; otherwise NULL. */
const struct message *links_symbol_table(const struct header *header);

/* Costs O(log n). out->name is NULL if there is no such link. */
MUST_CHECK status links_find(struct link *out, struct medium *medium, const struct header *header,
                             const char *name, struct pool *pool);

/* Appends every link, in the order of storage. */
MUST_CHECK status links_list(link_list *out, struct medium *medium, const struct header *header,
                             struct pool *pool);

/* Adds or replaces the link of this name, or removes it if it is there. */
struct link_change {
    struct link link;
    bool remove;
};

/* Applies changes with distinct names, at a cost that follows their number, and edits the header's
 * messages to match; the caller then writes the header. A symbol table becomes newer storage. The
 * next creation order rises above every order given, and returns to zero when the group is empty.
 * Link counts are the caller's business. Storage outside the header can be updated once in a batch,
 * and reads see it only after the commit. After a failure the header is fit only for header_free.
 */
MUST_CHECK status links_update(struct header *header, struct medium *medium,
                               const struct link_change *changes, size_t count);

/* An update cannot tell which orders were used and given up since the last one. */
MUST_CHECK status links_set_next_order(struct header *header, struct medium *medium,
                                       uint64_t next_order);

/* Releases the storage outside the header, or only its heap. */
MUST_CHECK status links_destroy(const struct header *header, struct medium *medium);
MUST_CHECK status links_destroy_heap(const struct header *header, struct medium *medium);
