/* How objects keep their attributes and groups their links, and how links are followed. */
#include <string.h>

#include "api/plist_internal.h"

static herr_t set_order(bool *track, bool *index, unsigned flags)
{
    if (!VALID((flags & H5P_CRT_ORDER_TRACKED) || !(flags & H5P_CRT_ORDER_INDEXED),
               "creation order must be tracked to be indexed"))
        return -1;
    *track = flags & H5P_CRT_ORDER_TRACKED;
    *index = flags & H5P_CRT_ORDER_INDEXED;
    return 0;
}

static unsigned order_flags(bool track, bool index)
{
    return (track ? H5P_CRT_ORDER_TRACKED : 0U) | (index ? H5P_CRT_ORDER_INDEXED : 0U);
}

/* The format gives each of these values 16 bits. */
static bool counts_fit(unsigned first, unsigned second)
{
    return VALID(first <= UINT16_MAX && second <= UINT16_MAX, "neither value may exceed %d",
                 UINT16_MAX);
}

static bool phases_usable(unsigned max_compact, unsigned min_dense)
{
    return counts_fit(max_compact, min_dense) &&
           VALID(max_compact >= min_dense, "max_compact (%u) is less than min_dense (%u)",
                 max_compact, min_dense);
}

herr_t H5Pset_attr_creation_order(hid_t id, unsigned flags)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_OCPL);
    if (!list)
        return -1;
    struct header_options *options = &list->ocpl.header;
    return set_order(&options->track_attribute_order, &options->index_attribute_order, flags);
}

PLIST_GETTER(H5Pget_attr_creation_order, PART_OCPL, unsigned,
             order_flags(list->ocpl.header.track_attribute_order,
                         list->ocpl.header.index_attribute_order))

herr_t H5Pset_link_creation_order(hid_t id, unsigned flags)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_GCPL);
    return list ? set_order(&list->gcpl.links.track_order, &list->gcpl.links.index_order, flags)
                : -1;
}

PLIST_GETTER(H5Pget_link_creation_order, PART_GCPL, unsigned,
             order_flags(list->gcpl.links.track_order, list->gcpl.links.index_order))

PLIST_PAIR(H5Pset_attr_phase_change, H5Pget_attr_phase_change, PART_OCPL, unsigned,
           ocpl.header.max_compact_attributes, unsigned, ocpl.header.min_dense_attributes,
           phases_usable(a, b))

PLIST_PAIR(H5Pset_link_phase_change, H5Pget_link_phase_change, PART_GCPL, unsigned,
           gcpl.links.max_compact, unsigned, gcpl.links.min_dense, phases_usable(a, b))

PLIST_PAIR(H5Pset_est_link_info, H5Pget_est_link_info, PART_GCPL, unsigned,
           gcpl.links.estimated_count, unsigned, gcpl.links.estimated_length, counts_fit(a, b))

herr_t H5Pset_elink_prefix(hid_t id, const char *prefix)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_LAPL);
    char *copy = NULL;
    if (!list || !EXPECT(!prefix || (copy = strdup(prefix)), E_MEMORY, "out of memory"))
        return -1;
    free(list->lapl.external_prefix);
    list->lapl.external_prefix = copy;
    return 0;
}

ssize_t H5Pget_elink_prefix(hid_t id, char *prefix, size_t capacity)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_LAPL);
    if (!list)
        return -1;
    const char *text = list->lapl.external_prefix;
    return text ? api_copy_text(prefix, capacity, text) : 0;
}
