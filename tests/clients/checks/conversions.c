/* H5Tconvert over all pairs of numeric types, on edge values and seeded random bits, with and
 * without an exception callback. "record" writes every outcome to standard output; "compare" reads
 * such a record and fails on any difference, unless the recorded result is no defensible answer and
 * its own is one. CONVERSION_VALUES sets how many values each pair gets; CONVERSION_LIST prints
 * every difference. */
#include "number_formats.h"

enum { WIDEST = 32, EDGES_MAX = 8192, DEFAULT_VALUES = 300 };

struct outcome {
    uint8_t plain[WIDEST], watched[WIDEST];
    uint32_t exceptions; /* One hexadecimal digit for each: its kind plus one, or plus nine if the
                            arguments were wrong. */
};

enum verdict {
    SAME,
    WRONG_INTEGER,
    WRONG_FLOAT_FROM_INTEGER,
    WRONG_FLOAT_FROM_FLOAT,
    DISTURBED_PART,
    OTHER_EXCEPTION,
    OTHER_BITS,
    VERDICTS
};

static const char *const verdict_names[VERDICTS] = {
    "the same",
    "stock's integer is wrong",
    "stock's float is wrong, from an integer",
    "stock's float is wrong, from a float",
    "stock's complex part is disturbed by a NaN or infinity in the other",
    "FAILED: another exception",
    "FAILED: other bits",
};

static size_t tally[VERDICTS];

static hid_t float_of(hid_t base, size_t exponent_bits, size_t mantissa_bits, size_t offset)
{
    hid_t type = MUST(H5Tcopy(base));
    size_t sign_at = offset + exponent_bits + mantissa_bits;
    MUST(
        H5Tset_fields(type, sign_at, offset + mantissa_bits, exponent_bits, offset, mantissa_bits));
    MUST(H5Tset_precision(type, sign_at + 1));
    MUST(H5Tset_size(type, sign_at / 8 + 1));
    MUST(H5Tset_ebias(type, ((size_t)1 << (exponent_bits - 1)) - 1));
    return type;
}

static wide random_bits(void)
{
    wide high = next_random();
    return high << 64 | next_random();
}

/* Where the formats under test run out of fraction bits, and of exponents. */
static const size_t cuts[] = {1, 2, 3, 7, 10, 13, 23, 52};
static const int exponents[] = {
    -16445, -16383, -1076, -1075, -1074, -1073, -1024, -1023, -1022, -151, -150, -149, -148,
    -134,   -133,   -128,  -127,  -126,  -26,   -25,   -24,   -23,   -17,  -16,  -15,  -14,
    -10,    -9,     -7,    -6,    -4,    -3,    -2,    -1,    0,     1,    2,    3,    4,
    6,      7,      8,     10,    11,    14,    15,    16,    19,    20,   23,   24,   30,
    31,     32,     44,    53,    62,    63,    64,    127,   128,   1023, 1024};

/* Fractions of `width` bits that lie on and beside the ties of each narrower format. */
static size_t edge_fractions(wide *out, size_t width)
{
    size_t count = 0;
    out[count++] = 0;
    out[count++] = ones(width);
    out[count++] = width > 0;
    for (size_t i = 0; i < LENGTH(cuts) && cuts[i] < width; i++) {
        wide half = (wide)1 << (width - cuts[i] - 1);
        wide full = ones(cuts[i]) << (width - cuts[i]);
        const wide edges[] = {half, half | 1, 3 * half, full, full | half};
        for (size_t j = 0; j < LENGTH(edges); j++)
            out[count++] = edges[j];
    }
    return count;
}

static size_t integer_edges(wide *out, const struct format *f)
{
    size_t count = 0;
    out[count++] = 0;
    for (size_t top = 0; top < f->precision; top++) {
        wide fractions[64];
        for (size_t i = edge_fractions(fractions, top); i-- > 0;) {
            out[count++] = ((wide)1 << top | fractions[i]) << f->offset;
            out[count++] = -((wide)1 << top | fractions[i]) << f->offset;
        }
    }
    return count;
}

static wide float_bits(const struct format *f, bool negative, wide exponent, wide fraction)
{
    wide leading = (wide)(!f->implied && exponent > 0) << fraction_bits(f);
    return (wide)negative << f->sign_at | exponent << f->exponent_at |
           (leading | fraction) << f->mantissa_at;
}

static size_t float_edges(wide *out, const struct format *f)
{
    wide fractions[64];
    size_t fraction_count = edge_fractions(fractions, (size_t)fraction_bits(f));
    int highest = (int)ones(f->exponent_bits);
    size_t count = 0;
    for (size_t e = 0; e < LENGTH(exponents) + 2; e++) {
        int biased = e < 2 ? (int)e * highest : exponents[e - 2] + f->bias;
        for (size_t i = 0; biased >= 0 && biased <= highest && i < 2 * fraction_count; i++)
            out[count++] = float_bits(f, i % 2, (wide)biased, fractions[i / 2]);
    }
    return count;
}

