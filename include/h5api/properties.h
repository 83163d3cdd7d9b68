/* The library's own properties, by the class of list that holds them. */
#pragma once

#include "datasets.h"
#include "dataspaces.h"
#include "drivers.h"
#include "filters.h"
#include "links.h"
#include "objects.h"
#include "property_lists.h"

H5_API_BEGIN

/* File creation. */
herr_t H5Pset_file_space(hid_t fcpl, H5F_file_space_type_t strategy, hsize_t threshold);
herr_t H5Pget_file_space(hid_t fcpl, H5F_file_space_type_t *strategy, hsize_t *threshold);
herr_t H5Pset_file_space_page_size(hid_t fcpl, hsize_t page_size);
herr_t H5Pget_file_space_page_size(hid_t fcpl, hsize_t *page_size);
herr_t H5Pset_file_space_strategy(hid_t fcpl, H5F_fspace_strategy_t strategy, bool persist,
                                  hsize_t threshold);
herr_t H5Pget_file_space_strategy(hid_t fcpl, H5F_fspace_strategy_t *strategy, bool *persist,
                                  hsize_t *threshold);
herr_t H5Pset_istore_k(hid_t fcpl, unsigned node_k);
herr_t H5Pget_istore_k(hid_t fcpl, unsigned *node_k);
herr_t H5Pset_shared_mesg_index(hid_t fcpl, unsigned index, unsigned message_type_flags,
                                unsigned min_message_size);
herr_t H5Pget_shared_mesg_index(hid_t fcpl, unsigned index, unsigned *message_type_flags,
                                unsigned *min_message_size);
herr_t H5Pset_shared_mesg_nindexes(hid_t fcpl, unsigned index_count);
herr_t H5Pget_shared_mesg_nindexes(hid_t fcpl, unsigned *index_count);
herr_t H5Pset_shared_mesg_phase_change(hid_t fcpl, unsigned max_list, unsigned min_btree);
herr_t H5Pget_shared_mesg_phase_change(hid_t fcpl, unsigned *max_list, unsigned *min_btree);
herr_t H5Pset_sizes(hid_t fcpl, size_t sizeof_address, size_t sizeof_size);
herr_t H5Pget_sizes(hid_t fcpl, size_t *sizeof_address, size_t *sizeof_size);
herr_t H5Pset_sym_k(hid_t fcpl, unsigned node_k, unsigned leaf_k);
herr_t H5Pget_sym_k(hid_t fcpl, unsigned *node_k, unsigned *leaf_k);
herr_t H5Pset_userblock(hid_t fcpl, hsize_t size);
herr_t H5Pget_userblock(hid_t fcpl, hsize_t *size);
herr_t H5Pget_version(hid_t fcpl, unsigned *superblock, unsigned *free_list, unsigned *symbol_table,
                      unsigned *shared_header);

/* File access. */
herr_t H5Pset_alignment(hid_t fapl, hsize_t threshold, hsize_t alignment);
herr_t H5Pget_alignment(hid_t fapl, hsize_t *threshold, hsize_t *alignment);
herr_t H5Pset_all_coll_metadata_ops(hid_t list, bool is_collective);
herr_t H5Pget_all_coll_metadata_ops(hid_t list, bool *is_collective);
herr_t H5Pset_cache(hid_t fapl, int unused, size_t slots, size_t bytes, double preemption);
herr_t H5Pget_cache(hid_t fapl, int *unused, size_t *slots, size_t *bytes, double *preemption);
herr_t H5Pset_coll_metadata_write(hid_t fapl, bool is_collective);
herr_t H5Pget_coll_metadata_write(hid_t fapl, bool *is_collective);
herr_t H5Pset_core_write_tracking(hid_t fapl, bool is_enabled, size_t page_size);
herr_t H5Pget_core_write_tracking(hid_t fapl, bool *is_enabled, size_t *page_size);
herr_t H5Pset_driver(hid_t fapl, hid_t driver, const void *driver_info);
hid_t H5Pget_driver(hid_t fapl);
herr_t H5Pset_driver_by_name(hid_t fapl, const char *driver_name, const char *driver_config);
herr_t H5Pset_driver_by_value(hid_t fapl, H5FD_class_value_t driver_value,
                              const char *driver_config);
