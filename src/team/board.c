#include "team/board.h"

#include "base/checked.h"
#include "team/link.h"
#include "team/wait.h"

enum {
    HOLDER = 0,
    LOCKS = 4096,
    FEWEST_SLOTS = 1 << 18,
    SLOTS_PER_RANK = 1 << 10,
    MOST_SLOTS = 1 << 24,
    SLOTS_PER_GET = 8,
    LONGEST_SEARCH = 4096,
};

/* The window holds LOCKS words, then an open-addressed table of these. */
struct slot {
    struct digest key;
    uint64_t epoch; /* A slot of another epoch is empty. */
    uint64_t address, size;
    uint32_t mask, version;
};

static MPI_Aint slot_place(uint64_t index)
{
    return (MPI_Aint)(LOCKS * sizeof(uint64_t) + index * sizeof(struct slot));
}

static status board_clear(struct team *team, void *memory, size_t size)
{
    MPI_Win window = team->link->window;
    TRY_MPI(MPI_Win_set_errhandler, window, MPI_ERRORS_RETURN);
    if (team->rank != HOLDER)
        return OK;
    TRY_MPI(MPI_Win_lock, MPI_LOCK_EXCLUSIVE, HOLDER, 0, window);
    memset(memory, 0, size);
    TRY_MPI(MPI_Win_unlock, HOLDER, window);
    return OK;
}

status board_open(struct team *team)
{
    struct team_link *link = team->link;
    link->board_slots =
        min_u64(max_u64(FEWEST_SLOTS, (uint64_t)team->size * SLOTS_PER_RANK), MOST_SLOTS);
    team->board_epoch = 1;
    MPI_Aint size = team->rank == HOLDER ? slot_place(link->board_slots) : 0;
    void *memory;
    uint64_t lacking =
        MPI_Win_allocate(size, 1, MPI_INFO_NULL, link->comm, &memory, &link->window) != MPI_SUCCESS;
    TRY(team_max(team, &lacking, 1));
    if (lacking) {
        link->window = MPI_WIN_NULL; /* One that only some ranks have cannot be freed. */
        return OK;
    }
    return team_agree(team, board_clear(team, memory, (size_t)size));
}

static status enter(struct team *team)
{
    REQUIRE(team->link->window != MPI_WIN_NULL, E_UNSUPPORTED,
            "this MPI offers no one-sided window between hosts, which an independent write to new "
            "storage needs; use a collective transfer");
    TRY_MPI(MPI_Win_lock, MPI_LOCK_EXCLUSIVE, HOLDER, 0, team->link->window);
    return OK;
}

static status leave(struct team *team, status result)
{
    int unlocked = MPI_Win_unlock(HOLDER, team->link->window);
    return result != OK ? result : mpi_check(unlocked, "MPI_Win_unlock");
}

/* Finds the key's slot, or the empty one where it belongs, whose version is then zero. */
static status search(struct slot *out, uint64_t *index, struct team *team, struct digest key)
{
    struct team_link *link = team->link;
    uint64_t first = key.low % link->board_slots / SLOTS_PER_GET * SLOTS_PER_GET;
    for (uint64_t seen = 0; seen < LONGEST_SEARCH; seen += SLOTS_PER_GET) {
        struct slot slots[SLOTS_PER_GET];
        uint64_t at = (first + seen) % link->board_slots;
        TRY_MPI(MPI_Get, slots, sizeof slots, MPI_BYTE, HOLDER, slot_place(at), sizeof slots,
                MPI_BYTE, link->window);
        TRY_MPI(MPI_Win_flush, HOLDER, link->window);
        for (size_t i = 0; i < SLOTS_PER_GET; i++) {
            bool empty = slots[i].epoch != team->board_epoch;
            if (empty || digest_equal(slots[i].key, key)) {
                *out = empty ? (struct slot){.key = key, .epoch = team->board_epoch} : slots[i];
                *index = at + i;
                return OK;
            }
        }
    }
    return FAIL(E_LIMIT,
                "independent writes have touched nearly %llu chunks since the last collective "
                "call; flush more often",
                (unsigned long long)link->board_slots);
}

static status store(struct team *team, uint64_t index, const struct slot *slot)
{
    TRY_MPI(MPI_Put, slot, sizeof *slot, MPI_BYTE, HOLDER, slot_place(index), sizeof *slot,
            MPI_BYTE, team->link->window);
    TRY_MPI(MPI_Win_flush, HOLDER, team->link->window);
    return OK;
}

status board_get(struct claim *claim, struct team *team, struct digest key)
{
    if (team->link->window == MPI_WIN_NULL)
        return OK;
    struct slot slot = {0};
    uint64_t index;
    TRY(enter(team));
    TRY(leave(team, search(&slot, &index, team, key)));
    if (slot.version > 0)
        *claim = (struct claim){
            .address = slot.address, .size = slot.size, .mask = slot.mask, .version = slot.version};
    return OK;
}

static status put_entered(struct team *team, struct digest key, struct claim claim)
{
    struct slot slot;
    uint64_t index;
    TRY(search(&slot, &index, team, key));
    slot = (struct slot){key, slot.epoch, claim.address, claim.size, claim.mask, claim.version};
    return store(team, index, &slot);
}

status board_put(struct team *team, struct digest key, struct claim claim)
{
    TRY(enter(team));
    return leave(team, put_entered(team, key, claim));
}

static status extend_entered(uint64_t *address, struct team *team, struct digest key,
                             uint64_t floor, uint64_t size, uint64_t alignment)
{
    struct slot slot;
    uint64_t index;
    TRY(search(&slot, &index, team, key));
    *address = round_up(max_u64(slot.address, floor), alignment);
    REQUIRE(checked_add(&slot.address, *address, size) && slot.address <= INT64_MAX, E_LIMIT,
            "the file would pass 8 EiB");
    return store(team, index, &slot);
}

status board_extend(uint64_t *address, struct team *team, struct digest key, uint64_t floor,
                    uint64_t size, uint64_t alignment)
{
    TRY(enter(team));
    return leave(team, extend_entered(address, team, key, floor, size, alignment));
}

static status swap_lock_word(uint64_t *old, struct team *team, uint64_t hash, uint64_t value)
{
    TRY(enter(team));
    MPI_Aint place = (MPI_Aint)(hash % LOCKS * sizeof value);
    int swapped =
        MPI_Fetch_and_op(&value, old, MPI_UINT64_T, HOLDER, place, MPI_REPLACE, team->link->window);
    return leave(team, mpi_check(swapped, "MPI_Fetch_and_op"));
}

/* Without a window nobody can put a claim, so there is nothing to guard. */
status board_lock(struct team *team, uint64_t hash)
{
    uint64_t held = team->link->window != MPI_WIN_NULL;
    for (struct wait wait = {0}; held; wait_pause_progressing(&wait, team))
        TRY(swap_lock_word(&held, team, hash, 1));
    return OK;
}

status board_unlock(struct team *team, uint64_t hash)
{
    uint64_t held;
    return team->link->window == MPI_WIN_NULL ? OK : swap_lock_word(&held, team, hash, 0);
}
