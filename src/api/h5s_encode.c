/* H5S: a dataspace as bytes. Format specification, appendix D. */
#include "api/h5s.h"

#include "api/api.h"
#include "api/plist.h"
#include "format/dataset_messages.h"
#include "format/header.h"

enum { ENCODING_VERSION = 0 };

/* The fields before the sizes, in each version of the dataspace message. */
enum { VERSION_1_PREFIX = 8, VERSION_2_PREFIX = 4 };

/* Stock uses the first version of the message unless the space is null, and programs compare or
 * index these bytes. That version keeps the rank and the flags, and has zeros for the class. */
static void put_extent(struct buffer *out, const struct buffer *message, H5S_class_t kind)
{
    if (kind == H5S_NULL) {
        buffer_put_uint(out, message->size, 4);
        buffer_put(out, message->data, message->size);
        return;
    }
    const uint8_t prefix[VERSION_1_PREFIX] = {1, message->data[1], message->data[2]};
    size_t rest = message->size - VERSION_2_PREFIX;
    buffer_put_uint(out, sizeof prefix + rest, 4);
    buffer_put(out, prefix, sizeof prefix);
    buffer_put(out, message->data + VERSION_2_PREFIX, rest);
}

static status encode(void *bytes, size_t *size, const struct space *space, const struct fapl *fapl)
{
    REQUIRE(size, E_ARGUMENT, "nalloc is NULL");
    const struct widths widths = {sizeof(haddr_t), sizeof(hsize_t)};
    CLEANUP(buffer_free) struct buffer message = {0};
    CLEANUP(buffer_free) struct buffer encoded = {0};
    TRY(dataspace_encode(&message, space_extent(space), widths));
    buffer_put_uint(&encoded, MESSAGE_DATASPACE, 1);
    buffer_put_uint(&encoded, ENCODING_VERSION, 1);
    buffer_put_uint(&encoded, widths.length, 1);
    put_extent(&encoded, &message, space_extent(space)->kind);
    TRY(selection_encode(&encoded, space, fapl->low_bound, fapl->high_bound));
    if (bytes && *size >= encoded.size)
        memcpy(bytes, encoded.data, encoded.size);
    else
        *size = encoded.size;
    return OK;
}

/* The caller gives no size, so the buffer is trusted to be as long as its contents say. */
static status decode(struct space **out, const void *bytes)
{
    REQUIRE(bytes, E_ARGUMENT, "the buffer is NULL");
    struct cursor c = cursor_over(bytes, PTRDIFF_MAX);
    REQUIRE(cursor_u8(&c) == MESSAGE_DATASPACE, E_ARGUMENT,
            "the bytes are not an encoded dataspace");
    uint8_t version = cursor_u8(&c);
    REQUIRE(version == ENCODING_VERSION, E_UNSUPPORTED, "encoded dataspace version %d", version);
    uint8_t width = cursor_u8(&c);
    REQUIRE(width == 2 || width == 4 || width == 8, E_CORRUPT,
            "the encoded dataspace has sizes of %d bytes", width);
    size_t size = cursor_u32(&c);
    struct bytes message = {cursor_take(&c, size), size};
    struct extent extent;
    TRY(dataspace_decode(&extent, message, (struct widths){width, width}));
    AUTO_SPACE struct space *space = NULL;
    TRY(space_create(&space, &extent));
    TRY(selection_decode(space, &c));
    *out = TAKE(space);
    return OK;
}

herr_t H5Sencode2(hid_t obj_id, void *buf, size_t *nalloc, hid_t fapl)
{
    API_SCOPE;
    const struct space *space = id_space(obj_id);
    const struct fapl *access = space ? plist_fapl(fapl) : NULL;
    return access ? api_herr(encode(buf, nalloc, space, access)) : -1;
}

herr_t H5Sencode1(hid_t obj_id, void *buf, size_t *nalloc)
{
    API_SCOPE;
    const struct space *space = id_space(obj_id);
    return space ? api_herr(encode(buf, nalloc, space, plist_fapl(H5P_DEFAULT))) : -1;
}

hid_t H5Sdecode(const void *buf)
{
    API_SCOPE;
    struct space *space;
    return decode(&space, buf) == OK ? space_register(space) : H5I_INVALID_HID;
}
