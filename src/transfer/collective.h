/* A collective transfer, once its ranks have met. */
#pragma once

#include "transfer/courier.h"
#include "transfer/job.h"

/* What any one rank can make all do. */
enum need {
    NEED_OWNERS,  /* Give each chunk an owner and exchange pieces. */
    NEED_STORAGE, /* Claim contiguous storage across hosts. */
    NEED_COURIER, /* The first of its words, which only a write has. */
    READ_NEED_COUNT = NEED_COURIER,
    NEED_COUNT = NEED_COURIER + COURIER_WORDS,
};

void collective_needs(uint64_t needs[], struct job *job);

/* `doubtful` says that some rank's checks may have failed; `ready` is the outcome of this one's. */
MUST_CHECK status collective_run(struct job *job, const uint64_t needs[], bool doubtful,
                                 status ready);

/* Begins a job with nothing to move, and runs it. */
MUST_CHECK status collective_serve(struct job *job, struct file *file, bool writing,
                                   const uint64_t needs[], bool doubtful);
