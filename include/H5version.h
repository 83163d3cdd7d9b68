/* Maps each unnumbered name to one of its numbered forms. H5_USE_18_API and its kin choose the
 * forms of an older release; defining NAME_vers chooses for one name. */
#pragma once

#if defined(H5_USE_16_API)
#define H5_API_RELEASE 106
#elif defined(H5_USE_18_API)
#define H5_API_RELEASE 108
#elif defined(H5_USE_110_API)
#define H5_API_RELEASE 110
#elif defined(H5_USE_112_API)
#define H5_API_RELEASE 112
#elif defined(H5_USE_114_API)
#define H5_API_RELEASE 114
#else
#define H5_API_RELEASE 200
#endif

#define H5_PASTE(stem, number, suffix) stem##number##suffix
#define H5_CALL_FORM(stem, number)     H5_PASTE(stem, number, )
#define H5_TYPE_FORM(stem, number)     H5_PASTE(stem, number, _t)

/* Names that changed in 1.8. */
#if H5_API_RELEASE >= 108
#define H5_FORM_108 2
#else
#define H5_FORM_108 1
#endif

#ifndef H5Acreate_vers
#define H5Acreate_vers H5_FORM_108
#endif
#ifndef H5Aiterate_vers
#define H5Aiterate_vers H5_FORM_108
#endif
#ifndef H5Dcreate_vers
#define H5Dcreate_vers H5_FORM_108
#endif
#ifndef H5Dopen_vers
#define H5Dopen_vers H5_FORM_108
#endif
#ifndef H5E_auto_t_vers
#define H5E_auto_t_vers H5_FORM_108
#endif
#ifndef H5Eclear_vers
#define H5Eclear_vers H5_FORM_108
#endif
#ifndef H5Eget_auto_vers
#define H5Eget_auto_vers H5_FORM_108
#endif
#ifndef H5Eprint_vers
#define H5Eprint_vers H5_FORM_108
#endif
#ifndef H5Epush_vers
#define H5Epush_vers H5_FORM_108
#endif
#ifndef H5Eset_auto_vers
#define H5Eset_auto_vers H5_FORM_108
#endif
#ifndef H5Ewalk_vers
#define H5Ewalk_vers H5_FORM_108
#endif
#ifndef H5Gcreate_vers
#define H5Gcreate_vers H5_FORM_108
#endif
#ifndef H5Gopen_vers
#define H5Gopen_vers H5_FORM_108
#endif
#ifndef H5Pget_filter_by_id_vers
#define H5Pget_filter_by_id_vers H5_FORM_108
#endif
#ifndef H5Pget_filter_vers
#define H5Pget_filter_vers H5_FORM_108
#endif
#ifndef H5Pinsert_vers
#define H5Pinsert_vers H5_FORM_108
#endif
#ifndef H5Pregister_vers
#define H5Pregister_vers H5_FORM_108
#endif
#ifndef H5Rget_obj_type_vers
#define H5Rget_obj_type_vers H5_FORM_108
#endif
#ifndef H5Tarray_create_vers
#define H5Tarray_create_vers H5_FORM_108
#endif
#ifndef H5Tcommit_vers
#define H5Tcommit_vers H5_FORM_108
#endif
#ifndef H5Tget_array_dims_vers
#define H5Tget_array_dims_vers H5_FORM_108
#endif
#ifndef H5Topen_vers
#define H5Topen_vers H5_FORM_108
#endif
#ifndef H5Z_class_t_vers
#define H5Z_class_t_vers H5_FORM_108
#endif

