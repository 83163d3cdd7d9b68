/* A collective write of a few kilobytes that all lie in one chunk, on one host. Each rank leaves
 * its piece in its pouch as it comes to the rendezvous, and rank zero writes them all. Otherwise
 * the ranks would queue for the same locks and cache lines, which takes longer than the write. */
#pragma once

#include "transfer/job.h"

/* What each rank adds to the rendezvous's reduction. */
enum { COURIER_READY, COURIER_CHUNK, COURIER_NOT_CHUNK, COURIER_WORDS };

/* Before every reduction of the rendezvous. `job` is NULL unless it is a write that may go ahead.
 */
void courier_offer(uint64_t words[COURIER_WORDS], struct team *team, const struct job *job);

static inline bool courier_is_agreed(const uint64_t words[COURIER_WORDS])
{
    return words[COURIER_READY] && words[COURIER_CHUNK] == ~words[COURIER_NOT_CHUNK];
}

/* On rank zero. */
MUST_CHECK status courier_deliver(struct job *job);

/* On every rank, once they have met again. */
void courier_return(const struct job *job);
