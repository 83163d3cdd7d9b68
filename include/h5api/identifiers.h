/* Identifiers: counted handles on the library's objects, or on the caller's own. */
#pragma once

#include "../H5public.h"

H5_API_BEGIN

typedef enum H5I_type_t {
    H5I_UNINIT = -2,
    H5I_BADID,
    H5I_FILE = 1,
    H5I_GROUP,
    H5I_DATATYPE,
    H5I_DATASPACE,
    H5I_DATASET,
    H5I_MAP,
    H5I_ATTR,
    H5I_VFL,
    H5I_VOL,
    H5I_GENPROP_CLS,
    H5I_GENPROP_LST,
    H5I_ERROR_CLASS,
    H5I_ERROR_MSG,
    H5I_ERROR_STACK,
    H5I_SPACE_SEL_ITER,
    H5I_EVENTSET,
    H5I_NTYPES
} H5I_type_t;

typedef herr_t (*H5I_free_t)(void *object, void **request);
typedef int (*H5I_search_func_t)(void *object, hid_t id, void *key);
typedef herr_t (*H5I_iterate_func_t)(hid_t id, void *context);
typedef herr_t (*H5I_future_realize_func_t)(void *future_object, hid_t *actual_object);
typedef herr_t (*H5I_future_discard_func_t)(void *future_object);

int H5Idec_ref(hid_t id);
int H5Iinc_ref(hid_t id);
htri_t H5Iis_valid(hid_t id);
hid_t H5Iget_file_id(hid_t id);
ssize_t H5Iget_name(hid_t id, char *name, size_t size);
int H5Iget_ref(hid_t id);
H5I_type_t H5Iget_type(hid_t id);

/* Kinds of identifier that the caller defines. */
herr_t H5Iclear_type(H5I_type_t kind, bool force);
int H5Idec_type_ref(H5I_type_t kind);
herr_t H5Idestroy_type(H5I_type_t kind);
int H5Iinc_type_ref(H5I_type_t kind);
herr_t H5Iiterate(H5I_type_t kind, H5I_iterate_func_t visit, void *context);
herr_t H5Inmembers(H5I_type_t kind, hsize_t *count);
void *H5Iobject_verify(hid_t id, H5I_type_t kind);
hid_t H5Iregister(H5I_type_t kind, const void *object);
hid_t H5Iregister_future(H5I_type_t kind, const void *object,
                         H5I_future_realize_func_t realize_callback,
                         H5I_future_discard_func_t discard_callback);
H5I_type_t H5Iregister_type1(size_t hash_size, unsigned reserved, H5I_free_t free_callback);
H5I_type_t H5Iregister_type2(unsigned reserved, H5I_free_t free_callback);
void *H5Iremove_verify(hid_t id, H5I_type_t kind);
void *H5Isearch(H5I_type_t kind, H5I_search_func_t callback, void *key);
htri_t H5Itype_exists(H5I_type_t kind);
int H5Iget_type_ref(H5I_type_t kind);

H5_API_END
