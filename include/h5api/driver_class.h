/* For programs that bring a file driver of their own. */
#pragma once

#include "drivers.h"

H5_API_BEGIN

#define H5FD_CLASS_VERSION 0x1

/* What a driver can do. */
#define H5FD_FEAT_AGGREGATE_METADATA        0x1
#define H5FD_FEAT_ACCUMULATE_METADATA_WRITE 0x2
#define H5FD_FEAT_ACCUMULATE_METADATA_READ  0x4
#define H5FD_FEAT_ACCUMULATE_METADATA \
    (H5FD_FEAT_ACCUMULATE_METADATA_WRITE | H5FD_FEAT_ACCUMULATE_METADATA_READ)
#define H5FD_FEAT_DATA_SIEVE                   0x8
#define H5FD_FEAT_AGGREGATE_SMALLDATA          0x10
#define H5FD_FEAT_IGNORE_DRVRINFO              0x20
#define H5FD_FEAT_DIRTY_DRVRINFO_LOAD          0x40
#define H5FD_FEAT_POSIX_COMPAT_HANDLE          0x80
#define H5FD_FEAT_HAS_MPI                      0x100
#define H5FD_FEAT_ALLOCATE_EARLY               0x200
#define H5FD_FEAT_ALLOW_FILE_IMAGE             0x400
#define H5FD_FEAT_CAN_USE_FILE_IMAGE_CALLBACKS 0x800
#define H5FD_FEAT_SUPPORTS_SWMR_IO             0x1000
#define H5FD_FEAT_USE_ALLOC_SIZE               0x2000
#define H5FD_FEAT_PAGED_AGGR                   0x4000
#define H5FD_FEAT_DEFAULT_VFD_COMPATIBLE       0x8000
#define H5FD_FEAT_MEMMANAGE                    0x10000

/* Requests to a driver's ctl callback. */
#define H5FD_CTL_OPC_RESERVED                512
#define H5FD_CTL_OPC_EXPER_MIN               H5FD_CTL_OPC_RESERVED
#define H5FD_CTL_OPC_EXPER_MAX               (H5FD_CTL_OPC_RESERVED + 511)
#define H5FD_CTL_INVALID_OPCODE              0
#define H5FD_CTL_TEST_OPCODE                 1
#define H5FD_CTL_GET_MPI_COMMUNICATOR_OPCODE 2
#define H5FD_CTL_GET_MPI_INFO_OPCODE         9
#define H5FD_CTL_GET_MPI_RANK_OPCODE         3
#define H5FD_CTL_GET_MPI_SIZE_OPCODE         4
#define H5FD_CTL_MEM_ALLOC                   5
#define H5FD_CTL_MEM_FREE                    6
#define H5FD_CTL_MEM_COPY                    7
#define H5FD_CTL_GET_MPI_FILE_SYNC_OPCODE    8
#define H5FD_CTL_FAIL_IF_UNKNOWN_FLAG        0x1
#define H5FD_CTL_ROUTE_TO_TERMINAL_VFD_FLAG  0x2

typedef struct H5FD_ctl_memcpy_args_t {
    void *dstbuf;
    hsize_t dst_off;
    const void *srcbuf;
    hsize_t src_off;
    size_t len;
} H5FD_ctl_memcpy_args_t;

/* The kind of space that each newer structure takes. */
#define H5FD_MEM_FHEAP_HDR        H5FD_MEM_OHDR
#define H5FD_MEM_FHEAP_IBLOCK     H5FD_MEM_OHDR
#define H5FD_MEM_FHEAP_DBLOCK     H5FD_MEM_LHEAP
#define H5FD_MEM_FHEAP_HUGE_OBJ   H5FD_MEM_DRAW
#define H5FD_MEM_FSPACE_HDR       H5FD_MEM_OHDR
#define H5FD_MEM_FSPACE_SINFO     H5FD_MEM_LHEAP
#define H5FD_MEM_SOHM_TABLE       H5FD_MEM_OHDR
#define H5FD_MEM_SOHM_INDEX       H5FD_MEM_BTREE
#define H5FD_MEM_EARRAY_HDR       H5FD_MEM_OHDR
#define H5FD_MEM_EARRAY_IBLOCK    H5FD_MEM_OHDR
#define H5FD_MEM_EARRAY_SBLOCK    H5FD_MEM_BTREE
#define H5FD_MEM_EARRAY_DBLOCK    H5FD_MEM_LHEAP
#define H5FD_MEM_EARRAY_DBLK_PAGE H5FD_MEM_LHEAP
#define H5FD_MEM_FARRAY_HDR       H5FD_MEM_OHDR
#define H5FD_MEM_FARRAY_DBLOCK    H5FD_MEM_LHEAP
#define H5FD_MEM_FARRAY_DBLK_PAGE H5FD_MEM_LHEAP

