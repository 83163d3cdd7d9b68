/* Property lists and their classes, whatever properties they hold. */
#pragma once

#include "../H5public.h"

H5_API_BEGIN

#define H5P_DEFAULT  0
#define H5P_NO_CLASS H5P_ROOT

/* The classes. */
#define H5P_ROOT             H5_PREDEFINED(H5P_CLS_ROOT_ID_g)
#define H5P_OBJECT_CREATE    H5_PREDEFINED(H5P_CLS_OBJECT_CREATE_ID_g)
#define H5P_FILE_CREATE      H5_PREDEFINED(H5P_CLS_FILE_CREATE_ID_g)
#define H5P_FILE_ACCESS      H5_PREDEFINED(H5P_CLS_FILE_ACCESS_ID_g)
#define H5P_DATASET_CREATE   H5_PREDEFINED(H5P_CLS_DATASET_CREATE_ID_g)
#define H5P_DATASET_ACCESS   H5_PREDEFINED(H5P_CLS_DATASET_ACCESS_ID_g)
#define H5P_DATASET_XFER     H5_PREDEFINED(H5P_CLS_DATASET_XFER_ID_g)
#define H5P_FILE_MOUNT       H5_PREDEFINED(H5P_CLS_FILE_MOUNT_ID_g)
#define H5P_GROUP_CREATE     H5_PREDEFINED(H5P_CLS_GROUP_CREATE_ID_g)
#define H5P_GROUP_ACCESS     H5_PREDEFINED(H5P_CLS_GROUP_ACCESS_ID_g)
#define H5P_DATATYPE_CREATE  H5_PREDEFINED(H5P_CLS_DATATYPE_CREATE_ID_g)
#define H5P_DATATYPE_ACCESS  H5_PREDEFINED(H5P_CLS_DATATYPE_ACCESS_ID_g)
#define H5P_MAP_CREATE       H5_PREDEFINED(H5P_CLS_MAP_CREATE_ID_g)
#define H5P_MAP_ACCESS       H5_PREDEFINED(H5P_CLS_MAP_ACCESS_ID_g)
#define H5P_STRING_CREATE    H5_PREDEFINED(H5P_CLS_STRING_CREATE_ID_g)
#define H5P_ATTRIBUTE_CREATE H5_PREDEFINED(H5P_CLS_ATTRIBUTE_CREATE_ID_g)
#define H5P_ATTRIBUTE_ACCESS H5_PREDEFINED(H5P_CLS_ATTRIBUTE_ACCESS_ID_g)
#define H5P_OBJECT_COPY      H5_PREDEFINED(H5P_CLS_OBJECT_COPY_ID_g)
#define H5P_LINK_CREATE      H5_PREDEFINED(H5P_CLS_LINK_CREATE_ID_g)
#define H5P_LINK_ACCESS      H5_PREDEFINED(H5P_CLS_LINK_ACCESS_ID_g)
#define H5P_VOL_INITIALIZE   H5_PREDEFINED(H5P_CLS_VOL_INITIALIZE_ID_g)
#define H5P_REFERENCE_ACCESS H5_PREDEFINED(H5P_CLS_REFERENCE_ACCESS_ID_g)
extern hid_t H5P_CLS_ROOT_ID_g, H5P_CLS_OBJECT_CREATE_ID_g, H5P_CLS_FILE_CREATE_ID_g,
    H5P_CLS_FILE_ACCESS_ID_g, H5P_CLS_DATASET_CREATE_ID_g, H5P_CLS_DATASET_ACCESS_ID_g,
    H5P_CLS_DATASET_XFER_ID_g, H5P_CLS_FILE_MOUNT_ID_g, H5P_CLS_GROUP_CREATE_ID_g,
    H5P_CLS_GROUP_ACCESS_ID_g, H5P_CLS_DATATYPE_CREATE_ID_g, H5P_CLS_DATATYPE_ACCESS_ID_g,
    H5P_CLS_MAP_CREATE_ID_g, H5P_CLS_MAP_ACCESS_ID_g, H5P_CLS_STRING_CREATE_ID_g,
    H5P_CLS_ATTRIBUTE_CREATE_ID_g, H5P_CLS_ATTRIBUTE_ACCESS_ID_g, H5P_CLS_OBJECT_COPY_ID_g,
    H5P_CLS_LINK_CREATE_ID_g, H5P_CLS_LINK_ACCESS_ID_g, H5P_CLS_VOL_INITIALIZE_ID_g,
    H5P_CLS_REFERENCE_ACCESS_ID_g;

