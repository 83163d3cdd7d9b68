#include "api/api.h"

#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "api/error_stack.h"
#include "api/observe.h"
#include "api/startup.h"
#include "team/wait.h"

/* Finding thread-local storage in a shared library costs a call, so this holds pointers to the rest
 * of the thread's state. */
struct api_thread {
    const char *call;
    unsigned depth;
    unsigned holds; /* On the lock between calls, through H5TSmutex_acquire. */
    const struct failure *latest;
    struct error_stack *stack;
};

static _Thread_local struct api_thread this_thread;
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

/* A default mutex reports errors only when misused. */
static void expect_success(int result)
{
    assert(result == 0);
    (void)result;
}

/* Attempts on the lock. The first count changes only under it, which spares a locked instruction.
 */
static atomic_uint prompt_attempts, delayed_attempts;

static bool try_lock(void)
{
    if (pthread_mutex_trylock(&library_lock) != 0) {
        delayed_attempts++;
        return false;
    }
    unsigned count = atomic_load_explicit(&prompt_attempts, memory_order_relaxed);
    atomic_store_explicit(&prompt_attempts, count + 1, memory_order_relaxed);
    return true;
}

/* Keeps a nested call from reporting its caller's failure. With no memory for that, the failure
 * stays recorded and is reported early, which is better than never. */
__attribute__((cold)) static struct failure *set_failure_aside(void)
{
    struct failure *copy = malloc(sizeof *copy);
    if (copy) {
        *copy = *error_latest();
        error_clear();
    }
    return copy;
}

struct api api_enter(const char *call, bool clear)
{
    struct api_thread *thread = &this_thread;
    __asm__("" : "+r"(thread)); /* Or the compiler looks the address up again at each use. */
    if (!thread->latest) {
        thread->latest = error_latest();
        thread->stack = error_stack_default();
    }
    struct api api = {.thread = thread, .outer_call = thread->call};
    thread->call = call;
    if (thread->depth++ == 0) {
        if (thread->holds == 0 && !try_lock())
            expect_success(pthread_mutex_lock(&library_lock));
        wait_note_call(call);
    }
    if (thread->latest->code != OK) {
        if (api.outer_call)
            api.outer_failure = set_failure_aside();
        else
            error_clear();
    }
    if (!H5_libinit_g) {
        observe_start();
        library_start();
    }
    if (__builtin_expect(profiling, 0))
        api.observed = observe_call_begin(call);
    if (clear && thread->stack->count > 0)
        error_stack_unwind(thread->stack, api.outer_call ? thread->depth : 0);
    return api;
}

static inline void step_out(const struct api *api)
{
    api->thread->call = api->outer_call;
    if (--api->thread->depth == 0 && api->thread->holds == 0)
        expect_success(pthread_mutex_unlock(&library_lock));
}

/* The report runs outside the call, as the program's handler may never return. */
__attribute__((cold, noinline)) static void leave_slowly(const struct api *api)
{
    struct api_thread *thread = api->thread;
    if (api->observed)
        observe_call_end(api->observed);
    bool failed = thread->latest->code != OK;
    if (failed)
        error_stack_push_failure(thread->stack, thread->latest, thread->call, thread->depth);
    error_clear();
    step_out(api);
    if (failed)
        error_stack_report(thread->stack);
    if (api->outer_failure) {
        error_restore(api->outer_failure);
        free(api->outer_failure);
    }
}

void api_leave(struct api *api)
{
    if (api->thread->latest->code != OK || api->outer_failure || api->observed)
        leave_slowly(api);
    else
        step_out(api);
}

const char *api_current_call(void)
{
    return this_thread.call;
}

unsigned api_depth(void)
{
    return this_thread.depth;
}

ssize_t api_copy_text(char *out, size_t size, const char *text)
{
    size_t length = strlen(text);
    if (out && size > 0) {
        size_t kept = length < size ? length : size - 1;
        memcpy(out, text, kept);
        out[kept] = '\0';
    }
    return (ssize_t)length;
}

/* H5TS: the library's lock, for a program to hold across several calls. */

herr_t H5TSmutex_acquire(unsigned count, bool *acquired)
{
    if (!acquired || count == 0 || count > UINT_MAX - this_thread.holds) {
        API_SCOPE;
        return api_herr(
            FAIL(E_ARGUMENT, "the count is out of range, or the result's pointer NULL"));
    }
    *acquired = this_thread.depth > 0 || this_thread.holds > 0 || try_lock();
    this_thread.holds += *acquired ? count : 0;
    return 0;
}

/* In a callback, the lock is kept until the library's own call returns. */
herr_t H5TSmutex_release(unsigned *count)
{
    if (!count) {
        API_SCOPE;
        return api_herr(FAIL(E_ARGUMENT, "the pointer for the result is NULL"));
    }
    *count = this_thread.holds;
    this_thread.holds = 0;
    if (*count > 0 && this_thread.depth == 0)
        expect_success(pthread_mutex_unlock(&library_lock));
    return 0;
}

herr_t H5TSmutex_get_attempt_count(unsigned *count)
{
    if (!count) {
        API_SCOPE;
        return api_herr(FAIL(E_ARGUMENT, "the pointer for the result is NULL"));
    }
    *count = prompt_attempts + delayed_attempts;
    return 0;
}
