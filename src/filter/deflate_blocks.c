/* Each method's way of writing deflate blocks (RFC 1951) that others can follow. */
#define ZLIB_CONST
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/checked.h"
#include "filter/deflate.h"

enum {
    MAX_STORED = 65535,
    STORED_HEADER_SIZE = 5,
    BLOCK_HEADER_BITS = 3,
    SLACK = 16, /* Past a method's room: for an empty stored block, and for whole-word stores. */
    HUFFMAN_BLOCK_SIZE = 32768,
    END_OF_BLOCK = 256,
    RAW_WINDOW_BITS = -15,
    ZLIB_MEMORY_LEVEL = 8,
};

/* The states of libdeflate and zlib are made when first needed. */
struct deflater {
    unsigned level;
    struct libdeflate_compressor *libdeflate;
    bool has_zlib, has_walker;
    z_stream zlib, walker;
    uint8_t walker_output[65536];
    struct isal_huff_histogram histogram;
    struct isal_hufftables codes;
    struct isal_zstream isal;
    _Alignas(16) uint8_t isal_memory[ISAL_DEF_LVL3_DEFAULT];
};

/* One call of a method. `size` stays zero if the blocks do not fit. */
struct job {
    struct room room;
    struct bytes in;
    bool last;
    enum deflate_method method;
    size_t size;
};

void deflater_free(struct deflater *d)
{
    if (!d)
        return;
    libdeflate_free_compressor(d->libdeflate);
    /* These free the state even when they report that a stream was left unfinished. */
    if (d->has_zlib)
        (void)deflateEnd(&d->zlib);
    if (d->has_walker)
        (void)inflateEnd(&d->walker);
    free(d);
}

status deflater_prepare(struct deflater **deflater, unsigned level)
{
    if (*deflater && (*deflater)->level == level)
        return OK;
    deflater_free(*deflater);
    struct deflater *d = *deflater = calloc(1, sizeof *d);
    REQUIRE_MEMORY(d);
    d->level = level;
    return OK;
}

static size_t stored_size(size_t size)
{
    return size + STORED_HEADER_SIZE * max_u64(divide_up(size, MAX_STORED), 1);
}

size_t deflate_blocks_bound(size_t size)
{
    return stored_size(size) + SLACK;
}

static status write_stored(struct job *job, struct deflater *d)
{
    (void)d;
    size_t done = 0;
    do {
        size_t size = min_u64(job->in.size - done, MAX_STORED);
        uint8_t *block = job->room.data + job->size;
        block[0] = job->last && done + size == job->in.size;
        store_le32(block + 1, size | ~size << 16);
        if (size > 0)
            memcpy(block + STORED_HEADER_SIZE, job->in.data + done, size);
        job->size += STORED_HEADER_SIZE + size;
        done += size;
    } while (done < job->in.size);
    return OK;
}

/* Reaches a byte boundary through an empty stored block. The spare bits must be zero. */
static void align(struct job *job, unsigned spare_bits)
{
    if (spare_bits == 0 || job->last)
        return;
    if (spare_bits < BLOCK_HEADER_BITS)
        job->room.data[job->size++] = 0;
    store_le32(job->room.data + job->size, 0xffff0000U);
    job->size += 4;
}

struct code_writer {
    uint8_t *next;
    uint64_t bits;
    unsigned count; /* Below 8 between calls. */
};

/* count <= 56. */
static inline void put_bits(struct code_writer *w, uint64_t bits, unsigned count)
{
    w->bits |= bits << w->count;
    w->count += count;
    memcpy(w->next, &w->bits, sizeof w->bits);
    w->next += w->count / 8;
    w->bits >>= w->count & ~7U;
    w->count %= 8;
}

