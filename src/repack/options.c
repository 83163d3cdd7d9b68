#include "repack/options.h"

#include <ctype.h>
#include <getopt.h>
#include <string.h>

static const char help[] =
    "Usage: tutti repack [OPTION...] IN OUT\n"
    "       mpirun -n 8 tutti repack [OPTION...] IN OUT\n"
    "\n"
    "Copies an HDF5 file, with new filters or chunks and without its unused space. IN is only\n"
    "read, and OUT appears only when it is whole.\n"
    "\n"
    "  -f, --filter=[DATASET,...:]FILTER   Replace the filters; repeat it for a pipeline\n"
    "        GZIP[=0..9]  ZSTD[=LEVEL]  LZ4  BLOSC[=0..9][,COMPRESSOR][,SHUFFLE]\n"
    "        SHUF  FLET  NBIT  SZIP=PIXELS,EC|NN  SOFF=BITS,IN  SOFF=DIGITS,DS\n"
    "        UD=NUMBER,FLAG,COUNT[,VALUE...]  NONE\n"
    "        COMPRESSOR: blosclz, lz4, lz4hc, snappy, zlib or zstd\n"
    "        SHUFFLE: shuffle, bitshuffle or noshuffle\n"
    "  -l, --layout=[DATASET,...:]LAYOUT   CHUNK=AxBx..., CONTI or COMPA\n"
    "  -m, --minimum=BYTES                 Leave smaller datasets as they are\n"
    "  -L, --latest                        Use the newest file format\n"
    "      --low=N, --high=N               Bound the format: 0 earliest, 1 HDF5 1.8, 2 1.10,\n"
    "                                      3 1.12, 4 1.14, 5 2.0\n"
    "  -a, --alignment=BYTES               Align data of at least -t, --threshold=BYTES\n"
    "  -S, --fs_strategy=NAME              FSM_AGGR, PAGE, AGGR or NONE\n"
    "  -P, --fs_persist=0|1  -T, --fs_threshold=BYTES  -G, --fs_pagesize=BYTES\n"
    "  -i IN, -o OUT                       Other ways to name the files\n"
    "  -v, --verbose                       Print what becomes of each dataset\n"
    "  -h, --help  -V, --version\n"
    "\n"
    "Example: tutti repack -f SHUF -f ZSTD=3 -l /field:CHUNK=64x64x64 in.h5 out.h5\n"
    "The exit status is 0, or 2 if OUT was not written.\n";

enum { LOW = 'j', HIGH = 'J', REFUSED = 256 };

/* The letters of h5repack's that are refused come last. */
static const char letters[] = ":f:l:m:Lj:J:a:t:S:P:T:G:i:o:v::hV"
                              "ne:c:d:s:u:b:M:q:z:XWE";

