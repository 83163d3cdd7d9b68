/* Writing unfiltered pieces where they lie. */
#include "base/checked.h"
#include "team/gate.h"
#include "transfer/chunks.h"

enum { QUEUE_BYTES = 512 * KIB, QUEUE_PARTS = 4096 };

static status queue_flush(const struct job *job)
{
    part_list *parts = &job->work->parts;
    size_t count = parts->count;
    parts->count = job->work->fetched[0].size = 0;
    return storage_write_parts(job->storage, parts->items, count);
}

/* Memory that lasts until the queue is next flushed. */
static status queue_memory(uint8_t **out, const struct job *job, size_t size)
{
    struct buffer *memory = &job->work->fetched[0];
    if (memory->size > 0 && memory->size + size > min_u64(memory->capacity, QUEUE_BYTES))
        TRY(queue_flush(job));
    if (memory->size == 0) /* It must not move while parts point into it. */
        REQUIRE_MEMORY(buffer_grow(memory, max_u64(size, QUEUE_BYTES)));
    *out = buffer_extend(memory, size);
    REQUIRE_MEMORY(*out);
    return OK;
}

static status write_rows(const struct job *job, const struct piece *piece, struct spans spans,
                         uint64_t address)
{
    part_list *parts = &job->work->parts;
    uint8_t *packed;
    TRY(queue_memory(&packed, job, piece->elements * job->stored_size));
    TRY(job_move(job, job_packed(job, packed), spans));
    TRY(job_list_rows(parts, job, address, job_packed(job, packed), spans));
    for (const struct share *share = piece->shares; share; share = share->next)
        TRY(job_list_rows(parts, job, address, job_packed(job, share->packed), share->spans));
    return OK;
}

/* Queues a piece's whole footprint, with the gaps as they are in the file. */
static status write_range(const struct job *job, const struct piece *piece, uint64_t address,
                          struct footprint footprint, bool has_gaps)
{
    struct io_part part = {address + footprint.first * job->stored_size,
                           (footprint.end - footprint.first) * job->stored_size, NULL};
    uint8_t *bytes;
    TRY(queue_memory(&bytes, job, part.size));
    if (has_gaps)
        TRY(storage_read(job->storage, part.offset, bytes, part.size));
    TRY(job_move_piece(job, job_chunk(job, bytes, footprint.first), piece, &job->work->benches[0]));
    part.bytes = bytes;
    return parts_add(&job->work->parts, part);
}

static status write_piece(const struct job *job, const struct piece *piece, uint64_t address)
{
    struct footprint footprint;
    struct spans spans;
    TRY(job_footprint(&footprint, &spans, job, piece));
    if (!piece->shares && job_rows_are_long(job, spans, piece->elements))
        return job_list_rows(&job->work->parts, job, address, job_memory(job), spans);

    uint64_t range = footprint.end - footprint.first, covered;
    TRY(job_coverage(&covered, job, piece, range));
    if (covered >= range)
        return write_range(job, piece, address, footprint, false);
    if (!job_gaps_are_short(job, footprint, covered))
        return write_rows(job, piece, spans, address);
    /* The gaps may be written back only while no other rank can be writing them. */
    if (job->exclusive)
        return write_range(job, piece, address, footprint, true);
    struct gate *gate = storage_gate(job->storage);
    if (!gate_hold(gate))
        return write_rows(job, piece, spans, address);
    status written = write_range(job, piece, address, footprint, true);
    if (written == OK)
        written = queue_flush(job);
    gate_release(gate);
    return written;
}

static status write_pieces(const struct job *job, const struct piece *pieces, size_t count)
{
    struct workspace *work = job->work;
    TRY(buffer_reset(&work->steps[0], count * sizeof(uint64_t)));
    uint64_t *addresses = (void *)work->steps[0].data;
    TRY(pieces_place(addresses, job, pieces, count));
    work->parts.count = 0;
    TRY(buffer_reset(&work->fetched[0], 0));
    for (size_t i = 0; i < count; i++) {
        TRY(write_piece(job, &pieces[i], addresses[i]));
        if (work->parts.count >= QUEUE_PARTS)
            TRY(queue_flush(job));
    }
    return queue_flush(job);
}

status write_in_place(const struct job *job, const struct piece *pieces, size_t count)
{
    struct storage *storage = job->file->medium.storage;
    if (job->dataset->layout.kind == H5D_CONTIGUOUS && job->dataset->external.count == 0)
        storage_expect_writes(storage, job->address + dataset_unit_size(job->dataset));
    status written = write_pieces(job, pieces, count);
    storage_expect_writes(storage, 0);
    return written;
}
