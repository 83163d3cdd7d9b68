/* Linked into each outside program. */
#include <hdf5_hl.h>

#ifdef __OPTIMIZE__
#error "Tutti's own flags have reached a program that did not ask for them"
#endif

#if !H5_HAVE_PARALLEL || !H5_HAVE_ZLIB_H || !H5_HAVE_FILTER_SZIP
#error "netCDF's build looks for these"
#endif

/* Tutti has functions of these names, which its archive must keep to itself. */
int buffer_free, error_warn;

herr_t set_units(hid_t file)
{
    return H5LTset_attribute_string(file, "field", "units", "kelvin");
}