/* Builds the codes for a block and returns the bits that it will take, or zero. */
static size_t build_codes(struct deflater *d, struct bytes block)
{
    uint32_t counts[4][256] = {0}; /* Several, so that equal bytes do not wait for each other. */
    size_t i = 0;
    for (; i + 4 <= block.size; i += 4) {
        counts[0][block.data[i]]++;
        counts[1][block.data[i + 1]]++;
        counts[2][block.data[i + 2]]++;
        counts[3][block.data[i + 3]]++;
    }
    for (; i < block.size; i++)
        counts[0][block.data[i]]++;
    memset(&d->histogram, 0, offsetof(struct isal_huff_histogram, hash_table));
    for (i = 0; i < 256; i++) {
        counts[0][i] += counts[1][i] + counts[2][i] + counts[3][i];
        /* ISA-L also gives every match length a code; the weight keeps those out of the way. */
        d->histogram.lit_len_histogram[i] = counts[0][i] * (uint64_t)64;
    }
    d->histogram.lit_len_histogram[END_OF_BLOCK] = 1;
    if (isal_create_hufftables_subset(&d->codes, &d->histogram) != 0)
        return 0;
    size_t bits = 8 * (size_t)d->codes.deflate_hdr_count + d->codes.deflate_hdr_extra_bits;
    for (i = 0; i < 256; i++)
        bits += (size_t)counts[0][i] * d->codes.lit_table_sizes[i];
    return bits + d->codes.lit_table_sizes[END_OF_BLOCK];
}

static struct code_writer put_huffman_block(struct code_writer w,
                                            const struct isal_hufftables *codes, struct bytes block,
                                            bool last)
{
    const uint8_t *header = codes->deflate_hdr, *sizes = codes->lit_table_sizes;
    const uint16_t *code = codes->lit_table;
    put_bits(&w, (header[0] & ~1U) | last, 8);
    for (size_t i = 1; i < codes->deflate_hdr_count; i++)
        put_bits(&w, header[i], 8);
    unsigned extra = codes->deflate_hdr_extra_bits;
    put_bits(&w, header[codes->deflate_hdr_count] & ((1U << extra) - 1), extra);
    size_t i = 0;
    for (; i + 3 <= block.size; i += 3) {
        uint8_t a = block.data[i], b = block.data[i + 1], c = block.data[i + 2];
        uint64_t bits = code[a] | (code[b] | (uint64_t)code[c] << sizes[b]) << sizes[a];
        put_bits(&w, bits, (unsigned)sizes[a] + sizes[b] + sizes[c]);
    }
    for (; i < block.size; i++)
        put_bits(&w, code[block.data[i]], sizes[block.data[i]]);
    put_bits(&w, code[END_OF_BLOCK], sizes[END_OF_BLOCK]);
    return w;
}

static status write_huffman(struct job *job, struct deflater *d)
{
    struct code_writer w = {.next = job->room.data};
    size_t total_bits = 0;
    for (size_t done = 0; done < job->in.size; done += HUFFMAN_BLOCK_SIZE) {
        struct bytes block = {job->in.data + done,
                              min_u64(HUFFMAN_BLOCK_SIZE, job->in.size - done)};
        size_t bits = build_codes(d, block);
        total_bits += bits;
        if (bits == 0 || total_bits > 8 * job->room.size)
            return OK;
        w = put_huffman_block(w, &d->codes, block, job->last && done + block.size == job->in.size);
    }
    job->size = divide_up(total_bits, 8);
    align(job, (8 - w.count) % 8);
    return OK;
}

static status write_isal(struct job *job, struct deflater *d)
{
    struct isal_zstream *stream = &d->isal;
    isal_deflate_stateless_init(stream);
    stream->level = job->method == METHOD_ISAL_QUICK ? 2 : 3;
    stream->level_buf = d->isal_memory;
    stream->level_buf_size = sizeof d->isal_memory;
    stream->next_in = (uint8_t *)job->in.data;
    stream->avail_in = (uint32_t)job->in.size;
    stream->next_out = job->room.data;
    stream->avail_out = (uint32_t)job->room.size;
    stream->end_of_stream = job->last;
    stream->flush = job->last ? NO_FLUSH : FULL_FLUSH;
    int result = isal_deflate_stateless(stream);
    REQUIRE(result == COMP_OK || result == STATELESS_OVERFLOW, E_FILTER,
            "ISA-L failed with error %d", result);
    job->size = result == COMP_OK ? stream->total_out : 0;
    return OK;
}