static const struct option names[] = {
    {"filter", required_argument, NULL, 'f'},
    {"layout", required_argument, NULL, 'l'},
    {"minimum", required_argument, NULL, 'm'},
    {"latest", no_argument, NULL, 'L'},
    {"low", required_argument, NULL, LOW},
    {"high", required_argument, NULL, HIGH},
    {"alignment", required_argument, NULL, 'a'},
    {"threshold", required_argument, NULL, 't'},
    {"fs_strategy", required_argument, NULL, 'S'},
    {"fs_persist", required_argument, NULL, 'P'},
    {"fs_threshold", required_argument, NULL, 'T'},
    {"fs_pagesize", required_argument, NULL, 'G'},
    {"infile", required_argument, NULL, 'i'},
    {"outfile", required_argument, NULL, 'o'},
    {"verbose", optional_argument, NULL, 'v'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
#define REFUSE_OPTION(name)                    \
    {                                          \
        name, optional_argument, NULL, REFUSED \
    }
    REFUSE_OPTION("native"),
    REFUSE_OPTION("file"),
    REFUSE_OPTION("compact"),
    REFUSE_OPTION("indexed"),
    REFUSE_OPTION("ssize"),
    REFUSE_OPTION("ublock"),
    REFUSE_OPTION("block"),
    REFUSE_OPTION("metadata_block_size"),
    REFUSE_OPTION("sort_by"),
    REFUSE_OPTION("sort_order"),
    REFUSE_OPTION("merge"),
    REFUSE_OPTION("prune"),
    REFUSE_OPTION("enable-error-stack"),
    REFUSE_OPTION("page-buffer-size"),
    REFUSE_OPTION("src-vol-value"),
    REFUSE_OPTION("src-vol-name"),
    REFUSE_OPTION("src-vol-info"),
    REFUSE_OPTION("dst-vol-value"),
    REFUSE_OPTION("dst-vol-name"),
    REFUSE_OPTION("dst-vol-info"),
    REFUSE_OPTION("src-vfd-value"),
    REFUSE_OPTION("src-vfd-name"),
    REFUSE_OPTION("src-vfd-info"),
    REFUSE_OPTION("dst-vfd-value"),
    REFUSE_OPTION("dst-vfd-name"),
    REFUSE_OPTION("dst-vfd-info"),
    {0},
};

static status add_wish(struct options *options, int letter, const char *text)
{
    struct wish wish;
    TRY_IN(wish_parse(&wish, &options->pool, text, letter == 'l'), "-%c %s", letter, text);
    return VECTOR_PUSH(&options->wishes, wish);
}

static status set_strategy(struct options *options, const char *text)
{
    static const char *const strategies[] = {[H5F_FSPACE_STRATEGY_FSM_AGGR] = "FSM_AGGR",
                                             [H5F_FSPACE_STRATEGY_PAGE] = "PAGE",
                                             [H5F_FSPACE_STRATEGY_AGGR] = "AGGR",
                                             [H5F_FSPACE_STRATEGY_NONE] = "NONE",
                                             NULL};
    options->space_strategy = word_position(text, strategies);
    REQUIRE(options->space_strategy >= 0, E_ARGUMENT,
            "there is no file space strategy '%s'; use FSM_AGGR, PAGE, AGGR or NONE", text);
    return OK;
}

static status set_file(const char **slot, const char *name)
{
    REQUIRE(name && *name, E_ARGUMENT, "a file's name is empty");
    REQUIRE(!*slot, E_ARGUMENT, "'%s' is one file too many; try 'tutti repack --help'", name);
    *slot = name;
    return OK;
}

static status set_number(struct options *options, int letter, const char *text)
{
    enum { PAGE_MIN = 512, PAGE_MAX = 1 << 30 };
    switch (letter) {
    case 'm':
        return number_parse(&options->minimum_bytes, text, 0, INT64_MAX, "the minimum size");
    case LOW:
        return number_parse(&options->low, text, 0, H5F_LIBVER_LATEST, "the low bound");
    case HIGH:
        return number_parse(&options->high, text, 1, H5F_LIBVER_LATEST, "the high bound");
    case 'a':
        return number_parse(&options->alignment, text, 1, INT64_MAX, "the alignment");
    case 't':
        return number_parse(&options->threshold, text, 0, INT64_MAX, "the threshold");
    case 'P':
        return number_parse(&options->space_persists, text, 0, 1, "the persistence");
    case 'T':
        return number_parse(&options->space_threshold, text, 0, INT64_MAX, "the threshold");
    case 'G':
        return number_parse(&options->page_size, text, PAGE_MIN, PAGE_MAX, "the page size");
    default:
        return FAIL(E_UNSUPPORTED, "h5repack's option -%c is not supported", letter);
    }
}

static status apply(struct options *options, int letter, const char *value)
{
    switch (letter) {
    case 'f':
    case 'l':
        return add_wish(options, letter, value);
    case 'S':
        return set_strategy(options, value);
    case 'i':
    case 'o':
        return set_file(letter == 'i' ? &options->in : &options->out, value);
    case 'L':
        options->latest = true;
        return OK;
    case 'v':
        options->verbose = true;
        return OK;
    case 'h':
    case 'V':
        options->answer = letter == 'h' ? help : "tutti repack " TUTTI_RELEASE "\n";
        return OK;
    default:
        return set_number(options, letter, value);
    }
}

/* getopt knows -v2 and --verbose=2, but h5repack also takes "-v 2". With the two files named, a
 * lone digit can only be that. */
static bool is_verbosity(const struct options *options, const char *word, int words_left)
{
    int files_wanted = !options->in + !options->out;
    return options->verbose && words_left > files_wanted && isdigit((unsigned char)word[0]) &&
           !word[1];
}

static status read_options(struct options *options, int count, char **arguments)
{
    for (int letter, position;
         !options->answer &&
         (letter = getopt_long(count, arguments, letters, names, &position)) != -1;) {
        const char *word = arguments[optind - 1];
        REQUIRE(letter != REFUSED, E_UNSUPPORTED, "h5repack's option --%s is not supported",
                names[position].name);
        REQUIRE(letter != ':', E_ARGUMENT, "a value must follow %s", word);
        REQUIRE(letter != '?' || optopt == 0 || strchr(letters, optopt), E_ARGUMENT,
                "there is no option '-%c'; try 'tutti repack --help'", optopt);
        REQUIRE(letter != '?', E_ARGUMENT, "there is no option '%s'; try 'tutti repack --help'",
                word);
        /* As in "-vL", which getopt takes for a value. */
        REQUIRE(letter != 'v' || !optarg || isdigit((unsigned char)*optarg), E_ARGUMENT,
                "'%s' is no level of verbosity; give -v by itself", optarg);
        TRY(apply(options, letter, optarg));
    }
    return OK;
}

status options_parse(struct options *out, int count, char **arguments)
{
    *out = (struct options){.low = UNSET,
                            .high = H5F_LIBVER_LATEST,
                            .alignment = 1,
                            .threshold = 1,
                            .space_strategy = UNSET,
                            .space_persists = UNSET,
                            .space_threshold = UNSET,
                            .page_size = UNSET};
    TRY(read_options(out, count, arguments));
    if (out->answer)
        return OK;
    for (int i = optind; i < count; i++)
        if (!is_verbosity(out, arguments[i], count - i))
            TRY(set_file(out->in ? &out->out : &out->in, arguments[i]));
    REQUIRE(out->in && out->out, E_ARGUMENT,
            "name the files IN and OUT; try 'tutti repack --help'");
    if (out->latest)
        out->low = out->high = H5F_LIBVER_LATEST;
    REQUIRE(out->low <= out->high, E_ARGUMENT, "the low bound is above the high bound");
    return OK;
}

void options_free(struct options *options)
{
    VECTOR_FREE(&options->wishes);
    pool_free(&options->pool);
}
