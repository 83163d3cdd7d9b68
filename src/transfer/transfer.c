#include "transfer/transfer.h"

#include "base/checked.h"
#include "model/garbage.h"
#include "model/small_io.h"
#include "report/usage.h"
#include "space/select.h"
#include "transfer/apart.h"
#include "transfer/chunks.h"
#include "transfer/exchange.h"
#include "transfer/meeting.h"
#include "transfer/session.h"

enum { SLICE_BYTES = 512 * KIB };

/* A transfer whose arguments have been checked. */
struct plan {
    const struct transfer *transfer;
    struct dataset *dataset;
    struct selection file, memory;
    uint64_t count;
    struct conversion *conversion;
    bool apart; /* Elements move as the file has them; see apart.h. */
};

static void plan_free(struct plan *plan)
{
    conversion_free(plan->conversion);
}

/* A file dataspace need not have the dataset's extent: it may date from before a resize. Without
 * chunks it may even have another shape, and then numbers the elements in its own. */
static status check_file_space(struct selection *out, const struct dataset *dataset,
                               const struct space *space)
{
    const struct extent *own = space_extent(space);
    *out = (struct selection){space, own};
    TRY(space_check_within(space, own));
    bool chunked = dataset->layout.kind == H5D_CHUNKED;
    uint64_t available = extent_count(&dataset->extent);
    if (!chunked && extent_count(own) <= available)
        return OK;
    if (own->rank != dataset->extent.rank || available == 0) {
        REQUIRE(available > 0, E_RANGE, "it has elements, but the dataset has none");
        REQUIRE(extent_count(own) == available, E_ARGUMENT,
                "its dataspace has %u dimensions, but the dataset has %u", own->rank,
                dataset->extent.rank);
        return OK;
    }
    out->extent = &dataset->extent;
    return space_check_within(space, &dataset->extent);
}

/* A callback may have flushed or resized, which ends what the plan knew of the dataset. */
static status plan_renew(struct plan *plan)
{
    const struct transfer *transfer = plan->transfer;
    TRY(dataset_of(&plan->dataset, transfer->dataset));
    const struct space *file = transfer->file_space;
    REQUIRE(plan->count == (file ? space_selected(file) : extent_count(&plan->dataset->extent)),
            E_CALLBACK, "a callback changed the number of elements to be written");
    return file ? check_file_space(&plan->file, plan->dataset, file) : OK;
}

static status plan_make(struct plan *plan, const struct transfer *transfer)
{
    plan->transfer = transfer;
    TRY(dataset_of(&plan->dataset, transfer->dataset));
    struct dataset *dataset = plan->dataset;
    if (transfer->writing)
        TRY(file_check_writable(dataset->file));
    const struct space *file = transfer->file_space, *memory = transfer->memory_space;
    plan->count = file ? space_selected(file) : extent_count(&dataset->extent);
    REQUIRE(
        !memory || space_selected(memory) == plan->count, E_ARGUMENT,
        "the selections have different numbers of elements: %llu in memory and %llu in the file",
        (unsigned long long)space_selected(memory), (unsigned long long)plan->count);
    TRY(transfer->writing
            ? conversion_plan(&plan->conversion, dataset->type, transfer->memory_type)
            : conversion_plan(&plan->conversion, transfer->memory_type, dataset->type));
    if (plan->count == 0)
        return OK;

    REQUIRE(transfer->buffer, E_ARGUMENT, "the buffer is NULL, but %llu elements are selected",
            (unsigned long long)plan->count);
    if (file)
        TRY_IN(check_file_space(&plan->file, dataset, file), "file selection");
    if (memory) {
        plan->memory = (struct selection){memory, space_extent(memory)};
        TRY_IN(space_check_within(memory, plan->memory.extent), "memory selection");
    }
    size_t size;
    REQUIRE(checked_mul(&size, plan->count, type_size(dataset->type)), E_LIMIT,
            "the selection has more bytes than memory can hold");
    return OK;
}

