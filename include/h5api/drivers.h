/* The file drivers that come with the library, and their settings on a file access list. */
#pragma once

#include "files.h"

H5_API_BEGIN

typedef int H5FD_class_value_t;
typedef enum H5F_mem_t H5FD_mem_t;

#define H5FD_VFD_DEFAULT 0
#define H5_VFD_INVALID   (-1)
#define H5_VFD_SEC2      0
#define H5_VFD_CORE      1
#define H5_VFD_LOG       2
#define H5_VFD_FAMILY    3
#define H5_VFD_MULTI     4
#define H5_VFD_STDIO     5
#define H5_VFD_SPLITTER  6
#define H5_VFD_MPIO      7
#define H5_VFD_DIRECT    8
#define H5_VFD_MIRROR    9
#define H5_VFD_HDFS      10
#define H5_VFD_ROS3      11
#define H5_VFD_SUBFILING 12
#define H5_VFD_IOC       13
#define H5_VFD_ONION     14
#define H5_VFD_RESERVED  256
#define H5_VFD_MAX       65535

#define H5FD_CORE     H5_PREDEFINED(H5FD_CORE_id_g)
#define H5FD_DIRECT   H5_PREDEFINED(H5FD_DIRECT_id_g)
#define H5FD_FAMILY   H5_PREDEFINED(H5FD_FAMILY_id_g)
#define H5FD_LOG      H5_PREDEFINED(H5FD_LOG_id_g)
#define H5FD_MPIO     H5_PREDEFINED(H5FD_MPIO_id_g)
#define H5FD_MULTI    H5_PREDEFINED(H5FD_MULTI_id_g)
#define H5FD_ONION    H5_PREDEFINED(H5FD_ONION_id_g)
#define H5FD_ROS3     H5_PREDEFINED(H5FD_ROS3_id_g)
#define H5FD_SEC2     H5_PREDEFINED(H5FD_SEC2_id_g)
#define H5FD_SPLITTER H5_PREDEFINED(H5FD_SPLITTER_id_g)
#define H5FD_STDIO    H5_PREDEFINED(H5FD_STDIO_id_g)
extern hid_t H5FD_CORE_id_g, H5FD_DIRECT_id_g, H5FD_FAMILY_id_g, H5FD_LOG_id_g, H5FD_MPIO_id_g,
    H5FD_MULTI_id_g, H5FD_ONION_id_g, H5FD_ROS3_id_g, H5FD_SEC2_id_g, H5FD_SPLITTER_id_g,
    H5FD_STDIO_id_g;

#define H5FD_CORE_VALUE     H5_VFD_CORE
#define H5FD_DIRECT_VALUE   H5_VFD_DIRECT
#define H5FD_FAMILY_VALUE   H5_VFD_FAMILY
#define H5FD_HDFS           H5I_INVALID_HID
#define H5FD_HDFS_VALUE     H5_VFD_INVALID
#define H5FD_LOG_VALUE      H5_VFD_LOG
#define H5FD_ONION_VALUE    H5_VFD_ONION
#define H5FD_ROS3_VALUE     H5_VFD_ROS3
#define H5FD_SEC2_VALUE     H5_VFD_SEC2
#define H5FD_SPLITTER_VALUE H5_VFD_SPLITTER
#define H5FD_SUBFILING      H5I_INVALID_HID
#define H5FD_SUBFILING_NAME "subfiling"
#define H5FD_IOC            H5I_INVALID_HID
#define H5FD_IOC_NAME       "ioc"
#define H5FD_MIRROR         H5I_INVALID_HID

/* MPI-IO. */
#define H5D_ONE_LINK_CHUNK_IO_THRESHOLD  0
#define H5D_MULTI_CHUNK_IO_COL_THRESHOLD 60

typedef enum H5FD_mpio_xfer_t { H5FD_MPIO_INDEPENDENT, H5FD_MPIO_COLLECTIVE } H5FD_mpio_xfer_t;