static wide random_value(const struct format *f)
{
    if (!f->is_float)
        return (wide)((__int128)random_bits() >> (128 - 1 - next_random() % (8 * f->size)));
    wide near_one = (wide)f->bias + next_random() % 96 - 28;
    wide exponent = (next_random() % 2 ? near_one : random_bits()) & ones(f->exponent_bits);
    return float_bits(f, next_random() % 2, exponent,
                      random_bits() & ones((size_t)fraction_bits(f)));
}

/* Three values in four are edges, taken in turn from one pair to the next. */
static void draw_values(uint8_t *values, const struct format *f, size_t count)
{
    static wide edges[EDGES_MAX];
    static size_t turn;
    size_t edge_count = f->is_float ? float_edges(edges, f) : integer_edges(edges, f);
    for (size_t i = 0; i < count * f->parts; i++) {
        size_t edge = (size_t)((wide)turn * 1000003 % edge_count);
        turn += i % 4 > 0;
        store_bits(f, values + i * f->size, i % 4 ? edges[edge] : random_value(f));
    }
}

struct watch {
    hid_t from, to;
    bool is_complex; /* Stock then sometimes points at the imaginary part. */
    const uint8_t *value;
    uint32_t exceptions;
};

static H5T_conv_ret_t note_exception(H5T_conv_except_t kind, hid_t from, hid_t to, void *source,
                                     void *result, void *noted)
{
    (void)result;
    struct watch *watch = noted;
    bool as_given = H5Tequal(from, watch->from) > 0 && H5Tequal(to, watch->to) > 0 &&
                    (watch->is_complex || memcmp(source, watch->value, H5Tget_size(from)) == 0);
    watch->exceptions = watch->exceptions << 4 | ((uint32_t)kind + (as_given ? 1 : 9));
    return H5T_CONV_UNHANDLED;
}

static void convert(struct outcome *out, const struct format *to, const struct format *from,
                    const uint8_t *values, size_t count)
{
    size_t to_size = to->size * to->parts, from_size = from->size * from->parts;
    struct watch watch;
    hid_t dxpl = MUST(H5Pcreate(H5P_DATASET_XFER));
    MUST(H5Pset_type_conv_cb(dxpl, note_exception, &watch));
    uint8_t *all = calloc(count, WIDEST);
    MUST(all ? 0 : -1);
    memcpy(all, values, count * from_size);
    MUST(H5Tconvert(from->id, to->id, count, all, NULL, H5P_DEFAULT));
    for (size_t i = 0; i < count; i++) {
        _Alignas(16) uint8_t one[WIDEST] = {0};
        memcpy(one, values + i * from_size, from_size);
        watch = (struct watch){from->id, to->id, from->parts == 2, values + i * from_size, 0};
        MUST(H5Tconvert(from->id, to->id, 1, one, NULL, dxpl));
        out[i] = (struct outcome){.exceptions = watch.exceptions};
        memcpy(out[i].plain, all + i * to_size, to_size);
        memcpy(out[i].watched, one, to_size);
    }
    free(all);
    MUST(H5Pclose(dxpl));
}

static long double part_value(const struct format *f, const uint8_t *value, size_t part)
{
    return part < f->parts ? value_of(f, load_bits(f, value + part * f->size)) : 0;
}

static enum verdict judge(const struct format *to, const struct format *from, const uint8_t *value,
                          const uint8_t *ours, const uint8_t *theirs)
{
    enum verdict verdict = SAME;
    for (size_t part = 0; part < to->parts; part++) {
        if (load_bits(to, ours + part * to->size) == load_bits(to, theirs + part * to->size))
            continue;
        long double exact = part_value(from, value, part);
        if (!is_defensible(to, part_value(to, ours, part), exact))
            return OTHER_BITS;
        if (to->parts == 2 && !isfinite(part_value(from, value, 1 - part)))
            return DISTURBED_PART;
        if (is_defensible(to, part_value(to, theirs, part), exact))
            return OTHER_BITS;
        verdict = !to->is_float    ? WRONG_INTEGER
                  : from->is_float ? WRONG_FLOAT_FROM_FLOAT
                                   : WRONG_FLOAT_FROM_INTEGER;
    }
    return verdict;
}

static void show(const char *who, const struct format *f, const uint8_t *value)
{
    printf("\t%s", who);
    for (size_t part = 0; part < f->parts; part++)
        printf(" %La (%llx)", part_value(f, value, part),
               (unsigned long long)load_bits(f, value + part * f->size));
}

