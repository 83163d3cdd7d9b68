/* VOL connectors: choosing one, writing one, and calling through to another. */
#pragma once

#include "connector_requests.h"
#include "events.h"

H5_API_BEGIN

typedef int H5VL_class_value_t;

typedef enum H5VL_subclass_t {
    H5VL_SUBCLS_NONE,
    H5VL_SUBCLS_INFO,
    H5VL_SUBCLS_WRAP,
    H5VL_SUBCLS_ATTR,
    H5VL_SUBCLS_DATASET,
    H5VL_SUBCLS_DATATYPE,
    H5VL_SUBCLS_FILE,
    H5VL_SUBCLS_GROUP,
    H5VL_SUBCLS_LINK,
    H5VL_SUBCLS_OBJECT,
    H5VL_SUBCLS_REQUEST,
    H5VL_SUBCLS_BLOB,
    H5VL_SUBCLS_TOKEN
} H5VL_subclass_t;

typedef enum H5VL_get_conn_lvl_t {
    H5VL_GET_CONN_LVL_CURR,
    H5VL_GET_CONN_LVL_TERM
} H5VL_get_conn_lvl_t;

#define H5VL_VERSION    3
#define H5_VOL_INVALID  (-1)
#define H5_VOL_NATIVE   0
#define H5_VOL_RESERVED 256
#define H5_VOL_MAX      65535

#define H5VL_NATIVE   H5_PREDEFINED(H5VL_NATIVE_g)
#define H5VL_PASSTHRU H5_PREDEFINED(H5VL_PASSTHRU_g)
extern hid_t H5VL_NATIVE_g, H5VL_PASSTHRU_g;

#define H5VL_NATIVE_NAME      "native"
#define H5VL_NATIVE_VALUE     H5_VOL_NATIVE
#define H5VL_NATIVE_VERSION   0
#define H5VL_PASSTHRU_NAME    "pass_through"
#define H5VL_PASSTHRU_VALUE   1
#define H5VL_PASSTHRU_VERSION 0

typedef struct H5VL_pass_through_info_t {
    hid_t under_vol_id;
    void *under_vol_info;
} H5VL_pass_through_info_t;

/* What a connector can do. */
#define H5VL_CAP_FLAG_NONE             0x0
#define H5VL_CAP_FLAG_THREADSAFE       0x1
#define H5VL_CAP_FLAG_ASYNC            0x2
#define H5VL_CAP_FLAG_NATIVE_FILES     0x4
#define H5VL_CAP_FLAG_ATTR_BASIC       0x8
#define H5VL_CAP_FLAG_ATTR_MORE        0x10
#define H5VL_CAP_FLAG_DATASET_BASIC    0x20
#define H5VL_CAP_FLAG_DATASET_MORE     0x40
#define H5VL_CAP_FLAG_FILE_BASIC       0x80
#define H5VL_CAP_FLAG_FILE_MORE        0x100
#define H5VL_CAP_FLAG_GROUP_BASIC      0x200
#define H5VL_CAP_FLAG_GROUP_MORE       0x400
#define H5VL_CAP_FLAG_LINK_BASIC       0x800
#define H5VL_CAP_FLAG_LINK_MORE        0x1000
#define H5VL_CAP_FLAG_MAP_BASIC        0x2000
#define H5VL_CAP_FLAG_MAP_MORE         0x4000
#define H5VL_CAP_FLAG_OBJECT_BASIC     0x8000
#define H5VL_CAP_FLAG_OBJECT_MORE      0x10000
#define H5VL_CAP_FLAG_REF_BASIC        0x20000
#define H5VL_CAP_FLAG_REF_MORE         0x40000
#define H5VL_CAP_FLAG_OBJ_REF          0x80000
#define H5VL_CAP_FLAG_REG_REF          0x100000
#define H5VL_CAP_FLAG_ATTR_REF         0x200000
#define H5VL_CAP_FLAG_STORED_DATATYPES 0x400000
#define H5VL_CAP_FLAG_CREATION_ORDER   0x800000
#define H5VL_CAP_FLAG_ITERATE          0x1000000
#define H5VL_CAP_FLAG_STORAGE_SIZE     0x2000000
#define H5VL_CAP_FLAG_BY_IDX           0x4000000
#define H5VL_CAP_FLAG_GET_PLIST        0x8000000
#define H5VL_CAP_FLAG_FLUSH_REFRESH    0x10000000
#define H5VL_CAP_FLAG_EXTERNAL_LINKS   0x20000000
#define H5VL_CAP_FLAG_HARD_LINKS       0x40000000
#define H5VL_CAP_FLAG_SOFT_LINKS       0x80000000
#define H5VL_CAP_FLAG_UD_LINKS         0x100000000
#define H5VL_CAP_FLAG_TRACK_TIMES      0x200000000
#define H5VL_CAP_FLAG_MOUNT            0x400000000
#define H5VL_CAP_FLAG_FILTERS          0x800000000
#define H5VL_CAP_FLAG_FILL_VALUES      0x1000000000

