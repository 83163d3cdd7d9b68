/* Looking at a view of the model. */
#include "world.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "job.h"

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t room = sizeof text->bytes - text->size;
    int length = vsnprintf(text->bytes + text->size, room, format, arguments);
    va_end(arguments);
    EXPECT(length >= 0 && (size_t)length < room, "a text is too long");
    text->size += (size_t)length;
}

void world_begin(struct world *world, int ranks)
{
    memset(world, 0, sizeof *world);
    world->ranks = ranks;
    world->node_count = world->first_new_node = ROOT + 1;
    world->committed.nodes[ROOT].definition.kind = GROUP;
    for (int rank = 0; rank < ranks; rank++)
        world->views[rank] = world->committed;
}

void node_see_extent(struct node *node)
{
    if (node->behind && !node->resizing) {
        node->behind = false;
        node->own_extent = node->extent;
    }
}

bool definitions_equal(struct definition a, struct definition b)
{
    return a.kind == b.kind && a.form == b.form && a.type == b.type && a.size == b.size &&
           a.shared == b.shared;
}

const char *value_type_name(enum value_type type)
{
    return (const char *[]){"", "i16", "i32", "i64", "pair", "text", "ref"}[type];
}

void view_reach(bool reached[NODES], const struct view *view, int from)
{
    if (from <= 0 || reached[from])
        return;
    reached[from] = true;
    for (int slot = 0; slot < SLOTS; slot++)
        view_reach(reached, view, view->nodes[from].links[slot]);
}

static struct path joined(const char *group, int slot)
{
    struct path path;
    int rank = slot % SLOTS_PER_NAME - 1;
    MUST(snprintf(path.text, sizeof path.text, "%.200s/%c%s%.*d", group[1] ? group : "",
                  'a' + slot / SLOTS_PER_NAME, rank < 0 ? "" : ".rank", rank >= 0,
                  rank < 0 ? 0 : rank));
    return path;
}

static bool search(struct path *path, bool seen[NODES], const struct view *view, int at, int wanted)
{
    if (at == wanted)
        return true;
    seen[at] = true;
    struct path here = *path;
    for (int slot = 0; slot < SLOTS; slot++) {
        int next = view->nodes[at].links[slot];
        if (next <= 0 || seen[next])
            continue;
        *path = joined(here.text, slot);
        if (search(path, seen, view, next, wanted))
            return true;
    }
    return false;
}

struct path view_path(const struct view *view, int node)
{
    struct path path = {"/"};
    return search(&path, (bool[NODES]){0}, view, ROOT, node) ? path : (struct path){""};
}

struct path member_path(const struct view *view, int group, int slot)
{
    return joined(view_path(view, group).text, slot);
}

/* Each object has its node's number for a comment, which shows what it is under any name. */
void describe_dataset(struct text *out, const struct node *dataset, int number)
{
    text_add(out, "#%d %s%s(", number, dataset->definition.shared ? "shared " : "",
             value_type_name(dataset->definition.type));
    for (int i = 0; i < dataset->extent; i++) {
        text_add(out, "%s", i > 0 ? " " : "");
        if (dataset->values[i] == UNKNOWN)
            text_add(out, "*");
        else
            text_add(out, "%d", dataset->values[i]);
    }
    text_add(out, ")");
}

static void describe_attributes(struct text *out, const struct view *view, const struct node *node)
{
    for (int label = 0; label < LABELS; label++) {
        struct attribute attribute = node->attributes[label];
        if (attribute.type == ABSENT)
            continue;
        text_add(out, " @%c=", 'x' + label);
        if (attribute.type == PAIR) {
            text_add(out, "i32(%d %d)", attribute.value, attribute.value);
        } else if (attribute.type == REFERENCE) {
            struct path target = view_path(view, attribute.value);
            text_add(out, "ref(%s)", target.text[0] ? target.text : "*");
        } else {
            text_add(out, "%s(%d)", value_type_name(attribute.type), attribute.value);
        }
    }
}

struct walk {
    struct text *out;
    const struct view *view;
    bool link_counts, seen[NODES];
    int links[NODES], entries;
};

static void describe(struct walk *walk, int number)
{
    const struct node *node = &walk->view->nodes[number];
    if (node->definition.kind == DATASET)
        describe_dataset(walk->out, node, number);
    else if (node->definition.kind == DATATYPE)
        text_add(walk->out, "#%d type %s", number, value_type_name(node->definition.type));
    else if (number == ROOT)
        text_add(walk->out, "group");
    else
        text_add(walk->out, "#%d group", number);
    describe_attributes(walk->out, walk->view, node);
    if (walk->link_counts && number != ROOT && walk->links[number] != 1)
        text_add(walk->out, " links=%d", walk->links[number]);
}

static void visit(struct walk *walk, int number, const char *path)
{
    const struct attribute *of_root = walk->view->nodes[ROOT].attributes;
    bool shown = number != ROOT || of_root[0].type != ABSENT || of_root[1].type != ABSENT;
    if (shown)
        text_add(walk->out, "%s%s ", walk->entries++ > 0 ? ", " : "", path);
    if (number < 0) {
        text_add(walk->out, "-> /elsewhere%d", -number);
        return;
    }
    if (walk->seen[number]) {
        text_add(walk->out, "= %s", view_path(walk->view, number).text);
        return;
    }
    walk->seen[number] = true;
    if (shown)
        describe(walk, number);
    for (int slot = 0; slot < SLOTS; slot++)
        if (walk->view->nodes[number].links[slot] != 0)
            visit(walk, walk->view->nodes[number].links[slot], joined(path, slot).text);
}

void view_outline(struct text *out, const struct view *view, bool link_counts)
{
    struct walk walk = {.out = out, .view = view, .link_counts = link_counts};
    bool reached[NODES] = {0};
    view_reach(reached, view, ROOT);
    for (int number = ROOT; number < NODES; number++) {
        const struct node *node = &view->nodes[number];
        walk.links[node->definition.shared] += reached[number];
        for (int slot = 0; slot < SLOTS; slot++)
            if (node->links[slot] > 0)
                walk.links[node->links[slot]] += reached[number];
    }
    text_add(out, "%s", "");
    visit(&walk, ROOT, "/");
}
