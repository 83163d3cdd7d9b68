#include "bare_codec.h"

#include <blosc.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "bare_shuffle.h"
#include "job.h"
#include "trial.h"
#include "workload.h"

/* Places among the Blosc filter's client values. */
enum { LEVEL_AT = 4, SHUFFLE_AT, COMPRESSOR_AT, MOST_VALUES };

struct pipeline {
    H5Z_filter_t compressor; /* Zero if there is none. */
    int level;
    bool shuffled; /* By a filter of its own. */
    int blosc_shuffle;
    const char *blosc_name;
};

/* This rank's chunks, one after another in each array. */
struct chunks {
    struct pipeline pipeline;
    size_t count, size, element_size;
    char *plain, *decoded, *encoded, *scratch;
    size_t room, *encoded_sizes; /* `room` is the most that one chunk may take. */
    struct libdeflate_compressor *deflater;
    struct libdeflate_decompressor *inflater;
    ZSTD_CCtx *zstd_encoder;
    ZSTD_DCtx *zstd_decoder;
};

static struct pipeline pipeline_of(hid_t creation)
{
    struct pipeline pipeline = {0};
    for (unsigned i = 0, count = (unsigned)MUST(H5Pget_nfilters(creation)); i < count; i++) {
        /* Blosc's defaults, for the values that a file leaves out. */
        unsigned values[MOST_VALUES] = {[LEVEL_AT] = 5, [SHUFFLE_AT] = BLOSC_SHUFFLE};
        H5Z_filter_t filter =
            MUST(H5Pget_filter2(creation, i, NULL, &(size_t){MOST_VALUES}, values, 0, NULL, NULL));
        if (filter == H5Z_FILTER_SHUFFLE) {
            pipeline.shuffled = true;
            continue;
        }
        EXPECT(filter == H5Z_FILTER_DEFLATE || filter == ZSTD_FILTER || filter == BLOSC_FILTER,
               "filter %d has no bare form here", filter);
        pipeline.compressor = filter;
        pipeline.level = (int)values[filter == BLOSC_FILTER ? LEVEL_AT : 0];
        pipeline.blosc_shuffle = (int)values[SHUFFLE_AT];
        MUST(blosc_compcode_to_compname((int)values[COMPRESSOR_AT], &pipeline.blosc_name));
    }
    return pipeline;
}

/* Chunks that overhang the dataset are padded with zeros, as they are in the file. */
static void load(struct chunks *chunks, hid_t dataset, hid_t creation)
{
    hid_t type = MUST(H5Dget_type(dataset)), in_file = MUST(H5Dget_space(dataset));
    hsize_t shape[H5S_MAX_RANK], chunk[H5S_MAX_RANK], across[H5S_MAX_RANK], total = 1;
    int axes = MUST(H5Sget_simple_extent_dims(in_file, shape, NULL));
    MUST(H5Pget_chunk(creation, axes, chunk));
    chunks->size = chunks->element_size = H5Tget_size(type);
    for (int axis = 0; axis < axes; axis++) {
        across[axis] = (shape[axis] + chunk[axis] - 1) / chunk[axis];
        total *= across[axis];
        chunks->size *= chunk[axis];
    }
    chunks->plain = job_allocate(total / (hsize_t)job_size + 1, chunks->size);

    hid_t in_memory = MUST(H5Screate_simple(axes, chunk, NULL));
    for (hsize_t number = (hsize_t)job_rank; number < total; number += (hsize_t)job_size) {
        hsize_t origin[H5S_MAX_RANK] = {0}, start[H5S_MAX_RANK], count[H5S_MAX_RANK], rest = number;
        for (int axis = axes - 1; axis >= 0; rest /= across[axis--]) {
            start[axis] = rest % across[axis] * chunk[axis];
            hsize_t left = shape[axis] - start[axis];
            count[axis] = left < chunk[axis] ? left : chunk[axis];
        }
        MUST(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, count, NULL));
        MUST(H5Sselect_hyperslab(in_memory, H5S_SELECT_SET, origin, NULL, count, NULL));
        char *values = chunks->plain + chunks->count++ * chunks->size;
        MUST(H5Dread(dataset, type, in_memory, in_file, H5P_DEFAULT, values));
    }
    MUST(H5Sclose(in_memory));
    MUST(H5Sclose(in_file));
    MUST(H5Tclose(type));
}

/* Returns the encoded size, or zero on failure. */
static size_t compress_one(const struct chunks *chunks, char *out, const char *in)
{
    const struct pipeline *pipeline = &chunks->pipeline;
    if (pipeline->compressor == H5Z_FILTER_DEFLATE)
        return libdeflate_zlib_compress(chunks->deflater, in, chunks->size, out, chunks->room);
    if (pipeline->compressor == ZSTD_FILTER) {
        size_t size = ZSTD_compressCCtx(chunks->zstd_encoder, out, chunks->room, in, chunks->size,
                                        pipeline->level);
        return ZSTD_isError(size) ? 0 : size;
    }
    return (size_t)MUST(blosc_compress_ctx(pipeline->level, pipeline->blosc_shuffle,
                                           chunks->element_size, chunks->size, in, out,
                                           chunks->room, pipeline->blosc_name, 0, 1));
}

