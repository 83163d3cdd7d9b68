#include "team/ballot.h"

#include <stdio.h>

enum { RANGES_PRINTED_MAX = 8 };

bool ranks_contain(const rank_set *set, const rank_set *subset)
{
    size_t at = 0;
    VECTOR_EACH (range, subset) {
        while (at < set->count && set->items[at].last < range->last)
            at++;
        if (at == set->count || set->items[at].first > range->first)
            return false;
    }
    return true;
}

bool ranks_meet(const rank_set *a, const rank_set *b)
{
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        if (a->items[i].last < b->items[j].first)
            i++;
        else if (b->items[j].last < a->items[i].first)
            j++;
        else
            return true;
    }
    return false;
}

struct ranks_text ranks_text(const rank_set *set)
{
    CLEANUP(buffer_free) struct buffer text = {0};
    bool several = set->count != 1 || set->items[0].first != set->items[0].last;
    buffer_print(&text, several ? "ranks" : "rank");
    for (size_t i = 0; i < set->count && i < RANGES_PRINTED_MAX; i++) {
        buffer_print(&text, "%s %u", i > 0 ? "," : "", set->items[i].first);
        if (set->items[i].last != set->items[i].first)
            buffer_print(&text, "-%u", set->items[i].last);
    }
    if (set->count > RANGES_PRINTED_MAX)
        buffer_print(&text, " and more");
    struct ranks_text out;
    (void)snprintf(out.text, sizeof out.text, "%s", text.failed ? "ranks" : buffer_text(&text));
    return out;
}

/* Ranges arrive in ascending order. */
static status ranks_append(rank_set *set, struct rank_range range)
{
    if (set->count == 0 || set->items[set->count - 1].last + 1 < range.first)
        return VECTOR_PUSH(set, range);
    if (set->items[set->count - 1].last < range.last)
        set->items[set->count - 1].last = range.last;
    return OK;
}

status ranks_add(rank_set *set, const rank_set *more)
{
    AUTO_FREE rank_set joined = {0};
    for (size_t a = 0, b = 0; a < set->count || b < more->count;) {
        bool from_set =
            b == more->count || (a < set->count && set->items[a].first < more->items[b].first);
        TRY(ranks_append(&joined, from_set ? set->items[a++] : more->items[b++]));
    }
    free(set->items);
    *set = joined;
    joined.items = NULL;
    return OK;
}

static bool has_body(const void *vote, const void *body)
{
    return bytes_equal(((const struct vote *)vote)->body, *(const struct bytes *)body);
}

static status vote_for(struct vote **out, struct ballot *ballot, struct bytes body,
                       struct bytes note)
{
    uint64_t hash = hash_bytes(body.data, body.size);
    *out = table_find(&ballot->by_body, hash, has_body, &body);
    if (*out)
        return OK;
    struct vote *vote = pool_alloc(&ballot->pool, sizeof *vote);
    REQUIRE_MEMORY(vote);
    *vote = (struct vote){
        .body = {pool_copy(&ballot->pool, body.data, body.size), body.size},
        .note = {pool_copy(&ballot->pool, note.data, note.size), note.size},
    };
    REQUIRE_MEMORY(vote->body.data && vote->note.data);
    TRY(VECTOR_PUSH(&ballot->votes, vote));
    *out = vote;
    return table_add(&ballot->by_body, hash, vote);
}

status ballot_cast(struct ballot *ballot, const struct team *team, struct bytes body,
                   struct bytes note)
{
    struct vote *vote;
    TRY(vote_for(&vote, ballot, body, note));
    return ranks_append(&vote->ranks, (struct rank_range){team->rank, team->rank});
}

static status ballot_encode(struct buffer *out, const struct ballot *ballot)
{
    out->size = 0;
    VECTOR_EACH (vote, &ballot->votes) {
        const rank_set *ranks = &(*vote)->ranks;
        buffer_put_sized(out, (*vote)->body);
        buffer_put_sized(out, (*vote)->note);
        buffer_put_uint(out, ranks->count, 4);
        buffer_put(out, ranks->items, ranks->count * sizeof *ranks->items);
    }
    return buffer_status(out);
}

static status ballot_absorb(struct ballot *ballot, const struct buffer *encoded)
{
    struct cursor c = cursor_over(encoded->data, encoded->size);
    while (cursor_left(&c) > 0) {
        struct bytes body = cursor_sized(&c);
        struct bytes note = cursor_sized(&c);
        struct vote *vote;
        TRY(vote_for(&vote, ballot, body, note));
        for (uint32_t ranges = cursor_u32(&c); ranges > 0; ranges--) {
            struct rank_range range;
            range.first = cursor_u32(&c);
            range.last = cursor_u32(&c);
            TRY(ranks_append(&vote->ranks, range));
        }
    }
    return OK;
}

status ballot_collect(struct ballot *ballot, struct team *team, status mine)
{
    struct failure first = {0};
    (void)error_keep(&first, mine);
    CLEANUP(buffer_free) struct buffer letter = {0};
    for (unsigned step = 1; step < team->size; step *= 2) {
        if (team->rank & step) {
            if (first.code != OK || !error_keep(&first, ballot_encode(&letter, ballot)))
                letter.size = 0;
            (void)error_keep(&first, team_send(team, team->rank - step, buffer_bytes(&letter)));
            break;
        }
        if (team->rank + step < team->size &&
            error_keep(&first, team_receive(&letter, team, team->rank + step)))
            (void)error_keep(&first, ballot_absorb(ballot, &letter));
    }
    return team_agree(team, error_restore(&first));
}

status ballot_share(struct ballot *ballot, struct team *team, status mine)
{
    TRY(ballot_collect(ballot, team, mine));
    CLEANUP(buffer_free) struct buffer all = {0};
    if (team->rank == 0 && ballot_encode(&all, ballot) != OK)
        all.failed = true;
    TRY(team_broadcast(team, &all));
    ballot_free(ballot);
    return team_agree(team, ballot_absorb(ballot, &all));
}

void ballot_free(struct ballot *ballot)
{
    VECTOR_EACH (vote, &ballot->votes)
        VECTOR_FREE(&(*vote)->ranks);
    VECTOR_FREE(&ballot->votes);
    table_free(&ballot->by_body);
    pool_free(&ballot->pool);
}
