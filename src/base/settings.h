/* The TUTTI_ environment variables. */
#pragma once

#include "base/buffer.h"

enum report_wish { REPORT_NONE, REPORT_SOME, REPORT_ALL };

#define DEFAULT_TRACE_PATH "tutti-trace.json"

struct settings {
    bool force_mpiio;        /* TUTTI_BACKEND=mpiio */
    bool strict;             /* TUTTI_STRICT */
    bool durable;            /* TUTTI_DURABLE */
    bool window;             /* TUTTI_WINDOW */
    unsigned threads;        /* TUTTI_THREADS; zero chooses. */
    unsigned ranks_per_host; /* TUTTI_RANKS_PER_HOST; zero asks MPI. */
    double watchdog;         /* TUTTI_WATCHDOG, in seconds; zero is never. */
    double timeout;          /* TUTTI_TIMEOUT, likewise. */
    enum report_wish report; /* TUTTI_REPORT */
    const char *trace;       /* TUTTI_TRACE as a path, in the environment's memory; or NULL. */
};

/* Read once. A value that makes no sense leaves the default, and settings_check names it. */
const struct settings *settings(void);
MUST_CHECK status settings_check(void);

/* The same from the environment as it is now. */
void settings_read(struct settings *out, struct failure *refusal);

/* Warns of each TUTTI_ variable that is no setting. Those that begin TUTTI_TEST_ are the tests'.
 * Appends their names, with colons between, to `warned` unless that is NULL. */
void settings_warn_of_unknown(struct buffer *warned);

/* Where the tutti command leaves that list, so that the programs it starts do not repeat it. */
#define SETTINGS_CHECKED "TUTTI_RUN_CHECKED"

struct setting_help {
    const char *name, *values, *effect;
};

/* NULL past the last. */
const struct setting_help *setting_help(unsigned index);
