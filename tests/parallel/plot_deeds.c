/* What each deed does to one rank's view. */
#include <string.h>

#include "plot.h"

/* A name in a group. The group is zero if the path leads nowhere. */
struct name {
    int group, slot, target;
};

struct attempt {
    struct text *out;
    struct world *world;
    struct view *view;
    int rank;
    const struct deed *deed;
    struct name subject, place;
    struct node *node; /* The subject's, if it has one. */
};

static struct name resolve(const struct view *view, const char *path)
{
    struct name name = {.target = *path ? ROOT : 0};
    for (; *path && path[1]; path += 1 + strcspn(path + 1, "/")) {
        if (name.target <= 0 || view->nodes[name.target].definition.kind != GROUP)
            return (struct name){0};
        name.group = name.target;
        name.slot = (path[1] - 'a') * SLOTS_PER_NAME;
        if (path[2] == '.')
            name.slot += 1 + path[strlen("/a.rank")] - '0';
        name.target = view->nodes[name.group].links[name.slot];
    }
    return name;
}

static void set_link(struct view *view, struct name name, int target)
{
    struct node *group = &view->nodes[name.group];
    group->links[name.slot] = target;
    group->foreign_link[name.slot] = false;
    group->edits.steps[name.slot]++;
    group->edits.creations[name.slot] += target != 0;
    group->edits.wrote |= target != 0;
}

static bool is_free(struct name name)
{
    return name.group != 0 && name.target == 0;
}

/* Names that a merge made up are left alone. */
static bool is_removable(struct name name)
{
    return name.group != 0 && name.target != 0 && name.slot % SLOTS_PER_NAME == 0;
}

static int node_born_at(struct world *world, struct birth birth)
{
    for (int number = world->first_new_node; number < world->node_count; number++)
        if (memcmp(&world->births[number], &birth, sizeof birth) == 0)
            return number;
    if (world->node_count == NODES)
        return 0;
    world->births[world->node_count] = birth;
    return world->node_count++;
}

static void spell_creation(const struct attempt *a, struct definition definition, int number)
{
    static const char *const forms[] = {"contiguous", "compact", "chunked", "deflated"};
    const char *path = a->deed->place.text, *type = value_type_name(definition.type);
    if (definition.kind == GROUP)
        text_add(a->out, "group %s;", path);
    else if (definition.kind == DATATYPE)
        text_add(a->out, "type %s %s;", path, type);
    else
        text_add(a->out, "dataset %s %s %s %d;", path, forms[definition.form],
                 definition.shared ? a->deed->other.text : type, definition.size);
    text_add(a->out, "comment %s %d;", path, number);
}

/* A rank that creates what others have since grown sees the size that it asked for. */
static bool join(struct node *node)
{
    int size = node->definition.size;
    if (size >= node->extent)
        return true;
    if (node->edits.asked_size || node->edits.wrote || (node->behind && node->own_extent != size))
        return false;
    node->behind = node->resizing = node->edits.asked_size = node->edits.resized = true;
    node->own_extent = node->extent = size;
    return true;
}

static bool create(struct attempt *a)
{
    struct definition definition = a->deed->definition;
    int type = resolve(a->view, a->deed->other.text).target, number = a->place.target;
    if (definition.kind == DATASET && type > 0 &&
        a->view->nodes[type].definition.kind == DATATYPE) {
        definition.shared = type;
        definition.type = a->view->nodes[type].definition.type;
    }
    struct node *group = &a->view->nodes[a->place.group];
    if (is_free(a->place)) {
        number = node_born_at(a->world, (struct birth){a->place.group, a->place.slot,
                                                       group->edits.creations[a->place.slot]});
        if (number == 0)
            return false;
        a->view->nodes[number] =
            (struct node){definition, .extent = definition.size, .edits.created = true,
                          .own_extent = definition.size};
        set_link(a->view, a->place, number);
    } else if (number > 0 && group->foreign_link[a->place.slot] &&
               definitions_equal(a->view->nodes[number].definition, definition) &&
               join(&a->view->nodes[number])) {
        group->foreign_link[a->place.slot] = false;
    } else {
        return false;
    }
    spell_creation(a, definition, number);
    return true;
}

static bool add_name(struct attempt *a)
{
    const char *from = a->deed->subject.text, *to = a->deed->place.text;
    if (!is_free(a->place))
        return false;
    if (a->deed->verb == SOFT_LINK) {
        set_link(a->view, a->place, -1 - a->deed->value % 2);
        text_add(a->out, "soft /elsewhere%d %s;", 1 + a->deed->value % 2, to);
        return true;
    }
    bool inside[NODES] = {0}, moving = a->deed->verb == MOVE;
    view_reach(inside, a->view, a->subject.target);
    if (inside[a->place.group] || (moving ? !is_removable(a->subject) : !a->node))
        return false;
    set_link(a->view, a->place, a->subject.target);
    if (moving)
        set_link(a->view, a->subject, 0);
    text_add(a->out, "%s %s %s;", moving ? "move" : "link", from, to);
    return true;
}

