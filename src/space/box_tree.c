#include "space/box_tree.h"

#include "base/checked.h"
#include "space/internal.h"

/* Node 1 is the root, and node n has the children 2n and 2n + 1. */
struct box_tree {
    size_t leaves; /* A power of two. */
    unsigned rank;
    struct bound bounds[]; /* `rank` for each node. */
};

status box_tree_create(struct box_tree **out, size_t count, unsigned rank)
{
    size_t leaves = 1;
    while (leaves < count)
        leaves *= 2;
    struct box_tree *tree = *out = malloc(sizeof *tree + 2 * leaves * rank * sizeof *tree->bounds);
    REQUIRE_MEMORY(tree);
    *tree = (struct box_tree){leaves, rank};
    for (size_t i = 0; i < 2 * leaves * rank; i++)
        tree->bounds[i] = (struct bound){UINT64_MAX, 0};
    return OK;
}

void box_tree_free(struct box_tree *tree)
{
    free(tree);
}

status box_tree_add(struct box_tree *tree, size_t index, const struct space *selection)
{
    TRY(space_settle(selection));
    if (selection->form == FORM_NONE)
        return OK;
    for (unsigned d = 0; d < tree->rank; d++) {
        struct bound own =
            selection->form == FORM_ALL ? (struct bound){0, UINT64_MAX} : selection->bounds[d];
        for (size_t node = tree->leaves + index; node > 0; node /= 2) {
            struct bound *bound = &tree->bounds[node * tree->rank + d];
            *bound =
                (struct bound){min_u64(bound->first, own.first), max_u64(bound->last, own.last)};
        }
    }
    return OK;
}

static bool meets(const struct box_tree *tree, size_t node, const struct slab box[])
{
    const struct bound *bounds = &tree->bounds[node * tree->rank];
    for (unsigned d = 0; d < tree->rank; d++)
        if (bounds[d].last < box[d].start || bounds[d].first >= box[d].start + box[d].block)
            return false;
    return true;
}

size_t box_tree_next(const struct box_tree *tree, size_t from, const struct slab box[])
{
    if (from >= tree->leaves)
        return SIZE_MAX;
    for (size_t node = tree->leaves + from;;) {
        if (meets(tree, node, box)) {
            if (node >= tree->leaves)
                return node - tree->leaves;
            node *= 2;
            continue;
        }
        while (node % 2 == 1)
            node /= 2;
        if (node++ == 0)
            return SIZE_MAX;
    }
}
