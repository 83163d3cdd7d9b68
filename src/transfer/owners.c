#include "transfer/owners.h"

struct request {
    struct digest chunk;
    uint64_t weight;
};

/* A request, as the deciding rank keeps it. */
struct bid {
    struct request request;
    size_t bidder;    /* The index of its letter. */
    struct bid *next; /* For the same chunk. */
    bool first;
    struct verdict verdict;
};

struct bidder {
    double credit; /* Chunks' worth of data brought, less chunks owned. */
    uint64_t owned, placed;
};

static unsigned decider_of(struct digest chunk, const struct team *team)
{
    return (unsigned)(chunk.high % team->size);
}

static status send_requests(struct mail *outbox, unsigned deciders[], const struct job *job)
{
    const piece_list *pieces = &job->cutter->pieces;
    for (size_t i = 0; i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        size_t dot_size = job->cutter->kind == CUTS_POINTS ? sizeof(struct dot) : 0;
        struct request request = {piece_digest(job, piece),
                                  piece->elements * (job->stored_size + dot_size) +
                                      (piece->span_count + 1) * sizeof(struct span)};
        deciders[i] = decider_of(request.chunk, job->file->team);
        struct buffer *letter = mail_letter(outbox, deciders[i]);
        REQUIRE_MEMORY(letter);
        buffer_put(letter, &request, sizeof request);
    }
    return OK;
}

static status gather_bids(struct bid bids[], const struct mail *inbox)
{
    CLEANUP(table_free) struct table chunks = {0};
    struct bid *bid = bids;
    for (size_t i = 0; i < inbox->letters.count; i++) {
        const struct letter *letter = &inbox->letters.items[i];
        for (size_t at = 0; at < letter->contents.size; at += sizeof bid->request, bid++) {
            *bid = (struct bid){.bidder = i, .verdict.owner = letter->rank};
            memcpy(&bid->request, letter->contents.data + at, sizeof bid->request);
            struct digest *chunk = &bid->request.chunk;
            struct bid *first = table_find(&chunks, chunk->low, digest_matches, chunk);
            bid->first = !first;
            if (first) {
                bid->next = first->next;
                first->next = bid;
            } else {
                TRY(table_add(&chunks, chunk->low, bid));
            }
        }
    }
    return OK;
}

/* The contributor that is owed most gets the chunk. The digest breaks ties, so that deciders with
 * one chunk each do not all favour the same rank. */
static struct bid *award(struct bid *first, struct bidder bidders[])
{
    uint64_t total = first->request.weight;
    for (const struct bid *bid = first->next; bid; bid = bid->next)
        total += bid->request.weight;
    struct bid *winner = first;
    double best = -1e300;
    for (struct bid *bid = first; bid; bid = bid->next) {
        bidders[bid->bidder].credit += (double)bid->request.weight / (double)total;
        uint64_t luck = hash_u64(bid->request.chunk.low + bid->verdict.owner);
        double claim = bidders[bid->bidder].credit + (double)luck * 0x1p-84;
        if (claim > best) {
            best = claim;
            winner = bid;
        }
        bid->verdict.traffic = bid->request.weight;
    }
    bidders[winner->bidder].credit -= 1;
    bidders[winner->bidder].owned++;
    winner->verdict.traffic = total - winner->request.weight;
    return winner;
}

/* Each owner's chunks are spread evenly over the positions, and so over the rounds. */
static status decide(struct bid bids[], size_t count, size_t bidder_count, unsigned rank)
{
    AUTO_FREE struct bidder *bidders = calloc(bidder_count + 1, sizeof *bidders);
    AUTO_FREE VECTOR(struct bid *) awards = {0}; /* A chunk's first bid, then its winner. */
    REQUIRE_MEMORY(bidders);
    for (struct bid *bid = bids; bid < bids + count; bid++) {
        if (bid->first && bid->next) {
            TRY(VECTOR_PUSH(&awards, bid));
            TRY(VECTOR_PUSH(&awards, award(bid, bidders)));
        }
    }
    uint64_t phase = hash_u64(rank + 1) >> 32;
    for (size_t i = 0; i < awards.count; i += 2) {
        const struct bid *winner = awards.items[i + 1];
        struct bidder *owner = &bidders[winner->bidder];
        uint32_t position = (uint32_t)(((owner->placed++ << 32) + phase) / owner->owned);
        uint32_t owner_rank = winner->verdict.owner;
        for (struct bid *bid = awards.items[i]; bid; bid = bid->next) {
            bid->verdict.owner = owner_rank;
            bid->verdict.position = position;
        }
    }
    return OK;
}

static status send_verdicts(struct mail *outbox, const struct mail *inbox, unsigned rank)
{
    size_t count = 0;
    VECTOR_EACH (letter, &inbox->letters)
        count += letter->contents.size / sizeof(struct request);
    AUTO_FREE struct bid *bids = calloc(count + 1, sizeof *bids);
    REQUIRE_MEMORY(bids);
    TRY(gather_bids(bids, inbox));
    TRY(decide(bids, count, inbox->letters.count, rank));
    for (const struct bid *bid = bids; bid < bids + count; bid++) {
        struct buffer *letter = mail_letter(outbox, inbox->letters.items[bid->bidder].rank);
        REQUIRE_MEMORY(letter);
        buffer_put(letter, &bid->verdict, sizeof bid->verdict);
    }
    return OK;
}

/* Each decider answers in the order asked, so the last request has the last verdict. */
static status take_verdicts(verdict_list *out, struct mail *inbox, const unsigned deciders[],
                            const struct job *job)
{
    out->count = job->cutter->pieces.count;
    for (size_t i = out->count; i-- > 0;) {
        struct buffer *letter = mail_letter(inbox, deciders[i]);
        REQUIRE_MEMORY(letter);
        if (letter->size < sizeof *out->items)
            continue; /* That rank has failed, and will say so. */
        letter->size -= sizeof *out->items;
        memcpy(&out->items[i], letter->data + letter->size, sizeof *out->items);
    }
    return OK;
}

static status prepare(verdict_list *out, struct mail *outbox, unsigned **deciders,
                      const struct job *job)
{
    size_t count = job->cutter->pieces.count;
    *deciders = calloc(count + 1, sizeof **deciders);
    REQUIRE_MEMORY(*deciders);
    TRY(VECTOR_RESERVE(out, count + 1));
    memset(out->items, 0, count * sizeof *out->items);
    return send_requests(outbox, *deciders, job);
}

status owners_choose(verdict_list *out, const struct job *job)
{
    struct team *team = job->file->team;
    CLEANUP(mail_free) struct mail inbox = {0}, outbox = {0};
    struct failure first = {0};
    AUTO_FREE unsigned *deciders = NULL;
    out->count = 0;
    (void)error_keep(&first, prepare(out, &outbox, &deciders, job));
    if (error_keep(&first, team_exchange(&inbox, team, &outbox)))
        (void)error_keep(&first, send_verdicts(&outbox, &inbox, team->rank));
    (void)error_keep(&first, team_exchange(&inbox, team, &outbox));
    TRY(error_restore(&first));
    return take_verdicts(out, &inbox, deciders, job);
}