/* The default list of each class. */
#define H5P_FILE_CREATE_DEFAULT      H5_PREDEFINED(H5P_LST_FILE_CREATE_ID_g)
#define H5P_FILE_ACCESS_DEFAULT      H5_PREDEFINED(H5P_LST_FILE_ACCESS_ID_g)
#define H5P_DATASET_CREATE_DEFAULT   H5_PREDEFINED(H5P_LST_DATASET_CREATE_ID_g)
#define H5P_DATASET_ACCESS_DEFAULT   H5_PREDEFINED(H5P_LST_DATASET_ACCESS_ID_g)
#define H5P_DATASET_XFER_DEFAULT     H5_PREDEFINED(H5P_LST_DATASET_XFER_ID_g)
#define H5P_FILE_MOUNT_DEFAULT       H5_PREDEFINED(H5P_LST_FILE_MOUNT_ID_g)
#define H5P_GROUP_CREATE_DEFAULT     H5_PREDEFINED(H5P_LST_GROUP_CREATE_ID_g)
#define H5P_GROUP_ACCESS_DEFAULT     H5_PREDEFINED(H5P_LST_GROUP_ACCESS_ID_g)
#define H5P_DATATYPE_CREATE_DEFAULT  H5_PREDEFINED(H5P_LST_DATATYPE_CREATE_ID_g)
#define H5P_DATATYPE_ACCESS_DEFAULT  H5_PREDEFINED(H5P_LST_DATATYPE_ACCESS_ID_g)
#define H5P_MAP_CREATE_DEFAULT       H5_PREDEFINED(H5P_LST_MAP_CREATE_ID_g)
#define H5P_MAP_ACCESS_DEFAULT       H5_PREDEFINED(H5P_LST_MAP_ACCESS_ID_g)
#define H5P_ATTRIBUTE_CREATE_DEFAULT H5_PREDEFINED(H5P_LST_ATTRIBUTE_CREATE_ID_g)
#define H5P_ATTRIBUTE_ACCESS_DEFAULT H5_PREDEFINED(H5P_LST_ATTRIBUTE_ACCESS_ID_g)
#define H5P_OBJECT_COPY_DEFAULT      H5_PREDEFINED(H5P_LST_OBJECT_COPY_ID_g)
#define H5P_LINK_CREATE_DEFAULT      H5_PREDEFINED(H5P_LST_LINK_CREATE_ID_g)
#define H5P_LINK_ACCESS_DEFAULT      H5_PREDEFINED(H5P_LST_LINK_ACCESS_ID_g)
#define H5P_VOL_INITIALIZE_DEFAULT   H5_PREDEFINED(H5P_LST_VOL_INITIALIZE_ID_g)
#define H5P_REFERENCE_ACCESS_DEFAULT H5_PREDEFINED(H5P_LST_REFERENCE_ACCESS_ID_g)
extern hid_t H5P_LST_FILE_CREATE_ID_g, H5P_LST_FILE_ACCESS_ID_g, H5P_LST_DATASET_CREATE_ID_g,
    H5P_LST_DATASET_ACCESS_ID_g, H5P_LST_DATASET_XFER_ID_g, H5P_LST_FILE_MOUNT_ID_g,
    H5P_LST_GROUP_CREATE_ID_g, H5P_LST_GROUP_ACCESS_ID_g, H5P_LST_DATATYPE_CREATE_ID_g,
    H5P_LST_DATATYPE_ACCESS_ID_g, H5P_LST_MAP_CREATE_ID_g, H5P_LST_MAP_ACCESS_ID_g,
    H5P_LST_ATTRIBUTE_CREATE_ID_g, H5P_LST_ATTRIBUTE_ACCESS_ID_g, H5P_LST_OBJECT_COPY_ID_g,
    H5P_LST_LINK_CREATE_ID_g, H5P_LST_LINK_ACCESS_ID_g, H5P_LST_VOL_INITIALIZE_ID_g,
    H5P_LST_REFERENCE_ACCESS_ID_g;

