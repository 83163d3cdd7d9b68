/* The setters and getters that tables yield: those of properties with a single value. */
#include "api/plist_internal.h"
#include "base/checked.h"

static bool opens_existing(unsigned flags)
{
    return flags == H5F_ACC_DEFAULT || (flags & ~H5F_ACC_SWMR_READ) == H5F_ACC_RDONLY ||
           (flags & ~H5F_ACC_SWMR_WRITE) == H5F_ACC_RDWR;
}

/* Properties that the library acts on: part, member, type, test of a new value `v`, setter, getter.
 */
#define SETTING_SCALARS(X)                                                                         \
    X(PART_FAPL, fapl.close_degree, H5F_close_degree_t, (unsigned)v <= H5F_CLOSE_STRONG,           \
      H5Pset_fclose_degree, H5Pget_fclose_degree)                                                  \
    X(PART_FAPL, fapl.member.offset, hsize_t, true, H5Pset_family_offset, H5Pget_family_offset)    \
    X(PART_FAPL, fapl.member.kind, H5FD_mem_t, true, H5Pset_multi_type, H5Pget_multi_type)         \
    X(PART_FCPL, fcpl.user_block, hsize_t, v == 0 || (v >= 512 && (v & (v - 1)) == 0),             \
      H5Pset_userblock, H5Pget_userblock)                                                          \
    X(PART_FCPL, fcpl.chunk_node_k, unsigned, v > 0 && v <= MAX_NODE_K, H5Pset_istore_k,           \
      H5Pget_istore_k)                                                                             \
    X(PART_FCPL, fcpl.space.page_size, hsize_t, v >= 512 && v <= GIB, H5Pset_file_space_page_size, \
      H5Pget_file_space_page_size)                                                                 \
    X(PART_FCPL, fcpl.sharing.index_count, unsigned, v <= H5O_SHMESG_MAX_NINDEXES,                 \
      H5Pset_shared_mesg_nindexes, H5Pget_shared_mesg_nindexes)                                    \
    X(PART_OCPL, ocpl.header.track_times, bool, true, H5Pset_obj_track_times,                      \
      H5Pget_obj_track_times)                                                                      \
    X(PART_DCPL, dcpl.fill_time, H5D_fill_time_t, (unsigned)v <= H5D_FILL_TIME_IFSET,              \
      H5Pset_fill_time, H5Pget_fill_time)                                                          \
    X(PART_DAPL, dapl.virtual_view, H5D_vds_view_t, (unsigned)v <= H5D_VDS_LAST_AVAILABLE,         \
      H5Pset_virtual_view, H5Pget_virtual_view)                                                    \
    X(PART_DAPL, dapl.printf_gap, hsize_t, v != HSIZE_UNDEF, H5Pset_virtual_printf_gap,            \
      H5Pget_virtual_printf_gap)                                                                   \
    X(PART_DXPL, dxpl.mode, H5FD_mpio_xfer_t, (unsigned)v <= H5FD_MPIO_COLLECTIVE,                 \
      H5Pset_dxpl_mpio, H5Pget_dxpl_mpio)                                                          \
    X(PART_SCPL, scpl.charset, H5T_cset_t, (unsigned)v <= H5T_CSET_UTF8, H5Pset_char_encoding,     \
      H5Pget_char_encoding)                                                                        \
    X(PART_LCPL, lcpl.create_intermediate, unsigned, true, H5Pset_create_intermediate_group,       \
      H5Pget_create_intermediate_group)                                                            \
    X(PART_LAPL, lapl.max_links, size_t, v > 0, H5Pset_nlinks, H5Pget_nlinks)                      \
    X(PART_LAPL, lapl.external_flags, unsigned, opens_existing(v), H5Pset_elink_acc_flags,         \
      H5Pget_elink_acc_flags)                                                                      \
    X(PART_OCPYPL, ocpypl.flags, unsigned, (v & ~H5O_COPY_ALL) == 0, H5Pset_copy_object,           \
      H5Pget_copy_object)

#define SETTER(part, member, T, valid, set)                                                      \
    herr_t set(hid_t id, T v)                                                                    \
    {                                                                                            \
        API_SCOPE;                                                                               \
        struct plist *list = plist_to_change(id, part);                                          \
        if (!list || !VALID(valid, "%lld is not a valid value for this property", (long long)v)) \
            return -1;                                                                           \
        list->member = v;                                                                        \
        return 0;                                                                                \
    }

#define AS_ACCESSORS(part, member, T, valid, set, get) \
    SETTER(part, member, T, valid, set)                \
    PLIST_GETTER(get, part, T, list->member)
#define AS_TUNING_ACCESSORS(part, field, T, initial, valid, set, get) \
    AS_ACCESSORS(part, tuning.field, T, valid, set, get)
#define AS_TUNING_SETTER(part, field, T, initial, set) SETTER(part, tuning.field, T, true, set)

SETTING_SCALARS(AS_ACCESSORS)
TUNING_SCALARS(AS_TUNING_ACCESSORS)
TUNING_SET_ONLY(AS_TUNING_SETTER)