static status check_zlib(int result)
{
    REQUIRE_MEMORY(result != Z_MEM_ERROR);
    REQUIRE(result >= Z_OK, E_FILTER, "zlib failed: %s", zError(result));
    return OK;
}

/* libdeflate always marks its last block as final. To lift the mark we must find that block and
 * its end, and only zlib's inflate reports where blocks end. */
static status reopen_stream(struct job *job, struct deflater *d)
{
    enum { SPARE_BITS = 7, IN_FINAL_BLOCK = 64, AT_BLOCK_END = 128 }; /* In data_type. */
    z_stream *z = &d->walker;
    TRY(check_zlib(d->has_walker ? inflateReset(z) : inflateInit2(z, RAW_WINDOW_BITS)));
    d->has_walker = true;
    z->next_in = job->room.data;
    z->avail_in = (uInt)job->size;
    size_t block_start = 0; /* In bits. */
    for (;;) {
        z->next_out = d->walker_output;
        z->avail_out = sizeof d->walker_output;
        TRY(check_zlib(inflate(z, Z_BLOCK)));
        if (z->data_type & AT_BLOCK_END && z->data_type & IN_FINAL_BLOCK)
            break;
        if (z->data_type & AT_BLOCK_END)
            block_start = 8 * z->total_in - (size_t)(z->data_type & SPARE_BITS);
    }
    unsigned spare_bits = (unsigned)z->data_type & SPARE_BITS;
    job->size = z->total_in;
    job->room.data[block_start / 8] &= (uint8_t) ~(1U << block_start % 8);
    job->room.data[job->size - 1] &= (uint8_t)(0xffU >> spare_bits);
    align(job, spare_bits);
    return OK;
}

static status write_libdeflate(struct job *job, struct deflater *d)
{
    /* Its levels 1 to 3 search less widely than zlib's. */
    static const int levels[] = {0, 2, 3, 4, 4, 5, 6, 7, 8, 9};
    if (!d->libdeflate)
        d->libdeflate = libdeflate_alloc_compressor(levels[d->level]);
    REQUIRE_MEMORY(d->libdeflate);
    job->size = libdeflate_deflate_compress(d->libdeflate, job->in.data, job->in.size,
                                            job->room.data, job->room.size);
    return job->last || job->size == 0 ? OK : reopen_stream(job, d);
}

static status write_zlib(struct job *job, struct deflater *d)
{
    z_stream *z = &d->zlib;
    TRY(check_zlib(d->has_zlib ? deflateReset(z)
                               : deflateInit2(z, (int)d->level, Z_DEFLATED, RAW_WINDOW_BITS,
                                              ZLIB_MEMORY_LEVEL, Z_DEFAULT_STRATEGY)));
    d->has_zlib = true;
    z->next_in = job->in.data;
    z->avail_in = (uInt)job->in.size;
    z->next_out = job->room.data;
    z->avail_out = (uInt)job->room.size;
    TRY(check_zlib(deflate(z, job->last ? Z_FINISH : Z_SYNC_FLUSH)));
    job->size = z->avail_out > 0 ? z->total_out : 0;
    return OK;
}

status deflate_blocks(size_t *size, uint8_t *out, struct bytes in, bool last,
                      enum deflate_method method, struct deflater *deflater)
{
    static status (*const writers[METHOD_COUNT])(struct job *, struct deflater *) = {
        write_stored, write_huffman, write_isal, write_isal, write_libdeflate, write_zlib};
    struct job job = {
        .room = {out, stored_size(in.size)}, .in = in, .last = last, .method = method};
    TRY(writers[method](&job, deflater));
    if (job.size == 0)
        TRY(write_stored(&job, deflater));
    *size = job.size;
    return OK;
}
