/* The two functions that a plugin defines. */
#pragma once

#include "hdf5.h"

H5_API_BEGIN

#define H5PLUGIN_DLL H5_DLL

const void *H5PLget_plugin_info(void);
H5PL_type_t H5PLget_plugin_type(void);

H5_API_END
