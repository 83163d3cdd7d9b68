/* File creation and file access properties that have several values, other than drivers. */
#include "api/plist_internal.h"

PLIST_PAIR(H5Pset_alignment, H5Pget_alignment, PART_FAPL, hsize_t, fapl.alignment_threshold,
           hsize_t, fapl.alignment, VALID(b > 0, "the alignment is zero"))

bool version_bounds_usable(H5F_libver_t low, H5F_libver_t high)
{
    return VALID(high >= H5F_LIBVER_V18 && high <= abi.latest_bound,
                 "the high version bound is %d, not between %d and %d", high, H5F_LIBVER_V18,
                 abi.latest_bound) &&
           VALID(low >= H5F_LIBVER_EARLIEST && low <= high,
                 "the low version bound is %d, not between 0 and the high bound %d", low, high);
}

PLIST_PAIR(H5Pset_libver_bounds, H5Pget_libver_bounds, PART_FAPL, H5F_libver_t, fapl.low_bound,
           H5F_libver_t, fapl.high_bound, version_bounds_usable(a, b))

PLIST_SETTER2(H5Pset_file_locking, PART_FAPL, bool, fapl.use_file_locking, bool,
              fapl.ignore_disabled_locks, true)

herr_t H5Pget_file_locking(hid_t id, bool *use_locks, bool *ignore_when_disabled)
{
    API_SCOPE;
    const struct plist *list = plist_or_default(id, PART_FAPL);
    if (!list)
        return -1;
    GIVE(use_locks, list->fapl.use_file_locking);
    GIVE(ignore_when_disabled, list->fapl.ignore_disabled_locks);
    return 0;
}

/* Zero keeps the width that is set. */
static bool width_usable(size_t width)
{
    return SUPPORTED(width != 16, "16-byte offsets and lengths") &&
           VALID(width == 0 || width == 2 || width == 4 || width == 8,
                 "offsets and lengths take 2, 4 or 8 bytes, not %zu", width);
}

herr_t H5Pset_sizes(hid_t id, size_t offset_width, size_t length_width)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FCPL);
    if (!list || !width_usable(offset_width) || !width_usable(length_width))
        return -1;
    if (offset_width > 0)
        list->fcpl.widths.offset = (uint8_t)offset_width;
    if (length_width > 0)
        list->fcpl.widths.length = (uint8_t)length_width;
    return 0;
}

PLIST_GETTER2(H5Pget_sizes, PART_FCPL, size_t, list->fcpl.widths.offset, size_t,
              list->fcpl.widths.length)

herr_t H5Pset_sym_k(hid_t id, unsigned node_k, unsigned leaf_k)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FCPL);
    if (!list || !VALID(node_k <= MAX_NODE_K && leaf_k <= MAX_NODE_K,
                        "a symbol table's K values cannot exceed %d", MAX_NODE_K))
        return -1;
    if (node_k > 0)
        list->fcpl.group_node_k = node_k;
    if (leaf_k > 0)
        list->fcpl.group_leaf_k = leaf_k;
    return 0;
}

PLIST_GETTER2(H5Pget_sym_k, PART_FCPL, unsigned, list->fcpl.group_node_k, unsigned,
              list->fcpl.group_leaf_k)

/* The three that are not the superblock's have only ever had version 0. */
herr_t H5Pget_version(hid_t id, unsigned *superblock, unsigned *free_list, unsigned *symbol_table,
                      unsigned *shared_header)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FCPL);
    if (!list)
        return -1;
    GIVE(superblock, list->fcpl.superblock_version);
    GIVE(free_list, 0);
    GIVE(symbol_table, 0);
    GIVE(shared_header, 0);
    return 0;
}

/* `persist` and `threshold` apply only to the strategies that have free-space managers. */
static herr_t set_space(struct plist *list, H5F_fspace_strategy_t strategy, bool persist,
                        hsize_t threshold)
{
    if (!VALID((unsigned)strategy < H5F_FSPACE_STRATEGY_NTYPES, "%d is not a file space strategy",
               (int)strategy))
        return -1;
    list->fcpl.space.strategy = strategy;
    if (strategy == H5F_FSPACE_STRATEGY_FSM_AGGR || strategy == H5F_FSPACE_STRATEGY_PAGE) {
        list->fcpl.space.persist = persist;
        list->fcpl.space.threshold = threshold;
    }
    return 0;
}

herr_t H5Pset_file_space_strategy(hid_t id, H5F_fspace_strategy_t strategy, bool persist,
                                  hsize_t threshold)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FCPL);
    return list ? set_space(list, strategy, persist, threshold) : -1;
}

