/* The merge rules, applied to the model. */
#include <string.h>

#include "world.h"

struct merge {
    struct world *world;
    struct forecast *forecast;
    struct view merged;
    bool clashed[NODES]; /* Ranks defined it differently, so it is left out. */
};

static const struct node *seen_by(const struct merge *merge, int rank, int node)
{
    return &merge->world->views[rank].nodes[node];
}

static void conflict(struct merge *merge, const char *pattern)
{
    merge->forecast->error = true;
    text_add(&merge->forecast->messages, "%s\n", pattern);
}

/* As "rank 2" or "ranks 0-1, 4". */
static void add_ranks(struct text *out, unsigned ranks)
{
    text_add(out, ranks & (ranks - 1) ? "ranks" : "rank");
    const char *separator = " ";
    for (int first = 0, last; first < MOST_RANKS; first = last + 1) {
        last = first;
        if (!(ranks >> first & 1))
            continue;
        while (ranks >> (last + 1) & 1)
            last++;
        text_add(out, "%s%d", separator, first);
        if (last > first)
            text_add(out, "-%d", last);
        separator = ", ";
    }
}

/* Created alike, it is one object. Otherwise it is an error, and the rest is committed. */
static void merge_creation(struct merge *merge, int number)
{
    struct node *node = &merge->merged.nodes[number];
    unsigned alike = 0;
    for (int rank = 0; rank < merge->world->ranks; rank++) {
        const struct node *theirs = seen_by(merge, rank, number);
        if (!theirs->edits.created)
            continue;
        if (!alike)
            *node = (struct node){theirs->definition, .extent = theirs->definition.size};
        if (definitions_equal(node->definition, theirs->definition))
            alike |= 1U << rank;
        else
            merge->clashed[number] = true;
    }
    if (merge->clashed[number]) {
        text_add(&merge->forecast->messages, "*: ");
        add_ranks(&merge->forecast->messages, alike);
        conflict(merge, " gave *, rank* gave * in H5*");
    }
}

