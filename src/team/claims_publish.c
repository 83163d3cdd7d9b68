/* Bringing the ledgers of ranks on different hosts level. */
#include "base/checked.h"
#include "base/profile.h"
#include "team/claims_state.h"

enum { COORDS_MAX = 32, MOST_IN_LEDGER = 16384, FEWEST_SHELVED = 16 };

void claim_record_put(struct buffer *out, const struct claim_key *key, struct claim claim)
{
    buffer_put(out, &key->store, sizeof key->store);
    buffer_put(out, &claim, sizeof claim);
    buffer_put_uint(out, key->rank, 1);
    buffer_put(out, key->coords, key->rank * sizeof *key->coords);
}

static bool has_unpublished(const struct claims *claims)
{
    return claims->unpublished.size > 0 || claims->end_unpublished;
}

bool claims_unpublished(const struct team *team)
{
    for (const struct claims *claims = team->claims; claims && !team->one_host;
         claims = claims->next)
        if (has_unpublished(claims))
            return true;
    return false;
}

static status absorb(struct claims *claims, uint64_t end, struct bytes records)
{
    atomic_store(&claims->root->end, max_u64(claims_end(claims), end));
    struct cursor c = cursor_over(records.data, records.size);
    while (cursor_left(&c) > 0) {
        uint64_t coords[COORDS_MAX];
        struct claim_key key = {.coords = coords};
        key.store.low = cursor_u64(&c);
        key.store.high = cursor_u64(&c);
        const uint8_t *encoded = cursor_take(&c, sizeof(struct claim));
        key.rank = cursor_u8(&c);
        REQUIRE(encoded && key.rank <= COORDS_MAX, E_MPI, "a claim arrived damaged");
        for (unsigned i = 0; i < key.rank; i++)
            coords[i] = cursor_u64(&c);
        struct claim claim;
        memcpy(&claim, encoded, sizeof claim);
        TRY(claims_keep_if_newer(claims, &key, claim));
    }
    return OK;
}

static status absorb_all(struct team *team, const struct buffer *all)
{
    struct cursor c = cursor_over(all->data, all->size);
    while (cursor_left(&c) > 0) {
        uint32_t file = cursor_u32(&c);
        uint64_t end = cursor_u64(&c);
        struct bytes records = cursor_sized(&c);
        for (struct claims *claims = team->claims; claims; claims = claims->next)
            if (claims->file == file)
                TRY(absorb(claims, end, records));
    }
    return OK;
}

/* A store whose claims go to the shelf. */
struct shelved {
    struct digest store;
    unsigned rank;
    size_t start, end; /* Among the runs. */
};

struct shelving {
    VECTOR(struct shelved) stores;
    struct buffer runs, kept;
};

static void shelving_free(struct shelving *shelving)
{
    VECTOR_FREE(&shelving->stores);
    buffer_free(&shelving->runs);
    buffer_free(&shelving->kept);
}

static int compare_stores(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct digest));
}

/* Every rank has the same claims, and so works out the same runs. */
static status plan_shelving(struct shelving *out, struct claims *claims)
{
    const struct ledger *ledger = &claims->root->interval.ledger;
    AUTO_FREE store_list stores = {0};
    CLEANUP(claim_list_free) struct claim_list list = {0};
    TRY(ledger_stores(&stores, ledger, &claims->arena));
    VECTOR_SORT(&stores, compare_stores);
    VECTOR_EACH (store, &stores) {
        TRY(ledger_list(&list, ledger, &claims->arena, *store));
        size_t count = list.claims.count, start = out->runs.size;
        unsigned rank = count > 0 ? (unsigned)(list.coords.count / count) : 0;
        for (size_t i = 0; count < FEWEST_SHELVED && i < count; i++)
            claim_record_put(&out->kept,
                             &(struct claim_key){*store, rank, list.coords.items + i * rank},
                             list.claims.items[i]);
        if (count < FEWEST_SHELVED)
            continue;
        TRY(shelf_encode(&out->runs, &list));
        TRY(VECTOR_PUSH(&out->stores, (struct shelved){*store, rank, start, out->runs.size}));
    }
    TRY(VECTOR_RESERVE(&claims->borrowed, claims->borrowed.count + 1));
    return buffer_status(&out->kept);
}

static status store_runs(struct claims *claims, const struct shelving *plan)
{
    uint64_t address = claims_end(claims);
    const struct claims_io *io = &claims->shelf.io;
    if (plan->runs.size == 0)
        return OK;
    atomic_store(&claims->root->end, address + plan->runs.size);
    claims->borrowed.items[claims->borrowed.count++] = (struct borrowed){address, plan->runs.size};
    TRY(team_agree(claims->team,
                   claims->team->rank > 0
                       ? OK
                       : io->write(io->context, address, plan->runs.data, plan->runs.size)));
    status added = OK;
    for (size_t i = 0; i < plan->stores.count && added == OK; i++) {
        struct shelved run = plan->stores.items[i];
        added = shelf_add(&claims->shelf, run.store, run.rank, address + run.start,
                          (struct bytes){plan->runs.data + run.start, run.end - run.start});
    }
    return team_agree(claims->team, added);
}

/* After a failure the ledgers are as they were. Refilling one needs no memory that it lacks. */
static status shelve(struct claims *claims)
{
    struct ledger *ledger = &claims->root->interval.ledger;
    if (ledger->count < MOST_IN_LEDGER + 2 * claims->unshelvable)
        return OK;
    CLEANUP(shelving_free) struct shelving plan = {0};
    TRY(team_agree(claims->team, plan_shelving(&plan, claims)));
    TRY(store_runs(claims, &plan));
    arena_empty(&claims->arena);
    memset(ledger, 0, sizeof *ledger);
    status refilled = absorb(claims, 0, buffer_bytes(&plan.kept));
    claims->unshelvable = ledger->count;
    return team_agree(claims->team, refilled);
}

status claims_publish(struct team *team)
{
    PHASE(PHASE_EXCHANGE);
    CLEANUP(buffer_free) struct buffer mine = {0}, all = {0};
    for (const struct claims *claims = team->claims; claims; claims = claims->next) {
        if (has_unpublished(claims)) {
            buffer_put_uint(&mine, claims->file, 4);
            buffer_put_uint(&mine, claims_end(claims), 8);
            buffer_put_sized(&mine, buffer_bytes(&claims->unpublished));
        }
    }
    TRY(team_gather(&all, team, mine.failed ? (struct bytes){0} : buffer_bytes(&mine)));
    TRY(team_agree(team, mine.failed ? buffer_status(&mine) : absorb_all(team, &all)));
    for (struct claims *claims = team->claims; claims; claims = claims->next) {
        claims->unpublished.size = 0;
        claims->end_unpublished = false;
    }
    team->board_epoch++;
    for (struct claims *claims = team->claims; claims; claims = claims->next)
        TRY(shelve(claims));
    return OK;
}
