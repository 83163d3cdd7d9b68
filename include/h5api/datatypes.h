/* Datatypes and conversion between them. */
#pragma once

#include "predefined_types.h"

H5_API_BEGIN

#define HOFFSET(type, member) offsetof(type, member)
#define H5T_NCSET             H5T_CSET_RESERVED_2
#define H5T_NSTR              H5T_STR_RESERVED_3
#define H5T_VARIABLE          SIZE_MAX
#define H5T_OPAQUE_TAG_MAX    256

typedef enum H5T_class_t {
    H5T_NO_CLASS = -1,
    H5T_INTEGER,
    H5T_FLOAT,
    H5T_TIME,
    H5T_STRING,
    H5T_BITFIELD,
    H5T_OPAQUE,
    H5T_COMPOUND,
    H5T_REFERENCE,
    H5T_ENUM,
    H5T_VLEN,
    H5T_ARRAY,
    H5T_COMPLEX,
    H5T_NCLASSES
} H5T_class_t;

typedef enum H5T_order_t {
    H5T_ORDER_ERROR = -1,
    H5T_ORDER_LE,
    H5T_ORDER_BE,
    H5T_ORDER_VAX,
    H5T_ORDER_MIXED,
    H5T_ORDER_NONE
} H5T_order_t;

typedef enum H5T_sign_t { H5T_SGN_ERROR = -1, H5T_SGN_NONE, H5T_SGN_2, H5T_NSGN } H5T_sign_t;

typedef enum H5T_norm_t {
    H5T_NORM_ERROR = -1,
    H5T_NORM_IMPLIED,
    H5T_NORM_MSBSET,
    H5T_NORM_NONE
} H5T_norm_t;

typedef enum H5T_cset_t {
    H5T_CSET_ERROR = -1,
    H5T_CSET_ASCII,
    H5T_CSET_UTF8,
    H5T_CSET_RESERVED_2,
    H5T_CSET_RESERVED_3,
    H5T_CSET_RESERVED_4,
    H5T_CSET_RESERVED_5,
    H5T_CSET_RESERVED_6,
    H5T_CSET_RESERVED_7,
    H5T_CSET_RESERVED_8,
    H5T_CSET_RESERVED_9,
    H5T_CSET_RESERVED_10,
    H5T_CSET_RESERVED_11,
    H5T_CSET_RESERVED_12,
    H5T_CSET_RESERVED_13,
    H5T_CSET_RESERVED_14,
    H5T_CSET_RESERVED_15
} H5T_cset_t;

typedef enum H5T_str_t {
    H5T_STR_ERROR = -1,
    H5T_STR_NULLTERM,
    H5T_STR_NULLPAD,
    H5T_STR_SPACEPAD,
    H5T_STR_RESERVED_3,
    H5T_STR_RESERVED_4,
    H5T_STR_RESERVED_5,
    H5T_STR_RESERVED_6,
    H5T_STR_RESERVED_7,
    H5T_STR_RESERVED_8,
    H5T_STR_RESERVED_9,
    H5T_STR_RESERVED_10,
    H5T_STR_RESERVED_11,
    H5T_STR_RESERVED_12,
    H5T_STR_RESERVED_13,
    H5T_STR_RESERVED_14,
    H5T_STR_RESERVED_15
} H5T_str_t;

typedef enum H5T_pad_t {
    H5T_PAD_ERROR = -1,
    H5T_PAD_ZERO,
    H5T_PAD_ONE,
    H5T_PAD_BACKGROUND,
    H5T_NPAD
} H5T_pad_t;

typedef enum H5T_direction_t { H5T_DIR_DEFAULT, H5T_DIR_ASCEND, H5T_DIR_DESCEND } H5T_direction_t;

/* A variable-length sequence in memory. */
typedef struct {
    size_t len;
    void *p;
} hvl_t;

herr_t H5Tclose(hid_t type);
hid_t H5Tcopy(hid_t type);
hid_t H5Tcreate(H5T_class_t type_class, size_t size);
hid_t H5Tdecode1(const void *buffer);
hid_t H5Tdecode2(const void *buffer, size_t buffer_size);
htri_t H5Tdetect_class(hid_t type, H5T_class_t cls);
herr_t H5Tencode(hid_t type, void *buffer, size_t *size);
htri_t H5Tequal(hid_t first, hid_t second);
herr_t H5Tlock(hid_t type);
herr_t H5Treclaim(hid_t type, hid_t space, hid_t dxpl, void *buffer);
H5T_class_t H5Tget_class(hid_t type);
hid_t H5Tget_native_type(hid_t type, H5T_direction_t direction);
herr_t H5Tset_size(hid_t type, size_t size);
size_t H5Tget_size(hid_t type);
hid_t H5Tget_super(hid_t type);

/* Datatypes stored in a file under their own name. */
herr_t H5Tcommit1(hid_t location, const char *name, hid_t type);
herr_t H5Tcommit2(hid_t location, const char *name, hid_t type, hid_t lcpl, hid_t tcpl, hid_t tapl);
herr_t H5Tcommit_anon(hid_t location, hid_t type, hid_t tcpl, hid_t tapl);
htri_t H5Tcommitted(hid_t type);
herr_t H5Tflush(hid_t type);
hid_t H5Topen1(hid_t location, const char *name);
hid_t H5Topen2(hid_t location, const char *name, hid_t tapl);
herr_t H5Trefresh(hid_t type);
hid_t H5Tget_create_plist(hid_t type);

