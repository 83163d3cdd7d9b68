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

PLIST_TEXT(H5Pset_elink_prefix, H5Pget_elink_prefix, PART_LAPL, lapl.external_prefix)

PLIST_CALLBACK(H5Pset_elink_cb, H5Pget_elink_cb, PART_LAPL, H5L_elink_traverse_t,
               lapl.on_external_link, lapl.external_link_data)

status external_access_set(struct lapl *lapl, hid_t access)
{
    hid_t old = lapl->external_access;
    TRY(plist_hold_copy(&lapl->external_access, access));
    return id_unhold(old);
}

herr_t H5Pset_elink_fapl(hid_t id, hid_t access)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_LAPL);
    return list && plist_fapl(access) ? api_herr(external_access_set(&list->lapl, access)) : -1;
}

hid_t H5Pget_elink_fapl(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_LAPL);
    if (!list)
        return H5I_INVALID_HID;
    hid_t access = list->lapl.external_access;
    return access == H5P_DEFAULT ? access : plist_copy(access, H5P_CLS_FILE_ACCESS_ID_g);
}

status merge_path_add(struct ocpypl *ocpypl, const char *path)
{
    REQUIRE(path && path[0], E_ARGUMENT, "the path is NULL or empty");
    TRY(VECTOR_RESERVE(&ocpypl->merge_paths, ocpypl->merge_paths.count + 1));
    REQUIRE_MEMORY(ocpypl->merge_paths.items[ocpypl->merge_paths.count] = strdup(path));
    ocpypl->merge_paths.count++;
    return OK;
}

void merge_paths_free(struct ocpypl *ocpypl)
{
    VECTOR_EACH (path, &ocpypl->merge_paths)
        free(*path);
    VECTOR_FREE(&ocpypl->merge_paths);
}

herr_t H5Padd_merge_committed_dtype_path(hid_t id, const char *path)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_OCPYPL);
    return list ? api_herr(merge_path_add(&list->ocpypl, path)) : -1;
}

herr_t H5Pfree_merge_committed_dtype_paths(hid_t id)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_OCPYPL);
    if (list)
        merge_paths_free(&list->ocpypl);
    return list ? 0 : -1;
}

PLIST_CALLBACK(H5Pset_mcdt_search_cb, H5Pget_mcdt_search_cb, PART_OCPYPL, H5O_mcdt_search_cb_t,
               ocpypl.on_search, ocpypl.search_data)
