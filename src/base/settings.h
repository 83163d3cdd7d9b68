/* The TUTTI_ environment variables. */
#pragma once

#include "base/error.h"

struct settings {
    bool force_mpiio;        /* TUTTI_BACKEND=mpiio */
    bool strict;             /* TUTTI_STRICT */
    bool durable;            /* TUTTI_DURABLE */
    bool window;             /* TUTTI_WINDOW */
    unsigned threads;        /* TUTTI_THREADS; zero chooses. */
    unsigned ranks_per_host; /* TUTTI_RANKS_PER_HOST; zero asks MPI. */
    double watchdog;         /* TUTTI_WATCHDOG, in seconds; zero is never. */
    double timeout;          /* TUTTI_TIMEOUT, likewise. */
};

/* Read once. A value that makes no sense leaves the default, and settings_check names it. */
const struct settings *settings(void);
MUST_CHECK status settings_check(void);
