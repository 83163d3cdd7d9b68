/* Worker threads, which share out numbered tasks. One set of tasks runs at a time. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "base/error.h"

enum { WORKERS_MAX = 64 };

/* How many threads, the caller included, this process should use when it shares the host with
 * `host_ranks - 1` others. The launcher's own count of ranks on the host is heeded too. */
unsigned workers_available(unsigned host_ranks);

struct work {
    /* `worker` is below `threads`, and no two tasks run with the same one at once. */
    status (*run)(void *context, size_t task, unsigned worker);
    void *context;
    size_t count;
    unsigned threads;

    atomic_size_t next;
    atomic_bool failed;
    struct failure failure;
};

/* Sets the other threads going; the caller is free until it calls work_finish, as it must. */
void work_start(struct work *work);

/* Joins in as worker zero and waits for the rest. Returns the first failure. */
MUST_CHECK status work_finish(struct work *work);
