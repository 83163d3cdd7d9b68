#include "api/error_stack.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "api/api.h"
#include "api/error_codes.h"
#include "api/ids.h"
#include "base/buffer.h"

static _Thread_local struct error_stack default_stack;

struct error_stack *error_stack_default(void)
{
    return &default_stack;
}

/* Only pushed entries hold identifiers, which needs the lock; and entering must not start again a
 * library that has stopped, whose identifiers are gone anyway. */
static void free_at_thread_exit(void *thread_stack)
{
    struct error_stack *stack = thread_stack;
    for (size_t i = 0; i < stack->count; i++)
        if (!stack->entries[i].is_failure && H5_libinit_g)
            (void)H5Eclear2(H5E_DEFAULT);
    while (stack->count > 0)
        free(stack->entries[--stack->count].texts);
}

static status arrange_thread_exit(void)
{
    static pthread_key_t key;
    static bool has_key;
    has_key = has_key || pthread_key_create(&key, free_at_thread_exit) == 0;
    REQUIRE_MEMORY(has_key && pthread_setspecific(key, &default_stack) == 0);
    return OK;
}

static status copy_texts(struct error_entry *entry)
{
    H5E_error2_t *error = &entry->error;
    const char **texts[] = {&error->func_name, &error->file_name, &error->desc};
    entry->texts =
        malloc(strlen(error->func_name) + strlen(error->file_name) + strlen(error->desc) + 3);
    REQUIRE_MEMORY(entry->texts);
    char *next = entry->texts;
    for (size_t i = 0; i < 3; i++) {
        const char *original = *texts[i];
        *texts[i] = next;
        next = stpcpy(next, original) + 1;
    }
    return OK;
}

status error_stack_push(struct error_stack *stack, const struct error_entry *entry)
{
    if (stack->pauses > 0 || stack->count == ERROR_STACK_LIMIT)
        return OK;
    if (stack == &default_stack)
        TRY(arrange_thread_exit());
    struct error_entry copy = *entry;
    TRY(copy_texts(&copy));
    id_hold(copy.error.cls_id);
    id_hold(copy.error.maj_num);
    id_hold(copy.error.min_num);
    stack->entries[stack->count++] = copy;
    return OK;
}

void error_stack_push_failure(struct error_stack *stack, const struct failure *failure,
                              const char *call, unsigned depth)
{
    struct error_code code = error_code_for(call, failure->code);
    struct error_entry entry = {
        .error = {H5E_ERR_CLS_g, code.major, code.minor, 0, call, "tutti", failure->text},
        .depth = depth,
        .is_failure = true,
        .printed = failure->code == E_CONFLICT, /* Once, by the rank that found it. */
    };
    if (stack->count == ERROR_STACK_LIMIT && stack->pauses == 0)
        error_stack_pop(stack, 1);
    if (error_stack_push(stack, &entry) != OK) {
        entry.error.desc = "out of memory";
        stack->entries[stack->count++] = entry;
    }
}

void error_stack_pop(struct error_stack *stack, size_t count)
{
    for (; count > 0 && stack->count > 0; count--) {
        struct error_entry *entry = &stack->entries[--stack->count];
        free(entry->texts);
        /* Closing a class or a message only frees it. */
        if (id_unhold(entry->error.min_num) != OK || id_unhold(entry->error.maj_num) != OK ||
            id_unhold(entry->error.cls_id) != OK)
            error_clear();
    }
}

void error_stack_unwind(struct error_stack *stack, unsigned depth)
{
    while (stack->count > 0 && stack->entries[stack->count - 1].depth >= depth)
        error_stack_pop(stack, 1);
}

static void describe(struct buffer *line, const struct error_entry *entry)
{
    const H5E_error2_t *error = &entry->error;
    buffer_print(line, "%s: %s: %s", entry->is_failure ? "tutti" : error_library(error->cls_id),
                 error->func_name, error->desc);
    if (!entry->is_failure)
        buffer_print(line, " (%s: %s; %s:%u)", error_text(error->maj_num),
                     error_text(error->min_num), error->file_name, error->line);
}

static status print_entry(const struct error_entry *entry, FILE *stream)
{
    CLEANUP(buffer_free) struct buffer raw = {0}, line = {0};
    describe(&raw, entry);
    for (const unsigned char *c = (const unsigned char *)buffer_text(&raw); *c; c++)
        buffer_print(&line, *c >= ' ' && *c != 0x7f ? "%c" : "\\x%02x", *c);
    TRY(buffer_status(&raw));
    TRY(buffer_status(&line));
    REQUIRE(fprintf(stream ? stream : stderr, "%s\n", buffer_text(&line)) >= 0, E_IO,
            "cannot print the error stack: %s", strerror(errno));
    return OK;
}

status error_stack_print(const struct error_stack *stack, FILE *stream)
{
    for (size_t i = stack->count; i-- > 0;)
        TRY(print_entry(&stack->entries[i], stream));
    return OK;
}

/* A pushed entry's texts are looked up, which needs the lock. */
static status print_locked(const struct error_entry *entry, FILE *stream)
{
    API_SCOPE_CLEARING(false);
    status result = print_entry(entry, stream);
    error_clear();
    return result;
}

/* A failure in a callback is printed when it happens, and not again when the outer call fails. */
static void print_new_entries(struct error_stack *stack, FILE *stream)
{
    for (size_t i = stack->count; i-- > 0;) {
        struct error_entry *entry = &stack->entries[i];
        if (!entry->printed)
            entry->printed = (entry->is_failure ? print_entry : print_locked)(entry, stream) == OK;
    }
    error_clear(); /* There is nowhere left to report a failure to print. */
}

bool error_report_prints(const struct error_report *report)
{
    return report->kind == REPORT_DEFAULT || report->run1 == (H5E_auto1_t)H5Eprint1 ||
           report->run2 == (H5E_auto2_t)H5Eprint2;
}

void error_stack_report(struct error_stack *stack)
{
    struct error_report report = stack->report;
    if (stack->pauses > 0)
        return;
    if (error_report_prints(&report))
        print_new_entries(stack, report.context);
    else if (report.run1)
        (void)report.run1(report.context);
    else if (report.run2)
        (void)report.run2(H5E_DEFAULT, report.context);
}
