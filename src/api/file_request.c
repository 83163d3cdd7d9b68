#include "api/file_request.h"

#include "api/plist_internal.h"

static status draw_blueprint(struct file_request *request, hid_t fcpl_id)
{
    const struct fcpl *fcpl = plist_fcpl(fcpl_id);
    const struct fapl *fapl = request->opening.fapl;
    if (!fcpl)
        return E_IDENTIFIER;
    REQUIRE(fapl->alignment <= 1 || fcpl->user_block % fapl->alignment == 0, E_ARGUMENT,
            "the user block's size must be a multiple of the alignment");
    REQUIRE(!storage_mode_creates(request->open.mode) ||
                fcpl->space.strategy == H5F_FSPACE_STRATEGY_PAGE ||
                plist_or_default(request->opening.access, PART_FAPL)->tuning.page_buffer_size == 0,
            E_NO_FILE, "a page buffer needs the file space strategy H5F_FSPACE_STRATEGY_PAGE");
    REQUIRE(space_policy_is_default(&fcpl->space) || fapl->high_bound >= H5F_LIBVER_V110,
            E_ARGUMENT,
            "a file space strategy needs a high version bound of H5F_LIBVER_V110 or later");
    struct file_blueprint *out = &request->open.blueprint;
    out->superblock =
        (struct superblock){.version = request->open.low_bound >= H5F_LIBVER_V110 ? 3 : 2,
                            .base = fcpl->user_block,
                            .widths = fcpl->widths,
                            .group_leaf_k = fcpl->group_leaf_k,
                            .group_node_k = fcpl->group_node_k,
                            .chunk_node_k = fcpl->chunk_node_k,
                            .space = fcpl->space,
                            .sharing = fcpl->sharing};
    out->root_header = plist_ocpl(fcpl_id)->header;
    out->root_links = plist_gcpl(fcpl_id)->links;
    return OK;
}

static status open_storage(struct storage **out, const void *context, enum storage_mode mode)
{
    struct opening opening = *(const struct opening *)context;
    opening.mode = mode;
    return opening_run(out, &opening);
}

/* A file image, and a file whose driver cannot compare files, is never one that is already open. */
static status identify(struct file_request *request)
{
    const struct fapl *fapl = request->opening.fapl;
    const struct driver *driver = fapl->driver;
    struct open_request *open = &request->open;
    bool in_memory = driver->kind == DRIVER_CORE, registered = driver->kind == DRIVER_REGISTERED;
    if (in_memory || registered || driver->first_path)
        open->reading = (uint64_t)driver->id;
    if (fapl->image.bytes || !driver->class.cmp)
        return OK;
    open->known_by_name = in_memory || registered;
    if (in_memory && !core_settings_of(fapl)->backing_store && storage_mode_creates(open->mode))
        return OK;
    TRY(opening_first_path(&request->disk_path, &request->opening));
    open->disk_path = buffer_text(&request->disk_path);
    return OK;
}

static status check_swmr(struct file_request *request, unsigned flags)
{
    bool writable = request->open.mode != STORAGE_READ;
    REQUIRE(!(flags & H5F_ACC_SWMR_WRITE) || writable, E_ARGUMENT,
            "H5F_ACC_SWMR_WRITE needs H5F_ACC_RDWR");
    REQUIRE(!(flags & H5F_ACC_SWMR_READ) || !writable, E_ARGUMENT,
            "H5F_ACC_SWMR_READ needs H5F_ACC_RDONLY");
    unsigned long features;
    TRY(driver_features(&features, request->opening.fapl->driver));
    REQUIRE(features & H5FD_FEAT_SUPPORTS_SWMR_IO, E_UNSUPPORTED,
            "this file driver does not support a single writer with many readers (SWMR)");
    request->open.follows_writer = !writable;
    if (writable && request->open.low_bound < H5F_LIBVER_V110)
        request->open.low_bound = H5F_LIBVER_V110;
    REQUIRE(request->open.low_bound <= request->open.high_bound, E_ARGUMENT,
            "SWMR needs a high version bound of H5F_LIBVER_V110 or later");
    return OK;
}

status file_request_make(struct file_request *out, const char *name, unsigned flags, hid_t fcpl,
                         hid_t fapl_id)
{
    struct opening *opening = &out->opening;
    REQUIRE(name && name[0], E_ARGUMENT, "invalid file name: it is empty");
    TRY(opening_prepare(opening, name, STORAGE_READ, fapl_id));
    TRY(opening_mode(&opening->mode, opening, flags));
    const struct fapl *fapl = opening->fapl;
    bool parallel = fapl->driver->kind == DRIVER_MPIO;
    if (parallel)
        opening->locking = LOCKING_OFF;
    out->open = (struct open_request){.path = name,
                                      .team = out->open.team,
                                      .mode = opening->mode,
                                      .parallel = parallel,
                                      .open_storage = open_storage,
                                      .context = opening,
                                      .hints = fapl->hints,
                                      .low_bound = fapl->low_bound,
                                      .high_bound = fapl->high_bound,
                                      .alignment = fapl->alignment,
                                      .alignment_threshold = fapl->alignment_threshold};
    if (flags & (H5F_ACC_SWMR_READ | H5F_ACC_SWMR_WRITE))
        TRY(check_swmr(out, flags));
    TRY(identify(out));
    return opening->mode == STORAGE_READ ? OK : draw_blueprint(out, fcpl);
}
