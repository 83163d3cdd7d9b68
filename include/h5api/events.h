/* Event sets, and the calls that add to them. */
#pragma once

#include "attributes.h"
#include "files.h"
#include "groups.h"
#include "references.h"

H5_API_BEGIN

#define H5ES_NONE         0
#define H5ES_WAIT_FOREVER UINT64_MAX
#define H5ES_WAIT_NONE    0

typedef enum H5ES_status_t {
    H5ES_STATUS_IN_PROGRESS,
    H5ES_STATUS_SUCCEED,
    H5ES_STATUS_CANCELED,
    H5ES_STATUS_FAIL
} H5ES_status_t;

typedef struct H5ES_op_info_t {
    const char *api_name;
    char *api_args;
    const char *app_file_name, *app_func_name;
    unsigned app_line_num;
    uint64_t op_ins_count, op_ins_ts;
    uint64_t op_exec_ts, op_exec_time;
} H5ES_op_info_t;

typedef struct H5ES_err_info_t {
    char *api_name, *api_args;
    char *app_file_name, *app_func_name;
    unsigned app_line_num;
    uint64_t op_ins_count, op_ins_ts;
    uint64_t op_exec_ts, op_exec_time;
    hid_t err_stack_id;
} H5ES_err_info_t;

typedef int (*H5ES_event_insert_func_t)(const H5ES_op_info_t *op_info, void *context);
typedef int (*H5ES_event_complete_func_t)(const H5ES_op_info_t *op_info, H5ES_status_t status,
                                          hid_t stack, void *context);

herr_t H5EScancel(hid_t events, size_t *not_canceled_count, bool *error_occurred);
herr_t H5ESclose(hid_t events);
hid_t H5EScreate(void);
herr_t H5ESfree_err_info(size_t error_info_count, H5ES_err_info_t error_info[]);
herr_t H5ESinsert_request(hid_t events, hid_t connector, void *request);
herr_t H5ESregister_complete_func(hid_t events, H5ES_event_complete_func_t callback, void *context);
herr_t H5ESregister_insert_func(hid_t events, H5ES_event_insert_func_t callback, void *context);
herr_t H5ESwait(hid_t events, uint64_t timeout, size_t *in_progress_count, bool *error_occurred);
herr_t H5ESget_count(hid_t events, size_t *count);
herr_t H5ESget_err_count(hid_t events, size_t *errors_count);
herr_t H5ESget_err_info(hid_t events, size_t error_info_count, H5ES_err_info_t error_info[],
                        size_t *error_cleared);
herr_t H5ESget_err_status(hid_t events, bool *error_occurred);
herr_t H5ESget_op_counter(hid_t events, uint64_t *counter);
herr_t H5ESget_requests(hid_t events, H5_iter_order_t order, hid_t *connectors, void **requests,
                        size_t array_length, size_t *count);

/* Each call below first takes the place it was called from, which a macro of its name supplies.
 * To declare or define one, put its name in parentheses. */
#define H5_CALL_SITE            const char *caller_file, const char *caller_function, unsigned caller_line
#define H5_FROM_HERE(call, ...) (call)(__FILE__, __func__, __LINE__, __VA_ARGS__)

herr_t H5Aclose_async(H5_CALL_SITE, hid_t attribute, hid_t events);
hid_t H5Acreate_async(H5_CALL_SITE, hid_t location, const char *attribute_name, hid_t type,
                      hid_t space, hid_t acpl, hid_t aapl, hid_t events);
hid_t H5Acreate_by_name_async(H5_CALL_SITE, hid_t location, const char *object_name,
                              const char *attribute_name, hid_t type, hid_t space, hid_t acpl,
                              hid_t aapl, hid_t lapl, hid_t events);
herr_t H5Aexists_async(H5_CALL_SITE, hid_t object, const char *attribute_name, bool *exists,
                       hid_t events);
herr_t H5Aexists_by_name_async(H5_CALL_SITE, hid_t location, const char *object_name,
                               const char *attribute_name, bool *exists, hid_t lapl, hid_t events);
hid_t H5Aopen_async(H5_CALL_SITE, hid_t object, const char *attribute_name, hid_t aapl,
                    hid_t events);
hid_t H5Aopen_by_idx_async(H5_CALL_SITE, hid_t location, const char *object_name,
                           H5_index_t index_by, H5_iter_order_t order, hsize_t index, hid_t aapl,
                           hid_t lapl, hid_t events);
