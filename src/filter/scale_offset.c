/* Filter 6: each number as its distance from the chunk's least, in as few bits as the largest
 * needs. Floats are first multiplied by a power of ten and rounded. A code of all ones is the fill
 * value.
 *
 * A chunk starts with the width of a code (4 bytes), the size of the least value (1) and that value
 * (16, of which 8 are used). Codes as wide as the numbers are the numbers themselves,
 * little-endian.
 */
#include <math.h>

#include "base/checked.h"
#include "filter/bit_stream.h"
#include "type/definition.h"

/* The client values. The fill value takes one or two, the low half first. */
enum { METHOD, FACTOR, COUNT, IS_FLOAT, SIZE, IS_SIGNED, IS_BIG_ENDIAN, HAS_FILL, FILL };
enum { TOTAL_VALUES = 20, HEADER_SIZE = 21, LEAST_ROOM = 16 };

/* Numbers are passed around as their bits, in a uint64_t. */
struct numbers {
    size_t count, size;
    unsigned bits;
    bool is_float, big_endian, has_fill;
    uint64_t fill;
    uint64_t sign_bit;      /* Of a signed integer; otherwise zero. */
    unsigned chosen_width;  /* Of an integer's code, or zero to work it out. */
    double scale, fill_gap; /* For floats: 10^digits, and the distance that counts as equal. */
};

/* How one chunk is coded. */
struct coding {
    unsigned width;
    uint64_t least; /* A signed integer is extended to 64 bits. */
};

static status read_settings(struct numbers *out, const struct filter_step *step)
{
    REQUIRE(step->value_count == TOTAL_VALUES, E_FILTER,
            "the scale-offset filter has %zu client values instead of %d", step->value_count,
            TOTAL_VALUES);
    const unsigned *values = step->values;
    unsigned size = values[SIZE];
    bool is_float = values[IS_FLOAT];
    int factor = (int)values[FACTOR];
    REQUIRE(size == 8 || size == 4 || (!is_float && (size == 2 || size == 1)), E_FILTER,
            "the scale-offset filter cannot code numbers of %u bytes", size);
    REQUIRE(values[METHOD] == (is_float ? H5Z_SO_FLOAT_DSCALE : H5Z_SO_INT), E_FILTER,
            "the scale-offset filter has no method %u for %s", values[METHOD],
            is_float ? "floats" : "integers");
    REQUIRE(is_float || factor <= (int)(8 * size), E_FILTER,
            "the scale-offset filter is to keep %d bits of %u", factor, 8 * size);
    *out = (struct numbers){
        .count = values[COUNT],
        .size = size,
        .bits = 8 * size,
        .is_float = is_float,
        .big_endian = values[IS_BIG_ENDIAN],
        .has_fill = values[HAS_FILL],
        .fill = (values[FILL] | (uint64_t)values[FILL + 1] << 32) & low_bits(8 * size),
        .sign_bit = !is_float && values[IS_SIGNED] ? (uint64_t)1 << (8 * size - 1) : 0,
        .chosen_width = !is_float && factor > 0 ? (unsigned)factor : 0,
        .scale = size == 4 ? powf(10, (float)factor) : pow(10, factor),
        .fill_gap = size == 4 ? powf(10, -(float)factor) : pow(10, -(double)factor)};
    return OK;
}

static inline uint64_t number_at(const uint8_t *data, size_t index, const struct numbers *n)
{
    return load_number(data + index * n->size, n->size, n->big_endian);
}

union float_bits {
    uint64_t bits;
    float narrow;
    double wide;
};

static inline double real_of(uint64_t bits, const struct numbers *n)
{
    union float_bits number = {.bits = bits};
    return n->size == 4 ? number.narrow : number.wide;
}

static inline uint64_t bits_of(double real, const struct numbers *n)
{
    return n->size == 4 ? (union float_bits){.narrow = (float)real}.bits & UINT32_MAX
                        : (union float_bits){.wide = real}.bits;
}

