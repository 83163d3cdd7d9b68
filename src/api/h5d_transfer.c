/* H5D: reading and writing. */
#include "api/api.h"
#include "api/file_handle.h"
#include "api/h5d.h"
#include "api/h5s.h"
#include "api/h5t.h"
#include "api/plist.h"
#include "transfer/transfer.h"

/* One dataset's arguments. */
struct request {
    hid_t dataset, type, memory_space, file_space;
    const void *buffer;
};

static status find_spaces(struct transfer *out, const struct request *request)
{
    REQUIRE(request->file_space != H5S_BLOCK, E_ARGUMENT, "H5S_BLOCK is not a file dataspace");
    REQUIRE(request->memory_space != H5S_PLIST, E_ARGUMENT, "H5S_PLIST is not a memory dataspace");
    REQUIRE(request->file_space != H5S_PLIST, E_UNSUPPORTED,
            "a selection in the transfer list (H5S_PLIST) is not supported");
    if (request->file_space != H5S_ALL && !(out->file_space = id_space(request->file_space)))
        return error_latest()->code;
    if (request->memory_space == H5S_ALL)
        out->memory_space = out->file_space;
    else if (request->memory_space != H5S_BLOCK &&
             !(out->memory_space = id_space(request->memory_space)))
        return error_latest()->code;
    return OK;
}

/* Sets out->dataset as soon as it is known. */
static status prepare(struct transfer *out, const struct request *request, const struct dxpl *dxpl,
                      bool writing)
{
    const struct location *location = id_object(request->dataset, H5I_DATASET);
    *out = (struct transfer){.dataset = location ? location->object : NULL,
                             .buffer = (void *)request->buffer,
                             .writing = writing,
                             .collective = dxpl->mode == H5FD_MPIO_COLLECTIVE,
                             .verify_checksums = dxpl->edc_check != H5Z_DISABLE_EDC,
                             .convert = dxpl->convert};
    if (!location || !(out->memory_type = id_type(request->type)))
        return error_latest()->code;
    return find_spaces(out, request);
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

static status move(const struct request *request, struct dxpl *dxpl, bool writing)
{
    struct transfer transfer;
    status ready = prepare(&transfer, request, dxpl, writing);
    if (ready != OK)
        return decline(&transfer, ready);
    TRY(transfer_run(&transfer));
    note_mode(dxpl, &transfer);
    return OK;
}

static herr_t move_one(struct request request, hid_t dxpl_id, bool writing)
{
    struct dxpl *dxpl = plist_dxpl(dxpl_id);
    return dxpl ? api_herr(move(&request, dxpl, writing)) : -1;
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

static status prepare_all(struct transfer transfers[], const struct requests *all,
                          const struct dxpl *dxpl, bool writing)
{
    REQUIRE(all->count == 0 || (all->datasets && all->types && all->memory_spaces &&
                                all->file_spaces && all->buffers),
            E_ARGUMENT, "one of the arrays is NULL");
    for (size_t i = 0; i < all->count; i++) {
        struct request request = {all->datasets[i], all->types[i], all->memory_spaces[i],
                                  all->file_spaces[i], all->buffers[i]};
        TRY(prepare(&transfers[i], &request, dxpl, writing));
        REQUIRE(transfers[i].dataset->file == transfers[0].dataset->file, E_ARGUMENT,
                "the datasets are in different files");
        TRY(transfer_check(&transfers[i]));
    }
    return OK;
}

static herr_t move_many(struct requests all, hid_t dxpl_id, bool writing)
{
    struct dxpl *dxpl = plist_dxpl(dxpl_id);
    if (!dxpl)
        return -1;
    struct transfer none = {.writing = writing, .collective = dxpl->mode == H5FD_MPIO_COLLECTIVE};
    AUTO_FREE struct transfer *transfers = calloc(all.count + 1, sizeof *transfers);
    if (!transfers)
        return api_herr(decline(&none, FAIL(E_MEMORY, "out of memory")));
    transfers[0] = none;
    status ready = prepare_all(transfers, &all, dxpl, writing);
    if (ready != OK || all.count == 0)
        return api_herr(decline(&transfers[0], ready));
    if (transfer_run_many(transfers, all.count) != OK)
        return -1;
    note_mode(dxpl, &transfers[0]);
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
