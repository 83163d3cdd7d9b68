#include "base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/launch.h"
#include "base/profile.h"
#include "base/settings.h"
#include "base/thread.h"

/* Worker zero is the caller and has no thread. The others last as long as the process. */
static struct worker {
    sem_t wake, done;
    struct work *work;
} workers[WORKERS_MAX];

static unsigned started = 1;

unsigned workers_available(unsigned host_ranks)
{
    if (settings()->threads > 0)
        return settings()->threads;
    cpu_set_t allowed;
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    if (online < 1 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    uint64_t share = (uint64_t)online / max_u64(host_ranks, launch_facts().host_ranks);
    share = min_u64(min_u64(share, (uint64_t)CPU_COUNT(&allowed)), WORKERS_MAX);
    return (unsigned)max_u64(share, 1);
}

static void take_tasks(struct work *work, unsigned worker)
{
    while (!atomic_load_explicit(&work->failed, memory_order_relaxed)) {
        size_t task = atomic_fetch_add_explicit(&work->next, 1, memory_order_relaxed);
        if (task >= work->count)
            return;
        status result = work->run(work->context, task, worker);
        if (result != OK && !atomic_exchange(&work->failed, true))
            (void)error_keep(&work->failure, result);
    }
}

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0) /* Only a signal interrupts a valid semaphore. */
        continue;
}

static void post(sem_t *semaphore)
{
    if (sem_post(semaphore) != 0)
        abort(); /* Its count is never above one. */
}

static void *worker_main(void *argument)
{
    struct worker *self = argument;
    for (;;) {
        wait_for(&self->wake);
        take_tasks(self->work, (unsigned)(self - workers));
        post(&self->done);
    }
    return NULL;
}

static void forget_threads(void)
{
    started = 1;
}

static bool start_thread(struct worker *worker)
{
    static bool fork_handled;
    fork_handled = fork_handled || pthread_atfork(NULL, NULL, forget_threads) == 0;
    if (!fork_handled || sem_init(&worker->wake, 0, 0) != 0 || sem_init(&worker->done, 0, 0) != 0)
        return false;
    return thread_start(worker_main, worker);
}

void work_start(struct work *work)
{
    atomic_init(&work->next, 0);
    atomic_init(&work->failed, false);
    work->failure.code = OK;
    work->threads = (unsigned)min_u64(work->threads, work->count);
    while (started < work->threads && start_thread(&workers[started]))
        started++;
    work->threads = (unsigned)min_u64(work->threads, started);
    for (unsigned i = 1; i < work->threads; i++) {
        workers[i].work = work;
        post(&workers[i].wake);
    }
}

status work_finish(struct work *work)
{
    take_tasks(work, 0);
    for (unsigned i = 1; i < work->threads; i++) {
        PHASE(PHASE_WORKERS);
        wait_for(&workers[i].done);
    }
    return error_restore(&work->failure);
}
