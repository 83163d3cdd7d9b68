#include "repack/wishes.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/checked.h"

enum { DEFLATE_LEVEL = 4, BLOSC_LEVEL = 5, ZSTD_LEVEL = 3, LEVEL_MAX = 9 };
enum { ZSTD_LEVEL_MIN = -131072, ZSTD_LEVEL_MAX = 22, SZIP_BLOCK_MAX = 32 };
enum { BUILT_IN_VALUES_MAX = 7, VALUES_MAX = UINT16_MAX };

/* What follows the equals sign. */
struct parameters {
    char **words;
    size_t count;
};

/* `values` has room for every parameter, and for the values of any built-in filter. */
typedef status filter_reader(struct filter_wish *out, unsigned values[], struct parameters given);

status number_parse(int64_t *out, const char *text, int64_t least, int64_t most, const char *what)
{
    char *end;
    errno = 0;
    *out = strtoll(text, &end, 10);
    REQUIRE(end != text && !*end && errno == 0 && *out >= least && *out <= most, E_ARGUMENT,
            "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'", what, least,
            most, text);
    return OK;
}

int word_position(const char *word, const char *const words[])
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(word, words[i]) == 0)
            return i;
    return -1;
}

/* A negative number is passed on as its 32 bits. */
static status read_value(unsigned *out, const char *text, int64_t least, int64_t most,
                         const char *what)
{
    int64_t number;
    TRY(number_parse(&number, text, least, most, what));
    *out = (unsigned)number;
    return OK;
}

static status read_nothing(struct filter_wish *out, unsigned values[], struct parameters given)
{
    (void)out, (void)values;
    REQUIRE(given.count == 0, E_ARGUMENT, "this filter takes no value");
    return OK;
}

static status read_level(struct filter_wish *out, unsigned values[], struct parameters given)
{
    bool zstd = out->id == FILTER_ZSTD;
    REQUIRE(given.count <= 1, E_ARGUMENT, "this filter takes only a level");
    out->value_count = 1;
    values[0] = zstd ? ZSTD_LEVEL : DEFLATE_LEVEL;
    return given.count == 0 ? OK
                            : read_value(values, given.words[0], zstd ? ZSTD_LEVEL_MIN : 0,
                                         zstd ? ZSTD_LEVEL_MAX : LEVEL_MAX, "the level");
}

static status read_szip(struct filter_wish *out, unsigned values[], struct parameters given)
{
    int coding =
        given.count == 2 ? word_position(given.words[1], (const char *[]){"EC", "NN", NULL}) : -1;
    REQUIRE(coding >= 0, E_ARGUMENT, "write SZIP=PIXELS,EC or SZIP=PIXELS,NN");
    out->value_count = 2;
    values[0] = coding == 0 ? H5_SZIP_EC_OPTION_MASK : H5_SZIP_NN_OPTION_MASK;
    TRY(read_value(&values[1], given.words[0], 2, SZIP_BLOCK_MAX, "the pixels per block"));
    REQUIRE(values[1] % 2 == 0, E_ARGUMENT, "the pixels per block must be even");
    return OK;
}

static status read_scale_offset(struct filter_wish *out, unsigned values[], struct parameters given)
{
    int method =
        given.count == 2 ? word_position(given.words[1], (const char *[]){"IN", "DS", NULL}) : -1;
    REQUIRE(method >= 0, E_ARGUMENT, "write SOFF=BITS,IN or SOFF=DIGITS,DS");
    out->value_count = 2;
    values[0] = method == 0 ? H5Z_SO_INT : H5Z_SO_FLOAT_DSCALE;
    return read_value(&values[1], given.words[0], 0, INT32_MAX, "the scale factor");
}

static status read_blosc(struct filter_wish *out, unsigned values[], struct parameters given)
{
    enum { LEVEL = 4, SHUFFLE, COMPRESSOR, COUNT };
    static const char *const shuffles[] = {"noshuffle", "shuffle", "bitshuffle", NULL};
    static const char *const compressors[] = {"blosclz", "lz4",  "lz4hc", "snappy",
                                              "zlib",    "zstd", NULL};
    out->value_count = COUNT;
    values[LEVEL] = BLOSC_LEVEL;
    values[SHUFFLE] = 1;
    for (size_t i = 0; i < given.count; i++) {
        const char *word = given.words[i];
        int shuffle = word_position(word, shuffles), compressor = word_position(word, compressors);
        if (shuffle >= 0)
            values[SHUFFLE] = (unsigned)shuffle;
        else if (compressor >= 0)
            values[COMPRESSOR] = (unsigned)compressor;
        else if (i == 0 && isdigit((unsigned char)*word))
            TRY(read_value(&values[LEVEL], word, 0, LEVEL_MAX, "the level"));
        else
            return FAIL(E_ARGUMENT, "'%s' is neither a compressor nor a shuffle of Blosc", word);
    }
    return OK;
}

