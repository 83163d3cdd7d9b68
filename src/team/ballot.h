/* Collecting what ranks say, so that what many say alike travels once, with the set that said it.
 */
#pragma once

#include "base/pool.h"
#include "base/table.h"
#include "team/team.h"

struct rank_range {
    uint32_t first, last;
};

/* Ascending, with no two ranges touching. */
typedef VECTOR(struct rank_range) rank_set;

bool ranks_contain(const rank_set *set, const rank_set *subset);
bool ranks_meet(const rank_set *a, const rank_set *b);
MUST_CHECK status ranks_add(rank_set *set, const rank_set *more);

struct ranks_text {
    char text[200];
};

/* As "rank 2" or "ranks 0-1, 5". */
struct ranks_text ranks_text(const rank_set *set);

struct vote {
    struct bytes body; /* What makes two votes the same. */
    struct bytes note; /* Details that may differ; the lowest rank's are kept. */
    rank_set ranks;
};

/* All zeros is empty. */
struct ballot {
    VECTOR(struct vote *) votes; /* By lowest rank, then in the order that it cast them. */
    struct table by_body;
    struct pool pool;
};

/* Copies the bytes. */
MUST_CHECK status ballot_cast(struct ballot *ballot, const struct team *team, struct bytes body,
                              struct bytes note);

/* Collective: leaves every rank's votes in rank zero's ballot, by way of a binomial tree. Fails on
 * every rank if `mine`, or anything else, is a failure on any. */
MUST_CHECK status ballot_collect(struct ballot *ballot, struct team *team, status mine);

/* As ballot_collect, leaving the result on every rank. */
MUST_CHECK status ballot_share(struct ballot *ballot, struct team *team, status mine);

void ballot_free(struct ballot *ballot);
