/* Commits that move objects between groups. Each group switches by itself, so the job may die with
 * an object under both names. Its link count must allow for that, and it must never have neither.
 *
 * Counts are therefore raised before any group switches and lowered after all have, and a group
 * gives an object up only in a later turn than the one in which another receives it. */
#pragma once

#include "model/object.h"

enum { MOVE_TURNS = 8 };

/* Whether the swept edits need such a commit. If so, sets each old object's fate.turn. A group that
 * cannot wait for its receivers, as when two exchange members, gets fate.removes_last. */
bool moves_plan(struct file *file);

/* Each adds one step to the batch, which the caller then commits. */
MUST_CHECK status moves_raise_counts(struct file *file);
MUST_CHECK status moves_remove_links(struct file *file);
MUST_CHECK status moves_lower_counts(struct file *file);

/* Brings the view's headers up to date once the raised counts are committed. */
MUST_CHECK status moves_adopt_counts(struct file *file);
