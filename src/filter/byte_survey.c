#include "filter/byte_survey.h"

#include <pthread.h>

#include "base/checked.h"
#include "filter/codec.h"

enum {
    REGION_SIZE = 16384,
    MAX_REGIONS = 16,
    PIECE_SIZE = 16,
    MAX_PIECES = 64, /* In a region. */
    MAX_SAMPLE = PIECE_SIZE * MAX_PIECES,
    WINDOW = 32768, /* As deflate's. */
    TABLE_BITS = 10,
    MAX_REACH = 32,    /* How far a match is followed, each way. */
    MATCH_BITS = 8,    /* What a match costs, beyond the bits of its distance. */
    ANCHOR_BITS = 8,   /* One position in 2^8 should be an anchor. */
    GRAM_BITS = 20,    /* The information in the shortest match worth having. */
    LOW_ENTROPY_X2 = 3 /* Below 1.5 bits a byte, matches always beat Huffman codes. */
};

/* Grassberger's stand-in for log2(count), which frees the entropy of a small sample from bias. */
static float count_log[MAX_SAMPLE + 1];

static void fill_count_log(void)
{
    const double euler_gamma = 0.5772156649, ln_2 = 0.6931471806;
    double value = -euler_gamma - ln_2;
    for (size_t count = 1; count <= MAX_SAMPLE; count++) {
        if (count % 2 == 0)
            value += 2.0 / (double)(count - 1);
        count_log[count] = (float)(value / ln_2);
    }
}

/* Adds a region's entropy and runs to `sum`, and its sampled bytes to `totals`. */
static void sample_region(struct byte_survey *sum, uint16_t totals[256], struct bytes region)
{
    size_t pieces = min_u64(region.size / PIECE_SIZE, MAX_PIECES), stride = region.size / pieces;
    uint16_t counts[256] = {0};
    size_t runs = 0;
    for (size_t i = 0; i < pieces; i++) {
        /* The jitter keeps the pieces from falling in step with the rows of an array. */
        size_t jitter = (i * 157 % 256) * (stride - PIECE_SIZE) / 256;
        const uint8_t *piece = region.data + i * stride + jitter;
        bool is_run = load_u64(piece) == load_u64(piece + PIECE_SIZE / 2);
        runs += is_run;
        if (is_run) /* Counting one value over and over is slow. */
            for (size_t j = 0; j < PIECE_SIZE / 2; j++)
                counts[piece[j]] += 2;
        else
            for (size_t j = 0; j < PIECE_SIZE; j++)
                counts[piece[j]]++;
    }
    float weighted[4] = {0};
    for (size_t value = 0; value < 256; value += 4)
        for (size_t j = 0; j < 4; j++)
            weighted[j] += (float)counts[value + j] * count_log[counts[value + j]];
    for (size_t value = 0; value < 256; value++)
        totals[value] += counts[value];
    size_t sampled = pieces * PIECE_SIZE;
    float all = weighted[0] + weighted[1] + weighted[2] + weighted[3];
    sum->entropy += count_log[sampled] - all / (float)sampled;
    sum->runs += (float)runs / (float)pieces;
}

/* Sampling by position would miss a repeat unless it hit both copies. So we sample by content:
 * every place where one short pattern, the anchor, occurs. */
struct repeat_search {
    struct bytes in;
    size_t size; /* Of the surveyed part. */
    float entropy;
    unsigned gram_shift; /* Drops the bytes of a word that lie beyond the shortest match. */
    size_t anchors;
    float saved;
    uint32_t latest[1 << TABLE_BITS]; /* One more than where each gram last was. */
};

static size_t match_length(struct bytes in, size_t source, size_t position)
{
    size_t ahead = 0, behind = 0;
    size_t most_ahead = min_u64(MAX_REACH, in.size - position);
    size_t most_behind = min_u64(MAX_REACH, source);
    while (ahead < most_ahead && in.data[source + ahead] == in.data[position + ahead])
        ahead++;
    while (behind < most_behind && in.data[source - behind - 1] == in.data[position - behind - 1])
        behind++;
    return ahead + behind;
}