ssize_t H5Pget_driver_config_str(hid_t fapl, char *config_buffer, size_t buffer_size);
const void *H5Pget_driver_info(hid_t fapl);
herr_t H5Pset_elink_file_cache_size(hid_t fapl, unsigned size);
herr_t H5Pget_elink_file_cache_size(hid_t fapl, unsigned *size);
herr_t H5Pset_evict_on_close(hid_t fapl, bool evict_on_close);
herr_t H5Pget_evict_on_close(hid_t fapl, bool *evict_on_close);
herr_t H5Pset_family_offset(hid_t fapl, hsize_t offset);
herr_t H5Pget_family_offset(hid_t fapl, hsize_t *offset);
herr_t H5Pset_fclose_degree(hid_t fapl, H5F_close_degree_t degree);
herr_t H5Pget_fclose_degree(hid_t fapl, H5F_close_degree_t *degree);
herr_t H5Pset_file_image(hid_t fapl, void *buffer, size_t buffer_length);
herr_t H5Pget_file_image(hid_t fapl, void **buffer, size_t *buffer_length);
herr_t H5Pset_file_image_callbacks(hid_t fapl, H5FD_file_image_callbacks_t *callbacks);
herr_t H5Pget_file_image_callbacks(hid_t fapl, H5FD_file_image_callbacks_t *callbacks);
herr_t H5Pset_file_locking(hid_t fapl, bool use_file_locking, bool ignore_when_disabled);
herr_t H5Pget_file_locking(hid_t fapl, bool *use_file_locking, bool *ignore_when_disabled);
herr_t H5Pset_gc_references(hid_t fapl, unsigned collect);
herr_t H5Pget_gc_references(hid_t fapl, unsigned *collect);
herr_t H5Pset_libver_bounds(hid_t fapl, H5F_libver_t low, H5F_libver_t high);
herr_t H5Pget_libver_bounds(hid_t fapl, H5F_libver_t *low, H5F_libver_t *high);
herr_t H5Pset_mdc_config(hid_t fapl, H5AC_cache_config_t *config);
herr_t H5Pget_mdc_config(hid_t fapl, H5AC_cache_config_t *config);
herr_t H5Pset_mdc_image_config(hid_t fapl, H5AC_cache_image_config_t *config);
herr_t H5Pget_mdc_image_config(hid_t fapl, H5AC_cache_image_config_t *config);
herr_t H5Pset_mdc_log_options(hid_t fapl, bool is_enabled, const char *location,
                              bool start_on_access);
herr_t H5Pget_mdc_log_options(hid_t fapl, bool *is_enabled, char *location, size_t *location_size,
                              bool *start_on_access);
herr_t H5Pset_meta_block_size(hid_t fapl, hsize_t size);
herr_t H5Pget_meta_block_size(hid_t fapl, hsize_t *size);
herr_t H5Pset_metadata_read_attempts(hid_t fapl, unsigned attempts);
herr_t H5Pget_metadata_read_attempts(hid_t fapl, unsigned *attempts);
herr_t H5Pset_mpi_params(hid_t fapl, MPI_Comm communicator, MPI_Info info);
herr_t H5Pget_mpi_params(hid_t fapl, MPI_Comm *communicator, MPI_Info *info);
herr_t H5Pset_multi_type(hid_t fapl, H5FD_mem_t type);
herr_t H5Pget_multi_type(hid_t fapl, H5FD_mem_t *type);
herr_t H5Pset_object_flush_cb(hid_t fapl, H5F_flush_cb_t callback, void *context);
herr_t H5Pget_object_flush_cb(hid_t fapl, H5F_flush_cb_t *callback, void **context);
herr_t H5Pset_page_buffer_size(hid_t fapl, size_t buffer_size, unsigned min_meta_percent,
                               unsigned min_raw_percent);
herr_t H5Pget_page_buffer_size(hid_t fapl, size_t *buffer_size, unsigned *min_meta_percent,
                               unsigned *min_raw_percent);