/* Initialisers for fl_map. */
#define H5FD_FLMAP_OF(metadata, raw)                               \
    {                                                              \
        metadata, metadata, metadata, raw, raw, metadata, metadata \
    }
#define H5FD_FLMAP_DEFAULT   H5FD_FLMAP_OF(H5FD_MEM_DEFAULT, H5FD_MEM_DEFAULT)
#define H5FD_FLMAP_SINGLE    H5FD_FLMAP_OF(H5FD_MEM_SUPER, H5FD_MEM_SUPER)
#define H5FD_FLMAP_DICHOTOMY H5FD_FLMAP_OF(H5FD_MEM_SUPER, H5FD_MEM_DRAW)

typedef struct H5FD_t H5FD_t;

typedef struct H5FD_class_t {
    unsigned version;
    H5FD_class_value_t value;
    const char *name;
    haddr_t maxaddr;
    H5F_close_degree_t fc_degree;
    herr_t (*terminate)(void);
    hsize_t (*sb_size)(H5FD_t *file);
    herr_t (*sb_encode)(H5FD_t *file, char *name, unsigned char *bytes);
    herr_t (*sb_decode)(H5FD_t *file, const char *name, const unsigned char *bytes);
    size_t fapl_size;
    void *(*fapl_get)(H5FD_t *file);
    void *(*fapl_copy)(const void *fapl);
    herr_t (*fapl_free)(void *fapl);
    size_t dxpl_size;
    void *(*dxpl_copy)(const void *dxpl);
    herr_t (*dxpl_free)(void *dxpl);
    H5FD_t *(*open)(const char *name, unsigned flags, hid_t fapl, haddr_t max_address);
    herr_t (*close)(H5FD_t *file);
    int (*cmp)(const H5FD_t *first, const H5FD_t *second);
    herr_t (*query)(const H5FD_t *first, unsigned long *flags);
    herr_t (*get_type_map)(const H5FD_t *file, H5FD_mem_t *type_map);
    haddr_t (*alloc)(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, hsize_t size);
    herr_t (*free)(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, haddr_t address, hsize_t size);
    haddr_t (*get_eoa)(const H5FD_t *file, H5FD_mem_t type);
    herr_t (*set_eoa)(H5FD_t *file, H5FD_mem_t type, haddr_t address);
    haddr_t (*get_eof)(const H5FD_t *file, H5FD_mem_t type);
    herr_t (*get_handle)(H5FD_t *file, hid_t fapl, void **file_handle);
    herr_t (*read)(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, haddr_t address, size_t size,
                   void *buffer);
    herr_t (*write)(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, haddr_t address, size_t size,
                    const void *buffer);
    herr_t (*read_vector)(H5FD_t *file, hid_t dxpl, uint32_t count, H5FD_mem_t types[],
                          haddr_t addresses[], size_t sizes[], void *buffers[]);
    herr_t (*write_vector)(H5FD_t *file, hid_t dxpl, uint32_t count, H5FD_mem_t types[],
                           haddr_t addresses[], size_t sizes[], const void *buffers[]);
    herr_t (*read_selection)(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, size_t count,
                             hid_t memory_spaces[], hid_t file_spaces[], haddr_t offsets[],
                             size_t element_sizes[], void *buffers[]);
    herr_t (*write_selection)(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, size_t count,
                              hid_t memory_spaces[], hid_t file_spaces[], haddr_t offsets[],
                              size_t element_sizes[], const void *buffers[]);
    herr_t (*flush)(H5FD_t *file, hid_t dxpl, bool closing);
    herr_t (*truncate)(H5FD_t *file, hid_t dxpl, bool closing);
    herr_t (*lock)(H5FD_t *file, bool writable);
    herr_t (*unlock)(H5FD_t *file);
    herr_t (*del)(const char *name, hid_t fapl);
    herr_t (*ctl)(H5FD_t *file, uint64_t op_code, uint64_t flags, const void *input, void **output);
    H5FD_mem_t fl_map[H5FD_MEM_NTYPES];
} H5FD_class_t;

