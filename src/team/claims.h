/* Claims: where data written since the last commit lies, and the end of the file.
 *
 * A claim is found by its store (one dataset's storage) and its chunk coordinates, so ranks find
 * each other's data without having exchanged any metadata.
 *
 * On one host all ranks share one ledger, and a claim is seen by all as soon as it is put. Across
 * hosts each rank has its own ledger. A rank that acts ALONE then also goes through the board;
 * claims_publish brings the ledgers level and clears the board. Ranks that act
 * TOGETHER have just done that, and so make no one-sided call. */
#pragma once

#include "base/digest.h"
#include "team/team.h"

enum claim_mode { ALONE, TOGETHER };

struct claim_key {
    struct digest store;
    unsigned rank;
    const uint64_t *coords;
};

struct claim {
    uint64_t address; /* ADDR_UNDEF with a version and no stage: the chunk has been removed. */
    uint64_t size;
    uint32_t mask;
    uint32_t version; /* Zero if there is no claim; claims_put raises it. */
    uint64_t stage;   /* A newer version, unfiltered, in shared memory; or zero. */
    uint32_t stager;  /* The rank that made the stage, and must store it by the next commit. */
    uint64_t staged_elements; /* How many have been written to the stage, repeats included. */
};

struct claims;

/* How the claims reach their file. */
struct claims_io {
    void *context;
    status (*read)(void *context, uint64_t address, void *bytes, size_t size);
    status (*write)(void *context, uint64_t address, const void *bytes, size_t size);
};

/* Rank zero opens first and passes *ticket to the others. `file` numbers the file in its team. */
MUST_CHECK status claims_open(struct claims **out, uint64_t *ticket, struct team *team,
                              uint32_t file, const char *path, uint64_t end, struct claims_io io);
void claims_close(struct claims *claims); /* NULL is allowed. */

/* Starts afresh after a commit. Rank zero calls it before the others. */
MUST_CHECK status claims_reset(struct claims *claims, uint64_t end);

MUST_CHECK status claims_get(struct claim *out, struct claims *claims, const struct claim_key *key,
                             enum claim_mode mode);

/* `claim` is what claims_get gave, changed. Whoever acts alone holds the key's lock meanwhile. */
MUST_CHECK status claims_put(struct claims *claims, const struct claim_key *key, struct claim claim,
                             enum claim_mode mode);

/* Keys share locks, so a rank holds one at a time. NULL names a lock that no key shares, which
 * may be held around them. */
MUST_CHECK status claims_lock(struct claims *claims, const struct claim_key *key,
                              enum claim_mode mode);

/* Returns `result`, that of the work done under the lock, unless only the unlocking failed. */
MUST_CHECK status claims_unlock(struct claims *claims, const struct claim_key *key,
                                enum claim_mode mode, status result);

/* Space at the end of the file, which has never been written. */
MUST_CHECK status claims_extend(uint64_t *address, struct claims *claims, uint64_t size,
                                uint64_t alignment);

/* As claims_extend, by a prefix sum, for ranks that act together across hosts. Collective; *more
 * becomes whether any rank passed true. */
MUST_CHECK status claims_extend_together(uint64_t *address, bool *more, struct claims *claims,
                                         uint64_t size, uint64_t alignment);

/* The end of the file; exact when no rank has anything to publish. */
uint64_t claims_end(const struct claims *claims);

/* Whether this rank has claims or space, in any of the team's files, that other hosts lack. */
bool claims_unpublished(const struct team *team);
MUST_CHECK status claims_publish(struct team *team); /* Collective. */

enum stage_need {
    STAGE_FIRST,
    STAGE_AGAIN,  /* The chunk has been stored since the last commit, so more memory is allowed. */
    STAGE_ALWAYS, /* Outside the budget. */
};

/* Memory for a stage. *stage is zero across hosts, or if stages take all that they may. */
MUST_CHECK status claims_stage_create(uint64_t *stage, struct claims *claims, size_t size,
                                      enum stage_need need);
MUST_CHECK status claims_stage_free(struct claims *claims, uint64_t stage, size_t size);
uint8_t *claims_stage_bytes(const struct claims *claims, uint64_t stage);

/* The same for a stage that another rank may have made since this one last looked at any claim. */
MUST_CHECK status claims_stage_find(uint8_t **out, struct claims *claims, uint64_t stage);

/* One cache line that the ranks of one host share, and that each commit clears. */
enum { CLAIMS_COMMON_SIZE = 64 };
void *claims_common(const struct claims *claims);

/* The file's gate, if its ranks are several and on one host; otherwise NULL. */
struct gate *claims_gate(struct claims *claims);

/* Claims in this rank's ledger: entry i has its coordinates at coords.items + i * the store's rank.
 */
struct claim_list {
    VECTOR(struct claim) claims;
    VECTOR(uint64_t) coords;
};

void claim_list_free(struct claim_list *list);

/* These replace *out. */
MUST_CHECK status claims_list(struct claim_list *out, struct claims *claims, struct digest store);

typedef VECTOR(struct digest) store_list;
MUST_CHECK status claims_stores(store_list *out, struct claims *claims);

/* File space in which claims are kept, and which the commit frees when it has done with them. */
struct borrowed {
    uint64_t address, size;
};

typedef VECTOR(struct borrowed) borrowed_list;
const borrowed_list *claims_borrowed(const struct claims *claims);

bool claims_any(const struct claims *claims);

/* A number that rises whenever this rank's ledger changes. */
uint64_t claims_changes(const struct claims *claims);
