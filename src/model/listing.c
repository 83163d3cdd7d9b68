#include "model/listing.h"

#include "base/checked.h"
#include "model/attribute.h"

void listing_release(struct listing *listing)
{
    if (!listing || --listing->references > 0)
        return;
    VECTOR_EACH (entry, &listing->entries)
        object_release(entry->target);
    VECTOR_FREE(&listing->entries);
    pool_free(&listing->pool);
    free(listing);
}

void listings_drop(struct listing *kept[LISTING_ORDERS])
{
    for (size_t i = 0; i < LISTING_ORDERS; i++)
        if (kept[i])
            listing_release(TAKE(kept[i]));
}

static status list_links(struct listing *out, struct object *group)
{
    status listed = group_list(&out->entries, group, &out->pool);
    VECTOR_EACH (entry, &out->entries)
        if (entry->target)
            (void)object_retain(entry->target);
    return listed;
}

/* Where creation order is not tracked, the order of storage stands in for it. */
static status list_attributes(struct listing *out, struct object *owner)
{
    AUTO_FREE attribute_list records = {0};
    TRY(attribute_list_names(&records, owner, &out->pool));
    bool tracked = owner->header.options.track_attribute_order;
    VECTOR_EACH (record, &records) {
        struct link link = {.name = record->name,
                            .charset = record->charset,
                            .has_order = tracked,
                            .order = tracked ? record->order : record - records.items};
        TRY(VECTOR_PUSH(&out->entries, (struct entry){.link = link}));
    }
    return OK;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->link.name, ((const struct entry *)b)->link.name);
}

static int compare_orders(const void *a, const void *b)
{
    return compare_u64((uint64_t)((const struct entry *)a)->link.order,
                       (uint64_t)((const struct entry *)b)->link.order);
}

static status listing_of(struct listing **out, struct listing **kept, struct object *object,
                         enum listing_order order,
                         status (*list)(struct listing *out, struct object *object))
{
    if (!*kept) {
        AUTO_LISTING struct listing *listing = calloc(1, sizeof *listing);
        REQUIRE_MEMORY(listing);
        listing->references = 1;
        TRY(list(listing, object));
        if (order != AS_STORED)
            VECTOR_SORT(&listing->entries, order == BY_NAME ? compare_names : compare_orders);
        *kept = TAKE(listing);
    }
    (*kept)->references++;
    *out = *kept;
    return OK;
}

status listing_of_links(struct listing **out, struct object *group, enum listing_order order)
{
    if (order == BY_CREATION) {
        struct links_info info;
        TRY(group_describe(&info, group));
        REQUIRE(info.options.track_order, E_NOT_FOUND,
                "creation order not tracked for links in group %s", object_path(group));
    }
    return listing_of(out, &group->link_listings[order], group, order, list_links);
}

status listing_of_attributes(struct listing **out, struct object *owner, enum listing_order order)
{
    return listing_of(out, &owner->attribute_listings[order], owner, order, list_attributes);
}
