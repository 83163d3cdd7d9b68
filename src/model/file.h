/* An open file: this rank's view of it is the last commit plus its own edits. */
#pragma once

#include <hdf5.h>

#include "base/table.h"
#include "format/links.h"
#include "format/superblock.h"
#include "team/claims.h"

enum { RECENT_OBJECTS = 256, KNOWN_TYPES = 64, ENCODED_TYPES = 16 };

struct file {
    struct file *next; /* In order of opening. */
    unsigned references;
    unsigned long serial_number; /* Unique in this process. */
    char *path;
    struct file_identity identity;
    struct team *team;
    uint32_t number; /* The same on all ranks of the team. */
    bool writable;
    bool parallel; /* Opened with the MPI-IO driver, by however many ranks. */
    bool released; /* This rank has closed it, but another has not. */
    bool closed;
    bool atomic;      /* No two transfers run at once. */
    bool has_readers; /* Others read it meanwhile, so freed space is never reused. */
    uint64_t commits; /* How many times the view has moved to a newer commit. */
    unsigned users;   /* How many opens on this rank it serves. */
    H5F_libver_t low_bound, high_bound;
    uint64_t alignment, alignment_threshold;

    struct medium medium;
    struct superblock superblock;
    struct claims *claims; /* NULL unless writable. */
    struct heap *heap;
    struct small_io *small_io;
    struct usage *usage;                      /* NULL unless it is to be reported. */
    bool committing;                          /* On rank zero, while it alone may allocate. */
    uint64_t bytes_allocated, bytes_released; /* Since free space was last shared out. */
    uint64_t bytes_unstaged; /* Of chunks refused a stage since room was last made. */

    struct table objects;  /* By key. Holds no references. */
    struct table reserved; /* New objects that have an address, by that address. */
    VECTOR(struct object *) edited, orphans;
    struct object *recent[RECENT_OBJECTS];
    size_t recent_count;
    struct decoded_type {
        struct digest digest; /* Of its message. */
        struct type *type;
    } known_types[KNOWN_TYPES];
    struct encoded_type {
        struct type *type;
        H5F_libver_t bound;
        struct buffer message;
    } encoded_types[ENCODED_TYPES];
    bool removals;        /* This rank has unlinked or shrunk something since the last commit. */
    struct table garbage; /* By collection; see garbage.h. */
    uint64_t garbage_bytes;
    bool garbage_pending;
    struct table own_extents; /* By address; see extent.h. */
    struct table foreign;     /* Digests of the names that only other ranks have created. */

    struct failure unreported; /* To be told to every rank at the next commit. */
    struct failure deferred;   /* Of a commit that this rank only served. */
    struct failure broken;     /* A commit failed, so the view is of no more use. */
};

/* What a new file is made from. */
struct file_blueprint {
    struct superblock superblock;
    struct header_options root_header;
    struct link_options root_links;
};

/* A file with no storage yet, and one reference. */
MUST_CHECK status file_new(struct file **out, struct team *team, const char *path);

/* Makes every later commit survive a loss of power. It cannot be undone, since a commit without
 * that order could ruin the ones before it. */
MUST_CHECK status file_make_durable(struct file *file);

/* Writes an empty file to the storage. */
MUST_CHECK status file_format(struct file *file, const struct file_blueprint *blueprint);

/* Reads the superblock. */
MUST_CHECK status file_load(struct file *file);

/* As claims_open, once the file has been formatted or loaded. */
MUST_CHECK status file_open_claims(struct file *file, uint64_t *ticket);

/* For a reader: moves to the file's latest commit. */
MUST_CHECK status file_refresh(struct file *file);

/* Drops whatever lies beyond the end. Every rank calls it. */
MUST_CHECK status file_cut_to_end(struct file *file);

/* Closes the storage, drops the view, and drops the reference that file_new gave. */
MUST_CHECK status file_dispose(struct file *file);

struct file *file_retain(struct file *file);
void file_release(struct file *file);

/* The oldest file that has not been disposed of. */
struct file *file_first(void);

MUST_CHECK status file_check_usable(const struct file *file);
MUST_CHECK status file_check_writable(const struct file *file);

/* Keeps the latest failure for the next commit to report, if there are other ranks to tell. */
void file_note_failure(struct file *file, status code);

/* How this rank claims storage outside a collective transfer. In a commit the others all wait. */
static inline enum claim_mode file_claim_mode(const struct file *file)
{
    return file->committing ? TOGETHER : ALONE;
}

/* What the program asked for, and what pays if it asked for none. At least one of them is 1. */
uint64_t file_alignment_for(const struct file *file, uint64_t size);
uint64_t file_alignment_for_speed(const struct file *file, uint64_t size);

/* Space that this rank has free; false if there is none to suit. It holds stale bytes. */
bool file_reuse(uint64_t *address, struct file *file, uint64_t size);

/* Space at the end of the file, which reads as zeros. */
MUST_CHECK status file_extend(uint64_t *address, struct file *file, uint64_t size,
                              uint64_t alignment);

/* Space for good at the end of the file, the same for all ranks that name this store. */
MUST_CHECK status file_reserve(uint64_t *address, struct file *file, struct digest store,
                               uint64_t size);

/* file_reuse, or else file_extend. */
MUST_CHECK status file_allocate(uint64_t *address, bool *zeroed, struct file *file, uint64_t size);

/* Frees space that the last commit does not use and that no other rank can be reading. */
MUST_CHECK status file_free(struct file *file, uint64_t address, uint64_t size);

/* Whether the file's address width can express an end of `end`. */
MUST_CHECK status file_check_end(const struct file *file, uint64_t end);