herr_t H5Pclose(hid_t list);
herr_t H5Pclose_class(hid_t list);
hid_t H5Pcopy(hid_t list);
hid_t H5Pcreate(hid_t error_class);
hid_t H5Pdecode(const void *buffer);
herr_t H5Pencode1(hid_t list, void *buffer, size_t *size);
herr_t H5Pencode2(hid_t list, void *buffer, size_t *size, hid_t fapl);
htri_t H5Pequal(hid_t first, hid_t second);
htri_t H5Pisa_class(hid_t list, hid_t list_class);
hid_t H5Pget_class(hid_t list);
char *H5Pget_class_name(hid_t list_class);
hid_t H5Pget_class_parent(hid_t list_class);

/* Classes and properties that the caller defines. */
typedef herr_t (*H5P_cls_create_func_t)(hid_t list, void *create_data);
typedef herr_t (*H5P_cls_copy_func_t)(hid_t new_list, hid_t old_list, void *copy_data);
typedef herr_t (*H5P_cls_close_func_t)(hid_t list, void *close_data);
typedef herr_t (*H5P_prp_cb1_t)(const char *name, size_t size, void *value);
typedef herr_t (*H5P_prp_cb2_t)(hid_t list, const char *name, size_t size, void *value);
typedef H5P_prp_cb1_t H5P_prp_create_func_t;
typedef H5P_prp_cb1_t H5P_prp_copy_func_t;
typedef H5P_prp_cb1_t H5P_prp_close_func_t;
typedef H5P_prp_cb2_t H5P_prp_set_func_t;
typedef H5P_prp_cb2_t H5P_prp_get_func_t;
typedef H5P_prp_cb2_t H5P_prp_delete_func_t;
typedef int (*H5P_prp_compare_func_t)(const void *first, const void *second, size_t size);
typedef herr_t (*H5P_prp_encode_func_t)(const void *value, void **buffer, size_t *size);
typedef herr_t (*H5P_prp_decode_func_t)(const void **buffer, void *value);
typedef herr_t (*H5P_iterate_t)(hid_t id, const char *name, void *context);

herr_t H5Pcopy_prop(hid_t target, hid_t source, const char *name);
hid_t H5Pcreate_class(hid_t parent, const char *name, H5P_cls_create_func_t create,
                      void *create_data, H5P_cls_copy_func_t copy, void *copy_data,
                      H5P_cls_close_func_t close, void *close_data);
htri_t H5Pexist(hid_t list, const char *name);
herr_t H5Pget(hid_t list, const char *name, void *value);
herr_t H5Pinsert1(hid_t list, const char *name, size_t size, void *value, H5P_prp_set_func_t on_set,
                  H5P_prp_get_func_t on_get, H5P_prp_delete_func_t on_delete,
                  H5P_prp_copy_func_t on_copy, H5P_prp_close_func_t on_close);
herr_t H5Pinsert2(hid_t list, const char *name, size_t size, void *value, H5P_prp_set_func_t set,
                  H5P_prp_get_func_t get, H5P_prp_delete_func_t on_del, H5P_prp_copy_func_t copy,
                  H5P_prp_compare_func_t compare, H5P_prp_close_func_t close);
int H5Piterate(hid_t id, int *position, H5P_iterate_t visit, void *context);
herr_t H5Pregister1(hid_t error_class, const char *name, size_t size, void *initial,
                    H5P_prp_create_func_t on_create, H5P_prp_set_func_t on_set,
                    H5P_prp_get_func_t on_get, H5P_prp_delete_func_t on_del,
                    H5P_prp_copy_func_t on_copy, H5P_prp_close_func_t on_close);
herr_t H5Pregister2(hid_t error_class, const char *name, size_t size, void *initial,
                    H5P_prp_create_func_t create, H5P_prp_set_func_t set, H5P_prp_get_func_t get,
                    H5P_prp_delete_func_t on_del, H5P_prp_copy_func_t copy,
                    H5P_prp_compare_func_t compare, H5P_prp_close_func_t close);
herr_t H5Premove(hid_t list, const char *name);
herr_t H5Pset(hid_t list, const char *name, const void *value);
herr_t H5Punregister(hid_t list_class, const char *name);
herr_t H5Pget_nprops(hid_t id, size_t *count);
herr_t H5Pget_size(hid_t id, const char *name, size_t *size);

H5_API_END
