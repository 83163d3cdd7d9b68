/* Finds the selections of a list whose bounds meet a box. Each node of a binary tree over the list
 * has the bounds of all below it, so it is quick where neighbours in the list lie near each other.
 */
#pragma once

#include "space/select.h"

struct box_tree;

/* With no selections yet, and room for `count`. */
MUST_CHECK status box_tree_create(struct box_tree **out, size_t count, unsigned rank);
void box_tree_free(struct box_tree *tree); /* NULL is allowed. */

/* "All" meets every box. Any other selection has the tree's rank, or is empty. */
MUST_CHECK status box_tree_add(struct box_tree *tree, size_t index, const struct space *selection);

/* The first index from `from` on whose bounds meet the one block of `box`, or SIZE_MAX. */
size_t box_tree_next(const struct box_tree *tree, size_t from, const struct slab box[]);
