/* H5Pencode and H5Pdecode. Each list is encoded into a file of its own, unless that is already
 * there, and what the file decodes to must equal the list. */
#include <unistd.h>

#include "../../twin/observe.h"

enum { ROOM = 4096 };

static void show(const char *title, hid_t list)
{
    static unsigned char bytes[ROOM];
    size_t size = 0;
    MUST(H5Pencode2(list, NULL, &size, H5P_DEFAULT));
    MUST(size <= ROOM ? H5Pencode2(list, bytes, &size, H5P_DEFAULT) : -1);
    bool reading = access(title, F_OK) == 0;
    FILE *file = fopen(title, reading ? "r" : "w");
    MUST(file ? 0 : -1);
    size_t moved = reading ? fread(bytes, 1, ROOM, file) : fwrite(bytes, 1, size, file);
    MUST(fclose(file));
    hid_t decoded = MUST(H5Pdecode(bytes));
    printf("%s: %zu bytes, %zu stored, equal %d\n", title, size, moved, H5Pequal(list, decoded));
    MUST(H5Pclose(decoded));
}

static void defaults(void)
{
    const hid_t classes[] = {H5P_OBJECT_CREATE,    H5P_FILE_CREATE,      H5P_FILE_ACCESS,
                             H5P_DATASET_CREATE,   H5P_DATASET_ACCESS,   H5P_DATASET_XFER,
                             H5P_FILE_MOUNT,       H5P_GROUP_CREATE,     H5P_GROUP_ACCESS,
                             H5P_DATATYPE_CREATE,  H5P_DATATYPE_ACCESS,  H5P_STRING_CREATE,
                             H5P_ATTRIBUTE_CREATE, H5P_ATTRIBUTE_ACCESS, H5P_OBJECT_COPY,
                             H5P_LINK_CREATE,      H5P_LINK_ACCESS};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        hid_t list = MUST(H5Pcreate(classes[i]));
        char *name = H5Pget_class_name(classes[i]);
        show(name, list);
        MUST(H5free_memory(name) | H5Pclose(list));
    }
}

static void file_creation(void)
{
    hid_t list = MUST(H5Pcreate(H5P_FILE_CREATE));
    MUST(H5Pset_userblock(list, 1024) | H5Pset_sizes(list, 4, 2) | H5Pset_sym_k(list, 21, 5));
    MUST(H5Pset_istore_k(list, 6) | H5Pset_shared_mesg_nindexes(list, 2));
    MUST(H5Pset_shared_mesg_index(list, 1, H5O_SHMESG_ATTR_FLAG, 7));
    MUST(H5Pset_shared_mesg_phase_change(list, 30, 20) | H5Pset_file_space_page_size(list, 512));
    MUST(H5Pset_file_space_strategy(list, H5F_FSPACE_STRATEGY_PAGE, true, 9));
    MUST(H5Pset_link_phase_change(list, 11, 3) | H5Pset_est_link_info(list, 12, 13));
    MUST(H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED));
    MUST(H5Pset_local_heap_size_hint(list, 300) | H5Pset_attr_phase_change(list, 14, 2));
    MUST(H5Pset_attr_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    MUST(H5Pset_obj_track_times(list, false));
    show("file creation", list);
    MUST(H5Pclose(list));
}

static hid_t file_access(void)
{
    hid_t list = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_alignment(list, 2, 3) | H5Pset_cache(list, 0, 4, 5, 0.5));
    MUST(H5Pset_sieve_buf_size(list, 6) | H5Pset_meta_block_size(list, 7));
    MUST(H5Pset_small_data_block_size(list, 8) | H5Pset_gc_references(list, 9));
    MUST(H5Pset_elink_file_cache_size(list, 10) | H5Pset_metadata_read_attempts(list, 11));
    MUST(H5Pset_fclose_degree(list, H5F_CLOSE_STRONG) | H5Pset_family_offset(list, 12));
    MUST(H5Pset_multi_type(list, H5FD_MEM_GHEAP) | H5Pset_page_buffer_size(list, 13, 14, 15));
    MUST(H5Pset_libver_bounds(list, H5F_LIBVER_V110, H5F_LIBVER_V112));
    MUST(H5Pset_file_locking(list, false, true) | H5Pset_mdc_log_options(list, true, "LOG", false));
    MUST(H5Pset_coll_metadata_write(list, true) | H5Pset_all_coll_metadata_ops(list, true));
    MUST(H5Pset_relax_file_integrity_checks(list, H5F_RFIC_ALL));
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    MUST(H5Pget_mdc_config(list, &cache));
    cache.epoch_length = 1234;
    MUST(H5Pset_mdc_config(list, &cache));
    show("changed file access", list);
    return list;
}

