/* Property lists, as plain structures that the other entry points read. */
#pragma once

#include "base/error.h"
#include "filter/pipeline.h"
#include "format/links.h"
#include "space/space.h"
#include "type/convert.h"

struct team;

enum driver { DRIVER_SEC2, DRIVER_CORE, DRIVER_MPIO };

struct fapl {
    enum driver driver;
    struct team *team; /* For DRIVER_MPIO. Not owned: teams last until MPI_Finalize. */
    char *hints;       /* Owned; see team_hints_capture. */
    bool core_backing_store;
    H5F_libver_t low_bound, high_bound;
    H5F_close_degree_t close_degree;
    hsize_t alignment_threshold, alignment;
    bool use_file_locking;
    bool ignore_disabled_locks; /* Carry on where the file system has no locks. */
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
};

struct dxpl {
    H5FD_mpio_xfer_t mode;
    H5Z_EDC_t edc_check;
    struct convert_context convert;           /* The allocator and the exception callback. */
    H5D_mpio_actual_io_mode_t actual_io_mode; /* Set by transfers. */
    uint32_t no_collective_cause; /* Set by transfers: H5D_MPIO_SET_INDEPENDENT or zero. */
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
    char *external_prefix; /* Owned; may be NULL. */
};

/* Object copy. */
struct ocpypl {
    unsigned flags; /* H5O_COPY_* */
};

/* Each gives its part of a list whose class has that part, or of the shared defaults for
 * H5P_DEFAULT, which must not be changed. Otherwise NULL, with E_IDENTIFIER recorded. */
struct fapl *plist_fapl(hid_t id);
struct fcpl *plist_fcpl(hid_t id);
struct ocpl *plist_ocpl(hid_t id);
struct gcpl *plist_gcpl(hid_t id);
struct dcpl *plist_dcpl(hid_t id);
struct dxpl *plist_dxpl(hid_t id);
struct scpl *plist_scpl(hid_t id);
struct lcpl *plist_lcpl(hid_t id);
struct lapl *plist_lapl(hid_t id);
struct ocpypl *plist_ocpypl(hid_t id);

/* A new list of a class such as H5P_CLS_FILE_ACCESS_ID_g, or H5I_INVALID_HID. */
hid_t plist_create(hid_t class_id);

/* A copy of a list; for H5P_DEFAULT, a new list of the class. */
hid_t plist_copy(hid_t id, hid_t class_id);

/* Sets a user-defined fill value from one element in memory, copying it deeply. */
MUST_CHECK status plist_set_fill(struct dcpl *dcpl, struct type *type, const void *value);

/* The allocation time, with the default replaced by what it means for the layout. */
H5D_alloc_time_t plist_alloc_time(const struct dcpl *dcpl);
