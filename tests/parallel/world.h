/* A serial model of the merge rules. It knows nothing of how Tutti keeps them.
 *
 * A world is the last commit and each rank's view of it. Datasets have one dimension, and element i
 * is written only by rank i % ranks, so no two writes race. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_RANKS = 6,
    NODES = 48,
    NAMES = 3,
    SLOTS_PER_NAME = 1 + MOST_RANKS, /* "a", then "a.rank0" and so on. */
    SLOTS = NAMES * SLOTS_PER_NAME,
    LABELS = 2,
    ELEMENTS = 14,
    ROOT = 1,
    UNKNOWN = -1,
};

enum kind { NO_KIND, GROUP, DATASET, DATATYPE };
enum form { CONTIGUOUS, COMPACT, CHUNKED, DEFLATED, FORMS };
enum value_type { ABSENT, I16, I32, I64, PAIR, TEXT, REFERENCE };

struct definition {
    enum kind kind;
    enum form form;
    enum value_type type;
    int size;
    int shared; /* The node of a dataset's committed type, or zero. */
};

struct attribute {
    enum value_type type;
    int value; /* A node, for a reference. */
};

/* What one rank has done to a node since the last commit. */
struct edits {
    bool created, wrote, asked_size, resized, shrank, deleted;
    bool attribute[LABELS];
    int reach, cut;       /* How far its writes go, and the smallest size that it shrank to. */
    int steps[SLOTS];     /* How often it made or removed each name. */
    int creations[SLOTS]; /* How often it made each name. */
};

struct node {
    struct definition definition;
    int extent, values[ELEMENTS];
    struct attribute attributes[LABELS];
    int links[SLOTS]; /* A node, zero for none, or below zero for a soft link. */
    struct edits edits;
    /* What other ranks made before a flush, and this one may yet make too. */
    bool foreign_link[SLOTS], foreign_attribute[LABELS];
    /* A flush can show a rank an extent that only quicker ranks have asked for. */
    bool behind, resizing;
    int own_extent;
};

struct view {
    struct node nodes[NODES];
};

struct text {
    char bytes[1 << 15];
    size_t size;
};

void text_add(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

struct world {
    int ranks, node_count;
    struct view committed, views[MOST_RANKS];
    struct birth {
        int parent, slot, creation; /* Ranks that agree on these have made the same node. */
    } births[NODES];
    int first_new_node;
};

/* What a commit must do. */
struct forecast {
    bool error;
    bool open;             /* The rules leave the names open, and only say what must survive. */
    struct text messages;  /* Patterns for fnmatch, a line each. */
    struct text survivors; /* If open: parts of the outline, a line each. */
};

/* After H5Dget_space: the extent is now the rank's own, unless it has been resizing too. */
void node_see_extent(struct node *node);

void world_begin(struct world *world, int ranks);

/* Merges the views into the next commit. Adds to the forecast's messages. */
void world_merge(struct world *world, struct forecast *forecast);

bool definitions_equal(struct definition a, struct definition b);
const char *value_type_name(enum value_type type);

/* Sets reached[] for `from` and all that links lead to from it. */
void view_reach(bool reached[NODES], const struct view *view, int from);

struct path {
    char text[256];
};

/* The first path to a node in order of names; empty if there is none. */
struct path view_path(const struct view *view, int node);
struct path member_path(const struct view *view, int group, int slot);

void describe_dataset(struct text *out, const struct node *dataset, int number);
void view_outline(struct text *out, const struct view *view, bool link_counts);