#define H5Acreate           H5_CALL_FORM(H5Acreate, H5Acreate_vers)
#define H5Aiterate          H5_CALL_FORM(H5Aiterate, H5Aiterate_vers)
#define H5A_operator_t      H5_TYPE_FORM(H5A_operator, H5Aiterate_vers)
#define H5Dcreate           H5_CALL_FORM(H5Dcreate, H5Dcreate_vers)
#define H5Dopen             H5_CALL_FORM(H5Dopen, H5Dopen_vers)
#define H5E_auto_t          H5_TYPE_FORM(H5E_auto, H5E_auto_t_vers)
#define H5Eclear            H5_CALL_FORM(H5Eclear, H5Eclear_vers)
#define H5Eget_auto         H5_CALL_FORM(H5Eget_auto, H5Eget_auto_vers)
#define H5Eprint            H5_CALL_FORM(H5Eprint, H5Eprint_vers)
#define H5Epush             H5_CALL_FORM(H5Epush, H5Epush_vers)
#define H5Eset_auto         H5_CALL_FORM(H5Eset_auto, H5Eset_auto_vers)
#define H5Ewalk             H5_CALL_FORM(H5Ewalk, H5Ewalk_vers)
#define H5E_error_t         H5_TYPE_FORM(H5E_error, H5Ewalk_vers)
#define H5E_walk_t          H5_TYPE_FORM(H5E_walk, H5Ewalk_vers)
#define H5Gcreate           H5_CALL_FORM(H5Gcreate, H5Gcreate_vers)
#define H5Gopen             H5_CALL_FORM(H5Gopen, H5Gopen_vers)
#define H5Pget_filter_by_id H5_CALL_FORM(H5Pget_filter_by_id, H5Pget_filter_by_id_vers)
#define H5Pget_filter       H5_CALL_FORM(H5Pget_filter, H5Pget_filter_vers)
#define H5Pinsert           H5_CALL_FORM(H5Pinsert, H5Pinsert_vers)
#define H5Pregister         H5_CALL_FORM(H5Pregister, H5Pregister_vers)
#define H5Rget_obj_type     H5_CALL_FORM(H5Rget_obj_type, H5Rget_obj_type_vers)
#define H5Tarray_create     H5_CALL_FORM(H5Tarray_create, H5Tarray_create_vers)
#define H5Tcommit           H5_CALL_FORM(H5Tcommit, H5Tcommit_vers)
#define H5Tget_array_dims   H5_CALL_FORM(H5Tget_array_dims, H5Tget_array_dims_vers)
#define H5Topen             H5_CALL_FORM(H5Topen, H5Topen_vers)
#define H5Z_class_t         H5_TYPE_FORM(H5Z_class, H5Z_class_t_vers)

/* Names that changed in 1.10. */
#if H5_API_RELEASE >= 110
#define H5_FORM_110 2
#else
#define H5_FORM_110 1
#endif

#ifndef H5Fget_info_vers
#define H5Fget_info_vers H5_FORM_110
#endif
#ifndef H5Rdereference_vers
#define H5Rdereference_vers H5_FORM_110
#endif

#define H5Fget_info    H5_CALL_FORM(H5Fget_info, H5Fget_info_vers)
#define H5F_info_t     H5_TYPE_FORM(H5F_info, H5Fget_info_vers)
#define H5Rdereference H5_CALL_FORM(H5Rdereference, H5Rdereference_vers)

/* Names that changed in 1.12. */
#if H5_API_RELEASE >= 112
#define H5_FORM_112      2
#define H5_FORM_112_INFO 3
#else
#define H5_FORM_112      1
#define H5_FORM_112_INFO 1
#endif

