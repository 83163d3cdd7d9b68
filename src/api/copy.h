/* H5Ocopy. An object is first defined, empty, and gets its links, attributes and data when its turn
 * comes, so neither deep trees nor chains of references use the stack. */
#pragma once

#include "api/path.h"
#include "api/plist.h"
#include "base/pool.h"
#include "model/stored_type.h"

/* An object and its copy. */
struct twin {
    struct location source;
    struct object *copy;
    bool wants_contents;
    unsigned depth; /* How many groups of the copy lie above it. */
};

struct copying {
    const struct ocpypl *options;
    struct location target; /* The root of the file that is copied into. */
    struct digest key;      /* What the next copy without a name is known by. */
    VECTOR(struct twin *) twins;
    struct table by_source, by_copy;

    struct table known_types; /* Committed datatypes to merge with. */
    bool searched_paths, searched_file;
    struct pool pool;
};

static inline bool copying_has(const struct copying *copying, unsigned flag)
{
    return copying->options->flags & flag;
}

bool copying_made(const struct copying *copying, const struct object *object);

/* The copy of a datatype for a dataset or an attribute at `user`. The caller releases out->type.
 * `owner` is the address of the committed datatype that it shares, or ADDR_UNDEF. */
MUST_CHECK status copy_type(struct stored_type *out, struct copying *copying, struct type *type,
                            uint64_t owner, const struct location *user);

/* The address of the copy of an object that a reference points at. */
MUST_CHECK status copy_referent(uint64_t *out, struct copying *copying, const struct location *near,
                                uint64_t address);

/* copy_values.c. */
MUST_CHECK status copy_attributes(struct copying *copying, const struct twin *twin);
MUST_CHECK status copy_data(struct copying *copying, const struct twin *twin);

/* A dataset's fill value as `type`, which is laid out for the other file. */
MUST_CHECK status copy_fill_value(struct buffer *out, struct copying *copying,
                                  const struct location *source, struct type *type);

/* copy_references.c. Whether the references in a type must change on the way from a file. */
bool copy_changes_references(const struct copying *copying, const struct type *type,
                             const struct file *from);

/* Points the references in elements in memory at the copies of their objects, or at nothing. */
MUST_CHECK status copy_references(struct copying *copying, const struct location *near,
                                  const struct type *type, uint8_t *elements, size_t count);

/* copy_merge.c. A committed datatype in the target that has the same definition and attributes, or
 * NULL. It is borrowed. */
MUST_CHECK status merge_find(struct object **out, struct copying *copying, struct object *source);

/* Offers `copy` to later datatypes that are like `source`. */
MUST_CHECK status merge_offer(struct copying *copying, struct object *source, struct object *copy);
void merge_end(struct copying *copying);
