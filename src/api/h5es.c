/* H5ES: event sets. They are always empty, because every call finishes at once: see async.c. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/ids.h"

hid_t H5EScreate(void)
{
    API_SCOPE;
    static char empty_set;
    return id_register(H5I_EVENTSET, &empty_set, NULL);
}

herr_t H5ESclose(hid_t events)
{
    API_SCOPE;
    return events == H5ES_NONE ? 0 : api_herr(id_release(events, H5I_EVENTSET));
}

/* `sound` says whether the other arguments are. With no set, stock does not look at them. */
static status check(hid_t events, bool sound)
{
    if (events == H5ES_NONE)
        return OK;
    if (!id_object(events, H5I_EVENTSET))
        return E_IDENTIFIER;
    REQUIRE(sound, E_ARGUMENT, "a pointer is NULL, or a count or order is out of range");
    return OK;
}

/* Either pointer may be NULL. */
static herr_t report_empty(hid_t events, bool sound, size_t *count, bool *failed)
{
    if (check(events, sound) != OK)
        return -1;
    GIVE(count, 0);
    GIVE(failed, false);
    return 0;
}

herr_t H5ESwait(hid_t events, uint64_t timeout, size_t *in_progress, bool *failed)
{
    API_SCOPE;
    (void)timeout;
    return report_empty(events, in_progress && failed, in_progress, failed);
}

herr_t H5EScancel(hid_t events, size_t *not_canceled, bool *failed)
{
    API_SCOPE;
    return report_empty(events, not_canceled && failed, not_canceled, failed);
}

herr_t H5ESget_count(hid_t events, size_t *count)
{
    API_SCOPE;
    return report_empty(events, true, count, NULL);
}

herr_t H5ESget_err_count(hid_t events, size_t *count)
{
    API_SCOPE;
    return report_empty(events, true, count, NULL);
}

herr_t H5ESget_err_status(hid_t events, bool *failed)
{
    API_SCOPE;
    return report_empty(events, true, NULL, failed);
}

herr_t H5ESget_err_info(hid_t events, size_t capacity, H5ES_err_info_t errors[], size_t *count)
{
    API_SCOPE;
    return report_empty(events, capacity > 0 && errors && count, count, NULL);
}

herr_t H5ESget_requests(hid_t events, H5_iter_order_t order, hid_t *connectors, void **requests,
                        size_t capacity, size_t *count)
{
    API_SCOPE;
    (void)connectors, (void)requests, (void)capacity;
    return report_empty(events, order > H5_ITER_UNKNOWN && order < H5_ITER_N, count, NULL);
}

herr_t H5ESget_op_counter(hid_t events, uint64_t *counter)
{
    API_SCOPE;
    if (check(events, true) != OK)
        return -1;
    GIVE(counter, 0);
    return 0;
}

/* No set ever gives out a description, so any that is passed here is the program's own. */
herr_t H5ESfree_err_info(size_t count, H5ES_err_info_t errors[])
{
    API_SCOPE;
    (void)errors;
    return count == 0 ? 0 : api_herr(FAIL(E_ARGUMENT, "no event set has reported any error"));
}

/* The callbacks run when an operation joins or leaves the set, which none does. */
herr_t H5ESregister_insert_func(hid_t events, H5ES_event_insert_func_t callback, void *context)
{
    API_SCOPE;
    (void)context;
    return api_herr(check(events, callback));
}

herr_t H5ESregister_complete_func(hid_t events, H5ES_event_complete_func_t callback, void *context)
{
    API_SCOPE;
    (void)context;
    return api_herr(check(events, callback));
}
