#include "highlevel/scope.h"

#include <assert.h>

static void add(struct scope *scope, struct held held)
{
    assert(scope->count < SCOPE_CAPACITY);
    scope->held[scope->count++] = held;
}

hid_t scope_hold(struct scope *scope, hid_t id)
{
    if (id >= 0)
        add(scope, (struct held){.id = id});
    return id;
}

void *scope_elements(struct scope *scope, hid_t type, hid_t space)
{
    size_t size = H5Tget_size(type);
    hssize_t count = size > 0 ? H5Sget_simple_extent_npoints(space) : -1;
    if (count < 0)
        return NULL;
    void *elements = calloc(count > 0 ? (size_t)count : 1, size);
    if (elements)
        add(scope, (struct held){type, elements, space});
    else
        OUT_OF_MEMORY();
    return elements;
}

static herr_t release(const struct held *held)
{
    if (!held->elements)
        return H5Idec_ref(held->id) < 0 ? -1 : 0;
    herr_t result = H5Treclaim(held->id, held->space, H5P_DEFAULT, held->elements);
    free(held->elements);
    return result;
}

int restore_errors(hid_t saved)
{
    /* If this fails, the stack says why. */
    if (saved >= 0)
        (void)H5Eset_current_stack(saved);
    return -1;
}

int64_t scope_close(struct scope *scope, int64_t result)
{
    while (result >= 0 && scope->count > 0)
        if (release(&scope->held[--scope->count]) < 0)
            result = -1;
    if (scope->count > 0) {
        hid_t errors = H5Eget_current_stack();
        while (scope->count > 0)
            (void)release(&scope->held[--scope->count]); /* The first failure is reported. */
        restore_errors(errors);
    }
    return result;
}

void report_failure(void)
{
    /* A handler's own failure has nowhere to go. */
    unsigned is_current;
    H5E_auto2_t report;
    H5E_auto1_t old_report;
    void *data;
    if (H5Eauto_is_v2(H5E_DEFAULT, &is_current) < 0)
        return;
    if (is_current && H5Eget_auto2(H5E_DEFAULT, &report, &data) >= 0 && report)
        (void)report(H5E_DEFAULT, data);
    if (!is_current && H5Eget_auto1(&old_report, &data) >= 0 && old_report)
        (void)old_report(data);
}
