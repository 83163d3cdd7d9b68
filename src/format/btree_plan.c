/* The old tree is swept from left to right. A node that a change falls in is taken apart, and its
 * entries join the pending ones of its level. An untouched subtree is passed on whole, once all
 * that is pending before it has been sealed into nodes; if that would leave a node too empty, the
 * subtree is taken apart instead. So every draft but the root is within its fill limits. */
#include "format/btree_plan.h"

#include "base/checked.h"

struct changes {
    struct btree_change *next, *end;
};

void btree_plan_free(struct btree_plan *plan)
{
    for (size_t level = 0; level < COUNT_OF(plan->pending); level++)
        VECTOR_FREE(&plan->pending[level]);
    pool_free(&plan->pool);
}

status btree_plan_span(struct btree_span *out, struct btree_plan *plan, size_t count,
                       unsigned level)
{
    size_t node_count = level > 0 ? count : 0;
    struct btree_entry *entries = pool_alloc(&plan->pool, count * sizeof *entries);
    struct btree_node *nodes = pool_alloc(&plan->pool, node_count * sizeof *nodes);
    REQUIRE_MEMORY(entries && nodes);
    memset(nodes, 0, node_count * sizeof *nodes);
    for (size_t i = 0; i < count; i++)
        entries[i] = (struct btree_entry){.node = level > 0 ? &nodes[i] : NULL};
    *out = (struct btree_span){entries, count};
    return OK;
}

static status look_inside(struct btree_span *out, struct btree_plan *plan, struct btree_entry entry,
                          unsigned level)
{
    *out = entry.node->draft;
    return out->entries ? OK : plan->read(out, plan, entry, level);
}

static status discard(struct btree_plan *plan, const struct btree_node *node)
{
    return node->draft.entries ? OK : medium_release(plan->medium, node->address, plan->node_size);
}

status btree_plan_redraft(struct btree_plan *plan, struct btree_entry entry, unsigned level)
{
    struct btree_span span;
    TRY(look_inside(&span, plan, entry, level));
    TRY(discard(plan, entry.node));
    entry.node->draft = span;
    return OK;
}

static bool pending_above(const struct btree_plan *plan, unsigned level)
{
    for (size_t above = level + 1; above < COUNT_OF(plan->pending); above++)
        if (plan->pending[above].count > 0)
            return true;
    return false;
}

/* Takes apart the node just before a level's pending entries, unless it has `full` entries or more.
 * Something must be pending above. */
static status join_left_neighbour(struct btree_plan *plan, unsigned level, size_t full)
{
    __auto_type here = &plan->pending[level];
    __auto_type above = &plan->pending[level + 1];
    if (above->count == 0)
        TRY(join_left_neighbour(plan, level + 1, SIZE_MAX));
    struct btree_entry neighbour = above->items[above->count - 1];
    struct btree_span span;
    TRY(look_inside(&span, plan, neighbour, level));
    if (span.count >= full)
        return OK;
    TRY(discard(plan, neighbour.node));
    TRY(VECTOR_RESERVE(here, here->count + span.count + 1));
    memmove(here->items + span.count, here->items, here->count * sizeof *here->items);
    memcpy(here->items, span.entries, span.count * sizeof *here->items);
    here->count += span.count;
    above->count--;
    return OK;
}

static status add_draft(struct btree_plan *plan, unsigned level, const struct btree_entry *entries,
                        size_t count)
{
    struct btree_node *node = pool_alloc(&plan->pool, sizeof *node);
    struct btree_entry *copy = pool_copy(&plan->pool, entries, count * sizeof *entries);
    REQUIRE_MEMORY(node && copy);
    *node = (struct btree_node){.draft = {copy, count}, .address = ADDR_UNDEF};
    return VECTOR_PUSH(&plan->pending[level + 1], (struct btree_entry){entries[0].key, node});
}

/* Makes nodes of a level's pending entries. They share them evenly, leaving room everywhere, except
 * at the right edge, where appends would leave that room unused for ever. */
static status seal(struct btree_plan *plan, unsigned level, bool at_right_edge)
{
    __auto_type here = &plan->pending[level];
    struct btree_fill fill = plan->fill(plan->tree, level);
    REQUIRE(level < BTREE_LEVELS_MAX && fill.most >= 2, E_LIMIT,
            "a B-tree with nodes of %llu bytes cannot have %u levels",
            (unsigned long long)plan->node_size, level + 1);
    if (here->count > fill.most && plan->pending[level + 1].count > 0)
        TRY(join_left_neighbour(plan, level, fill.most));

    size_t done = 0;
    for (size_t nodes = divide_up(here->count, fill.most); nodes > 0; nodes--) {
        size_t left = here->count - done;
        size_t share = left / nodes;
        if (at_right_edge && nodes > 1)
            share = min_u64(fill.most, left - fill.least);
        TRY(add_draft(plan, level, here->items + done, share));
        done += share;
    }
    here->count = 0;
    return OK;
}