hid_t H5Aopen_by_name_async(H5_CALL_SITE, hid_t location, const char *object_name,
                            const char *attribute_name, hid_t aapl, hid_t lapl, hid_t events);
herr_t H5Aread_async(H5_CALL_SITE, hid_t attribute, hid_t type, void *buffer, hid_t events);
herr_t H5Arename_async(H5_CALL_SITE, hid_t location, const char *old_name, const char *new_name,
                       hid_t events);
herr_t H5Arename_by_name_async(H5_CALL_SITE, hid_t location, const char *object_name,
                               const char *old_attribute_name, const char *new_attribute_name,
                               hid_t lapl, hid_t events);
herr_t H5Awrite_async(H5_CALL_SITE, hid_t attribute, hid_t type, const void *buffer, hid_t events);
herr_t H5Dclose_async(H5_CALL_SITE, hid_t dataset, hid_t events);
hid_t H5Dcreate_async(H5_CALL_SITE, hid_t location, const char *name, hid_t type, hid_t space,
                      hid_t lcpl, hid_t dcpl, hid_t dapl, hid_t events);
hid_t H5Dget_space_async(H5_CALL_SITE, hid_t dataset, hid_t events);
hid_t H5Dopen_async(H5_CALL_SITE, hid_t location, const char *name, hid_t dapl, hid_t events);
herr_t H5Dread_async(H5_CALL_SITE, hid_t dataset, hid_t memory_type, hid_t memory_space,
                     hid_t file_space, hid_t dxpl, void *buffer, hid_t events);
herr_t H5Dread_multi_async(H5_CALL_SITE, size_t count, hid_t dataset[], hid_t memory_type[],
                           hid_t memory_space[], hid_t file_space[], hid_t dxpl, void *buffer[],
                           hid_t events);
herr_t H5Dset_extent_async(H5_CALL_SITE, hid_t dataset, const hsize_t size[], hid_t events);
herr_t H5Dwrite_async(H5_CALL_SITE, hid_t dataset, hid_t memory_type, hid_t memory_space,
                      hid_t file_space, hid_t dxpl, const void *buffer, hid_t events);
herr_t H5Dwrite_multi_async(H5_CALL_SITE, size_t count, hid_t dataset[], hid_t memory_type[],
                            hid_t memory_space[], hid_t file_space[], hid_t dxpl,
                            const void *buffer[], hid_t events);
herr_t H5Fclose_async(H5_CALL_SITE, hid_t file, hid_t events);
hid_t H5Fcreate_async(H5_CALL_SITE, const char *filename, unsigned flags, hid_t fcpl, hid_t fapl,
                      hid_t events);
herr_t H5Fflush_async(H5_CALL_SITE, hid_t object, H5F_scope_t scope, hid_t events);
hid_t H5Fopen_async(H5_CALL_SITE, const char *filename, unsigned flags, hid_t fapl, hid_t events);
hid_t H5Freopen_async(H5_CALL_SITE, hid_t file, hid_t events);
herr_t H5Gclose_async(H5_CALL_SITE, hid_t group, hid_t events);
hid_t H5Gcreate_async(H5_CALL_SITE, hid_t location, const char *name, hid_t lcpl, hid_t gcpl,
                      hid_t gapl, hid_t events);
herr_t H5Gget_info_async(H5_CALL_SITE, hid_t location, H5G_info_t *info, hid_t events);
herr_t H5Gget_info_by_idx_async(H5_CALL_SITE, hid_t location, const char *group_name,
                                H5_index_t index_by, H5_iter_order_t order, hsize_t index,
                                H5G_info_t *info, hid_t lapl, hid_t events);
herr_t H5Gget_info_by_name_async(H5_CALL_SITE, hid_t location, const char *name, H5G_info_t *info,
                                 hid_t lapl, hid_t events);
hid_t H5Gopen_async(H5_CALL_SITE, hid_t location, const char *name, hid_t gapl, hid_t events);
herr_t H5Lcreate_hard_async(H5_CALL_SITE, hid_t current_location, const char *current_name,
                            hid_t new_location, const char *new_name, hid_t lcpl, hid_t lapl,
                            hid_t events);
herr_t H5Lcreate_soft_async(H5_CALL_SITE, const char *link_target, hid_t link_location,
                            const char *link_name, hid_t lcpl, hid_t lapl, hid_t events);
