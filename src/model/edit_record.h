/* Edits as bytes, the same on every rank that made the same edit. */
#pragma once

#include "model/attribute.h"
#include "model/commit.h"
#include "model/group.h"

/* A record is its kind, the key of its object, then what the decoders below read. */
enum record_kind {
    RECORD_CREATE, /* The definition's digest; the note holds the path
                      and the header. */
    RECORD_LINK,
    RECORD_ATTRIBUTE,
    RECORD_EXTENT, /* Which dimensions shrank, whether any regrew, and each size and its least. */
    RECORD_COMMENT,
    RECORD_PINS,
    RECORD_WROTE, /* The note holds the path. */
    RECORD_REACH, /* How far writes went in each dimension. */
    RECORD_IN_USE,
    RECORD_DELETED, /* The rank's own edits leave no way to it. */
};

void buffer_put_key(struct buffer *b, struct digest key);
struct digest cursor_key(struct cursor *c);

/* *out is initialised even after a failure. */
MUST_CHECK status record_decode_header(struct header *out, const char **path, struct bytes note);

/* The result points into the record. A hard link's target is left for the caller to find. */
struct link_edit record_decode_link(struct digest *target, struct cursor *c);

MUST_CHECK status record_decode_attribute(struct attribute **out, struct file *file,
                                          struct cursor *c, struct bytes note);
