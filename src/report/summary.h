/* All ranks' records of one file, reduced to one of fixed size. */
#pragma once

#include "report/usage.h"

enum { MAIN_DATASETS = 8 };

struct rank_usage {
    unsigned rank;
    struct tally tally;
};

struct summary {
    unsigned ranks;
    uint64_t lifetime;  /* The longest that any rank had the file open. */
    struct tally tally; /* This and the next two are sums over the ranks. */
    uint64_t flush_time, commit_time;
    uint64_t flushes;          /* The most that any rank took part in. */
    struct rank_usage slowest; /* Its work exceeds its waiting by the most. */
    struct dataset_usage datasets[GROUPINGS][MAIN_DATASETS]; /* With keys of zero after the last. */
};

/* Collective; the result is on rank zero. It takes three passes up a tree, in which a rank sends
 * one message of under 20 KiB. A failure is this rank's alone, and keeps no other waiting. */
MUST_CHECK status summary_reduce(struct summary *out, struct team *team, const struct usage *usage);
