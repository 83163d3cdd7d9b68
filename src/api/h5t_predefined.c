/* The datatypes that always exist. */
#include "api/h5t.h"
#include "api/h5t_services.h"
#include "api/startup.h"
#include "type/definition.h"

#define INTEGER(bits, sign, order)       integer_model((bits) / 8, sign, H5T_ORDER_##order)
#define BITS(class, bits, order)         bits_model(class, (bits) / 8, H5T_ORDER_##order)
#define FLOAT(exponent, mantissa, order) float_model(exponent, mantissa, H5T_ORDER_##order)
#define C_INTEGER(T)                     integer_model(sizeof(T), (T)-1 > 0 ? H5T_SGN_NONE : H5T_SGN_2, H5T_ORDER_LE)

/* Each row is a global and the model of its type. */
#define NATIVE_TYPES(X)                                              \
    X(H5T_NATIVE_SCHAR_g, C_INTEGER(signed char))                    \
    X(H5T_NATIVE_UCHAR_g, C_INTEGER(unsigned char))                  \
    X(H5T_NATIVE_SHORT_g, C_INTEGER(short))                          \
    X(H5T_NATIVE_USHORT_g, C_INTEGER(unsigned short))                \
    X(H5T_NATIVE_INT_g, C_INTEGER(int))                              \
    X(H5T_NATIVE_UINT_g, C_INTEGER(unsigned))                        \
    X(H5T_NATIVE_LONG_g, C_INTEGER(long))                            \
    X(H5T_NATIVE_ULONG_g, C_INTEGER(unsigned long))                  \
    X(H5T_NATIVE_LLONG_g, C_INTEGER(long long))                      \
    X(H5T_NATIVE_ULLONG_g, C_INTEGER(unsigned long long))            \
    X(H5T_NATIVE_HADDR_g, C_INTEGER(haddr_t))                        \
    X(H5T_NATIVE_HSIZE_g, C_INTEGER(hsize_t))                        \
    X(H5T_NATIVE_HSSIZE_g, C_INTEGER(hssize_t))                      \
    X(H5T_NATIVE_HERR_g, C_INTEGER(herr_t))                          \
    X(H5T_NATIVE_HBOOL_g, C_INTEGER(uint8_t))                        \
    X(H5T_NATIVE_INT8_g, C_INTEGER(int8_t))                          \
    X(H5T_NATIVE_UINT8_g, C_INTEGER(uint8_t))                        \
    X(H5T_NATIVE_INT_LEAST8_g, C_INTEGER(int_least8_t))              \
    X(H5T_NATIVE_UINT_LEAST8_g, C_INTEGER(uint_least8_t))            \
    X(H5T_NATIVE_INT_FAST8_g, C_INTEGER(int_fast8_t))                \
    X(H5T_NATIVE_UINT_FAST8_g, C_INTEGER(uint_fast8_t))              \
    X(H5T_NATIVE_INT16_g, C_INTEGER(int16_t))                        \
    X(H5T_NATIVE_UINT16_g, C_INTEGER(uint16_t))                      \
    X(H5T_NATIVE_INT_LEAST16_g, C_INTEGER(int_least16_t))            \
    X(H5T_NATIVE_UINT_LEAST16_g, C_INTEGER(uint_least16_t))          \
    X(H5T_NATIVE_INT_FAST16_g, C_INTEGER(int_fast16_t))              \
    X(H5T_NATIVE_UINT_FAST16_g, C_INTEGER(uint_fast16_t))            \
    X(H5T_NATIVE_INT32_g, C_INTEGER(int32_t))                        \
    X(H5T_NATIVE_UINT32_g, C_INTEGER(uint32_t))                      \
    X(H5T_NATIVE_INT_LEAST32_g, C_INTEGER(int_least32_t))            \
    X(H5T_NATIVE_UINT_LEAST32_g, C_INTEGER(uint_least32_t))          \
    X(H5T_NATIVE_INT_FAST32_g, C_INTEGER(int_fast32_t))              \
    X(H5T_NATIVE_UINT_FAST32_g, C_INTEGER(uint_fast32_t))            \
    X(H5T_NATIVE_INT64_g, C_INTEGER(int64_t))                        \
    X(H5T_NATIVE_UINT64_g, C_INTEGER(uint64_t))                      \
    X(H5T_NATIVE_INT_LEAST64_g, C_INTEGER(int_least64_t))            \
    X(H5T_NATIVE_UINT_LEAST64_g, C_INTEGER(uint_least64_t))          \
    X(H5T_NATIVE_INT_FAST64_g, C_INTEGER(int_fast64_t))              \
    X(H5T_NATIVE_UINT_FAST64_g, C_INTEGER(uint_fast64_t))            \
    X(H5T_NATIVE_B8_g, BITS(H5T_BITFIELD, 8, LE))                    \
    X(H5T_NATIVE_B16_g, BITS(H5T_BITFIELD, 16, LE))                  \
    X(H5T_NATIVE_B32_g, BITS(H5T_BITFIELD, 32, LE))                  \
    X(H5T_NATIVE_B64_g, BITS(H5T_BITFIELD, 64, LE))                  \
    X(H5T_NATIVE_FLOAT16_g, FLOAT(5, 10, LE))                        \
    X(H5T_NATIVE_FLOAT_g, native_float_model(sizeof(float)))         \
    X(H5T_NATIVE_DOUBLE_g, native_float_model(sizeof(double)))       \
    X(H5T_NATIVE_LDOUBLE_g, native_float_model(sizeof(long double))) \
    X(H5T_NATIVE_OPAQUE_g, opaque_model())

