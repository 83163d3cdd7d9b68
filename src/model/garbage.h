/* Variable-length values that have been overwritten. A commit frees each collection in which all
 * are. What is known of the others lasts only while the file is open. */
#pragma once

#include "model/dataset.h"

typedef VECTOR(struct heap_id) heap_id_list;

/* Appends the values that stored elements point to. `total`, unless NULL, gains their bytes. */
MUST_CHECK status heap_ids_in(heap_id_list *out, uint64_t *total, struct file *file,
                              struct type *type, const void *elements, size_t count);

/* Notes values that a write to the dataset has replaced. */
MUST_CHECK status garbage_add(struct dataset *dataset, const heap_id_list *ids, uint64_t bytes);

/* Whether a commit would free enough to be worth making for that alone. */
bool garbage_is_due(const struct file *file);

/* Whether there is any that no commit has seen. */
bool garbage_is_pending(const struct file *file);

/* Collective: hands rank zero what is pending. */
MUST_CHECK status garbage_gather(struct file *file);

/* On rank zero in a commit: releases the collections that hold nothing else. */
MUST_CHECK status garbage_release(struct file *file);

/* Forgets it all, as when a write that it counts on may be lost. */
void garbage_forget(struct file *file);