static void dataset_creation(void)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(list, 2, (hsize_t[]){3, 300}) | H5Pset_shuffle(list));
    MUST(H5Pset_deflate(list, 4) | H5Pset_fill_value(list, H5T_STD_I16LE, &(short){-2}));
    MUST(H5Pset_fill_time(list, H5D_FILL_TIME_ALLOC) | H5Pset_dset_no_attrs_hint(list, true));
    show("chunked", list);
    MUST(H5Pclose(list));

    list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_external(list, "ONE", 5, 600) | H5Pset_external(list, "TWO", 0, H5F_UNLIMITED));
    MUST(H5Pset_fill_value(list, H5T_NATIVE_INT, NULL));
    MUST(H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY));
    show("external", list);
    MUST(H5Pclose(list));

    list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t whole = MUST(H5Screate_simple(1, (hsize_t[]){9}, NULL));
    hid_t part = MUST(H5Screate_simple(1, (hsize_t[]){4}, NULL));
    MUST(H5Sselect_hyperslab(whole, H5S_SELECT_SET, (hsize_t[]){2}, NULL, (hsize_t[]){1},
                             (hsize_t[]){4}));
    MUST(H5Pset_virtual(list, whole, "FILE", "SET", part));
    show("virtual", list);
    MUST(H5Sclose(whole) | H5Sclose(part) | H5Pclose(list));
}

static void others(hid_t access)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_ACCESS));
    MUST(H5Pset_chunk_cache(list, 2, 3, 0.25) | H5Pset_nlinks(list, 4));
    MUST(H5Pset_virtual_view(list, H5D_VDS_FIRST_MISSING) | H5Pset_virtual_printf_gap(list, 5));
    MUST(H5Pset_virtual_prefix(list, "V") | H5Pset_efile_prefix(list, "EF"));
    MUST(H5Pset_elink_prefix(list, "ELK") | H5Pset_elink_acc_flags(list, H5F_ACC_RDWR));
    MUST(H5Pset_elink_fapl(list, access));
    show("changed dataset access", list);
    MUST(H5Pclose(list));

    list = MUST(H5Pcreate(H5P_DATASET_XFER));
    MUST(H5Pset_buffer(list, 2, NULL, NULL) | H5Pset_btree_ratios(list, 0.25, 0.5, 1));
    MUST(H5Pset_hyper_vector_size(list, 3) | H5Pset_edc_check(list, H5Z_DISABLE_EDC));
    MUST(H5Pset_data_transform(list, "X+1") | H5Pset_dxpl_mpio(list, H5FD_MPIO_COLLECTIVE));
    MUST(H5Pset_dxpl_mpio_chunk_opt(list, H5FD_MPIO_CHUNK_MULTI_IO));
    MUST(H5Pset_dxpl_mpio_collective_opt(list, H5FD_MPIO_INDIVIDUAL_IO));
    MUST(H5Pset_dxpl_mpio_chunk_opt_num(list, 4) | H5Pset_dxpl_mpio_chunk_opt_ratio(list, 5));
    MUST(H5Pset_selection_io(list, H5D_SELECTION_IO_MODE_ON) | H5Pset_modify_write_buf(list, true));
    MUST(H5Pset_preserve(list, true));
    show("transfer", list);
    MUST(H5Pclose(list));

    list = MUST(H5Pcreate(H5P_OBJECT_COPY));
    MUST(H5Pset_copy_object(list, H5O_COPY_SHALLOW_HIERARCHY_FLAG));
    MUST(H5Padd_merge_committed_dtype_path(list, "A"));
    MUST(H5Padd_merge_committed_dtype_path(list, "BC"));
    show("changed object copy", list);
    MUST(H5Pclose(list));

    list = MUST(H5Pcreate(H5P_LINK_CREATE));
    MUST(H5Pset_char_encoding(list, H5T_CSET_UTF8) | H5Pset_create_intermediate_group(list, 1));
    show("link creation", list);
    MUST(H5Pclose(list));
}

int main(void)
{
    defaults();
    file_creation();
    hid_t access = file_access();
    dataset_creation();
    others(access);
    MUST(H5Pclose(access));
    return 0;
}
