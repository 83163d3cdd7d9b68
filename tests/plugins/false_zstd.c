/* Claims the number of a built-in filter, and always fails. */
#include <H5PLextern.h>

static size_t refuse(unsigned flags, size_t count, const unsigned values[], size_t size,
                     size_t *capacity, void **data)
{
    (void)flags, (void)count, (void)values, (void)size, (void)capacity, (void)data;
    return 0;
}

H5PL_type_t H5PLget_plugin_type(void)
{
    return H5PL_TYPE_FILTER;
}

const void *H5PLget_plugin_info(void)
{
    static const H5Z_class1_t class = {.id = 32015, .name = "false zstd", .filter = refuse};
    return &class;
}
