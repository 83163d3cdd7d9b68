/* An object's edits to its links, or to its attributes: one for each name, oldest first. */
#pragma once

#include "base/table.h"
#include "team/ballot.h"

/* The first member of a link edit or an attribute. */
struct edit {
    struct edit *previous, *next;
    const char *name;
    uint64_t hash;
    bool present;            /* Otherwise the name has been removed. */
    bool masks;              /* The last commit has this name. */
    const rank_set *authors; /* Known only while differing edits are merged. */
};

/* All zeros is empty. */
struct edit_set {
    struct edit *first, *last;
    size_t count;
    int64_t growth;       /* How many more names there are than at the last commit. */
    struct table by_name; /* Empty while a search of the list is as quick. */
};

struct edit *edit_set_find(const struct edit_set *set, const char *name);

/* Puts an edit last, in place of `old`, which has the same name or is NULL. The set owns neither.
 */
MUST_CHECK status edit_set_put(struct edit_set *set, struct edit *edit, struct edit *old);
void edit_set_remove(struct edit_set *set, struct edit *edit);

void edit_set_clear(struct edit_set *set, void (*drop)(struct edit *edit));
