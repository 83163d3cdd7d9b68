#include "transfer/exchange.h"

#include "base/checked.h"
#include "base/pool.h"
#include "base/profile.h"
#include "model/small_io.h"
#include "transfer/chunks.h"
#include "transfer/owners.h"
#include "transfer/parcel.h"

/* What a rank sends or receives in one round. Between hosts, fewer and larger rounds pay. */
enum { ROUND_BYTES = 2 * MIB, ROUND_BYTES_ACROSS_HOSTS = 16 * MIB };

struct owned {
    struct digest chunk;
    size_t index; /* Among the workspace's selected pieces. */
};

struct pass {
    struct job *job;
    verdict_list verdicts;
    VECTOR(size_t) shared; /* Indexes of the pieces that others touch too, by position. */
    size_t round_start, round_end;
    struct table owned;
    struct pool pool; /* Holds the round's `owned` and shares. */
    struct failure failure;
};

static void pass_free(struct pass *pass)
{
    VECTOR_FREE(&pass->verdicts);
    VECTOR_FREE(&pass->shared);
    table_free(&pass->owned);
    pool_free(&pass->pool);
    if (pass->job->work) {
        mail_empty(&pass->job->work->inbox);
        mail_empty(&pass->job->work->outbox);
    }
}

status move_pieces(const struct job *job, struct piece *pieces, size_t count)
{
    PHASE(PHASE_COPYING);
    if (count == 0)
        return OK;
    if (!job->writing)
        return read_pieces(job, pieces, count);
    return job->in_place ? write_in_place(job, pieces, count) : write_filtered(job, pieces, count);
}

status job_run_alone(struct job *job)
{
    struct cutter *cutter = job->cutter;
    if (!job->small)
        TRY(small_io_settle(job->file));
    while (cutter->left > 0) {
        TRY(cutter_next(cutter));
        TRY(move_pieces(job, cutter->pieces.items, cutter->pieces.count));
    }
    return OK;
}

static status send_piece(const struct job *job, const struct piece *piece, unsigned owner)
{
    struct buffer *letter = mail_letter(&job->work->outbox, owner);
    REQUIRE_MEMORY(letter);
    struct spans spans;
    TRY(piece_spans(&spans, &job->work->benches[0].spans, job->cutter, piece));
    uint8_t *at = buffer_extend(letter, parcel_size(job, spans, piece->elements));
    REQUIRE_MEMORY(at);
    return parcel_pack(at, job, piece, spans);
}

static status keep_piece(struct pass *pass, const struct piece *piece)
{
    piece_list *selected = &pass->job->work->selected;
    struct owned *owned = pool_alloc(&pass->pool, sizeof *owned);
    REQUIRE_MEMORY(owned);
    *owned = (struct owned){piece_digest(pass->job, piece), selected->count};
    TRY(VECTOR_PUSH(selected, *piece));
    return table_add(&pass->owned, owned->chunk.low, owned);
}

static status send_round(struct pass *pass)
{
    const struct job *job = pass->job;
    for (size_t i = pass->round_start; i < pass->round_end; i++) {
        const struct piece *piece = &job->cutter->pieces.items[pass->shared.items[i]];
        unsigned owner = pass->verdicts.items[pass->shared.items[i]].owner;
        TRY(owner == job->file->team->rank ? keep_piece(pass, piece)
                                           : send_piece(job, piece, owner));
    }
    return OK;
}

/* Hangs the letter's parcels on the pieces that this rank owns. In a read, their elements will go
 * to the reply, in the order asked. */
static status take_letter(struct pass *pass, struct letter *letter)
{
    const struct job *job = pass->job;
    AUTO_FREE VECTOR(struct share *) shares = {0};
    size_t reply_size = 0;
    uint8_t *end = letter->contents.data + letter->contents.size;
    for (uint8_t *at = letter->contents.data; at < end;) {
        struct parcel *parcel = (void *)at;
        const struct owned *owned =
            table_find(&pass->owned, parcel->chunk.low, digest_matches, &parcel->chunk);
        REQUIRE(owned, E_MPI, "rank %u sent a chunk to a rank that does not own it", letter->rank);
        struct piece *piece = &job->work->selected.items[owned->index];
        struct share *share = pool_alloc(&pass->pool, sizeof *share);
        REQUIRE_MEMORY(share);
        at += parcel_attach(share, piece, job, parcel);
        if (!job->writing) {
            TRY(VECTOR_PUSH(&shares, share));
            reply_size += parcel->elements * job->stored_size;
        }
    }
    if (job->writing)
        return OK;

    struct buffer *reply = mail_letter(&job->work->outbox, letter->rank);
    REQUIRE_MEMORY(reply);
    TRY(buffer_reset(reply, reply_size));
    uint8_t *at = reply->data;
    VECTOR_EACH (share, &shares) {
        (*share)->packed = at;
        at += (*share)->elements * job->stored_size;
    }
    return OK;
}

static status serve_round(struct pass *pass)
{
    struct workspace *work = pass->job->work;
    VECTOR_EACH (letter, &work->inbox.letters)
        TRY(take_letter(pass, letter));
    return move_pieces(pass->job, work->selected.items, work->selected.count);
}