herr_t H5Pset_relax_file_integrity_checks(hid_t fapl, uint64_t flags);
herr_t H5Pget_relax_file_integrity_checks(hid_t fapl, uint64_t *flags);
herr_t H5Pset_sieve_buf_size(hid_t fapl, size_t size);
herr_t H5Pget_sieve_buf_size(hid_t fapl, size_t *size);
herr_t H5Pset_small_data_block_size(hid_t fapl, hsize_t size);
herr_t H5Pget_small_data_block_size(hid_t fapl, hsize_t *size);
herr_t H5Pset_vol(hid_t fapl, hid_t new_connector, const void *new_connector_info);
herr_t H5Pget_vol_cap_flags(hid_t fapl, uint64_t *capability_flags);
herr_t H5Pget_vol_id(hid_t fapl, hid_t *connector);
herr_t H5Pget_vol_info(hid_t fapl, void **connector_info);

/* Object and group creation. */
#define H5P_CRT_ORDER_TRACKED 0x1
#define H5P_CRT_ORDER_INDEXED 0x2

herr_t H5Pset_attr_creation_order(hid_t list, unsigned creation_order_flags);
herr_t H5Pget_attr_creation_order(hid_t list, unsigned *creation_order_flags);
herr_t H5Pset_attr_phase_change(hid_t list, unsigned max_compact, unsigned min_dense);
herr_t H5Pget_attr_phase_change(hid_t list, unsigned *max_compact, unsigned *min_dense);
herr_t H5Pset_est_link_info(hid_t list, unsigned link_count, unsigned name_length);
herr_t H5Pget_est_link_info(hid_t list, unsigned *link_count, unsigned *name_length);
herr_t H5Pset_link_creation_order(hid_t list, unsigned creation_order_flags);
herr_t H5Pget_link_creation_order(hid_t list, unsigned *creation_order_flags);
herr_t H5Pset_link_phase_change(hid_t list, unsigned max_compact, unsigned min_dense);
herr_t H5Pget_link_phase_change(hid_t list, unsigned *max_compact, unsigned *min_dense);
herr_t H5Pset_local_heap_size_hint(hid_t list, size_t size_hint);
herr_t H5Pget_local_heap_size_hint(hid_t list, size_t *size_hint);
herr_t H5Pset_obj_track_times(hid_t list, bool track_times);
herr_t H5Pget_obj_track_times(hid_t list, bool *track_times);

/* Filters, on a dataset or group creation list. */
htri_t H5Pall_filters_avail(hid_t ocpl);
herr_t H5Pmodify_filter(hid_t ocpl, H5Z_filter_t filter, unsigned flags, size_t value_count,
                        const unsigned values[]);
herr_t H5Premove_filter(hid_t ocpl, H5Z_filter_t filter);
herr_t H5Pset_deflate(hid_t ocpl, unsigned level);
herr_t H5Pset_filter(hid_t ocpl, H5Z_filter_t filter, unsigned flags, size_t value_count,
                     const unsigned values[]);
H5Z_filter_t H5Pget_filter1(hid_t ocpl, unsigned filter, unsigned *flags, size_t *value_count,
                            unsigned values[], size_t name_size, char name[]);
H5Z_filter_t H5Pget_filter2(hid_t ocpl, unsigned position, unsigned *flags, size_t *value_count,
                            unsigned values[], size_t name_size, char name[],
                            unsigned *filter_config);
herr_t H5Pget_filter_by_id1(hid_t ocpl, H5Z_filter_t id, unsigned *flags, size_t *value_count,
                            unsigned values[], size_t name_size, char name[]);
herr_t H5Pget_filter_by_id2(hid_t ocpl, H5Z_filter_t filter_id, unsigned *flags,
                            size_t *value_count, unsigned values[], size_t name_size, char name[],
                            unsigned *filter_config);
herr_t H5Pset_fletcher32(hid_t ocpl);
herr_t H5Pset_nbit(hid_t ocpl);
int H5Pget_nfilters(hid_t ocpl);
herr_t H5Pset_scaleoffset(hid_t ocpl, H5Z_SO_scale_type_t scale_type, int scale_factor);
herr_t H5Pset_shuffle(hid_t ocpl);
herr_t H5Pset_szip(hid_t ocpl, unsigned options_mask, unsigned pixels_per_block);

