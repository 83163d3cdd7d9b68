/* The H5T calls that convert values, and those that turn a datatype into bytes and back. */
#include <string.h>

#include "api/api.h"
#include "api/h5t.h"
#include "api/h5t_services.h"
#include "api/plist.h"
#include "format/datatype_message.h"
#include "type/definition.h"

/* An encoded datatype is its message after the message's type number and an encoding version. */
static const uint8_t encoding_prefix[] = {3, 0};

static status convert_values(struct type *to, struct type *from, size_t count, void *values,
                             const void *background, const struct convert_context *context)
{
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, to, from));
    REQUIRE(values || count == 0, E_ARGUMENT, "the buffer to convert is NULL");
    if (!conversion)
        return OK;
    return conversion_run_in_place(conversion, values, background, count, context);
}

herr_t H5Tconvert(hid_t from_id, hid_t to_id, size_t count, void *values, void *background,
                  hid_t dxpl_id)
{
    API_SCOPE;
    struct type *from = id_type(from_id);
    struct type *to = from ? id_type(to_id) : NULL;
    const struct dxpl *dxpl = to ? plist_dxpl(dxpl_id) : NULL;
    if (!dxpl)
        return -1;
    struct convert_context context = dxpl->convert;
    context.list = dxpl_id;
    return api_herr(convert_values(to, from, count, values, background, &context));
}

/* What H5Tfind gives for the library's own conversions. */
static herr_t convert_builtin(hid_t from_id, hid_t to_id, H5T_cdata_t *state, size_t count,
                              size_t stride, size_t background_stride, void *values,
                              void *background, hid_t dxpl_id)
{
    API_SCOPE;
    if (state && state->command != H5T_CONV_CONV)
        return 0;
    if (stride == 0)
        return H5Tconvert(from_id, to_id, count, values, background, dxpl_id);
    size_t background_step = background_stride ? background_stride : H5Tget_size(to_id);
    for (size_t i = 0; i < count; i++)
        if (H5Tconvert(from_id, to_id, 1, (uint8_t *)values + i * stride,
                       background ? (uint8_t *)background + i * background_step : NULL,
                       dxpl_id) < 0)
            return -1;
    return 0;
}

static status find_function(H5T_conv_t *out, H5T_cdata_t **state, struct type *to,
                            struct type *from)
{
    static H5T_cdata_t builtin_states[2];
    REQUIRE(state, E_ARGUMENT, "the pointer to the function's state is NULL");
    struct converter *converter;
    TRY(converter_find(&converter, to, from));
    if (converter) {
        *out = converter_function(state, converter);
        converter_release(converter);
        return OK;
    }
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, to, from));
    bool background =
        conversion && (to->class == H5T_COMPOUND || conversion_keeps_destination(conversion));
    *state = &builtin_states[background];
    **state = (H5T_cdata_t){H5T_CONV_CONV, background ? H5T_BKG_YES : H5T_BKG_NO, false, NULL};
    *out = convert_builtin;
    return OK;
}

H5T_conv_t H5Tfind(hid_t from_id, hid_t to_id, H5T_cdata_t **state)
{
    API_SCOPE;
    struct type *from = id_type(from_id);
    struct type *to = from ? id_type(to_id) : NULL;
    H5T_conv_t function;
    return to && find_function(&function, state, to, from) == OK ? function : NULL;
}

htri_t H5Tcompiler_conv(hid_t from_id, hid_t to_id)
{
    API_SCOPE;
    struct type *from = id_type(from_id);
    struct type *to = from ? id_type(to_id) : NULL;
    struct converter *converter;
    if (!to || converter_find(&converter, to, from) != OK)
        return -1;
    if (converter) {
        bool hard = converter_is_hard(converter);
        converter_release(converter);
        return hard;
    }
    AUTO_CONVERSION struct conversion *conversion = NULL;
    if (conversion_plan(&conversion, to, from) != OK)
        return -1;
    return conversion && conversion_is_native(to, from);
}

/* With too little room, gives only the size that is needed. */
static status encode(void *out, size_t *size, const struct type *type)
{
    REQUIRE(size, E_ARGUMENT, "the pointer to the buffer's size is NULL");
    CLEANUP(buffer_free) struct buffer encoded = {0};
    buffer_put(&encoded, encoding_prefix, sizeof encoding_prefix);
    TRY(datatype_encode(&encoded, type, H5F_LIBVER_V200));
    if (out && *size >= encoded.size)
        memcpy(out, encoded.data, encoded.size);
    else
        *size = encoded.size;
    return OK;
}

herr_t H5Tencode(hid_t type_id, void *out, size_t *size)
{
    API_SCOPE;
    const struct type *type = id_type(type_id);
    return type ? api_herr(encode(out, size, type)) : -1;
}

static status decode(struct type **out, const uint8_t *encoded, size_t size)
{
    size_t skipped = sizeof encoding_prefix;
    REQUIRE(encoded, E_ARGUMENT, "the buffer to decode is NULL");
    REQUIRE(size >= skipped && memcmp(encoded, encoding_prefix, skipped) == 0, E_CORRUPT,
            "the buffer does not hold an encoded datatype");
    return datatype_decode(out, (struct bytes){encoded + skipped, size - skipped}, LAYOUT_MEMORY);
}

static hid_t register_decoded(const void *encoded, size_t size)
{
    struct type *type;
    return type_register_built(decode(&type, encoded, size), &type);
}

hid_t H5Tdecode2(const void *encoded, size_t size)
{
    API_SCOPE;
    return register_decoded(encoded, size);
}

/* The older call is given no size, so the encoding alone says where it ends. */
hid_t H5Tdecode1(const void *encoded)
{
    API_SCOPE;
    return register_decoded(encoded, PTRDIFF_MAX);
}
