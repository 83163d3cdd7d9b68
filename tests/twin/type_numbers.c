/* H5Tconvert over all pairs of numeric types, on edge values and seeded random bits. */
#include <math.h>
#include <stdbool.h>

#include "datatypes.h"

enum { VALUES_MAX = 2048, RANDOM_VALUES = 400, WIDEST = 16, X87_BYTES = 10 };

struct sample {
    uint8_t bytes[VALUES_MAX * WIDEST];
    long double values[VALUES_MAX];
    size_t count;
};

static hid_t float_of(hid_t base, size_t exponent_bits, size_t mantissa_bits)
{
    hid_t type = MUST(H5Tcopy(base));
    size_t sign_at = exponent_bits + mantissa_bits;
    MUST(H5Tset_fields(type, sign_at, mantissa_bits, exponent_bits, 0, mantissa_bits));
    MUST(H5Tset_size(type, sign_at / 8 + 1));
    MUST(H5Tset_ebias(type, ((size_t)1 << (exponent_bits - 1)) - 1));
    return type;
}

static long double power_of_two(int exponent)
{
    long double power = 1;
    for (int i = 0; i < abs(exponent); i++)
        power *= exponent < 0 ? 0.5L : 2;
    return power;
}

/* Stock errs in a few ranges (see docs/datatypes.md), which are left out. */
static bool stock_is_wrong(hid_t from, hid_t to, long double value)
{
    long double magnitude = value < 0 ? -value : value;
    if (from == to || value == 0)
        return false;
    if (H5Tcompiler_conv(from, to) > 0)
        return H5Tget_class(from) == H5T_FLOAT && H5Tget_class(to) == H5T_INTEGER &&
               value == power_of_two((int)H5Tget_precision(to) - (H5Tget_sign(to) == H5T_SGN_2));
    if (H5Tget_class(from) != H5T_FLOAT)
        return H5Tget_class(to) == H5T_FLOAT && H5Tget_ebias(to) < 64 &&
               magnitude > power_of_two((int)H5Tget_ebias(to));
    if (H5Tget_class(to) == H5T_FLOAT) {
        size_t bias = H5Tget_ebias(to) < H5Tget_ebias(from) ? H5Tget_ebias(to) : H5Tget_ebias(from);
        return H5Tget_size(to) <= H5Tget_size(from) && magnitude < power_of_two(1 - (int)bias);
    }
    if (H5Tget_offset(to) > 0)
        return value < 1 || value >= 256;
    return magnitude < 1 || (value < 0 && H5Tget_size(to) > 2 * H5Tget_size(from));
}

static void add_edges(struct sample *sample, hid_t type)
{
    static const int exponents[] = {0, 1, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64, 127, 128, 1023};
    static const long double factors[] = {1,
                                          1.5L,
                                          1 - 0x1p-11L,
                                          1 + 0x1p-11L,
                                          1 - 0x1p-24L,
                                          1 + 0x1p-24L,
                                          1 - 0x1p-25L,
                                          1 + 0x3p-24L,
                                          1 - 0x1p-53L};
    long double *edge = sample->values;
    for (size_t e = 0; e < LENGTH(exponents); e++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            long double power = sign * power_of_two(exponents[e]);
            for (size_t f = 0; f < LENGTH(factors); f++)
                *edge++ = power * factors[f];
            *edge++ = power - sign;
            *edge++ = power + sign;
        }
    }
    const long double specials[] = {0,    -0.0L, INFINITY, -INFINITY, NAN,
                                    -NAN, 0.5L,  -0.5L,    0x3p-150L};
    for (size_t i = 0; i < LENGTH(specials); i++)
        *edge++ = specials[i];

    for (const long double *value = sample->values; value < edge; value++) {
        long double converted = *value;
        if (stock_is_wrong(H5T_NATIVE_LDOUBLE, type, converted))
            continue;
        MUST(H5Tconvert(H5T_NATIVE_LDOUBLE, type, 1, &converted, NULL, H5P_DEFAULT));
        memcpy(sample->bytes + sample->count++ * H5Tget_size(type), &converted, H5Tget_size(type));
    }
}

static void make_sample(struct sample *sample, hid_t type)
{
    size_t size = H5Tget_size(type);
    sample->count = 0;
    bool is_number = H5Tget_class(type) != H5T_BITFIELD;
    if (is_number)
        add_edges(sample, type);
    /* Most random bits are no long double at all. */
    if (size < WIDEST) {
        fill_random(sample->bytes + sample->count * size, RANDOM_VALUES * size);
        sample->count += RANDOM_VALUES;
    }
    memset(sample->values, 0, sizeof sample->values);
    if (is_number) {
        memcpy(sample->values, sample->bytes, sample->count * size);
        MUST(
            H5Tconvert(type, H5T_NATIVE_LDOUBLE, sample->count, sample->values, NULL, H5P_DEFAULT));
    }
}

