/* Turns a selection into runs of row-major element numbers. Sums are taken modulo 2^64, so that a
 * negative offset needs no case of its own; every result lies within the extent. */
#include "space/internal.h"

/* One of the nested loops that make a regular hyperslab. */
struct loop {
    uint64_t count, step, done;
};

/* How far the walk of an irregular selection has come in one dimension. */
struct level {
    const struct band *band, *end;
    uint64_t coordinate, base;
};

struct run_walk {
    const struct space *space;
    struct run held; /* Not yet given out, since the next may extend it. Empty if its count is 0. */
    uint64_t origin; /* What the space's offset adds. */
    uint64_t next_point;
    unsigned depth; /* Loops or levels in use. */
    uint64_t pitches[MAX_RANK];
    union {
        struct loop loops[2 * MAX_RANK]; /* Innermost first. */
        struct level levels[MAX_RANK];
    };
};

/* Wraps a loop round those there are, or lengthens the outermost if this one carries it on. */
static void add_loop(struct run_walk *walk, uint64_t count, uint64_t step)
{
    if (count == 1)
        return;
    struct loop *inner = walk->depth > 0 ? &walk->loops[walk->depth - 1] : NULL;
    struct run *run = &walk->held;
    if (run->count == 1 && step == run->length)
        run->step = run->length *= count;
    else if (run->count == 1)
        *run = (struct run){run->offset, run->length, count, step};
    else if (!inner && step == run->count * run->step)
        run->count *= count;
    else if (inner && step == inner->count * inner->step)
        inner->count *= count;
    else
        walk->loops[walk->depth++] = (struct loop){count, step, 0};
}

static void begin_regular(struct run_walk *walk)
{
    walk->held = (struct run){walk->origin, 1, 1, 1};
    for (unsigned d = walk->space->extent.rank; d-- > 0;) {
        struct slab slab = walk->space->slabs[d];
        walk->held.offset += slab.start * walk->pitches[d];
        add_loop(walk, slab.block, walk->pitches[d]);
        add_loop(walk, slab.count, slab.stride * walk->pitches[d]);
    }
}

static size_t next_regular(struct run_walk *walk, struct run *runs, size_t capacity)
{
    struct run run = walk->held;
    size_t filled = 0;
    while (filled < capacity && run.count > 0) {
        runs[filled++] = run;
        struct loop *loop = walk->loops;
        const struct loop *end = walk->loops + walk->depth;
        for (; loop < end && ++loop->done == loop->count; loop++) {
            run.offset -= (loop->count - 1) * loop->step;
            loop->done = 0;
        }
        if (loop < end)
            run.offset += loop->step;
        else
            run.count = 0;
    }
    walk->held = run;
    return filled;
}

/* Extends `held` by `next` if one run can stand for both. */
static inline bool absorb(struct run *held, struct run next)
{
    if (next.count > 1)
        return false;
    if (held->count == 1 && next.offset == held->offset + held->length) {
        held->step = held->length += next.length;
        return true;
    }
    if (next.length != held->length || next.offset <= held->offset)
        return false;
    if (held->count == 1)
        held->step = next.offset - held->offset;
    else if (next.offset != held->offset + held->count * held->step)
        return false;
    held->count++;
    return true;
}

/* Returns how many runs it put at `out`: none or one. */
static inline size_t offer(struct run *out, struct run *held, struct run next)
{
    if (held->count > 0 && absorb(held, next))
        return 0;
    *out = *held;
    *held = next;
    return out->count > 0;
}

static size_t next_points(struct run_walk *walk, struct run *runs, size_t capacity)
{
    unsigned rank = walk->space->extent.rank;
    uint64_t left = walk->space->selected - walk->next_point;
    const uint64_t *point = space_points(walk->space) + walk->next_point * rank;
    struct run held = walk->held;
    size_t filled = 0;
    for (; filled < capacity && left > 0; left--, point += rank) {
        uint64_t offset = walk->origin + point[rank - 1];
        for (unsigned d = 0; d + 1 < rank; d++)
            offset += point[d] * walk->pitches[d];
        filled += offer(runs + filled, &held, (struct run){offset, 1, 1, 1});
    }
    walk->next_point = walk->space->selected - left;
    walk->held = held;
    return filled;
}

static void descend(struct run_walk *walk, const struct bands *node, uint64_t base)
{
    walk->levels[walk->depth++] =
        (struct level){node->items, node->items + node->count, node->items[0].start, base};
}

/* Whether a set has no gap from its first element, whose number it gives, to its last. */
static inline bool is_solid(uint64_t *first, const struct bands *set, const uint64_t pitches[])
{
    uint64_t last = *first = 0;
    for (const struct bands *low = set, *high = set; low->count > 0; pitches++) {
        const struct band *highest = &high->items[high->count - 1];
        *first += low->items[0].start * *pitches;
        last += (highest->end - 1) * *pitches;
        low = low->items[0].below;
        high = highest->below;
    }
    return last - *first + 1 == set->elements;
}

static size_t next_irregular(struct run_walk *walk, struct run *runs, size_t capacity)
{
    size_t filled = 0;
    while (filled < capacity && walk->depth > 0) {
        struct level *level = &walk->levels[walk->depth - 1];
        const struct band *band = level->band;
        uint64_t pitch = walk->pitches[walk->depth - 1];
        uint64_t first;
        if (level->coordinate == band->end) {
            if (++level->band == level->end)
                walk->depth--;
            else
                level->coordinate = level->band->start;
        } else if (is_solid(&first, band->below, walk->pitches + walk->depth)) {
            struct run run = {level->base + band->start * pitch + first, band->below->elements,
                              band->end - band->start, pitch};
            if (run.count == 1 || run.length == pitch)
                run = (struct run){run.offset, run.count * run.length, 1, run.count * run.length};
            filled += offer(runs + filled, &walk->held, run);
            level->coordinate = band->end;
        } else {
            descend(walk, band->below, level->base + level->coordinate++ * pitch);
        }
    }
    return filled;
}

status run_walk_begin(struct run_walk **out, const struct space *space, const struct extent *extent)
{
    TRY(space_check_within(space, extent));
    struct run_walk *walk = malloc(sizeof *walk);
    REQUIRE_MEMORY(walk);
    memset(walk, 0, offsetof(struct run_walk, pitches));
    walk->space = space;
    *out = walk;
    if (space->selected == 0)
        return OK;
    uint64_t pitch = 1;
    for (unsigned d = space->extent.rank; d-- > 0; pitch *= extent->dims[d]) {
        walk->pitches[d] = pitch;
        walk->origin += (uint64_t)offset_of(space, d) * pitch;
    }
    if (has_slabs(space))
        begin_regular(walk);
    else if (space->form == FORM_IRREGULAR)
        descend(walk, space->bands, walk->origin);
    return OK;
}

size_t run_walk_next(struct run_walk *walk, struct run *runs, size_t capacity)
{
    if (has_slabs(walk->space))
        return next_regular(walk, runs, capacity);
    size_t filled = walk->space->form == FORM_POINTS ? next_points(walk, runs, capacity)
                                                     : next_irregular(walk, runs, capacity);
    if (filled < capacity && walk->held.count > 0) {
        runs[filled++] = walk->held;
        walk->held.count = 0;
    }
    return filled;
}

void run_walk_end(struct run_walk *walk)
{
    free(walk);
}
