/* H5Pencode and H5Pdecode. The bytes are a version, the class, and then names with their values in
 * any order. They are those of stock, so either library decodes what the other encoded. Drivers,
 * callbacks and the properties that programs add are left out. */

#include "api/plist_coder.h"
#include "base/checked.h"

enum { VERSION = 0, FIRST_CLASS = 2, FILE_ACCESS_CLASS = 4 };

static const hid_t *const classes[] = {
    [FIRST_CLASS] = &H5P_CLS_OBJECT_CREATE_ID_g,
    &H5P_CLS_FILE_CREATE_ID_g,
    &H5P_CLS_FILE_ACCESS_ID_g,
    &H5P_CLS_DATASET_CREATE_ID_g,
    &H5P_CLS_DATASET_ACCESS_ID_g,
    &H5P_CLS_DATASET_XFER_ID_g,
    &H5P_CLS_FILE_MOUNT_ID_g,
    &H5P_CLS_GROUP_CREATE_ID_g,
    &H5P_CLS_GROUP_ACCESS_ID_g,
    &H5P_CLS_DATATYPE_CREATE_ID_g,
    &H5P_CLS_DATATYPE_ACCESS_ID_g,
    &H5P_CLS_STRING_CREATE_ID_g,
    &H5P_CLS_ATTRIBUTE_CREATE_ID_g,
    &H5P_CLS_OBJECT_COPY_ID_g,
    &H5P_CLS_LINK_CREATE_ID_g,
    &H5P_CLS_LINK_ACCESS_ID_g,
    &H5P_CLS_ATTRIBUTE_ACCESS_ID_g,
};

#define ANY UINT64_MAX

/* The forms of a property with one value. */
#define BYTE(member, most) CODE_UP_TO(coder, list->member, 1, most)
#define FLAG(member)       BYTE(member, 1)
#define SIZE(member)       CODE(coder, list->member, VARIABLE)
#define UNSIGNED(member, most) \
    code_constant(coder, 4);   \
    CODE_UP_TO(coder, list->member, 4, most)
#define TEXT(member) code_text(coder, &list->member, false)

static void code_header_flags(struct coder *coder, struct plist *list)
{
    enum { TRACKED = 0x04, INDEXED = 0x08, TIMES = 0x20 };
    struct header_options *options = &list->ocpl.header;
    unsigned flags = (options->track_attribute_order ? TRACKED : 0U) |
                     (options->index_attribute_order ? INDEXED : 0U) |
                     (options->track_times ? TIMES : 0U);
    CODE(coder, flags, 1);
    options->track_attribute_order = flags & (TRACKED | INDEXED);
    options->index_attribute_order = flags & INDEXED;
    options->track_times = flags & TIMES;
}