typedef struct H5FD_free_t {
    haddr_t addr;
    hsize_t size;
    struct H5FD_free_t *next;
} H5FD_free_t;

typedef hid_t (*H5FD_init_t)(void);

/* The first member of a driver's own record of an open file. */
struct H5FD_t {
    hid_t driver_id;
    const H5FD_class_t *cls;
    unsigned long fileno;
    unsigned access_flags;
    unsigned long feature_flags;
    haddr_t maxaddr, base_addr;
    hsize_t threshold, alignment;
    bool paged_aggr;
};

haddr_t H5FDalloc(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, hsize_t size);
herr_t H5FDclose(H5FD_t *file);
int H5FDcmp(const H5FD_t *first, const H5FD_t *second);
herr_t H5FDctl(H5FD_t *file, uint64_t op_code, uint64_t flags, const void *input, void **output);
herr_t H5FDdelete(const char *name, hid_t fapl);
herr_t H5FDdriver_query(hid_t driver, unsigned long *flags);
herr_t H5FDflush(H5FD_t *file, hid_t dxpl, bool closing);
herr_t H5FDfree(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, haddr_t address, hsize_t size);
htri_t H5FDis_driver_registered_by_name(const char *driver_name);
htri_t H5FDis_driver_registered_by_value(H5FD_class_value_t driver_value);
herr_t H5FDlock(H5FD_t *file, bool writable);
H5FD_t *H5FDopen(const char *name, unsigned flags, hid_t fapl, haddr_t max_address);
herr_t H5FDquery(const H5FD_t *file, unsigned long *flags);
herr_t H5FDread(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, haddr_t address, size_t size,
                void *buffer);
herr_t H5FDread_from_selection(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, uint32_t count,
                               hid_t memory_spaces[], hid_t file_spaces[], haddr_t offsets[],
                               size_t element_sizes[], void *buffers[]);
herr_t H5FDread_selection(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, uint32_t count,
                          hid_t memory_spaces[], hid_t file_spaces[], haddr_t offsets[],
                          size_t element_sizes[], void *buffers[]);
herr_t H5FDread_vector(H5FD_t *file, hid_t dxpl, uint32_t count, H5FD_mem_t types[],
                       haddr_t addresses[], size_t sizes[], void *buffers[]);
herr_t H5FDread_vector_from_selection(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, uint32_t count,
                                      hid_t memory_spaces[], hid_t file_spaces[], haddr_t offsets[],
                                      size_t element_sizes[], void *buffers[]);
hid_t H5FDregister(const H5FD_class_t *cls);
herr_t H5FDtruncate(H5FD_t *file, hid_t dxpl, bool closing);
herr_t H5FDunlock(H5FD_t *file);
herr_t H5FDunregister(hid_t driver);
herr_t H5FDwrite(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, haddr_t address, size_t size,
                 const void *buffer);
herr_t H5FDwrite_from_selection(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, uint32_t count,
                                hid_t memory_spaces[], hid_t file_spaces[], haddr_t offsets[],
                                size_t element_sizes[], const void *buffers[]);
herr_t H5FDwrite_selection(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, uint32_t count,
                           hid_t memory_spaces[], hid_t file_spaces[], haddr_t offsets[],
                           size_t element_sizes[], const void *buffers[]);
herr_t H5FDwrite_vector(H5FD_t *file, hid_t dxpl, uint32_t count, H5FD_mem_t types[],
                        haddr_t addresses[], size_t sizes[], const void *buffers[]);
herr_t H5FDwrite_vector_from_selection(H5FD_t *file, H5FD_mem_t type, hid_t dxpl, uint32_t count,
                                       hid_t memory_spaces[], hid_t file_spaces[],
                                       haddr_t offsets[], size_t element_sizes[],
                                       const void *buffers[]);
herr_t H5FDset_eoa(H5FD_t *file, H5FD_mem_t type, haddr_t eoa);
haddr_t H5FDget_eoa(H5FD_t *file, H5FD_mem_t type);
haddr_t H5FDget_eof(H5FD_t *file, H5FD_mem_t type);
herr_t H5FDget_vfd_handle(H5FD_t *file, hid_t fapl, void **file_handle);

H5_API_END
