#include "api/file_handle.h"

#include <unistd.h>

#include "api/api.h"
#include "api/file_request.h"
#include "api/mount.h"
#include "api/observe.h"
#include "api/startup.h"
#include "base/shared_text.h"
#include "transfer/session.h"
#include "transfer/transfer.h"

static struct file_handle *handles;

struct file_handle *file_handle_first(void)
{
    return handles;
}

struct file_handle *id_file(hid_t id)
{
    return id_object(id, H5I_FILE);
}

static status shut(struct file_handle *handle)
{
    if (!handle->open)
        return OK;
    struct file_handle **link = &handles;
    while (*link != handle)
        link = &(*link)->next;
    *link = handle->next;
    handle->open = false;
    return session_close(handle->file);
}

status file_handle_release(struct file_handle *handle)
{
    if (--handle->holders > 0)
        return mounts_reap(handle);
    struct failure first = {0};
    (void)error_keep(&first, shut(handle));
    (void)error_keep(&first, id_unhold(handle->access));
    object_release(handle->root.object);
    if (handle->file)
        file_release(handle->file);
    if (handle->parent)
        file_release(handle->parent);
    shared_text_drop(handle->root.path);
    free(handle->name);
    free(handle->folder);
    free(handle);
    return error_restore(&first);
}

void file_handle_drop(struct file_handle *handle)
{
    if (handle->holders > 1 + mounts_holding(handle)) {
        handle->holders--;
        return;
    }
    struct failure earlier = *error_latest();
    struct file *parent = handle->parent ? file_retain(handle->parent) : NULL;
    status released = file_handle_release(handle);
    if (released != OK && parent && !parent->closed)
        (void)error_keep(&parent->deferred, released);
    else if (released != OK)
        error_warn("%s", error_latest()->text);
    if (parent)
        file_release(parent);
    error_clear();
    (void)error_restore(&earlier);
}

static status find_folder(char **out, const char *name)
{
    AUTO_FREE char *here = name[0] == '/' ? NULL : getcwd(NULL, 0);
    const char *slash = strrchr(name, '/');
    /* If the working folder has been removed, a relative path is the best there is. */
    const char *start = here ? here : name[0] == '/' ? "" : ".";
    if (asprintf(out, "%s%s%.*s", start, slash && name[0] != '/' ? "/" : "",
                 slash ? (int)(slash - name) : 0, name) < 0)
        *out = NULL;
    REQUIRE_MEMORY(*out);
    return OK;
}

/* Everything that can fail on one rank alone comes before the file is opened. */
static status handle_new(struct file_handle **out, const char *name, hid_t fapl)
{
    struct file_handle *handle = *out = calloc(1, sizeof *handle);
    REQUIRE_MEMORY(handle);
    handle->id = H5I_INVALID_HID;
    handle->holders = 1;
    handle->root.file = handle;
    handle->root.path = shared_text_copy("/");
    handle->name = strdup(name);
    REQUIRE_MEMORY(handle->root.path && handle->name);
    TRY(find_folder(&handle->folder, name));
    return fapl == H5P_DEFAULT ? OK : plist_hold_access(&handle->access, fapl);
}

/* Two openings of one file share its lock. */
static status check_agrees(const struct file_handle *handle, const struct file_handle *earlier)
{
    if (handle->file->parallel || handle->file != earlier->file)
        return OK;
    REQUIRE(handle->locking == earlier->locking, E_NO_FILE,
            "file locking flag values don't match: %s is already open with another setting",
            handle->name);
    return OK;
}

static status attach(struct file_handle *handle)
{
    struct file_handle **last = &handles;
    while (*last)
        last = &(*last)->next;
    *last = handle;
    handle->open = true;
    for (const struct file_handle *other = handles; other != handle; other = other->next) {
        TRY(check_agrees(handle, other));
        handle->small_headers |= other->file == handle->file && other->small_headers;
    }
    struct file *file = handle->file;
    if (handle->degree == H5F_CLOSE_DEFAULT && !file->parallel)
        handle->degree = H5F_CLOSE_WEAK;
    /* One rank's refusal to close would leave the others waiting for it. */
    if (handle->degree == H5F_CLOSE_SEMI && file->team->size > 1)
        handle->degree = H5F_CLOSE_DEFAULT;
    TRY_IN(object_open(&handle->root.object, file, file->superblock.root), "the root group of %s",
           handle->name);
    return object_name(handle->root.object, "/");
}

static status hand_over(struct file_handle **out, struct file_handle *handle, status made)
{
    if (made == OK)
        *out = handle;
    else if (handle)
        file_handle_drop(handle);
    return made;
}

status file_handle_admit_readers(struct file_handle *handle)
{
    struct file *file = handle->file;
    TRY(file_check_writable(file));
    REQUIRE(!file->parallel, E_UNSUPPORTED,
            "Tutti does not support a single writer with many readers (SWMR) on the mpio driver");
    REQUIRE(file->superblock.version >= 3, E_ARGUMENT,
            "SWMR needs a file superblock version of at least 3: create %s with a low version "
            "bound of H5F_LIBVER_V110 or later",
            handle->name);
    if (file->low_bound < H5F_LIBVER_V110)
        file->low_bound = H5F_LIBVER_V110;
    file->has_readers = true;
    TRY(session_flush(file, false));
    /* A shared lock lets readers in, and still keeps a second writer out. */
    return handle->locking == LOCKING_OFF ? OK
                                          : storage_lock(file->medium.storage, LOCK_KIND_SHARED);
}

