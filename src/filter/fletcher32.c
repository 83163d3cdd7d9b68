/* Fletcher-32 over big-endian 16-bit words, stored after the data. */
#include "base/checked.h"
#include "filter/codec.h"

enum {
    CHECKSUM_SIZE = 4,
    MODULUS = 65535,
    LANES = 16, /* Words in a row; the compiler makes vectors of them. */
    ROW_SIZE = 2 * LANES,
    MAX_ROWS = 256, /* The most that cannot overflow a lane's second sum. */
};

struct sums {
    uint64_t words, running;
};

/* The remainder, but MODULUS in place of zero unless the sum itself is zero. */
static uint64_t reduce(uint64_t sum)
{
    return sum > 0 ? (sum - 1) % MODULUS + 1 : 0;
}

static void add_rows(struct sums *sums, const uint8_t *data, size_t rows)
{
    uint32_t words[LANES] = {0}, earlier[LANES] = {0};
    for (size_t row = 0; row < rows; row++) {
        uint16_t word[LANES];
        memcpy(word, data + row * ROW_SIZE, ROW_SIZE);
        for (size_t lane = 0; lane < LANES; lane++) {
            earlier[lane] += words[lane];
            words[lane] += word[lane];
        }
    }
    /* A word counts in the running sum once for itself and once for each word after it. */
    sums->running += sums->words * rows * LANES;
    for (size_t lane = 0; lane < LANES; lane++) {
        sums->running += (uint64_t)earlier[lane] * LANES + words[lane] * (LANES - lane);
        sums->words += words[lane];
    }
    *sums = (struct sums){reduce(sums->words), reduce(sums->running)};
}

/* The checksum over little-endian words. Modulo 65535, swapping the bytes of every word just swaps
 * the bytes of each sum. */
static uint32_t swapped_checksum(struct bytes in)
{
    struct sums sums = {0};
    size_t done = 0;
    while (in.size - done >= ROW_SIZE) {
        size_t rows = min_u64((in.size - done) / ROW_SIZE, MAX_ROWS);
        add_rows(&sums, in.data + done, rows);
        done += rows * ROW_SIZE;
    }
    for (; done < in.size; done += 2) {
        sums.words += in.data[done] + (done + 1 < in.size ? in.data[done + 1] * 256U : 0);
        sums.running += sums.words;
    }
    return (uint32_t)(reduce(sums.running) << 16 | reduce(sums.words));
}

static uint32_t swap_each_half(uint32_t value)
{
    return (value & 0x00ff00ffU) << 8 | (value >> 8 & 0x00ff00ffU);
}

static void add_trailer(struct buffer *data, size_t start)
{
    uint32_t swapped = swapped_checksum((struct bytes){data->data + start, data->size - start});
    buffer_put_uint(data, swap_each_half(swapped), CHECKSUM_SIZE);
}

static status decode(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call)
{
    (void)room;
    REQUIRE(in.size >= CHECKSUM_SIZE, E_CORRUPT, "a stored chunk has no Fletcher-32 checksum");
    *out = (struct bytes){in.data, in.size - CHECKSUM_SIZE};
    if (!call->verify_checksums)
        return OK;
    uint32_t stored, swapped = swapped_checksum(*out);
    memcpy(&stored, in.data + out->size, sizeof stored);
    /* Early versions of HDF5 summed words in the host's order, so either order is accepted. */
    REQUIRE(stored == swap_each_half(swapped) || stored == swapped, E_CORRUPT,
            "a stored chunk fails its Fletcher-32 checksum");
    return OK;
}

const struct codec fletcher32_codec = {.id = H5Z_FILTER_FLETCHER32,
                                       .name = "fletcher32",
                                       .add_trailer = add_trailer,
                                       .decode = decode,
                                       .trailer_size = CHECKSUM_SIZE};
