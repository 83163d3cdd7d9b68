/* Cutting a pair of selections into pieces, one for each chunk that they touch.
 *
 * A dataset without chunks is cut along imaginary ones that are each one stretch of its storage.
 * The work comes in passes of bounded size. Two boxes of one shape, the common case, need no list
 * of spans at all: a piece's spans follow from its coordinates. Points become dots. */
#pragma once

#include "base/buffer.h"
#include "base/table.h"
#include "space/space.h"
#include "transfer/spans.h"

struct grid {
    unsigned rank;
    uint64_t dims[MAX_RANK], chunk[MAX_RANK];
    uint64_t chunk_elements;
};

/* Another rank's piece of a chunk that this rank owns. */
struct share {
    struct share *next;
    struct spans spans;
    uint64_t elements;
    uint8_t *packed;
};

struct piece {
    const uint64_t *coords;
    uint64_t elements; /* Zero leaves it with no spans. */
    uint64_t number;   /* Of the chunk, in row-major order. */
    uint32_t first_span, last_span, span_count, room;
    struct share *shares;
    uint64_t shared_elements;
};

typedef VECTOR(struct piece) piece_list;

/* With no space, the first `count` elements. */
struct selection {
    const struct space *space;
    const struct extent *extent; /* What the space's offsets count in. */
};

/* A place in a walk over a selection. */
struct run_reader {
    struct run_walk *walk;
    struct run runs[64];
    size_t count, at;
    uint64_t used; /* Of the first block of the run at `at`, which loses its blocks as they go. */
};

struct linked_span {
    struct span span;
    uint32_t next;
};

/* The lists keep their memory from one job to the next. */
struct cutter {
    struct grid grid;
    enum { CUTS_BOXES, CUTS_POINTS, CUTS_RUNS } kind;
    bool distinct;      /* No element is selected twice. */
    uint64_t left;      /* Elements not yet cut. */
    uint64_t file_rows; /* At most this many separate stretches of the dataset are selected. */
    piece_list pieces;

    struct {
        uint64_t start[MAX_RANK], count[MAX_RANK], end[MAX_RANK];
        uint64_t memory_steps[MAX_RANK], memory_start;
        uint64_t next[MAX_RANK]; /* The chunk to cut next. */
    } box;
    struct {
        const uint64_t *next;
        const int64_t *offset;
        struct buffer dots, unsorted, homes;
    } points;
    struct run_reader file, memory;
    VECTOR(struct linked_span) spans;
    VECTOR(uint64_t) coords;
};

/* The grid must be set. Both selections have `count` elements, which is not zero. */
MUST_CHECK status cutter_begin(struct cutter *cutter, struct selection file,
                               struct selection memory, uint64_t count);

/* Replaces the pieces by those of the next pass, in row-major order. */
MUST_CHECK status cutter_next(struct cutter *cutter);

/* If the selections are boxes within one chunk, gives their piece and leaves them uncut. */
bool boxes_sole_piece(struct piece *out, const struct cutter *cutter);
void cutter_end(struct cutter *cutter);
void cutter_free(struct cutter *cutter);
size_t cutter_memory(const struct cutter *cutter);

/* The result lies in `scratch`. Several threads may call this at once. */
MUST_CHECK status piece_spans(struct spans *out, span_list *scratch, const struct cutter *cutter,
                              const struct piece *piece);

/* The parts of pieces.c, for boxes, for points and for everything else. */
bool grid_has_shape(const struct grid *grid, const struct extent *extent);
bool boxes_match(struct cutter *cutter, struct selection file, struct selection memory,
                 uint64_t count);
MUST_CHECK status boxes_cut(struct cutter *cutter);
MUST_CHECK status boxes_spans(span_list *out, const struct cutter *cutter, const uint64_t coords[]);
bool points_match(struct cutter *cutter, struct selection file, struct selection memory,
                  uint64_t count);
MUST_CHECK status points_cut(struct cutter *cutter);
MUST_CHECK status runs_cut(struct cutter *cutter);

/* Points and runs meet their chunks in any order, and find their pieces by number in a table. Room
 * for the pass's pieces is made first, since the table points at them. */
MUST_CHECK status pieces_reserve(struct cutter *cutter);
MUST_CHECK status pieces_find(struct piece **out, struct cutter *cutter, struct table *table,
                              uint64_t number);
MUST_CHECK status pieces_order(struct cutter *cutter);

MUST_CHECK status run_reader_begin(struct run_reader *reader, struct selection selection,
                                   uint64_t count);
void run_reader_end(struct run_reader *reader);

/* The current run. There must be elements left. */
static inline struct run *run_reader_peek(struct run_reader *reader)
{
    if (reader->at == reader->count) {
        reader->count =
            run_walk_next(reader->walk, reader->runs, sizeof reader->runs / sizeof reader->runs[0]);
        reader->at = 0;
    }
    return &reader->runs[reader->at];
}

/* Passes `count` rows of `length`: either whole blocks, or rows that all lie in the current one. */
static inline void run_reader_skip(struct run_reader *reader, uint64_t length, uint64_t count)
{
    struct run *run = &reader->runs[reader->at];
    if (length < run->length) {
        reader->used += length * count;
        if (reader->used < run->length)
            return;
        reader->used = 0;
        count = 1;
    }
    run->offset += count * run->step;
    run->count -= count;
    reader->at += run->count == 0;
}

enum { PASS_PIECES_MAX = 1 << 16, PASS_SPANS_MAX = 1 << 18 };
