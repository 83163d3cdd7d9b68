/* Removes one temporary name when this process ends, however it ends. A signal handler does so at
 * once; after SIGKILL or a crash, a child process does. */
#pragma once

#include "base/error.h"

/* Call this before MPI starts: some networks forbid a fork afterwards. */
MUST_CHECK status janitor_start(void);

/* Call this at most once, before the name exists. */
MUST_CHECK status janitor_watch(const char *path);

/* Removes the name if it is still there. */
void janitor_finish(void);