static bool decompress_one(const struct chunks *chunks, char *out, const char *in, size_t size)
{
    if (chunks->pipeline.compressor == H5Z_FILTER_DEFLATE)
        return libdeflate_zlib_decompress(chunks->inflater, in, size, out, chunks->size, NULL) ==
               LIBDEFLATE_SUCCESS;
    if (chunks->pipeline.compressor == ZSTD_FILTER)
        return ZSTD_decompressDCtx(chunks->zstd_decoder, out, chunks->size, in, size) ==
               chunks->size;
    return blosc_decompress_ctx(in, out, chunks->size, 1) == (int)chunks->size;
}

static void encode(void *context)
{
    struct chunks *chunks = context;
    char *out = chunks->encoded;
    for (size_t i = 0; i < chunks->count; out += chunks->encoded_sizes[i++]) {
        const char *in = chunks->plain + i * chunks->size;
        if (chunks->pipeline.shuffled) {
            bare_shuffle(chunks->scratch, in, chunks->size, chunks->element_size);
            in = chunks->scratch;
        }
        chunks->encoded_sizes[i] = compress_one(chunks, out, in);
        EXPECT(chunks->encoded_sizes[i] > 0, "chunk %zu cannot be encoded", i);
    }
}

static void decode(void *context)
{
    struct chunks *chunks = context;
    const char *in = chunks->encoded;
    for (size_t i = 0; i < chunks->count; in += chunks->encoded_sizes[i++]) {
        char *out = chunks->decoded + i * chunks->size;
        EXPECT(decompress_one(chunks, chunks->pipeline.shuffled ? chunks->scratch : out, in,
                              chunks->encoded_sizes[i]),
               "chunk %zu cannot be decoded", i);
        if (chunks->pipeline.shuffled)
            bare_unshuffle(out, chunks->scratch, chunks->size, chunks->element_size);
    }
}

static void erase(void *context)
{
    struct chunks *chunks = context;
    memset(chunks->decoded, -1, chunks->count * chunks->size);
}

static void check(void *context)
{
    const struct chunks *chunks = context;
    EXPECT(memcmp(chunks->decoded, chunks->plain, chunks->count * chunks->size) == 0,
           "the chunks came back changed");
}

static void time_chunks(struct chunks *chunks)
{
    chunks->room = ZSTD_compressBound(chunks->size) +
                   libdeflate_zlib_compress_bound(NULL, chunks->size) - chunks->size +
                   BLOSC_MAX_OVERHEAD;
    chunks->decoded = job_allocate(chunks->count, chunks->size);
    chunks->encoded = job_allocate(chunks->count, chunks->room);
    chunks->encoded_sizes = job_allocate(chunks->count, sizeof *chunks->encoded_sizes);
    chunks->scratch = job_allocate(1, chunks->size);
    chunks->deflater = libdeflate_alloc_compressor(chunks->pipeline.level);
    chunks->inflater = libdeflate_alloc_decompressor();
    chunks->zstd_encoder = ZSTD_createCCtx();
    chunks->zstd_decoder = ZSTD_createDCtx();
    EXPECT(chunks->deflater && chunks->inflater && chunks->zstd_encoder && chunks->zstd_decoder,
           "the codecs cannot start at level %d", chunks->pipeline.level);

    trial_repeat(&(struct trial){"codec-", NULL, chunks, encode, decode, erase, check});

    (void)ZSTD_freeDCtx(chunks->zstd_decoder);
    (void)ZSTD_freeCCtx(chunks->zstd_encoder);
    libdeflate_free_decompressor(chunks->inflater);
    libdeflate_free_compressor(chunks->deflater);
    free(chunks->scratch);
    free(chunks->encoded_sizes);
    free(chunks->encoded);
    free(chunks->decoded);
}

void time_bare_codec(const char *path)
{
    hid_t file = MUST(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT));
    if (MUST(H5Lexists(file, DATASET, H5P_DEFAULT))) {
        hid_t dataset = MUST(H5Dopen2(file, DATASET, H5P_DEFAULT));
        hid_t creation = MUST(H5Dget_create_plist(dataset));
        struct chunks chunks = {.pipeline = pipeline_of(creation)};
        if (chunks.pipeline.compressor) {
            load(&chunks, dataset, creation);
            time_chunks(&chunks);
            free(chunks.plain);
        }
        MUST(H5Pclose(creation));
        MUST(H5Dclose(dataset));
    }
    MUST(H5Fclose(file));
}
