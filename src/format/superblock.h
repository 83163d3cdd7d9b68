/* The superblock, versions 0 to 3, with what its extension says. */
#pragma once

#include "format/file_space.h"
#include "format/shared_table.h"

/* Marks that a writer sets in a version 3 superblock while it has the file open. */
enum { SUPERBLOCK_WRITER = 1, SUPERBLOCK_SWMR_WRITER = 4 };

struct superblock {
    unsigned version;
    uint64_t base; /* Where it stands in the file: the size of the user block. */
    struct widths widths;
    unsigned group_leaf_k, group_node_k, chunk_node_k;
    struct space_policy space;
    struct sharing_policy sharing;
    uint64_t end;  /* End-of-file address, relative to the base. */
    uint64_t root; /* The root group's object header. */
    uint64_t extension;
    uint8_t open_flags;
    const char *unwritable; /* A feature of this file that Tutti cannot keep up to date, or NULL. */

    /* The rest is the format layer's own. */
    struct stretch driver_block; /* Its address may be ADDR_UNDEF. */
    struct space_record free_lists;
    struct stretch cache_image; /* Empty if there is none. */
    bool is_new, has_driver_record, is_extension_stale;
    uint8_t image[128]; /* As read, so that a patch keeps the fields not listed here. */
};

size_t superblock_size(const struct superblock *superblock);

/* Searches for the signature. False, with OK, if the file has none. */
MUST_CHECK status superblock_locate(bool *found, uint64_t *base, struct storage *storage);

/* Reads the superblock of medium->storage and sets up the rest of `medium` and the storage's base.
 * Fails with E_NOT_HDF5, E_TRUNCATED, E_CORRUPT or E_UNSUPPORTED, or with E_NO_FILE if the file is
 * marked as open for writing in a way that does not suit medium->follows_writer. */
MUST_CHECK status superblock_read(struct superblock *out, struct medium *medium);

/* Checks the fields that reading has no need of. */
MUST_CHECK status superblock_verify(const struct superblock *superblock);

/* The extension's object header in the last commit, or ADDR_UNDEF. */
MUST_CHECK status superblock_find_extension(uint64_t *address, struct medium *medium);

/* Starts a new file of version 2 or 3 from the version, base, widths, K values and policies in
 * *superblock: sets up `medium`, and allocates the superblock and any extension. The caller then
 * makes the root group, sets `root`, and calls superblock_patch. */
MUST_CHECK status superblock_create(struct superblock *superblock, struct medium *medium);

/* Adds the PATCH_END_MARK write that records medium->end. Call it after the last allocation, in
 * every commit: it also drops the root's cached symbol table from a version 0 or 1 superblock. */
MUST_CHECK status superblock_patch(struct superblock *superblock, struct medium *medium);

/* One rank calls this after superblock_read, before any rank changes the file or the others read
 * it. It moves the file's list of free space into medium->free, and a cache image's contents to
 * their own places, by a commit that may change medium->end. */
MUST_CHECK status superblock_begin_updates(struct superblock *superblock, struct medium *medium);

/* The same rank calls this after the last commit, to keep medium->free for the next writer. */
MUST_CHECK status superblock_end_updates(struct superblock *superblock, struct medium *medium);
