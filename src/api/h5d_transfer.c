/* H5D: reading and writing, and measuring what a read would allocate. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/file_handle.h"
#include "api/h5d.h"
#include "api/h5s.h"
#include "api/h5t.h"
#include "api/virtual.h"
#include "base/checked.h"

/* One dataset's arguments. */
struct request {
    hid_t dataset, type, memory_space, file_space;
    const void *buffer;
};

/* What a transfer points at, beyond the caller's own objects. */
struct extras {
    struct location *location;
    struct space *listed; /* The transfer list's selection, in the dataset's extent. */
    struct buffer prefix;
};

static void extras_free(struct extras *extras)
{
    space_free(extras->listed);
    buffer_free(&extras->prefix);
}

static bool is_virtual(const struct transfer *transfer)
{
    return transfer->dataset->dataset->layout.kind == H5D_VIRTUAL;
}

static status select_as_listed(struct transfer *out, struct extras *extras, const struct dxpl *dxpl)
{
    REQUIRE(dxpl->selection, E_ARGUMENT, "the file dataspace is H5S_PLIST, but the list has none");
    struct virtual *virtual = NULL;
    if (is_virtual(out))
        TRY(virtual_of(&virtual, extras->location));
    TRY(space_create(&extras->listed, virtual ? &virtual->extent : &out->dataset->dataset->extent));
    out->file_space = extras->listed;
    return space_select_copy(extras->listed, dxpl->selection);
}

static status find_spaces(struct transfer *out, struct extras *extras,
                          const struct request *request, const struct dxpl *dxpl)
{
    REQUIRE(request->file_space != H5S_BLOCK, E_ARGUMENT, "H5S_BLOCK is not a file dataspace");
    REQUIRE(request->memory_space != H5S_PLIST, E_ARGUMENT, "H5S_PLIST is not a memory dataspace");
    if (request->file_space == H5S_PLIST)
        TRY(select_as_listed(out, extras, dxpl));
    else if (request->file_space != H5S_ALL && !(out->file_space = id_space(request->file_space)))
        return E_IDENTIFIER;
    if (request->memory_space == H5S_ALL)
        out->memory_space = out->file_space;
    else if (request->memory_space != H5S_BLOCK &&
             !(out->memory_space = id_space(request->memory_space)))
        return E_IDENTIFIER;
    return OK;
}

/* What the transfer list says. */
static struct transfer transfer_of(const struct dxpl *dxpl, hid_t dxpl_id, bool writing)
{
    struct transfer transfer = {.writing = writing,
                                .collective = dxpl->mode == H5FD_MPIO_COLLECTIVE,
                                .verify_checksums = dxpl->edc_check != H5Z_DISABLE_EDC,
                                .transform = dxpl->transform,
                                .convert = dxpl->convert};
    transfer.convert.list = dxpl_id;
    return transfer;
}

/* Sets out->dataset as soon as it is known. */
static status prepare(struct transfer *out, struct extras *extras, const struct request *request,
                      const struct dxpl *dxpl)
{
    struct location *location = extras->location = id_object(request->dataset, H5I_DATASET);
    out->dataset = location ? location->object : NULL;
    out->buffer = (void *)request->buffer;
    if (!location || !(out->memory_type = id_type(request->type)))
        return E_IDENTIFIER;
    TRY(dataset_apply_access(out, &extras->prefix, location, plist_dapl(location->access)));
    return find_spaces(out, extras, request, dxpl);
}

static status run(const struct transfer *transfer, struct location *location)
{
    struct dataset *dataset;
    if (dataset_of(&dataset, transfer->dataset) == OK && is_virtual(transfer))
        return virtual_transfer(transfer, location, plist_dapl(location->access));
    return transfer_run(transfer);
}

/* With no dataset to go by, the other ranks can only be waiting if there is one team. */
static struct file *only_shared_file(void)
{
    struct file *found = NULL;
    for (const struct file_handle *handle = file_handle_first(); handle; handle = handle->next) {
        struct file *file = handle->file;
        if (file->team->size > 1 && found && found->team != file->team)
            return NULL;
        if (file->team->size > 1)
            found = file;
    }
    return found;
}

/* A rank with bad arguments still attends a collective transfer. */
static status decline(const struct transfer *transfer, status failure)
{
    if (!transfer->collective)
        return failure;
    struct file *file = transfer->dataset ? transfer->dataset->file : only_shared_file();
    return file ? transfer_decline(file, transfer->writing, failure) : failure;
}

static void note_mode(struct dxpl *dxpl, const struct transfer *transfer)
{
    const struct dataset *dataset = transfer->dataset->dataset;
    bool parallel = transfer->dataset->file->parallel;
    if (dxpl == plist_dxpl(H5P_DEFAULT) || !dataset || !parallel)
        return;
    dxpl->no_collective_cause = transfer->collective ? 0 : H5D_MPIO_SET_INDEPENDENT;
    if (transfer->collective)
        dxpl->actual_io_mode = dataset->layout.kind == H5D_CHUNKED ? H5D_MPIO_CHUNK_COLLECTIVE
                                                                   : H5D_MPIO_CONTIGUOUS_COLLECTIVE;
    else
        dxpl->actual_io_mode = H5D_MPIO_NO_COLLECTIVE;
}

static herr_t move_one(struct request request, hid_t dxpl_id, bool writing)
{
    struct dxpl *dxpl = plist_dxpl(dxpl_id);
    if (!dxpl)
        return -1;
    struct transfer transfer = transfer_of(dxpl, dxpl_id, writing);
    CLEANUP(extras_free) struct extras extras = {0};
    status ready = prepare(&transfer, &extras, &request, dxpl);
    if ((ready == OK ? run(&transfer, extras.location) : decline(&transfer, ready)) != OK)
        return -1;
    note_mode(dxpl, &transfer);
    return 0;
}

