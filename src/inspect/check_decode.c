/* Filtered chunks of many datasets are decoded together on worker threads, each of which reads the
 * file for itself. */
#include <inttypes.h>
#include <pthread.h>

#include "base/checked.h"
#include "base/workers.h"
#include "filter/registry.h"
#include "inspect/check_decode.h"
#include "inspect/text.h"
#include "type/definition.h"

enum { WAITING_DATASETS_MAX = 256, WAITING_CHUNKS_MAX = 4096 };

/* A worker needs about this many times a chunk's size. Fewer work at once if chunks are large. */
enum { COPIES_OF_A_CHUNK = 4 };
#define WORKERS_MEMORY GIB

struct task {
    struct chunk_job *job;
    size_t chunk;
};

struct desk {
    struct storage *storage;
    struct filter_scratch *scratch;
    struct buffer stored, decoded;
};

struct decoder {
    const struct file *file;
    VECTOR(struct chunk_job *) jobs;
    VECTOR(struct task) tasks;
    uint64_t chunk_count; /* Of every job but the newest. */
    uint64_t largest_chunk;
    struct desk desks[WORKERS_MAX];
};

static pthread_mutex_t failures_lock = PTHREAD_MUTEX_INITIALIZER;

static uint32_t skipped_filters(const struct chunk_job *job, size_t chunk)
{
    const struct dataset *dataset = job->dataset;
    return chunk_skips_filters(dataset, &dataset->extent, coords_of(job, chunk))
               ? MASK_UNFILTERED_EDGE
               : job->chunks.places.items[chunk].mask;
}

void chunk_job_note_failure(struct chunk_job *job, size_t chunk, status result)
{
    if (pthread_mutex_lock(&failures_lock) != 0)
        abort(); /* Locking fails only for an invalid mutex. */
    if (job->failures++ == 0 || chunk < job->first_failed) {
        job->first_failed = chunk;
        job->failure = *error_latest();
        job->failure.code = result;
    }
    if (pthread_mutex_unlock(&failures_lock) != 0)
        abort();
}

static status decode(struct desk *desk, const struct file *file, const struct chunk_job *job,
                     size_t chunk)
{
    const struct pipeline *pipeline = &job->dataset->pipeline;
    struct chunk_place place = job->chunks.places.items[chunk];
    uint64_t size = dataset_unit_size(job->dataset), expansion = pipeline_expansion(pipeline);
    REQUIRE(expansion == 0 || size / expansion <= place.size, E_CORRUPT,
            "its %" PRIu64 " bytes cannot hold %" PRIu64, place.size, size);
    if (!desk->storage)
        TRY(storage_open_posix(&desk->storage, file->path, STORAGE_READ, LOCKING_OFF));
    if (!desk->scratch)
        TRY(filter_scratch_create(&desk->scratch));
    TRY(buffer_reset(&desk->stored, place.size));
    TRY(buffer_reset(&desk->decoded, size));
    TRY(storage_read(desk->storage, file->medium.base + place.address, desk->stored.data,
                     place.size));
    return pipeline_decode(desk->decoded.data, size, pipeline, skipped_filters(job, chunk),
                           buffer_bytes(&desk->stored), true, desk->scratch);
}

static status run_task(void *context, size_t number, unsigned worker)
{
    struct decoder *decoder = context;
    struct task task = decoder->tasks.items[number];
    status result = decode(&decoder->desks[worker], decoder->file, task.job, task.chunk);
    if (result != OK)
        chunk_job_note_failure(task.job, task.chunk, result);
    return OK;
}

/* What a chunk has beyond the extent is not part of the dataset. */
static status check_chunk_values(struct check *check, const struct chunk_job *job, size_t chunk,
                                 const uint8_t *values)
{
    const struct dataset *dataset = job->dataset;
    const struct layout *layout = &dataset->layout;
    uint64_t inside[MAX_RANK], row[MAX_RANK] = {0};
    if (chunk_inside(inside, dataset, coords_of(job, chunk)) == 0)
        return OK;
    for (unsigned last = layout->rank - 1, d = 1; d > 0;) {
        uint64_t offset = 0;
        for (d = 0; d < last; d++)
            offset = (offset + row[d]) * layout->chunk_dims[d + 1];
        TRY(check_values(check, dataset->type, values + offset * layout->element_size,
                         inside[last]));
        for (d = last; d > 0 && ++row[d - 1] == inside[d - 1]; d--)
            row[d - 1] = 0;
    }
    return OK;
}

static void describe_chunk(struct buffer *out, const struct chunk_job *job, size_t chunk)
{
    const struct layout *layout = &job->dataset->layout;
    uint64_t start[MAX_RANK];
    for (unsigned d = 0; d < layout->rank; d++)
        start[d] = coords_of(job, chunk)[d] * layout->chunk_dims[d];
    text_put(out, "chunk ");
    text_put_list(out, start, layout->rank, "?");
    buffer_print(out, " at address %" PRIu64, job->chunks.places.items[chunk].address);
}

