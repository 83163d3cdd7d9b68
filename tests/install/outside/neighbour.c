/* Linked into each outside program. */
#include <hdf5_hl.h>

#ifdef __OPTIMIZE__
#error "Tutti's own flags have reached a program that did not ask for them"
#endif

/* Tutti has functions of these names, which its archive must keep to itself. */
int buffer_free, error_warn;

herr_t set_units(hid_t file)
{
    return H5LTset_attribute_string(file, "field", "units", "kelvin");
}