static status job_from_plan(struct job *job, const struct plan *plan, struct selection memory,
                            void *buffer, bool converting)
{
    const struct transfer *transfer = plan->transfer;
    if (plan->count == 0)
        return OK;
    TRY(job_aim(job, transfer->dataset, plan->count * type_size(plan->dataset->type)));
    job->count = plan->count;
    job->buffer = buffer;
    job->conversion = converting ? plan->conversion : NULL;
    job->memory_size = converting ? type_size(transfer->memory_type) : job->stored_size;
    job->verify_checksums = transfer->verify_checksums;
    job->cache_bytes = transfer->cache_bytes;
    job->small = plan->dataset->external.count == 0 && job->in_place &&
                 plan->count * job->stored_size <= SMALL_TRANSFER;
    if (job->small)
        job->storage = small_io_storage(job->file);
    REQUIRE_MEMORY(job->storage);
    return cutter_begin(job->cutter, plan->file, memory, plan->count);
}

status transfer_check(const struct transfer *transfer)
{
    CLEANUP(plan_free) struct plan plan = {0};
    CLEANUP(job_end) struct job job;
    TRY(job_begin(&job, transfer->dataset->file, transfer->writing));
    TRY_IN(plan_make(&plan, transfer), "dataset %s", object_path(transfer->dataset));
    TRY_IN(job_from_plan(&job, &plan, plan.memory, transfer->buffer, true), "dataset %s",
           object_path(transfer->dataset));
    return OK;
}

static status run_alone(struct job *job)
{
    if (job->count == 0)
        return OK;
    if (job->dataset->layout.kind == H5D_CONTIGUOUS)
        TRY(contiguous_locate(job));
    return job_run_alone(job);
}

static bool is_atomic(const struct file *file)
{
    return file->atomic && file->claims && file->team->size > 1;
}

static status run_atomically(struct job *job)
{
    struct claims *claims = job->file->claims;
    TRY(claims_lock(claims, NULL, ALONE));
    status moved = claims_unlock(claims, NULL, ALONE, run_alone(job));
    if (job->writing)
        file_note_failure(job->file, moved);
    return moved;
}

/* Notes what a write will touch, so that a commit can tell if another rank removed it. */
static status note_write(const struct plan *plan)
{
    struct dataset *dataset = plan->dataset;
    TRY(object_edit(plan->transfer->dataset));
    plan->transfer->dataset->wrote = true;
    if (dataset->layout.kind != H5D_CHUNKED || dataset->file->team->size == 1)
        return OK;
    uint64_t low[MAX_RANK], high[MAX_RANK];
    bool bounded = plan->file.extent == &dataset->extent;
    if (bounded)
        TRY(space_bounds(low, high, plan->file.space));
    for (unsigned d = 0; d < dataset->extent.rank; d++)
        dataset->reach[d] =
            max_u64(dataset->reach[d], bounded ? high[d] + 1 : dataset->extent.dims[d]);
    return OK;
}

/* Reading the values that a write will replace is no transfer of the program's. */
static void note_transfer(const struct plan *plan, bool writing, status ready)
{
    if (ready == OK && writing == plan->transfer->writing)
        usage_note_transfer(plan->dataset, plan->transfer->file_space, plan->count, writing);
}

static status run_job(struct job *job, const struct plan *plan, bool collective, status ready)
{
    PROFILE(note_transfer(plan, job->writing, ready));
    struct file *file = job->file;
    /* The ranks take turns, and then meet with nothing left to move. */
    if (collective && ready == OK && is_atomic(file)) {
        ready = run_atomically(job);
        cutter_end(job->cutter);
        job->count = 0;
    }
    if (collective && file->team->size > 1 && !file->closed)
        return meeting_transfer(job, plan->transfer->followed, ready);
    if (job->writing && (ready == E_MEMORY || ready == E_IO)) /* No mistake of the caller's. */
        file_note_failure(job->file, ready);
    TRY(ready);
    status moved = is_atomic(file) ? run_atomically(job) : run_alone(job);
    if (job->writing && moved == OK && file->team->size > 1 && job->count > 0 &&
        job->dataset->layout.kind == H5D_CHUNKED)
        moved = resize_note_lone_write(job->dataset);
    if (job->writing)
        file_note_failure(file, moved);
    return moved;
}

