/* The superblock extension (format specification II.C), and the driver information block that
 * versions 0 and 1 have in its place. Only the superblock's own files use these. */
#pragma once

#include "format/superblock.h"

enum { DEFAULT_GROUP_LEAF_K = 4, DEFAULT_GROUP_NODE_K = 16, DEFAULT_CHUNK_NODE_K = 32 };

/* Fills in the superblock, gives the storage its driver's record, and loads any cache image. */
MUST_CHECK status extension_read(struct superblock *superblock, struct medium *medium);

/* Writes an extension, if the superblock's settings need one. */
MUST_CHECK status extension_create(struct superblock *superblock, struct medium *medium);

/* Unless the extension is in one piece that one write can change, writes such a copy and releases
 * it. Its messages can then give the end of the file, since changing them allocates nothing. */
MUST_CHECK status extension_renew(struct superblock *superblock, struct medium *medium);

/* Adds what has changed to the batch, to follow the switches of the objects. */
MUST_CHECK status extension_update(struct superblock *superblock, struct medium *medium);
