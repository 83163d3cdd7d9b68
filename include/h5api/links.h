/* Links: the names in a group. */
#pragma once

#include "datatypes.h"

H5_API_BEGIN

#define H5L_MAX_LINK_NAME_LEN UINT32_MAX
#define H5L_SAME_LOC          0
#define H5L_TYPE_BUILTIN_MAX  H5L_TYPE_SOFT
#define H5L_TYPE_UD_MIN       H5L_TYPE_EXTERNAL
#define H5L_TYPE_UD_MAX       H5L_TYPE_MAX

typedef enum {
    H5L_TYPE_ERROR = -1,
    H5L_TYPE_HARD,
    H5L_TYPE_SOFT,
    H5L_TYPE_EXTERNAL = 64,
    H5L_TYPE_MAX = 255
} H5L_type_t;

typedef struct {
    H5L_type_t type;
    bool corder_valid;
    int64_t corder;
    H5T_cset_t cset;
    union {
        H5O_token_t token;
        size_t val_size;
    } u;
} H5L_info2_t;

typedef struct {
    H5L_type_t type;
    bool corder_valid;
    int64_t corder;
    H5T_cset_t cset;
    union {
        haddr_t address;
        size_t val_size;
    } u;
} H5L_info1_t;

typedef herr_t (*H5L_iterate2_t)(hid_t group, const char *name, const H5L_info2_t *info,
                                 void *context);
typedef herr_t (*H5L_iterate1_t)(hid_t group, const char *name, const H5L_info1_t *info,
                                 void *context);
typedef herr_t (*H5L_elink_traverse_t)(const char *parent_file_name, const char *parent_group_name,
                                       const char *child_file_name, const char *child_object_name,
                                       unsigned *acc_flags, hid_t fapl, void *context);

herr_t H5Lcopy(hid_t source_location, const char *source_name, hid_t target_location,
               const char *target_name, hid_t lcpl, hid_t lapl);
herr_t H5Lcreate_external(const char *file_name, const char *object_name, hid_t link_location,
                          const char *link_name, hid_t lcpl, hid_t lapl);
herr_t H5Lcreate_hard(hid_t current_location, const char *current_name, hid_t target_location,
                      const char *target_name, hid_t lcpl, hid_t lapl);
herr_t H5Lcreate_soft(const char *link_target, hid_t link_location, const char *link_name,
                      hid_t lcpl, hid_t lapl);
herr_t H5Ldelete(hid_t location, const char *name, hid_t lapl);
herr_t H5Ldelete_by_idx(hid_t location, const char *group_name, H5_index_t index_by,
                        H5_iter_order_t order, hsize_t index, hid_t lapl);
herr_t H5Lmove(hid_t source_location, const char *source_name, hid_t target_location,
               const char *target_name, hid_t lcpl, hid_t lapl);

htri_t H5Lexists(hid_t location, const char *name, hid_t lapl);
herr_t H5Literate1(hid_t group, H5_index_t index_by, H5_iter_order_t order, hsize_t *position,
                   H5L_iterate1_t visit, void *context);
herr_t H5Literate2(hid_t group, H5_index_t index_by, H5_iter_order_t order, hsize_t *position,
                   H5L_iterate2_t visit, void *context);
herr_t H5Literate_by_name1(hid_t location, const char *group_name, H5_index_t index_by,
                           H5_iter_order_t order, hsize_t *position, H5L_iterate1_t visit,
                           void *context, hid_t lapl);
herr_t H5Literate_by_name2(hid_t location, const char *group_name, H5_index_t index_by,
                           H5_iter_order_t order, hsize_t *position, H5L_iterate2_t visit,
                           void *context, hid_t lapl);
herr_t H5Lunpack_elink_val(const void *value, size_t link_size, unsigned *flags,
                           const char **filename, const char **object_path);
herr_t H5Lvisit1(hid_t group, H5_index_t index_by, H5_iter_order_t order, H5L_iterate1_t visit,
                 void *context);
herr_t H5Lvisit2(hid_t group, H5_index_t index_by, H5_iter_order_t order, H5L_iterate2_t visit,
                 void *context);
