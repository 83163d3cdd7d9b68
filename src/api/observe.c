#include "api/observe.h"

#include "api/h5a.h"
#include "base/launch.h"
#include "base/trace.h"
#include "report/report.h"

/* A token also says whether the call that this one is nested in had found its object. */
enum { OUTER_HAS_OBJECT = 1 << 16 };

static unsigned depth;
static bool has_object;

void observe_start(void)
{
    static bool started;
    if (started)
        return;
    started = true;
    /* Not settings(): a program may set the others up to its first H5Fopen. */
    struct settings now;
    struct failure refusal;
    settings_read(&now, &refusal);
    if (launch_facts().rank == 0) {
        settings_warn_of_unknown(NULL);
        /* Opening a file will fail with this, but many programs hide HDF5's messages. */
        if (refusal.code != OK)
            error_warn("%s", refusal.text);
    }
    report_start(now.report);
    if (now.trace)
        trace_start(now.trace);
    profiling = now.report != REPORT_NONE || now.trace;
}

unsigned observe_call_begin(const char *call)
{
    unsigned token = profile_call_begin(call) | (has_object ? OUTER_HAS_OBJECT : 0);
    has_object = false;
    depth++;
    return token;
}

void observe_call_end(unsigned token)
{
    const struct failure *failure = error_latest();
    profile_call_end(token & ~(unsigned)OUTER_HAS_OBJECT,
                     failure->code == OK ? NULL : failure->text);
    has_object = token & OUTER_HAS_OBJECT;
    if (--depth == 0)
        usage_end_call();
}

void observe_identifier(hid_t id)
{
    if (has_object || depth == 0)
        return;
    has_object = true; /* Looking at the identifier comes back here. */
    const struct location *location = id_location_peek(id);
    has_object = location && location->object;
    if (!has_object)
        return;
    usage_note_file(location->object->file->usage);
    usage_note_path(location->object->file->usage, location->object);
    trace_note(NOTE_FILE, location->object->file->path);
    trace_note(NOTE_OBJECT, location->path);
    if (id_kind(id) == H5I_ATTR) {
        const struct attribute_handle *handle = id_object(id, H5I_ATTR);
        observe_name(handle->attribute->edit.name);
    }
}

void observe_name(const char *name)
{
    trace_note(NOTE_NAME, name);
}
