#include "team/hall.h"

#include <stdatomic.h>
#include <sys/random.h>

#include "base/checked.h"
#include "base/profile.h"
#include "team/ballot.h"
#include "team/segment.h"
#include "team/wait.h"

enum { CALL_WORDS = 7 };

/* A rank can be at most one reduction ahead of another, so two of these take turns. */
struct offer {
    _Alignas(CACHE_LINE) atomic_uint_least64_t number;
    uint64_t words[TEAM_WORDS_MAX];
};

struct seat {
    struct offer offers[2];
    _Alignas(CACHE_LINE) uint64_t token; /* In the first seat: proves that the memory is ours. */
    atomic_uint_least64_t call[CALL_WORDS];
    _Alignas(CACHE_LINE) struct pouch pouch;
};

struct hall {
    struct segment segment;
    struct seat *seats;
    uint64_t reductions;
};

static bool hall_create(uint64_t invitation[2], struct hall *hall, size_t size)
{
    uint64_t token;
    if (getrandom(&token, sizeof token, 0) != sizeof token ||
        segment_create(&hall->segment, size, true) != OK)
        return false;
    hall->seats = hall->segment.bytes;
    hall->seats->token = token;
    invitation[0] = (uint64_t)hall->segment.id + 1;
    invitation[1] = token;
    return true;
}

/* Ranks in separate containers may find nothing, or something else, under the same number. */
static bool hall_join(struct hall *hall, const uint64_t invitation[2], size_t size)
{
    if (invitation[0] == 0 || segment_attach(&hall->segment, (int)(invitation[0] - 1), size) != OK)
        return false;
    hall->seats = hall->segment.bytes;
    return hall->seats->token == invitation[1];
}

static void hall_free(struct hall **hall)
{
    if (*hall)
        segment_detach(&(*hall)->segment);
    free(TAKE(*hall));
}

status hall_open(struct team *team)
{
    CLEANUP(hall_free) struct hall *hall = calloc(1, sizeof *hall);
    size_t size = team->size * sizeof(struct seat);
    uint64_t invitation[2] = {0};
    bool seated = hall && team->rank == 0 && hall_create(invitation, hall, size);
    TRY(team_max(team, invitation, COUNT_OF(invitation)));
    seated = seated || (hall && team->rank != 0 && hall_join(hall, invitation, size));
    error_clear();
    uint64_t anyone_outside = !seated;
    TRY(team_max(team, &anyone_outside, 1));
    if (!anyone_outside)
        team->hall = TAKE(hall);
    return OK;
}

void hall_close(struct team *team)
{
    hall_free(&team->hall);
}

static bool has_come(const struct hall *hall, unsigned rank)
{
    const struct offer *offer = &hall->seats[rank].offers[hall->reductions % 2];
    return atomic_load_explicit(&offer->number, memory_order_acquire) == hall->reductions;
}

void hall_max(struct team *team, uint64_t words[], size_t count)
{
    PHASE(PHASE_WAITING);
    struct hall *hall = team->hall;
    size_t turn = ++hall->reductions % 2;
    struct offer *mine = &hall->seats[team->rank].offers[turn];
    memcpy(mine->words, words, count * sizeof *words);
    atomic_store_explicit(&mine->number, hall->reductions, memory_order_release);

    struct wait wait = {0};
    for (unsigned rank = 0; rank < team->size; rank++) {
        while (!has_come(hall, rank))
            wait_pause_progressing(&wait, team);
        for (size_t i = 0; i < count; i++)
            words[i] = max_u64(words[i], hall->seats[rank].offers[turn].words[i]);
    }
}

struct pouch *hall_pouch(const struct team *team, unsigned rank)
{
    return &team->hall->seats[rank].pouch;
}

void hall_note_call(struct team *team, const char *call)
{
    uint64_t words[CALL_WORDS] = {0};
    size_t length = strnlen(call, sizeof words - 1);
    memcpy(words, call, length);
    for (size_t i = 0; i <= length / sizeof *words; i++)
        atomic_store_explicit(&team->hall->seats[team->rank].call[i], words[i],
                              memory_order_relaxed);
}

struct call_name {
    char text[CALL_WORDS * sizeof(uint64_t) + 1];
};

static struct call_name last_call(const struct hall *hall, unsigned rank)
{
    struct call_name name = {0};
    for (size_t i = 0; i < CALL_WORDS; i++) {
        uint64_t word = atomic_load_explicit(&hall->seats[rank].call[i], memory_order_relaxed);
        memcpy(name.text + i * sizeof word, &word, sizeof word);
    }
    return name;
}

bool hall_describe_missing(struct buffer *text, const struct team *team)
{
    const struct hall *hall = team->hall;
    bool speaks = true;
    for (unsigned rank = 0; rank < team->rank; rank++)
        speaks &= !has_come(hall, rank);
    for (unsigned first = 0; first < team->size; first++) {
        if (has_come(hall, first))
            continue;
        struct call_name call = last_call(hall, first);
        struct rank_range range = {first, first};
        while (range.last + 1 < team->size && !has_come(hall, range.last + 1) &&
               strcmp(last_call(hall, range.last + 1).text, call.text) == 0)
            range.last++;
        buffer_print(text, "%s%s (last call %s)", text->size > 0 ? ", " : "",
                     ranks_text(&(rank_set){.items = &range, .count = 1}).text,
                     call.text[0] ? call.text : "unknown");
        first = range.last;
    }
    return speaks;
}
