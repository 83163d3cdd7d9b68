#include "transfer/session.h"

#include "base/settings.h"
#include "transfer/meeting.h"

status session_open(struct file **out, const struct open_request *request, status ready)
{
    return meeting_open(out, request, ready == OK ? settings_check() : ready);
}

status session_gather(struct team *team)
{
    return meeting_gather(team);
}

static status with_deferred(struct file *file, status result)
{
    if (result == OK)
        result = error_restore(&file->deferred);
    file->deferred.code = OK;
    return result;
}

status session_flush(struct file *file, bool sync)
{
    REQUIRE(!file->closed && !file->released, E_IDENTIFIER, "%s has been closed", file->path);
    return file->writable ? with_deferred(file, meeting_flush(file, sync)) : OK;
}

status session_close(struct file *file)
{
    if (--file->users > 0)
        return session_flush(file, false);
    /* The other ranks are not coming, and the last commit is a sound file. */
    if (file->team->size > 1 && team_process_is_failing()) {
        file->released = true;
        return OK;
    }
    return with_deferred(file, meeting_close(file));
}

status session_leave(struct team *team)
{
    return meeting_leave(team);
}
