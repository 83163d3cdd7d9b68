/* One rank's side of one transfer, and the memory that it works in. */
#pragma once

#include "base/workers.h"
#include "model/dataset.h"
#include "transfer/pieces.h"

/* What one thread needs for one chunk. */
struct bench {
    _Alignas(64) struct filter_scratch *filters;
    struct buffer chunk;
    span_list spans;
    struct buffer encoded[2]; /* For the batch being written and the one being encoded. */
};

/* Kept from one job to the next while it is small, so that short transfers allocate nothing. */
struct workspace {
    struct cutter cutter;
    struct bench benches[WORKERS_MAX];
    struct buffer fetched[2], steps[2], bitmap;
    part_list parts;
    piece_list selected;
    struct mail outbox, inbox;
};

struct job {
    struct object *object; /* NULL for a rank that only attends. */
    struct dataset *dataset;
    struct file *file;
    struct storage *storage; /* The file's, or that of the dataset's external files. */
    bool writing;
    enum claim_mode mode;
    bool started;   /* A collective write has passed every rank's checks. */
    bool exclusive; /* No other rank touches the chunks that this one works on. */

    uint8_t *buffer;
    size_t memory_size, stored_size; /* Of an element. */
    const struct conversion *conversion;
    uint64_t count;
    bool verify_checksums;
    uint64_t cache_bytes;

    bool in_place; /* Elements can be written where they lie: see dataset_changes_in_place. */
    bool small;    /* It goes through small_io_storage. */
    bool decodes;  /* Stored chunks go through filters. */
    bool trimming; /* Chunks are rebuilt with what lies outside the extent cleared. */
    size_t chunk_size;
    unsigned threads;
    uint64_t address; /* Of contiguous storage, once known. */
    struct workspace *work;
    struct cutter *cutter;
};

/* A job with nothing to move. */
MUST_CHECK status job_begin(struct job *job, struct file *file, bool writing);

/* Sets the dataset and its grid. */
MUST_CHECK status job_measure(struct job *job, struct object *object);

/* Also readies the filters and the threads. `bytes` is about how much will be moved. */
MUST_CHECK status job_aim(struct job *job, struct object *object, uint64_t bytes);
void job_end(struct job *job);

/* Frees the memory that is kept between jobs. */
void jobs_stop(void);

static inline struct claim_key job_key(const struct job *job, const uint64_t coords[])
{
    return (struct claim_key){job->dataset->store, job->dataset->layout.rank, coords};
}

/* Names a piece's chunk on every rank. */
struct digest piece_digest(const struct job *job, const struct piece *piece);

static inline struct view job_memory(const struct job *job)
{
    return (struct view){IN_MEMORY, job->buffer, job->memory_size, 0};
}

static inline struct view job_chunk(const struct job *job, const uint8_t *bytes, uint64_t first)
{
    return (struct view){IN_CHUNK, (uint8_t *)bytes, job->stored_size, first};
}

static inline struct view job_packed(const struct job *job, const uint8_t *bytes)
{
    return (struct view){PACKED, (uint8_t *)bytes, job->stored_size, 0};
}

/* Copies spans between the caller's buffer and a view of stored elements, whichever way the job
 * goes. */
MUST_CHECK status job_move(const struct job *job, struct view stored, struct spans spans);

/* The same for a piece and all its shares. */
MUST_CHECK status job_move_piece(const struct job *job, struct view chunk,
                                 const struct piece *piece, struct bench *bench);

/* Where the caller's buffer has the piece's whole chunk, laid out as it is stored; or NULL. */
MUST_CHECK status job_find_whole(uint8_t **out, const struct job *job, const struct piece *piece,
                                 struct bench *bench);

/* The spans lie in the first bench. */
MUST_CHECK status job_footprint(struct footprint *out, struct spans *spans, const struct job *job,
                                const struct piece *piece);

/* How many different elements a piece and its shares touch, if that may be `wanted` or more. */
MUST_CHECK status job_coverage(uint64_t *out, const struct job *job, const struct piece *piece,
                               uint64_t wanted);

/* The elements of a chunk that the dataset could ever hold. */
uint64_t job_capacity(const struct job *job, const uint64_t coords[]);

/* Whether a row of this footprint is worth a system call's entry of its own, and whether reading
 * the gaps between rows costs less than going round them. */
bool job_rows_are_long(const struct job *job, struct spans spans, uint64_t elements);
bool job_gaps_are_short(const struct job *job, struct footprint footprint, uint64_t elements);

/* Appends a part, or joins it to the last if they touch both in the file and in memory. */
MUST_CHECK status parts_add(part_list *parts, struct io_part part);

/* Adds a part for each row of a chunk at `address`. */
MUST_CHECK status job_list_rows(part_list *out, const struct job *job, uint64_t address,
                                struct view view, struct spans spans);

/* Where a chunk's newest contents are. */
struct source {
    struct claim claim;
    struct chunk_place place; /* ADDR_UNDEF if it is not in the file. */
    const uint8_t *raw;       /* In memory, unfiltered, which outranks `place`; or NULL. */
};

MUST_CHECK status job_locate(struct source *out, const struct job *job, struct chunk_index *index,
                             const uint64_t coords[]);

/* Starts on a run of job_locate calls. */
struct chunk_index job_index(const struct job *job);

MUST_CHECK status job_decode(uint8_t *chunk, const struct job *job, const uint64_t coords[],
                             struct bytes stored, uint32_t mask, struct bench *bench);
MUST_CHECK status bench_ready(struct bench *bench, const struct job *job);

/* Fresh space. Ranks that act together across hosts get it by a prefix sum, so each of them ends
 * every round with job_finish_extending. */
MUST_CHECK status job_extend(uint64_t *address, const struct job *job, uint64_t size,
                             uint64_t alignment);
MUST_CHECK status job_finish_extending(const struct job *job);
bool job_extends_together(const struct job *job);
