/* Error stacks: the entries that programs walk and print. All zeros is an empty stack that prints
 * each failure on stderr. Everything here but error_stack_report needs the library lock. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

enum { ERROR_STACK_LIMIT = 32 }; /* As in stock. Entries pushed on a full stack are dropped. */

struct error_entry {
    H5E_error2_t error; /* Holds its three identifiers. */
    char *texts;        /* The one allocation that its strings point into, or NULL. */
    unsigned depth;     /* How many entry points the thread was in when the error arose. */
    bool is_failure;    /* Made by the library, not by H5Epush. */
    bool printed;       /* By the automatic report, which prints each entry once. */
};

/* What runs when a call fails. */
struct error_report {
    enum { REPORT_DEFAULT, REPORT_V1, REPORT_V2 } kind;
    H5E_auto1_t run1;
    H5E_auto2_t run2;
    void *context;
};

/* Whether it is the library's own, which prints on the stream in its context. */
bool error_report_prints(const struct error_report *report);

struct error_stack {
    size_t count;
    size_t pauses; /* While positive, nothing is pushed or reported. */
    struct error_report report;
    struct error_entry entries[ERROR_STACK_LIMIT]; /* Oldest first. */
};

/* This thread's. */
struct error_stack *error_stack_default(void);

/* Pushes a copy of an entry, strings and all. */
MUST_CHECK status error_stack_push(struct error_stack *stack, const struct error_entry *entry);

/* Pushes a failure of `call`, displacing the newest entry if the stack is full. */
void error_stack_push_failure(struct error_stack *stack, const struct failure *failure,
                              const char *call, unsigned depth);

void error_stack_pop(struct error_stack *stack, size_t count);

/* Pops entries until the newest one arose at less than `depth`. Zero empties the stack. */
void error_stack_unwind(struct error_stack *stack, unsigned depth);

/* Prints one line an entry, newest first, on stderr if `stream` is NULL. */
MUST_CHECK status error_stack_print(const struct error_stack *stack, FILE *stream);

/* Runs the automatic report of this thread's default stack. */
void error_stack_report(struct error_stack *stack);