#define H5VL_OPT_QUERY_SUPPORTED       0x1
#define H5VL_OPT_QUERY_READ_DATA       0x2
#define H5VL_OPT_QUERY_WRITE_DATA      0x4
#define H5VL_OPT_QUERY_QUERY_METADATA  0x8
#define H5VL_OPT_QUERY_MODIFY_METADATA 0x10
#define H5VL_OPT_QUERY_COLLECTIVE      0x20
#define H5VL_OPT_QUERY_NO_ASYNC        0x40
#define H5VL_OPT_QUERY_MULTI_OBJ       0x80

/* A connector's callbacks. */
struct H5VL_class_t;
typedef struct H5VL_info_class_t {
    size_t size;
    void *(*copy)(const void *info);
    herr_t (*cmp)(int *order, const void *first, const void *second);
    herr_t (*free)(void *info);
    herr_t (*to_str)(const void *info, char **text);
    herr_t (*from_str)(const char *text, void **info);
} H5VL_info_class_t;

typedef struct H5VL_wrap_class_t {
    void *(*get_object)(const void *object);
    herr_t (*get_wrap_ctx)(const void *object, void **wrap_context);
    void *(*wrap_object)(void *object, H5I_type_t object_type, void *wrap_context);
    void *(*unwrap_object)(void *object);
    herr_t (*free_wrap_ctx)(void *wrap_context);
} H5VL_wrap_class_t;

typedef struct H5VL_attr_class_t {
    void *(*create)(void *object, const H5VL_loc_params_t *where, const char *attribute_name,
                    hid_t type, hid_t space, hid_t acpl, hid_t aapl, hid_t dxpl, void **request);
    void *(*open)(void *object, const H5VL_loc_params_t *where, const char *attribute_name,
                  hid_t aapl, hid_t dxpl, void **request);
    herr_t (*read)(void *attribute, hid_t memory_type, void *buffer, hid_t dxpl, void **request);
    herr_t (*write)(void *attribute, hid_t memory_type, const void *buffer, hid_t dxpl,
                    void **request);
    herr_t (*get)(void *object, H5VL_attr_get_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*specific)(void *object, const H5VL_loc_params_t *where,
                       H5VL_attr_specific_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*optional)(void *object, H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*close)(void *attribute, hid_t dxpl, void **request);
} H5VL_attr_class_t;

typedef struct H5VL_dataset_class_t {
    void *(*create)(void *object, const H5VL_loc_params_t *where, const char *name, hid_t lcpl,
                    hid_t type, hid_t space, hid_t dcpl, hid_t dapl, hid_t dxpl, void **request);
    void *(*open)(void *object, const H5VL_loc_params_t *where, const char *name, hid_t dapl,
                  hid_t dxpl, void **request);
    herr_t (*read)(size_t count, void *dataset[], hid_t memory_type[], hid_t memory_space[],
                   hid_t file_space[], hid_t dxpl, void *buffer[], void **request);
    herr_t (*write)(size_t count, void *dataset[], hid_t memory_type[], hid_t memory_space[],
                    hid_t file_space[], hid_t dxpl, const void *buffer[], void **request);
    herr_t (*get)(void *object, H5VL_dataset_get_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*specific)(void *object, H5VL_dataset_specific_args_t *arguments, hid_t dxpl,
                       void **request);
    herr_t (*optional)(void *object, H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*close)(void *dataset, hid_t dxpl, void **request);
} H5VL_dataset_class_t;

typedef struct H5VL_datatype_class_t {
    void *(*commit)(void *object, const H5VL_loc_params_t *where, const char *name, hid_t type,
                    hid_t lcpl, hid_t tcpl, hid_t tapl, hid_t dxpl, void **request);
    void *(*open)(void *object, const H5VL_loc_params_t *where, const char *name, hid_t tapl,
                  hid_t dxpl, void **request);
    herr_t (*get)(void *object, H5VL_datatype_get_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*specific)(void *object, H5VL_datatype_specific_args_t *arguments, hid_t dxpl,
                       void **request);
    herr_t (*optional)(void *object, H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*close)(void *type, hid_t dxpl, void **request);
} H5VL_datatype_class_t;

