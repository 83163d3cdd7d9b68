/* The identifiers of the file drivers and VOL connectors that stock comes with. Programs compare
 * against them whether or not Tutti has the driver. */
#include "api/ids.h"
#include "api/startup.h"

#define BUILT_IN(X)                             \
    X(H5FD_SEC2_id_g, H5I_VFL, "sec2")          \
    X(H5FD_CORE_id_g, H5I_VFL, "core")          \
    X(H5FD_LOG_id_g, H5I_VFL, "log")            \
    X(H5FD_FAMILY_id_g, H5I_VFL, "family")      \
    X(H5FD_MULTI_id_g, H5I_VFL, "multi")        \
    X(H5FD_STDIO_id_g, H5I_VFL, "stdio")        \
    X(H5FD_SPLITTER_id_g, H5I_VFL, "splitter")  \
    X(H5FD_MPIO_id_g, H5I_VFL, "mpio")          \
    X(H5FD_DIRECT_id_g, H5I_VFL, "direct")      \
    X(H5FD_ROS3_id_g, H5I_VFL, "ros3")          \
    X(H5FD_ONION_id_g, H5I_VFL, "onion")        \
    X(H5VL_NATIVE_g, H5I_VOL, H5VL_NATIVE_NAME) \
    X(H5VL_PASSTHRU_g, H5I_VOL, H5VL_PASSTHRU_NAME)

#define AS_GLOBAL(global, ...) hid_t global = H5I_INVALID_HID;
BUILT_IN(AS_GLOBAL)

/* Stock's switch for MPI derived datatypes, which Tutti does not consult. */
bool H5FD_mpi_opt_types_g = true;

/* The object of each identifier is its name. */
status drivers_start(void)
{
#define AS_REGISTRATION(global, kind, name) TRY(id_predefine(&global, kind, name));
    BUILT_IN(AS_REGISTRATION)
    return OK;
}