static status read_user_defined(struct filter_wish *out, unsigned values[], struct parameters given)
{
    enum { NUMBER, FLAG, COUNT, VALUES };
    REQUIRE(given.count >= VALUES, E_ARGUMENT, "write UD=NUMBER,FLAG,COUNT[,VALUE...]");
    unsigned id, count;
    TRY(read_value(&id, given.words[NUMBER], 1, H5Z_FILTER_MAX, "the filter's number"));
    TRY(read_value(&out->flags, given.words[FLAG], 0, H5Z_FLAG_OPTIONAL, "the flag"));
    TRY(read_value(&count, given.words[COUNT], 0, VALUES_MAX, "the count of values"));
    /* h5repack's help demands a first value even after a count of zero. */
    REQUIRE(given.count - VALUES == count || (count == 0 && given.count == VALUES + 1), E_ARGUMENT,
            "the count is %u, but %zu values follow it", count, given.count - VALUES);
    out->id = (H5Z_filter_t)id;
    out->value_count = count;
    for (size_t i = 0; i < count; i++)
        TRY(read_value(&values[i], given.words[VALUES + i], INT32_MIN, UINT32_MAX, "a value"));
    return OK;
}

static const struct spelling {
    const char *name;
    H5Z_filter_t id;
    filter_reader *read;
} spellings[] = {
    {"GZIP", H5Z_FILTER_DEFLATE, read_level},
    {"SHUF", H5Z_FILTER_SHUFFLE, read_nothing},
    {"FLET", H5Z_FILTER_FLETCHER32, read_nothing},
    {"SZIP", H5Z_FILTER_SZIP, read_szip},
    {"NBIT", H5Z_FILTER_NBIT, read_nothing},
    {"SOFF", H5Z_FILTER_SCALEOFFSET, read_scale_offset},
    {"BLOSC", FILTER_BLOSC, read_blosc},
    {"LZ4", FILTER_LZ4, read_nothing},
    {"ZSTD", FILTER_ZSTD, read_level},
    {"NONE", H5Z_FILTER_NONE, read_nothing},
    {"UD", H5Z_FILTER_NONE, read_user_defined},
};

const char *filter_spelling(H5Z_filter_t id)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spellings[i].id == id)
            return spellings[i].name;
    return NULL;
}

bool filter_is_built_in(H5Z_filter_t id)
{
    return filter_spelling(id) != NULL;
}

static status read_filter(struct filter_wish *out, struct pool *pool, const char *name,
                          struct parameters given)
{
    size_t size = (given.count + BUILT_IN_VALUES_MAX) * sizeof(unsigned);
    unsigned *values = pool_alloc(pool, size);
    REQUIRE_MEMORY(values);
    memset(values, 0, size);
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcasecmp(name, spellings[i].name) != 0)
            continue;
        bool mandatory = spellings[i].id == H5Z_FILTER_FLETCHER32;
        *out = (struct filter_wish){spellings[i].id, mandatory ? 0 : H5Z_FLAG_OPTIONAL, 0, values};
        return spellings[i].read(out, values, given);
    }
    return FAIL(E_ARGUMENT,
                "there is no filter '%s'; use GZIP, ZSTD, BLOSC, LZ4, SZIP, SHUF, FLET, NBIT, "
                "SOFF, UD or NONE",
                name);
}

static status read_layout(struct layout_wish *out, const char *name, struct parameters given)
{
    int kind = word_position(
        name,
        (const char *[]){
            [H5D_COMPACT] = "COMPA", [H5D_CONTIGUOUS] = "CONTI", [H5D_CHUNKED] = "CHUNK", NULL});
    REQUIRE(kind >= 0, E_ARGUMENT, "there is no layout '%s'; use CHUNK=AxB, CONTI or COMPA", name);
    out->kind = (H5D_layout_t)kind;
    REQUIRE((given.count > 0) == (kind == H5D_CHUNKED), E_ARGUMENT,
            "write CHUNK=AxB, with a size for each dimension, or CONTI or COMPA alone");
    if (given.count == 1 && strcasecmp(given.words[0], "NONE") == 0) {
        out->kind = H5D_CONTIGUOUS;
        return OK;
    }
    REQUIRE(given.count <= H5S_MAX_RANK, E_ARGUMENT, "a chunk has at most %d dimensions",
            H5S_MAX_RANK);
    for (out->rank = 0; out->rank < given.count; out->rank++) {
        int64_t side;
        TRY(number_parse(&side, given.words[out->rank], 1, UINT32_MAX, "a chunk's size"));
        out->chunk[out->rank] = (hsize_t)side;
    }
    return OK;
}

/* Cuts `text`, which may be NULL, in place. */
static status split(struct parameters *out, struct pool *pool, char *text, const char *separators)
{
    *out = (struct parameters){pool_alloc(pool, (text ? strlen(text) + 1 : 1) * sizeof(char *)), 0};
    REQUIRE_MEMORY(out->words);
    while (text)
        out->words[out->count++] = strsep(&text, separators);
    return OK;
}

status wish_parse(struct wish *out, struct pool *pool, const char *text, bool is_layout)
{
    *out = (struct wish){.text = text, .is_layout = is_layout};
    char *rest = pool_text(pool, text, strlen(text));
    REQUIRE_MEMORY(rest);
    char *colon = strrchr(rest, ':'); /* Names may hold colons; what follows them cannot. */
    if (colon) {
        REQUIRE(colon > rest, E_ARGUMENT, "no object is named before the colon");
        *colon = '\0';
        out->objects = rest;
        rest = colon + 1;
    }
    const char *name = strsep(&rest, "=");
    struct parameters given;
    TRY(split(&given, pool, rest, is_layout ? "xX" : ","));
    return is_layout ? read_layout(&out->layout, name, given)
                     : read_filter(&out->filter, pool, name, given);
}
