/* Records the writes of each workload, and has the judge read every state that a kill could leave:
 * each prefix, with its last write cut at each page boundary, and with ranks that lag behind the
 * others since their last meeting. For durable commits it adds what a power loss could leave.
 *
 * FAULTS_FULL=1 runs every workload from every origin, and draws more states. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "interpose.h"
#include "rig.h"

enum { PAGE = 4096, MOST_RANKS = 8, MOST_PIECES = 16384, NO_COMMIT = -1 };

static const char JOURNAL[] = "journal";
static char situation[NAME_SIZE];

bool call_failed(const char *call, bool again)
{
    (void)again;
    (void)H5Eprint2(H5E_DEFAULT, stderr);
    die("%s: %s failed", situation, call);
}

/* An event, or the part of a write that lies in one page. */
struct piece {
    struct event event;
    const uint8_t *bytes;
    int commit; /* The last that had returned on any rank, this event included. */
};

struct replay {
    struct scenario scenario;
    struct replica base, state;
    struct piece pieces[MOST_PIECES];
    bool dropped[MOST_PIECES];
    size_t count;
};

static void record_workload(struct replay *replay)
{
    struct run run = run_prepare(replay->scenario);
    if (rig_rank == 0) {
        replay->base = replica_load(run.path);
        (void)unlink(JOURNAL); /* The first run has none. */
    }
    rig_barrier();
    record_start(JOURNAL, rig_rank);
    run_open(&run, replay->scenario);
    record_commit(run.step);
    while (run.step < STEPS) {
        replay->scenario.workload->step(&run);
        /* The last step is left for the close to commit. */
        if (++run.step < STEPS)
            workload_commit(&run, replay->scenario.workload);
        else
            run_close(&run);
        record_commit(run.step);
    }
    record_stop();
    run_release(&run);
}

static void check_for_poison(const uint8_t *bytes, struct event event)
{
    uint8_t poison[5];
    memset(poison, POISON, sizeof poison);
    const uint8_t *found = memmem(bytes, event.size, poison, sizeof poison);
    if (found)
        die("%s: uninitialised memory is written at offset %zu", situation,
            (size_t)event.offset + (size_t)(found - bytes));
}

static void read_journal(struct replay *replay, const struct replica *journal)
{
    int commit = replay->scenario.origin->stock ? STOCK_STEPS : NO_COMMIT;
    for (const uint8_t *at = journal->bytes; at < journal->bytes + journal->size;) {
        struct event event;
        memcpy(&event, at, sizeof event);
        at += sizeof event;
        check_for_poison(at, event);
        if (event.kind == EVENT_COMMIT && (int)event.offset > commit)
            commit = (int)event.offset;
        uint64_t left = event.size;
        do {
            event.size = left < PAGE - event.offset % PAGE ? left : PAGE - event.offset % PAGE;
            NEED(replay->count < MOST_PIECES && event.rank < MOST_RANKS);
            replay->pieces[replay->count++] = (struct piece){event, at, commit};
            at += event.size;
            event.offset += event.size;
            left -= event.size;
        } while (left > 0);
    }
}

/* Makes the state that the pieces before `end` leave, less those that are dropped. */
static void build_state(struct replay *replay, size_t end)
{
    replay->state.size = 0;
    replica_write(&replay->state, 0, replay->base.bytes, replay->base.size);
    for (size_t i = 0; i < end; i++) {
        const struct piece *piece = &replay->pieces[i];
        if (piece->event.kind == EVENT_WRITE && !replay->dropped[i])
            replica_write(&replay->state, piece->event.offset, piece->bytes, piece->event.size);
        if (piece->event.kind == EVENT_RESIZE && !replay->dropped[i])
            replica_resize(&replay->state, piece->event.offset);
        replay->dropped[i] = false;
    }
}

static void submit(struct replay *replay, size_t end, int low, int high, const char *story)
{
    build_state(replay, end);
    if (low == NO_COMMIT)
        return;
    format_name(situation, "%s/%s, %s", replay->scenario.workload->name,
                replay->scenario.origin->name, story);
    struct verdict verdict = {"whole", (unsigned)low, high < STEPS ? (unsigned)high : STEPS};
    rig_submit(replay->scenario, verdict, &replay->state, story);
    verdict.claim = "resumed";
    if (rig_random(rig_full ? 3 : 16) == 0)
        rig_submit(replay->scenario, verdict, &replay->state, story);
}

static void replay_prefixes(struct replay *replay)
{
    for (size_t end = 1; end <= replay->count; end++) {
        const struct piece *last = &replay->pieces[end - 1];
        int commit = last->commit;
        /* When a commit first returns, no rank has begun the next. */
        bool returning = last->event.kind == EVENT_COMMIT && (end == 1 || last[-1].commit < commit);
        submit(replay, end, commit, commit + !returning, NAME("killed after event %zu", end - 1));
    }
}