PLIST_GETTER3(H5Pget_file_space_strategy, PART_FCPL, H5F_fspace_strategy_t,
              list->fcpl.space.strategy, bool, list->fcpl.space.persist, hsize_t,
              list->fcpl.space.threshold)

/* In this older form, zero keeps what is set. */
herr_t H5Pset_file_space(hid_t id, H5F_file_space_type_t kind, hsize_t threshold)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FCPL);
    if (!list || !VALID((unsigned)kind < H5F_FILE_SPACE_NTYPES, "%d is not a file space strategy",
                        (int)kind))
        return -1;
    const H5F_fspace_strategy_t strategies[] = {
        [H5F_FILE_SPACE_DEFAULT] = list->fcpl.space.strategy,
        [H5F_FILE_SPACE_ALL_PERSIST] = H5F_FSPACE_STRATEGY_FSM_AGGR,
        [H5F_FILE_SPACE_ALL] = H5F_FSPACE_STRATEGY_FSM_AGGR,
        [H5F_FILE_SPACE_AGGR_VFD] = H5F_FSPACE_STRATEGY_AGGR,
        [H5F_FILE_SPACE_VFD] = H5F_FSPACE_STRATEGY_NONE,
    };
    return set_space(list, strategies[kind], kind == H5F_FILE_SPACE_ALL_PERSIST,
                     threshold > 0 ? threshold : list->fcpl.space.threshold);
}

herr_t H5Pget_file_space(hid_t id, H5F_file_space_type_t *kind, hsize_t *threshold)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FCPL);
    if (!list || !VALID(!kind || list->fcpl.space.strategy != H5F_FSPACE_STRATEGY_PAGE,
                        "paged file space has no older form; use H5Pget_file_space_strategy"))
        return -1;
    const H5F_file_space_type_t kinds[] = {
        [H5F_FSPACE_STRATEGY_FSM_AGGR] =
            list->fcpl.space.persist ? H5F_FILE_SPACE_ALL_PERSIST : H5F_FILE_SPACE_ALL,
        [H5F_FSPACE_STRATEGY_AGGR] = H5F_FILE_SPACE_AGGR_VFD,
        [H5F_FSPACE_STRATEGY_NONE] = H5F_FILE_SPACE_VFD,
    };
    GIVE(kind, kinds[list->fcpl.space.strategy]);
    GIVE(threshold, list->fcpl.space.threshold);
    return 0;
}

static bool has_shared_index(const struct plist *list, unsigned index)
{
    return list && VALID(index < list->fcpl.sharing.index_count,
                         "there is no shared message index %u: the list has %u", index,
                         list->fcpl.sharing.index_count);
}

herr_t H5Pset_shared_mesg_index(hid_t id, unsigned index, unsigned kinds, unsigned min_size)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FCPL);
    if (!has_shared_index(list, index) ||
        !VALID(kinds <= H5O_SHMESG_ALL_FLAG, "%#x is not a set of message kinds", kinds))
        return -1;
    list->fcpl.sharing.indexes[index].types = kinds;
    list->fcpl.sharing.indexes[index].least_size = min_size;
    return 0;
}

herr_t H5Pget_shared_mesg_index(hid_t id, unsigned index, unsigned *kinds, unsigned *min_size)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FCPL);
    if (!has_shared_index(list, index))
        return -1;
    GIVE(kinds, list->fcpl.sharing.indexes[index].types);
    GIVE(min_size, list->fcpl.sharing.indexes[index].least_size);
    return 0;
}

herr_t H5Pset_shared_mesg_phase_change(hid_t id, unsigned max_list, unsigned min_tree)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FCPL);
    if (!list ||
        !VALID(max_list <= H5O_SHMESG_MAX_LIST_SIZE && min_tree <= H5O_SHMESG_MAX_LIST_SIZE,
               "neither value may exceed %d", H5O_SHMESG_MAX_LIST_SIZE) ||
        !VALID(min_tree <= max_list + 1, "min_btree (%u) is more than max_list (%u) plus one",
               min_tree, max_list))
        return -1;
    list->fcpl.sharing.max_list = max_list;
    list->fcpl.sharing.min_tree = max_list > 0 ? min_tree : 0;
    return 0;
}

PLIST_GETTER2(H5Pget_shared_mesg_phase_change, PART_FCPL, unsigned, list->fcpl.sharing.max_list,
              unsigned, list->fcpl.sharing.min_tree)

PLIST_CALLBACK(H5Pset_object_flush_cb, H5Pget_object_flush_cb, PART_FAPL, H5F_flush_cb_t,
               fapl.on_object_flush, fapl.object_flush_data)
