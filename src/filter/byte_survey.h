/* A quick look at some bytes, to judge what compressing them would gain. */
#pragma once

#include "base/cursor.h"

struct byte_survey {
    float entropy; /* Bits a byte under a Huffman code that adapts every 16 KiB or so. */
    float runs;    /* The share of the bytes that lie in long runs. */
    float repeats; /* The share of that Huffman-coded size that matches would save. */
};

/* Surveys the first `size` bytes of `in`, at least 256. Repeats of them in the rest count too. */
struct byte_survey survey_bytes(struct bytes in, size_t size);