/* The same on every machine. */
#define STANDARD_TYPES(X)                                          \
    X(H5T_STD_I8LE_g, INTEGER(8, H5T_SGN_2, LE))                   \
    X(H5T_STD_U8LE_g, INTEGER(8, H5T_SGN_NONE, LE))                \
    X(H5T_STD_B8LE_g, BITS(H5T_BITFIELD, 8, LE))                   \
    X(H5T_STD_I8BE_g, INTEGER(8, H5T_SGN_2, BE))                   \
    X(H5T_STD_U8BE_g, INTEGER(8, H5T_SGN_NONE, BE))                \
    X(H5T_STD_B8BE_g, BITS(H5T_BITFIELD, 8, BE))                   \
    X(H5T_STD_I16LE_g, INTEGER(16, H5T_SGN_2, LE))                 \
    X(H5T_STD_U16LE_g, INTEGER(16, H5T_SGN_NONE, LE))              \
    X(H5T_STD_B16LE_g, BITS(H5T_BITFIELD, 16, LE))                 \
    X(H5T_STD_I16BE_g, INTEGER(16, H5T_SGN_2, BE))                 \
    X(H5T_STD_U16BE_g, INTEGER(16, H5T_SGN_NONE, BE))              \
    X(H5T_STD_B16BE_g, BITS(H5T_BITFIELD, 16, BE))                 \
    X(H5T_STD_I32LE_g, INTEGER(32, H5T_SGN_2, LE))                 \
    X(H5T_STD_U32LE_g, INTEGER(32, H5T_SGN_NONE, LE))              \
    X(H5T_STD_B32LE_g, BITS(H5T_BITFIELD, 32, LE))                 \
    X(H5T_STD_I32BE_g, INTEGER(32, H5T_SGN_2, BE))                 \
    X(H5T_STD_U32BE_g, INTEGER(32, H5T_SGN_NONE, BE))              \
    X(H5T_STD_B32BE_g, BITS(H5T_BITFIELD, 32, BE))                 \
    X(H5T_STD_I64LE_g, INTEGER(64, H5T_SGN_2, LE))                 \
    X(H5T_STD_U64LE_g, INTEGER(64, H5T_SGN_NONE, LE))              \
    X(H5T_STD_B64LE_g, BITS(H5T_BITFIELD, 64, LE))                 \
    X(H5T_STD_I64BE_g, INTEGER(64, H5T_SGN_2, BE))                 \
    X(H5T_STD_U64BE_g, INTEGER(64, H5T_SGN_NONE, BE))              \
    X(H5T_STD_B64BE_g, BITS(H5T_BITFIELD, 64, BE))                 \
    X(H5T_UNIX_D32LE_g, BITS(H5T_TIME, 32, LE))                    \
    X(H5T_UNIX_D64LE_g, BITS(H5T_TIME, 64, LE))                    \
    X(H5T_IEEE_F16LE_g, FLOAT(5, 10, LE))                          \
    X(H5T_IEEE_F32LE_g, FLOAT(8, 23, LE))                          \
    X(H5T_IEEE_F64LE_g, FLOAT(11, 52, LE))                         \
    X(H5T_FLOAT_BFLOAT16LE_g, FLOAT(8, 7, LE))                     \
    X(H5T_UNIX_D32BE_g, BITS(H5T_TIME, 32, BE))                    \
    X(H5T_UNIX_D64BE_g, BITS(H5T_TIME, 64, BE))                    \
    X(H5T_IEEE_F16BE_g, FLOAT(5, 10, BE))                          \
    X(H5T_IEEE_F32BE_g, FLOAT(8, 23, BE))                          \
    X(H5T_IEEE_F64BE_g, FLOAT(11, 52, BE))                         \
    X(H5T_FLOAT_BFLOAT16BE_g, FLOAT(8, 7, BE))                     \
    X(H5T_FLOAT_F8E4M3_g, FLOAT(4, 3, LE))                         \
    X(H5T_FLOAT_F8E5M2_g, FLOAT(5, 2, LE))                         \
    X(H5T_FLOAT_F6E2M3_g, FLOAT(2, 3, LE))                         \
    X(H5T_FLOAT_F6E3M2_g, FLOAT(3, 2, LE))                         \
    X(H5T_FLOAT_F4E2M1_g, FLOAT(2, 1, LE))                         \
    X(H5T_VAX_F32_g, vax_model(8, 23))                             \
    X(H5T_VAX_F64_g, vax_model(11, 52))                            \
    X(H5T_C_S1_g, character_model(H5T_STR_NULLTERM))               \
    X(H5T_FORTRAN_S1_g, character_model(H5T_STR_SPACEPAD))         \
    X(H5T_STD_REF_OBJ_g, reference_model(H5R_OBJECT1))             \
    X(H5T_STD_REF_DSETREG_g, reference_model(H5R_DATASET_REGION1)) \
    X(H5T_STD_REF_g, reference_model(H5R_OBJECT2))

