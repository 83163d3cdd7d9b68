/* Datasets. */
#pragma once

#include "../H5public.h"

H5_API_BEGIN

#define H5D_CHUNK_CACHE_NSLOTS_DEFAULT       SIZE_MAX
#define H5D_CHUNK_CACHE_NBYTES_DEFAULT       SIZE_MAX
#define H5D_CHUNK_CACHE_W0_DEFAULT           (-1.0)
#define H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS 0x2U
#define H5D_CHUNK_BTREE                      H5D_CHUNK_IDX_BTREE

#define H5D_XFER_DIRECT_CHUNK_WRITE_FLAG_NAME     "direct_chunk_flag"
#define H5D_XFER_DIRECT_CHUNK_WRITE_FILTERS_NAME  "direct_chunk_filters"
#define H5D_XFER_DIRECT_CHUNK_WRITE_OFFSET_NAME   "direct_chunk_offset"
#define H5D_XFER_DIRECT_CHUNK_WRITE_DATASIZE_NAME "direct_chunk_datasize"
#define H5D_XFER_DIRECT_CHUNK_READ_FLAG_NAME      "direct_chunk_read_flag"
#define H5D_XFER_DIRECT_CHUNK_READ_OFFSET_NAME    "direct_chunk_read_offset"
#define H5D_XFER_DIRECT_CHUNK_READ_FILTERS_NAME   "direct_chunk_read_filters"

typedef enum H5D_layout_t {
    H5D_LAYOUT_ERROR = -1,
    H5D_COMPACT,
    H5D_CONTIGUOUS,
    H5D_CHUNKED,
    H5D_VIRTUAL,
    H5D_NLAYOUTS
} H5D_layout_t;

typedef enum H5D_chunk_index_t {
    H5D_CHUNK_IDX_BTREE,
    H5D_CHUNK_IDX_SINGLE,
    H5D_CHUNK_IDX_NONE,
    H5D_CHUNK_IDX_FARRAY,
    H5D_CHUNK_IDX_EARRAY,
    H5D_CHUNK_IDX_BT2,
    H5D_CHUNK_IDX_NTYPES
} H5D_chunk_index_t;

typedef enum H5D_alloc_time_t {
    H5D_ALLOC_TIME_ERROR = -1,
    H5D_ALLOC_TIME_DEFAULT,
    H5D_ALLOC_TIME_EARLY,
    H5D_ALLOC_TIME_LATE,
    H5D_ALLOC_TIME_INCR
} H5D_alloc_time_t;

typedef enum H5D_space_status_t {
    H5D_SPACE_STATUS_ERROR = -1,
    H5D_SPACE_STATUS_NOT_ALLOCATED,
    H5D_SPACE_STATUS_PART_ALLOCATED,
    H5D_SPACE_STATUS_ALLOCATED
} H5D_space_status_t;

typedef enum H5D_fill_time_t {
    H5D_FILL_TIME_ERROR = -1,
    H5D_FILL_TIME_ALLOC,
    H5D_FILL_TIME_NEVER,
    H5D_FILL_TIME_IFSET
} H5D_fill_time_t;

typedef enum H5D_fill_value_t {
    H5D_FILL_VALUE_ERROR = -1,
    H5D_FILL_VALUE_UNDEFINED,
    H5D_FILL_VALUE_DEFAULT,
    H5D_FILL_VALUE_USER_DEFINED
} H5D_fill_value_t;

typedef enum H5D_vds_view_t {
    H5D_VDS_ERROR = -1,
    H5D_VDS_FIRST_MISSING,
    H5D_VDS_LAST_AVAILABLE
} H5D_vds_view_t;

typedef herr_t (*H5D_append_cb_t)(hid_t dataset, hsize_t *current_dims, void *context);

herr_t H5Dclose(hid_t dataset);
hid_t H5Dcreate1(hid_t location, const char *name, hid_t type, hid_t space, hid_t dcpl);
hid_t H5Dcreate2(hid_t location, const char *name, hid_t type, hid_t space, hid_t lcpl, hid_t dcpl,
                 hid_t dapl);
