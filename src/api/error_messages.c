/* The major and minor codes of the library's error class. */
#include "api/error_codes.h"
#include "api/ids.h"
#include "base/checked.h"

#define MAJOR_CODES(X)                     \
    X(H5E_ARGS_g, "arguments")             \
    X(H5E_ATTR_g, "attributes")            \
    X(H5E_BTREE_g, "B-trees")              \
    X(H5E_CACHE_g, "metadata cache")       \
    X(H5E_CONTEXT_g, "call context")       \
    X(H5E_DATASET_g, "datasets")           \
    X(H5E_DATASPACE_g, "dataspaces")       \
    X(H5E_DATATYPE_g, "datatypes")         \
    X(H5E_EARRAY_g, "extensible arrays")   \
    X(H5E_EFL_g, "external data files")    \
    X(H5E_ERROR_g, "error handling")       \
    X(H5E_EVENTSET_g, "event sets")        \
    X(H5E_FARRAY_g, "fixed arrays")        \
    X(H5E_FILE_g, "files")                 \
    X(H5E_FSPACE_g, "free space")          \
    X(H5E_FUNC_g, "entering a call")       \
    X(H5E_HEAP_g, "heaps")                 \
    X(H5E_ID_g, "identifiers")             \
    X(H5E_INTERNAL_g, "library internals") \
    X(H5E_IO_g, "input and output")        \
    X(H5E_LIB_g, "the library")            \
    X(H5E_LINK_g, "links")                 \
    X(H5E_MAP_g, "maps")                   \
    X(H5E_NONE_MAJOR_g, "no area")         \
    X(H5E_OHDR_g, "object headers")        \
    X(H5E_PAGEBUF_g, "page buffer")        \
    X(H5E_PLINE_g, "filters")              \
    X(H5E_PLIST_g, "property lists")       \
    X(H5E_PLUGIN_g, "plugins")             \
    X(H5E_REFERENCE_g, "references")       \
    X(H5E_RESOURCE_g, "resources")         \
    X(H5E_RS_g, "shared strings")          \
    X(H5E_RTREE_g, "R-trees")              \
    X(H5E_SLIST_g, "skip lists")           \
    X(H5E_SOHM_g, "shared messages")       \
    X(H5E_STORAGE_g, "storage")            \
    X(H5E_SYM_g, "groups")                 \
    X(H5E_THREADSAFE_g, "threads")         \
    X(H5E_TST_g, "search trees")           \
    X(H5E_VFL_g, "file drivers")           \
    X(H5E_VOL_g, "VOL connectors")

