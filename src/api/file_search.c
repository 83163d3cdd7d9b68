/* Finding and opening a file that another file names. */
#include "api/driver.h"
#include "api/file_handle.h"

static const char ORIGIN[] = "${ORIGIN}";

struct search {
    struct file_handle *from;
    const char *name;
    struct opening opening; /* For any path that is tried. */
    struct buffer path;
    struct file_identity identity;
    bool found;
};

void file_handle_print_folder(struct buffer *out, const struct file_handle *near,
                              const char *folder, size_t length)
{
    bool relative = length >= strlen(ORIGIN) && strncmp(folder, ORIGIN, strlen(ORIGIN)) == 0;
    size_t skipped = relative ? strlen(ORIGIN) : 0;
    if (relative)
        buffer_print(out, "%s/", near->folder);
    buffer_print(out, "%.*s", (int)(length - skipped), folder + skipped);
}

static void look_in(struct search *search, const char *folder, size_t length)
{
    if (search->found)
        return;
    search->path.size = 0;
    file_handle_print_folder(&search->path, search->from, folder, length);
    bool needs_slash = search->path.size > 0 && search->path.data[search->path.size - 1] != '/';
    buffer_print(&search->path, "%s%s", needs_slash ? "/" : "", search->name);
    search->opening.path = buffer_text(&search->path);
    if (opening_exists(&search->found, &search->opening) != OK)
        error_clear(); /* The driver can make nothing of this name. */
    if (search->found)
        (void)storage_identify(&search->identity, search->opening.path);
}

/* A file named by an absolute path may have moved, so it is then looked for by its last part. */
static void look_everywhere(struct search *search, const char *variable, const char *prefix)
{
    if (search->name[0] == '/') {
        look_in(search, "", 0);
        search->name = strrchr(search->name, '/') + 1;
    }
    for (const char *list = getenv(variable); list && *list;) {
        size_t length = strcspn(list, ":");
        look_in(search, list, length);
        list += length + (list[length] == ':');
    }
    if (prefix && prefix[0])
        look_in(search, prefix, strlen(prefix));
    look_in(search, ORIGIN, strlen(ORIGIN));
    look_in(search, "", 0);
    AUTO_FREE char *real = search->found ? NULL : realpath(search->from->name, NULL);
    if (real)
        look_in(search, real, (size_t)(strrchr(real, '/') - real));
}

/* One rank cannot open or close a team's file by itself, so it borrows the team's handle. */
static struct file_handle *shared_with_others(struct file_identity identity)
{
    for (struct file_handle *handle = file_handle_first(); handle; handle = handle->next) {
        const struct file *file = handle->file;
        if (file->team->size > 1 && file->identity.device == identity.device &&
            file->identity.inode == identity.inode)
            return handle;
    }
    return NULL;
}

bool file_in_memory(const char *name)
{
    for (const struct file_handle *open = file_handle_first(); open; open = open->next)
        if (open->file->identity.inode == 0 && strcmp(open->name, name) == 0)
            return true;
    return false;
}

static unsigned flags_to_follow(const struct file_handle *from, unsigned flags)
{
    const struct file *parent = from->file;
    if (flags == H5F_ACC_DEFAULT)
        flags = parent->writable                ? H5F_ACC_RDWR
                : parent->medium.follows_writer ? H5F_ACC_SWMR_READ
                                                : H5F_ACC_RDONLY;
    /* Ranks that each opened it for writing would ruin it. */
    return parent->team->size > 1 ? flags & H5F_ACC_SWMR_READ : flags;
}

/* One rank opens the file alone, and the settings of a registered driver may stand for one file. */
static bool can_follow_with(hid_t access, bool inherited)
{
    const struct fapl *fapl = plist_fapl(access);
    return !fapl ||
           (fapl->driver->kind != DRIVER_MPIO &&
            !(inherited && fapl->driver->kind == DRIVER_REGISTERED && !fapl->driver->class.cmp));
}

status file_handle_follow(struct file_handle **out, struct file_handle *from, const char *name,
                          const char *variable, const char *prefix, hid_t fapl, unsigned flags)
{
    bool inherited = fapl == H5P_DEFAULT;
    if (inherited)
        fapl = from->access;
    if (!can_follow_with(fapl, inherited))
        fapl = H5P_DEFAULT;
    struct search search = {.from = from, .name = name};
    TRY(opening_prepare(&search.opening, name, STORAGE_READ, fapl));
    look_everywhere(&search, variable, prefix);
    CLEANUP(buffer_free) struct buffer path = search.path;
    TRY(buffer_status(&path));
    if (search.found && (*out = shared_with_others(search.identity))) {
        (*out)->holders++;
        return OK;
    }
    REQUIRE(search.found || search.opening.fapl->image.bytes || file_in_memory(name), E_NOT_FOUND,
            "unable to find file '%s'", name);
    TRY(file_handle_open(out, search.found ? buffer_text(&path) : name,
                         flags_to_follow(from, flags), H5P_DEFAULT, fapl, OK));
    (*out)->parent = file_retain(from->file);
    (*out)->degree = H5F_CLOSE_WEAK;
    return OK;
}