static bool delete_name(struct attempt *a)
{
    if (!is_removable(a->subject))
        return false;
    bool inside[NODES] = {0};
    view_reach(inside, a->view, a->subject.target);
    for (int number = 0; number < NODES; number++)
        a->view->nodes[number].edits.deleted |= inside[number];
    set_link(a->view, a->subject, 0);
    text_add(a->out, "delete %s;", a->deed->subject.text);
    return true;
}

static void put_attribute(struct node *node, int label, struct attribute attribute)
{
    node->attributes[label] = attribute;
    node->edits.attribute[label] = true;
    node->foreign_attribute[label] &= attribute.type != ABSENT;
}

static bool set_attribute(struct attempt *a)
{
    const struct deed *deed = a->deed;
    struct attribute value = {deed->definition.type, deed->value};
    enum value_type had = a->node->attributes[deed->label].type;
    bool creating = had == ABSENT || a->node->foreign_attribute[deed->label];
    if (!creating)
        value.type = had;
    if (value.type == REFERENCE && (value.value = resolve(a->view, deed->other.text).target) <= 0)
        return false;
    text_add(a->out, "%s %s %c ", creating ? "attribute" : "assign", deed->subject.text,
             'x' + deed->label);
    if (creating)
        text_add(a->out, "%s ", value_type_name(value.type));
    if (value.type == REFERENCE)
        text_add(a->out, "%s;", deed->other.text);
    else
        text_add(a->out, "%d;", value.value);
    put_attribute(a->node, deed->label, value);
    a->node->foreign_attribute[deed->label] = false;
    a->node->edits.wrote = true;
    return true;
}

static bool remove_attribute(struct attempt *a)
{
    int label = a->deed->label, other = (label + 1) % LABELS;
    struct attribute value = a->node->attributes[label];
    if (value.type == ABSENT)
        return false;
    if (a->deed->verb == DELETE_ATTRIBUTE) {
        text_add(a->out, "forget %s %c;", a->deed->subject.text, 'x' + label);
    } else if (a->node->attributes[other].type == ABSENT && value.type != REFERENCE) {
        text_add(a->out, "relabel %s %c %c;", a->deed->subject.text, 'x' + label, 'x' + other);
        put_attribute(a->node, other, value);
    } else {
        return false;
    }
    put_attribute(a->node, label, (struct attribute){ABSENT});
    return true;
}

/* An extent that is growth to this rank never undoes what a quicker rank grew before a flush. */
static bool resize(struct attempt *a)
{
    struct node *node = a->node;
    int extent = a->deed->amount;
    if (node->definition.form < CHUNKED ||
        (extent > node->extent && node->edits.shrank && a->deed->verb != REGROW))
        return false;
    text_add(a->out, "resize %s %d;", a->deed->subject.text, extent);
    if (extent < node->own_extent) {
        if (!node->edits.shrank || extent < node->edits.cut)
            node->edits.cut = extent;
        node->edits.shrank = true;
    }
    node->edits.asked_size = true;
    node->edits.resized |= extent != node->extent || node->behind;
    node->resizing |= node->behind;
    node->own_extent = node->extent = extent;
    return true;
}

static bool transfer(struct attempt *a)
{
    struct node *node = a->node;
    int ranks = a->world->ranks, first = a->rank + a->deed->label * ranks, count = 0;
    while (first + count * ranks < node->extent && count <= a->deed->amount / 2)
        count++;
    node_see_extent(node);
    enum verb verb = a->deed->verb;
    text_add(a->out, "%s %s %d %d %d",
             verb == WRITE       ? "write"
             : verb == WRITE_ALL ? "write-all"
                                 : "read-all",
             a->deed->subject.text, first, ranks, count);
    for (int i = first; i < first + count * ranks; i += ranks) {
        if (verb == READ_ALL) {
            text_add(a->out, " %d", node->values[i]);
            continue;
        }
        node->values[i] = 10 * a->deed->value + a->rank;
        node->edits.wrote = true;
        if (node->edits.reach <= i)
            node->edits.reach = i + 1;
    }
    if (verb != READ_ALL)
        text_add(a->out, " %d", 10 * a->deed->value + a->rank);
    text_add(a->out, ";");
    return true;
}

bool deed_attempt(struct text *commands, struct world *world, int rank, const struct deed *deed)
{
    struct view *view = &world->views[rank];
    struct attempt a = {commands,
                        world,
                        view,
                        rank,
                        deed,
                        resolve(view, deed->subject.text),
                        resolve(view, deed->place.text),
                        NULL};
    a.node = a.subject.target > 0 ? &view->nodes[a.subject.target] : NULL;
    enum kind kind = a.node ? a.node->definition.kind : NO_KIND;
    switch (deed->verb) {
    case CREATE:
        return create(&a);
    case LINK:
    case SOFT_LINK:
    case MOVE:
        return add_name(&a);
    case DELETE:
        return delete_name(&a);
    case SET_ATTRIBUTE:
        return (kind == GROUP || kind == DATASET) && set_attribute(&a);
    case RENAME_ATTRIBUTE:
    case DELETE_ATTRIBUTE:
        return a.node && remove_attribute(&a);
    case RESIZE:
    case REGROW:
        return kind == DATASET && resize(&a);
    default:
        return kind == DATASET && transfer(&a);
    }
}
