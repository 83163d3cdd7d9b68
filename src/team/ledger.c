#include "team/ledger.h"

#include "base/checked.h"
#include "base/table.h"

enum { FIRST_BUCKETS = 256, STORE_HEAD = UINT16_MAX };

/* Each store has a head entry, of rank STORE_HEAD, that starts the chain of its claims. */
struct entry {
    uint64_t next_in_bucket;
    uint64_t next_in_store; /* In a head: the next head. */
    uint64_t hash;
    struct digest store;
    uint32_t rank;
    union {
        struct claim claim;
        uint64_t first_claim;
    };
    uint64_t coords[];
};

static size_t coord_count(unsigned rank)
{
    return rank == STORE_HEAD ? 0 : rank;
}

uint64_t claim_key_hash(const struct claim_key *key)
{
    uint64_t hash = hash_u64(key->store.low + key->rank);
    for (size_t i = 0; i < coord_count(key->rank); i++)
        hash = hash_u64(hash + key->coords[i]);
    return hash;
}

static uint64_t *bucket_of(const struct ledger *ledger, const struct arena *arena, uint64_t hash)
{
    return (uint64_t *)arena_at(arena, ledger->buckets) + (hash & (ledger->bucket_count - 1));
}

static struct entry *find(const struct ledger *ledger, const struct arena *arena,
                          const struct claim_key *key)
{
    if (ledger->bucket_count == 0)
        return NULL;
    uint64_t hash = claim_key_hash(key);
    size_t size = coord_count(key->rank) * sizeof *key->coords;
    for (uint64_t at = *bucket_of(ledger, arena, hash); at;) {
        struct entry *entry = arena_at(arena, at);
        if (entry->hash == hash && entry->rank == key->rank &&
            digest_equal(entry->store, key->store) &&
            (size == 0 || memcmp(entry->coords, key->coords, size) == 0))
            return entry;
        at = entry->next_in_bucket;
    }
    return NULL;
}

static void hang(const struct ledger *ledger, const struct arena *arena, uint64_t at)
{
    struct entry *entry = arena_at(arena, at);
    uint64_t *bucket = bucket_of(ledger, arena, entry->hash);
    entry->next_in_bucket = *bucket;
    *bucket = at;
}

static status grow(struct ledger *ledger, struct arena *arena)
{
    uint64_t count = max_u64(FIRST_BUCKETS, 4 * ledger->bucket_count);
    TRY(arena_allocate(&ledger->buckets, arena, count * sizeof(uint64_t)));
    ledger->bucket_count = count;
    memset(arena_at(arena, ledger->buckets), 0, count * sizeof(uint64_t));
    for (uint64_t head_at = ledger->first_store; head_at;) {
        const struct entry *head = arena_at(arena, head_at);
        hang(ledger, arena, head_at);
        for (uint64_t at = head->first_claim; at;) {
            hang(ledger, arena, at);
            at = ((const struct entry *)arena_at(arena, at))->next_in_store;
        }
        head_at = head->next_in_store;
    }
    return OK;
}

static status add(struct entry **out, uint64_t *chain, struct ledger *ledger, struct arena *arena,
                  const struct claim_key *key)
{
    uint64_t count = atomic_load_explicit(&ledger->count, memory_order_relaxed);
    if (count >= ledger->bucket_count)
        TRY(grow(ledger, arena));
    size_t size = coord_count(key->rank) * sizeof *key->coords;
    uint64_t at;
    TRY(arena_allocate(&at, arena, sizeof **out + size));
    *out = arena_at(arena, at);
    **out = (struct entry){.next_in_store = *chain,
                           .hash = claim_key_hash(key),
                           .store = key->store,
                           .rank = key->rank};
    if (size > 0)
        memcpy((*out)->coords, key->coords, size);
    hang(ledger, arena, at);
    *chain = at;
    atomic_store_explicit(&ledger->count, count + 1, memory_order_release);
    return OK;
}

struct claim *ledger_find(const struct ledger *ledger, const struct arena *arena,
                          const struct claim_key *key)
{
    struct entry *entry = find(ledger, arena, key);
    return entry ? &entry->claim : NULL;
}

status ledger_entry(struct claim **out, struct ledger *ledger, struct arena *arena,
                    const struct claim_key *key)
{
    struct entry *entry = find(ledger, arena, key);
    if (!entry) {
        struct claim_key head_key = {.store = key->store, .rank = STORE_HEAD};
        struct entry *head = find(ledger, arena, &head_key);
        if (!head)
            TRY(add(&head, &ledger->first_store, ledger, arena, &head_key));
        TRY(add(&entry, &head->first_claim, ledger, arena, key));
    }
    *out = &entry->claim;
    return OK;
}

status ledger_list(struct claim_list *out, const struct ledger *ledger, const struct arena *arena,
                   struct digest store)
{
    out->claims.count = out->coords.count = 0;
    struct entry *head = find(ledger, arena, &(struct claim_key){store, STORE_HEAD, NULL});
    if (!head)
        return OK;
    for (uint64_t at = head->first_claim; at;) {
        const struct entry *entry = arena_at(arena, at);
        TRY(VECTOR_PUSH(&out->claims, entry->claim));
        for (unsigned i = 0; i < entry->rank; i++)
            TRY(VECTOR_PUSH(&out->coords, entry->coords[i]));
        at = entry->next_in_store;
    }
    return OK;
}

status ledger_stores(store_list *out, const struct ledger *ledger, const struct arena *arena)
{
    out->count = 0;
    for (uint64_t at = ledger->first_store; at;) {
        const struct entry *head = arena_at(arena, at);
        TRY(VECTOR_PUSH(out, head->store));
        at = head->next_in_store;
    }
    return OK;
}
