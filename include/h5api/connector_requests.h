/* The requests that a VOL connector receives. */
#pragma once

#include "attributes.h"
#include "datasets.h"
#include "files.h"
#include "groups.h"
#include "identifiers.h"

H5_API_BEGIN

#define H5VL_CONTAINER_INFO_VERSION   0x1
#define H5VL_MAX_BLOB_ID_SIZE         16
#define H5VL_RESERVED_NATIVE_OPTIONAL 1024

/* Where a request applies. */
typedef enum H5VL_loc_type_t {
    H5VL_OBJECT_BY_SELF,
    H5VL_OBJECT_BY_NAME,
    H5VL_OBJECT_BY_IDX,
    H5VL_OBJECT_BY_TOKEN
} H5VL_loc_type_t;

typedef struct H5VL_loc_by_name {
    const char *name;
    hid_t lapl_id;
} H5VL_loc_by_name_t;

typedef struct H5VL_loc_by_idx {
    const char *name;
    H5_index_t idx_type;
    H5_iter_order_t order;
    hsize_t n;
    hid_t lapl_id;
} H5VL_loc_by_idx_t;

typedef struct H5VL_loc_by_token {
    H5O_token_t *token;
} H5VL_loc_by_token_t;

typedef struct H5VL_loc_params_t {
    H5I_type_t obj_type;
    H5VL_loc_type_t type;
    union {
        H5VL_loc_by_token_t loc_by_token;
        H5VL_loc_by_name_t loc_by_name;
        H5VL_loc_by_idx_t loc_by_idx;
    } loc_data;
} H5VL_loc_params_t;

typedef struct H5VL_optional_args_t {
    int op_type;
    void *args;
} H5VL_optional_args_t;

/* Attributes. */
typedef enum H5VL_attr_get_t {
    H5VL_ATTR_GET_ACPL,
    H5VL_ATTR_GET_INFO,
    H5VL_ATTR_GET_NAME,
    H5VL_ATTR_GET_SPACE,
    H5VL_ATTR_GET_STORAGE_SIZE,
    H5VL_ATTR_GET_TYPE
} H5VL_attr_get_t;

typedef struct H5VL_attr_get_name_args_t {
    H5VL_loc_params_t loc_params;
    size_t buf_size;
    char *buf;
    size_t *attr_name_len;
} H5VL_attr_get_name_args_t;

typedef struct H5VL_attr_get_info_args_t {
    H5VL_loc_params_t loc_params;
    const char *attr_name;
    H5A_info_t *ainfo;
} H5VL_attr_get_info_args_t;

typedef struct H5VL_attr_get_args_t {
    H5VL_attr_get_t op_type;
    union {
        struct {
            hid_t acpl_id;
        } get_acpl;
        H5VL_attr_get_info_args_t get_info;
        H5VL_attr_get_name_args_t get_name;
        struct {
            hid_t space_id;
        } get_space;
        struct {
            hsize_t *data_size;
        } get_storage_size;
        struct {
            hid_t type_id;
        } get_type;
    } args;
} H5VL_attr_get_args_t;

typedef enum H5VL_attr_specific_t {
    H5VL_ATTR_DELETE,
    H5VL_ATTR_DELETE_BY_IDX,
    H5VL_ATTR_EXISTS,
    H5VL_ATTR_ITER,
    H5VL_ATTR_RENAME
} H5VL_attr_specific_t;

typedef struct H5VL_attr_iterate_args_t {
    H5_index_t idx_type;
    H5_iter_order_t order;
    hsize_t *idx;
    H5A_operator2_t op;
    void *op_data;
} H5VL_attr_iterate_args_t;

typedef struct H5VL_attr_delete_by_idx_args_t {
    H5_index_t idx_type;
    H5_iter_order_t order;
    hsize_t n;
} H5VL_attr_delete_by_idx_args_t;

typedef struct H5VL_attr_specific_args_t {
    H5VL_attr_specific_t op_type;
    union {
        struct {
            const char *name;
        } del;
        H5VL_attr_delete_by_idx_args_t delete_by_idx;
        struct {
            const char *name;
            bool *exists;
        } exists;
        H5VL_attr_iterate_args_t iterate;
        struct {
            const char *old_name, *new_name;
        } rename;
    } args;
} H5VL_attr_specific_args_t;

