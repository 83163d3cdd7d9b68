/* Resizing datasets, when ranks may be out of step.
 *
 * A flush can show a rank an extent that quicker ranks have reached. It then goes on asking for the
 * smaller sizes that they passed through, and must not cut off their rows. So each rank keeps its
 * own extent of such a dataset, and only a size below that is a shrink. */
#pragma once

#include "model/dataset.h"

MUST_CHECK status dataset_check_resize(const struct dataset *dataset, const uint64_t dims[]);
MUST_CHECK status dataset_resize(struct object *object, const uint64_t dims[]);

/* This rank, or in a merge another, has shrunk dimension `d` to `size`. */
void dataset_note_cut(struct dataset *dataset, unsigned d, uint64_t size);

/* Whether these dimensions would bring back a region that was cut off and still holds its data. */
bool dataset_would_regrow(const struct dataset *dataset, const uint64_t dims[]);

/* The program has asked for the extent. Unless this rank has been resizing the dataset too, that is
 * now its own. */
void dataset_extent_seen(const struct object *object);

/* On rank zero in a commit: a dimension that no rank shrank stays at least as it was. */
void dataset_settle_extent(struct dataset *dataset);

/* Before this rank drops its edits: the commit has taken the dataset at `address` from `before` to
 * `after`. `object` is this rank's view of it, or NULL. */
MUST_CHECK status own_extent_note(struct file *file, uint64_t address, const struct object *object,
                                  const uint64_t before[], const uint64_t after[], unsigned rank);
void own_extent_forget(struct file *file, uint64_t address);