/* Replies are taken from the back, so that each letter's size is its own cursor. */
static status take_replies(struct pass *pass)
{
    const struct job *job = pass->job;
    for (size_t i = pass->round_end; i-- > pass->round_start;) {
        const struct piece *piece = &job->cutter->pieces.items[pass->shared.items[i]];
        unsigned owner = pass->verdicts.items[pass->shared.items[i]].owner;
        if (owner == job->file->team->rank)
            continue;
        struct buffer *reply = mail_letter(&job->work->inbox, owner);
        REQUIRE_MEMORY(reply);
        if (reply->size < piece->elements * job->stored_size)
            continue; /* The owner has failed, and will say so. */
        reply->size -= piece->elements * job->stored_size;
        TRY(job_move_piece(job, job_packed(job, reply->data + reply->size), piece,
                           &job->work->benches[0]));
    }
    return OK;
}

/* Makes a step of this rank's own, unless it has failed. */
static void attempt(struct pass *pass, status (*step)(struct pass *pass))
{
    if (pass->failure.code == OK)
        (void)error_keep(&pass->failure, step(pass));
}

static void exchange(struct pass *pass)
{
    struct workspace *work = pass->job->work;
    if (pass->failure.code != OK)
        mail_empty(&work->outbox);
    (void)error_keep(&pass->failure,
                     team_exchange(&work->inbox, pass->job->file->team, &work->outbox));
}

static void run_round(struct pass *pass, uint64_t round, uint64_t rounds)
{
    pass->round_start = pass->round_end;
    while (pass->round_end < pass->shared.count &&
           pass->verdicts.items[pass->shared.items[pass->round_end]].position * rounds >> 32 <=
               round)
        pass->round_end++;
    pass->job->work->selected.count = 0;
    table_free(&pass->owned);
    pool_free(&pass->pool);

    attempt(pass, send_round);
    exchange(pass);
    attempt(pass, serve_round);
    (void)error_keep(&pass->failure, job_finish_extending(pass->job));
    if (!pass->job->writing) {
        exchange(pass);
        attempt(pass, take_replies);
    }
}

static status move_unshared(struct pass *pass)
{
    piece_list *pieces = &pass->job->cutter->pieces;
    size_t count = 0;
    for (size_t i = 0; i < pieces->count; i++)
        if (pass->verdicts.items[i].traffic == 0)
            pieces->items[count++] = pieces->items[i];
    return move_pieces(pass->job, pieces->items, count);
}

static int compare_positions(const void *first, const void *second, void *verdicts)
{
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    const struct verdict *all = verdicts;
    int order = compare_u64(all[a].position, all[b].position);
    return order != 0 ? order : compare_u64(a, b);
}

/* Gives the number of rounds that keep this rank's traffic within bounds. */
static status order_shared(uint64_t *rounds, struct pass *pass)
{
    const struct job *job = pass->job;
    uint64_t sent = 0, received = 0;
    pass->shared.count = pass->round_end = 0;
    for (size_t i = 0; i < pass->verdicts.count; i++) {
        const struct verdict *verdict = &pass->verdicts.items[i];
        if (verdict->traffic > 0)
            TRY(VECTOR_PUSH(&pass->shared, i));
        *(verdict->owner == job->file->team->rank ? &received : &sent) += verdict->traffic;
    }
    if (pass->shared.count > 1)
        qsort_r(pass->shared.items, pass->shared.count, sizeof *pass->shared.items,
                compare_positions, pass->verdicts.items);
    uint64_t budget = job->file->team->one_host ? ROUND_BYTES : ROUND_BYTES_ACROSS_HOSTS;
    *rounds = divide_up(max_u64(sent, received), max_u64(budget, job->threads * job->chunk_size));
    return OK;
}

static status cut(struct pass *pass)
{
    return cutter_next(pass->job->cutter);
}

static status run_pass(bool *more, struct pass *pass)
{
    struct job *job = pass->job;
    struct team *team = job->file->team;
    attempt(pass, cut);
    if (pass->failure.code != OK)
        job->cutter->pieces.count = 0;
    enum { ROUNDS, MORE, FAILED, WORDS };
    uint64_t words[WORDS] = {[MORE] = job->cutter->left > 0};
    if (error_keep(&pass->failure, owners_choose(&pass->verdicts, job)))
        (void)error_keep(&pass->failure, order_shared(&words[ROUNDS], pass));
    words[FAILED] = pass->failure.code != OK;
    TRY(team_max(team, words, WORDS));
    *more = words[MORE] && !words[FAILED];
    if (words[FAILED])
        return OK;

    for (uint64_t round = 0; round < words[ROUNDS]; round++)
        run_round(pass, round, words[ROUNDS]);
    attempt(pass, move_unshared);
    (void)error_keep(&pass->failure, job_finish_extending(job));
    /* A chunk may get another owner in the next pass, who must find this version. */
    return *more && job->writing && !team->one_host ? claims_publish(team) : OK;
}

status job_run_together(struct job *job, status mine)
{
    PHASE(PHASE_EXCHANGE);
    CLEANUP(pass_free) struct pass pass = {.job = job};
    (void)error_keep(&pass.failure, mine);
    (void)error_keep(&pass.failure, small_io_settle(job->file));
    if (job->small)
        job->storage = job->file->medium.storage;
    job->mode = TOGETHER;
    job->exclusive = true;
    for (bool more = true; more;)
        TRY(run_pass(&more, &pass));
    return error_restore(&pass.failure);
}