typedef struct H5VL_file_class_t {
    void *(*create)(const char *name, unsigned flags, hid_t fcpl, hid_t fapl, hid_t dxpl,
                    void **request);
    void *(*open)(const char *name, unsigned flags, hid_t fapl, hid_t dxpl, void **request);
    herr_t (*get)(void *object, H5VL_file_get_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*specific)(void *object, H5VL_file_specific_args_t *arguments, hid_t dxpl,
                       void **request);
    herr_t (*optional)(void *object, H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*close)(void *file, hid_t dxpl, void **request);
} H5VL_file_class_t;

typedef struct H5VL_group_class_t {
    void *(*create)(void *object, const H5VL_loc_params_t *where, const char *name, hid_t lcpl,
                    hid_t gcpl, hid_t gapl, hid_t dxpl, void **request);
    void *(*open)(void *object, const H5VL_loc_params_t *where, const char *name, hid_t gapl,
                  hid_t dxpl, void **request);
    herr_t (*get)(void *object, H5VL_group_get_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*specific)(void *object, H5VL_group_specific_args_t *arguments, hid_t dxpl,
                       void **request);
    herr_t (*optional)(void *object, H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*close)(void *group, hid_t dxpl, void **request);
} H5VL_group_class_t;

typedef struct H5VL_link_class_t {
    herr_t (*create)(H5VL_link_create_args_t *arguments, void *object,
                     const H5VL_loc_params_t *where, hid_t lcpl, hid_t lapl, hid_t dxpl,
                     void **request);
    herr_t (*copy)(void *source_object, const H5VL_loc_params_t *source_where, void *target_object,
                   const H5VL_loc_params_t *target_where, hid_t lcpl, hid_t lapl, hid_t dxpl,
                   void **request);
    herr_t (*move)(void *source_object, const H5VL_loc_params_t *source_where, void *target_object,
                   const H5VL_loc_params_t *target_where, hid_t lcpl, hid_t lapl, hid_t dxpl,
                   void **request);
    herr_t (*get)(void *object, const H5VL_loc_params_t *where, H5VL_link_get_args_t *arguments,
                  hid_t dxpl, void **request);
    herr_t (*specific)(void *object, const H5VL_loc_params_t *where,
                       H5VL_link_specific_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*optional)(void *object, const H5VL_loc_params_t *where,
                       H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
} H5VL_link_class_t;

typedef struct H5VL_object_class_t {
    void *(*open)(void *object, const H5VL_loc_params_t *where, H5I_type_t *opened_type, hid_t dxpl,
                  void **request);
    herr_t (*copy)(void *source_object, const H5VL_loc_params_t *source_where,
                   const char *source_name, void *target_object,
                   const H5VL_loc_params_t *target_where, const char *target_name, hid_t copy_list,
                   hid_t lcpl, hid_t dxpl, void **request);
    herr_t (*get)(void *object, const H5VL_loc_params_t *where, H5VL_object_get_args_t *arguments,
                  hid_t dxpl, void **request);
    herr_t (*specific)(void *object, const H5VL_loc_params_t *where,
                       H5VL_object_specific_args_t *arguments, hid_t dxpl, void **request);
    herr_t (*optional)(void *object, const H5VL_loc_params_t *where,
                       H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
} H5VL_object_class_t;

typedef struct H5VL_introspect_class_t {
    herr_t (*get_conn_cls)(void *object, H5VL_get_conn_lvl_t level,
                           const struct H5VL_class_t **connector_cls);
    herr_t (*get_cap_flags)(const void *info, uint64_t *capability_flags);
    herr_t (*opt_query)(void *object, H5VL_subclass_t cls, int option_type, uint64_t *flags);
} H5VL_introspect_class_t;

typedef struct H5VL_request_class_t {
    herr_t (*wait)(void *request, uint64_t timeout, H5VL_request_status_t *status);
    herr_t (*notify)(void *request, H5VL_request_notify_t callback, void *context);
    herr_t (*cancel)(void *request, H5VL_request_status_t *status);
    herr_t (*specific)(void *request, H5VL_request_specific_args_t *arguments);
    herr_t (*optional)(void *request, H5VL_optional_args_t *arguments);
    herr_t (*free)(void *request);
} H5VL_request_class_t;

typedef struct H5VL_blob_class_t {
    herr_t (*put)(void *object, const void *buffer, size_t size, void *blob_id, void *context);
    herr_t (*get)(void *object, const void *blob_id, void *buffer, size_t size, void *context);
    herr_t (*specific)(void *object, void *blob_id, H5VL_blob_specific_args_t *arguments);
    herr_t (*optional)(void *object, void *blob_id, H5VL_optional_args_t *arguments);
} H5VL_blob_class_t;

typedef struct H5VL_token_class_t {
    herr_t (*cmp)(void *object, const H5O_token_t *first, const H5O_token_t *second, int *order);
    herr_t (*to_str)(void *object, H5I_type_t object_type, const H5O_token_t *token,
                     char **token_text);
    herr_t (*from_str)(void *object, H5I_type_t object_type, const char *token_text,
                       H5O_token_t *token);
} H5VL_token_class_t;

typedef struct H5VL_class_t {
    unsigned version;
    H5VL_class_value_t value;
    const char *name;
    unsigned conn_version;
    uint64_t cap_flags;
    herr_t (*initialize)(hid_t vipl);
    herr_t (*terminate)(void);
    H5VL_info_class_t info_cls;
    H5VL_wrap_class_t wrap_cls;
    H5VL_attr_class_t attr_cls;
    H5VL_dataset_class_t dataset_cls;
    H5VL_datatype_class_t datatype_cls;
    H5VL_file_class_t file_cls;
    H5VL_group_class_t group_cls;
    H5VL_link_class_t link_cls;
    H5VL_object_class_t object_cls;
    H5VL_introspect_class_t introspect_cls;
    H5VL_request_class_t request_cls;
    H5VL_blob_class_t blob_cls;
    H5VL_token_class_t token_cls;
    herr_t (*optional)(void *object, H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
} H5VL_class_t;

herr_t H5VLclose(hid_t connector);
herr_t H5VLclose_lib_context(void *context);
herr_t H5VLcmp_connector_cls(int *cmp, hid_t connector1, hid_t connector2);
herr_t H5VLcmp_connector_info(int *cmp, hid_t connector, const void *first, const void *second);
herr_t H5VLconnector_info_to_str(const void *info, hid_t connector, char **text);
herr_t H5VLconnector_str_to_info(const char *text, hid_t connector, void **info);
herr_t H5VLcopy_connector_info(hid_t connector, void **target_connector_info,
                               void *source_connector_info);
herr_t H5VLfind_opt_operation(H5VL_subclass_t subclass, const char *op_name, int *op_val);
herr_t H5VLfree_connector_info(hid_t connector, void *connector_info);
herr_t H5VLfree_lib_state(void *state);
herr_t H5VLfree_wrap_ctx(void *wrap_context, hid_t connector);
herr_t H5VLinitialize(hid_t connector, hid_t vipl);
htri_t H5VLis_connector_registered_by_name(const char *name);
htri_t H5VLis_connector_registered_by_value(H5VL_class_value_t connector_value);
herr_t H5VLnative_addr_to_token(hid_t location, haddr_t address, H5O_token_t *token);
herr_t H5VLnative_token_to_addr(hid_t location, H5O_token_t token, haddr_t *address);
void *H5VLobject(hid_t object);
herr_t H5VLobject_is_native(hid_t object, bool *is_native);
herr_t H5VLopen_lib_context(void **context);
herr_t H5VLoptional(void *object, hid_t connector, H5VL_optional_args_t *arguments, hid_t dxpl,
                    void **request);
herr_t H5VLquery_optional(hid_t object, H5VL_subclass_t subclass, int option_type, uint64_t *flags);
hid_t H5VLregister_connector(const H5VL_class_t *cls, hid_t vipl);
hid_t H5VLregister_connector_by_name(const char *connector_name, hid_t vipl);
hid_t H5VLregister_connector_by_value(H5VL_class_value_t connector_value, hid_t vipl);
herr_t H5VLregister_opt_operation(H5VL_subclass_t subclass, const char *op_name, int *op_val);
herr_t H5VLrestore_lib_state(const void *state);
herr_t H5VLretrieve_lib_state(void **state);
herr_t H5VLterminate(hid_t connector);
herr_t H5VLunregister_connector(hid_t connector);
herr_t H5VLunregister_opt_operation(H5VL_subclass_t subclass, const char *op_name);
void *H5VLunwrap_object(void *object, hid_t connector);
void *H5VLwrap_object(void *object, H5I_type_t object_type, hid_t connector, void *wrap_context);
hid_t H5VLwrap_register(void *object, H5I_type_t kind);
herr_t H5VLget_cap_flags(hid_t connector, uint64_t *capability_flags);
hid_t H5VLget_connector_id(hid_t object);
hid_t H5VLget_connector_id_by_name(const char *name);
hid_t H5VLget_connector_id_by_value(H5VL_class_value_t connector_value);
ssize_t H5VLget_connector_name(hid_t id, char *name, size_t size);
hid_t H5VLget_file_type(void *file_object, hid_t connector, hid_t type);
void *H5VLget_object(void *object, hid_t connector);
herr_t H5VLget_value(hid_t connector, H5VL_class_value_t *connector_value);
herr_t H5VLget_wrap_ctx(void *object, hid_t connector, void **wrap_context);

/* Each of these calls the connector's callback of the same name. */
herr_t H5VLattr_close(void *attribute, hid_t connector, hid_t dxpl, void **request);
void *H5VLattr_create(void *object, const H5VL_loc_params_t *where, hid_t connector,
                      const char *attribute_name, hid_t type, hid_t space, hid_t acpl, hid_t aapl,
                      hid_t dxpl, void **request);
herr_t H5VLattr_get(void *object, hid_t connector, H5VL_attr_get_args_t *arguments, hid_t dxpl,
                    void **request);
void *H5VLattr_open(void *object, const H5VL_loc_params_t *where, hid_t connector, const char *name,
                    hid_t aapl, hid_t dxpl, void **request);
herr_t H5VLattr_optional(void *object, hid_t connector, H5VL_optional_args_t *arguments, hid_t dxpl,
                         void **request);
herr_t H5VLattr_read(void *attribute, hid_t connector, hid_t type, void *buffer, hid_t dxpl,
                     void **request);
herr_t H5VLattr_specific(void *object, const H5VL_loc_params_t *where, hid_t connector,
                         H5VL_attr_specific_args_t *arguments, hid_t dxpl, void **request);
herr_t H5VLattr_write(void *attribute, hid_t connector, hid_t type, const void *buffer, hid_t dxpl,
                      void **request);
herr_t H5VLblob_get(void *object, hid_t connector, const void *blob_id, void *buffer, size_t size,
                    void *context);
herr_t H5VLblob_optional(void *object, hid_t connector, void *blob_id,
                         H5VL_optional_args_t *arguments);
herr_t H5VLblob_put(void *object, hid_t connector, const void *buffer, size_t size, void *blob_id,
                    void *context);
herr_t H5VLblob_specific(void *object, hid_t connector, void *blob_id,
                         H5VL_blob_specific_args_t *arguments);
herr_t H5VLdataset_close(void *dataset, hid_t connector, hid_t dxpl, void **request);
void *H5VLdataset_create(void *object, const H5VL_loc_params_t *where, hid_t connector,
                         const char *name, hid_t lcpl, hid_t type, hid_t space, hid_t dcpl,
                         hid_t dapl, hid_t dxpl, void **request);
herr_t H5VLdataset_get(void *dataset, hid_t connector, H5VL_dataset_get_args_t *arguments,
                       hid_t dxpl, void **request);
void *H5VLdataset_open(void *object, const H5VL_loc_params_t *where, hid_t connector,
                       const char *name, hid_t dapl, hid_t dxpl, void **request);
herr_t H5VLdataset_optional(void *object, hid_t connector, H5VL_optional_args_t *arguments,
                            hid_t dxpl, void **request);
herr_t H5VLdataset_read(size_t count, void *dataset[], hid_t connector, hid_t memory_type[],
                        hid_t memory_space[], hid_t file_space[], hid_t list, void *buffer[],
                        void **request);
herr_t H5VLdataset_specific(void *object, hid_t connector, H5VL_dataset_specific_args_t *arguments,
                            hid_t dxpl, void **request);
herr_t H5VLdataset_write(size_t count, void *dataset[], hid_t connector, hid_t memory_type[],
                         hid_t memory_space[], hid_t file_space[], hid_t list, const void *buffer[],
                         void **request);
herr_t H5VLdatatype_close(void *type, hid_t connector, hid_t dxpl, void **request);
void *H5VLdatatype_commit(void *object, const H5VL_loc_params_t *where, hid_t connector,
                          const char *name, hid_t type, hid_t lcpl, hid_t tcpl, hid_t tapl,
                          hid_t dxpl, void **request);
herr_t H5VLdatatype_get(void *type, hid_t connector, H5VL_datatype_get_args_t *arguments,
                        hid_t dxpl, void **request);
void *H5VLdatatype_open(void *object, const H5VL_loc_params_t *where, hid_t connector,
                        const char *name, hid_t tapl, hid_t dxpl, void **request);
herr_t H5VLdatatype_optional(void *object, hid_t connector, H5VL_optional_args_t *arguments,
                             hid_t dxpl, void **request);
herr_t H5VLdatatype_specific(void *object, hid_t connector,
                             H5VL_datatype_specific_args_t *arguments, hid_t dxpl, void **request);
herr_t H5VLfile_close(void *file, hid_t connector, hid_t dxpl, void **request);
void *H5VLfile_create(const char *name, unsigned flags, hid_t fcpl, hid_t fapl, hid_t dxpl,
                      void **request);
herr_t H5VLfile_get(void *file, hid_t connector, H5VL_file_get_args_t *arguments, hid_t dxpl,
                    void **request);
void *H5VLfile_open(const char *name, unsigned flags, hid_t fapl, hid_t dxpl, void **request);
herr_t H5VLfile_optional(void *object, hid_t connector, H5VL_optional_args_t *arguments, hid_t dxpl,
                         void **request);
herr_t H5VLfile_specific(void *object, hid_t connector, H5VL_file_specific_args_t *arguments,
                         hid_t dxpl, void **request);
herr_t H5VLgroup_close(void *group, hid_t connector, hid_t dxpl, void **request);
void *H5VLgroup_create(void *object, const H5VL_loc_params_t *where, hid_t connector,
                       const char *name, hid_t lcpl, hid_t gcpl, hid_t gapl, hid_t dxpl,
                       void **request);
herr_t H5VLgroup_get(void *object, hid_t connector, H5VL_group_get_args_t *arguments, hid_t dxpl,
                     void **request);
void *H5VLgroup_open(void *object, const H5VL_loc_params_t *where, hid_t connector,
                     const char *name, hid_t gapl, hid_t dxpl, void **request);
herr_t H5VLgroup_optional(void *object, hid_t connector, H5VL_optional_args_t *arguments,
                          hid_t dxpl, void **request);
herr_t H5VLgroup_specific(void *object, hid_t connector, H5VL_group_specific_args_t *arguments,
                          hid_t dxpl, void **request);
herr_t H5VLintrospect_get_cap_flags(const void *info, hid_t connector, uint64_t *capability_flags);
herr_t H5VLintrospect_get_conn_cls(void *object, hid_t connector, H5VL_get_conn_lvl_t level,
                                   const H5VL_class_t **connector_cls);
herr_t H5VLintrospect_opt_query(void *object, hid_t connector, H5VL_subclass_t subclass,
                                int option_type, uint64_t *flags);
herr_t H5VLlink_copy(void *source_object, const H5VL_loc_params_t *source_where,
                     void *target_object, const H5VL_loc_params_t *target_where, hid_t connector,
                     hid_t lcpl, hid_t lapl, hid_t dxpl, void **request);
herr_t H5VLlink_create(H5VL_link_create_args_t *arguments, void *object,
                       const H5VL_loc_params_t *where, hid_t connector, hid_t lcpl, hid_t lapl,
                       hid_t dxpl, void **request);
herr_t H5VLlink_get(void *object, const H5VL_loc_params_t *where, hid_t connector,
                    H5VL_link_get_args_t *arguments, hid_t dxpl, void **request);
herr_t H5VLlink_move(void *source_object, const H5VL_loc_params_t *source_where,
                     void *target_object, const H5VL_loc_params_t *target_where, hid_t connector,
                     hid_t lcpl, hid_t lapl, hid_t dxpl, void **request);
herr_t H5VLlink_optional(void *object, const H5VL_loc_params_t *where, hid_t connector,
                         H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
herr_t H5VLlink_specific(void *object, const H5VL_loc_params_t *where, hid_t connector,
                         H5VL_link_specific_args_t *arguments, hid_t dxpl, void **request);
herr_t H5VLobject_copy(void *source_object, const H5VL_loc_params_t *source_where,
                       const char *source_name, void *target_object,
                       const H5VL_loc_params_t *target_where, const char *target_name,
                       hid_t connector, hid_t copy_list, hid_t lcpl, hid_t dxpl, void **request);
herr_t H5VLobject_get(void *object, const H5VL_loc_params_t *where, hid_t connector,
                      H5VL_object_get_args_t *arguments, hid_t dxpl, void **request);
void *H5VLobject_open(void *object, const H5VL_loc_params_t *where, hid_t connector,
                      H5I_type_t *opened_type, hid_t dxpl, void **request);
herr_t H5VLobject_optional(void *object, const H5VL_loc_params_t *where, hid_t connector,
                           H5VL_optional_args_t *arguments, hid_t dxpl, void **request);
herr_t H5VLobject_specific(void *object, const H5VL_loc_params_t *where, hid_t connector,
                           H5VL_object_specific_args_t *arguments, hid_t dxpl, void **request);
herr_t H5VLrequest_cancel(void *request, hid_t connector, H5VL_request_status_t *status);
herr_t H5VLrequest_free(void *request, hid_t connector);
herr_t H5VLrequest_notify(void *request, hid_t connector, H5VL_request_notify_t callback,
                          void *context);
herr_t H5VLrequest_optional(void *request, hid_t connector, H5VL_optional_args_t *arguments);
herr_t H5VLrequest_optional_op(void *request, hid_t connector, H5VL_optional_args_t *arguments);
herr_t H5VLrequest_specific(void *request, hid_t connector,
                            H5VL_request_specific_args_t *arguments);
herr_t H5VLrequest_wait(void *request, hid_t connector, uint64_t timeout,
                        H5VL_request_status_t *status);
herr_t H5VLtoken_cmp(void *object, hid_t connector, const H5O_token_t *first,
                     const H5O_token_t *second, int *order);
herr_t H5VLtoken_from_str(void *object, H5I_type_t object_type, hid_t connector,
                          const char *token_text, H5O_token_t *token);
herr_t H5VLtoken_to_str(void *object, H5I_type_t object_type, hid_t connector,
                        const H5O_token_t *token, char **token_text);

herr_t H5VLattr_optional_op(H5_CALL_SITE, hid_t attribute, H5VL_optional_args_t *arguments,
                            hid_t dxpl, hid_t events);
herr_t H5VLdataset_optional_op(H5_CALL_SITE, hid_t dataset, H5VL_optional_args_t *arguments,
                               hid_t dxpl, hid_t events);
herr_t H5VLdatatype_optional_op(H5_CALL_SITE, hid_t type, H5VL_optional_args_t *arguments,
                                hid_t dxpl, hid_t events);
herr_t H5VLfile_optional_op(H5_CALL_SITE, hid_t file, H5VL_optional_args_t *arguments, hid_t dxpl,
                            hid_t events);
herr_t H5VLgroup_optional_op(H5_CALL_SITE, hid_t group, H5VL_optional_args_t *arguments, hid_t dxpl,
                             hid_t events);
herr_t H5VLlink_optional_op(H5_CALL_SITE, hid_t location, const char *name, hid_t lapl,
                            H5VL_optional_args_t *arguments, hid_t dxpl, hid_t events);
herr_t H5VLobject_optional_op(H5_CALL_SITE, hid_t location, const char *name, hid_t lapl,
                              H5VL_optional_args_t *arguments, hid_t dxpl, hid_t events);

#define H5VLattr_optional_op(...)     H5_FROM_HERE(H5VLattr_optional_op, __VA_ARGS__)
#define H5VLdataset_optional_op(...)  H5_FROM_HERE(H5VLdataset_optional_op, __VA_ARGS__)
#define H5VLdatatype_optional_op(...) H5_FROM_HERE(H5VLdatatype_optional_op, __VA_ARGS__)
#define H5VLfile_optional_op(...)     H5_FROM_HERE(H5VLfile_optional_op, __VA_ARGS__)
#define H5VLgroup_optional_op(...)    H5_FROM_HERE(H5VLgroup_optional_op, __VA_ARGS__)
#define H5VLlink_optional_op(...)     H5_FROM_HERE(H5VLlink_optional_op, __VA_ARGS__)
#define H5VLobject_optional_op(...)   H5_FROM_HERE(H5VLobject_optional_op, __VA_ARGS__)

H5_API_END