typedef int H5VL_attr_optional_t;

/* Datasets and datatypes. */
typedef enum H5VL_dataset_get_t {
    H5VL_DATASET_GET_DAPL,
    H5VL_DATASET_GET_DCPL,
    H5VL_DATASET_GET_SPACE,
    H5VL_DATASET_GET_SPACE_STATUS,
    H5VL_DATASET_GET_STORAGE_SIZE,
    H5VL_DATASET_GET_TYPE
} H5VL_dataset_get_t;

typedef struct H5VL_dataset_get_args_t {
    H5VL_dataset_get_t op_type;
    union {
        struct {
            hid_t dapl_id;
        } get_dapl;
        struct {
            hid_t dcpl_id;
        } get_dcpl;
        struct {
            hid_t space_id;
        } get_space;
        struct {
            H5D_space_status_t *status;
        } get_space_status;
        struct {
            hsize_t *storage_size;
        } get_storage_size;
        struct {
            hid_t type_id;
        } get_type;
    } args;
} H5VL_dataset_get_args_t;

typedef enum H5VL_dataset_specific_t {
    H5VL_DATASET_SET_EXTENT,
    H5VL_DATASET_FLUSH,
    H5VL_DATASET_REFRESH
} H5VL_dataset_specific_t;

typedef struct H5VL_dataset_specific_args_t {
    H5VL_dataset_specific_t op_type;
    union {
        struct {
            const hsize_t *size;
        } set_extent;
        struct {
            hid_t dset_id;
        } flush;
        struct {
            hid_t dset_id;
        } refresh;
    } args;
} H5VL_dataset_specific_args_t;

typedef int H5VL_dataset_optional_t;

typedef enum H5VL_datatype_get_t {
    H5VL_DATATYPE_GET_BINARY_SIZE,
    H5VL_DATATYPE_GET_BINARY,
    H5VL_DATATYPE_GET_TCPL
} H5VL_datatype_get_t;

typedef struct H5VL_datatype_get_args_t {
    H5VL_datatype_get_t op_type;
    union {
        struct {
            size_t *size;
        } get_binary_size;
        struct {
            void *buf;
            size_t buf_size;
        } get_binary;
        struct {
            hid_t tcpl_id;
        } get_tcpl;
    } args;
} H5VL_datatype_get_args_t;

typedef enum H5VL_datatype_specific_t {
    H5VL_DATATYPE_FLUSH,
    H5VL_DATATYPE_REFRESH
} H5VL_datatype_specific_t;

typedef struct H5VL_datatype_specific_args_t {
    H5VL_datatype_specific_t op_type;
    union {
        struct {
            hid_t type_id;
        } flush;
        struct {
            hid_t type_id;
        } refresh;
    } args;
} H5VL_datatype_specific_args_t;

typedef int H5VL_datatype_optional_t;

/* Files and groups. */
typedef struct H5VL_file_cont_info_t {
    unsigned version;
    uint64_t feature_flags;
    size_t token_size, blob_id_size;
} H5VL_file_cont_info_t;

typedef enum H5VL_file_get_t {
    H5VL_FILE_GET_CONT_INFO,
    H5VL_FILE_GET_FAPL,
    H5VL_FILE_GET_FCPL,
    H5VL_FILE_GET_FILENO,
    H5VL_FILE_GET_INTENT,
    H5VL_FILE_GET_NAME,
    H5VL_FILE_GET_OBJ_COUNT,
    H5VL_FILE_GET_OBJ_IDS
} H5VL_file_get_t;

typedef struct H5VL_file_get_name_args_t {
    H5I_type_t type;
    size_t buf_size;
    char *buf;
    size_t *file_name_len;
} H5VL_file_get_name_args_t;

typedef struct H5VL_file_get_obj_ids_args_t {
    unsigned types;
    size_t max_objs;
    hid_t *oid_list;
    size_t *count;
} H5VL_file_get_obj_ids_args_t;

