/* How on-disk structures reach the file: cached reads of the last commit, and a batch of writes
 * that becomes the next one.
 *
 * A commit never overwrites what the last one needs, except by patches: small writes, each of which
 * leaves a valid file behind it. Only after medium_commit are reads sure to see the batch. */
#pragma once

#include "base/cursor.h"
#include "storage/free_space.h"
#include "storage/storage.h"

/* A write inside one such page happens whole or not at all when the process is killed. */
enum { MEDIUM_PAGE = 4096 };

/* Bytes in a stored address and in a stored length. */
struct widths {
    uint8_t offset, length;
};

/* Patches are written phase by phase, and in the order made within a phase. */
enum patch_phase {
    PATCH_END_MARK, /* The superblock's end-of-file address. */
    PATCH_PREPARE,  /* Adds to a structure without changing what any object holds. */
    PATCH_OFFER,    /* Lists free room in what the phase before has added. */
    PATCH_SWITCH,   /* An object header: moves one object to the new commit. */
    PATCH_TIDY,     /* Hints that readers do not depend on. */
};

/* One of an object's messages. */
struct message_place {
    uint64_t header;
    unsigned type;
};

struct medium {
    struct storage *storage;
    uint64_t base; /* As given to storage_set_base: pages are counted from the start of the file. */
    struct widths widths;
    unsigned group_leaf_k, group_node_k, chunk_node_k;
    uint64_t page_size;     /* Of a paged file; otherwise zero. */
    bool durable;           /* A commit survives the loss of any writes since its last sync. */
    bool follows_writer;    /* It is read while a SWMR writer has it open. */
    uint64_t node_size;     /* Of the latest large structure: the next commit will want more. */
    uint64_t end;           /* Reads stop here; allocation raises it when `free` has no room. */
    struct free_space free; /* What allocation draws on first. */
    stretch_list released;  /* What the batch makes unused. The caller empties it after a commit. */
    /* What the batch changes or removes that the shared message table may point to. */
    VECTOR(struct message_place) unshared;
    struct free_space tails; /* The rest of large blocks' last pages, which must stay unused. */
    struct medium_overlay *overlay;
    struct medium_cache *cache;
    uint64_t reads, misses; /* Of the cache, since the caller last zeroed them. */
    struct medium_batch *batch;
    bool has_committed, writes_alone;
    uint64_t known_length; /* The file is at least this long. */
};

/* Frees the cache, the batch and the lists, but does not close the storage. */
void medium_free(struct medium *medium);

/* The bytes stay valid until medium_trim, medium_forget, medium_catch_up or medium_commit. A range
 * that passes `end` is E_CORRUPT, naming `what` and its address, and nothing is allocated for it.
 */
MUST_CHECK status medium_read(const uint8_t **out, struct medium *medium, uint64_t address,
                              size_t size, const char *what);

/* As medium_read, with `verify` run only the first time that this range is read. */
MUST_CHECK status medium_read_verified(const uint8_t **out, struct medium *medium, uint64_t address,
                                       size_t size, const char *what,
                                       bool (*verify)(struct bytes block, const void *context),
                                       const void *context);

/* After so many readings found damage: pauses and says yes, if a live writer may yet mend it. */
bool medium_await_writer(const struct medium *medium, int attempts);

/* For structures that are read straight from the storage. The range is not checked. */
MUST_CHECK status medium_read_uncached(struct medium *medium, uint64_t address, void *bytes,
                                       size_t size);

struct overlay_piece {
    uint64_t address;
    struct bytes bytes;
};

typedef VECTOR(struct overlay_piece) overlay_list;

/* Sorts and copies pieces that reads then see in place of the file's own bytes. */
MUST_CHECK status medium_overlay_set(struct medium *medium, overlay_list *pieces);

/* Writes the overlay to the file, and drops it. */
MUST_CHECK status medium_overlay_write(struct medium *medium);

struct medium_census {
    size_t bound, bytes, entries;
};

struct medium_census medium_census(const struct medium *medium);

/* Brings the cache back within its bound: about 16 MiB, and one larger structure while that is in
 * use. Costs nothing when it is. */
void medium_trim(struct medium *medium);

/* Empties the cache. */
void medium_forget(struct medium *medium);

/* Drops whatever may be out of date, after a commit. The cache reads ahead, so this is also
 * needed before medium_read is asked for bytes that went straight to the storage. */
void medium_catch_up(struct medium *medium);

/* Says that every write to the file goes through this medium's storage. A small cache can then
 * follow them, and a run of small commits reads nothing back. */
void medium_write_alone(struct medium *medium);

/* Fresh space. With `patchable`, a block of at most MEDIUM_PAGE bytes lies within one page. In a
 * paged file a block lies within one of the file's own pages, or has whole ones to itself, and that
 * rule comes first. */
MUST_CHECK status medium_allocate(uint64_t *address, struct medium *medium, uint64_t size,
                                  bool patchable);

/* Raises the end of a paged file to the end of its page. The space gained is free. */
MUST_CHECK status medium_fill_page(struct medium *medium);

/* Copies bytes into the batch for space that nothing in the last commit points to. A large batch
 * is written out early, so memory stays bounded. No range may be written twice in one batch. */
MUST_CHECK status medium_write(struct medium *medium, uint64_t address, const void *bytes,
                               size_t size);

MUST_CHECK status medium_patch(struct medium *medium, enum patch_phase phase, uint64_t address,
                               const void *bytes, size_t size);

/* In a durable commit, the switches made so far are stored before any later one is written. */
MUST_CHECK status medium_fence(struct medium *medium);

/* Notes space that will be unused once the batch is committed. A range that passes `end` is
 * E_CORRUPT. medium_commit adds what is left of the padding before patchable blocks. */
MUST_CHECK status medium_release(struct medium *medium, uint64_t address, uint64_t size);

/* Writes the fresh blocks in a few large writes, makes the file at least `end` long, then writes
 * the patches. Empties the batch and catches up whatever the result. Makes no collective call
 * but storage_sync, and that only if `durable` is set. */
MUST_CHECK status medium_commit(struct medium *medium);

/* Drops the batch and `released`, after a failure. */
void medium_abandon(struct medium *medium);
