#include "team/arena.h"

#include "base/checked.h"
#include "team/wait.h"

enum { FIRST_SEGMENT = 32 * KIB, ALIGNMENT = 16 };

struct arena_head {
    atomic_uint lock;
    unsigned segment_count, current;
    size_t used, root_end; /* `used` counts in the current segment. */
    struct {
        size_t size;
        int id;
    } segments[ARENA_SEGMENTS_MAX];
    _Alignas(CACHE_LINE) char root[];
};

static bool is_shared(const struct team *team)
{
    return team->one_host && team->size > 1;
}

status arena_create(struct arena *out, struct team *team, size_t root_size)
{
    *out = (struct arena){.team = team};
    size_t root_end = round_up(sizeof(struct arena_head) + root_size, ALIGNMENT);
    REQUIRE_MEMORY(root_end <= FIRST_SEGMENT);
    TRY(segment_create(&out->segments[0], FIRST_SEGMENT, is_shared(team)));
    out->attached = 1;
    out->head = memset(out->segments[0].bytes, 0, root_end);
    out->head->segment_count = 1;
    out->head->segments[0].size = FIRST_SEGMENT;
    out->head->used = out->head->root_end = root_end;
    return OK;
}

uint64_t arena_ticket(const struct arena *arena)
{
    return (uint64_t)arena->segments[0].id;
}

status arena_join(struct arena *out, struct team *team, uint64_t ticket)
{
    *out = (struct arena){.team = team};
    TRY(segment_attach(&out->segments[0], (int)ticket, FIRST_SEGMENT));
    out->attached = 1;
    out->head = out->segments[0].bytes;
    return OK;
}

void arena_close(struct arena *arena)
{
    while (arena->attached > 0)
        segment_detach(&arena->segments[--arena->attached]);
}

void *arena_root(const struct arena *arena)
{
    return arena->head->root;
}

status arena_lock(struct arena *arena)
{
    struct arena_head *head = arena->head;
    if (!is_shared(arena->team))
        return OK;
    spin_lock(&head->lock, arena->team);
    for (; arena->attached < head->segment_count; arena->attached++) {
        unsigned i = arena->attached;
        status mapped =
            segment_attach(&arena->segments[i], head->segments[i].id, head->segments[i].size);
        if (mapped != OK) {
            arena_unlock(arena);
            return mapped;
        }
    }
    return OK;
}

void arena_unlock(struct arena *arena)
{
    spin_unlock(&arena->head->lock);
}

static status add_segment(struct arena *arena, size_t needed)
{
    struct arena_head *head = arena->head;
    unsigned i = head->segment_count;
    REQUIRE_MEMORY(i < ARENA_SEGMENTS_MAX);
    size_t size = max_u64(2 * head->segments[i - 1].size, needed);
    TRY(segment_create(&arena->segments[i], size, is_shared(arena->team)));
    head->segments[i].size = size;
    head->segments[i].id = arena->segments[i].id;
    arena->attached = ++head->segment_count;
    return OK;
}

status arena_allocate(uint64_t *reference, struct arena *arena, size_t size)
{
    struct arena_head *head = arena->head;
    size = round_up(size, ALIGNMENT);
    while (size > head->segments[head->current].size - head->used) {
        if (head->current + 1 == head->segment_count)
            TRY(add_segment(arena, size));
        head->current++;
        head->used = 0;
    }
    *reference = (uint64_t)head->current << ARENA_OFFSET_BITS | head->used;
    head->used += size;
    return OK;
}

void arena_empty(struct arena *arena)
{
    arena->head->current = 0;
    arena->head->used = arena->head->root_end;
}
