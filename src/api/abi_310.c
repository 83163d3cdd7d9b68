/* libhdf5.so.310: the binary interface of HDF5 1.14, and the symbols that only it has. */
#include "api/api.h"
#include "base/checked.h"

const struct abi abi = {
    .major = 1,
    .minor = 14,
    .release = 6,
    .default_low_bound = H5F_LIBVER_EARLIEST,
    .superblock_limits_bounds = true,
    .latest_bound = H5F_LIBVER_V114,
    .chunk_cache_slots = 521,
    .chunk_cache_bytes = MIB,
};

/* These three gained a number in 2.0. */
#undef H5Dread_chunk
#undef H5Iregister_type
#undef H5Tdecode

H5_DLL herr_t H5Dread_chunk(hid_t dataset, hid_t dxpl, const hsize_t *offset, uint32_t *filters,
                            void *buffer)
{
    return H5Dread_chunk1(dataset, dxpl, offset, filters, buffer);
}

H5_DLL H5I_type_t H5Iregister_type(size_t hash_size, unsigned reserved, H5I_free_t release)
{
    return H5Iregister_type1(hash_size, reserved, release);
}

H5_DLL hid_t H5Tdecode(const void *buffer)
{
    return H5Tdecode1(buffer);
}

/* In 1.14 a driver's or connector's identifier is the result of a call. */
H5_DLL hid_t H5FDperform_init(H5FD_init_t get_identifier)
{
    API_SCOPE_CLEARING(false);
    if (!get_identifier)
        return api_herr(FAIL(E_ARGUMENT, "the driver's start-up function is NULL"));
    return get_identifier();
}

#define IDENTIFIER_CALL(call, identifier) \
    H5_DLL hid_t call(void)               \
    {                                     \
        return identifier;                \
    }

IDENTIFIER_CALL(H5FD_core_init, H5FD_CORE)
IDENTIFIER_CALL(H5FD_direct_init, H5FD_DIRECT)
IDENTIFIER_CALL(H5FD_family_init, H5FD_FAMILY)
IDENTIFIER_CALL(H5FD_log_init, H5FD_LOG)
IDENTIFIER_CALL(H5FD_mpio_init, H5FD_MPIO)
IDENTIFIER_CALL(H5FD_multi_init, H5FD_MULTI)
IDENTIFIER_CALL(H5FD_onion_init, H5FD_ONION)
IDENTIFIER_CALL(H5FD_ros3_init, H5FD_ROS3)
IDENTIFIER_CALL(H5FD_sec2_init, H5FD_SEC2)
IDENTIFIER_CALL(H5FD_splitter_init, H5FD_SPLITTER)
IDENTIFIER_CALL(H5FD_stdio_init, H5FD_STDIO)
IDENTIFIER_CALL(H5VL_native_register, H5VL_NATIVE)
IDENTIFIER_CALL(H5VL_pass_through_register, H5VL_PASSTHRU)