typedef struct H5VL_file_get_args_t {
    H5VL_file_get_t op_type;
    union {
        struct {
            H5VL_file_cont_info_t *info;
        } get_cont_info;
        struct {
            hid_t fapl_id;
        } get_fapl;
        struct {
            hid_t fcpl_id;
        } get_fcpl;
        struct {
            unsigned long *fileno;
        } get_fileno;
        struct {
            unsigned *flags;
        } get_intent;
        H5VL_file_get_name_args_t get_name;
        struct {
            unsigned types;
            size_t *count;
        } get_obj_count;
        H5VL_file_get_obj_ids_args_t get_obj_ids;
    } args;
} H5VL_file_get_args_t;

typedef enum H5VL_file_specific_t {
    H5VL_FILE_FLUSH,
    H5VL_FILE_REOPEN,
    H5VL_FILE_IS_ACCESSIBLE,
    H5VL_FILE_DELETE,
    H5VL_FILE_IS_EQUAL
} H5VL_file_specific_t;

typedef struct H5VL_file_specific_args_t {
    H5VL_file_specific_t op_type;
    union {
        struct {
            H5I_type_t obj_type;
            H5F_scope_t scope;
        } flush;
        struct {
            void **file;
        } reopen;
        struct {
            const char *filename;
            hid_t fapl_id;
            bool *accessible;
        } is_accessible;
        struct {
            const char *filename;
            hid_t fapl_id;
        } del;
        struct {
            void *obj2;
            bool *same_file;
        } is_equal;
    } args;
} H5VL_file_specific_args_t;

typedef int H5VL_file_optional_t;

typedef enum H5VL_group_get_t { H5VL_GROUP_GET_GCPL, H5VL_GROUP_GET_INFO } H5VL_group_get_t;

typedef struct H5VL_group_get_info_args_t {
    H5VL_loc_params_t loc_params;
    H5G_info_t *ginfo;
} H5VL_group_get_info_args_t;

typedef struct H5VL_group_get_args_t {
    H5VL_group_get_t op_type;
    union {
        struct {
            hid_t gcpl_id;
        } get_gcpl;
        H5VL_group_get_info_args_t get_info;
    } args;
} H5VL_group_get_args_t;

typedef enum H5VL_group_specific_t {
    H5VL_GROUP_MOUNT,
    H5VL_GROUP_UNMOUNT,
    H5VL_GROUP_FLUSH,
    H5VL_GROUP_REFRESH
} H5VL_group_specific_t;

typedef struct H5VL_group_spec_mount_args_t {
    const char *name;
    void *child_file;
    hid_t fmpl_id;
} H5VL_group_spec_mount_args_t;

typedef struct H5VL_group_specific_args_t {
    H5VL_group_specific_t op_type;
    union {
        H5VL_group_spec_mount_args_t mount;
        struct {
            const char *name;
        } unmount;
        struct {
            hid_t grp_id;
        } flush;
        struct {
            hid_t grp_id;
        } refresh;
    } args;
} H5VL_group_specific_args_t;

typedef int H5VL_group_optional_t;

/* Links and objects. */
typedef enum H5VL_link_create_t {
    H5VL_LINK_CREATE_HARD,
    H5VL_LINK_CREATE_SOFT,
    H5VL_LINK_CREATE_UD
} H5VL_link_create_t;

typedef struct H5VL_link_create_args_t {
    H5VL_link_create_t op_type;
    union {
        struct {
            void *curr_obj;
            H5VL_loc_params_t curr_loc_params;
        } hard;
        struct {
            const char *target;
        } soft;
        struct {
            H5L_type_t type;
            const void *buf;
            size_t buf_size;
        } ud;
    } args;
} H5VL_link_create_args_t;

typedef enum H5VL_link_get_t {
    H5VL_LINK_GET_INFO,
    H5VL_LINK_GET_NAME,
    H5VL_LINK_GET_VAL
} H5VL_link_get_t;

typedef struct H5VL_link_get_args_t {
    H5VL_link_get_t op_type;
    union {
        struct {
            H5L_info2_t *linfo;
        } get_info;
        struct {
            size_t name_size;
            char *name;
            size_t *name_len;
        } get_name;
        struct {
            size_t buf_size;
            void *buf;
        } get_val;
    } args;
} H5VL_link_get_args_t;

