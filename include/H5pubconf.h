/* What this library offers. Build systems search this file's text, so its values are literal.
 * CMake's FindHDF5 also wants exactly one space before each. */
// clang-format off
#pragma once

#define H5_VERSION "2.2.0"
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
