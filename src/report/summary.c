#include "report/summary.h"

#include "base/checked.h"

enum { CANDIDATES = 32 };

/* The heaviest datasets of some ranks, heaviest first, with keys of zero after the last. */
struct shortlist {
    struct dataset_usage datasets[CANDIDATES];
};

static bool outweighs(const struct dataset_usage *a, const struct dataset_usage *b)
{
    return b->key == 0 || dataset_usage_compare(&a, &b) < 0;
}

static void shortlist_add(struct shortlist *list, const struct dataset_usage *dataset)
{
    struct dataset_usage added = *dataset, *items = list->datasets;
    size_t at = 0;
    while (at < CANDIDATES - 1 && items[at].key != added.key)
        at++;
    if (items[at].key == added.key)
        dataset_usage_merge(&added, &items[at]);
    else if (!outweighs(&added, &items[at]))
        return;
    for (; at > 0 && outweighs(&added, &items[at - 1]); at--)
        items[at] = items[at - 1];
    items[at] = added;
}

static void shortlist_merge(void *into, const void *from)
{
    const struct shortlist *other = from;
    for (size_t i = 0; i < CANDIDATES && other->datasets[i].key != 0; i++)
        shortlist_add(into, &other->datasets[i]);
}

/* A rank that comes late waits least, and one that has more to do works most. */
static bool is_slower(const struct tally *a, const struct tally *b)
{
    return tally_work(a) + b->of[PHASE_WAITING] > tally_work(b) + a->of[PHASE_WAITING];
}

static void summary_merge(void *into, const void *from)
{
    struct summary *sum = into;
    const struct summary *other = from;
    sum->ranks += other->ranks;
    sum->lifetime = max_u64(sum->lifetime, other->lifetime);
    tally_add(&sum->tally, &other->tally);
    sum->flush_time += other->flush_time;
    sum->commit_time += other->commit_time;
    sum->flushes = max_u64(sum->flushes, other->flushes);
    if (is_slower(&other->slowest.tally, &sum->slowest.tally))
        sum->slowest = other->slowest;
    for (size_t grouping = 0; grouping < GROUPINGS; grouping++)
        for (size_t i = 0; i < MAIN_DATASETS; i++)
            dataset_usage_merge(&sum->datasets[grouping][i], &other->datasets[grouping][i]);
}

/* Merges every rank's value into rank zero's, by way of a binomial tree. A rank that has failed
 * sends nothing but an empty letter, so the failure reaches rank zero. */
static status reduce(struct team *team, void *value, size_t size,
                     void (*merge)(void *into, const void *from))
{
    struct failure first = {0};
    CLEANUP(buffer_free) struct buffer letter = {0};
    uint64_t step = 1;
    for (; step < team->size && !(team->rank & step); step *= 2) {
        if (team->rank + step >= team->size ||
            !error_keep(&first, team_receive(&letter, team, (unsigned)(team->rank + step))))
            continue;
        if (letter.size == size)
            merge(value, letter.data);
        else
            (void)error_keep(&first, FAIL(E_MPI, "a rank could not gather its figures"));
    }
    if (team->rank > 0)
        (void)error_keep(&first, team_send(team, (unsigned)(team->rank - step),
                                           (struct bytes){value, first.code == OK ? size : 0}));
    return error_restore(&first);
}

/* Gives this rank's part of the team's heaviest datasets. The shortlists only elect them, since
 * they lack what fell off them on the way. */
static status elect(struct dataset_usage out[MAIN_DATASETS], struct team *team,
                    const struct table *datasets)
{
    struct shortlist list = {0};
    const struct dataset_usage *dataset;
    TABLE_EACH (dataset, datasets)
        if (tally_bytes(&dataset->tally) + dataset->tally.of[COUNT_STORED] > 0)
            shortlist_add(&list, dataset);
    struct failure first = {0};
    (void)error_keep(&first, reduce(team, &list, sizeof list, shortlist_merge));
    uint64_t keys[MAIN_DATASETS];
    for (size_t i = 0; i < MAIN_DATASETS; i++)
        keys[i] = team->rank == 0 ? list.datasets[i].key : 0;
    (void)error_keep(&first, team_max(team, keys, MAIN_DATASETS));
    for (size_t i = 0; i < MAIN_DATASETS; i++)
        if ((dataset = table_find(datasets, keys[i], NULL, NULL)))
            out[i] = *dataset;
    return error_restore(&first);
}

status summary_reduce(struct summary *out, struct team *team, const struct usage *usage)
{
    *out = (struct summary){.ranks = 1,
                            .lifetime = usage->path ? profile_now() - usage->opened : 0,
                            .tally = usage->tally,
                            .flush_time = usage->flush_time,
                            .commit_time = usage->commit_time,
                            .flushes = usage->tally.of[COUNT_FLUSHES],
                            .slowest = {team->rank, usage->tally}};
    struct failure first = {0};
    for (size_t grouping = 0; grouping < GROUPINGS; grouping++)
        (void)error_keep(&first, elect(out->datasets[grouping], team, &usage->datasets[grouping]));
    (void)error_keep(&first, reduce(team, out, sizeof *out, summary_merge));
    return error_restore(&first);
}
