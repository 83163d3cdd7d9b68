#include "base/checked.h"
#include "team/claims_state.h"
#include "team/wait.h"

/* The memory that the stages of one file may take. */
static const uint64_t STAGE_BUDGET_PER_RANK = 16 * MIB, STAGE_BUDGET_LEAST = 32 * MIB,
                      STAGE_BUDGET_WIDE = 256 * MIB;

static bool owns_arena(const struct team *team)
{
    return team->rank == 0 || !team->one_host;
}

static bool uses_board(const struct claims *claims, enum claim_mode mode)
{
    return mode == ALONE && !claims->team->one_host;
}

status claims_open(struct claims **out, uint64_t *ticket, struct team *team, uint32_t file,
                   const char *path, uint64_t end, struct claims_io io)
{
    AUTO_FREE struct claims *claims = calloc(1, sizeof *claims);
    REQUIRE_MEMORY(claims);
    TRY(owns_arena(team) ? arena_create(&claims->arena, team, sizeof(struct root))
                         : arena_join(&claims->arena, team, *ticket));
    claims->team = team;
    claims->file = file;
    claims->shelf.io = io;
    claims->root = arena_root(&claims->arena);
    claims->gate = (struct gate){.state = &claims->root->gate, .team = team};
    if (owns_arena(team))
        atomic_store(&claims->root->end, end);
    *ticket = arena_ticket(&claims->arena);
    claims->next = team->claims;
    *out = team->claims = TAKE(claims);
    return board_open(&(*out)->board, team, path);
}

void claims_close(struct claims *claims)
{
    if (!claims)
        return;
    struct claims **link = &claims->team->claims;
    while (*link != claims)
        link = &(*link)->next;
    *link = claims->next;
    arena_close(&claims->arena);
    board_close(&claims->board);
    buffer_free(&claims->unpublished);
    shelf_clear(&claims->shelf);
    VECTOR_FREE(&claims->borrowed);
    free(claims);
}

status claims_reset(struct claims *claims, uint64_t end)
{
    claims->unpublished.size = 0;
    claims->end_unpublished = false;
    claims->unshelvable = claims->borrowed.count = 0;
    shelf_clear(&claims->shelf);
    if (!owns_arena(claims->team))
        return OK;
    TRY(arena_lock(&claims->arena));
    arena_empty(&claims->arena);
    memset(&claims->root->interval, 0, sizeof claims->root->interval);
    atomic_store(&claims->root->end, end);
    arena_unlock(&claims->arena);
    return OK;
}

static status unlocking(struct claims *claims, status result)
{
    arena_unlock(&claims->arena);
    return result;
}

static struct digest board_key(const struct claims *claims, const struct claim_key *key)
{
    struct digest in_file = digest_extend(key->store, &claims->file, sizeof claims->file);
    return digest_extend(in_file, key->coords, key->rank * sizeof *key->coords);
}

bool claims_any(const struct claims *claims)
{
    return atomic_load_explicit(&claims->root->interval.ledger.count, memory_order_acquire) > 0 ||
           claims->shelf.runs.count > 0;
}

uint64_t claims_changes(const struct claims *claims)
{
    return atomic_load(&claims->root->changes);
}

status claims_get(struct claim *out, struct claims *claims, const struct claim_key *key,
                  enum claim_mode mode)
{
    *out = (struct claim){.address = ADDR_UNDEF};
    if (claims_any(claims)) {
        TRY(arena_lock(&claims->arena));
        const struct claim *found =
            ledger_find(&claims->root->interval.ledger, &claims->arena, key);
        if (found)
            *out = *found;
        arena_unlock(&claims->arena);
    }
    if (out->version == 0 && claims->shelf.runs.count > 0)
        TRY(shelf_get(out, &claims->shelf, key));
    return uses_board(claims, mode) ? board_get(out, &claims->board, board_key(claims, key)) : OK;
}

status claims_keep_if_newer(struct claims *claims, const struct claim_key *key, struct claim claim)
{
    TRY(arena_lock(&claims->arena));
    struct claim *kept;
    status found = ledger_entry(&kept, &claims->root->interval.ledger, &claims->arena, key);
    if (found == OK && claim.version > kept->version)
        *kept = claim;
    atomic_fetch_add_explicit(&claims->root->changes, 1, memory_order_relaxed);
    return unlocking(claims, found);
}

status claims_put(struct claims *claims, const struct claim_key *key, struct claim claim,
                  enum claim_mode mode)
{
    REQUIRE(claim.version < UINT32_MAX, E_LIMIT,
            "a chunk was written 2^32 times since the last flush");
    claim.version++;
    if (!claims->team->one_host) {
        struct buffer *record = &claims->unpublished;
        size_t coords_size = key->rank * sizeof *key->coords;
        size_t size = sizeof key->store + sizeof claim + 1 + coords_size;
        bool room = buffer_grow(record, size);
        record->failed = false; /* The records so far are intact, and must still be published. */
        REQUIRE_MEMORY(room);
        if (mode == ALONE)
            TRY(board_put(&claims->board, board_key(claims, key), claim));
        claim_record_put(record, key, claim);
    }
    return claims_keep_if_newer(claims, key, claim);
}

static uint64_t lock_of(const struct claim_key *key)
{
    return key ? 1 + claim_key_hash(key) % (LOCKS - 1) : 0;
}

status claims_lock(struct claims *claims, const struct claim_key *key, enum claim_mode mode)
{
    if (uses_board(claims, mode))
        return board_lock(&claims->board, lock_of(key));
    if (mode == ALONE && claims->team->size > 1)
        spin_lock(&claims->root->locks[lock_of(key)], claims->team);
    return OK;
}

