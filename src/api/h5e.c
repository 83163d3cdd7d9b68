/* The H5E calls on stacks. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/error_stack.h"
#include "api/ids.h"

/* A call on another stack clears the default one, as any call does. */
#define STACK_SCOPE(stack_id) API_SCOPE_CLEARING((stack_id) != H5E_DEFAULT)

static struct error_stack *id_stack(hid_t id)
{
    return id == H5E_DEFAULT ? error_stack_default() : id_object(id, H5I_ERROR_STACK);
}

static status close_stack(void *stack)
{
    error_stack_unwind(stack, 0);
    free(stack);
    return OK;
}

static hid_t create_stack(struct error_stack **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return api_herr(FAIL(E_MEMORY, "out of memory"));
    return id_register(H5I_ERROR_STACK, *out, close_stack);
}

/* An entry that the program pushes belongs to the call that the program is in, if any. */
static unsigned caller_depth(void)
{
    return api_depth() - 1;
}

static status append(struct error_stack *target, const struct error_stack *source)
{
    for (size_t i = 0, count = source->count; i < count; i++) {
        struct error_entry entry = source->entries[i];
        entry.depth = caller_depth();
        TRY(error_stack_push(target, &entry));
    }
    return OK;
}

hid_t H5Ecreate_stack(void)
{
    API_SCOPE;
    struct error_stack *stack;
    return create_stack(&stack);
}

herr_t H5Eclose_stack(hid_t stack_id)
{
    API_SCOPE;
    return stack_id == H5E_DEFAULT ? 0 : api_herr(id_release(stack_id, H5I_ERROR_STACK));
}

hid_t H5Eget_current_stack(void)
{
    API_SCOPE_CLEARING(false);
    struct error_stack *current = error_stack_default(), *copy;
    hid_t id = create_stack(&copy);
    if (id >= 0) {
        *copy = *current;
        copy->pauses = 0;
        current->count = 0;
    }
    return id;
}

herr_t H5Eset_current_stack(hid_t stack_id)
{
    API_SCOPE;
    if (stack_id == H5E_DEFAULT)
        return 0;
    const struct error_stack *source = id_stack(stack_id);
    if (!source)
        return -1;
    error_stack_unwind(error_stack_default(), 0);
    if (append(error_stack_default(), source) != OK)
        return -1;
    return api_herr(id_release(stack_id, H5I_ERROR_STACK));
}

herr_t H5Eappend_stack(hid_t target_id, hid_t source_id, bool close_source)
{
    API_SCOPE;
    struct error_stack *target = id_object(target_id, H5I_ERROR_STACK);
    const struct error_stack *source = target ? id_object(source_id, H5I_ERROR_STACK) : NULL;
    if (!source || append(target, source) != OK)
        return -1;
    return close_source ? api_herr(id_release(source_id, H5I_ERROR_STACK)) : 0;
}

ssize_t H5Eget_num(hid_t stack_id)
{
    STACK_SCOPE(stack_id);
    const struct error_stack *stack = id_stack(stack_id);
    return stack ? (ssize_t)stack->count : -1;
}

static herr_t pop(hid_t stack_id, size_t count)
{
    struct error_stack *stack = id_stack(stack_id);
    if (!stack)
        return -1;
    error_stack_pop(stack, count);
    return 0;
}

herr_t H5Epop(hid_t stack_id, size_t count)
{
    STACK_SCOPE(stack_id);
    return pop(stack_id, count);
}

herr_t H5Eclear2(hid_t stack_id)
{
    API_SCOPE;
    return pop(stack_id, ERROR_STACK_LIMIT);
}

herr_t H5Eclear1(void)
{
    API_SCOPE;
    return pop(H5E_DEFAULT, ERROR_STACK_LIMIT);
}

static herr_t push(hid_t stack_id, H5E_error2_t error)
{
    struct error_stack *stack = id_stack(stack_id);
    if (!stack || !id_object(error.cls_id, H5I_ERROR_CLASS) ||
        !id_object(error.maj_num, H5I_ERROR_MSG) || !id_object(error.min_num, H5I_ERROR_MSG))
        return -1;
    error.func_name = error.func_name ? error.func_name : "unknown function";
    error.file_name = error.file_name ? error.file_name : "unknown file";
    error.desc = error.desc ? error.desc : "no description";
    struct error_entry entry = {.error = error, .depth = caller_depth()};
    return api_herr(error_stack_push(stack, &entry));
}

herr_t H5Epush2(hid_t stack_id, const char *file, const char *function, unsigned line,
                hid_t class_id, hid_t major, hid_t minor, const char *format, ...)
{
    STACK_SCOPE(stack_id);
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = format ? vasprintf(&text, format, arguments) : 0;
    va_end(arguments);
    if (length < 0)
        return api_herr(FAIL(E_MEMORY, "cannot format the description of an error"));
    herr_t result =
        push(stack_id, (H5E_error2_t){class_id, major, minor, line, function, file, text});
    free(text);
    return result;
}

herr_t H5Epush1(const char *file, const char *function, unsigned line, H5E_major_t major,
                H5E_minor_t minor, const char *text)
{
    STACK_SCOPE(H5E_DEFAULT);
    return push(H5E_DEFAULT,
                (H5E_error2_t){H5E_ERR_CLS_g, major, minor, line, function, file, text});
}

