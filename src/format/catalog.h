/* An object's links or its attributes, as undecoded messages: in its header while they are few, and
 * otherwise in dense storage. An info message (format specification IV.A.2.c and v) says which. */
#pragma once

#include "base/pool.h"
#include "format/dense_storage.h"

extern const struct message_family link_family, attribute_family;

struct catalog_info {
    bool track_order, index_order;
    uint64_t next_order;
    struct dense_addresses dense;
};

/* With no info message, nothing is tracked and the storage is compact. */
MUST_CHECK status catalog_info_read(struct catalog_info *out, const struct message_family *family,
                                    const struct header *header, struct widths widths);
MUST_CHECK status catalog_info_store(struct header *header, const struct message_family *family,
                                     const struct catalog_info *info, struct widths widths);
MUST_CHECK status catalog_set_next_order(struct header *header, const struct message_family *family,
                                         struct widths widths, uint64_t next_order);

static inline bool catalog_is_dense(const struct catalog_info *info)
{
    return info->dense.heap != ADDR_UNDEF;
}

struct catalog {
    const struct message_family *family;
    struct medium *medium;
    const struct header *header;
    struct catalog_info info;
    bool has_opened_dense;
    struct dense_storage dense;
    struct pool shared; /* The bodies of shared messages. */
};

/* It may be closed even after a failure. The messages that it gives last until then, and no longer
 * than the header or what medium_read returns. */
MUST_CHECK status catalog_open(struct catalog *out, const struct message_family *family,
                               struct medium *medium, const struct header *header);
void catalog_close(struct catalog *catalog);

uint64_t catalog_count(const struct catalog *catalog);

MUST_CHECK status catalog_find(struct named_message *out, struct catalog *catalog,
                               const char *name);

/* A position in the order of storage. Start from {.catalog = catalog}. */
struct catalog_walk {
    struct catalog *catalog;
    size_t next;
    uint64_t size_seen;
    struct btree2_walk index;
};

/* out->body.data is NULL at the end. */
MUST_CHECK status catalog_next(struct named_message *out, struct catalog_walk *walk);

/* When storage becomes dense, and when compact again. */
struct catalog_limits {
    size_t max_compact, min_dense;
    bool always_compact;
};

/* Applies changes with distinct names, whose bodies are in the pool of `header`, the catalog's own.
 * It brings catalog->info up to date, for the caller to store; *is_empty says whether nothing is
 * left. The catalog is then fit only for catalog_close. */
MUST_CHECK status catalog_update(bool *is_empty, struct catalog *catalog, struct header *header,
                                 struct catalog_limits limits, const struct named_message *changes,
                                 size_t count);

/* Releases the dense storage, if there is any, or only its heap. */
MUST_CHECK status catalog_destroy(const struct message_family *family, struct medium *medium,
                                  const struct header *header);
MUST_CHECK status catalog_destroy_heap(const struct message_family *family, struct medium *medium,
                                       const struct header *header);
