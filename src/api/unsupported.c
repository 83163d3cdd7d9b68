/* The public calls that Tutti lacks, each with its error value and its feature. They exist so that
 * programs which bind every symbol at load can start, and are weak so that a real definition wins.
 */
#include "api/api.h"

static void refuse(const char *call, const char *feature)
{
    __attribute__((cleanup(api_leave))) struct api api = api_enter(call, true);
    error_record(E_UNSUPPORTED, "%s is not supported: Tutti lacks %s", call, feature);
}

/* One signature serves every call: on the 64-bit ABIs the caller removes its own arguments, and
 * each result is an integer or pointer in one register. */
#define LACK(call, error_value, feature)                                      \
    __attribute__((weak)) H5_DLL int64_t lacking_##call(void) __asm__(#call); \
    int64_t lacking_##call(void)                                              \
    {                                                                         \
        refuse(#call, feature);                                               \
        return error_value;                                                   \
    }                                                                         \
    _Static_assert(sizeof(void *) == sizeof(int64_t), "a 64-bit ABI")

#define ASYNC "asynchronous calls"
LACK(H5Aclose_async, -1, ASYNC);
LACK(H5Acreate_async, -1, ASYNC);
LACK(H5Acreate_by_name_async, -1, ASYNC);
LACK(H5Aexists_async, -1, ASYNC);
LACK(H5Aexists_by_name_async, -1, ASYNC);
LACK(H5Aopen_async, -1, ASYNC);
LACK(H5Aopen_by_idx_async, -1, ASYNC);
LACK(H5Aopen_by_name_async, -1, ASYNC);
LACK(H5Aread_async, -1, ASYNC);
LACK(H5Arename_async, -1, ASYNC);
LACK(H5Arename_by_name_async, -1, ASYNC);
LACK(H5Awrite_async, -1, ASYNC);
LACK(H5Dclose_async, -1, ASYNC);
LACK(H5Dcreate_async, -1, ASYNC);
LACK(H5Dget_space_async, -1, ASYNC);
LACK(H5Dopen_async, -1, ASYNC);
LACK(H5Dread_async, -1, ASYNC);
LACK(H5Dread_multi_async, -1, ASYNC);
LACK(H5Dset_extent_async, -1, ASYNC);
LACK(H5Dwrite_async, -1, ASYNC);
LACK(H5Dwrite_multi_async, -1, ASYNC);
LACK(H5Fclose_async, -1, ASYNC);
LACK(H5Fcreate_async, -1, ASYNC);
LACK(H5Fflush_async, -1, ASYNC);
LACK(H5Fopen_async, -1, ASYNC);
LACK(H5Freopen_async, -1, ASYNC);
LACK(H5Gclose_async, -1, ASYNC);
LACK(H5Gcreate_async, -1, ASYNC);
LACK(H5Gget_info_async, -1, ASYNC);
LACK(H5Gget_info_by_idx_async, -1, ASYNC);
LACK(H5Gget_info_by_name_async, -1, ASYNC);
LACK(H5Gopen_async, -1, ASYNC);
LACK(H5Lcreate_hard_async, -1, ASYNC);
LACK(H5Lcreate_soft_async, -1, ASYNC);
LACK(H5Ldelete_async, -1, ASYNC);
LACK(H5Ldelete_by_idx_async, -1, ASYNC);
LACK(H5Lexists_async, -1, ASYNC);
LACK(H5Literate_async, -1, ASYNC);
LACK(H5Oclose_async, -1, ASYNC);
LACK(H5Ocopy_async, -1, ASYNC);
LACK(H5Oflush_async, -1, ASYNC);
LACK(H5Oget_info_by_name_async, -1, ASYNC);
LACK(H5Oopen_async, -1, ASYNC);
LACK(H5Oopen_by_idx_async, -1, ASYNC);
LACK(H5Orefresh_async, -1, ASYNC);
LACK(H5Ropen_attr_async, -1, ASYNC);
LACK(H5Ropen_object_async, -1, ASYNC);
LACK(H5Ropen_region_async, -1, ASYNC);
LACK(H5Tclose_async, -1, ASYNC);
LACK(H5Tcommit_async, -1, ASYNC);
LACK(H5Topen_async, -1, ASYNC);

#define EVENT_SETS "event sets"
LACK(H5EScancel, -1, EVENT_SETS);
LACK(H5ESclose, -1, EVENT_SETS);
LACK(H5EScreate, -1, EVENT_SETS);
LACK(H5ESfree_err_info, -1, EVENT_SETS);
LACK(H5ESget_count, -1, EVENT_SETS);
LACK(H5ESget_err_count, -1, EVENT_SETS);
LACK(H5ESget_err_info, -1, EVENT_SETS);
LACK(H5ESget_err_status, -1, EVENT_SETS);
LACK(H5ESget_op_counter, -1, EVENT_SETS);
LACK(H5ESget_requests, -1, EVENT_SETS);
LACK(H5ESinsert_request, -1, EVENT_SETS);
LACK(H5ESregister_complete_func, -1, EVENT_SETS);
LACK(H5ESregister_insert_func, -1, EVENT_SETS);
LACK(H5ESwait, -1, EVENT_SETS);

#define CONNECTORS "VOL connectors"
LACK(H5Pget_vol_cap_flags, -1, CONNECTORS);
LACK(H5Pget_vol_id, -1, CONNECTORS);
LACK(H5Pget_vol_info, -1, CONNECTORS);
LACK(H5Pset_vol, -1, CONNECTORS);
LACK(H5VLattr_close, -1, CONNECTORS);
LACK(H5VLattr_create, 0, CONNECTORS);
LACK(H5VLattr_get, -1, CONNECTORS);
LACK(H5VLattr_open, 0, CONNECTORS);
LACK(H5VLattr_optional, -1, CONNECTORS);
LACK(H5VLattr_optional_op, -1, CONNECTORS);
LACK(H5VLattr_read, -1, CONNECTORS);
LACK(H5VLattr_specific, -1, CONNECTORS);
LACK(H5VLattr_write, -1, CONNECTORS);
LACK(H5VLblob_get, -1, CONNECTORS);
LACK(H5VLblob_optional, -1, CONNECTORS);
LACK(H5VLblob_put, -1, CONNECTORS);
LACK(H5VLblob_specific, -1, CONNECTORS);
LACK(H5VLclose, -1, CONNECTORS);
LACK(H5VLclose_lib_context, -1, CONNECTORS);
LACK(H5VLcmp_connector_cls, -1, CONNECTORS);
LACK(H5VLcmp_connector_info, -1, CONNECTORS);
LACK(H5VLconnector_info_to_str, -1, CONNECTORS);
LACK(H5VLconnector_str_to_info, -1, CONNECTORS);
LACK(H5VLcopy_connector_info, -1, CONNECTORS);
LACK(H5VLdataset_close, -1, CONNECTORS);
LACK(H5VLdataset_create, 0, CONNECTORS);
LACK(H5VLdataset_get, -1, CONNECTORS);
LACK(H5VLdataset_open, 0, CONNECTORS);
LACK(H5VLdataset_optional, -1, CONNECTORS);
LACK(H5VLdataset_optional_op, -1, CONNECTORS);
LACK(H5VLdataset_read, -1, CONNECTORS);
LACK(H5VLdataset_specific, -1, CONNECTORS);
LACK(H5VLdataset_write, -1, CONNECTORS);
LACK(H5VLdatatype_close, -1, CONNECTORS);
LACK(H5VLdatatype_commit, 0, CONNECTORS);
LACK(H5VLdatatype_get, -1, CONNECTORS);
LACK(H5VLdatatype_open, 0, CONNECTORS);
LACK(H5VLdatatype_optional, -1, CONNECTORS);
LACK(H5VLdatatype_optional_op, -1, CONNECTORS);
LACK(H5VLdatatype_specific, -1, CONNECTORS);
LACK(H5VLfile_close, -1, CONNECTORS);
LACK(H5VLfile_create, 0, CONNECTORS);
LACK(H5VLfile_get, -1, CONNECTORS);
LACK(H5VLfile_open, 0, CONNECTORS);
LACK(H5VLfile_optional, -1, CONNECTORS);
LACK(H5VLfile_optional_op, -1, CONNECTORS);
LACK(H5VLfile_specific, -1, CONNECTORS);
LACK(H5VLfind_opt_operation, -1, CONNECTORS);
LACK(H5VLfinish_lib_state, -1, CONNECTORS);
LACK(H5VLfree_connector_info, -1, CONNECTORS);
LACK(H5VLfree_lib_state, -1, CONNECTORS);
LACK(H5VLfree_wrap_ctx, -1, CONNECTORS);
LACK(H5VLget_cap_flags, -1, CONNECTORS);
LACK(H5VLget_connector_id, -1, CONNECTORS);
LACK(H5VLget_connector_id_by_name, -1, CONNECTORS);
LACK(H5VLget_connector_id_by_value, -1, CONNECTORS);
LACK(H5VLget_connector_name, -1, CONNECTORS);
LACK(H5VLget_file_type, -1, CONNECTORS);
LACK(H5VLget_object, 0, CONNECTORS);
LACK(H5VLget_value, -1, CONNECTORS);
LACK(H5VLget_wrap_ctx, -1, CONNECTORS);
LACK(H5VLgroup_close, -1, CONNECTORS);
LACK(H5VLgroup_create, 0, CONNECTORS);
LACK(H5VLgroup_get, -1, CONNECTORS);
LACK(H5VLgroup_open, 0, CONNECTORS);
LACK(H5VLgroup_optional, -1, CONNECTORS);
LACK(H5VLgroup_optional_op, -1, CONNECTORS);
LACK(H5VLgroup_specific, -1, CONNECTORS);
LACK(H5VLinitialize, -1, CONNECTORS);
LACK(H5VLintrospect_get_cap_flags, -1, CONNECTORS);
LACK(H5VLintrospect_get_conn_cls, -1, CONNECTORS);
LACK(H5VLintrospect_opt_query, -1, CONNECTORS);
LACK(H5VLis_connector_registered_by_name, -1, CONNECTORS);
LACK(H5VLis_connector_registered_by_value, -1, CONNECTORS);
LACK(H5VLlink_copy, -1, CONNECTORS);
LACK(H5VLlink_create, -1, CONNECTORS);
LACK(H5VLlink_get, -1, CONNECTORS);
LACK(H5VLlink_move, -1, CONNECTORS);
LACK(H5VLlink_optional, -1, CONNECTORS);
LACK(H5VLlink_optional_op, -1, CONNECTORS);
LACK(H5VLlink_specific, -1, CONNECTORS);
LACK(H5VLnative_addr_to_token, -1, CONNECTORS);
LACK(H5VLnative_token_to_addr, -1, CONNECTORS);
LACK(H5VLobject, 0, CONNECTORS);
LACK(H5VLobject_copy, -1, CONNECTORS);
LACK(H5VLobject_get, -1, CONNECTORS);
LACK(H5VLobject_is_native, -1, CONNECTORS);
LACK(H5VLobject_open, 0, CONNECTORS);
LACK(H5VLobject_optional, -1, CONNECTORS);
LACK(H5VLobject_optional_op, -1, CONNECTORS);
LACK(H5VLobject_specific, -1, CONNECTORS);
LACK(H5VLopen_lib_context, -1, CONNECTORS);
LACK(H5VLoptional, -1, CONNECTORS);
LACK(H5VLpeek_connector_id_by_name, -1, CONNECTORS);
LACK(H5VLpeek_connector_id_by_value, -1, CONNECTORS);
LACK(H5VLquery_optional, -1, CONNECTORS);
LACK(H5VLregister_connector, -1, CONNECTORS);
LACK(H5VLregister_connector_by_name, -1, CONNECTORS);
LACK(H5VLregister_connector_by_value, -1, CONNECTORS);
LACK(H5VLregister_opt_operation, -1, CONNECTORS);
LACK(H5VLrequest_cancel, -1, CONNECTORS);
LACK(H5VLrequest_free, -1, CONNECTORS);
LACK(H5VLrequest_notify, -1, CONNECTORS);
LACK(H5VLrequest_optional, -1, CONNECTORS);
LACK(H5VLrequest_optional_op, -1, CONNECTORS);
LACK(H5VLrequest_specific, -1, CONNECTORS);
LACK(H5VLrequest_wait, -1, CONNECTORS);
LACK(H5VLrestore_lib_state, -1, CONNECTORS);
LACK(H5VLretrieve_lib_state, -1, CONNECTORS);
LACK(H5VLstart_lib_state, -1, CONNECTORS);
LACK(H5VLterminate, -1, CONNECTORS);
LACK(H5VLtoken_cmp, -1, CONNECTORS);
LACK(H5VLtoken_from_str, -1, CONNECTORS);
LACK(H5VLtoken_to_str, -1, CONNECTORS);
LACK(H5VLunregister_connector, -1, CONNECTORS);
LACK(H5VLunregister_opt_operation, -1, CONNECTORS);
LACK(H5VLunwrap_object, 0, CONNECTORS);
LACK(H5VLwrap_object, 0, CONNECTORS);
LACK(H5VLwrap_register, -1, CONNECTORS);

#define LOCK "taking the library's lock"
LACK(H5TSmutex_acquire, -1, LOCK);
LACK(H5TSmutex_get_attempt_count, -1, LOCK);
LACK(H5TSmutex_release, -1, LOCK);

#define S3 "the ros3 driver"
LACK(H5Pget_fapl_ros3, -1, S3);
LACK(H5Pget_fapl_ros3_block_caching, -1, S3);
LACK(H5Pget_fapl_ros3_endpoint, -1, S3);
LACK(H5Pget_fapl_ros3_token, -1, S3);
LACK(H5Pset_fapl_ros3, -1, S3);
LACK(H5Pset_fapl_ros3_block_caching, -1, S3);
LACK(H5Pset_fapl_ros3_endpoint, -1, S3);
LACK(H5Pset_fapl_ros3_token, -1, S3);

#define ONION "the onion driver"
LACK(H5FDonion_get_revision_count, -1, ONION);
LACK(H5Pget_fapl_onion, -1, ONION);
LACK(H5Pset_fapl_onion, -1, ONION);

#define SPLITTER "the splitter driver"
LACK(H5Pget_fapl_splitter, -1, SPLITTER);
LACK(H5Pset_fapl_splitter, -1, SPLITTER);

#define MULTI "the multi and split drivers"
LACK(H5Pget_fapl_multi, -1, MULTI);
LACK(H5Pget_multi_type, -1, MULTI);
LACK(H5Pset_fapl_multi, -1, MULTI);
LACK(H5Pset_fapl_split, -1, MULTI);
LACK(H5Pset_multi_type, -1, MULTI);

#define FAMILY "the family driver"
LACK(H5Pget_family_offset, -1, FAMILY);
LACK(H5Pget_fapl_family, -1, FAMILY);
LACK(H5Pset_family_offset, -1, FAMILY);
LACK(H5Pset_fapl_family, -1, FAMILY);

#define DIRECT "the direct driver"
LACK(H5Pget_fapl_direct, -1, DIRECT);
LACK(H5Pset_fapl_direct, -1, DIRECT);

#define LOG "the log driver"
LACK(H5Pset_fapl_log, -1, LOG);

#define STDIO "the stdio driver"
LACK(H5Pset_fapl_stdio, -1, STDIO);

#define DRIVERS "direct use of file drivers"
LACK(H5FDalloc, -1, DRIVERS);
LACK(H5FDclose, -1, DRIVERS);
LACK(H5FDcmp, -1, DRIVERS);
LACK(H5FDctl, -1, DRIVERS);
LACK(H5FDdelete, -1, DRIVERS);
LACK(H5FDdriver_query, -1, DRIVERS);
LACK(H5FDflush, -1, DRIVERS);
LACK(H5FDfree, -1, DRIVERS);
LACK(H5FDget_eoa, -1, DRIVERS);
LACK(H5FDget_eof, -1, DRIVERS);
LACK(H5FDget_vfd_handle, -1, DRIVERS);
LACK(H5FDis_driver_registered_by_name, -1, DRIVERS);
LACK(H5FDis_driver_registered_by_value, -1, DRIVERS);
LACK(H5FDlock, -1, DRIVERS);
LACK(H5FDopen, 0, DRIVERS);
LACK(H5FDquery, -1, DRIVERS);
LACK(H5FDread, -1, DRIVERS);
LACK(H5FDread_from_selection, -1, DRIVERS);
LACK(H5FDread_selection, -1, DRIVERS);
LACK(H5FDread_vector, -1, DRIVERS);
LACK(H5FDread_vector_from_selection, -1, DRIVERS);
LACK(H5FDregister, -1, DRIVERS);
LACK(H5FDset_eoa, -1, DRIVERS);
LACK(H5FDtruncate, -1, DRIVERS);
LACK(H5FDunlock, -1, DRIVERS);
LACK(H5FDunregister, -1, DRIVERS);
LACK(H5FDwrite, -1, DRIVERS);
LACK(H5FDwrite_from_selection, -1, DRIVERS);
LACK(H5FDwrite_selection, -1, DRIVERS);
LACK(H5FDwrite_vector, -1, DRIVERS);
LACK(H5FDwrite_vector_from_selection, -1, DRIVERS);
LACK(H5Fget_vfd_handle, -1, DRIVERS);
LACK(H5Pget_driver, -1, DRIVERS);
LACK(H5Pget_driver_config_str, -1, DRIVERS);
LACK(H5Pget_driver_info, 0, DRIVERS);
LACK(H5Pset_driver, -1, DRIVERS);
LACK(H5Pset_driver_by_name, -1, DRIVERS);
LACK(H5Pset_driver_by_value, -1, DRIVERS);

#define IMAGES "file images"
LACK(H5Fget_file_image, -1, IMAGES);
LACK(H5Pget_file_image, -1, IMAGES);
LACK(H5Pget_file_image_callbacks, -1, IMAGES);
LACK(H5Pset_file_image, -1, IMAGES);
LACK(H5Pset_file_image_callbacks, -1, IMAGES);

#define MOUNTS "mounting files"
LACK(H5Fmount, -1, MOUNTS);
LACK(H5Funmount, -1, MOUNTS);

#define SWMR "single writer with many readers"
LACK(H5Drefresh, -1, SWMR);
LACK(H5Fget_metadata_read_retry_info, -1, SWMR);
LACK(H5Fstart_swmr_write, -1, SWMR);
LACK(H5Grefresh, -1, SWMR);
LACK(H5Orefresh, -1, SWMR);
LACK(H5Pget_append_flush, -1, SWMR);
LACK(H5Pset_append_flush, -1, SWMR);
LACK(H5Trefresh, -1, SWMR);

#define CACHES "control of stock's caches"
LACK(H5Fclear_elink_file_cache, -1, CACHES);
LACK(H5Fget_mdc_config, -1, CACHES);
LACK(H5Fget_mdc_hit_rate, -1, CACHES);
LACK(H5Fget_mdc_image_info, -1, CACHES);
LACK(H5Fget_mdc_logging_status, -1, CACHES);
LACK(H5Fget_mdc_size, -1, CACHES);
LACK(H5Fget_page_buffering_stats, -1, CACHES);
LACK(H5Freset_mdc_hit_rate_stats, -1, CACHES);
LACK(H5Freset_page_buffering_stats, -1, CACHES);
LACK(H5Fset_mdc_config, -1, CACHES);
LACK(H5Fstart_mdc_logging, -1, CACHES);
LACK(H5Fstop_mdc_logging, -1, CACHES);
LACK(H5Oare_mdc_flushes_disabled, -1, CACHES);
LACK(H5Odisable_mdc_flushes, -1, CACHES);
LACK(H5Oenable_mdc_flushes, -1, CACHES);
LACK(H5Pget_elink_file_cache_size, -1, CACHES);
LACK(H5Pget_mdc_config, -1, CACHES);
LACK(H5Pget_mdc_image_config, -1, CACHES);
LACK(H5Pget_mdc_log_options, -1, CACHES);
LACK(H5Pset_elink_file_cache_size, -1, CACHES);
LACK(H5Pset_mdc_config, -1, CACHES);
LACK(H5Pset_mdc_image_config, -1, CACHES);
LACK(H5Pset_mdc_log_options, -1, CACHES);

#define VIRTUAL "virtual datasets"
LACK(H5Pget_virtual_count, -1, VIRTUAL);
LACK(H5Pget_virtual_dsetname, -1, VIRTUAL);
LACK(H5Pget_virtual_filename, -1, VIRTUAL);
LACK(H5Pget_virtual_prefix, -1, VIRTUAL);
LACK(H5Pget_virtual_printf_gap, -1, VIRTUAL);
LACK(H5Pget_virtual_spatial_tree, -1, VIRTUAL);
LACK(H5Pget_virtual_srcspace, -1, VIRTUAL);
LACK(H5Pget_virtual_view, -1, VIRTUAL);
LACK(H5Pget_virtual_vspace, -1, VIRTUAL);
LACK(H5Pset_virtual, -1, VIRTUAL);
LACK(H5Pset_virtual_prefix, -1, VIRTUAL);
LACK(H5Pset_virtual_printf_gap, -1, VIRTUAL);
LACK(H5Pset_virtual_spatial_tree, -1, VIRTUAL);
LACK(H5Pset_virtual_view, -1, VIRTUAL);

#define EXTERNAL "external data files"
LACK(H5Pget_external, -1, EXTERNAL);
LACK(H5Pget_external_count, -1, EXTERNAL);
LACK(H5Pset_external, -1, EXTERNAL);

#define REFERENCES "references"
LACK(H5Rcopy, -1, REFERENCES);
LACK(H5Rcreate, -1, REFERENCES);
LACK(H5Rcreate_attr, -1, REFERENCES);
LACK(H5Rcreate_object, -1, REFERENCES);
LACK(H5Rcreate_region, -1, REFERENCES);
LACK(H5Rdereference1, -1, REFERENCES);
LACK(H5Rdereference2, -1, REFERENCES);
LACK(H5Rdestroy, -1, REFERENCES);
LACK(H5Requal, -1, REFERENCES);
LACK(H5Rget_attr_name, -1, REFERENCES);
LACK(H5Rget_file_name, -1, REFERENCES);
LACK(H5Rget_name, -1, REFERENCES);
LACK(H5Rget_obj_name, -1, REFERENCES);
LACK(H5Rget_obj_type1, -1, REFERENCES);
LACK(H5Rget_obj_type2, -1, REFERENCES);
LACK(H5Rget_obj_type3, -1, REFERENCES);
LACK(H5Rget_region, -1, REFERENCES);
LACK(H5Rget_type, -1, REFERENCES);
LACK(H5Ropen_attr, -1, REFERENCES);
LACK(H5Ropen_object, -1, REFERENCES);
LACK(H5Ropen_region, -1, REFERENCES);

#define USER_LINKS "user-defined links"
LACK(H5Lcreate_ud, -1, USER_LINKS);
LACK(H5Lis_registered, -1, USER_LINKS);
LACK(H5Lregister, -1, USER_LINKS);
LACK(H5Lunregister, -1, USER_LINKS);

#define COPYING "copying objects"
LACK(H5Ocopy, -1, COPYING);
LACK(H5Padd_merge_committed_dtype_path, -1, COPYING);
LACK(H5Pfree_merge_committed_dtype_paths, -1, COPYING);
LACK(H5Pget_copy_object, -1, COPYING);
LACK(H5Pget_mcdt_search_cb, -1, COPYING);
LACK(H5Pset_copy_object, -1, COPYING);
LACK(H5Pset_mcdt_search_cb, -1, COPYING);

#define COMMENTS "object comments"
LACK(H5Gget_comment, -1, COMMENTS);
LACK(H5Gset_comment, -1, COMMENTS);
LACK(H5Oget_comment, -1, COMMENTS);
LACK(H5Oget_comment_by_name, -1, COMMENTS);
LACK(H5Oset_comment, -1, COMMENTS);
LACK(H5Oset_comment_by_name, -1, COMMENTS);

#define DOWNGRADE "conversion to an older format"
LACK(H5Dformat_convert, -1, DOWNGRADE);
LACK(H5Fformat_convert, -1, DOWNGRADE);

#define RAW_CHUNKS "direct access to chunks"
LACK(H5Dchunk_iter, -1, RAW_CHUNKS);
LACK(H5Dget_chunk_index_type, -1, RAW_CHUNKS);
LACK(H5Dget_chunk_info, -1, RAW_CHUNKS);
LACK(H5Dget_chunk_info_by_coord, -1, RAW_CHUNKS);
LACK(H5Dget_chunk_storage_size, -1, RAW_CHUNKS);
LACK(H5Dget_num_chunks, -1, RAW_CHUNKS);
LACK(H5Dread_chunk1, -1, RAW_CHUNKS);
LACK(H5Dread_chunk2, -1, RAW_CHUNKS);
LACK(H5Dwrite_chunk, -1, RAW_CHUNKS);

#define COMMITTED "committed datatypes"
LACK(H5Tcommit1, -1, COMMITTED);
LACK(H5Tcommit2, -1, COMMITTED);
LACK(H5Tcommit_anon, -1, COMMITTED);
LACK(H5Tcommitted, -1, COMMITTED);
LACK(H5Tflush, -1, COMMITTED);
LACK(H5Tget_create_plist, -1, COMMITTED);
LACK(H5Topen1, -1, COMMITTED);
LACK(H5Topen2, -1, COMMITTED);

#define CONVERTERS "user-defined conversions"
LACK(H5Tcompiler_conv, -1, CONVERTERS);
LACK(H5Tfind, 0, CONVERTERS);
LACK(H5Tregister, -1, CONVERTERS);
LACK(H5Tunregister, -1, CONVERTERS);

#define ENCODING "encoding objects as bytes"
LACK(H5Pdecode, -1, ENCODING);
LACK(H5Pencode1, -1, ENCODING);
LACK(H5Pencode2, -1, ENCODING);
LACK(H5Sdecode, -1, ENCODING);
LACK(H5Sencode1, -1, ENCODING);
LACK(H5Sencode2, -1, ENCODING);
LACK(H5Tdecode1, -1, ENCODING);
LACK(H5Tdecode2, -1, ENCODING);
LACK(H5Tencode, -1, ENCODING);

#define ITERATORS "selection iterators"
LACK(H5Ssel_iter_close, -1, ITERATORS);
LACK(H5Ssel_iter_create, -1, ITERATORS);
LACK(H5Ssel_iter_get_seq_list, -1, ITERATORS);
LACK(H5Ssel_iter_reset, -1, ITERATORS);

#define FILE_SPACE "queries on file space"
LACK(H5Fget_eoa, -1, FILE_SPACE);
LACK(H5Fget_filesize, -1, FILE_SPACE);
LACK(H5Fget_free_sections, -1, FILE_SPACE);
LACK(H5Fget_freespace, -1, FILE_SPACE);
LACK(H5Fincrement_filesize, -1, FILE_SPACE);

#define TOKENS "object tokens and addresses"
LACK(H5Oopen_by_addr, -1, TOKENS);
LACK(H5Oopen_by_token, -1, TOKENS);
LACK(H5Otoken_cmp, -1, TOKENS);
LACK(H5Otoken_from_str, -1, TOKENS);
LACK(H5Otoken_to_str, -1, TOKENS);

#define ATTRIBUTES "this operation on attributes"
LACK(H5Aclose, -1, ATTRIBUTES);
LACK(H5Acreate1, -1, ATTRIBUTES);
LACK(H5Acreate2, -1, ATTRIBUTES);
LACK(H5Acreate_by_name, -1, ATTRIBUTES);
LACK(H5Adelete, -1, ATTRIBUTES);
LACK(H5Adelete_by_idx, -1, ATTRIBUTES);
LACK(H5Adelete_by_name, -1, ATTRIBUTES);
LACK(H5Aexists, -1, ATTRIBUTES);
LACK(H5Aexists_by_name, -1, ATTRIBUTES);
LACK(H5Aget_create_plist, -1, ATTRIBUTES);
LACK(H5Aget_info, -1, ATTRIBUTES);
LACK(H5Aget_info_by_idx, -1, ATTRIBUTES);
LACK(H5Aget_info_by_name, -1, ATTRIBUTES);
LACK(H5Aget_name, -1, ATTRIBUTES);
LACK(H5Aget_name_by_idx, -1, ATTRIBUTES);
LACK(H5Aget_num_attrs, -1, ATTRIBUTES);
LACK(H5Aget_space, -1, ATTRIBUTES);
LACK(H5Aget_storage_size, 0, ATTRIBUTES);
LACK(H5Aget_type, -1, ATTRIBUTES);
LACK(H5Aiterate1, -1, ATTRIBUTES);
LACK(H5Aiterate2, -1, ATTRIBUTES);
LACK(H5Aiterate_by_name, -1, ATTRIBUTES);
LACK(H5Aopen, -1, ATTRIBUTES);
LACK(H5Aopen_by_idx, -1, ATTRIBUTES);
LACK(H5Aopen_by_name, -1, ATTRIBUTES);
LACK(H5Aopen_idx, -1, ATTRIBUTES);
LACK(H5Aopen_name, -1, ATTRIBUTES);
LACK(H5Aread, -1, ATTRIBUTES);
LACK(H5Arename, -1, ATTRIBUTES);
LACK(H5Arename_by_name, -1, ATTRIBUTES);
LACK(H5Awrite, -1, ATTRIBUTES);

#define DATASETS "this operation on datasets"
LACK(H5Dclose, -1, DATASETS);
LACK(H5Dcreate1, -1, DATASETS);
LACK(H5Dcreate2, -1, DATASETS);
LACK(H5Dcreate_anon, -1, DATASETS);
LACK(H5Ddebug, -1, DATASETS);
LACK(H5Dextend, -1, DATASETS);
LACK(H5Dfill, -1, DATASETS);
LACK(H5Dflush, -1, DATASETS);
LACK(H5Dgather, -1, DATASETS);
LACK(H5Dget_access_plist, -1, DATASETS);
LACK(H5Dget_create_plist, -1, DATASETS);
LACK(H5Dget_offset, -1, DATASETS);
LACK(H5Dget_space, -1, DATASETS);
LACK(H5Dget_space_status, -1, DATASETS);
LACK(H5Dget_storage_size, 0, DATASETS);
LACK(H5Dget_type, -1, DATASETS);
LACK(H5Diterate, -1, DATASETS);
LACK(H5Dopen1, -1, DATASETS);
LACK(H5Dopen2, -1, DATASETS);
LACK(H5Dread, -1, DATASETS);
LACK(H5Dread_multi, -1, DATASETS);
LACK(H5Dscatter, -1, DATASETS);
LACK(H5Dset_extent, -1, DATASETS);
LACK(H5Dvlen_get_buf_size, -1, DATASETS);
LACK(H5Dvlen_reclaim, -1, DATASETS);
LACK(H5Dwrite, -1, DATASETS);
LACK(H5Dwrite_multi, -1, DATASETS);

#define FILES "this operation on files"
LACK(H5Fclose, -1, FILES);
LACK(H5Fcreate, -1, FILES);
LACK(H5Fdelete, -1, FILES);
LACK(H5Fflush, -1, FILES);
LACK(H5Fget_access_plist, -1, FILES);
LACK(H5Fget_create_plist, -1, FILES);
LACK(H5Fget_dset_no_attrs_hint, -1, FILES);
LACK(H5Fget_fileno, -1, FILES);
LACK(H5Fget_info1, -1, FILES);
LACK(H5Fget_info2, -1, FILES);
LACK(H5Fget_intent, -1, FILES);
LACK(H5Fget_mpi_atomicity, -1, FILES);
LACK(H5Fget_name, -1, FILES);
LACK(H5Fget_obj_count, -1, FILES);
LACK(H5Fget_obj_ids, -1, FILES);
LACK(H5Fis_accessible, -1, FILES);
LACK(H5Fis_hdf5, -1, FILES);
LACK(H5Fopen, -1, FILES);
LACK(H5Freopen, -1, FILES);
LACK(H5Fset_dset_no_attrs_hint, -1, FILES);
LACK(H5Fset_latest_format, -1, FILES);
LACK(H5Fset_libver_bounds, -1, FILES);
LACK(H5Fset_mpi_atomicity, -1, FILES);

#define GROUPS "this operation on groups"
LACK(H5Gclose, -1, GROUPS);
LACK(H5Gcreate1, -1, GROUPS);
LACK(H5Gcreate2, -1, GROUPS);
LACK(H5Gcreate_anon, -1, GROUPS);
LACK(H5Gflush, -1, GROUPS);
LACK(H5Gget_create_plist, -1, GROUPS);
LACK(H5Gget_info, -1, GROUPS);
LACK(H5Gget_info_by_idx, -1, GROUPS);
LACK(H5Gget_info_by_name, -1, GROUPS);
LACK(H5Gget_linkval, -1, GROUPS);
LACK(H5Gget_num_objs, -1, GROUPS);
LACK(H5Gget_objinfo, -1, GROUPS);
LACK(H5Gget_objname_by_idx, -1, GROUPS);
LACK(H5Gget_objtype_by_idx, -1, GROUPS);
LACK(H5Giterate, -1, GROUPS);
LACK(H5Glink, -1, GROUPS);
LACK(H5Glink2, -1, GROUPS);
LACK(H5Gmove, -1, GROUPS);
LACK(H5Gmove2, -1, GROUPS);
LACK(H5Gopen1, -1, GROUPS);
LACK(H5Gopen2, -1, GROUPS);
LACK(H5Gunlink, -1, GROUPS);

#define LINKS "this operation on links"
LACK(H5Lcopy, -1, LINKS);
LACK(H5Lcreate_external, -1, LINKS);
LACK(H5Lcreate_hard, -1, LINKS);
LACK(H5Lcreate_soft, -1, LINKS);
LACK(H5Ldelete, -1, LINKS);
LACK(H5Ldelete_by_idx, -1, LINKS);
LACK(H5Lexists, -1, LINKS);
LACK(H5Lget_info1, -1, LINKS);
LACK(H5Lget_info2, -1, LINKS);
LACK(H5Lget_info_by_idx1, -1, LINKS);
LACK(H5Lget_info_by_idx2, -1, LINKS);
LACK(H5Lget_name_by_idx, -1, LINKS);
LACK(H5Lget_val, -1, LINKS);
LACK(H5Lget_val_by_idx, -1, LINKS);
LACK(H5Literate1, -1, LINKS);
LACK(H5Literate2, -1, LINKS);
LACK(H5Literate_by_name1, -1, LINKS);
LACK(H5Literate_by_name2, -1, LINKS);
LACK(H5Lmove, -1, LINKS);
LACK(H5Lunpack_elink_val, -1, LINKS);
LACK(H5Lvisit1, -1, LINKS);
LACK(H5Lvisit2, -1, LINKS);
LACK(H5Lvisit_by_name1, -1, LINKS);
LACK(H5Lvisit_by_name2, -1, LINKS);

#define OBJECTS "this operation on objects"
LACK(H5Iget_file_id, -1, OBJECTS);
LACK(H5Iget_name, -1, OBJECTS);
LACK(H5Oclose, -1, OBJECTS);
LACK(H5Odecr_refcount, -1, OBJECTS);
LACK(H5Oexists_by_name, -1, OBJECTS);
LACK(H5Oflush, -1, OBJECTS);
LACK(H5Oget_info1, -1, OBJECTS);
LACK(H5Oget_info2, -1, OBJECTS);
LACK(H5Oget_info3, -1, OBJECTS);
LACK(H5Oget_info_by_idx1, -1, OBJECTS);
LACK(H5Oget_info_by_idx2, -1, OBJECTS);
LACK(H5Oget_info_by_idx3, -1, OBJECTS);
LACK(H5Oget_info_by_name1, -1, OBJECTS);
LACK(H5Oget_info_by_name2, -1, OBJECTS);
LACK(H5Oget_info_by_name3, -1, OBJECTS);
LACK(H5Oget_native_info, -1, OBJECTS);
LACK(H5Oget_native_info_by_idx, -1, OBJECTS);
LACK(H5Oget_native_info_by_name, -1, OBJECTS);
LACK(H5Oincr_refcount, -1, OBJECTS);
LACK(H5Olink, -1, OBJECTS);
LACK(H5Oopen, -1, OBJECTS);
LACK(H5Oopen_by_idx, -1, OBJECTS);
LACK(H5Ovisit1, -1, OBJECTS);
LACK(H5Ovisit2, -1, OBJECTS);
LACK(H5Ovisit3, -1, OBJECTS);
LACK(H5Ovisit_by_name1, -1, OBJECTS);
LACK(H5Ovisit_by_name2, -1, OBJECTS);
LACK(H5Ovisit_by_name3, -1, OBJECTS);

#define PLUGINS "control of plugins"
LACK(H5PLappend, -1, PLUGINS);
LACK(H5PLget, -1, PLUGINS);
LACK(H5PLget_loading_state, -1, PLUGINS);
LACK(H5PLinsert, -1, PLUGINS);
LACK(H5PLprepend, -1, PLUGINS);
LACK(H5PLremove, -1, PLUGINS);
LACK(H5PLreplace, -1, PLUGINS);
LACK(H5PLset_loading_state, -1, PLUGINS);
LACK(H5PLsize, -1, PLUGINS);

#define PROPERTIES "this property"
LACK(H5Pall_filters_avail, -1, PROPERTIES);
LACK(H5Pclose, -1, PROPERTIES);
LACK(H5Pclose_class, -1, PROPERTIES);
LACK(H5Pcopy, -1, PROPERTIES);
LACK(H5Pcopy_prop, -1, PROPERTIES);
LACK(H5Pcreate, -1, PROPERTIES);
LACK(H5Pcreate_class, -1, PROPERTIES);
LACK(H5Pequal, -1, PROPERTIES);
LACK(H5Pexist, -1, PROPERTIES);
LACK(H5Pfill_value_defined, -1, PROPERTIES);
LACK(H5Pget, -1, PROPERTIES);
LACK(H5Pget_actual_selection_io_mode, -1, PROPERTIES);
LACK(H5Pget_alignment, -1, PROPERTIES);
LACK(H5Pget_all_coll_metadata_ops, -1, PROPERTIES);
LACK(H5Pget_alloc_time, -1, PROPERTIES);
LACK(H5Pget_attr_creation_order, -1, PROPERTIES);
LACK(H5Pget_attr_phase_change, -1, PROPERTIES);
LACK(H5Pget_btree_ratios, -1, PROPERTIES);
LACK(H5Pget_buffer, 0, PROPERTIES);
LACK(H5Pget_cache, -1, PROPERTIES);
LACK(H5Pget_char_encoding, -1, PROPERTIES);
LACK(H5Pget_chunk, -1, PROPERTIES);
LACK(H5Pget_chunk_cache, -1, PROPERTIES);
LACK(H5Pget_chunk_opts, -1, PROPERTIES);
LACK(H5Pget_class, -1, PROPERTIES);
LACK(H5Pget_class_name, 0, PROPERTIES);
LACK(H5Pget_class_parent, -1, PROPERTIES);
LACK(H5Pget_coll_metadata_write, -1, PROPERTIES);
LACK(H5Pget_core_write_tracking, -1, PROPERTIES);
LACK(H5Pget_create_intermediate_group, -1, PROPERTIES);
LACK(H5Pget_data_transform, -1, PROPERTIES);
LACK(H5Pget_dset_no_attrs_hint, -1, PROPERTIES);
LACK(H5Pget_dxpl_mpio, -1, PROPERTIES);
LACK(H5Pget_edc_check, -1, PROPERTIES);
LACK(H5Pget_efile_prefix, -1, PROPERTIES);
LACK(H5Pget_elink_acc_flags, -1, PROPERTIES);
LACK(H5Pget_elink_cb, -1, PROPERTIES);
LACK(H5Pget_elink_fapl, -1, PROPERTIES);
LACK(H5Pget_elink_prefix, -1, PROPERTIES);
LACK(H5Pget_est_link_info, -1, PROPERTIES);
LACK(H5Pget_evict_on_close, -1, PROPERTIES);
LACK(H5Pget_fapl_core, -1, PROPERTIES);
LACK(H5Pget_fapl_mpio, -1, PROPERTIES);
LACK(H5Pget_fclose_degree, -1, PROPERTIES);
LACK(H5Pget_file_locking, -1, PROPERTIES);
LACK(H5Pget_file_space, -1, PROPERTIES);
LACK(H5Pget_file_space_page_size, -1, PROPERTIES);
LACK(H5Pget_file_space_strategy, -1, PROPERTIES);
LACK(H5Pget_fill_time, -1, PROPERTIES);
LACK(H5Pget_fill_value, -1, PROPERTIES);
LACK(H5Pget_filter1, -1, PROPERTIES);
LACK(H5Pget_filter2, -1, PROPERTIES);
LACK(H5Pget_filter_by_id1, -1, PROPERTIES);
LACK(H5Pget_filter_by_id2, -1, PROPERTIES);
LACK(H5Pget_gc_references, -1, PROPERTIES);
LACK(H5Pget_hyper_vector_size, -1, PROPERTIES);
LACK(H5Pget_istore_k, -1, PROPERTIES);
LACK(H5Pget_layout, -1, PROPERTIES);
LACK(H5Pget_libver_bounds, -1, PROPERTIES);
LACK(H5Pget_link_creation_order, -1, PROPERTIES);
LACK(H5Pget_link_phase_change, -1, PROPERTIES);
LACK(H5Pget_local_heap_size_hint, -1, PROPERTIES);
LACK(H5Pget_meta_block_size, -1, PROPERTIES);
LACK(H5Pget_metadata_read_attempts, -1, PROPERTIES);
LACK(H5Pget_modify_write_buf, -1, PROPERTIES);
LACK(H5Pget_mpi_params, -1, PROPERTIES);
LACK(H5Pget_mpio_actual_chunk_opt_mode, -1, PROPERTIES);
LACK(H5Pget_mpio_actual_io_mode, -1, PROPERTIES);
LACK(H5Pget_mpio_no_collective_cause, -1, PROPERTIES);
LACK(H5Pget_nfilters, -1, PROPERTIES);
LACK(H5Pget_nlinks, -1, PROPERTIES);
LACK(H5Pget_no_selection_io_cause, -1, PROPERTIES);
LACK(H5Pget_nprops, -1, PROPERTIES);
LACK(H5Pget_obj_track_times, -1, PROPERTIES);
LACK(H5Pget_object_flush_cb, -1, PROPERTIES);
LACK(H5Pget_page_buffer_size, -1, PROPERTIES);
LACK(H5Pget_preserve, -1, PROPERTIES);
LACK(H5Pget_relax_file_integrity_checks, -1, PROPERTIES);
LACK(H5Pget_selection_io, -1, PROPERTIES);
LACK(H5Pget_shared_mesg_index, -1, PROPERTIES);
LACK(H5Pget_shared_mesg_nindexes, -1, PROPERTIES);
LACK(H5Pget_shared_mesg_phase_change, -1, PROPERTIES);
LACK(H5Pget_sieve_buf_size, -1, PROPERTIES);
LACK(H5Pget_size, -1, PROPERTIES);
LACK(H5Pget_sizes, -1, PROPERTIES);
LACK(H5Pget_small_data_block_size, -1, PROPERTIES);
LACK(H5Pget_sym_k, -1, PROPERTIES);
LACK(H5Pget_type_conv_cb, -1, PROPERTIES);
LACK(H5Pget_userblock, -1, PROPERTIES);
LACK(H5Pget_version, -1, PROPERTIES);
LACK(H5Pget_vlen_mem_manager, -1, PROPERTIES);
LACK(H5Pinsert1, -1, PROPERTIES);
LACK(H5Pinsert2, -1, PROPERTIES);
LACK(H5Pisa_class, -1, PROPERTIES);
LACK(H5Piterate, -1, PROPERTIES);
LACK(H5Pmodify_filter, -1, PROPERTIES);
LACK(H5Pregister1, -1, PROPERTIES);
LACK(H5Pregister2, -1, PROPERTIES);
LACK(H5Premove, -1, PROPERTIES);
LACK(H5Premove_filter, -1, PROPERTIES);
LACK(H5Pset, -1, PROPERTIES);
LACK(H5Pset_alignment, -1, PROPERTIES);
LACK(H5Pset_all_coll_metadata_ops, -1, PROPERTIES);
LACK(H5Pset_alloc_time, -1, PROPERTIES);
LACK(H5Pset_attr_creation_order, -1, PROPERTIES);
LACK(H5Pset_attr_phase_change, -1, PROPERTIES);
LACK(H5Pset_btree_ratios, -1, PROPERTIES);
LACK(H5Pset_buffer, -1, PROPERTIES);
LACK(H5Pset_cache, -1, PROPERTIES);
LACK(H5Pset_char_encoding, -1, PROPERTIES);
LACK(H5Pset_chunk, -1, PROPERTIES);
LACK(H5Pset_chunk_cache, -1, PROPERTIES);
LACK(H5Pset_chunk_opts, -1, PROPERTIES);
LACK(H5Pset_coll_metadata_write, -1, PROPERTIES);
LACK(H5Pset_core_write_tracking, -1, PROPERTIES);
LACK(H5Pset_create_intermediate_group, -1, PROPERTIES);
LACK(H5Pset_data_transform, -1, PROPERTIES);
LACK(H5Pset_dataset_io_hyperslab_selection, -1, PROPERTIES);
LACK(H5Pset_deflate, -1, PROPERTIES);
LACK(H5Pset_dset_no_attrs_hint, -1, PROPERTIES);
LACK(H5Pset_dxpl_mpio, -1, PROPERTIES);
LACK(H5Pset_dxpl_mpio_chunk_opt, -1, PROPERTIES);
LACK(H5Pset_dxpl_mpio_chunk_opt_num, -1, PROPERTIES);
LACK(H5Pset_dxpl_mpio_chunk_opt_ratio, -1, PROPERTIES);
LACK(H5Pset_dxpl_mpio_collective_opt, -1, PROPERTIES);
LACK(H5Pset_edc_check, -1, PROPERTIES);
LACK(H5Pset_efile_prefix, -1, PROPERTIES);
LACK(H5Pset_elink_acc_flags, -1, PROPERTIES);
LACK(H5Pset_elink_cb, -1, PROPERTIES);
LACK(H5Pset_elink_fapl, -1, PROPERTIES);
LACK(H5Pset_elink_prefix, -1, PROPERTIES);
LACK(H5Pset_est_link_info, -1, PROPERTIES);
LACK(H5Pset_evict_on_close, -1, PROPERTIES);
LACK(H5Pset_fapl_core, -1, PROPERTIES);
LACK(H5Pset_fapl_mpio, -1, PROPERTIES);
LACK(H5Pset_fapl_sec2, -1, PROPERTIES);
LACK(H5Pset_fclose_degree, -1, PROPERTIES);
LACK(H5Pset_file_locking, -1, PROPERTIES);
LACK(H5Pset_file_space, -1, PROPERTIES);
LACK(H5Pset_file_space_page_size, -1, PROPERTIES);
LACK(H5Pset_file_space_strategy, -1, PROPERTIES);
LACK(H5Pset_fill_time, -1, PROPERTIES);
LACK(H5Pset_fill_value, -1, PROPERTIES);
LACK(H5Pset_filter, -1, PROPERTIES);
LACK(H5Pset_filter_callback, -1, PROPERTIES);
LACK(H5Pset_fletcher32, -1, PROPERTIES);
LACK(H5Pset_gc_references, -1, PROPERTIES);
LACK(H5Pset_hyper_vector_size, -1, PROPERTIES);
LACK(H5Pset_istore_k, -1, PROPERTIES);
LACK(H5Pset_layout, -1, PROPERTIES);
LACK(H5Pset_libver_bounds, -1, PROPERTIES);
LACK(H5Pset_link_creation_order, -1, PROPERTIES);
LACK(H5Pset_link_phase_change, -1, PROPERTIES);
LACK(H5Pset_local_heap_size_hint, -1, PROPERTIES);
LACK(H5Pset_meta_block_size, -1, PROPERTIES);
LACK(H5Pset_metadata_read_attempts, -1, PROPERTIES);
LACK(H5Pset_modify_write_buf, -1, PROPERTIES);
LACK(H5Pset_mpi_params, -1, PROPERTIES);
LACK(H5Pset_nbit, -1, PROPERTIES);
LACK(H5Pset_nlinks, -1, PROPERTIES);
LACK(H5Pset_obj_track_times, -1, PROPERTIES);
LACK(H5Pset_object_flush_cb, -1, PROPERTIES);
LACK(H5Pset_page_buffer_size, -1, PROPERTIES);
LACK(H5Pset_preserve, -1, PROPERTIES);
LACK(H5Pset_relax_file_integrity_checks, -1, PROPERTIES);
LACK(H5Pset_scaleoffset, -1, PROPERTIES);
LACK(H5Pset_selection_io, -1, PROPERTIES);
LACK(H5Pset_shared_mesg_index, -1, PROPERTIES);
LACK(H5Pset_shared_mesg_nindexes, -1, PROPERTIES);
LACK(H5Pset_shared_mesg_phase_change, -1, PROPERTIES);
LACK(H5Pset_shuffle, -1, PROPERTIES);
LACK(H5Pset_sieve_buf_size, -1, PROPERTIES);
LACK(H5Pset_sizes, -1, PROPERTIES);
LACK(H5Pset_small_data_block_size, -1, PROPERTIES);
LACK(H5Pset_sym_k, -1, PROPERTIES);
LACK(H5Pset_szip, -1, PROPERTIES);
LACK(H5Pset_type_conv_cb, -1, PROPERTIES);
LACK(H5Pset_userblock, -1, PROPERTIES);
LACK(H5Pset_vlen_mem_manager, -1, PROPERTIES);
LACK(H5Punregister, -1, PROPERTIES);

#define SPACES "this operation on dataspaces"
LACK(H5Sclose, -1, SPACES);
LACK(H5Scombine_hyperslab, -1, SPACES);
LACK(H5Scombine_select, -1, SPACES);
LACK(H5Scopy, -1, SPACES);
LACK(H5Screate, -1, SPACES);
LACK(H5Screate_simple, -1, SPACES);
LACK(H5Sextent_copy, -1, SPACES);
LACK(H5Sextent_equal, -1, SPACES);
LACK(H5Sget_regular_hyperslab, -1, SPACES);
LACK(H5Sget_select_bounds, -1, SPACES);
LACK(H5Sget_select_elem_npoints, -1, SPACES);
LACK(H5Sget_select_elem_pointlist, -1, SPACES);
LACK(H5Sget_select_hyper_blocklist, -1, SPACES);
LACK(H5Sget_select_hyper_nblocks, -1, SPACES);
LACK(H5Sget_select_npoints, -1, SPACES);
LACK(H5Sget_select_type, -1, SPACES);
LACK(H5Sget_simple_extent_dims, -1, SPACES);
LACK(H5Sget_simple_extent_ndims, -1, SPACES);
LACK(H5Sget_simple_extent_npoints, -1, SPACES);
LACK(H5Sget_simple_extent_type, -1, SPACES);
LACK(H5Sis_regular_hyperslab, -1, SPACES);
LACK(H5Sis_simple, -1, SPACES);
LACK(H5Smodify_select, -1, SPACES);
LACK(H5Soffset_simple, -1, SPACES);
LACK(H5Sselect_adjust, -1, SPACES);
LACK(H5Sselect_all, -1, SPACES);
LACK(H5Sselect_copy, -1, SPACES);
LACK(H5Sselect_elements, -1, SPACES);
LACK(H5Sselect_hyperslab, -1, SPACES);
LACK(H5Sselect_intersect_block, -1, SPACES);
LACK(H5Sselect_none, -1, SPACES);
LACK(H5Sselect_project_intersection, -1, SPACES);
LACK(H5Sselect_shape_same, -1, SPACES);
LACK(H5Sselect_valid, -1, SPACES);
LACK(H5Sset_extent_none, -1, SPACES);
LACK(H5Sset_extent_simple, -1, SPACES);

#define TYPES "this operation on datatypes"
LACK(H5Tarray_create1, -1, TYPES);
LACK(H5Tarray_create2, -1, TYPES);
LACK(H5Tclose, -1, TYPES);
LACK(H5Tcomplex_create, -1, TYPES);
LACK(H5Tconvert, -1, TYPES);
LACK(H5Tcopy, -1, TYPES);
LACK(H5Tcreate, -1, TYPES);
LACK(H5Tdetect_class, -1, TYPES);
LACK(H5Tenum_create, -1, TYPES);
LACK(H5Tenum_insert, -1, TYPES);
LACK(H5Tenum_nameof, -1, TYPES);
LACK(H5Tenum_valueof, -1, TYPES);
LACK(H5Tequal, -1, TYPES);
LACK(H5Tget_array_dims1, -1, TYPES);
LACK(H5Tget_array_dims2, -1, TYPES);
LACK(H5Tget_array_ndims, -1, TYPES);
LACK(H5Tget_class, -1, TYPES);
LACK(H5Tget_cset, -1, TYPES);
LACK(H5Tget_ebias, 0, TYPES);
LACK(H5Tget_fields, -1, TYPES);
LACK(H5Tget_inpad, -1, TYPES);
LACK(H5Tget_member_class, -1, TYPES);
LACK(H5Tget_member_index, -1, TYPES);
LACK(H5Tget_member_name, 0, TYPES);
LACK(H5Tget_member_offset, 0, TYPES);
LACK(H5Tget_member_type, -1, TYPES);
LACK(H5Tget_member_value, -1, TYPES);
LACK(H5Tget_native_type, -1, TYPES);
LACK(H5Tget_nmembers, -1, TYPES);
LACK(H5Tget_norm, -1, TYPES);
LACK(H5Tget_offset, -1, TYPES);
LACK(H5Tget_order, -1, TYPES);
LACK(H5Tget_pad, -1, TYPES);
LACK(H5Tget_precision, 0, TYPES);
LACK(H5Tget_sign, -1, TYPES);
LACK(H5Tget_size, 0, TYPES);
LACK(H5Tget_strpad, -1, TYPES);
LACK(H5Tget_super, -1, TYPES);
LACK(H5Tget_tag, 0, TYPES);
LACK(H5Tinsert, -1, TYPES);
LACK(H5Tis_variable_str, -1, TYPES);
LACK(H5Tlock, -1, TYPES);
LACK(H5Tpack, -1, TYPES);
LACK(H5Treclaim, -1, TYPES);
LACK(H5Tset_cset, -1, TYPES);
LACK(H5Tset_ebias, -1, TYPES);
LACK(H5Tset_fields, -1, TYPES);
LACK(H5Tset_inpad, -1, TYPES);
LACK(H5Tset_norm, -1, TYPES);
LACK(H5Tset_offset, -1, TYPES);
LACK(H5Tset_order, -1, TYPES);
LACK(H5Tset_pad, -1, TYPES);
LACK(H5Tset_precision, -1, TYPES);
LACK(H5Tset_sign, -1, TYPES);
LACK(H5Tset_size, -1, TYPES);
LACK(H5Tset_strpad, -1, TYPES);
LACK(H5Tset_tag, -1, TYPES);
LACK(H5Tvlen_create, -1, TYPES);

#define FILTERS "this operation on filters"
LACK(H5Zfilter_avail, -1, FILTERS);
LACK(H5Zget_filter_info, -1, FILTERS);
LACK(H5Zregister, -1, FILTERS);
LACK(H5Zunregister, -1, FILTERS);
