/* Stands between the library and the system, by the linker's --wrap, so that only the library's own
 * calls are recorded, counted or failed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum event_kind { EVENT_WRITE, EVENT_RESIZE, EVENT_SYNC, EVENT_COMMIT };

/* All ranks append these to one journal, each write followed by its bytes. */
struct event {
    uint32_t kind, rank;
    uint64_t epoch;  /* How many reductions the rank has entered. Each one is a barrier. */
    uint64_t offset; /* Or the new size, or the number of the commit. */
    uint64_t size;
};

void record_start(const char *journal, unsigned rank);
void record_stop(void);
void record_commit(unsigned commit);

enum fault_kind {
    FAULT_NONE,
    FAULT_MEMORY,
    FAULT_IO,        /* One call fails, with ENOSPC, EDQUOT or EIO in turn. */
    FAULT_DISK_FULL, /* A write is cut short, and every later one fails. */
    FAULT_SHORT,     /* Every transfer from one on is interrupted, and then short. */
    FAULT_FILTER,
    FAULT_KINDS
};

/* Fails the call of that kind that has `index` before it. */
void fault_arm(enum fault_kind kind, uint64_t index);

/* Spares the test's own calls. */
void fault_suspend(bool suspended);
bool fault_struck(void);

/* How many calls of the armed kind have been made. */
uint64_t fault_calls(void);

/* Text that the error message should contain. */
const char *fault_reason(void);
bool fault_in_filter(void);

/* What the library has asked for so far on this rank. */
struct costs {
    uint64_t io_calls, bytes_written, allocations, nanoseconds; /* Of CPU time. */
};

struct costs costs_so_far(void);
