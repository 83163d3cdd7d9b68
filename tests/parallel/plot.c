/* A plot has up to four acts. Each ends with a commit, for which some ranks flush and the others,
 * who have left early, wait in H5Fclose. */
#include "plot.h"

#include <string.h>

enum { MOST_ACTS = 4, MOST_DEEDS = 14, LONGEST_SLEEP = 400 };

static struct {
    uint64_t state;
    struct world world;
    struct plot *plot;
    unsigned everyone, active;
    int discord;  /* In a hundred: how often only some ranks do a deed. */
    bool in_step; /* All ranks have made the same collective calls in this act. */
    struct deed deeds[MOST_ACTS * MOST_DEEDS];
    int deed_count;
} drawing;

/* SplitMix64. */
static int below(int limit)
{
    uint64_t z = drawing.state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (int)((z ^ z >> 31) % (uint64_t)limit);
}

static bool chance(int percent)
{
    return below(100) < percent;
}

static int one_of(unsigned ranks)
{
    for (;;) {
        int rank = below(MOST_RANKS);
        if (ranks >> rank & 1)
            return rank;
    }
}

static unsigned some_of(unsigned ranks)
{
    return 1U << one_of(ranks) | (chance(50) ? ranks & (unsigned)below(1 << MOST_RANKS) : 0);
}

/* Gives commands that each end with a semicolon to some ranks. */
static void give(unsigned ranks, const char *commands)
{
    struct text *script = &drawing.plot->script;
    for (int length; ranks && *commands; commands += length) {
        length = (int)strcspn(commands, ";") + 1;
        for (int rank = 0; rank < MOST_RANKS && ranks != drawing.everyone; rank++)
            if (ranks >> rank & 1)
                text_add(script, "%d", rank);
        text_add(script, "%s%.*s\n", ranks != drawing.everyone ? ": " : "", length, commands);
    }
}

/* NO_KIND stands for any. The root is the last resort. */
static int draw_node(const struct view *view, enum kind kind)
{
    bool reached[NODES] = {0};
    view_reach(reached, view, ROOT);
    int chosen = ROOT, seen = 0;
    for (int number = ROOT; number < NODES; number++)
        if (reached[number] && (kind == NO_KIND || view->nodes[number].definition.kind == kind) &&
            below(++seen) == 0)
            chosen = number;
    return chosen;
}

static struct path draw_name(const struct view *view, bool taken)
{
    int group = ROOT, slot = 0;
    for (int tries = 0; tries < 8; tries++) {
        group = draw_node(view, GROUP);
        slot = below(NAMES) * SLOTS_PER_NAME;
        if ((view->nodes[group].links[slot] != 0) == taken)
            break;
    }
    return member_path(view, group, slot);
}

static struct definition draw_definition(void)
{
    enum value_type type = chance(70) ? I32 : chance(50) ? I16 : I64;
    if (chance(35))
        return (struct definition){.kind = GROUP};
    if (chance(20))
        return (struct definition){.kind = DATATYPE, .type = type};
    enum form form = (enum form)below(FORMS);
    return (struct definition){DATASET, form, type, form < CHUNKED ? 6 + below(8) : below(9), 0};
}

static struct deed draw_deed(const struct view *view)
{
    static const enum verb verbs[] = {
        CREATE,    CREATE,    CREATE,        CREATE,        CREATE,        LINK,
        SOFT_LINK, MOVE,      MOVE,          DELETE,        DELETE,        RESIZE,
        RESIZE,    RESIZE,    SET_ATTRIBUTE, SET_ATTRIBUTE, SET_ATTRIBUTE, RENAME_ATTRIBUTE,
        WRITE,     WRITE,     WRITE,         WRITE_ALL,     WRITE_ALL,     DELETE_ATTRIBUTE,
        READ_ALL,  WRITE_ALL,
    };
    struct deed deed = {.verb = verbs[below(sizeof verbs / sizeof *verbs)]};
    if (drawing.deed_count < 3)
        deed.verb = CREATE;
    deed.subject = deed.verb == MOVE || deed.verb == DELETE
                       ? draw_name(view, true)
                       : view_path(view, draw_node(view, deed.verb >= RESIZE ? DATASET : NO_KIND));
    deed.place = draw_name(view, false);
    deed.other = view_path(view, draw_node(view, deed.verb == CREATE ? DATATYPE : NO_KIND));
    deed.definition = draw_definition();
    if (deed.verb == SET_ATTRIBUTE)
        deed.definition.type = (enum value_type)(I16 + below(REFERENCE));
    deed.label = chance(30);
    deed.amount = below(ELEMENTS + 1);
    deed.value = 1 + below(999);
    return deed;
}

/* The same deed, as a rank with other ideas would do it. */
static struct deed vary(struct deed deed)
{
    deed.value++;
    deed.amount = below(ELEMENTS + 1);
    if (deed.verb == SET_ATTRIBUTE && chance(50))
        deed.definition.type = (enum value_type)(I16 + below(REFERENCE));
    if (deed.verb == CREATE && chance(30))
        deed.definition = draw_definition();
    return deed;
}

static void perform(const struct deed *deed, unsigned ranks)
{
    static struct text commands, last;
    unsigned alike = 0, done = 0;
    bool varied = chance(drawing.discord / 2);
    for (int rank = 0; rank < MOST_RANKS; rank++) {
        struct deed own = varied && chance(50) ? vary(*deed) : *deed;
        commands.size = 0;
        if (!(ranks >> rank & 1) || !deed_attempt(&commands, &drawing.world, rank, &own))
            continue;
        if (strcmp(commands.bytes, last.bytes) != 0) {
            give(alike, last.bytes);
            alike = 0;
            memcpy(last.bytes, commands.bytes, commands.size + 1);
        }
        alike |= 1U << rank;
        done |= 1U << rank;
    }
    give(alike, last.bytes);
    if (deed->verb >= WRITE_ALL && done != 0 && done != drawing.everyone)
        drawing.in_step = false;
}