status claims_unlock(struct claims *claims, const struct claim_key *key, enum claim_mode mode,
                     status result)
{
    if (uses_board(claims, mode))
        TRY(board_unlock(&claims->board, lock_of(key)));
    else if (mode == ALONE && claims->team->size > 1)
        spin_unlock(&claims->root->locks[lock_of(key)]);
    return result;
}

uint64_t claims_end(const struct claims *claims)
{
    return atomic_load(&claims->root->end);
}

static status end_after(uint64_t *end, uint64_t address, uint64_t size)
{
    REQUIRE(checked_add(end, address, size) && *end <= INT64_MAX, E_LIMIT,
            "the file would pass 8 EiB");
    return OK;
}

status claims_extend(uint64_t *address, struct claims *claims, uint64_t size, uint64_t alignment)
{
    uint64_t end = claims_end(claims), raised;
    if (uses_board(claims, ALONE)) {
        struct digest key = digest_of(&claims->file, sizeof claims->file);
        TRY(board_extend(address, &claims->board, key, end, size, alignment));
        atomic_store(&claims->root->end, *address + size);
        claims->end_unpublished = true;
        return OK;
    }
    do {
        *address = round_up(end, alignment);
        TRY(end_after(&raised, *address, size));
    } while (!atomic_compare_exchange_weak(&claims->root->end, &end, raised));
    return OK;
}

status claims_extend_together(uint64_t *address, bool *more, struct claims *claims, uint64_t size,
                              uint64_t alignment)
{
    enum { SIZE, MORE, WORDS };
    uint64_t mine[WORDS] = {[SIZE] = round_up(size, alignment), [MORE] = *more};
    uint64_t before[WORDS], total[WORDS], end;
    *more = false;
    TRY(team_sum(before, total, claims->team, mine, WORDS));
    uint64_t start = round_up(claims_end(claims), total[SIZE] > 0 ? alignment : 1);
    TRY(end_after(&end, start, total[SIZE]));
    atomic_store(&claims->root->end, end);
    *address = start + before[SIZE];
    *more = total[MORE] > 0;
    return OK;
}

static status stage_create_locked(uint64_t *stage, struct claims *claims, size_t size,
                                  enum stage_need need)
{
    struct interval *interval = &claims->root->interval;
    for (size_t i = 0; i < SPARE_SIZES; i++) {
        if (interval->spare[i].size == size && interval->spare[i].first) {
            *stage = interval->spare[i].first;
            memcpy(&interval->spare[i].first, arena_at(&claims->arena, *stage), sizeof *stage);
            return OK;
        }
    }
    uint64_t least = need == STAGE_AGAIN ? STAGE_BUDGET_WIDE : STAGE_BUDGET_LEAST;
    uint64_t budget = max_u64(least, STAGE_BUDGET_PER_RANK * claims->team->size);
    bool budgeted = need != STAGE_ALWAYS;
    if (budgeted && (size > least || interval->stage_bytes + size > budget))
        return OK;
    interval->stage_bytes += budgeted ? size : 0;
    return arena_allocate(stage, &claims->arena, size);
}

status claims_stage_create(uint64_t *stage, struct claims *claims, size_t size,
                           enum stage_need need)
{
    *stage = 0;
    if (!claims->team->one_host)
        return OK;
    TRY(arena_lock(&claims->arena));
    return unlocking(claims, stage_create_locked(stage, claims, size, need));
}

/* With more sizes in use than there are chains, the memory waits for the next commit. */
status claims_stage_free(struct claims *claims, uint64_t stage, size_t size)
{
    TRY(arena_lock(&claims->arena));
    struct interval *interval = &claims->root->interval;
    for (size_t i = 0; i < SPARE_SIZES; i++) {
        if (interval->spare[i].size == size || interval->spare[i].first == 0) {
            memcpy(arena_at(&claims->arena, stage), &interval->spare[i].first, sizeof stage);
            interval->spare[i].size = size;
            interval->spare[i].first = stage;
            break;
        }
    }
    return unlocking(claims, OK);
}

uint8_t *claims_stage_bytes(const struct claims *claims, uint64_t stage)
{
    return arena_at(&claims->arena, stage);
}

status claims_stage_find(uint8_t **out, struct claims *claims, uint64_t stage)
{
    if (stage >> ARENA_OFFSET_BITS >= claims->arena.attached) {
        TRY(arena_lock(&claims->arena));
        arena_unlock(&claims->arena);
    }
    *out = arena_at(&claims->arena, stage);
    return OK;
}

void *claims_common(const struct claims *claims)
{
    return claims->root->interval.common;
}

struct gate *claims_gate(struct claims *claims)
{
    return claims->team->one_host && claims->team->size > 1 ? &claims->gate : NULL;
}

void claim_list_free(struct claim_list *list)
{
    VECTOR_FREE(&list->claims);
    VECTOR_FREE(&list->coords);
}

status claims_list(struct claim_list *out, struct claims *claims, struct digest store)
{
    TRY(arena_lock(&claims->arena));
    TRY(unlocking(claims, ledger_list(out, &claims->root->interval.ledger, &claims->arena, store)));
    return shelf_list(out, &claims->shelf, store);
}

status claims_stores(store_list *out, struct claims *claims)
{
    TRY(arena_lock(&claims->arena));
    TRY(unlocking(claims, ledger_stores(out, &claims->root->interval.ledger, &claims->arena)));
    return shelf_stores(out, &claims->shelf);
}

const borrowed_list *claims_borrowed(const struct claims *claims)
{
    return &claims->borrowed;
}
