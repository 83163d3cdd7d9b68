/* Growing memory that the ranks of one host share, under one lock. Its parts never move, and are
 * named by references, since each process maps them elsewhere. */
#pragma once

#include <stdatomic.h>

#include "team/segment.h"
#include "team/team.h"

enum { ARENA_SEGMENTS_MAX = 40, ARENA_OFFSET_BITS = 48 };

struct arena {
    struct team *team;
    struct arena_head *head;
    struct segment segments[ARENA_SEGMENTS_MAX];
    unsigned attached;
};

/* On one host, rank zero creates the arena and the others join by its ticket. Across hosts each
 * rank creates a private one. It starts with `root_size` zeroed bytes, which arena_root finds. */
MUST_CHECK status arena_create(struct arena *out, struct team *team, size_t root_size);
uint64_t arena_ticket(const struct arena *arena);
MUST_CHECK status arena_join(struct arena *out, struct team *team, uint64_t ticket);
void arena_close(struct arena *arena);
void *arena_root(const struct arena *arena);

/* Also maps whatever other ranks have added. On failure the lock is not held. */
MUST_CHECK status arena_lock(struct arena *arena);
void arena_unlock(struct arena *arena);

/* These need the lock. A reference is never zero; the memory is not cleared. */
MUST_CHECK status arena_allocate(uint64_t *reference, struct arena *arena, size_t size);
void arena_empty(struct arena *arena);

static inline void *arena_at(const struct arena *arena, uint64_t reference)
{
    uint64_t offset = reference & (((uint64_t)1 << ARENA_OFFSET_BITS) - 1);
    return (char *)arena->segments[reference >> ARENA_OFFSET_BITS].bytes + offset;
}