typedef enum H5FD_mpio_chunk_opt_t {
    H5FD_MPIO_CHUNK_DEFAULT,
    H5FD_MPIO_CHUNK_ONE_IO,
    H5FD_MPIO_CHUNK_MULTI_IO
} H5FD_mpio_chunk_opt_t;

typedef enum H5FD_mpio_collective_opt_t {
    H5FD_MPIO_COLLECTIVE_IO,
    H5FD_MPIO_INDIVIDUAL_IO
} H5FD_mpio_collective_opt_t;

extern bool H5FD_mpi_opt_types_g;

herr_t H5Pset_dxpl_mpio(hid_t dxpl, H5FD_mpio_xfer_t mode);
herr_t H5Pget_dxpl_mpio(hid_t dxpl, H5FD_mpio_xfer_t *mode);
herr_t H5Pset_dxpl_mpio_chunk_opt(hid_t dxpl, H5FD_mpio_chunk_opt_t option_mode);
herr_t H5Pset_dxpl_mpio_chunk_opt_num(hid_t dxpl, unsigned chunks_per_rank);
herr_t H5Pset_dxpl_mpio_chunk_opt_ratio(hid_t dxpl, unsigned percent_of_ranks);
herr_t H5Pset_dxpl_mpio_collective_opt(hid_t dxpl, H5FD_mpio_collective_opt_t option_mode);
herr_t H5Pset_fapl_mpio(hid_t fapl, MPI_Comm communicator, MPI_Info info);
herr_t H5Pget_fapl_mpio(hid_t fapl, MPI_Comm *communicator, MPI_Info *info);

/* Local files and memory. */
#define MBOUNDARY_DEF 4096
#define FBSIZE_DEF    4096
#define CBSIZE_DEF    (16 * 1024 * 1024)

herr_t H5Pset_fapl_core(hid_t fapl, size_t increment, bool backing_store);
herr_t H5Pget_fapl_core(hid_t fapl, size_t *increment, bool *backing_store);
herr_t H5Pset_fapl_direct(hid_t fapl, size_t alignment, size_t block_size, size_t copy_size);
herr_t H5Pget_fapl_direct(hid_t fapl, size_t *boundary, size_t *block_size, size_t *copy_size);
herr_t H5Pset_fapl_family(hid_t fapl, hsize_t member_size, hid_t member_fapl);
herr_t H5Pget_fapl_family(hid_t fapl, hsize_t *member_size, hid_t *member_fapl);
herr_t H5Pset_fapl_multi(hid_t fapl, const H5FD_mem_t *member_map, const hid_t *member_fapl,
                         const char *const *member_name, const haddr_t *member_address, bool relax);
herr_t H5Pget_fapl_multi(hid_t fapl, H5FD_mem_t *member_map, hid_t *member_fapl, char **member_name,
                         haddr_t *member_address, bool *relax);
herr_t H5Pset_fapl_sec2(hid_t fapl);
herr_t H5Pset_fapl_split(hid_t fapl, const char *meta_extension, hid_t meta_list,
                         const char *raw_extension, hid_t raw_list);
herr_t H5Pset_fapl_stdio(hid_t fapl);

/* A file held in memory, and the callbacks that manage that memory. */
typedef enum {
    H5FD_FILE_IMAGE_OP_NO_OP,
    H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET,
    H5FD_FILE_IMAGE_OP_PROPERTY_LIST_COPY,
    H5FD_FILE_IMAGE_OP_PROPERTY_LIST_GET,
    H5FD_FILE_IMAGE_OP_PROPERTY_LIST_CLOSE,
    H5FD_FILE_IMAGE_OP_FILE_OPEN,
    H5FD_FILE_IMAGE_OP_FILE_RESIZE,
    H5FD_FILE_IMAGE_OP_FILE_CLOSE
} H5FD_file_image_op_t;

