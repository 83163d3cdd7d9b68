/* The high-level calls that Tutti lacks, each with its error value and its feature. They exist so
 * that programs which bind every symbol at load can start. */
#include "highlevel/scope.h"

static void refuse(const char *call, const char *feature)
{
    const struct scope *scope = &(struct scope){.call = call};
    REFUSE(H5E_ARGS, H5E_UNSUPPORTED, "%s is not supported: Tutti lacks %s", call, feature);
}

/* One signature serves every call, as in api/unsupported.c. */
#define LACK(call, error_value, feature)                \
    H5_DLL int64_t lacking_##call(void) __asm__(#call); \
    int64_t lacking_##call(void)                        \
    {                                                   \
        refuse(#call, feature);                         \
        return error_value;                             \
    }                                                   \
    _Static_assert(sizeof(void *) == sizeof(int64_t), "a 64-bit ABI")

LACK(H5LTtext_to_dtype, -1, "datatypes from text");
LACK(H5LTopen_file_image, -1, "file images");

#define DIRECT "the H5DO calls for appending and direct chunk access"
LACK(H5DOappend, -1, DIRECT);
LACK(H5DOread_chunk, -1, DIRECT);
LACK(H5DOwrite_chunk, -1, DIRECT);

#define IMAGES "the image and palette calls"
LACK(H5IMget_image_info, -1, IMAGES);
LACK(H5IMget_npalettes, -1, IMAGES);
LACK(H5IMget_palette, -1, IMAGES);
LACK(H5IMget_palette_info, -1, IMAGES);
LACK(H5IMis_image, -1, IMAGES);
LACK(H5IMis_palette, -1, IMAGES);
LACK(H5IMlink_palette, -1, IMAGES);
LACK(H5IMmake_image_24bit, -1, IMAGES);
LACK(H5IMmake_image_8bit, -1, IMAGES);
LACK(H5IMmake_palette, -1, IMAGES);
LACK(H5IMread_image, -1, IMAGES);
LACK(H5IMunlink_palette, -1, IMAGES);

#define WATCHING "the H5LD calls for watching datasets grow"
LACK(H5LDget_dset_dims, -1, WATCHING);
LACK(H5LDget_dset_elmts, -1, WATCHING);
LACK(H5LDget_dset_type_size, 0, WATCHING);

#define PACKETS "packet tables"
LACK(H5PTappend, -1, PACKETS);
LACK(H5PTclose, -1, PACKETS);
LACK(H5PTcreate, -1, PACKETS);
LACK(H5PTcreate_fl, -1, PACKETS);
LACK(H5PTcreate_index, -1, PACKETS);
LACK(H5PTfree_vlen_buff, -1, PACKETS);
LACK(H5PTget_dataset, -1, PACKETS);
LACK(H5PTget_index, -1, PACKETS);
LACK(H5PTget_next, -1, PACKETS);
LACK(H5PTget_num_packets, -1, PACKETS);
LACK(H5PTget_type, -1, PACKETS);
LACK(H5PTis_valid, -1, PACKETS);
LACK(H5PTis_varlen, -1, PACKETS);
LACK(H5PTopen, -1, PACKETS);
LACK(H5PTread_packets, -1, PACKETS);
LACK(H5PTset_index, -1, PACKETS);