herr_t H5Ldelete_async(H5_CALL_SITE, hid_t location, const char *name, hid_t lapl, hid_t events);
herr_t H5Ldelete_by_idx_async(H5_CALL_SITE, hid_t location, const char *group_name,
                              H5_index_t index_by, H5_iter_order_t order, hsize_t index, hid_t lapl,
                              hid_t events);
herr_t H5Lexists_async(H5_CALL_SITE, hid_t location, const char *name, bool *exists, hid_t lapl,
                       hid_t events);
herr_t H5Literate_async(H5_CALL_SITE, hid_t group, H5_index_t index_by, H5_iter_order_t order,
                        hsize_t *position, H5L_iterate2_t visit, void *context, hid_t events);
herr_t H5Oclose_async(H5_CALL_SITE, hid_t object, hid_t events);
herr_t H5Ocopy_async(H5_CALL_SITE, hid_t source_location, const char *source_name,
                     hid_t target_location, const char *target_name, hid_t copy_list, hid_t lcpl,
                     hid_t events);
herr_t H5Oflush_async(H5_CALL_SITE, hid_t object, hid_t events);
herr_t H5Oget_info_by_name_async(H5_CALL_SITE, hid_t location, const char *name, H5O_info2_t *info,
                                 unsigned fields, hid_t lapl, hid_t events);
hid_t H5Oopen_async(H5_CALL_SITE, hid_t location, const char *name, hid_t lapl, hid_t events);
hid_t H5Oopen_by_idx_async(H5_CALL_SITE, hid_t location, const char *group_name,
                           H5_index_t index_by, H5_iter_order_t order, hsize_t index, hid_t lapl,
                           hid_t events);
herr_t H5Orefresh_async(H5_CALL_SITE, hid_t object, hid_t events);
hid_t H5Ropen_attr_async(H5_CALL_SITE, H5R_ref_t *reference, hid_t rapl, hid_t aapl, hid_t events);
hid_t H5Ropen_object_async(H5_CALL_SITE, H5R_ref_t *reference, hid_t rapl, hid_t oapl,
                           hid_t events);
hid_t H5Ropen_region_async(H5_CALL_SITE, H5R_ref_t *reference, hid_t rapl, hid_t oapl,
                           hid_t events);
herr_t H5Tclose_async(H5_CALL_SITE, hid_t type, hid_t events);
herr_t H5Tcommit_async(H5_CALL_SITE, hid_t location, const char *name, hid_t type, hid_t lcpl,
                       hid_t tcpl, hid_t tapl, hid_t events);
hid_t H5Topen_async(H5_CALL_SITE, hid_t location, const char *name, hid_t tapl, hid_t events);

