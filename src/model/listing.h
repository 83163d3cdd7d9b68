/* A group's links or an object's attributes, in order. A listing never changes, so it can be walked
 * while callbacks edit the object. The object keeps it until then, which makes lookups by position
 * cheap. */
#pragma once

#include "base/pool.h"
#include "model/group.h"

/* For attributes, only the name, character set and order of each link are set. */
struct listing {
    unsigned references;
    entry_list entries; /* Holds their targets. */
    struct pool pool;
};

/* Each gives a reference. The object has passed object_ready. */
MUST_CHECK status listing_of_links(struct listing **out, struct object *group,
                                   enum listing_order order);
MUST_CHECK status listing_of_attributes(struct listing **out, struct object *owner,
                                        enum listing_order order);

void listing_release(struct listing *listing); /* NULL is allowed. */
void listings_drop(struct listing *kept[LISTING_ORDERS]);

static inline void listing_release_pointee(struct listing **listing)
{
    listing_release(*listing);
}

#define AUTO_LISTING CLEANUP(listing_release_pointee)