/* Between two reductions each rank may have got any distance through its own writes. */
static void replay_epoch(struct replay *replay, size_t first, size_t end)
{
    size_t writes[MOST_RANKS] = {0};
    uint64_t states = 1, most = rig_full ? 1024 : 8;
    for (size_t i = first; i < end; i++)
        writes[replay->pieces[i].event.rank] += replay->pieces[i].event.kind == EVENT_WRITE;
    for (size_t rank = 0; rank < rig_ranks; rank++)
        states *= writes[rank] + 1;
    for (uint64_t n = 0; n < states && n < most; n++) {
        uint64_t number = states <= most ? n : rig_random(states), digits = number;
        size_t allowed[MOST_RANKS] = {0};
        for (size_t rank = 0; rank < rig_ranks; digits /= writes[rank++] + 1)
            allowed[rank] = digits % (writes[rank] + 1);
        for (size_t i = first; i < end; i++) {
            const struct event *event = &replay->pieces[i].event;
            if (event->kind == EVENT_WRITE && allowed[event->rank] > 0)
                allowed[event->rank]--;
            else
                replay->dropped[i] = event->kind == EVENT_WRITE;
        }
        int commit = replay->pieces[end - 1].commit;
        submit(replay, end, commit, commit + 1,
               NAME("order %zu of events %zu to %zu", (size_t)number, first, end - 1));
    }
}

static void replay_orders(struct replay *replay)
{
    for (size_t first = 0, end = 0; first < replay->count; first = end) {
        uint64_t epoch = replay->pieces[first].event.epoch;
        while (end < replay->count && replay->pieces[end].event.epoch == epoch)
            end++;
        replay_epoch(replay, first, end);
    }
}

/* Drops each write alone, keeps each alone, and drops seeded subsets. Few writes get every subset.
 */
static void replay_window(struct replay *replay, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        count += replay->pieces[i].event.kind <= EVENT_RESIZE;
    bool every = count <= (rig_full ? 7 : 3);
    size_t singles = rig_full ? 2 * count : 0;
    size_t states = every ? (size_t)1 << count : singles + (rig_full ? 64 : 6);
    for (size_t n = 0; n < states; n++) {
        for (size_t i = first, index = 0; i < end; i++) {
            if (replay->pieces[i].event.kind > EVENT_RESIZE)
                continue;
            replay->dropped[i] = every         ? (n >> index & 1) > 0
                                 : n < singles ? (index == n / 2) == n % 2
                                               : rig_random(2) > 0;
            index++;
        }
        int commit = replay->pieces[end - 1].commit;
        submit(replay, end, commit, commit + 1,
               NAME("power lost, subset %zu of events %zu to %zu", n, first, end - 1));
    }
}

static void replay_power_losses(struct replay *replay, int first_durable)
{
    for (size_t first = 0, end = 1; end <= replay->count; end++) {
        if (end < replay->count && replay->pieces[end].event.kind != EVENT_SYNC)
            continue;
        if (replay->pieces[end - 1].commit >= first_durable)
            replay_window(replay, first, end);
        first = end;
    }
}

/* The recording is of use only if it has every write. */
static void check_journal(struct replay *replay)
{
    struct replica file = replica_load("work.h5");
    build_state(replay, replay->count);
    NEED(file.bytes && file.size == replay->state.size);
    NEED(memcmp(file.bytes, replay->state.bytes, file.size) == 0);
    free(file.bytes);
}

static void print_events(const struct replay *replay)
{
    static const char *const kinds[] = {"write", "resize", "sync", "commit"};
    for (size_t i = 0; i < replay->count; i++) {
        const struct event *event = &replay->pieces[i].event;
        printf("%zu: rank %u, %s %zu +%zu\n", i, event->rank, kinds[event->kind],
               (size_t)event->offset, (size_t)event->size);
    }
}

static void test_scenario(struct scenario scenario)
{
    struct replay *replay = calloc(1, sizeof *replay);
    NEED(replay);
    replay->scenario = scenario;
    format_name(situation, "%s/%s", scenario.workload->name, scenario.origin->name);
    record_workload(replay);
    struct replica journal = rig_rank == 0 ? replica_load(JOURNAL) : (struct replica){0};
    if (rig_rank == 0) {
        read_journal(replay, &journal);
        if (rig_setting("FAULTS_EVENTS", 0))
            print_events(replay);
        check_journal(replay);
        replay_prefixes(replay);
        if (rig_ranks > 1)
            replay_orders(replay);
        if (rig_setting("TUTTI_DURABLE", 0))
            replay_power_losses(replay, 0);
        else if (rig_ranks > 1 && scenario.workload->commit == BY_FILE)
            replay_power_losses(replay, scenario.origin->stock ? STOCK_STEPS + 1 : 1);
    }
    free(journal.bytes);
    free(replay->base.bytes);
    free(replay->state.bytes);
    free(replay);
}

int main(int count, char **arguments)
{
    rig_start(count, arguments);
    rig_each_scenario(test_scenario, rig_full);
    rig_finish();
    return 0;
}