static status add_record(struct btree_plan *plan, const uint8_t *record)
{
    return record ? VECTOR_PUSH(&plan->pending[0], (struct btree_entry){.key = record}) : OK;
}

/* Moves past the changes that sort before a key. *matched says whether the next one equals it. */
static status skip_before(bool *matched, const struct btree_plan *plan, struct changes *changes,
                          const uint8_t *key)
{
    int side = 1;
    for (; key && changes->next < changes->end; changes->next++) {
        TRY(plan->order.compare(&side, changes->next->key, key, plan->order.context));
        if (side >= 0)
            break;
    }
    *matched = side == 0;
    return OK;
}

static status add_new_records(struct btree_plan *plan, struct changes changes)
{
    for (; changes.next < changes.end; changes.next++)
        TRY(add_record(plan, changes.next->record));
    return OK;
}

static status sweep_leaf(struct btree_plan *plan, struct btree_span leaf, struct changes changes)
{
    size_t most = plan->pending[0].count + leaf.count + (size_t)(changes.end - changes.next);
    TRY(VECTOR_RESERVE(&plan->pending[0], most));
    for (size_t i = 0; i < leaf.count; i++) {
        struct btree_change *first = changes.next;
        bool matched;
        TRY(skip_before(&matched, plan, &changes, leaf.entries[i].key));
        TRY(add_new_records(plan, (struct changes){first, changes.next}));
        if (matched) {
            changes.next->previous = leaf.entries[i].key;
            TRY(add_record(plan, changes.next++->record));
        } else {
            TRY(VECTOR_PUSH(&plan->pending[0], leaf.entries[i]));
        }
    }
    return add_new_records(plan, changes);
}

/* Seals what is pending up to a level, as far as it makes nodes that are full enough. */
static status seal_up_to(bool *all_sealed, struct btree_plan *plan, unsigned top)
{
    *all_sealed = false;
    for (unsigned level = 0; level <= top; level++) {
        size_t count = plan->pending[level].count;
        if (count == 0)
            continue;
        if (count < plan->fill(plan->tree, level).least)
            return OK;
        TRY(seal(plan, level, false));
    }
    *all_sealed = true;
    return OK;
}

static status sweep(struct btree_plan *plan, struct btree_entry entry, unsigned level,
                    struct changes changes)
{
    bool keep = changes.next == changes.end;
    if (keep)
        TRY(seal_up_to(&keep, plan, level));
    if (keep)
        return VECTOR_PUSH(&plan->pending[level + 1], entry);

    TRY(btree_plan_redraft(plan, entry, level));
    struct btree_span span = entry.node->draft;
    if (level == 0)
        return sweep_leaf(plan, span, changes);
    for (size_t i = 0; i < span.count; i++) {
        struct changes inside = changes;
        if (i + 1 < span.count) {
            bool matched;
            TRY(skip_before(&matched, plan, &changes, span.entries[i + 1].key));
            inside.end = changes.next;
        }
        TRY(sweep(plan, span.entries[i], level - 1, inside));
    }
    return OK;
}

/* Seals the right edge from the leaves up, until a single node is left. */
static status finish(struct btree_plan *plan)
{
    for (unsigned level = 0;; level++) {
        __auto_type here = &plan->pending[level];
        while (here->count > 0 && pending_above(plan, level) &&
               here->count < plan->fill(plan->tree, level).least)
            TRY(join_left_neighbour(plan, level, SIZE_MAX));
        if (level > 0 && here->count <= 1 && !pending_above(plan, level)) {
            plan->root = here->count > 0 ? here->items[0] : (struct btree_entry){0};
            plan->root_level = level - 1;
            return OK;
        }
        if (here->count > 0)
            TRY(seal(plan, level, true));
    }
}

status btree_plan_apply(struct btree_plan *plan, struct btree_change *changes, size_t count)
{
    if (count == 0)
        return OK;
    for (size_t i = 0; i < count; i++)
        changes[i].previous = NULL;
    struct changes all = {changes, changes + count};
    if (plan->root.node)
        TRY(sweep(plan, plan->root, plan->root_level, all));
    else
        TRY(sweep_leaf(plan, (struct btree_span){0}, all));
    return finish(plan);
}