typedef enum H5VL_link_specific_t {
    H5VL_LINK_DELETE,
    H5VL_LINK_EXISTS,
    H5VL_LINK_ITER
} H5VL_link_specific_t;

typedef struct H5VL_link_iterate_args_t {
    bool recursive;
    H5_index_t idx_type;
    H5_iter_order_t order;
    hsize_t *idx_p;
    H5L_iterate2_t op;
    void *op_data;
} H5VL_link_iterate_args_t;

typedef struct H5VL_link_specific_args_t {
    H5VL_link_specific_t op_type;
    union {
        struct {
            bool *exists;
        } exists;
        H5VL_link_iterate_args_t iterate;
    } args;
} H5VL_link_specific_args_t;

typedef int H5VL_link_optional_t;

typedef enum H5VL_object_get_t {
    H5VL_OBJECT_GET_FILE,
    H5VL_OBJECT_GET_NAME,
    H5VL_OBJECT_GET_TYPE,
    H5VL_OBJECT_GET_INFO
} H5VL_object_get_t;

typedef struct H5VL_object_get_args_t {
    H5VL_object_get_t op_type;
    union {
        struct {
            void **file;
        } get_file;
        struct {
            size_t buf_size;
            char *buf;
            size_t *name_len;
        } get_name;
        struct {
            H5O_type_t *obj_type;
        } get_type;
        struct {
            unsigned fields;
            H5O_info2_t *oinfo;
        } get_info;
    } args;
} H5VL_object_get_args_t;

typedef enum H5VL_object_specific_t {
    H5VL_OBJECT_CHANGE_REF_COUNT,
    H5VL_OBJECT_EXISTS,
    H5VL_OBJECT_LOOKUP,
    H5VL_OBJECT_VISIT,
    H5VL_OBJECT_FLUSH,
    H5VL_OBJECT_REFRESH
} H5VL_object_specific_t;

typedef struct H5VL_object_visit_args_t {
    H5_index_t idx_type;
    H5_iter_order_t order;
    unsigned fields;
    H5O_iterate2_t op;
    void *op_data;
} H5VL_object_visit_args_t;

typedef struct H5VL_object_specific_args_t {
    H5VL_object_specific_t op_type;
    union {
        struct {
            int delta;
        } change_rc;
        struct {
            bool *exists;
        } exists;
        struct {
            H5O_token_t *token_ptr;
        } lookup;
        H5VL_object_visit_args_t visit;
        struct {
            hid_t obj_id;
        } flush;
        struct {
            hid_t obj_id;
        } refresh;
    } args;
} H5VL_object_specific_args_t;

typedef int H5VL_object_optional_t;

/* Operations in progress, and blobs. */
typedef enum H5VL_request_status_t {
    H5VL_REQUEST_STATUS_IN_PROGRESS,
    H5VL_REQUEST_STATUS_SUCCEED,
    H5VL_REQUEST_STATUS_FAIL,
    H5VL_REQUEST_STATUS_CANT_CANCEL,
    H5VL_REQUEST_STATUS_CANCELED
} H5VL_request_status_t;

typedef enum H5VL_request_specific_t {
    H5VL_REQUEST_GET_ERR_STACK,
    H5VL_REQUEST_GET_EXEC_TIME
} H5VL_request_specific_t;

typedef struct H5VL_request_specific_args_t {
    H5VL_request_specific_t op_type;
    union {
        struct {
            hid_t err_stack_id;
        } get_err_stack;
        struct {
            uint64_t *exec_ts, *exec_time;
        } get_exec_time;
    } args;
} H5VL_request_specific_args_t;

typedef int H5VL_request_optional_t;

typedef enum H5VL_blob_specific_t {
    H5VL_BLOB_DELETE,
    H5VL_BLOB_ISNULL,
    H5VL_BLOB_SETNULL
} H5VL_blob_specific_t;

typedef struct H5VL_blob_specific_args_t {
    H5VL_blob_specific_t op_type;
    union {
        struct {
            bool *isnull;
        } is_null;
    } args;
} H5VL_blob_specific_args_t;

typedef int H5VL_blob_optional_t;
typedef herr_t (*H5VL_request_notify_t)(void *context, H5VL_request_status_t status);

H5_API_END
