/* libhdf5.so.320: the binary interface of HDF5 2.x, which is the one our headers declare. */
#include "api/api.h"
#include "base/checked.h"

const struct abi abi = {
    .major = H5_VERS_MAJOR,
    .minor = H5_VERS_MINOR,
    .release = H5_VERS_RELEASE,
    .default_low_bound = H5F_LIBVER_V18,
    .latest_bound = H5F_LIBVER_V200,
    .chunk_cache_slots = 8191,
    .chunk_cache_bytes = 8 * MIB,
};
