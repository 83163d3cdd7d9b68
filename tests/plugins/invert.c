/* Filter 310: flips the bits of each byte that its client value has set. Its set-local step adds
 * the element size as a second value, by calling back into the library. */
#include <H5PLextern.h>

enum { INVERT_FILTER = 310 };

static herr_t set_local(hid_t creation, hid_t type, hid_t space)
{
    (void)space;
    unsigned flags, values[2] = {0xff, (unsigned)H5Tget_size(type)};
    size_t count = 1;
    if (H5Pget_filter_by_id2(creation, INVERT_FILTER, &flags, &count, values, 0, NULL, NULL) < 0)
        return -1;
    return H5Pmodify_filter(creation, INVERT_FILTER, flags, 2, values);
}

static size_t invert(unsigned flags, size_t count, const unsigned values[], size_t size,
                     size_t *capacity, void **data)
{
    (void)flags, (void)capacity;
    if (count != 2)
        return 0;
    unsigned char *bytes = *data;
    for (size_t i = 0; i < size; i++)
        bytes[i] ^= (unsigned char)values[0];
    return size;
}

H5PL_type_t H5PLget_plugin_type(void)
{
    return H5PL_TYPE_FILTER;
}

const void *H5PLget_plugin_info(void)
{
    static const H5Z_class2_t class = {H5Z_CLASS_T_VERS, INVERT_FILTER, 1,         1,
                                       "invert",         NULL,          set_local, invert};
    return &class;
}
