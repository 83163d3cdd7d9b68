/* Keeping the objects that a merge would lose although the ranks did not agree to delete them. Each
 * rescue is a conflict, and changes the links, so that the sweep must start again. */
#pragma once

#include "model/commit.h"
#include "model/group.h"

/* For an object that no link is left to. */
MUST_CHECK status rescue_unlinked(bool *rescued, struct commit *commit, struct object *object);

/* For groups that ranks have moved into each other. */
MUST_CHECK status rescue_cycles(bool *rescued, struct commit *commit);

/* Reports a new object that ranks each took for their own, wrote, and named differently. */
void report_shared_by_chance(struct commit *commit, const struct object *object);

/* Adds a link as "STEM.rankN", or with as many "+" after that as make it free. Replaces *name. */
MUST_CHECK status link_aside(struct buffer *name, struct object *group, struct entry entry,
                             const char *stem, const rank_set *authors);