/* Moves elements that are already as the file has them, or that convert without a context. */
static status move(const struct plan *plan, bool writing, bool collective, struct selection memory,
                   void *buffer, status ready)
{
    const struct transfer *transfer = plan->transfer;
    CLEANUP(job_end) struct job job;
    status begun = job_begin(&job, transfer->dataset->file, writing);
    if (ready == OK)
        ready = begun;
    if (ready == OK)
        ready = job_from_plan(&job, plan, memory, buffer, !plan->apart);
    if (ready == OK && writing && plan->count > 0)
        ready = note_write(plan);
    struct storage *external = NULL;
    if (ready == OK && plan->dataset->external.count > 0)
        ready = storage_open_external(&external, plan->dataset->external, transfer->external_prefix,
                                      transfer->writing);
    if (!external)
        return run_job(&job, plan, collective, ready);
    job.storage = external;
    struct failure first = {0};
    (void)error_keep(&first, run_job(&job, plan, collective, ready));
    (void)error_keep(&first, storage_close(external));
    return error_restore(&first);
}

/* What a write of variable-length data is about to replace. */
struct replaced {
    heap_id_list ids; /* First, so that AUTO_FREE frees it. */
    uint64_t bytes;
};

/* A rank that writes in place, alone, might read an element that another is halfway through. */
static bool notes_replaced(const struct plan *plan)
{
    const struct dataset *dataset = plan->dataset;
    const struct object *object = plan->transfer->dataset;
    bool alone = dataset->file->team->size > 1 && !plan->transfer->collective;
    bool in_place = dataset->layout.kind == H5D_CONTIGUOUS ||
                    (dataset->pipeline.count == 0 && dataset_changes_in_place(object));
    return (!object_is_new(object) || object->wrote) && type_uses_heap(dataset->type) &&
           dataset->external.count == 0 && !(alone && in_place);
}

/* Old values that cannot be read are only left where they are. */
static status prepare_packed(uint8_t **packed, struct replaced *replaced, struct plan *plan)
{
    struct dataset *dataset = plan->dataset;
    size_t size = plan->count * type_size(dataset->type);
    *packed = about_to_fill(calloc(size, 1), size);
    REQUIRE_MEMORY(*packed);
    if (!plan->transfer->writing)
        return OK;
    if (plan->conversion && conversion_keeps_destination(plan->conversion)) {
        TRY(move(plan, false, false, (struct selection){0}, *packed, OK));
    } else if (notes_replaced(plan)) {
        if (move(plan, false, false, (struct selection){0}, *packed, OK) != OK ||
            heap_ids_in(&replaced->ids, &replaced->bytes, dataset->file, dataset->type, *packed,
                        plan->count) != OK)
            replaced->ids.count = 0;
        error_clear();
        memset(*packed, 0, size);
    }
    const struct file *file = dataset->file;
    uint64_t commits = file->commits;
    TRY(convert_apart(*packed, plan->transfer, plan->conversion, plan->memory, plan->count));
    if (file->commits != commits) /* They may have been freed, and their space reused. */
        replaced->ids.count = 0;
    return plan_renew(plan);
}

static status run_plan(struct plan *plan, status ready)
{
    const struct transfer *transfer = plan->transfer;
    plan->apart = ready == OK && plan->count > 0 && converts_apart(transfer, plan->conversion);
    bool in_buffer = plan->apart && converts_in_buffer(transfer, plan->conversion);
    if (!plan->apart || in_buffer) {
        TRY(move(plan, transfer->writing, transfer->collective, plan->memory, transfer->buffer,
                 ready));
        return in_buffer ? convert_in_buffer(transfer, plan->conversion, plan->count) : OK;
    }
    AUTO_FREE uint8_t *packed = NULL;
    AUTO_FREE struct replaced replaced = {0};
    ready = prepare_packed(&packed, &replaced, plan);
    TRY(move(plan, transfer->writing, transfer->collective, (struct selection){0}, packed, ready));
    if (!transfer->writing)
        return convert_apart(packed, transfer, plan->conversion, plan->memory, plan->count);
    /* The write is made, and the other ranks think so too. Old values not noted only take space. */
    if (replaced.ids.count > 0 && garbage_add(plan->dataset, &replaced.ids, replaced.bytes) != OK) {
        garbage_forget(plan->dataset->file);
        error_clear();
    }
    return OK;
}