herr_t H5Lvisit_by_name1(hid_t location, const char *group_name, H5_index_t index_by,
                         H5_iter_order_t order, H5L_iterate1_t visit, void *context, hid_t lapl);
herr_t H5Lvisit_by_name2(hid_t location, const char *group_name, H5_index_t index_by,
                         H5_iter_order_t order, H5L_iterate2_t visit, void *context, hid_t lapl);
herr_t H5Lget_info1(hid_t location, const char *name, H5L_info1_t *info, hid_t lapl);
herr_t H5Lget_info2(hid_t location, const char *name, H5L_info2_t *info, hid_t lapl);
herr_t H5Lget_info_by_idx1(hid_t location, const char *group_name, H5_index_t index_by,
                           H5_iter_order_t order, hsize_t index, H5L_info1_t *info, hid_t lapl);
herr_t H5Lget_info_by_idx2(hid_t location, const char *group_name, H5_index_t index_by,
                           H5_iter_order_t order, hsize_t index, H5L_info2_t *info, hid_t lapl);
ssize_t H5Lget_name_by_idx(hid_t location, const char *group_name, H5_index_t index_by,
                           H5_iter_order_t order, hsize_t index, char *name, size_t size,
                           hid_t lapl);
herr_t H5Lget_val(hid_t location, const char *name, void *buffer, size_t size, hid_t lapl);
herr_t H5Lget_val_by_idx(hid_t location, const char *group_name, H5_index_t index_by,
                         H5_iter_order_t order, hsize_t index, void *buffer, size_t size,
                         hid_t lapl);

/* Kinds of link that the caller defines. */
#define H5L_LINK_CLASS_T_VERS   1
#define H5L_EXT_VERSION         0
#define H5L_EXT_FLAGS_ALL       0
#define H5L_LINK_CLASS_T_VERS_0 0

typedef herr_t (*H5L_create_func_t)(const char *link_name, hid_t location_group,
                                    const void *link_data, size_t link_data_size, hid_t lcpl);
typedef herr_t (*H5L_move_func_t)(const char *new_name, hid_t new_location, const void *link_data,
                                  size_t link_data_size);
typedef herr_t (*H5L_copy_func_t)(const char *new_name, hid_t new_location, const void *link_data,
                                  size_t link_data_size);
typedef hid_t (*H5L_traverse_func_t)(const char *link_name, hid_t current_group,
                                     const void *link_data, size_t link_data_size, hid_t lapl,
                                     hid_t dxpl);
typedef hid_t (*H5L_traverse_0_func_t)(const char *link_name, hid_t current_group,
                                       const void *link_data, size_t link_data_size, hid_t lapl);
typedef herr_t (*H5L_delete_func_t)(const char *link_name, hid_t file, const void *link_data,
                                    size_t link_data_size);
typedef ssize_t (*H5L_query_func_t)(const char *link_name, const void *link_data,
                                    size_t link_data_size, void *buffer, size_t buffer_size);

typedef struct {
    int version;
    H5L_type_t id;
    const char *comment;
    H5L_create_func_t create_func;
    H5L_move_func_t move_func;
    H5L_copy_func_t copy_func;
    H5L_traverse_func_t trav_func;
    H5L_delete_func_t del_func;
    H5L_query_func_t query_func;
} H5L_class_t;

typedef struct {
    int version;
    H5L_type_t id;
    const char *comment;
    H5L_create_func_t create_func;
    H5L_move_func_t move_func;
    H5L_copy_func_t copy_func;
    H5L_traverse_0_func_t trav_func;
    H5L_delete_func_t del_func;
    H5L_query_func_t query_func;
} H5L_class_0_t;

herr_t H5Lcreate_ud(hid_t link_location, const char *link_name, H5L_type_t link_type,
                    const void *context, size_t udata_size, hid_t lcpl, hid_t lapl);
htri_t H5Lis_registered(H5L_type_t id);
herr_t H5Lregister(const H5L_class_t *cls);
herr_t H5Lunregister(H5L_type_t id);

H5_API_END