/* Dataset creation. */
herr_t H5Pfill_value_defined(hid_t dcpl, H5D_fill_value_t *status);
herr_t H5Pset_alloc_time(hid_t dcpl, H5D_alloc_time_t alloc_time);
herr_t H5Pget_alloc_time(hid_t dcpl, H5D_alloc_time_t *alloc_time);
herr_t H5Pset_chunk(hid_t dcpl, int rank, const hsize_t dim[]);
int H5Pget_chunk(hid_t dcpl, int max_rank, hsize_t dim[]);
herr_t H5Pset_chunk_opts(hid_t dcpl, unsigned options);
herr_t H5Pget_chunk_opts(hid_t dcpl, unsigned *options);
herr_t H5Pset_dset_no_attrs_hint(hid_t dcpl, bool minimize);
herr_t H5Pget_dset_no_attrs_hint(hid_t dcpl, bool *minimize);
herr_t H5Pset_external(hid_t dcpl, const char *name, HDoff_t offset, hsize_t size);
herr_t H5Pget_external(hid_t dcpl, unsigned position, size_t name_size, char *name, HDoff_t *offset,
                       hsize_t *size);
int H5Pget_external_count(hid_t dcpl);
herr_t H5Pset_fill_time(hid_t dcpl, H5D_fill_time_t fill_time);
herr_t H5Pget_fill_time(hid_t dcpl, H5D_fill_time_t *fill_time);
herr_t H5Pset_fill_value(hid_t dcpl, hid_t type, const void *value);
herr_t H5Pget_fill_value(hid_t dcpl, hid_t type, void *value);
herr_t H5Pset_layout(hid_t dcpl, H5D_layout_t layout);
H5D_layout_t H5Pget_layout(hid_t dcpl);
herr_t H5Pset_virtual(hid_t dcpl, hid_t virtual_space, const char *source_file_name,
                      const char *source_dataset_name, hid_t source_space);
herr_t H5Pget_virtual_count(hid_t dcpl, size_t *count);
ssize_t H5Pget_virtual_dsetname(hid_t dcpl, size_t index, char *name, size_t size);
ssize_t H5Pget_virtual_filename(hid_t dcpl, size_t index, char *name, size_t size);
hid_t H5Pget_virtual_srcspace(hid_t dcpl, size_t index);
hid_t H5Pget_virtual_vspace(hid_t dcpl, size_t index);

/* Dataset access. */
herr_t H5Pset_append_flush(hid_t dapl, unsigned rank, const hsize_t boundary[],
                           H5D_append_cb_t callback, void *context);
herr_t H5Pget_append_flush(hid_t dapl, unsigned dims, hsize_t boundary[], H5D_append_cb_t *callback,
                           void **context);
herr_t H5Pset_chunk_cache(hid_t dapl, size_t slots, size_t bytes, double preemption);
herr_t H5Pget_chunk_cache(hid_t dapl, size_t *slots, size_t *bytes, double *preemption);
herr_t H5Pset_efile_prefix(hid_t dapl, const char *prefix);
ssize_t H5Pget_efile_prefix(hid_t dapl, char *prefix, size_t size);
herr_t H5Pset_virtual_prefix(hid_t dapl, const char *prefix);
ssize_t H5Pget_virtual_prefix(hid_t dapl, char *prefix, size_t size);
herr_t H5Pset_virtual_printf_gap(hid_t dapl, hsize_t gap_size);
herr_t H5Pget_virtual_printf_gap(hid_t dapl, hsize_t *gap_size);
herr_t H5Pset_virtual_spatial_tree(hid_t dcpl, bool use_tree);
herr_t H5Pget_virtual_spatial_tree(hid_t dcpl, bool *use_tree);
herr_t H5Pset_virtual_view(hid_t dapl, H5D_vds_view_t view);
herr_t H5Pget_virtual_view(hid_t dapl, H5D_vds_view_t *view);