herr_t H5Eprint2(hid_t stack_id, FILE *stream)
{
    STACK_SCOPE(stack_id);
    const struct error_stack *stack = id_stack(stack_id);
    return stack ? api_herr(error_stack_print(stack, stream)) : -1;
}

herr_t H5Eprint1(FILE *stream)
{
    STACK_SCOPE(H5E_DEFAULT);
    return api_herr(error_stack_print(error_stack_default(), stream));
}

/* Clients keep an entry's strings after the walk, so they are the stack's own. The callback may
 * change or close the stack, so it is looked up again at each step. */
static herr_t walk(hid_t stack_id, H5E_direction_t direction, H5E_walk2_t visit, void *context)
{
    for (unsigned n = 0;; n++) {
        const struct error_stack *stack = id_stack(stack_id);
        if (!stack)
            return -1;
        if (!visit || n >= stack->count)
            return 0;
        size_t i = direction == H5E_WALK_DOWNWARD ? stack->count - 1 - n : n;
        H5E_error2_t error = stack->entries[i].error;
        herr_t verdict = visit(n, &error, context);
        if (verdict < 0)
            error_record(E_CALLBACK, "the callback that walks the error stack failed");
        if (verdict != 0)
            return verdict;
    }
}

herr_t H5Ewalk2(hid_t stack_id, H5E_direction_t direction, H5E_walk2_t visit, void *context)
{
    STACK_SCOPE(stack_id);
    return walk(stack_id, direction, visit, context);
}

struct walk1 {
    H5E_walk1_t visit;
    void *context;
};

static herr_t visit_as_version1(unsigned n, const H5E_error2_t *error, void *context)
{
    const struct walk1 *walk1 = context;
    H5E_error1_t old = {error->maj_num,   error->min_num, error->func_name,
                        error->file_name, error->line,    error->desc};
    return walk1->visit((int)n, &old, walk1->context);
}

herr_t H5Ewalk1(H5E_direction_t direction, H5E_walk1_t visit, void *context)
{
    STACK_SCOPE(H5E_DEFAULT);
    struct walk1 walk1 = {visit, context};
    return walk(H5E_DEFAULT, direction, visit ? visit_as_version1 : NULL, &walk1);
}

herr_t H5Eset_auto2(hid_t stack_id, H5E_auto2_t run, void *context)
{
    STACK_SCOPE(stack_id);
    struct error_stack *stack = id_stack(stack_id);
    if (!stack)
        return -1;
    stack->report = (struct error_report){.kind = REPORT_V2, .run2 = run, .context = context};
    return 0;
}

herr_t H5Eset_auto1(H5E_auto1_t run, void *context)
{
    STACK_SCOPE(H5E_DEFAULT);
    error_stack_default()->report =
        (struct error_report){.kind = REPORT_V1, .run1 = run, .context = context};
    return 0;
}

herr_t H5Eget_auto2(hid_t stack_id, H5E_auto2_t *run, void **context)
{
    STACK_SCOPE(stack_id);
    const struct error_stack *stack = id_stack(stack_id);
    if (!stack)
        return -1;
    bool prints = error_report_prints(&stack->report);
    if (!prints && stack->report.run1)
        return api_herr(
            FAIL(E_ARGUMENT, "the handler was set with H5Eset_auto1: use H5Eget_auto1"));
    GIVE(run, prints ? (H5E_auto2_t)H5Eprint2 : stack->report.run2);
    GIVE(context, stack->report.context);
    return 0;
}

herr_t H5Eget_auto1(H5E_auto1_t *run, void **context)
{
    STACK_SCOPE(H5E_DEFAULT);
    const struct error_report *report = &error_stack_default()->report;
    bool prints = error_report_prints(report);
    if (!prints && report->run2)
        return api_herr(
            FAIL(E_ARGUMENT, "the handler was set with H5Eset_auto2: use H5Eget_auto2"));
    GIVE(run, prints ? (H5E_auto1_t)H5Eprint1 : report->run1);
    GIVE(context, report->context);
    return 0;
}

herr_t H5Eauto_is_v2(hid_t stack_id, unsigned *is_v2)
{
    STACK_SCOPE(stack_id);
    const struct error_stack *stack = id_stack(stack_id);
    if (!stack)
        return -1;
    GIVE(is_v2, stack->report.kind != REPORT_V1);
    return 0;
}

herr_t H5Epause_stack(hid_t stack_id)
{
    STACK_SCOPE(stack_id);
    struct error_stack *stack = id_stack(stack_id);
    if (!stack)
        return -1;
    stack->pauses++;
    return 0;
}

herr_t H5Eresume_stack(hid_t stack_id)
{
    STACK_SCOPE(stack_id);
    struct error_stack *stack = id_stack(stack_id);
    if (!stack)
        return -1;
    if (stack->pauses == 0)
        return api_herr(FAIL(E_ARGUMENT, "the error stack is not paused"));
    stack->pauses--;
    return 0;
}

herr_t H5Eis_paused(hid_t stack_id, bool *is_paused)
{
    STACK_SCOPE(stack_id);
    const struct error_stack *stack = id_stack(stack_id);
    if (!stack)
        return -1;
    GIVE(is_paused, stack->pauses > 0);
    return 0;
}
