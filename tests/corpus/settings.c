#include "settings.h"

#include <string.h>

#include "must.h"

#define WIDEST     H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST
#define NOT_SPACES (H5O_SHMESG_DTYPE_FLAG | H5O_SHMESG_FILL_FLAG | H5O_SHMESG_PLINE_FLAG)
#define LATEST     H5F_LIBVER_LATEST, H5F_LIBVER_LATEST

const struct setting every_setting[] = {
    {"earliest", WIDEST, .node_k = 0},
    {"superblock1", WIDEST, .node_k = 2},
    {"old", H5F_LIBVER_EARLIEST, H5F_LIBVER_V18, .node_k = 0},
    {"v18", H5F_LIBVER_V18, H5F_LIBVER_V18, .node_k = 3},
    {"v110", H5F_LIBVER_V110, H5F_LIBVER_V110, .node_k = 0},
#if H5_VERSION_GE(1, 14, 0)
    {"v112", H5F_LIBVER_V112, H5F_LIBVER_V112, .node_k = 0},
    {"v114", H5F_LIBVER_V114, H5F_LIBVER_V114, .node_k = 0},
#endif
    {"latest", LATEST, .node_k = 0},
    {"narrow", WIDEST, .offset_width = 4, .length_width = 4},
    {"narrow_latest", LATEST, .offset_width = 4, .length_width = 8},
    {"uneven", H5F_LIBVER_V18, H5F_LIBVER_LATEST, .offset_width = 8, .length_width = 4},
    {"user_block", WIDEST, .user_block = 1024},
    {"shared_list", WIDEST, .shared_types = NOT_SPACES, .longest_list = 200},
    {"shared_tree", LATEST, .shared_types = NOT_SPACES | H5O_SHMESG_SDSPACE_FLAG},
    {"paged", LATEST, .page_size = 512},
    {"persistent", WIDEST, .persist = true},
    {"paged_persistent", LATEST, .page_size = 4096, .persist = true, .user_block = 4096},
    {"cache_image", LATEST, .cache_image = true},
    {0},
};

const struct setting *setting_of(const char *file_name)
{
    for (const struct setting *setting = every_setting; setting->name; setting++) {
        size_t length = strlen(setting->name);
        if (strncmp(file_name, setting->name, length) == 0 && file_name[length] == '.')
            return setting;
    }
    return every_setting;
}

hid_t setting_creation_list(const struct setting *setting)
{
    hid_t fcpl = MUST(H5Pcreate(H5P_FILE_CREATE));
    MUST(H5Pset_sizes(fcpl, setting->offset_width, setting->length_width));
    MUST(H5Pset_userblock(fcpl, setting->user_block));
    if (setting->node_k > 0) {
        MUST(H5Pset_istore_k(fcpl, setting->node_k));
        MUST(H5Pset_sym_k(fcpl, setting->node_k, setting->node_k));
    }
    if (setting->shared_types != 0) {
        MUST(H5Pset_shared_mesg_nindexes(fcpl, 2));
        MUST(H5Pset_shared_mesg_index(fcpl, 0, H5O_SHMESG_ATTR_FLAG, 40));
        MUST(H5Pset_shared_mesg_index(fcpl, 1, setting->shared_types, 2));
        MUST(H5Pset_shared_mesg_phase_change(fcpl, setting->longest_list, 0));
    }
    if (setting->page_size > 0)
        MUST(H5Pset_file_space_page_size(fcpl, setting->page_size));
    MUST(H5Pset_file_space_strategy(
        fcpl, setting->page_size > 0 ? H5F_FSPACE_STRATEGY_PAGE : H5F_FSPACE_STRATEGY_FSM_AGGR,
        setting->persist, 1));
    return fcpl;
}

hid_t setting_access_list(const struct setting *setting)
{
    hid_t fapl = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_libver_bounds(fapl, setting->low, setting->high));
    H5AC_cache_image_config_t image = {H5AC__CURR_CACHE_IMAGE_CONFIG_VERSION, true, false,
                                       H5AC__CACHE_IMAGE__ENTRY_AGEOUT__NONE};
    /* Tutti reads cache images, but may refuse to make one. */
    if (setting->cache_image)
        H5E_BEGIN_TRY
        {
            H5Pset_mdc_image_config(fapl, &image);
        }
    H5E_END_TRY
    return fapl;
}