typedef struct {
    void *(*image_malloc)(size_t size, H5FD_file_image_op_t operation, void *context);
    void *(*image_memcpy)(void *target, const void *source, size_t size,
                          H5FD_file_image_op_t operation, void *context);
    void *(*image_realloc)(void *memory, size_t size, H5FD_file_image_op_t operation,
                           void *context);
    herr_t (*image_free)(void *memory, H5FD_file_image_op_t operation, void *context);
    void *(*udata_copy)(void *context);
    herr_t (*udata_free)(void *context);
    void *udata;
} H5FD_file_image_callbacks_t;

/* Logging. */
#define H5FD_LOG_TRUNCATE     0x1
#define H5FD_LOG_META_IO      H5FD_LOG_TRUNCATE
#define H5FD_LOG_LOC_READ     0x2
#define H5FD_LOG_LOC_WRITE    0x4
#define H5FD_LOG_LOC_SEEK     0x8
#define H5FD_LOG_LOC_IO       (H5FD_LOG_LOC_READ | H5FD_LOG_LOC_WRITE | H5FD_LOG_LOC_SEEK)
#define H5FD_LOG_FILE_READ    0x10
#define H5FD_LOG_FILE_WRITE   0x20
#define H5FD_LOG_FILE_IO      (H5FD_LOG_FILE_READ | H5FD_LOG_FILE_WRITE)
#define H5FD_LOG_FLAVOR       0x40
#define H5FD_LOG_NUM_READ     0x80
#define H5FD_LOG_NUM_WRITE    0x100
#define H5FD_LOG_NUM_SEEK     0x200
#define H5FD_LOG_NUM_TRUNCATE 0x400
#define H5FD_LOG_NUM_IO \
    (H5FD_LOG_NUM_READ | H5FD_LOG_NUM_WRITE | H5FD_LOG_NUM_SEEK | H5FD_LOG_NUM_TRUNCATE)
#define H5FD_LOG_TIME_OPEN     0x800
#define H5FD_LOG_TIME_STAT     0x1000
#define H5FD_LOG_TIME_READ     0x2000
#define H5FD_LOG_TIME_WRITE    0x4000
#define H5FD_LOG_TIME_SEEK     0x8000
#define H5FD_LOG_TIME_TRUNCATE 0x10000
#define H5FD_LOG_TIME_CLOSE    0x20000
#define H5FD_LOG_TIME_IO                                                                  \
    (H5FD_LOG_TIME_OPEN | H5FD_LOG_TIME_STAT | H5FD_LOG_TIME_READ | H5FD_LOG_TIME_WRITE | \
     H5FD_LOG_TIME_SEEK | H5FD_LOG_TIME_TRUNCATE | H5FD_LOG_TIME_CLOSE)
#define H5FD_LOG_ALLOC 0x40000
#define H5FD_LOG_FREE  0x80000
#define H5FD_LOG_ALL                                                                         \
    (H5FD_LOG_FREE | H5FD_LOG_ALLOC | H5FD_LOG_TIME_IO | H5FD_LOG_NUM_IO | H5FD_LOG_FLAVOR | \
     H5FD_LOG_FILE_IO | H5FD_LOG_LOC_IO | H5FD_LOG_META_IO)

herr_t H5Pset_fapl_log(hid_t fapl, const char *logfile, unsigned long long flags,
                       size_t buffer_size);

/* Revision history. */
#define H5FD_ONION_FAPL_INFO_VERSION_CURR                      1
#define H5FD_ONION_FAPL_INFO_CREATE_FLAG_ENABLE_PAGE_ALIGNMENT 0x1U
#define H5FD_ONION_FAPL_INFO_COMMENT_MAX_LEN                   255
#define H5FD_ONION_FAPL_INFO_REVISION_ID_LATEST                UINT64_MAX

typedef enum H5FD_onion_target_file_constant_t {
    H5FD_ONION_STORE_TARGET_ONION
} H5FD_onion_target_file_constant_t;

typedef struct H5FD_onion_fapl_info_t {
    uint8_t version;
    hid_t backing_fapl_id;
    uint32_t page_size;
    H5FD_onion_target_file_constant_t store_target;
    uint64_t revision_num;
    uint8_t force_write_open, creation_flags;
    char comment[H5FD_ONION_FAPL_INFO_COMMENT_MAX_LEN + 1];
} H5FD_onion_fapl_info_t;

