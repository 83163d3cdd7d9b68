#include "team/board.h"

#include "base/checked.h"
#include "team/wait.h"

enum {
    LOCKS = 4096,
    FEWEST_SLOTS = 1 << 18,
    SLOTS_PER_RANK = 1 << 10,
    MOST_SLOTS = 1 << 24,
    SLOTS_PER_GET = 8,
    LONGEST_SEARCH = 4096,
};

/* A board holds LOCKS words, then an open-addressed table of these. */
struct slot {
    struct digest key;
    uint64_t epoch; /* A slot of another epoch is empty. */
    uint64_t address, size;
    uint32_t mask, version;
};

static size_t slot_place(uint64_t index)
{
    return LOCKS * sizeof(uint64_t) + index * sizeof(struct slot);
}

static uint64_t slot_count(const struct team *team)
{
    return min_u64(max_u64(FEWEST_SLOTS, (uint64_t)team->size * SLOTS_PER_RANK), MOST_SLOTS);
}

status boards_start(struct team *team)
{
    team->board_epoch = 1;
    return board_window_open(team, slot_place(slot_count(team)));
}

/* Finds the key's slot, or the empty one where it belongs, whose version is then zero. */
static status search(struct slot *out, uint64_t *index, struct board *board, struct digest key)
{
    const struct team *team = board->team;
    uint64_t first = key.low % slot_count(team) / SLOTS_PER_GET * SLOTS_PER_GET;
    for (uint64_t seen = 0; seen < LONGEST_SEARCH; seen += SLOTS_PER_GET) {
        struct slot slots[SLOTS_PER_GET];
        uint64_t at = (first + seen) % slot_count(team);
        TRY(board_read(board, slot_place(at), slots, sizeof slots));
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
                (unsigned long long)slot_count(team));
}

static status store(struct board *board, uint64_t index, const struct slot *slot)
{
    return board_write(board, slot_place(index), slot, sizeof *slot);
}

status board_get(struct claim *claim, struct board *board, struct digest key)
{
    struct slot slot = {0};
    uint64_t index;
    TRY(board_enter(board));
    TRY(board_leave(board, search(&slot, &index, board, key)));
    if (slot.version > 0)
        *claim = (struct claim){
            .address = slot.address, .size = slot.size, .mask = slot.mask, .version = slot.version};
    return OK;
}

static status put_entered(struct board *board, struct digest key, struct claim claim)
{
    struct slot slot;
    uint64_t index;
    TRY(search(&slot, &index, board, key));
    slot = (struct slot){key, slot.epoch, claim.address, claim.size, claim.mask, claim.version};
    return store(board, index, &slot);
}

status board_put(struct board *board, struct digest key, struct claim claim)
{
    TRY(board_enter(board));
    return board_leave(board, put_entered(board, key, claim));
}

static status extend_entered(uint64_t *address, struct board *board, struct digest key,
                             uint64_t floor, uint64_t size, uint64_t alignment)
{
    struct slot slot;
    uint64_t index;
    TRY(search(&slot, &index, board, key));
    *address = round_up(max_u64(slot.address, floor), alignment);
    REQUIRE(checked_add(&slot.address, *address, size) && slot.address <= INT64_MAX, E_LIMIT,
            "the file would pass 8 EiB");
    return store(board, index, &slot);
}

status board_extend(uint64_t *address, struct board *board, struct digest key, uint64_t floor,
                    uint64_t size, uint64_t alignment)
{
    TRY(board_enter(board));
    return board_leave(board, extend_entered(address, board, key, floor, size, alignment));
}

static status swap_entered(uint64_t *old, struct board *board, size_t place, uint64_t value)
{
    TRY(board_read(board, place, old, sizeof *old));
    return *old == value ? OK : board_write(board, place, &value, sizeof value);
}

status board_lock(struct board *board, uint64_t hash)
{
    for (struct wait wait = {0};; wait_pause_progressing(&wait, board->team)) {
        uint64_t held = 0;
        TRY(board_enter(board));
        TRY(board_leave(board, swap_entered(&held, board, hash % LOCKS * sizeof held, 1)));
        if (!held)
            return OK;
    }
}

status board_unlock(struct board *board, uint64_t hash)
{
    uint64_t held = 0;
    TRY(board_enter(board));
    return board_leave(board, board_write(board, hash % LOCKS * sizeof held, &held, sizeof held));
}