static void compare(const struct format *to, const struct format *from, const uint8_t *value,
                    const struct outcome *ours)
{
    struct outcome theirs;
    MUST(fread(&theirs, sizeof theirs, 1, stdin) == 1 ? 0 : -1);
    enum verdict plain = judge(to, from, value, ours->plain, theirs.plain);
    enum verdict watched = judge(to, from, value, ours->watched, theirs.watched);
    enum verdict verdict = plain > watched ? plain : watched;
    if (verdict == SAME && ours->exceptions != theirs.exceptions)
        verdict = OTHER_EXCEPTION;
    tally[verdict]++;
    if (getenv("CONVERSION_LIST") ? verdict == SAME
                                  : verdict < OTHER_EXCEPTION || tally[verdict] > 20)
        return;
    printf("%s\t%s\t%s", verdict_names[verdict], from->name, to->name);
    show("from", from, value);
    show(plain >= watched ? "stock" : "stock, watched", to,
         plain >= watched ? theirs.plain : theirs.watched);
    show("ours", to, plain >= watched ? ours->plain : ours->watched);
    printf("\texceptions %x and %x\n", theirs.exceptions, ours->exceptions);
}

static void run_pair(struct format to, struct format from, size_t count, bool recording)
{
    uint8_t *values = calloc(count, WIDEST);
    struct outcome *outcomes = calloc(count, sizeof *outcomes);
    MUST(values && outcomes ? 0 : -1);
    draw_values(values, &from, count);
    convert(outcomes, &to, &from, values, count);
    if (recording)
        MUST(fwrite(outcomes, sizeof *outcomes, count, stdout) == count ? 0 : -1);
    for (size_t i = 0; !recording && i < count; i++)
        compare(&to, &from, values + i * from.size * from.parts, &outcomes[i]);
    free(outcomes);
    free(values);
}

#define BOTH_ORDERS(name)    \
    {#name "LE", name##LE},  \
    {                        \
#name "BE", name##BE \
    }

int main(int argc, char **argv)
{
    const struct named_type types[] = {
        BOTH_ORDERS(H5T_STD_I8),
        BOTH_ORDERS(H5T_STD_U8),
        BOTH_ORDERS(H5T_STD_I16),
        BOTH_ORDERS(H5T_STD_U16),
        BOTH_ORDERS(H5T_STD_I32),
        BOTH_ORDERS(H5T_STD_U32),
        BOTH_ORDERS(H5T_STD_I64),
        BOTH_ORDERS(H5T_STD_U64),
        BOTH_ORDERS(H5T_IEEE_F16),
        BOTH_ORDERS(H5T_IEEE_F32),
        BOTH_ORDERS(H5T_IEEE_F64),
        NAMED(H5T_NATIVE_LDOUBLE),
        {"I12 at 3", narrowed(H5T_STD_I32LE, 12, 3, H5T_PAD_ZERO)},
        {"U20BE at 5", narrowed(H5T_STD_U32BE, 20, 5, H5T_PAD_ONE)},
        {"I45", narrowed(H5T_STD_I32LE, 45, 0, H5T_PAD_ZERO)},
        {"F20BE at 2", float_of(H5T_IEEE_F32BE, 6, 13, 2)},
#if H5_VERS_MAJOR >= 2
        BOTH_ORDERS(H5T_FLOAT_BFLOAT16),
        NAMED(H5T_FLOAT_F8E4M3),
        NAMED(H5T_FLOAT_F8E5M2),
        NAMED(H5T_FLOAT_F6E2M3),
        NAMED(H5T_FLOAT_F6E3M2),
        NAMED(H5T_FLOAT_F4E2M1),
        BOTH_ORDERS(H5T_COMPLEX_IEEE_F16),
        BOTH_ORDERS(H5T_COMPLEX_IEEE_F32),
        BOTH_ORDERS(H5T_COMPLEX_IEEE_F64),
        NAMED(H5T_NATIVE_LDOUBLE_COMPLEX),
#endif
    };
    const char *wanted = getenv("CONVERSION_VALUES");
    size_t count = wanted ? strtoul(wanted, NULL, 10) : DEFAULT_VALUES;
    bool recording = argc > 1 && strcmp(argv[1], "record") == 0;
    for (size_t i = 0; i < LENGTH(types); i++)
        for (size_t j = 0; j < LENGTH(types); j++)
            run_pair(format_of(types[j]), format_of(types[i]), count, recording);
    for (int verdict = 0; !recording && verdict < VERDICTS; verdict++)
        printf("%zu: %s\n", tally[verdict], verdict_names[verdict]);
    return tally[OTHER_BITS] + tally[OTHER_EXCEPTION] > 0;
}
