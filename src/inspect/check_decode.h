/* The chunks of one dataset, from their listing until they have been decoded. */
#pragma once

#include "inspect/check.h"

struct chunk_job {
    struct survey_site *site;
    struct dataset *dataset;
    struct chunk_list chunks;
    size_t failures, first_failed;
    struct failure failure;
};

static inline const uint64_t *coords_of(const struct chunk_job *job, size_t chunk)
{
    return job->chunks.coords.items + chunk * job->dataset->layout.rank;
}

/* Takes *dataset into a job with no chunks, first decoding those that wait if they are many. */
MUST_CHECK status chunk_job_add(struct chunk_job **out, struct check *check,
                                struct dataset **dataset);

/* Chunks go to the workers unless they must be decoded here, one at a time. */
MUST_CHECK status chunk_job_decode(struct check *check, struct chunk_job *job);

/* Counts the latest failure against a chunk. Any thread may call it. */
void chunk_job_note_failure(struct chunk_job *job, size_t chunk, status result);