#define H5Aclose_async(...)            H5_FROM_HERE(H5Aclose_async, __VA_ARGS__)
#define H5Acreate_async(...)           H5_FROM_HERE(H5Acreate_async, __VA_ARGS__)
#define H5Acreate_by_name_async(...)   H5_FROM_HERE(H5Acreate_by_name_async, __VA_ARGS__)
#define H5Aexists_async(...)           H5_FROM_HERE(H5Aexists_async, __VA_ARGS__)
#define H5Aexists_by_name_async(...)   H5_FROM_HERE(H5Aexists_by_name_async, __VA_ARGS__)
#define H5Aopen_async(...)             H5_FROM_HERE(H5Aopen_async, __VA_ARGS__)
#define H5Aopen_by_idx_async(...)      H5_FROM_HERE(H5Aopen_by_idx_async, __VA_ARGS__)
#define H5Aopen_by_name_async(...)     H5_FROM_HERE(H5Aopen_by_name_async, __VA_ARGS__)
#define H5Aread_async(...)             H5_FROM_HERE(H5Aread_async, __VA_ARGS__)
#define H5Arename_async(...)           H5_FROM_HERE(H5Arename_async, __VA_ARGS__)
#define H5Arename_by_name_async(...)   H5_FROM_HERE(H5Arename_by_name_async, __VA_ARGS__)
#define H5Awrite_async(...)            H5_FROM_HERE(H5Awrite_async, __VA_ARGS__)
#define H5Dclose_async(...)            H5_FROM_HERE(H5Dclose_async, __VA_ARGS__)
#define H5Dcreate_async(...)           H5_FROM_HERE(H5Dcreate_async, __VA_ARGS__)
#define H5Dget_space_async(...)        H5_FROM_HERE(H5Dget_space_async, __VA_ARGS__)
#define H5Dopen_async(...)             H5_FROM_HERE(H5Dopen_async, __VA_ARGS__)
#define H5Dread_async(...)             H5_FROM_HERE(H5Dread_async, __VA_ARGS__)
#define H5Dread_multi_async(...)       H5_FROM_HERE(H5Dread_multi_async, __VA_ARGS__)
#define H5Dset_extent_async(...)       H5_FROM_HERE(H5Dset_extent_async, __VA_ARGS__)
#define H5Dwrite_async(...)            H5_FROM_HERE(H5Dwrite_async, __VA_ARGS__)
#define H5Dwrite_multi_async(...)      H5_FROM_HERE(H5Dwrite_multi_async, __VA_ARGS__)
#define H5Fclose_async(...)            H5_FROM_HERE(H5Fclose_async, __VA_ARGS__)
#define H5Fcreate_async(...)           H5_FROM_HERE(H5Fcreate_async, __VA_ARGS__)
#define H5Fflush_async(...)            H5_FROM_HERE(H5Fflush_async, __VA_ARGS__)
#define H5Fopen_async(...)             H5_FROM_HERE(H5Fopen_async, __VA_ARGS__)
#define H5Freopen_async(...)           H5_FROM_HERE(H5Freopen_async, __VA_ARGS__)
#define H5Gclose_async(...)            H5_FROM_HERE(H5Gclose_async, __VA_ARGS__)
#define H5Gcreate_async(...)           H5_FROM_HERE(H5Gcreate_async, __VA_ARGS__)
#define H5Gget_info_async(...)         H5_FROM_HERE(H5Gget_info_async, __VA_ARGS__)
#define H5Gget_info_by_idx_async(...)  H5_FROM_HERE(H5Gget_info_by_idx_async, __VA_ARGS__)
#define H5Gget_info_by_name_async(...) H5_FROM_HERE(H5Gget_info_by_name_async, __VA_ARGS__)
#define H5Gopen_async(...)             H5_FROM_HERE(H5Gopen_async, __VA_ARGS__)
#define H5Lcreate_hard_async(...)      H5_FROM_HERE(H5Lcreate_hard_async, __VA_ARGS__)
#define H5Lcreate_soft_async(...)      H5_FROM_HERE(H5Lcreate_soft_async, __VA_ARGS__)
#define H5Ldelete_async(...)           H5_FROM_HERE(H5Ldelete_async, __VA_ARGS__)
#define H5Ldelete_by_idx_async(...)    H5_FROM_HERE(H5Ldelete_by_idx_async, __VA_ARGS__)
#define H5Lexists_async(...)           H5_FROM_HERE(H5Lexists_async, __VA_ARGS__)
#define H5Literate_async(...)          H5_FROM_HERE(H5Literate_async, __VA_ARGS__)
#define H5Oclose_async(...)            H5_FROM_HERE(H5Oclose_async, __VA_ARGS__)
#define H5Ocopy_async(...)             H5_FROM_HERE(H5Ocopy_async, __VA_ARGS__)
#define H5Oflush_async(...)            H5_FROM_HERE(H5Oflush_async, __VA_ARGS__)
#define H5Oget_info_by_name_async(...) H5_FROM_HERE(H5Oget_info_by_name_async, __VA_ARGS__)
#define H5Oopen_async(...)             H5_FROM_HERE(H5Oopen_async, __VA_ARGS__)
#define H5Oopen_by_idx_async(...)      H5_FROM_HERE(H5Oopen_by_idx_async, __VA_ARGS__)
#define H5Orefresh_async(...)          H5_FROM_HERE(H5Orefresh_async, __VA_ARGS__)
#define H5Ropen_attr_async(...)        H5_FROM_HERE(H5Ropen_attr_async, __VA_ARGS__)
#define H5Ropen_object_async(...)      H5_FROM_HERE(H5Ropen_object_async, __VA_ARGS__)
#define H5Ropen_region_async(...)      H5_FROM_HERE(H5Ropen_region_async, __VA_ARGS__)
#define H5Tclose_async(...)            H5_FROM_HERE(H5Tclose_async, __VA_ARGS__)
#define H5Tcommit_async(...)           H5_FROM_HERE(H5Tcommit_async, __VA_ARGS__)
#define H5Topen_async(...)             H5_FROM_HERE(H5Topen_async, __VA_ARGS__)

H5_API_END
