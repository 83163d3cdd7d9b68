/* Going through links and attributes in the order that a caller asks for. */
#pragma once

#include "base/pool.h"
#include "model/listing.h"

/* A listing, and the direction in which it is read. */
struct sequence {
    struct listing *listing;
    bool backwards;
};

MUST_CHECK status sequence_of_links(struct sequence *out, struct object *group, H5_index_t index_by,
                                    H5_iter_order_t order);
MUST_CHECK status sequence_of_attributes(struct sequence *out, struct object *owner,
                                         H5_index_t index_by, H5_iter_order_t order);

static inline void sequence_end(struct sequence *sequence)
{
    listing_release(TAKE(sequence->listing));
}

#define AUTO_SEQUENCE CLEANUP(sequence_end)

static inline size_t sequence_length(const struct sequence *sequence)
{
    return sequence->listing->entries.count;
}

MUST_CHECK status sequence_at(const struct entry **out, const struct sequence *sequence,
                              uint64_t index);

/* Calls `visit` from *position on, until it returns anything but zero, and returns that. `position`
 * may be NULL; it is left after the last entry visited. */
herr_t sequence_iterate(const struct sequence *sequence, hsize_t *position,
                        herr_t (*visit)(const struct entry *entry, void *context), void *context);

/* What a callback returned, with a failure recorded if that is negative. */
herr_t callback_verdict(herr_t verdict);

struct walk_level {
    struct object *group;
    struct sequence links;
    size_t next, path_size;
};

/* Every link below a group, each before those below it. A group is entered only once. */
struct walk {
    struct buffer path;    /* Of the latest link, from the start. */
    struct object *object; /* What it leads to, if it is a hard link. */
    bool first_visit;      /* No earlier link led to that object. Clear it to pass over a group. */

    H5_index_t index_by;
    H5_iter_order_t order;
    VECTOR(struct walk_level) levels;
    struct table seen;
    struct pool keys;
};

/* It may be ended even after a failure. */
MUST_CHECK status walk_begin(struct walk *walk, struct object *start, H5_index_t index_by,
                             H5_iter_order_t order);

/* *out is NULL at the end. */
MUST_CHECK status walk_next(const struct entry **out, struct walk *walk);
void walk_end(struct walk *walk);