static void code_link_order(struct coder *coder, struct plist *list)
{
    struct link_options *links = &list->gcpl.links;
    unsigned flags = (links->track_order ? H5P_CRT_ORDER_TRACKED : 0U) |
                     (links->index_order ? H5P_CRT_ORDER_INDEXED : 0U);
    code_constant(coder, 4);
    CODE_UP_TO(coder, flags, 4, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    links->track_order = flags != 0;
    links->index_order = flags & H5P_CRT_ORDER_INDEXED;
}

static void code_group_sizes(struct coder *coder, struct plist *list)
{
    CODE(coder, list->tuning.heap_size_hint, 4);
    CODE(coder, list->gcpl.links.max_compact, 2);
    CODE(coder, list->gcpl.links.min_dense, 2);
    CODE(coder, list->gcpl.links.estimated_count, 2);
    CODE(coder, list->gcpl.links.estimated_length, 2);
}

static void code_node_sizes(struct coder *coder, struct plist *list)
{
    UNSIGNED(fcpl.group_node_k, MAX_NODE_K);
    CODE_UP_TO(coder, list->fcpl.chunk_node_k, 4, MAX_NODE_K);
}

static void code_shared_kinds(struct coder *coder, struct plist *list)
{
    code_constant(coder, 4);
    for (int i = 0; i < SHARED_INDEXES_MAX; i++)
        CODE_UP_TO(coder, list->fcpl.sharing.indexes[i].types, 4, H5O_SHMESG_ALL_FLAG);
}

static void code_shared_sizes(struct coder *coder, struct plist *list)
{
    code_constant(coder, 4);
    for (int i = 0; i < SHARED_INDEXES_MAX; i++)
        CODE(coder, list->fcpl.sharing.indexes[i].least_size, 4);
}

static bool is_file_access(const struct plist *list)
{
    return list->class->parts & PART_FAPL;
}

/* A file access list spells its default out; a dataset's says that it has none, by a width of 0. */
static void code_cache_size(struct coder *coder, const struct plist *list, size_t *member,
                            size_t by_default)
{
    bool unset = coder->decoding ? coder->in.base[coder->in.pos] == 0 : *member == SIZE_MAX;
    if (unset && !is_file_access(list)) {
        code_constant(coder, 0);
        return;
    }
    size_t size = code_number(coder, unset ? by_default : *member, VARIABLE, ANY);
    if (coder->decoding)
        *member = is_file_access(list) && size == by_default ? SIZE_MAX : size;
}

static void code_preemption(struct coder *coder, struct plist *list)
{
    double *member = &list->tuning.cache_preemption;
    double value = is_file_access(list) && *member < 0 ? DEFAULT_PREEMPTION : *member;
    code_constant(coder, sizeof value);
    code_bytes(coder, &value, sizeof value);
    if (coder->decoding)
        *member = is_file_access(list) && value == DEFAULT_PREEMPTION ? H5D_CHUNK_CACHE_W0_DEFAULT
                                                                      : value;
}

static void code_split_ratios(struct coder *coder, struct plist *list)
{
    code_constant(coder, sizeof(double));
    code_bytes(coder, &list->tuning.split_left, sizeof(double));
    code_bytes(coder, &list->tuning.split_middle, sizeof(double));
    code_bytes(coder, &list->tuning.split_right, sizeof(double));
}

static void code_image_config(struct coder *coder, struct plist *list)
{
    code_constant(coder, 4);
    code_number(coder, H5AC__CURR_CACHE_IMAGE_CONFIG_VERSION, 4, ANY);
    CODE(coder, list->tuning.cache_image, 4);
    code_number(coder, false, 4, ANY);
    code_number(coder, (uint32_t)H5AC__CACHE_IMAGE__ENTRY_AGEOUT__NONE, 4, ANY);
}

static void code_preserve(struct coder *coder, struct plist *list)
{
    list->tuning.preserve =
        code_number(coder, list->tuning.preserve ? H5T_BKG_YES : H5T_BKG_NO, 1, H5T_BKG_YES);
}

static status encode_list(struct buffer *out, hid_t id, hid_t access);
static status decode_list(hid_t *out, struct cursor *in, bool nested);

static void code_external_access(struct coder *coder, struct plist *list)
{
    if (!code_number(coder, list->lapl.external_access != H5P_DEFAULT, 1, 1))
        return;
    CLEANUP(buffer_free) struct buffer bytes = {0};
    if (!coder->decoding)
        coder_keep(coder, encode_list(&bytes, list->lapl.external_access, coder->access));
    code_number(coder, bytes.size, VARIABLE, ANY);
    code_bytes(coder, bytes.data, bytes.size);
    hid_t access = H5I_INVALID_HID;
    if (coder->decoding && coder->failure == OK &&
        coder_keep(coder, decode_list(&access, &coder->in, true))) {
        coder_keep(coder, external_access_set(&list->lapl, access));
        coder_keep(coder, id_release(access, H5I_GENPROP_LST));
    }
}

/* Parts, name, how it is coded. */
#define PROPERTIES(X)                                                                          \
    X(PART_OCPL, "pline", code_pipeline(coder, list))                                          \
    X(PART_OCPL, "min dense attr", UNSIGNED(ocpl.header.min_dense_attributes, UINT16_MAX))     \
    X(PART_OCPL, "max compact attr", UNSIGNED(ocpl.header.max_compact_attributes, UINT16_MAX)) \
    X(PART_OCPL, "object header flags", code_header_flags(coder, list))                        \
    X(PART_GCPL, "link info", code_link_order(coder, list))                                    \
    X(PART_GCPL, "group info", code_group_sizes(coder, list))                                  \
    X(PART_FCPL, "block_size", SIZE(fcpl.user_block))                                          \
    X(PART_FCPL, "addr_byte_num", BYTE(fcpl.widths.offset, 8))                                 \
    X(PART_FCPL, "obj_byte_num", BYTE(fcpl.widths.length, 8))                                  \
    X(PART_FCPL, "btree_rank", code_node_sizes(coder, list))                                   \
    X(PART_FCPL, "symbol_leaf", UNSIGNED(fcpl.group_leaf_k, MAX_NODE_K))                       \
    X(PART_FCPL, "file_space_strategy", BYTE(fcpl.space.strategy, H5F_FSPACE_STRATEGY_NONE))   \
    X(PART_FCPL, "file_space_page_size", SIZE(fcpl.space.page_size))                           \
    X(PART_FCPL, "free_space_persist", FLAG(fcpl.space.persist))                               \
    X(PART_FCPL, "free_space_threshold", SIZE(fcpl.space.threshold))                           \
    X(PART_FCPL, "num_shmsg_indexes", UNSIGNED(fcpl.sharing.index_count, SHARED_INDEXES_MAX))  \
    X(PART_FCPL, "shmsg_message_types", code_shared_kinds(coder, list))                        \
    X(PART_FCPL, "shmsg_message_minsize", code_shared_sizes(coder, list))                      \
    X(PART_FCPL, "shmsg_list_max", UNSIGNED(fcpl.sharing.max_list, H5O_SHMESG_MAX_LIST_SIZE))  \
    X(PART_FCPL, "shmsg_btree_min", UNSIGNED(fcpl.sharing.min_tree, H5O_SHMESG_MAX_LIST_SIZE)) \
    X(PART_FAPL, "threshold", SIZE(fapl.alignment_threshold))                                  \
    X(PART_FAPL, "align", SIZE(fapl.alignment))                                                \
    X(PART_FAPL, "close_degree", BYTE(fapl.close_degree, H5F_CLOSE_STRONG))                    \
    X(PART_FAPL, "libver_low_bound", BYTE(fapl.low_bound, (uint64_t)abi.latest_bound))         \
    X(PART_FAPL, "libver_high_bound", BYTE(fapl.high_bound, (uint64_t)abi.latest_bound))       \
    X(PART_FAPL, "use_file_locking", FLAG(fapl.use_file_locking))                              \
    X(PART_FAPL, "ignore_disabled_file_locks", FLAG(fapl.ignore_disabled_locks))               \
    X(PART_FAPL, "family_offset", SIZE(fapl.member.offset))                                    \
    X(PART_FAPL, "multi_type", BYTE(fapl.member.kind, H5FD_MEM_OHDR))                          \
    X(PART_FAPL, "sieve_buf_size", SIZE(tuning.sieve_size))                                    \
    X(PART_FAPL, "meta_block_size", SIZE(tuning.meta_block))                                   \
    X(PART_FAPL, "sdata_block_size", SIZE(tuning.small_block))                                 \
    X(PART_FAPL, "gc_ref", UNSIGNED(tuning.collect_references, ANY))                           \
    X(PART_FAPL, "efc_size", UNSIGNED(tuning.linked_files, ANY))                               \
    X(PART_FAPL, "evict_on_close_flag", FLAG(tuning.evict_on_close))                           \
    X(PART_FAPL, "metadata_read_attempts", UNSIGNED(tuning.read_attempts, ANY))                \
    X(PART_FAPL, "collective_metadata_write", FLAG(tuning.collective_writes))                  \
    X(PART_FAPL, "page_buffer_size", SIZE(tuning.page_buffer_size))                            \
    X(PART_FAPL, "page_buffer_min_meta_perc", UNSIGNED(tuning.page_metadata_percent, 100))     \
    X(PART_FAPL, "page_buffer_min_raw_perc", UNSIGNED(tuning.page_raw_percent, 100))           \
    X(PART_FAPL, "use_mdc_logging", FLAG(tuning.log_enabled))                                  \
    X(PART_FAPL, "mdc_log_location", TEXT(tuning.log_location))                                \
    X(PART_FAPL, "start_mdc_log_on_access", FLAG(tuning.log_at_once))                          \
    X(PART_FAPL, "mdc_initCacheCfg", code_cache_config(coder, list))                           \
    X(PART_FAPL, "mdc_initCacheImageCfg", code_image_config(coder, list))                      \
    X(PART_FAPL, "rfic_flags", code_constant(coder, 8);                                        \
      CODE(coder, list->tuning.relaxed_checks, 8))                                             \
    X(PART_FAPL | PART_LAPL, "collective_metadata_read",                                       \
      CODE(coder, list->tuning.collective_reads, 4))                                           \
    X(PART_FAPL | PART_DAPL, "rdcc_nslots",                                                    \
      code_cache_size(coder, list, &list->tuning.cache_slots, abi.chunk_cache_slots))          \
    X(PART_FAPL | PART_DAPL, "rdcc_nbytes",                                                    \
      code_cache_size(coder, list, &list->tuning.cache_bytes, abi.chunk_cache_bytes))          \
    X(PART_FAPL | PART_DAPL, "rdcc_w0", code_preemption(coder, list))                          \
    X(PART_DCPL, "layout", code_layout(coder, list))                                           \
    X(PART_DCPL, "efl", code_external(coder, list))                                            \
    X(PART_DCPL, "fill_value", code_fill(coder, list))                                         \
    X(PART_DCPL, "alloc_time_state", code_constant(coder, 4);                                  \
      CODE(coder, coder->default_alloc_time, 4))                                               \
    X(PART_DCPL, "dset_oh_minimize", FLAG(tuning.no_attributes))                               \
    X(PART_DAPL, "vds_view", BYTE(dapl.virtual_view, H5D_VDS_LAST_AVAILABLE))                  \
    X(PART_DAPL, "vds_printf_gap", SIZE(dapl.printf_gap))                                      \
    X(PART_DAPL, "vds_prefix", TEXT(dapl.virtual_prefix))                                      \
    X(PART_DAPL, "external file prefix", TEXT(dapl.efile_prefix))                              \
    X(PART_DAPL, SINCE_VERSION_2, FLAG(tuning.spatial_tree))                                   \
    X(PART_LAPL, "max soft links", SIZE(lapl.max_links))                                       \
    X(PART_LAPL, "external link prefix", TEXT(lapl.external_prefix))                           \
    X(PART_LAPL, "external link flags", UNSIGNED(lapl.external_flags, H5F_ACC_DEFAULT))        \
    X(PART_LAPL, "external link fapl", code_external_access(coder, list))                      \
    X(PART_DXPL, "io_xfer_mode", BYTE(dxpl.mode, H5FD_MPIO_COLLECTIVE))                        \
    X(PART_DXPL, "err_detect", BYTE(dxpl.edc_check, H5Z_ENABLE_EDC))                           \
    X(PART_DXPL, "data_transform", code_text(coder, &list->dxpl.transform, true))              \
    X(PART_DXPL, "max_temp_buf", SIZE(tuning.buffer_size))                                     \
    X(PART_DXPL, "bkgr_buf_type", code_preserve(coder, list))                                  \
    X(PART_DXPL, "btree_split_ratio", code_split_ratios(coder, list))                          \
    X(PART_DXPL, "vec_size", SIZE(tuning.vector_size))                                         \
    X(PART_DXPL, "selection_io_mode", BYTE(tuning.selection_io, UINT8_MAX))                    \
    X(PART_DXPL, "modify_write_buf", FLAG(tuning.may_modify_source))                           \
    X(PART_DXPL, "mpio_collective_opt", BYTE(tuning.collective_option, UINT8_MAX))             \
    X(PART_DXPL, "mpio_chunk_opt_hard", BYTE(tuning.chunk_option, UINT8_MAX))                  \
    X(PART_DXPL, "mpio_chunk_opt_num", UNSIGNED(tuning.chunks_per_rank, ANY))                  \
    X(PART_DXPL, "mpio_chunk_opt_ratio", UNSIGNED(tuning.ranks_per_chunk, ANY))                \
    X(PART_SCPL, "character_encoding", BYTE(scpl.charset, H5T_CSET_UTF8))                      \
    X(PART_LCPL, "intermediate_group", UNSIGNED(lcpl.create_intermediate, ANY))                \
    X(PART_OCPYPL, "copy object", UNSIGNED(ocpypl.flags, H5O_COPY_ALL))                        \
    X(PART_OCPYPL, "merge committed dtype list", code_merge_paths(coder, list))

/* The name of the one property that version 1 refuses to decode. */
#define SINCE_VERSION_2 "tree"

/* Encodes the property if the list has it; or decodes it if it is the one that `name` names. */
static bool comes_next(struct coder *coder, const struct plist *list, const char **wanted,
                       unsigned parts, const char *name)
{
    if (!(list->class->parts & parts) || coder->failure != OK)
        return false;
    if (coder->decoding)
        return *wanted && strcmp(*wanted, name) == 0 && TAKE(*wanted);
    if (abi.major < 2 && strcmp(name, SINCE_VERSION_2) == 0)
        return false;
    buffer_put_string(&coder->out, name);
    return true;
}

/* Encodes every property, or decodes the one that is wanted and makes *wanted NULL. */
static void code_properties(struct coder *coder, struct plist *list, const char **wanted)
{
#define AS_STEP(parts, name, steps)                     \
    if (comes_next(coder, list, wanted, parts, name)) { \
        steps;                                          \
    }
    PROPERTIES(AS_STEP)
}

static status encode_list(struct buffer *out, hid_t id, hid_t access)
{
    struct plist *list = id_object(id, H5I_GENPROP_LST);
    if (!list)
        return E_IDENTIFIER;
    size_t class = FIRST_CLASS;
    while (class < COUNT_OF(classes) && id_object(*classes[class], H5I_GENPROP_CLS) != list->class)
        class ++;
    REQUIRE(class < COUNT_OF(classes), E_UNSUPPORTED,
            "Tutti does not support encoding a list of the class \"%s\"", list->class->name);
    struct coder coder = {.access = access,
                          .default_alloc_time = list->dcpl.alloc_time == H5D_ALLOC_TIME_DEFAULT};
    buffer_put_uint(&coder.out, VERSION, 1);
    buffer_put_uint(&coder.out, class, 1);
    code_properties(&coder, list, NULL);
    buffer_put_string(&coder.out, "");
    *out = coder.out;
    return coder.failure != OK ? coder.failure : buffer_status(out);
}

/* The rules that tie values together, or that a greatest value does not express, are the setters'.
 */
static bool passes_setters(hid_t id, const struct plist *list)
{
    const struct fcpl fcpl = list->fcpl;
    const struct header_options header = list->ocpl.header;
    const struct link_options links = list->gcpl.links;
    unsigned parts = list->class->parts;
    return (!(parts & PART_OCPL) || H5Pset_attr_phase_change(id, header.max_compact_attributes,
                                                             header.min_dense_attributes) == 0) &&
           (!(parts & PART_GCPL) ||
            H5Pset_link_phase_change(id, links.max_compact, links.min_dense) == 0) &&
           (!(parts & PART_FCPL) ||
            (fcpl.group_leaf_k > 0 && fcpl.group_node_k > 0 &&
             H5Pset_istore_k(id, fcpl.chunk_node_k) == 0 &&
             H5Pset_sizes(id, fcpl.widths.offset, fcpl.widths.length) == 0 &&
             H5Pset_userblock(id, fcpl.user_block) == 0 &&
             H5Pset_file_space_page_size(id, fcpl.space.page_size) == 0)) &&
           (!(parts & PART_FAPL) ||
            (H5Pset_libver_bounds(id, list->fapl.low_bound, list->fapl.high_bound) == 0 &&
             list->fapl.alignment > 0)) &&
           (!(parts & PART_LAPL) || H5Pset_elink_acc_flags(id, list->lapl.external_flags) == 0);
}

static status fill_list(hid_t id, struct cursor *in)
{
    struct plist *list = id_object(id, H5I_GENPROP_LST);
    struct coder coder = {.decoding = true, .in = *in, .default_alloc_time = true};
    for (const char *name; *(name = cursor_string(&coder.in));) {
        const char *wanted = name;
        code_properties(&coder, list, &wanted);
        TRY_IN(coder.failure, "encoded property \"%s\"", name);
        REQUIRE(!wanted, E_UNSUPPORTED, "a list of the class \"%s\" has no property \"%s\"",
                list->class->name, name);
    }
    if (coder.default_alloc_time)
        list->dcpl.alloc_time = H5D_ALLOC_TIME_DEFAULT;
    *in = coder.in;
    REQUIRE(passes_setters(id, list), E_CORRUPT, "the encoded list has values that are not valid");
    return OK;
}

static status decode_list(hid_t *out, struct cursor *in, bool nested)
{
    unsigned version = cursor_u8(in), class = cursor_u8(in);
    REQUIRE(version == VERSION && class >= FIRST_CLASS && class < COUNT_OF(classes) &&
                (!nested || class == FILE_ACCESS_CLASS),
            E_CORRUPT, "the bytes are not an encoded property list");
    hid_t id = plist_create(*classes[class]);
    if (id == H5I_INVALID_HID)
        return error_latest()->code;
    status filled = fill_list(id, in);
    *out = filled == OK ? id : id_abandon(id);
    return filled;
}

static herr_t encode(hid_t id, void *bytes, size_t *size, hid_t access)
{
    CLEANUP(buffer_free) struct buffer encoded = {0};
    if (!VALID(size, "nalloc is NULL") || !plist_fapl(access) ||
        encode_list(&encoded, id, access) != OK)
        return -1;
    if (bytes && encoded.data && *size >= encoded.size)
        memcpy(bytes, encoded.data, encoded.size);
    *size = encoded.size;
    return 0;
}

herr_t H5Pencode2(hid_t id, void *bytes, size_t *size, hid_t access)
{
    API_SCOPE;
    return encode(id, bytes, size, access);
}

herr_t H5Pencode1(hid_t id, void *bytes, size_t *size)
{
    API_SCOPE;
    return encode(id, bytes, size, H5P_DEFAULT);
}

/* The caller gives no size, so the buffer is trusted to be as long as its contents say. */
hid_t H5Pdecode(const void *bytes)
{
    API_SCOPE;
    hid_t id = H5I_INVALID_HID;
    struct cursor in = cursor_over(bytes, PTRDIFF_MAX);
    return VALID(bytes, "the buffer is NULL") && decode_list(&id, &in, false) == OK
               ? id
               : H5I_INVALID_HID;
}