static void report(struct check *check, const struct chunk_job *job)
{
    if (job->failures == 0)
        return;
    CLEANUP(buffer_free) struct buffer text = {0};
    if (job->failures > 1)
        buffer_print(&text, "%zu of %zu chunks, first ", job->failures, job->chunks.places.count);
    describe_chunk(&text, job, job->first_failed);
    check->subject = (struct subject){.site = job->site};
    status result = error_restore(&job->failure);
    error_prefix("%s", buffer_text(&text));
    check_passes(check, result);
}

static void drop_jobs(struct decoder *decoder)
{
    VECTOR_EACH (job, &decoder->jobs) {
        dataset_free((*job)->dataset);
        chunk_list_free(&(*job)->chunks);
        free(*job);
    }
    decoder->jobs.count = decoder->tasks.count = 0;
    decoder->chunk_count = decoder->largest_chunk = 0;
}

void check_waiting_chunks(struct check *check)
{
    struct decoder *decoder = check->decoder;
    if (!decoder)
        return;
    uint64_t affordable = WORKERS_MEMORY / (COPIES_OF_A_CHUNK * decoder->largest_chunk + 1);
    struct work work = {.run = run_task,
                        .context = decoder,
                        .count = decoder->tasks.count,
                        .threads = (unsigned)min_u64(workers_available(1), max_u64(affordable, 1))};
    work_start(&work);
    check_passes(check, work_finish(&work));
    struct subject subject = check->subject;
    VECTOR_EACH (job, &decoder->jobs)
        report(check, *job);
    check->subject = subject;
    drop_jobs(decoder);
}

void decoder_free(struct decoder *decoder)
{
    if (!decoder)
        return;
    drop_jobs(decoder);
    for (struct desk *desk = decoder->desks; desk < decoder->desks + WORKERS_MAX; desk++) {
        if (desk->storage && storage_close(desk->storage) != OK)
            error_clear(); /* It was only read. */
        filter_scratch_free(desk->scratch);
        buffer_free(&desk->stored);
        buffer_free(&desk->decoded);
    }
    VECTOR_FREE(&decoder->jobs);
    VECTOR_FREE(&decoder->tasks);
    free(decoder);
}

/* *missing has a bit for each filter that is not to be had. */
static status find_filters(uint32_t *missing, bool *thread_safe, const struct pipeline *pipeline)
{
    *missing = 0;
    *thread_safe = true;
    for (size_t i = 0; i < pipeline->count; i++) {
        struct filter filter;
        TRY(filter_load(&filter, pipeline->steps[i].id));
        *missing |= (uint32_t)!filter_exists(filter) << i;
        *thread_safe &= !filter.outside;
    }
    return OK;
}

status chunk_job_decode(struct check *check, struct chunk_job *job)
{
    struct decoder *decoder = check->decoder;
    const struct dataset *dataset = job->dataset;
    uint32_t missing, needed = 0;
    bool thread_safe, points = type_holds_addresses(dataset->type);
    TRY(find_filters(&missing, &thread_safe, &dataset->pipeline));
    size_t count = job->chunks.places.count, left_out = 0;
    for (size_t i = 0; i < count && !check_has_stopped(check); i++) {
        if (missing & ~skipped_filters(job, i)) {
            needed |= missing & ~skipped_filters(job, i);
            left_out++;
        } else if (thread_safe && !points) {
            TRY(VECTOR_PUSH(&decoder->tasks, (struct task){job, i}));
            decoder->largest_chunk = max_u64(decoder->largest_chunk, dataset_unit_size(dataset));
        } else {
            status result = decode(decoder->desks, decoder->file, job, i);
            if (result == OK && points)
                result = check_chunk_values(check, job, i, decoder->desks->decoded.data);
            if (result != OK)
                chunk_job_note_failure(job, i, result);
        }
    }
    check->totals.decoded_chunks += dataset->pipeline.count > 0 ? count - left_out : 0;
    if (needed != 0 && filter_missing(&dataset->pipeline.steps[__builtin_ctz(needed)]) != OK)
        check_find(check, SEVERITY_UNVERIFIED, "%zu of %zu chunks were not decoded: %s", left_out,
                   count, error_latest()->text);
    return OK;
}

status chunk_job_add(struct chunk_job **out, struct check *check, struct dataset **dataset)
{
    if (!check->decoder) {
        check->decoder = calloc(1, sizeof *check->decoder);
        REQUIRE_MEMORY(check->decoder);
        check->decoder->file = check->survey.file;
    }
    struct decoder *decoder = check->decoder;
    if (decoder->jobs.count > 0)
        decoder->chunk_count += decoder->jobs.items[decoder->jobs.count - 1]->chunks.places.count;
    if (decoder->jobs.count >= WAITING_DATASETS_MAX || decoder->chunk_count >= WAITING_CHUNKS_MAX)
        check_waiting_chunks(check);
    AUTO_FREE struct chunk_job *job = calloc(1, sizeof *job);
    REQUIRE_MEMORY(job);
    TRY(VECTOR_PUSH(&decoder->jobs, job));
    job->site = check->subject.site;
    job->dataset = TAKE(*dataset);
    *out = TAKE(job);
    return OK;
}
