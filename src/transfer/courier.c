#include "transfer/courier.h"

#include "base/checked.h"
#include "base/pool.h"
#include "model/small_io.h"
#include "team/hall.h"
#include "transfer/chunks.h"
#include "transfer/exchange.h"
#include "transfer/parcel.h"

/* A failure only leaves the write to go the usual way. */
static bool fill_pouch(struct pouch *pouch, const struct job *job, const struct piece *piece)
{
    struct spans spans;
    bool filled = piece_spans(&spans, &job->work->benches[0].spans, job->cutter, piece) == OK &&
                  parcel_size(job, spans, piece->elements) <= sizeof pouch->bytes &&
                  parcel_pack(pouch->bytes, job, piece, spans) == OK;
    error_clear();
    pouch->filled = filled;
    return filled;
}

void courier_offer(uint64_t words[COURIER_WORDS], struct team *team, const struct job *job)
{
    if (!team->hall)
        return;
    struct pouch *pouch = hall_pouch(team, team->rank);
    if (pouch->filled)
        pouch->filled = false;
    if (!job || job->count == 0)
        return;
    struct piece piece;
    words[COURIER_CHUNK] = words[COURIER_NOT_CHUNK] = UINT64_MAX;
    if (job->count * job->stored_size > sizeof pouch->bytes || job->dataset->external.count > 0 ||
        !boxes_sole_piece(&piece, job->cutter) ||
        (team->rank > 0 && !fill_pouch(pouch, job, &piece)))
        return;
    words[COURIER_READY] = team->rank == 0;
    words[COURIER_CHUNK] = piece_digest(job, &piece).low + job->file->number;
    words[COURIER_NOT_CHUNK] = ~words[COURIER_CHUNK];
}

/* Fetching a cache line from another core takes as long as the rest of the write, so each rank asks
 * for those that it will want all at once, and early. */
static size_t likely_size(const struct job *job)
{
    size_t size = sizeof(struct parcel) + sizeof(struct span) + job->count * job->stored_size;
    return min_u64(size + 8, POUCH_BYTES);
}

void courier_return(const struct job *job)
{
    struct team *team = job->file->team;
    struct pouch *pouch = hall_pouch(team, team->rank);
    for (size_t at = 0; team->rank > 0 && at < likely_size(job); at += CACHE_LINE)
        pouch->bytes[at] = 0;
}

status courier_deliver(struct job *job)
{
    struct team *team = job->file->team;
    struct piece piece;
    (void)boxes_sole_piece(&piece, job->cutter);
    for (unsigned rank = 1; rank < team->size; rank++)
        for (size_t at = 0; at < likely_size(job); at += CACHE_LINE)
            __builtin_prefetch(hall_pouch(team, rank)->bytes + at);
    if (job->dataset->layout.kind == H5D_CONTIGUOUS)
        TRY(contiguous_locate(job));
    struct digest chunk = piece_digest(job, &piece);
    CLEANUP(pool_free) struct pool pool = {0};
    for (unsigned rank = 1; rank < team->size; rank++) {
        struct pouch *pouch = hall_pouch(team, rank);
        if (!pouch->filled)
            continue;
        struct parcel *parcel = (void *)pouch->bytes;
        REQUIRE(digest_equal(parcel->chunk, chunk), E_MPI, "rank %u brought another chunk", rank);
        struct share *share = pool_alloc(&pool, sizeof *share);
        REQUIRE_MEMORY(share);
        (void)parcel_attach(share, &piece, job, parcel);
    }
    if (!job->small)
        TRY(small_io_settle(job->file));
    return move_pieces(job, &piece, 1);
}