/* Every step is rounded to the dataset's own precision, so that readers agree to the last bit. */
static inline double rounded(double real, const struct numbers *n)
{
    return n->size == 4 ? (float)real : real;
}

static inline double steps_between(double least, double real, const struct numbers *n)
{
    return rounded(rounded(real * n->scale, n) - rounded(least * n->scale, n), n);
}

static inline bool is_fill(uint64_t number, const struct numbers *n)
{
    return n->has_fill && (number == n->fill ||
                           (n->is_float && fabs(rounded(real_of(number, n) - real_of(n->fill, n),
                                                        n)) < n->fill_gap));
}

static unsigned width_for(uint64_t largest_code, const struct numbers *n)
{
    largest_code += n->has_fill;
    return largest_code > 0 ? 64 - (unsigned)__builtin_clzll(largest_code) : 0;
}

static struct coding plan_integers(const uint8_t *data, const struct numbers *n)
{
    /* With its sign bit flipped, a signed number sorts as an unsigned one. */
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < n->count; i++) {
        uint64_t number = number_at(data, i, n);
        if (!n->has_fill || number != n->fill) {
            least = min_u64(least, number ^ n->sign_bit);
            most = max_u64(most, number ^ n->sign_bit);
        }
    }
    if (least > most)
        least = most = n->sign_bit;
    if (n->chosen_width > 0)
        return (struct coding){n->chosen_width, least - n->sign_bit};
    if (most - least > low_bits(n->bits) - 2)
        return (struct coding){.width = n->bits};
    return (struct coding){width_for(most - least, n), least - n->sign_bit};
}

/* No code means "not a number" or infinity, so a chunk that has one keeps its numbers whole. */
static struct coding plan_floats(const uint8_t *data, const struct numbers *n)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < n->count; i++) {
        uint64_t number = number_at(data, i, n);
        if (is_fill(number, n))
            continue;
        double real = real_of(number, n);
        if (!isfinite(real))
            return (struct coding){.width = n->bits};
        least = real < least ? real : least;
        most = real > most ? real : most;
    }
    if (least > most)
        least = most = 0;
    double span = round(steps_between(least, most, n));
    if (!(span <= ldexp(1, (int)n->bits - 1)) || !isnormal(n->scale))
        return (struct coding){.width = n->bits};
    return (struct coding){width_for((uint64_t)span, n), bits_of(least, n)};
}

static void pack(uint8_t *out, const uint8_t *data, struct coding coding, struct numbers n)
{
    struct bit_writer writer = {.next = out};
    double least = real_of(coding.least, &n);
    for (size_t i = 0; i < n.count; i++) {
        uint64_t number = number_at(data, i, &n), code = UINT64_MAX;
        if (!is_fill(number, &n))
            code = n.is_float ? (uint64_t)llround(steps_between(least, real_of(number, &n), &n))
                              : number - coding.least;
        bits_put(&writer, code, coding.width);
    }
    bits_finish(&writer);
}

static void unpack(uint8_t *data, struct bytes packed, struct coding coding, struct numbers n)
{
    struct bit_reader reader = {.bytes = packed};
    double least = real_of(coding.least, &n);
    for (size_t i = 0; i < n.count; i++) {
        uint64_t code = bits_get(&reader, coding.width), number = code + coding.least;
        if (n.has_fill && code == low_bits(coding.width))
            number = n.fill;
        else if (n.is_float)
            number = bits_of(rounded(rounded((double)(int64_t)code, &n) / n.scale, &n) + least, &n);
        store_number(data + i * n.size, number, n.size, n.big_endian);
    }
}

/* Between the dataset's byte order and little-endian, either way. */
static void copy_whole(uint8_t *out, const uint8_t *in, const struct numbers *n)
{
    for (size_t i = 0; i < n->count; i++)
        store_number(out + i * n->size, number_at(in, i, n), n->size, false);
}

