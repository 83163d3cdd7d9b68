#include "base/thread.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

bool thread_start(void *(*run)(void *argument), void *argument)
{
    /* The program's signal handlers must not find themselves on our threads. */
    sigset_t all, before;
    if (sigfillset(&all) != 0 || pthread_sigmask(SIG_SETMASK, &all, &before) != 0)
        return false;
    pthread_t thread;
    bool running = pthread_create(&thread, NULL, run, argument) == 0;
    if (pthread_sigmask(SIG_SETMASK, &before, NULL) != 0 ||
        (running && pthread_detach(thread) != 0))
        abort(); /* Both fail only for invalid arguments. */
    return running;
}