static void convert_pair(struct named_type from, struct named_type to, const struct sample *sample)
{
    static uint8_t buffer[VALUES_MAX * WIDEST];
    size_t from_size = H5Tget_size(from.id);
    size_t to_size = H5Tget_size(to.id);
    size_t count = 0;
    for (size_t i = 0; i < sample->count; i++)
        if (!stock_is_wrong(from.id, to.id, sample->values[i]))
            memcpy(buffer + count++ * from_size, sample->bytes + i * from_size, from_size);
    MUST(H5Tconvert(from.id, to.id, count, buffer, NULL, H5P_DEFAULT));
    unsigned long long sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = fingerprint(sum, buffer + i * to_size, to_size == WIDEST ? X87_BYTES : to_size);
    printf("%s to %s: %zu values, %016llx\n", from.name, to.name, count, sum);
}

static void convert_all(const struct named_type *types, size_t count)
{
    static struct sample sample;
    for (size_t i = 0; i < count; i++) {
        make_sample(&sample, types[i].id);
        for (size_t j = 0; j < count; j++)
            convert_pair(types[i], types[j], &sample);
    }
}

/* Reports each exception, replaces what is too high, and stops at what is too low. */
static H5T_conv_ret_t on_exception(H5T_conv_except_t kind, hid_t from, hid_t to, void *source,
                                   void *result, void *calls)
{
    ++*(int *)calls;
    printf("  exception %d at ", kind);
    print_bytes(source, H5Tget_size(from));
    if (kind == H5T_CONV_EXCEPT_RANGE_HI) {
        memset(result, 42, H5Tget_size(to));
        return H5T_CONV_HANDLED;
    }
    return kind == H5T_CONV_EXCEPT_RANGE_LOW ? H5T_CONV_ABORT : H5T_CONV_UNHANDLED;
}

static void convert_with_callback(void)
{
    const hid_t types[] = {H5T_NATIVE_SCHAR, H5T_NATIVE_UINT, H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
    const double values[] = {3, 2.5, 127.5, 300, 16777217, 1e300, -200, -1e300};
    int calls = 0;
    hid_t dxpl = MUST(H5Pcreate(H5P_DATASET_XFER));
    MUST(H5Pset_type_conv_cb(dxpl, on_exception, &calls));
    for (size_t pair = 0; pair < LENGTH(types) * LENGTH(types); pair++) {
        hid_t from = types[pair / LENGTH(types)];
        hid_t to = types[pair % LENGTH(types)];
        for (size_t i = 0; i < LENGTH(values); i++) {
            double value = values[i];
            MUST(H5Tconvert(H5T_NATIVE_DOUBLE, from, 1, &value, NULL, H5P_DEFAULT));
            herr_t result = H5Tconvert(from, to, 1, &value, NULL, dxpl);
            printf("pair %zu, %g: %d after %d calls ", pair, values[i], result, calls);
            print_bytes(&value, result < 0 ? 0 : H5Tget_size(to));
        }
    }
    MUST(H5Pclose(dxpl));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    const struct named_type numbers[] = {
        NAMED(H5T_STD_I8LE),
        NAMED(H5T_STD_U8LE),
        NAMED(H5T_STD_I16LE),
        NAMED(H5T_STD_U16LE),
        NAMED(H5T_STD_I32LE),
        NAMED(H5T_STD_U32LE),
        NAMED(H5T_STD_I64LE),
        NAMED(H5T_STD_U64LE),
        NAMED(H5T_STD_I8BE),
        NAMED(H5T_STD_U8BE),
        NAMED(H5T_STD_I16BE),
        NAMED(H5T_STD_U16BE),
        NAMED(H5T_STD_I32BE),
        NAMED(H5T_STD_U32BE),
        NAMED(H5T_STD_I64BE),
        NAMED(H5T_STD_U64BE),
        NAMED(H5T_IEEE_F32LE),
        NAMED(H5T_IEEE_F64LE),
        NAMED(H5T_IEEE_F32BE),
        NAMED(H5T_IEEE_F64BE),
        NAMED(H5T_NATIVE_LDOUBLE),
        NAMED(float_of(H5T_IEEE_F32LE, 5, 10)),
        NAMED(float_of(H5T_IEEE_F32BE, 8, 7)),
        NAMED(narrowed(H5T_STD_I32LE, 12, 3, H5T_PAD_ZERO)),
        NAMED(narrowed(H5T_STD_U32BE, 20, 5, H5T_PAD_ONE)),
        NAMED(narrowed(H5T_STD_I32LE, 45, 0, H5T_PAD_ZERO)),
    };
    const struct named_type bitfields[] = {
        NAMED(H5T_STD_B8LE),
        NAMED(H5T_STD_B16BE),
        NAMED(H5T_STD_B16LE),
        NAMED(H5T_STD_B64LE),
        NAMED(narrowed(H5T_STD_B32LE, 12, 3, H5T_PAD_ONE)),
    };
    convert_all(numbers, LENGTH(numbers));
    convert_all(bitfields, LENGTH(bitfields));
    convert_with_callback();
    return 0;
}
