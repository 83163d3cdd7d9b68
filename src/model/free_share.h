/* Sharing free space out. A commit gives what it frees to rank zero, but any rank may need it. */
#pragma once

#include "model/file.h"

/* Whether this rank has gathered enough to be worth a round of messages. */
bool free_share_due(const struct file *file);

/* Collective: pools all free space, and gives each rank a part in proportion to what it has
 * allocated since the last time; or with `to_first`, gives all to rank zero. */
MUST_CHECK status free_share(struct file *file, bool to_first);
