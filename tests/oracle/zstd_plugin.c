/* Lets Debian's stock HDF5, which has no plugin for it, read filter 32015: one Zstandard frame. */
#include <H5PLextern.h>
#include <zstd.h>

enum { ZSTD_FILTER = 32015 };

static size_t decode(unsigned flags, size_t value_count, const unsigned values[], size_t size,
                     size_t *capacity, void **chunk)
{
    (void)value_count;
    (void)values;
    if (!(flags & H5Z_FLAG_REVERSE))
        return 0;
    unsigned long long length = ZSTD_getFrameContentSize(*chunk, size);
    if (length == ZSTD_CONTENTSIZE_ERROR || length == ZSTD_CONTENTSIZE_UNKNOWN)
        return 0;
    void *decoded = H5allocate_memory(length, false);
    if (!decoded || ZSTD_decompress(decoded, length, *chunk, size) != length ||
        H5free_memory(*chunk) < 0) {
        (void)H5free_memory(decoded);
        return 0;
    }
    *chunk = decoded;
    *capacity = length;
    return length;
}

H5PL_type_t H5PLget_plugin_type(void)
{
    return H5PL_TYPE_FILTER;
}

const void *H5PLget_plugin_info(void)
{
    static const H5Z_class2_t filter = {
        .version = H5Z_CLASS_T_VERS,
        .id = ZSTD_FILTER,
        .decoder_present = 1,
        .name = "zstd",
        .filter = decode,
    };
    return &filter;
}
