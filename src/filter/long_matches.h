/* Finds the matches of at least 24 bytes in a stream. In the high byte planes of a smooth field
 * these cover nearly everything, and the shorter ones that a general compressor stops for only cut
 * them up: a third as many matches make a smaller stream that is quicker to write and to read. */
#pragma once

#include "base/cursor.h"

enum {
    LONG_MATCH_TABLE_BITS = 12,
    LONG_MATCH_BATCH = 64,
    LONG_MATCH_TAIL = 16,  /* At least this many bytes follow the last match. */
    LONG_MATCH_SLACK = 64, /* This many bytes may be read from where any match's literals start. */
};

struct long_match {
    uint32_t literals, length, distance; /* The distance is below 65,536. */
};

/* Start from {.in = in}, of less than 4 GiB. */
struct long_matcher {
    struct bytes in;
    size_t done;
    bool finished; /* The search has reached the end, so `latest` has places beyond `done`. */
    uint16_t latest[1 << LONG_MATCH_TABLE_BITS]; /* Where each hash was last seen. */
};

/* Gives the next matches, and returns how many. After the last, what follows `done` is literal. */
size_t long_matches_next(struct long_match out[LONG_MATCH_BATCH], struct long_matcher *matcher);