#define MINOR_CODES(X)                                          \
    X(H5E_ALIGNMENT_g, "misaligned")                            \
    X(H5E_ALREADYEXISTS_g, "exists already")                    \
    X(H5E_ALREADYINIT_g, "started already")                     \
    X(H5E_BADFILE_g, "unusable file")                           \
    X(H5E_BADGROUP_g, "unknown kind of identifier")             \
    X(H5E_BADID_g, "unknown identifier")                        \
    X(H5E_BADITER_g, "iteration stopped")                       \
    X(H5E_BADMESG_g, "unknown message")                         \
    X(H5E_BADRANGE_g, "outside the range")                      \
    X(H5E_BADSELECT_g, "unusable selection")                    \
    X(H5E_BADSIZE_g, "wrong size")                              \
    X(H5E_BADTYPE_g, "wrong kind")                              \
    X(H5E_BADVALUE_g, "unusable value")                         \
    X(H5E_CALLBACK_g, "a callback failed")                      \
    X(H5E_CANAPPLY_g, "a filter does not apply")                \
    X(H5E_CANTALLOC_g, "cannot allocate")                       \
    X(H5E_CANTAPPEND_g, "cannot append")                        \
    X(H5E_CANTATTACH_g, "cannot attach")                        \
    X(H5E_CANTCANCEL_g, "cannot cancel")                        \
    X(H5E_CANTCLEAN_g, "cannot clean")                          \
    X(H5E_CANTCLIP_g, "cannot clip")                            \
    X(H5E_CANTCLOSEFILE_g, "cannot close the file")             \
    X(H5E_CANTCLOSEOBJ_g, "cannot close the object")            \
    X(H5E_CANTCOMPARE_g, "cannot compare")                      \
    X(H5E_CANTCOMPUTE_g, "cannot compute")                      \
    X(H5E_CANTCONVERT_g, "cannot convert")                      \
    X(H5E_CANTCOPY_g, "cannot copy")                            \
    X(H5E_CANTCORK_g, "cannot cork")                            \
    X(H5E_CANTCOUNT_g, "cannot count")                          \
    X(H5E_CANTCREATE_g, "cannot create")                        \
    X(H5E_CANTDEC_g, "cannot drop a reference")                 \
    X(H5E_CANTDECODE_g, "cannot decode")                        \
    X(H5E_CANTDELETE_g, "cannot delete")                        \
    X(H5E_CANTDELETEFILE_g, "cannot delete the file")           \
    X(H5E_CANTDEPEND_g, "cannot add a dependency")              \
    X(H5E_CANTDIRTY_g, "cannot change a cached entry")          \
    X(H5E_CANTENCODE_g, "cannot encode")                        \
    X(H5E_CANTEXPUNGE_g, "cannot expunge")                      \
    X(H5E_CANTEXTEND_g, "cannot extend")                        \
    X(H5E_CANTFILTER_g, "cannot filter")                        \
    X(H5E_CANTFIND_g, "cannot find")                            \
    X(H5E_CANTFLUSH_g, "cannot flush")                          \
    X(H5E_CANTFREE_g, "cannot free")                            \
    X(H5E_CANTGATHER_g, "cannot gather")                        \
    X(H5E_CANTGC_g, "cannot collect garbage")                   \
    X(H5E_CANTGET_g, "cannot get")                              \
    X(H5E_CANTGETSIZE_g, "cannot find the size")                \
    X(H5E_CANTINC_g, "cannot add a reference")                  \
    X(H5E_CANTINIT_g, "cannot set up")                          \
    X(H5E_CANTINS_g, "cannot add to the cache")                 \
    X(H5E_CANTINSERT_g, "cannot insert")                        \
    X(H5E_CANTLIST_g, "cannot list")                            \
    X(H5E_CANTLOAD_g, "cannot load")                            \
    X(H5E_CANTLOCK_g, "cannot lock")                            \
    X(H5E_CANTLOCKFILE_g, "cannot lock the file")               \
    X(H5E_CANTMARKCLEAN_g, "cannot mark as clean")              \
    X(H5E_CANTMARKDIRTY_g, "cannot mark as changed")            \
    X(H5E_CANTMARKSERIALIZED_g, "cannot mark as encoded")       \
    X(H5E_CANTMARKUNSERIALIZED_g, "cannot mark as not encoded") \
    X(H5E_CANTMERGE_g, "cannot merge")                          \
    X(H5E_CANTMODIFY_g, "cannot modify")                        \
    X(H5E_CANTMOVE_g, "cannot move")                            \
    X(H5E_CANTNEXT_g, "cannot advance")                         \
    X(H5E_CANTNOTIFY_g, "cannot notify")                        \
    X(H5E_CANTOPENFILE_g, "cannot open the file")               \
    X(H5E_CANTOPENOBJ_g, "cannot open the object")              \
    X(H5E_CANTOPERATE_g, "cannot operate")                      \
    X(H5E_CANTPACK_g, "cannot pack")                            \
    X(H5E_CANTPIN_g, "cannot pin")                              \
    X(H5E_CANTPROTECT_g, "cannot protect")                      \
    X(H5E_CANTPUT_g, "cannot put")                              \
    X(H5E_CANTRECV_g, "cannot receive")                         \
    X(H5E_CANTREDISTRIBUTE_g, "cannot redistribute")            \
    X(H5E_CANTREGISTER_g, "cannot register")                    \
    X(H5E_CANTRELEASE_g, "cannot release")                      \
    X(H5E_CANTREMOVE_g, "cannot remove")                        \
    X(H5E_CANTRENAME_g, "cannot rename")                        \
    X(H5E_CANTRESET_g, "cannot reset")                          \
    X(H5E_CANTRESIZE_g, "cannot resize")                        \
    X(H5E_CANTRESTORE_g, "cannot restore")                      \
    X(H5E_CANTREVIVE_g, "cannot revive")                        \
    X(H5E_CANTSELECT_g, "cannot select")                        \
    X(H5E_CANTSERIALIZE_g, "cannot serialize")                  \
    X(H5E_CANTSET_g, "cannot set")                              \
    X(H5E_CANTSHRINK_g, "cannot shrink")                        \
    X(H5E_CANTSORT_g, "cannot sort")                            \
    X(H5E_CANTSPLIT_g, "cannot split")                          \
    X(H5E_CANTSWAP_g, "cannot swap")                            \
    X(H5E_CANTTAG_g, "cannot tag")                              \
    X(H5E_CANTUNCORK_g, "cannot uncork")                        \
    X(H5E_CANTUNDEPEND_g, "cannot remove a dependency")         \
    X(H5E_CANTUNLOCK_g, "cannot unlock")                        \
    X(H5E_CANTUNLOCKFILE_g, "cannot unlock the file")           \
    X(H5E_CANTUNPIN_g, "cannot unpin")                          \
    X(H5E_CANTUNPROTECT_g, "cannot unprotect")                  \
    X(H5E_CANTUNSERIALIZE_g, "cannot unserialize")              \
    X(H5E_CANTUPDATE_g, "cannot update")                        \
    X(H5E_CANTWAIT_g, "cannot wait")                            \
    X(H5E_CLOSEERROR_g, "closing failed")                       \
    X(H5E_COMPLEN_g, "name too long")                           \
    X(H5E_DUPCLASS_g, "class name taken")                       \
    X(H5E_EXISTS_g, "name taken")                               \
    X(H5E_FCNTL_g, "fcntl failed")                              \
    X(H5E_FILEEXISTS_g, "the file exists")                      \
    X(H5E_FILEOPEN_g, "the file is open")                       \
    X(H5E_INCONSISTENTSTATE_g, "inconsistent state")            \
    X(H5E_LINKCOUNT_g, "wrong count of links")                  \
    X(H5E_LOGGING_g, "logging failed")                          \
    X(H5E_MOUNT_g, "mounting failed")                           \
    X(H5E_MPI_g, "an MPI call failed")                          \
    X(H5E_MPIERRSTR_g, "message from MPI")                      \
    X(H5E_NLINKS_g, "too many links followed")                  \
    X(H5E_NOENCODER_g, "the filter cannot encode")              \
    X(H5E_NOFILTER_g, "missing filter")                         \
    X(H5E_NOIDS_g, "no identifiers left")                       \
    X(H5E_NONE_MINOR_g, "no cause")                             \
    X(H5E_NOSPACE_g, "out of memory")                           \
    X(H5E_NOTCACHED_g, "not in the cache")                      \
    X(H5E_NOTFOUND_g, "not found")                              \
    X(H5E_NOTHDF5_g, "not HDF5")                                \
    X(H5E_NOTREGISTERED_g, "not registered")                    \
    X(H5E_NO_INDEPENDENT_g, "not possible independently")       \
    X(H5E_OBJOPEN_g, "the object is open")                      \
    X(H5E_OPENERROR_g, "opening failed")                        \
    X(H5E_OVERFLOW_g, "overflow")                               \
    X(H5E_PATH_g, "unusable path")                              \
    X(H5E_PROTECT_g, "a cached entry is in use")                \
    X(H5E_READERROR_g, "reading failed")                        \
    X(H5E_SEEKERROR_g, "seeking failed")                        \
    X(H5E_SETDISALLOWED_g, "may not be set")                    \
    X(H5E_SETLOCAL_g, "a filter could not be set up")           \
    X(H5E_SYSERRSTR_g, "message from the system")               \
    X(H5E_SYSTEM_g, "system failure")                           \
    X(H5E_TRAVERSE_g, "cannot follow a link")                   \
    X(H5E_TRUNCATED_g, "the file is cut short")                 \
    X(H5E_UNINITIALIZED_g, "not set up")                        \
    X(H5E_UNMOUNT_g, "unmounting failed")                       \
    X(H5E_UNSUPPORTED_g, "not supported")                       \
    X(H5E_VERSION_g, "wrong version")                           \
    X(H5E_WRITEERROR_g, "writing failed")

#define AS_GLOBAL(global, text) hid_t global = H5I_INVALID_HID;
MAJOR_CODES(AS_GLOBAL)
MINOR_CODES(AS_GLOBAL)

status error_messages_start(void)
{
#define AS_MAJOR(global, words) {&global, {.kind = H5E_MAJOR, .text = words}},
#define AS_MINOR(global, words) {&global, {.kind = H5E_MINOR, .text = words}},
    static struct {
        hid_t *global;
        struct error_message message;
    } codes[] = {MAJOR_CODES(AS_MAJOR) MINOR_CODES(AS_MINOR)};

    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        codes[i].message.class_id = H5E_ERR_CLS_g;
        TRY(id_predefine(codes[i].global, H5I_ERROR_MSG, &codes[i].message));
    }
    return OK;
}