/* These are built on the floats above. */
#define COMPLEX_TYPES(X)                                                 \
    X(H5T_NATIVE_FLOAT_COMPLEX_g, complex_model(H5T_NATIVE_FLOAT_g))     \
    X(H5T_NATIVE_DOUBLE_COMPLEX_g, complex_model(H5T_NATIVE_DOUBLE_g))   \
    X(H5T_NATIVE_LDOUBLE_COMPLEX_g, complex_model(H5T_NATIVE_LDOUBLE_g)) \
    X(H5T_COMPLEX_IEEE_F16LE_g, complex_model(H5T_IEEE_F16LE_g))         \
    X(H5T_COMPLEX_IEEE_F16BE_g, complex_model(H5T_IEEE_F16BE_g))         \
    X(H5T_COMPLEX_IEEE_F32LE_g, complex_model(H5T_IEEE_F32LE_g))         \
    X(H5T_COMPLEX_IEEE_F32BE_g, complex_model(H5T_IEEE_F32BE_g))         \
    X(H5T_COMPLEX_IEEE_F64LE_g, complex_model(H5T_IEEE_F64LE_g))         \
    X(H5T_COMPLEX_IEEE_F64BE_g, complex_model(H5T_IEEE_F64BE_g))

#define PREDEFINED_TYPES(X) NATIVE_TYPES(X) STANDARD_TYPES(X) COMPLEX_TYPES(X)

#define AS_GLOBAL(global, model) hid_t global = H5I_INVALID_HID;
PREDEFINED_TYPES(AS_GLOBAL)

static struct type opaque_model(void)
{
    return (struct type){.class = H5T_OPAQUE, .size = 1};
}

static struct type vax_model(uint32_t exponent_bits, uint32_t mantissa_bits)
{
    struct type model = float_model(exponent_bits, mantissa_bits, H5T_ORDER_VAX);
    model.atom.bias += 2;
    return model;
}

static struct type character_model(H5T_str_t pad)
{
    struct type model = bits_model(H5T_STRING, 1, H5T_ORDER_NONE);
    model.atom.string_pad = pad;
    return model;
}

static struct type reference_model(H5R_type_t kind)
{
    struct type model = {.class = H5T_REFERENCE, .atom.reference = kind};
    model.size = type_address_size(&model, LAYOUT_MEMORY);
    return model;
}

static struct type complex_model(hid_t part_id)
{
    return (struct type){.class = H5T_COMPLEX, .base = id_type(part_id)};
}

static status predefine(hid_t *global, struct type model)
{
    struct type *type;
    *global = type_register_built(type_create(&type, &model), &type);
    if (*global < 0)
        return error_latest()->code;
    struct type_handle *handle = id_type_handle(*global);
    handle->read_only = handle->permanent = true;
    return OK;
}

#define AS_REGISTRATION(global, model) TRY(predefine(&global, model));

status h5t_start(void)
{
    type_services_start();
    PREDEFINED_TYPES(AS_REGISTRATION)
    return OK;
}
