/* Seeded data for the tests of the filters, and calls that assert their own success. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/checked.h"
#include "base/memory.h"
#include "filter/codec.h"

enum sample_kind {
    SAMPLE_ZEROS,
    SAMPLE_NOISE,
    SAMPLE_FIELD,    /* Smooth numbers with noise in their low bytes. */
    SAMPLE_REVERSED, /* The same, big-endian. */
    SAMPLE_COUNTS,   /* Small, unrelated numbers. */
    SAMPLE_SPARSE,
    SAMPLE_WORDS,
    SAMPLE_TILED, /* Noise that repeats at a distance. */
    SAMPLE_MIXED, /* Stretches of all the others. */
    SAMPLE_KINDS
};

#define AUTO_BUFFER   CLEANUP(buffer_free)
#define AUTO_PIPELINE CLEANUP(pipeline_free)

/* Group fixtures, which keep one filter_scratch in the state. */
int sample_setup(void **state);
int sample_teardown(void **state);

uint64_t sample_random(uint64_t bound);

/* With no spare capacity, so that the sanitizers see any overrun. */
struct buffer sample_copy(struct bytes bytes);
struct buffer sample_make(enum sample_kind kind, size_t size, size_t width);

/* Adds a filter with the client values that follow. */
#define ADD_FILTER(pipeline, id, flags, ...)                                \
    assert_int_equal(pipeline_append((pipeline), (id), (flags), NULL,       \
                                     COUNT_OF(((unsigned[]){__VA_ARGS__})), \
                                     (unsigned[]){__VA_ARGS__}),            \
                     OK)

/* Checks that exactly the filters in `mask` are skipped and that the result decodes. */
struct buffer sample_encode(const struct pipeline *pipeline, uint32_t mask, struct bytes chunk,
                            struct filter_scratch *scratch);

void assert_decodes(const struct pipeline *pipeline, uint32_t mask, struct bytes stored,
                    struct bytes chunk, struct filter_scratch *scratch);

void assert_same_bytes(struct bytes a, struct bytes b);

/* Every size from 0 to 1 MiB comes up, small ones most often. */
size_t sample_size(void);
size_t sample_width(void);
