/* The parts of a version 1 B-tree that reading has no need of, but that other libraries rely on. */
#include "format/btree1.h"

struct btree1_bounds btree1_walk_bounds(const struct btree1_walk *walk, unsigned height)
{
    const struct btree1_step *step = &walk->path[height];
    const uint8_t *right = step->records + step->next * btree1_record_size(walk->tree);
    return (struct btree1_bounds){right - btree1_record_size(walk->tree), right};
}

/* The latest node that a walk has met at one height. */
struct neighbour {
    uint64_t address, right;
};

static bool follows(struct neighbour *latest, const struct btree1_walk *walk, unsigned height)
{
    const struct btree1 *tree = walk->tree;
    uint64_t address =
        height == 0 ? tree->address : btree1_child(tree, btree1_walk_bounds(walk, height - 1).left);
    if (address == latest->address)
        return true;
    size_t width = tree->medium->widths.offset;
    struct cursor c = cursor_over(walk->path[height].records - 2 * width, 2 * width);
    bool agrees = cursor_addr(&c, width) == latest->address &&
                  (latest->address == ADDR_UNDEF || latest->right == address);
    *latest = (struct neighbour){address, cursor_addr(&c, width)};
    return agrees;
}

status btree1_siblings_agree(bool *out, const struct btree1 *tree)
{
    struct neighbour latest[BTREE_LEVELS_MAX];
    struct btree1_walk walk = {.tree = tree};
    const uint8_t *record;
    TRY(btree1_walk_next(&record, &walk));
    unsigned levels = walk.height;
    for (unsigned height = 0; height < levels; height++)
        latest[height] = (struct neighbour){ADDR_UNDEF, ADDR_UNDEF};
    for (*out = true; record;) {
        for (unsigned height = 0; height < levels; height++)
            *out &= follows(&latest[height], &walk, height);
        TRY(btree1_walk_next(&record, &walk));
    }
    for (unsigned height = 0; height < levels; height++)
        *out &= latest[height].right == ADDR_UNDEF;
    return OK;
}
