#include "base/trace.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/escape.h"
#include "base/launch.h"
#include "base/profile.h"
#include "base/thread.h"
#include "base/trace_file.h"

enum {
    DEPTH_MAX = 64,
    NOTE_SIZE = 512,
    BUFFER_BYTES = 256 * KIB,
    SHORTEST_PHASE = 10000, /* Nanoseconds. The time of shorter ones shows as their call's. */
    FLUSH_INTERVAL = 100000000,
};

struct span {
    const char *name;
    enum trace_kind kind;
    bool announced; /* Its beginning has been written. */
    uint64_t began, sequence;
    char notes[TRACE_NOTES][NOTE_SIZE];
};

/* FORKED is a child that has yet to make a track of its own. */
static _Atomic enum { OFF, ON, FORKED } state;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    char path[PATH_MAX];
    struct trace_file file;
    uint64_t track;
    uint64_t clock_shift; /* From the stopwatch's clock to the file's, modulo 2^64. */
    bool unattended;      /* There is no thread to empty the buffer. */
    struct buffer lines;
    uint64_t calls;
    size_t depth;
    struct span spans[DEPTH_MAX];
} trace;

static _Thread_local volatile unsigned holds;

/* A signal handler that interrupts the trace and then exits must not wait for the mutex. */
static bool is_usable(void)
{
    return state != OFF && holds == 0;
}

/* A default mutex reports errors only when misused. */
static void lock(void)
{
    if (holds++ == 0 && pthread_mutex_lock(&mutex) != 0)
        abort();
}

static void unlock(void)
{
    if (holds == 1 && pthread_mutex_unlock(&mutex) != 0)
        abort();
    holds--;
}

static void put(const char *text)
{
    buffer_put(&trace.lines, text, strlen(text));
}

static void put_quoted(const char *text)
{
    (void)escape_for_json(&trace.lines, (struct bytes){(const uint8_t *)text, strlen(text)});
}

/* With `decimals`, the last so many digits follow a point. Several times as fast as printf. */
static void put_number(uint64_t value, int decimals)
{
    char digits[24], *first = digits + sizeof digits;
    for (int place = 0; value > 0 || place <= decimals; place++, value /= 10) {
        if (place > 0 && place == decimals)
            *--first = '.';
        *--first = (char)('0' + value % 10);
    }
    buffer_put(&trace.lines, first, (size_t)(digits + sizeof digits - first));
}

static void put_head(const char *name, const char *type)
{
    put(",{\"name\":\"");
    put(name);
    put("\",\"ph\":\"");
    put(type);
    put("\",\"pid\":");
    put_number(trace.track, 0);
    put(",\"tid\":");
    put_number(trace.track, 0);
}

static void put_arguments(const struct span *span, const char *failure)
{
    static const char *const keys[TRACE_NOTES] = {
        ",\"file\":", ",\"object\":", ",\"name\":", ",\"name2\":"};
    put(",\"args\":{\"seq\":");
    put_number(span->sequence, 0);
    for (size_t i = 0; i < TRACE_NOTES; i++) {
        if (span->notes[i][0]) {
            put(keys[i]);
            put_quoted(span->notes[i]);
        }
    }
    if (failure) {
        put(",\"error\":");
        put_quoted(failure);
    }
    put("}");
}

/* The types are B for a beginning, E for an end, and X for a whole span. */
static void put_span(const struct span *span, char type, uint64_t now, const char *failure)
{
    put_head(span->name, (char[]){type, '\0'});
    put(",\"ts\":");
    put_number((type == 'E' ? now : span->began) + trace.clock_shift, 3);
    if (type == 'X') {
        put(",\"dur\":");
        put_number(now - span->began, 3);
    }
    put(span->kind == TRACE_CALL ? ",\"cat\":\"call\"" : ",\"cat\":\"phase\"");
    if (span->kind == TRACE_CALL)
        put_arguments(span, failure);
    put("}\n");
}

static void attempt(status (*step)(void))
{
    KEEP_FAILURE;
    int earlier_errno = errno;
    if (step() != OK) {
        /* Every rank is likely to meet the same trouble at the start. */
        if (state == ON || launch_facts().rank == 0)
            error_warn("cannot write the trace %s: %s", trace.path, error_latest()->text);
        state = OFF;
        buffer_free(&trace.lines);
    }
    errno = earlier_errno;
}

static status write_lines_at(uint64_t *position)
{
    TRY(buffer_status(&trace.lines));
    TRY(trace_file_append(position, &trace.file, buffer_bytes(&trace.lines)));
    trace.lines.size = 0;
    return OK;
}

static status write_lines(void)
{
    uint64_t position;
    return write_lines_at(&position);
}

static void flush_locked(void)
{
    if (state != ON)
        return;
    for (struct span *span = trace.spans; span < trace.spans + trace.depth; span++) {
        if (!span->announced)
            put_span(span, 'B', 0, NULL);
        span->announced = true;
    }
    if (trace.lines.size > 0)
        attempt(write_lines);
}

void trace_flush(void)
{
    if (!is_usable())
        return;
    lock();
    flush_locked();
    unlock();
}

static void *keep_flushing(void *unused)
{
    (void)unused;
    while (state != OFF) {
        (void)nanosleep(&(struct timespec){.tv_nsec = FLUSH_INTERVAL}, NULL);
        trace_flush();
    }
    return NULL;
}