/* Whether a packed copy can be made a slice at a time, and so stay in the processor's cache. */
static bool goes_in_slices(const struct plan *plan)
{
    const struct transfer *transfer = plan->transfer;
    const struct dataset *dataset = plan->dataset;
    return dataset->layout.kind == H5D_CONTIGUOUS && dataset->external.count == 0 &&
           plan->count * type_size(dataset->type) > SLICE_BYTES && dataset->file->team->size == 1 &&
           converts_apart(transfer, plan->conversion) && !type_uses_heap(dataset->type) &&
           !type_uses_heap(transfer->memory_type) &&
           !converts_in_buffer(transfer, plan->conversion) &&
           (!plan->file.space || space_selection_kind(plan->file.space) == H5S_SEL_ALL) &&
           (!plan->memory.space || space_selection_kind(plan->memory.space) == H5S_SEL_ALL);
}

static status run_slices(const struct plan *whole)
{
    uint64_t count = whole->count, most = divide_up(SLICE_BYTES, type_size(whole->dataset->type));
    AUTO_SPACE struct space *in_file = NULL;
    TRY(space_create(&in_file, &(struct extent){H5S_SIMPLE, 1, {count}, {count}}));
    struct transfer slice = *whole->transfer;
    slice.file_space = in_file;
    slice.memory_space = NULL;
    for (uint64_t done = 0; done < count; done += most) {
        CLEANUP(plan_free) struct plan plan = {0};
        struct slab slab = {done, 1, 1, min_u64(most, count - done)};
        slice.buffer = (uint8_t *)whole->transfer->buffer + done * type_size(slice.memory_type);
        TRY(space_select_hyperslab(in_file, H5S_SELECT_SET, &slab));
        TRY(run_plan(&plan, plan_make(&plan, &slice)));
    }
    return OK;
}

static status run(const struct transfer *transfer)
{
    CLEANUP(plan_free) struct plan plan = {0};
    status ready = plan_make(&plan, transfer);
    return ready == OK && goes_in_slices(&plan) ? run_slices(&plan) : run_plan(&plan, ready);
}

status transfer_run(const struct transfer *transfer)
{
    PHASE(PHASE_COPYING);
    TRY_IN(run(transfer), "dataset %s", object_path(transfer->dataset));
    struct file *file = transfer->dataset->file;
    if (!transfer->writing)
        return OK;
    /* Without a commit, a program that only overwrites strings would fill the disk. */
    if (file->team->size == 1 && !transfer->followed && garbage_is_due(file))
        return session_flush(file, false);
    return stages_make_room(file);
}

status transfer_run_many(struct transfer transfers[], size_t count)
{
    for (struct transfer *transfer = transfers; count-- > 0; transfer++) {
        transfer->followed = count > 0;
        status moved = transfer_run(transfer);
        if (moved != OK && transfer->followed && transfer->collective)
            return transfer_decline(transfer->dataset->file, transfer->writing, moved);
        TRY(moved);
    }
    return OK;
}

status transfer_decline(struct file *file, bool writing, status failure)
{
    if (file->team->size == 1 || file->closed)
        return failure;
    struct failure kept = {0};
    (void)error_keep(&kept, failure);
    CLEANUP(job_end) struct job job;
    (void)error_keep(&kept, job_begin(&job, file, writing));
    return meeting_transfer(&job, false, error_restore(&kept));
}

void transfers_stop(void)
{
    jobs_stop();
}
