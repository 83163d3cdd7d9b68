/* Drawing a different program for each rank, with what the model says will come of them. */
#pragma once

#include <stdint.h>

#include "world.h"

struct plot {
    struct text script;
    struct text outline;
    struct forecast forecast;
    bool any_error;
};

/* The same on every rank for one seed. */
void plot_draw(struct plot *out, uint64_t seed, int ranks);

/* A deed that any rank may attempt. It names things by their paths, as a program does, so it can
 * mean different objects to different ranks. */
enum verb {
    CREATE,
    LINK,
    SOFT_LINK,
    MOVE,
    DELETE,
    SET_ATTRIBUTE,
    RENAME_ATTRIBUTE,
    DELETE_ATTRIBUTE,
    RESIZE,
    REGROW, /* Only between barriers, since it clears what other ranks may be using. */
    WRITE,
    WRITE_ALL,
    READ_ALL,
};

struct deed {
    enum verb verb;
    struct path subject; /* What it acts on. */
    struct path place;   /* A name to make. */
    struct path other;   /* A committed type to share, or an object to refer to. */
    struct definition definition;
    int label, amount, value;
};

/* Does it in the rank's view and spells out the commands, unless it would fail there. */
bool deed_attempt(struct text *commands, struct world *world, int rank, const struct deed *deed);