/* A line's place in the file is a number that no other process has. */
static status claim_track(void)
{
    put(",{\"name\":\"tutti_track\",\"ph\":\"M\",\"pid\":0}\n");
    TRY(write_lines_at(&trace.track));
    /* Files of their own are merged by viewers, so there the process's number serves better. */
    trace.track = (trace.file.unshared ? (uint64_t)getpid() : trace.track) % INT32_MAX;
    return OK;
}

static status name_track(void)
{
    struct launch launch = launch_facts();
    char host[HOST_NAME_MAX + 1] = {0};
    REQUIRE(gethostname(host, sizeof host - 1) == 0, E_IO, "%m");
    CLEANUP(buffer_free) struct buffer name = {0};
    if (launch.ranked)
        buffer_print(&name, "rank %u: ", launch.rank);
    buffer_print(&name, "%s (%s, pid %ld)", program_invocation_short_name, host, (long)getpid());
    TRY(buffer_status(&name));
    put_head("process_name", "M");
    put(",\"args\":{\"name\":");
    put_quoted(buffer_text(&name));
    put("}}\n");
    put_head("process_sort_index", "M");
    put(",\"args\":{\"sort_index\":");
    put_number(launch.rank, 0);
    put("}}\n");
    put_head("thread_name", "M");
    put(",\"args\":{\"name\":\"HDF5\"}}\n");
    return write_lines();
}

static status set_clock(void)
{
    struct timespec wall;
    REQUIRE(clock_gettime(CLOCK_REALTIME, &wall) == 0, E_IO, "%m");
    uint64_t seconds = max_u64((uint64_t)wall.tv_sec, trace.file.origin + 1) - trace.file.origin;
    trace.clock_shift = seconds * 1000000000 + (uint64_t)wall.tv_nsec - profile_now();
    return OK;
}

static status join(void)
{
    /* A child keeps its parent's descriptor until now, so the file never seems to be unused. */
    int inherited = state == FORKED ? trace.file.descriptor : -1;
    state = OFF;
    trace.lines.size = 0;
    trace.calls = 0;
    status opened = trace_file_open(&trace.file, trace.path);
    if (inherited >= 0)
        (void)close(inherited); /* This process has written nothing through it. */
    TRY(opened);
    TRY(set_clock());
    TRY(claim_track());
    TRY(name_track());
    for (size_t i = 0; i < trace.depth; i++)
        trace.spans[i].announced = false;
    state = ON;
    trace.unattended = !thread_start(keep_flushing, NULL);
    return OK;
}

static void after_fork_in_child(void)
{
    if (state == ON)
        state = FORKED;
    unlock();
}

/* The program may change its working folder before a child opens the file again. */
static status prepare(void)
{
    CLEANUP(buffer_free) struct buffer path = {0};
    TRY(trace_path_resolve(&path, trace.path));
    REQUIRE(path.size < sizeof trace.path, E_LIMIT, "the path is too long");
    memcpy(trace.path, buffer_text(&path), path.size + 1);
    REQUIRE_MEMORY(pthread_atfork(lock, unlock, after_fork_in_child) == 0);
    TRY(join());
    if (trace.file.unshared && launch_facts().rank == 0)
        error_warn("%s is on a file system without locks, so each process writes its own trace, "
                   "with its host and number after that name",
                   trace.path);
    return OK;
}

void trace_start(const char *path)
{
    lock();
    memcpy(trace.path, path, strnlen(path, sizeof trace.path - 1));
    attempt(prepare);
    unlock();
}

/* Exit handlers that run later still have their calls written. */
__attribute__((destructor)) static void finish(void)
{
    if (!is_usable())
        return;
    lock();
    trace.unattended = true;
    flush_locked();
    unlock();
}

bool trace_begin(const char *name, enum trace_kind kind, uint64_t now)
{
    if (!is_usable() || trace.depth == DEPTH_MAX)
        return false;
    lock();
    if (state == FORKED)
        attempt(join);
    struct span *span = &trace.spans[trace.depth++];
    span->name = name;
    span->kind = kind;
    span->announced = false;
    span->began = now;
    if (kind == TRACE_CALL) {
        span->sequence = ++trace.calls;
        for (size_t i = 0; i < TRACE_NOTES; i++)
            span->notes[i][0] = '\0';
    }
    unlock();
    return true;
}

void trace_end(uint64_t now, const char *failure)
{
    lock();
    const struct span *span = &trace.spans[--trace.depth];
    if (state == ON &&
        (span->announced || span->kind == TRACE_CALL || now - span->began >= SHORTEST_PHASE))
        put_span(span, span->announced ? 'E' : 'X', now, failure);
    if (trace.lines.size >= BUFFER_BYTES || (trace.unattended && trace.depth == 0))
        flush_locked();
    unlock();
}

void trace_note(enum trace_note note, const char *text)
{
    if (!is_usable() || !text)
        return;
    lock();
    size_t depth = trace.depth;
    while (depth > 0 && trace.spans[depth - 1].kind != TRACE_CALL)
        depth--;
    char *kept = depth > 0 ? trace.spans[depth - 1].notes[note] : NULL;
    if (kept && note == NOTE_NAME && kept[0] && strncmp(kept, text, NOTE_SIZE - 1) != 0)
        kept = trace.spans[depth - 1].notes[NOTE_SECOND_NAME];
    if (kept && !kept[0])
        *(char *)mempcpy(kept, text, strnlen(text, NOTE_SIZE - 1)) = '\0';
    unlock();
}
