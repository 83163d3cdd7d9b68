#include "filter_samples.h"

#include "base/table.h"

static uint64_t draws;

int sample_setup(void **state)
{
    struct filter_scratch *scratch = NULL;
    status result = filter_scratch_create(&scratch);
    *state = scratch;
    return result != OK;
}

int sample_teardown(void **state)
{
    filter_scratch_free(*state);
    return 0;
}

uint64_t sample_random(uint64_t bound)
{
    return hash_u64(++draws) % bound;
}

size_t sample_size(void)
{
    return sample_random((uint64_t)1 << sample_random(21));
}

size_t sample_width(void)
{
    static const size_t widths[] = {1, 2, 3, 4, 4, 4, 8, 8, 12, 16, 17, 100};
    return widths[sample_random(COUNT_OF(widths))];
}

static uint64_t element_at(enum sample_kind kind, uint64_t i)
{
    switch (kind) {
    case SAMPLE_FIELD:
    case SAMPLE_REVERSED:
        return 0x43000000 + (i % 64) * (i % 64) * 90 + i / 64 % 64 * 9000 + sample_random(5000);
    case SAMPLE_COUNTS:
        return sample_random(12) + sample_random(12);
    case SAMPLE_SPARSE:
        return sample_random(50) == 0 ? sample_random(UINT64_MAX) : 0;
    default:
        return 0;
    }
}

static void fill_words(uint8_t *out, size_t size)
{
    for (size_t done = 0; done < size;) {
        uint64_t word = hash_u64(sample_random(1 + sample_random(900)));
        for (size_t left = 3 + word % 7; left > 0 && done < size; left--, word /= 27)
            out[done++] = left == 1 ? ' ' : (uint8_t)('a' + word % 26);
    }
}

static void fill(uint8_t *out, enum sample_kind kind, size_t size, size_t width)
{
    if (kind == SAMPLE_WORDS) {
        fill_words(out, size);
    } else if (kind == SAMPLE_NOISE || kind == SAMPLE_TILED) {
        size_t period = kind == SAMPLE_TILED ? width * (1 + sample_random(20000)) : size;
        for (size_t i = 0; i < size; i++)
            out[i] = i < period ? (uint8_t)sample_random(256) : out[i - period];
    } else {
        memset(out, 0, size);
        for (size_t i = 0; i < size / width; i++) {
            uint64_t element = element_at(kind, i);
            for (size_t j = 0; j < min_u64(width, sizeof element); j++, element >>= 8)
                out[i * width + (kind == SAMPLE_REVERSED ? width - 1 - j : j)] = (uint8_t)element;
        }
    }
}

static struct buffer allocate(size_t size)
{
    struct buffer buffer = {malloc(max_u64(size, 1)), size, size, false};
    assert_non_null(buffer.data);
    return buffer;
}

struct buffer sample_copy(struct bytes bytes)
{
    struct buffer copy = allocate(bytes.size);
    if (bytes.size > 0)
        memcpy(copy.data, bytes.data, bytes.size);
    return copy;
}

struct buffer sample_make(enum sample_kind kind, size_t size, size_t width)
{
    struct buffer sample = allocate(size);
    for (size_t done = 0, part; done < size; done += part) {
        bool mixed = kind == SAMPLE_MIXED;
        part = mixed ? min_u64(size - done, 1 + sample_random(1 + size / 2)) : size;
        fill(sample.data + done, mixed ? (enum sample_kind)sample_random(SAMPLE_MIXED) : kind, part,
             width);
    }
    return sample;
}

void assert_same_bytes(struct bytes a, struct bytes b)
{
    assert_int_equal(a.size, b.size);
    assert_true(bytes_equal(a, b));
}

void assert_decodes(const struct pipeline *pipeline, uint32_t mask, struct bytes stored,
                    struct bytes chunk, struct filter_scratch *scratch)
{
    AUTO_BUFFER struct buffer exact = sample_copy(stored), decoded = allocate(chunk.size);
    if (pipeline_decode(decoded.data, chunk.size, pipeline, mask, buffer_bytes(&exact), true,
                        scratch) != OK)
        fail_msg("%s", error_latest()->text);
    assert_same_bytes(buffer_bytes(&decoded), chunk);
}

struct buffer sample_encode(const struct pipeline *pipeline, uint32_t mask, struct bytes chunk,
                            struct filter_scratch *scratch)
{
    AUTO_BUFFER struct buffer out = {0};
    buffer_put_string(&out, "earlier");
    size_t start = out.size;
    uint32_t skipped;
    if (pipeline_encode(&out, &skipped, pipeline, chunk, scratch) != OK)
        fail_msg("%s", error_latest()->text);
    assert_int_equal(skipped, mask);
    assert_string_equal((char *)out.data, "earlier");
    struct bytes stored = {out.data + start, out.size - start};
    assert_decodes(pipeline, mask, stored, chunk, scratch);
    return sample_copy(stored);
}
