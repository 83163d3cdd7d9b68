/* Attributes: small named values on an object. */
#pragma once

#include "datatypes.h"
#include "objects.h"

H5_API_BEGIN

typedef struct {
    bool corder_valid;
    H5O_msg_crt_idx_t corder;
    H5T_cset_t cset;
    hsize_t data_size;
} H5A_info_t;

typedef herr_t (*H5A_operator2_t)(hid_t location, const char *attribute_name,
                                  const H5A_info_t *info, void *context);
typedef herr_t (*H5A_operator1_t)(hid_t location, const char *attribute_name, void *context);

herr_t H5Aclose(hid_t attribute);
hid_t H5Acreate1(hid_t location, const char *name, hid_t type, hid_t space, hid_t acpl);
hid_t H5Acreate2(hid_t location, const char *attribute_name, hid_t type, hid_t space, hid_t acpl,
                 hid_t aapl);
hid_t H5Acreate_by_name(hid_t location, const char *object_name, const char *attribute_name,
                        hid_t type, hid_t space, hid_t acpl, hid_t aapl, hid_t lapl);
herr_t H5Adelete(hid_t location, const char *attribute_name);
herr_t H5Adelete_by_idx(hid_t location, const char *object_name, H5_index_t index_by,
                        H5_iter_order_t order, hsize_t index, hid_t lapl);
herr_t H5Adelete_by_name(hid_t location, const char *object_name, const char *attribute_name,
                         hid_t lapl);
hid_t H5Aopen(hid_t object, const char *attribute_name, hid_t aapl);
hid_t H5Aopen_by_idx(hid_t location, const char *object_name, H5_index_t index_by,
                     H5_iter_order_t order, hsize_t index, hid_t aapl, hid_t lapl);
hid_t H5Aopen_by_name(hid_t location, const char *object_name, const char *attribute_name,
                      hid_t aapl, hid_t lapl);
hid_t H5Aopen_idx(hid_t location, unsigned position);
hid_t H5Aopen_name(hid_t location, const char *name);
herr_t H5Aread(hid_t attribute, hid_t type, void *buffer);
herr_t H5Arename(hid_t location, const char *old_name, const char *new_name);
herr_t H5Arename_by_name(hid_t location, const char *object_name, const char *old_attribute_name,
                         const char *new_attribute_name, hid_t lapl);
herr_t H5Awrite(hid_t attribute, hid_t type, const void *buffer);

htri_t H5Aexists(hid_t object, const char *attribute_name);
htri_t H5Aexists_by_name(hid_t object, const char *object_name, const char *attribute_name,
                         hid_t lapl);
herr_t H5Aiterate1(hid_t location, unsigned *position, H5A_operator1_t visit, void *context);
herr_t H5Aiterate2(hid_t location, H5_index_t index_by, H5_iter_order_t order, hsize_t *position,
                   H5A_operator2_t visit, void *context);
herr_t H5Aiterate_by_name(hid_t location, const char *object_name, H5_index_t index_by,
                          H5_iter_order_t order, hsize_t *position, H5A_operator2_t visit,
                          void *context, hid_t lapl);
hid_t H5Aget_create_plist(hid_t attribute);
herr_t H5Aget_info(hid_t attribute, H5A_info_t *info);
herr_t H5Aget_info_by_idx(hid_t location, const char *object_name, H5_index_t index_by,
                          H5_iter_order_t order, hsize_t index, H5A_info_t *info, hid_t lapl);
herr_t H5Aget_info_by_name(hid_t location, const char *object_name, const char *attribute_name,
                           H5A_info_t *info, hid_t lapl);
ssize_t H5Aget_name(hid_t attribute, size_t buffer_size, char *buffer);
ssize_t H5Aget_name_by_idx(hid_t location, const char *object_name, H5_index_t index_by,
                           H5_iter_order_t order, hsize_t index, char *name, size_t size,
                           hid_t lapl);
int H5Aget_num_attrs(hid_t location);
hid_t H5Aget_space(hid_t attribute);
hsize_t H5Aget_storage_size(hid_t attribute);
hid_t H5Aget_type(hid_t attribute);

H5_API_END
