/* MPI_Info as plain text. */
#include "team/mpi_setup.h"

#include "base/buffer.h"
#include "base/memory.h"

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

static status capture_one(struct buffer *hints, MPI_Info info, int index)
{
    char key[MPI_MAX_INFO_KEY + 1], value[MPI_MAX_INFO_VAL + 1];
    int found;
    TRY_MPI(MPI_Info_get_nthkey, info, index, key);
    TRY_MPI(MPI_Info_get, info, key, MPI_MAX_INFO_VAL, value, &found);
    if (found && key[0]) {
        buffer_put_string(hints, key);
        buffer_put_string(hints, value);
    }
    return OK;
}

status team_hints_capture(char **out, MPI_Info info)
{
    *out = NULL;
    if (info == MPI_INFO_NULL)
        return OK;
    int count;
    TRY_MPI(MPI_Info_get_nkeys, info, &count);
    CLEANUP(buffer_free) struct buffer hints = {0};
    for (int i = 0; i < count; i++)
        TRY(capture_one(&hints, info, i));
    buffer_put_string(&hints, "");
    TRY(buffer_status(&hints));
    *out = (char *)TAKE(hints.data);
    return OK;
}

status team_hints_copy(char **out, const char *hints)
{
    *out = NULL;
    if (!hints)
        return OK;
    const char *end = hints;
    while (*end)
        end = after(after(end));
    size_t size = (size_t)(end - hints) + 1;
    *out = malloc(size);
    REQUIRE_MEMORY(*out);
    memcpy(*out, hints, size);
    return OK;
}

status team_hints_restore(MPI_Info *out, const char *hints)
{
    *out = MPI_INFO_NULL;
    if (!hints)
        return OK;
    TRY_MPI(MPI_Info_create, out);
    for (const char *key = hints; *key; key = after(after(key))) {
        status set = mpi_check(MPI_Info_set(*out, key, after(key)), "MPI_Info_set");
        if (set != OK) {
            TRY_MPI(MPI_Info_free, out);
            return set;
        }
    }
    return OK;
}