/* Link and attribute creation, and link access. */
herr_t H5Pset_char_encoding(hid_t list, H5T_cset_t encoding);
herr_t H5Pget_char_encoding(hid_t list, H5T_cset_t *encoding);
herr_t H5Pset_create_intermediate_group(hid_t list, unsigned create);
herr_t H5Pget_create_intermediate_group(hid_t list, unsigned *create);
herr_t H5Pset_elink_acc_flags(hid_t lapl, unsigned flags);
herr_t H5Pget_elink_acc_flags(hid_t lapl, unsigned *flags);
herr_t H5Pset_elink_cb(hid_t lapl, H5L_elink_traverse_t callback, void *context);
herr_t H5Pget_elink_cb(hid_t lapl, H5L_elink_traverse_t *callback, void **context);
herr_t H5Pset_elink_fapl(hid_t lapl, hid_t fapl);
hid_t H5Pget_elink_fapl(hid_t lapl);
herr_t H5Pset_elink_prefix(hid_t list, const char *prefix);
ssize_t H5Pget_elink_prefix(hid_t list, char *prefix, size_t size);
herr_t H5Pset_nlinks(hid_t list, size_t max_links);
herr_t H5Pget_nlinks(hid_t list, size_t *max_links);

/* Object copying. */
herr_t H5Padd_merge_committed_dtype_path(hid_t copy_list, const char *path);
herr_t H5Pfree_merge_committed_dtype_paths(hid_t copy_list);
herr_t H5Pset_copy_object(hid_t copy_list, unsigned copy_options);
herr_t H5Pget_copy_object(hid_t copy_list, unsigned *copy_options);
herr_t H5Pset_mcdt_search_cb(hid_t copy_list, H5O_mcdt_search_cb_t callback, void *context);
herr_t H5Pget_mcdt_search_cb(hid_t copy_list, H5O_mcdt_search_cb_t *callback, void **context);

/* Transfers, and what they report back. */
#define H5D_SEL_IO_DISABLE_BY_API                    0x1U
#define H5D_SEL_IO_NOT_CONTIGUOUS_OR_CHUNKED_DATASET 0x2U
#define H5D_SEL_IO_CONTIGUOUS_SIEVE_BUFFER           0x4U
#define H5D_SEL_IO_NO_VECTOR_OR_SELECTION_IO_CB      0x8U
#define H5D_SEL_IO_PAGE_BUFFER                       0x10U
#define H5D_SEL_IO_DATASET_FILTER                    0x20U
#define H5D_SEL_IO_CHUNK_CACHE                       0x40U
#define H5D_SEL_IO_TCONV_BUF_TOO_SMALL               0x80U
#define H5D_SEL_IO_BKG_BUF_TOO_SMALL                 0x100U
#define H5D_SEL_IO_DEFAULT_OFF                       0x200U
#define H5D_MPIO_NO_SELECTION_IO_CAUSES                                                          \
    (H5D_SEL_IO_DISABLE_BY_API | H5D_SEL_IO_TCONV_BUF_TOO_SMALL | H5D_SEL_IO_BKG_BUF_TOO_SMALL | \
     H5D_SEL_IO_DATASET_FILTER | H5D_SEL_IO_CHUNK_CACHE)
#define H5D_SCALAR_IO    0x1U
#define H5D_VECTOR_IO    0x2U
#define H5D_SELECTION_IO 0x4U

typedef enum H5D_mpio_actual_chunk_opt_mode_t {
    H5D_MPIO_NO_CHUNK_OPTIMIZATION,
    H5D_MPIO_LINK_CHUNK,
    H5D_MPIO_MULTI_CHUNK
} H5D_mpio_actual_chunk_opt_mode_t;

typedef enum H5D_mpio_actual_io_mode_t {
    H5D_MPIO_NO_COLLECTIVE,
    H5D_MPIO_CHUNK_INDEPENDENT,
    H5D_MPIO_CHUNK_COLLECTIVE,
    H5D_MPIO_CHUNK_MIXED,
    H5D_MPIO_CONTIGUOUS_COLLECTIVE
} H5D_mpio_actual_io_mode_t;

