/* What each open file, and each dataset in it, has cost this rank.
 *
 * The stopwatch's counts go to the dataset whose job has just ended, and the rest of a call's to
 * the file that the call named. A call that names none, such as H5Screate, is charged to the next
 * file that is used. */
#pragma once

#include "base/profile.h"
#include "model/dataset.h"
#include "model/object.h"

enum { USAGE_NAME_SIZE = 128, USAGE_FILTERS_SIZE = 64, USAGE_RANK_MAX = 8 };

/* Plain bytes, so that ranks can send it. */
struct dataset_usage {
    uint64_t key;        /* One of the next two, or zero for no dataset. */
    uint64_t path, kind; /* Hashes of its path, and of its chunks, filters and element size. */
    bool several;        /* It adds up datasets of one kind, and has the name of one. */
    struct tally tally;
    char name[USAGE_NAME_SIZE]; /* The end of a longer one. */
    char filters[USAGE_FILTERS_SIZE];
    bool compresses;      /* A filter is meant to make it smaller. */
    uint64_t chunk_bytes; /* Zero if it has no chunks. */
    uint64_t element_size;
    unsigned rank; /* Zero if it has too many dimensions to describe. */
    uint64_t chunk[USAGE_RANK_MAX], max_dims[USAGE_RANK_MAX];
    uint64_t block[USAGE_RANK_MAX], block_bytes; /* The bounds and size of the largest transfer. */
};

static inline uint64_t tally_bytes(const struct tally *tally)
{
    return tally->of[COUNT_WRITTEN] + tally->of[COUNT_READ];
}

/* Adds the other's costs. The description is that of the one with the largest transfer. */
void dataset_usage_merge(struct dataset_usage *into, const struct dataset_usage *other);

/* Sorts pointers to records, the heaviest first: datasets by their bytes, and kinds by their time.
 */
int dataset_usage_compare(const void *first, const void *second);

/* Each cost is kept twice, as a file with a dataset for each step has none that stands out. */
enum grouping { BY_PATH, BY_KIND, GROUPINGS };

struct usage {
    char *path; /* NULL if there was no memory, and then nothing is recorded. */
    uint64_t opened;
    struct tally tally;   /* The datasets' included. */
    uint64_t flush_time;  /* Of the calls that flushed it. */
    uint64_t commit_time; /* The metadata phase of those, and of the close. */
    bool has_unnamed;
    struct table datasets[GROUPINGS]; /* When there are too many, the lightest are forgotten. */
};

/* Starts the stopwatch if need be, and a file's record. It never fails, since the other ranks will
 * expect this one at report_close. The functions below take NULL for a file that has no record. */
struct usage *usage_begin(const char *path) __attribute__((cold));

/* Brings a record up to date. Nothing more is added to it. */
void usage_finish(struct usage *usage);
void usage_free(struct usage *usage);

/* The call in progress works on this file, unless it has named another. */
void usage_note_file(struct usage *usage);

/* Names a dataset that was written before it was linked, as h5py often does. */
void usage_note_path(struct usage *usage, const struct object *object);

/* Counts a transfer of `count` elements; `selection` is NULL for the whole dataset. */
void usage_note_transfer(const struct dataset *dataset, const struct space *selection,
                         uint64_t count, bool writing) __attribute__((cold));

/* Counts a chunk that any thread decodes. */
void usage_note_decode(uint64_t chunk_bytes, uint64_t stored_bytes, bool writing)
    __attribute__((cold));

/* `object` may be NULL. The job failed if a failure is recorded. */
void usage_end_job(struct usage *usage, const struct object *object) __attribute__((cold));

/* After a public call that is not nested in another. */
void usage_end_call(void);
