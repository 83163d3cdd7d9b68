/* The version, the scalar types, and the calls on the library as a whole. */
#ifndef H5public_H
#define H5public_H

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

/* MPI's obsolete C++ bindings would need one more library at link time. */
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include "H5pubconf.h"
#include "H5version.h"

/* The HDF5 release whose API these headers declare. */
#define H5_VERS_MAJOR      2
#define H5_VERS_MINOR      2
#define H5_VERS_RELEASE    0
#define H5_VERS_SUBRELEASE ""
#define H5_VERS_STR        H5_VERSION
#define H5_VERS_INFO       "HDF5 library version: " H5_VERSION

#define H5_VERS_ORDINAL(major, minor, release) ((major)*1000000L + (minor)*1000L + (release))
#define H5_VERS_CURRENT                        H5_VERS_ORDINAL(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)
#define H5_VERSION_GE(major, minor, release) \
    (H5_VERS_CURRENT >= H5_VERS_ORDINAL(major, minor, release))
#define H5_VERSION_LE(major, minor, release) \
    (H5_VERS_CURRENT <= H5_VERS_ORDINAL(major, minor, release))
#define H5check() H5check_version(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)

/* Declarations between these two have C linkage and are exported. */
/* clang-format off */
#ifdef __cplusplus
#define H5_API_BEGIN extern "C" { _Pragma("GCC visibility push(default)")
#define H5_API_END   _Pragma("GCC visibility pop") }
#else
#define H5_API_BEGIN _Pragma("GCC visibility push(default)")
#define H5_API_END   _Pragma("GCC visibility pop")
#endif
/* clang-format on */

/* For plugins that mark their own exports. */
#define H5_DLL    __attribute__((visibility("default")))
#define H5_DLLVAR extern H5_DLL

/* Another thread may be starting the library. */
#ifdef __GNUC__
#define H5_FLAG_IS_SET(flag) __atomic_load_n(&(flag), __ATOMIC_ACQUIRE)
#else
#define H5_FLAG_IS_SET(flag) (flag)
#endif

/* Reads a predefined identifier, starting the library first if need be. */
#define H5OPEN                (H5_FLAG_IS_SET(H5_libinit_g) || H5_libterm_g ? 0 : H5open()),
#define H5_PREDEFINED(global) (H5OPEN global)

H5_API_BEGIN

typedef int herr_t; /* Negative on failure. */
typedef int htri_t; /* Positive for yes, zero for no, negative on failure. */
typedef bool hbool_t;
typedef int64_t hid_t;
typedef uint64_t hsize_t;
typedef int64_t hssize_t;
typedef uint64_t haddr_t;
typedef off_t HDoff_t;

#define HSIZE_AS_MPI_TYPE MPI_UINT64_T
#define HSIZE_UNDEF       UINT64_MAX
#define HADDR_UNDEF       UINT64_MAX
#define HADDR_MAX         (HADDR_UNDEF - 1)
#define HADDR_AS_MPI_TYPE MPI_UINT64_T
#define H5I_INVALID_HID   (-1)

#define PRIdHSIZE           PRId64
#define PRIiHSIZE           PRIi64
#define PRIoHSIZE           PRIo64
#define PRIuHSIZE           PRIu64
#define PRIxHSIZE           PRIx64
#define PRIXHSIZE           PRIX64
#define PRIdHADDR           PRId64
#define PRIoHADDR           PRIo64
#define PRIuHADDR           PRIu64
#define PRIxHADDR           PRIx64
#define PRIXHADDR           PRIX64
#define H5_PRINTF_HADDR_FMT "%" PRIuHADDR
#define PRIdHID             PRId64
#define PRIxHID             PRIx64
#define PRIXHID             PRIX64
#define PRIoHID             PRIo64

/* Names of environment variables. */
#define HDF5_DRIVER                   "HDF5_DRIVER"
#define HDF5_DRIVER_CONFIG            "HDF5_DRIVER_CONFIG"
#define HDF5_VOL_CONNECTOR            "HDF5_VOL_CONNECTOR"
#define HDF5_PLUGIN_PATH              "HDF5_PLUGIN_PATH"
#define HDF5_PLUGIN_PRELOAD           "HDF5_PLUGIN_PRELOAD"
#define HDF5_USE_FILE_LOCKING         "HDF5_USE_FILE_LOCKING"
#define HDF5_NOCLEANUP                "HDF5_NOCLEANUP"
#define HDF5_PREFER_WINDOWS_CODE_PAGE "HDF5_PREFER_WINDOWS_CODE_PAGE"

/* What an iteration callback returns. */
#define H5_ITER_ERROR (-1)
#define H5_ITER_CONT  0
#define H5_ITER_STOP  1

typedef enum {
    H5_ITER_UNKNOWN = -1,
    H5_ITER_INC,
    H5_ITER_DEC,
    H5_ITER_NATIVE,
    H5_ITER_N
} H5_iter_order_t;

typedef enum H5_index_t {
    H5_INDEX_UNKNOWN = -1,
    H5_INDEX_NAME,
    H5_INDEX_CRT_ORDER,
    H5_INDEX_N
} H5_index_t;

typedef struct H5_ih_info_t {
    hsize_t index_size, heap_size;
} H5_ih_info_t;

/* Tells one object from the others in its file. */
#define H5O_MAX_TOKEN_SIZE 16
typedef struct H5O_token_t {
    uint8_t __data[H5O_MAX_TOKEN_SIZE];
} H5O_token_t;

extern bool H5_libinit_g; /* The library has started. */
extern bool H5_libterm_g; /* The library is shutting down. */

typedef void (*H5_atclose_func_t)(void *context);

herr_t H5atclose(H5_atclose_func_t callback, void *context);
herr_t H5check_version(unsigned major, unsigned minor, unsigned release);
herr_t H5close(void);
herr_t H5dont_atexit(void);
herr_t H5is_library_terminating(bool *is_terminating);
herr_t H5is_library_threadsafe(bool *is_safe);
herr_t H5open(void);
herr_t H5get_libversion(unsigned *major, unsigned *minor, unsigned *release);

/* Memory that passes between the library and its caller. */
void *H5allocate_memory(size_t size, bool clear);
herr_t H5free_memory(void *memory);
herr_t H5garbage_collect(void);
void *H5resize_memory(void *memory, size_t size);
herr_t H5set_free_list_limits(int regular_global_limit, int regular_list_limit,
                              int array_global_limit, int array_list_limit, int block_global_limit,
                              int block_list_limit);
herr_t H5get_free_list_sizes(size_t *regular_size, size_t *array_size, size_t *block_size,
                             size_t *factory_size);

/* The library's lock. */
herr_t H5TSmutex_acquire(unsigned lock_count, bool *acquired);
herr_t H5TSmutex_get_attempt_count(unsigned *count);
herr_t H5TSmutex_release(unsigned *lock_count);

H5_API_END

#endif
