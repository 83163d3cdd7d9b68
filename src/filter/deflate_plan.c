/* Chooses a method for each stretch of a chunk. We estimate what every method, zlib among them,
 * would make of each stretch; start from the quickest; and buy back bytes where they are cheapest
 * until the total is within a small allowance of zlib's. The choice depends on the bytes alone. */
#include <math.h>

#include "base/checked.h"
#include "filter/byte_survey.h"
#include "filter/deflate.h"

enum {
    MIN_SURVEYED = 256,
    MIN_STRETCH = 32768, /* Deflate's window: planes this long share no matches worth having. */
    USUAL_STRETCH = 262144,
    HIGH_ENTROPY = 5,
    HUFFMAN_TABLE_SIZE = 32,
    TRIAL_PIECES = 2,
    MIN_TRIAL = 2048,
    MAX_TRIAL = 8192,
    LONG_TRIAL = MIN_STRETCH,
    TRIAL_SHARE = 32, /* A trial takes one byte in this many. */
};

#define ALLOWANCE 0.0125F
#define RULED_OUT INFINITY

/* Rough costs: a method takes so long for each byte in, and so long for each byte out. */
static const struct {
    float in, out;
} costs[METHOD_COUNT] = {[METHOD_HUFFMAN] = {1, 1},
                         [METHOD_ISAL_QUICK] = {0.1F, 4},
                         [METHOD_ISAL_THOROUGH] = {1, 4},
                         [METHOD_LIBDEFLATE] = {1.5F, 12},
                         [METHOD_ZLIB] = {5, 30}};

struct candidate {
    struct bytes in;
    bool shuffled;
    float sizes[METHOD_COUNT];
    enum deflate_method method;
};

static float larger(float a, float b)
{
    return a > b ? a : b;
}

static float huffman_size(struct byte_survey survey, size_t size)
{
    return (float)size * survey.entropy / 8;
}

static float matched_size(struct byte_survey survey, size_t size)
{
    return huffman_size(survey, size) * (1 - survey.repeats);
}

static void add_stretch(struct deflate_plan *plan, size_t size, enum deflate_method method)
{
    if (plan->count > 0 && plan->stretches[plan->count - 1].method == method)
        plan->stretches[plan->count - 1].size += size;
    else
        plan->stretches[plan->count++] = (struct deflate_stretch){size, method};
}

/* With short planes a trial would cost as much as the work. Only leading noise is set apart. */
static void plan_short_planes(struct deflate_plan *plan, struct bytes in, size_t plane_size)
{
    size_t noise = 0;
    while (plane_size >= MIN_SURVEYED && noise + plane_size <= in.size) {
        struct byte_survey survey =
            survey_bytes((struct bytes){in.data + noise, in.size - noise}, plane_size);
        float coded =
            (huffman_size(survey, plane_size) + HUFFMAN_TABLE_SIZE) * (1 - survey.repeats);
        if ((float)plane_size > coded * (1 + ALLOWANCE))
            break;
        noise += plane_size;
    }
    if (noise > 0)
        add_stretch(plan, noise, METHOD_STORED);
    if (noise < in.size)
        add_stretch(plan, in.size - noise, METHOD_LIBDEFLATE);
}

/* Copies pieces from two parts of a stretch, and returns them. */
static struct bytes take_sample(uint8_t sample[MAX_TRIAL], struct bytes in)
{
    size_t piece = min_u64(max_u64(in.size / TRIAL_SHARE, MIN_TRIAL), MAX_TRIAL) / TRIAL_PIECES;
    size_t stride = in.size / TRIAL_PIECES;
    for (size_t i = 0; i < TRIAL_PIECES; i++)
        memcpy(sample + i * piece, in.data + i * stride + (stride - piece) / 2, piece);
    return (struct bytes){sample, piece * TRIAL_PIECES};
}

/* Scales up what some methods make of a sample. `methods` has a bit for each. */
static status run_trials(struct candidate *c, struct bytes sample, unsigned methods,
                         struct deflater *deflater)
{
    uint8_t blocks[LONG_TRIAL + DEFLATE_SMALL_OVERHEAD];
    for (enum deflate_method method = 0; method < METHOD_COUNT; method++) {
        if (!(methods >> method & 1U))
            continue;
        size_t size;
        TRY(deflate_blocks(&size, blocks, sample, true, method, deflater));
        c->sizes[method] = (float)size * (float)c->in.size / (float)sample.size;
    }
    return OK;
}

/* A trial sees only near repeats. Where the survey found more, every method that searches its whole
 * window will do that much better. The survey is too hopeful to trust on low entropy. */
static void credit_far_repeats(struct candidate *c, struct byte_survey survey)
{
    float scale = matched_size(survey, c->in.size) / c->sizes[METHOD_ZLIB];
    if (survey.entropy > HIGH_ENTROPY && scale < 1)
        for (enum deflate_method method = METHOD_ISAL_THOROUGH; method < METHOD_COUNT; method++)
            c->sizes[method] *= scale;
}

/* zlib's levels 2 and 3 live on distant three-byte matches where there are few longer ones.
 * libdeflate leaves those alone, and the survey undervalues them. */
static bool only_zlib_will_do(struct byte_survey survey, unsigned level)
{
    return (level == 2 || level == 3) && survey.entropy > HIGH_ENTROPY && survey.repeats > 0.025F &&
           survey.repeats < 0.3F;
}

/* Once it has seen few literals, lazy libdeflate passes over the matches of whole numbers that
 * recur. A short sample does not show that. */
static bool needs_long_trial(const struct candidate *c, struct byte_survey survey, unsigned level)
{
    return level >= 5 && !c->shuffled && survey.entropy > HIGH_ENTROPY && survey.repeats > 0.5F;
}

