/* Dataspaces: a shape, and a selection of its elements. */
#pragma once

#include "../H5public.h"

H5_API_BEGIN

#define H5S_UNLIMITED HSIZE_UNDEF
#define H5S_MAX_RANK  32

/* Stand-ins for a dataspace in a transfer. */
#define H5S_ALL   0
#define H5S_BLOCK 1
#define H5S_PLIST 2

typedef enum H5S_class_t { H5S_NO_CLASS = -1, H5S_SCALAR, H5S_SIMPLE, H5S_NULL } H5S_class_t;

typedef enum H5S_seloper_t {
    H5S_SELECT_NOOP = -1,
    H5S_SELECT_SET,
    H5S_SELECT_OR,
    H5S_SELECT_AND,
    H5S_SELECT_XOR,
    H5S_SELECT_NOTB,
    H5S_SELECT_NOTA,
    H5S_SELECT_APPEND,
    H5S_SELECT_PREPEND,
    H5S_SELECT_INVALID
} H5S_seloper_t;

typedef enum {
    H5S_SEL_ERROR = -1,
    H5S_SEL_NONE,
    H5S_SEL_POINTS,
    H5S_SEL_HYPERSLABS,
    H5S_SEL_ALL,
    H5S_SEL_N
} H5S_sel_type;

herr_t H5Sclose(hid_t space);
hid_t H5Scopy(hid_t space);
hid_t H5Screate(H5S_class_t type);
hid_t H5Screate_simple(int rank, const hsize_t dims[], const hsize_t max_dims[]);
hid_t H5Sdecode(const void *buffer);
herr_t H5Sencode1(hid_t object, void *buffer, size_t *size);
herr_t H5Sencode2(hid_t object, void *buffer, size_t *size, hid_t fapl);
herr_t H5Sextent_copy(hid_t target, hid_t source);
htri_t H5Sextent_equal(hid_t first, hid_t second);
htri_t H5Sis_simple(hid_t space);
herr_t H5Sset_extent_none(hid_t space);
herr_t H5Sset_extent_simple(hid_t space, int rank, const hsize_t dims[], const hsize_t max[]);
int H5Sget_simple_extent_dims(hid_t space, hsize_t dims[], hsize_t max_dims[]);
int H5Sget_simple_extent_ndims(hid_t space);
hssize_t H5Sget_simple_extent_npoints(hid_t space);
H5S_class_t H5Sget_simple_extent_type(hid_t space);

/* Selections. */
hid_t H5Scombine_hyperslab(hid_t space, H5S_seloper_t operation, const hsize_t start[],
                           const hsize_t stride[], const hsize_t count[], const hsize_t block[]);
hid_t H5Scombine_select(hid_t first, H5S_seloper_t operation, hid_t second);
htri_t H5Sis_regular_hyperslab(hid_t space);
herr_t H5Smodify_select(hid_t first, H5S_seloper_t operation, hid_t second);
herr_t H5Soffset_simple(hid_t space, const hssize_t *offset);
herr_t H5Sselect_adjust(hid_t space, const hssize_t *offset);
herr_t H5Sselect_all(hid_t space);
herr_t H5Sselect_copy(hid_t target, hid_t source);
herr_t H5Sselect_elements(hid_t space, H5S_seloper_t operation, size_t count,
                          const hsize_t *coordinates);
herr_t H5Sselect_hyperslab(hid_t space, H5S_seloper_t operation, const hsize_t start[],
                           const hsize_t stride[], const hsize_t count[], const hsize_t block[]);
htri_t H5Sselect_intersect_block(hid_t space, const hsize_t *start, const hsize_t *end);
herr_t H5Sselect_none(hid_t space);
hid_t H5Sselect_project_intersection(hid_t source_space, hid_t target_space,
                                     hid_t source_intersect_space);
htri_t H5Sselect_shape_same(hid_t first, hid_t second);
htri_t H5Sselect_valid(hid_t space);
htri_t H5Sget_regular_hyperslab(hid_t space, hsize_t start[], hsize_t stride[], hsize_t count[],
                                hsize_t block[]);
herr_t H5Sget_select_bounds(hid_t space, hsize_t start[], hsize_t end[]);
hssize_t H5Sget_select_elem_npoints(hid_t space);
herr_t H5Sget_select_elem_pointlist(hid_t space, hsize_t first, hsize_t count, hsize_t buffer[]);
herr_t H5Sget_select_hyper_blocklist(hid_t space, hsize_t first, hsize_t count, hsize_t buffer[]);
hssize_t H5Sget_select_hyper_nblocks(hid_t space);
hssize_t H5Sget_select_npoints(hid_t space);
H5S_sel_type H5Sget_select_type(hid_t space);

/* A selection as runs of bytes. */
#define H5S_SEL_ITER_GET_SEQ_LIST_SORTED  0x1
#define H5S_SEL_ITER_SHARE_WITH_DATASPACE 0x2

herr_t H5Ssel_iter_close(hid_t iterator);
hid_t H5Ssel_iter_create(hid_t space, size_t element_size, unsigned flags);
herr_t H5Ssel_iter_get_seq_list(hid_t iterator, size_t max_runs, size_t max_elements,
                                size_t *run_count, size_t *count, hsize_t *offsets, size_t *length);
herr_t H5Ssel_iter_reset(hid_t iterator, hid_t space);

H5_API_END
