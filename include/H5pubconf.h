/* What this library offers. Build systems search this file's text, so its values are literal.
 * CMake's FindHDF5 also wants exactly one space before each. */
// clang-format off
#pragma once

#define H5_VERSION "2.2.0"
#define H5_PACKAGE "hdf5"
#define H5_PACKAGE_TARNAME "hdf5"
#define H5_PACKAGE_NAME "HDF5"
#define H5_PACKAGE_VERSION H5_VERSION
#define H5_PACKAGE_STRING H5_PACKAGE_NAME " " H5_VERSION

#define H5_HAVE_PARALLEL 1
#define H5_HAVE_PARALLEL_FILTERED_WRITES 1
#define H5_HAVE_THREADSAFE 1
#define H5_HAVE_FILTER_DEFLATE 1
#define H5_HAVE_FILTER_SZIP 1
#define H5_HAVE_COMPLEX_NUMBERS 1
#define H5_HAVE_C99_COMPLEX_NUMBERS 1
#define H5_INCLUDE_HL 1
#define H5_HAVE_DIRECT 1
#define H5_HAVE_MPI_MULTI_LANG_Comm 1
#define H5_HAVE_MPI_MULTI_LANG_Info 1
#define H5_USE_FILE_LOCKING 1
#define H5_IGNORE_DISABLED_FILE_LOCKS 1
#define H5_DEFAULT_PLUGINDIR "/usr/local/hdf5/lib/plugin"

/* netCDF and others take these as the sign that the two filters are there. */
#define H5_HAVE_LIBZ 1
#define H5_HAVE_ZLIB_H 1
#define H5_HAVE_LIBSZ 1
#define H5_HAVE_SZLIB_H 1

/* Programs and plugins borrow these in place of tests of their own. Every Linux has them. */
#define H5_HAVE_ALARM 1
#define H5_HAVE_ARPA_INET_H 1
#define H5_HAVE_ASPRINTF 1
#define H5_HAVE_ATTRIBUTE 1
#define H5_HAVE_CLOCK_GETTIME 1
#define H5_HAVE_DIRENT_H 1
#define H5_HAVE_DLFCN_H 1
#define H5_HAVE_FCNTL 1
#define H5_HAVE_FLOCK 1
#define H5_HAVE_FORK 1
#define H5_HAVE_GETHOSTNAME 1
#define H5_HAVE_GETRUSAGE 1
#define H5_HAVE_GETTIMEOFDAY 1
#define H5_HAVE_IOCTL 1
#define H5_HAVE_LIBDL 1
#define H5_HAVE_LIBM 1
#define H5_HAVE_NETDB_H 1
#define H5_HAVE_NETINET_IN_H 1
#define H5_HAVE_PREADWRITE 1
#define H5_HAVE_PTHREAD_H 1
#define H5_HAVE_PWD_H 1
#define H5_HAVE_STAT_ST_BLOCKS 1
#define H5_HAVE_STRCASESTR 1
#define H5_HAVE_STRDUP 1
#define H5_HAVE_SYMLINK 1
#define H5_HAVE_SYS_FILE_H 1
#define H5_HAVE_SYS_IOCTL_H 1
#define H5_HAVE_SYS_RESOURCE_H 1
#define H5_HAVE_SYS_SOCKET_H 1
#define H5_HAVE_SYS_STAT_H 1
#define H5_HAVE_SYS_TIME_H 1
#define H5_HAVE_TMPFILE 1
#define H5_HAVE_UNISTD_H 1
#define H5_HAVE_VASPRINTF 1
#define H5_HAVE_WAITPID 1

/* Tutti runs on LP64 systems. */
#define H5_SIZEOF_HSIZE_T 8
#define H5_SIZEOF_HSSIZE_T 8
#define H5_SIZEOF_HADDR_T 8
#define H5_SIZEOF_BOOL 1
#define H5_SIZEOF_CHAR 1
#define H5_SIZEOF_DOUBLE 8
#define H5_SIZEOF_FLOAT 4
#define H5_SIZEOF_INT 4
#define H5_SIZEOF_INT16_T 2
#define H5_SIZEOF_INT32_T 4
#define H5_SIZEOF_INT64_T 8
#define H5_SIZEOF_INT8_T 1
#define H5_SIZEOF_SIZE_T 8
#define H5_SIZEOF_SSIZE_T 8
#define H5_SIZEOF_LONG 8
#define H5_SIZEOF_LONG_LONG 8
#define H5_SIZEOF_OFF_T 8
#define H5_SIZEOF_PTRDIFF_T 8
#define H5_SIZEOF_SHORT 2
#define H5_SIZEOF_TIME_T 8
#define H5_SIZEOF_UINT16_T 2
#define H5_SIZEOF_UINT32_T 4
#define H5_SIZEOF_UINT64_T 8
#define H5_SIZEOF_UINT8_T 1
#define H5_SIZEOF_UNSIGNED 4
#define H5_SIZEOF_HID_T 8
#define H5_SIZEOF_LONG_DOUBLE __SIZEOF_LONG_DOUBLE__
#define H5_SIZEOF_FLOAT_COMPLEX 8
#define H5_SIZEOF_DOUBLE_COMPLEX 16
#define H5_SIZEOF_LONG_DOUBLE_COMPLEX (2 * __SIZEOF_LONG_DOUBLE__)
