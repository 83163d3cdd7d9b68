/* What claims.c and claims_publish.c share. */
#pragma once

#include "team/board.h"
#include "team/gate.h"
#include "team/ledger.h"
#include "team/shelf.h"

enum { LOCKS = 1024, SPARE_SIZES = 16 };

/* The part that a commit clears. */
struct interval {
    struct ledger ledger;
    _Alignas(CLAIMS_COMMON_SIZE) uint64_t common[CLAIMS_COMMON_SIZE / sizeof(uint64_t)];
    uint64_t stage_bytes;
    struct {
        uint64_t size, first; /* Freed stages of one size, chained through their first bytes. */
    } spare[SPARE_SIZES];
};

struct root {
    atomic_uint_least64_t end, changes;
    struct interval interval;
    struct gate_state gate;
    atomic_uint locks[LOCKS];
};

struct claims {
    struct team *team;
    struct claims *next;
    uint32_t file;
    struct arena arena;
    struct root *root;
    struct gate gate;
    struct board board;
    struct buffer unpublished; /* Claims put by this rank, across hosts. */
    bool end_unpublished;
    struct shelf shelf;
    uint64_t unshelvable; /* How many entries the last shelving left in the ledger. */
    borrowed_list borrowed;
};

MUST_CHECK status claims_keep_if_newer(struct claims *claims, const struct claim_key *key,
                                       struct claim claim);

/* The form in which claims travel. */
void claim_record_put(struct buffer *out, const struct claim_key *key, struct claim claim);