static void visit_anchor(struct repeat_search *s, size_t position)
{
    uint64_t gram = load_u64(s->in.data + position) << s->gram_shift;
    uint32_t *slot = &s->latest[(gram >> s->gram_shift) * 0x9e3779b97f4a7c15U >> (64 - TABLE_BITS)];
    size_t source = (size_t)*slot - 1, distance = position - source;
    bool matches =
        *slot > 0 && distance <= WINDOW && load_u64(s->in.data + source) << s->gram_shift == gram;
    if (position < s->size) {
        *slot = (uint32_t)position + 1;
        s->anchors++;
    }
    if (!matches)
        return;
    float literal_bits = s->entropy * (float)match_length(s->in, source, position);
    float match_bits = (float)(MATCH_BITS + 63 - __builtin_clzl(distance));
    if (literal_bits > match_bits)
        s->saved += 1 - match_bits / literal_bits;
}

typedef uint8_t byte_vector __attribute__((vector_size(16)));

static byte_vector equal_bytes(const uint8_t *data, uint8_t value)
{
    byte_vector bytes;
    memcpy(&bytes, data, sizeof bytes);
    return (byte_vector)(bytes == value);
}

/* The anchor has up to three bytes. Dense anchors soon tell all that they can, so there is a cap.
 */
static void visit_anchors(struct repeat_search *s, const uint8_t *anchor, size_t anchor_size)
{
    size_t middle = anchor_size / 2, last = anchor_size - 1;
    size_t visits_left = 32 + (s->in.size >> (ANCHOR_BITS - 1));
    for (size_t at = 0; at + 2 * sizeof(byte_vector) <= s->in.size; at += sizeof(byte_vector)) {
        const uint8_t *data = s->in.data + at;
        byte_vector hits = equal_bytes(data, anchor[0]) & equal_bytes(data + last, anchor[last]) &
                           equal_bytes(data + middle, anchor[middle]);
        uint64_t halves[2];
        memcpy(halves, &hits, sizeof halves);
        /* Bit 8i stands for byte i, and bit 8i + 1 for byte i + 8. */
        uint64_t bits = (halves[0] & 0x0101010101010101U) | (halves[1] & 0x0202020202020202U);
        for (; bits != 0; bits &= bits - 1) {
            size_t bit = (size_t)__builtin_ctzl(bits);
            visit_anchor(s, at + bit / 8 + bit % 8 * 8);
            if (--visits_left == 0)
                return;
        }
    }
}

static float estimate_repeats(struct bytes in, size_t size, float entropy, uint8_t commonest)
{
    if (2 * entropy < LOW_ENTROPY_X2)
        return 1;
    size_t gram_size = min_u64((size_t)(GRAM_BITS / entropy) + 1, sizeof(uint64_t));
    size_t anchor_size = min_u64((size_t)((ANCHOR_BITS + 2) / entropy), 3);
    const uint8_t *anchor = memchr(in.data, commonest, size - anchor_size);
    if (!anchor)
        return 1;
    struct repeat_search search = {.in = {in.data, min_u64(in.size, size + WINDOW)},
                                   .size = size,
                                   .entropy = entropy,
                                   .gram_shift = 64 - 8 * (unsigned)gram_size};
    visit_anchors(&search, anchor, anchor_size);
    return search.saved / (float)max_u64(search.anchors, 1);
}

static float at_most(float value, float limit)
{
    return value < limit ? value : limit;
}

struct byte_survey survey_bytes(struct bytes in, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, fill_count_log); /* It has no way to fail. */

    struct byte_survey survey = {0};
    uint16_t totals[256] = {0};
    size_t regions = min_u64(divide_up(size, REGION_SIZE), MAX_REGIONS), stride = size / regions;
    for (size_t i = 0; i < regions; i++)
        sample_region(&survey, totals,
                      (struct bytes){in.data + i * stride, min_u64(stride, REGION_SIZE)});
    survey.entropy = at_most(survey.entropy / (float)regions, 8);
    survey.runs /= (float)regions;

    size_t commonest = 0;
    for (size_t value = 1; value < 256; value++)
        commonest = totals[value] > totals[commonest] ? value : commonest;
    float repeats = estimate_repeats(in, size, survey.entropy, (uint8_t)commonest);
    survey.repeats = at_most(repeats > survey.runs ? repeats : survey.runs, 1);
    return survey;
}
