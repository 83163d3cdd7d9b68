#include "space/sequences.h"

status sequence_walk_begin(struct sequence_walk *out, const struct space *space)
{
    *out = (struct sequence_walk){0};
    return run_walk_begin(&out->runs, space, space_extent(space));
}

void sequence_walk_end(struct sequence_walk *walk)
{
    run_walk_end(walk->runs);
}

struct sequence sequence_peek(struct sequence_walk *walk)
{
    if (walk->run.count == 0 && run_walk_next(walk->runs, &walk->run, 1) == 0) {
        walk->run.count = 0;
        return (struct sequence){0};
    }
    return (struct sequence){walk->run.offset + walk->taken, walk->run.length - walk->taken};
}

void sequence_take(struct sequence_walk *walk, uint64_t length)
{
    walk->taken += length;
    if (walk->taken < walk->run.length)
        return;
    walk->taken = 0;
    walk->run.offset += walk->run.step;
    walk->run.count--;
}