static status estimate(struct candidate *c, unsigned level, struct deflater *deflater)
{
    struct byte_survey survey = survey_bytes(c->in, c->in.size);
    float size = (float)c->in.size, matched = matched_size(survey, c->in.size);
    float *sizes = c->sizes;
    for (enum deflate_method method = 0; method < METHOD_COUNT; method++)
        sizes[method] = method == METHOD_STORED ? size : RULED_OUT;
    if (only_zlib_will_do(survey, level)) {
        sizes[METHOD_ZLIB] = matched * (1 - survey.repeats);
        return OK;
    }
    if (matched > size * 0.8F) {
        /* Close to noise: the survey sees more of the few matches than a trial would. */
        sizes[METHOD_HUFFMAN] = huffman_size(survey, c->in.size) * 1.004F;
        sizes[METHOD_LIBDEFLATE] = sizes[METHOD_ZLIB] = matched;
        return OK;
    }
    if (memcmp(c->in.data, c->in.data + 1, c->in.size - 1) == 0) {
        sizes[METHOD_ISAL_QUICK] = sizes[METHOD_ZLIB] = size / 1000;
        return OK;
    }
    unsigned methods = 1U << METHOD_LIBDEFLATE | 1U << METHOD_ZLIB;
    methods |= survey.repeats < 0.1F ? 1U << METHOD_HUFFMAN : 0;
    methods |= level == 1 ? 1U << METHOD_ISAL_QUICK | 1U << METHOD_ISAL_THOROUGH : 0;
    uint8_t pieces[MAX_TRIAL];
    struct bytes sample = needs_long_trial(c, survey, level)
                              ? (struct bytes){c->in.data, LONG_TRIAL}
                              : take_sample(pieces, c->in);
    TRY(run_trials(c, sample, methods, deflater));
    /* From level 4 the two end up alike, but zlib is slower to learn from a sample. */
    if (level >= 4 && sizes[METHOD_LIBDEFLATE] < sizes[METHOD_ZLIB])
        sizes[METHOD_ZLIB] = sizes[METHOD_LIBDEFLATE];
    credit_far_repeats(c, survey);
    return OK;
}

static float cost_of(const struct candidate *c, enum deflate_method method)
{
    return costs[method].in * (float)c->in.size + costs[method].out * c->sizes[METHOD_ZLIB];
}

/* Makes the change of method that saves most bytes for its time, and returns the bytes saved.
 * Savings beyond `excess` are worth nothing. */
static float improve(struct candidate candidates[], size_t count, float excess)
{
    struct candidate *best = NULL;
    enum deflate_method best_method = METHOD_STORED;
    float best_rate = 0;
    for (struct candidate *c = candidates; c < candidates + count; c++)
        for (enum deflate_method method = 0; method < METHOD_COUNT; method++) {
            float saved = c->sizes[c->method] - c->sizes[method];
            float time = larger(cost_of(c, method) - cost_of(c, c->method), 1);
            float rate = saved > 0 ? (saved < excess ? saved : excess) / time : 0;
            if (rate > best_rate) {
                best = c;
                best_method = method;
                best_rate = rate;
            }
        }
    if (!best)
        return excess;
    float saved = best->sizes[best->method] - best->sizes[best_method];
    best->method = best_method;
    return saved;
}

/* Making way for another method costs libdeflate more than carrying on through a short tail. */
static void absorb_short_tail(struct deflate_plan *plan)
{
    struct deflate_stretch *tail = &plan->stretches[plan->count - 1];
    if (plan->count > 1 && tail->method == METHOD_ISAL_QUICK &&
        tail[-1].method == METHOD_LIBDEFLATE && tail->size <= tail[-1].size / 2) {
        tail[-1].size += tail->size;
        plan->count--;
    }
}

static status plan_long_planes(struct deflate_plan *plan, struct bytes in, size_t planes,
                               unsigned level, struct deflater *deflater)
{
    size_t plane_size = in.size / planes;
    size_t parts = min_u64(max_u64(plane_size / USUAL_STRETCH, 1), DEFLATE_MAX_STRETCHES / planes);
    size_t count = planes * parts, start = 0;
    struct candidate candidates[DEFLATE_MAX_STRETCHES];
    float excess = 0;
    for (size_t i = 0; i < count; i++) {
        size_t end = i + 1 < count ? (i + 1) * plane_size / parts : in.size;
        struct candidate *c = &candidates[i];
        *c = (struct candidate){
            .in = {in.data + start, end - start}, .shuffled = planes > 1, .method = METHOD_STORED};
        TRY(estimate(c, level, deflater));
        excess += c->sizes[METHOD_STORED] - c->sizes[METHOD_ZLIB] * (1 + ALLOWANCE);
        start = end;
    }
    while (excess > 0)
        excess -= improve(candidates, count, excess);
    for (size_t i = 0; i < count; i++)
        add_stretch(plan, candidates[i].in.size, candidates[i].method);
    absorb_short_tail(plan);
    return OK;
}

status deflate_plan(struct deflate_plan *out, struct bytes in, size_t planes, unsigned level,
                    struct deflater *deflater)
{
    out->count = 0;
    if (planes > DEFLATE_MAX_STRETCHES)
        planes = 1;
    if (level == 0 || in.size == 0)
        add_stretch(out, in.size, METHOD_STORED);
    else if (in.size > DEFLATE_MAX_STRETCH)
        add_stretch(out, in.size, METHOD_LIBDEFLATE);
    else if (in.size / planes < MIN_STRETCH)
        plan_short_planes(out, in, in.size / planes);
    else
        return plan_long_planes(out, in, planes, level, deflater);
    return OK;
}
