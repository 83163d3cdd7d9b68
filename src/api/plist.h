/* Property lists, as plain structures that the other entry points read. */
#pragma once

#include "base/memory.h"
#include "filter/pipeline.h"
#include "format/file_space.h"
#include "format/links.h"
#include "format/mappings.h"
#include "format/shared_table.h"
#include "space/space.h"
#include "storage/image.h"
#include "type/convert.h"

struct driver;
struct team;

struct fapl {
    const struct driver *driver; /* Its identifier is held. */
    void *driver_settings;       /* Owned, as the driver says. NULL stands for its defaults. */
    char *driver_config;         /* Owned; may be NULL. */
    struct team *team; /* For the mpio driver; may be NULL. Teams last until MPI_Finalize. */
    char *hints;       /* Owned; see team_hints_capture. */
    struct file_image image;
    struct member_choice member;
    H5F_libver_t low_bound, high_bound;
    H5F_close_degree_t close_degree;
    hsize_t alignment_threshold, alignment;
    bool use_file_locking;
    bool ignore_disabled_locks; /* Carry on where the file system has no locks. */
    H5F_flush_cb_t on_object_flush;
    void *object_flush_data;
};

/* Object creation: part of the file, group, dataset and datatype creation lists. */
struct ocpl {
    struct header_options header;
    struct pipeline pipeline;
};

/* Group creation: also part of the file creation list. */
struct gcpl {
    struct link_options links;
};

struct fcpl {
    hsize_t user_block;
    struct widths widths;
    unsigned group_leaf_k, group_node_k, chunk_node_k;
    unsigned superblock_version; /* For H5Pget_version; set by H5Fget_create_plist. */
    struct space_policy space;
    struct sharing_policy sharing;
};

/* A stretch of another file that holds raw data. Only the last may be H5F_UNLIMITED in size. */
struct external_file {
    char *name;
    uint64_t offset, size;
};

struct dcpl {
    H5D_layout_t layout;
    unsigned chunk_rank;
    uint64_t chunk_dims[MAX_RANK];
    H5D_alloc_time_t alloc_time; /* H5D_ALLOC_TIME_DEFAULT unless set. */
    H5D_fill_time_t fill_time;
    H5D_fill_value_t fill_state;
    struct type *fill_type; /* Owned, as is the value, which is laid out as in memory. */
    void *fill_value;
    bool unfiltered_edges;                 /* Partial chunks skip the filters. */
    VECTOR(struct external_file) external; /* Owned; see plist_add_external. */
    bool implied_virtual;      /* H5Pset_virtual set the layout, which leaves allocation late. */
    struct mappings *mappings; /* Holds a reference; may be NULL. */
};

/* Dataset access. */
struct dapl {
    H5D_vds_view_t virtual_view;
    hsize_t printf_gap;
    char *virtual_prefix, *efile_prefix; /* Owned; may be NULL. */
    unsigned append_rank;                /* Zero unless H5Pset_append_flush was called. */
    uint32_t append_boundary[MAX_RANK];
    H5D_append_cb_t on_append;
    void *append_data;
};

struct dxpl {
    H5FD_mpio_xfer_t mode;
    H5Z_EDC_t edc_check;
    struct convert_context convert;           /* The allocator and the exception callback. */
    H5D_mpio_actual_io_mode_t actual_io_mode; /* Set by transfers. */
    uint32_t no_collective_cause; /* Set by transfers: H5D_MPIO_SET_INDEPENDENT or zero. */
    char *transform;              /* Owned; may be NULL. */
    H5Z_filter_func_t on_filter_failure;
    void *filter_failure_data;
    struct space
        *selection; /* For H5S_PLIST. Owned; may be NULL. Of its extent, only the rank counts. */
};

/* String creation: part of the link and attribute creation lists. */
struct scpl {
    H5T_cset_t charset;
};

struct lcpl {
    bool create_intermediate;
};

/* Link access: also part of the group, dataset, datatype and attribute access lists. */
struct lapl {
    size_t max_links;
    char *external_prefix;   /* Owned; may be NULL. */
    unsigned external_flags; /* H5F_ACC_*, or H5F_ACC_DEFAULT for those of the link's file. */
    hid_t
        external_access; /* A held file access list, or H5P_DEFAULT for that of the link's file. */
    H5L_elink_traverse_t on_external_link;
    void *external_link_data;
};

/* Object copy. */
struct ocpypl {
    unsigned flags;             /* H5O_COPY_* */
    VECTOR(char *) merge_paths; /* Owned, in the order added. The newest is searched first. */
    H5O_mcdt_search_cb_t on_search;
    void *search_data;
};

/* Each gives its part of a list whose class has that part, or of the shared defaults for
 * H5P_DEFAULT, which must not be changed. Otherwise NULL, with E_IDENTIFIER recorded. */
struct fapl *plist_fapl(hid_t id);
struct fcpl *plist_fcpl(hid_t id);
struct ocpl *plist_ocpl(hid_t id);
struct gcpl *plist_gcpl(hid_t id);
struct dcpl *plist_dcpl(hid_t id);
struct dapl *plist_dapl(hid_t id);
struct dxpl *plist_dxpl(hid_t id);
struct scpl *plist_scpl(hid_t id);
struct lcpl *plist_lcpl(hid_t id);
struct lapl *plist_lapl(hid_t id);
struct ocpypl *plist_ocpypl(hid_t id);

/* A new list of a class such as H5P_CLS_FILE_ACCESS_ID_g, or H5I_INVALID_HID. */
hid_t plist_create(hid_t class_id);

/* A copy of a list; for H5P_DEFAULT, a new list of the class. */
hid_t plist_copy(hid_t id, hid_t class_id);

/* A copy that the library keeps for itself until id_unhold. H5P_DEFAULT stays as it is. */
MUST_CHECK status plist_hold_copy(hid_t *out, hid_t id);

/* The same for a file access list, leaving out its file image. */
MUST_CHECK status plist_hold_access(hid_t *out, hid_t id);

/* Sets a user-defined fill value from one element in memory, copying it deeply. */
MUST_CHECK status plist_set_fill(struct dcpl *dcpl, struct type *type, const void *value);

/* Appends a copy, and checks nothing. */
MUST_CHECK status plist_add_external(struct dcpl *dcpl, const struct external_file *file);

/* Replaces an owned string with a copy of `text`, which may be NULL. */
MUST_CHECK status plist_set_text(char **member, const char *text);

/* The allocation time, with the default replaced by what it means for the layout. */
H5D_alloc_time_t plist_alloc_time(const struct dcpl *dcpl);