typedef enum H5D_mpio_no_collective_cause_t {
    H5D_MPIO_COLLECTIVE = 0x0,
    H5D_MPIO_SET_INDEPENDENT = 0x1,
    H5D_MPIO_DATATYPE_CONVERSION = 0x2,
    H5D_MPIO_DATA_TRANSFORMS = 0x4,
    H5D_MPIO_MPI_OPT_TYPES_ENV_VAR_DISABLED = 0x8,
    H5D_MPIO_NOT_SIMPLE_OR_SCALAR_DATASPACES = 0x10,
    H5D_MPIO_NOT_CONTIGUOUS_OR_CHUNKED_DATASET = 0x20,
    H5D_MPIO_PARALLEL_FILTERED_WRITES_DISABLED = 0x40,
    H5D_MPIO_ERROR_WHILE_CHECKING_COLLECTIVE_POSSIBLE = 0x80,
    H5D_MPIO_NO_SELECTION_IO = 0x100,
    H5D_MPIO_NO_COLLECTIVE_MAX_CAUSE = 0x200
} H5D_mpio_no_collective_cause_t;

typedef enum H5D_selection_io_mode_t {
    H5D_SELECTION_IO_MODE_DEFAULT,
    H5D_SELECTION_IO_MODE_OFF,
    H5D_SELECTION_IO_MODE_ON
} H5D_selection_io_mode_t;

typedef void *(*H5MM_allocate_t)(size_t size, void *alloc_info);
typedef void (*H5MM_free_t)(void *memory, void *free_info);

herr_t H5Pget_actual_selection_io_mode(hid_t dxpl, uint32_t *mode);
herr_t H5Pset_btree_ratios(hid_t dxpl, double left, double middle, double right);
herr_t H5Pget_btree_ratios(hid_t dxpl, double *left, double *middle, double *right);
herr_t H5Pset_buffer(hid_t dxpl, size_t size, void *conversion, void *background);
size_t H5Pget_buffer(hid_t dxpl, void **conversion, void **background);
herr_t H5Pset_data_transform(hid_t dxpl, const char *expression);
ssize_t H5Pget_data_transform(hid_t dxpl, char *expression, size_t size);
herr_t H5Pset_dataset_io_hyperslab_selection(hid_t dxpl, unsigned rank, H5S_seloper_t operation,
                                             const hsize_t start[], const hsize_t stride[],
                                             const hsize_t count[], const hsize_t block[]);
herr_t H5Pset_edc_check(hid_t dxpl, H5Z_EDC_t check);
H5Z_EDC_t H5Pget_edc_check(hid_t dxpl);
herr_t H5Pset_filter_callback(hid_t dxpl, H5Z_filter_func_t callback, void *context);
herr_t H5Pset_hyper_vector_size(hid_t dxpl, size_t size);
herr_t H5Pget_hyper_vector_size(hid_t dxpl, size_t *size);
herr_t H5Pset_modify_write_buf(hid_t dxpl, bool modify_write_buffer);
herr_t H5Pget_modify_write_buf(hid_t dxpl, bool *modify_write_buffer);
herr_t H5Pget_mpio_actual_chunk_opt_mode(hid_t dxpl, H5D_mpio_actual_chunk_opt_mode_t *mode);
herr_t H5Pget_mpio_actual_io_mode(hid_t dxpl, H5D_mpio_actual_io_mode_t *mode);
herr_t H5Pget_mpio_no_collective_cause(hid_t dxpl, uint32_t *local_cause, uint32_t *global_cause);
herr_t H5Pget_no_selection_io_cause(hid_t dxpl, uint32_t *cause);
herr_t H5Pset_preserve(hid_t dxpl, bool enabled);
int H5Pget_preserve(hid_t dxpl);
herr_t H5Pset_selection_io(hid_t dxpl, H5D_selection_io_mode_t mode);
herr_t H5Pget_selection_io(hid_t dxpl, H5D_selection_io_mode_t *mode);
herr_t H5Pset_type_conv_cb(hid_t dxpl, H5T_conv_except_func_t callback, void *context);
herr_t H5Pget_type_conv_cb(hid_t dxpl, H5T_conv_except_func_t *callback, void **context);
herr_t H5Pset_vlen_mem_manager(hid_t dxpl, H5MM_allocate_t alloc_callback, void *alloc_info,
                               H5MM_free_t free_callback, void *free_info);
herr_t H5Pget_vlen_mem_manager(hid_t dxpl, H5MM_allocate_t *alloc_callback, void **alloc_info,
                               H5MM_free_t *free_callback, void **free_info);

H5_API_END