/* The lowest rank's value wins, with a warning. A value wins over a deletion, with an error. */
static void merge_attribute(struct merge *merge, int number, int label)
{
    struct attribute kept = {ABSENT};
    unsigned winners = 0, losers = 0, deleters = 0;
    for (int rank = 0; rank < merge->world->ranks; rank++) {
        const struct node *theirs = seen_by(merge, rank, number);
        struct attribute value = theirs->attributes[label];
        if (!theirs->edits.attribute[label])
            continue;
        if (!winners)
            kept = value;
        bool same = value.type == kept.type && value.value == kept.value;
        *(value.type == ABSENT ? &deleters : same ? &winners : &losers) |= 1U << rank;
    }
    if (winners || deleters)
        merge->merged.nodes[number].attributes[label] = kept;
    struct text *messages = &merge->forecast->messages;
    if (losers) {
        text_add(messages, "attribute \"%c\" of *: kept the value of ", 'x' + label);
        add_ranks(messages, winners);
        text_add(messages, ", not of ");
        add_ranks(messages, losers);
        text_add(messages, "\n");
    }
    if (winners && deleters) {
        text_add(messages, "attribute \"%c\" of *: ", 'x' + label);
        add_ranks(messages, deleters);
        conflict(merge, " deleted it, rank* wrote it; it is kept");
    }
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

/* The largest extent wins. Shrinking away what a rank wrote, and did not shrink, is an error. */
static void merge_data(struct merge *merge, int number)
{
    struct node *node = &merge->merged.nodes[number];
    int extent = UNKNOWN, reach = 0, smallest = ELEMENTS;
    for (int rank = 0; rank < merge->world->ranks; rank++) {
        const struct node *theirs = seen_by(merge, rank, number);
        if (theirs->edits.resized)
            extent = larger(extent, theirs->extent);
        if (theirs->edits.shrank && theirs->edits.cut < smallest)
            smallest = theirs->edits.cut;
        if (!theirs->edits.shrank)
            reach = larger(reach, theirs->edits.reach);
        for (int i = rank; i < ELEMENTS && theirs->edits.wrote; i += merge->world->ranks)
            node->values[i] = theirs->values[i];
    }
    if (reach > smallest)
        conflict(merge, "dataset *: rank* shrank it to (*), rank* wrote beyond that; *");
    if (extent != UNKNOWN)
        node->extent = larger(extent, smallest < ELEMENTS ? reach : node->extent);
    for (int i = node->extent; i < ELEMENTS; i++)
        node->values[i] = 0;
}

static bool holds(const int links[SLOTS_PER_NAME], const bool set[SLOTS_PER_NAME], int target)
{
    for (int i = 0; i < SLOTS_PER_NAME; i++)
        if (set[i] && links[i] == target)
            return true;
    return false;
}

/* A rank that has done more to a name is further on in the same program, so its link wins. Of
 * ranks that are level the lowest keeps the name, and the others' links get new ones. */
static void merge_name(struct merge *merge, int group, int slot)
{
    int most = 0, *links = &merge->merged.nodes[group].links[slot];
    for (int rank = 0; rank < merge->world->ranks; rank++)
        most = larger(most, seen_by(merge, rank, group)->edits.steps[slot]);
    bool set[SLOTS_PER_NAME] = {0};
    for (int rank = 0; rank < merge->world->ranks; rank++) {
        int steps = seen_by(merge, rank, group)->edits.steps[slot];
        int target = seen_by(merge, rank, group)->links[slot];
        if (steps == 0 || (steps == most && holds(links, set, target)))
            continue;
        if (steps < most) {
            bool made = target >= merge->world->first_new_node &&
                        merge->world->births[target].parent == group &&
                        merge->world->births[target].slot == slot;
            merge->forecast->open |= target != 0 && !made;
            continue;
        }
        int place = set[0] ? 1 + rank : 0;
        if (place > 0) {
            conflict(merge, "\"?\" in *: rank* made it *, which is kept as \"?.rank?*");
            merge->forecast->open |= links[place] != 0;
        }
        links[place] = target;
        set[place] = true;
    }
    for (int i = 0; i < SLOTS_PER_NAME; i++)
        if (links[i] > 0 && merge->clashed[links[i]])
            links[i] = 0;
}

/* Finds the one name that any rank knows a node by. */
static bool find_only_name(int *group, int *slot, const struct merge *merge, int number)
{
    int found = 0;
    for (int parent = ROOT; parent < merge->world->node_count; parent++) {
        for (int i = 0; i < SLOTS; i++) {
            bool named = merge->world->committed.nodes[parent].links[i] == number;
            for (int rank = 0; rank < merge->world->ranks; rank++)
                named |= seen_by(merge, rank, parent)->links[i] == number;
            if (named && found++ == 0)
                *group = parent, *slot = i;
        }
    }
    return found == 1;
}

/* Gives back the names on the way to a node, if it is clear which they are. */
static bool restore(struct merge *merge, int number, int depth)
{
    bool reached[NODES] = {0};
    view_reach(reached, &merge->merged, ROOT);
    int group = 0, slot = 0;
    if (reached[number])
        return true;
    if (depth == NODES || merge->clashed[number] || !find_only_name(&group, &slot, merge, number))
        return false;
    int *link = &merge->merged.nodes[group].links[slot];
    for (int rank = 0; rank < merge->world->ranks; rank++) {
        int theirs = seen_by(merge, rank, group)->links[slot];
        if (theirs != 0 && theirs != number)
            return false;
    }
    *link = number;
    return restore(merge, group, depth + 1);
}

/* What a rank wrote and still reaches must survive, as must whatever no rank deleted. */
static bool is_precious(const struct merge *merge, int number, bool for_its_writes)
{
    bool wanted = false;
    for (int rank = 0; rank < merge->world->ranks; rank++) {
        const struct edits *edits = &seen_by(merge, rank, number)->edits;
        if (!for_its_writes && edits->deleted)
            return false;
        bool reached[NODES] = {0};
        if (number >= merge->world->first_new_node)
            memcpy(reached, merge->clashed, sizeof reached);
        view_reach(reached, &merge->world->views[rank], ROOT);
        wanted |= reached[number] && (edits->wrote || !for_its_writes);
    }
    return wanted && !merge->clashed[number];
}

static bool is_reached(const struct merge *merge, int from, int number)
{
    bool reached[NODES] = {0};
    view_reach(reached, &merge->merged, from);
    return reached[number];
}

static void keep_precious(struct merge *merge)
{
    struct forecast *forecast = merge->forecast;
    for (int number = ROOT; number < merge->world->node_count; number++) {
        if (!is_reached(merge, ROOT, number) && is_precious(merge, number, true)) {
            conflict(merge, "*: rank* deleted \"*\" in *, rank* wrote to it; it is kept");
            forecast->open |= !restore(merge, number, 0);
        }
    }
    for (int number = ROOT; number < merge->world->node_count; number++) {
        const struct node *node = &merge->merged.nodes[number];
        bool precious = is_precious(merge, number, false);
        if (precious && !is_reached(merge, ROOT, number)) {
            forecast->open = true;
            forecast->error |= node->definition.kind != DATATYPE;
        }
        if (node->definition.kind == DATASET && (precious || is_precious(merge, number, true))) {
            text_add(&forecast->survivors, "\n");
            describe_dataset(&forecast->survivors, node, number);
        }
    }
}

/* The rules do not say what becomes of the members of a clash, or of groups inside each other. */
static bool is_tangled(const struct merge *merge, int number)
{
    bool tangled = false;
    for (int rank = 0; rank < merge->world->ranks; rank++) {
        const struct node *theirs = seen_by(merge, rank, number);
        tangled |=
            merge->clashed[number] && theirs->definition.shared >= merge->world->first_new_node;
        for (const struct attribute *a = theirs->attributes; a < theirs->attributes + LABELS; a++)
            tangled |= a->type == REFERENCE && merge->clashed[a->value];
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        tangled |= is_reached(merge, merge->merged.nodes[number].links[slot], number);
        for (int rank = 0; rank < merge->world->ranks; rank++)
            tangled |= merge->clashed[number] && seen_by(merge, rank, number)->links[slot] != 0;
    }
    return tangled || merge->clashed[merge->merged.nodes[number].definition.shared];
}

/* Whether ranks made and wrote one object, but have no name for it in common. */
static bool is_shared_by_chance(const struct merge *merge, int number)
{
    unsigned creators = 0, writers = 0;
    for (int rank = 0; rank < merge->world->ranks; rank++) {
        creators |= (unsigned)seen_by(merge, rank, number)->edits.created << rank;
        writers += seen_by(merge, rank, number)->edits.wrote;
    }
    int names = 0;
    for (int place = 0; place < NODES * SLOTS; place++)
        names += merge->merged.nodes[place / SLOTS].links[place % SLOTS] == number;
    bool apart = creators != 0 && writers > 1 && names > 1;
    for (int place = 0; apart && place < NODES * SLOTS; place++) {
        unsigned namers = 0;
        for (int rank = 0; rank < merge->world->ranks; rank++)
            if (seen_by(merge, rank, place / SLOTS)->links[place % SLOTS] == number)
                namers |= 1U << rank;
        apart =
            namers != creators || merge->merged.nodes[place / SLOTS].links[place % SLOTS] != number;
    }
    return apart;
}

static void adopt(struct node *theirs, const struct node *merged, const struct node *before)
{
    struct node old = *theirs;
    *theirs = *merged;
    for (int slot = 0; slot < SLOTS; slot += SLOTS_PER_NAME) {
        bool unchanged = merged->links[slot] == before->links[slot];
        theirs->foreign_link[slot] = merged->links[slot] > 0 && old.edits.steps[slot] == 0 &&
                                     (unchanged ? old.foreign_link[slot] : !before->links[slot]);
    }
    for (int label = 0; label < LABELS; label++)
        theirs->foreign_attribute[label] =
            merged->attributes[label].type != ABSENT && !old.edits.attribute[label] &&
            (old.foreign_attribute[label] || before->attributes[label].type == ABSENT);
    int own = old.definition.kind == NO_KIND ? merged->definition.size : old.own_extent;
    theirs->behind = own < merged->extent;
    theirs->resizing = theirs->behind && (old.resizing || old.edits.asked_size);
    theirs->own_extent = theirs->behind ? own : merged->extent;
}

void world_merge(struct world *world, struct forecast *forecast)
{
    static struct merge whole;
    struct merge *merge = &whole;
    whole = (struct merge){.world = world, .forecast = forecast, .merged = world->committed};
    forecast->error = forecast->open = false;
    forecast->survivors.size = 0;
    text_add(&forecast->survivors, "%s", "");
    for (int number = world->first_new_node; number < world->node_count; number++)
        merge_creation(merge, number);
    for (int number = ROOT; number < merge->world->node_count; number++) {
        if (merge->clashed[number])
            continue;
        for (int label = 0; label < LABELS; label++)
            merge_attribute(merge, number, label);
        merge_data(merge, number);
        for (int slot = 0; slot < SLOTS; slot += SLOTS_PER_NAME)
            merge_name(merge, number, slot);
    }
    keep_precious(merge);
    for (int number = ROOT; number < merge->world->node_count; number++)
        forecast->open |= is_tangled(merge, number) || is_shared_by_chance(merge, number);

    for (int number = ROOT; number < merge->world->node_count; number++) {
        if (!is_reached(merge, ROOT, number))
            memset(merge->merged.nodes[number].links, 0, sizeof merge->merged.nodes->links);
        for (int rank = 0; rank < merge->world->ranks; rank++)
            adopt(&world->views[rank].nodes[number], &merge->merged.nodes[number],
                  &world->committed.nodes[number]);
    }
    world->committed = merge->merged;
    world->first_new_node = world->node_count;
}
