/* Turning every rank's edits into the next commit. transfer/flush.c makes these steps in order. */
#pragma once

#include "model/object.h"

struct commit {
    struct file *file;
    bool moves;              /* It follows moves.h. */
    bool closing;            /* No rank will use the file again, so nothing counts as open. */
    bool shortened;          /* The file ends sooner than it did. */
    bool differ;             /* The ranks' edits are not all the same. */
    unsigned reports;        /* How many lines have been due for printing. */
    struct ballot ballot;    /* The distinct edits of all ranks; empty when they agree. */
    struct failure conflict; /* The first that the merge found. */
    struct buffer outcome;   /* What rank zero tells the others. */
};

void commit_free(struct commit *commit);

/* Sums up this rank's edits, whatever their order. */
MUST_CHECK status commit_digest(struct digest *out, const struct file *file);

/* Casts this rank's edits. With `removals` on any rank, adds what it has written and has open. */
MUST_CHECK status commit_cast(struct commit *commit, bool removals);

/* Dooms what this rank's own edits leave unlinked, whether or not it is open. */
MUST_CHECK status commit_sweep_own(struct commit *commit);

/* On rank zero, with file->committing set: */

/* Applies the other ranks' edits to this rank's view, by the merge rules. */
MUST_CHECK status commit_merge(struct commit *commit);

/* Counts as edited each old dataset that any rank has claimed storage for. */
MUST_CHECK status commit_find_written(struct commit *commit);

/* Counts links, and finds what is no longer wanted. */
MUST_CHECK status commit_sweep(struct commit *commit);

/* Writes the view to the file, and fills in the outcome. */
MUST_CHECK status commit_write(struct commit *commit);

/* On every rank, once it has the new end of the file: drops its edits, and takes up the outcome. */
MUST_CHECK status commit_adopt(struct commit *commit);

/* Prints a conflict and keeps it for every rank to return. */
void commit_conflict(struct commit *commit, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
