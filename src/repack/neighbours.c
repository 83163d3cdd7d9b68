/* The other files that IN's links and datasets name, none of which OUT may replace. */
#include "repack/job.h"

#include <limits.h>

static bool replaces_in_folder(const struct job *job, const char *before, int before_length,
                               const char *folder, int length, const char *name)
{
    char path[PATH_MAX];
    int needed =
        snprintf(path, sizeof path, "%.*s%.*s/%s", before_length, before, length, folder, name);
    return needed > 0 && (size_t)needed < sizeof path && draft_replaces(&job->draft, path);
}

/* Looks where a reader would: beside IN, and in the folders that the variable lists. */
static bool replaces_near(const struct job *job, const char *name, const char *variable)
{
    static const char origin_mark[] = "${ORIGIN}";
    const char *slash = strrchr(job->options->in, '/');
    const char *origin = slash ? job->options->in : ".";
    int origin_length = slash ? (int)(slash - origin) : 1;
    if (draft_replaces(&job->draft, name) ||
        replaces_in_folder(job, origin, origin_length, "", 0, name))
        return true;
    for (const char *folder = getenv(variable); folder && *folder; folder += *folder == ':') {
        bool from_origin = strncmp(folder, origin_mark, strlen(origin_mark)) == 0;
        folder += from_origin ? strlen(origin_mark) : 0;
        int length = (int)strcspn(folder, ":");
        if (replaces_in_folder(job, origin, from_origin ? origin_length : 0, folder, length, name))
            return true;
        folder += length;
    }
    return false;
}

status neighbour_spare(const struct job *job, const char *name, const char *variable)
{
    /* An absolute name that does not exist is looked for by its last part. */
    struct stat facts;
    bool moved = job->draft.replaces && name[0] == '/' && stat(name, &facts) != 0;
    REQUIRE(!job->draft.replaces ||
                !replaces_near(job, moved ? strrchr(name, '/') + 1 : name, variable),
            E_ARGUMENT, "it needs the file %s, which OUT would replace", name);
    return OK;
}

status neighbours_of_dataset_spare(const struct job *job, const struct form *form)
{
    if (!job->draft.replaces)
        return OK;
    char name[PATH_MAX] = ""; /* The last byte stays zero. */
    for (unsigned i = 0; i < form->external_count; i++) {
        CALL(H5Pget_external(form->creation, i, sizeof name - 1, name, NULL, NULL));
        TRY(neighbour_spare(job, name, "HDF5_EXTFILE_PREFIX"));
    }
    size_t mappings = 0;
    if (form->layout == H5D_VIRTUAL)
        CALL(H5Pget_virtual_count(form->creation, &mappings));
    for (size_t i = 0; i < mappings; i++) {
        CALL(H5Pget_virtual_filename(form->creation, i, name, sizeof name));
        TRY(neighbour_spare(job, name, "HDF5_VDS_PREFIX"));
    }
    return OK;
}