/* A rank sees its own edits and no other's. Between barriers it also sees the others' data. */
static void look(int rank, bool settled)
{
    static struct view view;
    static struct text command;
    struct world *world = &drawing.world;
    bool reached[NODES] = {0};
    view_reach(reached, &world->views[rank], ROOT);
    view = world->views[rank];
    for (int number = ROOT; number < world->node_count; number++) {
        struct node *node = &view.nodes[number];
        if (reached[number])
            node_see_extent(&world->views[rank].nodes[number]);
        for (int i = 0; i < ELEMENTS; i++) {
            const struct node *owners = &world->views[i % world->ranks].nodes[number];
            if (i % world->ranks == rank)
                continue;
            if (!settled)
                node->values[i] = UNKNOWN;
            else if (definitions_equal(owners->definition, node->definition))
                node->values[i] = owners->values[i];
        }
    }
    command.size = 0;
    text_add(&command, "see ");
    view_outline(&command, &view, false);
    text_add(&command, ";");
    give(1U << rank, command.bytes);
}

/* Some ranks shrink a dataset that none has resized yet, and grow it again. */
static void draw_regrowth(void)
{
    struct world *world = &drawing.world;
    int number = draw_node(&world->committed, DATASET);
    const struct node *dataset = &world->committed.nodes[number];
    struct deed deed = {.verb = REGROW, .subject = view_path(&world->committed, number)};
    bool possible = dataset->definition.form >= CHUNKED && dataset->extent > 0;
    for (int rank = 0; rank < world->ranks; rank++) {
        const struct node *node = &world->views[rank].nodes[number];
        possible &= !node->behind && !node->edits.asked_size &&
                    strcmp(view_path(&world->views[rank], number).text, deed.subject.text) == 0;
    }
    if (!possible)
        return;
    unsigned ranks = chance(50) ? drawing.everyone : some_of(drawing.everyone);
    int cut = deed.amount = below(dataset->extent), discord = drawing.discord;
    drawing.discord = 0;
    give(drawing.everyone, "barrier;");
    perform(&deed, ranks);
    deed.amount = cut + 1 + below(ELEMENTS - cut);
    perform(&deed, ranks);
    give(drawing.everyone, "barrier;");
    drawing.discord = discord;
    for (int i = cut; i < ELEMENTS; i++) {
        world->committed.nodes[number].values[i] = 0;
        for (int rank = 0; rank < world->ranks; rank++)
            world->views[rank].nodes[number].values[i] = 0;
    }
}

static void draw_interlude(void)
{
    static struct text command;
    command.size = 0;
    text_add(&command, "sleep %d;", below(LONGEST_SLEEP));
    if (chance(15))
        give(some_of(drawing.active), command.bytes);
    if (chance(4))
        look(one_of(drawing.active), false);
    if (chance(15) && drawing.in_step)
        draw_regrowth();
    if (chance(5) && drawing.in_step) {
        give(drawing.everyone, "barrier;");
        look(one_of(drawing.active), true);
        give(drawing.everyone, "barrier;");
    }
}

static void draw_act(int discord)
{
    drawing.discord = discord;
    drawing.in_step = drawing.active == drawing.everyone;
    for (int left = 3 + below(MOST_DEEDS - 2); left > 0; left--) {
        unsigned ranks = chance(discord) ? some_of(drawing.active) : drawing.active;
        /* Deeds come again, so that ranks do the same in other orders and other acts. */
        struct deed deed = drawing.deed_count > 0 && chance(discord / 3)
                               ? drawing.deeds[below(drawing.deed_count)]
                               : draw_deed(&drawing.world.views[one_of(ranks)]);
        drawing.deeds[drawing.deed_count++] = deed;
        perform(&deed, ranks);
        draw_interlude();
    }
}

static void draw_acts(struct plot *out, int ranks)
{
    memset(out, 0, sizeof *out);
    drawing.plot = out;
    drawing.everyone = drawing.active = (1U << ranks) - 1;
    drawing.deed_count = 0;
    world_begin(&drawing.world, ranks);
    struct forecast *forecast = &out->forecast;
    unsigned failing = 0; /* The ranks whose H5Fclose must fail. */
    for (int acts = 1 + below(MOST_ACTS), act = 0; drawing.active; act++) {
        /* A calm first act leaves something to fight over. */
        draw_act(act == 0 && acts > 1 && chance(50) ? 10 : 30 + below(70));
        world_merge(&drawing.world, forecast);
        out->any_error |= forecast->error;
        if (act + 1 == acts || forecast->open)
            drawing.active = 0;
        else if (chance(25))
            drawing.active = some_of(drawing.active);
        failing |= forecast->error ? drawing.everyone & ~drawing.active : 0;
        give(drawing.active, forecast->error ? "!flush;" : "flush;");
        if (drawing.active && chance(50))
            look(one_of(drawing.active), false);
    }
    give(failing, "!close;");
    give(drawing.everyone & ~failing, forecast->open ? "?close;" : "close;");
    if (forecast->open)
        text_add(&out->outline, "~%s", forecast->survivors.bytes + (forecast->survivors.size > 0));
    else
        view_outline(&out->outline, &drawing.world.committed, true);
}

/* Most plots are drawn again until the rules settle all of the outcome. */
void plot_draw(struct plot *out, uint64_t seed, int ranks)
{
    drawing.state = seed;
    bool settled = chance(75);
    do
        draw_acts(out, ranks);
    while (settled && out->forecast.open);
}