herr_t H5FDonion_get_revision_count(const char *filename, hid_t fapl, uint64_t *revision_count);
herr_t H5Pset_fapl_onion(hid_t fapl, const H5FD_onion_fapl_info_t *config);
herr_t H5Pget_fapl_onion(hid_t fapl, H5FD_onion_fapl_info_t *config);

/* S3. */
#define H5FD_CURR_ROS3_FAPL_T_VERSION          1
#define H5FD_ROS3_MAX_REGION_LEN               32
#define H5FD_ROS3_MAX_SECRET_ID_LEN            128
#define H5FD_ROS3_MAX_SECRET_KEY_LEN           128
#define H5FD_ROS3_MAX_SECRET_TOK_LEN           4096
#define H5FD_ROS3_VFD_DEFAULT_LOG_FILE         "hdf5_ros3_vfd.log"
#define HDF5_ROS3_VFD_DEBUG                    "HDF5_ROS3_VFD_DEBUG"
#define HDF5_ROS3_VFD_LOG_LEVEL                "HDF5_ROS3_VFD_LOG_LEVEL"
#define HDF5_ROS3_VFD_LOG_FILE                 "HDF5_ROS3_VFD_LOG_FILE"
#define HDF5_ROS3_VFD_FORCE_PATH_STYLE         "HDF5_ROS3_VFD_FORCE_PATH_STYLE"
#define HDF5_ROS3_VFD_DEFAULT_BLOCK_SIZE       16777216
#define HDF5_ROS3_VFD_DEFAULT_BLOCK_CACHE_SIZE 134217728

typedef struct H5FD_ros3_fapl_t {
    int32_t version;
    bool authenticate;
    char aws_region[H5FD_ROS3_MAX_REGION_LEN + 1];
    char secret_id[H5FD_ROS3_MAX_SECRET_ID_LEN + 1];
    char secret_key[H5FD_ROS3_MAX_SECRET_KEY_LEN + 1];
} H5FD_ros3_fapl_t;

herr_t H5Pset_fapl_ros3(hid_t fapl, const H5FD_ros3_fapl_t *config);
herr_t H5Pget_fapl_ros3(hid_t fapl, H5FD_ros3_fapl_t *config);
herr_t H5Pset_fapl_ros3_block_caching(hid_t fapl, size_t block_size, size_t block_cache_size,
                                      bool lock_superblock);
herr_t H5Pget_fapl_ros3_block_caching(hid_t fapl, size_t *block_size, size_t *block_cache_size,
                                      bool *lock_superblock);
herr_t H5Pset_fapl_ros3_endpoint(hid_t fapl, const char *endpoint);
herr_t H5Pget_fapl_ros3_endpoint(hid_t fapl, size_t size, char *endpoint);
herr_t H5Pset_fapl_ros3_token(hid_t fapl, const char *token);
herr_t H5Pget_fapl_ros3_token(hid_t fapl, size_t size, char *token);

/* Writing two copies. */
#define H5FD_CURR_SPLITTER_VFD_CONFIG_VERSION 1
#define H5FD_SPLITTER_PATH_MAX                4096
#define H5FD_SPLITTER_MAGIC                   0x2B916880

typedef struct H5FD_splitter_vfd_config_t {
    int32_t magic;
    unsigned version;
    hid_t rw_fapl_id, wo_fapl_id;
    char wo_path[H5FD_SPLITTER_PATH_MAX + 1];
    char log_file_path[H5FD_SPLITTER_PATH_MAX + 1];
    bool ignore_wo_errs;
} H5FD_splitter_vfd_config_t;

herr_t H5Pset_fapl_splitter(hid_t fapl, H5FD_splitter_vfd_config_t *config);
herr_t H5Pget_fapl_splitter(hid_t fapl, H5FD_splitter_vfd_config_t *config);

H5_API_END