herr_t H5Dread(hid_t dataset, hid_t type, hid_t memory_space, hid_t file_space, hid_t dxpl,
               void *buffer)
{
    API_SCOPE;
    return move_one((struct request){dataset, type, memory_space, file_space, buffer}, dxpl, false);
}

herr_t H5Dwrite(hid_t dataset, hid_t type, hid_t memory_space, hid_t file_space, hid_t dxpl,
                const void *buffer)
{
    API_SCOPE;
    return move_one((struct request){dataset, type, memory_space, file_space, buffer}, dxpl, true);
}

struct requests {
    size_t count;
    const hid_t *datasets, *types, *memory_spaces, *file_spaces;
    const void *const *buffers;
};

struct batch {
    size_t count;
    struct transfer *transfers;
    struct extras *extras;
    bool has_virtual;
};

static void batch_free(struct batch *batch)
{
    for (size_t i = 0; batch->extras && i < batch->count; i++)
        extras_free(&batch->extras[i]);
    free(batch->extras);
    free(batch->transfers);
}

/* Sets model->dataset to the first dataset, once that is known. */
static status prepare_all(struct batch *batch, struct transfer *model, const struct requests *all,
                          const struct dxpl *dxpl)
{
    REQUIRE(all->datasets && all->types && all->memory_spaces && all->file_spaces && all->buffers,
            E_ARGUMENT, "one of the arrays is NULL");
    batch->transfers = calloc(all->count, sizeof *batch->transfers);
    batch->extras = calloc(all->count, sizeof *batch->extras);
    REQUIRE_MEMORY(batch->transfers && batch->extras);
    for (size_t i = 0; i < all->count; i++) {
        struct request request = {all->datasets[i], all->types[i], all->memory_spaces[i],
                                  all->file_spaces[i], all->buffers[i]};
        struct transfer *transfer = &batch->transfers[i];
        *transfer = *model;
        status ready = prepare(transfer, &batch->extras[i], &request, dxpl);
        model->dataset = batch->transfers[0].dataset;
        TRY(ready);
        REQUIRE(transfer->dataset->file == model->dataset->file, E_ARGUMENT,
                "the datasets are in different files");
        batch->has_virtual |= is_virtual(transfer);
        if (!is_virtual(transfer))
            TRY(transfer_check(transfer));
    }
    return OK;
}

static status run_all(const struct batch *batch)
{
    if (!batch->has_virtual)
        return transfer_run_many(batch->transfers, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        TRY(run(&batch->transfers[i], batch->extras[i].location));
    return OK;
}

static herr_t move_many(struct requests all, hid_t dxpl_id, bool writing)
{
    struct dxpl *dxpl = plist_dxpl(dxpl_id);
    if (!dxpl)
        return -1;
    struct transfer model = transfer_of(dxpl, dxpl_id, writing);
    CLEANUP(batch_free) struct batch batch = {.count = all.count};
    status ready = all.count > 0 ? prepare_all(&batch, &model, &all, dxpl) : OK;
    if (ready != OK || all.count == 0)
        return api_herr(decline(&model, ready));
    if (run_all(&batch) != OK)
        return -1;
    note_mode(dxpl, &model);
    return 0;
}

herr_t H5Dread_multi(size_t count, hid_t datasets[], hid_t types[], hid_t memory_spaces[],
                     hid_t file_spaces[], hid_t dxpl, void *buffers[])
{
    API_SCOPE;
    return move_many((struct requests){count, datasets, types, memory_spaces, file_spaces,
                                       (const void *const *)buffers},
                     dxpl, false);
}

herr_t H5Dwrite_multi(size_t count, hid_t datasets[], hid_t types[], hid_t memory_spaces[],
                      hid_t file_spaces[], hid_t dxpl, const void *buffers[])
{
    API_SCOPE;
    return move_many((struct requests){count, datasets, types, memory_spaces, file_spaces, buffers},
                     dxpl, true);
}

static void *allocate_counted(size_t size, void *total)
{
    *(hsize_t *)total += size;
    return malloc(size);
}

/* Reads the selection, and counts what that allocates. */
static status measure(hsize_t *out, hid_t dataset, hid_t type, hid_t space_id)
{
    const struct space *space = id_space(space_id);
    if (!space)
        return E_IDENTIFIER;
    REQUIRE_RESULT(out);
    TRY(space_check_set(space));

    hsize_t total = 0;
    struct transfer transfer = {.verify_checksums = true,
                                .convert = {.allocate = allocate_counted, .allocate_info = &total}};
    CLEANUP(extras_free) struct extras extras = {0};
    TRY(prepare(&transfer, &extras, &(struct request){dataset, type, H5S_BLOCK, space_id, NULL},
                plist_dxpl(H5P_DEFAULT)));
    uint64_t count = space_selected(space);
    AUTO_FREE void *elements = calloc(max_u64(count, 1), type_size(transfer.memory_type));
    REQUIRE_MEMORY(elements);
    transfer.buffer = elements;

    status read = run(&transfer, extras.location);
    type_reclaim(transfer.memory_type, elements, count, NULL);
    if (read == OK)
        *out = total;
    return read;
}

herr_t H5Dvlen_get_buf_size(hid_t dataset, hid_t type, hid_t space, hsize_t *size)
{
    API_SCOPE;
    return api_herr(measure(size, dataset, type, space));
}
