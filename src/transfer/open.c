#include "transfer/open.h"

#include "base/checked.h"
#include "report/report.h"

static bool same_identity(struct file_identity a, struct file_identity b)
{
    return a.device == b.device && a.inode == b.inode;
}

/* As in "lustre:/scratch/out.h5", which only MPI-IO understands. */
static bool names_file_system(const char *path)
{
    static const char *const prefixes[] = {
        "ufs:", "nfs:", "lustre:", "gpfs:", "xfs:", "daos:", "ime:", "pvfs2:", "panfs:"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* Striping can only be asked for through MPI-IO. */
static bool uses_mpiio(const struct open_request *request)
{
    if (!request->parallel)
        return false;
    for (const char *key = request->hints; key && *key; key += strlen(key) + 1) {
        if (strncmp(key, "striping_", strlen("striping_")) == 0)
            return true;
        key += strlen(key) + 1;
    }
    return request->team->use_mpiio || names_file_system(request->path);
}

/* The file that this open must share, since two views of one file would ruin each other. */
static struct file *already_open(const struct open_request *request)
{
    struct file_identity identity = {0};
    bool exists = request->disk_path && storage_identify(&identity, request->disk_path);
    for (struct file *file = file_first(); file; file = file->next) {
        bool same = file->identity.reading == request->reading &&
                    (exists ? same_identity(file->identity, identity)
                            : request->known_by_name && file->identity.inode == 0 &&
                                  strcmp(file->path, request->path) == 0);
        if (same && (file->team == request->team || file->team->size + request->team->size == 2))
            return file;
    }
    return NULL;
}

static status share(struct file **out, struct file *file, const struct open_request *request)
{
    REQUIRE(file, E_NO_FILE, "%s is already open on other ranks", request->path);
    REQUIRE(request->mode != STORAGE_REPLACE, E_NO_FILE,
            "unable to truncate a file which is already open: %s", request->path);
    REQUIRE(request->mode != STORAGE_CREATE_NEW, E_EXISTS, "file exists: %s", request->path);
    REQUIRE(file->writable || request->mode == STORAGE_READ, E_NO_FILE,
            "file is already open for read-only: %s", request->path);
    REQUIRE(!request->follows_writer || file->medium.follows_writer || file->writable, E_NO_FILE,
            "%s is already open without H5F_ACC_SWMR_READ", request->path);
    *out = file;
    return OK;
}

/* A live writer may lengthen the file, or rewrite the superblock, in the middle of a reading. */
static status load_patiently(status (*load)(struct file *file), struct file *file)
{
    for (int attempt = 1;; attempt++) {
        status loaded = load(file);
        if ((loaded != E_TRUNCATED && loaded != E_CORRUPT) ||
            !medium_await_writer(&file->medium, attempt))
            return loaded;
        error_clear();
        medium_forget(&file->medium);
    }
}

status session_refresh(struct file *file)
{
    return load_patiently(file_refresh, file);
}

static status is_blank(bool *out, struct file *file, enum storage_mode mode)
{
    uint64_t size = 1;
    if (mode == STORAGE_UPDATE)
        TRY(storage_size(&size, file->medium.storage));
    *out = storage_mode_creates(mode) || size == 0;
    return OK;
}

/* Rank zero goes first: it creates the file and the claims, which the others then find. */
static status prepare(struct file *file, uint64_t *ticket, const struct open_request *request)
{
    bool leads = file->team->rank == 0, blank = false;
    enum storage_mode mode =
        leads || !storage_mode_creates(request->mode) ? request->mode : STORAGE_UPDATE;
    if (!file->medium.storage)
        TRY(request->open_storage(&file->medium.storage, request->context, mode));
    if (request->disk_path)
        (void)storage_identify(&file->identity, request->disk_path);
    file->identity.reading = request->reading;
    if (leads)
        TRY(is_blank(&blank, file, mode));
    TRY(blank ? file_format(file, &request->blueprint) : load_patiently(file_load, file));
    if (!file->writable)
        return OK;
    return file_open_claims(file, ticket);
}

/* New space is taken to read as zeros, so what a killed job left beyond the end must go. */
static status find_excess(uint64_t *excess, struct file *file, const struct open_request *request)
{
    uint64_t size = 0;
    if (request->mode == STORAGE_UPDATE)
        TRY(storage_size(&size, file->medium.storage));
    *excess = size > file->medium.end;
    return OK;
}

static status follow(struct file *file, uint64_t ticket, struct file_identity leader,
                     const struct open_request *request)
{
    TRY(prepare(file, &ticket, request));
    REQUIRE(!file->team->one_host || same_identity(file->identity, leader), E_NO_FILE,
            "%s is not the file that rank 0 opened", request->path);
    return OK;
}

static status connect(struct file *file, const struct open_request *request, bool mpiio)
{
    struct team *team = file->team;
    if (mpiio)
        TRY(storage_open_mpiio(&file->medium.storage, request->path, request->mode, team,
                               request->hints));
    enum { TICKET, DEVICE, INODE, EXCESS, WORDS };
    uint64_t words[WORDS] = {0};
    status led = team->rank == 0 ? prepare(file, &words[TICKET], request) : OK;
    if (team->rank == 0 && led == OK)
        led = find_excess(&words[EXCESS], file, request);
    TRY(team_agree(team, led));
    words[DEVICE] = file->identity.device;
    words[INODE] = file->identity.inode;
    TRY(team_max(team, words, WORDS));
    struct file_identity leader = {.device = words[DEVICE], .inode = words[INODE]};
    TRY(team_agree(team, team->rank == 0 ? OK : follow(file, words[TICKET], leader, request)));
    return words[EXCESS] ? team_agree(team, file_cut_to_end(file)) : OK;
}

static status open_new(struct file **out, const struct open_request *request, bool mpiio)
{
    struct team *team = request->team;
    struct file *file = NULL;
    uint32_t number = ++team->files_opened;
    status opened = team_agree(team, file_new(&file, team, request->path));
    if (!file)
        return opened;
    if (opened == OK) {
        file->number = number;
        file->writable = request->mode != STORAGE_READ;
        file->parallel = request->parallel;
        file->medium.follows_writer = request->follows_writer;
        file->low_bound = request->low_bound;
        file->high_bound = request->high_bound;
        file->alignment = request->alignment;
        file->alignment_threshold = request->alignment_threshold;
        opened = connect(file, request, mpiio);
    }
    if (opened == OK) {
        *out = file;
        return OK;
    }
    struct failure first = {0};
    (void)error_keep(&first, opened);
    (void)error_keep(&first, file_dispose(file));
    return error_restore(&first);
}

/* Ranks may reach one file by different folders, but not by different names. */
static uint64_t name_hash(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return hash_bytes(name, strlen(name));
}

status open_together(struct file **out, const struct open_request *request)
{
    struct team *team = request->team;
    struct file *file = already_open(request);
    enum { NAME, NOT_NAME, MODE, NOT_MODE, SHARED, MPIIO, ALIGNMENT, THRESHOLD, REPORT, WORDS };
    uint64_t words[WORDS] = {
        [NAME] = name_hash(request->path),
        [NOT_NAME] = ~name_hash(request->path),
        [MODE] = request->mode,
        [NOT_MODE] = ~(uint64_t)request->mode,
        [SHARED] = file != NULL,
        [MPIIO] = uses_mpiio(request),
        [ALIGNMENT] = request->alignment,
        [THRESHOLD] = request->alignment_threshold,
        [REPORT] = report_wish(),
    };
    TRY(team_max(team, words, WORDS));
    REQUIRE(words[NAME] == ~words[NOT_NAME], E_ARGUMENT,
            "the ranks of one communicator gave different file names; rank %u gave %s", team->rank,
            request->path);
    REQUIRE(words[MODE] == ~words[NOT_MODE], E_ARGUMENT,
            "the ranks disagree about whether to read, update or create %s", request->path);

    struct open_request agreed = *request;
    agreed.alignment = words[ALIGNMENT];
    agreed.alignment_threshold = words[THRESHOLD];
    TRY(words[SHARED] ? team_agree(team, share(&file, file, request))
                      : open_new(&file, &agreed, words[MPIIO]));
    if (words[REPORT] && !words[SHARED])
        file->usage = usage_begin(file->path);
    file->released = false;
    file->users++;
    *out = file_retain(file);
    return OK;
}