status file_handle_open(struct file_handle **out, const char *name, unsigned flags, hid_t fcpl,
                        hid_t fapl_id, status ready)
{
    PROFILE(observe_name(name));
    const struct fapl *fapl = plist_fapl(fapl_id);
    CLEANUP(file_request_free) struct file_request request = {0};
    if (!fapl)
        return E_IDENTIFIER;
    TRY(access_team(&request.open.team, fapl));
    struct file_handle *handle = NULL;
    struct file *file = NULL;
    if (ready == OK)
        ready = file_request_make(&request, name, flags, fcpl, fapl_id);
    if (ready == OK)
        ready = handle_new(&handle, name, fapl_id);
    status opened = session_open(&file, &request.open, ready);
    if (!handle)
        return opened;
    handle->file = file;
    handle->degree = fapl->close_degree;
    handle->locking = request.opening.locking;
    /* Closing takes every rank, so all must give the file up if one does. */
    TRY(hand_over(out, handle, opened == OK ? team_agree(file->team, attach(handle)) : opened));
    opened = flags & H5F_ACC_SWMR_WRITE ? file_handle_admit_readers(handle) : OK;
    if (opened != OK)
        file_handle_drop(handle);
    return opened;
}

status file_handle_reopen(struct file_handle **out, const struct file_handle *original)
{
    TRY(file_check_usable(original->file));
    struct file_handle *handle;
    status made = handle_new(&handle, original->name, original->access);
    if (made == OK) /* The working folder may have changed since. */
        made = plist_set_text(&handle->folder, original->folder);
    if (made == OK) {
        handle->file = file_retain(original->file);
        handle->file->users++;
        handle->degree = original->degree;
        handle->locking = original->locking;
        made = attach(handle);
    }
    return hand_over(out, handle, made);
}

/* An identifier that closes may close others, so each is looked up again. */
static status close_objects(const struct file_handle *handle)
{
    AUTO_FREE id_list ids = {0};
    TRY(locations_list(&ids, H5F_OBJ_ALL));
    VECTOR_EACH (id, &ids) {
        const struct location *location = id_location_peek(*id);
        if (location && location->file == handle)
            TRY(id_destroy(*id));
    }
    return OK;
}

/* By default a parallel file closes here even if objects are open in it: waiting for them would
 * make one rank's forgotten identifier hang the others. */
static status close_identifier(void *object)
{
    struct file_handle *handle = object;
    struct failure first = {0};
    handle->id = H5I_INVALID_HID;
    if (handle->degree == H5F_CLOSE_STRONG)
        (void)error_keep(&first, close_objects(handle));
    if (handle->degree == H5F_CLOSE_DEFAULT && !handle->parent && mounts_holding(handle) == 0)
        (void)error_keep(&first, shut(handle));
    else if (handle->open && handle->holders > 1 && handle->file->team->size == 1)
        (void)error_keep(&first, session_flush(handle->file, false));
    (void)error_keep(&first, file_handle_release(handle));
    return error_restore(&first);
}

status file_handle_check_release(const struct file_handle *handle)
{
    REQUIRE(handle->degree != H5F_CLOSE_SEMI || id_references(handle->id) > 1 ||
                handle->holders <= 1 + mounts_holding(handle),
            E_EXISTS, "can't close file, there are objects still open in %s", handle->name);
    return OK;
}

hid_t file_handle_identify(struct file_handle *handle)
{
    if (handle->id != H5I_INVALID_HID)
        return id_retain(handle->id) == OK ? handle->id : H5I_INVALID_HID;
    handle->holders++;
    /* A failure closes the identifier, which must not make this rank close the file alone. */
    H5F_close_degree_t degree = handle->degree;
    handle->degree = H5F_CLOSE_WEAK;
    handle->id = id_register(H5I_FILE, handle, close_identifier);
    handle->degree = degree;
    return handle->id;
}

/* Every rank closes its files in the order of their opening, so all agree on that order. */
static status shut_all(bool only_parallel)
{
    struct failure first = {0};
    for (struct file_handle *handle = handles, *next; handle; handle = next) {
        next = handle->next;
        if (handle->file->parallel || !only_parallel)
            (void)error_keep(&first, shut(handle));
    }
    return error_restore(&first);
}

static void close_before_finalize(void)
{
    CLEANUP(api_leave) struct api api = api_enter("MPI_Finalize", true);
    struct failure first = {0};
    (void)error_keep(&first, shut_all(true));
    for (struct team *team = team_first(); team; team = team->next)
        (void)error_keep(&first, session_leave(team));
    if (first.code != OK && first.code != E_CONFLICT) /* The program cannot see a result. */
        error_warn("in MPI_Finalize: %s", first.text);
    error_clear();
}

void files_start(void)
{
    team_before_finalize(close_before_finalize);
}

status files_stop(void)
{
    status closed = shut_all(false);
    transfers_stop();
    return closed;
}