/* Compounds, enumerations, arrays, sequences and complex numbers. */
hid_t H5Tarray_create1(hid_t base, int rank, const hsize_t dim[], const int permutation[]);
hid_t H5Tarray_create2(hid_t base, unsigned rank, const hsize_t dim[]);
hid_t H5Tcomplex_create(hid_t base_type);
hid_t H5Tenum_create(hid_t base);
herr_t H5Tenum_insert(hid_t type, const char *name, const void *value);
herr_t H5Tenum_nameof(hid_t type, const void *value, char *name, size_t size);
herr_t H5Tenum_valueof(hid_t type, const char *name, void *value);
herr_t H5Tinsert(hid_t parent, const char *name, size_t offset, hid_t member);
herr_t H5Tpack(hid_t type);
hid_t H5Tvlen_create(hid_t base);
int H5Tget_array_dims1(hid_t type, hsize_t dims[], int permutation[]);
int H5Tget_array_dims2(hid_t type, hsize_t dims[]);
int H5Tget_array_ndims(hid_t type);
H5T_class_t H5Tget_member_class(hid_t type, unsigned member);
int H5Tget_member_index(hid_t type, const char *name);
char *H5Tget_member_name(hid_t type, unsigned member);
size_t H5Tget_member_offset(hid_t type, unsigned member);
hid_t H5Tget_member_type(hid_t type, unsigned member);
herr_t H5Tget_member_value(hid_t type, unsigned member, void *value);
int H5Tget_nmembers(hid_t type);

/* Numbers, strings and opaque bytes. */
htri_t H5Tis_variable_str(hid_t type);
herr_t H5Tset_cset(hid_t type, H5T_cset_t charset);
H5T_cset_t H5Tget_cset(hid_t type);
herr_t H5Tset_ebias(hid_t type, size_t exponent_bias);
size_t H5Tget_ebias(hid_t type);
herr_t H5Tset_fields(hid_t type, size_t sign_at, size_t exponent_at, size_t exponent_bits,
                     size_t mantissa_at, size_t mantissa_bits);
herr_t H5Tget_fields(hid_t type, size_t *sign_at, size_t *exponent_at, size_t *exponent_bits,
                     size_t *mantissa_at, size_t *mantissa_bits);
herr_t H5Tset_inpad(hid_t type, H5T_pad_t pad);
H5T_pad_t H5Tget_inpad(hid_t type);
herr_t H5Tset_norm(hid_t type, H5T_norm_t norm);
H5T_norm_t H5Tget_norm(hid_t type);
herr_t H5Tset_offset(hid_t type, size_t offset);
int H5Tget_offset(hid_t type);
herr_t H5Tset_order(hid_t type, H5T_order_t order);
H5T_order_t H5Tget_order(hid_t type);
herr_t H5Tset_pad(hid_t type, H5T_pad_t low, H5T_pad_t high);
herr_t H5Tget_pad(hid_t type, H5T_pad_t *low, H5T_pad_t *high);
herr_t H5Tset_precision(hid_t type, size_t precision);
size_t H5Tget_precision(hid_t type);
herr_t H5Tset_sign(hid_t type, H5T_sign_t sign);
H5T_sign_t H5Tget_sign(hid_t type);
herr_t H5Tset_strpad(hid_t type, H5T_str_t padding);
H5T_str_t H5Tget_strpad(hid_t type);
herr_t H5Tset_tag(hid_t type, const char *tag);
char *H5Tget_tag(hid_t type);

/* Conversion. */
typedef enum H5T_conv_except_t {
    H5T_CONV_EXCEPT_RANGE_HI,
    H5T_CONV_EXCEPT_RANGE_LOW,
    H5T_CONV_EXCEPT_PRECISION,
    H5T_CONV_EXCEPT_TRUNCATE,
    H5T_CONV_EXCEPT_PINF,
    H5T_CONV_EXCEPT_NINF,
    H5T_CONV_EXCEPT_NAN
} H5T_conv_except_t;

typedef enum H5T_conv_ret_t {
    H5T_CONV_ABORT = -1,
    H5T_CONV_UNHANDLED,
    H5T_CONV_HANDLED
} H5T_conv_ret_t;

typedef H5T_conv_ret_t (*H5T_conv_except_func_t)(H5T_conv_except_t exception, hid_t source,
                                                 hid_t target, void *source_buffer,
                                                 void *target_buffer, void *context);

typedef enum H5T_cmd_t { H5T_CONV_INIT, H5T_CONV_CONV, H5T_CONV_FREE } H5T_cmd_t;

typedef enum H5T_bkg_t { H5T_BKG_NO, H5T_BKG_TEMP, H5T_BKG_YES } H5T_bkg_t;

typedef enum H5T_pers_t { H5T_PERS_DONTCARE = -1, H5T_PERS_HARD, H5T_PERS_SOFT } H5T_pers_t;

typedef struct H5T_cdata_t {
    H5T_cmd_t command;
    H5T_bkg_t need_bkg;
    bool recalc;
    void *priv;
} H5T_cdata_t;

typedef herr_t (*H5T_conv_t)(hid_t source, hid_t target, H5T_cdata_t *cdata, size_t count,
                             size_t buffer_stride, size_t bkg_stride, void *buffer,
                             void *background, hid_t dxpl);

htri_t H5Tcompiler_conv(hid_t source, hid_t target);
herr_t H5Tconvert(hid_t source, hid_t target, size_t count, void *buffer, void *background,
                  hid_t list);
H5T_conv_t H5Tfind(hid_t source, hid_t target, H5T_cdata_t **state);
herr_t H5Tregister(H5T_pers_t persistence, const char *name, hid_t source, hid_t target,
                   H5T_conv_t callback);
herr_t H5Tunregister(H5T_pers_t persistence, const char *name, hid_t source, hid_t target,
                     H5T_conv_t callback);

H5_API_END
