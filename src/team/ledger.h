/* The hash table of claims, in an arena. Every call needs the arena's lock. */
#pragma once

#include "team/arena.h"
#include "team/claims.h"

/* All zeros is empty. */
struct ledger {
    uint64_t buckets, bucket_count;
    atomic_uint_least64_t count;
    uint64_t first_store;
};

uint64_t claim_key_hash(const struct claim_key *key);

/* NULL if there is none. */
struct claim *ledger_find(const struct ledger *ledger, const struct arena *arena,
                          const struct claim_key *key);

/* Finds the claim, or adds one of version zero. */
MUST_CHECK status ledger_entry(struct claim **out, struct ledger *ledger, struct arena *arena,
                               const struct claim_key *key);

MUST_CHECK status ledger_list(struct claim_list *out, const struct ledger *ledger,
                              const struct arena *arena, struct digest store);
MUST_CHECK status ledger_stores(store_list *out, const struct ledger *ledger,
                                const struct arena *arena);