#ifndef H5Lget_info_by_idx_vers
#define H5Lget_info_by_idx_vers H5_FORM_112
#endif
#ifndef H5Lget_info_vers
#define H5Lget_info_vers H5_FORM_112
#endif
#ifndef H5Literate_by_name_vers
#define H5Literate_by_name_vers H5_FORM_112
#endif
#ifndef H5Literate_vers
#define H5Literate_vers H5_FORM_112
#endif
#ifndef H5Lvisit_by_name_vers
#define H5Lvisit_by_name_vers H5_FORM_112
#endif
#ifndef H5Lvisit_vers
#define H5Lvisit_vers H5_FORM_112
#endif
#ifndef H5O_info_t_vers
#define H5O_info_t_vers H5_FORM_112
#endif
#ifndef H5O_iterate_t_vers
#define H5O_iterate_t_vers H5_FORM_112
#endif
#ifndef H5Oget_info_by_idx_vers
#define H5Oget_info_by_idx_vers H5_FORM_112_INFO
#endif
#ifndef H5Oget_info_by_name_vers
#define H5Oget_info_by_name_vers H5_FORM_112_INFO
#endif
#ifndef H5Oget_info_vers
#define H5Oget_info_vers H5_FORM_112_INFO
#endif
#ifndef H5Ovisit_by_name_vers
#define H5Ovisit_by_name_vers H5_FORM_112_INFO
#endif
#ifndef H5Ovisit_vers
#define H5Ovisit_vers H5_FORM_112_INFO
#endif
#ifndef H5Pencode_vers
#define H5Pencode_vers H5_FORM_112
#endif
#ifndef H5Sencode_vers
#define H5Sencode_vers H5_FORM_112
#endif

#define H5Lget_info_by_idx  H5_CALL_FORM(H5Lget_info_by_idx, H5Lget_info_by_idx_vers)
#define H5Lget_info         H5_CALL_FORM(H5Lget_info, H5Lget_info_vers)
#define H5L_info_t          H5_TYPE_FORM(H5L_info, H5Lget_info_vers)
#define H5Literate_by_name  H5_CALL_FORM(H5Literate_by_name, H5Literate_by_name_vers)
#define H5Literate          H5_CALL_FORM(H5Literate, H5Literate_vers)
#define H5L_iterate_t       H5_TYPE_FORM(H5L_iterate, H5Literate_vers)
#define H5Lvisit_by_name    H5_CALL_FORM(H5Lvisit_by_name, H5Lvisit_by_name_vers)
#define H5Lvisit            H5_CALL_FORM(H5Lvisit, H5Lvisit_vers)
#define H5O_info_t          H5_TYPE_FORM(H5O_info, H5O_info_t_vers)
#define H5O_iterate_t       H5_TYPE_FORM(H5O_iterate, H5O_iterate_t_vers)
#define H5Oget_info_by_idx  H5_CALL_FORM(H5Oget_info_by_idx, H5Oget_info_by_idx_vers)
#define H5Oget_info_by_name H5_CALL_FORM(H5Oget_info_by_name, H5Oget_info_by_name_vers)
#define H5Oget_info         H5_CALL_FORM(H5Oget_info, H5Oget_info_vers)
#define H5Ovisit_by_name    H5_CALL_FORM(H5Ovisit_by_name, H5Ovisit_by_name_vers)
#define H5Ovisit            H5_CALL_FORM(H5Ovisit, H5Ovisit_vers)
#define H5Pencode           H5_CALL_FORM(H5Pencode, H5Pencode_vers)
#define H5Sencode           H5_CALL_FORM(H5Sencode, H5Sencode_vers)

/* Names that changed in 2.0. */
#if H5_API_RELEASE >= 200
#define H5_FORM_200 2
#else
#define H5_FORM_200 1
#endif

#ifndef H5Dread_chunk_vers
#define H5Dread_chunk_vers H5_FORM_200
#endif
#ifndef H5Iregister_type_vers
#define H5Iregister_type_vers H5_FORM_200
#endif
#ifndef H5Tdecode_vers
#define H5Tdecode_vers H5_FORM_200
#endif

#define H5Dread_chunk    H5_CALL_FORM(H5Dread_chunk, H5Dread_chunk_vers)
#define H5Iregister_type H5_CALL_FORM(H5Iregister_type, H5Iregister_type_vers)
#define H5Tdecode        H5_CALL_FORM(H5Tdecode, H5Tdecode_vers)