hid_t H5Dcreate_anon(hid_t location, hid_t type, hid_t space, hid_t dcpl, hid_t dapl);
herr_t H5Ddebug(hid_t dataset);
herr_t H5Dextend(hid_t dataset, const hsize_t size[]);
herr_t H5Dflush(hid_t dataset);
herr_t H5Dformat_convert(hid_t dataset);
hid_t H5Dopen1(hid_t location, const char *name);
hid_t H5Dopen2(hid_t location, const char *name, hid_t dapl);
herr_t H5Dread(hid_t dataset, hid_t memory_type, hid_t memory_space, hid_t file_space, hid_t dxpl,
               void *buffer);
herr_t H5Dread_multi(size_t count, hid_t dataset[], hid_t memory_type[], hid_t memory_space[],
                     hid_t file_space[], hid_t dxpl, void *buffer[]);
herr_t H5Drefresh(hid_t dataset);
herr_t H5Dwrite(hid_t dataset, hid_t memory_type, hid_t memory_space, hid_t file_space, hid_t dxpl,
                const void *buffer);
herr_t H5Dwrite_multi(size_t count, hid_t dataset[], hid_t memory_type[], hid_t memory_space[],
                      hid_t file_space[], hid_t dxpl, const void *buffer[]);
herr_t H5Dset_extent(hid_t dataset, const hsize_t size[]);

hid_t H5Dget_access_plist(hid_t dataset);
hid_t H5Dget_create_plist(hid_t dataset);
haddr_t H5Dget_offset(hid_t dataset);
hid_t H5Dget_space(hid_t dataset);
herr_t H5Dget_space_status(hid_t dataset, H5D_space_status_t *allocation);
hsize_t H5Dget_storage_size(hid_t dataset);
hid_t H5Dget_type(hid_t dataset);

/* Chunks as they are stored. */
typedef int (*H5D_chunk_iter_op_t)(const hsize_t *offset, unsigned filter_mask, haddr_t address,
                                   hsize_t size, void *context);

herr_t H5Dchunk_iter(hid_t dataset, hid_t dxpl, H5D_chunk_iter_op_t callback, void *context);
herr_t H5Dread_chunk1(hid_t dataset, hid_t dxpl, const hsize_t *offset, uint32_t *filters,
                      void *buffer);
herr_t H5Dread_chunk2(hid_t dataset, hid_t dxpl, const hsize_t *offset, uint32_t *filters,
                      void *buffer, size_t *buffer_size);
herr_t H5Dwrite_chunk(hid_t dataset, hid_t dxpl, uint32_t filters, const hsize_t *offset,
                      size_t data_size, const void *buffer);
herr_t H5Dget_chunk_index_type(hid_t dataset, H5D_chunk_index_t *kind);
herr_t H5Dget_chunk_info(hid_t dataset, hid_t file_space, hsize_t index, hsize_t *offset,
                         unsigned *filter_mask, haddr_t *address, hsize_t *size);
herr_t H5Dget_chunk_info_by_coord(hid_t dataset, const hsize_t *offset, unsigned *filter_mask,
                                  haddr_t *address, hsize_t *size);
herr_t H5Dget_chunk_storage_size(hid_t dataset, const hsize_t *offset, hsize_t *chunk_bytes);
herr_t H5Dget_num_chunks(hid_t dataset, hid_t file_space, hsize_t *chunk_count);

/* Elements in memory. */
typedef herr_t (*H5D_operator_t)(void *element, hid_t type, unsigned rank, const hsize_t *point,
                                 void *context);
typedef herr_t (*H5D_scatter_func_t)(const void **source_buffer, size_t *source_buffer_bytes_used,
                                     void *context);
typedef herr_t (*H5D_gather_func_t)(const void *target_buffer, size_t target_buffer_bytes_used,
                                    void *context);

herr_t H5Dfill(const void *fill, hid_t fill_type, void *buffer, hid_t buffer_type, hid_t space);
herr_t H5Dgather(hid_t source_space, const void *source_buffer, hid_t type,
                 size_t target_buffer_size, void *target_buffer, H5D_gather_func_t visit,
                 void *context);
herr_t H5Diterate(void *buffer, hid_t type, hid_t space, H5D_operator_t visit, void *context);
herr_t H5Dscatter(H5D_scatter_func_t visit, void *context, hid_t type, hid_t target_space,
                  void *target_buffer);
herr_t H5Dvlen_get_buf_size(hid_t dataset, hid_t type, hid_t space, hsize_t *size);
herr_t H5Dvlen_reclaim(hid_t type, hid_t space, hid_t dxpl, void *buffer);

H5_API_END
