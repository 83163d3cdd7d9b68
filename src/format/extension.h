/* The superblock extension (format specification II.C), and the driver information block that
 * versions 0 and 1 have in its place. Only superblock.c uses these. */
#pragma once

#include "format/superblock.h"

enum { DEFAULT_GROUP_LEAF_K = 4, DEFAULT_GROUP_NODE_K = 16, DEFAULT_CHUNK_NODE_K = 32 };

/* Fills in the superblock, gives the storage its driver's record, and loads any cache image. */
MUST_CHECK status extension_read(struct superblock *superblock, struct medium *medium);

/* Writes an extension, if the superblock's settings need one. */
MUST_CHECK status extension_create(struct superblock *superblock, struct medium *medium);

/* Writes a copy without a cache image, and releases the original. The copy is in one piece, so that
 * its messages can give the end of the file: changing it then allocates nothing. */
MUST_CHECK status extension_renew(struct superblock *superblock, struct medium *medium);

/* Adds what has changed to the batch, to follow the switches of the objects. */
MUST_CHECK status extension_update(struct superblock *superblock, struct medium *medium);