static status encode(struct buffer *out, struct bytes in, const struct codec_call *call)
{
    struct numbers n;
    TRY(read_settings(&n, call->step));
    if (n.chosen_width == n.bits) {
        buffer_put(out, in.data, in.size);
        return buffer_status(out);
    }
    REQUIRE(in.size == n.count * n.size, E_FILTER,
            "the scale-offset filter must come before any filter that changes a chunk's size");
    struct coding coding = n.is_float ? plan_floats(in.data, &n) : plan_integers(in.data, &n);
    buffer_put_uint(out, coding.width, 4);
    buffer_put_uint(out, sizeof coding.least, 1);
    buffer_put_uint(out, coding.least, sizeof coding.least);
    buffer_put_zeros(out, LEAST_ROOM - sizeof coding.least);
    size_t size = coding.width == n.bits ? in.size : packed_size(n.count * coding.width);
    uint8_t *codes = buffer_reserve(out, size + BIT_WRITER_SLACK);
    REQUIRE_MEMORY(codes);
    if (coding.width == n.bits)
        copy_whole(codes, in.data, &n);
    else
        pack(codes, in.data, coding, n);
    out->size += size;
    return buffer_status(out);
}

static status decode(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call)
{
    struct numbers n;
    TRY(read_settings(&n, call->step));
    if (n.chosen_width == n.bits)
        return decode_plain(out, room, in);
    REQUIRE_ROOM(room, n.count * n.size);
    REQUIRE(in.data && in.size >= HEADER_SIZE, E_CORRUPT,
            "a chunk's scale-offset header is truncated");
    struct cursor c = cursor_over(in.data, in.size);
    struct coding coding = {.width = cursor_u32(&c)};
    size_t least_size = min_u64(cursor_u8(&c), sizeof coding.least);
    coding.least = cursor_uint(&c, least_size);
    struct bytes codes = {in.data + HEADER_SIZE, in.size - HEADER_SIZE};
    REQUIRE(coding.width <= n.bits && divide_up(n.count * coding.width, 8) <= codes.size, E_CORRUPT,
            "a chunk's scale-offset data is damaged");
    if (coding.width == n.bits)
        copy_whole(room.data, codes.data, &n);
    else
        unpack(room.data, codes, coding, n);
    *out = (struct bytes){room.data, n.count * n.size};
    return OK;
}

static status localise(struct filter_step *step, const struct chunk_traits *traits)
{
    const struct type *type = traits->type;
    size_t size = type->size;
    bool is_float = type->class == H5T_FLOAT, big_endian = type->atom.order == H5T_ORDER_BE;
    REQUIRE((is_float || type->class == H5T_INTEGER) &&
                (big_endian || type->atom.order == H5T_ORDER_LE) &&
                (size == 8 || size == 4 || (!is_float && size <= 2)),
            E_ARGUMENT,
            "the scale-offset filter takes integers of 1, 2, 4 or 8 bytes and floats of 4 or 8");
    REQUIRE(traits->element_count <= UINT32_MAX, E_LIMIT,
            "the scale-offset filter takes chunks of fewer than 2^32 elements");
    uint64_t fill = traits->fill ? load_number(traits->fill, size, big_endian) : 0;
    TRY(step_resize_values(step, H5Z_SCALEOFFSET_USER_NPARMS));
    TRY(step_resize_values(step, TOTAL_VALUES));
    step->values[COUNT] = (unsigned)traits->element_count;
    step->values[IS_FLOAT] = is_float;
    step->values[SIZE] = (unsigned)size;
    step->values[IS_SIGNED] = !is_float && type->atom.sign == H5T_SGN_2;
    step->values[IS_BIG_ENDIAN] = big_endian;
    step->values[HAS_FILL] = traits->fill != NULL;
    step->values[FILL] = (unsigned)fill;
    step->values[FILL + 1] = (unsigned)(fill >> 32);
    return OK;
}

const struct codec scale_offset_codec = {.id = H5Z_FILTER_SCALEOFFSET,
                                         .name = "scaleoffset",
                                         .encode = encode,
                                         .decode = decode,
                                         .localise = localise,
                                         .compresses = true};
